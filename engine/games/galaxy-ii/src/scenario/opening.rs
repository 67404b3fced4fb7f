//! Turns a scenario's opening positions, which are unchecked, into a game.

use std::collections::BTreeSet;

use galaxy_engine::kit::{
    lookup::{Slack, hint, matches},
    name::Name,
    prose::{capitalized, with_article},
    refusal::Refusal,
    seat::Seat,
};
use jiff::{ToSpan, civil::Date};
use serde::Deserialize;

use super::{Scenario, ScenarioError, fault, find_empire};
use crate::{
    data::{limits::*, *},
    event::Event,
    model::*,
    referee::{Entry, Referee},
};

/// The four names of G2-1.4, and any key of a position, which replaces that part of the start.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EmpireFile {
    name: Name,
    homeworld: Option<Name>,
    army: Option<Name>,
    fleet: Option<Name>,
    government: Option<Government>,
    #[serde(default)]
    out: bool,
    resources: Option<Stock>,
    technologies: Option<Vec<Technology>>,
    planets: Option<Vec<PlanetFile>>,
    #[serde(default)]
    uncolonized: Vec<Survey>,
    armies: Option<Vec<ForceFile>>,
    fleets: Option<Vec<ForceFile>>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    owed_turns: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanetFile {
    name: Name,
    #[serde(rename = "type", default)]
    kind: PlanetType,
    unique: Option<Unique>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    population: u32,
    #[serde(default)]
    improvements: Vec<Improvement>,
    #[serde(default)]
    blockaded: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ForceFile {
    name: Name,
    location: String,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    units: Option<u32>,
    class: Option<Technology>,
    upgrades: Option<Vec<Technology>>,
    experience: Option<Experience>,
    homeworld: Option<Name>,
    #[serde(default)]
    blockading: bool,
    in_transit_to: Option<Name>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LoanFile {
    lender: String,
    borrower: String,
    unique: Unique,
}

pub(super) fn set_up(referee: &mut Referee<'_>, scenario: &Scenario, paused: bool) -> Result<(), ScenarioError> {
    let (files, numbers) = (&scenario.empires, &scenario.options.options.numbers);
    if !(MIN_EMPIRES..=MAX_EMPIRES).contains(&files.len()) {
        return Err(fault(
            "empires",
            format!("A game has {MIN_EMPIRES} to {MAX_EMPIRES} empires, not {} (G2-R22).", files.len()),
        ));
    }
    let within = |file: &EmpireFile| {
        let place = format!("empire {}", file.name);
        move |message: String| fault(place, message)
    };
    let spelt = |file: &EmpireFile| file.spelt(&numbers.rows).map_err(|refusal| within(file)(refusal.message));
    let files = &files.iter().map(spelt).collect::<Result<Vec<_>, _>>()?;
    let mut empires = Vec::new();
    for (file, seat) in files.iter().zip(0..) {
        let most = if file.out { 0 } else { scenario.options.options.catch_up_days };
        if u32::from(file.owed_turns) > most {
            return Err(within(file)(format!("It can owe at most {most} turns, not {} (G2-R3).", file.owed_turns)));
        }
        empires.push(file.with_planets(Seat(seat), numbers).map_err(within(file))?);
    }
    // Forces come second, since they may stand at another empire's planet.
    for (at, file) in files.iter().enumerate() {
        empires[at].forces = file.forces(&empires[at], &empires).map_err(within(file))?;
        assign_buildings(&mut empires[at]);
        check_names(&empires[at]).map_err(within(file))?;
    }
    mark_blockades(&mut empires)?;
    empires.iter_mut().zip(files).for_each(|(empire, file)| owe_turns(empire, file.owed_turns, scenario.start));

    let calendar = Calendar {
        date: scenario.start,
        week: scenario.week.into(),
        cap_closed: scenario.cap_closed,
        paused,
        ..Calendar::default()
    };
    referee
        .start(calendar, scenario.options.options.clone(), empires, &[])
        .map_err(|refusal| fault("empires", refusal))?;
    for loan in &scenario.loans {
        let loan = loan.checked(referee.state()).map_err(|message| fault("loans", message))?;
        referee.record(Event::Loan(loan));
    }
    referee.settle();
    Ok(())
}

impl EmpireFile {
    /// Refuses a name that the edition lacks.
    fn spelt(&self, rows: &Rows) -> Result<Self, Refusal> {
        fn spell<'a, T: Kind>(rows: &Rows, names: impl IntoIterator<Item = &'a mut T>) -> Result<(), Refusal> {
            names.into_iter().try_for_each(|name| rows.spelt(*name).map(|spelt| *name = spelt))
        }
        let mut file = self.clone();
        spell(rows, &mut file.government)?;
        spell(rows, file.technologies.iter_mut().flatten())?;
        for PlanetFile { kind, unique, improvements, .. } in file.planets.iter_mut().flatten() {
            spell(rows, [kind]).and(spell(rows, unique)).and(spell(rows, improvements))?;
        }
        for Survey { kind, unique, .. } in &mut file.uncolonized {
            spell(rows, [kind]).and(spell(rows, unique))?;
        }
        let forces = file.armies.iter_mut().chain(&mut file.fleets).flatten();
        spell(rows, forces.flat_map(|force| force.upgrades.iter_mut().flatten()))?;
        Ok(file)
    }

    fn with_planets(&self, seat: Seat, numbers: &Numbers) -> Result<Empire, String> {
        let first_planet = self.planets.iter().flatten().next().map(|planet| &planet.name);
        // A name is needed only where the position does not replace what it would name.
        let needed = |given: Option<&Name>, is_replaced: bool, key: &str| match given {
            None if !is_replaced && !self.out => Err(format!("The key “{key}” is missing.")),
            _ => Ok(given.unwrap_or(&self.name).clone()),
        };
        let entry = Entry {
            name: self.name.clone(),
            homeworld: needed(self.homeworld.as_ref().or(first_planet), self.planets.is_some(), "homeworld")?,
            army: needed(self.army.as_ref(), self.armies.is_some(), "army")?,
            fleet: needed(self.fleet.as_ref(), self.fleets.is_some(), "fleet")?,
            luck: String::new(),
        };
        let mut empire = entry.empire(seat, 0, numbers);
        empire.government = self.government.unwrap_or_default();
        empire.stock = self.resources.unwrap_or(empire.stock);
        if let Some((resource, amount)) = empire.stock.amounts().find(|&(_, amount)| amount > MAX_STOCK) {
            return Err(format!("{amount} {resource} is above the limit of {MAX_STOCK}."));
        }
        if let Some(technologies) = &self.technologies {
            let mut seen = BTreeSet::new();
            empire.technologies = technologies.iter().copied().filter(|&each| seen.insert(each)).collect();
        }
        if self.out {
            return Ok(Empire { out: true, planets: Vec::new(), forces: Vec::new(), ..empire });
        }
        if self.planets.as_ref().map_or(1, Vec::len) + self.uncolonized.len() > MAX_OPENING_PLANETS {
            return Err(format!("A position can have at most {MAX_OPENING_PLANETS} planets."));
        }
        empire.uncolonized.clone_from(&self.uncolonized);
        if let Some(planets) = &self.planets {
            let mut serials = 0..;
            empire.planets = planets.iter().map(|planet| planet.checked(&mut serials)).collect::<Result<_, _>>()?;
            empire.next_serial = serials.start;
        }
        Ok(empire)
    }

    fn forces(&self, me: &Empire, empires: &[Empire]) -> Result<Vec<Force>, String> {
        if self.out {
            return Ok(Vec::new());
        }
        let first = me.planets.first().ok_or("An empire needs a colonized planet, unless it is “out”.")?;
        let home = me.refer_to(self.homeworld.as_ref().and_then(|name| me.planet(name)).unwrap_or(first));
        let mut forces: Vec<Force> = Vec::new();
        // Fleets first, so that armies can board them.
        for (kind, files) in [(ForceKind::Fleet, &self.fleets), (ForceKind::Army, &self.armies)] {
            let Some(files) = files else {
                let starting = |force: &Force| Force {
                    homeworld: home.name.clone(),
                    ..force.moved_to(Location::At(home.clone()))
                };
                forces.extend(me.forces_of(kind).map(starting));
                continue;
            };
            if files.len() > MAX_OPENING_PLANETS {
                return Err(format!("A position can have at most {MAX_OPENING_PLANETS} forces of a kind."));
            }
            for file in files {
                let force =
                    locate(&file.location, kind, me, &forces, empires).and_then(|at| file.checked(kind, at, me, first));
                forces.push(force.map_err(|message| format!("{}: {message}", file.name))?);
            }
        }
        forces.sort_by_key(|force| force.kind);
        Ok(forces)
    }
}

impl PlanetFile {
    fn checked(&self, serials: &mut std::ops::RangeFrom<u32>) -> Result<Planet, String> {
        if self.population > MAX_SIZE || self.improvements.len() > MAX_OPENING_PLANETS {
            return Err(format!(
                "{} can have at most {MAX_SIZE} population and {MAX_OPENING_PLANETS} improvements.",
                self.name
            ));
        }
        let buildings =
            self.improvements.iter().zip(serials).map(|(&kind, serial)| Building { kind, serial, supports: None });
        Ok(Planet {
            name: self.name.clone(),
            kind: self.kind,
            unique: self.unique,
            population: self.population,
            buildings: buildings.collect(),
            blockade: self.blockaded.then_some(Blockade::Established),
        })
    }
}

impl ForceFile {
    fn checked(&self, kind: ForceKind, location: Location, me: &Empire, first: &Planet) -> Result<Force, String> {
        let new = Force::raised(self.name.clone(), kind, me.refer_to(first));
        let spelled = |name: &Name| {
            me.planets.iter().map(|planet| &planet.name).find(|each| each.key() == name.key()).unwrap_or(name).clone()
        };
        let force = Force {
            units: self.units.unwrap_or(new.units),
            class: self.class.unwrap_or(new.class),
            upgrades: self.upgrades.clone().unwrap_or_else(|| new.upgrades.clone()),
            experience: self.experience.unwrap_or_default(),
            homeworld: self.homeworld.as_ref().map_or_else(|| first.name.clone(), spelled),
            blockading: self.blockading,
            location,
            ..new
        };
        let (drives, upgrades) = (kind.drive_class(), kind.upgrade_class());
        if let Some(target) = &self.in_transit_to {
            Err(format!(
                "A position cannot hold an attack under way. Remove “in_transit_to”, and attack {target} in a step."
            ))
        } else if !(1..=MAX_SIZE).contains(&force.units) {
            Err(format!("A force has 1 to {MAX_SIZE} units, not {}.", force.units))
        } else if force.class.class() != drives {
            Err(format!("Its class must be {drives:?}1 to {drives:?}5, not {}.", force.class.code()))
        } else if force.upgrades.len() > MAX_UPGRADES || force.upgrades.iter().any(|each| each.class() != upgrades) {
            Err(format!("It can carry up to {MAX_UPGRADES} upgrades, all of class {upgrades:?}."))
        } else if force.blockading && force.planet().is_none_or(|planet| planet.owner == me.seat) {
            Err("Only a fleet above another empire's planet can be blockading.".to_owned())
        } else {
            Ok(force)
        }
    }
}

/// A location is the empire's own planet or fleet, else another's planet, or `Empire: Name`.
fn locate(typed: &str, kind: ForceKind, me: &Empire, placed: &[Force], empires: &[Empire]) -> Result<Location, String> {
    let planets = |owner: &Empire| owner.planets.iter().map(|planet| owner.refer_to(planet)).collect::<Vec<_>>();
    let search = |typed: &str, among: Vec<PlanetRef>| matches(typed, among, |planet| &planet.name, Slack::None);
    let qualified = typed.match_indices(':').find_map(|(colon, _)| {
        let (empire, name) = (&typed[..colon], &typed[colon + 1..]);
        let seat = find_empire(empire, empires.iter().map(|each| (each.seat, &each.name)).collect()).ok()?;
        Some((&empires[seat.index()], name))
    });
    let fleets: Vec<&Force> =
        placed.iter().filter(|force| force.kind == ForceKind::Fleet && kind == ForceKind::Army).collect();
    let own_name = qualified.filter(|(owner, _)| owner.seat == me.seat).map_or(typed, |(_, name)| name);
    let mut found = search(own_name, planets(me));
    if found.is_empty()
        && let [fleet] = matches(own_name, fleets.clone(), |fleet| &fleet.name, Slack::None).as_slice()
    {
        let berth = Location::Aboard(fleet.name.clone());
        let is_full = placed.iter().any(|force| force.location == berth);
        return if is_full { Err(format!("{} already carries an army (G2-7.7).", fleet.name)) } else { Ok(berth) };
    }
    if found.is_empty() {
        found = search(typed, empires.iter().flat_map(planets).collect());
    }
    if let Some((owner, name)) = qualified.filter(|_| found.is_empty()) {
        found = search(name, planets(owner));
    }
    match found.as_slice() {
        [planet] if kind == ForceKind::Army && planet.owner != me.seat => {
            Err(format!("An army stands on its own empire's planet or aboard its fleet, not on {}.", planet.name))
        }
        [planet] => Ok(Location::At(planet.clone())),
        [] => {
            let all = empires.iter().flat_map(|empire| &empire.planets).map(|planet| planet.name.as_str());
            let names: Vec<&str> = all.chain(fleets.iter().map(|fleet| fleet.name.as_str())).collect();
            Err(format!("Its location, “{typed}”, is no colonized planet or fleet.{}", hint(typed, &names)))
        }
        _ => Err(format!("Several empires have a “{typed}”. Write the location as “Empire: {typed}”.")),
    }
}

/// Forces take their homeworld's barracks or starbases in order; those left over have none.
fn assign_buildings(empire: &mut Empire) {
    for planet in &mut empire.planets {
        for kind in [ForceKind::Army, ForceKind::Fleet] {
            let mut forces = empire.forces.iter().filter(|force| force.kind == kind && force.homeworld == planet.name);
            for building in planet.buildings.iter_mut().filter(|building| building.kind == kind.building()) {
                building.supports = forces.next().map(|force| force.name.clone());
            }
        }
    }
}

/// G2-R9
fn check_names(empire: &Empire) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    let mut names = empire
        .public_names()
        .map(|thing| thing.name)
        .chain(empire.uncolonized.iter().map(|survey| survey.name.clone()));
    match names.find(|name| !seen.insert(name.key())) {
        Some(name) => Err(format!("Two of its planets and forces are called {name} (G2-R9).")),
        None => Ok(()),
    }
}

