use std::ops::Range;

use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    blog::{Cover, PostKind, PostState},
    ids::{CampaignId, EntrantId, PostId, UserId},
    routes::{CampaignLink, to},
};

use crate::{
    Db, Window,
    db::{Row, params},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Post {
    /// 0 until it is stored.
    pub id: PostId,
    /// Chosen when its editor opens.
    pub key: String,
    /// Given when it is first published, and kept.
    pub slug: Option<String>,
    pub kind: PostKind,
    pub state: PostState,
    pub title: String,
    pub standfirst: String,
    /// The standfirst, or else the opening words.
    pub summary: String,
    /// Markdown; for a report, its JSON.
    pub body: String,
    pub tags: Vec<String>,
    pub cover: Option<Cover>,
    /// Id and name. A report has none, nor has an imported post.
    pub author: Option<(UserId, String)>,
    /// Shown in place of the account.
    pub byline: Option<String>,
    /// A dispatch's empire.
    pub entrant: Option<EntrantId>,
    pub week: Option<i64>,
    pub is_pinned: bool,
    /// The rest of the newsroom may edit it.
    pub is_shared: bool,
    pub takes_comments: bool,
    /// A moderator has closed them, so its author cannot open them.
    pub are_comments_locked: bool,
    /// By the host, whose leave it needs to go out again.
    pub is_taken_down: bool,
    /// That of the import which brought it, or empty.
    pub batch: String,
    /// When it was first published, or else last saved.
    pub at: Moment,
    pub updated_at: Moment,
    /// When it would have gone out but for radio silence.
    pub filed_at: Option<Moment>,
    pub version: i64,
    /// The open editor that last saved it.
    pub writer: String,
}

impl Post {
    /// An empty draft.
    pub fn new(key: String, kind: PostKind, at: Moment) -> Self {
        Self {
            id: Default::default(),
            key,
            slug: None,
            kind,
            state: PostState::Draft,
            title: String::new(),
            standfirst: String::new(),
            summary: String::new(),
            body: String::new(),
            tags: Vec::new(),
            cover: None,
            author: None,
            byline: None,
            entrant: None,
            week: None,
            is_pinned: false,
            is_shared: false,
            takes_comments: true,
            are_comments_locked: false,
            is_taken_down: false,
            batch: String::new(),
            at,
            updated_at: at,
            filed_at: None,
            version: 0,
            writer: String::new(),
        }
    }

    pub fn is_published(&self) -> bool {
        self.state == PostState::Published
    }
}

pub(crate) fn post(row: &Row) -> Result<Post> {
    let at = row.get("at")?;
    Ok(Post {
        id: row.get("id")?,
        key: row.get("form_key")?,
        slug: row.get("slug")?,
        kind: PostKind::from_key(&row.get::<String>("kind")?).context("an unknown kind of post is stored")?,
        state: match (row.flag("is_published")?, row.flag("is_queued")?, row.get("publish_at")?) {
            (true, ..) => PostState::Published,
            (_, true, _) => PostState::Queued,
            (.., Some(due)) => PostState::Scheduled(due),
            _ => PostState::Draft,
        },
        title: row.get("title")?,
        standfirst: row.get("standfirst")?,
        summary: row.get("summary")?,
        body: row.get("body")?,
        tags: row.json("tags")?,
        cover: row.json("cover")?,
        author: row.get::<Option<UserId>>("author_id")?.zip(row.get("author")?),
        byline: row.get("byline")?,
        entrant: row.get("entrant_id")?,
        week: row.get("week")?,
        is_pinned: row.flag("is_pinned")?,
        is_shared: row.flag("is_shared")?,
        takes_comments: row.flag("takes_comments")?,
        are_comments_locked: row.flag("are_comments_locked")?,
        is_taken_down: row.flag("is_taken_down")?,
        batch: row.get("batch")?,
        at,
        updated_at: row.get::<Option<i64>>("updated_at")?.unwrap_or(at),
        filed_at: row.get("filed_at")?,
        version: row.get("version")?,
        writer: row.get("writer")?,
    })
}

/// An import's posts are there for nobody until all of them are.
macro_rules! arrived {
    () => {
        "posts.batch NOT IN (SELECT batch FROM import_batches)"
    };
}
pub(crate) use arrived;

macro_rules! on_shelf {
    ($columns:literal, $tagged:literal) => {
        concat!(
            "SELECT ",
            $columns,
            " LEFT JOIN users ON users.id = author_id WHERE campaign_id = $1 AND ",
            arrived!(),
            " AND ",
            $tagged,
            " AND is_published = 1 AND posts.kind <> 'page' AND at >= $2 AND at < $3 AND ($4 IS NULL OR posts.kind = \
             $4)
             AND ($6 IS NULL OR COALESCE(byline, users.name) = $6) AND ($7 IS NULL OR entrant_id = $7)
             AND ($8 IS NULL OR is_pinned = $8) ORDER BY at DESC, posts.id DESC LIMIT $9 OFFSET $10"
        )
    };
}

macro_rules! posts_where {
    ($rest:literal) => {
        concat!(
            "SELECT posts.*, users.name AS author FROM posts LEFT JOIN users ON users.id = author_id WHERE \
             campaign_id = $1 AND ",
            arrived!(),
            " AND ",
            $rest
        )
    };
}

/// Which published posts a list holds. Standing pages are on no shelf.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shelf {
    pub kind: Option<PostKind>,
    /// A tag's key.
    pub tag: Option<String>,
    /// A name as readers see it.
    pub author: Option<String>,
    pub entrant: Option<EntrantId>,
    pub period: Option<Range<Moment>>,
    pub is_pinned: Option<bool>,
}

