//! Calling a player back to the game: to an attack, an offer, a move, or a turn that is about to close.

use anyhow::Result;
use galaxy_engine::{
    game::Status,
    kit::{Moment, seat::Seat},
    tabletop::{Clock, Who},
};
use galaxy_model::{
    notices::{Item, Kind},
    routes::{CampaignLink, to},
};
use galaxy_store::{
    campaigns::{Campaign, Stage},
    jobs::Job,
    people::Role,
};

use super::{CampaignTx, drafts::seats_in_play, mentions::mention};
use crate::notices::timing::Hours;

/// For all that has happened since the campaign was last stored.
pub(super) async fn call_everyone_concerned(tx: &mut CampaignTx, status: &Status, is_unfinished: bool) -> Result<()> {
    call_players(tx, is_unfinished).await?;
    call_about_the_game(tx, status).await?;
    call_to_the_table(tx, status).await?;
    call_to_the_phase(tx, status).await?;
    call_to_the_day(tx).await?;
    let has_table_moved = tx.sequence != tx.stored.sequence && tx.campaign.game.has_table();
    match has_table_moved
        || status.phase != tx.stored.status.phase
        || tx.campaign.day_ends_at() != tx.stored.campaign.day_ends_at()
    {
        false => Ok(()),
        // A campaign that is catching up may be on a day that is already over.
        true if is_unfinished => tx.db.schedule(Job::Reminder, tx.campaign.id, Some(tx.now)).await,
        true => remind_players(tx).await,
    }
}

async fn call_players(tx: &mut CampaignTx, is_unfinished: bool) -> Result<()> {
    for (seat, kind) in std::mem::take(&mut tx.to_call) {
        // Its bot may be about to answer.
        if is_unfinished
            && tx.find_entrant(|entrant| entrant.seat == Some(seat) && entrant.bot.is_some()).await?.is_some()
        {
            tx.to_call.push((seat, kind));
            continue;
        }
        let Some(status) = tx.status().seats.get(seat.index()).cloned() else { continue };
        let (text, path) = match kind {
            Kind::Attack if status.must_answer => ("You are under attack, and must answer.", to::TURN.anchor("answer")),
            Kind::Attack => ("There is news of the war for you.", to::TURN.link()),
            _ if status.offers_to_answer > 0 => {
                ("An offer waits for your answer.", to::TURN_DIPLOMACY.anchor("offers"))
            }
            _ => ("There is news of a trade for you.", to::TURN_DIPLOMACY.link()),
        };
        let deadline = if kind == Kind::Attack { tx.view_of(seat)?.deadline() } else { None };
        tx.call(seat, Item { deadline, ..Item::new(kind, tx.now, text, path) }).await?;
    }
    Ok(())
}

/// Tells the members that the game has started or ended, and the players of a new vote to end it.
async fn call_about_the_game(tx: &mut CampaignTx, status: &Status) -> Result<()> {
    let has_ended = |stage: &Stage| matches!(stage, Stage::Finished { .. });
    let news = if has_ended(&tx.campaign.stage) && !has_ended(&tx.stored.campaign.stage) {
        Some(("The game is over.", to::RECORD))
    } else if tx.campaign.has_started() && !tx.stored.campaign.has_started() {
        Some(("The game has started.", to::TURN))
    } else {
        None
    };
    if let Some((text, path)) = news {
        for member in tx.db.members(tx.campaign.id).await? {
            let path =
                if member.roles.contains(&Role::Player) || has_ended(&tx.campaign.stage) { path } else { to::FRONT };
            tx.notify(member.user_id, Item::new(Kind::Campaign, tx.now, text, path)).await?;
        }
    }
    if status.votes.iter().any(|(_, motion)| tx.stored.status.votes.iter().all(|(_, old)| old != motion)) {
        call_to_vote_on_ending(tx).await?;
    }
    Ok(())
}

