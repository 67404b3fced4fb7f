use std::sync::Arc;

use anyhow::Result;
use galaxy_engine::{
    game::Game,
    kit::{Moment, fields::Form},
};
use galaxy_model::ids::{CampaignId, UserId};

use crate::{
    Db,
    db::{Row, params},
};

/// A rulebook: a ruleset's own, a fork of one, or a host's text.
#[derive(Clone, Debug)]
pub struct Edition {
    pub key: String,
    /// None for a draft.
    pub slug: Option<String>,
    pub title: String,
    pub note: String,
    pub game: Arc<Game>,
    pub parent: Option<String>,
    /// Id and name; none for a ruleset's own book.
    pub author: Option<(UserId, String)>,
    pub at: Moment,
    pub version: i64,
    /// Only its author reads it, and whoever may read a campaign that has played it or voted on it.
    pub is_private: bool,
    /// The house rules and numbers that are not standard.
    pub settings: Form,
    pub text: String,
}

impl Edition {
    /// The last part of its address.
    pub fn id(&self) -> &str {
        self.slug.as_deref().unwrap_or(&self.key)
    }
}

fn edition(row: &Row) -> Result<Edition> {
    Ok(Edition {
        key: row.get("form_key")?,
        slug: row.get("slug")?,
        title: row.get("title")?,
        note: row.get("note")?,
        game: row.game()?,
        parent: row.get("parent")?,
        author: Some((row.get("author_id")?, row.get("author")?)),
        at: row.get("at")?,
        version: row.get("version")?,
        is_private: row.flag("is_private")?,
        settings: row.json("settings")?,
        text: row.get("text")?,
    })
}

impl Db {
    /// Adds a draft, or replaces the version before it. Returns whether it did: a published edition never changes.
    pub async fn save_edition(&mut self, new: &Edition) -> Result<bool> {
        let sql = "INSERT INTO editions (form_key, slug, title, note, ruleset, parent, author_id, at, version, \
                   settings, text, is_private)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT (form_key) DO UPDATE
                   SET slug = $2, title = $3, note = $4, at = $8, version = $9, settings = $10, text = $11, is_private \
                   = $12
                   WHERE editions.slug IS NULL AND editions.version = $9 - 1";
        let author = new.author.as_ref().map(|(id, _)| *id);
        let settings = serde_json::to_string(&new.settings)?;
        let params = params![
            &new.key,
            new.slug.as_deref(),
            &new.title,
            &new.note,
            &new.game.id,
            new.parent.as_deref(),
            author,
            new.at,
            new.version,
            &settings,
            &new.text,
            new.is_private
        ];
        Ok(self.run(sql, params).await? == 1)
    }

    /// By its slug or its key.
    pub async fn edition(&mut self, id: &str) -> Result<Option<Edition>> {
        let sql = "SELECT editions.*, name AS author FROM editions JOIN users ON users.id = author_id WHERE slug = $1 \
                   OR form_key = $1";
        self.first(sql, params![id], edition).await
    }

    /// Those that the user may read, their own drafts among them; newest first, and without their text.
    pub async fn editions_for(&mut self, user: Option<UserId>) -> Result<Vec<Edition>> {
        let sql = r#"SELECT form_key, slug, title, note, ruleset, parent, author_id, at, version, settings, is_private, '' AS text, name AS author
                     FROM editions JOIN users ON users.id = author_id
                     WHERE author_id = $1 OR (slug IS NOT NULL AND (is_private = 0 OR EXISTS (
                       SELECT 1 FROM campaigns WHERE (is_public = 1 OR campaigns.id IN (SELECT campaign_id FROM roles WHERE user_id = $1))
                       AND (campaigns.id IN (SELECT campaign_id FROM editions_played WHERE edition = editions.slug) OR campaigns.edition = editions.slug))))
                     ORDER BY at DESC, title"#;
        self.all(sql, params![user], edition).await
    }

    /// From now on, whoever may read the campaign may read the edition.
    pub async fn open_edition_to(&mut self, campaign: CampaignId, edition: &str) -> Result<()> {
        let sql = "INSERT INTO editions_played (campaign_id, edition) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![campaign, edition]).await.map(drop)
    }

    /// Makes others who would publish an edition wait for this transaction, so that no two choose one address.
    pub async fn lock_library(&mut self) -> Result<()> {
        let sql =
            "INSERT INTO site_keys (name, value) VALUES ('library', '') ON CONFLICT (name) DO UPDATE SET value = ''";
        self.run(sql, params![]).await.map(drop)
    }

    pub async fn delete_draft_edition(&mut self, key: &str) -> Result<()> {
        self.run("DELETE FROM editions WHERE form_key = $1 AND slug IS NULL", params![key]).await.map(drop)
    }
}
