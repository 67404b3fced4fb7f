//! Pictures are kept in the database, so that every server has them and one backup holds them.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::{CampaignId, UserId};

use crate::{Db, db::params};

/// Re-encoded, in two sizes.
pub struct Image {
    /// Random, with the extension of its format.
    pub key: String,
    pub width: u32,
    pub height: u32,
    pub was_animated: bool,
    pub large: Vec<u8>,
    pub small: Vec<u8>,
}

/// Who asks for a picture. The default is any reader.
#[derive(Clone, Copy, Default)]
pub struct Viewer {
    pub user: Option<UserId>,
    pub is_staff: bool,
    pub is_member: bool,
}

impl Db {
    pub async fn add_image(&mut self, campaign: CampaignId, uploader: UserId, at: Moment, image: Image) -> Result<()> {
        let sql = "INSERT INTO images (image_key, campaign_id, uploader_id, at, width, height, size, large, small, \
                   was_animated)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let size = i64::try_from(image.large.len() + image.small.len())?;
        let (width, height) = (i64::from(image.width), i64::from(image.height));
        self.run(
            sql,
            params![
                &image.key,
                campaign,
                uploader,
                at,
                width,
                height,
                size,
                image.large,
                image.small,
                image.was_animated
            ],
        )
        .await
        .map(drop)
    }

    pub async fn bytes_of_images(&mut self, campaign: CampaignId) -> Result<usize> {
        let sql = "SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) AS n FROM images WHERE campaign_id = $1";
        Ok(self.number(sql, params![campaign]).await?.try_into()?)
    }

    /// Its width and height, and whether it was an animation.
    pub async fn image_size(&mut self, campaign: CampaignId, key: &str) -> Result<Option<((i64, i64), bool)>> {
        let sql = "SELECT width, height, was_animated FROM images WHERE campaign_id = $1 AND image_key = $2";
        self.first(sql, params![campaign, key], |row| {
            Ok(((row.get("width")?, row.get("height")?), row.flag("was_animated")?))
        })
        .await
    }

    /// Only for its uploader, or if it stands in the game, or in a post that the viewer may open. A card's picture is
    /// for members alone, wherever it stands.
    pub async fn image_for(
        &mut self,
        campaign: CampaignId,
        key: &str,
        is_small: bool,
        viewer: Viewer,
    ) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT CASE WHEN $3 = 1 THEN small ELSE large END AS bytes FROM images WHERE campaign_id = $1 AND \
                   image_key = $2
                   AND (card IS NULL OR $6 = 1) AND (uploader_id = $4 OR is_in_game = 1 OR card IS NOT NULL OR EXISTS (SELECT 1 FROM post_links links JOIN posts ON posts.id = post_id
                       WHERE links.kind = 'image' AND target = $2 AND posts.campaign_id = $1
                       AND (is_published = 1 OR author_id = $4 OR (is_shared = 1 AND $5 = 1))))";
        self.first(sql, params![campaign, key, is_small, viewer.user, viewer.is_staff, viewer.is_member], |row| {
            row.get("bytes")
        })
        .await
    }

    /// From now on every reader may see it, and it is kept.
    pub async fn put_image_in_game(&mut self, campaign: CampaignId, key: &str) -> Result<()> {
        let sql = "UPDATE images SET is_in_game = 1 WHERE campaign_id = $1 AND image_key = $2";
        self.run(sql, params![campaign, key]).await.map(drop)
    }

    /// Unless a version of the rulebook shows it.
    pub async fn take_image_from_game(&mut self, campaign: CampaignId, key: &str) -> Result<()> {
        let sql = "UPDATE images SET is_in_game = 0 WHERE campaign_id = $1 AND image_key = $2
                   AND NOT EXISTS (SELECT 1 FROM rulebook_versions WHERE campaign_id = $1 AND text LIKE '%' || image_key || '%')";
        self.run(sql, params![campaign, key]).await.map(drop)
    }

    pub async fn delete_unused_images(&mut self, uploaded_before: Moment) -> Result<()> {
        let sql = "DELETE FROM images WHERE at < $1 AND is_in_game = 0 AND card IS NULL AND image_key NOT IN (SELECT target FROM post_links WHERE kind = \
                   'image')
                   AND NOT EXISTS (SELECT 1 FROM post_revisions WHERE body LIKE '%' || image_key || '%')";
        self.run(sql, params![uploaded_before]).await.map(drop)
    }
}
