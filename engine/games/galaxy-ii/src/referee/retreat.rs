//! Retreat, destruction and rebirth (G2-8.7, G2-8.8, G2-R17).

use galaxy_engine::kit::{name::Name, notice::Topic, seat::Seat};

use super::Referee;
use crate::{
    data::ForceKind,
    event::{Change, Event},
    model::{Force, ForceRef, Known, Location, PlanetRef},
};

impl Referee<'_> {
    pub(super) fn retreat(&mut self, force: &ForceRef, named: Option<&Name>, from: &PlanetRef) {
        let fallen = self.fall_back(force, named, from);
        self.raise_again(force.owner, &fallen, named, from);
    }

    pub(super) fn destroy(&mut self, force: &ForceRef, named: Option<&Name>, at: &PlanetRef) {
        let fallen = self.remove_force(force);
        self.raise_again(force.owner, &fallen, named, at);
    }

    /// Moves a force to safety. With nowhere to go it is destroyed; returns the forces that were.
    pub(super) fn fall_back(&mut self, at: &ForceRef, named: Option<&Name>, from: &PlanetRef) -> Vec<Name> {
        let Some(force) = self.state().force(at) else { return Vec::new() };
        let Some(haven) = self.empire(at.owner).haven(named, &force.homeworld, Some(from)) else {
            self.tell(at.owner, Topic::Loss, format!("{} has nowhere to fall back to.", at.name));
            return self.remove_force(at);
        };
        let text = format!("{} falls back to {}.", at.name, haven.name);
        self.change(at.owner, Change::Force(force.moved_to(Location::At(haven))));
        self.tell(at.owner, Topic::War, text);
        Vec::new()
    }

    /// Destroys a force and any army aboard it, and returns their names.
    pub(super) fn remove_force(&mut self, at: &ForceRef) -> Vec<Name> {
        let me = self.empire(at.owner);
        let lost: Vec<Force> = me.force(&at.name).into_iter().chain(me.cargo_of(&at.name)).cloned().collect();
        for force in &lost {
            self.change(at.owner, Change::ForceLost(force.name.clone()));
            self.record(Event::AttackClosed(ForceRef { owner: at.owner, name: force.name.clone() }));
            self.tell(at.owner, Topic::Loss, format!("{} is destroyed.", force.name));
        }
        // What a fleet carried stays its owner's secret.
        if let Some(force) = lost.first() {
            let things = vec![Known::force(at.owner, force)];
            self.wire(format!("{} of {} is destroyed.", at.name, self.empire(at.owner).name), things);
        }
        lost.into_iter().map(|force| force.name).collect()
    }

    pub(super) fn raise_again(&mut self, seat: Seat, fallen: &[Name], named: Option<&Name>, fought_over: &PlanetRef) {
        for name in fallen {
            let me = self.empire(seat);
            match me.reborn(name, named, Some(fought_over)) {
                Some(force) => {
                    let text = format!(
                        "{name} is reborn {}, with 1 unit. It takes orders from your next turn.",
                        force.whereabouts()
                    );
                    self.change(seat, Change::Force(Force { resting: true, ..force }));
                    self.tell(seat, Topic::War, text);
                }
                None if me.support_of(name).is_some() => {
                    self.tell(
                        seat,
                        Topic::War,
                        format!("{name} will be reborn when a turn starts with a safe planet for it."),
                    );
                }
                None => {}
            }
        }
    }

    /// Takes a planet out of the game: armies on it are destroyed, and fleets above it retreat (G2-9.3, G2-R20).
    pub(super) fn remove_planet(&mut self, planet: &PlanetRef) {
        let [armies, fleets] = [ForceKind::Army, ForceKind::Fleet].map(|kind| {
            let present = self.state().forces_at(kind, planet);
            present.map(|(owner, force)| ForceRef { owner, name: force.name.clone() }).collect::<Vec<_>>()
        });
        self.change(planet.owner, Change::PlanetLost(planet.name.clone()));
        self.record(Event::PlanetVanished(planet.clone()));
        armies.iter().for_each(|army| self.destroy(army, None, planet));
        fleets.iter().for_each(|fleet| self.retreat(fleet, None, planet));
        self.forget(planet.into(), &fleets.iter().map(|fleet| fleet.owner).collect::<Vec<_>>());
    }
}
