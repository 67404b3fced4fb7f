//! Users, sessions, one-time links and counts of attempts.

use anyhow::Result;
use galaxy_engine::kit::{Moment, name::Name};
use galaxy_model::{
    ids::UserId,
    limits::{FAILURE_LIFE, IDEMPOTENCY_LIFE, INBOX_LIFE, KNOWN_BROWSER_LIFE, RESET_OFFER_LIFE, SESSION_LIFE},
};

use crate::{
    Db,
    db::{Row, params},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub id: UserId,
    pub name: String,
    pub password_hash: Option<String>,
    pub zone: Option<String>,
    pub is_owner: bool,
    /// The owner has let them create campaigns.
    pub may_create: bool,
    pub is_suspended: bool,
}

impl User {
    pub fn can_create(&self) -> bool {
        self.is_owner || self.may_create
    }
}

pub struct Session {
    pub user: User,
    pub expires_at: Moment,
    /// Notices in the user's inbox.
    pub unread: i64,
}

pub(crate) fn user(row: &Row) -> Result<User> {
    Ok(User {
        id: row.get("id")?,
        name: row.get("name")?,
        password_hash: row.get("password_hash")?,
        zone: row.get("zone")?,
        is_owner: row.flag("is_owner")?,
        may_create: row.flag("may_create")?,
        is_suspended: row.flag("is_suspended")?,
    })
}

impl Db {
    /// None if the name is taken, in any case.
    pub async fn create_user(
        &mut self,
        name: &Name,
        password_hash: Option<&str>,
        is_owner: bool,
    ) -> Result<Option<User>> {
        let sql = "INSERT INTO users (name, name_key, password_hash, is_owner) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (name_key) DO NOTHING RETURNING *";
        self.first(sql, params![name.as_str(), &name.key(), password_hash, is_owner], user).await
    }

    /// It is marked as deleted, so it can hold no role, get no notice and never sign in.
    pub async fn create_bot_user(&mut self, name: &str, key: &str) -> Result<UserId> {
        let sql = "INSERT INTO users (name, name_key, is_owner, is_deleted) VALUES ($1, $2, 0, 1) RETURNING id AS n";
        self.number(sql, params![name, &format!("bot\n{key}")]).await.map(UserId::from_stored)
    }

    pub async fn user_named(&mut self, key: &str) -> Result<Option<User>> {
        self.first("SELECT * FROM users WHERE name_key = $1 AND is_deleted = 0", params![key], user).await
    }

    pub async fn has_owner(&mut self) -> Result<bool> {
        Ok(self.number("SELECT COUNT(*) AS n FROM users WHERE is_owner = 1", params![]).await? > 0)
    }

    pub async fn set_zone(&mut self, user: UserId, zone: Option<&str>) -> Result<()> {
        self.run("UPDATE users SET zone = $1 WHERE id = $2", params![zone, user]).await.map(drop)
    }

    /// Whoever knew the old one may have left a way back in, so all of those go.
    pub async fn set_password(&mut self, user: UserId, hash: &str) -> Result<()> {
        self.run("UPDATE users SET password_hash = $1 WHERE id = $2", params![hash, user]).await?;
        self.end_all_access(user).await
    }

    pub async fn end_all_access(&mut self, user: UserId) -> Result<()> {
        for sql in [
            "DELETE FROM sessions WHERE user_id = $1",
            "DELETE FROM links WHERE user_id = $1",
            "DELETE FROM user_links WHERE user_id = $1 AND purpose <> 'unsubscribe'",
            "DELETE FROM resets WHERE user_id = $1",
            "DELETE FROM api_tokens WHERE user_id = $1",
            "DELETE FROM devices WHERE user_id = $1",
            "DELETE FROM own_webhooks WHERE user_id = $1",
            "DELETE FROM known_browsers WHERE user_id = $1",
        ] {
            self.run(sql, params![user]).await?;
        }
        Ok(())
    }

    /// Those with a push, a webhook, a token or a calendar link.
    pub async fn users_with_outside_access(&mut self) -> Result<Vec<UserId>> {
        let sql =
            "SELECT user_id FROM devices UNION SELECT user_id FROM own_webhooks UNION SELECT user_id FROM api_tokens
                   UNION SELECT user_id FROM user_links WHERE purpose = 'calendar'";
        self.all(sql, params![], |row| row.get("user_id")).await
    }

