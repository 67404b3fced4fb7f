//! A post's earlier texts, and who has it open.

use anyhow::{Context, Result};
use galaxy_engine::kit::{Moment, fields::Form};
use galaxy_model::{
    blog::Occasion,
    ids::{CampaignId, PostId, UserId},
    limits::MAX_REVISIONS,
};

use crate::{
    Db,
    db::{Row, params},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    pub number: i64,
    pub at: Moment,
    /// Id and name. An imported text has none.
    pub user: Option<(UserId, String)>,
    pub occasion: Occasion,
    /// The post's other editors may read it. What an author cut from a private draft stays theirs.
    pub is_open: bool,
    pub title: String,
    pub body: String,
    /// For a pending change: the editor's other fields.
    pub fields: Form,
}

fn revision(row: &Row) -> Result<Revision> {
    Ok(Revision {
        number: row.get("number")?,
        at: row.get("at")?,
        user: row.get::<Option<UserId>>("user_id")?.zip(row.get("name")?),
        occasion: Occasion::from_key(&row.get::<String>("occasion")?)
            .context("an unknown kind of revision is stored")?,
        is_open: row.flag("is_open")?,
        title: row.get("title")?,
        body: row.get("body")?,
        fields: row
            .get::<Option<String>>("fields")?
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default(),
    })
}

impl Db {
    /// Adds a revision, or replaces the one with its number. Old autosaves make way first.
    pub async fn save_revision(&mut self, post: PostId, new: &Revision) -> Result<()> {
        let sql = "INSERT INTO post_revisions (post_id, number, at, user_id, occasion, is_open, title, body)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (post_id, number) DO UPDATE
                   SET occasion = $5, is_open = $6, title = $7, body = $8";
        let user = new.user.as_ref().map(|(id, _)| *id);
        self.run(sql, params![post, new.number, new.at, user, new.occasion.key(), new.is_open, &new.title, &new.body])
            .await?;
        if new.number > MAX_REVISIONS {
            let sql = "DELETE FROM post_revisions WHERE post_id = $1 AND number NOT IN (SELECT number FROM \
                       post_revisions WHERE post_id = $1
                       ORDER BY occasion IN ('saved', 'published') OR number > $3 DESC, number DESC LIMIT $2)";
            self.run(sql, params![post, MAX_REVISIONS, new.number - MAX_REVISIONS / 4]).await?;
        }
        Ok(())
    }

    /// The user's pending changes, if they have any.
    pub async fn pending_revision(&mut self, post: PostId, user: UserId) -> Result<Option<Revision>> {
        let sql = "SELECT post_revisions.*, name FROM post_revisions LEFT JOIN users ON users.id = user_id
                   WHERE post_id = $1 AND user_id = $2 AND occasion = 'pending' ORDER BY number DESC LIMIT 1";
        self.first(sql, params![post, user], revision).await
    }

    pub async fn keep_pending_fields(&mut self, post: PostId, user: UserId, fields: &Form) -> Result<()> {
        let sql = "UPDATE post_revisions SET fields = $3 WHERE post_id = $1 AND user_id = $2 AND occasion = 'pending'";
        self.run(sql, params![post, user, &serde_json::to_string(fields)?]).await.map(drop)
    }

    /// The posts that have a change of the user's waiting.
    pub async fn posts_with_pending_changes(&mut self, campaign: CampaignId, user: UserId) -> Result<Vec<PostId>> {
        let sql = "SELECT DISTINCT post_id FROM posts JOIN post_revisions ON post_id = posts.id
                   WHERE campaign_id = $1 AND user_id = $2 AND occasion = 'pending'";
        self.all(sql, params![campaign, user], |row| row.get("post_id")).await
    }

    /// Whoever wrote it.
    pub async fn latest_revision(&mut self, post: PostId) -> Result<Option<Revision>> {
        let sql = "SELECT post_revisions.*, name FROM post_revisions LEFT JOIN users ON users.id = user_id
                   WHERE post_id = $1 ORDER BY number DESC LIMIT 1";
        self.first(sql, params![post], revision).await
    }

    /// Those that the user may read, newest first.
    pub async fn revisions(&mut self, post: PostId, user: UserId) -> Result<Vec<Revision>> {
        let sql = "SELECT post_revisions.*, name FROM post_revisions LEFT JOIN users ON users.id = user_id
                   WHERE post_id = $1 AND (is_open = 1 OR user_id = $2) ORDER BY number DESC";
        self.all(sql, params![post, user], revision).await
    }

    /// The user's pending changes become plain history, and no longer open with the editor.
    pub async fn shelve_pending_changes(&mut self, post: PostId, user: UserId) -> Result<()> {
        let sql = "UPDATE post_revisions SET occasion = 'autosave' WHERE post_id = $1 AND user_id = $2 AND occasion = \
                   'pending'";
        self.run(sql, params![post, user]).await.map(drop)
    }

    /// Notes that the user has the post open, and returns the ids and names of the others seen since `since`.
    pub async fn meet_editors(
        &mut self,
        post: PostId,
        user: UserId,
        now: Moment,
        since: Moment,
    ) -> Result<Vec<(UserId, String)>> {
        let sql = "INSERT INTO post_editors (post_id, user_id, seen_at) VALUES ($1, $2, $3)
                   ON CONFLICT (post_id, user_id) DO UPDATE SET seen_at = $3";
        self.run(sql, params![post, user, now]).await?;
        let sql = "SELECT id, name FROM post_editors JOIN users ON users.id = user_id
                   WHERE post_id = $1 AND user_id <> $2 AND seen_at > $3 ORDER BY name";
        self.all(sql, params![post, user, since], |row| Ok((row.get("id")?, row.get("name")?))).await
    }
}
