use std::{
    fs,
    path::PathBuf,
    sync::atomic::{AtomicI64, Ordering},
};

use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use jiff::Timestamp;

/// Where the site gets the time. Nothing else asks the system.
#[derive(Debug)]
pub enum Clock {
    System,
    /// A test clock: the time is whatever a file says. No request can move it.
    File {
        path: PathBuf,
        latest: AtomicI64,
    },
}

impl Clock {
    pub fn from_file(path: PathBuf) -> Result<Self> {
        let now =
            read(&path).with_context(|| format!("{} must hold a time such as 2027-01-02T12:00:00Z", path.display()))?;
        Ok(Self::File { path, latest: AtomicI64::new(now) })
    }

    pub fn now(&self) -> Moment {
        match self {
            Self::System => Timestamp::now().as_second(),
            Self::File { path, latest } => {
                // A file that is being rewritten keeps its last time.
                read(path).into_iter().for_each(|now| latest.store(now, Ordering::Relaxed));
                latest.load(Ordering::Relaxed)
            }
        }
    }
}

fn read(path: &std::path::Path) -> Result<Moment> {
    Ok(fs::read_to_string(path)?.trim().parse::<Timestamp>()?.as_second())
}
