//! Sends what is in the table of deliveries: at least once, in order for each target, and with back-off.

mod chat;
mod letters;
pub mod push;
mod webhook;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::Result;
use futures_util::{StreamExt, stream};
use galaxy_engine::kit::Moment;
use galaxy_model::limits::{BACK_OFF, LONGEST_RETRY_AFTER};
use galaxy_store::deliveries::{Channels, Delivery, Target};

use crate::{outbound::Fault, site::Site};

const LOOK_EVERY: Duration = Duration::from_secs(1);
const WEB_BATCH: i64 = 16;
/// Targets served at once.
const LANES: usize = 4;
/// Longer than a batch of requests can take, or one mail.
const LEASE: Moment = 15 * 60;

pub async fn run(site: Arc<Site>, channels: Channels) {
    loop {
        let was_busy = send_batch(&site, channels).await.unwrap_or_else(|error| {
            tracing::error!("deliveries are held up: {error:#}");
            false
        });
        if !site.rest(if was_busy { Duration::ZERO } else { LOOK_EVERY }).await {
            return;
        }
    }
}

/// Returns whether there was anything to send.
async fn send_batch(site: &Site, channels: Channels) -> Result<bool> {
    let (now, most) = (site.clock.now(), if channels == Channels::Web { WEB_BATCH } else { LANES as i64 });
    let claimed = site.store.connect().await?.claim_deliveries(channels, now, now + LEASE, most).await?;
    let mut queues = BTreeMap::<Target, Vec<Delivery>>::new();
    claimed.into_iter().for_each(|delivery| queues.entry(delivery.target.clone()).or_default().push(delivery));
    let sends: Vec<_> = queues.into_values().map(|queue| send_in_order(site, queue)).collect();
    let results: Vec<Result<()>> = stream::iter(sends).buffer_unordered(LANES).collect().await;
    let was_busy = !results.is_empty();
    results.into_iter().collect::<Result<()>>().map(|()| was_busy)
}

async fn send_in_order(site: &Site, queue: Vec<Delivery>) -> Result<()> {
    let mut resting = site.store.connect().await?.resting_until(&queue[0].target, &queue, site.clock.now()).await?;
    let mut leased_at = site.clock.now();
    for (place, delivery) in queue.iter().enumerate() {
        // After a slow mail, the rest need a new lease.
        if site.clock.now() - leased_at > 60 {
            leased_at = site.clock.now();
            for waiting in &queue[place..] {
                site.store.connect().await?.put_off_delivery(&waiting.key, leased_at + LEASE).await?;
            }
        }
        match resting.or(site.is_stopping().then(|| site.clock.now())) {
            Some(until) => site.store.connect().await?.put_off_delivery(&delivery.key, until).await?,
            None => resting = attempt(site, delivery).await?,
        }
    }
    Ok(())
}

/// Returns when the target is to be tried again, if it must rest.
async fn attempt(site: &Site, delivery: &Delivery) -> Result<Option<Moment>> {
    let (channel, outcome) = match &delivery.target {
        Target::Webhook(key) => ("webhook", webhook::send(site, delivery, key).await),
        Target::Device(key) => ("push", push::send(site, delivery, key).await),
        Target::User(_) | Target::Address(_) | Target::Subscriber(_) => ("mail", letters::send(site, delivery).await),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        tracing::error!(channel, "a delivery could not be prepared: {error:#}");
        Err(Fault::Passing("the site could not prepare it".to_owned(), None))
    });
    let (now, mut db) = (site.clock.now(), site.store.connect().await?);
    let (fault, next_try) = match (outcome, &delivery.target) {
        (Ok(()), _) => {
            site.metrics.count_delivery(channel, "done");
            return db.finish_delivery(&delivery.key).await.map(|()| None);
        }
        (Err(Fault::Gone(_)), Target::Device(key)) => return db.delete_device(key).await.map(|()| None),
        (Err(Fault::Gone(fault)), Target::Webhook(key)) => {
            webhook::give_up(&mut db, delivery, key, now).await?;
            (fault, None)
        }
        (Err(Fault::Gone(fault) | Fault::Lasting(fault)), _) => (fault, None),
        (Err(Fault::Passing(fault, asked)), _) => {
            let wait = usize::try_from(delivery.attempts).ok().and_then(|attempts| BACK_OFF.get(attempts));
            (fault, wait.map(|wait| now + asked.map_or(*wait, |asked| asked.clamp(1, LONGEST_RETRY_AFTER))))
        }
    };
    site.metrics.count_delivery(channel, if next_try.is_some() { "put-off" } else { "given-up" });
    tracing::warn!(channel, fault, will_retry = next_try.is_some(), "a delivery failed");
    db.fail_delivery(&delivery.key, now, &fault, next_try).await?;
    Ok(next_try)
}
