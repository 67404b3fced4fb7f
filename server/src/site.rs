//! What every request and job shares.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicI64, Ordering},
};

use anyhow::Result;
use galaxy_engine::kit::Moment;

use crate::{clock::Clock, moving::upload::Running, news::publishing, store::Store};

const BEAT_EVERY: Moment = 20;
/// A longer silence is an outage.
const LONGEST_SILENCE: Moment = 120;

#[derive(Debug)]
pub struct Site {
    pub store: Store,
    pub clock: Clock,
    /// The address that people use, where it is not the one in their requests.
    pub base_url: Option<String>,
    pub imports: Running,
    last_beat: AtomicI64,
    is_stopping: AtomicBool,
}

impl Site {
    /// Records any outage that has just ended, before a request or a job can act on the time.
    pub async fn start(store: Store, clock: Clock, base_url: Option<String>) -> Result<Arc<Self>> {
        let site = Self::beside_server(store, clock, base_url);
        site.beat(site.clock.now(), true).await?;
        publishing::index_missing(&site.store).await?;
        Ok(Arc::new(site))
    }

    /// For a command. It records no heartbeat, since players cannot reach it.
    pub fn beside_server(store: Store, clock: Clock, base_url: Option<String>) -> Self {
        Self {
            store,
            clock,
            base_url,
            imports: Running::default(),
            last_beat: AtomicI64::new(0),
            is_stopping: AtomicBool::new(false),
        }
    }

    /// The time, once any silence before it is on record. A machine that slept was down too.
    pub async fn game_time(&self) -> Result<Moment> {
        let now = self.clock.now();
        if now - self.last_beat.load(Ordering::Acquire) >= BEAT_EVERY {
            // A test clock jumps while the site is up.
            self.beat(now, matches!(self.clock, Clock::System)).await?;
        }
        Ok(now)
    }

    /// Ends the live streams, which would otherwise hold up a shutdown.
    pub fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::Relaxed)
    }

    async fn beat(&self, now: Moment, silence_is_outage: bool) -> Result<()> {
        let mut db = self.store.begin().await?;
        if let Some(last) = db.beat(now).await?.filter(|last| silence_is_outage && now - last > LONGEST_SILENCE) {
            tracing::info!("the site was down for {} minutes; that time costs no player anything", (now - last) / 60);
            db.add_outage(last..now).await?;
        }
        db.commit().await?;
        self.last_beat.store(now, Ordering::Release);
        Ok(())
    }
}
