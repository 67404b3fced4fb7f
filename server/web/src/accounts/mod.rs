//! Accounts, sessions and one-time links.

pub mod address;
pub mod leaving;
pub mod profile;
pub mod reset;
pub mod sessions;
pub mod sign_in;
pub mod sign_up;
pub mod throttle;

use axum::response::IntoResponse;
use galaxy_model::{
    ids::UserId,
    routes::{Link, OnSite, to},
};
use galaxy_site::accounts::removal::games_needing;
use galaxy_store::{Db, tokens};

use crate::http::{Reply, RequestContext, WebError, redirect, session_cookie};

/// Signs a user in under a fresh token, so that one planted beforehand is worth nothing.
pub async fn begin_session(request: &RequestContext, mut db: Db, user: UserId, next: impl Into<Link<OnSite>>) -> Reply {
    if db.account(user).await?.is_some_and(|user| user.is_suspended) && games_needing(&mut db, user).await?.is_empty() {
        return Err(WebError::Forbidden("The site’s owner has suspended this account."));
    }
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
