use galaxy_engine::kit::{name::Name, seat::Seat};
use serde::{Deserialize, Serialize};

use super::PlanetRef;
use crate::{
    battle::Formation,
    data::{Experience, ForceKind, Technology},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForceRef {
    pub owner: Seat,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Location {
    /// An army on the planet, or a fleet above it.
    At(PlanetRef),
    Aboard(Name),
    /// An attacking fleet, at neither planet, bound for this one (G2-R11).
    InTransit(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StandingOrder {
    Fight(Formation),
    Withdraw,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Force {
    pub name: Name,
    pub kind: ForceKind,
    pub units: u32,
    /// Its A or C technology.
    pub class: Technology,
    /// Its B or D technologies, copies included.
    pub upgrades: Vec<Technology>,
    pub experience: Experience,
    pub location: Location,
    pub homeworld: Name,
    pub standing: Option<StandingOrder>,
    pub blockading: bool,
    /// Reborn, and not to be used before its owner's next turn (G2-R4).
    pub resting: bool,
}

impl Force {
    /// G2-7.1
    pub fn raised(name: Name, kind: ForceKind, at: PlanetRef) -> Self {
        Self {
            name,
            kind,
            units: 1,
            class: kind.drive_class().first(),
            upgrades: vec![kind.upgrade_class().first()],
            experience: Experience::Green,
            homeworld: at.name.clone(),
            location: Location::At(at),
            standing: None,
            blockading: false,
            resting: false,
        }
    }

    /// G2-R12
    pub fn columns(&self) -> usize {
        usize::from(u8::try_from(self.units).unwrap_or(u8::MAX).min(self.class.level()))
    }

    pub fn planet(&self) -> Option<&PlanetRef> {
        match &self.location {
            Location::At(planet) => Some(planet),
            Location::Aboard(_) | Location::InTransit(_) => None,
        }
    }

    pub fn is_at(&self, kind: ForceKind, planet: &PlanetRef) -> bool {
        self.kind == kind && self.planet() == Some(planet)
    }

    /// Any move ends a blockade (G2-R19).
    pub fn moved_to(&self, location: Location) -> Self {
        Self { location, blockading: false, ..self.clone() }
    }

    /// "on Axis", "above Thain", "aboard High Fleet".
    pub fn whereabouts(&self) -> String {
        match (&self.location, self.kind) {
            (Location::At(planet), ForceKind::Army) => format!("on {}", planet.name),
            (Location::At(planet), ForceKind::Fleet) if self.blockading => format!("blockading {}", planet.name),
            (Location::At(planet), ForceKind::Fleet) => format!("above {}", planet.name),
            (Location::Aboard(fleet), _) => format!("aboard {fleet}"),
            (Location::InTransit(planet), _) => format!("on its way to {planet}"),
        }
    }
}
