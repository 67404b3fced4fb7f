//! The tables' version, and bringing it up to date.

use anyhow::{Context, Result, ensure};
use sqlx::migrate::Migrator;

use crate::{
    Db, Pools, Store,
    db::{Link, params},
};

static SQLITE: Migrator = sqlx::migrate!("../../migrations/sqlite");
static POSTGRES: Migrator = sqlx::migrate!("../../migrations/postgres");

/// The number of the last migration.
pub fn latest() -> i64 {
    POSTGRES.iter().map(|migration| migration.version).max().unwrap_or(0)
}

/// Every table that the site has ever had, each after those that it refers to.
pub(crate) fn table_names() -> impl Iterator<Item = &'static str> {
    let lines = POSTGRES.iter().flat_map(|migration| migration.sql.as_str().lines());
    lines.filter_map(|line| line.strip_prefix("CREATE TABLE ")?.split(' ').next())
}

impl Db {
    /// 0 for a database that has never held a site.
    pub async fn schema(&mut self) -> Result<i64> {
        let sql = match self.is_sqlite() {
            true => "SELECT COUNT(*) AS n FROM sqlite_master WHERE name = '_sqlx_migrations'",
            false => "SELECT COUNT(to_regclass('_sqlx_migrations')) AS n",
        };
        if self.number(sql, params![]).await? == 0 {
            return Ok(0);
        }
        self.number("SELECT COALESCE(MAX(version), 0) AS n FROM _sqlx_migrations", params![]).await
    }

    pub async fn migrate_to(&mut self, schema: i64) -> Result<()> {
        if !self.is_sqlite() {
            let encoding: Option<String> =
                self.first("SHOW server_encoding", params![], |row| row.get("server_encoding")).await?;
            ensure!(
                matches!(encoding.as_deref(), Some("UTF8" | "SQL_ASCII")),
                "the database's encoding is {}, which cannot hold every letter. Make one with `createdb -E UTF8 -T \
                 template0`; `galaxy backup` and `galaxy restore --moving` bring a site across",
                encoding.unwrap_or_default()
            );
        }
        let migrated = match self.link().await?.0 {
            Link::Sqlite(connection) => SQLITE.run_direct(Some(schema), connection, false).await,
            Link::Postgres(connection) => POSTGRES.run_direct(Some(schema), connection, false).await,
        };
        migrated.context("cannot bring the database up to date")
    }
}

impl Store {
    /// Refuses a database that a later version has written.
    pub async fn known_schema(&self) -> Result<i64> {
        let (schema, latest) = (self.connect().await?.schema().await?, latest());
        ensure!(
            schema <= latest,
            "the database is from a newer version of Galaxy: its schema is {schema}, and this version reads up to \
             {latest}. It has not been changed. Run the newer version, or restore the backup that was made before the \
             upgrade"
        );
        Ok(schema)
    }

    pub async fn migrate(&self) -> Result<()> {
        let is_behind = self.known_schema().await? < latest();
        self.connect().await?.migrate_to(latest()).await?;
        // A connection that has read the old tables would prepare `SELECT *` with their old columns.
        if let (Pools::Sqlite(readers, writer), true) = (&self.pools, is_behind) {
            for pool in [readers, &writer.pool] {
                let all = futures_util::future::try_join_all(
                    (0..pool.options().get_max_connections()).map(|_| pool.acquire()),
                )
                .await?;
                for connection in all {
                    connection.close().await?;
                }
            }
        }
        Ok(())
    }
}
