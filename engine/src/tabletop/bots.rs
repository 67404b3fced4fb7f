//! Bots for any table. Each has only its own view: it imagines the cards that it cannot see, tries its moves there,
//! and takes the one that leaves it best off.

use std::marker::PhantomData;

use super::{
    Session, Tabletop, View,
    clocks::is_aside,
    moves::{Entry, Move, NOW},
    session::Occasion,
    shared_orders::verb_of,
};
use crate::{
    game::{self, BotCall, BotCharacter},
    kit::{
        bots::{Strength, entries},
        chance::Chance,
        dice::Dice,
        fields::Form,
        seat::Seat,
    },
    tabletop::scenario::seed_of,
};

/// A move must gain this much to be better than none.
const LEAST_GAIN: f64 = 1e-6;
const MOST_FILLINGS: usize = 40;
/// How many of a card's choices are looked through to value the card.
const MOST_CHOICES_AHEAD: usize = 2;
/// How many of the best moves a searching bot looks at again.
const SHORT_LIST: usize = 5;

/// What a game tells its bots.
pub struct Mind<G: Tabletop> {
    /// Hidden cards that agree with the view.
    pub imagine: fn(&View<G>, &mut Chance) -> G::Secret,
    /// How well off a seat is, in an imagined game.
    pub worth: fn(&Session<G>, Seat) -> f64,
    /// A rule of thumb, for a choice whose worth lies too far ahead to try out.
    pub instinct: fn(&View<G>, &mut Chance) -> Option<String>,
    /// What to try in place of the offered moves, each a line or a few. None leaves it to those.
    pub ideas: fn(&View<G>) -> Option<Vec<String>>,
    /// The order that ends a turn when nothing is worth doing. None where a choice must be made.
    pub finish: fn(&View<G>) -> Option<String>,
    /// In a game of teams.
    pub teams: &'static [&'static str],
    pub team: fn(&G::Open, &G::Secret, Seat) -> Option<&'static str>,
    /// What a player who wants few waits would leave standing.
    pub standing_orders: fn(&View<G>) -> Vec<String>,
    /// How many times play has gone round the table, in hundredths.
    pub rounds: fn(&G::Open) -> u64,
    pub usual_players: usize,
    pub practice_settings: &'static [(&'static str, &'static str)],
}

/// A form's orders: each of its lists in turn, and a few of its ticks.
fn fillings(offer: &Move, chance: &mut Chance) -> Vec<String> {
    let mut all = vec![offer.first_values()];
    for (at, blank) in offer.blanks.iter().enumerate().take(offer.rare_from.unwrap_or(usize::MAX)) {
        let values: Vec<String> = match &blank.entry {
            Entry::One(choices) => choices.iter().map(|choice| choice.value.clone()).collect(),
            Entry::Many(choices) => {
                let mut values: Vec<&str> = choices.iter().map(|choice| choice.value.as_str()).collect();
                chance.shuffle(&mut values);
                (0..=values.len()).map(|length| values[..length].join(", ")).collect()
            }
            Entry::Number(_) | Entry::Text => continue,
        };
        let with = |earlier: &Vec<String>, value: &String| {
            let mut values = earlier.clone();
            values[at].clone_from(value);
            values
        };
        all = all.iter().flat_map(|earlier| values.iter().map(move |value| with(earlier, value))).collect();
        if all.len() > MOST_FILLINGS {
            chance.shuffle(&mut all);
            all.truncate(MOST_FILLINGS);
        }
    }
    all.iter().map(|values| offer.filled(values)).collect()
}

impl<G: Tabletop> View<G> {
    /// A whole game that looks like this one to the viewer.
    pub(super) fn imagined(&self, chance: &mut Chance) -> Option<Session<G>> {
        Some(Session::around(self, (G::MIND?.imagine)(self, chance)))
    }

    /// Legal or not.
    fn offered_orders(&self, chance: &mut Chance) -> Vec<String> {
        let offers = self.awaited_candidates();
        offers.iter().filter(|offer| offer.group == NOW).flat_map(|offer| fillings(offer, chance)).collect()
    }

    fn options(&self, mind: &Mind<G>, chance: &mut Chance) -> Vec<String> {
        let ideas = self.resolutions().is_empty().then(|| (mind.ideas)(self)).flatten();
        ideas.unwrap_or_else(|| self.offered_orders(chance))
    }

