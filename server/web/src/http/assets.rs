//! Styles, scripts, fonts and wasm, all from inside the binary.

use galaxy_model::paper::Colour;
use std::{borrow::Cow, sync::LazyLock};

use axum::{
    extract::Path,
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

#[derive(Embed)]
#[folder = "../../style"]
struct Styles;

#[derive(Embed)]
#[folder = "../../app/public"]
struct Public;

const GLUE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/app.js"));
const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/app_bg.wasm"));
const WASM_GZIPPED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/app_bg.wasm.gz"));

/// One sheet: the files of `style/`, in the order of their names, which puts `_layers.css` first.
static STYLESHEET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut names: Vec<_> = Styles::iter().collect();
    names.sort();
    names.iter().filter_map(|name| Styles::get(name)).flat_map(|file| file.data.into_owned()).collect()
});

/// Addresses carry this, so a browser can keep what they name for ever.
pub(crate) fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let hash = Sha256::new().chain_update(&*STYLESHEET).chain_update(GLUE).chain_update(WASM_GZIPPED);
        let files = Public::iter().filter_map(|name| Public::get(&name));
        hex::encode(&files.fold(hash, |hash, file| hash.chain_update(file.metadata.sha256_hash())).finalize()[..6])
    });
    &VERSION
}

pub(crate) async fn serve(Path(name): Path<String>, uri: Uri, headers: HeaderMap) -> Response {
    let takes_gzip = headers
        .get(header::ACCEPT_ENCODING)
        .and_then(|value| value.to_str().ok())
        .is_some_and(|value| value.contains("gzip"));
    let is_gzipped = takes_gzip && name == "app.wasm";
    let body: Cow<'static, [u8]> = match name.as_str() {
        "site.css" => STYLESHEET.as_slice().into(),
        "app.js" => GLUE.into(),
        "app.wasm" => (if is_gzipped { WASM_GZIPPED } else { WASM }).into(),
        _ => match Public::get(&name).map(|file| file.data).or_else(|| Some(Colour::sheet(&name)?.into_bytes().into()))
        {
            Some(bytes) => bytes,
            None => return StatusCode::NOT_FOUND.into_response(),
        },
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        Some("png") => "image/png",
        _ => "text/plain; charset=utf-8",
    };
    let is_current = uri.query().and_then(|query| query.strip_prefix("v=")) == Some(version());
    let cache = match is_current || kind.starts_with("font") {
        true => "public, max-age=31536000, immutable",
        false => "no-cache",
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, cache), (header::VARY, "accept-encoding")];
    // The worker shows notices for the whole site.
    let scope = (name == "worker.js").then_some([("service-worker-allowed", "/")]);
    (headers, scope, is_gzipped.then_some([(header::CONTENT_ENCODING, "gzip")]), body).into_response()
}

/// An installed app takes the site's name.
pub(crate) fn manifest(site_name: &str) -> Response {
    let file = Public::get("site.webmanifest").map(|file| file.data).unwrap_or_default();
    let text = String::from_utf8_lossy(&file).replace("\"Galaxy\"", &serde_json::Value::from(site_name).to_string());
    ([(header::CONTENT_TYPE, "application/manifest+json"), (header::CACHE_CONTROL, "no-cache")], text).into_response()
}
