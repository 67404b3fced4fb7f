//! Where a command finds the site.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use galaxy_engine::catalog::Catalog;
use galaxy_site::{backup::schedule, clock::Clock};
use galaxy_store::{Store, schema};

#[derive(Clone, Debug, clap::Args)]
pub struct Storage {
    /// The folder for the SQLite database
    #[arg(long, env = "GALAXY_DATA", value_name = "DIR", default_value = "data")]
    pub data: PathBuf,
    /// A postgres:// or sqlite: URL, used in place of the data folder
    #[arg(long, env = "GALAXY_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// The folder for automatic backups [default: "backups", beside the SQLite database or in the data folder]
    #[arg(long, env = "GALAXY_BACKUPS", value_name = "DIR")]
    backups: Option<PathBuf>,
    #[arg(skip = galaxy_catalog::built_in())]
    pub catalog: Catalog,
}

impl Storage {
    pub fn backups(&self, store: &Store) -> PathBuf {
        self.backups.clone().unwrap_or_else(|| store.folder().unwrap_or_else(|| self.data.clone()).join("backups"))
    }

    pub async fn as_it_is(&self) -> Result<Store> {
        Store::unmigrated(self.database.as_deref(), &self.data, self.catalog.clone()).await
    }

    /// Backs the database up before it migrates it.
    pub async fn open(&self) -> Result<Store> {
        let store = self.as_it_is().await?;
        let present = store.known_schema().await?;
        if (1..schema::latest()).contains(&present) {
            ensure!(!store.is_served().await?, "an older version is serving that database; stop it before upgrading");
            // An upgrade that fails again and again must not fill the disk.
            let kept = schedule::keep(
                &store,
                &self.backups(&store),
                (&format!("before-upgrade-from-{present}"), 1),
                Clock::System.now(),
            )
            .await;
            let path = kept.context("the database is not upgraded without a backup")?;
            tracing::info!(file = %path.display(), "the database is backed up before its upgrade");
        }
        store.migrate().await?;
        if present == schema::latest() {
            return Ok(store);
        }
        // A connection that has seen the old tables would go on expecting their columns.
        store.close().await;
        self.as_it_is().await
    }

    /// A mistyped folder must not become a new, empty site.
    pub fn existing(&self) -> Result<&Self> {
        let is_there = match self.database.as_deref() {
            Some(url) => Store::file_at(url).is_none_or(|file| file.exists()),
            None => Store::file_in(&self.data).exists(),
        };
        let place = if self.database.is_some() { "that database".to_owned() } else { self.data.display().to_string() };
        ensure!(is_there, "{place} holds no site; name its folder with --data");
        Ok(self)
    }
}
