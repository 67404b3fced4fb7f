use galaxy_model::paper::Paper;
use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::game::Closing;
use galaxy_engine::{
    game::Game,
    kit::{Moment, fields::Form, news::Place, seat::Seat},
};
use galaxy_model::ids::{CampaignId, UserId};
use jiff::{
    civil::{Date, Time, time},
    tz::TimeZone,
};
use serde::{Deserialize, Serialize};
use sqlx::AssertSqlSafe;

use crate::{
    Db,
    calendar::{Calendar, Holiday},
    db::{Param, Row, params},
    seed::Seed,
};

#[derive(Clone, Debug)]
pub struct Campaign {
    pub id: CampaignId,
    pub slug: String,
    pub game: Arc<Game>,
    pub title: String,
    pub tagline: String,
    pub is_public: bool,
    pub is_demo: bool,
    /// Its days end when its player says so.
    pub is_practice: bool,
    /// Or has had.
    pub has_bots: bool,
    /// Its game's log, as it was when this was read.
    pub log_length: i64,
    pub seed: Seed,
    /// The latest edition and settings that it was given.
    pub edition: String,
    pub options: Form,
    /// Those that hold until this day ends, if they were changed during it.
    pub outgoing_rules: Option<(String, Form)>,
    pub is_archived: bool,
    /// Its slug.
    pub rematch: Option<String>,
    pub calendar: Calendar,
    pub stage: Stage,
    /// Set when the campaign plays with radio silence.
    pub station: Option<Station>,
    pub game_masters: GameMasters,
    pub paper: Paper,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameMasters {
    /// They may have left the campaign. The players then choose what follows.
    pub current: Option<UserId>,
    /// Everyone who has seen secrets as one.
    pub all: std::collections::BTreeSet<UserId>,
}

/// Where the newsroom broadcasts from. All of it is public.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Station {
    pub home: Place,
    pub is_silent: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Lobby,
    /// Started by the host, and waiting for its start date.
    Starting,
    Running(Day),
    Finished {
        winners: Vec<Seat>,
    },
}

/// The day in play. Its bounds are fixed when it begins, whatever the host then changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Day {
    pub date: Date,
    pub began_at: Moment,
    pub ends_at: Moment,
    pub is_paused: bool,
    /// Answer clocks have been stopped for every outage up to here.
    pub outages_counted_until: Moment,
}

/// What is stored of a campaign is not what was written.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Damaged {
    pub campaign: CampaignId,
    /// It holds no secret.
    pub cause: String,
}

fn campaign(row: &Row) -> Result<Campaign> {
    let id = row.get("id")?;
    read_campaign(row)
        .map_err(|error| Damaged { campaign: id, cause: format!("its settings cannot be read ({error})") }.into())
}

/// For a list, which one damaged campaign must not spoil.
fn sound_campaign(row: &Row) -> Result<Option<Campaign>> {
    Ok(campaign(row).inspect_err(|error| tracing::error!("a campaign is left out of a list: {error}")).ok())
}

fn read_campaign(row: &Row) -> Result<Campaign> {
    let text = |column| row.get::<String>(column);
    let (game, options) = (row.game()?, row.json("options")?);
    let mut seed = [0; 32];
    hex::decode_to_slice(text("seed")?, &mut seed)?;
    Ok(Campaign {
        id: row.get("id")?,
        slug: text("slug")?,
        game: game.rules.variant(&options).map_or_else(|| Arc::clone(&game), Arc::new),
        title: text("title")?,
        tagline: text("tagline")?,
        is_public: row.flag("is_public")?,
        is_demo: row.flag("is_demo")?,
        is_practice: row.flag("is_practice")?,
        log_length: row.get("log_length")?,
        has_bots: row.flag("has_bots")?,
        seed: Seed(seed),
        edition: row.get::<Option<String>>("edition")?.unwrap_or_else(|| game.id.clone()),
        options,
        outgoing_rules: row.json("outgoing_rules")?,
        is_archived: row.flag("is_archived")?,
        rematch: row.get("rematch")?,
        calendar: Calendar {
            zone: TimeZone::get(&text("zone")?)?,
            day_end: text("day_end")?.parse()?,
            start_date: row.date("start_date")?,
            days_off: row.get::<i64>("days_off")?.try_into()?,
            pause_is_ordered: row.flag("pause_is_ordered")?,
        },
        stage: row.json("stage")?,
        game_masters: row.json("game_masters")?,
        paper: row.json("paper")?,
        station: row.get::<Option<String>>("station")?.map(|json| serde_json::from_str(&json)).transpose()?,
    })
}

