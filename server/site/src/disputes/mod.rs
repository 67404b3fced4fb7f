//! Disputes: from a complaint, through statements and evidence, to a ruling and one appeal.

pub mod bench;
pub mod clarification;
pub mod ruling;

use anyhow::Result;
use galaxy_model::{
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::disputes::Dispute;

use crate::play::CampaignTx;

/// Only a ruling's `news` is plain enough to be mailed.
pub async fn tell_parties(tx: &mut CampaignTx, dispute: &Dispute, news: &str, is_ruling: bool) -> Result<()> {
    let entrants = tx.db.entrants(tx.campaign.id).await?;
    for party in entrants.iter().filter(|entrant| dispute.parties.contains(&entrant.id)) {
        if let Some(seat) = party.seat {
            tx.tell(seat, format!("Dispute {}, “{}”: {news}", dispute.number, dispute.title)).await?;
        }
        let text = format!("Dispute {}: {}", dispute.number, if is_ruling { news } else { "there is news for you." });
        tx.notify(party.user_id, Item::new(Kind::Ruling, tx.now, text, to::DISPUTE.with(dispute.number))).await?;
    }
    Ok(())
}

/// Gives it its number.
pub async fn open(tx: &mut CampaignTx, dispute: &mut Dispute) -> Result<()> {
    dispute.number = tx.db.disputes(tx.campaign.id).await?.first().map_or(0, |latest| latest.number) + 1;
    dispute.opened_at = tx.now;
    let entrants = tx.db.entrants(tx.campaign.id).await?;
    dispute.users = entrants
        .iter()
        .filter(|entrant| dispute.parties.contains(&entrant.id))
        .filter_map(|entrant| entrant.user_id)
        .collect();
    tell_parties(tx, dispute, "you are a party. Give your side under Rules, Disputes.", false).await?;
    tx.db.save_dispute(tx.campaign.id, dispute).await
}
