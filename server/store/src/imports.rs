//! Uploaded exports, and where imported posts used to be.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{
    ids::{CampaignId, PostId, UserId},
    import::ImportSummary,
};

use crate::{
    Db,
    db::params,
    posts::{Post, arrived, post},
};

pub struct Upload {
    pub key: String,
    pub is_done: bool,
    pub summary: ImportSummary,
}

/// What an import needs to know of a post that is already here.
pub struct Resident {
    pub id: PostId,
    pub key: String,
    pub slug: Option<String>,
    /// A digest of its words, if it was imported and nobody has edited it since.
    pub untouched: Option<String>,
    pub takes_comments: bool,
    /// Nobody has so much as opened or closed its comments.
    pub is_as_imported: bool,
}

pub fn digest_of(title: &str, standfirst: &str, body: &str) -> String {
    crate::tokens::key_of("words", &format!("{title}\n{standfirst}\n{body}"))
}

impl Db {
    /// Replaces the campaign's last one.
    pub async fn save_upload(&mut self, campaign: CampaignId, at: Moment, upload: &Upload) -> Result<()> {
        let sql = "INSERT INTO imports (campaign_id, import_key, at, is_done, summary) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (campaign_id) DO UPDATE SET import_key = $2, at = $3, is_done = $4, summary = $5";
        let summary = serde_json::to_string(&upload.summary)?;
        self.run(sql, params![campaign, &upload.key, at, upload.is_done, &summary]).await.map(drop)
    }

    pub async fn save_upload_part(
        &mut self,
        campaign: CampaignId,
        key: &str,
        number: i64,
        at: Moment,
        bytes: Vec<u8>,
    ) -> Result<()> {
        let sql = "INSERT INTO import_parts (campaign_id, import_key, number, at, bytes) VALUES ($1, $2, $3, $4, $5)";
        self.run(sql, params![campaign, key, number, at, bytes]).await.map(drop)
    }

