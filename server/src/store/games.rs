//! A game's log and snapshot, its players' drafts, and the notices that it has sent.

use anyhow::Result;
use galaxy_app::frame::notices::DatedNotice;
use galaxy_engine::{
    game::Entry,
    kit::{
        Moment,
        notice::{Audience, Notice},
        seat::Seat,
    },
};

use super::{Db, Window, db::params};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    /// Raised by every commit.
    pub revision: i64,
    pub last_commit: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogRow {
    pub sequence: i64,
    pub input: String,
    pub events: String,
}

fn number(seat: Seat) -> i64 {
    i64::from(seat.0)
}

impl Db {
    /// Fails if the log already has this step.
    pub async fn append(
        &mut self,
        campaign: i64,
        sequence: i64,
        at: Moment,
        entry: &Entry,
        revision: u32,
    ) -> Result<()> {
        let sql = "INSERT INTO game_log (campaign_id, sequence, at, seat, input, events, revision) VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.run(
            sql,
            params![campaign, sequence, at, entry.seat.map(number), &entry.input, &entry.events, i64::from(revision)],
        )
        .await
        .map(drop)
    }

    pub async fn log_after(&mut self, campaign: i64, sequence: i64) -> Result<Vec<LogRow>> {
        let sql =
            "SELECT sequence, input, events FROM game_log WHERE campaign_id = $1 AND sequence > $2 ORDER BY sequence";
        self.all(sql, params![campaign, sequence], |row| {
            Ok(LogRow { sequence: row.get("sequence")?, input: row.get("input")?, events: row.get("events")? })
        })
        .await
    }

    /// The step that it was taken at, and the state; none if another revision of the rules took it.
    pub async fn snapshot(&mut self, campaign: i64, revision: u32) -> Result<Option<(i64, String)>> {
        let sql = "SELECT sequence, state FROM snapshots WHERE campaign_id = $1 AND revision = $2";
        self.first(sql, params![campaign, i64::from(revision)], |row| Ok((row.get("sequence")?, row.get("state")?)))
            .await
    }

    pub async fn save_snapshot(&mut self, campaign: i64, sequence: i64, revision: u32, state: &str) -> Result<()> {
        let sql = "INSERT INTO snapshots (campaign_id, sequence, revision, state) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (campaign_id) DO UPDATE SET sequence = $2, revision = $3, state = $4";
        self.run(sql, params![campaign, sequence, i64::from(revision), state]).await.map(drop)
    }

    pub async fn draft(&mut self, campaign: i64, seat: Seat) -> Result<Draft> {
        let draft = self.first(
            "SELECT * FROM drafts WHERE campaign_id = $1 AND seat = $2",
            params![campaign, number(seat)],
            |row| {
                Ok(Draft {
                    text: row.get("text")?,
                    revision: row.get("revision")?,
                    last_commit: row.get("last_commit")?,
                })
            },
        );
        Ok(draft.await?.unwrap_or_default())
    }

    pub async fn save_draft(&mut self, campaign: i64, seat: Seat, draft: &Draft) -> Result<()> {
        let sql = "INSERT INTO drafts (campaign_id, seat, text, revision, last_commit) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (campaign_id, seat) DO UPDATE SET text = $3, revision = $4, last_commit = $5";
        self.run(sql, params![campaign, number(seat), &draft.text, draft.revision, &draft.last_commit]).await.map(drop)
    }

    pub async fn add_notice(&mut self, campaign: i64, at: Moment, notice: &Notice) -> Result<()> {
        let seat = match notice.audience {
            Audience::Everyone => None,
            Audience::Only(seat) => Some(number(seat)),
        };
        let sql = "INSERT INTO notices (campaign_id, seat, at, notice) VALUES ($1, $2, $3, $4)";
        self.run(sql, params![campaign, seat, at, &serde_json::to_string(notice)?]).await.map(drop)
    }

    /// The notices of exactly this audience, newest first.
    pub async fn notices(&mut self, campaign: i64, audience: Audience, window: Window) -> Result<Vec<DatedNotice>> {
        let (sql, params) = match audience {
            Audience::Everyone => (
                "SELECT at, notice FROM notices WHERE campaign_id = $1 AND seat IS NULL ORDER BY id DESC LIMIT $2 OFFSET $3",
                params![campaign, window.limit, window.offset],
            ),
            Audience::Only(seat) => (
                "SELECT at, notice FROM notices WHERE campaign_id = $1 AND seat = $4 ORDER BY id DESC LIMIT $2 OFFSET $3",
                params![campaign, window.limit, window.offset, number(seat)],
            ),
        };
        self.all(sql, params, |row| Ok(DatedNotice { at: row.get("at")?, notice: row.json("notice")? })).await
    }
}
