//! Drafts that their players did not commit.

use anyhow::Result;
use galaxy_app::notices::{Item, Kind};
use galaxy_engine::{
    draft,
    game::{Directive, Leniency, SeatStatus},
    kit::{
        notice::{Audience, Notice, Topic},
        prose::count,
        seat::Seat,
    },
};

use super::CampaignTx;
use crate::store::games::Draft;

impl CampaignTx {
    pub(super) fn seats(&self) -> impl Iterator<Item = (Seat, SeatStatus)> + use<> {
        (0..).map(Seat).zip(self.state.status().seats).filter(|(_, status)| !status.out)
    }

    pub(super) fn has_held_turn(&self, seat: Seat) -> bool {
        self.seats().any(|(each, status)| each == seat && status.has_held_turn)
    }

    /// All that the seat has been told so far no longer counts as having happened while it was away.
    pub async fn mark_seen(&mut self, seat: Seat) -> Result<()> {
        self.db.mark_notices_seen(&self.campaign, seat).await
    }

    /// An answer that opens a saved draft is given before the clock can answer instead.
    pub(super) async fn send_drafted_answers(&mut self) -> Result<()> {
        for (seat, _) in self.seats().filter(|(_, status)| status.must_answer) {
            self.send_drafted_answer(seat).await?;
        }
        Ok(())
    }

    /// Returns whether there was one.
    pub(super) async fn send_drafted_answer(&mut self, seat: Seat) -> Result<bool> {
        let draft = self.db.draft(self.campaign.id, seat).await?;
        let (answers, rest) = draft::split_after(&draft.text, self.view(seat)?.leading_answers(&draft.text));
        let has_answered = !self.play(seat, &answers, Leniency::AsFarAsLegal).await?.entries.is_empty();
        if has_answered {
            self.replace_draft(seat, draft, rest).await?;
        }
        Ok(has_answered)
    }

    /// At a day's end. Returns the seats whose drafts an unanswered attack bars.
    pub(super) async fn commit_waiting_drafts(&mut self) -> Result<Vec<Seat>> {
        self.send_drafted_answers().await?;
        self.run_held_drafts().await?;
        let mut waiting = Vec::new();
        // After a turn that has been ended, a draft is for the next one.
        for (seat, _) in self.seats().filter(|(_, status)| status.has_turn_to_take) {
            if !self.db.draft(self.campaign.id, seat).await?.text.trim().is_empty() {
                waiting.push(seat);
            }
        }
        // One draft can bar another with an attack, so look again after each.
        while let Some((seat, _)) =
            self.seats().find(|(seat, status)| waiting.contains(seat) && !status.must_answer && self.is_running())
        {
            waiting.retain(|&each| each != seat);
            self.run_draft(seat, "The day ended with your draft waiting").await?;
        }
        for (seat, _) in
            self.seats().filter(|(seat, status)| waiting.contains(seat) && status.must_answer && !status.has_held_turn)
        {
            self.tell(
                seat,
                "An unanswered attack bars your draft. It will run as that day’s turn once the attack is settled."
                    .to_owned(),
            )
            .await?;
        }
        Ok(waiting)
    }

    /// Runs every held draft that nothing bars any longer.
    pub(super) async fn run_held_drafts(&mut self) -> Result<()> {
        while self.is_running() && !self.state.status().paused {
            let Some((seat, _)) = self.seats().find(|(_, status)| status.has_held_turn && !status.must_answer) else {
                break;
            };
            self.insist(Directive::OpenHeldTurn(seat)).await?;
            self.run_draft(seat, "The attack is settled, so your draft ran as the turn that it was written for")
                .await?;
            // The draft may have ended the game: then there is no turn left to close.
            let _refused = self.direct(&Directive::CloseHeldTurn(seat)).await?;
        }
        Ok(())
    }

    async fn run_draft(&mut self, seat: Seat, occasion: &str) -> Result<()> {
        let draft = self.db.draft(self.campaign.id, seat).await?;
        let view = self.view(seat)?;
        // Nothing waits for an answer by now, and nobody leaves the game without confirming it.
        let skipped = view.leading_answers(&draft.text);
        let (_, turn) = draft::split_after(&draft.text, skipped);
        let (orders, withheld) =
            draft::split_after(&turn, view.line_to_confirm(&turn).map_or(usize::MAX, |line| line - 1));
        let commit = self.play(seat, &orders, Leniency::AsFarAsLegal).await?;
        let fault = commit.refusal.map(|(line, refusal)| {
            let rule = refusal.rule().map(|rule| format!(" ({rule})")).unwrap_or_default();
            format!(" Line {} was refused{rule}: {refusal}", skipped + line)
        });
        // What was not run is quoted in the notice, so that it is neither lost nor run on another day.
        let left = Some(format!("{}\n{withheld}", commit.rest))
            .filter(|left| !left.trim().is_empty())
            .map(|left| format!(" Not carried out:\n{}", left.trim()));
        if left.is_some() {
            self.call(seat, Item::new(Kind::Turn, self.now, "Part of your draft was not carried out.", "/turn"))
                .await?;
        }
        let done = count(commit.entries.len(), "order");
        self.tell(
            seat,
            format!("{occasion}: {done} carried out.{}{}", fault.unwrap_or_default(), left.unwrap_or_default()),
        )
        .await?;
        self.replace_draft(seat, draft, String::new()).await
    }

    async fn replace_draft(&mut self, seat: Seat, old: Draft, text: String) -> Result<()> {
        self.db
            .save_draft(
                self.campaign.id,
                seat,
                &Draft {
                    text,
                    revision: old.revision + 1,
                    generation: old.generation + 1,
                    seen_notice: old.seen_notice,
                    ..Draft::default()
                },
            )
            .await
    }

    /// Pages that are still open on the old draft are then refused.
    pub(super) async fn clear_draft(&mut self, seat: Seat) -> Result<()> {
        let old = self.db.draft(self.campaign.id, seat).await?;
        self.replace_draft(seat, old, String::new()).await
    }

    pub async fn tell(&mut self, seat: Seat, text: String) -> Result<()> {
        self.send(&Notice::new(Audience::Only(seat), Topic::Campaign, text), None).await
    }
}
