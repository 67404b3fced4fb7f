//! A campaign's Atom feed.

use atom_syndication::{Content, Entry, Feed, FixedDateTime, Link, Person};
use axum::{http::header, response::IntoResponse};
use galaxy_engine::kit::Moment;
use jiff::Timestamp;

use super::markdown;
use crate::{
    campaigns::InCampaign,
    store::{Window, posts::Post},
    web::Reply,
};

const ENTRIES: i64 = 20;

fn time(at: Moment) -> FixedDateTime {
    Timestamp::from_second(at).unwrap_or_default().to_string().parse().unwrap_or_default()
}

fn link(rel: &str, href: String) -> Link {
    Link { rel: rel.to_owned(), href, ..Link::default() }
}

pub async fn show(at: InCampaign) -> Reply {
    let posts = at.visit.db().await?.published_posts(at.campaign.id, Window::first(ENTRIES)).await?;
    let url = |path: &str| format!("{}{}", at.visit.origin, at.href(path));
    let entry = |post: &Post| Entry {
        id: url(&post.path()),
        title: post.title.clone().into(),
        updated: time(post.at),
        published: Some(time(post.at)),
        authors: vec![Person {
            name: post.author.as_ref().map_or("The referee", |(_, name)| name).to_owned(),
            ..Person::default()
        }],
        links: vec![link("alternate", url(&post.path()))],
        summary: Some(post.summary.clone().into()),
        content: post.week.is_none().then(|| Content {
            content_type: Some("html".to_owned()),
            value: Some(markdown::render(&post.body, &url("/rules")).0),
            ..Content::default()
        }),
        ..Entry::default()
    };
    let feed = Feed {
        id: url(""),
        title: at.campaign.title.clone().into(),
        updated: time(posts.first().map_or(at.visit.now, |post| post.at)),
        links: vec![link("alternate", url("")), link("self", url("/feed.atom"))],
        entries: posts.iter().map(entry).collect(),
        ..Feed::default()
    };
    // Markdown can spell a control character as an entity, and XML cannot hold one.
    let xml = feed
        .to_string()
        .replace(|c: char| (c < ' ' && c != '\n' && c != '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "");
    Ok(([(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")], xml).into_response())
}