/// A blockade may be given on the fleet, or on the planet: then the largest enemy fleet there holds it.
fn mark_blockades(empires: &mut [Empire]) -> Result<(), ScenarioError> {
    let all: Vec<PlanetRef> =
        empires.iter().flat_map(|empire| empire.planets.iter().map(|planet| empire.refer_to(planet))).collect();
    let marked = |empires: &[Empire], at: &PlanetRef| {
        empires[at.owner.index()].planet(&at.name).map(|planet| (planet.is_blockaded(), planet.population))
    };
    for at in all {
        let (is_blockaded, population) = marked(empires, &at).unwrap_or_default();
        let rivals = empires.iter_mut().filter(|empire| empire.seat != at.owner).flat_map(|empire| &mut empire.forces);
        let holder = rivals
            .filter(|force| force.is_at(ForceKind::Fleet, &at))
            .max_by_key(|fleet| (fleet.blockading, fleet.units));
        match holder.filter(|fleet| fleet.blockading || is_blockaded) {
            Some(fleet) if fleet.units >= population => fleet.blockading = true,
            None if !is_blockaded => continue,
            _ => {
                return Err(fault(
                    format!("planet {}", at.name),
                    "A blockade needs an enemy fleet there, as large as the population (G2-9.1).",
                ));
            }
        }
        for planet in empires[at.owner.index()].planets.iter_mut().filter(|planet| planet.name == at.name) {
            planet.blockade = Some(Blockade::Established);
        }
    }
    Ok(())
}

