//! A corrected name, wherever it stands in the state. Names are identities, so every reference must follow.

use std::collections::BTreeSet;

use galaxy_engine::kit::{name::Name, seat::Seat};

use super::model::*;

/// One empire's planet or force.
struct Renaming<'a> {
    seat: Seat,
    from: &'a Name,
    to: &'a Name,
}

impl Renaming<'_> {
    fn name(&self, owner: Seat, name: &mut Name) {
        if owner == self.seat && name == self.from {
            name.clone_from(self.to);
        }
    }

    fn planet(&self, planet: &mut PlanetRef) {
        self.name(planet.owner, &mut planet.name);
    }

    fn knowledge(&self, known: &mut BTreeSet<Known>) {
        let mut things: Vec<Known> = std::mem::take(known).into_iter().collect();
        things.iter_mut().for_each(|thing| self.name(thing.owner, &mut thing.name));
        known.extend(things);
    }

    fn turn(&self, owner: Seat, turn: &mut Turn) {
        for allowance in &mut turn.used {
            match allowance {
                Allowance::Collect(name)
                | Allowance::Build(name)
                | Allowance::Grow(name)
                | Allowance::Force(name, _) => self.name(owner, name),
                Allowance::Invasion(planet) => self.planet(planet),
                Allowance::Building(_) | Allowance::Government => {}
            }
        }
    }

    fn empire(&self, empire: &mut Empire, attacks: &[Attack]) {
        let owner = empire.seat;
        for planet in &mut empire.planets {
            self.name(owner, &mut planet.name);
            planet
                .buildings
                .iter_mut()
                .filter_map(|building| building.supports.as_mut())
                .for_each(|force| self.name(owner, force));
        }
        empire.uncolonized.iter_mut().for_each(|survey| self.name(owner, &mut survey.name));
        for force in &mut empire.forces {
            let attack = attacks.iter().find(|attack| attack.force.owner == owner && attack.force.name == force.name);
            match (&mut force.location, attack) {
                (Location::At(planet), _) => self.planet(planet),
                (Location::Aboard(fleet), _) => self.name(owner, fleet),
                (Location::InTransit(target), Some(attack)) => self.name(attack.aimed_at.owner, target),
                (Location::InTransit(_), None) => {}
            }
            self.name(owner, &mut force.name);
            self.name(owner, &mut force.homeworld);
        }
        self.knowledge(&mut empire.known);
        self.turn(owner, &mut empire.today);
        for late in empire.catching_up.iter_mut().chain(&mut empire.held) {
            self.turn(owner, &mut late.turn);
            late.day.planets.iter_mut().for_each(|planet| self.name(owner, planet));
        }
        empire
            .owed
            .iter_mut()
            .chain(&mut empire.lost_turns)
            .flat_map(|day| &mut day.planets)
            .for_each(|planet| self.name(owner, planet));
    }
}

impl State {
    pub(super) fn rename(&mut self, seat: Seat, from: &Name, to: &Name) {
        let renaming = Renaming { seat, from, to };
        self.empires.iter_mut().for_each(|empire| renaming.empire(empire, &self.attacks));
        renaming.knowledge(&mut self.common_knowledge);
        for (at, charted) in self.charted.iter_mut().enumerate() {
            charted.rename(seat, at == seat.index(), from, to);
        }
        self.arrivals.iter_mut().for_each(|fleet| renaming.name(fleet.owner, &mut fleet.name));
        for attack in &mut self.attacks {
            renaming.name(attack.force.owner, &mut attack.force.name);
            attack.plan.retreat.iter_mut().for_each(|planet| renaming.name(attack.force.owner, planet));
            attack
                .origin
                .iter_mut()
                .chain([&mut attack.plan.target, &mut attack.aimed_at])
                .for_each(|planet| renaming.planet(planet));
        }
        self.loans.iter_mut().for_each(|loan| renaming.planet(&mut loan.source));
        for showing in &mut self.showings {
            showing.now_called.iter_mut().for_each(|name| renaming.name(showing.owner, name));
        }
        for sanction in &mut self.sanctions {
            sanction
                .population
                .iter_mut()
                .chain(&mut sanction.units)
                .for_each(|(name, _)| renaming.name(sanction.seat, name));
        }
    }
}
