//! The turn page, and the other pages of a player's own empire.

use galaxy_app::{
    frame::{Paging, forms::FormState},
    turn::{self, Turn, history},
};
use galaxy_engine::draft::Advice;

use super::{orders::stamp, quarters::Seated, table};
use crate::{
    campaigns::InCampaign,
    store::Window,
    web::{Reply, redirect},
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

    pub is_grave: bool,
    pub would_lose_turn: bool,
    pub advice: Option<Advice>,
}

pub async fn show(at: InCampaign) -> Reply {
    at.visit.user()?;
    match at.entrant() {
        Some(entrant) if entrant.seat.is_some() && at.campaign.ruleset.has_table() => {
            table::page(&at, FormState::default()).await
        }
        None if at.is_away() => Ok(redirect(&at.href("/seat"))),
        None if at.campaign.ruleset.has_table() && at.campaign.has_started() => Ok(redirect(&at.href("/table"))),
        Some(entrant) if entrant.seat.is_some() => {
            page(
                &at,
                Aftermath {
                    fresh: at.visit.query("fresh").and_then(|count| count.parse().ok()),
                    ..Aftermath::default()
                },
            )
            .await
        }
        Some(entrant) if entrant.is_accepted => {
            let standing = at.standing()?;
            Ok(at.page(|| turn::before_the_start(&standing)))
        }
        asked => Ok(at.page(|| turn::without_an_empire(asked.is_some()))),
    }
}

pub(super) async fn page(at: &InCampaign, after: Aftermath) -> Reply {
    let Seated { mut db, seat, view, quarters, news, draft } = at.seated().await?;
    let (id, view) = (at.campaign.id, at.with_drafts(view)?);
    let (since, most) = after.fresh.map_or((draft.seen_notice, LATEST), |fresh| (0, fresh.clamp(0, LATEST)));
    let mut latest = db.private_notices(id, seat, since, Window::first(most)).await?;
    latest.reverse();
    // A day on which the player only answered or traded was no turn.
    let days = db.recent_orders(id, seat, at.campaign.today(at.visit.now)?).await?;
    let yesterday = days.into_iter().find(|orders| view.has_routine(orders)).unwrap_or_default();
    let turn = Turn {
        view,
        standing: at.standing()?,
        stamp: stamp(&at.campaign, &draft),
        mark: news,
        saved: draft.text.clone(),
        step: at.visit.query("step").or(Some(at.visit.field("step"))).map(str::to_owned),
        rival_draft: Some(draft.text.clone()).filter(|saved| {
            !after.form.is_valid() && !saved.is_empty() && after.unsaved.as_ref().is_some_and(|shown| shown != saved)
        }),
        earlier: draft.earlier.filter(|_| after.unsaved.is_none()),
        draft: after.unsaved.unwrap_or(draft.text),
        yesterday,
        latest,
        just_committed: after.fresh.is_some(),
        is_grave: after.is_grave,
        would_lose_turn: after.would_lose_turn,
        advice: after.advice,
        form: after.form,
    };
    Ok(at.form_page(turn.form.is_valid(), || turn::turn(&quarters, &turn)))
}

pub async fn technology(at: InCampaign) -> Reply {
    let Seated { view, quarters, draft, .. } = at.seated().await?;
    let view = at.with_drafts(view)?;
    Ok(at.page(|| turn::technology(&quarters, &*view, &draft.text, &stamp(&at.campaign, &draft))))
}

pub async fn history(at: InCampaign) -> Reply {
    let Seated { mut db, seat, view, quarters, .. } = at.seated().await?;
    let mut days = db.tallies(at.campaign.id, seat).await?;
    let today = at.campaign.today(at.visit.now)?;
    days.retain(|(day, _)| *day < today);
    days.push((today, view.tally()));
    Ok(at.page(|| history::history(&quarters, &days)))
}

pub async fn log(at: InCampaign) -> Reply {
    let Seated { mut db, seat, quarters, .. } = at.seated().await?;
    let day = at.visit.query("day").and_then(|day| day.parse().ok());
    let pages = at.visit.pages(LOG_PAGE);
    let (list, paging) = match day {
        Some(day) => (
            db.notices_of_day(&at.campaign, seat, day).await?.into_iter().rev().collect(),
            Paging { page: 1, has_more: false },
        ),
        None => pages.cut(db.seat_notices(&at.campaign, seat, 0, pages.window()).await?),
    };
    Ok(at.page(|| history::log(&quarters, day, &list, paging)))
}