impl Campaign {
    /// In all that can be saved.
    pub fn is_same_as(&self, other: &Self) -> Result<bool> {
        Ok(changeable(self)? == changeable(other)?)
    }
}

fn changeable(campaign: &Campaign) -> Result<Vec<Param>> {
    let calendar = &campaign.calendar;
    Ok(params![
        &campaign.title,
        &campaign.tagline,
        campaign.is_public,
        &serde_json::to_string(&campaign.options)?,
        calendar.zone_name(),
        &calendar.day_end.to_string(),
        calendar.start_date,
        i64::from(calendar.days_off),
        calendar.pause_is_ordered,
        &serde_json::to_string(&campaign.stage)?,
        campaign.id,
        campaign.station.as_ref().map(serde_json::to_string).transpose()?.as_deref(),
        &campaign.edition,
        &serde_json::to_string(&campaign.outgoing_rules)?,
        campaign.is_archived,
        campaign.rematch.as_deref(),
        campaign.is_practice,
        campaign.has_bots,
        &serde_json::to_string(&campaign.game_masters)?,
        &campaign.game.id,
        &serde_json::to_string(&campaign.paper)?,
    ])
}

impl Db {
    /// Ignores the campaign's id and returns the new one; none if the slug is taken.
    pub async fn create_campaign(&mut self, new: &Campaign) -> Result<Option<Campaign>> {
        let sql = "INSERT INTO campaigns (slug, ruleset, is_demo, seed, title, tagline, is_public, options, zone, \
                   day_end,
                       start_date, days_off, pause_is_ordered, stage)
                   VALUES ($1, $2, $3, $4, '', '', 0, '', '', '', '', 0, 0, '') ON CONFLICT (slug) DO NOTHING \
                   RETURNING id";
        let params = params![&new.slug, &new.game.id, new.is_demo, &new.seed.to_hex()];
        let Some(id) = self.first(sql, params, |row| row.get("id")).await? else { return Ok(None) };
        let created = Campaign { id, ..new.clone() };
        self.save_campaign(&created).await?;
        Ok(Some(created))
    }

    /// Saves all that can change.
    pub async fn save_campaign(&mut self, campaign: &Campaign) -> Result<()> {
        let sql = "UPDATE campaigns SET title = $1, tagline = $2, is_public = $3, options = $4, zone = $5, day_end = \
                   $6,
                       start_date = $7, days_off = $8, pause_is_ordered = $9, stage = $10, station = $12,
                       edition = $13, outgoing_rules = $14, is_archived = $15, rematch = $16, is_practice = $17, \
                   has_bots = $18, game_masters = $19, ruleset = $20, paper = $21 WHERE id = $11";
        self.run(sql, changeable(campaign)?).await.map(drop)
    }

    /// Nobody can reach it from now on, and its address is free. `purge_some` then removes what it held.
    pub async fn delete_campaign(&mut self, campaign: &Campaign) -> Result<()> {
        self.run("UPDATE campaigns SET rematch = NULL WHERE rematch = $1", params![&campaign.slug]).await?;
        for table in ["roles", "jobs", "invitations", "deliveries", "subscribers", "inbox", "api_tokens"] {
            self.run(AssertSqlSafe(format!("DELETE FROM {table} WHERE campaign_id = $1")), params![campaign.id])
                .await?;
        }
        // No address can hold a space.
        let sql = "UPDATE campaigns SET slug = 'deleted ' || id, is_public = 0, is_archived = 1 WHERE id = $1";
        self.run(sql, params![campaign.id]).await.map(drop)
    }

    pub async fn deleted_campaign(&mut self) -> Result<Option<CampaignId>> {
        self.first("SELECT id FROM campaigns WHERE slug LIKE 'deleted %' LIMIT 1", params![], |row| row.get("id")).await
    }

    /// Removes a few rows of a deleted campaign, and at last the campaign. Returns whether there may be more.
    pub async fn purge_some(&mut self, campaign: CampaignId) -> Result<bool> {
        for sql in [
            "DELETE FROM posts WHERE id IN (SELECT id FROM posts WHERE campaign_id = $1 LIMIT 20)",
            "DELETE FROM images WHERE image_key IN (SELECT image_key FROM images WHERE campaign_id = $1 LIMIT 4)",
            "DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE campaign_id = $1 LIMIT 500)",
            "DELETE FROM messages WHERE id IN (SELECT id FROM messages WHERE campaign_id = $1 LIMIT 500)",
            "DELETE FROM game_log WHERE campaign_id = $1 AND sequence IN (SELECT sequence FROM game_log WHERE \
             campaign_id = $1 LIMIT 500)",
            "DELETE FROM rulebook_versions WHERE campaign_id = $1 AND number IN (SELECT number FROM rulebook_versions \
             WHERE campaign_id = $1 LIMIT 20)",
            "DELETE FROM checkpoints WHERE campaign_id = $1 AND sequence IN (SELECT sequence FROM checkpoints WHERE \
             campaign_id = $1 LIMIT 4)",
            "DELETE FROM import_parts WHERE (import_key, number) IN (SELECT import_key, number FROM import_parts \
             WHERE campaign_id = $1 LIMIT 4)",
        ] {
            if self.run(sql, params![campaign]).await? > 0 {
                return Ok(true);
            }
        }
        self.run("DELETE FROM campaigns WHERE id = $1", params![campaign]).await.map(|_| false)
    }

    /// A campaign's slug, and its hosts with the site's owner. It works for one whose row is damaged.
    pub async fn keepers(&mut self, campaign: CampaignId) -> Result<(String, Vec<UserId>)> {
        let slug =
            self.first("SELECT slug FROM campaigns WHERE id = $1", params![campaign], |row| row.get("slug")).await?;
        let sql = "SELECT user_id FROM roles WHERE campaign_id = $1 AND role = 'host' UNION SELECT id FROM users \
                   WHERE is_owner = 1";
        Ok((slug.unwrap_or_default(), self.all(sql, params![campaign], |row| row.get("user_id")).await?))
    }

    pub async fn owners(&mut self) -> Result<Vec<UserId>> {
        self.all("SELECT id FROM users WHERE is_owner = 1", params![], |row| row.get("id")).await
    }

    /// Also the users of bots that are no longer seated.
    pub async fn delete_practice_idle_since(&mut self, since: Moment) -> Result<()> {
        let sql = "SELECT * FROM campaigns WHERE is_practice = 1 AND is_archived = 0
                   AND NOT EXISTS (SELECT 1 FROM game_log WHERE campaign_id = campaigns.id AND at > $1)";
        for idle in self.all(sql, params![since], sound_campaign).await?.into_iter().flatten() {
            self.delete_campaign(&idle).await?;
        }
        let sql = "DELETE FROM users WHERE is_deleted = 1 AND name_key LIKE 'bot%'
                   AND id NOT IN (SELECT user_id FROM entrants WHERE user_id IS NOT NULL UNION SELECT user_id FROM \
                   former_players)";
        self.run(sql, params![]).await.map(drop)
    }

    pub async fn campaign(&mut self, slug: &str) -> Result<Option<Campaign>> {
        self.first("SELECT * FROM campaigns WHERE slug = $1", params![slug], campaign).await
    }

    pub async fn campaign_by_id(&mut self, id: CampaignId) -> Result<Option<Campaign>> {
        self.first("SELECT * FROM campaigns WHERE id = $1", params![id], campaign).await
    }

    /// Those that the user is a member of, oldest first.
    pub async fn campaigns_of(&mut self, user: UserId) -> Result<Vec<Campaign>> {
        let sql = "SELECT * FROM campaigns WHERE id IN (SELECT campaign_id FROM roles WHERE user_id = $1) ORDER BY id";
        Ok(self.all(sql, params![user], sound_campaign).await?.into_iter().flatten().collect())
    }

    /// Reads a campaign, and makes every other writer of it wait for this transaction.
    pub async fn lock_campaign(&mut self, id: CampaignId) -> Result<Campaign> {
        let sql = match self.is_sqlite() {
            // It has had the whole database to itself since it began.
            true => "SELECT * FROM campaigns WHERE id = $1",
            false => "SELECT * FROM campaigns WHERE id = $1 FOR NO KEY UPDATE",
        };
        self.first(sql, params![id], campaign).await?.context("the campaign is gone")
    }

    /// The public campaigns and the user's own, newest first.
    pub async fn campaigns_for(&mut self, user: Option<UserId>) -> Result<Vec<Campaign>> {
        let sql = "SELECT * FROM campaigns WHERE is_public = 1 OR id IN (SELECT campaign_id FROM roles WHERE user_id \
                   = $1) ORDER BY id DESC";
        Ok(self.all(sql, params![user], sound_campaign).await?.into_iter().flatten().collect())
    }

    /// Those that people play or may yet play.
    pub async fn live_campaigns(&mut self) -> Result<Vec<Campaign>> {
        let sql = "SELECT * FROM campaigns WHERE is_practice = 0 AND is_archived = 0 ORDER BY id";
        Ok(self.all(sql, params![], sound_campaign).await?.into_iter().flatten().collect())
    }

    /// With their ids, earliest first.
    pub async fn holidays(&mut self, campaign: CampaignId) -> Result<Vec<(i64, Holiday)>> {
        self.all("SELECT * FROM holidays WHERE campaign_id = $1 ORDER BY first_day", params![campaign], |row| {
            Ok((
                row.get("id")?,
                Holiday {
                    first_day: row.date("first_day")?,
                    last_day: row.date("last_day")?,
                    reason: row.get("reason")?,
                },
            ))
        })
        .await
    }

    pub async fn add_holiday(&mut self, campaign: CampaignId, holiday: &Holiday) -> Result<()> {
        let sql = "INSERT INTO holidays (campaign_id, first_day, last_day, reason) VALUES ($1, $2, $3, $4)";
        self.run(sql, params![campaign, holiday.first_day, holiday.last_day, &holiday.reason]).await.map(drop)
    }

    pub async fn delete_holiday(&mut self, campaign: CampaignId, id: i64) -> Result<()> {
        self.run("DELETE FROM holidays WHERE campaign_id = $1 AND id = $2", params![campaign, id]).await.map(drop)
    }
}

