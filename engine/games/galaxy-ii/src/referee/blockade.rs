//! G2-9, G2-R19, G2-R20

use galaxy_engine::kit::{name::Name, notice::Topic, prose::list, seat::Seat};

use super::Referee;
use crate::{
    data::{ForceKind, Improvement},
    event::Change,
    model::{Blockade, Force, Known, Planet, PlanetRef},
};

impl Referee<'_> {
    /// G2-9.1
    pub(super) fn blockade(&mut self, seat: Seat, name: &Name) {
        let Some(fleet) = self.empire(seat).force(name).cloned() else { return };
        let Some((at, planet)) = fleet.planet().and_then(|at| Some((at.clone(), self.state().planet(at)?.clone())))
        else {
            return;
        };
        if fleet.units < planet.population {
            return self.tell(
                seat,
                Topic::War,
                format!("The blockade fails: {name} has fewer units than {} has population.", at.name),
            );
        }
        let news = format!("{name} of {} blockades {}.", self.empire(seat).name, at.name);
        let things = vec![Known::force(seat, &fleet), Known::from(&at)];
        self.change(seat, Change::Force(Force { blockading: true, ..fleet }));
        self.tell(seat, Topic::War, news.clone());
        if !planet.is_blockaded() {
            self.change(at.owner, Change::Planet(Planet { blockade: Some(Blockade::New), ..planet }));
            self.tell(at.owner, Topic::Loss, news.clone());
            self.wire(news, things);
        }
    }

    /// Ends every blockade of one empire at one planet.
    pub(super) fn lift_blockades(&mut self, seat: Seat, planet: &PlanetRef) {
        self.stand_down(seat, |fleet| fleet.planet() == Some(planet));
        self.review_blockades();
    }

    fn stand_down(&mut self, seat: Seat, which: impl Fn(&Force) -> bool) -> Vec<Force> {
        let fleets: Vec<Force> =
            self.empire(seat).forces.iter().filter(|fleet| fleet.blockading && which(fleet)).cloned().collect();
        fleets.iter().for_each(|fleet| self.change(seat, Change::Force(Force { blockading: false, ..fleet.clone() })));
        fleets
    }

    fn blockaded_planets(&self) -> Vec<(PlanetRef, Planet)> {
        let planets =
            self.state().empires.iter().flat_map(|empire| empire.planets.iter().map(move |planet| (empire, planet)));
        planets
            .filter(|(_, planet)| planet.is_blockaded())
            .map(|(empire, planet)| (empire.refer_to(planet), planet.clone()))
            .collect()
    }

    /// A planet is blockaded for as long as a large enough fleet holds the blockade.
    pub(super) fn review_blockades(&mut self) {
        for (at, planet) in self.blockaded_planets() {
            for seat in self.state().seats_in_play() {
                for fleet in
                    self.stand_down(seat, |fleet| fleet.planet() == Some(&at) && fleet.units < planet.population)
                {
                    self.tell(seat, Topic::War, format!("{} is now too small to blockade {}.", fleet.name, at.name));
                }
            }
            if !self.state().forces_at(ForceKind::Fleet, &at).any(|(_, fleet)| fleet.blockading) {
                self.change(at.owner, Change::Planet(Planet { blockade: None, ..planet }));
                self.tell(at.owner, Topic::War, format!("The blockade of {} is over.", at.name));
            }
        }
    }

    /// G2-R20: what was in excess at the last day's end, and still is, goes, newest first.
    pub(super) fn demolish_excess(&mut self, seat: Seat) {
        let crowded: Vec<Planet> =
            self.empire(seat).planets.iter().filter(|planet| planet.excess() > 0).cloned().collect();
        for mut planet in crowded {
            let lost = planet.buildings.split_off(planet.population as usize);
            let lost = list(lost.iter().rev().map(|building| building.kind.one()), "and");
            self.tell(seat, Topic::Loss, format!("{} loses {lost}, for want of people.", planet.name));
            self.change(seat, Change::Planet(planet));
        }
    }

    /// G2-9.3, at a day's end.
    pub(super) fn starve_blockaded_planets(&mut self) {
        let mut dying = Vec::new();
        for (at, planet) in self.blockaded_planets() {
            if planet.blockade == Some(Blockade::New) {
                self.change(at.owner, Change::Planet(Planet { blockade: Some(Blockade::Established), ..planet }));
            } else if planet.count_as(Improvement::ShieldBattery, self.rows()) > 0 {
                continue;
            } else if let Some(population) = planet.population.checked_sub(1) {
                self.change(at.owner, Change::Planet(planet.with_population(population)));
                self.tell(
                    at.owner,
                    Topic::Loss,
                    format!("Under blockade, {} falls to population {population}.", at.name),
                );
            } else {
                dying.push(at);
            }
        }
        for at in dying {
            let news = format!(
                "{}, a planet of {}, starves under blockade and leaves the game.",
                at.name,
                self.empire(at.owner).name
            );
            self.tell(at.owner, Topic::Loss, news.clone());
            self.wire(news, Vec::new());
            self.remove_planet(&at);
        }
    }
}
