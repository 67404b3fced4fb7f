//! The blog as files that link to each other. The site reads its own pages as a guest, so they hold what any reader
//! sees.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use anyhow::{Result, ensure};
use axum::{
    body::{Body, to_bytes},
    http::Request,
};
use galaxy_model::{routes::to, text::segment};
use galaxy_site::markup::slug;
use galaxy_store::{campaigns::Campaign, tokens};
use percent_encoding::percent_decode_str;
use tower::ServiceExt;

use super::{Files, markup::with_addresses};
use crate::http::{Exporting, server::Server};

/// The first part of each address that is for reading.
const SECTIONS: [&str; 20] = [
    "",
    "archive",
    "authors",
    "battles",
    "disputes",
    "empires",
    "images",
    "map",
    "pages",
    "players",
    "posts",
    "questions",
    "record",
    "reports",
    "reports.csv",
    "rolls",
    "rules",
    "sections",
    "table",
    "tags",
];

/// A part of a path that every file system takes, and keeps apart from every other.
fn file_name(part: &str) -> String {
    let part = percent_decode_str(part).decode_utf8_lossy();
    let is_safe = !part.starts_with('.')
        && part.chars().all(|letter| (letter.is_alphanumeric() && !letter.is_uppercase()) || "-.".contains(letter));
    if is_safe {
        part.into_owned()
    } else {
        format!("{}_{}", slug::any_script(&part), &tokens::digest("file", &part)[..6])
    }
}

/// The file for an address without its fragment; none for what needs the server.
fn file_of(address: &str, home: &str) -> Option<String> {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    if let Some(asset) = path.strip_prefix("/assets/") {
        return Some(format!("assets/{asset}")).filter(|_| !asset.contains(".."));
    }
    let parts: Vec<&str> =
        path.strip_prefix(home).filter(|rest| rest.is_empty() || rest.starts_with('/'))?.split('/').skip(1).collect();
    let section = parts.first().copied().unwrap_or_default();
    if !(SECTIONS.contains(&section) || section == "wire") || parts.last() == Some(&"feed.atom") {
        return None;
    }
    let name = if section.is_empty() {
        "index".to_owned()
    } else {
        parts.into_iter().map(file_name).collect::<Vec<_>>().join("/")
    };
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    Some(match (section, query.split_once('=').unwrap_or_default()) {
        ("images" | "reports.csv", ("", _)) => name,
        ("images", ("size", "small")) => name.replace("images/", "images/small/"),
        ("reports.csv", ("week", week)) if is_number(week) => format!("reports/week-{week}.csv"),
        ("record", ("day", day)) if day.parse::<jiff::civil::Date>().is_ok() => {
            format!("record_{}.html", file_name(day))
        }
        (_, ("", _) | ("page", "1")) => format!("{name}.html"),
        (_, ("page", page)) if is_number(page) => format!("{name}_page-{page}.html"),
        _ => return None,
    })
}

/// An address on this site as a path and a fragment; none for one that leaves it or stays on the page.
fn local(address: &str, page: &str) -> Option<(String, String)> {
    let (path, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
    let path = match path.chars().next()? {
        '?' => format!("{}{path}", page.split('?').next()?),
        '/' if !path.starts_with("//") => path.to_owned(),
        _ => return None,
    };
    Some((path, fragment.to_owned()))
}

pub async fn build(site: &Arc<Server>, campaign: &Campaign) -> Result<Files> {
    let (router, home) = ((site.router)(Arc::clone(site)), to::FRONT.of(&campaign.slug).href());
    let mut queue = vec![(home.clone(), "index.html".to_owned())];
    let mut seen: HashSet<String> = ["index.html".to_owned()].into();
    let (mut files, mut pages) = (Files::new(), BTreeMap::new());
    let exporting = Exporting { campaign: campaign.id, ..Exporting::default() };
    while let Some((address, file)) = queue.pop() {
        let Ok(request) = Request::get(&address).extension(exporting.clone()).body(Body::empty()) else {
            continue;
        };
        let response = router.clone().oneshot(request).await?;
        ensure!(!response.status().is_server_error(), "the page {address} cannot be drawn");
        if !response.status().is_success() {
            continue;
        }
        let bytes = to_bytes(response.into_body(), usize::MAX).await?.to_vec();
        let mut follow = |link: &str| {
            let path = local(link, &address).map(|(path, _)| path);
            queue.extend(
                path.and_then(|path| Some((file_of(&path, &home).filter(|file| seen.insert(file.clone()))?, path)))
                    .map(|(file, path)| (path, file)),
            );
            None
        };
        if file.ends_with(".html") {
            let html = String::from_utf8(bytes)?;
            with_addresses(&html, follow);
            pages.insert(file, (address, html));
        } else if file.ends_with(".css") {
            let css = String::from_utf8(bytes)?;
            css.split('"').filter(|part| part.starts_with("/assets/")).for_each(|asset| drop(follow(asset)));
            files.insert(file, css.replace("\"/assets/", "\"").into_bytes());
        } else {
            files.insert(file, bytes);
        }
    }
    let exported: HashSet<String> = files.keys().chain(pages.keys()).cloned().collect();
    for (file, (address, html)) in pages {
        let up = "../".repeat(file.matches('/').count());
        let relative = |link: &str| {
            let Some((path, fragment)) = local(link, &address) else { return Some(link.to_owned()) };
            let target = file_of(&path, &home).filter(|target| exported.contains(target))?;
            Some(format!("{up}{}{fragment}", target.split('/').map(segment).collect::<Vec<_>>().join("/")))
        };
        files.insert(file, with_addresses(&html, relative).into_bytes());
    }
    Ok(files)
}
