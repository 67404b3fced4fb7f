//! An empire's position as `galaxy play` writes it. The same keys can open a scenario.

use serde::Serialize;

use crate::{
    galaxy_ii::{
        data::{Experience, ForceKind, Government, Improvement, PlanetType, Stock, Technology, Unique},
        model::{Empire, Force, Location, PlanetRef, State, Survey},
    },
    kit::name::Name,
};

#[derive(Clone, Debug, Serialize)]
pub struct Position {
    pub name: Name,
    pub government: Government,
    pub out: bool,
    pub resources: Stock,
    pub technologies: Vec<Technology>,
    pub planets: Vec<PlanetPosition>,
    pub uncolonized: Vec<Survey>,
    pub armies: Vec<ForcePosition>,
    pub fleets: Vec<ForcePosition>,
    pub owed_turns: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlanetPosition {
    pub name: Name,
    #[serde(rename = "type")]
    pub kind: PlanetType,
    pub unique: Option<Unique>,
    pub population: u32,
    pub improvements: Vec<Improvement>,
    pub blockaded: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct ForcePosition {
    pub name: Name,
    pub units: u32,
    pub class: Technology,
    pub upgrades: Vec<Technology>,
    pub experience: Experience,
    /// For a fleet in transit, the planet that it left.
    pub location: Option<String>,
    pub homeworld: Name,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blockading: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_transit_to: Option<Name>,
}

pub(super) fn position(state: &State, empire: &Empire) -> Position {
    let planets = empire.planets.iter().map(|planet| PlanetPosition {
        name: planet.name.clone(),
        kind: planet.kind,
        unique: planet.unique,
        population: planet.population,
        improvements: planet.improvements().collect(),
        blockaded: planet.is_blockaded(),
    });
    let forces = |kind| empire.forces_of(kind).map(|force| force_position(state, empire, force)).collect();
    Position {
        name: empire.name.clone(),
        government: empire.government,
        out: empire.out,
        resources: empire.stock,
        technologies: empire.technologies.clone(),
        planets: planets.collect(),
        uncolonized: empire.uncolonized.clone(),
        armies: forces(ForceKind::Army),
        fleets: forces(ForceKind::Fleet),
        owed_turns: empire.owed.len(),
    }
}

fn force_position(state: &State, empire: &Empire, force: &Force) -> ForcePosition {
    let place = |planet: &PlanetRef| {
        let is_shared =
            state.empires.iter().any(|other| other.seat != planet.owner && other.planet(&planet.name).is_some());
        match is_shared && planet.owner != empire.seat {
            true => format!("{}: {}", state.empire(planet.owner).name, planet.name),
            false => planet.name.to_string(),
        }
    };
    let (location, in_transit_to) = match &force.location {
        Location::At(planet) => (Some(place(planet)), None),
        Location::Aboard(fleet) => (Some(fleet.to_string()), None),
        Location::InTransit(to) => {
            let attack = state
                .attacks
                .iter()
                .find(|attack| attack.force.owner == empire.seat && attack.force.name == force.name);
            (attack.and_then(|attack| attack.origin.as_ref()).map(place), Some(to.clone()))
        }
    };
    ForcePosition {
        name: force.name.clone(),
        units: force.units,
        class: force.class,
        upgrades: force.upgrades.clone(),
        experience: force.experience,
        location,
        homeworld: force.homeworld.clone(),
        blockading: force.blockading,
        in_transit_to,
    }
}
