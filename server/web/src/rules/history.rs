//! What has changed in a campaign's own rulebook.

use galaxy_app::rules::history::history;
use galaxy_site::rulebooks::{comparison::comparison, own};
use galaxy_store::Window;

use crate::{context::CampaignContext, http::Reply};

const CHANGES_PER_PAGE: i64 = 5;

pub async fn show(ctx: CampaignContext) -> Reply {
    let (mut db, pages) = (ctx.with_phases(ctx.request.db().await?)?, ctx.request.pages(CHANGES_PER_PAGE));
    let (versions, paging) = pages.cut(db.rulebook_versions(ctx.campaign.id, pages.window()).await?);
    let before = Window { limit: 1, offset: pages.window().offset + CHANGES_PER_PAGE };
    let oldest = match db.rulebook_versions(ctx.campaign.id, before).await?.pop() {
        Some(version) => version.text,
        None => own::first_text(&mut db, &ctx.campaign).await?,
    };
    let texts = versions.iter().map(|version| version.text.clone()).chain([oldest]);
    let books: Vec<_> = texts.map(|text| own::edition_of(&ctx.campaign, text)).collect();
    let compare = move || {
        let compared =
            books.windows(2).map(|pair| comparison((&pair[1], &pair[1].settings), (&pair[0], &pair[0].settings)));
        versions.into_iter().zip(compared).map(|(version, compared)| (version.at, version.note, compared)).collect()
    };
    let changes = tokio::task::spawn_blocking(compare).await.map_err(anyhow::Error::from)?;
    Ok(ctx.page(|| history(changes, paging)))
}
