//! A game's script, in Luau. Each run starts it afresh, so all that it remembers is in the records.

mod api;
mod cards;
mod fault;
mod hooks;
mod machine;
mod records;
mod scene;
mod source;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub(crate) use self::scene::{Deed, Powers, Scene};
pub use self::{cards::card_effect, fault::Fault, machine::be_patient};

pub const SOURCE_FILE: &str = "script.luau";
pub const EXAMPLES_FILE: &str = "examples.txt";
pub const TYPES_FILE: &str = "galaxy.d.luau";
/// The API, for people's own editors.
pub const TYPES: &str = include_str!("galaxy.d.luau");
/// What an order's table holds beside its blanks.
pub(crate) const ORDER_KEYS: [&str; 3] = ["side", "verb", "text"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Setup,
    Check,
    Choices,
    Resolve,
    Score,
    Winners,
    Team,
}

impl Hook {
    const ALL: [Self; 7] =
        [Self::Setup, Self::Check, Self::Choices, Self::Resolve, Self::Score, Self::Winners, Self::Team];

    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Check => "check",
            Self::Choices => "choices",
            Self::Resolve => "resolve",
            Self::Score => "score",
            Self::Winners => "winners",
            Self::Team => "team",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    source: String,
    /// Its tests, which are also its worked examples.
    #[serde(default)]
    examples: String,
    /// Each with the line that it is defined on.
    #[serde(skip)]
    hooks: OnceLock<Vec<(Hook, usize)>>,
    #[serde(skip)]
    bytecode: OnceLock<Result<Vec<u8>, Fault>>,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.examples == other.examples
    }
}

impl Script {
    pub fn new(source: &str, examples: &str) -> Self {
        let tidy = |text: &str| text.trim_end().lines().flat_map(|line| [line, "\n"]).collect();
        Self { source: tidy(source), examples: tidy(examples), ..Self::default() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn examples(&self) -> &str {
        &self.examples
    }

    /// It is read from the text, so asking runs nothing.
    pub(crate) fn line_of(&self, hook: Hook) -> Option<usize> {
        let hooks = self.hooks.get_or_init(|| source::hooks(&self.source));
        hooks.iter().find(|(each, _)| *each == hook).map(|(_, line)| *line)
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.line_of(hook).is_some()
    }

    /// A game with such a script needs no person to referee it.
    pub fn referees_alone(&self) -> bool {
        self.has(Hook::Resolve) && self.has(Hook::Winners)
    }

    fn bytecode(&self) -> Result<&[u8], Fault> {
        self.bytecode.get_or_init(|| machine::compile(&self.source)).as_deref().map_err(Clone::clone)
    }

    /// The faults that can be found without running it.
    pub fn faults(&self) -> Vec<Fault> {
        self.bytecode().map_or_else(|fault| vec![fault], |_| source::slips(&self.source))
    }
}