fn owe_turns(empire: &mut Empire, days: u8, start: Date) {
    let planets: Vec<Name> =
        empire.planets.iter().filter(|planet| !planet.is_blockaded()).map(|planet| planet.name.clone()).collect();
    let missed = |ago: u8| MissedDay {
        date: start.saturating_sub(i32::from(ago).days()),
        planets: planets.clone(),
        number: None,
        is_whole: false,
    };
    empire.owed = (1..=days).rev().map(missed).collect();
}

impl LoanFile {
    fn checked(&self, state: &State) -> Result<Loan, String> {
        let seat = |typed| find_empire(typed, state.in_play().map(|empire| (empire.seat, &empire.name)).collect());
        let (lender, borrower) = (state.empire(seat(&self.lender)?), seat(&self.borrower)?);
        let (numbers, governments) = (&state.options.numbers, [lender.government, state.empire(borrower).government]);
        if let Some(it) = governments.into_iter().find(|it| numbers.government(*it).trades_only_resources) {
            return Err(format!("{} neither lends nor borrows ({}).", capitalized(with_article(it)), it.rule()));
        }
        let unique = numbers.rows.spelt(self.unique).map_err(|refusal| refusal.message)?;
        match state.unlent_deposit(lender.seat, unique).filter(|_| lender.seat != borrower) {
            Some(source) => Ok(Loan { source, borrower, unique, called_off: false }),
            None => Err(format!("{} has no {} to lend to {}.", lender.name, self.unique, self.borrower)),
        }
    }
}
