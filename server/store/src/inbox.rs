//! Each user's inbox, and their choices of where its notices also go.

use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    ids::{CampaignId, UserId},
    notices::{Item, Kind, Preferences},
};

use crate::{
    Db, Window,
    db::{Row, params},
};

/// A user, as notices reach them.
pub struct Recipient {
    pub id: UserId,
    pub email: Option<String>,
    pub zone: Option<String>,
    pub preferences: Preferences,
}

fn item(row: &Row) -> Result<Item> {
    Ok(Item {
        id: row.get("id")?,
        campaign: row.get("title")?,
        campaign_zone: row.get("zone")?,
        kind: Kind::from_key(&row.get::<String>("kind")?).context("an unknown kind of notice is stored")?,
        at: row.get("at")?,
        text: row.get("text")?,
        path: row.get("path")?,
        deadline: row.get("deadline")?,
        is_read: row.flag("is_read")?,
    })
}

macro_rules! items_where {
    ($rest:literal) => {
        concat!(
            "SELECT inbox.*, title, zone FROM inbox LEFT JOIN campaigns ON campaigns.id = campaign_id WHERE user_id = \
             $1 ",
            $rest
        )
    };
}

impl Db {
    /// None for a deleted account.
    pub async fn recipient(&mut self, user: impl Into<Option<UserId>>) -> Result<Option<Recipient>> {
        let user = user.into();
        self.first("SELECT * FROM users WHERE id = $1 AND is_deleted = 0", params![user], |row| {
            Ok(Recipient {
                id: row.get("id")?,
                email: row.get("email")?,
                zone: row.get("zone")?,
                preferences: row.json("preferences")?,
            })
        })
        .await
    }

    pub async fn save_preferences(&mut self, user: UserId, preferences: &Preferences) -> Result<()> {
        self.run("UPDATE users SET preferences = $2 WHERE id = $1", params![user, &serde_json::to_string(preferences)?])
            .await
            .map(drop)
    }

    /// Returns its id; none if the same, unread, has come since `repeats_since`.
    pub async fn add_to_inbox(
        &mut self,
        user: UserId,
        campaign: Option<CampaignId>,
        new: &Item,
        awaits_digest: bool,
        repeats_since: Moment,
    ) -> Result<Option<i64>> {
        let sql = "INSERT INTO inbox (user_id, campaign_id, kind, at, text, path, deadline, is_read, awaits_digest)
                   SELECT $1, $2, $3, $4, $5, $6, $7, 0, $8 WHERE NOT EXISTS (SELECT 1 FROM inbox
                       WHERE user_id = $1 AND is_read = 0 AND text = $5 AND path = $6 AND COALESCE(deadline, 0) = \
                   COALESCE($7, 0) AND at >= $9)
                   RETURNING id";
        let params = params![
            user,
            campaign,
            new.kind.key(),
            new.at,
            &new.text,
            &new.path,
            new.deadline,
            awaits_digest,
            repeats_since
        ];
        self.first(sql, params, |row| row.get("id")).await
    }

    /// Newest first.
    pub async fn inbox(&mut self, user: UserId, window: Window) -> Result<Vec<Item>> {
        self.all(
            items_where!("ORDER BY inbox.id DESC LIMIT $2 OFFSET $3"),
            params![user, window.limit, window.offset],
            item,
        )
        .await
    }

    pub async fn unread_item(&mut self, user: UserId, id: i64) -> Result<Vec<Item>> {
        self.all(items_where!("AND inbox.id = $2 AND is_read = 0"), params![user, id], item).await
    }

    /// Oldest first.
    pub async fn unread_for_digest(&mut self, user: UserId) -> Result<Vec<Item>> {
        self.all(items_where!("AND awaits_digest = 1 AND is_read = 0 ORDER BY inbox.id"), params![user], item).await
    }

    pub async fn mark_digested(&mut self, user: UserId, until: i64) -> Result<()> {
        self.run(
            "UPDATE inbox SET awaits_digest = 0 WHERE user_id = $1 AND id <= $2 AND awaits_digest = 1",
            params![user, until],
        )
        .await
        .map(drop)
    }

    pub async fn mark_read(&mut self, user: UserId, until: i64) -> Result<()> {
        self.run("UPDATE inbox SET is_read = 1 WHERE user_id = $1 AND is_read = 0 AND id <= $2", params![user, until])
            .await
            .map(drop)
    }

    /// The users who have been told that the day with this end is closing.
    pub async fn reminded(&mut self, campaign: CampaignId, deadline: Moment) -> Result<Vec<UserId>> {
        let sql = "SELECT user_id FROM inbox WHERE campaign_id = $1 AND kind = $2 AND deadline = $3";
        self.all(sql, params![campaign, Kind::Turn.key(), deadline], |row| row.get("user_id")).await
    }

    /// Whether a user has been told of this deadline since a time.
    pub async fn has_been_called(
        &mut self,
        campaign: CampaignId,
        user: UserId,
        deadline: Moment,
        since: Moment,
    ) -> Result<bool> {
        let sql =
            "SELECT COUNT(*) AS n FROM inbox WHERE user_id = $1 AND campaign_id = $2 AND deadline = $3 AND at >= $4";
        Ok(self.number(sql, params![user, campaign, deadline, since]).await? > 0)
    }
}
