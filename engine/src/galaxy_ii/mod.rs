//! Galaxy II: a free-for-all of space empires, one turn a day.
//!
//! A typed line passes through `language` (read), `check` (legal? from the view alone) and
//! `referee` (what happens), and ends as events, which `apply` folds into the state.

mod apply;
pub mod battle;
pub mod bots;
mod briefing;
mod check;
pub mod data;
mod event;
mod examples;
pub mod findings;
pub mod intelligence;
pub mod lab;
mod language;
pub mod model;
mod news;
pub mod order;
mod referee;
mod renaming;
mod report;
pub mod scenario;
pub mod screen;
pub mod view;

pub(crate) use self::news::{charts, fact};
pub use self::{
    check::Checked,
    event::{Change, Event},
    news::Movement,
    report::{EmpireReport, ForceReport, Report},
    view::View,
};
use self::{
    data::{
        Numbers, Options,
        limits::{MAX_EMPIRES, MIN_EMPIRES},
    },
    model::{Progress, State},
    order::Order,
};
use crate::{
    kit::{
        dice::{D6, Dice},
        news::Place,
        phrase::Phrase,
        refusal::Refusal,
        seat::Seat,
    },
    registry::{AnyReport, Editions},
    ruleset::{Directive, Forecast, Forms, Publication, Ruleset, SeatStatus, Status, Table},
};

#[derive(Clone, Copy, Debug)]
pub struct GalaxyII;

impl Ruleset for GalaxyII {
    const ID: &'static str = "galaxy-ii";
    const TITLE: &'static str = "Galaxy II";
    const REVISION: u32 = 2;
    const EDITIONS: Editions = Editions {
        dials: Numbers::dials,
        clean: Options::changes_in,
        table: |name, settings| data::tables::named_under(name, &Numbers::from_form(settings).ok()?),
        example: examples::run,
        report_day: |settings| Numbers::from_form(settings).unwrap_or_default().report_day(),
        remedies: referee::remedy_fields,
        order_words: &[
            "collect",
            "build",
            "demolish",
            "explore",
            "colonize",
            "migrate",
            "grow",
            "research",
            "recon",
            "government",
            "reinforce",
            "upgrade",
            "move",
            "attack",
            "defend",
            "withdraw",
            "blockade",
            "lift",
            "offer",
            "accept",
            "recall",
            "disband",
        ],
    };

    type State = State;
    type Event = Event;
    type View = View;
    type Order = Order;
    type Checked = Checked;

    fn forms() -> Forms {
        Forms {
            options: Options::fields(),
            entry: referee::entry_fields(),
            clean_entry: referee::Entry::clean,
            handicap: referee::handicap_fields(),
            min_seats: MIN_EMPIRES,
            max_seats: MAX_EMPIRES,
        }
    }

    fn rulebook_table(name: &str) -> Option<data::tables::Rows> {
        data::tables::named(name)
    }

    fn parse(view: &View, line: Phrase<'_>) -> Result<Order, Refusal> {
        // An empire that is out has no names left, and "unknown planet" would hide the real cause.
        check::still_playing(view)?;
        language::parse(view, line)
    }

    fn check(view: &View, order: &Order) -> Result<Checked, Refusal> {
        check::check(view, order)
    }

    fn foresee(view: &mut View, order: &Checked) -> Forecast {
        order.foresee(view)
    }

    fn resolve(table: &mut Table<'_, Self>, seat: Seat, order: Checked) {
        table.carry_out(seat, order);
    }

    fn direct(table: &mut Table<'_, Self>, directive: &Directive) -> Result<(), Refusal> {
        table.obey(directive)
    }

    fn apply(state: &mut State, event: &Event) {
        state.apply(event);
    }

    fn audit(state: &mut State, events: &[Event], dice: &mut Dice) -> Result<u64, String> {
        for event in events {
            if let &Event::Rolled { seat, purpose, value, scripted } = event {
                let luck = state.luck.get(seat.index()).ok_or("it rolls for an empire that is not in the game.")?;
                let (stream, index) = referee::next_roll(luck, seat, purpose);
                let roll = dice.roll(&stream, index, D6);
                if (roll.value, roll.scripted) != (value, scripted) {
                    return Err(format!("it records a roll of {value}, and the seed gives {}.", roll.value));
                }
            }
            state.apply(event);
        }
        state.fault().map_or(Ok(0), |fault| Err(format!("its events do not add up: {fault}")))
    }

    fn view(state: &State, seat: Seat) -> Option<View> {
        state.empires.get(seat.index()).map(|empire| View::of(state, empire))
    }

    fn status(state: &State) -> Status {
        let is_live = state.winners.is_none() && !state.calendar.paused;
        let seats = state.empires.iter().map(|empire| SeatStatus {
            name: empire.name.clone(),
            out: empire.out,
            must_answer: state.attacks_on(empire.seat).next().is_some(),
            has_turn_to_take: is_live
                && !empire.out
                && empire.today.progress != Progress::Ended
                && !empire.has_lost(state.calendar.day),
            has_played: empire.today.progress != Progress::NotOpened,
            has_held_turn: empire.held.is_some(),
            missed_turns: if is_live { empire.owed.len() } else { 0 },
            offers_to_answer: state.offers.iter().filter(|offer| is_live && offer.to.seat == empire.seat).count(),
        });
        // An attack that waits in a queue cannot be settled before the one under way.
        let under_way = state.attacks.iter().filter(|attack| is_live && attack.defender.is_some());
        Status {
            date: (!state.empires.is_empty()).then_some(state.calendar.date),
            paused: state.calendar.paused,
            is_report_due: state.calendar.report_due,
            winners: state.winners.clone(),
            next_deadline: under_way.map(|attack| attack.deadline).min(),
            seats: seats.collect(),
        }
    }

    fn publication(event: &Event) -> Option<Publication> {
        match event {
            Event::Told(notice) => Some(Publication::Notice(notice.clone())),
            Event::Reported(report) => Some(Publication::Report(AnyReport::GalaxyII(report.clone()))),
            _ => None,
        }
    }

    fn votes(state: &State) -> Vec<(Seat, Vec<Seat>)> {
        state.in_play().filter_map(|empire| Some((empire.seat, empire.vote.clone()?))).collect()
    }

    fn atlas(state: &State) -> Vec<Place> {
        news::atlas(state)
    }

    fn is_cut_off(state: &State, place: &Place) -> bool {
        news::is_cut_off(state, place)
    }
}
