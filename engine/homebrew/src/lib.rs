//! A group's own game. Its design is data, a person or its script referees it, and every view is derived from who may see what.

/// Returns a refusal with a formatted message.
macro_rules! reject {
    ($($message:tt)+) => { return Err(galaxy_engine::kit::refusal::Refusal::unreadable(format!($($message)+))) };
}

pub mod board;
pub mod bots;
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
pub mod script;
pub mod shipped;
mod sight;
pub mod state;
mod validation;
pub mod view;
pub mod workshop;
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
/// The setting that a game is started with when a host who plays, or its script, referees it.
pub const NO_GAME_MASTER: &str = "no_game_master";
const SCRIPT: &str = "script";
const ALONE: &str = "alone";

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

/// What a campaign keeps of its design, so that its pages have it without loading its game.
pub fn settings(design: &Design) -> Form {
    let (sides, seats) = (design.sides(), design.seats());
    let nouns = [("side", sides.name.to_lowercase()), ("sides", sides.plural.to_lowercase())];
    let seats = [("fewest", seats.start().to_string()), ("most", seats.end().to_string())];
    let script =
        design.script.as_ref().map(|it| (SCRIPT, (if it.referees_alone() { ALONE } else { "helps" }).to_owned()));
    nouns.into_iter().chain(seats).chain(script).map(|(key, value)| (key.to_owned(), value)).collect()
}

/// `settings` are a campaign's.
pub fn has_script(settings: &Form) -> bool {
    settings.contains_key(SCRIPT)
}

/// Whether a campaign with these settings needs no person to referee it.
pub fn referees_itself(settings: &Form) -> bool {
    settings.get(SCRIPT).is_some_and(|script| script == ALONE)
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
        let (game, seats) = (game(), |key: &str| settings.get(key)?.parse().ok());
        let forms = Forms { min_seats: seats("fewest")?, max_seats: seats("most")?, ..game.forms };
        Some(Game { nouns: Nouns { is_person: true, ..nouns }, forms, ..game })
    }

    fn bots(&self) -> Option<&dyn game::Bots> {
        Some(&bots::Bots)
    }

    fn read_report(&self, stored: &str) -> Option<Arc<dyn game::Report>> {
        Some(Arc::new(serde_json::from_str(stored).ok().filter(|report: &Report| report.ruleset == ID)?))
    }
}