pub async fn call_to_vote_on_ending(tx: &mut CampaignTx) -> Result<()> {
    let votes = tx.status().votes;
    let item = Item::new(Kind::Vote, tx.now, "There is a vote on ending the game.", ending_path(&tx.campaign));
    for (seat, _) in seats_in_play(tx) {
        if tx.is_running() && votes.iter().all(|(voter, _)| *voter != seat) {
            tx.call(seat, item.clone()).await?;
        }
    }
    Ok(())
}

/// Tells each seat at a table whose time has run out, before the referee moves for it.
pub(super) async fn call_the_late(tx: &mut CampaignTx) -> Result<()> {
    for clock in tx.status().clocks {
        if let Some(seat) = clock.wait.who.filter(|_| clock.deadline <= tx.now) {
            let text = "Your time ran out, so the referee made a safe move for you. Open the table to take over again.";
            tx.call(seat, Item::new(Kind::Turn, tx.now, text, to::TURN)).await?;
        }
    }
    Ok(())
}

/// Tells each player, or the host, for whom a table has begun to wait.
async fn call_to_the_table(tx: &mut CampaignTx, status: &Status) -> Result<()> {
    let was_paused = matches!(tx.stored.campaign.stage, Stage::Running(day) if day.is_paused);
    let mut called = Vec::new();
    for clock in status.clocks.iter().filter(|_| !status.paused) {
        let is_same = |old: &Clock| old.wait == clock.wait && old.stage == clock.stage;
        let is_known = !was_paused && tx.stored.status.clocks.iter().any(is_same);
        if is_known || (tx.actor.is_some() && clock.wait.who == tx.actor) {
            continue;
        }
        let item = |text, path| Item { deadline: Some(clock.deadline), ..Item::new(Kind::Turn, tx.now, text, path) };
        let (own, hosts) = (item("It is your move.", to::TURN), item("The table is waiting for the host.", to::TABLE));
        if let Some(seat) = clock.wait.who {
            tx.call(seat, own).await?;
            called.push(seat);
            continue;
        }
        for host in tx.db.members(tx.campaign.id).await?.iter().filter(|member| member.roles.contains(&Role::Host)) {
            tx.notify(host.user_id, hosts.clone()).await?;
        }
    }
    mention(tx, &called).await
}

/// Whether a player has taken their turn is a secret, so everyone is called as the day begins.
async fn call_to_the_day(tx: &mut CampaignTx) -> Result<()> {
    let date = |stage: &Stage| if let Stage::Running(day) = stage { Some(day.date) } else { None };
    let is_played = matches!(tx.campaign.stage, Stage::Running(day) if !day.is_paused && day.ends_at > tx.now);
    if !tx.campaign.game.has_drafts() || !is_played || date(&tx.campaign.stage) == date(&tx.stored.campaign.stage) {
        return Ok(());
    }
    let seats: Vec<Seat> = seats_in_play(tx).map(|(seat, _)| seat).collect();
    mention(tx, &seats).await
}

async fn closes_at(tx: &mut CampaignTx, status: &Status) -> Result<Option<Moment>> {
    let Some(closing) = status.phase.as_ref().and_then(|phase| phase.closes) else { return Ok(None) };
    Ok(tx.campaign.closes_at(closing, &tx.db.holidays(tx.campaign.id).await?))
}

/// Tells each player whose orders have opened, and whoever referees that they have closed.
async fn call_to_the_phase(tx: &mut CampaignTx, status: &Status) -> Result<()> {
    let Some(phase) = &status.phase else { return Ok(()) };
    let mut called = Vec::new();
    for (own, seat) in status.seats.iter().zip((0..).map(Seat)) {
        let was_asked = tx.stored.status.seats.get(seat.index()).is_some_and(|old| old.question == own.question);
        if own.question.is_some() && !was_asked {
            let deadline = closes_at(tx, status).await?;
            tx.call(seat, Item { deadline, ..Item::new(Kind::Turn, tx.now, "Your orders are wanted.", to::TURN) })
                .await?;
            called.push(seat);
        }
    }
    mention(tx, &called).await?;
    if phase.is_with_referee && tx.stored.status.phase.as_ref() != Some(phase) {
        let (master, acting) = (tx.campaign.game_masters.current, tx.referee);
        for member in tx.db.members(tx.campaign.id).await?.iter().filter(|member| acting != member.user_id) {
            if master.map_or(member.roles.contains(&Role::Host), |master| master == member.user_id) {
                let item = Item::new(Kind::Turn, tx.now, "The game waits for you to referee it.", to::REFEREE);
                tx.notify(member.user_id, item).await?;
            }
        }
    }
    Ok(())
}

