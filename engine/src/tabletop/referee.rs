//! What a game's rules work with: the whole state, the dice, and a voice.

use std::{collections::BTreeMap, num::NonZeroU8, sync::Arc};

use super::{Players, Report, Tabletop, Who, state::Event};
use crate::kit::{
    dice::Dice,
    notice::{Audience, Notice, Topic},
    seat::Seat,
};

pub struct Referee<'a, G: Tabletop> {
    pub open: &'a mut G::Open,
    pub secret: &'a mut G::Secret,
    pub company: &'a mut Arc<Players>,
    pub luck: Luck<'a>,
}

/// Rolls and shuffles. Each purpose has its own stream, so that nobody can shift another's luck.
pub struct Luck<'a> {
    pub(super) dice: &'a mut Dice,
    /// The players' own words, as part of every stream's name.
    pub(super) mix: &'a str,
    pub(super) uses: &'a mut BTreeMap<String, u64>,
    pub(super) events: &'a mut Vec<Event>,
}

impl Luck<'_> {
    pub fn reborrow(&mut self) -> Luck<'_> {
        Luck { dice: self.dice, mix: self.mix, uses: self.uses, events: self.events }
    }

    fn next(&mut self, purpose: &str) -> (String, u64) {
        let uses = self.uses.entry(purpose.to_owned()).or_default();
        *uses += 1;
        (format!("{}/{purpose}", self.mix), *uses - 1)
    }

    pub fn roll(&mut self, purpose: &str, sides: u8) -> u8 {
        let (stream, index) = self.next(purpose);
        let value = self.dice.roll(&stream, index, NonZeroU8::new(sides).unwrap_or(NonZeroU8::MIN)).value;
        self.events.push(Event::Rolled { purpose: purpose.to_owned(), sides, value });
        value
    }

    /// A place in a list that is not empty, by a roll.
    pub fn pick(&mut self, purpose: &str, length: usize) -> usize {
        usize::from(self.roll(purpose, u8::try_from(length).unwrap_or(u8::MAX))) - 1
    }

    pub fn shuffle<T>(&mut self, purpose: &str, items: &mut [T]) {
        let (stream, index) = self.next(purpose);
        self.dice.shuffle(&stream, index, items);
    }
}

impl<G: Tabletop> Referee<'_, G> {
    pub fn name(&self, who: impl Into<Who>) -> String {
        self.company.name(who)
    }

    fn send(&mut self, audience: Audience, topic: Topic, text: String) {
        self.luck.events.push(Event::Told(Notice::new(audience, topic, text)));
    }

    /// An everyday move, for the public log.
    pub fn log(&mut self, text: impl Into<String>) {
        self.send(Audience::Everyone, Topic::Order, text.into());
    }

    /// Logs what someone does: "Ann passes."
    pub fn log_of(&mut self, who: impl Into<Who>, effect: impl std::fmt::Display) {
        self.log(format!("{} {effect}.", self.name(who)));
    }

    /// News, which also goes to the campaign's webhooks.
    pub fn announce(&mut self, topic: Topic, text: impl Into<String>) {
        self.send(Audience::Everyone, topic, text.into());
    }

    /// A player can show their own notices in a dispute, so one must hold nothing that the rules forbid showing.
    pub fn tell(&mut self, seat: Seat, text: impl Into<String>) {
        self.send(Audience::Only(seat), Topic::Order, text.into());
    }

    pub(super) fn publish(&mut self, report: Report) {
        self.luck.events.push(Event::Reported(report));
    }
}

/// Gives a game's crate a `Referee` of its own, to which it can add its rules as methods; and an `effect` to match.
#[macro_export]
macro_rules! referee {
    ($game:ty) => {
        struct Referee<'a> {
            open: &'a mut <$game as $crate::tabletop::Tabletop>::Open,
            secret: &'a mut <$game as $crate::tabletop::Tabletop>::Secret,
            company: &'a mut std::sync::Arc<$crate::tabletop::Players>,
            luck: $crate::tabletop::Luck<'a>,
        }

        fn effect(act: impl FnOnce(&mut Referee<'_>) + 'static) -> $crate::tabletop::Judged<$game> {
            $crate::tabletop::effect(|referee| act(&mut Referee::of(referee)))
        }

        #[allow(dead_code, reason = "a game need not use them all")]
        impl<'a> Referee<'a> {
            fn of(kit: &'a mut $crate::tabletop::Referee<'_, $game>) -> Self {
                Self { open: kit.open, secret: kit.secret, company: kit.company, luck: kit.luck.reborrow() }
            }

            fn kit(&mut self) -> $crate::tabletop::Referee<'_, $game> {
                let luck = self.luck.reborrow();
                $crate::tabletop::Referee { open: self.open, secret: self.secret, company: self.company, luck }
            }

            fn name(&self, who: impl Into<$crate::tabletop::Who>) -> String {
                self.company.name(who)
            }

            fn log(&mut self, text: impl Into<String>) {
                self.kit().log(text);
            }

            fn log_of(&mut self, who: impl Into<$crate::tabletop::Who>, effect: impl std::fmt::Display) {
                self.kit().log_of(who, effect);
            }

            fn announce(&mut self, topic: $crate::kit::notice::Topic, text: impl Into<String>) {
                self.kit().announce(topic, text);
            }

            fn tell(&mut self, seat: $crate::kit::seat::Seat, text: impl Into<String>) {
                self.kit().tell(seat, text);
            }

            fn shuffled<T>(&mut self, purpose: &str, cards: impl IntoIterator<Item = T>) -> Vec<T> {
                let mut cards: Vec<T> = cards.into_iter().collect();
                self.luck.shuffle(purpose, &mut cards);
                cards
            }
        }
    };
}
