//! Uploaded exports, and where imported posts used to be.

use anyhow::Result;
use galaxy_app::news::moving::ImportSummary;
use galaxy_engine::kit::Moment;

use super::{
    Db,
    db::params,
    posts::{Post, post},
};

pub struct Upload {
    pub key: String,
    pub is_done: bool,
    pub summary: ImportSummary,
}

/// What an import needs to know of a post that is already here.
pub struct Resident {
    pub id: i64,
    pub key: String,
    pub slug: Option<String>,
}

impl Db {
    /// Replaces the campaign's last one.
    pub async fn save_upload(&mut self, campaign: i64, at: Moment, upload: &Upload, file: Vec<u8>) -> Result<()> {
        let sql = "INSERT INTO imports (campaign_id, import_key, at, is_done, summary, file) VALUES ($1, $2, $3, $4, $5, $6)
                   ON CONFLICT (campaign_id) DO UPDATE SET import_key = $2, at = $3, is_done = $4, summary = $5, file = $6";
        let summary = serde_json::to_string(&upload.summary)?;
        self.run(sql, params![campaign, &upload.key, at, upload.is_done, &summary, file]).await.map(drop)
    }

    pub async fn upload(&mut self, campaign: i64) -> Result<Option<Upload>> {
        self.first(
            "SELECT import_key, is_done, summary FROM imports WHERE campaign_id = $1",
            params![campaign],
            |row| {
                Ok(Upload { key: row.get("import_key")?, is_done: row.flag("is_done")?, summary: row.json("summary")? })
            },
        )
        .await
    }

    pub async fn uploaded_file(&mut self, campaign: i64, key: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT file FROM imports WHERE campaign_id = $1 AND import_key = $2 AND is_done = 0";
        self.first(sql, params![campaign, key], |row| row.get("file")).await
    }

    pub async fn delete_upload(&mut self, campaign: i64) -> Result<()> {
        self.run("DELETE FROM imports WHERE campaign_id = $1", params![campaign]).await.map(drop)
    }

    /// An export can hold mail addresses, so one that was never imported is not kept.
    pub async fn delete_uploads_before(&mut self, at: Moment) -> Result<()> {
        self.run("DELETE FROM imports WHERE is_done = 0 AND at < $1", params![at]).await.map(drop)
    }

    pub async fn residents(&mut self, campaign: i64) -> Result<Vec<Resident>> {
        self.all("SELECT id, form_key, slug FROM posts WHERE campaign_id = $1", params![campaign], |row| {
            Ok(Resident { id: row.get("id")?, key: row.get("form_key")?, slug: row.get("slug")? })
        })
        .await
    }

    pub async fn comment_keys(&mut self, campaign: i64) -> Result<Vec<String>> {
        let sql = "SELECT comments.form_key FROM comments JOIN posts ON posts.id = post_id WHERE campaign_id = $1";
        self.all(sql, params![campaign], |row| row.get("form_key")).await
    }

    pub async fn add_old_address(&mut self, post: i64, address: &str) -> Result<()> {
        let sql = "INSERT INTO old_addresses (address, post_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![address, post]).await.map(drop)
    }

    /// A published post that was at this address, and its campaign's slug; only from campaigns that the viewer may read.
    pub async fn post_formerly_at(
        &mut self,
        address: &str,
        slug: Option<&str>,
        viewer: Option<i64>,
    ) -> Result<Option<(String, Post)>> {
        let sql = "SELECT posts.*, users.name AS author, campaigns.slug AS campaign_slug FROM old_addresses
                   JOIN posts ON posts.id = post_id JOIN campaigns ON campaigns.id = campaign_id LEFT JOIN users ON users.id = author_id
                   WHERE address = $1 AND is_published = 1 AND ($2 IS NULL OR campaigns.slug = $2)
                   AND (is_public = 1 OR campaign_id IN (SELECT campaign_id FROM roles WHERE user_id = $3)) ORDER BY posts.id LIMIT 1";
        self.first(sql, params![address, slug, viewer], |row| Ok((row.get("campaign_slug")?, post(row)?))).await
    }
}
