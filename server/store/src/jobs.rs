//! Work that is due at a time, and the record of when the site was down.

use std::ops::Range;

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::{CampaignId, UserId};

use crate::{Db, db::params, disputes::Dispute, polls::Poll};

/// What a campaign can have due. Mail, pushes and webhooks are in `deliveries`.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// Its start, a deadline or the day's end.
    Clock,
    Reminder,
}

impl Job {
    fn key(self) -> &'static str {
        match self {
            Self::Clock => "clock",
            Self::Reminder => "reminder",
        }
    }
}

impl Db {
    pub async fn schedule(&mut self, job: Job, campaign: CampaignId, due_at: Option<Moment>) -> Result<()> {
        let changed = match due_at {
            Some(due_at) => {
                let sql = "INSERT INTO jobs (kind, campaign_id, due_at) VALUES ($1, $2, $3)
                           ON CONFLICT (kind, campaign_id) DO UPDATE SET due_at = $3";
                self.run(sql, params![job.key(), campaign, due_at]).await
            }
            None => {
                self.run("DELETE FROM jobs WHERE kind = $1 AND campaign_id = $2", params![job.key(), campaign]).await
            }
        };
        changed.map(drop)
    }

    /// The campaigns, most overdue first.
    pub async fn jobs_due(&mut self, job: Job, now: Moment) -> Result<Vec<CampaignId>> {
        let sql = "SELECT campaign_id FROM jobs WHERE kind = $1 AND due_at <= $2 ORDER BY due_at";
        self.all(sql, params![job.key(), now], |row| row.get("campaign_id")).await
    }

    /// A user's choices have changed, so their reminders are worked out again.
    pub async fn review_reminders_of(&mut self, user: UserId, now: Moment) -> Result<()> {
        let sql = "UPDATE jobs SET due_at = $2 WHERE kind = 'reminder' AND campaign_id IN (SELECT campaign_id FROM \
                   roles WHERE user_id = $1)";
        self.run(sql, params![user, now]).await.map(drop)
    }

    pub async fn earliest_job(&mut self) -> Result<Option<Moment>> {
        Ok(self
            .first("SELECT MIN(due_at) AS n FROM jobs WHERE kind = 'clock'", params![], |row| row.get("n"))
            .await?
            .flatten())
    }

    /// Notes that the site is up, if it last was within `lately`. Returns whether it was.
    pub async fn beat_if_steady(&mut self, now: Moment, lately: Range<Moment>) -> Result<bool> {
        let sql = "UPDATE heartbeat SET at = CASE WHEN at < $1 THEN $1 ELSE at END WHERE at BETWEEN $2 AND $3";
        Ok(self.run(sql, params![now, lately.start, lately.end]).await? == 1)
    }

    /// Notes that the site is up, and returns when it last was. Other servers wait for this transaction.
    pub async fn beat(&mut self, now: Moment) -> Result<Option<Moment>> {
        let last =
            self.first("UPDATE heartbeat SET id = id RETURNING at", params![], |row| row.get("at")).await?.flatten();
        self.run("UPDATE heartbeat SET at = $1 WHERE at IS NULL OR at < $1", params![now]).await?;
        Ok(last)
    }

    /// The clock was ahead and has been corrected. Whatever was put off to the wrong time is looked at again.
    pub async fn turn_back(&mut self, wrong: Moment, now: Moment) -> Result<()> {
        self.put_off_due_work(None, wrong, now - wrong).await?;
        for sql in [
            "UPDATE heartbeat SET at = $1",
            "DELETE FROM outages WHERE began_at >= $1",
            "UPDATE outages SET ended_at = $1 WHERE ended_at > $1",
            "UPDATE jobs SET due_at = $1 WHERE due_at > $1",
            "UPDATE deliveries SET due_at = $1 WHERE due_at > $1",
            "DELETE FROM attempts WHERE expires_at > $1",
        ] {
            self.run(sql, params![now]).await?;
        }
        Ok(())
    }

    /// Of the whole site, or of one campaign. Also makes every clock due, since deadlines must move.
    pub async fn add_outage(&mut self, campaign: Option<CampaignId>, outage: Range<Moment>) -> Result<()> {
        let sql = "INSERT INTO outages (began_at, ended_at, campaign_id) VALUES ($1, $2, $3)";
        self.run(sql, params![outage.start, outage.end, campaign]).await?;
        self.put_off_due_work(campaign, outage.start, outage.end - outage.start).await?;
        self.run("UPDATE jobs SET due_at = $1 WHERE kind = 'clock' AND due_at > $1", params![outage.end])
            .await
            .map(drop)
    }

    /// The times to vote, to appeal and to refuse stand still while nobody can use them.
    async fn put_off_due_work(&mut self, only: Option<CampaignId>, after: Moment, by: Moment) -> Result<()> {
        let sql = "SELECT campaign_id, record FROM polls WHERE closes_at > $1 AND ($2 IS NULL OR campaign_id = $2)";
        // One that cannot be read must not stop the site's clock.
        let polls = self
            .all(sql, params![after, only], |row| Ok((row.get("campaign_id")?, row.json::<Poll>("record"))))
            .await?;
        for (campaign, poll) in polls {
            let Ok(mut poll) = poll else { continue };
            poll.closes_at += by;
            self.save_poll(campaign, &poll).await?;
        }
        let sql = "SELECT campaign_id, record FROM disputes WHERE due_at > $1 AND ($2 IS NULL OR campaign_id = $2)";
        let disputes = self
            .all(sql, params![after, only], |row| Ok((row.get("campaign_id")?, row.json::<Dispute>("record"))))
            .await?;
        for (campaign, dispute) in disputes {
            let Ok(dispute) = dispute else { continue };
            self.save_dispute(campaign, &Dispute { respite: dispute.respite + by, ..dispute }).await?;
        }
        for sql in [
            "UPDATE handovers SET due_at = due_at + $3 WHERE due_at > $1
             AND entrant_id IN (SELECT id FROM entrants WHERE $2 IS NULL OR campaign_id = $2)",
            "UPDATE resets SET due_at = due_at + $3 WHERE due_at > $1 AND $2 IS NULL",
        ] {
            self.run(sql, params![after, only, by]).await?;
        }
        Ok(())
    }

    /// Whether the site has been down, or its clock has leapt, for longer than `length`, and since then for less.
    pub async fn is_fresh_from_outage(&mut self, length: Moment, now: Moment) -> Result<bool> {
        let sql = "SELECT COUNT(*) AS n FROM outages WHERE ended_at - began_at > $1 AND ended_at > $2";
        Ok(self.number(sql, params![length, now - length]).await? > 0)
    }

    /// Earliest first.
    pub async fn outages_since(&mut self, campaign: CampaignId, since: Moment) -> Result<Vec<Range<Moment>>> {
        let sql = "SELECT began_at, ended_at FROM outages WHERE ended_at > $1 AND COALESCE(campaign_id, $2) = $2 \
                   ORDER BY began_at";
        self.all(sql, params![since, campaign], |row| Ok(row.get("began_at")?..row.get("ended_at")?)).await
    }
}
