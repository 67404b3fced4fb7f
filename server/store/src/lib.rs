//! All of the SQL. Each file adds the queries of one subject to `Db`.

pub mod accounts;
pub mod acts;
pub mod api;
pub mod batch;
pub mod calendar;
pub mod campaigns;
mod cards;
mod chat;
pub mod comments;
mod db;
pub mod deliveries;
pub mod diplomacy;
pub mod disputes;
mod duties;
pub mod editions;
pub mod games;
pub mod images;
pub mod imports;
pub mod inbox;
pub mod jobs;
pub mod notices;
pub mod people;
pub mod personal;
pub mod polls;
pub mod posts;
pub mod presence;
pub mod questions;
pub mod recovery;
pub mod revisions;
pub mod rulebook_versions;
pub mod schema;
pub mod script_drafts;
pub mod search;
pub mod seats;
pub mod seed;
pub mod shifts;
pub mod site_settings;
pub mod studies;
pub mod subscriptions;
pub mod tables;
pub mod tips;
pub mod tokens;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use galaxy_engine::catalog::Catalog;
use sqlx::{
    Executor, PgPool, SqlitePool,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use crate::{batch::Writer, db::Connection};

pub use self::db::Db;

const PATIENCE: Duration = Duration::from_secs(30);
const CONNECTIONS: u32 = 16;
const FRESH: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Store {
    pub pools: Pools,
    pub catalog: Catalog,
}

#[derive(Clone)]
pub enum Pools {
    /// For reading and single statements, and for transactions.
    Sqlite(SqlitePool, Writer),
    Postgres(PgPool),
}

/// Which rows of a long list to fetch.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub limit: i64,
    pub offset: i64,
}

impl Window {
    pub fn first(limit: i64) -> Self {
        Self { limit, offset: 0 }
    }
}

impl Store {
    /// Opens the database at `url`, or else SQLite in `folder`.
    pub async fn unmigrated(url: Option<&str>, folder: &Path, catalog: Catalog) -> Result<Self> {
        let pools = match url {
            Some(url) if url.starts_with("postgres:") || url.starts_with("postgresql:") => Self::postgres(url).await,
            Some(url) if url.starts_with("sqlite:") => {
                Self::sqlite(url.parse().context("the SQLite URL cannot be read")?).await
            }
            Some(_) => bail!("the database URL must start with postgres:// or sqlite:"),
            None => {
                create_private(folder)
                    .with_context(|| format!("cannot create the data folder {}", folder.display()))?;
                Self::sqlite(SqliteConnectOptions::new().filename(Self::file_in(folder))).await
            }
        };
        Ok(Self { pools: pools?, catalog })
    }

    /// The file that a `sqlite:` URL names.
    pub fn file_at(url: &str) -> Option<PathBuf> {
        let options: SqliteConnectOptions = url.starts_with("sqlite:").then(|| url.parse().ok())??;
        Some(options.get_filename().to_owned())
    }

    /// Where a SQLite database is kept.
    pub fn folder(&self) -> Option<PathBuf> {
        let Pools::Sqlite(pool, _) = &self.pools else { return None };
        pool.connect_options().get_filename().parent().map(Path::to_owned)
    }

    pub fn file_in(folder: &Path) -> PathBuf {
        folder.join("galaxy.db")
    }

    async fn sqlite(options: SqliteConnectOptions) -> Result<Pools> {
        let file = options.get_filename().display().to_string();
        let options = options
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(PATIENCE);
        let pool = |most| SqlitePoolOptions::new().max_connections(most).test_before_acquire(false);
        let readers =
            pool(CONNECTIONS).connect_with(options.clone()).await.with_context(|| format!("cannot open {file}"))?;
        Ok(Pools::Sqlite(readers, Writer::new(pool(1).connect_lazy_with(options))))
    }

    async fn postgres(url: &str) -> Result<Pools> {
        // The URL may hold a password, so errors leave it out.
        let options: PgConnectOptions = url.parse().ok().context("the PostgreSQL URL cannot be read")?;
        // A frozen server loses its locks. These are set once connected, since PgBouncer refuses unknown start-up
        // settings.
        const LIMITS: &str = "SET idle_in_transaction_session_timeout = '10s'; SET tcp_user_timeout = '10s'";
        let pool = PgPoolOptions::new()
            .max_connections(CONNECTIONS)
            // A trip to the database each time would double the cost of a short query. One that has rested is tested.
            .test_before_acquire(false)
            .before_acquire(|connection, use_| {
                Box::pin(async move { Ok(use_.idle_for < FRESH || sqlx::Connection::ping(connection).await.is_ok()) })
            })
            .after_connect(|connection, _| Box::pin(async move { connection.execute(LIMITS).await.map(drop) }))
            .connect_with(options.extra_float_digits(None))
            .await
            .context("cannot connect to PostgreSQL")?;
        Ok(Pools::Postgres(pool))
    }

    pub async fn connect(&self) -> Result<Db> {
        Ok(Db { connection: Some(self.connection().await?), store: self.clone() })
    }

    pub async fn begin(&self) -> Result<Db> {
        let mut db = Db { connection: None, store: self.clone() };
        db.begin().await?;
        Ok(db)
    }

    async fn connection(&self) -> Result<Connection> {
        Ok(match &self.pools {
            Pools::Sqlite(pool, _) => Connection::Sqlite(pool.acquire().await?),
            Pools::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
        })
    }

    /// For reading: it sees the database as it was at one instant, and holds up no writer.
    pub async fn snapshot(&self) -> Result<Db> {
        let connection = match &self.pools {
            Pools::Sqlite(pool, _) => Connection::SqliteSnapshot(pool.begin().await?),
            Pools::Postgres(pool) => {
                // A backup may pause over a slow disk, and holds no lock that a writer needs.
                let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL \
                             idle_in_transaction_session_timeout = '1h'; SET LOCAL tcp_user_timeout = 0";
                Connection::PostgresTransaction(pool.begin_with(begin).await?)
            }
        };
        Ok(Db { connection: Some(connection), store: self.clone() })
    }

    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite(readers, writer) => {
                writer.pool.close().await;
                readers.close().await
            }
            Pools::Postgres(pool) => pool.close().await,
        }
    }
}

/// The database holds every empire's secrets, so a new folder is for its user alone.
pub fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
