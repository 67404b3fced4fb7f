//! `galaxy export`

use std::{fs, io::Write, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use galaxy_engine::kit::prose::count;
use galaxy_site::site::Site;
use galaxy_web::{
    export::{self, Shape},
    http::server::Server,
    router::router,
};

use super::storage::Storage;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    storage: Storage,
    /// The campaign's address, as in /c/SLUG
    #[arg(long, value_name = "SLUG")]
    campaign: String,
    /// What to write
    #[arg(long = "as", value_name = "SHAPE", default_value = "markdown")]
    shape: Shape,
    /// A new or empty folder, or a new file that ends in .zip
    target: PathBuf,
}

#[tokio::main]
pub async fn run(Options { storage, campaign: slug, shape, target }: Options) -> Result<String> {
    let place = target.display();
    let is_free = !target.exists() || fs::read_dir(&target).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{place} exists already; give a new file, or a new or empty folder");
    let site = Server::new(Arc::new(Site::beside_server(storage.existing()?.open().await?)), router);
    let campaign = site
        .store
        .connect()
        .await?
        .campaign(&slug)
        .await?
        .with_context(|| format!("there is no campaign /c/{slug}"))?;
    let files = export::files(&site, &campaign, shape, None).await?;
    site.store.close().await;
    let written = count(files.len(), "file");
    let write = || -> Result<()> {
        if target.extension().is_some_and(|extension| extension == "zip") {
            return Ok(fs::File::create_new(&target)?.write_all(&export::zipped(files, &slug)?)?);
        }
        fs::create_dir_all(&target)?;
        for (name, bytes) in files {
            let path = target.join(name);
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, bytes)?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write {place}"))?;
    Ok(format!("Wrote {written} to {place}.\n"))
}
