//! Runs each campaign's clock and all else that falls due. What is due is a row in the database, so a restart
//! loses nothing; each job takes its campaign's lock and then looks again, so two servers double nothing.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use galaxy_engine::kit::{HOUR, Moment};

use crate::{
    limits::{DAY, PRACTICE_LIFE, UNUSED_IMAGE_LIFE},
    news::publishing,
    play::Sitting,
    site::Site,
    store::jobs::Job,
};

const TICK: Duration = Duration::from_secs(1);
const RETRY_AFTER: Moment = 60;

#[derive(Clone, Copy, Debug)]
enum Work {
    Job(Job),
    /// Votes, rulings and handovers.
    Business,
    Posts,
}

pub async fn run(site: Arc<Site>) {
    let mut swept_at = 0;
    loop {
        tick_or_log(&site).await;
        site.pages.forget_old();
        site.changes.forget_unwatched();
        let now = site.clock.now();
        if now - swept_at >= HOUR && sweep(&site, now).await.is_ok() {
            swept_at = now;
        }
        if !site.rest(TICK).await {
            return;
        }
    }
}

pub async fn tick_or_log(site: &Site) {
    if let Err(error) = tick(site).await {
        tracing::error!("the scheduler could not reach the database: {error:#}");
    }
}

/// Does all that is due. One campaign's fault does not hold up the others.
async fn tick(site: &Site) -> Result<()> {
    let now = site.game_time().await?;
    for work in [Work::Job(Job::Clock), Work::Business, Work::Posts, Work::Job(Job::Reminder)] {
        let mut db = site.store.connect().await?;
        let due = match work {
            Work::Job(job) => db.jobs_due(job, now).await?,
            Work::Business => db.campaigns_with_business_due(now).await?,
            Work::Posts => db.campaigns_with_posts_due(now).await?,
        };
        drop(db);
        for campaign in due.into_iter().take_while(|_| !site.is_stopping()) {
            if let Err(error) = carry_out(site, work, campaign).await {
                tracing::error!(campaign, ?work, "what is due is stuck: {error:#}");
                if let Work::Job(job) = work {
                    site.store.connect().await?.schedule(job, campaign, Some(now + RETRY_AFTER)).await?;
                }
            }
        }
    }
    Ok(())
}

async fn carry_out(site: &Site, work: Work, campaign: i64) -> Result<()> {
    let mut sitting = Sitting::open(site, campaign).await?;
    match work {
        Work::Job(Job::Clock) => sitting.wind_clock(),
        Work::Job(Job::Reminder) => sitting.remind_players().await?,
        Work::Business => sitting.settle_business().await?,
        Work::Posts => publishing::send_out_due(&mut sitting.db, &sitting.campaign, sitting.now).await?,
    }
    let slug = sitting.campaign.slug.clone();
    sitting.close().await?;
    site.changes.announce(&slug);
    Ok(())
}

async fn sweep(site: &Site, now: Moment) -> Result<()> {
    let mut db = site.store.connect().await?;
    db.delete_unused_images(now - UNUSED_IMAGE_LIFE).await?;
    db.delete_uploads_before(now - DAY).await?;
    db.delete_practice_idle_since(now - PRACTICE_LIFE).await?;
    db.delete_expired(now).await
}
