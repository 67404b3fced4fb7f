//! Accounts, sessions and one-time links.

mod passwords;
pub mod profile;
pub mod sign_in;
pub mod sign_up;
mod throttle;
pub mod tokens;

use anyhow::Result;
use axum::response::{IntoResponse, Response};
use galaxy_engine::kit::Moment;

use crate::{
    limits::{LINK_LIFE, SESSION_LIFE},
    store::Db,
    web::{Visit, redirect, session_cookie},
};

/// Signs a user in under a fresh token, so that one planted beforehand is worth nothing.
pub async fn begin_session(visit: &Visit, mut db: Db, user: i64, next: &str) -> Result<Response> {
    let token = tokens::random();
    db.end_session(&tokens::digest("session", &visit.token)).await?;
    db.create_session(&tokens::digest("session", &token), user, visit.now + SESSION_LIFE).await?;
    db.commit().await?;
    Ok((session_cookie(&visit.site, &token), redirect(next)).into_response())
}

/// The path of a one-time link that signs a user in, or, without one, makes the site's owner.
pub async fn issue_link(db: &mut Db, user: Option<i64>, now: Moment) -> Result<String> {
    let token = tokens::random();
    db.create_link(&tokens::digest("link", &token), user, now + LINK_LIFE).await?;
    Ok(format!("/{}/{token}", if user.is_some() { "link" } else { "setup" }))
}

fn link_hash(visit: &Visit) -> String {
    tokens::digest("link", visit.param("token"))
}

/// Where to go after signing in: a plain path on this site, or else its front page.
fn local_path(next: &str) -> &str {
    let is_plain = next.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.%".contains(c));
    if is_plain && next.starts_with('/') && !next.starts_with("//") { next } else { "/" }
}
