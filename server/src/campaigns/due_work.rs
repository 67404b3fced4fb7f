//! What falls due outside the game: votes close, rulings become final, and seats change hands.

use anyhow::Result;

use crate::{disputes::ruling, play::CampaignTx};

impl CampaignTx {
    pub async fn settle_due_work(&mut self) -> Result<()> {
        let (id, now) = (self.campaign.id, self.now);
        if self.campaign.is_archived {
            return Ok(());
        }
        // A voter who has left can decide one early.
        for poll in self.db.polls(id).await? {
            self.count_votes(&poll).await?;
        }
        for mut dispute in
            self.db.disputes(id).await?.into_iter().filter(|dispute| dispute.final_at().is_some_and(|at| at <= now))
        {
            ruling::make_final(self, &mut dispute).await?;
        }
        for entrant in
            self.db.entrants(id).await?.iter().filter(|entrant| entrant.absence.is_some_and(|(_, until)| until <= now))
        {
            self.end_absence(entrant).await?;
        }
        for handover in
            self.db.handovers(id).await?.iter().filter(|handover| handover.is_accepted && handover.due_at <= now)
        {
            if let Err(refusal) = self.hand_over(handover).await? {
                self.db.drop_handover(handover.entrant).await?;
                self.announce(format!("A handover is called off. {refusal}")).await?;
            }
        }
        Ok(())
    }
}
