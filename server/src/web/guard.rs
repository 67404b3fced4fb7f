//! Before every page: who is asking, and is this form really theirs?

use crate::store::posts::Shelf;
use std::{collections::HashMap, sync::Arc};

use axum::{
    body::Body,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, request::Parts},
    middleware::Next,
    response::Response,
};
use cookie::{Cookie, SameSite, time::Duration};

use subtle::ConstantTimeEq;

use super::{
    WebError,
    body::{self, Sent},
    campaign_in, proxy,
    repeats::Turn,
    visit::{Visit, Visitor},
};
use crate::{
    accounts::tokens,
    api,
    campaigns::duties,
    damage,
    limits::{DAY, HANDLER_TIMEOUTS, SESSION_LIFE},
    site::Site,
};

const COOKIE: &str = "galaxy";

/// Marks a request that the site makes to itself, to export a campaign.
#[derive(Clone, Default)]
pub struct Exporting {
    pub campaign: i64,
    /// The ids on each shelf, so that its last page costs no more than its first.
    pub shelves: Arc<tokio::sync::Mutex<HashMap<Shelf, Vec<i64>>>>,
}

/// No inline script or style, and nothing from another site.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; style-src 'self'; \
                      img-src 'self'; font-src 'self'; manifest-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub(super) async fn security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-cache"));
    response
}

/// The cookie outlives its session, which the server ends. An empty token removes it.
pub fn session_cookie(visit: &Visit, token: &str) -> [(header::HeaderName, String); 1] {
    let cookie = Cookie::build((COOKIE, token))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(visit.is_secure)
        .max_age(Duration::days(if token.is_empty() { 0 } else { 400 }));
    [(header::SET_COOKIE, cookie.to_string())]
}

pub(super) async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let mut body = body.into_data_stream();
    let (is_post, is_api) = (parts.method == Method::POST, parts.uri.path().starts_with("/api/"));
    let mut visitor = visitor(site, &parts);
    let identified =
        if is_api { api::identify(&mut visitor, &parts.headers).await } else { identify(&mut visitor).await };
    let sent = match (is_post, is_api) {
        (true, true) => body::raw(&visitor.site, &mut body).await,
        (true, false) => body::read(&visitor.site, visitor.user.as_ref(), &parts, &mut body).await,
        (false, _) => Ok(Sent::default()),
    };
    if matches!(sent, Err(WebError::TooLarge | WebError::FileTooLarge(_))) || !(is_post || parts.method.is_safe()) {
        body::discard(&parts, &mut body).await;
    }
    let received =
        sent.map(|Sent { form, file, room }| (visitor.form, visitor.file, visitor.room) = (form, file, room));
    let visit = Visit::new(visitor);
    if let Some(fault) = identified.err().or(received.err()) {
        return shown(&visit, &fault);
    }
    if !is_post {
        return answer(visit, parts, next).await;
    }
    let turn = visit.site.repeats.wait_turn(&visit).await;
    if let Some(earlier) = turn.as_ref().and_then(Turn::earlier_answer) {
        return earlier;
    }
    // The API reads no cookie, and a mail program unsubscribes with no form (RFC 8058).
    if !is_api && !visit.path().starts_with("/unsubscribe/") && is_forged(&visit, &parts.headers) {
        return shown(&visit, &WebError::Forged);
    }
    // A second click drops the first connection. Its work must still be finished, and told.
    let work = tokio::spawn({
        let visit = visit.clone();
        async move {
            let response = answer(visit.clone(), parts, next).await;
            after_form(&visit, response.status()).await;
            turn.into_iter().for_each(|turn| turn.finish(&response));
            response
        }
    });
    work.await.unwrap_or_else(|_| shown(&visit, &anyhow::anyhow!("its handler panicked").into()))
}

fn shown(visit: &Visit, error: &WebError) -> Response {
    if visit.path().starts_with("/api/") { api::Problem::response(error) } else { error.page(visit) }
}

