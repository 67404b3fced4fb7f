//! How the servers of one database know of each other.

use std::fs::{File, TryLockError};

use anyhow::{Context, Result};
use sqlx::{SqlitePool, postgres::PgListener};

use crate::{Pools, Store, db::params};

const CHANNEL: &str = "galaxy_changes";

fn lock_file(pool: &SqlitePool) -> Result<File> {
    let path = pool.connect_options().get_filename().with_added_extension("lock");
    File::options().create(true).append(true).open(&path).with_context(|| format!("cannot open {}", path.display()))
}

/// Hears what other servers have changed.
pub struct Hearing(PgListener);

impl Hearing {
    /// None when the connection was lost, and words may have been missed.
    pub async fn next(&mut self) -> Result<Option<String>> {
        Ok(self.0.try_recv().await?.map(|heard| heard.payload().to_owned()))
    }
}

impl Store {
    /// Held while serving. On PostgreSQL a server's connections show that it is there.
    pub fn mark_served(&self) -> Result<Option<File>> {
        let Pools::Sqlite(pool, _) = &self.pools else { return Ok(None) };
        let file = lock_file(pool)?;
        file.lock_shared()?;
        Ok(Some(file))
    }

    pub async fn is_served(&self) -> Result<bool> {
        if let Pools::Sqlite(pool, _) = &self.pools {
            return Ok(matches!(lock_file(pool)?.try_lock(), Err(TryLockError::WouldBlock)));
        }
        let sql =
            "SELECT COUNT(*) AS n FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1";
        Ok(self.connect().await?.number(sql, params![CHANNEL]).await? > 0)
    }

    /// None on SQLite, which has one server.
    pub async fn listen(&self) -> Result<Option<Hearing>> {
        let Pools::Postgres(pool) = &self.pools else { return Ok(None) };
        let options = pool.connect_options().as_ref().clone().application_name(CHANNEL);
        let own_pool = sqlx::postgres::PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
        let mut listener = PgListener::connect_with(&own_pool.connect_with(options).await?).await?;
        // It would otherwise connect again and again, with no pause.
        listener.eager_reconnect(false);
        listener.listen(CHANNEL).await?;
        Ok(Some(Hearing(listener)))
    }

    pub async fn tell_other_servers(&self, word: &str) -> Result<()> {
        self.connect().await?.run("SELECT pg_notify($1, $2)", params![CHANNEL, word]).await.map(drop)
    }
}
