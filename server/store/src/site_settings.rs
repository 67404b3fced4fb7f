//! What the owner has chosen for the whole site, and what their desk lists.

use std::collections::BTreeMap;

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{
    accounts::Registration,
    ids::{CampaignId, UserId},
};
use serde::{Deserialize, Serialize};

use crate::{
    Db, Window,
    accounts::{User, user},
    db::params,
};

const KEY: &str = "settings";

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MailServer {
    /// It may hold a password.
    pub url: String,
    pub from: String,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Chosen {
    pub name: Option<String>,
    pub registration: Registration,
    /// The campaign that is the site's front page.
    pub front: Option<CampaignId>,
    /// Host names at which a campaign can be read.
    pub hosts: BTreeMap<String, CampaignId>,
    pub mail: Option<MailServer>,
    pub mail_changed_at: Option<Moment>,
}

impl Db {
    pub async fn site_settings(&mut self) -> Result<Chosen> {
        Ok(self.stored_site_key(KEY).await?.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    pub async fn save_site_settings(&mut self, chosen: &Chosen) -> Result<()> {
        let sql = "INSERT INTO site_keys (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.run(sql, params![KEY, &serde_json::to_string(chosen)?]).await.map(drop)
    }

    /// Newest first. `wanted` is part of a name, in the form of a name's key.
    pub async fn accounts(&mut self, wanted: &str, window: Window) -> Result<Vec<User>> {
        let sql = "SELECT * FROM users WHERE is_deleted = 0 AND ($1 = '' OR REPLACE(name_key, $1, '') <> name_key)
                   ORDER BY id DESC LIMIT $2 OFFSET $3";
        self.all(sql, params![wanted, window.limit, window.offset], user).await
    }

    pub async fn account(&mut self, id: UserId) -> Result<Option<User>> {
        self.first("SELECT * FROM users WHERE id = $1 AND is_deleted = 0", params![id], user).await
    }

    pub async fn save_standing(&mut self, user: &User) -> Result<()> {
        let sql = "UPDATE users SET may_create = $2, is_suspended = $3 WHERE id = $1";
        self.run(sql, params![user.id, user.may_create, user.is_suspended]).await.map(drop)
    }

    pub async fn users_with_addresses(&mut self) -> Result<Vec<UserId>> {
        self.all("SELECT id FROM users WHERE email IS NOT NULL", params![], |row| row.get("id")).await
    }

    pub async fn size_in_bytes(&mut self) -> Result<i64> {
        let sql = match self.is_sqlite() {
            true => "SELECT page_count * page_size AS n FROM pragma_page_count(), pragma_page_size()",
            false => "SELECT pg_database_size(current_database()) AS n",
        };
        self.number(sql, params![]).await
    }
}
