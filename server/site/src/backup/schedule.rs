//! Backups that nobody has to remember.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use galaxy_engine::kit::{HOUR, Moment};
use galaxy_model::limits::CLOCK_SLACK;
use galaxy_store::{Store, create_private};
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

const SCHEDULED: &str = "galaxy";
const STAMP: &str = "%Y%m%dT%H%M%SZ";
pub(crate) const LOOK_EVERY: Duration = Duration::from_secs(2);
/// A file that a killed server left half written.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// After a start, and again after a failure.
pub(crate) const REST: Moment = HOUR / 6;

#[derive(Clone, Debug)]
pub struct Schedule {
    pub folder: PathBuf,
    pub every: Moment,
    pub kept: usize,
}

/// Oldest first.
fn made_on(occasion: &str, folder: &Path) -> Vec<(Moment, PathBuf)> {
    let dated = |path: PathBuf| {
        let stamp = path.file_name()?.to_str()?.strip_prefix(occasion)?.strip_prefix('-')?.strip_suffix(".backup")?;
        Some((TimeZone::UTC.to_timestamp(DateTime::strptime(STAMP, stamp).ok()?).ok()?.as_second(), path))
    };
    let mut made: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| dated(entry.path())).collect();
    made.sort();
    made
}

/// `occasion` begins the file's name. Once it is written, only the latest `kept` of that occasion stay.
pub async fn keep(store: &Store, folder: &Path, (occasion, kept): (&str, usize), now: Moment) -> Result<PathBuf> {
    create_private(folder)
        .with_context(|| format!("cannot create {}; choose another folder with --backups", folder.display()))?;
    let path = folder.join(format!("{occasion}-{}.backup", Timestamp::from_second(now)?.strftime(STAMP)));
    crate::backup::write(store, &path, now).await?;
    let is_abandoned = |entry: &fs::DirEntry| {
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        entry.path().extension().is_some_and(|ending| ending == "partial")
            && age.is_some_and(|age| age > ABANDONED_AFTER)
    };
    // One from a time when the clock was ahead takes no place from a later one.
    let old = made_on(occasion, folder)
        .into_iter()
        .filter(|(made, _)| *made <= now + CLOCK_SLACK)
        .rev()
        .skip(kept)
        .map(|(_, old)| old)
        .filter(|old| *old != path);
    old.chain(fs::read_dir(folder)?.flatten().filter(is_abandoned).map(|entry| entry.path()))
        .try_for_each(fs::remove_file)?;
    Ok(path)
}

impl Schedule {
    pub fn made(&self) -> Vec<(Moment, PathBuf)> {
        made_on(SCHEDULED, &self.folder)
    }

    /// Returns when the next is due.
    pub async fn make_if_due(&self, store: &Store, now: Moment) -> Result<Moment> {
        if let Some(due) = self
            .made()
            .iter()
            .rfind(|(made, _)| *made <= now + CLOCK_SLACK)
            .map(|(last, _)| last + self.every)
            .filter(|due| *due > now)
        {
            return Ok(due);
        }
        let path = keep(store, &self.folder, (SCHEDULED, self.kept), now).await?;
        tracing::info!(file = %path.display(), "a backup is made");
        Ok(now + self.every)
    }
}
