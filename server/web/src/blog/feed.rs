//! Atom feeds: of a campaign, and of each tag, author and kind of post.

use atom_syndication::{Category, Content, Entry, Feed, FixedDateTime, Link, Person};
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use galaxy_app::news::post::for_feed;
use galaxy_engine::kit::Moment;
use galaxy_model::{blog::tag_key, routes::to};
use galaxy_site::blog::reports::report_in;
use galaxy_store::{Db, Window, posts::Post};
use jiff::Timestamp;

use super::{
    archives::{self, Named},
    embeds,
};
use crate::{
    context::CampaignContext,
    http::{Reply, WebError, cache::entity_tag},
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
async fn entry(ctx: &CampaignContext, db: &mut Db, post: &Post, home: &str) -> Result<Entry, WebError> {
    let blocks = match post.week {
        Some(_) => vec![galaxy_app::news::post::Block::Report(report_in(&ctx.request.site.store.catalog, post)?)],
        None => embeds::render(ctx, db, post, &ctx.request.origin).await?.blocks,
    };
    let address = ctx.url(post.path());
    let content = ctx.fragment(|| for_feed(blocks, &address, post.filed_at.is_some()));
    Ok(Entry {
        // A post that changes kind keeps its id.
        id: format!(
            "{home}{}",
            galaxy_store::posts::path_of(galaxy_model::blog::PostKind::Story, post.slug.as_deref(), post.week)
        ),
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

pub async fn show(ctx: CampaignContext) -> Reply {
    let home = format!("{}{}", ctx.request.site.id_origin(&ctx.request.origin).await?, ctx.href(to::FRONT));
    let mut db = ctx.request.db().await?;
    let Named { shelf, title, path, .. } = archives::named(&ctx, &mut db).await?;
    let mut entries = Vec::new();
    for post in db.shelf(ctx.campaign.id, &shelf, Window::first(ENTRIES)).await? {
        entries.push(entry(&ctx, &mut db, &post, &home).await?);
    }
    let feed = Feed {
        id: format!("{home}{path}"),
        title: if path.is_empty() { title } else { format!("{title} · {}", ctx.campaign.title) }.into(),
        subtitle: (!ctx.campaign.tagline.is_empty()).then(|| ctx.campaign.tagline.clone().into()),
        updated: entries.iter().map(|entry| entry.updated).max().unwrap_or_else(|| time(0)),
        links: vec![link("alternate", ctx.url(&path)), link("self", ctx.url(path.feed()))],
        entries,
        ..Feed::default()
    };
    Ok(xml("application/atom+xml; charset=utf-8", &feed.to_string()))
}
