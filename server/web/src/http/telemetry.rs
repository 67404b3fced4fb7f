//! For the operator: health, metrics, and a time limit and a log line for each request.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use galaxy_site::{metrics, site::Site};
use subtle::ConstantTimeEq;

use super::bearer::bearer;
use crate::http::server::Server;

const HEALTH_PATIENCE: Duration = Duration::from_secs(3);

/// Only the route's pattern is kept: a path or a query can hold a token.
pub(crate) async fn observe(State(site): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let began = Instant::now();
    let route = request.extensions().get::<MatchedPath>().cloned();
    let method = match *request.method() {
        Method::GET | Method::HEAD => "GET",
        Method::POST => "POST",
        _ => "other",
    };
    let response = next.run(request).await;
    let (route, status, took) =
        (route.as_ref().map_or("none", MatchedPath::as_str), response.status().as_u16(), began.elapsed());
    site.metrics.count_request(method, route, status, took);
    tracing::debug!(method, route, status, milliseconds = took.as_millis(), "request");
    response
}

pub(crate) async fn health(site: &Site) -> (StatusCode, &'static str) {
    match tokio::time::timeout(HEALTH_PATIENCE, async { site.store.connect().await?.has_owner().await }).await {
        Ok(Ok(_)) => (StatusCode::OK, "ok\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n"),
    }
}

/// Behind a token, since counts of requests by route show when players are writing to each other.
pub(crate) async fn show_metrics(site: &Site, headers: &HeaderMap) -> Response {
    let Some(token) = &site.setup.metrics_token else {
        return (StatusCode::NOT_FOUND, "metrics are off; start the server with --metrics-token\n").into_response();
    };
    if !bool::from(bearer(headers).unwrap_or_default().as_bytes().ct_eq(token.as_bytes())) {
        return (
            StatusCode::UNAUTHORIZED,
            [(header::WWW_AUTHENTICATE, "Bearer")],
            "send the metrics token as a bearer token\n",
        )
            .into_response();
    }
    match metrics::text(&site.metrics, &site.store, site.setup.backups.as_ref(), site.clock.now()).await {
        Ok(text) => ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
            .into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
