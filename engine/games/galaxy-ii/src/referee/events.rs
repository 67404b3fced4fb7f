//! What an edition adds to a day's end: yields, upkeep and the week's event.

use std::num::NonZeroU8;

use galaxy_engine::kit::{
    notice::Topic,
    prose::{capitalized, list},
    seat::Seat,
};

use super::Referee;
use crate::{
    View,
    data::{Flow, Struck, WeeklyEvent},
    event::{Change, Event},
    model::State,
};

/// The stream of the deck of events, and the place in it. The founders' words are mixed in, as for their own dice.
pub fn next_draw(state: &State) -> (String, u64) {
    (format!("{}/events", state.luck.first().map_or("", |luck| &luck.mix)), state.deck.draws)
}

impl Referee<'_> {
    /// Upkeep that cannot be paid comes out of the new day's collecting, so that spending everything does not dodge it.
    pub(super) fn settle_accounts(&mut self, seat: Seat) {
        let Flow { yields, upkeep } = View::of(self.state(), self.empire(seat)).flow();
        let (me, mut parts) = (self.empire(seat), Vec::new());
        let (funds, planets) = (me.stock.plus(yields), me.planets.len().max(1) as u64);
        parts.extend((yields.total() > 0).then(|| format!("you gain {yields}")));
        parts.extend((upkeep.total() > 0).then(|| format!("upkeep is {upkeep}")));
        if parts.is_empty() {
            return;
        }
        self.change(seat, Change::Stock(funds.minus(upkeep)));
        let (news, unpaid) = (format!("Overnight, {}.", parts.join(", and ")), upkeep.minus(funds));
        match u32::try_from(unpaid.total().div_ceil(planets)).unwrap_or(u32::MAX) {
            0 => self.tell(seat, Topic::Order, news),
            cut => {
                self.forget_spent_cuts(seat);
                self.cut_yield(seat, cut, 1, None);
                self.tell(
                    seat,
                    Topic::Loss,
                    format!("{news} You lack {unpaid}, so each planet yields {cut} less today."),
                );
            }
        }
    }

    /// Those that no turn or appeal can need any more. Without this, an empire in debt would gather one a day.
    fn forget_spent_cuts(&mut self, seat: Seat) {
        let me = self.empire(seat);
        let late = me.owed.iter().chain(&me.lost_turns).chain(me.held.iter().map(|held| &held.day));
        let oldest = late.filter_map(|day| day.number).fold(self.state().calendar.day, u32::min);
        let kept = me.yield_cuts.iter().copied().filter(|cut| cut.ruling.is_some() || cut.until > oldest).collect();
        self.change(seat, Change::YieldCuts(kept));
    }

    /// No card comes twice until the whole deck has been drawn.
    pub(super) fn draw_event(&mut self) {
        let state = self.state();
        let cards = |is_fresh: bool| -> Vec<WeeklyEvent> {
            let left = |event: &WeeklyEvent| {
                let drawn = state.deck.drawn.iter().filter(|name| !is_fresh && **name == event.name).count();
                vec![event.clone(); event.copies.saturating_sub(drawn)]
            };
            state.options.numbers.rows.events().iter().flat_map(left).collect()
        };
        let is_fresh = cards(false).is_empty();
        let (cards, (stream, index)) = (cards(is_fresh), next_draw(state));
        let Some(sides) = u8::try_from(cards.len()).ok().and_then(NonZeroU8::new) else { return };
        let roll = self.dice.roll(&stream, index, sides);
        let event = &cards[usize::from(roll.value) - 1];
        self.record(Event::Drew { name: event.name, is_fresh, sides, value: roll.value, scripted: roll.scripted });
        self.strike(event);
    }

    fn strike(&mut self, event: &WeeklyEvent) {
        let sizes = || self.state().in_play().map(|empire| empire.planets.len());
        let size = match event.strikes {
            Struck::Everyone => None,
            Struck::Largest => sizes().max(),
            Struck::Smallest => sizes().min(),
        };
        let mut struck = self.state().seats_in_play();
        struck.retain(|seat| size.is_none_or(|size| self.empire(*seat).planets.len() == size));
        let names = list(struck.iter().map(|seat| &self.empire(*seat).name), "and");
        let who = match (size, struck.len()) {
            (None, _) => capitalized(event.strikes),
            (_, 1) => format!("{names}, {},", event.strikes),
            _ => format!("Each of {names}"),
        };
        // It gives only what the card asks, and so reveals no stock.
        self.announce(format!("The week’s event is “{}”. {}", event.name, event.words(&who)));
        for seat in struck {
            self.change(seat, Change::Stock(self.empire(seat).stock.plus(event.gain).minus(event.loss)));
            let shift = self.shift_population(seat, None, event.population);
            let place = shift.map(|(planet, _)| format!(" The planet is {planet}.")).unwrap_or_default();
            // The turn page shows only what is told to its own seat.
            self.tell(
                seat,
                Topic::Campaign,
                format!("“{}” strikes you. {}{place}", event.name, event.words("Your empire")),
            );
            if event.yield_cut > 0 {
                self.cut_yield(seat, event.yield_cut, event.days, None);
            }
        }
    }
}
