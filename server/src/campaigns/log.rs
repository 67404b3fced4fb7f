//! The public log of hosts' and moderators' acts. Members also see who has played, so the host knows no more than they do.

use anyhow::Result;
use galaxy_app::campaigns::log;

use super::CampaignContext;
use crate::{play::CampaignTx, store::Db, web::Reply};

const ACTS_PER_PAGE: i64 = 50;

impl CampaignContext {
    /// `text` follows the visitor's name: "paused the game."
    pub async fn log(&self, db: &mut Db, text: &str) -> Result<()> {
        db.log_act(self.campaign.id, self.request.now, self.request.user().map_or("", |user| &user.name), text).await
    }
}

impl CampaignTx {
    pub async fn log(&mut self, by: &str, text: &str) -> Result<()> {
        self.db.log_act(self.campaign.id, self.now, by, text).await
    }
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(ACTS_PER_PAGE);
    let (acts, paging) = pages.cut(db.acts(ctx.campaign.id, pages.window()).await?);
    let attendance = if ctx.roles.is_empty() { Vec::new() } else { ctx.attendance(&mut db).await? };
    Ok(ctx.page(|| log::log(acts, paging, &attendance)))
}