impl Campaign {
    /// A public lobby with a fresh seed, not yet stored.
    pub fn new(slug: String, game: Arc<Game>, start_date: Date) -> Self {
        Self {
            id: Default::default(),
            slug,
            title: String::new(),
            tagline: String::new(),
            is_public: true,
            is_demo: false,
            is_practice: false,
            has_bots: false,
            log_length: 0,
            seed: Seed::random(),
            edition: game.id.clone(),
            game,
            options: Form::new(),
            outgoing_rules: None,
            is_archived: false,
            rematch: None,
            calendar: Calendar {
                zone: TimeZone::UTC,
                day_end: DEFAULT_DAY_END,
                start_date,
                days_off: 0,
                pause_is_ordered: false,
            },
            stage: Stage::Lobby,
            station: None,
            game_masters: GameMasters::default(),
            paper: Paper::default(),
        }
    }

    /// In hexadecimal, once the game is over.
    pub fn revealed_seed(&self) -> Option<String> {
        matches!(self.stage, Stage::Finished { .. }).then(|| self.seed.to_hex())
    }

    pub fn has_started(&self) -> bool {
        matches!(self.stage, Stage::Running(_) | Stage::Finished { .. })
    }

    pub fn takes_players(&self) -> bool {
        match self.stage {
            Stage::Lobby | Stage::Starting => true,
            Stage::Running(_) => self.game.supports.late_joining,
            Stage::Finished { .. } => false,
        }
    }

