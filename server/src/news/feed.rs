//! Atom feeds: of a campaign, and of each tag, author and kind of post.

use atom_syndication::{Category, Content, Entry, Feed, FixedDateTime, Link, Person};
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use galaxy_app::news::{post::for_feed, tag_key};
use galaxy_engine::kit::Moment;
use jiff::Timestamp;

use super::{
    embeds,
    reports::report_in,
    shelves::{self, Named},
};
use crate::{
    campaigns::InCampaign,
    store::{Db, Window, posts::Post},
    web::{Reply, WebError, cache::entity_tag},
};

const ENTRIES: i64 = 20;

fn time(at: Moment) -> FixedDateTime {
    Timestamp::from_second(at).unwrap_or_default().to_string().parse().unwrap_or_default()
}

fn link(rel: &str, href: String) -> Link {
    Link { rel: rel.to_owned(), href, ..Link::default() }
}

/// Markdown can spell a control character as an entity, and XML cannot hold one.
pub(super) fn xml(media_type: &'static str, text: &str) -> Response {
    let text = text.replace(|c: char| (c < ' ' && c != '\n' && c != '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "");
    ([(header::CONTENT_TYPE, media_type)], entity_tag(&text), text).into_response()
}

/// `home` is the campaign's address as ids have it.
async fn entry(at: &InCampaign, db: &mut Db, post: &Post, home: &str) -> Result<Entry, WebError> {
    let blocks = match post.week {
        Some(_) => vec![galaxy_app::news::post::Block::Report(report_in(&at.visit.site.store.catalog, post)?)],
        None => embeds::render(at, db, post, &at.visit.origin).await?.blocks,
    };
    let address = at.url(&post.path());
    let content = at.fragment(|| for_feed(blocks, &address, post.filed_at.is_some()));
    Ok(Entry {
        // A post that changes kind keeps its id.
        id: format!("{home}{}", super::path_of(galaxy_app::news::PostKind::Story, post.slug.as_deref(), post.week)),
        title: post.title.clone().into(),
        updated: time(post.updated_at.max(post.at)),
        published: Some(time(post.at)),
        authors: vec![Person { name: post.shown_author().unwrap_or("The referee").to_owned(), ..Person::default() }],
        categories: post
            .tags
            .iter()
            .map(|tag| Category { term: tag_key(tag), label: Some(tag.clone()), scheme: None })
            .collect(),
        links: vec![link("alternate", address)],
        summary: Some(post.summary.clone().into()),
        content: Some(Content { content_type: Some("html".to_owned()), value: Some(content), ..Content::default() }),
        ..Entry::default()
    })
}

pub async fn show(at: InCampaign) -> Reply {
    let home = format!("{}{}", at.visit.site.id_origin(&at.visit.origin).await?, at.href(""));
    let mut db = at.visit.db().await?;
    let Named { shelf, title, path, .. } = shelves::named(&at, &mut db).await?;
    let mut entries = Vec::new();
    for post in db.shelf(at.campaign.id, &shelf, Window::first(ENTRIES)).await? {
        entries.push(entry(&at, &mut db, &post, &home).await?);
    }
    let feed = Feed {
        id: format!("{home}{path}"),
        title: if path.is_empty() { title } else { format!("{title} · {}", at.campaign.title) }.into(),
        subtitle: (!at.campaign.tagline.is_empty()).then(|| at.campaign.tagline.clone().into()),
        updated: entries.iter().map(|entry| entry.updated).max().unwrap_or_else(|| time(0)),
        links: vec![link("alternate", at.url(&path)), link("self", at.url(&format!("{path}/feed.atom")))],
        entries,
        ..Feed::default()
    };
    Ok(xml("application/atom+xml; charset=utf-8", &feed.to_string()))
}