    /// The order that a bot would give. None if the game does not wait for the viewer.
    pub fn bots_order(&self, strength: Strength, chance: &mut Chance) -> Option<String> {
        let (mind, me) = (G::MIND?, self.who?);
        let waits = || self.clocks.iter().map(|clock| &clock.wait).filter(|wait| wait.who == self.who);
        if waits().any(is_aside) {
            return Some((if self.judge("agree").is_ok() { "agree" } else { "second" }).to_owned());
        }
        let fallback = self.fallback_for(waits().next()?);
        // A bot cannot read a card's text.
        if !self.resolutions().is_empty() && self.own_resolution().is_none() {
            return fallback;
        }
        let is_legal = |order: &String| self.judge(order).is_ok();
        if strength == Strength::Random {
            let mut orders = self.offered_orders(chance);
            chance.shuffle(&mut orders);
            return orders.into_iter().find(is_legal).or(fallback);
        }
        let is_turn = self.resolutions().is_empty();
        if let Some(order) = is_turn.then(|| (mind.instinct)(self, chance)).flatten().filter(is_legal) {
            return Some(order);
        }
        let finish = is_turn.then(|| (mind.finish)(self)).flatten();
        let mut options = self.options(&mind, chance);
        options.retain(|lines| finish.is_none() || verb_of(lines) != finish.as_deref().and_then(verb_of));
        let best = Search { mind: &mind, me, chance }.best(self, options, strength);
        let best = best.filter(|(_, gain)| finish.is_none() || *gain > LEAST_GAIN);
        best.and_then(|(lines, _)| lines.lines().next().map(str::to_owned)).or(finish.filter(is_legal)).or(fallback)
    }
}

struct Search<'a, G: Tabletop> {
    mind: &'a Mind<G>,
    me: Seat,
    chance: &'a mut Chance,
}

impl<G: Tabletop> Search<'_, G> {
    /// The option, and what it gains on average.
    fn best(&mut self, view: &View<G>, options: Vec<String>, strength: Strength) -> Option<(String, f64)> {
        let (wide, deep) = if strength == Strength::Searching { (3, 12) } else { (1, 2) };
        let mut gains: Vec<(String, f64)> = options.into_iter().map(|lines| (lines, 0.0)).collect();
        for round in 0..wide + deep {
            let (world, seed) = (view.imagined(self.chance)?, self.chance.bits());
            let before = (self.mind.worth)(&world, self.me);
            gains.retain_mut(|(lines, gain)| {
                self.worth_after(&world, lines, seed, MOST_CHOICES_AHEAD).map(|after| *gain += after - before).is_some()
            });
            gains.sort_by(|a, b| b.1.total_cmp(&a.1));
            if round + 1 == wide {
                gains.truncate(SHORT_LIST);
            }
        }
        gains.into_iter().next()
    }

    /// None if the first line is refused. A card that asks is given its best answer.
    fn worth_after(&mut self, world: &Session<G>, lines: &str, seed: u64, choices_ahead: usize) -> Option<f64> {
        let (mut world, mut dice) = (world.clone(), Dice::seeded(seed_of(seed)));
        let mut played = lines.lines().map(|line| world.play(Some(self.me), line, &mut Occasion::imagined(&mut dice)));
        played.next()?.ok()?;
        played.find(Result::is_err);
        let is_asked = choices_ahead > 0 && world.winners.is_none() && world.asks_for_a_choice(self.me);
        let answers = if is_asked { world.view(Some(self.me)).offered_orders(self.chance) } else { Vec::new() };
        let worths = answers.iter().filter_map(|answer| self.worth_after(&world, answer, seed, choices_ahead - 1));
        Some(worths.reduce(f64::max).unwrap_or_else(|| (self.mind.worth)(&world, self.me)))
    }
}

pub(super) struct Bots<G>(pub PhantomData<fn() -> G>);

impl<G: Tabletop> game::Bots for Bots<G> {
    fn characters(&self) -> Vec<BotCharacter> {
        Strength::characters()
    }

    fn entries(&self) -> Box<dyn Iterator<Item = Form>> {
        Box::new(entries().map(|entry| entry.into_iter().chain([(BOT.to_owned(), "yes".to_owned())]).collect()))
    }

    fn orders(&self, call: BotCall<'_>, chance: &mut Chance) -> String {
        let Some(view) = call.view.downcast::<View<G>>() else { return String::new() };
        match call.motion {
            Some(_) if view.judge("vote draw").is_ok() => "vote draw".to_owned(),
            _ => view.bots_order(call.character.parse().unwrap_or(Strength::Searching), chance).unwrap_or_default(),
        }
    }
}

/// The key in a bot's entry. A person's entry is cleaned of it.
pub(super) const BOT: &str = "bot";
