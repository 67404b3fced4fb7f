//! Work that is due at a time, and the record of when the site was down.

use std::ops::Range;

use anyhow::Result;
use galaxy_engine::kit::Moment;

use super::{Db, db::params};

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
    pub async fn schedule(&mut self, job: Job, campaign: i64, due_at: Option<Moment>) -> Result<()> {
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
    pub async fn jobs_due(&mut self, job: Job, now: Moment) -> Result<Vec<i64>> {
        let sql = "SELECT campaign_id FROM jobs WHERE kind = $1 AND due_at <= $2 ORDER BY due_at";
        self.all(sql, params![job.key(), now], |row| row.get("campaign_id")).await
    }

    /// A user's choices have changed, so their reminders are worked out again.
    pub async fn review_reminders_of(&mut self, user: i64, now: Moment) -> Result<()> {
        let sql = "UPDATE jobs SET due_at = $2 WHERE kind = 'reminder' AND campaign_id IN (SELECT campaign_id FROM roles WHERE user_id = $1)";
        self.run(sql, params![user, now]).await.map(drop)
    }

    pub async fn earliest_job(&mut self) -> Result<Option<Moment>> {
        Ok(self
            .first("SELECT MIN(due_at) AS n FROM jobs WHERE kind = 'clock'", params![], |row| row.get("n"))
            .await?
            .flatten())
    }

    /// Notes that the site is up, and returns when it last was. Other servers wait for this transaction.
    pub async fn beat(&mut self, now: Moment) -> Result<Option<Moment>> {
        let last =
            self.first("UPDATE heartbeat SET id = id RETURNING at", params![], |row| row.get("at")).await?.flatten();
        self.run("UPDATE heartbeat SET at = $1 WHERE at IS NULL OR at < $1", params![now]).await?;
        Ok(last)
    }

    /// The clock was ahead and has been corrected. Whatever was put off to the wrong time is looked at again.
    pub async fn turn_back(&mut self, now: Moment) -> Result<()> {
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

    /// Also makes every clock due, since deadlines must move.
    pub async fn add_outage(&mut self, outage: Range<Moment>) -> Result<()> {
        self.run("INSERT INTO outages (began_at, ended_at) VALUES ($1, $2)", params![outage.start, outage.end]).await?;
        self.run("UPDATE jobs SET due_at = $1 WHERE kind = 'clock' AND due_at > $1", params![outage.end])
            .await
            .map(drop)
    }

    /// Earliest first.
    pub async fn outages_since(&mut self, since: Moment) -> Result<Vec<Range<Moment>>> {
        let sql = "SELECT began_at, ended_at FROM outages WHERE ended_at > $1 ORDER BY began_at";
        self.all(sql, params![since], |row| Ok(row.get("began_at")?..row.get("ended_at")?)).await
    }
}
