//! Cards that resolve themselves. A card's effect is a few of its game's orders, which the referee gives for a player,
//! and asks that player only where the card leaves a choice.

mod answers;
mod condition;
mod language;
pub(super) mod orders;
mod resolving;

use serde::{Deserialize, Serialize};

pub use self::{
    condition::Condition,
    language::{Fact, Language, ScriptRunner, Target, is_none, orders_in, use_scripts},
};
use super::{Tabletop, View, Who, moves::Choice};
use crate::kit::seat::Seat;

/// How a game takes part. `side` is empty in a game where each player has one.
pub struct Effects<G: Tabletop> {
    pub language: &'static Language,
    /// The cards that are being resolved. Each player's first is the one in hand.
    pub in_hand: fn(&G::Open) -> &[Resolution],
    pub in_hand_mut: fn(&mut G::Open) -> Option<&mut Vec<Resolution>>,
    /// What one of the language's targets can be, for the viewer.
    pub targets: fn(view: &View<G>, side: &str, target: &str) -> Vec<Choice>,
    /// The value of one of the language's facts, for the viewer. It must be one that every reader could work out.
    pub fact: fn(view: &View<G>, side: &str, fact: &str) -> i64,
}

/// A card that is being resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub who: Seat,
    pub side: String,
    /// The card's name.
    pub source: String,
    pub steps: Vec<String>,
    /// What `[same]` stands for, and its name.
    pub chosen: Option<(String, String)>,
    /// The card's file gives no effect, so it must be declared.
    pub owed: Option<Owed>,
    /// Its steps are an earlier declaration, and not the card's own.
    pub is_repeated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owed {
    /// "Berth Lottery, failed"
    pub title: String,
    pub text: String,
    /// Its player's time has run out.
    pub asks_everyone: bool,
    pub declared: Vec<String>,
}

impl Resolution {
    pub fn new(who: Seat, source: impl ToString, effect: &str) -> Self {
        let steps = language::steps(effect);
        Self {
            who,
            side: String::new(),
            source: source.to_string(),
            steps,
            chosen: None,
            owed: None,
            is_repeated: false,
        }
    }

    /// `outcome` may be empty.
    pub fn owed(who: Seat, source: impl ToString, outcome: &str, text: &str) -> Self {
        let source = source.to_string();
        let title = if outcome.is_empty() { source.clone() } else { format!("{source}, {outcome}") };
        Self { owed: Some(Owed { title, text: text.to_owned(), ..Owed::default() }), ..Self::new(who, source, "") }
    }

    /// Its effect, or else a debt.
    pub fn of_card(who: Seat, source: impl ToString, effect: &str, text: &str) -> Self {
        if effect.is_empty() { Self::owed(who, source, "", text) } else { Self::new(who, source, effect) }
    }

    /// For a card whose requirements were met as it was played, which its leaving the hand must not undo.
    pub fn checked(mut self) -> Self {
        self.steps.retain(|step| !matches!(language::Step::of(step), language::Step::Requirement(_)));
        self
    }

    pub fn for_side(self, side: String) -> Self {
        Self { side, ..self }
    }
}

/// What the table remembers of declarations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// Effects that nobody declared in time.
    pub debts: Vec<Resolution>,
    /// What was last declared for each title.
    pub precedents: Vec<(String, Vec<String>)>,
    /// Changes to the board in this stage, each with who declared it; nobody, if a card made it.
    pub applied: Vec<(Option<Who>, String)>,
}
