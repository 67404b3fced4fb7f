//! Whole tables, whatever they hold: for backups, and for an account's export.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::TryStreamExt;
use serde_json::Value;
use sqlx::AssertSqlSafe;

use crate::{
    Db,
    db::{Param, Row, on_either, params},
    schema::table_names,
};

/// Each database keeps it in its own way, so it is rebuilt and not copied.
const SEARCH_INDEX: &str = "post_search";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Int,
    Text,
    Bytes,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: &'static str,
    /// In order of name, which both databases agree on.
    columns: Vec<(String, Kind)>,
}

impl Table {
    pub fn column_names(&self) -> Vec<String> {
        self.columns.iter().map(|(name, _)| name.clone()).collect()
    }

    fn column_list(&self) -> String {
        self.columns.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
    }

    fn cells(&self, row: &Row) -> Result<Vec<Value>> {
        let cell = |(name, kind): &(String, Kind)| {
            Ok(match kind {
                Kind::Int => row.get::<Option<i64>>(name)?.into(),
                Kind::Text => row.get::<Option<String>>(name)?.into(),
                Kind::Bytes => BASE64_STANDARD.encode(row.get::<Vec<u8>>(name)?).into(),
            })
        };
        self.columns.iter().map(cell).collect()
    }

    fn params(&self, cells: Vec<Value>) -> Result<Vec<Param>> {
        anyhow::ensure!(cells.len() == self.columns.len(), "a row of {} has the wrong number of cells", self.name);
        let param = |((name, kind), cell): (&(String, Kind), Value)| {
            Ok(match (kind, cell) {
                (Kind::Int, Value::Null) => Param::Int(None),
                (Kind::Int, Value::Number(number)) if number.is_i64() => Param::Int(number.as_i64()),
                (Kind::Text, Value::Null) => Param::Text(None),
                (Kind::Text, Value::String(text)) => Param::from(&text),
                (Kind::Bytes, Value::String(text)) => Param::Bytes(BASE64_STANDARD.decode(text)?),
                _ => bail!("{}.{name} holds the wrong kind of value", self.name),
            })
        };
        self.columns.iter().zip(cells).map(param).collect()
    }
}

impl Db {
    /// The site's own tables as they now stand, each after those that it refers to.
    pub async fn tables(&mut self) -> Result<Vec<Table>> {
        let sql = match self.is_sqlite() {
            true => {
                "SELECT t.name AS owner, c.name AS name, c.type AS kind FROM sqlite_master t, \
                 pragma_table_info(t.name) c WHERE t.type = 'table'"
            }
            false => {
                "SELECT table_name::text AS owner, column_name::text AS name, data_type::text AS kind
                      FROM information_schema.columns WHERE table_schema = current_schema()"
            }
        };
        let mut columns: Vec<(String, String, String)> =
            self.all(sql, params![], |row| Ok((row.get("owner")?, row.get("name")?, row.get("kind")?))).await?;
        columns.sort();
        let table = |name: &'static str| {
            let own = columns.iter().filter(|(owner, ..)| owner == name).map(|(_, column, kind)| {
                let kind = match kind.to_lowercase().as_str() {
                    "text" => Kind::Text,
                    "blob" | "bytea" => Kind::Bytes,
                    _ => Kind::Int,
                };
                (column.clone(), kind)
            });
            Table { name, columns: own.collect() }
        };
        Ok(table_names()
            .filter(|name| *name != SEARCH_INDEX)
            .map(table)
            .filter(|table| !table.columns.is_empty())
            .collect())
    }

    /// One row at a time, since pictures make a table larger than memory.
    pub async fn each_row(&mut self, table: &Table, mut take: impl FnMut(Vec<Value>) -> Result<()>) -> Result<()> {
        let sql = AssertSqlSafe(format!("SELECT {} FROM {}", table.column_list(), table.name));
        on_either!(self, |connection, wrap| {
            let mut rows = sqlx::query(sql).fetch(connection);
            while let Some(row) = rows.try_next().await? {
                take(table.cells(&wrap(row))?)?;
            }
            Ok(())
        })
    }

    pub async fn insert_rows(&mut self, table: &Table, rows: Vec<Vec<Value>>) -> Result<()> {
        let rows = rows.into_iter().map(|cells| table.params(cells)).collect::<Result<_>>()?;
        self.insert(&format!("{} ({})", table.name, table.column_list()), rows)
            .await
            .with_context(|| format!("cannot fill the table {}", table.name))
    }

    /// Leaves alone whatever else shares the database.
    pub async fn drop_tables(&mut self) -> Result<()> {
        let mut names: Vec<_> = table_names().chain(["_sqlx_migrations"]).collect();
        names.reverse();
        // SQLite deletes a table's rows as it drops it, which fires the index's trigger.
        if self.is_sqlite() {
            self.run("DROP TRIGGER IF EXISTS posts_leave_search", params![]).await?;
        }
        for name in names {
            self.run(AssertSqlSafe(format!("DROP TABLE IF EXISTS {name}")), params![]).await?;
        }
        Ok(())
    }

    /// Before a restore: a migration can leave rows of its own.
    pub async fn empty_table(&mut self, table: &Table) -> Result<()> {
        self.run(AssertSqlSafe(format!("DELETE FROM {}", table.name)), params![]).await.map(drop)
    }

    /// After a restore: new ids follow the restored ones, and every post waits to be indexed.
    pub async fn settle_restored_tables(&mut self) -> Result<()> {
        for table in self.tables().await? {
            if !self.is_sqlite() && table.columns.iter().any(|(name, _)| name == "id") {
                let name = table.name;
                let sql = format!("SELECT setval(pg_get_serial_sequence('{name}', 'id'), MAX(id)) FROM {name}");
                self.run(AssertSqlSafe(sql), params![]).await?;
            }
        }
        self.run("UPDATE posts SET is_indexed = 0", params![]).await.map(drop)
    }

    /// Whether there is an account or a campaign to lose.
    pub async fn holds_a_site(&mut self) -> Result<bool> {
        let sql = "SELECT (SELECT COUNT(*) FROM users) + (SELECT COUNT(*) FROM campaigns) AS n";
        Ok(self.schema().await? > 0 && self.number(sql, params![]).await? > 0)
    }
}