    pub fn day_ends_at(&self) -> Option<Moment> {
        if let (Stage::Running(day), false) = (&self.stage, self.is_practice) { Some(day.ends_at) } else { None }
    }

    /// A game master holds no seat, and a former one knows too much. Someone who has only made the game alone does not.
    pub fn bars_from_a_seat(&self, user: UserId) -> bool {
        let GameMasters { current, all } = &self.game_masters;
        *current == user || (all.contains(&user) && (self.has_started() || all.len() > 1))
    }

    /// None while a pause has no end.
    pub fn closes_at(&self, closing: Closing, holidays: &[(i64, Holiday)]) -> Option<Moment> {
        let Stage::Running(today) = self.stage else { return None };
        let is_played =
            |day: &Date| !if *day == today.date { today.is_paused } else { self.calendar.is_paused_on(*day, holidays) };
        let days = today.date.max(closing.not_before).series(jiff::Span::new().days(1));
        let last = days
            .take(galaxy_model::limits::MAX_DAYS_AHEAD as usize)
            .filter(is_played)
            .nth(closing.days.saturating_sub(1) as usize)?;
        if last == today.date { Some(today.ends_at) } else { self.calendar.end_of(last).ok() }
    }

    /// The edition and the settings that hold today.
    pub fn rules_in_force(&self) -> (&str, &Form) {
        self.outgoing_rules.as_ref().map_or((&self.edition, &self.options), |(edition, options)| (edition, options))
    }

    /// The day in play, or the one that it would be.
    pub fn today(&self, now: Moment) -> Result<Date> {
        match self.stage {
            Stage::Running(day) => Ok(day.date),
            _ => self.calendar.day_of(now),
        }
    }
}

/// G2-R1
const DEFAULT_DAY_END: Time = time(4, 0, 0, 0);
