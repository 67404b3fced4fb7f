//! A campaign's own rulebook, each time that it was saved.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::CampaignId;

use crate::{Db, Window, db::params};

#[derive(Clone, Debug)]
pub struct RulebookVersion {
    /// Counted from 1.
    pub number: i64,
    pub at: Moment,
    /// What changed, in its author's words.
    pub note: String,
    pub text: String,
}

impl Db {
    pub async fn add_rulebook_version(&mut self, campaign: CampaignId, new: &RulebookVersion) -> Result<()> {
        let sql = "INSERT INTO rulebook_versions (campaign_id, number, at, note, text) VALUES ($1, $2, $3, $4, $5)";
        self.run(sql, params![campaign, new.number, new.at, &new.note, &new.text]).await.map(drop)
    }

    pub async fn count_rulebook_versions(&mut self, campaign: CampaignId) -> Result<i64> {
        self.number("SELECT COUNT(*) AS n FROM rulebook_versions WHERE campaign_id = $1", params![campaign]).await
    }

    /// Newest first.
    pub async fn rulebook_versions(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<RulebookVersion>> {
        let sql = "SELECT * FROM rulebook_versions WHERE campaign_id = $1 ORDER BY number DESC LIMIT $2 OFFSET $3";
        self.all(sql, params![campaign, window.limit, window.offset], |row| {
            Ok(RulebookVersion {
                number: row.get("number")?,
                at: row.get("at")?,
                note: row.get("note")?,
                text: row.get("text")?,
            })
        })
        .await
    }
}
