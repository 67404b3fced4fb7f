//! What must hold after every step of every game.

use std::collections::BTreeSet;

use super::{Attack, Force, Location, Planet, State};
use crate::data::{
    ForceKind,
    limits::{MAX_SIZE, MAX_STOCK},
};

impl State {
    /// The first that does not. Counts are unsigned, so one that went below zero would break its bound.
    pub fn fault(&self) -> Option<String> {
        for empire in &self.empires {
            let names = empire
                .public_names()
                .map(|thing| thing.name)
                .chain(empire.uncolonized.iter().map(|survey| survey.name.clone()));
            let keys: Vec<String> = names.map(|name| name.key()).collect();
            let is_placed = |force: &Force| match (&force.location, force.kind) {
                (Location::At(planet), kind) => {
                    self.planet(planet).is_some() && (kind == ForceKind::Fleet || planet.owner == empire.seat)
                }
                (Location::Aboard(fleet), kind) => {
                    kind == ForceKind::Army && empire.force(fleet).is_some() && empire.cargo_of(fleet) == Some(force)
                }
                (Location::InTransit(_), _) => self
                    .attacks
                    .iter()
                    .any(|attack| attack.force.owner == empire.seat && attack.force.name == force.name),
            };
            let is_held = |planet: &Planet| {
                self.forces_at(ForceKind::Fleet, &empire.refer_to(planet)).any(|(_, fleet)| fleet.blockading)
            };
            let checks = [
                ("stock in range", empire.stock.amounts().all(|(_, amount)| amount <= MAX_STOCK)),
                ("population in range", empire.planets.iter().all(|planet| planet.population <= MAX_SIZE)),
                ("units in range", empire.forces.iter().all(|force| (1..=MAX_SIZE).contains(&force.units))),
                ("names are unique", keys.len() == BTreeSet::from_iter(&keys).len()),
                ("every force is somewhere", empire.forces.iter().all(is_placed)),
                (
                    "a blockade has a fleet",
                    self.winners.is_some()
                        || empire.planets.iter().all(|planet| planet.is_blockaded() == is_held(planet)),
                ),
                ("out means no planet", empire.out == empire.planets.is_empty()),
            ];
            if let Some((what, _)) = checks.into_iter().find(|(_, holds)| !holds) {
                return Some(format!("{}: {what}", empire.name));
            }
        }
        let can_be_answered = |attack: &Attack| {
            let here = self.attacks.iter().filter(|other| other.plan.target == attack.plan.target);
            here.filter_map(|other| self.empire(other.defender?).forces_at(other.kind, &other.plan.target).next())
                .count()
                == 1
        };
        (self.winners.is_none() && !self.attacks.iter().all(can_be_answered))
            .then(|| "an attack waits for nobody".to_owned())
    }
}
