//! The public log of hosts' and moderators' acts. Members also see who has played, so the host knows no more than they do.

use anyhow::Result;
use galaxy_app::campaigns::log;

use super::InCampaign;
use crate::{play::Sitting, store::Db, web::Reply};

const ACTS_PER_PAGE: i64 = 50;

impl InCampaign {
    /// `text` follows the visitor's name: "paused the game."
    pub async fn log(&self, db: &mut Db, text: &str) -> Result<()> {
        db.log_act(self.campaign.id, self.visit.now, self.visit.user().map_or("", |user| &user.name), text).await
    }
}

impl Sitting {
    pub async fn log(&mut self, by: &str, text: &str) -> Result<()> {
        self.db.log_act(self.campaign.id, self.now, by, text).await
    }
}

pub async fn show(at: InCampaign) -> Reply {
    let mut db = at.visit.db().await?;
    let pages = at.visit.pages(ACTS_PER_PAGE);
    let (acts, paging) = pages.cut(db.acts(at.campaign.id, pages.window()).await?);
    let attendance = if at.roles.is_empty() { Vec::new() } else { at.attendance(&mut db).await? };
    Ok(at.page(|| log::log(acts, paging, &attendance)))
}
