//! What happens once an order is legal: everything that needs dice or more than one empire's secrets.

mod attacks;
mod blockade;
mod clash;
mod day_end;
mod ending;
mod events;
mod exploration;
mod fleet_attack;
mod host;
mod invasion;
mod joining;
mod recon;
mod remedies;
mod retreat;
mod trade;

pub(super) use self::joining::{Entry, entry_fields};
pub(super) use self::{events::next_draw, host::handicap_fields, remedies::remedy_fields};

use galaxy_engine::kit::{
    Moment,
    dice::{D6, Dice},
    notice::{Audience, Topic},
    refusal::Refusal,
    seat::Seat,
};

use super::{
    check::{Action, Checked},
    data::{ForceKind, GovernmentRow, Rows},
    event::{Change, Event},
    model::{Empire, Force, Known, Luck, Purpose},
    view::sightings,
};
use crate::{Notice, model::State};

/// Where an order is resolved. The state can be read, but changed only by recording events.
pub struct Referee<'a> {
    state: &'a mut State,
    events: Vec<Event>,
    dice: &'a mut Dice,
    now: Moment,
}

/// A stream for each empire and purpose, so that nobody can shift another's luck; and the place in it.
pub(super) fn next_roll(luck: &Luck, seat: Seat, purpose: Purpose) -> (String, u64) {
    let label = match purpose {
        Purpose::Exploration => "exploration",
        Purpose::Democracy => "democracy",
    };
    (format!("{}/{}/{label}", luck.mix, seat.0), luck.rolled[purpose as usize])
}

impl<'a> Referee<'a> {
    pub fn new(state: &'a mut State, dice: &'a mut Dice, now: Moment) -> Self {
        Self { state, events: Vec::new(), dice, now }
    }

    pub fn state(&self) -> &State {
        self.state
    }

    pub fn record(&mut self, event: Event) {
        self.state.apply(&event);
        self.events.push(event);
    }

    /// Reads, checks and resolves one typed line. A blank line does nothing.
    pub fn play(&mut self, seat: Seat, line: &str) -> Result<(), Refusal> {
        let view = self.state.view_of(seat).ok_or_else(|| Refusal::unknown("Nobody has that seat."))?;
        if let Some(order) = view.check_line(line)? {
            self.carry_out(seat, order);
        }
        Ok(())
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events
    }

    fn carry_out(&mut self, seat: Seat, order: Checked) {
        order.opening.into_iter().for_each(|change| self.change(seat, change));
        if order.put_to_vote.is_some_and(|who| !self.passes_the_vote(seat, &who)) {
            return self.settle();
        }
        order.effects.into_iter().for_each(|change| self.change(seat, change));
        // An exploration and a vote tell their own outcome, in place of the summary.
        if !matches!(order.action, Some(Action::Explore { .. } | Action::AnnounceVote)) {
            self.tell(seat, Topic::Order, order.summary.clone());
        }
        match order.action {
            None => {}
            Some(Action::Explore { name }) => self.explore(seat, name),
            Some(Action::AnnounceVote) => self.announce(order.summary),
            Some(Action::Recon(target)) => self.recon(seat, &target),
            Some(Action::EndAllLoans) => self.end_loans(|_, loan| loan.source.owner == seat || loan.borrower == seat),
            Some(Action::Attack { force, plan }) => self.declare_attack(seat, &force, *plan, false),
            Some(Action::Blockade { fleet }) => self.blockade(seat, &fleet),
            Some(Action::Defend { force, formation, retreat }) => self.defend(seat, &force, formation, retreat),
            Some(Action::Withdraw { to }) => self.withdraw(seat, to.as_ref()),
            Some(Action::Offer { to, gives, asks }) => self.offer(seat, to, gives, asks),
            Some(Action::Reply { reply, number }) => self.reply(seat, reply, number),
            Some(Action::CallOffLoan { unique, partner, is_lent_by_me }) => {
                self.call_off_loan(seat, unique, partner, is_lent_by_me)
            }
            Some(Action::Resign) => self.remove_empire(seat, "has resigned"),
        }
        self.settle();
    }

    /// Follows every consequence of a change until nothing more is due.
    pub(super) fn settle(&mut self) {
        while self.state().winners.is_none() {
            self.remove_landless_empires();
            self.review_blockades();
            self.end_loans(|state, loan| state.planet(&loan.source).is_none() || state.empire(loan.borrower).out);
            self.note_sightings();
            if self.end_if_decided() || !self.advance_an_attack() {
                break;
            }
        }
    }

    /// G2-5.2
    fn passes_the_vote(&mut self, seat: Seat, who: &str) -> bool {
        let roll = self.roll(seat, Purpose::Democracy);
        let passes = roll < self.regime(seat).veto;
        if !passes {
            self.tell(
                seat,
                Topic::Loss,
                format!("The assembly rolls {roll} and votes no: {who} loses its turn, at no other cost."),
            );
        }
        passes
    }

    fn roll(&mut self, seat: Seat, purpose: Purpose) -> u8 {
        let (stream, index) = next_roll(&self.state().luck[seat.index()], seat, purpose);
        let roll = self.dice.roll(&stream, index, D6);
        self.record(Event::Rolled { seat, purpose, value: roll.value, scripted: roll.scripted });
        roll.value
    }

    /// G2-R8: a fleet once seen, and the planet under one's own, can be named afterwards.
    fn note_sightings(&mut self) {
        for seat in self.state().seats_in_play() {
            let me = self.empire(seat);
            let fleets = sightings(self.state(), me).into_iter().map(|seen| Known {
                owner: seen.fleet.owner,
                name: seen.fleet.name,
                force: Some(ForceKind::Fleet),
            });
            let things = fleets.chain(me.forces.iter().filter_map(Force::planet).map(Known::from)).collect();
            self.reveal(seat, things);
        }
    }

    fn empire(&self, seat: Seat) -> &Empire {
        self.state().empire(seat)
    }

    fn regime(&self, seat: Seat) -> GovernmentRow {
        self.state().options.numbers.government(self.empire(seat).government)
    }

    fn rows(&self) -> &Rows {
        &self.state().options.numbers.rows
    }

    fn change(&mut self, seat: Seat, change: Change) {
        self.record(Event::Changed(seat, change));
    }

    fn tell(&mut self, seat: Seat, topic: Topic, text: String) {
        self.record(Event::Told(Notice::new(Audience::Only(seat), topic, text)));
    }

    fn announce(&mut self, text: String) {
        self.record(Event::Told(Notice::new(Audience::Everyone, Topic::Campaign, text)));
    }

    fn reveal(&mut self, seat: Seat, mut things: Vec<Known>) {
        things.retain(|thing| thing.owner != seat && !self.empire(seat).known.contains(thing));
        if !things.is_empty() {
            self.record(Event::Revealed { to: Audience::Only(seat), things });
        }
    }

    /// Those who saw something go stop knowing of it; with a public wire, everyone does.
    fn forget(&mut self, thing: Known, witnesses: &[Seat]) {
        let audiences = match self.state().options.public_wire {
            true => vec![Audience::Everyone],
            false => witnesses.iter().copied().map(Audience::Only).collect(),
        };
        for by in audiences {
            self.record(Event::Forgotten { by, things: vec![thing.clone()] });
        }
    }

    /// G2-R8: public news names things, and never gives numbers.
    fn wire(&mut self, text: String, things: Vec<Known>) {
        if self.state().options.public_wire {
            self.record(Event::Revealed { to: Audience::Everyone, things });
            self.record(Event::Told(Notice::new(Audience::Everyone, Topic::War, text)));
        }
    }
}
