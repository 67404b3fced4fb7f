//! What spies and observatories bring back, as data beside the words of their notices.

use galaxy_engine::kit::name::Name;
use serde::{Deserialize, Serialize};

use super::{
    data::{Experience, ForceKind, Government, PlanetType, Technology, Unique},
    model::Survey,
};
use crate::battle::BattleReport;

/// G2-4.1
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exploration {
    /// Two for the find, and two more for a planet's unique resource.
    pub dice: Vec<u8>,
    pub planet: Option<Survey>,
}

/// G2-4.7
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recon {
    Empire {
        government: Government,
    },
    Planet {
        name: Name,
        kind: PlanetType,
        unique: Option<Unique>,
        population: u32,
        fortresses: u32,
        guns: u32,
    },
    Force {
        name: Name,
        kind: ForceKind,
        units: u32,
        class: Technology,
        upgrades: Vec<Technology>,
        experience: Experience,
    },
}

pub type Notice = galaxy_engine::kit::notice::Notice<Detail>;

/// The working behind a notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    #[serde(rename = "galaxy-ii-battle")]
    Battle(BattleReport),
    #[serde(rename = "galaxy-ii-exploration")]
    Exploration(Exploration),
    #[serde(rename = "galaxy-ii-recon")]
    Recon(Recon),
}

impl Detail {
    /// None for another game's.
    pub fn read(json: &serde_json::Value) -> Option<Self> {
        Self::deserialize(json).ok()
    }

    pub fn battle_in(json: &serde_json::Value) -> Option<BattleReport> {
        if let Self::Battle(report) = Self::read(json)? { Some(report) } else { None }
    }

    pub(crate) fn to_json(&self) -> Option<serde_json::Value> {
        serde_json::to_value(self).ok()
    }
}
