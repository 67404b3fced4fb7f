//! Where news is sent: webhooks, browsers that take pushes, and readers' mailboxes.

use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    ids::{CampaignId, UserId},
    notices::Format,
};
use serde::{Deserialize, Serialize};

use crate::{
    Db,
    db::{Row, params},
    deliveries::Target,
};

#[derive(Clone)]
pub struct Webhook {
    pub key: String,
    pub format: Format,
    pub url: String,
    /// Base64.
    pub secret: String,
    pub takes_wire: bool,
    pub delivered_at: Option<Moment>,
    /// It has answered 404 or 410.
    pub is_gone: bool,
}

/// As a browser gives it. The keys are URL-safe Base64.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subscription {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
    /// The host name by which the browser knows this site.
    #[serde(default)]
    pub site: Option<String>,
}

pub struct Device {
    pub key: String,
    pub name: String,
    pub at: Moment,
    pub subscription: Subscription,
}

pub struct Subscriber {
    pub campaign: CampaignId,
    pub email: String,
    pub is_confirmed: bool,
}

fn webhook(row: &Row) -> Result<Webhook> {
    Ok(Webhook {
        key: row.get("hook_key")?,
        format: Format::from_key(&row.get::<String>("format")?).context("an unknown kind of webhook is stored")?,
        url: row.get("url")?,
        secret: row.get("secret")?,
        takes_wire: row.flag("takes_wire")?,
        delivered_at: row.get("delivered_at")?,
        is_gone: row.flag("is_gone")?,
    })
}

impl Db {
    /// Makes the key if the site has none of that name.
    pub async fn site_key(&mut self, name: &str, new: impl FnOnce() -> String) -> Result<String> {
        if let Some(key) = self.stored_site_key(name).await? {
            return Ok(key);
        }
        self.run("INSERT INTO site_keys (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", params![name, &new()])
            .await?;
        self.stored_site_key(name).await?.context("a key of the site is gone")
    }

    pub async fn stored_site_key(&mut self, name: &str) -> Result<Option<String>> {
        self.first("SELECT value FROM site_keys WHERE name = $1", params![name], |row| row.get("value")).await
    }

    pub async fn add_webhook(&mut self, campaign: CampaignId, at: Moment, new: &Webhook) -> Result<()> {
        let sql = "INSERT INTO webhooks (hook_key, campaign_id, at, format, url, secret, takes_wire) VALUES ($1, $2, \
                   $3, $4, $5, $6, $7)";
        self.run(sql, params![&new.key, campaign, at, new.format.key(), &new.url, &new.secret, new.takes_wire])
            .await
            .map(drop)
    }

    pub async fn webhooks(&mut self, campaign: CampaignId) -> Result<Vec<Webhook>> {
        self.all("SELECT * FROM webhooks WHERE campaign_id = $1 ORDER BY at, hook_key", params![campaign], webhook)
            .await
    }

    pub async fn mark_delivered(&mut self, webhook: &str, at: Moment) -> Result<()> {
        self.run("UPDATE webhooks SET delivered_at = $2, is_gone = 0 WHERE hook_key = $1", params![webhook, at])
            .await
            .map(drop)
    }

    pub async fn mark_gone(&mut self, webhook: &str) -> Result<()> {
        self.run("UPDATE webhooks SET is_gone = 1 WHERE hook_key = $1", params![webhook]).await.map(drop)
    }

    pub async fn delete_webhook(&mut self, key: &str) -> Result<()> {
        self.run("DELETE FROM webhooks WHERE hook_key = $1", params![key]).await?;
        self.drop_deliveries_to(&Target::Webhook(key.to_owned())).await
    }

    /// A browser serves one account at a time.
    pub async fn save_device(&mut self, user: UserId, session_hash: &str, new: &Device) -> Result<()> {
        let sql = "INSERT INTO devices (device_key, user_id, name, at, subscription, session_hash) VALUES ($1, $2, \
                   $3, $4, $5, $6)
                   ON CONFLICT (device_key) DO UPDATE SET user_id = $2, name = $3, at = $4, subscription = $5, \
                   session_hash = $6";
        self.run(
            sql,
            params![&new.key, user, &new.name, new.at, &serde_json::to_string(&new.subscription)?, session_hash],
        )
        .await
        .map(drop)
    }

    pub async fn devices(&mut self, user: UserId) -> Result<Vec<Device>> {
        self.all("SELECT * FROM devices WHERE user_id = $1 ORDER BY at, device_key", params![user], |row| {
            Ok(Device {
                key: row.get("device_key")?,
                name: row.get("name")?,
                at: row.get("at")?,
                subscription: row.json("subscription")?,
            })
        })
        .await
    }

    pub async fn delete_device(&mut self, key: &str) -> Result<()> {
        self.run("DELETE FROM devices WHERE device_key = $1", params![key]).await?;
        self.drop_deliveries_to(&Target::Device(key.to_owned())).await
    }

    /// Returns the token that confirms it; none if it is confirmed already.
    pub async fn add_subscriber(
        &mut self,
        campaign: CampaignId,
        email: &str,
        token: &str,
        expires_at: Moment,
    ) -> Result<Option<String>> {
        let sql = "INSERT INTO subscribers (token, campaign_id, email, expires_at) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (campaign_id, email) DO UPDATE SET expires_at = $4 WHERE subscribers.expires_at IS NOT \
                   NULL RETURNING token";
        self.first(sql, params![token, campaign, email, expires_at], |row| row.get("token")).await
    }

    pub async fn subscriber(&mut self, token: &str, now: Moment) -> Result<Option<Subscriber>> {
        self.first(
            "SELECT * FROM subscribers WHERE token = $1 AND (expires_at IS NULL OR expires_at > $2)",
            params![token, now],
            |row| {
                let is_confirmed = row.get::<Option<i64>>("expires_at")?.is_none();
                Ok(Subscriber { campaign: row.get("campaign_id")?, email: row.get("email")?, is_confirmed })
            },
        )
        .await
    }

    pub async fn confirm_subscriber(&mut self, token: &str) -> Result<()> {
        self.run("UPDATE subscribers SET expires_at = NULL WHERE token = $1", params![token]).await.map(drop)
    }

    pub async fn delete_subscriber(&mut self, token: &str) -> Result<()> {
        self.run("DELETE FROM subscribers WHERE token = $1", params![token]).await?;
        self.drop_deliveries_to(&Target::Subscriber(token.to_owned())).await
    }

    /// The tokens of the confirmed ones.
    pub async fn subscribers(&mut self, campaign: CampaignId) -> Result<Vec<String>> {
        self.all(
            "SELECT token FROM subscribers WHERE campaign_id = $1 AND expires_at IS NULL",
            params![campaign],
            |row| row.get("token"),
        )
        .await
    }
}
