//! Notifies the other servers of a PostgreSQL database when a campaign changes, and listens to them.

use std::{collections::HashSet, sync::Arc, time::Duration};

use anyhow::Result;
use galaxy_store::presence::Hearing;

use crate::{blocking::locked, changes::EVERYTHING, site::Site};

/// A busy campaign then costs the database a few words a second, not one for each commit.
const GATHER_FOR: Duration = Duration::from_millis(50);

/// Passes word to and from the other servers of a PostgreSQL database.
pub async fn share(site: &Arc<Site>) -> Result<()> {
    let Some(hearing) = site.store.listen().await? else { return Ok(()) };
    *locked(&site.changes.untold) = Some(HashSet::new());
    tokio::spawn(hear(Arc::clone(site), hearing));
    tokio::spawn(tell(Arc::clone(site)));
    Ok(())
}

async fn hear(site: Arc<Site>, mut hearing: Hearing) {
    while !site.is_stopping() {
        match hearing.next().await {
            Ok(Some(slugs)) => slugs.split(' ').for_each(|slug| site.changes.wake(slug)),
            Ok(None) | Err(_) => {
                site.rest(Duration::from_secs(1)).await;
                site.changes.wake(EVERYTHING);
            }
        }
    }
}

async fn tell(site: Arc<Site>) {
    /// A word can have 8,000 bytes.
    const SLUGS_IN_A_WORD: usize = 100;
    while site.rest(GATHER_FOR).await {
        let slugs: Vec<String> = locked(&site.changes.untold).iter_mut().flat_map(HashSet::drain).collect();
        for some in slugs.chunks(SLUGS_IN_A_WORD) {
            if let Err(error) = site.store.tell_other_servers(&some.join(" ")).await {
                tracing::warn!("the other servers could not be told of a change: {error:#}");
            }
        }
    }
}
