//! Makes the scheduled backups.

use std::sync::Arc;

use galaxy_engine::kit::Moment;
use galaxy_model::limits::CLOCK_SLACK;

use crate::{
    backup::schedule::{LOOK_EVERY, REST},
    site::Site,
};

pub async fn run(site: Arc<Site>, started_at: Moment) {
    let Some(schedule) = site.setup.backups.clone() else { return };
    let mut due = started_at + REST;
    while site.rest(LOOK_EVERY).await {
        let now = site.clock.now();
        // A wait longer than any that is ever set means that the clock has gone back.
        if now < due && due - now <= schedule.every.max(REST) + CLOCK_SLACK {
            continue;
        }
        let (schedule, store, runtime) = (schedule.clone(), site.store.clone(), tokio::runtime::Handle::current());
        // Packing is work for a thread of its own.
        let made = tokio::task::spawn_blocking(move || runtime.block_on(schedule.make_if_due(&store, now))).await;
        due = made.unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(|error| {
            tracing::error!("a scheduled backup failed: {error:#}");
            now + REST
        });
    }
}
