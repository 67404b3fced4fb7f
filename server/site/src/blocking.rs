//! Locks, and work that is too slow for the async threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tokio::sync::Semaphore;

/// What these locks guard is whole between any two statements, so a panic spoils nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does slow work off the async threads, when it is its turn. The turn lasts as long as the work, even if the caller
/// leaves.
pub async fn aside<T: Send + 'static>(
    turns: &'static Semaphore,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let turn = turns.acquire().await?;
    Ok(tokio::task::spawn_blocking(move || (work(), turn)).await?.0)
}
