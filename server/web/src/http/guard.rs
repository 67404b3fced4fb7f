//! Before every page: who is asking, and is this form really theirs?

use std::{collections::HashMap, sync::Arc};

use axum::{
    body::Body,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, request::Parts},
    middleware::Next,
    response::Response,
};
use cookie::{Cookie, SameSite, time::Duration};
use galaxy_model::{
    forms::field,
    ids::{CampaignId, PostId},
    limits::{DAY, HANDLER_TIMEOUTS, SESSION_LIFE},
    routes::to,
};
use galaxy_site::{campaigns::duties, jobs::damage};
use galaxy_store::{posts::Shelf, tokens};
use subtle::ConstantTimeEq;

use super::{
    Problem, WebError,
    body::{self, Sent},
    campaign_in, proxy,
    repeats::Turn,
    request::{RequestContext, RequestData},
};
use crate::{context::permissions::is_open_to_the_suspended, http::server::Server};

const COOKIE: &str = "galaxy";

/// Marks a request that the site makes to itself, to export a campaign.
#[derive(Clone, Default)]
pub struct Exporting {
    pub campaign: CampaignId,
    /// The ids on each shelf, so that its last page costs no more than its first.
    pub shelves: Arc<tokio::sync::Mutex<HashMap<Shelf, Vec<PostId>>>>,
}

/// No inline script or style, and nothing from another site.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; style-src 'self'; \
                      img-src 'self'; font-src 'self'; manifest-src 'self'; form-action 'self'; frame-ancestors \
                      'none'; base-uri 'none'";

pub(crate) async fn security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-cache"));
    response
}

/// The cookie outlives its session, which the server ends. An empty token removes it.
pub fn session_cookie(request: &RequestContext, token: &str) -> [(header::HeaderName, String); 1] {
    let cookie = Cookie::build((COOKIE, token))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(request.is_secure)
        .max_age(Duration::days(if token.is_empty() { 0 } else { 400 }));
    [(header::SET_COOKIE, cookie.to_string())]
}

pub(crate) async fn guard(State(site): State<Arc<Server>>, incoming: Request, next: Next) -> Response {
    let (parts, body) = incoming.into_parts();
    let mut body = body.into_data_stream();
    let (is_post, is_api) = (parts.method == Method::POST, parts.uri.path().starts_with("/api/"));
    let mut data = data(site, &parts);
    let identified = if is_api {
        crate::http::bearer::identify_program(&mut data, &parts.headers).await
    } else {
        identify(&mut data).await
    };
    let sent = match (is_post, is_api) {
        (true, true) => body::raw(&data.site, &mut body).await,
        (true, false) => body::read(&data.site, data.user.as_ref(), &parts, &mut body).await,
        (false, _) => Ok(Sent::default()),
    };
    if matches!(sent, Err(WebError::TooLarge | WebError::FileTooLarge(_))) || !(is_post || parts.method.is_safe()) {
        body::discard(&parts, &mut body).await;
    }
    let received = sent.map(|Sent { form, file, room }| (data.form, data.file, data.room) = (form, file, room));
    let request = RequestContext::new(data);
    if let Some(fault) = identified.err().or(received.err()) {
        return shown(&request, &fault);
    }
    if !is_post {
        return answer(request, parts, next).await;
    }
    if request.user().is_ok_and(|user| user.is_suspended) && !is_open_to_the_suspended(request.path()) {
        return shown(
            &request,
            &WebError::Forbidden("Your account is suspended. You can play your games, and no more."),
        );
    }
    let turn = request.site.repeats.wait_turn(&request).await;
    if let Some(earlier) = turn.as_ref().and_then(Turn::earlier_answer) {
        return earlier;
    }
    // The API reads no cookie, and a mail program unsubscribes with no form (RFC 8058).
    if !is_api && !request.path().starts_with("/unsubscribe/") && is_forged(&request, &parts.headers) {
        return shown(&request, &WebError::Forged);
    }
    // A second click drops the first connection. Its work must still be finished, and told.
    let work = tokio::spawn({
        let request = request.clone();
        async move {
            let response = answer(request.clone(), parts, next).await;
            after_form(&request, response.status()).await;
            turn.into_iter().for_each(|turn| turn.finish(&response));
            response
        }
    });
    work.await.unwrap_or_else(|_| shown(&request, &anyhow::anyhow!("its handler panicked").into()))
}

