use anyhow::{Context, Result};
use galaxy_app::news::PostKind;
use galaxy_engine::kit::Moment;

use super::{
    Db, Window,
    db::{Row, params},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Post {
    /// Chosen when its editor opens.
    pub key: String,
    pub slug: Option<String>,
    pub kind: PostKind,
    pub title: String,
    pub summary: String,
    /// Markdown; for a report, its JSON.
    pub body: String,
    /// Id and name. A report has none.
    pub author: Option<(i64, String)>,
    pub week: Option<i64>,
    pub is_published: bool,
    /// When it was first published, or else last saved.
    pub at: Moment,
}

fn post(row: &Row) -> Result<Post> {
    Ok(Post {
        key: row.get("form_key")?,
        slug: row.get("slug")?,
        kind: PostKind::from_key(&row.get::<String>("kind")?).context("an unknown kind of post is stored")?,
        title: row.get("title")?,
        summary: row.get("summary")?,
        body: row.get("body")?,
        author: row.get::<Option<i64>>("author_id")?.zip(row.get("author")?),
        week: row.get("week")?,
        is_published: row.flag("is_published")?,
        at: row.get("at")?,
    })
}

macro_rules! posts_where {
    ($rest:literal) => {
        concat!("SELECT posts.*, users.name AS author FROM posts LEFT JOIN users ON users.id = author_id WHERE campaign_id = $1 AND ", $rest)
    };
}

impl Db {
    /// Adds a post, or changes the one with its key. A second report for a week is an error.
    pub async fn save_post(&mut self, campaign: i64, post: &Post) -> Result<()> {
        let sql = "INSERT INTO posts (campaign_id, form_key, slug, kind, title, summary, body, author_id, week, is_published, at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT (campaign_id, form_key) DO UPDATE
                   SET slug = $3, kind = $4, title = $5, summary = $6, body = $7, is_published = $10, at = $11";
        let author = post.author.as_ref().map(|(id, _)| *id);
        let params = params![
            campaign,
            &post.key,
            post.slug.as_deref(),
            post.kind.key(),
            &post.title,
            &post.summary,
            &post.body,
            author,
            post.week,
            post.is_published,
            post.at,
        ];
        self.run(sql, params).await.map(drop)
    }

    pub async fn delete_draft_post(&mut self, campaign: i64, key: &str) -> Result<()> {
        self.run(
            "DELETE FROM posts WHERE campaign_id = $1 AND form_key = $2 AND is_published = 0",
            params![campaign, key],
        )
        .await
        .map(drop)
    }

    pub async fn post_by_key(&mut self, campaign: i64, key: &str) -> Result<Option<Post>> {
        self.first(posts_where!("form_key = $2"), params![campaign, key], post).await
    }

    /// Published or not.
    pub async fn post_by_slug(&mut self, campaign: i64, slug: &str) -> Result<Option<Post>> {
        self.first(posts_where!("slug = $2"), params![campaign, slug], post).await
    }

    pub async fn report(&mut self, campaign: i64, week: i64) -> Result<Option<Post>> {
        self.first(posts_where!("week = $2"), params![campaign, week], post).await
    }

    /// Newest first, as are the next two.
    pub async fn reports(&mut self, campaign: i64, window: Window) -> Result<Vec<Post>> {
        self.all(
            posts_where!("week IS NOT NULL ORDER BY week DESC LIMIT $2 OFFSET $3"),
            params![campaign, window.limit, window.offset],
            post,
        )
        .await
    }

    pub async fn published_posts(&mut self, campaign: i64, window: Window) -> Result<Vec<Post>> {
        let sql = posts_where!("is_published = 1 ORDER BY at DESC, posts.id DESC LIMIT $2 OFFSET $3");
        self.all(sql, params![campaign, window.limit, window.offset], post).await
    }

    /// The user's own posts, drafts first; for a host, also what others have published.
    pub async fn editable_posts(
        &mut self,
        campaign: i64,
        user: i64,
        is_host: bool,
        window: Window,
    ) -> Result<Vec<Post>> {
        let sql = posts_where!(
            "week IS NULL AND (author_id = $2 OR (is_published = 1 AND $3 = 1)) ORDER BY is_published, at DESC, posts.id DESC LIMIT $4 OFFSET $5"
        );
        self.all(sql, params![campaign, user, is_host, window.limit, window.offset], post).await
    }
}
