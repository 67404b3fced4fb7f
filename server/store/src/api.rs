//! API tokens, and the answers that idempotency keys bring back.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{
    accounts::{Scope, Token},
    ids::{CampaignId, UserId},
};

use crate::{
    Db,
    accounts::{User, user},
    db::{Row, params},
};

/// What a token allows beyond reading.
#[derive(Clone, Debug)]
pub struct Grant {
    pub scopes: Vec<Scope>,
    /// None for every campaign.
    pub campaign: Option<CampaignId>,
    pub used_at: Option<Moment>,
}

fn scopes(row: &Row) -> Result<Vec<Scope>> {
    Ok(row.json::<Vec<String>>("scopes")?.iter().filter_map(|key| Scope::from_key(key)).collect())
}

impl Db {
    /// The token's key is its digest.
    pub async fn create_token(&mut self, user: UserId, campaign: Option<CampaignId>, new: &Token) -> Result<()> {
        let sql = "INSERT INTO api_tokens (token_hash, user_id, name, scopes, campaign_id, at, expires_at) VALUES \
                   ($1, $2, $3, $4, $5, $6, $7)";
        let scopes = serde_json::to_string(&new.scopes.iter().map(|scope| scope.key()).collect::<Vec<_>>())?;
        self.run(sql, params![&new.key, user, &new.name, &scopes, campaign, new.at, new.expires_at]).await.map(drop)
    }

    pub async fn tokens(&mut self, user: UserId, now: Moment) -> Result<Vec<Token>> {
        let sql = "SELECT api_tokens.*, title FROM api_tokens LEFT JOIN campaigns ON campaigns.id = campaign_id
                   WHERE user_id = $1 AND (expires_at IS NULL OR expires_at > $2) ORDER BY at DESC, name";
        self.all(sql, params![user, now], |row| {
            Ok(Token {
                key: row.get("token_hash")?,
                name: row.get("name")?,
                scopes: scopes(row)?,
                campaign: row.get("title")?,
                at: row.get("at")?,
                used_at: row.get("used_at")?,
                expires_at: row.get("expires_at")?,
            })
        })
        .await
    }

    pub async fn bearer_of(&mut self, token_hash: &str, now: Moment) -> Result<Option<(User, Grant)>> {
        let sql = "SELECT users.*, scopes, campaign_id, used_at FROM api_tokens JOIN users ON users.id = user_id
                   WHERE token_hash = $1 AND (expires_at IS NULL OR expires_at > $2)";
        self.first(sql, params![token_hash, now], |row| {
            Ok((
                user(row)?,
                Grant { scopes: scopes(row)?, campaign: row.get("campaign_id")?, used_at: row.get("used_at")? },
            ))
        })
        .await
    }

    pub async fn mark_used(&mut self, token_hash: &str, now: Moment) -> Result<()> {
        self.run("UPDATE api_tokens SET used_at = $2 WHERE token_hash = $1", params![token_hash, now]).await.map(drop)
    }

    pub async fn revoke_token(&mut self, user: UserId, token_hash: &str) -> Result<()> {
        self.run("DELETE FROM api_tokens WHERE user_id = $1 AND token_hash = $2", params![user, token_hash])
            .await
            .map(drop)
    }

    /// The request's fingerprint, and the answer.
    pub async fn earlier_reply(
        &mut self,
        campaign: CampaignId,
        user: UserId,
        key: &str,
    ) -> Result<Option<(String, String)>> {
        let sql =
            "SELECT fingerprint, body FROM api_replies WHERE campaign_id = $1 AND user_id = $2 AND request_key = $3";
        self.first(sql, params![campaign, user, key], |row| Ok((row.get("fingerprint")?, row.get("body")?))).await
    }

    pub async fn save_reply(
        &mut self,
        campaign: CampaignId,
        user: UserId,
        key: &str,
        (fingerprint, body): (&str, &str),
        at: Moment,
    ) -> Result<()> {
        let sql = "INSERT INTO api_replies (campaign_id, user_id, request_key, fingerprint, body, at) VALUES ($1, $2, \
                   $3, $4, $5, $6)
            ON CONFLICT (campaign_id, user_id, request_key) DO UPDATE SET body = $5";
        self.run(sql, params![campaign, user, key, fingerprint, body, at]).await.map(drop)
    }
}
