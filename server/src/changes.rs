//! Word that a campaign may have changed, for live pages and the page cache on every server.
//!
//! It says nothing of what changed, and may be lost: whoever waits on it also looks again by the clock.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;
use tokio::sync::watch;

use crate::{
    site::{Site, locked},
    store::presence::Hearing,
};

/// In place of a slug.
pub const EVERYTHING: &str = "*";
/// A busy campaign then costs the database a few words a second, not one for each commit.
const GATHER_FOR: Duration = Duration::from_millis(50);

#[derive(Debug, Default)]
pub struct Changes {
    /// By slug.
    watched: Mutex<HashMap<String, watch::Sender<()>>>,
    /// None where there are no other servers.
    untold: Mutex<Option<HashSet<String>>>,
}

impl Changes {
    pub fn watch(&self, slug: &str) -> watch::Receiver<()> {
        locked(&self.watched).entry(slug.to_owned()).or_default().subscribe()
    }

    /// After the change has been committed.
    pub fn announce(&self, slug: &str) {
        self.wake(slug);
        if let Some(untold) = locked(&self.untold).as_mut() {
            untold.insert(slug.to_owned());
        }
    }

    fn wake(&self, slug: &str) {
        let watched = locked(&self.watched);
        match slug {
            EVERYTHING => watched.values().for_each(|sender| sender.send_replace(())),
            _ => watched.get(slug).into_iter().for_each(|sender| sender.send_replace(())),
        }
    }

    pub fn forget_unwatched(&self) {
        locked(&self.watched).retain(|_, sender| sender.receiver_count() > 0);
    }
}

/// Passes word to and from the other servers of a PostgreSQL database.
pub async fn share(site: &Arc<Site>) -> Result<()> {
    let Some(hearing) = site.store.listen().await? else { return Ok(()) };
    *locked(&site.changes.untold) = Some(HashSet::new());
    tokio::spawn(hear(Arc::clone(site), hearing));
    tokio::spawn(tell(Arc::clone(site)));
    Ok(())
}

async fn hear(site: Arc<Site>, mut hearing: Hearing) {
    while !site.is_stopping() {
        match hearing.next().await {
            Ok(Some(slugs)) => slugs.split(' ').for_each(|slug| site.changes.wake(slug)),
            Ok(None) | Err(_) => {
                site.rest(Duration::from_secs(1)).await;
                site.changes.wake(EVERYTHING);
            }
        }
    }
}

async fn tell(site: Arc<Site>) {
    /// A word can have 8,000 bytes.
    const SLUGS_IN_A_WORD: usize = 100;
    while site.rest(GATHER_FOR).await {
        let slugs: Vec<String> = locked(&site.changes.untold).iter_mut().flat_map(HashSet::drain).collect();
        for some in slugs.chunks(SLUGS_IN_A_WORD) {
            if let Err(error) = site.store.tell_other_servers(&some.join(" ")).await {
                tracing::warn!("the other servers could not be told of a change: {error:#}");
            }
        }
    }
}
