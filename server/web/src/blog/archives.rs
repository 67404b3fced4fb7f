//! Lists of posts by tag, author, kind and month, and the archive that leads to them.

use anyhow::Result;
use galaxy_app::news::archives::{self, Archive, ShelfPage};
use galaxy_model::{
    blog::{PostKind, tag_key},
    routes::{CampaignLink, to},
};
use galaxy_store::{Db, Window, posts::Shelf};
use jiff::{Timestamp, ToSpan, civil::Date};

use super::reading::POSTS_PER_PAGE;
use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

/// A shelf, with its name for people and its address within the campaign.
pub(super) struct Named {
    pub shelf: Shelf,
    pub kicker: &'static str,
    pub title: String,
    pub path: CampaignLink,
}

/// The shelf that the address names. One that no published post is on does not exist.
pub(super) async fn named(ctx: &CampaignContext, db: &mut Db) -> Result<Named, WebError> {
    let param = |name| Some(ctx.request.param(name)).filter(|value| !value.is_empty());
    let mut shelf = Shelf::default();
    let (kicker, title, path) = if let Some(tag) = param("tag") {
        let key = tag_key(tag);
        shelf.tag = Some(key.clone());
        let latest = posts_on(ctx, db, &shelf, Window::first(1)).await?.pop().ok_or(WebError::NotFound)?;
        let label = latest.tags.into_iter().find(|tag| tag_key(tag) == key).ok_or(WebError::NotFound)?;
        ("Tag", label, to::TAG.with(&key))
    } else if let Some(author) = param("author") {
        shelf.author = Some(author.to_owned());
        posts_on(ctx, db, &shelf, Window::first(1)).await?.pop().ok_or(WebError::NotFound)?;
        ("Author", author.to_owned(), to::AUTHOR.with(author))
    } else if let Some(kind) = param("kind") {
        let kind = PostKind::from_key(kind).filter(|&kind| kind != PostKind::Page).ok_or(WebError::NotFound)?;
        shelf.kind = Some(kind);
        ("Section", kind.plural().to_owned(), to::SECTION.with(kind.key()))
    } else if let Some(month) = param("month") {
        let start = |day: Date| Some(day.to_zoned(ctx.campaign.calendar.zone.clone()).ok()?.timestamp().as_second());
        let first: Date = format!("{month}-01").parse().or(Err(WebError::NotFound))?;
        let (from, until) = start(first).zip(start(first.saturating_add(1.month()))).ok_or(WebError::NotFound)?;
        shelf.period = Some(from..until);
        ("Archive", first.strftime("%B %Y").to_string(), to::MONTH.with(first.strftime("%Y-%m")))
    } else {
        ("", ctx.campaign.title.clone(), to::FRONT.link())
    };
    Ok(Named { shelf, kicker, title, path })
}

pub(super) async fn posts_on(
    ctx: &CampaignContext,
    db: &mut Db,
    shelf: &Shelf,
    window: Window,
) -> anyhow::Result<Vec<galaxy_store::posts::Post>> {
    let Some(export) = &ctx.request.exporting else { return db.shelf(ctx.campaign.id, shelf, window).await };
    let (mut archives, mut posts) = (export.shelves.lock().await, Vec::new());
    if !archives.contains_key(shelf) {
        archives.insert(shelf.clone(), db.ids_on_shelf(ctx.campaign.id, shelf).await?);
    }
    for &id in archives[shelf].iter().skip(window.offset.try_into()?).take(window.limit.try_into()?) {
        posts.extend(db.post_by_id(ctx.campaign.id, id).await?.filter(|post| post.is_published()));
    }
    Ok(posts)
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let Named { shelf, kicker, title, path } = named(&ctx, &mut db).await?;
    let pages = ctx.request.pages(POSTS_PER_PAGE);
    let (posts, paging) = pages.cut(posts_on(&ctx, &mut db, &shelf, pages.window()).await?);
    let feed = (shelf.period.is_none() && ctx.campaign.is_public).then(|| ctx.href(path.feed()));
    Ok(ctx.page(|| archives::shelf(ShelfPage { kicker, title, headlines: ctx.headlines(&posts), paging, feed })))
}

async fn contents(ctx: &CampaignContext) -> Result<Archive> {
    let id = ctx.campaign.id;
    let mut db = ctx.request.db().await?;
    let mut stubs = db.stubs(id).await?;
    let pages = stubs
        .extract_if(.., |stub| stub.kind == PostKind::Page)
        .map(|stub| (ctx.href(stub.path()), stub.title))
        .collect();
    let month_of =
        |moment| Ok(ctx.campaign.calendar.zone.to_datetime(Timestamp::from_second(moment)?).date().first_of_month());
    let months = stubs.iter().map(|stub| month_of(stub.at)).collect::<Result<Vec<Date>>>()?;
    let kinds = PostKind::ALL.map(|kind| (kind, stubs.iter().filter(|stub| stub.kind == kind).count()));
    Ok(Archive {
        months: months.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect(),
        kinds: kinds.into_iter().filter(|(_, count)| *count > 0).collect(),
        tags: db.tags(id).await?.into_iter().map(|(_, label, count)| (label, count)).collect(),
        authors: db.bylines(id).await?,
        pages,
    })
}

pub async fn archive(ctx: CampaignContext) -> Reply {
    let archive = contents(&ctx).await?;
    Ok(ctx.page(|| archives::archive(archive)))
}
