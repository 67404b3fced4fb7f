//! The players' votes: on a change of edition, or on a ruling that no moderator can give.

use anyhow::Result;
use galaxy_model::{confirmations::Done, ids::EntrantId};
use galaxy_store::polls::{Motion, Poll};

use super::edition_change::carry_out;
use crate::{
    disputes::{bench::Bench, ruling},
    error::refusal_in,
    play::CampaignTx,
};

const THE_PLAYERS: &str = "The players";

/// Entrants, and whether all must agree.
async fn voters_of(tx: &mut CampaignTx, poll: &Poll) -> Result<(Vec<EntrantId>, bool)> {
    let id = tx.campaign.id;
    let Some(dispute) = tx.db.dispute(id, poll.subject()).await? else {
        let entrants = tx.db.entrants(id).await?;
        return Ok((
            entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect(),
            poll.subject() == galaxy_store::polls::ON_A_GAME_MASTER,
        ));
    };
    let bench = Bench::of(&mut tx.db, id, &dispute).await?;
    Ok((bench.voters, bench.needs_all))
}

pub async fn cast_vote(tx: &mut CampaignTx, subject: u32, key: &str, voter: EntrantId, is_for: bool) -> Result<Done> {
    let Some(mut poll) = tx.db.poll(tx.campaign.id, subject).await?.filter(|poll| poll.key == key) else {
        return Ok(Done::Closed);
    };
    if tx.now < poll.closes_at {
        poll.ballots.insert(voter, is_for);
        tx.db.save_poll(tx.campaign.id, &poll).await?;
    }
    count_votes(tx, &poll).await?;
    Ok(if tx.now < poll.closes_at { Done::Voted } else { Done::Closed })
}

pub async fn count_votes(tx: &mut CampaignTx, poll: &Poll) -> Result<()> {
    let (voters, needs_all) = voters_of(tx, poll).await?;
    let Some(is_carried) = poll.result(&voters, needs_all, tx.now) else { return Ok(()) };
    tx.db.delete_poll(tx.campaign.id, poll.subject()).await?;
    let [ayes, noes] = poll.ayes_and_noes(&voters);
    let what = match &poll.motion {
        Motion::Edition(_) => "the change of rules".to_owned(),
        Motion::GameMaster(_) => "the change of referee".to_owned(),
        Motion::Script(_) => "the new edition of the script".to_owned(),
        Motion::Ruling(number, _) => format!("the ruling proposed in dispute {number}"),
    };
    tx.announce(format!(
        "The players {} {what}, with {ayes} for and {noes} against.",
        if is_carried { "accept" } else { "turn down" }
    ))
    .await?;
    let outcome = match (&poll.motion, tx.db.dispute(tx.campaign.id, poll.subject()).await?) {
        (Motion::GameMaster(choice), _) if is_carried => {
            super::game_master::appoint(tx, choice.clone(), THE_PLAYERS).await
        }
        (Motion::Script(text), _) if is_carried => super::script_change::carry_out(tx, text, THE_PLAYERS).await,
        (Motion::Edition(id), _) if is_carried => carry_out(tx, id, THE_PLAYERS).await,
        (Motion::Ruling(_, ruling), Some(mut dispute)) if is_carried => {
            ruling::hand_down(tx, &mut dispute, ruling.clone(), (None, THE_PLAYERS)).await
        }
        _ => Ok(()),
    };
    match refusal_in(outcome)? {
        None => Ok(()),
        Some(refusal) => tx.announce(format!("It can no longer be carried out. {refusal}")).await,
    }
}
