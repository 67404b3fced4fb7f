//! The book as EPUB 3.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use anyhow::Result;
use galaxy_app::news::book;
use galaxy_model::routes::to;
use galaxy_store::images::Viewer;
use jiff::Timestamp;
use quick_xml::escape::escape;
use tokio::sync::Semaphore;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::{Files, book::gather, markup::with_attributes};
use crate::{
    blog::previews,
    context::CampaignContext,
    http::{Reply, WebError, download},
};

const MEDIA_TYPE: &str = "application/epub+zip";
const CONTAINER: &str = r#"<?xml version="1.0"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;
const STYLE: &str = "img { max-width: 100%; height: auto; } .byline { font-style: italic; }
.meanwhile { margin-top: 1.5em; padding: 0 1em; border-left: 3px solid #888; font-size: 0.9em; }";

/// Anyone can ask for a book, and each is held in memory with its pictures.
static BINDING: Semaphore = Semaphore::const_new(1);

/// The site's own HTML differs from XML only in its empty elements, one entity and the characters that it allows.
fn xhtml(title: &str, body: &str) -> String {
    let closed = |piece: &str| {
        let tag = piece.rsplit('<').next().unwrap_or_default().split([' ', '>']).next().unwrap_or_default();
        let is_empty = ["img", "br", "hr"].contains(&tag) && piece.contains('<') && !piece.ends_with("/>");
        if is_empty { format!("{}/>", piece.trim_end_matches('>')) } else { piece.to_owned() }
    };
    let body = body.split_inclusive('>').map(closed).collect::<String>().replace("&nbsp;", "&#160;");
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="en">
<head><title>{}</title><link rel="stylesheet" href="style.css"/></head><body>{body}</body></html>"#,
        escape(title)
    )
    .replace(|letter: char| (letter < ' ' && !"\n\t".contains(letter)) || "\u{FFFE}\u{FFFF}".contains(letter), "")
}

/// A picture in a part: its file's name and bytes.
async fn picture(ctx: &CampaignContext, address: &str, number: usize) -> Result<Option<(String, Vec<u8>)>, WebError> {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    if to::CARD.is(path) {
        let page = form_urlencoded::parse(query.as_bytes()).next().unwrap_or_default().1;
        return Ok(Some((format!("picture-{number}.png"), previews::of(ctx, &page).await?.draw().await?)));
    }
    let key = path.rsplit('/').next().unwrap_or_default();
    let bytes = ctx.request.db().await?.image_for(ctx.campaign.id, key, true, Viewer::default()).await?;
    Ok(bytes.map(|bytes| (format!("picture-{number}.{}", if key.ends_with(".png") { "png" } else { "jpg" }), bytes)))
}

fn package(ctx: &CampaignContext, files: &Files, parts: usize) -> Result<String> {
    let item = |name: &String| {
        let (id, extension) = name.split_once('.').unwrap_or_default();
        let media_type = match extension {
            "png" => "image/png",
            "jpg" => "image/jpeg",
            "css" => "text/css",
            _ => "application/xhtml+xml",
        };
        let properties = match id {
            "contents" => r#" properties="nav""#,
            "picture-0" => r#" properties="cover-image""#,
            _ => "",
        };
        format!("<item id=\"{id}\" href=\"{name}\" media-type=\"{media_type}\"{properties}/>\n")
    };
    let items: String = files.keys().map(item).collect();
    let order: String = (1..parts).map(|at| format!("<itemref idref=\"part-{at}\"/>")).collect();
    let (id, title, at) = (ctx.url(to::BOOK), escape(&ctx.campaign.title), Timestamp::from_second(ctx.request.now)?);
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier id="id">{}</dc:identifier>
<dc:title>{title}</dc:title><dc:language>en</dc:language><meta property="dcterms:modified">{at}</meta></metadata>
<manifest>{items}</manifest><spine><itemref idref="part-0"/><itemref idref="contents"/>{order}</spine></package>"#,
        escape(&id)
    ))
}

fn bound(files: Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // Readers know the format by this entry, first and uncompressed.
    zip.start_file("mimetype", SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
    zip.write_all(MEDIA_TYPE.as_bytes())?;
    let files = files.into_iter().map(|(name, bytes)| (format!("book/{name}"), bytes));
    for (name, bytes) in [("META-INF/container.xml".to_owned(), CONTAINER.into())].into_iter().chain(files) {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub async fn download_book(ctx: CampaignContext) -> Reply {
    let _turn = BINDING.acquire().await.map_err(anyhow::Error::from)?;
    let book = gather(&ctx).await?;
    let parts = ctx.fragments(|| book::parts(book));
    let (mut files, mut pictures, mut contents) =
        (Files::from([("style.css".to_owned(), STYLE.into())]), BTreeMap::new(), String::new());
    for (at, (title, html)) in parts.iter().enumerate() {
        let mut addresses = Vec::new();
        with_attributes(html, |name, value| {
            addresses.extend((name == "src").then(|| value.to_owned()));
            None
        });
        for address in addresses {
            if !pictures.contains_key(&address)
                && let Some((name, bytes)) = picture(&ctx, &address, pictures.len()).await?
            {
                files.insert(name.clone(), bytes);
                pictures.insert(address, name);
            }
        }
        let html = with_attributes(html, |name, value| match name {
            // One that cannot be had gives way to the cover's name, since a picture must have a source.
            "src" => pictures.get(value).cloned().or_else(|| Some("picture-0.png".to_owned())),
            "href" if value.starts_with('/') => Some(format!("{}{value}", ctx.request.origin)),
            "href" => url::Url::parse(value).is_ok().then(|| value.replace(' ', "%20")),
            "class" | "alt" | "dir" | "start" | "scope" => Some(value.to_owned()),
            _ => None,
        });
        files.insert(format!("part-{at}.xhtml"), xhtml(title, &html).into());
        contents += &format!("<li><a href=\"part-{at}.xhtml\">{}</a></li>", escape(title));
    }
    let contents = format!("<nav epub:type=\"toc\"><h2>Contents</h2><ol>{contents}</ol></nav>");
    files.insert("contents.xhtml".to_owned(), xhtml("Contents", &contents).into());
    files.insert("package.opf".to_owned(), package(&ctx, &files, parts.len())?.into());
    let file = tokio::task::spawn_blocking(move || bound(files)).await.map_err(anyhow::Error::from)??;
    Ok(download(&format!("{}.epub", ctx.campaign.slug), MEDIA_TYPE, file))
}
