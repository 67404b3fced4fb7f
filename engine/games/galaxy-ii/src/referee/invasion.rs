//! What happens when an army attacks (G2-7.9, G2-8.9, G2-R18).

use galaxy_engine::kit::notice::Topic;

use super::{Referee, attacks::Defence};
use crate::{
    battle::Side,
    data::ForceKind,
    event::{Change, Event},
    model::{Attack, Building, Force, Location, Planet, PlanetRef},
};

impl Referee<'_> {
    pub(super) fn begin_invasion(&mut self, attack: &Attack) {
        let (state, seat, target) = (self.state(), attack.force.owner, &attack.plan.target);
        let carrier = state.force(&attack.force).and_then(|army| self.empire(seat).carrier_of(army));
        // G2-R11: checked again, now that its turn has come.
        let can_land = target.owner != seat
            && carrier.and_then(Force::planet) == Some(target)
            && state.orbit_is_clear_for(seat, target);
        if can_land && self.is_garrisoned(target) {
            return self.engage(attack, target.owner);
        }
        self.record(Event::AttackClosed(attack.force.clone()));
        if can_land {
            self.capture(attack);
        } else {
            self.tell(
                seat,
                Topic::War,
                format!("{} can no longer land on {}, and stays aboard.", attack.force.name, target.name),
            );
        }
    }

    fn is_garrisoned(&self, planet: &PlanetRef) -> bool {
        self.state().forces_at(ForceKind::Army, planet).next().is_some()
    }

    /// A beaten attacker, or a winner with more defenders before it, simply stays aboard (G2-8.7).
    pub(super) fn fight_for_planet(&mut self, attack: &Attack, defence: &Defence) {
        let Some(outcome) = self.clash(attack, defence) else { return };
        let target = &attack.plan.target;
        let has_won = outcome.winner == Side::Attacker;
        let [attackers, defenders] = outcome.survivors.each_ref().map(|side| side.units);
        if attackers == 0 {
            self.destroy(&attack.force, attack.plan.retreat.as_ref(), target);
        }
        // Rebirth waits until the planet's fate is known: a barracks that falls with it raises nobody.
        let fallen = match (defenders, has_won) {
            (0, _) => self.remove_force(&defence.force),
            (_, true) => self.fall_back(&defence.force, defence.retreat.as_ref(), target),
            (_, false) => Vec::new(),
        };
        if has_won && attackers > 0 && !self.is_garrisoned(target) {
            self.capture(attack);
        }
        self.raise_again(defence.force.owner, &fallen, defence.retreat.as_ref(), target);
    }

    fn capture(&mut self, attack: &Attack) {
        let (seat, from) = (attack.force.owner, &attack.plan.target);
        let (Some(planet), Some(army)) =
            (self.state().planet(from).cloned(), self.state().force(&attack.force).cloned())
        else {
            return;
        };
        let me = self.empire(seat);
        // G2-R9
        let to = PlanetRef { owner: seat, name: me.free_name(&planet.name) };
        let standing = planet.improvements().filter(|kind| !self.rows().improvement(*kind).falls_with_its_planet);
        let buildings =
            standing.zip(me.next_serial..).map(|(kind, serial)| Building { kind, serial, supports: None }).collect();
        let renamed = if to.name == from.name { String::new() } else { format!(" It is now called {}.", to.name) };
        let news = format!("{} takes {} from {}.{renamed}", me.name, from.name, self.empire(from.owner).name);

        // G2-R19
        self.lift_blockades(seat, from);
        self.change(from.owner, Change::PlanetLost(from.name.clone()));
        self.change(seat, Change::Planet(Planet { name: to.name.clone(), buildings, blockade: None, ..planet }));
        self.record(Event::PlanetPassed { from: from.clone(), to: to.clone() });
        self.change(seat, Change::Force(army.moved_to(Location::At(to.clone()))));

        self.forget(from.into(), &[seat]);
        self.reveal(from.owner, vec![(&to).into()]);
        self.tell(seat, Topic::War, news.clone());
        self.tell(from.owner, Topic::Loss, news.clone());
        self.wire(news, vec![(&to).into()]);
    }
}
