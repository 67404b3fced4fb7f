//! Before every page: who is asking, and is this form really theirs?

use std::{net::SocketAddr, sync::Arc};

use anyhow::Result;
use axum::{
    body::Body,
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, HeaderValue, Method, header},
    middleware::Next,
    response::Response,
};
use cookie::{Cookie, SameSite, time::Duration};
use galaxy_engine::kit::Moment;
use subtle::ConstantTimeEq;

use super::{
    WebError,
    body::{self, Sent},
    visit::{Visit, Visitor},
};
use crate::{
    accounts::tokens,
    limits::{DAY, SESSION_LIFE},
    site::Site,
    store::accounts::User,
};

const COOKIE: &str = "galaxy";

/// Marks a request that the site makes to itself, to export the campaign with this id.
#[derive(Clone, Copy)]
pub struct Exporting(pub i64);

/// No inline script or style, and nothing from another site.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; style-src 'self'; \
                      img-src 'self'; font-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub(super) async fn security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-cache"));
    response
}

/// The cookie outlives its session, which the server ends. An empty token removes it.
pub fn session_cookie(site: &Site, token: &str) -> [(header::HeaderName, String); 1] {
    let cookie = Cookie::build((COOKIE, token))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(site.base_url.as_ref().is_some_and(|url| url.starts_with("https:")))
        .max_age(Duration::days(if token.is_empty() { 0 } else { 400 }));
    [(header::SET_COOKIE, cookie.to_string())]
}

pub(super) async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let now = site.clock.now();
    let sent_token = token_in(&parts.headers);
    let user = match &sent_token {
        Some(token) => user_of(&site, token, now).await,
        None => Ok(None),
    };
    let is_post = parts.method == Method::POST;
    let sender = user.as_ref().ok().and_then(Option::as_ref);
    let sent = if is_post { body::read(&site, sender, &parts, body).await } else { Ok(Sent::default()) };
    let Sent { form, file } = sent.clone().unwrap_or_default();
    let text = |name| parts.headers.get(name).and_then(|value| value.to_str().ok());
    let is_foreign = matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"));

    let visit = Visit::new(Visitor {
        now,
        user: user.as_ref().ok().cloned().flatten(),
        token_is_new: sent_token.is_none(),
        token: sent_token.unwrap_or_else(tokens::random),
        address: parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip()),
        origin: site.base_url.clone().unwrap_or_else(|| format!("http://{}", text("host").unwrap_or("localhost"))),
        path: parts.uri.path().to_owned(),
        query: form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
        form,
        file,
        exporting: parts.extensions.get::<Exporting>().map(|exporting| exporting.0),
        site,
    });
    let is_forged =
        is_post && (is_foreign || !bool::from(visit.field("csrf").as_bytes().ct_eq(visit.csrf().as_bytes())));
    let fault = user.err().map(WebError::from).or(sent.err()).or(is_forged.then_some(WebError::Forged));
    if let Some(fault) = fault {
        return fault.page(&visit);
    }
    parts.extensions.insert(visit.clone());
    let mut response = next.run(Request::from_parts(parts, Body::empty())).await;
    response.extensions_mut().remove::<WebError>().map_or(response, |error| error.page(&visit))
}

fn token_in(headers: &HeaderMap) -> Option<String> {
    let lines =
        headers.get_all(header::COOKIE).into_iter().filter_map(|line| std::str::from_utf8(line.as_bytes()).ok());
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == COOKIE)?;
    tokens::is_well_formed(cookie.value()).then(|| cookie.value().to_owned())
}

async fn user_of(site: &Site, token: &str, now: Moment) -> Result<Option<User>> {
    let hash = tokens::digest("session", token);
    let mut db = site.store.connect().await?;
    let Some((user, expires_at)) = db.session(&hash, now).await? else { return Ok(None) };
    if expires_at < now + SESSION_LIFE - DAY {
        db.renew_session(&hash, now + SESSION_LIFE).await?;
    }
    Ok(Some(user))
}