impl Shelf {
    fn params(&self, campaign: CampaignId, window: Window) -> Vec<crate::db::Param> {
        let period = self.period.clone().unwrap_or(Moment::MIN..Moment::MAX);
        params![
            campaign,
            period.start,
            period.end,
            self.kind.map(PostKind::key),
            self.tag.as_deref(),
            self.author.as_deref(),
            self.entrant,
            self.is_pinned.map(i64::from),
            window.limit,
            window.offset
        ]
    }
}

/// A published post without its text, for menus and sitemaps.
#[derive(Clone, Debug)]
pub struct Stub {
    pub kind: PostKind,
    pub slug: Option<String>,
    pub week: Option<i64>,
    pub title: String,
    pub at: Moment,
    pub updated_at: Moment,
}

fn stub(row: &Row) -> Result<Stub> {
    Ok(Stub {
        kind: PostKind::from_key(&row.get::<String>("kind")?).context("an unknown kind of post is stored")?,
        slug: row.get("slug")?,
        week: row.get("week")?,
        title: row.get("title")?,
        at: row.get("at")?,
        updated_at: row.get("changed_at")?,
    })
}

macro_rules! stubs_where {
    ($rest:literal) => {
        concat!(
            "SELECT kind, slug, week, title, at, COALESCE(updated_at, at) AS changed_at FROM posts WHERE campaign_id \
             = $1 AND is_published = 1 AND ",
            arrived!(),
            " ",
            $rest
        )
    };
}

