//! Drafts that their players did not commit.

use anyhow::Result;
use galaxy_engine::{
    game::Leniency,
    kit::{
        notice::{Audience, Notice, Topic},
        prose::count,
        seat::Seat,
    },
    ruleset::{Directive, SeatStatus},
};

use super::Sitting;
use crate::store::games::Draft;

impl Sitting {
    fn seats(&self) -> impl Iterator<Item = (Seat, SeatStatus)> + use<> {
        (0..).map(Seat).zip(self.game.status().seats).filter(|(_, status)| !status.out)
    }

    /// At a day's end. Returns the seats whose drafts an unanswered attack bars.
    pub(super) async fn commit_waiting_drafts(&mut self) -> Result<Vec<Seat>> {
        let mut waiting = Vec::new();
        for (seat, _) in self.seats() {
            if !self.db.draft(self.campaign.id, seat).await?.text.trim().is_empty() {
                waiting.push(seat);
            }
        }
        // One draft can bar another with an attack, or free it with an answer, so look again after each.
        while let Some((seat, _)) =
            self.seats().find(|(seat, status)| waiting.contains(seat) && !status.must_answer && self.is_running())
        {
            waiting.retain(|&each| each != seat);
            self.run_draft(seat, "The day ended with your draft waiting").await?;
        }
        for (seat, status) in self.seats().filter(|(seat, _)| waiting.contains(seat)) {
            if status.has_turn_to_take && !status.has_held_turn {
                self.tell(
                    seat,
                    "An unanswered attack bars your draft. It will run as that day’s turn once the attack is settled."
                        .to_owned(),
                )
                .await?;
            }
        }
        Ok(waiting)
    }

    /// Runs every held draft that nothing bars any longer.
    pub(super) async fn run_held_drafts(&mut self) -> Result<()> {
        while self.is_running() && !self.game.status().paused {
            let Some((seat, _)) = self.seats().find(|(_, status)| status.has_held_turn && !status.must_answer) else {
                break;
            };
            self.insist(Directive::OpenHeldTurn(seat)).await?;
            self.run_draft(seat, "The attack is settled, so your draft ran as the turn that it was written for")
                .await?;
            // The draft may have ended the game, or the empire: then there is no turn left to close.
            let _refused = self.direct(&Directive::CloseHeldTurn(seat)).await?;
        }
        Ok(())
    }

    async fn run_draft(&mut self, seat: Seat, occasion: &str) -> Result<()> {
        let draft = self.db.draft(self.campaign.id, seat).await?;
        let commit = self.commit(seat, &draft.text, Leniency::AsFarAsLegal).await?;
        // What was not run is quoted in the notice, so that it is neither lost nor run on another day.
        let fault = commit.refusal.map(|(line, refusal)| {
            let rule = refusal.rule().map(|rule| format!(" ({rule})")).unwrap_or_default();
            format!(" Line {line} was refused{rule}: {refusal} Not carried out:\n{}", commit.rest.trim())
        });
        self.tell(
            seat,
            format!("{occasion}: {} carried out.{}", count(commit.entries.len(), "order"), fault.unwrap_or_default()),
        )
        .await?;
        self.db.save_draft(self.campaign.id, seat, &Draft { revision: draft.revision + 1, ..Draft::default() }).await
    }

    async fn tell(&mut self, seat: Seat, text: String) -> Result<()> {
        self.send(&Notice::new(Audience::Only(seat), Topic::Campaign, text)).await
    }
}
