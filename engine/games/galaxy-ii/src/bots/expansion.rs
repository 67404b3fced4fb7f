//! A bot's expansion phase.

use std::cmp::Reverse;

use galaxy_engine::kit::name::Name;

use super::{Character, Plan};
use crate::{
    data::{Class, Government, Improvement, Resource, Technology},
    model::{Allowance, Known, Planet},
    order::{Order, ReconTarget},
};

impl Plan<'_> {
    /// Spares the cost of orders that would be refused.
    fn has_free(&self, kind: Improvement) -> bool {
        let (turn, uses) = (self.view.me.turn(), self.view.regime().operations);
        self.view.buildings_as(kind).any(|(planet, it)| !planet.is_blockaded() && turn.uses_of(it.serial) < uses)
    }

    /// One that helps the economy is taken up at once. Any other only hinders it, and so waits for the eve of war.
    pub(super) fn coming_government(&self) -> Option<Government> {
        let wanted = self.bot.government.filter(|wanted| *wanted != self.view.me.government)?;
        let row = self.view.options.numbers.government(wanted);
        let pays =
            (row.operations > 1 && row.fee == 0) || row.builds_and_collects || self.view.rows().flow(wanted).gain() > 0;
        (pays || self.age() + 2 >= self.temper().war_from).then_some(wanted)
    }

    pub(super) fn expand(&mut self) {
        if let Some(wanted) = self.coming_government() {
            self.give(&Order::Government(wanted));
        }
        // Growth is never put to a vote and costs no fee, so it goes first; new colonies grow on the next pass.
        self.grow();
        self.colonize();
        // An edition can have one building do both, and exploring would use them all.
        self.research();
        let mut has_explored = false;
        while self.has_free(Improvement::Observatory) && self.give(&Order::Explore { from: None, name: None }) {
            has_explored = true;
        }
        self.must_look |= has_explored;
        self.grow();
        self.research();
        self.spy();
        self.migrate();
    }

    fn colonize(&mut self) {
        while self.has_free(Improvement::ColonyCenter)
            && let Some(best) = self.view.me.uncolonized.iter().max_by_key(|survey| {
                let rows = self.view.rows();
                (
                    rows.planet_type(survey.kind).resources().count(),
                    rows.flow(survey.kind).gain(),
                    survey.unique.is_some(),
                )
            })
        {
            let (mut planet, unique) = (best.name.clone(), best.unique);
            // A trader advertises its wares.
            if let Some(to) = unique
                .filter(|_| self.bot.character == Character::Trader)
                .and_then(|unique| Name::new(&format!("Port {}", galaxy_engine::kit::prose::capitalized(unique))).ok())
                && to != planet
                && self.give(&Order::Rename { planet: planet.clone(), to: to.clone() })
            {
                planet = to;
            }
            if !self.give(&Order::Colonize { planet, from: None }) {
                return;
            }
        }
    }

    fn grow(&mut self) {
        let me = &self.view.me;
        let mut planets: Vec<&Planet> = me
            .planets
            .iter()
            .filter(|planet| !planet.is_blockaded() && !me.turn().has_used(&Allowance::Grow(planet.name.clone())))
            .collect();
        // Farms first, since they feed the rest.
        planets.sort_by_cached_key(|planet| {
            Reverse((planet.yields(self.view.rows()).contains(&Resource::Food), planet.yields(self.view.rows()).len()))
        });
        let affordable = me
            .stock
            .food
            .checked_div(self.view.options.numbers.growth_food())
            .map_or(usize::MAX, |times| times as usize);
        for planet in planets.into_iter().take(affordable).map(|planet| planet.name.clone()).collect::<Vec<_>>() {
            self.give(&Order::Grow { planet });
        }
    }

    fn research(&mut self) {
        while self.has_free(Improvement::Laboratory) {
            let next = Class::ALL.into_iter().filter_map(|class| self.view.next_in(class));
            let cheapest: Option<Technology> = next.min_by_key(|each| self.view.research_cost(*each));
            if !cheapest.is_some_and(|technology| self.give(&Order::Research { technology, from: None })) {
                return;
            }
        }
    }

    /// A fleet in sight, else something of its prey's; now and then all of the prey, to learn its new planets.
    fn spy(&mut self) {
        let Some(prey) = self.prey().filter(|_| self.has_free(Improvement::BlackOps)) else { return };
        let unmeasured = self
            .view
            .sightings
            .iter()
            .map(|seen| &seen.fleet)
            .find(|fleet| self.findings.force(fleet.owner, super::military::FLEET, &fleet.name).is_none());
        let thing = match unmeasured {
            Some(fleet) => {
                Some(Known { owner: fleet.owner, name: fleet.name.clone(), force: Some(super::military::FLEET) })
            }
            None if self.chance.one_in(3) => None,
            None => self.chance.pick(self.view.me.known.iter().filter(|known| known.owner == prey)).cloned(),
        };
        self.give(&Order::Recon { target: thing.map_or(ReconTarget::Empire(prey), ReconTarget::Thing), from: None });
    }

    /// Spare energy carries people from where they mine nothing to where they do.
    fn migrate(&mut self) {
        let me = &self.view.me;
        let mines = |planet: &&Planet| planet.yields(self.view.rows()).contains(&Resource::Minerals);
        let open = || me.planets.iter().filter(|planet| !planet.is_blockaded());
        let from = open()
            .filter(|planet| !mines(planet) && !planet.yields(self.view.rows()).contains(&Resource::Food))
            .max_by_key(|planet| planet.spare_population());
        let Some((from, to)) = from.zip(open().filter(mines).max_by_key(|planet| planet.population)) else { return };
        let spare_energy = me.stock.energy.saturating_sub(20) / self.view.options.numbers.migration_energy().max(1);
        let population = from.spare_population().saturating_sub(2).min(spare_energy);
        self.give_if(population > 0, &Order::Migrate { population, from: from.name.clone(), to: to.name.clone() });
    }
}
