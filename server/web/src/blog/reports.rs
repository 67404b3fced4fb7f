//! Status reports: their list, their history and their spreadsheet.

use anyhow::{Context, Result};
use galaxy_app::news::post::{self, ReportHistory};
use galaxy_engine::{game::Report, kit::Moment};
use galaxy_model::limits::MAX_DAYS_AHEAD;
use galaxy_site::blog::reports::{report_in, reports_until};
use galaxy_store::{Db, Window, calendar::Holiday, campaigns::Stage};

use super::reading::POSTS_PER_PAGE;
use crate::{
    context::CampaignContext,
    http::{Reply, WebError, download, spreadsheet},
};

pub(super) async fn with_history(ctx: &CampaignContext, db: &mut Db, week: i64) -> Result<ReportHistory> {
    let mut reports = reports_until(db, ctx.campaign.id, week).await?;
    let charts = <dyn Report>::charts_of(&reports);
    let report = reports.pop().context("a report is missing")?;
    let board = match report.downcast() {
        Some(own) => ctx.public_game(db).await?.reader_view()?.board_in(own),
        None => None,
    };
    Ok(ReportHistory { report, previous: reports.pop(), charts, board })
}

/// The end of the first played day from the next report day on (G2-R1); none in an open-ended pause.
pub(super) async fn next_report_at(
    ctx: &CampaignContext,
    db: &mut Db,
    holidays: &[(i64, Holiday)],
) -> Result<Option<Moment>> {
    let (&Stage::Running(today), false) =
        (&ctx.campaign.stage, ctx.campaign.is_practice || ctx.campaign.game.has_phases())
    else {
        return Ok(None);
    };
    let calendar = &ctx.campaign.calendar;
    let report_day = |settings| ctx.campaign.game.rules.report_day(settings);
    let mut is_due = report_day(ctx.campaign.rules_in_force().1) == today.date.weekday() || ctx.is_report_due(db).await;
    if is_due && !today.is_paused {
        return Ok(Some(today.ends_at));
    }
    let (mut day, weekday) = (today.date, report_day(&ctx.campaign.options));
    for _ in 0..MAX_DAYS_AHEAD {
        day = day.tomorrow()?;
        is_due |= day.weekday() == weekday;
        if is_due && !calendar.is_paused_on(day, holidays) {
            return calendar.end_of(day).map(Some);
        }
    }
    Ok(None)
}

pub async fn list(ctx: CampaignContext) -> Reply {
    let id = ctx.campaign.id;
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(POSTS_PER_PAGE);
    let (posts, paging) = pages.cut(db.reports(id, pages.window()).await?);
    let reports = reports_until(&mut db, ctx.campaign.id, i64::MAX).await?;
    let holidays = db.holidays(id).await?;
    let next_at = next_report_at(&ctx, &mut db, &holidays).await?;
    let race = <dyn Report>::charts_of(&reports).into_iter().next().filter(|chart| chart.weeks.len() > 1);
    Ok(ctx.page(|| post::reports(ctx.headlines(&posts), paging, next_at, race)))
}

/// Every week, or the one that `?week=` names.
pub async fn spreadsheet(ctx: CampaignContext) -> Reply {
    let week = ctx.request.query("week").map(str::parse::<i64>).transpose().or(Err(WebError::NotFound))?;
    let mut posts = ctx.request.db().await?.reports(ctx.campaign.id, Window::first(i64::MAX)).await?;
    posts.retain(|post| week.is_none() || post.week == week);
    let tables = posts
        .iter()
        .rev()
        .map(|post| Ok(report_in(&ctx.request.site.store.catalog, post)?.table()))
        .collect::<Result<Vec<_>>>()?;
    // A game's columns can change, so each row is fitted to them all.
    let mut headings = tables.last().ok_or(WebError::NotFound)?.0.clone();
    for heading in tables.iter().flat_map(|(own, _)| own) {
        if !headings.contains(heading) {
            headings.push(heading.clone());
        }
    }
    let fitted = tables.iter().flat_map(|(own, rows)| rows.iter().map(move |row| (own, row))).map(|(own, row)| {
        let cell = |heading| row.get(own.iter().position(|each| each == heading)?).cloned();
        if *own == headings {
            row.clone()
        } else {
            headings.iter().map(|heading| cell(heading).unwrap_or_default()).collect()
        }
    });
    let file = spreadsheet::write(&headings, fitted)?;
    let name = format!(
        "{}-{}.csv",
        ctx.campaign.slug,
        week.map_or_else(|| "reports".to_owned(), |week| format!("week-{week}"))
    );
    Ok(download(&name, spreadsheet::CSV, file))
}
