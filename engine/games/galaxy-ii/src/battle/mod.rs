//! One battle, worked column by column (G2-8). It knows two formations and nothing of the galaxy.

mod adviser;
mod fight;
mod file;
mod formation;
mod working;

use galaxy_engine::kit::{fields::Form, name::Name};
use serde::{Deserialize, Serialize};

use super::data::{Experience, ForceKind, Government, Technology};

pub use self::{
    adviser::{Advice, Muster, Prospect},
    fight::fight,
    file::{BattleFile, BattleResult},
    formation::{Column, Formation, LINE_OF_BATTLE, MAX_COLUMNS},
    working::WorkingLine,
};

/// Pairs are always attacker, then defender.
pub type Pair<T> = [T; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Attacker,
    Defender,
}

impl Side {
    pub const BOTH: Pair<Self> = [Self::Attacker, Self::Defender];

    pub fn index(self) -> usize {
        usize::from(self == Self::Defender)
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

#[derive(Clone, Debug)]
pub struct Combatant {
    pub formation: Formation,
    pub experience: Experience,
    pub government: Government,
    /// Fortresses or guns that help this side.
    pub defences: u32,
    /// Helps only a defending army.
    pub population: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub kind: ForceKind,
    pub winner: Side,
    /// In fighting order, from the highest number down.
    pub columns: Vec<ColumnOutcome>,
    pub survivors: Pair<Survivors>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnOutcome {
    pub number: usize,
    pub winner: Option<Side>,
    pub sides: Pair<Option<ColumnSide>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnSide {
    pub units: u32,
    pub upgrade: Option<Technology>,
    pub special_cancelled: bool,
    pub lost_before_the_fight: u32,
    /// None where no fight took place.
    pub fight: Option<Fight>,
    pub left: u32,
}

/// One side's sums in a column that fought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fight {
    pub units: i64,
    pub upgrade: i64,
    pub flank: i64,
    pub experience: i64,
    pub government: i64,
    pub defences: i64,
    pub population: i64,
    pub support: i64,
    pub strength: i64,
    pub base_casualties: i64,
    pub special_casualties: i64,
    pub casualties: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survivors {
    pub units: u32,
    /// None for a destroyed force.
    pub experience: Option<Experience>,
    /// In column order.
    pub upgrades_lost: Vec<Technology>,
}

/// A battle of a game, as both of its sides see it (G2-R8).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleReport {
    pub planet: Name,
    pub empires: Pair<Name>,
    pub forces: Pair<Name>,
    pub outcome: Outcome,
    /// The numbers that were not standard when it was fought.
    #[serde(default, skip_serializing_if = "Form::is_empty")]
    pub numbers: Form,
}

impl BattleReport {
    /// Who beat whom, and where; no numbers.
    pub fn headline(&self) -> String {
        let winner = self.outcome.winner;
        let named = |side: Side| format!("{} of {}", self.forces[side.index()], self.empires[side.index()]);
        let verb = if winner == Side::Attacker { "defeats" } else { "repels" };
        format!("{} {verb} {} at {}.", named(winner), named(winner.other()), self.planet)
    }
}
