//! Accounts, sessions and one-time links.

pub mod address;
pub mod leaving;
pub mod owner;
mod passwords;
pub mod profile;
pub mod reset;
pub mod sessions;
pub mod sign_in;
pub mod sign_up;
pub mod throttle;
pub mod tokens;

use anyhow::Result;
use axum::response::{IntoResponse, Response};
use galaxy_engine::kit::{
    Moment,
    notice::{Audience, Notice, Topic},
};

use crate::{
    limits::LINK_LIFE,
    store::{Db, campaigns::Campaign, games::When},
    web::{RequestContext, redirect, session_cookie},
};

/// Signs a user in under a fresh token, so that one planted beforehand is worth nothing.
pub async fn begin_session(request: &RequestContext, mut db: Db, user: i64, next: &str) -> Result<Response> {
    let token = tokens::random();
    let old = tokens::digest("session", &request.token);
    db.follow_browser(&old, &tokens::digest("session", &token), Some(user), request.now).await?;
    db.end_session(&old).await?;
    db.create_session(&tokens::digest("session", &token), user, &sessions::device_name(request), request.now).await?;
    db.commit().await?;
    Ok((session_cookie(request, &token), redirect(next)).into_response())
}

/// The path of a one-time link that signs a user in, or, without one, makes the site's owner.
pub async fn issue_link(db: &mut Db, user: Option<i64>, now: Moment) -> Result<String> {
    let token = tokens::random();
    db.create_link(&tokens::digest("link", &token), user, now + LINK_LIFE).await?;
    Ok(format!("/{}/{token}", if user.is_some() { "link" } else { "setup" }))
}

/// Puts an act on the wire and in the public log. It opens no transaction, so a command cannot move a campaign's clock by it.
async fn announce_in(db: &mut Db, campaign: &Campaign, (actor, deed): (&str, &str), now: Moment) -> Result<()> {
    db.log_act(campaign.id, now, actor, deed).await?;
    let notice = Notice::new(Audience::Everyone, Topic::Campaign, format!("{actor} {deed}"));
    crate::notices::spread_wire(db, campaign, &[&notice.text], now).await?;
    db.add_notices(campaign.id, When { at: now, day: campaign.today(now)? }, &[(&notice, None)]).await
}

/// In each campaign that the user is a member of.
pub async fn announce_everywhere(db: &mut Db, user: i64, act: (&str, &str), now: Moment) -> Result<()> {
    for campaign in db.campaigns_of(user).await? {
        announce_in(db, &campaign, act, now).await?;
    }
    Ok(())
}

fn link_hash(request: &RequestContext) -> String {
    tokens::digest("link", request.param("token"))
}

/// Where to go after signing in: a plain path on this site, or else its front page.
fn local_path(next: &str) -> &str {
    let is_plain = next.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.%".contains(c));
    if is_plain && next.starts_with('/') && !next.starts_with("//") { next } else { "/" }
}
