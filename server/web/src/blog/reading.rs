//! The front page, a post and the wire.

use axum::{Extension, http::Uri};
use galaxy_app::{
    frame::notices,
    news::{
        front::{self, Front},
        post::{self, Article},
    },
};
use galaxy_model::{blog::PostKind, forms::FormState, limits::MAX_PINNED, routes::Link};
use galaxy_site::blog::reports::latest_report;
use galaxy_store::{
    Window,
    people::empire_names,
    posts::{Post, Shelf},
};

use super::{
    comments, embeds,
    newsroom::{can_edit, can_withdraw, editor_path},
    reports::next_report_at,
};
use crate::{
    context::CampaignContext,
    http::{Reply, RequestContext, WebError, redirect},
    import::addresses,
};

pub const POSTS_PER_PAGE: i64 = 10;
const WIRE_PER_PAGE: i64 = 50;
const WIRE_ON_THE_FRONT: i64 = 5;

pub async fn front(ctx: CampaignContext) -> Reply {
    if let Some(moved) = addresses::by_number(&ctx.request, Some(&ctx.campaign.slug)).await? {
        return Ok(moved);
    }
    let id = ctx.campaign.id;
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(POSTS_PER_PAGE);
    let shelf = |is_pinned| Shelf { is_pinned: Some(is_pinned), ..Shelf::default() };
    let (posts, paging) =
        pages.cut(crate::blog::archives::posts_on(&ctx, &mut db, &shelf(false), pages.window()).await?);
    let pinned = if paging.page == 1 {
        db.shelf(id, &shelf(true), Window::first(POSTS_PER_PAGE * MAX_PINNED)).await?
    } else {
        Vec::new()
    };
    let latest_report = latest_report(&mut db, ctx.campaign.id).await?;
    let holidays = db.holidays(id).await?;
    let today = ctx.campaign.today(ctx.request.now)?;
    let coming = holidays
        .iter()
        .filter(|(_, holiday)| holiday.last_day >= today)
        .take(2)
        .map(|(_, holiday)| format!("{}.", holiday.description()));
    let page = Front {
        headlines: ctx.headlines(&posts),
        pinned: ctx.headlines(&pinned),
        paging,
        standing: ctx.standing()?,
        now: ctx.request.now,
        next_report_at: next_report_at(&ctx, &mut db, &holidays).await?,
        breaks: ctx.campaign.calendar.days_off_sentence().into_iter().chain(coming).collect(),
        silenced: ctx.silenced_station(),
        latest_report,
        victory: if paging.page == 1 { super::victory::victory(&ctx, &mut db).await? } else { None },
        empires: empire_names(&ctx.entrants),
        waiting: ctx.waiting(&mut db).await?,
        wire: db.public_news(id, Window::first(WIRE_ON_THE_FRONT)).await?,
    };
    Ok(ctx.page(|| front::front(page)))
}

/// The published post or report that the address names.
pub async fn find(ctx: &CampaignContext) -> Result<Post, WebError> {
    let mut db = ctx.request.db().await?;
    let post = match ctx.request.param("week") {
        "" => db.post_by_slug(ctx.campaign.id, ctx.request.param("post")).await?,
        week => db.report(ctx.campaign.id, week.parse().or(Err(WebError::NotFound))?).await?,
    };
    post.filter(Post::is_published).ok_or(WebError::NotFound)
}

pub async fn post(ctx: CampaignContext) -> Reply {
    page(&ctx, &find(&ctx).await?, FormState::default()).await
}

/// `form` is a comment's.
pub(super) async fn page(ctx: &CampaignContext, post: &Post, form: FormState) -> Reply {
    let thread = comments::thread(ctx, post).await?;
    let mut db = ctx.request.db().await?;
    let neighbours =
        if post.kind == PostKind::Page { [None, None] } else { db.neighbours(ctx.campaign.id, post).await? };
    let editor = ctx.href(editor_path(post));
    let article = Article {
        headline: ctx.headline(post),
        standfirst: post.standfirst.clone(),
        tags: post.tags.clone(),
        filed_at: post.filed_at,
        neighbours: neighbours.map(|stub| stub.map(|stub| (ctx.href(stub.path()), stub.title))),
        edit_href: can_edit(ctx, post).then(|| editor.clone()),
        withdraw_href: (can_withdraw(ctx, post) && !can_edit(ctx, post)).then_some(editor),
        thread,
    };
    if let Some(week) = post.week {
        let report = crate::blog::reports::with_history(ctx, &mut db, week).await?;
        return Ok(ctx.form_page(form.is_valid(), || post::report(article, &report, &form)));
    }
    let blocks = embeds::render(ctx, &mut db, post, "").await?.blocks;
    Ok(ctx.form_page(form.is_valid(), || post::post(article, blocks, &form)))
}

pub async fn follow(ctx: CampaignContext) -> Reply {
    ctx.campaign.is_public.then(|| ctx.page(front::follow)).ok_or(WebError::NotFound)
}

pub async fn wire(ctx: CampaignContext) -> Reply {
    let pages = ctx.request.pages(WIRE_PER_PAGE);
    let (list, paging) = pages.cut(ctx.request.db().await?.public_notices(ctx.campaign.id, pages.window()).await?);
    Ok(ctx.page(|| notices::wire(&list, paging)))
}

/// An address that no route has: an imported post's old one, or one with a slash too many.
pub async fn elsewhere(Extension(request): Extension<RequestContext>, uri: Uri) -> Reply {
    if let Some(moved) = addresses::by_path(&request).await? {
        return Ok(moved);
    }
    let trimmed = uri.path().strip_suffix('/').filter(|path| path.starts_with("/c/") || path.starts_with("/rulesets/"));
    trimmed.map(Link::stored).map(redirect).ok_or(WebError::NotFound)
}
