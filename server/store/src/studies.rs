//! The balance lab's jobs, and their results.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::UserId;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Db,
    db::{Row, params},
};

#[derive(Clone, Debug)]
pub struct StoredStudy<T> {
    pub key: String,
    pub at: Moment,
    /// One id, or two to compare.
    pub editions: Vec<String>,
    pub seed: i64,
    /// Of each edition, as is the next.
    pub games: i64,
    pub played: i64,
    pub tallies: Vec<T>,
}

fn study<T: DeserializeOwned>(row: &Row) -> Result<StoredStudy<T>> {
    Ok(StoredStudy {
        key: row.get("study_key")?,
        at: row.get("at")?,
        editions: [row.get("edition")?, row.get::<Option<String>>("other")?].into_iter().flatten().collect(),
        seed: row.get("seed")?,
        games: row.get("games")?,
        played: row.get("played")?,
        tallies: row.json("tallies")?,
    })
}

impl Db {
    /// Does nothing if there is one with its key.
    pub async fn add_study<T: Serialize>(&mut self, user: UserId, new: &StoredStudy<T>) -> Result<()> {
        let sql = "INSERT INTO studies (study_key, user_id, at, edition, other, seed, games, played, tallies, due_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, 0, $8, $3) ON CONFLICT DO NOTHING";
        let [edition, other] = [0, 1].map(|at| new.editions.get(at).map(String::as_str));
        self.run(
            sql,
            params![&new.key, user, new.at, edition, other, new.seed, new.games, &serde_json::to_string(&new.tallies)?],
        )
        .await
        .map(drop)
    }

    /// Newest first.
    pub async fn studies_of<T: DeserializeOwned>(&mut self, edition: &str) -> Result<Vec<StoredStudy<T>>> {
        self.all(
            "SELECT * FROM studies WHERE edition = $1 OR other = $1 ORDER BY at DESC, study_key LIMIT 30",
            params![edition],
            study,
        )
        .await
    }

    pub async fn study<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<StoredStudy<T>>> {
        self.first("SELECT * FROM studies WHERE study_key = $1", params![key], study).await
    }

    /// Takes the one that has waited longest. If this server dies, it falls due again at `until`.
    pub async fn claim_study<T: DeserializeOwned>(
        &mut self,
        now: Moment,
        until: Moment,
    ) -> Result<Option<StoredStudy<T>>> {
        let Some(due) = self
            .first("SELECT * FROM studies WHERE due_at <= $1 ORDER BY due_at, played LIMIT 1", params![now], study::<T>)
            .await?
        else {
            return Ok(None);
        };
        self.first(
            "UPDATE studies SET due_at = $3 WHERE study_key = $1 AND due_at <= $2 RETURNING *",
            params![&due.key, now, until],
            study,
        )
        .await
    }

    /// Does nothing if another server has got there first, or it has been stopped.
    pub async fn advance_study<T: Serialize>(&mut self, study: &StoredStudy<T>, from: i64, now: Moment) -> Result<()> {
        let sql = "UPDATE studies SET played = $3, tallies = $4, due_at = $5 WHERE study_key = $1 AND played = $2 AND \
                   due_at IS NOT NULL";
        let due_at = (study.played < study.games).then_some(now);
        self.run(sql, params![&study.key, from, study.played, &serde_json::to_string(&study.tallies)?, due_at])
            .await
            .map(drop)
    }

    /// Keeps what has been played. Only whoever began it can stop it, or the owner.
    pub async fn stop_study(&mut self, key: &str, user: UserId, is_owner: bool) -> Result<bool> {
        let sql = "UPDATE studies SET games = played, due_at = NULL WHERE study_key = $1 AND (user_id = $2 OR $3 = 1)";
        Ok(self.run(sql, params![key, user, is_owner]).await? == 1)
    }
}
