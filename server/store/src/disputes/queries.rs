//! A dispute is one document, changed under its campaign's lock.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::CampaignId;

use super::Dispute;
use crate::{Db, db::params};

impl Db {
    pub async fn save_dispute(&mut self, campaign: CampaignId, dispute: &Dispute) -> Result<()> {
        let sql = "INSERT INTO disputes (campaign_id, number, due_at, record) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (campaign_id, number) DO UPDATE SET due_at = $3, record = $4";
        self.run(
            sql,
            params![campaign, i64::from(dispute.number), dispute.final_at(), &serde_json::to_string(dispute)?],
        )
        .await
        .map(drop)
    }

    pub async fn dispute(&mut self, campaign: CampaignId, number: u32) -> Result<Option<Dispute>> {
        let sql = "SELECT record FROM disputes WHERE campaign_id = $1 AND number = $2";
        self.first(sql, params![campaign, i64::from(number)], |row| row.json("record")).await
    }

    /// Newest first.
    pub async fn disputes(&mut self, campaign: CampaignId) -> Result<Vec<Dispute>> {
        self.all("SELECT record FROM disputes WHERE campaign_id = $1 ORDER BY number DESC", params![campaign], |row| {
            row.json("record")
        })
        .await
    }

    /// Those in which a vote, a ruling, a handover or an absence has run its time.
    pub async fn campaigns_with_work_due(&mut self, now: Moment) -> Result<Vec<CampaignId>> {
        let sql = "SELECT id AS campaign_id FROM campaigns WHERE is_archived = 0 AND id IN (
                       SELECT campaign_id FROM polls WHERE closes_at <= $1 UNION SELECT campaign_id FROM disputes \
                   WHERE due_at <= $1
                       UNION SELECT campaign_id FROM entrants WHERE away_until <= $1 OR entrants.id IN (SELECT \
                   entrant_id FROM handovers WHERE due_at <= $1 AND handovers.is_accepted = 1))";
        self.all(sql, params![now], |row| row.get("campaign_id")).await
    }
}
