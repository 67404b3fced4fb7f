//! Word that a campaign may have changed, for live pages and the page cache on every server.
//!
//! It says nothing of what changed, and may be lost: whoever waits on it also looks again by the clock.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use tokio::sync::watch;

use crate::blocking::locked;

/// In place of a slug.
pub const EVERYTHING: &str = "*";

#[derive(Debug, Default)]
pub struct Changes {
    /// By slug.
    watched: Mutex<HashMap<String, watch::Sender<()>>>,
    /// None where there are no other servers.
    pub(crate) untold: Mutex<Option<HashSet<String>>>,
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

    pub(crate) fn wake(&self, slug: &str) {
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
