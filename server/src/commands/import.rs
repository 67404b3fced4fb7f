//! `galaxy import`

use std::{
    fs::File,
    io::{self, BufReader, Cursor, IsTerminal, Read},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use galaxy_model::{
    import::ImportSummary,
    limits::{MAX_IMPORT_BYTES, MAX_SLUG_CHARS, MAX_TITLE_CHARS},
};
use galaxy_site::{
    clock::Clock,
    import::{
        Blog,
        plan::{self, Present, Progress},
        storing,
    },
    markup::{article::shortened, slug},
};
use galaxy_store::{Store, campaigns::Campaign};
use indicatif::{ProgressBar, ProgressStyle};

use super::storage::Storage;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    storage: Storage,
    /// The campaign's address, as in /c/SLUG; a private one is created if there is none
    #[arg(long, value_name = "SLUG")]
    campaign: String,
    /// Print JSON, not text
    #[arg(long)]
    json: bool,
    /// A Blogger or WordPress export, zipped or not; - is standard input
    file: PathBuf,
}

fn read(path: &Path) -> Result<Blog> {
    if path == Path::new("-") {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_IMPORT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        return Blog::read(Cursor::new(bytes)).context("standard input");
    }
    let file = File::open(path).context("cannot be read").and_then(|file| Blog::read(BufReader::new(file)));
    file.with_context(|| path.display().to_string())
}

/// A bar on a terminal; elsewhere a line for each tenth. An import that is over at once shows neither.
async fn show(progress: Arc<Progress>, bar: ProgressBar) {
    let mut tenths = 0;
    loop {
        tokio::time::sleep(Duration::from_millis(200)).await;
        let percent = progress.percent();
        bar.set_position(percent as u64);
        if !io::stderr().is_terminal() && std::mem::replace(&mut tenths, percent / 10) < percent / 10 {
            eprintln!("Importing: {percent}%");
        }
    }
}

/// Also returns whether it made the campaign.
async fn bring_in(store: &Store, slug: &str, blog: Blog, progress: &Arc<Progress>) -> Result<(ImportSummary, bool)> {
    let now = Clock::System.now();
    let existing = store.connect().await?.campaign(slug).await?;
    let present = match &existing {
        Some(campaign) => Present::in_campaign(&mut store.connect().await?, campaign.id).await?,
        None => Present::default(),
    };
    let plan = plan::plan_aside(blog, present, format!("/c/{slug}"), now, Arc::clone(progress)).await?;
    let (mut db, is_new) = (store.begin().await?, existing.is_none());
    let campaign = match existing {
        Some(campaign) => campaign,
        None => {
            let mut new =
                Campaign::new(slug.to_owned(), Arc::clone(store.catalog.first()), jiff::civil::Date::default());
            // The address may be mistyped.
            new.is_public = false;
            new.calendar.start_date = new.calendar.day_of(now)?;
            new.title = Some(shortened(&plan.summary.title, MAX_TITLE_CHARS - 1))
                .filter(|title| !title.is_empty())
                .unwrap_or_else(|| slug.to_owned());
            let created =
                db.create_campaign(&new).await?.context("the campaign was created meanwhile; run this again")?;
            db.give_hostless_campaigns_to_owner().await?;
            created
        }
    };
    db.commit().await?;
    let stored = storing::carry_out(store, campaign.id, plan, now, progress).await;
    if stored.is_err() && is_new {
        store.connect().await?.delete_campaign(&campaign).await?;
    }
    Ok((stored?, is_new))
}

fn as_text(summary: &ImportSummary, slug: &str) -> String {
    let mut text = format!("Added {} to /c/{slug}.\n", summary.counts());
    text.extend(summary.repairs().map(|repairs| repairs + "\n"));
    text.extend(summary.encoding.as_ref().map(|name| format!("The file is not Unicode, and was read as {name}.\n")));
    if !summary.skipped.is_empty() {
        text += "\nSkipped:\n";
        text.extend(summary.skipped.iter().map(|skipped| format!("  {}: {}\n", skipped.what, skipped.why)));
    }
    if !summary.remote_images.is_empty() {
        text += "\nThese pictures stay where they are, and are shown as links:\n";
        text.extend(summary.remote_images.iter().map(|address| format!("  {address}\n")));
    }
    text
}

#[tokio::main]
pub async fn run(options: Options) -> Result<String> {
    let slug = options.campaign.trim().to_lowercase();
    ensure!(
        !slug.is_empty() && slug == slug::ascii(&slug),
        "--campaign: give up to {MAX_SLUG_CHARS} letters a to z, digits and single hyphens"
    );
    let blog = read(&options.file)?;
    let store = options.storage.open().await?;
    let progress = Arc::<Progress>::default();
    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("Importing {wide_bar} {pos}%")?);
    let watcher = tokio::spawn(show(Arc::clone(&progress), bar.clone()));
    let summary = bring_in(&store, &slug, blog, &progress).await;
    watcher.abort();
    bar.finish_and_clear();
    store.close().await;
    let (summary, is_new) = summary?;
    let summary = ImportSummary { samples: Vec::new(), ..summary };
    if options.json {
        let mut json = serde_json::to_value(&summary)?;
        json["created_private_campaign"] = is_new.into();
        return Ok(format!("{json}\n"));
    }
    let created = format!(
        "There was no campaign /c/{slug}, so a private one was created. Its host can make it public in its settings.\n"
    );
    Ok(if is_new { created } else { String::new() } + &as_text(&summary, &slug))
}
