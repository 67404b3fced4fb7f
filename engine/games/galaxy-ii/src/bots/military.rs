//! A bot's wars. Each fleet carries an army, and the pair raids whatever it can expect to take.

use std::cmp::Reverse;

use galaxy_engine::kit::{name::Name, seat::Seat};

use super::Plan;
use crate::{
    battle::{Column, Muster, Prospect, Side},
    check::ready,
    data::{ForceKind, Government},
    model::{Allowance, Force, Location, Operation, PlanetRef, StandingOrder},
    order::{AttackOrder, Order},
};

pub(super) const FLEET: ForceKind = ForceKind::Fleet;
const ARMY: ForceKind = ForceKind::Army;
/// For the next day's building.
const KEPT_MINERALS: u32 = 3;

impl Plan<'_> {
    fn formation(&mut self, force: &Force, side: Side, planet: &PlanetRef, enemy: Option<&Muster>) -> Vec<Column> {
        let own = self.view.muster(force, side, planet);
        if !self.temper().weighs_formations {
            return own.even().columns().to_vec();
        }
        let enemy = enemy.cloned().unwrap_or_else(|| Muster::of(force, Government::default()));
        Prospect { kind: force.kind, side, own: &own, enemy: &enemy, options: &self.view.options }
            .quick_choice(self.chance)
            .columns()
            .to_vec()
    }

    pub(super) fn answer_attack(&mut self) {
        let Some(attack) = self.view.incoming.first().cloned() else { return };
        let Some(force) = self.view.me.forces_at(attack.kind, &attack.planet).max_by_key(|force| force.units).cloned()
        else {
            return;
        };
        // A player's own standing order comes before a caretaker's judgement.
        let own_answer = force.standing.as_ref().filter(|_| self.bot.is_caretaker).map(|standing| match standing {
            StandingOrder::Withdraw => Order::Withdraw { to: None },
            StandingOrder::Fight(proportions) => {
                let formation = Some(proportions.scaled_to(&force).columns().to_vec());
                Order::Defend { force: force.name.clone(), formation, retreat: None }
            }
        });
        if own_answer.is_some_and(|answer| self.give(&answer)) {
            return;
        }
        let findings = self.findings;
        let known = findings.force(attack.force.owner, attack.kind, &attack.force.name);
        if !self.give_if(
            known.is_some_and(|enemy| enemy.units > force.units + force.units / 2),
            &Order::Withdraw { to: None },
        ) {
            let formation = self.formation(
                &force,
                Side::Defender,
                &attack.planet,
                known.or(findings.typical(attack.force.owner, attack.kind)),
            );
            self.give(&Order::Defend { force: force.name, formation: Some(formation), retreat: None });
        }
    }

    /// As it now stands, if it can still do this.
    fn free(&self, name: &Name, operation: Operation) -> Option<Force> {
        (!self.must_look).then(|| ready(&self.view, name, operation).ok().cloned()).flatten()
    }

    fn names(&self, kind: ForceKind) -> Vec<Name> {
        let mut forces: Vec<&Force> = self.view.me.forces_of(kind).collect();
        forces.sort_by_key(|force| Reverse(force.units));
        forces.into_iter().map(|force| force.name.clone()).collect()
    }

    pub(super) fn wage_war(&mut self) {
        let (fleets, armies) = (self.names(FLEET), self.names(ARMY));
        let is_at_war = !self.bot.is_caretaker && self.age() >= self.temper().war_from;
        let does_each = self.view.regime().every_operation;
        fleets.iter().for_each(|fleet| self.relieve(fleet));
        // A force that could grow by half does that first. A Hive Mind's need not choose.
        fleets.iter().chain(&armies).for_each(|force| self.reinforce(force, if does_each { 0 } else { 50 }));
        if is_at_war {
            armies.iter().for_each(|army| self.embark(army));
            fleets.iter().for_each(|fleet| self.raid(fleet));
        }
        for force in fleets.iter().chain(&armies) {
            self.upgrade(force);
            self.reinforce(force, 10);
        }
    }

    /// If its share of the minerals adds at least this percentage.
    fn reinforce(&mut self, name: &Name, least: u32) {
        let Some(force) = self.free(name, Operation::Reinforce).filter(|force| !force.blockading) else { return };
        let me = &self.view.me;
        let served =
            me.turn().used.iter().filter(|used| matches!(used, Allowance::Force(_, Operation::Reinforce))).count();
        let sharers = me.forces.len().saturating_sub(served).max(1) as u32;
        let units = me.stock.minerals.saturating_sub(KEPT_MINERALS)
            / self.view.options.numbers.unit_minerals().max(1)
            / sharers;
        let units = units.min(crate::data::limits::MAX_SIZE - force.units);
        self.give_if(
            units > 0 && u64::from(units) * 100 >= u64::from(force.units) * u64::from(least),
            &Order::Reinforce { force: force.name, units },
        );
    }

    /// A better upgrade than its worst placed one; or else one more column.
    fn upgrade(&mut self, name: &Name) {
        let Some(force) = self.free(name, Operation::Upgrade).filter(|force| !force.blockading) else { return };
        let mut held = force.upgrades.clone();
        held.sort_by_key(|each| Reverse(*each));
        let worst = held.get(force.columns() - 1).copied();
        let known = self.view.known_in(force.kind.upgrade_class());
        let best = known.into_iter().rfind(|each| Some(*each) > worst && self.view.lacks_for(*each).is_none());
        let wider = force
            .class
            .next_drive()
            .filter(|next| self.view.me.knows(*next) && force.units >= 10 * u32::from(next.level()));
        if let Some(technology) = best.or(wider) {
            self.give(&Order::Upgrade { force: force.name, technology });
        }
    }

    fn embark(&mut self, name: &Name) {
        let Some(army) = self.free(name, Operation::Move).filter(|army| matches!(army.location, Location::At(_)))
        else {
            return;
        };
        let me = &self.view.me;
        let empty = me.forces_of(FLEET).filter(|fleet| me.cargo_of(&fleet.name).is_none() && fleet.planet().is_some());
        if let Some(fleet) = empty.max_by_key(|fleet| fleet.units) {
            self.give(&Order::Move { force: army.name, to: fleet.name.clone() });
        }
    }

    /// The fleet that would be met above a planet, as far as is known.
    fn fleet_above(&self, planet: &PlanetRef) -> Option<Muster> {
        match self.view.enemy_fleet_at(planet) {
            Some(seen) => self
                .findings
                .force(seen.fleet.owner, FLEET, &seen.fleet.name)
                .or(self.findings.typical(seen.fleet.owner, FLEET))
                .cloned(),
            None => self.findings.guard(planet, FLEET).cloned(),
        }
    }

    fn is_being_attacked(&self, planet: &PlanetRef) -> bool {
        let me = &self.view.me;
        me.turn().has_used(&Allowance::Invasion(planet.clone()))
            || me.forces.iter().any(|force| force.location == Location::InTransit(planet.name.clone()))
    }

    fn attack(&mut self, force: &Force, target: PlanetRef, then_blockade: bool, cargo: Option<&Force>) -> bool {
        let findings = self.findings;
        let garrison = findings.guard(&target, ARMY).or(findings.typical(target.owner, ARMY));
        let enemy = if force.kind == FLEET { self.fleet_above(&target) } else { garrison.cloned() };
        let formation = Some(self.formation(force, Side::Attacker, &target, enemy.as_ref()));
        let then_invade = cargo.map(|army| Some(self.formation(army, Side::Attacker, &target, garrison)));
        self.give(&Order::Attack(Box::new(AttackOrder {
            target,
            force: force.name.clone(),
            formation,
            against: None,
            retreat: None,
            then_blockade,
            then_invade,
        })))
    }

    /// Breaks a blockade of one of its own planets.
    fn relieve(&mut self, name: &Name) {
        let Some(fleet) = self.free(name, Operation::Attack) else { return };
        let me = &self.view.me;
        let mut blockaded = me.planets.iter().filter(|planet| planet.is_blockaded()).map(|planet| me.refer_to(planet));
        if let Some(target) = blockaded.find(|planet| {
            !self.is_being_attacked(planet) && self.fleet_above(planet).is_none_or(|enemy| enemy.units < fleet.units)
        }) {
            self.attack(&fleet, target, false, None);
        }
    }

    fn can_take(&self, planet: &PlanetRef, fleet: &Force, army: &Force) -> bool {
        let garrison = self
            .findings
            .guard(planet, ARMY)
            .map_or(0, |guard| guard.units + self.findings.population(planet).unwrap_or(0));
        !self.is_being_attacked(planet)
            && garrison < army.units
            && self.fleet_above(planet).is_none_or(|enemy| enemy.units < fleet.units)
    }

    fn raid(&mut self, name: &Name) {
        let Some(fleet) = self.free(name, Operation::Attack) else { return };
        let abroad = fleet.planet().filter(|planet| planet.owner != self.view.me.seat).cloned();
        let army = self.view.me.cargo_of(name).and_then(|army| self.free(&army.name, Operation::Attack));
        if let Some((planet, army)) = abroad.clone().zip(army.as_ref())
            && self.view.enemy_fleet_at(&planet).is_none()
            && self.can_take(&planet, &fleet, army)
            && self.attack(army, planet, false, None)
        {
            return;
        }
        let rivals = self
            .prey()
            .into_iter()
            .chain(self.view.rivals().filter(|rival| rival.truce_days_left == 0).map(|rival| rival.seat));
        for rival in rivals.filter(|_| army.is_some()).collect::<Vec<Seat>>() {
            let open = self
                .view
                .known_planets(rival)
                .filter(|planet| army.as_ref().is_some_and(|army| self.can_take(planet, &fleet, army)));
            let open: Vec<PlanetRef> = open.collect();
            if let Some(target) = self.chance.pick(open) {
                let then_blockade =
                    self.view.options.blockade_on_arrival && self.free(name, Operation::Blockade).is_some();
                self.attack(&fleet, target, then_blockade, army.as_ref());
                return;
            }
        }
        // With nothing to take, it starves what it stands over, or else goes home.
        if abroad.is_some()
            && !fleet.blockading
            && !self.give(&Order::Blockade { fleet: name.clone() })
            && let Some(home) = self.view.me.haven(None, &fleet.homeworld, None)
        {
            self.give(&Order::Move { force: name.clone(), to: home.name });
        }
    }
}
