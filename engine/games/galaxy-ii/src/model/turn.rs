use galaxy_engine::kit::name::Name;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::PlanetRef;

/// G2-2.2, after messages and battles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[default]
    Economy,
    Expansion,
    Military,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Economy, Self::Expansion, Self::Military];

    pub fn label(self) -> &'static str {
        match self {
            Self::Economy => "collect or build",
            Self::Expansion => "expansion",
            Self::Military => "military",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    #[default]
    NotOpened,
    Open,
    Ended,
}

/// G2-7.4
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Reinforce,
    Upgrade,
    Move,
    Attack,
    Blockade,
}

impl Operation {
    pub fn past_tense(self) -> &'static str {
        match self {
            Self::Reinforce => "Reinforced",
            Self::Upgrade => "Upgraded",
            Self::Move => "Moved",
            Self::Attack => "Attacked",
            Self::Blockade => "Blockade ordered",
        }
    }
}

/// Something that can be done only so often in a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Allowance {
    Collect(Name),
    Build(Name),
    Grow(Name),
    /// By its serial.
    Building(u32),
    Government,
    Force(Name, Operation),
    Invasion(PlanetRef),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub progress: Progress,
    pub phase: Phase,
    pub used: Vec<Allowance>,
}

impl Turn {
    pub fn has_used(&self, allowance: &Allowance) -> bool {
        self.used.contains(allowance)
    }

    pub fn uses_of(&self, serial: u32) -> usize {
        self.used.iter().filter(|&each| *each == Allowance::Building(serial)).count()
    }
}

/// A day that ended without a turn (G2-R3).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissedDay {
    pub date: Date,
    /// The planets that were held and unblockaded when it ended.
    pub planets: Vec<Name>,
    /// Its number, which says what lower yields hold in it. A position and the first revision of the rules give none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// A reversed ruling took it, so every order is allowed in it (G2-2.4).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_whole: bool,
}

/// A past day's turn: one being caught up, or one held back by an unanswered attack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LateTurn {
    pub day: MissedDay,
    pub turn: Turn,
}
