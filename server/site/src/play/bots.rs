//! Bots at a campaign's table. Each is handed its own seat's view and notices, and its orders go through the usual
//! door.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{
    game::{BotCall, BotCharacter, Leniency, View},
    kit::{chance::Chance, fields::Form, name::caseless, notice::Notice, prose::capitalized, seat::Seat},
    tabletop::{Players, TableView},
};
use galaxy_model::ids::CampaignId;
use galaxy_store::{
    Db, Window,
    people::{Entrant, Pilot},
    tokens,
};

use super::{CampaignTx, bot_talk::speak, drafts::send_drafted_answer, oversight::PublicGame, seating::admit};

/// No day needs a tenth of this many rounds of orders.
const MOST_ROUNDS: usize = 5000;
const FINDINGS: i64 = 24;

/// A seat's latest notices about rivals, oldest first.
pub async fn findings(db: &mut Db, campaign: CampaignId, seat: Seat) -> Result<Vec<Notice>> {
    Ok(db
        .findings(campaign, seat, Window::first(FINDINGS))
        .await?
        .into_iter()
        .rev()
        .map(|dated| dated.notice)
        .collect())
}

/// Its empire's name says that it is a bot, so every report and wire item does too.
pub async fn seat_bot(tx: &mut CampaignTx, character: BotCharacter) -> Result<String> {
    let id = tx.campaign.id;
    let taken: Vec<String> = tx.db.entrants(id).await?.iter().map(|entrant| caseless(entrant.name())).collect();
    let bots = tx.campaign.game.rules.bots().context("the game has no bots")?;
    let is_free = |entry: &Form| entry.get("name").is_some_and(|name| !taken.contains(&caseless(name)));
    let entry = bots.entries().find(is_free).context("no name is free")?;
    let name = entry["name"].clone();
    let user_id = tx.db.create_bot_user(&format!("{} bot", capitalized(&character.key)), &tokens::random()).await?;
    tx.campaign.has_bots = true;
    let bot = Some(Pilot { character: character.key, is_caretaker: false });
    admit(tx, Entrant { user_id: Some(user_id), entry, lore: character.description, bot, ..Entrant::default() })
        .await?;
    Ok(name)
}

/// Or gives the seat back to its player.
pub async fn let_bot_mind(tx: &mut CampaignTx, entrant: &Entrant, is_minded: bool) -> Result<()> {
    tx.campaign.has_bots = true;
    let character = tx.campaign.game.rules.bots().and_then(|bots| bots.characters().into_iter().next());
    let bot = character.filter(|_| is_minded).map(|character| Pilot { character: character.key, is_caretaker: true });
    tx.db.save_entrant(tx.campaign.id, &Entrant { bot, ..entrant.clone() }).await?;
    let (empire, player) = (entrant.name(), &entrant.player);
    tx.announce(if is_minded {
        format!("A bot minds {empire} while {player} is away.")
    } else {
        format!("{player} takes {empire} back from its bot.")
    })
    .await
}

/// What all the people in the game have voted for. Seated bots then agree, so that they never keep a game alive;
/// but one person alone gets only a draw from them.
fn agreed_motion(tx: &CampaignTx, entrants: &[Entrant]) -> Option<Vec<Seat>> {
    let votes = tx.status().votes;
    let mut wishes = entrants
        .iter()
        .filter(|entrant| entrant.votes())
        .map(|entrant| votes.iter().find(|(voter, _)| Some(*voter) == entrant.seat).map(|(_, winners)| winners));
    let first = wishes.next()??;
    let is_fair = first.is_empty() || wishes.clone().next().is_some();
    (is_fair && wishes.all(|wish| wish == Some(first))).then(|| first.clone())
}

/// A seat whose account is deleted votes as everyone else does, so that it keeps no game alive.
pub(super) async fn vote_for_the_departed(tx: &mut CampaignTx) -> Result<()> {
    let votes = tx.status().votes;
    if votes.is_empty() || !tx.is_running() {
        return Ok(());
    }
    let entrants = tx.db.entrants(tx.campaign.id).await?;
    let Some(motion) = agreed_motion(tx, &entrants) else { return Ok(()) };
    let departed = entrants.iter().filter(|entrant| entrant.has_a_voice() && entrant.is_abandoned);
    for seat in departed.filter_map(|entrant| entrant.seat).filter(|seat| !votes.contains(&(*seat, motion.clone()))) {
        let order = tx.view_of(seat)?.vote_for(&motion);
        if !tx.play(seat, order).await?.entries.is_empty() {
            tx.announce("A seat that has no player votes as all the others have.").await?;
        }
    }
    Ok(())
}

/// Whether caretakers move: only while a person is at the table, or they would play the game out among themselves.
/// A minded seat is then called back from being away, since the referee would otherwise move before its bot.
async fn mind_the_table(tx: &mut CampaignTx, table: &dyn TableView, entrants: &[Entrant]) -> Result<bool> {
    let Players { away, gone, .. } = table.company();
    let seats = |has_bot: bool| {
        let entrants = entrants.iter().filter(move |entrant| entrant.bot.is_some() == has_bot);
        entrants.filter_map(|entrant| entrant.seat).filter(|seat| !gone.contains(seat))
    };
    let is_watched = seats(false).any(|seat| !away.contains(&seat));
    for seat in seats(true).filter(|seat| is_watched && away.contains(seat)) {
        tx.play(seat, "back by bot".to_owned()).await?;
    }
    Ok(is_watched)
}

