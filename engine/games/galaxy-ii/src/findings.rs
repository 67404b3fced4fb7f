//! What an empire has lately learnt of its rivals' strength, from its own notices alone.

use std::collections::VecDeque;

use galaxy_engine::kit::{name::Name, seat::Seat};

use super::{
    battle::{Muster, Side},
    data::{ForceKind, Government},
    intelligence::Recon,
    model::PlanetRef,
};
use crate::{Detail, Notice};

/// Older findings are likelier to mislead than to help.
const KEPT: usize = 24;

#[derive(Clone, Debug)]
struct Finding {
    owner: Seat,
    /// A force, by its name; none for a planet that was only looked at.
    force: Option<(Name, ForceKind, Muster)>,
    /// Where it stood on guard, and that planet's population, if known.
    planet: Option<(Name, u32)>,
}

/// Newest first.
#[derive(Clone, Debug, Default)]
pub struct Findings(VecDeque<Finding>);

impl Findings {
    /// From a seat's notices as the site keeps them, oldest first.
    pub(crate) fn among(view: &crate::View, notices: &[galaxy_engine::kit::notice::Notice]) -> Self {
        let mut findings = Self::default();
        notices.iter().for_each(|notice| findings.learn(&view.me.name, &notice.convert(Detail::read)));
        findings
    }

    /// `own_name` is the empire's. Notices are given oldest first.
    pub fn learn(&mut self, own_name: &Name, notice: &Notice) {
        let (Some(owner), Some(detail)) = (notice.about, notice.detail.as_deref()) else { return };
        let muster = |units, columns, upgrades, experience| Muster {
            units,
            columns,
            upgrades,
            experience,
            government: Government::default(),
            defences: 0,
            population: 0,
        };
        let finding = match detail {
            Detail::Recon(Recon::Force { name, kind, units, class, upgrades, experience }) => Finding {
                owner,
                force: Some((name.clone(), *kind, muster(*units, class.level().into(), upgrades.clone(), *experience))),
                planet: None,
            },
            Detail::Recon(Recon::Planet { name, population, .. }) => {
                Finding { owner, force: None, planet: Some((name.clone(), *population)) }
            }
            Detail::Battle(report) => {
                let side = if report.empires[0] == *own_name { Side::Defender } else { Side::Attacker };
                let (outcome, left) = (&report.outcome, &report.outcome.survivors[side.index()]);
                let columns = || outcome.columns.iter().filter_map(|column| column.sides[side.index()].as_ref());
                let upgrades = columns().filter(|column| column.left > 0).filter_map(|column| column.upgrade).collect();
                let population = columns()
                    .find_map(|column| column.fight)
                    .map_or(0, |sums| u32::try_from(sums.population).unwrap_or(0));
                let force = muster(left.units.max(1), columns().count(), upgrades, left.experience.unwrap_or_default());
                let planet = (outcome.winner == side).then(|| (report.planet.clone(), population));
                Finding { owner, force: Some((report.forces[side.index()].clone(), outcome.kind, force)), planet }
            }
            _ => return,
        };
        self.0.push_front(finding);
        self.0.truncate(KEPT);
    }

    fn forces(&self, owner: Seat, kind: ForceKind) -> impl Iterator<Item = (&Name, &Muster, Option<&Name>)> {
        self.0.iter().filter(move |finding| finding.owner == owner).filter_map(move |finding| {
            let (name, _, muster) = finding.force.as_ref().filter(|(_, each, _)| *each == kind)?;
            Some((name, muster, finding.planet.as_ref().map(|(planet, _)| planet)))
        })
    }

    pub fn force(&self, owner: Seat, kind: ForceKind, name: &Name) -> Option<&Muster> {
        self.forces(owner, kind).find(|(each, ..)| *each == name).map(|(_, muster, _)| muster)
    }

    /// The force that last held a planet, or its orbit.
    pub fn guard(&self, planet: &PlanetRef, kind: ForceKind) -> Option<&Muster> {
        self.forces(planet.owner, kind).find(|(.., at)| *at == Some(&planet.name)).map(|(_, muster, _)| muster)
    }

    /// The latest seen of an empire's forces of this kind.
    pub fn typical(&self, owner: Seat, kind: ForceKind) -> Option<&Muster> {
        self.forces(owner, kind).next().map(|(_, muster, _)| muster)
    }

    pub fn population(&self, planet: &PlanetRef) -> Option<u32> {
        let known =
            self.0.iter().filter(|finding| finding.owner == planet.owner).filter_map(|finding| finding.planet.as_ref());
        known.filter(|(name, _)| *name == planet.name).map(|(_, population)| *population).max()
    }
}
