//! A game's log and snapshot, and each seat's draft, figures and notes.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use galaxy_engine::{
    game::Entry,
    kit::{Moment, seat::Seat},
};
use galaxy_model::{
    campaigns::Tally,
    ids::{CampaignId, UserId},
};
use jiff::civil::Date;
use serde_json::Value;

use crate::{
    Db,
    campaigns::Damaged,
    db::{Row, params},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    /// The text before the last button, for undoing without scripts.
    pub earlier: Option<String>,
    /// The open page that last saved it.
    pub writer: String,
    /// Raised by every commit, and whenever the seat's day or question changes. The API shows it.
    pub revision: i64,
    /// Raised when the text is committed or cleared, or the turn moves on. A page from before then is stale.
    pub generation: i64,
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

/// Rows in one reading of the log.
const LOG_PAGE: i64 = 256;

/// Finds damage, not forgery.
fn checksum(sequence: i64, text: &str) -> i64 {
    let mut crc = flate2::Crc::new();
    crc.update(&sequence.to_le_bytes());
    crc.update(text.as_bytes());
    crc.sum().into()
}

fn damaged_step(campaign: CampaignId, sequence: i64, fate: &str) -> anyhow::Error {
    Damaged { campaign, cause: format!("step {sequence} of its log {fate}") }.into()
}

fn log_row(row: &Row) -> Result<LogRow> {
    let (campaign, sequence) = (row.get("campaign_id")?, row.get("sequence")?);
    let read = || -> Result<LogRow> {
        let events: String = row.get("events")?;
        ensure!(row.get::<Option<i64>>("checksum")?.is_none_or(|stored| stored == checksum(sequence, &events)));
        Ok(LogRow {
            sequence,
            when: When { at: row.get("at")?, day: row.date("day")? },
            seat: row.maybe_seat("seat")?,
            input: row.get("input")?,
            events,
            revision: row.get::<i64>("revision")?.try_into()?,
        })
    };
    read().map_err(|_| damaged_step(campaign, sequence, "has changed since it was written"))
}

/// The step that it was taken at, and the state; none if it has changed since.
fn sound_state(row: &Row) -> Result<Option<(i64, String)>> {
    let stored = row.get::<i64>("sequence").ok().zip(row.get::<String>("state").ok());
    let written: Option<i64> = row.get("checksum").unwrap_or_default();
    Ok(stored.filter(|(sequence, state)| written == Some(checksum(*sequence, state))))
}

impl Db {
    /// The entries take the steps from `first` on. Fails if the log already has one of those.
    pub async fn append(
        &mut self,
        campaign: CampaignId,
        first: i64,
        when: When,
        entries: &[Entry],
        revision: u32,
    ) -> Result<()> {
        let row = |(entry, sequence): (&Entry, i64)| {
            params![
                campaign,
                sequence,
                when.at,
                when.day,
                entry.seat,
                &entry.input,
                &entry.events,
                i64::from(revision),
                checksum(sequence, &entry.events)
            ]
        };
        let rows: Vec<_> = entries.iter().zip(first..).map(row).collect();
        let Some(last) = (first..).zip(&rows).map(|(sequence, _)| sequence).last() else { return Ok(()) };
        self.insert("game_log (campaign_id, sequence, at, day, seat, input, events, revision, checksum)", rows).await?;
        self.run("UPDATE campaigns SET log_length = $2 WHERE id = $1", params![campaign, last]).await.map(drop)
    }

    /// As it was written, whatever rows there now are.
    pub async fn orders_by_seat(&mut self, campaign: CampaignId) -> Result<Vec<(Seat, i64)>> {
        let sql = "SELECT seat, COUNT(*) AS n FROM game_log WHERE campaign_id = $1 AND seat IS NOT NULL GROUP BY seat";
        self.all(sql, params![campaign], |row| Ok((Seat(row.get::<i64>("seat")?.try_into()?), row.get("n")?))).await
    }

    pub async fn log_length(&mut self, campaign: CampaignId) -> Result<i64> {
        self.number("SELECT log_length AS n FROM campaigns WHERE id = $1", params![campaign]).await
    }

    /// The next few rows after `sequence`, as far as `length`. Fails if one is missing or has changed.
    pub async fn log_page(&mut self, campaign: CampaignId, sequence: i64, length: i64) -> Result<Vec<LogRow>> {
        let sql =
            "SELECT * FROM game_log WHERE campaign_id = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence";
        let last = length.min(sequence + LOG_PAGE);
        let rows = self.all(sql, params![campaign, sequence, last], log_row).await?;
        let mut found = rows.iter().map(|row| row.sequence);
        match (sequence + 1..=last).find(|expected| found.next() != Some(*expected)) {
            Some(missing) => Err(damaged_step(campaign, missing, "is missing")),
            None => Ok(rows),
        }
    }

    /// Those that are missing or have changed.
    pub async fn damaged_steps(&mut self, campaign: CampaignId) -> Result<BTreeSet<i64>> {
        let (length, mut damaged) = (self.log_length(campaign).await?, BTreeSet::new());
        let sql = "SELECT * FROM game_log WHERE campaign_id = $1 AND sequence > $2 AND sequence <= $3";
        for before in (0..length).step_by(LOG_PAGE as usize) {
            let last = length.min(before + LOG_PAGE);
            damaged.extend(before + 1..=last);
            for row in
                self.all(sql, params![campaign, before, last], |row| Ok(log_row(row).ok())).await?.into_iter().flatten()
            {
                damaged.remove(&row.sequence);
            }
        }
        Ok(damaged)
    }

    /// `cells` are a row of a backup's log, by column.
    pub async fn put_step_back(&mut self, campaign: CampaignId, cells: &HashMap<String, Value>) -> Result<()> {
        let number = |column: &str| cells.get(column).and_then(Value::as_i64);
        let text = |column: &str| cells.get(column).and_then(Value::as_str);
        let sql = "INSERT INTO game_log (campaign_id, sequence, at, day, seat, input, events, revision, checksum)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (campaign_id, sequence)
                   DO UPDATE SET at = $3, day = $4, seat = $5, input = $6, events = $7, revision = $8, checksum = $9";
        let params = params![
            campaign,
            number("sequence"),
            number("at"),
            text("day"),
            number("seat"),
            text("input"),
            text("events"),
            number("revision"),
            number("checksum")
        ];
        self.run(sql, params).await.map(drop)
    }

    pub async fn log_of_seat(&mut self, campaign: CampaignId, seat: Seat, day: Date) -> Result<Vec<LogRow>> {
        let sql = "SELECT * FROM game_log WHERE campaign_id = $1 AND seat = $2 AND day = $3 ORDER BY sequence";
        self.all(sql, params![campaign, seat, day], log_row).await
    }

    /// Every day of the log, earliest first. Each but the last was ended by the calendar.
    pub async fn log_days(&mut self, campaign: CampaignId, length: i64) -> Result<Vec<Date>> {
        let sql = "SELECT day FROM game_log WHERE campaign_id = $1 AND seat IS NULL
                   UNION SELECT day FROM game_log WHERE campaign_id = $1 AND sequence = $2 ORDER BY day";
        self.all(sql, params![campaign, length], |row| row.date("day")).await
    }

    /// Whether the log holds a card file that someone brought.
    pub async fn log_holds_cards(&mut self, campaign: CampaignId) -> Result<bool> {
        let sql = r#"SELECT (SELECT COUNT(*) FROM card_files WHERE campaign_id = $1)
                     + (SELECT COUNT(*) FROM game_log WHERE campaign_id = $1 AND seat IS NULL AND input LIKE '{"load":%') AS n"#;
        Ok(self.number(sql, params![campaign]).await? > 0)
    }

    /// Gives a few rows that have no checksum theirs. Returns whether there were any.
    pub async fn seal_some_of_the_log(&mut self) -> Result<bool> {
        let sql = "SELECT campaign_id, sequence, events FROM game_log WHERE checksum IS NULL LIMIT 200";
        let rows: Vec<(CampaignId, i64, String)> = self
            .all(sql, params![], |row| Ok((row.get("campaign_id")?, row.get("sequence")?, row.get("events")?)))
            .await?;
        for (campaign, sequence, events) in &rows {
            let sql = "UPDATE game_log SET checksum = $3 WHERE campaign_id = $1 AND sequence = $2";
            self.run(sql, params![*campaign, *sequence, checksum(*sequence, events)]).await?;
        }
        Ok(!rows.is_empty())
    }

    /// The latest sound state from before a day, with its step.
    pub async fn checkpoint_before(
        &mut self,
        campaign: CampaignId,
        revision: u32,
        day: Date,
    ) -> Result<Option<(i64, String)>> {
        let sql = "SELECT * FROM checkpoints WHERE campaign_id = $1 AND revision = $2 AND sequence <
                   COALESCE((SELECT MIN(sequence) FROM checkpoints WHERE campaign_id = $1 AND day >= $3), $4)
                   ORDER BY sequence DESC LIMIT 1";
        Ok(self.first(sql, params![campaign, i64::from(revision), day, i64::MAX], sound_state).await?.flatten())
    }

    /// `day` is that of the step.
    pub async fn save_checkpoint(
        &mut self,
        campaign: CampaignId,
        (sequence, day): (i64, Date),
        revision: u32,
        state: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO checkpoints (campaign_id, sequence, day, revision, checksum, state) VALUES ($1, $2, \
                   $3, $4, $5, $6)
                   ON CONFLICT (campaign_id, sequence) DO UPDATE SET revision = $4, checksum = $5, state = $6";
        self.run(sql, params![campaign, sequence, day, i64::from(revision), checksum(sequence, state), state])
            .await
            .map(drop)
    }

    /// A seat's orders on each of its last few days before `today`, latest day first.
    pub async fn recent_orders(&mut self, campaign: CampaignId, seat: Seat, today: Date) -> Result<Vec<Vec<String>>> {
        let sql = "SELECT day, input FROM game_log WHERE campaign_id = $1 AND seat = $2 AND day IN
                       (SELECT DISTINCT day FROM game_log WHERE campaign_id = $1 AND seat = $2 AND day < $3 ORDER BY \
                   day DESC LIMIT 3)
                   ORDER BY day DESC, sequence";
        let rows: Vec<(String, String)> =
            self.all(sql, params![campaign, seat, today], |row| Ok((row.get("day")?, row.get("input")?))).await?;
        Ok(rows.chunk_by(|a, b| a.0 == b.0).map(|day| day.iter().map(|(_, input)| input.clone()).collect()).collect())
    }

    /// The step that it was taken at, and the state; none if it is damaged, or another revision of the rules took it.
    pub async fn snapshot(&mut self, campaign: CampaignId, revision: u32) -> Result<Option<(i64, String)>> {
        let sql = "SELECT * FROM snapshots WHERE campaign_id = $1 AND revision = $2";
        Ok(self.first(sql, params![campaign, i64::from(revision)], sound_state).await?.flatten())
    }

    pub async fn save_snapshot(
        &mut self,
        campaign: CampaignId,
        sequence: i64,
        revision: u32,
        state: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO snapshots (campaign_id, sequence, revision, state, checksum) VALUES ($1, $2, $3, $4, \
                   $5)
                   ON CONFLICT (campaign_id) DO UPDATE SET sequence = $2, revision = $3, state = $4, checksum = $5";
        self.run(sql, params![campaign, sequence, i64::from(revision), state, checksum(sequence, state)])
            .await
            .map(drop)
    }

    pub async fn draft(&mut self, campaign: CampaignId, seat: Seat) -> Result<Draft> {
        let draft =
            self.first("SELECT * FROM drafts WHERE campaign_id = $1 AND seat = $2", params![campaign, seat], |row| {
                Ok(Draft {
                    text: row.get("text")?,
                    earlier: row.get("earlier")?,
                    writer: row.get("writer")?,
                    revision: row.get("revision")?,
                    generation: row.get("generation")?,
                    last_commit: row.get("last_commit")?,
                    seen_notice: row.get("seen_notice")?,
                })
            });
        Ok(draft.await?.unwrap_or_default())
    }

    pub async fn save_draft(&mut self, campaign: CampaignId, seat: Seat, draft: &Draft) -> Result<()> {
        let sql = "INSERT INTO drafts (campaign_id, seat, text, earlier, writer, revision, last_commit, seen_notice, \
                   generation)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (campaign_id, seat) DO UPDATE
                   SET text = $3, earlier = $4, writer = $5, revision = $6, last_commit = $7, seen_notice = $8, \
                   generation = $9";
        let Draft { text, earlier, writer, revision, generation, last_commit, seen_notice } = draft;
        self.run(
            sql,
            params![
                campaign,
                seat,
                text,
                earlier.as_deref(),
                writer,
                *revision,
                last_commit,
                *seen_notice,
                *generation
            ],
        )
        .await
        .map(drop)
    }

    pub async fn raise_revision(&mut self, campaign: CampaignId, seat: Seat) -> Result<()> {
        let sql = "INSERT INTO drafts (campaign_id, seat, text, writer, revision, last_commit, seen_notice)
                   VALUES ($1, $2, '', '', 1, '', 0)
                   ON CONFLICT (campaign_id, seat) DO UPDATE SET revision = drafts.revision + 1";
        self.run(sql, params![campaign, seat]).await.map(drop)
    }

    pub async fn add_tally(&mut self, campaign: CampaignId, seat: Seat, (day, figures): &Tally) -> Result<()> {
        let sql = "INSERT INTO tallies (campaign_id, seat, day, figures) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (campaign_id, seat, day) DO UPDATE SET figures = $4";
        self.run(sql, params![campaign, seat, *day, &serde_json::to_string(figures)?]).await.map(drop)
    }

    /// Oldest first.
    pub async fn tallies(&mut self, campaign: CampaignId, seat: Seat) -> Result<Vec<Tally>> {
        let sql = "SELECT day, figures FROM tallies WHERE campaign_id = $1 AND seat = $2 ORDER BY day";
        self.all(sql, params![campaign, seat], |row| Ok((row.date("day")?, row.json("figures")?))).await
    }

    pub async fn notes(&mut self, campaign: CampaignId, user: UserId, about: Seat) -> Result<String> {
        let sql = "SELECT text FROM player_notes WHERE campaign_id = $1 AND user_id = $2 AND about = $3";
        Ok(self.first(sql, params![campaign, user, about], |row| row.get("text")).await?.unwrap_or_default())
    }

    pub async fn save_notes(&mut self, campaign: CampaignId, user: UserId, about: Seat, text: &str) -> Result<()> {
        let sql = "INSERT INTO player_notes (campaign_id, user_id, about, text) VALUES ($1, $2, $3, $4) ON CONFLICT \
                   (campaign_id, user_id, about) DO UPDATE SET text = $4";
        self.run(sql, params![campaign, user, about, text]).await.map(drop)
    }
}
