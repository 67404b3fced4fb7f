//! Runs each campaign's clock, and publishes scheduled posts. What is due is a row in the database, so a restart loses and doubles nothing.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use galaxy_engine::kit::{HOUR, Moment};

use crate::{
    limits::{DAY, UNUSED_IMAGE_LIFE},
    news::publishing,
    play::Sitting,
    site::Site,
};

const TICK: Duration = Duration::from_secs(1);
const RETRY_AFTER: Moment = 60;

pub async fn run(site: Arc<Site>) {
    let mut swept_at = 0;
    loop {
        if let Err(error) = tick(&site).await {
            tracing::error!("the scheduler could not reach the database: {error:#}");
        }
        let now = site.clock.now();
        if now - swept_at >= HOUR && sweep(&site, now).await.is_ok() {
            swept_at = now;
        }
        tokio::time::sleep(TICK).await;
    }
}

/// Does all that is due. One campaign's fault does not hold up the others.
pub async fn tick(site: &Site) -> Result<()> {
    let now = site.game_time().await?;
    let due = site.store.connect().await?.clocks_due(now).await?;
    for campaign in due {
        let advanced = async { Sitting::open(site, campaign).await?.close().await };
        if let Err(error) = advanced.await {
            tracing::error!("the clock of campaign {campaign} is stuck: {error:#}");
            site.store.connect().await?.schedule_clock(campaign, Some(now + RETRY_AFTER)).await?;
        }
    }
    let due = site.store.connect().await?.campaigns_with_business_due(now).await?;
    for campaign in due {
        let settled = async {
            let mut sitting = Sitting::open(site, campaign).await?;
            sitting.settle_business().await?;
            sitting.close().await
        };
        if let Err(error) = settled.await {
            tracing::error!("a vote, ruling or handover of campaign {campaign} is stuck: {error:#}");
        }
    }
    let due = site.store.connect().await?.campaigns_with_posts_due(now).await?;
    for campaign in due {
        let published = async {
            let mut db = site.store.begin().await?;
            let campaign = db.lock_campaign(campaign).await?;
            publishing::send_out_due(&mut db, &campaign, now).await?;
            db.commit().await
        };
        if let Err(error) = published.await {
            tracing::error!("a scheduled post of campaign {campaign} is stuck: {error:#}");
        }
    }
    Ok(())
}

async fn sweep(site: &Site, now: Moment) -> Result<()> {
    let mut db = site.store.connect().await?;
    db.delete_unused_images(now - UNUSED_IMAGE_LIFE).await?;
    db.delete_uploads_before(now - DAY).await?;
    db.delete_expired(now).await
}
