//! A player who takes a full turn of legal orders, each chosen at random. It never resigns.

use galaxy_engine::kit::lookup::Vocabulary;

use super::Plan;
use crate::{
    battle::Muster,
    data::{Class, Resource, Stock},
    model::{Goods, Phase, PlanetRef},
    order::{AttackOrder, Garrison, Order, ReconTarget, Which},
};

impl Plan<'_> {
    pub(super) fn play_at_random(&mut self) {
        let me = &self.view.me;
        let tries = [2 * me.planets.len(), 4 + 2 * me.planets.len(), 3 * me.forces.len()];
        let reached = me.turn().phase;
        for (phase, tries) in Phase::ALL.into_iter().zip(tries).filter(|(phase, _)| *phase >= reached) {
            for _ in 0..tries {
                if let Some(order) = self.random_order(phase) {
                    self.give(&order);
                }
            }
        }
        self.give(&Order::End);
    }

    fn random_order(&mut self, phase: Phase) -> Option<Order> {
        let (view, me, chance) = (&self.view, &self.view.me, &mut *self.chance);
        let (own, other) = (chance.pick(&me.planets)?, chance.pick(&me.planets)?.name.clone());
        let (planet, force) = (own.name.clone(), chance.pick(&me.forces));
        let (improvement, technology) = (chance.pick(view.rows().all())?, chance.pick(view.rows().all())?);
        Some(match (phase, chance.below(12)) {
            (Phase::Economy, 0..8) => Order::Collect {
                planet,
                stock: Stock::only(chance.pick(own.yields(view.rows()))?, view.yield_of(own).max(1)),
            },
            (Phase::Economy, 8..11) => Order::Build { planet, improvement, garrison: Garrison::Unnamed },
            (Phase::Economy, _) => Order::Demolish { improvement, which: Which::On(planet) },
            (Phase::Expansion, 0 | 1) => Order::Explore { from: None, name: None },
            (Phase::Expansion, 2 | 3) => {
                Order::Colonize { planet: chance.pick(&me.uncolonized)?.name.clone(), from: None }
            }
            (Phase::Expansion, 4..7) => Order::Grow { planet },
            (Phase::Expansion, 7) => Order::Research {
                technology: chance.pick(Class::ALL.into_iter().filter_map(|class| view.next_in(class)))?,
                from: None,
            },
            (Phase::Expansion, 8) => {
                Order::Recon { target: ReconTarget::Thing(chance.pick(&me.known)?.clone()), from: None }
            }
            (Phase::Expansion, 9) => Order::Migrate { population: 1, from: planet, to: other },
            (Phase::Expansion, 10) => Order::Government(chance.pick(view.rows().all())?),
            (Phase::Expansion, _) => {
                let mut goods = || {
                    Some(Goods {
                        stock: Stock::only(*chance.pick(Resource::ALL)?, 1 + chance.below(5)),
                        ..Goods::default()
                    })
                };
                let (gives, asks) = (goods()?, goods()?);
                Order::Offer { to: chance.pick(view.rivals()).filter(|_| view.offers.is_empty())?.seat, gives, asks }
            }
            (Phase::Military, 0..3) => {
                Order::Reinforce { force: force?.name.clone(), units: 1 + chance.below(me.stock.minerals) }
            }
            (Phase::Military, 3) => Order::Upgrade { force: force?.name.clone(), technology },
            (Phase::Military, 4) => Order::Move { force: force?.name.clone(), to: planet },
            (Phase::Military, 5 | 6) => {
                Order::Move { force: force?.name.clone(), to: chance.pick(&me.forces)?.name.clone() }
            }
            (Phase::Military, 7) => Order::Blockade { fleet: force?.name.clone() },
            (Phase::Military, _) => {
                let (force, known) = (force?, chance.pick(me.known.iter().filter(|known| known.force.is_none()))?);
                Order::Attack(Box::new(AttackOrder {
                    target: PlanetRef { owner: known.owner, name: known.name.clone() },
                    force: force.name.clone(),
                    formation: Some(Muster::of(force, me.government).at_random(chance).columns().to_vec()),
                    against: None,
                    retreat: None,
                    then_blockade: chance.one_in(2),
                    then_invade: me.cargo_of(&force.name).map(|_| None),
                }))
            }
        })
    }
}
