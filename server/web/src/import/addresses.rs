//! An imported post's old addresses lead to it: under its campaign's address, or at the root if the old domain now
//! points here.

use anyhow::Result;
use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use galaxy_model::routes::to;
use galaxy_site::import::links::{numbered, plain};

use crate::http::RequestContext;

async fn moved(request: &RequestContext, address: &str, campaign: Option<&str>) -> Result<Option<Response>> {
    let found =
        request.db().await?.post_formerly_at(address, campaign, request.user().ok().map(|user| user.id)).await?;
    Ok(found.map(|(slug, post)| {
        (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, post.path().of(&slug).href())]).into_response()
    }))
}

/// Where Blogger and WordPress keep a blog's feed.
fn is_feed(path: &str) -> bool {
    let ends = [
        "/feed",
        "/feed/atom",
        "/feed/rss",
        "/feed/rss2",
        "/atom.xml",
        "/rss.xml",
        "/feeds/posts/default",
        "/feeds/posts/summary",
        "/feeds/posts/full",
    ];
    ends.iter().any(|end| path.ends_with(end))
}

async fn to_feed(request: &RequestContext, campaign: Option<&str>) -> Result<Option<Response>> {
    let found = request.db().await?.home_of_a_blog(campaign, request.user().ok().map(|user| user.id)).await?;
    Ok(found
        .map(|slug| (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, to::FEED.of(&slug).href())]).into_response()))
}

/// WordPress's `?p=12` and `?feed=rss2`.
pub async fn by_number(request: &RequestContext, campaign: Option<&str>) -> Result<Option<Response>> {
    if request.query("feed").is_some() {
        return to_feed(request, campaign).await;
    }
    match request.query("p").or(request.query("page_id")) {
        Some(number) => moved(request, &numbered(number), campaign).await,
        None => Ok(None),
    }
}

pub async fn by_path(request: &RequestContext) -> Result<Option<Response>> {
    let (campaign, path) =
        match request.path().strip_prefix("/c/").and_then(|rest| Some(rest.split_at(rest.find('/')?))) {
            Some((slug, path)) => (Some(slug), path),
            None => (None, request.path()),
        };
    match by_number(request, campaign).await? {
        Some(response) => Ok(Some(response)),
        None => match moved(request, &plain(path), campaign).await? {
            None if is_feed(&plain(path)) => to_feed(request, campaign).await,
            found => Ok(found),
        },
    }
}
