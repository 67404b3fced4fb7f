//! Server-sent events. Each says only that a seat has news; the page then fetches what it may see.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    http::{HeaderMap, header},
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use tokio::time::Instant;

use super::quarters::news_mark;
use crate::{campaigns::InCampaign, web::Reply};

/// In case word of a change was lost.
const LOOK_EVERY: Duration = Duration::from_secs(20);
/// Then the browser connects again, and is asked again who it is.
const LIFE: Duration = Duration::from_secs(300);

pub async fn stream(at: InCampaign, headers: HeaderMap) -> Reply {
    let (seat, campaign, site) = (at.seat()?, at.campaign.clone(), Arc::clone(&at.visit.site));
    // Anything but an EventSource gets the one event, and is not left hanging.
    let is_listener = headers.get(header::ACCEPT).is_some_and(|accept| accept == "text/event-stream");
    let (changes, ends) = (site.changes.watch(&at.campaign.slug), Instant::now() + LIFE);
    let marks =
        stream::unfold((site, campaign, changes, None), move |(site, campaign, mut changes, sent)| async move {
            loop {
                if sent.is_some() {
                    tokio::select! {
                        () = tokio::time::sleep_until(ends) => return None,
                        () = std::future::ready(()), if !is_listener => return None,
                        is_running = site.rest(LOOK_EVERY) => is_running.then_some(())?,
                        changed = changes.changed(), if is_listener => changed.ok()?,
                    }
                }
                let mark = news_mark(&mut site.store.connect().await.ok()?, &campaign, seat).await.ok()?;
                if sent.as_ref() != Some(&mark) {
                    return Some((
                        Ok::<_, Infallible>(Event::default().data(&mark)),
                        (site, campaign, changes, Some(mark)),
                    ));
                }
            }
        });
    // nginx would otherwise hold events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(marks).keep_alive(KeepAlive::default())).into_response())
}
