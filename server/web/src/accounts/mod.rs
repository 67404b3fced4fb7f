//! Accounts, sessions and one-time links.

pub mod address;
pub mod leaving;
pub mod owner;
pub mod profile;
pub mod reset;
pub mod sessions;
pub mod sign_in;
pub mod sign_up;
pub mod throttle;

use anyhow::Result;
use axum::response::{IntoResponse, Response};
use galaxy_model::{
    ids::UserId,
    routes::{Link, OnSite, to},
};
use galaxy_store::{Db, tokens};

use crate::http::{RequestContext, redirect, session_cookie};

/// Signs a user in under a fresh token, so that one planted beforehand is worth nothing.
pub async fn begin_session(
    request: &RequestContext,
    mut db: Db,
    user: UserId,
    next: impl Into<Link<OnSite>>,
) -> Result<Response> {
    let token = tokens::random();
    let old = tokens::digest("session", &request.token);
    db.follow_browser(&old, &tokens::digest("session", &token), Some(user), request.now).await?;
    db.end_session(&old).await?;
    db.create_session(&tokens::digest("session", &token), user, &sessions::device_name(request), request.now).await?;
    db.commit().await?;
    Ok((session_cookie(request, &token), redirect(next)).into_response())
}

fn link_hash(request: &RequestContext) -> String {
    tokens::digest("link", request.param("token"))
}

/// Where to go after signing in: a plain path on this site, or else its front page.
fn local_path(next: &str) -> Link<OnSite> {
    let is_plain = next.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.%".contains(c));
    if is_plain && next.starts_with('/') && !next.starts_with("//") { Link::stored(next) } else { to::HOME.link() }
}
