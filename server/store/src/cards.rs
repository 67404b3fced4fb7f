//! A host's card files, and pictures of the cards.

use anyhow::Result;
use galaxy_engine::kit::fields::Form;
use galaxy_model::ids::CampaignId;

use crate::{Db, db::params};

impl Db {
    /// By name, with `.csv`: as a game's start takes them.
    pub async fn card_files(&mut self, campaign: CampaignId) -> Result<Form> {
        let sql = "SELECT name, content FROM card_files WHERE campaign_id = $1";
        let files = self.all(sql, params![campaign], |row| Ok((row.get("name")?, row.get("content")?))).await?;
        Ok(files.into_iter().collect())
    }

    /// With no content, the practice set is used again.
    pub async fn set_card_file(&mut self, campaign: CampaignId, name: &str, content: Option<&str>) -> Result<()> {
        self.run("DELETE FROM card_files WHERE campaign_id = $1 AND name = $2", params![campaign, name]).await?;
        let Some(content) = content else { return Ok(()) };
        let sql = "INSERT INTO card_files (campaign_id, name, content) VALUES ($1, $2, $3)";
        self.run(sql, params![campaign, name, content]).await.map(drop)
    }

    /// Each picture's key, by its card's name in lower case.
    pub async fn card_pictures(&mut self, campaign: CampaignId) -> Result<Form> {
        let sql = "SELECT card, image_key FROM images WHERE campaign_id = $1 AND card IS NOT NULL";
        let pictures = self.all(sql, params![campaign], |row| Ok((row.get("card")?, row.get("image_key")?))).await?;
        Ok(pictures.into_iter().collect())
    }

    /// The card's old picture is deleted.
    pub async fn set_card_picture(&mut self, campaign: CampaignId, card: &str, key: Option<&str>) -> Result<()> {
        self.run("DELETE FROM images WHERE campaign_id = $1 AND card = $2", params![campaign, card]).await?;
        let Some(key) = key else { return Ok(()) };
        let sql = "UPDATE images SET card = $2 WHERE campaign_id = $1 AND image_key = $3";
        self.run(sql, params![campaign, card, key]).await.map(drop)
    }
}
