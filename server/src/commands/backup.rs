//! `galaxy backup` and `galaxy restore`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use galaxy_site::{
    backup::{self, file::Reader, schedule},
    clock::Clock,
};
use galaxy_store::schema;

use super::storage::Storage;

#[derive(clap::Args)]
pub struct BackupOptions {
    #[command(flatten)]
    storage: Storage,
    /// Replace FILE if it exists
    #[arg(long, visible_alias = "force")]
    replace: bool,
    /// The file to write. It holds every secret of the site
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreOptions {
    #[command(flatten)]
    storage: Storage,
    /// Replace the site that is there, after backing it up
    #[arg(long, visible_alias = "force")]
    replace: bool,
    /// The site that made FILE has stopped for good: keep sessions, tokens and queued mail, and go on sending
    #[arg(long)]
    moving: bool,
    /// Only copy from FILE the steps that the log of /c/SLUG has lost. The server may be running
    #[arg(long, value_name = "SLUG", conflicts_with_all = ["replace", "moving", "check"])]
    mend: Option<String>,
    /// Only verify FILE
    #[arg(long, conflicts_with = "replace")]
    check: bool,
    /// A file that `galaxy backup` wrote
    file: PathBuf,
}

#[tokio::main]
pub async fn back_up(BackupOptions { storage, replace, file }: BackupOptions) -> Result<String> {
    let place = file.display();
    ensure!(!file.is_dir(), "{place} is a folder; give the name of a file");
    ensure!(replace || !file.exists(), "{place} exists already; give a new name, or --replace");
    ensure!(
        !file.exists() || Reader::open(&file).is_ok() || file.metadata()?.len() == 0,
        "{place} is not a backup, so it is not replaced"
    );
    let store = storage.existing()?.as_it_is().await?;
    ensure!(store.known_schema().await? > 0, "that database holds no site");
    let contents = backup::write(&store, &file, Clock::System.now()).await?;
    store.close().await;
    Ok(format!("Backed up {} to {place}.\n", contents.description()))
}

#[tokio::main]
pub async fn restore(RestoreOptions { storage, replace, moving, mend, check, file }: RestoreOptions) -> Result<String> {
    let place = file.display();
    let (head, contents) = Reader::open(&file).and_then(backup::verify).with_context(|| place.to_string())?;
    let contents = format!("{}, as of {}", contents.description(), head.made);
    if check {
        return Ok(format!("{place} is sound. It holds {contents}.\n"));
    }
    if let Some(slug) = mend {
        let store = storage.existing()?.as_it_is().await?;
        ensure!(store.known_schema().await? == schema::latest(), "start this version's server on that database first");
        let mended = backup::mending::mend(&store, &file, &slug, Clock::System.now()).await;
        store.close().await;
        return Ok(match mended.with_context(|| format!("nothing was copied from {place}"))? {
            0 => format!("No step of /c/{slug} is missing or changed.\n"),
            steps => format!("Put back {} of /c/{slug}.\n", galaxy_engine::kit::prose::count(steps, "step")),
        });
    }
    let store = storage.as_it_is().await?;
    ensure!(!store.is_served().await?, "a server is running on that database; stop it first");
    let mut output = String::new();
    if store.connect().await?.holds_a_site().await? {
        ensure!(replace, "that database holds a site already; restore into a new one, or give --replace");
        store
            .known_schema()
            .await
            .context("that site cannot be backed up, so restore into a new folder or database")?;
        let kept =
            schedule::keep(&store, &storage.backups(&store), ("before-restore", usize::MAX), Clock::System.now())
                .await?;
        output = format!("The site that was there is kept as {}.\n", kept.display());
    }
    backup::restore(&store, &file, moving)
        .await
        .with_context(|| format!("{place} was not restored, and nothing has changed"))?;
    store.close().await;
    let caution = "Everyone is signed out, and tokens and links no longer work. No mail, push or webhook is \
                   sent\nuntil the owner turns them on at /owner. To move a site as it is, restore with --moving.\n";
    Ok(format!("{output}Restored {contents}.\n{}", if moving { "" } else { caution }))
}
