//! The jobs that send mail, pushes and webhooks.

use anyhow::{Context, Result};
use galaxy_engine::kit::{Moment, seat::Seat};
use galaxy_model::ids::{CampaignId, UserId};
use serde::{Deserialize, Serialize};

use crate::{
    Db,
    db::{Row, params},
    recovery::Purpose,
    tokens,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// Whatever confirmed address the user then has.
    User(UserId),
    Address(String),
    /// By token.
    Subscriber(String),
    Device(String),
    Webhook(String),
}

impl Target {
    fn stored(&self) -> String {
        match self {
            Self::User(id) => format!("user {id}"),
            Self::Address(address) => format!("address {address}"),
            Self::Subscriber(token) => format!("subscriber {token}"),
            Self::Device(key) => format!("device {key}"),
            Self::Webhook(key) => format!("webhook {key}"),
        }
    }

    fn read(row: &Row) -> Result<Self> {
        let stored: String = row.get("target")?;
        let target = stored.split_once(' ').and_then(|(kind, name)| match kind {
            "user" => name.parse().ok().map(Self::User),
            "address" => Some(Self::Address(name.to_owned())),
            "subscriber" => Some(Self::Subscriber(name.to_owned())),
            "device" => Some(Self::Device(name.to_owned())),
            "webhook" => Some(Self::Webhook(name.to_owned())),
            _ => None,
        });
        target.context("a delivery has an unknown target")
    }
}

/// Most name their subject, which is read when it is sent: a post that has been withdrawn is not sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Parcel {
    /// From the inbox.
    Notice(i64),
    Digest,
    /// By key.
    Post(String),
    Wire {
        text: String,
        at: Moment,
    },
    /// "Your move", for those of these seats that are still awaited.
    Mention(Vec<Seat>),
    Test,
    Letter {
        subject: String,
        text: String,
    },
    /// A letter whose link is made as it is sent.
    Link {
        subject: String,
        text: String,
        purpose: Purpose,
    },
}

/// A mail server may be slow, so each of these has a worker of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Mail,
    /// Pushes and webhooks.
    Web,
}

#[derive(Clone, Debug)]
pub struct Delivery {
    /// The same at each attempt, so that a receiver can tell a repeat.
    pub key: String,
    pub campaign: Option<CampaignId>,
    pub user: Option<UserId>,
    pub target: Target,
    pub parcel: Parcel,
    /// Whether the host may know that it was sent.
    pub is_open: bool,
    pub attempts: i64,
}

impl Delivery {
    pub fn new(target: Target, parcel: Parcel) -> Self {
        Self { key: tokens::random(), campaign: None, user: None, target, parcel, is_open: false, attempts: 0 }
    }
}

pub struct Failure {
    pub target: Target,
    /// Its user's name.
    pub user: Option<String>,
    pub at: Moment,
    pub fault: String,
    /// None once it has been given up.
    pub next_try: Option<Moment>,
}

fn failure(row: &Row) -> Result<Failure> {
    Ok(Failure {
        target: Target::read(row)?,
        user: row.get("name")?,
        at: row.get("failed_at")?,
        fault: row.get("fault")?,
        next_try: row.get("due_at")?,
    })
}

macro_rules! failures_where {
    ($rest:literal) => {
        concat!(
            "SELECT deliveries.*, name FROM deliveries LEFT JOIN users ON users.id = user_id WHERE fault IS NOT NULL \
             AND ",
            $rest,
            " ORDER BY failed_at DESC, deliveries.id DESC LIMIT 500"
        )
    };
}

macro_rules! claiming {
    ($lock:literal) => {
        concat!(
            "UPDATE deliveries SET due_at = $2 WHERE id IN (SELECT id FROM deliveries WHERE due_at <= $1
                 AND CASE WHEN target LIKE 'webhook %' OR target LIKE 'device %' THEN 1 ELSE 0 END = $4
                 ORDER BY target LIKE 'subscriber %', due_at, id LIMIT $3 ",
            $lock,
            ") RETURNING *"
        )
    };
}

impl Db {
    /// Does nothing if one with its key is waiting.
    pub async fn post(&mut self, new: &Delivery, due_at: Moment) -> Result<()> {
        let sql = "INSERT INTO deliveries (delivery_key, campaign_id, user_id, target, parcel, is_open, due_at, \
                   attempts)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, 0) ON CONFLICT DO NOTHING";
        let parcel = serde_json::to_string(&new.parcel)?;
        self.run(sql, params![&new.key, new.campaign, new.user, &new.target.stored(), &parcel, new.is_open, due_at])
            .await
            .map(drop)
    }

