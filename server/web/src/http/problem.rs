//! Errors as RFC 9457 describes them.

use std::sync::Arc;

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use galaxy_engine::kit::refusal::Refusal;
use galaxy_model::limits::MAX_FORM_BYTES;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::WebError;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// `urn:galaxy:problem:` and a name that does not change.
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: u16,
    pub detail: String,
    /// For `refused`: the order, and the rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refused>,
    /// For `invalid`: each field at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<FieldFault>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct FieldFault {
    /// A JSON pointer into the request, such as `#/title`.
    pub pointer: String,
    pub detail: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Refused {
    /// Counted from 1.
    pub line: usize,
    /// Null for a line that cannot be read, or names something unknown.
    pub rule: Option<String>,
    pub message: String,
}

impl Refused {
    pub fn of(line: usize, refusal: &Refusal) -> Self {
        Self { line, rule: refusal.rule().map(str::to_owned), message: refusal.message.clone() }
    }
}

impl From<Problem> for WebError {
    fn from(problem: Problem) -> Self {
        Self::Problem(Arc::new(problem))
    }
}

impl Problem {
    pub fn new(status: StatusCode, name: &str, detail: impl Into<String>) -> Self {
        Self {
            kind: format!("urn:galaxy:problem:{name}"),
            title: status.canonical_reason().unwrap_or_default().to_owned(),
            status: status.as_u16(),
            detail: detail.into(),
            refusal: None,
            errors: Vec::new(),
        }
    }

    fn of(error: &WebError) -> Self {
        match error {
            WebError::Problem(problem) => Self::clone(problem),
            WebError::Refused(refusal) => Self::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", refusal.cited()),
            WebError::NotFound | WebError::DeadLink => Self::new(
                StatusCode::NOT_FOUND,
                "not-found",
                "There is no such thing, or it is not open to this token.",
            ),
            WebError::WrongMethod => {
                Self::new(StatusCode::METHOD_NOT_ALLOWED, "method", "This address does not take that method.")
            }
            WebError::MustSignIn | WebError::Forged => Self::new(
                StatusCode::UNAUTHORIZED,
                "token",
                "The token is missing, mistyped, expired or revoked. Make one at /account/tokens, and send it as \
                 “Authorization: Bearer TOKEN”.",
            ),
            WebError::Forbidden(why) => Self::new(StatusCode::FORBIDDEN, "forbidden", *why),
            WebError::TooLarge | WebError::FileTooLarge(_) | WebError::BrokenUpload => Self::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                "too-large",
                format!("A body can have at most {} KiB.", MAX_FORM_BYTES / 1024),
            ),
            WebError::Busy => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", "The site is busy. Try again in a minute.")
            }
            WebError::TooSlow => {
                Self::new(StatusCode::REQUEST_TIMEOUT, "too-slow", "The body took too long to arrive.")
            }
            WebError::Internal(error) if error.is::<galaxy_store::campaigns::Damaged>() => {
                let detail = format!("The game is stopped until it is mended, because {error}.");
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "damaged", detail)
            }
            WebError::Internal(error) => {
                tracing::error!("a request failed: {error:#}");
                let advice = "Send the request again in a moment, with the same idempotency key.";
                match error.chain().any(|cause| cause.is::<sqlx::Error>()) {
                    true => Self::new(
                        StatusCode::SERVICE_UNAVAILABLE,
                        "unavailable",
                        format!("The database is down or full. {advice}"),
                    ),
                    false => Self::new(
                        StatusCode::INTERNAL_SERVER_ERROR,
                        "internal",
                        format!("The fault is the site’s. {advice}"),
                    ),
                }
            }
        }
    }

    pub fn response(error: &WebError) -> Response {
        let problem = Self::of(error);
        let status = StatusCode::from_u16(problem.status).unwrap_or_default();
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::SERVICE_UNAVAILABLE => Some([(header::RETRY_AFTER, "5")]),
            _ => None,
        };
        (
            status,
            advice,
            [(header::CONTENT_TYPE, "application/problem+json")],
            serde_json::to_string(&problem).unwrap_or_default(),
        )
            .into_response()
    }
}
