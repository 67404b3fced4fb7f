//! The turn page, and the other pages of a player's own empire.

use galaxy_app::{
    frame::Paging,
    turn::{self, Turn, history},
};
use galaxy_engine::draft::Advice;
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use galaxy_store::Window;

use super::{orders::stamp, table};
use crate::{
    context::{CampaignContext, player_nav::Seated},
    http::Reply,
};

/// The most notices that the turn page shows; the log has the rest.
const LATEST: i64 = 300;
const LOG_PAGE: i64 = 100;

/// Why the page is being shown again after a form.
#[derive(Default)]
pub(super) struct Aftermath {
    pub form: FormState,
    /// Text to show in place of the saved draft.
    pub unsaved: Option<String>,
    /// How many notices a commit has just brought.
    pub fresh: Option<i64>,
    pub needs_confirmation: bool,
    pub advice: Option<Advice>,
}

pub async fn show(ctx: CampaignContext) -> Reply {
    ctx.request.user()?;
    match ctx.entrant() {
        Some(entrant) if entrant.seat.is_some() && ctx.campaign.game.has_table() => {
            table::page(&ctx, FormState::default()).await
        }
        Some(entrant) if entrant.seat.is_some() && ctx.campaign.game.has_phases() => {
            super::phases::page(&ctx, FormState::default()).await
        }
        None if ctx.correspondent().is_ok() => Ok(ctx.redirect(to::REFEREE)),
        None if ctx.is_away() => Ok(ctx.redirect(to::SEAT)),
        None if ctx.campaign.game.has_table() && ctx.campaign.has_started() => Ok(ctx.redirect(to::TABLE)),
        Some(entrant) if entrant.seat.is_some() => {
            page(
                &ctx,
                Aftermath {
                    fresh: ctx.request.query("fresh").and_then(|count| count.parse().ok()),
                    ..Aftermath::default()
                },
            )
            .await
        }
        Some(entrant) if entrant.is_accepted => {
            let standing = ctx.standing()?;
            Ok(ctx.page(|| turn::before_the_start(&standing)))
        }
        asked => Ok(ctx.page(|| turn::without_an_empire(asked.is_some()))),
    }
}

pub(super) async fn page(ctx: &CampaignContext, after: Aftermath) -> Reply {
    let Seated { mut db, seat, view, nav, news, draft } = ctx.seated().await?;
    let (id, view) = (ctx.campaign.id, ctx.with_drafts(view)?);
    let (since, most) = after.fresh.map_or((draft.seen_notice, LATEST), |fresh| (0, fresh.clamp(0, LATEST)));
    let mut latest = db.private_notices(id, seat, since, Window::first(most)).await?;
    latest.reverse();
    // A day on which the player only answered or traded was no turn.
    let days = db.recent_orders(id, seat, ctx.campaign.today(ctx.request.now)?).await?;
    let yesterday = days.into_iter().find(|orders| view.has_routine(orders)).unwrap_or_default();
    let turn = Turn {
        view,
        standing: ctx.standing()?,
        stamp: stamp(&ctx.campaign, &draft),
        mark: news,
        saved: draft.text.clone(),
        step: ctx.request.query("step").or(Some(ctx.request.field(field::STEP))).map(str::to_owned),
        rival_draft: Some(draft.text.clone()).filter(|saved| {
            !after.form.is_valid() && !saved.is_empty() && after.unsaved.as_ref().is_some_and(|shown| shown != saved)
        }),
        earlier: draft.earlier.filter(|_| after.unsaved.is_none()),
        draft: after.unsaved.unwrap_or(draft.text),
        yesterday,
        latest,
        findings: db.findings(id, seat, Window::first(LATEST)).await?,
        just_committed: after.fresh.is_some(),
        needs_confirmation: after.needs_confirmation,
        advice: after.advice,
        form: after.form,
    };
    Ok(ctx.form_page(turn.form.is_valid(), || turn::turn(&nav, &turn)))
}

pub async fn technology(ctx: CampaignContext) -> Reply {
    let Seated { view, nav, draft, .. } = ctx.seated().await?;
    let view = ctx.with_drafts(view)?;
    Ok(ctx.page(|| turn::technology(&nav, &*view, &draft.text, &stamp(&ctx.campaign, &draft))))
}

pub async fn history(ctx: CampaignContext) -> Reply {
    let Seated { mut db, seat, view, nav, .. } = ctx.seated().await?;
    let mut days = db.tallies(ctx.campaign.id, seat).await?;
    let today = ctx.campaign.today(ctx.request.now)?;
    days.retain(|(day, _)| *day < today);
    days.push((today, view.tally()));
    Ok(ctx.page(|| history::history(&nav, &days)))
}

pub async fn log(ctx: CampaignContext) -> Reply {
    let Seated { mut db, seat, nav, .. } = ctx.seated().await?;
    let day = ctx.request.query("day").and_then(|day| day.parse().ok());
    let pages = ctx.request.pages(LOG_PAGE);
    let (list, paging) = match day {
        Some(day) => (
            db.notices_of_day(&ctx.campaign, seat, day).await?.into_iter().rev().collect(),
            Paging { page: 1, has_more: false },
        ),
        None => pages.cut(db.seat_notices(&ctx.campaign, seat, 0, pages.window()).await?),
    };
    Ok(ctx.page(|| history::log(&nav, day, &list, paging)))
}
