//! A seat changes hands. Nobody ever comes to know the secrets of two empires that are both in play.

use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    ids::{CampaignId, EntrantId, UserId},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::{
    Db,
    people::{Entrant, Role},
    seats::Handover,
};

use super::{CampaignTx, drafts::clear_draft};
use crate::error::refused;

/// An empire in play, other than `except`, that the user plays or has played.
pub async fn empire_known_to(
    db: &mut Db,
    campaign: CampaignId,
    user: UserId,
    except: EntrantId,
) -> Result<Option<Entrant>> {
    let former = db.former_players(campaign).await?;
    // At a table, a seat whose player has left still holds its cards.
    let is_table = db.campaign_by_id(campaign).await?.is_some_and(|campaign| campaign.game.has_table());
    let is_in_play = |entrant: &Entrant| entrant.has_a_voice() || (is_table && entrant.is_accepted);
    let knows = |entrant: &Entrant| entrant.user_id == user || former.contains(&(entrant.id, user));
    Ok(db
        .entrants(campaign)
        .await?
        .into_iter()
        .find(|entrant| entrant.id != except && is_in_play(entrant) && knows(entrant)))
}

/// The empire, if the handover could be made now.
async fn check_handover(tx: &mut CampaignTx, handover: &Handover) -> Result<Entrant> {
    let (user, name) = &handover.to;
    let entrant = tx
        .db
        .entrants(tx.campaign.id)
        .await?
        .into_iter()
        .find(|entrant| entrant.id == handover.entrant)
        .context("a handover's empire is gone")?;
    let is_member = !tx.db.roles(tx.campaign.id, *user).await?.is_empty();
    Err(refused(match empire_known_to(&mut tx.db, tx.campaign.id, *user, entrant.id).await? {
        Some(rival) => {
            format!("{name} knows the secrets of {}, so cannot also play {}.", rival.name(), entrant.name())
        }
        None if tx.campaign.bars_from_a_seat(*user) => format!("{name} has seen every secret as game master."),
        None if !is_member => format!("{name} is no longer a member of the campaign."),
        None if entrant.user_id == *user => format!("{name} already plays {}.", entrant.name()),
        None if !entrant.has_a_voice() => format!("{} is out of the game.", entrant.name()),
        None if entrant.absence.is_some() => {
            format!("{} has a stand-in. Wait until its player is back.", entrant.name())
        }
        None if handover.until.is_some_and(|until| until <= tx.now) => "The absence is already over.".to_owned(),
        None => return Ok(entrant),
    }))
}

/// Makes it now if both sides are ready, and otherwise leaves it waiting.
pub async fn advance_handover(tx: &mut CampaignTx, handover: &Handover) -> Result<()> {
    check_handover(tx, handover).await?;
    match handover.is_accepted && handover.due_at <= tx.now {
        true => hand_over(tx, handover).await,
        false => tx.db.save_handover(handover).await,
    }
}

pub async fn hand_over(tx: &mut CampaignTx, handover: &Handover) -> Result<()> {
    let entrant = check_handover(tx, handover).await?;
    reseat(tx, &entrant, handover.to.0, handover.until).await?;
    let (new, old, empire) = (&handover.to.1, &entrant.player, entrant.name());
    let news = match handover.until {
        Some(_) => format!("{new} stands in for {old} at {empire}."),
        None => format!("{empire} passes from {old} to {new}."),
    };
    for (user, path) in [(Some(handover.to.0), to::TURN), (entrant.user_id, to::SEAT)] {
        tx.notify(user, Item::new(Kind::Seat, tx.now, &news, path)).await?;
    }
    tx.announce(news).await
}

pub async fn end_absence(tx: &mut CampaignTx, entrant: &Entrant) -> Result<()> {
    let Some((user, _)) = entrant.absence else { return Ok(()) };
    // The empire has fallen meanwhile, and its player has another.
    if tx.db.entrants(tx.campaign.id).await?.iter().any(|each| each.user_id == user && each.has_a_voice()) {
        return tx.db.reseat(entrant, None, None).await;
    }
    reseat(tx, entrant, user, None).await?;
    let news = format!("{} gives {} back to its player.", entrant.player, entrant.name());
    for (user, path) in [(Some(user), to::TURN), (entrant.user_id, to::SEAT)] {
        tx.notify(user, Item::new(Kind::Seat, tx.now, &news, path)).await?;
    }
    tx.announce(news).await
}

async fn reseat(tx: &mut CampaignTx, entrant: &Entrant, user: UserId, until: Option<Moment>) -> Result<()> {
    let id = tx.campaign.id;
    // A user has one entrant at most: a request to join goes, and a fallen empire is left without a player.
    tx.db.delete_entrant(id, user).await?;
    for fallen in tx.db.entrants(id).await?.iter().filter(|each| each.user_id == user) {
        tx.db.reseat(fallen, None, None).await?;
    }
    tx.db.reseat(entrant, Some(user), entrant.user_id.zip(until)).await?;
    tx.db.grant(id, user, Role::Player).await?;
    tx.db.grant(id, entrant.user_id, Role::Reader).await?;
    tx.db.revoke(id, entrant.user_id, Role::Player).await?;
    match entrant.seat {
        Some(seat) => clear_draft(tx, seat).await,
        None => Ok(()),
    }
}
