use std::{cmp::Reverse, collections::BTreeSet, ops::Range};

use galaxy_engine::kit::{name::Name, seat::Seat};
use serde::{Deserialize, Serialize};

use super::{Building, Force, LateTurn, Location, MissedDay, Planet, PlanetRef, Survey, Turn};
use crate::data::{ForceKind, Government, PlanetType, Resource, Stock, Technology};

/// An empire's own record. Its player may know all of it, and nothing else is ever put here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Empire {
    pub seat: Seat,
    pub name: Name,
    pub out: bool,
    pub government: Government,
    pub stock: Stock,
    pub technologies: Vec<Technology>,
    /// Oldest first, as are the next two.
    pub planets: Vec<Planet>,
    pub uncolonized: Vec<Survey>,
    pub forces: Vec<Force>,
    /// Other empires' planets and forces that it has heard of, true or out of date (G2-R8).
    pub known: BTreeSet<Known>,

    pub today: Turn,
    pub owed: Vec<MissedDay>,
    pub catching_up: Option<LateTurn>,
    pub held: Option<LateTurn>,
    pub playing_held: bool,
    pub orders_today: u32,
    /// Days are counted from 0, without the paused ones.
    pub joined_on: u32,
    pub last_turn_on: u32,

    pub has_attacked: bool,
    /// The planets that it has taken or lost in war, as their captors named them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub captures: BTreeSet<(PlanetRef, PlanetType)>,
    pub report_unfiled: bool,
    /// Oldest first. One that has run out stays, for missed turns and for an appeal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub yield_cuts: Vec<YieldCut>,
    /// Days on which a ruling allows it no turn (G2-2.4).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_days: Vec<Range<u32>>,
    /// Those of them that have passed, as an appeal would give them back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_turns: Vec<MissedDay>,
    /// A vote to end the game, with the winners that it names; none for a draw (G2-R22).
    pub vote: Option<Vec<Seat>>,
    pub next_serial: u32,
    pub last_offer_number: u32,
}

/// A handicap (G2-2.4).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct YieldCut {
    pub amount: u32,
    #[serde(default)]
    pub from: u32,
    /// The first day on which it no longer holds.
    pub until: u32,
    /// None for the host's handicap.
    #[serde(default)]
    pub ruling: Option<u32>,
    /// What a ruling's cut has cost so far.
    #[serde(default)]
    pub withheld: Stock,
}

/// What a ruling really did to an empire, so that an appeal can undo just that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sanction {
    pub ruling: u32,
    pub seat: Seat,
    pub taken: Stock,
    pub given: Stock,
    pub population: Option<(Name, i64)>,
    pub units: Option<(Name, i64)>,
    /// The cut. The second is one that it replaced, under the first revision of the rules.
    pub yield_cut: Option<(YieldCut, Option<YieldCut>)>,
    pub lost_days: Option<Range<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Known {
    pub owner: Seat,
    pub name: Name,
    /// None for a planet.
    pub force: Option<ForceKind>,
}

impl From<&PlanetRef> for Known {
    fn from(planet: &PlanetRef) -> Self {
        Self { owner: planet.owner, name: planet.name.clone(), force: None }
    }
}

impl Known {
    pub fn force(owner: Seat, force: &Force) -> Self {
        Self { owner, name: force.name.clone(), force: Some(force.kind) }
    }
}

impl Empire {
    /// An empire that has nothing yet.
    pub fn bare(seat: Seat, name: Name, joined_on: u32) -> Self {
        Self {
            seat,
            name,
            out: false,
            government: Government::default(),
            stock: Stock::default(),
            technologies: Vec::new(),
            planets: Vec::new(),
            uncolonized: Vec::new(),
            forces: Vec::new(),
            known: BTreeSet::new(),
            today: Turn::default(),
            owed: Vec::new(),
            catching_up: None,
            held: None,
            playing_held: false,
            orders_today: 0,
            joined_on,
            last_turn_on: joined_on,
            has_attacked: false,
            captures: BTreeSet::new(),
            report_unfiled: false,
            yield_cuts: Vec::new(),
            lost_days: Vec::new(),
            lost_turns: Vec::new(),
            vote: None,
            next_serial: 0,
            last_offer_number: 0,
        }
    }

