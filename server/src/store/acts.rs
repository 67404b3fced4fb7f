//! The public log of what hosts and moderators have done.

use anyhow::Result;
use galaxy_app::campaigns::log::Act;
use galaxy_engine::kit::Moment;

use super::{Db, Window, db::params};

impl Db {
    /// `text` follows the actor's name: "paused the game."
    pub async fn log_act(&mut self, campaign: i64, at: Moment, actor: &str, text: &str) -> Result<()> {
        self.run(
            "INSERT INTO acts (campaign_id, at, actor, text) VALUES ($1, $2, $3, $4)",
            params![campaign, at, actor, text],
        )
        .await
        .map(drop)
    }

    /// Newest first.
    pub async fn acts(&mut self, campaign: i64, window: Window) -> Result<Vec<Act>> {
        let sql = "SELECT * FROM acts WHERE campaign_id = $1 ORDER BY id DESC LIMIT $2 OFFSET $3";
        self.all(sql, params![campaign, window.limit, window.offset], |row| {
            Ok(Act { at: row.get("at")?, actor: row.get("actor")?, text: row.get("text")? })
        })
        .await
    }
}