    /// Removes a few pieces of files that no waiting upload needs: `key`'s, and any from before a time.
    pub async fn delete_some_upload_parts(&mut self, key: &str, before: Moment) -> Result<bool> {
        let sql = "DELETE FROM import_parts WHERE (import_key, number) IN (SELECT import_key, number FROM import_parts
                   WHERE (import_key = $1 OR at < $2) AND import_key NOT IN (SELECT import_key FROM imports WHERE \
                   is_done = 0) LIMIT 4)";
        Ok(self.run(sql, params![key, before]).await? > 0)
    }

    pub async fn open_batch(&mut self, campaign: CampaignId, batch: &str, now: Moment) -> Result<()> {
        self.run(
            "INSERT INTO import_batches (batch, campaign_id, at) VALUES ($1, $2, $3)",
            params![batch, campaign, now],
        )
        .await
        .map(drop)
    }

    pub async fn give_up_batches(&mut self, campaign: CampaignId) -> Result<()> {
        self.run("UPDATE import_batches SET at = 0 WHERE campaign_id = $1", params![campaign]).await.map(drop)
    }

    pub async fn give_up_batch(&mut self, batch: &str) -> Result<()> {
        self.run("UPDATE import_batches SET at = 0 WHERE batch = $1", params![batch]).await.map(drop)
    }

    /// Returns whether it is still wanted.
    pub async fn touch_batch(&mut self, batch: &str, now: Moment) -> Result<bool> {
        Ok(self.run("UPDATE import_batches SET at = $2 WHERE batch = $1 AND at > 0", params![batch, now]).await? == 1)
    }

    /// All of it appears at once. Returns whether it was still wanted.
    pub async fn close_batch(&mut self, batch: &str) -> Result<bool> {
        Ok(self.run("DELETE FROM import_batches WHERE batch = $1 AND at > 0", params![batch]).await? == 1)
    }

    /// One that has stored nothing since a time, with its campaign.
    pub async fn dead_batch(&mut self, before: Moment) -> Result<Option<(String, CampaignId)>> {
        let sql = "SELECT * FROM import_batches WHERE at < $1 LIMIT 1";
        self.first(sql, params![before], |row| Ok((row.get("batch")?, row.get("campaign_id")?))).await
    }

    /// Removes a few of a dead batch's rows, and at last the batch. Returns whether there may be more.
    pub async fn delete_some_of_batch(&mut self, campaign: CampaignId, batch: &str) -> Result<bool> {
        self.give_up_batch(batch).await?;
        for sql in [
            "DELETE FROM posts WHERE id IN (SELECT id FROM posts WHERE campaign_id = $1 AND batch = $2 LIMIT 20)",
            "DELETE FROM comments WHERE id IN (SELECT comments.id FROM comments JOIN posts ON posts.id = post_id
             WHERE campaign_id = $1 AND comments.batch = $2 LIMIT 500)",
        ] {
            if self.run(sql, params![campaign, batch]).await? > 0 {
                return Ok(true);
            }
        }
        self.run("DELETE FROM import_batches WHERE batch = $1", params![batch]).await.map(|_| false)
    }

    pub async fn upload(&mut self, campaign: CampaignId) -> Result<Option<Upload>> {
        self.first(
            "SELECT import_key, is_done, summary FROM imports WHERE campaign_id = $1",
            params![campaign],
            |row| {
                Ok(Upload { key: row.get("import_key")?, is_done: row.flag("is_done")?, summary: row.json("summary")? })
            },
        )
        .await
    }

    pub async fn upload_part(&mut self, campaign: CampaignId, key: &str, number: i64) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM import_parts WHERE campaign_id = $1 AND import_key = $2 AND number = $3";
        self.first(sql, params![campaign, key, number], |row| row.get("bytes")).await
    }

    pub async fn delete_upload(&mut self, campaign: CampaignId) -> Result<()> {
        self.run("DELETE FROM imports WHERE campaign_id = $1", params![campaign]).await.map(drop)
    }

    /// An export can hold mail addresses, so one that was never imported is not kept.
    pub async fn delete_uploads_before(&mut self, at: Moment) -> Result<()> {
        self.run("DELETE FROM imports WHERE is_done = 0 AND at < $1", params![at]).await.map(drop)
    }

    pub async fn residents(&mut self, campaign: CampaignId) -> Result<Vec<Resident>> {
        let sql = concat!(
            "SELECT id, form_key, slug, title, standfirst, body, takes_comments, version,
             (SELECT COUNT(*) FROM post_revisions WHERE post_id = posts.id AND user_id IS NOT NULL AND occasion <> \
             'pending') + COALESCE(author_id, 0) AS hands
             FROM posts WHERE campaign_id = $1 AND id > $2 AND ",
            arrived!(),
            " ORDER BY id LIMIT 500"
        );
        let read = |row: &crate::db::Row| {
            let text = |column| row.get::<String>(column);
            let (version, hands): (i64, i64) = (row.get("version")?, row.get("hands")?);
            let words = digest_of(&text("title")?, &text("standfirst")?, &text("body")?);
            Ok(Resident {
                id: row.get("id")?,
                key: text("form_key")?,
                slug: row.get("slug")?,
                untouched: (hands == 0).then_some(words),
                takes_comments: row.flag("takes_comments")?,
                is_as_imported: version == 0,
            })
        };
        let mut residents: Vec<Resident> = Vec::new();
        loop {
            let page =
                self.all(sql, params![campaign, residents.last().map_or(0, |last| last.id.stored())], read).await?;
            if page.is_empty() {
                return Ok(residents);
            }
            residents.extend(page);
        }
    }

    /// Each one's key, with a digest of its text if it was imported and still stands.
    pub async fn comment_keys(&mut self, campaign: CampaignId) -> Result<Vec<(String, Option<String>)>> {
        let sql = "SELECT comments.form_key, CASE WHEN user_id IS NULL AND state = 'shown' THEN text END AS text
                   FROM comments JOIN posts ON posts.id = post_id
                   WHERE campaign_id = $1 AND comments.batch NOT IN (SELECT batch FROM import_batches)";
        self.all(sql, params![campaign], |row| {
            Ok((row.get("form_key")?, row.get::<Option<String>>("text")?.map(|text| digest_of("", "", &text))))
        })
        .await
    }

    pub async fn mend_comment(&mut self, post: PostId, key: &str, text: &str) -> Result<()> {
        let sql = "UPDATE comments SET text = $3 WHERE post_id = $1 AND form_key = $2 AND user_id IS NULL AND state = \
                   'shown'";
        self.run(sql, params![post, key, text]).await.map(drop)
    }

    /// The slug of a campaign that a blog has moved into; only one that the viewer may read.
    pub async fn home_of_a_blog(&mut self, slug: Option<&str>, viewer: Option<UserId>) -> Result<Option<String>> {
        let sql = "SELECT slug FROM campaigns WHERE ($1 IS NULL OR slug = $1)
                   AND (is_public = 1 OR id IN (SELECT campaign_id FROM roles WHERE user_id = $2))
                   AND EXISTS (SELECT 1 FROM posts JOIN old_addresses ON post_id = posts.id WHERE campaign_id = \
                   campaigns.id)
                   ORDER BY id LIMIT 1";
        self.first(sql, params![slug, viewer], |row| row.get("slug")).await
    }

    pub async fn add_old_address(&mut self, post: PostId, address: &str) -> Result<()> {
        let sql = "INSERT INTO old_addresses (address, post_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![address, post]).await.map(drop)
    }

    /// A published post that was at this address, and its campaign's slug; only from campaigns that the viewer may
    /// read.
    pub async fn post_formerly_at(
        &mut self,
        address: &str,
        slug: Option<&str>,
        viewer: Option<UserId>,
    ) -> Result<Option<(String, Post)>> {
        let sql = "SELECT posts.*, users.name AS author, campaigns.slug AS campaign_slug FROM old_addresses
                   JOIN posts ON posts.id = post_id JOIN campaigns ON campaigns.id = campaign_id LEFT JOIN users ON \
                   users.id = author_id
                   WHERE address = $1 AND is_published = 1 AND posts.batch NOT IN (SELECT batch FROM import_batches) \
                   AND ($2 IS NULL OR campaigns.slug = $2)
                   AND (is_public = 1 OR campaign_id IN (SELECT campaign_id FROM roles WHERE user_id = $3)) ORDER BY \
                   posts.id LIMIT 1";
        self.first(sql, params![address, slug, viewer], |row| Ok((row.get("campaign_slug")?, post(row)?))).await
    }
}
