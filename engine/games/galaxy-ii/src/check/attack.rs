//! Declaring an attack or a blockade, and answering an attack.

use galaxy_engine::kit::{
    name::Name,
    prose::{count, list},
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::{
    Action, Checked, Verdict, colony,
    forces::{existing, operation, ready},
    rival,
};
use crate::{
    battle::Formation,
    data::ForceKind,
    event::Change,
    model::{Allowance, BattlePlan, Force, Operation, PlanetRef},
    order::{AttackOrder, Columns},
    view::{Incoming, View},
};

fn formation(force: &Force, columns: &Columns) -> Result<Formation, Refusal> {
    columns.clone().map_or_else(|| Ok(Formation::even(force)), |columns| Formation::of(force, columns))
}

/// G2-R17
fn check_retreat(view: &View, named: Option<&Name>, fought_over: &PlanetRef) -> Result<(), Refusal> {
    let Some(name) = named else { return Ok(()) };
    let planet = colony(view, name, "G2-R17")?;
    if !view.me.is_haven(planet, Some(fought_over)) {
        refuse!(
            "G2-R17",
            "Nobody can fall back to {name}. Name a planet of yours that is neither blockaded nor the one fought over."
        );
    }
    Ok(())
}

/// G2-R11
fn check_truce(view: &View, seat: Seat) -> Result<(), Refusal> {
    match view.roster.get(seat.index()).filter(|entry| entry.seat != view.me.seat && entry.truce_days_left > 0) {
        Some(entry) => refuse!(
            "G2-R11",
            "{} is under a newcomer's truce for {}, unless it attacks first.",
            entry.name,
            count(entry.truce_days_left, "more day")
        ),
        None => Ok(()),
    }
}

pub(super) fn attack(view: &View, order: &AttackOrder) -> Verdict {
    let force = ready(view, &order.force, Operation::Attack)?;
    let target = &order.target;
    if target.owner == view.me.seat {
        colony(view, &target.name, "G2-7.8")?;
    }
    check_truce(view, target.owner)?;
    match force.kind {
        ForceKind::Army => check_landing(view, force, order)?,
        ForceKind::Fleet => check_sortie(view, order)?,
    }
    let plan = BattlePlan {
        target: target.clone(),
        formation: formation(force, &order.formation)?,
        against: order.against,
        retreat: order.retreat.clone(),
        then_blockade: order.then_blockade,
        then_invade: order
            .then_invade
            .as_ref()
            .map(|columns| follow_on_invasion(view, force, target, columns))
            .transpose()?,
    };
    check_retreat(view, order.retreat.as_ref(), target)?;

    let blockade = if plan.then_blockade { ", then blockades it" } else { "" };
    let invasion = plan.then_invade.as_ref().map(|formation| format!(", then lands its army in formation {formation}"));
    let summary = format!(
        "{} attacks {} in formation {}{blockade}{}.",
        force.name,
        target.name,
        plan.formation,
        invasion.unwrap_or_default()
    );
    let mut checked = operation(view, force, Operation::Attack, summary);
    checked.effects.extend((force.kind == ForceKind::Army).then(|| Change::Used(Allowance::Invasion(target.clone()))));
    Ok(checked.then(Action::Attack { force: force.name.clone(), plan: Box::new(plan) }))
}

/// G2-7.8, G2-R10, G2-R19
fn check_sortie(view: &View, order: &AttackOrder) -> Result<(), Refusal> {
    if let Some(against) = order.against {
        rival(view, against, "G2-R10", "attack")?;
        check_truce(view, against)?;
    }
    if order.then_blockade && !view.options.blockade_on_arrival {
        refuse!(
            "G2-R19",
            "In this campaign a blockade is an operation of its own. Leave out “then blockade”, and blockade \
             afterwards."
        );
    }
    if order.then_blockade {
        // G2-5.3: for a Hive Mind this is an operation of another type, which it may have used.
        ready(view, &order.force, Operation::Blockade)?;
    }
    if order.then_blockade && order.target.owner == view.me.seat {
        refuse!("G2-9.1", "{} is your own planet. Leave out “then blockade”.", order.target.name);
    }
    Ok(())
}

/// G2-7.9
fn check_landing(view: &View, army: &Force, order: &AttackOrder) -> Result<(), Refusal> {
    let target = &order.target;
    if order.then_blockade || order.then_invade.is_some() {
        refuse!("G2-R19", "Only a fleet's attack can go on with “then”. Leave that part out.");
    }
    check_invadable(view, target)?;
    if view.me.carrier_of(army).and_then(Force::planet) != Some(target) {
        refuse!(
            "G2-7.9",
            "{} is {}. An army attacks from aboard one of your fleets, above the planet that it attacks.",
            army.name,
            army.whereabouts()
        );
    }
    check_orbit(view, target, "G2-7.9")
}

fn check_invadable(view: &View, target: &PlanetRef) -> Result<(), Refusal> {
    if target.owner == view.me.seat {
        refuse!("G2-7.9", "{} is your own planet. An army lands there with “move”.", target.name);
    }
    if view.outgoing.iter().any(|attack| attack.then_invades.as_ref() == Some(target)) {
        refuse!(
            "G2-7.9",
            "One of your armies is already ordered to invade {} this turn. Another can try next turn.",
            target.name
        );
    }
    if view.me.turn().has_used(&Allowance::Invasion(target.clone())) {
        refuse!(
            "G2-7.9",
            "One of your armies has already attacked {} this turn. Another can try next turn.",
            target.name
        );
    }
    Ok(())
}

fn check_orbit(view: &View, planet: &PlanetRef, rule: &'static str) -> Result<(), Refusal> {
    match view.enemy_fleet_at(planet) {
        Some(enemy) => refuse!(
            rule,
            "{} of {} is above {}. Drive it off with a fleet's attack first.",
            enemy.fleet.name,
            view.name_of(enemy.fleet.owner),
            planet.name
        ),
        None => Ok(()),
    }
}

fn follow_on_invasion(view: &View, fleet: &Force, target: &PlanetRef, columns: &Columns) -> Result<Formation, Refusal> {
    let Some(cargo) = view.me.cargo_of(&fleet.name) else {
        refuse!(
            "G2-R19",
            "{} carries no army. Leave out “then invade”, or move an army aboard a turn ahead.",
            fleet.name
        );
    };
    let army = ready(view, &cargo.name, Operation::Attack)?;
    check_invadable(view, target)?;
    formation(army, columns)
}

/// G2-9.1. Whether the fleet is large enough depends on a secret, so that is an outcome.
pub(super) fn blockade(view: &View, name: &Name) -> Verdict {
    let fleet = ready(view, name, Operation::Blockade)?;
    let Some(planet) = fleet.planet().filter(|planet| planet.owner != view.me.seat) else {
        refuse!(
            "G2-9.1",
            "{name} is {}. To blockade, a fleet must be above another empire's planet: attack it first.",
            fleet.whereabouts()
        );
    };
    check_truce(view, planet.owner)?;
    check_orbit(view, planet, "G2-9.1")?;
    let summary = format!("{name} tries to blockade {}.", planet.name);
    Ok(operation(view, fleet, Operation::Blockade, summary).then(Action::Blockade { fleet: name.clone() }))
}

pub(super) fn lift(view: &View, name: &Name) -> Verdict {
    let fleet = existing(view, name)?;
    if !fleet.blockading {
        refuse!("G2-R19", "{name} is {}, and has no blockade to lift.", fleet.whereabouts());
    }
    let checked = Checked { touches_others: true, ..Checked::new(format!("{name} lifts its blockade.")) };
    Ok(checked.with(Change::Force(Force { blockading: false, ..fleet.clone() })))
}

fn oldest_attack(view: &View) -> Result<&Incoming, Refusal> {
    view.incoming.first().ok_or_else(|| {
        Refusal::by("G2-R11", "No attack is waiting for your answer. To prepare for one, give a “standing” order.")
    })
}

pub(super) fn defend(view: &View, name: &Name, columns: &Columns, retreat: Option<&Name>) -> Verdict {
    let attack = oldest_attack(view)?;
    let force = existing(view, name)?;
    if !force.is_at(attack.kind, &attack.planet) {
        let rule = match attack.kind {
            kind if kind != force.kind => "G2-7.3",
            ForceKind::Army => "G2-7.9",
            ForceKind::Fleet => "G2-7.8",
        };
        let present = list(view.me.forces_at(attack.kind, &attack.planet).map(|force| &force.name), "or");
        refuse!(
            rule,
            "{name} cannot meet the {} attacking {}. Defend with {present}.",
            attack.kind,
            attack.planet.name
        );
    }
    let formation = formation(force, columns)?;
    check_retreat(view, retreat, &attack.planet)?;
    let summary = format!("{name} meets {} at {} in formation {formation}.", attack.force.name, attack.planet.name);
    Ok(Checked::new(summary).then(Action::Defend { force: name.clone(), formation, retreat: retreat.cloned() }))
}

pub(super) fn withdraw(view: &View, to: Option<&Name>) -> Verdict {
    let attack = oldest_attack(view)?;
    let planet = &attack.planet;
    if attack.kind == ForceKind::Army {
        refuse!("G2-7.9", "Only fleets can withdraw. Choose an army on {} to defend with.", planet.name);
    }
    check_retreat(view, to, planet)?;
    if view.me.haven(to, &planet.name, Some(planet)).is_none() {
        refuse!("G2-R17", "You have no other unblockaded planet to withdraw to, so you must defend.");
    }
    Ok(Checked::new(format!("Your fleets withdraw from {}.", planet.name)).then(Action::Withdraw { to: to.cloned() }))
}
