//! What a bot builds, demolishes and collects.

use std::cmp::Reverse;

use galaxy_engine::kit::name::Name;

use super::Plan;
use crate::{
    data::{Class, ForceKind, Improvement, Resource, Stock},
    model::{Allowance, Planet},
    order::{Garrison, Order, Which},
};

impl Plan<'_> {
    fn count(&self, kind: Improvement) -> u32 {
        self.view.me.planets.iter().map(|planet| planet.count_as(kind, self.view.rows())).sum()
    }

    /// Of the improvements that do this work and fit on the planet, the one that pays best.
    fn best_as(&self, role: Improvement, planet: &Planet) -> Option<Improvement> {
        let rows = self.view.rows();
        let fitting = rows.serving_as(role).filter(|each| self.has_room_for(*each, planet));
        fitting.min_by_key(|each| (Reverse(rows.flow(*each).gain()), rows.improvement(*each).minerals))
    }

    fn has_room_for(&self, kind: Improvement, planet: &Planet) -> bool {
        let row = self.view.rows().improvement(kind);
        row.most.is_none_or(|most| planet.count(kind) < most) && row.minerals <= self.view.me.stock.minerals
    }

    /// One that yields more than its staff could collect, if the day's yield that it costs is small.
    fn earner_for(&self, planet: &Planet) -> Option<Improvement> {
        let rows = self.view.rows();
        let pays = |each: &Improvement| {
            let gain = rows.flow(*each).gain();
            gain > 0 && 8 * (gain - 1) + 2 >= i128::from(planet.spare_population()) && self.has_room_for(*each, planet)
        };
        rows.all().filter(pays).max_by_key(|each| rows.flow(*each).gain())
    }

    fn knows_everything(&self) -> bool {
        Class::ALL.into_iter().all(|class| self.view.next_in(class).is_none())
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
                (is_full && self.count(Improvement::Observatory) > 3)
                    || (self.knows_everything() && (is_full || self.count(Improvement::Observatory) > 2)),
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
    fn next_building(&self, planet: &Planet) -> Option<(Improvement, Garrison)> {
        let (me, day, temper, regime) = (&self.view.me, self.age(), self.temper(), self.view.regime());
        let buildings_for = |operations: u32| operations.div_ceil(regime.operations as u32);
        if let Some(orphan) =
            me.forces.iter().filter(|force| me.support_of(&force.name).is_none()).max_by_key(|force| force.units)
        {
            return Some((orphan.kind.building(), Garrison::Existing(orphan.name.clone())));
        }
        let is_learning = !self.knows_everything();
        let raiders = if day + 3 < temper.war_from {
            1
        } else {
            (1 + me.planets.len() / temper.planets_per_raider).min(temper.most_raiders) as u32
        };
        let settlers = me.uncolonized.len().div_ceil(2).min(2);
        let is_racing = !self.view.calendar.cap_closed && day < 30;
        let crews = if temper.has_spare_armies && !regime.every_operation && raiders > 1 { 2 } else { 1 };
        let wanted = [
            (Improvement::ColonyCenter, buildings_for(settlers as u32)),
            (
                Improvement::Observatory,
                buildings_for(if is_racing { temper.explorations } else { 2 * u32::from(is_learning) }),
            ),
            (Improvement::Capital, u32::from(self.coming_government().is_some())),
            (Improvement::Laboratory, if is_learning && day >= 4 { buildings_for(temper.laboratories) } else { 0 }),
            (Improvement::Barracks, crews * raiders.min(self.count(Improvement::Starbase) + 1)),
            (Improvement::Starbase, raiders),
            (Improvement::BlackOps, u32::from(day >= temper.war_from)),
        ];
        let mut lacking = wanted.into_iter().filter(|(role, number)| self.count(*role) < *number);
        Some((lacking.find_map(|(role, _)| self.best_as(role, planet))?, Garrison::Unnamed))
    }

    /// What would make this planet worth more.
    fn improvement_for(&self, planet: &Planet) -> Option<Improvement> {
        let (yields, spare) = (planet.yields(self.view.rows()), planet.spare_population());
        let growers =
            self.view.me.planets.iter().filter(|each| each.yields(self.view.rows()).contains(&Resource::Food));
        let is_hungry = growers.map(Planet::spare_population).sum::<u32>() < self.food_for_a_day();
        let has_power =
            self.view.me.planets.iter().any(|each| each.yields(self.view.rows()).contains(&Resource::Energy));
        let defence = [Improvement::PlanetaryFortress, Improvement::PlanetaryGuns, Improvement::ShieldBattery]
            .into_iter()
            .find(|kind| planet.count_as(*kind, self.view.rows()) == 0);
        let role = match () {
            _ if !has_power => Some(Improvement::Reactor),
            _ if is_hungry && !yields.contains(&Resource::Food) => Some(Improvement::Biosphere),
            _ if !is_hungry && !yields.contains(&Resource::Minerals) && (spare >= 3 || yields.is_empty()) => {
                Some(Improvement::Factory)
            }
            // A Utopia builds at no loss of yield.
            _ if spare >= 20 && self.view.regime().builds_and_collects => defence,
            _ => None,
        };
        role.and_then(|role| self.best_as(role, planet)).or_else(|| self.earner_for(planet))
    }

    pub(super) fn food_for_a_day(&self) -> u32 {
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
        planets.sort_by_key(
            |planet| if planet.yields(self.view.rows()).is_empty() { 0 } else { planet.spare_population() },
        );
        let (mut builders, is_free) = (1 + planets.len() / 4, self.view.regime().builds_and_collects);
        let mut collectors = planets.clone();
        collectors.sort_by_key(|planet| (planet.yields(self.view.rows()).len(), Reverse(planet.population)));
        // Where a planet can do both, it collects first, while its builder still yields.
        collectors.iter().filter(|_| is_free).for_each(|planet| self.collect(&planet.name));
        for planet in &planets {
            // The first days' food buys the growth that pays for all else.
            let is_only_farm = planets.len() < 3
                && self.view.me.stock.food < self.view.options.numbers.growth_food()
                && planet.yields(self.view.rows()).contains(&Resource::Food);
            // Fees are paid in energy, and without it no building works.
            let is_needed_for_power =
                self.view.me.stock.energy < self.fees() && planet.yields(self.view.rows()).contains(&Resource::Energy);
            if is_needed_for_power && !is_free {
                continue;
            }
            let needed = self.next_building(planet).filter(|_| is_free || (builders > 0 && !is_only_farm));
            builders -= usize::from(needed.is_some() && !is_free);
            if let Some((kind, garrison)) = needed.or_else(|| Some((self.improvement_for(planet)?, Garrison::Unnamed)))
            {
                self.build(&planet.name, kind, garrison);
            }
        }
        collectors.sort_by_cached_key(|it| self.view.me.planet(&it.name).map(|now| now.yields(self.view.rows()).len()));
        collectors.iter().filter(|_| !is_free).for_each(|planet| self.collect(&planet.name));
    }

    /// The energy for a day's expansion operations.
    pub(super) fn fees(&self) -> u32 {
        let (me, regime) = (&self.view.me, self.view.regime());
        let explorations = self.count(Improvement::Observatory) * regime.operations as u32;
        regime.fee * (explorations + me.uncolonized.len().min(2) as u32 + self.count(Improvement::Laboratory))
    }

    /// Food for growth, then energy for the day's needs, and the rest in minerals.
    fn collect(&mut self, name: &Name) {
        let (me, Some(planet)) = (&self.view.me, self.view.me.planet(name)) else { return };
        let fees = 2 * self.fees();
        let arms = if self.view.calendar.day > 10 { 4 * me.forces_of(ForceKind::Fleet).count() as u32 } else { 0 };
        let wanted =
            Stock { food: self.food_for_a_day(), energy: fees + arms + me.planets.len() as u32, ..Stock::default() }
                .plus(self.view.flow().upkeep);
        let (yields, mut left, mut stock) =
            (planet.yields(self.view.rows()), self.view.yield_of(planet), Stock::default());
        let first = if me.stock.energy < self.fees() { self.fees() - me.stock.energy } else { 0 };
        if yields.contains(&Resource::Energy) {
            stock.energy = first.min(left);
            left -= stock.energy;
        }
        for resource in [Resource::Food, Resource::Energy].into_iter().filter(|resource| yields.contains(resource)) {
            let amount = wanted.minus(me.stock).minus(stock).of(resource).min(left);
            (stock, left) = (stock.plus(Stock::only(resource, amount)), left - amount);
        }
        if let Some(&last) = yields.last() {
            stock = stock.plus(Stock::only(last, left));
        }
        self.give_if(stock.total() > 0, &Order::Collect { planet: name.clone(), stock });
    }
}
