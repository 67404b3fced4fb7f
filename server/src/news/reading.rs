//! The pages that anyone who can see the campaign can read.

use anyhow::{Context, Result};
use galaxy_app::{
    frame::notices,
    news::{
        self, Headline,
        front::{self, Front},
    },
};
use galaxy_engine::{kit::Moment, registry::AnyReport};
use jiff::civil::Weekday;

use super::{markdown, newsroom::can_edit};
use crate::{
    campaigns::{InCampaign, calendar::Holiday, empire_names},
    limits::MAX_DAYS_AHEAD,
    store::{Window, campaigns::Stage, posts::Post},
    web::{Reply, WebError},
};

const POSTS_PER_PAGE: i64 = 10;
const WIRE_PER_PAGE: i64 = 50;
const WIRE_ON_THE_FRONT: i64 = 5;

fn headline(at: &InCampaign, post: &Post) -> Headline {
    post.headline(at.href(&post.path()))
}

pub fn report_in(post: &Post) -> Result<AnyReport> {
    serde_json::from_str(&post.body).context("a stored report cannot be read")
}

/// The end of the first played day from the Friday after the latest report (G2-R1); none in an open-ended pause.
fn next_report_at(at: &InCampaign, latest: Option<&AnyReport>, holidays: &[(i64, Holiday)]) -> Result<Option<Moment>> {
    let Stage::Running(today) = at.campaign.stage else { return Ok(None) };
    let calendar = &at.campaign.calendar;
    let reported_until = latest.map_or(calendar.start_date.yesterday()?, AnyReport::date);
    let mut day = reported_until.nth_weekday(1, Weekday::Friday)?.max(today.date);
    for _ in 0..MAX_DAYS_AHEAD {
        match (day == today.date, today.is_paused) {
            (true, false) => return Ok(Some(today.ends_at)),
            (false, _) if !calendar.is_paused_on(day, holidays) => return calendar.end_of(day).map(Some),
            _ => day = day.tomorrow()?,
        }
    }
    Ok(None)
}

pub async fn front(at: InCampaign) -> Reply {
    let id = at.campaign.id;
    let mut db = at.visit.db().await?;
    let pages = at.visit.pages(POSTS_PER_PAGE);
    let (posts, paging) = pages.cut(db.published_posts(id, pages.window()).await?);
    let latest_report = db.reports(id, Window::first(1)).await?.first().map(report_in).transpose()?;
    let holidays = db.holidays(id).await?;
    let today = at.campaign.today(at.visit.now)?;
    let coming = holidays
        .iter()
        .filter(|(_, holiday)| holiday.last_day >= today)
        .take(2)
        .map(|(_, holiday)| format!("{}.", holiday.description()));
    let page = Front {
        headlines: posts.iter().map(|post| headline(&at, post)).collect(),
        paging,
        standing: at.standing()?,
        next_report_at: next_report_at(&at, latest_report.as_ref(), &holidays)?,
        breaks: at.campaign.calendar.days_off_sentence().into_iter().chain(coming).collect(),
        latest_report,
        empires: empire_names(&at.entrants),
        wire: db.public_notices(id, Window::first(WIRE_ON_THE_FRONT)).await?,
    };
    Ok(at.page(|| front::front(page)))
}

pub async fn post(at: InCampaign) -> Reply {
    let post = at.visit.db().await?.post_by_slug(at.campaign.id, at.visit.param("post")).await?;
    let post = post.filter(|post| post.is_published).ok_or(WebError::NotFound)?;
    let edit_href = can_edit(&at, &post).then(|| at.href(&format!("/newsroom/{}", post.key)));
    Ok(at.page(|| news::post::post(headline(&at, &post), markdown::render(&post.body, &at.href("/rules")), edit_href)))
}

pub async fn reports(at: InCampaign) -> Reply {
    let id = at.campaign.id;
    let mut db = at.visit.db().await?;
    let pages = at.visit.pages(POSTS_PER_PAGE);
    let (posts, paging) = pages.cut(db.reports(id, pages.window()).await?);
    let latest = db.reports(id, Window::first(1)).await?.first().map(report_in).transpose()?;
    let next_at = next_report_at(&at, latest.as_ref(), &db.holidays(id).await?)?;
    Ok(at.page(|| news::post::reports(posts.iter().map(|post| headline(&at, post)).collect(), paging, next_at)))
}

pub async fn report(at: InCampaign) -> Reply {
    let week = at.visit.param("week").parse().or(Err(WebError::NotFound))?;
    let post = at.visit.db().await?.report(at.campaign.id, week).await?.ok_or(WebError::NotFound)?;
    let report = report_in(&post)?;
    Ok(at.page(|| news::post::report(headline(&at, &post), &report)))
}

pub async fn wire(at: InCampaign) -> Reply {
    let pages = at.visit.pages(WIRE_PER_PAGE);
    let (list, paging) = pages.cut(at.visit.db().await?.public_notices(at.campaign.id, pages.window()).await?);
    Ok(at.page(|| notices::wire(&list, paging)))
}
