//! Games that are played to try a design and its script: examples, the sandbox, playtests and the balance lab.
//! They run on a game's file, so none holds a campaign's secret.

mod example;
mod lab;
mod lines;
mod playtest;
mod sandbox;
mod table;
mod trial;

use std::fmt;

use galaxy_engine::kit::refusal::{Cause, Refusal};
use serde::Serialize;

pub use self::{
    example::{Example, Worked, examples},
    lab::{Lineup, Study, Tally},
    sandbox::{Press, Sandbox},
    table::usual_players,
    trial::{Trial, trial},
};
use crate::script::{EXAMPLES_FILE, SOURCE_FILE};

/// Something that is wrong with a game, and its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub file: &'static str,
    pub line: usize,
    pub message: String,
    /// The playtest that met it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playtest: Option<Playtest>,
}

/// All that is needed, beside the bots, to play one again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Playtest {
    pub seed: u64,
    pub players: usize,
}

impl Problem {
    fn in_script(line: usize, message: impl Into<String>) -> Self {
        Self { file: SOURCE_FILE, line, message: message.into(), playtest: None }
    }

    /// In the script if that failed, and otherwise at this line of the examples.
    fn of(refusal: Refusal, line: usize) -> Self {
        match refusal.cause {
            Cause::Script(line) => Self::in_script(line, refusal.message),
            _ => Self { file: EXAMPLES_FILE, line, message: refusal.cited(), playtest: None },
        }
    }

    pub fn is_in_script(&self) -> bool {
        self.file == SOURCE_FILE
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.file, self.line, self.message)?;
        self.playtest.map_or(Ok(()), |it| write!(formatter, " (seed {}, {} players)", it.seed, it.players))
    }
}
