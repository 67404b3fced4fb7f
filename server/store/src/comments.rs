use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    blog::CommentState,
    ids::{CampaignId, PostId, UserId},
};

use crate::{
    Db, Window,
    db::{Row, params},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    /// Chosen when its form is shown.
    pub key: String,
    /// The key of the comment that it answers.
    pub parent: Option<String>,
    /// None for an imported comment.
    pub user_id: Option<UserId>,
    pub name: String,
    pub at: Moment,
    pub is_edited: bool,
    pub state: CommentState,
    pub text: String,
}

fn comment(row: &Row) -> Result<Comment> {
    Ok(Comment {
        key: row.get("form_key")?,
        parent: row.get("parent_key")?,
        user_id: row.get("user_id")?,
        name: row.get("shown")?,
        at: row.get("at")?,
        is_edited: row.flag("is_edited")?,
        state: CommentState::from_key(&row.get::<String>("state")?).context("an unknown state of comment is stored")?,
        text: row.get("text")?,
    })
}

macro_rules! comments_where {
    ($rest:literal) => {
        concat!(
            "SELECT comments.*, COALESCE(guest_name, users.name) AS shown, posts.form_key AS post_key FROM comments
             JOIN posts ON posts.id = post_id LEFT JOIN users ON users.id = user_id
             WHERE comments.batch NOT IN (SELECT batch FROM import_batches) AND ",
            $rest
        )
    };
}

impl Db {
    /// Returns whether it was new: sending twice with one key adds one.
    /// `batch` is that of its import, or empty.
    pub async fn add_comment(&mut self, post: PostId, new: &Comment, batch: &str) -> Result<bool> {
        let sql = "INSERT INTO comments (post_id, form_key, parent_key, user_id, guest_name, at, is_edited, state, \
                   text, batch)
                   VALUES ($1, $2, $3, $4, $5, $6, 0, $7, $8, $9) ON CONFLICT DO NOTHING";
        let guest = new.user_id.is_none().then_some(new.name.as_str());
        let params = params![
            post,
            &new.key,
            new.parent.as_deref(),
            new.user_id,
            guest,
            new.at,
            new.state.key(),
            &new.text,
            batch
        ];
        Ok(self.run(sql, params).await? == 1)
    }

    pub async fn change_comment(&mut self, post: PostId, changed: &Comment) -> Result<()> {
        let sql = "UPDATE comments SET is_edited = $3, state = $4, text = $5 WHERE post_id = $1 AND form_key = $2";
        self.run(sql, params![post, &changed.key, changed.is_edited, changed.state.key(), &changed.text])
            .await
            .map(drop)
    }

    pub async fn set_takes_comments(&mut self, post: PostId, takes: bool) -> Result<()> {
        self.run(
            "UPDATE posts SET takes_comments = $2, are_comments_locked = 1 - $2, version = version + 1, writer = '' \
             WHERE id = $1",
            params![post, takes],
        )
        .await
        .map(drop)
    }

    /// Oldest first.
    pub async fn comments(&mut self, post: PostId) -> Result<Vec<Comment>> {
        self.all(comments_where!("post_id = $1 ORDER BY comments.at, comments.id"), params![post], comment).await
    }

    /// On published posts, with their keys; newest first.
    pub async fn latest_comments(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<(String, Comment)>> {
        let sql = comments_where!(
            "campaign_id = $1 AND is_published = 1 AND state <> 'deleted' ORDER BY comments.at DESC, comments.id DESC \
             LIMIT $2 OFFSET $3"
        );
        self.all(sql, params![campaign, window.limit, window.offset], |row| Ok((row.get("post_key")?, comment(row)?)))
            .await
    }
}
