//! How a user is called in a chat service: by a webhook of their own, and by name in a campaign's channel.

use anyhow::{Context, Result};
use galaxy_model::{
    ids::{CampaignId, UserId},
    notices::Format,
};

use crate::{Db, db::params, deliveries::Target, subscriptions::Webhook};

impl Db {
    pub async fn own_webhook(&mut self, user: UserId) -> Result<Option<Webhook>> {
        self.first("SELECT * FROM own_webhooks WHERE user_id = $1", params![user], |row| {
            let format = Format::from_key(&row.get::<String>("format")?).context("an unknown webhook is stored")?;
            let (key, url, secret) = (row.get("hook_key")?, row.get("url")?, row.get("secret")?);
            Ok(Webhook { key, format, url, secret, takes_wire: false, delivered_at: None, is_gone: false })
        })
        .await
    }

    /// In place of any that they had.
    pub async fn set_own_webhook(&mut self, user: UserId, new: Option<&Webhook>) -> Result<()> {
        if let Some(old) = self.own_webhook(user).await? {
            self.run("DELETE FROM own_webhooks WHERE user_id = $1", params![user]).await?;
            self.drop_deliveries_to(&Target::Webhook(old.key)).await?;
        }
        let Some(new) = new else { return Ok(()) };
        let sql = "INSERT INTO own_webhooks (user_id, hook_key, format, url, secret) VALUES ($1, $2, $3, $4, $5)";
        self.run(sql, params![user, &new.key, new.format.key(), &new.url, &new.secret]).await.map(drop)
    }

    pub async fn handle_of(&mut self, campaign: CampaignId, user: UserId) -> Result<Option<String>> {
        let sql = "SELECT handle FROM mentions WHERE campaign_id = $1 AND user_id = $2";
        self.first(sql, params![campaign, user], |row| row.get("handle")).await
    }

    pub async fn set_handle(&mut self, campaign: CampaignId, user: UserId, handle: Option<&str>) -> Result<()> {
        self.run("DELETE FROM mentions WHERE campaign_id = $1 AND user_id = $2", params![campaign, user]).await?;
        let Some(handle) = handle else { return Ok(()) };
        let sql = "INSERT INTO mentions (campaign_id, user_id, handle) VALUES ($1, $2, $3)";
        self.run(sql, params![campaign, user, handle]).await.map(drop)
    }
}
