//! Pages as guests see them, kept for under a second and dropped as soon as their campaign changes.
//!
//! A request with a cookie or a token neither reads nor fills the cache, so a kept page is one that anyone may see.

use std::{
    collections::HashMap,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use axum::{
    Router,
    body::{Body, Bytes, to_bytes},
    extract::Request,
    http::{HeaderMap, HeaderValue, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use galaxy_engine::kit::Moment;
use galaxy_model::limits::PAGE_CACHE_BYTES;
use tokio::sync::watch;
use tower::ServiceExt;

use super::{campaign_in, guard::token_in, proxy};
use crate::http::server::Server;

/// Bounds how stale a page can be when word of a change is lost, or comes from another program.
const LIFE: Duration = Duration::from_millis(950);
/// From this age one request makes the page afresh, while the rest are given the old one.
const RENEW_AT: Duration = Duration::from_millis(750);

#[derive(Debug)]
struct Kept {
    began: Instant,
    /// By the site's clock, which a test can move.
    at: Moment,
    changes: watch::Receiver<()>,
    is_being_renewed: AtomicBool,
    headers: HeaderMap,
    body: Bytes,
}

impl Kept {
    fn response(&self) -> Response {
        let mut response = Response::new(Body::from(self.body.clone()));
        *response.headers_mut() = self.headers.clone();
        response
    }

    fn serves(&self, now: Moment) -> bool {
        let age = self.began.elapsed();
        let is_current =
            age < LIFE && (now - self.at).abs() <= 1 && self.changes.has_changed().is_ok_and(|changed| !changed);
        is_current && (age < RENEW_AT || self.is_being_renewed.swap(true, Ordering::Relaxed))
    }
}

#[derive(Debug, Default)]
struct Shelves {
    pages: HashMap<Vec<u8>, Arc<Kept>>,
    bytes: usize,
}

#[derive(Debug, Default)]
pub struct PageCache(RwLock<Shelves>);

fn weight(key: &[u8], kept: &Kept) -> usize {
    const HEADERS: usize = 1024;
    key.len() + kept.body.len() + HEADERS
}

impl PageCache {
    fn find(&self, key: &[u8]) -> Option<Arc<Kept>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).pages.get(key).cloned()
    }

    fn keep(&self, key: Vec<u8>, kept: Kept) {
        let mut shelves = self.0.write().unwrap_or_else(PoisonError::into_inner);
        shelves.bytes -= shelves.pages.remove(&key).map_or(0, |old| weight(&key, &old));
        if shelves.bytes + weight(&key, &kept) <= PAGE_CACHE_BYTES {
            shelves.bytes += weight(&key, &kept);
            shelves.pages.insert(key, Arc::new(kept));
        }
    }

    pub fn forget_old(&self) {
        let mut shelves = self.0.write().unwrap_or_else(PoisonError::into_inner);
        shelves.pages.retain(|_, kept| kept.began.elapsed() < LIFE);
        shelves.bytes = shelves.pages.iter().map(|(key, kept)| weight(key, kept)).sum();
    }
}

fn is_worth_keeping(response: &Response) -> bool {
    let media_type = response.headers().get(header::CONTENT_TYPE).map_or(&[][..], |value| value.as_bytes());
    response.status() == StatusCode::OK
        && !response.headers().contains_key(header::SET_COOKIE)
        && (media_type.starts_with(b"text/html") || media_type.starts_with(b"application/atom+xml"))
}

pub async fn respond(site: &Server, router: &Router, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let is_guest = token_in(&parts.headers).is_none() && !parts.headers.contains_key(header::AUTHORIZATION);
    let afresh = async |parts| router.clone().oneshot(Request::from_parts(parts, body)).await.into_response();
    let Some(slug) = campaign_in(parts.uri.path()).filter(|_| parts.method == Method::GET && is_guest) else {
        return afresh(parts).await;
    };
    let encodings = parts.headers.get(header::ACCEPT_ENCODING).map_or(&[][..], |value| value.as_bytes());
    let address = parts.uri.path_and_query().map_or("", |address| address.as_str());
    let key = [proxy::seen_through(&site.setup, &parts).1.as_bytes(), address.as_bytes(), encodings].join(&b'\n');
    let at = site.clock.now();
    if let Some(kept) = site.pages.find(&key).filter(|kept| kept.serves(at)) {
        site.metrics.cache_hits.inc();
        return kept.response();
    }
    // Taken first, so that a change made while the page is being made counts against it.
    let (began, changes) = (Instant::now(), site.changes.watch(slug));
    let response = afresh(parts).await;
    if !is_worth_keeping(&response) {
        return response;
    }
    let (head, body) = response.into_parts();
    let Ok(body) = to_bytes(body, usize::MAX).await else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
    let kept = Kept { began, at, changes, is_being_renewed: AtomicBool::new(false), headers: head.headers, body };
    let response = kept.response();
    site.pages.keep(key, kept);
    response
}

/// A validator for `content`. It is weak, since the body may be compressed.
pub fn entity_tag(content: &str) -> [(header::HeaderName, String); 1] {
    [(header::ETAG, format!("W/\"{}\"", galaxy_store::tokens::key_of("etag", content)))]
}

/// "Not modified", if the request's `If-None-Match` names the response's tag.
pub fn unless_known(response: Response, known: Option<&HeaderValue>) -> Response {
    let [known, tag] =
        [known, response.headers().get(header::ETAG)].map(|value| value.and_then(|value| value.to_str().ok()));
    if !known.zip(tag).is_some_and(|(known, tag)| known.contains(tag.trim_start_matches("W/"))) {
        return response;
    }
    let (mut head, _) = response.into_parts();
    head.status = StatusCode::NOT_MODIFIED;
    for name in [header::CONTENT_LENGTH, header::CONTENT_ENCODING, header::CONTENT_TYPE] {
        head.headers.remove(name);
    }
    Response::from_parts(head, Body::empty())
}