/// Bots answer at once, and take their turns as the day begins. A caretaker leaves the turn to its player until the day
/// ends, except at a table, which has no days.
pub(super) async fn play_bots(tx: &mut CampaignTx, is_day_ending: bool) -> Result<()> {
    if !tx.campaign.has_bots || !tx.is_running() {
        return Ok(());
    }
    let entrants = tx.db.entrants(tx.campaign.id).await?;
    let motion = agreed_motion(tx, &entrants);
    let mut chance = Chance::new(secret_number(tx, &tx.sequence.to_string()));
    let mut bots: Vec<(Seat, Pilot)> =
        entrants.iter().filter_map(|entrant| entrant.seat.zip(entrant.bot.clone())).collect();
    chance.shuffle(&mut bots);
    let people: Vec<Seat> = entrants.iter().filter(|it| it.bot.is_none()).filter_map(|it| it.seat).collect();
    let mut have_moved: Vec<Seat> = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let minds_now = match PublicGame::within(tx).table() {
            Some(table) => mind_the_table(tx, &*table, &entrants).await?,
            None => is_day_ending,
        };
        let (status, table) = (tx.status(), PublicGame::within(tx).table());
        let takes_turn = |pilot: &Pilot| minds_now || !pilot.is_caretaker;
        // The table takes a minded seat for a person, and its bot would answer before any real one could.
        let stays_out = |seat: Seat| table.as_ref().is_some_and(|table| table.can_leave_to(seat, &people));
        let urgency = |(seat, pilot): &(Seat, Pilot)| {
            let own = status.seats.get(seat.index()).filter(|own| !own.out && status.winners.is_none())?;
            if pilot.is_caretaker && stays_out(*seat) {
                return None;
            }
            let must_vote = !status.paused
                && !pilot.is_caretaker
                && motion.as_ref().is_some_and(|motion| !status.votes.contains(&(*seat, motion.clone())));
            [
                own.must_answer,
                must_vote,
                own.offers_to_answer > 0 && !pilot.is_caretaker,
                own.has_turn_to_take && takes_turn(pilot),
            ]
            .iter()
            .position(|is_due| *is_due)
        };
        let Some((urgency, (seat, pilot))) =
            bots.iter().filter_map(|bot| Some((urgency(bot)?, bot.clone()))).min_by_key(|(urgency, _)| *urgency)
        else {
            break;
        };
        if pilot.is_caretaker && urgency == 0 && send_drafted_answer(tx, seat).await? {
            continue;
        }
        // An offer is gone from its view once it has answered.
        match urgency {
            2 => speak(tx, seat, &pilot, &people).await?,
            3 if table.is_none() => have_moved.push(seat),
            _ => {}
        }
        let findings = findings(&mut tx.db, tx.campaign.id, seat).await?;
        let (game, motion) = (Arc::clone(&tx.campaign.game), motion.clone().filter(|_| !pilot.is_caretaker));
        let mut own_chance = Chance::new(secret_number(tx, &format!("{} {}", tx.sequence, seat.0)));
        let leaning = secret_number(tx, "leaning").to_le_bytes()[0];
        let is_caretaker = pilot.is_caretaker;
        let think = move |view: &Arc<dyn View>| {
            let call = BotCall {
                character: &pilot.character,
                is_caretaker: pilot.is_caretaker,
                motion,
                takes_turn: urgency == 3,
                view: &**view,
                findings: &findings,
                leaning,
            };
            (game.rules.bots().map(|bots| bots.orders(call, &mut own_chance)).unwrap_or_default(), ())
        };
        tx.unlock().await?;
        let (resolved, ()) = tx.resolve(seat, Leniency::AsFarAsLegal, think).await?;
        // Its player may have come back, through another server, while it thought.
        if is_caretaker
            && tx.find_entrant(|entrant| entrant.seat == Some(seat) && entrant.bot.is_some()).await?.is_none()
        {
            bots.retain(|(each, _)| *each != seat);
            continue;
        }
        let commit = tx.accept(resolved).await?;
        if commit.refusal.is_some() || commit.entries.is_empty() {
            // The refusal could name a secret.
            tracing::warn!(campaign = tx.campaign.id.stored(), seat = seat.0, "a bot could not go on");
            bots.retain(|(each, _)| *each != seat);
        }
    }
    for (seat, pilot) in bots.iter().filter(|(seat, _)| have_moved.contains(seat)) {
        speak(tx, *seat, pilot, &people).await?;
    }
    Ok(())
}

/// For a demo: a bot's next order, for a seat that a table awaits.
pub async fn play_for_the_awaited(tx: &mut CampaignTx, character: &str, chance: &mut Chance) -> Result<()> {
    let seat = tx.status().clocks.iter().find_map(|clock| clock.wait.who).context("no seat is awaited")?;
    let (game, view) = (Arc::clone(&tx.campaign.game), tx.view_of(seat)?);
    let call = BotCall {
        character,
        is_caretaker: false,
        motion: None,
        takes_turn: true,
        view: &*view,
        findings: &[],
        leaning: 0,
    };
    let orders = game.rules.bots().context("the game has no bots")?.orders(call, chance);
    tx.play(seat, orders).await?.refusal.map_or(Ok(()), |(_, refusal)| Err(refusal.into()))
}

/// Chance that no player can foresee, and that any server would draw alike.
fn secret_number(tx: &CampaignTx, source: &str) -> u64 {
    u64::from_str_radix(&tx.campaign.seed.key_of("bots", source)[..16], 16).unwrap_or_default()
}
