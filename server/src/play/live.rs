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

use super::quarters::news_mark;
use crate::{campaigns::InCampaign, web::Reply};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Then the browser connects again, and is asked again who it is.
const LOOKS: u32 = 300;

pub async fn stream(at: InCampaign, headers: HeaderMap) -> Reply {
    let (seat, campaign, site) = (at.seat()?, at.campaign.id, Arc::clone(&at.visit.site));
    // Anything but an EventSource gets the one event, and is not left hanging.
    let is_listener = headers.get(header::ACCEPT).is_some_and(|accept| accept == "text/event-stream");
    let marks =
        stream::unfold((site, None, if is_listener { LOOKS } else { 1 }), move |(site, sent, mut looks)| async move {
            while looks > 0 && !site.is_stopping() {
                looks -= 1;
                if sent.is_some() {
                    tokio::time::sleep(LOOK_EVERY).await;
                }
                let mark = news_mark(&mut site.store.connect().await.ok()?, campaign, seat).await.ok()?;
                if sent.as_ref() != Some(&mark) {
                    return Some((Ok::<_, Infallible>(Event::default().data(&mark)), (site, Some(mark), looks)));
                }
            }
            None
        });
    // nginx would otherwise hold events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(marks).keep_alive(KeepAlive::default())).into_response())
}
