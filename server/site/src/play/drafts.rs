//! Drafts that their players did not commit.

use anyhow::Result;
use galaxy_engine::{
    draft,
    game::{Directive, SeatStatus},
    kit::{prose::count, seat::Seat},
};
use galaxy_model::{
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::games::Draft;

use super::{CampaignTx, clock::insist};
use crate::error::refusal_in;

pub(super) fn seats_in_play(tx: &CampaignTx) -> impl Iterator<Item = (Seat, SeatStatus)> + use<> {
    (0..).map(Seat).zip(tx.status().seats).filter(|(_, status)| !status.out)
}

pub(super) fn has_held_turn(tx: &CampaignTx, seat: Seat) -> bool {
    seats_in_play(tx).any(|(each, status)| each == seat && status.has_held_turn)
}

/// An answer that opens a saved draft is given before the clock can answer instead.
pub(super) async fn send_drafted_answers(tx: &mut CampaignTx) -> Result<()> {
    for (seat, _) in seats_in_play(tx).filter(|(_, status)| status.must_answer) {
        send_drafted_answer(tx, seat).await?;
    }
    Ok(())
}

/// Returns whether there was one.
pub(super) async fn send_drafted_answer(tx: &mut CampaignTx, seat: Seat) -> Result<bool> {
    let draft = tx.db.draft(tx.campaign.id, seat).await?;
    let (answers, rest) = draft::split_after(&draft.text, tx.view_of(seat)?.leading_answers(&draft.text));
    let has_answered = !tx.play(seat, answers).await?.entries.is_empty();
    if has_answered {
        replace_draft(tx, seat, draft, rest).await?;
    }
    Ok(has_answered)
}

/// At a day's end. Returns the seats whose drafts an unanswered attack bars.
pub(super) async fn commit_waiting_drafts(tx: &mut CampaignTx) -> Result<Vec<Seat>> {
    send_drafted_answers(tx).await?;
    run_held_drafts(tx).await?;
    let mut waiting = Vec::new();
    // After a turn that has been ended, a draft is for the next one.
    for (seat, _) in seats_in_play(tx).filter(|(_, status)| status.has_turn_to_take) {
        if !tx.db.draft(tx.campaign.id, seat).await?.text.trim().is_empty() {
            waiting.push(seat);
        }
    }
    let occasion = if tx.campaign.is_practice { "You ended the day" } else { "The day ended with your draft waiting" };
    // One draft can bar another with an attack, so look again after each.
    while let Some((seat, _)) =
        seats_in_play(tx).find(|(seat, status)| waiting.contains(seat) && !status.must_answer && tx.is_running())
    {
        waiting.retain(|&each| each != seat);
        // Other campaigns get their turn at the lock between two drafts.
        tx.unlock().await?;
        tx.lock().await?;
        run_draft(tx, seat, occasion).await?;
    }
    Ok(waiting)
}

/// In the transaction that ends the day.
pub(super) async fn tell_the_barred(tx: &mut CampaignTx, held: &[Seat]) -> Result<()> {
    let text = "An unanswered attack bars your draft. It will run as that day’s turn once the attack is settled.";
    for (seat, status) in seats_in_play(tx) {
        if held.contains(&seat) && status.must_answer && !status.has_held_turn {
            tx.tell(seat, text.to_owned()).await?;
        }
    }
    Ok(())
}

/// Runs every held draft that nothing bars any longer.
pub(super) async fn run_held_drafts(tx: &mut CampaignTx) -> Result<()> {
    while tx.is_running() && !tx.status().paused {
        let Some((seat, _)) = seats_in_play(tx).find(|(_, status)| status.has_held_turn && !status.must_answer) else {
            break;
        };
        insist(tx, Directive::OpenHeldTurn(seat)).await?;
        run_draft(tx, seat, "The attack is settled, so your draft ran as the turn that it was written for").await?;
        // The draft may have ended the game: then there is no turn left to close.
        refusal_in(tx.direct(&Directive::CloseHeldTurn(seat)).await)?;
    }
    Ok(())
}

async fn run_draft(tx: &mut CampaignTx, seat: Seat, occasion: &str) -> Result<()> {
    let draft = tx.db.draft(tx.campaign.id, seat).await?;
    let view = tx.view_of(seat)?;
    // Nothing waits for an answer by now, and nobody leaves the game without confirming it.
    let skipped = view.leading_answers(&draft.text);
    let (_, turn) = draft::split_after(&draft.text, skipped);
    let (orders, withheld) = draft::split_after(&turn, view.line_to_confirm(&turn).map_or(usize::MAX, |line| line - 1));
    let commit = tx.play(seat, orders).await?;
    let fault = commit.refusal.map(|(line, refusal)| {
        let rule = refusal.rule().map(|rule| format!(" ({rule})")).unwrap_or_default();
        format!(" Line {} was refused{rule}: {refusal}", skipped + line)
    });
    // What was not run is quoted in the notice, so that it is neither lost nor run on another day.
    let left = Some(format!("{}\n{withheld}", commit.rest))
        .filter(|left| !left.trim().is_empty())
        .map(|left| format!(" Not carried out:\n{}", left.trim()));
    if left.is_some() {
        tx.call(seat, Item::new(Kind::Turn, tx.now, "Part of your draft was not carried out.", to::TURN)).await?;
    }
    let done = count(commit.entries.len(), "order");
    tx.tell(seat, format!("{occasion}: {done} carried out.{}{}", fault.unwrap_or_default(), left.unwrap_or_default()))
        .await?;
    replace_draft(tx, seat, draft, String::new()).await
}

async fn replace_draft(tx: &mut CampaignTx, seat: Seat, old: Draft, text: String) -> Result<()> {
    tx.db
        .save_draft(
            tx.campaign.id,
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
pub(super) async fn clear_draft(tx: &mut CampaignTx, seat: Seat) -> Result<()> {
    let old = tx.db.draft(tx.campaign.id, seat).await?;
    replace_draft(tx, seat, old, String::new()).await
}
