//! What every request and job shares.

use std::{
    sync::{
        Arc, RwLock,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::limits::{BOOKS_IN_MEMORY, CLOCK_SLACK};
use galaxy_store::Store;
use ipnet::IpNet;
use tokio::sync::watch;

use crate::{
    backup::schedule::Schedule,
    blog::publishing,
    changes::Changes,
    clock::Clock,
    games::Games,
    metrics::Metrics,
    outbound::{egress::Egress, mail::Mailer},
    rulebooks::book::Books,
    settings::Settings,
};

const ID_ORIGIN: &str = "id origin";
const BEAT_EVERY: Moment = 20;
/// A longer silence is an outage.
const LONGEST_SILENCE: Moment = 120;

/// What the operator has chosen.
pub struct Setup {
    /// The address that people use, where it is not the one in their requests.
    pub base_url: Option<String>,
    /// For links in mail, which must never come from a request: the base URL, or else the listening address.
    pub origin: String,
    pub trusted_proxies: Vec<IpNet>,
    /// It overrules the one that the owner has set.
    pub mailer: Option<Arc<Mailer>>,
    pub egress: Egress,
    pub backups: Option<Schedule>,
    pub metrics_token: Option<String>,
    /// For a request's head, or a form, to arrive.
    pub timeout: Duration,
}

/// It sends nothing, and makes no backups.
impl Default for Setup {
    fn default() -> Self {
        Self {
            base_url: None,
            origin: String::new(),
            trusted_proxies: Vec::new(),
            mailer: None,
            egress: Egress::new(Vec::new(), None),
            backups: None,
            metrics_token: None,
            timeout: Duration::from_secs(60),
        }
    }
}

pub struct Site {
    pub store: Store,
    pub clock: Clock,
    pub setup: Setup,
    pub changes: Changes,
    pub(crate) games: Games,
    pub books: Books,
    pub metrics: Metrics,
    pub(crate) settings: RwLock<Arc<Settings>>,
    last_beat: AtomicI64,
    is_stopping: watch::Sender<bool>,
}

impl Site {
    /// Records any outage that has just ended, before a request or a job can act on the time.
    pub async fn start(store: Store, clock: Clock, setup: Setup) -> Arc<Self> {
        let site = Self::new(store, clock, setup);
        let written = async {
            site.beat(site.clock.now(), true).await?;
            let mut db = site.store.begin().await?;
            publishing::index_missing(&mut db).await?;
            if let Some(url) = &site.setup.base_url {
                db.site_key(ID_ORIGIN, || url.clone()).await?;
            }
            db.commit().await
        };
        // On a full disk the site can still be read. Nothing is played until a heartbeat has been written.
        if let Err(error) = written.await {
            tracing::error!("the database cannot be written: {error:#}");
        }
        if let Err(error) = site.read_settings().await {
            tracing::error!("the owner's settings cannot be read: {error:#}");
        }
        Arc::new(site)
    }

    /// What the ids in feeds and calendars are made from: the first address that the site was known to have.
    pub async fn id_origin(&self, present: &str) -> Result<String> {
        Ok(self.store.connect().await?.stored_site_key(ID_ORIGIN).await?.unwrap_or_else(|| present.to_owned()))
    }

    /// For an address that a host has used. Anyone else's `Host` header could be anything.
    pub async fn learn_origin(&self, origin: &str) -> Result<()> {
        self.store.connect().await?.site_key(ID_ORIGIN, || origin.to_owned()).await.map(drop)
    }

    /// For a command. It records no heartbeat, since players cannot reach it.
    pub fn beside_server(store: Store) -> Self {
        Self::new(store, Clock::System, Setup::default())
    }

    fn new(store: Store, clock: Clock, setup: Setup) -> Self {
        Self {
            store,
            clock,
            setup,
            changes: Changes::default(),
            games: Games::default(),
            books: Books::new(BOOKS_IN_MEMORY),
            metrics: Metrics::default(),
            settings: RwLock::default(),
            last_beat: AtomicI64::new(0),
            is_stopping: watch::Sender::new(false),
        }
    }

    /// The time, once any silence before it is on record. A machine that slept was down too.
    pub async fn game_time(&self) -> Result<Moment> {
        let now = self.clock.now();
        if (now - self.last_beat.load(Ordering::Acquire)).abs() >= BEAT_EVERY {
            // A test clock jumps while the site is up.
            self.beat(now, matches!(self.clock, Clock::System) || self.last_beat.load(Ordering::Acquire) == 0).await?;
        }
        Ok(now)
    }

    pub fn stop(&self) {
        self.is_stopping.send_replace(true);
    }

    pub fn is_stopping(&self) -> bool {
        *self.is_stopping.borrow()
    }

    pub async fn stopped(&self) {
        let _never_closed = self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await.is_ok();
    }

    /// Waits, and returns whether the site is still running.
    pub async fn rest(&self, time: Duration) -> bool {
        tokio::time::timeout(time, self.stopped()).await.is_err()
    }

    async fn beat(&self, now: Moment, silence_is_outage: bool) -> Result<()> {
        // One statement, so that a server which freezes here holds no lock that every campaign needs.
        if self.store.connect().await?.beat_if_steady(now, now - LONGEST_SILENCE..now + CLOCK_SLACK).await? {
            self.last_beat.store(now, Ordering::Release);
            return Ok(());
        }
        let mut db = self.store.begin().await?;
        let last = db.beat(now).await?;
        if let Some(last) = last.filter(|last| last - now > CLOCK_SLACK) {
            tracing::warn!("the clock has gone back by {} hours; every campaign returns to today", (last - now) / 3600);
            db.turn_back(last, now).await?;
        }
        if let Some(last) = last.filter(|last| silence_is_outage && now - last > LONGEST_SILENCE) {
            tracing::info!("the site was down for {} minutes; that time costs no player anything", (now - last) / 60);
            db.add_outage(None, last..now).await?;
        }
        db.commit().await?;
        self.last_beat.store(now, Ordering::Release);
        Ok(())
    }
}
