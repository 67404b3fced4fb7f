//! What falls due outside the game: votes close, rulings become final, and seats change hands.

use anyhow::Result;

use super::polls::count_votes;
use crate::{
    disputes::ruling,
    error::refusal_in,
    play::{
        CampaignTx,
        handover::{end_absence, hand_over},
    },
};

pub async fn settle_due_work(tx: &mut CampaignTx) -> Result<()> {
    let (id, now) = (tx.campaign.id, tx.now);
    if tx.campaign.is_archived {
        return Ok(());
    }
    // A voter who has left can decide one early.
    for poll in tx.db.polls(id).await? {
        count_votes(tx, &poll).await?;
    }
    for mut dispute in
        tx.db.disputes(id).await?.into_iter().filter(|dispute| dispute.final_at().is_some_and(|at| at <= now))
    {
        ruling::make_final(tx, &mut dispute).await?;
    }
    for entrant in
        tx.db.entrants(id).await?.iter().filter(|entrant| entrant.absence.is_some_and(|(_, until)| until <= now))
    {
        end_absence(tx, entrant).await?;
    }
    for handover in tx.db.handovers(id).await?.iter().filter(|handover| handover.is_accepted && handover.due_at <= now)
    {
        if let Some(refusal) = refusal_in(hand_over(tx, handover).await)? {
            tx.db.drop_handover(handover.entrant).await?;
            tx.announce(format!("A handover is called off. {refusal}")).await?;
        }
    }
    Ok(())
}