    pub fn has_lost(&self, day: u32) -> bool {
        self.lost_days.iter().any(|days| days.contains(&day))
    }

    /// A player who may not take a turn is not away.
    pub fn last_day_not_away(&self, today: u32) -> u32 {
        self.lost_days
            .iter()
            .filter(|days| days.start <= today)
            .map(|days| today.min(days.end - 1))
            .fold(self.last_turn_on, u32::max)
    }

    fn late_turn(&self) -> Option<&LateTurn> {
        self.catching_up.as_ref().or(self.held.as_ref().filter(|_| self.playing_held))
    }

    /// The turn that orders now belong to.
    pub fn turn(&self) -> &Turn {
        self.late_turn().map_or(&self.today, |late| &late.turn)
    }

    /// The number of that turn's day.
    pub fn day_in_play(&self, today: u32) -> u32 {
        self.late_turn().and_then(|late| late.day.number).unwrap_or(today)
    }

    /// G2-2.3: the turn in play allows only collecting, exploring and growing.
    pub fn is_in_a_short_turn(&self) -> bool {
        self.catching_up.as_ref().is_some_and(|late| !late.day.is_whole)
    }

    /// What a planet yields on a day, after every cut that holds then (G2-3.1, G2-2.4).
    pub fn yield_on(&self, planet: &Planet, day: u32) -> u32 {
        let holding = self.yield_cuts.iter().filter(|cut| (cut.from..cut.until).contains(&day));
        holding.fold(planet.spare_population(), |left, cut| left.saturating_sub(cut.amount))
    }

    /// The cuts, once each ruling's has counted what it keeps from these planets. None if that is nothing.
    pub fn withholding<'a>(
        &self,
        yields: impl IntoIterator<Item = (&'a Planet, Resource)>,
        day: u32,
    ) -> Option<Vec<YieldCut>> {
        let mut cuts = self.yield_cuts.clone();
        for (planet, resource) in yields {
            let mut left = planet.spare_population();
            for cut in cuts.iter_mut().filter(|cut| (cut.from..cut.until).contains(&day)) {
                let taken = cut.amount.min(left);
                left -= taken;
                if cut.ruling.is_some() {
                    cut.withheld = cut.withheld.plus(Stock::only(resource, taken));
                }
            }
        }
        (cuts != self.yield_cuts).then_some(cuts)
    }

    pub fn planet(&self, name: &Name) -> Option<&Planet> {
        self.planets.iter().find(|planet| planet.name == *name)
    }

    pub fn survey(&self, name: &Name) -> Option<&Survey> {
        self.uncolonized.iter().find(|survey| survey.name == *name)
    }

    pub fn force(&self, name: &Name) -> Option<&Force> {
        self.forces.iter().find(|force| force.name == *name)
    }

    pub fn forces_of(&self, kind: ForceKind) -> impl Iterator<Item = &Force> {
        self.forces.iter().filter(move |force| force.kind == kind)
    }

    pub fn forces_at<'a>(&'a self, kind: ForceKind, planet: &'a PlanetRef) -> impl Iterator<Item = &'a Force> {
        self.forces.iter().filter(move |force| force.is_at(kind, planet))
    }

    pub fn refer_to(&self, planet: &Planet) -> PlanetRef {
        PlanetRef { owner: self.seat, name: planet.name.clone() }
    }

    pub fn knows(&self, technology: Technology) -> bool {
        self.technologies.contains(&technology)
    }

    pub fn buildings(&self) -> impl Iterator<Item = (&Planet, &Building)> {
        self.planets.iter().flat_map(|planet| planet.buildings.iter().map(move |building| (planet, building)))
    }

    pub fn support_of(&self, force: &Name) -> Option<(&Planet, &Building)> {
        self.buildings().find(|(_, building)| building.supports.as_ref() == Some(force))
    }

