//! HTTP: the routes, and what stands before every one of them.

pub mod assets;
pub mod bearer;
pub mod body;
pub mod cache;
mod error;
pub mod front_door;
pub mod guard;
pub mod problem;
mod proxy;
pub mod repeats;
mod request;
mod sending;
pub mod server;
pub mod spreadsheet;
pub mod telemetry;
pub mod troubles;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use galaxy_model::routes::{Link, OnSite, to};

pub use self::{
    body::text_file,
    error::WebError,
    guard::{Exporting, session_cookie},
    problem::Problem,
    request::{RequestContext, RequestData},
};

pub type Reply = Result<Response, WebError>;

/// The slug in a page's or the API's path.
fn campaign_in(path: &str) -> Option<&str> {
    let slug = path.strip_prefix("/c/").or_else(|| path.strip_prefix("/api/v1/campaigns/"))?.split('/').next()?;
    Some(slug).filter(|slug| slug.len() <= galaxy_model::limits::MAX_SLUG_CHARS)
}

/// After a form: "see other", so that reloading does not send it again.
pub fn redirect(to: impl Into<Link<OnSite>>) -> Response {
    let location = HeaderValue::from_str(&to.into()).unwrap_or(HeaderValue::from_static(to::HOME.href()));
    (StatusCode::SEE_OTHER, [(header::LOCATION, location)]).into_response()
}

/// `name` is the site's own, and needs no escaping.
pub fn download(name: &str, media_type: &str, bytes: Vec<u8>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, bytes).into_response()
}

/// A value in a query.
pub fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
