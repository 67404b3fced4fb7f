//! Entrants take their seats: all at once at the start, or one by one later.

use anyhow::Result;
use galaxy_engine::{
    game::Directive,
    kit::{fields::Form, seat::Seat},
};
use galaxy_store::{
    campaigns::Stage,
    people::{Entrant, Role},
};
use jiff::civil::Date;

use super::{
    CampaignTx,
    clock::{begin_day, is_paused_on},
};
use crate::error::{refusal_in, refused};

/// The directive that would start the game now, and who it would seat.
async fn start_directive(tx: &mut CampaignTx, date: Date, paused: bool) -> Result<(Directive, Vec<Entrant>)> {
    let mut entrants = tx.db.entrants(tx.campaign.id).await?;
    entrants.retain(|entrant| entrant.is_accepted);
    let entries = entrants.iter().map(|entrant| entrant.entry.clone()).collect();
    let mut options = tx.campaign.options.clone();
    options.extend(tx.db.card_files(tx.campaign.id).await?);
    if tx.campaign.game.has_phases() && tx.campaign.game_masters.current.is_none() {
        options.insert(galaxy_homebrew::NO_GAME_MASTER.to_owned(), "yes".to_owned());
    }
    Ok((Directive::Start { date, paused, options, entries }, entrants))
}

/// Says why the game could not start, and nothing of what would be dealt.
pub async fn rehearse_start(tx: &mut CampaignTx) -> Result<()> {
    let (start, _) = start_directive(tx, tx.campaign.calendar.start_date, false).await?;
    tx.rehearse(&start).map(drop)
}

pub async fn start_game(tx: &mut CampaignTx) -> Result<()> {
    let (id, date) = (tx.campaign.id, tx.campaign.calendar.day_of(tx.now)?);
    let paused = is_paused_on(tx, date).await?;
    let (start, entrants) = start_directive(tx, date, paused).await?;
    // Players can withdraw while a start date is awaited.
    if let Some(refusal) = refusal_in(tx.direct(&start).await)? {
        tx.campaign.stage = Stage::Lobby;
        return tx.announce(format!("The game could not start. {refusal}")).await;
    }
    for (entrant, seat) in entrants.into_iter().zip(0..) {
        // A ruling may have put it out while the campaign was text only.
        if entrant.is_out {
            tx.direct(&Directive::ExpelByRuling(Seat(seat))).await?;
        }
        tx.db.save_entrant(id, &Entrant { seat: Some(Seat(seat)), ..entrant }).await?;
    }
    let masters = &mut tx.campaign.game_masters;
    if masters.current.is_none() && masters.all.len() == 1 {
        masters.all.clear();
    }
    open_first_day(tx, date, paused).await
}

async fn open_first_day(tx: &mut CampaignTx, date: Date, paused: bool) -> Result<()> {
    tx.announce(format!("{}{}.", galaxy_model::campaigns::SEALED_DICE.concat(), tx.campaign.seed.commitment())).await?;
    tx.campaign.calendar.start_date = date;
    begin_day(tx, date, paused)
}

/// Starts the game from positions, and returns its empires' names. Players for them are still to be seated.
pub async fn move_in(tx: &mut CampaignTx, positions: String, options: Form) -> Result<Vec<String>> {
    let date = tx.campaign.calendar.day_of(tx.now)?;
    let paused = is_paused_on(tx, date).await?;
    tx.direct(&Directive::MoveIn { date, paused, options: options.clone(), positions }).await?;
    if tx.status().winners.is_some() {
        return Err(refused("In these positions the game is already over."));
    }
    tx.campaign.options = options;
    open_first_day(tx, date, paused).await?;
    Ok(tx.status().seats.iter().map(|seat| seat.name.to_string()).collect())
}

pub async fn seat_instead_of_lobby(tx: &mut CampaignTx, players: Vec<Entrant>) -> Result<()> {
    let id = tx.campaign.id;
    for entrant in tx.db.entrants(id).await? {
        tx.db.delete_entrant(id, entrant.user_id).await?;
    }
    if players.iter().filter_map(|entrant| entrant.user_id).any(|user| tx.campaign.bars_from_a_seat(user)) {
        return Err(refused("The game master cannot hold a seat."));
    }
    for (entrant, seat) in players.into_iter().zip(0..) {
        tx.db.grant(id, entrant.user_id, Role::Player).await?;
        tx.db.save_entrant(id, &Entrant { is_accepted: true, seat: Some(Seat(seat)), ..entrant }).await?;
    }
    Ok(())
}

/// Lets an entrant into the lobby, or into the game if it is running.
pub async fn admit(tx: &mut CampaignTx, entrant: Entrant) -> Result<()> {
    let id = tx.campaign.id;
    let most = tx.campaign.game.forms.max_seats;
    let others =
        tx.db.entrants(id).await?.iter().filter(|other| other.is_accepted && other.user_id != entrant.user_id).count();
    if others >= most {
        return Err(refused(format!("This campaign is full: it has room for {most} players.")));
    }
    if let Some(user) = entrant.user_id
        && let Some(known) = crate::play::handover::empire_known_to(&mut tx.db, id, user, entrant.id).await?
    {
        return Err(refused(format!(
            "Someone who has played {} knows its secrets, and cannot play against it.",
            known.name()
        )));
    }
    if entrant.user_id.is_some_and(|user| tx.campaign.bars_from_a_seat(user)) {
        return Err(refused("A game master sees every secret, so neither they nor a former one can hold a seat."));
    }
    let mut seat = None;
    if !matches!(tx.campaign.stage, Stage::Lobby | Stage::Starting) {
        seat = Some(Seat(tx.status().seats.len().try_into()?));
        tx.direct(&Directive::Join(entrant.entry.clone())).await?;
    }
    tx.db.grant(id, entrant.user_id, Role::Player).await?;
    tx.db.save_entrant(id, &Entrant { is_accepted: true, seat, ..entrant }).await
}
