//! Which campaign an address means: the site's front page, or a campaign's own host name.
//!
//! Such a host name is for reading. It is served as to a guest, whatever the browser sends, and anything that needs an
//! account goes to the site's own address.

use axum::{
    Router,
    extract::Request,
    http::{Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use galaxy_model::routes::to;

use super::{cache, campaign_in, server::Server};

fn host_of(request: &Request) -> String {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    host.split(':').next().unwrap_or_default().trim_end_matches('.').to_ascii_lowercase()
}

fn show_front_page(request: &mut Request, slug: &str) {
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    if let Ok(uri) = Uri::try_from(format!("{}{query}", to::FRONT.of(slug))) {
        *request.uri_mut() = uri;
    }
}

pub async fn respond(site: &Server, router: &Router, mut request: Request) -> Response {
    let settings = site.settings();
    let own = (!settings.hosts.is_empty()).then(|| settings.hosts.get(&host_of(&request))).flatten();
    if let Some(slug) = own.or(settings.front.as_ref()).filter(|_| request.uri().path() == to::HOME.href()) {
        show_front_page(&mut request, slug);
    }
    let Some(slug) = own else { return cache::respond(site, router, request).await };

    let (path, address) = (request.uri().path(), request.uri().path_and_query().map_or("/", |it| it.as_str()));
    let elsewhere = (StatusCode::SEE_OTHER, [(header::LOCATION, format!("{}{address}", site.setup.origin))]);
    let is_here = path.starts_with("/assets/") || (path.starts_with("/c/") && campaign_in(path) == Some(slug));
    if !is_here || ![Method::GET, Method::HEAD].contains(request.method()) {
        return elsewhere.into_response();
    }
    for name in [header::COOKIE, header::AUTHORIZATION] {
        request.headers_mut().remove(name);
    }
    let response = cache::respond(site, router, request).await;
    // A page that sets a cookie has a form.
    if response.headers().contains_key(header::SET_COOKIE) { elsewhere.into_response() } else { response }
}
