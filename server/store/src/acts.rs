//! The public log of what hosts and moderators have done.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{campaigns::Act, ids::CampaignId};

use crate::{Db, Window, db::params};

impl Db {
    /// `text` follows the actor's name: "paused the game."
    pub async fn log_act(&mut self, campaign: CampaignId, at: Moment, actor: &str, text: &str) -> Result<()> {
        self.run(
            "INSERT INTO acts (campaign_id, at, actor, text) VALUES ($1, $2, $3, $4)",
            params![campaign, at, actor, text],
        )
        .await
        .map(drop)
    }

    /// Newest first.
    pub async fn acts(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<Act>> {
        let sql = "SELECT * FROM acts WHERE campaign_id = $1 ORDER BY id DESC LIMIT $2 OFFSET $3";
        self.all(sql, params![campaign, window.limit, window.offset], |row| {
            Ok(Act { at: row.get("at")?, actor: row.get("actor")?, text: row.get("text")? })
        })
        .await
    }
}
