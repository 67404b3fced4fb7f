//! The queue of attacks, and the wait for a defender's answer (G2-R11).

use std::cmp::Reverse;

use galaxy_engine::kit::{
    HOUR,
    name::Name,
    notice::{Audience, Topic},
    seat::Seat,
};

use super::Referee;
use crate::{
    battle::Formation,
    data::ForceKind,
    event::{Change, Event},
    model::{Attack, BattlePlan, Force, ForceRef, Known, Location, StandingOrder},
};

/// The defender's side of a battle.
pub(super) struct Defence {
    pub force: ForceRef,
    pub formation: Formation,
    pub retreat: Option<Name>,
}

impl Referee<'_> {
    pub(super) fn declare_attack(&mut self, seat: Seat, name: &Name, plan: BattlePlan, follows_on: bool) {
        let Some(force) = self.empire(seat).force(name).cloned() else { return };
        let target = &plan.target;
        // G2-R8
        if self.state().planet(target).is_none() {
            // G2-R19: it has had another operation, though not one that moved it.
            let blockading = force.blockading && self.regime(seat).every_operation;
            self.change(seat, Change::Force(Force { blockading, ..force }));
            self.record(Event::Forgotten { by: Audience::Only(seat), things: vec![target.into()] });
            let text = format!(
                "{} is no longer a planet of {}. {name} stays where it is.",
                target.name,
                self.empire(target.owner).name
            );
            return self.tell(seat, Topic::War, text);
        }
        if target.owner != seat && !self.empire(seat).has_attacked {
            self.change(seat, Change::Attacked);
        }
        if force.kind == ForceKind::Fleet {
            self.change(seat, Change::Force(force.moved_to(Location::InTransit(target.name.clone()))));
        }
        self.record(Event::AttackDeclared(Box::new(Attack {
            force: ForceRef { owner: seat, name: name.clone() },
            kind: force.kind,
            aimed_at: plan.target.clone(),
            plan,
            origin: force.planet().cloned(),
            declared_on: self.state().calendar.day,
            deadline: self.now.saturating_add(HOUR * i64::from(self.state().options.answer_hours)),
            follows_on,
            defender: None,
        })));
    }

    /// Takes one step with one attack, if any can move without a player. Returns whether it did.
    pub(super) fn advance_an_attack(&mut self) -> bool {
        let attacks = &self.state().attacks;
        // At each planet: the attack under way, else an invasion that follows on, else the oldest.
        let is_next = |attack: &&Attack| {
            let queue = attacks.iter().filter(|other| other.plan.target == attack.plan.target);
            queue
                .min_by_key(|other| (other.defender.is_none(), !other.follows_on))
                .is_some_and(|next| next.force == attack.force)
        };
        let next: Vec<Attack> = attacks.iter().filter(is_next).cloned().collect();
        next.iter().any(|attack| self.advance(attack))
    }

    fn advance(&mut self, attack: &Attack) -> bool {
        let target = &attack.plan.target;
        let is_present = |seat: &Seat| self.empire(*seat).forces_at(attack.kind, target).next().is_some();
        if self.state().planet(target).is_none() || self.state().force(&attack.force).is_none() {
            self.call_off(attack);
        } else if let Some(defender) = attack.defender.filter(is_present) {
            if !self.must_act_for(defender, attack) {
                return false;
            }
            self.follow_standing_order(defender, attack);
        } else {
            match attack.kind {
                ForceKind::Fleet => self.begin_fleet_attack(attack),
                ForceKind::Army => self.begin_invasion(attack),
            }
        }
        true
    }

    fn must_act_for(&self, defender: Seat, attack: &Attack) -> bool {
        let state = self.state();
        let days_away = state.calendar.day - self.empire(defender).last_day_not_away(state.calendar.day);
        !state.calendar.paused && (self.now >= attack.deadline || days_away > state.options.catch_up_days)
    }

    pub(super) fn engage(&mut self, attack: &Attack, defender: Seat) {
        let ForceRef { owner, name } = &attack.force;
        let planet = &attack.plan.target.name;
        self.record(Event::AttackEngaged { force: attack.force.clone(), defender });
        if !self.empire(*owner).has_attacked {
            self.change(*owner, Change::Attacked);
        }
        self.reveal(defender, vec![Known { owner: *owner, name: name.clone(), force: Some(attack.kind) }]);
        self.tell(defender, Topic::War, format!("{name} of {} attacks you at {planet}.", self.empire(*owner).name));
        self.tell(*owner, Topic::War, format!("{planet} is defended, so the defender is asked to answer {name}."));
    }

    /// The target has left the game, so the attacker returns whence it came.
    fn call_off(&mut self, attack: &Attack) {
        let seat = attack.force.owner;
        self.record(Event::AttackClosed(attack.force.clone()));
        self.tell(
            seat,
            Topic::War,
            format!("The attack of {} on {} cannot go ahead.", attack.force.name, attack.plan.target.name),
        );
        if let Some(fleet) = self.state().force(&attack.force).filter(|force| force.kind == ForceKind::Fleet) {
            match &attack.origin {
                Some(origin) => self.change(seat, Change::Force(fleet.moved_to(Location::At(origin.clone())))),
                None => self.retreat(&attack.force, attack.plan.retreat.as_ref(), &attack.plan.target),
            }
        }
    }

    fn follow_standing_order(&mut self, seat: Seat, attack: &Attack) {
        let (me, target) = (self.empire(seat), &attack.plan.target);
        let Some(force) = me.forces_at(attack.kind, target).min_by_key(|force| Reverse(force.units)).cloned() else {
            return;
        };
        let formation = match &force.standing {
            Some(StandingOrder::Withdraw) if me.haven(None, &force.homeworld, Some(target)).is_some() => None,
            Some(StandingOrder::Fight(proportions)) => Some(proportions.scaled_to(&force)),
            _ => Some(Formation::even(&force)),
        };
        self.tell(
            seat,
            Topic::War,
            format!(
                "You did not answer the attack on {} in time, so {} acts for you (G2-R11).",
                target.name, force.name
            ),
        );
        match formation {
            Some(formation) => self.give_battle(
                attack,
                &Defence { force: ForceRef { owner: seat, name: force.name }, formation, retreat: None },
            ),
            None => self.yield_orbit(attack, seat, None),
        }
    }

    pub(super) fn defend(&mut self, seat: Seat, force: &Name, formation: Formation, retreat: Option<Name>) {
        if let Some(attack) = self.oldest_attack_on(seat) {
            self.give_battle(
                &attack,
                &Defence { force: ForceRef { owner: seat, name: force.clone() }, formation, retreat },
            );
        }
    }

    pub(super) fn withdraw(&mut self, seat: Seat, to: Option<&Name>) {
        if let Some(attack) = self.oldest_attack_on(seat) {
            self.yield_orbit(&attack, seat, to);
        }
    }

    fn oldest_attack_on(&self, seat: Seat) -> Option<Attack> {
        self.state().attacks_on(seat).next().cloned()
    }

    fn give_battle(&mut self, attack: &Attack, defence: &Defence) {
        self.record(Event::AttackClosed(attack.force.clone()));
        match attack.kind {
            ForceKind::Fleet => self.fight_for_orbit(attack, defence),
            ForceKind::Army => self.fight_for_planet(attack, defence),
        }
    }
}
