//! Who is calling the API.

use axum::http::{HeaderMap, header};
use galaxy_engine::kit::HOUR;
use galaxy_store::tokens;

use super::{RequestData, WebError};

/// A request with no token is a guest's. One with a bad token is refused, so that the fault is seen.
pub async fn identify_program(data: &mut RequestData, headers: &HeaderMap) -> Result<(), WebError> {
    if !headers.contains_key(header::AUTHORIZATION) {
        return Ok(());
    }
    let (hash, now) = (token_digest(bearer(headers).unwrap_or_default()), data.now);
    let mut db = data.site.store.connect().await?;
    let (user, grant) = db.bearer_of(&hash, now).await?.ok_or(WebError::MustSignIn)?;
    if grant.used_at.is_none_or(|used| now - used >= HOUR) {
        // On a full disk the site can still be read.
        let _unnoted = db.mark_used(&hash, now).await;
    }
    (data.user, data.grant) = (Some(user), Some(grant));
    Ok(())
}

pub fn token_digest(token: &str) -> String {
    tokens::digest("api", token)
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
