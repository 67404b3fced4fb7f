//! Server-sent events. Each says only that a seat, or a table, has news; the page then fetches what it may see.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    http::{HeaderMap, header},
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use galaxy_engine::kit::seat::Seat;
use galaxy_model::{
    campaigns::DatedNotice,
    ids::{CampaignId, UserId},
};
use galaxy_site::site::Site;
use galaxy_store::Window;
use tokio::time::Instant;

use crate::{
    context::{
        CampaignContext,
        player_nav::{news_mark, page_mark},
    },
    http::Reply,
};

/// In case word of a change was lost.
const LOOK_EVERY: Duration = Duration::from_secs(20);
/// Then the browser connects again, and is asked again who it is.
const LIFE: Duration = Duration::from_secs(300);

/// Someone who has lost the seat gets one last mark, and learns nothing more.
async fn mark(site: &Site, campaign: CampaignId, listener: Option<(Seat, UserId)>) -> anyhow::Result<String> {
    let mut db = site.store.connect().await?;
    let Some((seat, user)) = listener else {
        return Ok(public_mark(db.public_notices(campaign, Window::first(1)).await?.first()));
    };
    let is_seated = db.entrants(campaign).await?.iter().any(|each| each.seat == Some(seat) && each.user_id == user);
    let is_theirs = |campaign: &galaxy_store::campaigns::Campaign| {
        is_seated || (seat == Seat::GAME_MASTER && campaign.game_masters.current == user)
    };
    let Some(campaign) = db.campaign_by_id(campaign).await?.filter(is_theirs) else { return Ok("gone".to_owned()) };
    Ok(page_mark(&news_mark(&mut db, &campaign, seat).await?, &db.draft(campaign.id, seat).await?))
}

/// Changes whenever anything on a reader's table does, since every move is in the log.
pub(super) fn public_mark(newest: Option<&DatedNotice>) -> String {
    newest.map(DatedNotice::key).unwrap_or_else(|| "none".to_owned())
}

pub async fn stream(ctx: CampaignContext, headers: HeaderMap) -> Reply {
    marks(&ctx, &headers, Some((ctx.correspondent()?, ctx.request.user()?.id)))
}

pub async fn public_stream(ctx: CampaignContext, headers: HeaderMap) -> Reply {
    ctx.card_files()?;
    marks(&ctx, &headers, None)
}

fn marks(ctx: &CampaignContext, headers: &HeaderMap, listener: Option<(Seat, UserId)>) -> Reply {
    let (campaign, site) = (ctx.campaign.id, Arc::clone(&ctx.request.site));
    // Anything but an EventSource gets the one event, and is not left hanging.
    let is_listener = headers.get(header::ACCEPT).is_some_and(|accept| accept == "text/event-stream");
    let (changes, ends) = (site.changes.watch(&ctx.campaign.slug), Instant::now() + LIFE);
    let marks = stream::unfold((site, changes, None), move |(site, mut changes, sent)| async move {
        loop {
            if sent.is_some() {
                tokio::select! {
                    () = tokio::time::sleep_until(ends) => return None,
                    () = std::future::ready(()), if !is_listener => return None,
                    is_running = site.rest(LOOK_EVERY) => is_running.then_some(())?,
                    changed = changes.changed(), if is_listener => changed.ok()?,
                }
            }
            let mark = mark(&site, campaign, listener).await.ok()?;
            if sent.as_ref() != Some(&mark) {
                return Some((Ok::<_, Infallible>(Event::default().data(&mark)), (site, changes, Some(mark))));
            }
        }
    });
    // nginx would otherwise hold events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(marks).keep_alive(KeepAlive::default())).into_response())
}
