//! Idempotency keys. An answer is stored in the transaction that earned it, under the campaign's lock,
//! so a request takes effect once however often, and to whichever server, it is sent.

use anyhow::Result;
use axum::{
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use galaxy_model::{ids::UserId, limits::MAX_IDEMPOTENCY_KEY_CHARS};
use galaxy_store::Db;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::written;
use crate::{
    context::CampaignContext,
    http::{Problem, WebError},
};

pub(super) struct Once<'a> {
    ctx: &'a CampaignContext,
    user: UserId,
    key: Option<&'a str>,
    fingerprint: String,
    /// Of the answer, when all goes well.
    status: StatusCode,
}

impl<'a> Once<'a> {
    pub fn new(ctx: &'a CampaignContext, headers: &'a HeaderMap, status: StatusCode) -> Result<Self, WebError> {
        let key = headers.get("idempotency-key").map(|key| key.to_str().unwrap_or_default().trim_matches('"'));
        if key.is_some_and(|key| key.is_empty() || key.len() > MAX_IDEMPOTENCY_KEY_CHARS) {
            let detail = format!("An Idempotency-Key has 1 to {MAX_IDEMPOTENCY_KEY_CHARS} ASCII characters.");
            return Err(Problem::new(StatusCode::BAD_REQUEST, "unreadable", detail).into());
        }
        let sent = Sha256::new().chain_update(ctx.request.path()).chain_update(ctx.request.file().unwrap_or_default());
        Ok(Self { ctx, user: ctx.request.user()?.id, key, fingerprint: hex::encode(sent.finalize()), status })
    }

    pub async fn earlier_answer(&self, db: &mut Db) -> Result<Option<Response>, WebError> {
        let Some(key) = self.key else { return Ok(None) };
        match db.earlier_reply(self.ctx.campaign.id, self.user, key).await? {
            Some((fingerprint, _)) if fingerprint != self.fingerprint => Err(Problem::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                "key-reused",
                "That Idempotency-Key was used for another request.",
            )
            .into()),
            Some((_, body)) => {
                // The first request may not be on disk yet.
                db.release().await?;
                Ok(Some(([("idempotent-replayed", "true")], written(self.status, body)).into_response()))
            }
            None => Ok(None),
        }
    }

    pub async fn answer(&self, db: &mut Db, answer: &impl Serialize) -> Result<Response> {
        let body = serde_json::to_string(answer)?;
        if let Some(key) = self.key {
            db.save_reply(self.ctx.campaign.id, self.user, key, (&self.fingerprint, &body), self.ctx.request.now)
                .await?;
        }
        Ok(written(self.status, body))
    }
}
