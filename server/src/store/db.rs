//! One connection type over SQLite and PostgreSQL, so that each query is written once.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{catalog::Catalog, game::Game, kit::seat::Seat};
use jiff::civil::Date;
use sqlx::{
    AssertSqlSafe, Column, Decode, Postgres, Row as _, SqlSafeStr, Sqlite, Transaction, Type, pool::PoolConnection,
    postgres::PgRow, sqlite::SqliteRow,
};

/// A connection, or a transaction that is rolled back unless it is committed.
pub struct Db {
    pub(super) connection: Connection,
    /// The games that stored rows can name.
    pub catalog: Catalog,
}

pub(super) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

/// Columns are integers, text or bytes, which both databases treat alike.
#[derive(PartialEq)]
pub(super) enum Param {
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
    ($($value:expr),* $(,)?) => { vec![$($crate::store::db::Param::from($value)),*] };
}
pub(super) use params;

pub(super) struct Row<'a> {
    pub(super) cells: Cells,
    pub(super) catalog: &'a Catalog,
}

pub(super) enum Cells {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row<'_> {
    pub fn game(&self) -> Result<Arc<Game>> {
        let id: String = self.get("ruleset")?;
        self.catalog.find(&id).cloned().with_context(|| format!("this version has no ruleset {id}"))
    }

    pub fn get<T>(&self, column: &str) -> Result<T>
    where
        T: for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres>,
    {
        Ok(match &self.cells {
            Cells::Sqlite(row) => row.try_get(column)?,
            Cells::Postgres(row) => row.try_get(column)?,
        })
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
        match &mut $db.connection {
            Connection::Sqlite($connection) => on_either!(@with $db, $row = Sqlite, $body),
            Connection::SqliteTransaction($connection) => on_either!(@with $db, $row = Sqlite, $body),
            Connection::Postgres($connection) => on_either!(@with $db, $row = Postgres, $body),
            Connection::PostgresTransaction($connection) => on_either!(@with $db, $row = Postgres, $body),
        }
    };
    (@with $db:expr, $row:pat_param = $kind:ident, $body:expr) => {{
        let $row = |row| Row { cells: Cells::$kind(row), catalog: &$db.catalog };
        $body
    }};
}

pub(super) use on_either;

impl Db {
    /// For the few queries that cannot be written once.
    pub(super) fn is_sqlite(&self) -> bool {
        matches!(self.connection, Connection::Sqlite(_) | Connection::SqliteTransaction(_))
    }

    pub fn is_transaction(&self) -> bool {
        matches!(self.connection, Connection::SqliteTransaction(_) | Connection::PostgresTransaction(_))
    }

    /// `into` is a table and its columns. Rows go in runs of a few fixed lengths, so that few statements are prepared.
    pub(super) async fn insert(&mut self, into: &str, mut rows: Vec<Vec<Param>>) -> Result<()> {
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
    pub(super) async fn run(&mut self, sql: impl SqlSafeStr, params: Vec<Param>) -> Result<u64> {
        Ok(on_either!(self, |connection, _| bound!(sql, params).execute(&mut **connection).await?.rows_affected()))
    }

    pub(super) async fn all<T>(
        &mut self,
        sql: impl SqlSafeStr,
        params: Vec<Param>,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        on_either!(self, |connection, wrap| {
            bound!(sql, params).fetch_all(&mut **connection).await?.into_iter().map(|row| read(&wrap(row))).collect()
        })
    }

    pub(super) async fn first<T>(
        &mut self,
        sql: impl SqlSafeStr,
        params: Vec<Param>,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params, read).await?.into_iter().next())
    }

    /// The `n` of a query that always gives a row.
    pub(super) async fn number(&mut self, sql: impl SqlSafeStr, params: Vec<Param>) -> Result<i64> {
        self.first(sql, params, |row| row.get("n")).await?.context("a query gave no row")
    }

    /// Returns once the transaction is on disk.
    pub async fn commit(self) -> Result<()> {
        match self.connection {
            Connection::SqliteTransaction(transaction) => Ok(transaction.commit().await?),
            Connection::PostgresTransaction(transaction) => Ok(transaction.commit().await?),
            Connection::Sqlite(_) | Connection::Postgres(_) => Ok(()),
        }
    }
}
