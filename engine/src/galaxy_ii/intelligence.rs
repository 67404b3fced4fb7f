//! What spies and observatories bring back, as data beside the words of their notices.

use serde::{Deserialize, Serialize};

use super::{
    data::{Experience, ForceKind, Government, PlanetType, Technology, Unique},
    model::Survey,
};
use crate::kit::name::Name;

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
