//! An empire's position as `galaxy play` writes it. The same keys can open a scenario.

use std::fmt;

use galaxy_engine::kit::{
    name::Name,
    prose::{count, list},
};
use serde::Serialize;

use crate::{
    View,
    data::{Experience, ForceKind, Government, Improvement, PlanetType, Stock, Technology, Unique},
    model::{Empire, Force, Location, PlanetRef, State, Survey},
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
    let place = |planet: &PlanetRef| {
        let is_shared =
            state.empires.iter().any(|other| other.seat != planet.owner && other.planet(&planet.name).is_some());
        match is_shared && planet.owner != empire.seat {
            true => format!("{}: {}", state.empire(planet.owner).name, planet.name),
            false => planet.name.to_string(),
        }
    };
    let origin = |force: &Force| {
        let attack =
            state.attacks.iter().find(|attack| attack.force.owner == empire.seat && attack.force.name == force.name);
        attack.and_then(|attack| attack.origin.clone())
    };
    described(empire, &place, &origin)
}

impl Position {
    /// A view does not say whether a name is shared, nor where an attacking fleet came from.
    pub(crate) fn in_view(view: &View) -> Self {
        let place = |planet: &PlanetRef| match planet.owner == view.me.seat {
            true => planet.name.to_string(),
            false => format!("{}: {}", view.name_of(planet.owner), planet.name),
        };
        described(&view.me, &place, &|_| None)
    }
}

type Place<'a> = &'a dyn Fn(&PlanetRef) -> String;
type Origin<'a> = &'a dyn Fn(&Force) -> Option<PlanetRef>;

fn described(empire: &Empire, place: Place<'_>, origin: Origin<'_>) -> Position {
    let planets = empire.planets.iter().map(|planet| PlanetPosition {
        name: planet.name.clone(),
        kind: planet.kind,
        unique: planet.unique,
        population: planet.population,
        improvements: planet.improvements().collect(),
        blockaded: planet.is_blockaded(),
    });
    let forces = |kind| empire.forces_of(kind).map(|force| force_position(force, place, origin)).collect();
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

fn force_position(force: &Force, place: Place<'_>, origin: Origin<'_>) -> ForcePosition {
    let (location, in_transit_to) = match &force.location {
        Location::At(planet) => (Some(place(planet)), None),
        Location::Aboard(fleet) => (Some(fleet.to_string()), None),
        Location::InTransit(to) => (origin(force).as_ref().map(place), Some(to.clone())),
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

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.out {
            return writeln!(f, "{}: out of the game", self.name);
        }
        writeln!(f, "{} ({})\n  Resources: {}", self.name, self.government, self.resources)?;
        writeln!(f, "  Technologies: {}", list(self.technologies.iter().map(|each| each.code()), "and"))?;
        for planet in &self.planets {
            let notes =
                planet.unique.iter().map(ToString::to_string).chain(planet.blockaded.then(|| "blockaded".to_owned()));
            let notes: String = notes.map(|note| format!(", {note}")).collect();
            let improvements = list(&planet.improvements, "and");
            writeln!(
                f,
                "  Planet {} ({}{notes}): population {}, with {improvements}",
                planet.name, planet.kind, planet.population
            )?;
        }
        for survey in &self.uncolonized {
            writeln!(f, "  Uncolonized {} ({})", survey.name, survey.description())?;
        }
        let armies = self.armies.iter().map(|force| ("Army", force));
        for (kind, force) in armies.chain(self.fleets.iter().map(|force| ("Fleet", force))) {
            let fitted = list([force.class].iter().chain(&force.upgrades).map(|each| each.code()), "and");
            let place = match (&force.in_transit_to, &force.location) {
                (Some(target), _) => format!("bound for {target}"),
                (None, location) => format!("at {}", location.as_deref().unwrap_or_default()),
            };
            writeln!(
                f,
                "  {kind} {}: {}, {}, {fitted}, {place}",
                force.name,
                count(force.units, "unit"),
                force.experience
            )?;
        }
        Ok(())
    }
}
