//! The manual, from inside the binary.

use galaxy_site::markup::manual::render;
use rust_embed::Embed;

use crate::http::{Reply, RequestContext, WebError};

#[derive(Embed)]
#[folder = "../../docs"]
struct Docs;

pub async fn show(request: RequestContext) -> Reply {
    let name = Some(request.param("page")).filter(|name| !name.is_empty()).unwrap_or("README");
    let file = Docs::iter().find(|file| file.strip_suffix(".md") == Some(name)).and_then(|file| Docs::get(&file));
    let (title, text) = render(&String::from_utf8_lossy(&file.ok_or(WebError::NotFound)?.data));
    Ok(request.page(|| galaxy_app::manual::page(title, text)))
}
