//! Bots for any game, with no code from its author. Each has only its own view.

mod imagining;
mod options;
mod search;

use std::{str::FromStr, time::Duration};

use galaxy_engine::{
    game::{self, BotCall, BotCharacter},
    kit::{chance::Chance, fields::Form, lookup::hint},
};

pub(crate) use self::{imagining::dice_of, options::legal_orders};
use crate::{orders::Order, view::View};

/// Of the processor's, for one search. Only a slow script comes near it.
const MOST_TIME: Duration = Duration::from_secs(5);
const NAMES: [&str; 12] =
    ["Alder", "Bracken", "Clover", "Damson", "Fennel", "Gorse", "Hazel", "Ivy", "Juniper", "Larch", "Myrtle", "Nettle"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Searching,
    Quick,
    Random,
}

impl Strength {
    pub const ALL: [Self; 3] = [Self::Searching, Self::Quick, Self::Random];

    pub fn key(self) -> &'static str {
        match self {
            Self::Searching => "searching",
            Self::Quick => "quick",
            Self::Random => "random",
        }
    }

    /// How many times it plays the phase out.
    fn trials(self) -> usize {
        match self {
            Self::Searching => 300,
            Self::Quick => 6,
            Self::Random => 0,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Searching => "It tries hundreds of plans before each move.",
            Self::Quick => "It tries a few plans, and takes the best.",
            Self::Random => "It gives any legal orders.",
        }
    }
}

impl FromStr for Strength {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|each| each.key().eq_ignore_ascii_case(typed.trim()));
        found.ok_or_else(|| format!("“{typed}” is not a bot for this game.{}", hint(typed, &Self::ALL.map(Self::key))))
    }
}

/// A bot's orders for the phase, as they are typed. `offered` is what the view's `choices` gave.
pub(crate) fn plan(view: &View, offered: Option<Vec<Order>>, strength: Strength, chance: &mut Chance) -> Vec<String> {
    let orders = search::best_orders(view, offered, strength.trials(), chance);
    orders.iter().map(|order| order.typed(&view.design, &view.world)).collect()
}

pub(crate) struct Bots;

impl game::Bots for Bots {
    fn characters(&self) -> Vec<BotCharacter> {
        let character = |strength: Strength| BotCharacter {
            key: strength.key().to_owned(),
            description: strength.description().to_owned(),
            plays_to_win: strength != Strength::Random,
        };
        Strength::ALL.map(character).into()
    }

    fn entries(&self) -> Box<dyn Iterator<Item = Form>> {
        let numeral = |round: u32| if round == 1 { String::new() } else { format!(" {round}") };
        let names = (1..).flat_map(move |round| NAMES.map(|name| format!("{name}{} (bot)", numeral(round))));
        Box::new(names.map(|name| [("name".to_owned(), name)].into()))
    }

    /// A caretaker lets whatever its player has ordered stand.
    fn orders(&self, call: BotCall<'_>, chance: &mut Chance) -> String {
        let Some(view) = call.view.downcast::<View>().filter(|_| call.takes_turn) else { return String::new() };
        let strength = call.character.parse().unwrap_or(Strength::Searching);
        let orders = match view.slate.orders.is_empty() {
            true => plan(view, view.choices().unwrap_or_default(), strength, chance),
            false => Vec::new(),
        };
        orders.into_iter().chain(["ready".to_owned()]).collect::<Vec<_>>().join("\n")
    }
}
