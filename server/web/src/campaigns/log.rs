//! The public log of hosts' and moderators' acts. Members also see who has played, so the host knows no more than they
//! do.

use galaxy_app::campaigns::log;

use crate::{context::CampaignContext, http::Reply};

const ACTS_PER_PAGE: i64 = 50;

pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(ACTS_PER_PAGE);
    let (acts, paging) = pages.cut(db.acts(ctx.campaign.id, pages.window()).await?);
    let attendance = if ctx.roles.is_empty() { Vec::new() } else { ctx.attendance(&mut db).await? };
    Ok(ctx.page(|| log::log(acts, paging, &attendance)))
}