impl Db {
    /// Adds a post, or changes the one with its key, and returns its id. A second report for a week is an error.
    pub async fn save_post(&mut self, campaign: CampaignId, post: &Post) -> Result<PostId> {
        let sql = "INSERT INTO posts (campaign_id, form_key, slug, kind, title, summary, body, author_id, week, \
                   is_published, at,
                       standfirst, byline, entrant_id, tags, cover, publish_at, is_queued, filed_at, is_pinned, \
                   is_shared,
                       takes_comments, updated_at, version, writer, is_indexed, are_comments_locked, is_taken_down, \
                   batch)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, \
                   $21, $22, $23, $24, $25, 1, $26, $27, $28)
                   ON CONFLICT (campaign_id, form_key) DO UPDATE
                   SET slug = $3, kind = $4, title = $5, summary = $6, body = $7, is_published = $10, at = $11, \
                   standfirst = $12,
                       byline = $13, tags = $15, cover = $16, publish_at = $17, is_queued = $18, filed_at = $19, \
                   is_pinned = $20,
                       is_shared = $21, takes_comments = $22, updated_at = $23, version = $24, writer = $25, \
                   is_indexed = 1, are_comments_locked = $26, is_taken_down = $27
                   RETURNING id AS n";
        let params = params![
            campaign,
            &post.key,
            post.slug.as_deref(),
            post.kind.key(),
            &post.title,
            &post.summary,
            &post.body,
            post.author.as_ref().map(|(id, _)| *id),
            post.week,
            post.is_published(),
            post.at,
            &post.standfirst,
            post.byline.as_deref(),
            post.entrant,
            &serde_json::to_string(&post.tags)?,
            &serde_json::to_string(&post.cover)?,
            if let PostState::Scheduled(due) = post.state { Some(due) } else { None },
            post.state == PostState::Queued,
            post.filed_at,
            post.is_pinned,
            post.is_shared,
            post.takes_comments,
            post.updated_at,
            post.version,
            &post.writer,
            post.are_comments_locked,
            post.is_taken_down,
            &post.batch,
        ];
        self.number(sql, params).await.map(PostId::from_stored)
    }

    pub async fn clear_links(&mut self, post: PostId) -> Result<()> {
        self.run("DELETE FROM post_links WHERE post_id = $1", params![post]).await.map(drop)
    }

    pub async fn link_tag(&mut self, post: PostId, key: &str, label: &str) -> Result<()> {
        let sql =
            "INSERT INTO post_links (post_id, kind, target, label) VALUES ($1, 'tag', $2, $3) ON CONFLICT DO NOTHING";
        self.run(sql, params![post, key, label]).await.map(drop)
    }

    pub async fn link_image(&mut self, post: PostId, key: &str) -> Result<()> {
        let sql =
            "INSERT INTO post_links (post_id, kind, target, label) VALUES ($1, 'image', $2, '') ON CONFLICT DO NOTHING";
        self.run(sql, params![post, key]).await.map(drop)
    }

    pub async fn delete_draft_post(&mut self, campaign: CampaignId, key: &str) -> Result<()> {
        let sql = "DELETE FROM posts WHERE campaign_id = $1 AND form_key = $2 AND is_published = 0";
        self.run(sql, params![campaign, key]).await.map(drop)
    }

    pub async fn post_by_key(&mut self, campaign: CampaignId, key: &str) -> Result<Option<Post>> {
        self.first(posts_where!("form_key = $2"), params![campaign, key], post).await
    }

    /// Published or not.
    pub async fn post_by_slug(&mut self, campaign: CampaignId, slug: &str) -> Result<Option<Post>> {
        self.first(posts_where!("slug = $2"), params![campaign, slug], post).await
    }

    /// Also by a post that is still being imported.
    pub async fn is_slug_taken(&mut self, campaign: CampaignId, slug: &str) -> Result<bool> {
        Ok(self
            .number("SELECT COUNT(*) AS n FROM posts WHERE campaign_id = $1 AND slug = $2", params![campaign, slug])
            .await?
            > 0)
    }

    /// Each one's key, and the title that it was published under.
    pub async fn posts_taken_down(&mut self, campaign: CampaignId) -> Result<Vec<(String, String)>> {
        let sql = "SELECT form_key, COALESCE((SELECT title FROM post_revisions WHERE post_id = posts.id AND occasion \
                   = 'published'
                   ORDER BY number DESC LIMIT 1), title) AS title FROM posts WHERE campaign_id = $1 AND is_taken_down \
                   = 1 ORDER BY at DESC";
        self.all(sql, params![campaign], |row| Ok((row.get("form_key")?, row.get("title")?))).await
    }

    /// A post that is waiting to go out becomes a draft again if its author may no longer publish it.
    /// Returns those authors.
    pub async fn unschedule_orphans(&mut self, campaign: CampaignId) -> Result<Vec<UserId>> {
        let sql = "UPDATE posts SET publish_at = NULL, is_queued = 0 WHERE campaign_id = $1 AND is_published = 0
                   AND (publish_at IS NOT NULL OR is_queued = 1) AND author_id IS NOT NULL AND CASE WHEN kind = \
                   'dispatch'
                   THEN NOT EXISTS (SELECT 1 FROM entrants WHERE entrants.id = entrant_id AND author_id IN (user_id, \
                   away_user_id))
                   ELSE author_id NOT IN (SELECT user_id FROM roles WHERE campaign_id = $1 AND role IN ('host', \
                   'reporter')) END
                   RETURNING author_id";
        self.all(sql, params![campaign], |row| row.get("author_id")).await
    }

    pub async fn report(&mut self, campaign: CampaignId, week: i64) -> Result<Option<Post>> {
        self.first(posts_where!("week = $2"), params![campaign, week], post).await
    }

    /// Newest first, as are the other lists.
    pub async fn reports(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<Post>> {
        self.reports_until(campaign, i64::MAX, window).await
    }

    pub async fn reports_until(&mut self, campaign: CampaignId, week: i64, window: Window) -> Result<Vec<Post>> {
        let sql = posts_where!("week <= $2 ORDER BY week DESC LIMIT $3 OFFSET $4");
        self.all(sql, params![campaign, week, window.limit, window.offset], post).await
    }

    pub async fn shelf(&mut self, campaign: CampaignId, shelf: &Shelf, window: Window) -> Result<Vec<Post>> {
        let sql = on_shelf!(
            "posts.*, users.name AS author FROM posts",
            "($5 IS NULL OR EXISTS (SELECT 1 FROM post_links links WHERE post_id = posts.id AND links.kind = 'tag' \
             AND target = $5))"
        );
        self.all(sql, shelf.params(campaign, window), post).await
    }

    /// The whole of it.
    pub async fn ids_on_shelf(&mut self, campaign: CampaignId, shelf: &Shelf) -> Result<Vec<PostId>> {
        let sql = match shelf.tag {
            Some(_) => on_shelf!(
                "posts.id FROM post_links links CROSS JOIN posts",
                "post_id = posts.id AND links.kind = 'tag' AND target = $5"
            ),
            None => on_shelf!("posts.id FROM posts", "$5 IS NULL"),
        };
        self.all(sql, shelf.params(campaign, Window::first(i64::MAX)), |row| row.get("id")).await
    }

    pub async fn post_by_id(&mut self, campaign: CampaignId, id: PostId) -> Result<Option<Post>> {
        self.first(posts_where!("posts.id = $2"), params![campaign, id], post).await
    }

    /// The published posts before and after one.
    pub async fn neighbours(&mut self, campaign: CampaignId, of: &Post) -> Result<[Option<Stub>; 2]> {
        let older = stubs_where!("AND kind <> 'page' AND (at, id) < ($2, $3) ORDER BY at DESC, id DESC LIMIT 1");
        let newer = stubs_where!("AND kind <> 'page' AND (at, id) > ($2, $3) ORDER BY at, id LIMIT 1");
        Ok([
            self.first(older, params![campaign, of.at, of.id], stub).await?,
            self.first(newer, params![campaign, of.at, of.id], stub).await?,
        ])
    }

    pub async fn stubs(&mut self, campaign: CampaignId) -> Result<Vec<Stub>> {
        self.all(stubs_where!("ORDER BY at DESC, id DESC"), params![campaign], stub).await
    }

    /// Oldest first.
    pub async fn standing_pages(&mut self, campaign: CampaignId, most: i64) -> Result<Vec<Stub>> {
        self.all(stubs_where!("AND kind = 'page' ORDER BY at, id LIMIT $2"), params![campaign, most], stub).await
    }

    /// Each tag's key, label and number of published posts; most used first.
    pub async fn tags(&mut self, campaign: CampaignId) -> Result<Vec<(String, String, i64)>> {
        let sql = concat!(
            "SELECT target, MIN(label) AS label, COUNT(*) AS n FROM post_links links JOIN posts ON posts.id = post_id
             WHERE campaign_id = $1 AND is_published = 1 AND links.kind = 'tag' AND posts.kind <> 'page' AND ",
            arrived!(),
            " GROUP BY target ORDER BY n DESC, target"
        );
        self.all(sql, params![campaign], |row| Ok((row.get("target")?, row.get("label")?, row.get("n")?))).await
    }

    /// Each name that readers see, and its number of published posts.
    pub async fn bylines(&mut self, campaign: CampaignId) -> Result<Vec<(String, i64)>> {
        let sql = concat!(
            "SELECT COALESCE(byline, users.name) AS shown, COUNT(*) AS n FROM posts LEFT JOIN users ON users.id = \
             author_id
             WHERE campaign_id = $1 AND is_published = 1 AND kind <> 'page' AND COALESCE(byline, users.name) IS NOT \
             NULL AND ",
            arrived!(),
            " GROUP BY shown ORDER BY n DESC, shown"
        );
        self.all(sql, params![campaign], |row| Ok((row.get("shown")?, row.get("n")?))).await
    }

    /// The pen names on a user's own posts.
    pub async fn pen_names(&mut self, campaign: CampaignId, user: UserId) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT byline FROM posts WHERE campaign_id = $1 AND author_id = $2 AND byline IS NOT NULL
                   AND kind <> 'dispatch' ORDER BY byline";
        self.all(sql, params![campaign, user], |row| row.get("byline")).await
    }

    /// What the user may edit in the newsroom, unpublished first.
    pub async fn editable_posts(
        &mut self,
        campaign: CampaignId,
        user: UserId,
        is_host: bool,
        window: Window,
    ) -> Result<Vec<Post>> {
        let sql = posts_where!(
            "week IS NULL AND kind <> 'dispatch' AND (author_id = $2 OR is_shared = 1 OR ($3 = 1 AND (is_published = \
             1 OR is_taken_down = 1 OR author_id IS NULL)))
             ORDER BY is_published, at DESC, posts.id DESC LIMIT $4 OFFSET $5"
        );
        self.all(sql, params![campaign, user, is_host, window.limit, window.offset], post).await
    }

    pub async fn dispatches_by(&mut self, campaign: CampaignId, user: UserId, window: Window) -> Result<Vec<Post>> {
        let sql = posts_where!(
            "kind = 'dispatch' AND author_id = $2 ORDER BY is_published, at DESC, posts.id DESC LIMIT $3 OFFSET $4"
        );
        self.all(sql, params![campaign, user, window.limit, window.offset], post).await
    }

    /// Published posts and drafts with no author, and the user's own; oldest first.
    pub async fn exportable_posts(&mut self, campaign: CampaignId, user: Option<UserId>) -> Result<Vec<Post>> {
        let sql = posts_where!("(is_published = 1 OR author_id IS NULL OR author_id = $2) ORDER BY at, posts.id");
        self.all(sql, params![campaign, user], post).await
    }

    pub async fn campaigns_with_posts_due(&mut self, now: Moment) -> Result<Vec<CampaignId>> {
        self.all("SELECT DISTINCT campaign_id FROM posts WHERE publish_at <= $1", params![now], |row| {
            row.get("campaign_id")
        })
        .await
    }

    /// Earliest first, as is the queue.
    pub async fn posts_due(&mut self, campaign: CampaignId, now: Moment) -> Result<Vec<Post>> {
        self.all(posts_where!("publish_at <= $2 ORDER BY publish_at, posts.id"), params![campaign, now], post).await
    }

    pub async fn queued_posts(&mut self, campaign: CampaignId) -> Result<Vec<Post>> {
        self.all(posts_where!("is_queued = 1 ORDER BY filed_at, posts.id"), params![campaign], post).await
    }

    /// With their campaigns.
    pub async fn unindexed_posts(&mut self) -> Result<Vec<(CampaignId, Post)>> {
        let sql = "SELECT posts.*, users.name AS author FROM posts LEFT JOIN users ON users.id = author_id WHERE \
                   is_indexed = 0";
        self.all(sql, params![], |row| Ok((row.get("campaign_id")?, post(row)?))).await
    }
}

/// A post's public address within its campaign.
pub fn path_of(kind: PostKind, slug: Option<&str>, week: Option<i64>) -> CampaignLink {
    match week {
        Some(week) => to::REPORT.with(week),
        None => (if kind == PostKind::Page { to::STANDING_PAGE } else { to::POST }).with(slug.unwrap_or_default()),
    }
}

impl Stub {
    pub fn path(&self) -> CampaignLink {
        path_of(self.kind, self.slug.as_deref(), self.week)
    }
}

impl Post {
    pub fn path(&self) -> CampaignLink {
        path_of(self.kind, self.slug.as_deref(), self.week)
    }

    /// The author as readers see them. Every page, feed and export takes the name from here.
    pub fn shown_author(&self) -> Option<&str> {
        self.byline.as_deref().or(self.author.as_ref().map(|(_, name)| name.as_str()))
    }

    pub fn is_by(&self, user: UserId) -> bool {
        self.author.as_ref().is_some_and(|(id, _)| *id == user)
    }
}