async fn answer(visit: Visit, mut parts: Parts, next: Next) -> Response {
    parts.extensions.insert(visit.clone());
    let answer = next.run(Request::from_parts(parts, Body::empty()));
    let Ok(mut response) = tokio::time::timeout(visit.site.setup.timeout * HANDLER_TIMEOUTS, answer).await else {
        return shown(&visit, &anyhow::anyhow!("it ran out of time").into());
    };
    let Some(error) = response.extensions_mut().remove::<WebError>() else {
        return super::sending::counted(response, visit.user().is_ok())
            .await
            .unwrap_or_else(|error| shown(&visit, &error));
    };
    if let WebError::Internal(cause) = &error {
        damage::report(&visit.site, cause).await;
    }
    shown(&visit, &error)
}

async fn after_form(visit: &Visit, status: StatusCode) {
    let was_heard = status.is_success() || status.is_redirection() || status == StatusCode::UNPROCESSABLE_ENTITY;
    let Some(slug) = campaign_in(visit.path()).filter(|_| was_heard) else { return };
    // Even a refused form may have ended a day.
    visit.site.changes.announce(slug);
    let is_at_a_desk = matches!(visit.path().split('/').nth(3), Some("settings" | "newsroom"));
    if is_at_a_desk && status.is_redirection() && visit.user().is_ok() {
        // It is tried again at the next form.
        let _unlearnt = visit.site.learn_origin(&visit.origin).await;
    }
    // The referee calls the players itself, and orders are too many to look after each.
    if status.is_redirection() && !visit.path().ends_with("/turn") {
        duties::call_or_log(&visit.site, slug, visit.user().ok().map(|user| user.id)).await;
    }
}

/// A guest who has sent nothing.
fn visitor(site: Arc<Site>, parts: &Parts) -> Visitor {
    let (address, origin) = proxy::seen_through(&site.setup, parts);
    let sent_token = token_in(&parts.headers);
    // Whoever forges one of these only keeps their own cookie from working.
    let says = |name, start: &[u8]| parts.headers.get(name).is_some_and(|value| value.as_bytes().starts_with(start));
    let is_secure = origin.starts_with("https:") || says("x-forwarded-proto", b"https") || says("origin", b"https:");
    Visitor {
        now: site.clock.now(),
        user: None,
        unread: 0,
        grant: None,
        token_is_new: sent_token.is_none(),
        token: sent_token.unwrap_or_else(tokens::random),
        address,
        origin,
        user_agent: parts.headers.get(header::USER_AGENT).cloned(),
        path: parts.uri.path().to_owned(),
        query: form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
        form: Default::default(),
        file: None,
        room: None,
        is_secure,
        exporting: parts.extensions.get::<Exporting>().cloned(),
        site,
    }
}

fn is_forged(visit: &Visit, headers: &HeaderMap) -> bool {
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|from| from == "cross-site" || from == "same-site");
    is_foreign || !bool::from(visit.field("csrf").as_bytes().ct_eq(visit.csrf().as_bytes()))
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub(super) fn token_in(headers: &HeaderMap) -> Option<String> {
    let lines =
        headers.get_all(header::COOKIE).into_iter().filter_map(|line| std::str::from_utf8(line.as_bytes()).ok());
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == COOKIE)?;
    tokens::is_well_formed(cookie.value()).then(|| cookie.value().to_owned())
}

async fn identify(visitor: &mut Visitor) -> Result<(), WebError> {
    if visitor.token_is_new {
        return Ok(());
    }
    let (hash, now) = (tokens::digest("session", &visitor.token), visitor.now);
    let mut db = visitor.site.store.connect().await?;
    let Some(session) = db.session(&hash, now).await? else { return Ok(()) };
    if session.expires_at < now + SESSION_LIFE - DAY {
        // On a full disk the site can still be read.
        let _unrenewed = db.renew_session(&hash, now + SESSION_LIFE).await;
    }
    (visitor.user, visitor.unread) = (Some(session.user), session.unread);
    Ok(())
}
