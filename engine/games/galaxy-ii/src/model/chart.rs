use std::sync::Arc;

use galaxy_engine::kit::{name::Name, seat::Seat};
use serde::{Deserialize, Serialize};

use super::{Empire, PlanetRef};
use crate::event::Change;

/// The order in which one empire heard of planets, so that each keeps its place on that empire's star chart. No rule
/// reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charted {
    /// Every colony that it has known, those that have gone included.
    colonies: Arc<Vec<PlanetRef>>,
    /// Its uncolonized planets. A new one takes the first gap.
    finds: Vec<Option<Name>>,
}

impl Charted {
    pub fn colonies(&self) -> &[PlanetRef] {
        &self.colonies
    }

    pub fn finds(&self) -> &[Option<Name>] {
        &self.finds
    }

    pub fn add(&mut self, colony: PlanetRef) {
        if !self.colonies.contains(&colony) {
            Arc::make_mut(&mut self.colonies).push(colony);
        }
    }

    fn add_find(&mut self, name: &Name) {
        if self.finds.iter().flatten().all(|each| each != name) {
            match self.finds.iter_mut().find(|each| each.is_none()) {
                Some(gap) => *gap = Some(name.clone()),
                None => self.finds.push(Some(name.clone())),
            }
        }
    }

    /// Rivals' planets come by name, since their owner's own order would tell their ages.
    pub fn add_all(&mut self, empire: &Empire) {
        let own = empire.planets.iter().map(|planet| (empire.seat, &planet.name));
        let known = empire.known.iter().filter(|thing| thing.force.is_none()).map(|thing| (thing.owner, &thing.name));
        own.chain(known).for_each(|(owner, name)| self.add(PlanetRef { owner, name: name.clone() }));
        empire.uncolonized.iter().for_each(|found| self.add_find(&found.name));
    }

    fn replace_find(&mut self, name: &Name, by: Option<&Name>) {
        self.finds.iter_mut().filter(|each| each.as_ref() == Some(name)).for_each(|each| *each = by.cloned());
    }

    /// For a corrected name. `is_own` if the planet is the chart's owner's.
    pub fn rename(&mut self, owner: Seat, is_own: bool, from: &Name, to: &Name) {
        for colony in Arc::make_mut(&mut self.colonies).iter_mut().filter(|it| it.owner == owner && it.name == *from) {
            colony.name.clone_from(to);
        }
        if is_own {
            self.replace_find(from, Some(to));
        }
    }

    /// `empire` is as it was before the change.
    pub fn apply(&mut self, empire: &Empire, change: &Change) {
        match change {
            Change::Planet(planet) if empire.planet(&planet.name).is_none() => self.add(empire.refer_to(planet)),
            Change::Surveyed(found) => self.add_find(&found.name),
            Change::Renamed { from, to } => self.replace_find(from, Some(to)),
            Change::SurveyGone(name) => self.replace_find(name, None),
            _ => {}
        }
    }
}
