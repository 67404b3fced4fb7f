//! Sets two forces of the game against each other, and books the result.

use galaxy_engine::kit::notice::{Audience, Topic};

use super::{Referee, attacks::Defence};
use crate::{
    Detail, Notice,
    battle::{BattleReport, Combatant, Formation, Outcome, fight},
    data::Numbers,
    event::{Change, Event},
    model::{Attack, Force, ForceRef, Known, PlanetRef},
};

impl Referee<'_> {
    /// Fights, and applies losses and experience. Retreat and destruction are left to the caller.
    pub(super) fn clash(&mut self, attack: &Attack, defence: &Defence) -> Option<Outcome> {
        let target = &attack.plan.target;
        let refs = [&attack.force, &defence.force];
        let forces = [self.state().force(refs[0])?.clone(), self.state().force(refs[1])?.clone()];
        let sides = [
            self.combatant(refs[0], &attack.plan.formation, target)?,
            self.combatant(refs[1], &defence.formation, target)?,
        ];
        let outcome = fight(attack.kind, &sides, &self.state().options);

        let report = BattleReport {
            planet: target.name.clone(),
            empires: refs.map(|force| self.state().name_of(force.owner)),
            forces: refs.map(|force| force.name.clone()),
            outcome: outcome.clone(),
            numbers: (Some(&self.state().options.numbers).filter(|numbers| !numbers.is_standard()).into_iter())
                .flat_map(Numbers::changes)
                .filter(|(key, _)| Numbers::bears_on_battles(key))
                .collect(),
        };
        let headline = report.headline();
        let things: Vec<Known> =
            refs.iter().zip(&forces).map(|(at, force)| Known::force(at.owner, force)).chain([target.into()]).collect();

        for ((at, force), survivors) in refs.into_iter().zip(forces).zip(&outcome.survivors) {
            // G2-R8: both sides see all the working.
            self.reveal(at.owner, things.clone());
            let text = format!("{headline} {}: {}.", at.name, survivors.summary());
            let rival = if at.owner == attack.force.owner { defence.force.owner } else { attack.force.owner };
            let notice = Notice::new(Audience::Only(at.owner), Topic::War, text).about(rival);
            self.record(Event::Told(notice.with(Detail::Battle(report.clone()))));
            if let Some(experience) = survivors.experience {
                let mut upgrades = force.upgrades.clone();
                for lost in &survivors.upgrades_lost {
                    upgrades.iter().position(|each| each == lost).map(|found| upgrades.remove(found));
                }
                self.change(at.owner, Change::Force(Force { units: survivors.units, experience, upgrades, ..force }));
            }
        }
        self.wire(headline, things);
        Some(outcome)
    }

    fn combatant(&self, force: &ForceRef, formation: &Formation, at: &PlanetRef) -> Option<Combatant> {
        let (own, planet) = (self.state().force(force)?, self.state().planet(at)?);
        // G2-R13: defences help their owner on either side, unless blockaded.
        let is_defended = at.owner == force.owner && !planet.is_blockaded();
        Some(Combatant {
            formation: formation.clone(),
            experience: own.experience,
            government: self.empire(force.owner).government,
            defences: if is_defended { planet.count_as(own.kind.defence(), self.rows()) } else { 0 },
            population: planet.population,
        })
    }
}
