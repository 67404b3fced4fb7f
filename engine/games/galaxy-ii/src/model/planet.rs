use galaxy_engine::kit::{lookup::Vocabulary, name::Name, seat::Seat};
use serde::{Deserialize, Serialize};

use crate::data::{Improvement, PlanetType, Resource, Rows, Unique};

/// A colonized planet, anywhere. Names are the only identity: a counter would betray how much its owner has found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlanetRef {
    pub owner: Seat,
    pub name: Name,
}

/// The whole record of an uncolonized planet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    pub name: Name,
    #[serde(rename = "type", default)]
    pub kind: PlanetType,
    #[serde(default)]
    pub unique: Option<Unique>,
}

impl Survey {
    /// "ice, with gold".
    pub fn description(&self) -> String {
        describe(self.kind, self.unique)
    }
}

fn describe(kind: PlanetType, unique: Option<Unique>) -> String {
    unique.map_or_else(|| kind.to_string(), |unique| format!("{kind}, with {unique}"))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Planet {
    pub name: Name,
    pub kind: PlanetType,
    pub unique: Option<Unique>,
    pub population: u32,
    /// Oldest first.
    pub buildings: Vec<Building>,
    pub blockade: Option<Blockade>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Building {
    pub kind: Improvement,
    /// Its age within its empire: lower is older.
    pub serial: u32,
    /// A barracks' or starbase's force, which may be waiting to be reborn.
    pub supports: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blockade {
    /// It began today, so today's end costs no population (G2-R20).
    New,
    Established,
}

impl Planet {
    /// G2-4.3
    pub fn settled(survey: Survey) -> Self {
        let Survey { name, kind, unique } = survey;
        Self { name, kind, unique, population: 0, buildings: Vec::new(), blockade: None }
    }

    pub fn description(&self) -> String {
        describe(self.kind, self.unique)
    }

    pub fn is_blockaded(&self) -> bool {
        self.blockade.is_some()
    }

    pub fn improvements(&self) -> impl Iterator<Item = Improvement> {
        self.buildings.iter().map(|building| building.kind)
    }

    pub fn count(&self, kind: Improvement) -> u32 {
        self.improvements().map(|each| u32::from(each == kind)).sum()
    }

    /// How many of its buildings do a standard improvement's work.
    pub fn count_as(&self, role: Improvement, rows: &Rows) -> u32 {
        self.improvements().map(|each| u32::from(rows.improvement(each).works_as(role))).sum()
    }

    /// The people who staff improvements, one each (G2-3.4).
    pub fn staff(&self) -> u32 {
        u32::try_from(self.buildings.len()).unwrap_or(u32::MAX)
    }

    /// G2-3.1
    pub fn spare_population(&self) -> u32 {
        self.population.saturating_sub(self.staff())
    }

    /// G2-3.4
    pub fn excess(&self) -> u32 {
        self.staff().saturating_sub(self.population)
    }

    /// G2-3.2, G2-3.5
    pub fn yields(&self, rows: &Rows) -> Vec<Resource> {
        let allowed = |resource: &Resource| {
            rows.planet_type(self.kind).allows(*resource)
                || self.improvements().any(|each| rows.improvement(each).allows(*resource))
        };
        Resource::ALL.iter().copied().filter(allowed).collect()
    }

    pub fn with_population(&self, population: u32) -> Self {
        Self { population, ..self.clone() }
    }
}