    /// Destroyed forces whose buildings have had nowhere to raise them (G2-R17).
    pub fn awaiting_rebirth(&self) -> impl Iterator<Item = (&Name, ForceKind)> {
        self.buildings()
            .filter_map(|(_, building)| building.supports.as_ref().zip(ForceKind::raised_by(building.kind)))
            .filter(|(name, _)| self.force(name).is_none())
    }

    /// G2-R9
    pub fn name_in_use(&self, name: &Name) -> Option<&Name> {
        let key = name.key();
        let planets = self.planets.iter().map(|planet| &planet.name);
        let surveys = self.uncolonized.iter().map(|survey| &survey.name);
        let forces = self.forces.iter().map(|force| &force.name);
        let awaited = self.awaiting_rebirth().map(|(name, _)| name);
        planets.chain(surveys).chain(forces).chain(awaited).find(|each| each.key() == key)
    }

    /// G2-R9: the name, with a numeral if it is taken.
    pub fn free_name(&self, wanted: &Name) -> Name {
        wanted.made_unique(|name| self.name_in_use(name).is_some())
    }

    pub fn cargo_of(&self, fleet: &Name) -> Option<&Force> {
        self.forces.iter().find(|force| matches!(&force.location, Location::Aboard(carrier) if carrier == fleet))
    }

    pub fn carrier_of(&self, army: &Force) -> Option<&Force> {
        match &army.location {
            Location::Aboard(fleet) => self.force(fleet),
            Location::At(_) | Location::InTransit(_) => None,
        }
    }

    /// G2-R17
    pub fn is_haven(&self, planet: &Planet, fought_over: Option<&PlanetRef>) -> bool {
        !planet.is_blockaded() && fought_over != Some(&self.refer_to(planet))
    }

    /// G2-R17: where a force can retreat to or be reborn.
    pub fn haven(&self, named: Option<&Name>, homeworld: &Name, fought_over: Option<&PlanetRef>) -> Option<PlanetRef> {
        let is_safe = |planet: &&Planet| self.is_haven(planet, fought_over);
        let by_name = |name: &Name| self.planet(name).filter(is_safe);
        let most_populous = || self.planets.iter().filter(is_safe).min_by_key(|planet| Reverse(planet.population));
        named
            .and_then(by_name)
            .or_else(|| by_name(homeworld))
            .or_else(most_populous)
            .map(|planet| self.refer_to(planet))
    }

    /// G2-8.8, G2-R17: the force that a destroyed one's building raises, if there is somewhere for it.
    pub fn reborn(&self, name: &Name, named: Option<&Name>, fought_over: Option<&PlanetRef>) -> Option<Force> {
        let (home, building) = self.support_of(name)?;
        let at = self.haven(named, &home.name, fought_over)?;
        let force = Force::raised(name.clone(), ForceKind::raised_by(building.kind)?, at);
        Some(Force { homeworld: home.name.clone(), ..force })
    }

    /// G2-7.2, G2-R23: the force without a building that stops this planet collecting.
    pub fn burden_on(&self, planet: &Planet) -> Option<&Force> {
        self.forces.iter().filter(|force| self.support_of(&force.name).is_none()).find(|force| {
            let at = self.carrier_of(force).unwrap_or(force).planet().filter(|at| at.owner == self.seat);
            let stopped = at
                .and_then(|at| self.planet(&at.name))
                .or_else(|| self.planet(&force.homeworld))
                .or_else(|| self.planets.iter().min_by_key(|planet| Reverse(planet.population)));
            stopped.is_some_and(|stopped| stopped.name == planet.name)
        })
    }

    /// Its colonized planets and its forces, as a report names them.
    pub fn public_names(&self) -> impl Iterator<Item = Known> {
        let planets = self.planets.iter().map(|planet| Known::from(&self.refer_to(planet)));
        planets.chain(self.forces.iter().map(|force| Known::force(self.seat, force)))
    }
}
