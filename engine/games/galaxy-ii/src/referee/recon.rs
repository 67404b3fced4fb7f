//! G2-4.7

use galaxy_engine::kit::{
    notice::{Audience, Topic},
    prose::{count, list, with_article},
    seat::Seat,
};

use super::Referee;
use crate::{
    Detail, Notice,
    data::ForceKind,
    event::Event,
    intelligence::Recon,
    model::{Empire, Force, Known, Planet, PlanetRef, State},
    order::ReconTarget,
};

/// What the spies write, the same as data, and the things that it names.
type Findings = (String, Recon, Vec<Known>);

impl Referee<'_> {
    pub(super) fn recon(&mut self, seat: Seat, target: &ReconTarget) {
        let state = self.state();
        let (owner, subject, findings, outdated) = match target {
            ReconTarget::Empire(owner) => {
                let believed = self.empire(seat).known.iter().filter(|thing| thing.owner == *owner).cloned().collect();
                (*owner, "your empire".to_owned(), Some(empire(state.empire(*owner))), believed)
            }
            ReconTarget::Thing(thing) => {
                let findings = match thing.force {
                    None => planet(state, &PlanetRef { owner: thing.owner, name: thing.name.clone() }),
                    Some(kind) => force(state.empire(thing.owner), thing, kind),
                };
                (thing.owner, thing.name.to_string(), findings, vec![thing.clone()])
            }
        };
        self.record(Event::Forgotten { by: Audience::Only(seat), things: outdated });
        // G2-R8
        let Some((report, recon, things)) = findings else {
            return self.tell(
                seat,
                Topic::Spies,
                format!("Your spies find no {subject} in the hands of {}.", self.empire(owner).name),
            );
        };
        self.reveal(seat, things);
        let found = Notice::new(Audience::Only(seat), Topic::Spies, report).about(owner);
        self.record(Event::Told(found.with(Detail::Recon(recon))));
        let caught = format!("Spies of {} have looked at {subject}.", self.empire(seat).name);
        self.record(Event::Told(Notice::new(Audience::Only(owner), Topic::Spies, caught).about(seat)));
    }
}

fn with_experience(force: &Force) -> String {
    format!("{} ({})", force.name, force.experience)
}

fn empire(empire: &Empire) -> Findings {
    let planets = list(empire.planets.iter().map(|planet| &planet.name), "and");
    let [armies, fleets] =
        [ForceKind::Army, ForceKind::Fleet].map(|kind| list(empire.forces_of(kind).map(with_experience), "and"));
    let report = format!(
        "{} is {}. Planets: {planets}. Armies: {armies}. Fleets: {fleets}.",
        empire.name,
        with_article(empire.government)
    );
    (report, Recon::Empire { government: empire.government }, empire.public_names().collect())
}

fn planet(state: &State, at: &PlanetRef) -> Option<Findings> {
    let planet = state.planet(at)?;
    let mut present: Vec<(Seat, &Force)> = state.forces_at(ForceKind::Army, at).collect();
    for (owner, fleet) in state.forces_at(ForceKind::Fleet, at) {
        present
            .extend([fleet].into_iter().chain(state.empire(owner).cargo_of(&fleet.name)).map(|force| (owner, force)));
    }
    let forces =
        present.iter().map(|&(owner, force)| format!("{} of {}", with_experience(force), state.empire(owner).name));
    let report = format!(
        "{} ({}) has population {}{}. Improvements: {}. Forces there: {}.",
        planet.name,
        planet.description(),
        planet.population,
        if planet.is_blockaded() { " and is blockaded" } else { "" },
        list(planet.improvements(), "and"),
        list(forces, "and")
    );
    let Planet { name, kind, unique, population, .. } = planet.clone();
    let [fortresses, guns] =
        [ForceKind::Army, ForceKind::Fleet].map(|kind| planet.count_as(kind.defence(), &state.options.numbers.rows));
    let recon = Recon::Planet { name, kind, unique, population, fortresses, guns };
    Some((report, recon, present.iter().map(|&(owner, force)| Known::force(owner, force)).chain([at.into()]).collect()))
}

fn force(empire: &Empire, sought: &Known, kind: ForceKind) -> Option<Findings> {
    let force = empire.force(&sought.name).filter(|force| force.kind == kind)?;
    let report = format!(
        "{} has {}, {}, with {} and {}. It is {}; its homeworld is {}.",
        force.name,
        count(force.units, "unit"),
        force.experience,
        force.class,
        list(&force.upgrades, "and"),
        force.whereabouts(),
        force.homeworld
    );
    let carrier = empire.carrier_of(force).map(|fleet| Known::force(empire.seat, fleet));
    let home = empire.planet(&force.homeworld).map(|planet| Known::from(&empire.refer_to(planet)));
    let Force { name, units, class, upgrades, experience, .. } = force.clone();
    let recon = Recon::Force { name, kind, units, class, upgrades, experience };
    Some((
        report,
        recon,
        force.planet().map(Known::from).into_iter().chain(carrier).chain(home).chain([sought.clone()]).collect(),
    ))
}