    /// After a restore, any of these may have been revoked since the backup.
    pub async fn end_everyones_access(&mut self) -> Result<()> {
        for sql in [
            "DELETE FROM sessions",
            "DELETE FROM links",
            "DELETE FROM user_links WHERE purpose <> 'unsubscribe'",
            "DELETE FROM resets",
            "DELETE FROM api_tokens",
            "DELETE FROM devices",
            "DELETE FROM own_webhooks",
            "DELETE FROM known_browsers",
            "DELETE FROM invitations",
        ] {
            self.run(sql, params![]).await?;
        }
        Ok(())
    }

    /// A browser's cookie changes at each signing in or out. It stays known to those who have used it, and
    /// `user`, who is signing in, keeps any push that they had turned on in it.
    pub async fn follow_browser(&mut self, old: &str, new: &str, user: Option<UserId>, now: Moment) -> Result<()> {
        self.run("UPDATE known_browsers SET token_hash = $2 WHERE token_hash = $1", params![old, new]).await?;
        let Some(user) = user else { return Ok(()) };
        let sql = "INSERT INTO known_browsers (token_hash, user_id, expires_at) VALUES ($1, $2, $3)
                   ON CONFLICT (token_hash, user_id) DO UPDATE SET expires_at = $3";
        self.run(sql, params![new, user, now + KNOWN_BROWSER_LIFE]).await?;
        let sql = "UPDATE devices SET session_hash = $2 WHERE session_hash = $1 AND user_id = $3";
        self.run(sql, params![old, new, user]).await.map(drop)
    }

    pub async fn is_known_browser(&mut self, token_hash: &str, name_key: &str) -> Result<bool> {
        let sql = "SELECT COUNT(*) AS n FROM known_browsers JOIN users ON users.id = user_id WHERE token_hash = $1 \
                   AND name_key = $2";
        Ok(self.number(sql, params![token_hash, name_key]).await? > 0)
    }

    pub async fn create_session(&mut self, token_hash: &str, user: UserId, device: &str, now: Moment) -> Result<()> {
        let sql =
            "INSERT INTO sessions (token_hash, user_id, expires_at, device, began_at) VALUES ($1, $2, $3, $4, $5)";
        self.run(sql, params![token_hash, user, now + SESSION_LIFE, device, now]).await.map(drop)
    }

    /// Each live session's digest, device, start and expiry; the latest used first.
    pub async fn sessions(
        &mut self,
        user: UserId,
        now: Moment,
    ) -> Result<Vec<(String, String, Option<Moment>, Moment)>> {
        let sql = "SELECT * FROM sessions WHERE user_id = $1 AND expires_at > $2 ORDER BY expires_at DESC, token_hash";
        self.all(sql, params![user, now], |row| {
            Ok((row.get("token_hash")?, row.get("device")?, row.get("began_at")?, row.get("expires_at")?))
        })
        .await
    }

    pub async fn renew_session(&mut self, token_hash: &str, expires_at: Moment) -> Result<()> {
        self.run("UPDATE sessions SET expires_at = $1 WHERE token_hash = $2", params![expires_at, token_hash])
            .await
            .map(drop)
    }

    pub async fn session(&mut self, token_hash: &str, now: Moment) -> Result<Option<Session>> {
        let sql = "SELECT users.*, expires_at, (SELECT COUNT(*) FROM inbox WHERE inbox.user_id = users.id AND is_read \
                   = 0) AS unread
                   FROM sessions JOIN users ON users.id = user_id WHERE token_hash = $1 AND expires_at > $2";
        self.first(sql, params![token_hash, now], |row| {
            Ok(Session { user: user(row)?, expires_at: row.get("expires_at")?, unread: row.get("unread")? })
        })
        .await
    }

    /// Its pushes end with it.
    pub async fn end_session(&mut self, token_hash: &str) -> Result<()> {
        let sql = "DELETE FROM devices WHERE session_hash = $1
                   OR (session_hash IS NULL AND user_id IN (SELECT user_id FROM sessions WHERE token_hash = $1))";
        self.run(sql, params![token_hash]).await?;
        self.run("DELETE FROM sessions WHERE token_hash = $1", params![token_hash]).await.map(drop)
    }

