//! Forces that a player can start a simulation from: their own, and those that their spies have seen.

use galaxy_engine::kit::{fields::Form, prose::count, seat::Seat};
use galaxy_ii::{
    Detail, View,
    battle::{Combatant, Formation, Side},
    data::{ForceKind, Government},
    intelligence::Recon,
    model::{Force, PlanetRef},
};
use galaxy_model::campaigns::DatedNotice;

use super::address::{is_of_side, kind_of, write};

#[derive(Clone, Debug)]
pub struct Start {
    pub label: String,
    kind: ForceKind,
    combatant: Combatant,
}

impl Start {
    /// The address with this force on one side. Armies and fleets do not meet, so a change of kind clears the other.
    pub(super) fn placed(&self, form: &Form, side: Side) -> Form {
        let mut form = form.clone();
        if kind_of(&form) != self.kind {
            form.retain(|field, _| !is_of_side(field, side.other()));
            form.insert("kind".to_owned(), self.kind.to_string());
        }
        // What a planet adds stays behind when its force attacks.
        let away = Combatant { defences: 0, population: 0, ..self.combatant.clone() };
        write(&mut form, side, if side == Side::Attacker { &away } else { &self.combatant });
        form
    }
}

fn start(force: &Force, government: Government, note: &str, (defences, population): (u32, u32)) -> Start {
    let population = if force.kind == ForceKind::Army { population } else { 0 };
    Start {
        label: format!("{}: {} of {}, {note}", force.name, force.kind, count(force.units, "unit")),
        kind: force.kind,
        combatant: Combatant {
            formation: Formation::even(force),
            experience: force.experience,
            government,
            defences,
            population,
        },
    }
}

/// `intelligence` is newest first.
pub fn starts(view: &View, intelligence: &[DatedNotice], latest_report: Option<&galaxy_ii::Report>) -> Vec<Start> {
    let me = &view.me;
    let own = me.forces.iter().map(|force| {
        let home = force.planet().filter(|at| at.owner == me.seat).and_then(|at| me.planet(&at.name));
        let help = home.map(|planet| {
            (
                if planet.is_blockaded() { 0 } else { planet.count_as(force.kind.defence(), view.rows()) },
                planet.population,
            )
        });
        start(force, me.government, "yours", help.unwrap_or_default())
    });
    let government =
        |seat: Seat| latest_report?.empires.iter().find(|empire| empire.seat == seat).map(|empire| empire.government);
    let mut starts: Vec<Start> = own.collect();
    let mut listed = Vec::new();
    for each in intelligence {
        if let (Some(Detail::Recon(Recon::Force { name, kind, units, class, upgrades, experience })), Some(owner)) =
            (&each.notice.detail.as_deref().and_then(Detail::read), each.notice.about)
            && !listed.contains(&(owner, name.clone()))
        {
            listed.push((owner, name.clone()));
            let new = Force::raised(name.clone(), *kind, PlanetRef { owner, name: name.clone() });
            let force =
                Force { units: *units, class: *class, upgrades: upgrades.clone(), experience: *experience, ..new };
            let note = format!("of {}, as seen on {}", view.name_of(owner), crate::frame::time::short_day(each.day));
            starts.push(start(&force, government(owner).unwrap_or_default(), &note, (0, 0)));
        }
    }
    starts
}
