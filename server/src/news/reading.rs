//! The front page, a post and the wire.

use axum::{Extension, http::Uri};
use galaxy_app::{
    frame::{forms::FormState, notices},
    news::{
        PostKind,
        front::{self, Front},
        post::{self, Article},
    },
};

use super::{
    comments, embeds,
    newsroom::{can_edit, can_withdraw, editor_path},
    reports::{latest_report, next_report_at},
};
use crate::{
    campaigns::{InCampaign, empire_names},
    limits::MAX_PINNED,
    moving::addresses,
    store::{
        Window,
        posts::{Post, Shelf},
    },
    web::{Reply, Visit, WebError, redirect},
};

pub const POSTS_PER_PAGE: i64 = 10;
const WIRE_PER_PAGE: i64 = 50;
const WIRE_ON_THE_FRONT: i64 = 5;

pub async fn front(at: InCampaign) -> Reply {
    if let Some(moved) = addresses::by_number(&at.visit, Some(&at.campaign.slug)).await? {
        return Ok(moved);
    }
    let id = at.campaign.id;
    let mut db = at.visit.db().await?;
    let pages = at.visit.pages(POSTS_PER_PAGE);
    let shelf = |is_pinned| Shelf { is_pinned: Some(is_pinned), ..Shelf::default() };
    let (posts, paging) = pages.cut(super::shelves::posts_on(&at, &mut db, &shelf(false), pages.window()).await?);
    let pinned = if paging.page == 1 {
        db.shelf(id, &shelf(true), Window::first(POSTS_PER_PAGE * MAX_PINNED)).await?
    } else {
        Vec::new()
    };
    let latest_report = latest_report(&mut db, at.campaign.id).await?;
    let holidays = db.holidays(id).await?;
    let today = at.campaign.today(at.visit.now)?;
    let coming = holidays
        .iter()
        .filter(|(_, holiday)| holiday.last_day >= today)
        .take(2)
        .map(|(_, holiday)| format!("{}.", holiday.description()));
    let page = Front {
        headlines: at.headlines(&posts),
        pinned: at.headlines(&pinned),
        paging,
        standing: at.standing()?,
        now: at.visit.now,
        next_report_at: next_report_at(&at, &mut db, &holidays).await?,
        breaks: at.campaign.calendar.days_off_sentence().into_iter().chain(coming).collect(),
        silenced: at.silenced_station(),
        latest_report,
        empires: empire_names(&at.entrants),
        waiting: at
            .public_sight(&mut db)
            .await?
            .filter(|sight| sight.winners().is_none() && !sight.is_paused())
            .map(|sight| format!("{}: {}.", sight.stage(), sight.waiting_for())),
        wire: db.public_news(id, Window::first(WIRE_ON_THE_FRONT)).await?,
    };
    Ok(at.page(|| front::front(page)))
}

/// The published post or report that the address names.
pub async fn find(at: &InCampaign) -> Result<Post, WebError> {
    let mut db = at.visit.db().await?;
    let post = match at.visit.param("week") {
        "" => db.post_by_slug(at.campaign.id, at.visit.param("post")).await?,
        week => db.report(at.campaign.id, week.parse().or(Err(WebError::NotFound))?).await?,
    };
    post.filter(Post::is_published).ok_or(WebError::NotFound)
}

pub async fn post(at: InCampaign) -> Reply {
    page(&at, &find(&at).await?, FormState::default()).await
}

/// `form` is a comment's.
pub(super) async fn page(at: &InCampaign, post: &Post, form: FormState) -> Reply {
    let thread = comments::thread(at, post).await?;
    let mut db = at.visit.db().await?;
    let neighbours =
        if post.kind == PostKind::Page { [None, None] } else { db.neighbours(at.campaign.id, post).await? };
    let editor = at.href(&editor_path(post));
    let article = Article {
        headline: at.headline(post),
        standfirst: post.standfirst.clone(),
        tags: post.tags.clone(),
        filed_at: post.filed_at,
        neighbours: neighbours.map(|stub| stub.map(|stub| (at.href(&stub.path()), stub.title))),
        edit_href: can_edit(at, post).then(|| editor.clone()),
        withdraw_href: (can_withdraw(at, post) && !can_edit(at, post)).then_some(editor),
        thread,
    };
    if let Some(week) = post.week {
        let report = super::reports::with_history(&mut db, at.campaign.id, week).await?;
        return Ok(at.form_page(form.is_valid(), || post::report(article, &report, &form)));
    }
    let blocks = embeds::render(at, &mut db, post, "").await?.blocks;
    Ok(at.form_page(form.is_valid(), || post::post(article, blocks, &form)))
}

pub async fn wire(at: InCampaign) -> Reply {
    let pages = at.visit.pages(WIRE_PER_PAGE);
    let (list, paging) = pages.cut(at.visit.db().await?.public_notices(at.campaign.id, pages.window()).await?);
    Ok(at.page(|| notices::wire(&list, paging)))
}

/// An address that no route has: an imported post's old one, or one with a slash too many.
pub async fn elsewhere(Extension(visit): Extension<Visit>, uri: Uri) -> Reply {
    if let Some(moved) = addresses::by_path(&visit).await? {
        return Ok(moved);
    }
    let trimmed = uri.path().strip_suffix('/').filter(|path| path.starts_with("/c/") || path.starts_with("/rulesets/"));
    trimmed.map(redirect).ok_or(WebError::NotFound)
}
