//! Disputes: from a complaint, through statements and evidence, to a ruling and one appeal.

pub mod acting;
mod evidence;
pub mod opening;
pub mod part;
pub mod showing;

use anyhow::Result;
use galaxy_store::{Db, disputes::Dispute};

use crate::{context::CampaignContext, http::WebError};

/// The one that the address names.
async fn find(ctx: &CampaignContext, db: &mut Db) -> Result<Dispute, WebError> {
    db.dispute(ctx.campaign.id, ctx.request.param("number").parse().or(Err(WebError::NotFound))?)
        .await?
        .ok_or(WebError::NotFound)
}
