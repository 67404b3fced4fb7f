//! A game's script as it stands in the workshop.

use anyhow::Result;
use galaxy_model::ids::CampaignId;
use serde::{Deserialize, Serialize};

use crate::{Db, db::params};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptText {
    pub source: String,
    pub examples: String,
}

impl Db {
    pub async fn script_draft(&mut self, campaign: CampaignId) -> Result<Option<ScriptText>> {
        let sql = "SELECT source, examples FROM script_drafts WHERE campaign_id = $1";
        let read = self.all(sql, params![campaign], |row| {
            Ok(ScriptText { source: row.get("source")?, examples: row.get("examples")? })
        });
        Ok(read.await?.pop())
    }

    pub async fn save_script_draft(&mut self, campaign: CampaignId, draft: &ScriptText) -> Result<()> {
        let sql = "INSERT INTO script_drafts (campaign_id, source, examples) VALUES ($1, $2, $3)
                   ON CONFLICT (campaign_id) DO UPDATE SET source = $2, examples = $3";
        self.run(sql, params![campaign, &draft.source, &draft.examples]).await.map(drop)
    }

    pub async fn delete_script_draft(&mut self, campaign: CampaignId) -> Result<()> {
        self.run("DELETE FROM script_drafts WHERE campaign_id = $1", params![campaign]).await.map(drop)
    }
}
