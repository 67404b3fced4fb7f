//! A game's log and snapshot, and each seat's draft, figures and notes.

use anyhow::Result;
use galaxy_app::turn::history::Tally;
use galaxy_engine::{
    game::Entry,
    kit::{Moment, seat::Seat},
};
use jiff::civil::Date;

use super::{Db, db::params};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    /// The text before the last button, for undoing without scripts.
    pub earlier: Option<String>,
    /// The open page that last saved it.
    pub writer: String,
    /// Raised by every commit.
    pub revision: i64,
    pub last_commit: String,
    /// Notices after this one came while the player was away.
    pub seen_notice: i64,
}

/// When something happened: the moment, and the campaign's day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct When {
    pub at: Moment,
    pub day: Date,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogRow {
    pub sequence: i64,
    pub when: When,
    pub seat: Option<Seat>,
    pub input: String,
    pub events: String,
    pub revision: u32,
}

impl Db {
    /// The entries take the steps from `first` on. Fails if the log already has one of those.
    pub async fn append(
        &mut self,
        campaign: i64,
        first: i64,
        when: When,
        entries: &[Entry],
        revision: u32,
    ) -> Result<()> {
        let row = |(entry, sequence): (&Entry, i64)| {
            params![campaign, sequence, when.at, when.day, entry.seat, &entry.input, &entry.events, i64::from(revision)]
        };
        self.insert(
            "game_log (campaign_id, sequence, at, day, seat, input, events, revision)",
            entries.iter().zip(first..).map(row).collect(),
        )
        .await
    }

    pub async fn log_length(&mut self, campaign: i64) -> Result<i64> {
        self.number("SELECT COALESCE(MAX(sequence), 0) AS n FROM game_log WHERE campaign_id = $1", params![campaign])
            .await
    }

    pub async fn log_after(&mut self, campaign: i64, sequence: i64) -> Result<Vec<LogRow>> {
        self.all(
            "SELECT * FROM game_log WHERE campaign_id = $1 AND sequence > $2 ORDER BY sequence",
            params![campaign, sequence],
            |row| {
                Ok(LogRow {
                    sequence: row.get("sequence")?,
                    when: When { at: row.get("at")?, day: row.date("day")? },
                    seat: row.maybe_seat("seat")?,
                    input: row.get("input")?,
                    events: row.get("events")?,
                    revision: row.get::<i64>("revision")?.try_into()?,
                })
            },
        )
        .await
    }

    /// A seat's orders on each of its last few days before `today`, latest day first.
    pub async fn recent_orders(&mut self, campaign: i64, seat: Seat, today: Date) -> Result<Vec<Vec<String>>> {
        let sql = "SELECT day, input FROM game_log WHERE campaign_id = $1 AND seat = $2 AND day IN
                       (SELECT DISTINCT day FROM game_log WHERE campaign_id = $1 AND seat = $2 AND day < $3 ORDER BY day DESC LIMIT 3)
                   ORDER BY day DESC, sequence";
        let rows: Vec<(String, String)> =
            self.all(sql, params![campaign, seat, today], |row| Ok((row.get("day")?, row.get("input")?))).await?;
        Ok(rows.chunk_by(|a, b| a.0 == b.0).map(|day| day.iter().map(|(_, input)| input.clone()).collect()).collect())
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
        let draft =
            self.first("SELECT * FROM drafts WHERE campaign_id = $1 AND seat = $2", params![campaign, seat], |row| {
                Ok(Draft {
                    text: row.get("text")?,
                    earlier: row.get("earlier")?,
                    writer: row.get("writer")?,
                    revision: row.get("revision")?,
                    last_commit: row.get("last_commit")?,
                    seen_notice: row.get("seen_notice")?,
                })
            });
        Ok(draft.await?.unwrap_or_default())
    }

    pub async fn save_draft(&mut self, campaign: i64, seat: Seat, draft: &Draft) -> Result<()> {
        let sql = "INSERT INTO drafts (campaign_id, seat, text, earlier, writer, revision, last_commit, seen_notice)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (campaign_id, seat) DO UPDATE
                   SET text = $3, earlier = $4, writer = $5, revision = $6, last_commit = $7, seen_notice = $8";
        let Draft { text, earlier, writer, revision, last_commit, seen_notice } = draft;
        self.run(sql, params![campaign, seat, text, earlier.as_deref(), writer, *revision, last_commit, *seen_notice])
            .await
            .map(drop)
    }

    pub async fn add_tally(&mut self, campaign: i64, seat: Seat, (day, figures): &Tally) -> Result<()> {
        let sql = "INSERT INTO tallies (campaign_id, seat, day, figures) VALUES ($1, $2, $3, $4)";
        self.run(sql, params![campaign, seat, *day, &serde_json::to_string(figures)?]).await.map(drop)
    }

    /// Oldest first.
    pub async fn tallies(&mut self, campaign: i64, seat: Seat) -> Result<Vec<Tally>> {
        let sql = "SELECT day, figures FROM tallies WHERE campaign_id = $1 AND seat = $2 ORDER BY day";
        self.all(sql, params![campaign, seat], |row| Ok((row.date("day")?, row.json("figures")?))).await
    }

    pub async fn seats_that_played(&mut self, campaign: i64, day: Date) -> Result<Vec<Seat>> {
        let sql = "SELECT DISTINCT seat FROM game_log WHERE campaign_id = $1 AND day = $2";
        Ok(self.all(sql, params![campaign, day], |row| row.maybe_seat("seat")).await?.into_iter().flatten().collect())
    }

    pub async fn notes(&mut self, campaign: i64, user: i64, about: Seat) -> Result<String> {
        let sql = "SELECT text FROM player_notes WHERE campaign_id = $1 AND user_id = $2 AND about = $3";
        Ok(self.first(sql, params![campaign, user, about], |row| row.get("text")).await?.unwrap_or_default())
    }

    pub async fn save_notes(&mut self, campaign: i64, user: i64, about: Seat, text: &str) -> Result<()> {
        let sql = "INSERT INTO player_notes (campaign_id, user_id, about, text) VALUES ($1, $2, $3, $4) ON CONFLICT (campaign_id, user_id, about) DO UPDATE SET text = $4";
        self.run(sql, params![campaign, user, about, text]).await.map(drop)
    }
}
