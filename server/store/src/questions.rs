use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::{CampaignId, UserId};
use serde::{Deserialize, Serialize};

use crate::{
    Db,
    db::{Row, params},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// Chosen when its form is shown.
    pub key: String,
    pub asker_id: UserId,
    pub asker: String,
    pub asked_at: Moment,
    pub text: String,
    pub rules: Vec<String>,
    /// For a private question, those it was put to.
    pub readers: Option<Vec<UserId>>,
    pub answer: Option<Answer>,
    /// Oldest first.
    pub old_answers: Vec<OldAnswer>,
    /// The key of the question that it repeats.
    pub merged_into: Option<String>,
    /// The digest that carried its present answer.
    pub digest: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub by: (UserId, String),
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OldAnswer {
    pub by: String,
    pub text: String,
    pub superseded_at: Moment,
}

impl Question {
    /// Part of the FAQ.
    pub fn is_public_answer(&self) -> bool {
        self.readers.is_none() && self.answer.is_some() && self.merged_into.is_none()
    }

    pub fn is_waiting(&self) -> bool {
        self.answer.is_none() && self.merged_into.is_none()
    }
}

fn question(row: &Row) -> Result<Question> {
    let by = row.get::<Option<UserId>>("answerer_id")?.zip(row.get("answerer")?);
    Ok(Question {
        key: row.get("form_key")?,
        asker_id: row.get("asker_id")?,
        asker: row.get("asker")?,
        asked_at: row.get("asked_at")?,
        text: row.get("text")?,
        rules: row.get::<Option<String>>("rule")?.into_iter().chain(row.json::<Vec<String>>("more_rules")?).collect(),
        readers: row.json("readers")?,
        answer: by.zip(row.get("answer")?).map(|(by, text)| Answer { by, text }),
        old_answers: row.json("old_answers")?,
        merged_into: row.get("merged_into")?,
        digest: row.get("digest")?,
    })
}

impl Db {
    /// Adds a question, or changes the one with its key if it has the same asker.
    pub async fn save_question(&mut self, campaign: CampaignId, new: &Question) -> Result<()> {
        let sql = "INSERT INTO questions (campaign_id, form_key, asker_id, asked_at, text, rule, more_rules, readers, \
                   answerer_id, answer, old_answers, merged_into, digest)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT (campaign_id, form_key) \
                   DO UPDATE
                   SET rule = $6, more_rules = $7, readers = $8, answerer_id = $9, answer = $10, old_answers = $11, \
                   merged_into = $12, digest = $13
                   WHERE questions.asker_id = $3";
        let params = params![
            campaign,
            &new.key,
            new.asker_id,
            new.asked_at,
            &new.text,
            new.rules.first().map(String::as_str),
            &serde_json::to_string(new.rules.get(1..).unwrap_or_default())?,
            &serde_json::to_string(&new.readers)?,
            new.answer.as_ref().map(|answer| answer.by.0),
            new.answer.as_ref().map(|answer| answer.text.as_str()),
            &serde_json::to_string(&new.old_answers)?,
            new.merged_into.as_deref(),
            new.digest,
        ];
        self.run(sql, params).await.map(drop)
    }

    /// Those that were merged into it wait for an answer again.
    pub async fn delete_question(&mut self, campaign: CampaignId, key: &str) -> Result<()> {
        self.run(
            "UPDATE questions SET merged_into = NULL WHERE campaign_id = $1 AND merged_into = $2",
            params![campaign, key],
        )
        .await?;
        self.run("DELETE FROM questions WHERE campaign_id = $1 AND form_key = $2", params![campaign, key])
            .await
            .map(drop)
    }

    /// Every one, private ones too; newest first.
    pub async fn questions(&mut self, campaign: CampaignId) -> Result<Vec<Question>> {
        let sql = "SELECT questions.*, askers.name AS asker, answerers.name AS answerer FROM questions
                   JOIN users askers ON askers.id = asker_id LEFT JOIN users answerers ON answerers.id = answerer_id
                   WHERE campaign_id = $1 ORDER BY questions.id DESC";
        self.all(sql, params![campaign], question).await
    }

    pub async fn next_digest_number(&mut self, campaign: CampaignId) -> Result<i64> {
        self.number(
            "UPDATE campaigns SET digests = digests + 1 WHERE id = $1 RETURNING digests AS n",
            params![campaign],
        )
        .await
    }
}