    /// Takes what is due, oldest first and subscribers' mail last. If this server dies, it falls due again at `until`.
    pub async fn claim_deliveries(
        &mut self,
        channels: Channels,
        now: Moment,
        until: Moment,
        most: i64,
    ) -> Result<Vec<Delivery>> {
        // Looking first keeps an idle SQLite site from taking the write lock each second.
        let sql = "SELECT 1 FROM deliveries WHERE due_at <= $1
                   AND CASE WHEN target LIKE 'webhook %' OR target LIKE 'device %' THEN 1 ELSE 0 END = $2 LIMIT 1";
        let is_web = channels == Channels::Web;
        if self.first(sql, params![now, is_web], |_| Ok(())).await?.is_none() || self.are_deliveries_held().await? {
            return Ok(Vec::new());
        }
        let sql = if self.is_sqlite() { claiming!("") } else { claiming!("FOR UPDATE SKIP LOCKED") };
        let claimed = self.all(sql, params![now, until, most, is_web], |row| {
            let delivery = Delivery {
                key: row.get("delivery_key")?,
                campaign: row.get("campaign_id")?,
                user: row.get("user_id")?,
                target: Target::read(row)?,
                parcel: row.json("parcel")?,
                is_open: row.flag("is_open")?,
                attempts: row.get("attempts")?,
            };
            Ok((row.get::<i64>("id")?, delivery))
        });
        let mut claimed = claimed.await?;
        claimed.sort_by_key(|(id, _)| *id);
        Ok(claimed.into_iter().map(|(_, delivery)| delivery).collect())
    }

    /// After a restore. What was queued has been sent by the original, or will be.
    pub async fn hold_deliveries(&mut self) -> Result<()> {
        self.run("DELETE FROM deliveries", params![]).await?;
        self.site_key("deliveries held", String::new).await.map(drop)
    }

    pub async fn are_deliveries_held(&mut self) -> Result<bool> {
        Ok(self.number("SELECT COUNT(*) AS n FROM site_keys WHERE name = 'deliveries held'", params![]).await? > 0)
    }

    pub async fn release_deliveries(&mut self) -> Result<()> {
        self.run("DELETE FROM site_keys WHERE name = 'deliveries held'", params![]).await.map(drop)
    }

    pub async fn finish_delivery(&mut self, key: &str) -> Result<()> {
        self.run("DELETE FROM deliveries WHERE delivery_key = $1", params![key]).await.map(drop)
    }

    pub async fn fail_delivery(&mut self, key: &str, now: Moment, fault: &str, next_try: Option<Moment>) -> Result<()> {
        let sql = "UPDATE deliveries SET attempts = attempts + 1, failed_at = $2, fault = $3, due_at = $4 WHERE \
                   delivery_key = $1";
        self.run(sql, params![key, now, fault, next_try]).await.map(drop)
    }

    pub async fn put_off_delivery(&mut self, key: &str, until: Moment) -> Result<()> {
        self.run("UPDATE deliveries SET due_at = $2 WHERE delivery_key = $1", params![key, until]).await.map(drop)
    }

    /// When a target that has failed is next to be tried, if that is still to come. Nothing else is sent to it before.
    pub async fn resting_until(&mut self, target: &Target, except: &[Delivery], now: Moment) -> Result<Option<Moment>> {
        let sql = "SELECT delivery_key, due_at FROM deliveries WHERE target = $1 AND fault IS NOT NULL AND due_at > $2";
        let waiting = self
            .all(sql, params![&target.stored(), now], |row| {
                Ok((row.get::<String>("delivery_key")?, row.get("due_at")?))
            })
            .await?;
        Ok(waiting.into_iter().filter(|(key, _)| except.iter().all(|own| own.key != *key)).map(|(_, due)| due).min())
    }

    pub async fn drop_deliveries_to(&mut self, target: &Target) -> Result<()> {
        self.run("DELETE FROM deliveries WHERE target = $1", params![&target.stored()]).await.map(drop)
    }

    /// Only those that the host may know of. Newest first, as are the next two.
    pub async fn failures_in(&mut self, campaign: CampaignId) -> Result<Vec<Failure>> {
        self.all(failures_where!("campaign_id = $1 AND is_open = 1"), params![campaign], failure).await
    }

    pub async fn failures_for(&mut self, user: UserId) -> Result<Vec<Failure>> {
        self.all(failures_where!("user_id = $1"), params![user], failure).await
    }

    /// Of confirmations and resets.
    pub async fn failed_letters(&mut self) -> Result<Vec<Failure>> {
        self.all(failures_where!("target LIKE 'address %'"), params![], failure).await
    }

    /// Posts and the wire of public campaigns, which the owner could read anyway.
    pub async fn failed_public_news(&mut self) -> Result<Vec<Failure>> {
        let sql = failures_where!("is_open = 1 AND campaign_id IN (SELECT id FROM campaigns WHERE is_public = 1)");
        self.all(sql, params![], failure).await
    }

    pub async fn retry_failures_in(&mut self, campaign: CampaignId, now: Moment) -> Result<()> {
        let sql = "UPDATE deliveries SET due_at = $2, attempts = 0 WHERE campaign_id = $1 AND is_open = 1
                   AND target IN (SELECT target FROM deliveries WHERE campaign_id = $1 AND is_open = 1 AND fault IS \
                   NOT NULL)";
        self.run(sql, params![campaign, now]).await.map(drop)
    }

    /// Those waiting, and those given up.
    pub async fn count_deliveries(&mut self) -> Result<(i64, i64)> {
        let sql = "SELECT COUNT(due_at) AS waiting, COUNT(*) - COUNT(due_at) AS given_up FROM deliveries";
        Ok(self.first(sql, params![], |row| Ok((row.get("waiting")?, row.get("given_up")?))).await?.unwrap_or_default())
    }
}
