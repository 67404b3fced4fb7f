//! One connection type over SQLite and PostgreSQL, so that each query is written once.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{catalog::Catalog, game::Game, kit::seat::Seat};
use galaxy_model::ids::{CampaignId, EntrantId, PostId, UserId};
use jiff::civil::Date;
use sqlx::{
    AssertSqlSafe, Column, Postgres, Row as _, SqlSafeStr, Sqlite, Transaction, pool::PoolConnection, postgres::PgRow,
    sqlite::SqliteRow,
};

use crate::{Pools, Store, batch::Savepoint};

/// A connection, or a transaction that is rolled back unless it is committed.
pub struct Db {
    /// None after a commit, until it is next used.
    pub(crate) connection: Option<Connection>,
    pub(crate) store: Store,
}

pub(crate) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    SqliteSnapshot(Transaction<'static, Sqlite>),
    SqliteTransaction(Savepoint),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

pub(crate) enum Link<'a> {
    Sqlite(&'a mut sqlx::SqliteConnection),
    Postgres(&'a mut sqlx::PgConnection),
}

/// What a column can be read as.
pub(crate) trait FromColumn: Sized {
    fn read(row: &Row<'_>, column: &str) -> Result<Self>;
}

macro_rules! plain_columns {
    ($($type:ty),+) => {$(
        impl FromColumn for $type {
            fn read(row: &Row<'_>, column: &str) -> Result<Self> {
                Ok(match &row.cells {
                    Cells::Sqlite(row) => row.try_get(column)?,
                    Cells::Postgres(row) => row.try_get(column)?,
                })
            }
        }
    )+};
}

plain_columns!(i64, String, Vec<u8>, Option<i64>, Option<String>, Option<Vec<u8>>);

macro_rules! id_columns {
    ($($id:ty),+) => {$(
        impl FromColumn for $id {
            fn read(row: &Row<'_>, column: &str) -> Result<Self> {
                row.get(column).map(Self::from_stored)
            }
        }

        impl FromColumn for Option<$id> {
            fn read(row: &Row<'_>, column: &str) -> Result<Self> {
                Ok(row.get::<Option<i64>>(column)?.map(<$id>::from_stored))
            }
        }

        impl From<$id> for Param {
            fn from(id: $id) -> Self {
                Some(id).into()
            }
        }

        impl From<Option<$id>> for Param {
            fn from(id: Option<$id>) -> Self {
                Self::Int(id.map(<$id>::stored))
            }
        }
    )+};
}

id_columns!(CampaignId, UserId, EntrantId, PostId);

/// Columns are integers, text or bytes, which both databases treat alike.
#[derive(PartialEq)]
pub(crate) enum Param {
    Int(Option<i64>),
    Text(Option<String>),
    Bytes(Vec<u8>),
}

impl From<Vec<u8>> for Param {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes)
    }
}

impl From<i64> for Param {
    fn from(value: i64) -> Self {
        Self::Int(Some(value))
    }
}

impl From<Option<i64>> for Param {
    fn from(value: Option<i64>) -> Self {
        Self::Int(value)
    }
}

impl From<bool> for Param {
    fn from(value: bool) -> Self {
        i64::from(value).into()
    }
}

impl From<Option<&str>> for Param {
    fn from(value: Option<&str>) -> Self {
        // PostgreSQL cannot store a NUL.
        Self::Text(value.map(|text| text.replace('\0', "\u{FFFD}")))
    }
}

impl From<&str> for Param {
    fn from(value: &str) -> Self {
        Some(value).into()
    }
}

impl From<&String> for Param {
    fn from(value: &String) -> Self {
        value.as_str().into()
    }
}

impl From<Option<Seat>> for Param {
    fn from(seat: Option<Seat>) -> Self {
        Self::Int(seat.map(|seat| seat.0.into()))
    }
}

impl From<Seat> for Param {
    fn from(seat: Seat) -> Self {
        Some(seat).into()
    }
}

impl From<Date> for Param {
    fn from(date: Date) -> Self {
        Self::Text(Some(date.to_string()))
    }
}

macro_rules! params {
    ($($value:expr),* $(,)?) => { vec![$($crate::db::Param::from($value)),*] };
}
pub(crate) use params;

pub(crate) struct Row<'a> {
    pub(crate) cells: Cells,
    pub(crate) catalog: &'a Catalog,
}

pub(crate) enum Cells {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row<'_> {
    pub fn game(&self) -> Result<Arc<Game>> {
        let id: String = self.get("ruleset")?;
        self.catalog.find(&id).cloned().with_context(|| format!("this version has no ruleset {id}"))
    }

    pub fn get<T: FromColumn>(&self, column: &str) -> Result<T> {
        T::read(self, column)
    }

    pub fn names(&self) -> Vec<&str> {
        match &self.cells {
            Cells::Sqlite(row) => row.columns().iter().map(Column::name).collect(),
            Cells::Postgres(row) => row.columns().iter().map(Column::name).collect(),
        }
    }

    pub fn flag(&self, column: &str) -> Result<bool> {
        Ok(self.get::<i64>(column)? != 0)
    }

    pub fn date(&self, column: &str) -> Result<Date> {
        Ok(self.get::<String>(column)?.parse()?)
    }

