//! `galaxy reset-link`

use anyhow::{Context, Result};
use galaxy_engine::kit::name::caseless;
use galaxy_model::limits::{DAY, ISSUED_RESET_LIFE};
use galaxy_site::{
    accounts::{announce_everywhere, issue_reset_link},
    clock::Clock,
};

use super::{serve::base_url, storage::Storage};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    storage: Storage,
    /// The address that people use
    #[arg(long, env = "GALAXY_BASE_URL", value_name = "URL", value_parser = base_url, default_value = "http://127.0.0.1:8080")]
    base_url: String,
    /// The account's name
    name: String,
}

/// It gives no notice, since whoever can run it can read every secret anyway.
#[tokio::main]
pub async fn run(Options { storage, base_url, name }: Options) -> Result<String> {
    let (store, now) = (storage.existing()?.open().await?, Clock::System.now());
    let mut db = store.begin().await?;
    let user = db.user_named(&caseless(&name)).await?.with_context(|| format!("there is no account named {name}"))?;
    let path = issue_reset_link(&mut db, user.id, now).await?;
    let deed = format!("made a link that resets the password of {}.", user.name);
    announce_everywhere(&mut db, user.id, ("The server’s operator", &deed), now).await?;
    db.commit().await?;
    store.close().await;
    Ok(format!(
        "This link sets the password of {}, once, within {} days:\n    {base_url}{path}\n",
        user.name,
        ISSUED_RESET_LIFE / DAY
    ))
}
