//! The owner's desk. The owner may be a rival, so nothing here opens a secret or takes a seat.

pub mod accounts;
pub mod mail;
pub mod resets;
pub mod site;

use anyhow::Result;
use galaxy_app::owner::{Health, health};
use galaxy_model::{confirmations::Done, forms::FormState, routes::to};
use galaxy_store::{Db, deliveries::Target, site_settings::Chosen};

use crate::{
    context::permissions::Owner,
    http::{Reply, RequestContext, redirect, troubles::troubles},
};

/// Commits, and has this server act on the change at once.
async fn save(request: &RequestContext, mut db: Db, chosen: &Chosen) -> Result<()> {
    db.save_site_settings(chosen).await?;
    db.commit().await?;
    request.site.read_settings().await?;
    request.site.changes.announce(galaxy_site::changes::EVERYTHING);
    Ok(())
}

pub async fn show(Owner { request, .. }: Owner) -> Reply {
    let (site, mut db) = (&request.site, request.db().await?);
    let mut failures = db.failed_letters().await?;
    failures.extend(db.failed_public_news().await?);
    let schedule = site.setup.backups.as_ref();
    let folder = site.store.folder().or_else(|| schedule.map(|schedule| schedule.folder.clone()));
    let page = Health {
        is_holding_deliveries: db.are_deliveries_held().await?,
        backups: schedule.map(|schedule| schedule.made().into_iter().map(|(at, _)| at).collect()),
        database_bytes: db.size_in_bytes().await?.unsigned_abs(),
        free_bytes: folder.and_then(|folder| fs4::available_space(folder).ok()),
        failures: troubles(failures, |failure| {
            let label = match failure.target {
                Target::Address(_) => "Mail with a confirmation or a reset",
                Target::Webhook(_) => "A public campaign’s webhook",
                Target::Device(_) => "A push with a public report",
                Target::User(_) | Target::Subscriber(_) => "Mail with a public story or report",
            };
            label.to_owned()
        }),
    };
    Ok(request.page(|| health(page, &FormState::default())))
}

pub async fn submit(Owner { request, .. }: Owner) -> Reply {
    if request.action() != galaxy_model::forms::Action::Resume {
        return Err(crate::http::WebError::Forbidden(crate::context::OVERTAKEN));
    }
    request.db().await?.release_deliveries().await?;
    Ok(redirect(to::OWNER.done(Done::Resumed)))
}
