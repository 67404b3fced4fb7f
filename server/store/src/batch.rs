//! SQLite's one writer. Those who wait for it share a transaction, and so one write to the disk.
//!
//! Each works in a savepoint, so it can roll back alone. None is told that it has committed before the whole has.
//! A writer sees the work of those before it, so one that only finds its work already done must still commit.

use std::{io, sync::Arc};

use anyhow::{Context, Result};
use sqlx::{Executor, Sqlite, SqliteConnection, SqlitePool, Transaction};
use tokio::sync::{Mutex, OwnedMutexGuard, oneshot};

struct Batch {
    transaction: Transaction<'static, Sqlite>,
    /// Those whose work is in it. Dropping the batch undoes that, and tells them so.
    members: Vec<oneshot::Sender<Result<(), String>>>,
    /// False while a member is at work. One that was cut off leaves it so, and the next comer rolls its work back.
    is_tidy: bool,
}

type Slot = OwnedMutexGuard<Option<Batch>>;

#[derive(Clone)]
pub struct Writer {
    /// Of one connection.
    pub(crate) pool: SqlitePool,
    /// The lock is fair, so writers queue in order and do not poll.
    open: Arc<Mutex<Option<Batch>>>,
}

/// One writer's part of a batch. Dropping it undoes that part alone.
pub(crate) struct Savepoint(Slot);

/// Some faults, such as a full disk, make SQLite roll the whole transaction back. The savepoint is then gone too.
async fn tidy(slot: &mut Slot) {
    if let Some(mut batch) = slot.take_if(|batch| !batch.is_tidy)
        && batch.transaction.execute("ROLLBACK TO member").await.is_ok()
    {
        **slot = Some(Batch { is_tidy: true, ..batch });
    }
}

/// It waits behind all who are in the queue when the batch begins, so they join it.
async fn close(open: Arc<Mutex<Option<Batch>>>) {
    let mut slot = open.lock_owned().await;
    tidy(&mut slot).await;
    let Some(Batch { transaction, members, .. }) = slot.take() else { return };
    let outcome = transaction.commit().await.map_err(|error| error.to_string());
    for member in members {
        let _gone = member.send(outcome.clone());
    }
}

impl Writer {
    pub(crate) fn new(pool: SqlitePool) -> Self {
        Self { pool, open: Arc::default() }
    }

    pub(crate) async fn begin(&self) -> Result<Savepoint> {
        // In a task of its own, so that a caller who gives up cannot leave a batch half begun or half tidied.
        tokio::spawn(self.clone().join()).await?
    }

    async fn join(self) -> Result<Savepoint> {
        let mut slot = Arc::clone(&self.open).lock_owned().await;
        tidy(&mut slot).await;
        let mut batch = match slot.take() {
            Some(batch) => batch,
            None => {
                // A deferred transaction that reads and then writes can fail without waiting its turn.
                let transaction = self.pool.begin_with("BEGIN IMMEDIATE; SAVEPOINT member").await?;
                tokio::spawn(close(self.open));
                Batch { transaction, members: Vec::new(), is_tidy: true }
            }
        };
        batch.is_tidy = false;
        *slot = Some(batch);
        Ok(Savepoint(slot))
    }
}

impl Savepoint {
    pub(crate) fn connection(&mut self) -> Result<&mut SqliteConnection> {
        Ok(&mut self.0.as_mut().context("the transaction is over")?.transaction)
    }

    /// Returns once the batch is on disk.
    pub(crate) async fn commit(mut self) -> Result<()> {
        // The next member's savepoint is made in the same trip to SQLite's thread.
        self.connection()?.execute("RELEASE member; SAVEPOINT member").await?;
        let (member, outcome) = oneshot::channel();
        if let Some(batch) = self.0.as_mut() {
            batch.members.push(member);
            batch.is_tidy = true;
        }
        drop(self);
        let outcome = outcome.await.unwrap_or_else(|_| Err("the database rolled the transaction back".to_owned()));
        // Callers know the database's faults by their type.
        Ok(outcome.map_err(|fault| sqlx::Error::Io(io::Error::other(fault)))?)
    }
}