/// Each seat that the game waits for, and until when.
async fn awaited(tx: &mut CampaignTx, status: &Status) -> Result<Vec<(Who, Moment)>> {
    let unready = seats_in_play(tx).filter(|(_, own)| own.has_turn_to_take).map(|(seat, _)| Some(seat));
    Ok(match closes_at(tx, status).await? {
        Some(deadline) => unready.map(|who| (who, deadline)).collect(),
        None => status.clocks.iter().map(|clock| (clock.wait.who, clock.deadline)).collect(),
    })
}

/// Once for each clock, unless the move was announced so late that a reminder would only repeat that.
async fn remind_the_awaited(tx: &mut CampaignTx, status: &Status) -> Result<()> {
    let (id, mut next) = (tx.campaign.id, None::<Moment>);
    for (who, deadline) in awaited(tx, status).await?.into_iter().filter(|_| !status.paused) {
        let Some(entrant) = tx.find_entrant(|entrant| who.is_some() && entrant.seat == who).await? else {
            continue;
        };
        let Some(recipient) = tx.db.recipient(entrant.user_id).await? else { continue };
        let due = Hours::of(&recipient, Some(tx.campaign.calendar.zone_name())).reminder_for(deadline)?;
        if due > tx.now {
            next = Some(next.map_or(due, |next| next.min(due)));
        } else if who != tx.actor && !tx.db.has_been_called(id, recipient.id, deadline, due).await? {
            let what = if status.phase.is_some() { "orders" } else { "move" };
            let item = Item::new(Kind::Turn, tx.now, format!("The time for your {what} is running out."), to::TURN);
            tx.notify(recipient.id, Item { deadline: Some(deadline), ..item }).await?;
        }
    }
    tx.db.schedule(Job::Reminder, id, next).await
}

/// Reminds each player whose hour has come, once a day, unless they have ended their turn or left a draft to run.
pub async fn remind_players(tx: &mut CampaignTx) -> Result<()> {
    let id = tx.campaign.id;
    let Stage::Running(day) = tx.campaign.stage else { return tx.db.schedule(Job::Reminder, id, None).await };
    if !tx.campaign.game.has_drafts() {
        return remind_the_awaited(tx, &tx.status()).await;
    }
    let (reminded, seats) = (tx.db.reminded(id, day.ends_at).await?, tx.status().seats);
    let mut next: Moment = day.ends_at;
    for entrant in
        tx.db.entrants(id).await?.iter().filter(|entrant| reminded.iter().all(|user| entrant.user_id != *user))
    {
        let seat = entrant.seat.filter(|seat| seats.get(seat.index()).is_some_and(|status| status.has_turn_to_take));
        let Some((seat, recipient)) = seat.zip(tx.db.recipient(entrant.user_id).await?) else { continue };
        let due = Hours::of(&recipient, Some(tx.campaign.calendar.zone_name())).reminder_for(day.ends_at)?;
        if due > tx.now {
            next = next.min(due);
        } else if tx.db.draft(id, seat).await?.text.trim().is_empty() {
            let item = Item::new(Kind::Turn, tx.now, "The day is ending, and your turn is not finished.", to::TURN);
            tx.notify(recipient.id, Item { deadline: Some(day.ends_at), ..item }).await?;
        }
    }
    tx.db.schedule(Job::Reminder, id, Some(next)).await
}

/// Where a player votes to end the game.
pub fn ending_path(campaign: &Campaign) -> CampaignLink {
    if campaign.game.has_table() { to::TURN.link() } else { to::TURN_DIPLOMACY.anchor("ending") }
}
