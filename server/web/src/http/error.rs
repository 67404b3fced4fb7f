use std::sync::Arc;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use galaxy_app::frame::problem as pages;
use galaxy_engine::kit::refusal::Refusal;
use galaxy_model::{
    limits::{MAX_FORM_BYTES, MIB},
    routes::{Link, to},
};
use galaxy_site::play::orders::SeatLost;

use super::{Problem, RequestContext, redirect};

#[derive(Clone, Debug)]
pub enum WebError {
    /// Also for what exists and may not be known to.
    NotFound,
    DeadLink,
    WrongMethod,
    MustSignIn,
    Forbidden(&'static str),
    /// By the site or a game's rules, where no form has shown it.
    Refused(Refusal),
    /// The form's token or origin is wrong.
    Forged,
    TooLarge,
    /// The limit, in bytes.
    FileTooLarge(usize),
    BrokenUpload,
    /// The body took too long to arrive.
    TooSlow,
    Busy,
    /// Only the API has these.
    Problem(Arc<Problem>),
    Internal(Arc<anyhow::Error>),
}

impl From<anyhow::Error> for WebError {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<SeatLost>() {
            return Self::NO_SEAT;
        }
        error.downcast().map_or_else(|fault| Self::Internal(Arc::new(fault)), Self::Refused)
    }
}

/// The guard, which knows the visitor, turns this into a page.
impl IntoResponse for WebError {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, axum::Extension(self)).into_response()
    }
}

impl WebError {
    pub const NO_SEAT: Self = Self::Forbidden("You have no seat in this game.");

    pub(crate) fn page(&self, request: &RequestContext) -> Response {
        let typed = request.typed();
        let sign_in = (to::SIGN_IN.query("next", request.form_address()).href(), "Sign in");
        let home = (to::HOME.href().to_owned(), "Go to the front page");
        let reload = (request.form_address(), "Open the page again");
        let (status, title, message, next) = match self {
            Self::MustSignIn if typed.is_empty() => return redirect(Link::stored(sign_in.0)),
            Self::MustSignIn => {
                (StatusCode::FORBIDDEN, "You are signed out", "Sign in, then send this again.".to_owned(), sign_in)
            }
            Self::NotFound if request.user().is_err() && request.path().starts_with("/c/") => (
                StatusCode::NOT_FOUND,
                "Nothing but void",
                "There is no such page, or it is in a private campaign.".to_owned(),
                sign_in,
            ),
            Self::NotFound => (
                StatusCode::NOT_FOUND,
                "Nothing but void",
                "There is no such page, or it is not open to you.".to_owned(),
                home,
            ),
            Self::DeadLink => (
                StatusCode::NOT_FOUND,
                "This link no longer works",
                "It has been used, revoked or has expired. If you have just used it, you are in; otherwise ask for a \
                 new one."
                    .to_owned(),
                home,
            ),
            Self::WrongMethod => (
                StatusCode::METHOD_NOT_ALLOWED,
                "Not that way",
                "This address cannot be opened like that.".to_owned(),
                reload,
            ),
            Self::Forbidden(why) => (StatusCode::FORBIDDEN, "That is not open to you", (*why).to_owned(), home),
            Self::Refused(refusal) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "That did not go through", refusal.cited(), reload)
            }
            Self::Forged => {
                let message =
                    "It was opened before you last signed in or out, or on another site, or cookies are blocked.";
                (StatusCode::FORBIDDEN, "This form has expired", message.to_owned(), reload)
            }
            Self::TooLarge => {
                let message = format!(
                    "A form can hold at most {} KiB. Go back to find what you typed, and shorten it.",
                    MAX_FORM_BYTES / 1024
                );
                (StatusCode::PAYLOAD_TOO_LARGE, "That is too much", message, reload)
            }
            Self::FileTooLarge(limit) => {
                let message =
                    format!("A file sent here can be at most {} MiB. Go back to find what you typed.", limit / MIB);
                (StatusCode::PAYLOAD_TOO_LARGE, "That file is too large", message, reload)
            }
            Self::BrokenUpload => (
                StatusCode::BAD_REQUEST,
                "The upload broke off",
                "Only part of it arrived. Send it again.".to_owned(),
                reload,
            ),
            Self::Problem(_) => return Problem::response(self),
            Self::Busy => (
                StatusCode::SERVICE_UNAVAILABLE,
                "The site is busy",
                "It is sending many large files just now. Try again in a minute.".to_owned(),
                reload,
            ),
            Self::TooSlow => (
                StatusCode::REQUEST_TIMEOUT,
                "That took too long to arrive",
                "Go back, and send it again.".to_owned(),
                reload,
            ),
            Self::Internal(error) if error.is::<galaxy_store::campaigns::Damaged>() => {
                tracing::error!("a campaign is stopped: {error:#}");
                let message = format!(
                    "Nothing can be played until it is mended, because {error}. Its host and the site’s owner have \
                     been told."
                );
                (StatusCode::SERVICE_UNAVAILABLE, "This game is stopped", message, home)
            }
            Self::Internal(error) => {
                tracing::error!("a request failed: {error:#}");
                (
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "Something went wrong",
                    "The fault is the site’s, and it is in its log. Try again in a moment.".to_owned(),
                    reload,
                )
            }
        };
        (status, request.page(|| pages::problem(pages::Problem { title, message, next, typed }))).into_response()
    }
}
