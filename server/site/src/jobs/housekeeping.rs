//! Clearing away what has expired or been deleted, a little at a time.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use galaxy_engine::kit::{HOUR, Moment};
use galaxy_model::limits::{DAY, PRACTICE_LIFE, UNUSED_IMAGE_LIFE};
use galaxy_store::{Store, shifts::Shifts};

use crate::{import::storing, site::Site};

const LOOK_EVERY: Duration = Duration::from_secs(2);

pub async fn run(site: Arc<Site>) {
    if let Err(error) = seal_the_log(&site).await {
        tracing::warn!("old rows of the log could not be given checksums: {error:#}");
    }
    // Not at the start, before an outage has been noted.
    let mut swept_at = site.clock.now();
    while site.rest(LOOK_EVERY).await {
        let now = site.clock.now();
        swept_at = swept_at.min(now);
        if now - swept_at >= HOUR && sweep(&site, now).await.is_ok() {
            swept_at = now;
        }
        // Whatever is left is found again at the next look.
        let _unfinished = purge(&site.store).await;
    }
}

async fn seal_the_log(site: &Site) -> Result<()> {
    let mut shifts = Shifts::new(&site.store);
    while !site.is_stopping() && shifts.db().await?.seal_some_of_the_log().await? {}
    shifts.finish().await
}

/// Removes what deleted campaigns held.
pub async fn purge(store: &Store) -> Result<()> {
    loop {
        let Some(campaign) = store.connect().await?.deleted_campaign().await? else { return Ok(()) };
        let mut shifts = Shifts::new(store);
        while shifts.db().await?.purge_some(campaign).await? {}
        shifts.finish().await?;
    }
}

async fn sweep(site: &Site, now: Moment) -> Result<()> {
    // A wrong clock looks like a long outage, and makes everything look expired.
    if site.store.connect().await?.is_fresh_from_outage(7 * DAY, now).await? {
        return Ok(());
    }
    storing::clear_away(&site.store, now - DAY).await?;
    let mut db = site.store.connect().await?;
    db.delete_unused_images(now - UNUSED_IMAGE_LIFE).await?;
    db.delete_practice_idle_since(now - PRACTICE_LIFE).await?;
    db.delete_expired(now).await?;
    db.delete_uploads_before(now - DAY).await?;
    drop(db);
    storing::clear_files(&site.store, "", now - HOUR).await
}
