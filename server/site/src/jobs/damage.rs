//! A campaign whose stored game cannot be trusted stops, alone, and its hosts and the site's owner are told.

use anyhow::Result;
use galaxy_model::{
    limits::DAY,
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::campaigns::Damaged;

use crate::{notices::notify, site::Site};

async fn tell(site: &Site, damaged: &Damaged) -> Result<()> {
    let (now, subject) = (site.clock.now(), format!("damage {}", damaged.campaign));
    if site.store.connect().await?.attempts(&subject, now).await? > 0 {
        return Ok(());
    }
    let mut db = site.store.begin().await?;
    db.count_attempt(&subject, now, DAY).await?;
    let (slug, keepers) = db.keepers(damaged.campaign).await?;
    let text = format!(
        "The game at /c/{slug} is stopped, because {damaged}. The site’s owner can mend it from a backup, with \
         “galaxy restore --mend”."
    );
    for user in keepers {
        notify(&mut db, None, user, Item::new(Kind::Seat, now, &text, to::FRONT.of(&slug).href())).await?;
    }
    db.commit().await
}

/// Does nothing for any other error. People are told once a day, for as long as the damage lasts.
pub async fn report(site: &Site, error: &anyhow::Error) {
    let Some(damaged) = error.downcast_ref::<Damaged>() else { return };
    if let Err(error) = tell(site, damaged).await {
        tracing::error!(campaign = damaged.campaign.stored(), "nobody could be told of the damage: {error:#}");
    }
}
