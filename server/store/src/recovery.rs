//! A user's address and links, and resets that go through the owner.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::UserId;

use crate::{
    Db,
    accounts::{User, user},
    db::params,
    tokens,
};

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// Its detail is the address to confirm.
    Address,
    MailedReset,
    /// By the owner or the operator. Its use is announced.
    IssuedReset,
    Calendar,
    Unsubscribe,
}

impl Purpose {
    fn key(self) -> &'static str {
        match self {
            Self::Address => "address",
            Self::MailedReset => "mailed reset",
            Self::IssuedReset => "issued reset",
            Self::Calendar => "calendar",
            Self::Unsubscribe => "unsubscribe",
        }
    }

    /// The last two are shown again and again, so they are kept as they are.
    fn stored(self, token: &str) -> String {
        match self {
            Self::Address | Self::MailedReset | Self::IssuedReset => tokens::digest(self.key(), token),
            Self::Calendar | Self::Unsubscribe => token.to_owned(),
        }
    }
}

pub struct Reset {
    /// Id and name.
    pub user: (UserId, String),
    pub due_at: Moment,
}

impl Db {
    /// Replaces the user's earlier link for that purpose, and returns the new token.
    pub async fn new_link(
        &mut self,
        user: UserId,
        purpose: Purpose,
        detail: &str,
        expires_at: Option<Moment>,
    ) -> Result<String> {
        let token = tokens::random();
        let sql = "INSERT INTO user_links (user_id, purpose, token, detail, expires_at) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (user_id, purpose) DO UPDATE SET token = $3, detail = $4, expires_at = $5";
        self.run(sql, params![user, purpose.key(), &purpose.stored(&token), detail, expires_at]).await?;
        Ok(token)
    }

    /// As stored, with its detail.
    pub async fn link_of(&mut self, user: UserId, purpose: Purpose, now: Moment) -> Result<Option<(String, String)>> {
        let sql =
            "SELECT * FROM user_links WHERE user_id = $1 AND purpose = $2 AND (expires_at IS NULL OR expires_at > $3)";
        self.first(sql, params![user, purpose.key(), now], |row| Ok((row.get("token")?, row.get("detail")?))).await
    }

    /// Its user and its detail.
    pub async fn follow_link(&mut self, purpose: Purpose, token: &str, now: Moment) -> Result<Option<(User, String)>> {
        let sql = "SELECT users.*, detail FROM user_links JOIN users ON users.id = user_id
                   WHERE purpose = $1 AND token = $2 AND (expires_at IS NULL OR expires_at > $3)";
        self.first(sql, params![purpose.key(), &purpose.stored(token), now], |row| Ok((user(row)?, row.get("detail")?)))
            .await
    }

    /// Of any number of callers, one is told that it dropped the link.
    pub async fn drop_link(&mut self, user: UserId, purpose: Purpose) -> Result<bool> {
        Ok(self.run("DELETE FROM user_links WHERE user_id = $1 AND purpose = $2", params![user, purpose.key()]).await?
            == 1)
    }

    /// By name, or else by confirmed address.
    pub async fn user_known_as(&mut self, typed: &str) -> Result<Option<User>> {
        match self.user_named(&galaxy_engine::kit::name::caseless(typed)).await? {
            None => self.user_at(&typed.to_lowercase()).await,
            named => Ok(named),
        }
    }

    pub async fn user_at(&mut self, email: &str) -> Result<Option<User>> {
        self.first("SELECT * FROM users WHERE email = $1", params![email], user).await
    }

    /// A reset link that went to the old address dies.
    pub async fn set_email(&mut self, user: UserId, email: Option<&str>) -> Result<()> {
        self.run("UPDATE users SET email = $2 WHERE id = $1", params![user, email]).await?;
        self.drop_link(user, Purpose::MailedReset).await.map(drop)
    }

    pub async fn save_reset(&mut self, user: UserId, due_at: Moment) -> Result<()> {
        let sql =
            "INSERT INTO resets (user_id, due_at) VALUES ($1, $2) ON CONFLICT (user_id) DO UPDATE SET due_at = $2";
        self.run(sql, params![user, due_at]).await.map(drop)
    }

    pub async fn resets(&mut self) -> Result<Vec<Reset>> {
        let sql = "SELECT resets.*, name FROM resets JOIN users ON users.id = user_id ORDER BY due_at, user_id";
        self.all(sql, params![], |row| {
            Ok(Reset { user: (row.get("user_id")?, row.get("name")?), due_at: row.get("due_at")? })
        })
        .await
    }

    pub async fn drop_reset(&mut self, user: UserId) -> Result<()> {
        self.run("DELETE FROM resets WHERE user_id = $1", params![user]).await?;
        self.drop_link(user, Purpose::IssuedReset).await.map(drop)
    }
}