fn shown(request: &RequestContext, error: &WebError) -> Response {
    if request.path().starts_with("/api/") { Problem::response(error) } else { error.page(request) }
}

async fn answer(request: RequestContext, mut parts: Parts, next: Next) -> Response {
    parts.extensions.insert(request.clone());
    let answer = next.run(Request::from_parts(parts, Body::empty()));
    let Ok(mut response) = tokio::time::timeout(request.site.setup.timeout * HANDLER_TIMEOUTS, answer).await else {
        return shown(&request, &anyhow::anyhow!("it ran out of time").into());
    };
    let Some(error) = response.extensions_mut().remove::<WebError>() else {
        return crate::http::sending::counted(response, request.user().is_ok())
            .await
            .unwrap_or_else(|error| shown(&request, &error));
    };
    if let WebError::Internal(cause) = &error {
        damage::report(&request.site, cause).await;
    }
    shown(&request, &error)
}

async fn after_form(request: &RequestContext, status: StatusCode) {
    let was_heard =
        !status.is_client_error() || [StatusCode::UNPROCESSABLE_ENTITY, StatusCode::CONFLICT].contains(&status);
    let Some(slug) = campaign_in(request.path()).filter(|_| was_heard) else { return };
    // Even a refused form may have ended a day.
    request.site.changes.announce(slug);
    let is_at_a_desk = matches!(request.path().split('/').nth(3), Some("settings" | "newsroom"));
    if is_at_a_desk && status.is_redirection() && request.user().is_ok() {
        // It is tried again at the next form.
        let _unlearnt = request.site.learn_origin(&request.origin).await;
    }
    // The referee calls the players itself, and orders are too many to look after each.
    if status.is_redirection() && !to::TURN.is(request.path()) {
        duties::call_or_log(&request.site, slug, request.user().ok().map(|user| user.id)).await;
    }
}

/// A guest who has sent nothing.
fn data(site: Arc<Server>, parts: &Parts) -> RequestData {
    let (address, origin) = proxy::seen_through(&site.setup, parts);
    let sent_token = token_in(&parts.headers);
    // Whoever forges one of these only keeps their own cookie from working.
    let says = |name, start: &[u8]| parts.headers.get(name).is_some_and(|value| value.as_bytes().starts_with(start));
    let is_secure = origin.starts_with("https:") || says("x-forwarded-proto", b"https") || says("origin", b"https:");
    RequestData {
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

fn is_forged(request: &RequestContext, headers: &HeaderMap) -> bool {
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|from| from == "cross-site" || from == "same-site");
    is_foreign || !bool::from(request.field(field::CSRF).as_bytes().ct_eq(request.csrf().as_bytes()))
}

pub(crate) fn token_in(headers: &HeaderMap) -> Option<String> {
    let lines =
        headers.get_all(header::COOKIE).into_iter().filter_map(|line| std::str::from_utf8(line.as_bytes()).ok());
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == COOKIE)?;
    tokens::is_well_formed(cookie.value()).then(|| cookie.value().to_owned())
}

async fn identify(data: &mut RequestData) -> Result<(), WebError> {
    if data.token_is_new {
        return Ok(());
    }
    let (hash, now) = (tokens::digest("session", &data.token), data.now);
    let mut db = data.site.store.connect().await?;
    let Some(session) = db.session(&hash, now).await? else { return Ok(()) };
    if session.expires_at < now + SESSION_LIFE - DAY {
        // On a full disk the site can still be read.
        let _unrenewed = db.renew_session(&hash, now + SESSION_LIFE).await;
    }
    (data.user, data.unread) = (Some(session.user), session.unread);
    Ok(())
}
