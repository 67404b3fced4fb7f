//! `/api/v1`. It knows callers by bearer token alone, and gives them no more than the pages would.

pub mod playing;
mod posting;
pub mod reading;
mod repeats;
pub mod tokens;

use std::sync::LazyLock;

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post},
};
use galaxy_engine::kit::Moment;
use galaxy_model::accounts::Scope;
use galaxy_site::text::decode;
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use utoipa::{
    OpenApi,
    openapi::security::{Http, HttpAuthScheme, SecurityScheme},
};

use crate::http::{Problem, RequestContext, WebError};

type Answer = Result<Response, WebError>;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Galaxy",
        version = "1",
        description = "Read a campaign, take your turn, and post. Public campaigns can be read with no token. Errors \
                       are RFC 9457 problems. Answers may gain fields."
    ),
    paths(
        reading::me,
        reading::campaigns,
        reading::campaign,
        reading::posts,
        reading::post,
        reading::wire,
        reading::reports,
        reading::report,
        reading::rules,
        reading::game,
        playing::view,
        playing::log,
        playing::check,
        playing::commit,
        posting::create
    )
)]
struct Description;

pub fn routes() -> Vec<(&'static str, MethodRouter)> {
    vec![
        ("/api/v1/openapi.json", get(describe)),
        ("/api/v1/me", get(reading::me)),
        ("/api/v1/rulesets/{id}", get(reading::game)),
        ("/api/v1/campaigns", get(reading::campaigns)),
        ("/api/v1/campaigns/{slug}", get(reading::campaign)),
        ("/api/v1/campaigns/{slug}/posts", get(reading::posts).post(posting::create)),
        ("/api/v1/campaigns/{slug}/posts/{post}", get(reading::post)),
        ("/api/v1/campaigns/{slug}/wire", get(reading::wire)),
        ("/api/v1/campaigns/{slug}/reports", get(reading::reports)),
        ("/api/v1/campaigns/{slug}/reports/{week}", get(reading::report)),
        ("/api/v1/campaigns/{slug}/rules", get(reading::rules)),
        ("/api/v1/campaigns/{slug}/view", get(playing::view)),
        ("/api/v1/campaigns/{slug}/log", get(playing::log)),
        ("/api/v1/campaigns/{slug}/orders", post(playing::commit)),
        ("/api/v1/campaigns/{slug}/orders/check", post(playing::check)),
    ]
}

async fn describe() -> Answer {
    static DOCUMENT: LazyLock<utoipa::openapi::OpenApi> = LazyLock::new(|| {
        let mut document = Description::openapi();
        document.info.license = None;
        document
            .components
            .get_or_insert_default()
            .add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
        document
    });
    json(&*DOCUMENT)
}

fn require(request: &RequestContext, scope: Scope) -> Result<(), WebError> {
    if request.grant.as_ref().ok_or(WebError::MustSignIn)?.scopes.contains(&scope) {
        return Ok(());
    }
    Err(Problem::new(
        StatusCode::FORBIDDEN,
        "scope",
        format!("This token lacks the scope “{}”. Make one that has it, at /account/tokens.", scope.key()),
    )
    .into())
}

fn body<T: DeserializeOwned>(request: &RequestContext) -> Result<T, WebError> {
    parse(&request.file().unwrap_or_default())
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, WebError> {
    let unreadable = |why: String| WebError::from(Problem::new(StatusCode::BAD_REQUEST, "unreadable", why));
    let text = decode(body, None).map_err(|fault| unreadable(format!("The body {fault}.")))?.text;
    if !text.trim_start().starts_with('{') {
        return Err(unreadable("The body must be a JSON object.".to_owned()));
    }
    let mut reader = serde_json::Deserializer::from_str(&text);
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|fault| unreadable(format!("The body cannot be read: {fault}.")))?;
    reader.end().map(|()| value).map_err(|fault| unreadable(format!("The body cannot be read: {fault}.")))
}

fn written(status: StatusCode, json: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}

fn json(value: &impl Serialize) -> Answer {
    Ok(written(StatusCode::OK, serde_json::to_string(value).map_err(anyhow::Error::from)?))
}

/// RFC 3339.
fn time(at: Moment) -> String {
    Timestamp::from_second(at).unwrap_or_default().to_string()
}
