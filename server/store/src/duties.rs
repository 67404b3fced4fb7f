//! Which of the things that wait for someone they have been told of.

use anyhow::Result;
use galaxy_model::ids::{CampaignId, UserId};

use crate::{Db, db::params};

impl Db {
    /// Each user, with a duty's key.
    pub async fn duties_told(&mut self, campaign: CampaignId) -> Result<Vec<(UserId, String)>> {
        let sql = "SELECT user_id, duty FROM duties_told WHERE campaign_id = $1";
        self.all(sql, params![campaign], |row| Ok((row.get("user_id")?, row.get("duty")?))).await
    }

    pub async fn mark_duty_told(&mut self, campaign: CampaignId, user: UserId, duty: &str) -> Result<()> {
        let sql = "INSERT INTO duties_told (campaign_id, user_id, duty) VALUES ($1, $2, $3)";
        self.run(sql, params![campaign, user, duty]).await.map(drop)
    }

    pub async fn forget_duty(&mut self, campaign: CampaignId, user: UserId, duty: &str) -> Result<()> {
        let sql = "DELETE FROM duties_told WHERE campaign_id = $1 AND user_id = $2 AND duty = $3";
        self.run(sql, params![campaign, user, duty]).await.map(drop)
    }
}
