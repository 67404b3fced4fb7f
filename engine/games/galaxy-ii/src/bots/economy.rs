//! What a bot builds, demolishes and collects.

use std::cmp::Reverse;

use galaxy_engine::kit::name::Name;

use super::Plan;
use crate::{
    data::{ForceKind, Government, Improvement, Resource, Stock, Technology},
    model::{Allowance, Planet},
    order::{Garrison, Order, Which},
};

/// More would only slow the game down.
const MOST_RAIDERS: usize = 8;

impl Plan<'_> {
    fn count(&self, kind: Improvement) -> u32 {
        self.view.me.planets.iter().map(|planet| planet.count(kind)).sum()
    }

    fn knows_everything(&self) -> bool {
        self.view.me.technologies.len() == Technology::all().count()
    }

    fn demolish(&mut self, improvement: Improvement, planet: Name) -> bool {
        self.give(&Order::Demolish { improvement, which: Which::On(planet) })
    }

    /// G2-R20: the newest building goes.
    pub(super) fn shed_excess(&mut self) {
        while let Some((newest, planet)) = self
            .view
            .me
            .planets
            .iter()
            .find(|planet| planet.excess() > 0)
            .and_then(|planet| planet.improvements().last().zip(Some(planet.name.clone())))
            && self.demolish(newest, planet)
        {}
    }

    /// Frees the staff of a building that has no more use, and disbands a remnant that stops a planet collecting.
    pub(super) fn tidy_up(&mut self) {
        let is_full = self.view.calendar.cap_closed;
        let idle = [
            (Improvement::Laboratory, self.knows_everything()),
            (
                Improvement::Observatory,
                self.knows_everything() && (is_full || self.count(Improvement::Observatory) > 2),
            ),
            (
                Improvement::ColonyCenter,
                is_full && self.count(Improvement::ColonyCenter) > 1 && self.view.me.uncolonized.is_empty(),
            ),
        ];
        for (kind, _) in idle.into_iter().filter(|(_, is_idle)| *is_idle && !self.bot.is_caretaker).collect::<Vec<_>>()
        {
            if let Some(planet) = self.view.me.planets.iter().find(|planet| planet.count(kind) > 0) {
                self.demolish(kind, planet.name.clone());
            }
        }
        let me = &self.view.me;
        let remnants = me
            .forces
            .iter()
            .filter(|force| force.units <= 3 && me.support_of(&force.name).is_none())
            .map(|force| force.name.clone());
        for force in remnants.collect::<Vec<_>>() {
            self.give(&Order::Disband { force });
        }
    }

    /// What the empire lacks most.
    fn next_building(&self) -> Option<(Improvement, Garrison)> {
        let (me, day, temper) =
            (&self.view.me, self.view.calendar.day - self.view.me.joined_on, self.bot.character.temper());
        if let Some(orphan) =
            me.forces.iter().filter(|force| me.support_of(&force.name).is_none()).max_by_key(|force| force.units)
        {
            return Some((orphan.kind.building(), Garrison::Existing(orphan.name.clone())));
        }
        let is_learning = !self.knows_everything();
        let raiders = if day + 3 < temper.war_from {
            1
        } else {
            (1 + me.planets.len() / temper.planets_per_raider).min(MOST_RAIDERS) as u32
        };
        let wanted = [
            (
                Improvement::ColonyCenter,
                if me.uncolonized.is_empty() { 0 } else { 1 + u32::from(me.uncolonized.len() > 2) },
            ),
            (
                Improvement::Observatory,
                if !self.view.calendar.cap_closed && day < 30 {
                    temper.observatories
                } else {
                    2 * u32::from(is_learning)
                },
            ),
            (Improvement::Capital, u32::from(self.bot.government.is_some_and(|wanted| wanted != me.government))),
            (Improvement::Laboratory, if is_learning && day >= 4 { temper.laboratories } else { 0 }),
            (Improvement::Barracks, raiders.min(self.count(Improvement::Starbase) + 1)),
            (Improvement::Starbase, raiders),
            (Improvement::BlackOps, u32::from(day >= temper.war_from)),
        ];
        wanted.into_iter().find(|(kind, number)| self.count(*kind) < *number).map(|(kind, _)| (kind, Garrison::Unnamed))
    }

    /// What would make this planet worth more.
    fn improvement_for(&self, planet: &Planet) -> Option<Improvement> {
        let (yields, spare) = (planet.yields(), planet.spare_population());
        let growers = self.view.me.planets.iter().filter(|each| each.yields().contains(&Resource::Food));
        let is_hungry = growers.map(Planet::spare_population).sum::<u32>() < self.food_for_a_day();
        let has_power = self.view.me.planets.iter().any(|each| each.yields().contains(&Resource::Energy));
        let defence = [Improvement::PlanetaryFortress, Improvement::PlanetaryGuns, Improvement::ShieldBattery]
            .into_iter()
            .find(|kind| planet.count(*kind) == 0);
        match () {
            _ if !has_power => Some(Improvement::Reactor),
            _ if is_hungry && !yields.contains(&Resource::Food) => Some(Improvement::Biosphere),
            _ if !is_hungry && !yields.contains(&Resource::Minerals) && (spare >= 3 || yields.is_empty()) => {
                Some(Improvement::Factory)
            }
            // A Utopia builds at no loss of yield.
            _ if spare >= 20 && self.view.me.government == Government::Utopia => defence,
            _ => None,
        }
    }

    fn food_for_a_day(&self) -> u32 {
        let me = &self.view.me;
        (me.planets.len() + me.uncolonized.len().min(1)) as u32 * self.view.options.numbers.growth_food()
    }

    fn build(&mut self, planet: &Name, improvement: Improvement, garrison: Garrison) -> bool {
        self.give(&Order::Build { planet: planet.clone(), improvement, garrison })
    }

    pub(super) fn work_the_planets(&mut self) {
        let mut planets: Vec<Planet> = self
            .view
            .me
            .planets
            .iter()
            .filter(|planet| planet.spare_population() > 0 && !planet.is_blockaded())
            .cloned()
            .collect();
        planets.retain(|planet| !self.view.me.turn().has_used(&Allowance::Build(planet.name.clone())));
        // A planet that builds gives up its day's yield, so the poorest build.
        planets.sort_by_key(|planet| if planet.yields().is_empty() { 0 } else { planet.spare_population() });
        let mut builders = 1 + planets.len() / 4;
        for planet in &planets {
            // The first days' food buys the growth that pays for all else.
            let is_only_farm = planets.len() < 3
                && self.view.me.stock.food < self.view.options.numbers.growth_food()
                && planet.yields().contains(&Resource::Food);
            let needed = self.next_building().filter(|_| builders > 0 && !is_only_farm);
            builders -= usize::from(needed.is_some());
            if let Some((kind, garrison)) = needed.or_else(|| Some((self.improvement_for(planet)?, Garrison::Unnamed)))
            {
                self.build(&planet.name, kind, garrison);
            }
        }
        planets.sort_by_key(|planet| (planet.yields().len(), Reverse(planet.population)));
        planets.iter().for_each(|planet| self.collect(&planet.name));
    }

    /// Food for growth, then energy for the day's needs, and the rest in minerals.
    fn collect(&mut self, name: &Name) {
        let (me, Some(planet)) = (&self.view.me, self.view.me.planet(name)) else { return };
        let fees =
            if me.government == Government::Bureaucracy { 2 * self.count(Improvement::Observatory) + 4 } else { 0 };
        let arms = if self.view.calendar.day > 10 { 4 * me.forces_of(ForceKind::Fleet).count() as u32 } else { 0 };
        let wanted =
            Stock { food: self.food_for_a_day(), energy: fees + arms + me.planets.len() as u32, ..Stock::default() };
        let (yields, mut left, mut stock) = (planet.yields(), self.view.yield_of(planet), Stock::default());
        for resource in [Resource::Food, Resource::Energy].into_iter().filter(|resource| yields.contains(resource)) {
            let amount = wanted.minus(me.stock).of(resource).min(left);
            (stock, left) = (stock.plus(Stock::only(resource, amount)), left - amount);
        }
        if let Some(&last) = yields.last() {
            stock = stock.plus(Stock::only(last, left));
        }
        self.give_if(stock.total() > 0, &Order::Collect { planet: name.clone(), stock });
    }
}
