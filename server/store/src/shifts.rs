//! Long work as many short transactions, so that other writers get their turns.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::{Db, Store};

const SHIFT: Duration = Duration::from_millis(200);
/// A writer that waits for SQLite's lock looks again at least every 100 ms.
const REST: Duration = Duration::from_millis(110);

/// Dropping it undoes only the present shift.
pub struct Shifts<'a> {
    store: &'a Store,
    open: Option<(Db, Instant)>,
    /// How long the lock has been held since the last rest, by transactions that are over.
    worked: Duration,
}

impl<'a> Shifts<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, open: None, worked: Duration::ZERO }
    }

    /// A transaction for the next small step. The steps before it may have been committed.
    pub async fn db(&mut self) -> Result<&mut Db> {
        if self.worked + self.open.as_ref().map_or(Duration::ZERO, |(_, began)| began.elapsed()) >= SHIFT {
            self.pause().await?;
            self.worked = Duration::ZERO;
            tokio::time::sleep(REST).await;
        }
        let open = match self.open.take() {
            Some(open) => open,
            None => (self.store.begin().await?, Instant::now()),
        };
        Ok(&mut self.open.insert(open).0)
    }

    /// Commits, before work that needs no lock.
    pub async fn pause(&mut self) -> Result<()> {
        if let Some((db, began)) = self.open.take() {
            db.commit().await?;
            self.worked += began.elapsed();
        }
        Ok(())
    }

    pub async fn finish(mut self) -> Result<()> {
        self.pause().await
    }
}
