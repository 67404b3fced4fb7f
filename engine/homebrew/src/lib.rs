//! A group's own game. Its design is data, a person referees it, and every view is derived from who may see what.

/// Returns a refusal with a formatted message.
macro_rules! reject {
    ($($message:tt)+) => { return Err(galaxy_engine::kit::refusal::Refusal::unreadable(format!($($message)+))) };
}

pub mod board;
pub mod design;
pub mod desk;
mod drawing;
mod events;
pub mod file;
pub mod forms;
mod formula;
pub mod language;
pub mod limits;
pub mod orders;
pub mod referee;
pub mod report;
pub mod rows;
mod sight;
pub mod state;
mod validation;
pub mod view;
pub mod world;

use std::sync::Arc;

use galaxy_engine::{
    game::{self, Forms, Game, Nouns, Play, Rules, Supports},
    kit::{
        fields::{self, Field, FieldError, FieldKind, Form},
        prose::with_article,
    },
};

use crate::{design::Design, report::Report, state::State};

pub const ID: &str = "homebrew";
/// The setting that a game is started with when its host referees and plays.
pub const OPEN_ORDERS: &str = "open_orders";

const ENTRY: [Field; 2] = [
    Field {
        key: "name",
        label: "Name in the game",
        hint: "Your side, as it will stand on the roster.",
        rule: None,
        kind: FieldKind::Name { required: true },
    },
    Field {
        key: "motto",
        label: "Motto",
        hint: "Optional. Your words are mixed into every roll, so that whoever chose the seed did not choose the dice.",
        rule: None,
        kind: FieldKind::Name { required: false },
    },
];

pub fn game() -> Game {
    Game {
        id: ID.to_owned(),
        title: "A game of your own".to_owned(),
        revision: 1,
        nouns: Nouns::players(),
        supports: Supports { late_joining: true, ..Supports::only(Play::Phases) },
        forms: Forms { entry: ENTRY.into(), min_seats: 1, max_seats: limits::MAX_SEATS, ..Forms::default() },
        rulebook: include_str!("../../../content/rulesets/homebrew.md").into(),
        rules: Box::new(Homebrew),
    }
}

/// What a campaign keeps of its design, so that its pages have its nouns without loading its game.
pub fn settings(design: &Design) -> Form {
    let sides = design.sides();
    [("side", &sides.name), ("sides", &sides.plural)].map(|(key, noun)| (key.to_owned(), noun.to_lowercase())).into()
}

struct Homebrew;

impl Rules for Homebrew {
    fn new_state(&self) -> Box<dyn game::State> {
        Box::new(State::default())
    }

    fn clean_entry(&self, entry: &Form) -> Result<Form, Vec<FieldError>> {
        fields::clean(&ENTRY, entry)
    }

    fn variant(&self, settings: &Form) -> Option<Game> {
        let nouns = Nouns::things(&with_article(settings.get("side")?), settings.get("sides")?);
        Some(Game { nouns: Nouns { is_person: true, ..nouns }, ..game() })
    }

    fn read_report(&self, stored: &str) -> Option<Arc<dyn game::Report>> {
        Some(Arc::new(serde_json::from_str(stored).ok().filter(|report: &Report| report.ruleset == ID)?))
    }
}