    pub fn maybe_seat(&self, column: &str) -> Result<Option<Seat>> {
        Ok(self.get::<Option<i64>>(column)?.map(u8::try_from).transpose()?.map(Seat))
    }

    pub fn seat(&self, column: &str) -> Result<Seat> {
        self.maybe_seat(column)?.context("a seat is missing")
    }

    pub fn json<T: serde::de::DeserializeOwned>(&self, column: &str) -> Result<T> {
        // Serde's own message could quote a secret.
        serde_json::from_str(&self.get::<String>(column)?)
            .ok()
            .with_context(|| format!("the stored {column} cannot be read"))
    }
}

macro_rules! bound {
    ($sql:expr, $params:expr) => {
        $params.into_iter().fold(sqlx::query($sql), |query, param| match param {
            Param::Int(value) => query.bind(value),
            Param::Text(value) => query.bind(value),
            Param::Bytes(value) => query.bind(value),
        })
    };
}

macro_rules! on_either {
    ($db:expr, |$connection:ident, $row:pat_param| $body:expr) => {
        match $db.link().await? {
            ($crate::db::Link::Sqlite($connection), catalog) => {
                let $row = |row| Row { cells: $crate::db::Cells::Sqlite(row), catalog };
                $body
            }
            ($crate::db::Link::Postgres($connection), catalog) => {
                let $row = |row| Row { cells: $crate::db::Cells::Postgres(row), catalog };
                $body
            }
        }
    };
}

pub(crate) use on_either;

impl Db {
    /// The games that stored rows can name.
    pub fn catalog(&self) -> &Catalog {
        &self.store.catalog
    }

    /// For the few queries that cannot be written once.
    pub(crate) fn is_sqlite(&self) -> bool {
        matches!(self.store.pools, Pools::Sqlite(..))
    }

    pub fn is_transaction(&self) -> bool {
        !matches!(self.connection, None | Some(Connection::Sqlite(_) | Connection::Postgres(_)))
    }

    pub(crate) async fn link(&mut self) -> Result<(Link<'_>, &Catalog)> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.store.connection().await?,
        };
        let link = match self.connection.insert(connection) {
            Connection::Sqlite(connection) => Link::Sqlite(connection),
            Connection::SqliteSnapshot(transaction) => Link::Sqlite(transaction),
            Connection::SqliteTransaction(savepoint) => Link::Sqlite(savepoint.connection()?),
            Connection::Postgres(connection) => Link::Postgres(connection),
            Connection::PostgresTransaction(transaction) => Link::Postgres(transaction),
        };
        Ok((link, &self.store.catalog))
    }

    /// Makes it a transaction, unless it is one.
    pub async fn begin(&mut self) -> Result<()> {
        if self.is_transaction() {
            return Ok(());
        }
        // Given back first: nobody holds one connection while waiting for another.
        self.connection = None;
        self.connection = Some(match &self.store.pools {
            Pools::Sqlite(_, writer) => Connection::SqliteTransaction(writer.begin().await?),
            Pools::Postgres(pool) => Connection::PostgresTransaction(pool.begin().await?),
        });
        Ok(())
    }

    /// `into` is a table and its columns. Rows go in runs of a few fixed lengths, so that few statements are prepared.
    pub(crate) async fn insert(&mut self, into: &str, mut rows: Vec<Vec<Param>>) -> Result<()> {
        while let Some(width) = rows.first().map(Vec::len) {
            let length = 1 << rows.len().ilog2().min(5);
            let tuple =
                |row: usize| (1..=width).map(|cell| format!("${}", row * width + cell)).collect::<Vec<_>>().join(", ");
            let sql =
                format!("INSERT INTO {into} VALUES ({})", (0..length).map(tuple).collect::<Vec<_>>().join("), ("));
            self.run(AssertSqlSafe(sql), rows.drain(..length).flatten().collect()).await?;
        }
        Ok(())
    }

    /// Returns how many rows it changed.
    pub(crate) async fn run(&mut self, sql: impl SqlSafeStr, params: Vec<Param>) -> Result<u64> {
        Ok(on_either!(self, |connection, _| bound!(sql, params).execute(connection).await?.rows_affected()))
    }

    pub(crate) async fn all<T>(
        &mut self,
        sql: impl SqlSafeStr,
        params: Vec<Param>,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        on_either!(self, |connection, wrap| {
            bound!(sql, params).fetch_all(connection).await?.into_iter().map(|row| read(&wrap(row))).collect()
        })
    }

    pub(crate) async fn first<T>(
        &mut self,
        sql: impl SqlSafeStr,
        params: Vec<Param>,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params, read).await?.into_iter().next())
    }

    /// The `n` of a query that always gives a row.
    pub(crate) async fn number(&mut self, sql: impl SqlSafeStr, params: Vec<Param>) -> Result<i64> {
        self.first(sql, params, |row| row.get("n")).await?.context("a query gave no row")
    }

    /// Returns once the transaction is on disk.
    pub async fn commit(mut self) -> Result<()> {
        self.release().await
    }

    /// Commits any transaction, and gives the connection back. It can still be used, as a plain one.
    pub async fn release(&mut self) -> Result<()> {
        match self.connection.take() {
            Some(Connection::SqliteTransaction(savepoint)) => savepoint.commit().await,
            Some(Connection::PostgresTransaction(transaction)) => Ok(transaction.commit().await?),
            _ => Ok(()),
        }
    }
}
