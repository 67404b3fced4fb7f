//! What happens when a fleet attacks (G2-7.8, G2-R10).

use galaxy_engine::kit::{
    name::Name,
    notice::{Audience, Topic},
    seat::Seat,
};

use super::{Referee, attacks::Defence};
use crate::{
    battle::Side,
    data::ForceKind,
    event::{Change, Event},
    model::{Allowance, Attack, BattlePlan, ForceRef, Location, Operation},
};

impl Referee<'_> {
    pub(super) fn begin_fleet_attack(&mut self, attack: &Attack) {
        let state = self.state();
        let target = &attack.plan.target;
        let present: Vec<Seat> = state
            .arrivals
            .iter()
            .filter(|fleet| {
                fleet.owner != attack.force.owner
                    && state.force(fleet).is_some_and(|fleet| fleet.planet() == Some(target))
            })
            .map(|fleet| fleet.owner)
            .collect();
        // The empire named, else the planet's owner, else whoever has been there longest.
        let mut preferred = attack.plan.against.into_iter().chain([target.owner]).chain(present.first().copied());
        match preferred.find(|seat| present.contains(seat)) {
            Some(defender) => self.engage(attack, defender),
            None => {
                self.record(Event::AttackClosed(attack.force.clone()));
                self.tell(
                    attack.force.owner,
                    Topic::War,
                    format!("{} arrives above {} unopposed.", attack.force.name, target.name),
                );
                if target.owner != attack.force.owner {
                    let attacker = &self.empire(attack.force.owner).name;
                    self.tell(
                        target.owner,
                        Topic::War,
                        format!("{} of {attacker} has arrived above {}.", attack.force.name, target.name),
                    );
                }
                self.take_orbit(attack);
            }
        }
    }

    /// The defender withdraws every fleet there, and never sees the attacker's formation.
    pub(super) fn yield_orbit(&mut self, attack: &Attack, defender: Seat, to: Option<&Name>) {
        let target = &attack.plan.target;
        self.record(Event::AttackClosed(attack.force.clone()));
        let fleets: Vec<Name> =
            self.empire(defender).forces_at(ForceKind::Fleet, target).map(|fleet| fleet.name.clone()).collect();
        fleets.into_iter().for_each(|name| self.retreat(&ForceRef { owner: defender, name }, to, target));
        let text =
            format!("{} withdraws from {} before {}.", self.empire(defender).name, target.name, attack.force.name);
        self.tell(attack.force.owner, Topic::War, text);
        self.take_orbit(attack);
    }

    pub(super) fn fight_for_orbit(&mut self, attack: &Attack, defence: &Defence) {
        let Some(outcome) = self.clash(attack, defence) else { return };
        let target = &attack.plan.target;
        let sides = [(&attack.force, &attack.plan.retreat), (&defence.force, &defence.retreat)];
        // G2-R19
        self.lift_blockades(sides[outcome.winner.other().index()].0.owner, target);
        for (side, (force, named)) in Side::BOTH.into_iter().zip(sides) {
            if outcome.survivors[side.index()].units == 0 {
                self.destroy(force, named.as_ref(), target);
            } else if side != outcome.winner {
                // G2-8.7
                self.retreat(force, named.as_ref(), target);
            }
        }
        if outcome.winner == Side::Attacker && outcome.survivors[0].units > 0 {
            self.take_orbit(attack);
        }
    }

    /// The fleet arrives; what it was ordered to do next runs if the orbit is clear (G2-R19).
    fn take_orbit(&mut self, attack: &Attack) {
        let (seat, plan) = (attack.force.owner, &attack.plan);
        let Some(fleet) = self.state().force(&attack.force) else { return };
        self.change(seat, Change::Force(fleet.moved_to(Location::At(plan.target.clone()))));
        // It may have changed hands, unseen, while the attack waited its turn.
        if attack.aimed_at != plan.target {
            self.record(Event::Forgotten { by: Audience::Only(seat), things: vec![(&attack.aimed_at).into()] });
        }
        if !plan.then_blockade && plan.then_invade.is_none() {
            return;
        }
        if plan.target.owner == seat || !self.state().orbit_is_clear_for(seat, &plan.target) {
            let text = format!(
                "The rest of the order for {} is dropped: {} is not open to it.",
                attack.force.name, plan.target.name
            );
            return self.tell(seat, Topic::War, text);
        }
        // A later day's turn does not pay for what an earlier one ordered.
        let is_same_turn = attack.declared_on == self.state().calendar.day;
        if plan.then_blockade {
            if is_same_turn {
                self.change(seat, Change::Used(Allowance::Force(attack.force.name.clone(), Operation::Blockade)));
            }
            self.blockade(seat, &attack.force.name);
        }
        self.land_army(attack, is_same_turn);
    }

    fn land_army(&mut self, attack: &Attack, is_same_turn: bool) {
        let (seat, plan) = (attack.force.owner, &attack.plan);
        let me = self.empire(seat);
        let (Some(formation), Some(army)) = (plan.then_invade.clone(), me.cargo_of(&attack.force.name)) else { return };
        let (army, is_voted_on) = (army.name.clone(), self.regime(seat).votes);
        let invasion = Allowance::Invasion(plan.target.clone());
        // G2-7.9
        if is_same_turn && me.turn().has_used(&invasion) {
            return self.tell(
                seat,
                Topic::War,
                format!("{army} stays aboard: another army has attacked {} this turn.", plan.target.name),
            );
        }
        if is_same_turn {
            self.change(seat, Change::Used(Allowance::Force(army.clone(), Operation::Attack)));
        }
        if is_voted_on && !self.passes_the_vote(seat, army.as_str()) {
            return;
        }
        if is_same_turn {
            self.change(seat, Change::Used(invasion));
        }
        let plan = BattlePlan { formation, against: None, then_blockade: false, then_invade: None, ..plan.clone() };
        self.declare_attack(seat, &army, plan, true);
    }
}
