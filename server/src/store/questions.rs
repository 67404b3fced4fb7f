use anyhow::Result;
use galaxy_engine::kit::Moment;

use super::{
    Db, Window,
    db::{Row, params},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// Chosen when its form is shown.
    pub key: String,
    pub asker_id: i64,
    pub asker: String,
    pub asked_at: Moment,
    pub text: String,
    pub rule: Option<String>,
    /// The answerer's name, and Markdown.
    pub answer: Option<(String, String)>,
}

fn question(row: &Row) -> Result<Question> {
    Ok(Question {
        key: row.get("form_key")?,
        asker_id: row.get("asker_id")?,
        asker: row.get("asker")?,
        asked_at: row.get("asked_at")?,
        text: row.get("text")?,
        rule: row.get("rule")?,
        answer: row.get::<Option<String>>("answerer")?.zip(row.get("answer")?),
    })
}

macro_rules! questions_where {
    ($rest:literal) => {
        concat!(
            "SELECT questions.*, askers.name AS asker, answerers.name AS answerer FROM questions
             JOIN users askers ON askers.id = asker_id LEFT JOIN users answerers ON answerers.id = answerer_id
             WHERE campaign_id = $1 AND ",
            $rest
        )
    };
}

impl Db {
    /// Asking twice with one key asks once.
    pub async fn ask(&mut self, campaign: i64, new: &Question) -> Result<()> {
        let sql = "INSERT INTO questions (campaign_id, form_key, asker_id, asked_at, text, rule) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
        self.run(sql, params![campaign, &new.key, new.asker_id, new.asked_at, &new.text, new.rule.as_deref()])
            .await
            .map(drop)
    }

    pub async fn answer(
        &mut self,
        campaign: i64,
        key: &str,
        answerer: i64,
        answer: &str,
        rule: Option<&str>,
    ) -> Result<()> {
        let sql =
            "UPDATE questions SET answerer_id = $3, answer = $4, rule = $5 WHERE campaign_id = $1 AND form_key = $2";
        self.run(sql, params![campaign, key, answerer, answer, rule]).await.map(drop)
    }

    pub async fn delete_question(&mut self, campaign: i64, key: &str) -> Result<()> {
        self.run("DELETE FROM questions WHERE campaign_id = $1 AND form_key = $2", params![campaign, key])
            .await
            .map(drop)
    }

    pub async fn question(&mut self, campaign: i64, key: &str) -> Result<Option<Question>> {
        self.first(questions_where!("form_key = $2"), params![campaign, key], question).await
    }

    /// Unanswered ones first, if they are wanted; then newest first.
    pub async fn questions(&mut self, campaign: i64, with_unanswered: bool, window: Window) -> Result<Vec<Question>> {
        let sql = questions_where!(
            "(answer IS NOT NULL OR $2 = 1) ORDER BY answer IS NOT NULL, questions.id DESC LIMIT $3 OFFSET $4"
        );
        self.all(sql, params![campaign, with_unanswered, window.limit, window.offset], question).await
    }

    pub async fn unanswered(&mut self, campaign: i64) -> Result<i64> {
        self.number("SELECT COUNT(*) AS n FROM questions WHERE campaign_id = $1 AND answer IS NULL", params![campaign])
            .await
    }

    pub async fn unanswered_from(&mut self, campaign: i64, asker: i64) -> Result<i64> {
        self.number(
            "SELECT COUNT(*) AS n FROM questions WHERE campaign_id = $1 AND asker_id = $2 AND answer IS NULL",
            params![campaign, asker],
        )
        .await
    }
}