    /// Replaces any earlier link for the same user, or for the owner's seat if there is no user.
    pub async fn create_link(&mut self, token_hash: &str, user: Option<UserId>, expires_at: Moment) -> Result<()> {
        self.run("DELETE FROM links WHERE user_id = $1 OR (user_id IS NULL AND $1 IS NULL)", params![user]).await?;
        let sql = "INSERT INTO links (token_hash, user_id, expires_at) VALUES ($1, $2, $3)";
        self.run(sql, params![token_hash, user, expires_at]).await.map(drop)
    }

    pub async fn is_owner_link(&mut self, token_hash: &str, now: Moment) -> Result<bool> {
        let sql = "SELECT COUNT(*) AS n FROM links WHERE token_hash = $1 AND user_id IS NULL AND expires_at > $2";
        Ok(self.number(sql, params![token_hash, now]).await? > 0)
    }

    pub async fn user_of_link(&mut self, token_hash: &str, now: Moment) -> Result<Option<User>> {
        let sql =
            "SELECT users.* FROM links JOIN users ON users.id = user_id WHERE token_hash = $1 AND expires_at > $2";
        self.first(sql, params![token_hash, now], user).await
    }

    /// Of any number of callers, one is told that it used the link.
    pub async fn use_link(&mut self, token_hash: &str) -> Result<bool> {
        Ok(self.run("DELETE FROM links WHERE token_hash = $1", params![token_hash]).await? == 1)
    }

    /// Counts an attempt, and returns the count and the end of its window.
    pub async fn count_attempt(&mut self, subject: &str, now: Moment, window: Moment) -> Result<(i64, Moment)> {
        let sql = "INSERT INTO attempts (subject, attempts, expires_at) VALUES ($1, 1, $2)
                   ON CONFLICT (subject) DO UPDATE SET
                       attempts = CASE WHEN attempts.expires_at > $3 THEN attempts.attempts + 1 ELSE 1 END,
                       expires_at = CASE WHEN attempts.expires_at > $3 THEN attempts.expires_at ELSE $2 END
                   RETURNING attempts, expires_at";
        let counted = self
            .first(sql, params![subject, now + window, now], |row| Ok((row.get("attempts")?, row.get("expires_at")?)));
        Ok(counted.await?.unwrap_or_default())
    }

    pub async fn attempts(&mut self, subject: &str, now: Moment) -> Result<i64> {
        let sql = "SELECT attempts FROM attempts WHERE subject = $1 AND expires_at > $2";
        Ok(self.first(sql, params![subject, now], |row| row.get("attempts")).await?.unwrap_or(0))
    }

    pub async fn forgive_attempt(&mut self, subject: &str) -> Result<()> {
        self.run("UPDATE attempts SET attempts = attempts - 1 WHERE subject = $1 AND attempts > 0", params![subject])
            .await
            .map(drop)
    }

    pub async fn forget_attempts(&mut self, subject: &str) -> Result<()> {
        self.run("DELETE FROM attempts WHERE subject = $1", params![subject]).await.map(drop)
    }

    pub async fn delete_expired(&mut self, now: Moment) -> Result<()> {
        for (sql, life) in [
            ("DELETE FROM sessions WHERE expires_at <= $1", 0),
            ("DELETE FROM links WHERE expires_at <= $1", 0),
            ("DELETE FROM known_browsers WHERE expires_at <= $1", 0),
            ("DELETE FROM attempts WHERE expires_at <= $1", 0),
            ("DELETE FROM invitations WHERE expires_at <= $1", 0),
            ("DELETE FROM user_links WHERE expires_at <= $1", 0),
            ("DELETE FROM subscribers WHERE expires_at <= $1", 0),
            ("DELETE FROM api_tokens WHERE expires_at <= $1", 0),
            ("DELETE FROM resets WHERE due_at <= $1", RESET_OFFER_LIFE),
            ("DELETE FROM inbox WHERE at <= $1", INBOX_LIFE),
            ("DELETE FROM deliveries WHERE due_at IS NULL AND failed_at <= $1", FAILURE_LIFE),
            ("DELETE FROM api_replies WHERE at <= $1", IDEMPOTENCY_LIFE),
        ] {
            self.run(sql, params![now - life]).await?;
        }
        Ok(())
    }
}
