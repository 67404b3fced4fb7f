//! Runs each campaign's clock and all else that falls due. What is due is a row in the database, so a restart
//! loses nothing; each job takes its campaign's lock and then looks again, so two servers double nothing.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::CampaignId;
use galaxy_store::{campaigns::Damaged, jobs::Job};

use super::damage;
use crate::{
    blog::publishing,
    campaigns::{due_work::settle_due_work, duties},
    play::{self, notify::remind_players, settle_and_commit},
    site::Site,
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

pub struct Scheduler {
    site: Arc<Site>,
    /// When each campaign's work last failed.
    failed_at: HashMap<CampaignId, Moment>,
}

impl Scheduler {
    pub fn new(site: Arc<Site>) -> Self {
        Self { site, failed_at: HashMap::new() }
    }

    pub async fn run(mut self) {
        while self.site.rest(TICK).await {
            self.tick_or_log().await;
            self.site.changes.forget_unwatched();
        }
    }

    pub async fn tick_or_log(&mut self) {
        if let Err(error) = self.tick().await {
            tracing::error!("the scheduler could not reach the database: {error:#}");
        }
    }

    /// Does all that is due. One campaign's fault does not hold up the others.
    async fn tick(&mut self) -> Result<()> {
        let (site, now) = (&self.site, self.site.game_time().await?);
        self.failed_at.retain(|_, at| (0..RETRY_AFTER).contains(&(now - *at)));
        for work in [Work::Job(Job::Clock), Work::Business, Work::Posts, Work::Job(Job::Reminder)] {
            let mut db = site.store.connect().await?;
            let mut due = match work {
                Work::Job(job) => db.jobs_due(job, now).await?,
                Work::Business => db.campaigns_with_work_due(now).await?,
                Work::Posts => db.campaigns_with_posts_due(now).await?,
            };
            drop(db);
            due.retain(|campaign| !self.failed_at.contains_key(campaign));
            for campaign in due.into_iter().take_while(|_| !site.is_stopping()) {
                // In a task of its own, a panic ends only this job.
                let outcome = tokio::spawn(carry_out(Arc::clone(site), work, campaign)).await;
                let panicked = |_| Err(Damaged { campaign, cause: "the referee failed on it".to_owned() }.into());
                if let Err(error) = outcome.unwrap_or_else(panicked) {
                    tracing::error!(campaign = campaign.stored(), ?work, "what is due is stuck: {error:#}");
                    damage::report(site, &error).await;
                    self.failed_at.insert(campaign, now);
                }
            }
        }
        Ok(())
    }
}

async fn carry_out(site: Arc<Site>, work: Work, campaign: CampaignId) -> Result<()> {
    let mut tx = play::begin(&site, campaign).await?;
    match work {
        Work::Job(Job::Clock) => {
            tx.wind_clock();
            settle_due_work(&mut tx).await?;
        }
        Work::Job(Job::Reminder) => remind_players(&mut tx).await?,
        Work::Business => settle_due_work(&mut tx).await?,
        Work::Posts => publishing::send_out_due(&mut tx.db, &tx.campaign, tx.now).await?,
    }
    let slug = tx.campaign.slug.clone();
    settle_and_commit(tx).await?;
    site.changes.announce(&slug);
    duties::call_or_log(&site, &slug, None).await;
    Ok(())
}
