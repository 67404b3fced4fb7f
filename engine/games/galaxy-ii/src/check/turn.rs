//! When an order may be given at all, and the orders that open and close turns.

use galaxy_engine::kit::{
    prose::{count, day_name, list},
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::{Action, Checked, Verdict, still_in};
use crate::{
    data::{Stock, limits::MAX_ORDERS_A_DAY},
    event::Change,
    model::{Force, Phase, Planet, Progress},
    order::{Order, Timing},
    view::View,
};

pub fn still_playing(view: &View) -> Result<(), Refusal> {
    if view.me.out {
        refuse!("G2-10.3", "Your empire is out of the game, and takes no more orders.");
    }
    if view.winners.is_some() {
        refuse!("G2-10.4", "The game is over, and takes no more orders.");
    }
    Ok(())
}

/// Lets an order in, and returns what that does to the turn.
pub(super) fn admit(view: &View, order: &Order) -> Result<Vec<Change>, Refusal> {
    still_playing(view)?;
    let timing = order.timing();
    if timing == Timing::Answer {
        return Ok(Vec::new());
    }
    if view.calendar.paused {
        refuse!("G2-R1", "The game is paused today. Until it resumes, you can only answer attacks.");
    }
    let is_harmless = *order == Order::SkipMissedTurns && owed_turns(view) == 0;
    if let Some(attack) = view.incoming.first().filter(|_| *order != Order::Resign && !is_harmless) {
        let (force, planet) = (&attack.force.name, &attack.planet.name);
        refuse!("G2-R11", "{force} is attacking you at {planet}. Answer that before any other order.");
    }
    if view.me.orders_today >= MAX_ORDERS_A_DAY {
        return Err(Refusal::unreadable(format!("An empire can give at most {MAX_ORDERS_A_DAY} orders a day.")));
    }
    let mut changes = vec![Change::OrderCounted];
    if timing != Timing::Free {
        changes.extend(enter_turn(view, order)?);
    }
    Ok(changes)
}

/// Whether any order of this phase could be let in.
pub fn phase_is_open(view: &View, phase: Phase) -> Result<(), Refusal> {
    let name = view.me.name.clone();
    let sample = match phase {
        Phase::Economy => Order::Collect { planet: name, stock: Stock::default() },
        Phase::Expansion => Order::Grow { planet: name },
        Phase::Military => Order::Blockade { fleet: name },
    };
    admit(view, &sample).map(drop)
}

/// Missed turns that stand before the one in play. Days after a held turn do not bar it.
fn owed_turns(view: &View) -> usize {
    let held = view.me.held.as_ref().filter(|_| view.me.playing_held);
    view.me.owed.iter().filter(|day| held.is_none_or(|held| day.date < held.day.date)).count()
}

fn enter_turn(view: &View, order: &Order) -> Result<Vec<Change>, Refusal> {
    not_lost(view)?;
    let turn = view.me.turn();
    let mut changes = match turn.progress {
        Progress::Ended => {
            refuse!(certainly "G2-2.1", "You have ended today's turn. Your next one starts when the day ends.")
        }
        Progress::NotOpened => open_turn(view)?,
        Progress::Open => Vec::new(),
    };
    no_excess(view)?;
    let is_routine = matches!(order, Order::Collect { .. } | Order::Explore { .. } | Order::Grow { .. } | Order::End);
    if view.me.is_in_a_short_turn() && !is_routine {
        refuse!(certainly "G2-2.3", "In a missed turn you can only collect, explore and grow. Close it with “end” to move on.");
    }
    if let Timing::InPhase(phase) = order.timing() {
        if phase < turn.phase {
            let (over, now) = (phase.label(), turn.phase.label());
            refuse!(certainly "G2-2.2",
                "The “{over}” phase is over: this turn has reached “{now}”. Put this order earlier, or give it next turn."
            );
        }
        changes.extend((phase > turn.phase).then_some(Change::PhaseEntered(phase)));
    }
    Ok(changes)
}

fn open_turn(view: &View) -> Result<Vec<Change>, Refusal> {
    let me = &view.me;
    report_is_in(view)?;
    if let owed @ 1.. = owed_turns(view) {
        refuse!(
            "G2-R3",
            "You have {} to settle first. Play the oldest with “catch up”, or give them up with “skip missed turns”.",
            count(owed, "missed turn")
        );
    }
    let mut changes = vec![Change::TurnOpened { day: view.calendar.day }];
    changes.extend(ready_forces(view));
    changes.extend(withhold_from_barren(view, me.day_in_play(view.calendar.day), |planet| !planet.is_blockaded()));
    Ok(changes)
}

/// G2-R4, G2-R17
fn ready_forces(view: &View) -> impl Iterator<Item = Change> {
    let me = &view.me;
    let woken = me.forces.iter().filter(|force| force.resting).map(|force| Force { resting: false, ..force.clone() });
    let reborn = me.awaiting_rebirth().filter_map(|(name, _)| me.reborn(name, None, None));
    woken.chain(reborn).map(Change::Force)
}

/// A planet that cuts leave with nothing cannot be collected from, so its loss is counted as the turn opens.
fn withhold_from_barren(view: &View, day: u32, could_collect: impl Fn(&Planet) -> bool) -> Option<Change> {
    let barren = view.me.planets.iter().filter(|planet| could_collect(planet) && view.me.yield_on(planet, day) == 0);
    let yields = barren.filter_map(|planet| Some((planet, *planet.yields(view.rows()).first()?)));
    view.me.withholding(yields, day).map(Change::YieldCuts)
}

fn not_lost(view: &View) -> Result<(), Refusal> {
    if view.me.has_lost(view.calendar.day) && !view.me.playing_held {
        refuse!(certainly "G2-2.4", "A ruling has cost you today's turn. You can still talk, trade and answer attacks.");
    }
    Ok(())
}

fn report_is_in(view: &View) -> Result<(), Refusal> {
    if view.me.report_unfiled {
        refuse!(
            "G2-10.2",
            "Your report for week {} is not in. Confirm it with “file report”, then take your turn.",
            view.calendar.week
        );
    }
    Ok(())
}

fn no_excess(view: &View) -> Result<(), Refusal> {
    match view.me.planets.iter().find(|planet| planet.excess() > 0) {
        Some(planet) => refuse!(
            "G2-R20",
            "{} has {} more than its people can staff. First: demolish IMPROVEMENT on {}",
            planet.name,
            count(planet.excess(), "improvement"),
            planet.name.typed()
        ),
        None => Ok(()),
    }
}

pub(super) fn catch_up(view: &View) -> Verdict {
    let Some(oldest) = view.me.owed.first().filter(|_| owed_turns(view) > 0) else {
        let next =
            if view.me.catching_up.is_some() { "Close this one with “end”, then give" } else { "Go straight to" };
        refuse!("G2-R3", "You have no further missed turn to catch up. {next} today's orders.");
    };
    not_lost(view)?;
    report_is_in(view)?;
    no_excess(view)?;
    let allowed = if oldest.is_whole { "give any order" } else { "collect, explore and grow" };
    let summary = format!("The missed turn of {} opens: you may {allowed}.", day_name(oldest.date));
    let day = oldest.number.unwrap_or(view.calendar.day);
    let changes = [Change::CatchUpBegan, Change::TurnOpened { day: view.calendar.day }]
        .into_iter()
        .chain(ready_forces(view).filter(|_| oldest.is_whole))
        .chain(withhold_from_barren(view, day, |planet| oldest.planets.contains(&planet.name)));
    Ok(changes.fold(Checked::new(summary), Checked::with))
}

pub(super) fn skip_missed_turns(view: &View) -> Checked {
    let checked = match owed_turns(view) {
        0 => Checked::new("There is no missed turn to give up.".to_owned()),
        owed => Checked::new(format!("You give up {}.", count(owed, "missed turn"))).with(Change::OwedLapsed(owed)),
    };
    if view.me.catching_up.is_some() { checked.with(Change::TurnEnded) } else { checked }
}

pub(super) fn end(view: &View) -> Checked {
    let summary = match &view.me.catching_up {
        Some(late) => format!("The missed turn of {} ends.", day_name(late.day.date)),
        None => "Your turn ends.".to_owned(),
    };
    Checked::new(summary).with(Change::TurnEnded)
}

pub(super) fn file_report(view: &View) -> Checked {
    match view.me.report_unfiled {
        true => Checked::new(format!("Your report for week {} is in.", view.calendar.week))
            .with(Change::ReportUnfiled(false)),
        false => Checked::new("No report was waiting to be filed.".to_owned()),
    }
}

/// G2-R22
pub(super) fn vote(view: &View, vote: Option<&[Seat]>) -> Verdict {
    vote.into_iter().flatten().try_for_each(|&seat| still_in(view, seat))?;
    let wish = match vote {
        None => "to play on".to_owned(),
        Some([]) => "to end the game as a draw".to_owned(),
        Some(winners) => {
            format!("to end the game as a win for {}", list(winners.iter().map(|&seat| view.name_of(seat)), "and"))
        }
    };
    let summary = format!("{} votes {wish}.", view.me.name);
    Ok(Checked::new(summary).with(Change::Voted(vote.map(<[Seat]>::to_vec))).then(Action::AnnounceVote))
}
