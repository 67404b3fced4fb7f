//! The whole site as one file, which either database can write and read.

pub mod file;
pub mod mending;
pub mod schedule;

use std::{
    fs::{self, File},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use galaxy_engine::kit::{Moment, prose::count};
use galaxy_model::{
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::{Store, schema, tables::Table, tokens};
use jiff::Timestamp;
use serde_json::Value;

use self::file::{Head, Line, Reader, Writer};
use crate::{blog::publishing, clock::Clock};

/// Of one INSERT.
const BATCH_ROWS: usize = 100;
const BATCH_BYTES: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Contents {
    accounts: u64,
    campaigns: u64,
    posts: u64,
    steps: u64,
}

impl Contents {
    fn count_row_of(&mut self, table: &str) {
        match table {
            "users" => self.accounts += 1,
            "campaigns" => self.campaigns += 1,
            "posts" => self.posts += 1,
            "game_log" => self.steps += 1,
            _ => {}
        }
    }

    pub fn description(&self) -> String {
        let Self { accounts, campaigns, posts, steps } = *self;
        format!(
            "{}, {}, {} and {}",
            count(accounts, "account"),
            count(campaigns, "campaign"),
            count(posts, "post"),
            count(steps, "game step")
        )
    }
}

/// The site at one instant, whatever is being written meanwhile. The file appears whole or not at all.
pub async fn write(store: &Store, path: &Path, now: Moment) -> Result<Contents> {
    let partial = path.with_added_extension(format!("{}.partial", &tokens::random()[..8]));
    let written = async {
        let mut options = File::options();
        // It holds every secret.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut writer = Writer::new(options.write(true).create_new(true).open(&partial)?);
        let mut db = store.snapshot().await?;
        writer.write(&Head::new(db.schema().await?, Timestamp::from_second(now)?.to_string()))?;
        let mut contents = Contents::default();
        for table in db.tables().await? {
            writer.write(&Line::Table { table: table.name.to_owned(), columns: table.column_names() })?;
            db.each_row(&table, |cells| {
                contents.count_row_of(table.name);
                writer.write(&Line::Row(cells))
            })
            .await?;
        }
        writer.finish()?;
        fs::rename(&partial, path)?;
        // Not every system can do this to a folder.
        let _unsynced = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
        anyhow::Ok(contents)
    };
    written
        .await
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Reads the whole file, and touches nothing.
pub fn verify((head, mut reader): (Head, Reader)) -> Result<(Head, Contents)> {
    let (mut contents, mut current) = (Contents::default(), String::new());
    while let Some(line) = reader.next_line()? {
        match line {
            Line::Table { table, .. } => current = table,
            _ => contents.count_row_of(&current),
        }
    }
    Ok((head, contents))
}

/// Replaces the site in one transaction, so that a failure leaves it as it was.
/// Unless the site `is_moving`, the backup may be old and the original may live on, so nothing in it is trusted to be
/// current.
pub async fn restore(store: &Store, path: &Path, is_moving: bool) -> Result<()> {
    let (head, mut reader) = Reader::open(path)?;
    let mut db = store.begin().await?;
    db.drop_tables().await?;
    db.migrate_to(head.schema).await?;
    let mut unfilled = db.tables().await?;
    let mut current: Option<Table> = None;
    let (mut batch, mut bytes) = (Vec::<Vec<Value>>::new(), 0);
    loop {
        let line = reader.next_line()?;
        let is_full = batch.len() == BATCH_ROWS || bytes > BATCH_BYTES;
        if !batch.is_empty() && (is_full || !matches!(line, Some(Line::Row(_)))) {
            db.insert_rows(current.as_ref().context("a row comes before any table")?, std::mem::take(&mut batch))
                .await?;
            bytes = 0;
        }
        match line {
            Some(Line::Row(cells)) => {
                bytes += cells.iter().filter_map(Value::as_str).map(str::len).sum::<usize>();
                batch.push(cells);
            }
            Some(Line::Table { table, columns }) => {
                let place = unfilled.iter().position(|each| each.name == table && each.column_names() == columns);
                let table = unfilled
                    .remove(place.with_context(|| format!("its table {table} is not that of schema {}", head.schema))?);
                db.empty_table(&table).await?;
                current = Some(table);
            }
            Some(Line::End { .. }) | None => break,
        }
    }
    ensure!(unfilled.is_empty(), "it lacks the table {}", unfilled[0].name);
    db.migrate_to(schema::latest()).await?;
    db.settle_restored_tables().await?;
    publishing::index_missing(&mut db).await?;
    if !is_moving {
        let text = "The site was restored from a backup. Turn pushes on again, and make new tokens and calendar links.";
        for user in db.users_with_outside_access().await? {
            db.add_to_inbox(
                user,
                None,
                &Item::new(Kind::Seat, Clock::System.now(), text, to::ACCOUNT_NOTICES.href()),
                false,
                0,
            )
            .await?;
        }
        db.end_everyones_access().await?;
        db.hold_deliveries().await?;
        let text = "This site was restored from a backup, and sends no mail, push or webhook until you say so.";
        for owner in db.owners().await? {
            db.add_to_inbox(owner, None, &Item::new(Kind::Seat, Clock::System.now(), text, to::OWNER.href()), false, 0)
                .await?;
        }
    }
    db.commit().await
}
