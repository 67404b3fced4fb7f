//! Disputes: from a complaint, through statements and evidence, to a ruling and one appeal.

pub mod acting;
pub mod bench;
pub mod clarification;
mod evidence;
pub mod opening;
pub mod record;
pub mod ruling;
pub mod showing;

use anyhow::Result;
use galaxy_app::notices::{Item, Kind};

use self::record::Dispute;
use crate::{campaigns::CampaignContext, play::CampaignTx, store::Db, web::WebError};

/// The one that the address names.
async fn find(ctx: &CampaignContext, db: &mut Db) -> Result<Dispute, WebError> {
    db.dispute(ctx.campaign.id, ctx.request.param("number").parse().or(Err(WebError::NotFound))?)
        .await?
        .ok_or(WebError::NotFound)
}

/// Only a ruling's `news` is plain enough to be mailed.
async fn tell_parties(tx: &mut CampaignTx, dispute: &Dispute, news: &str, is_ruling: bool) -> Result<()> {
    let entrants = tx.db.entrants(tx.campaign.id).await?;
    for party in entrants.iter().filter(|entrant| dispute.parties.contains(&entrant.id)) {
        if let Some(seat) = party.seat {
            tx.tell(seat, format!("Dispute {}, “{}”: {news}", dispute.number, dispute.title)).await?;
        }
        let text = format!("Dispute {}: {}", dispute.number, if is_ruling { news } else { "there is news for you." });
        tx.notify(party.user_id, Item::new(Kind::Ruling, tx.now, text, format!("/disputes/{}", dispute.number)))
            .await?;
    }
    Ok(())
}
