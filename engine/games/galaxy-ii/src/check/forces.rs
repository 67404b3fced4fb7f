//! What a force does short of fighting (G2-7).

use galaxy_engine::kit::{
    name::Name,
    prose::{count, with_article},
    refusal::{Refusal, refuse},
};

use super::{Checked, Verdict, colony};
use crate::{
    battle::{Column, Formation},
    data::{
        limits::{MAX_SIZE, MAX_UPGRADES},
        *,
    },
    event::Change,
    model::{Allowance, Force, Location, Operation, StandingOrder},
    view::View,
};

pub(super) fn existing<'a>(view: &'a View, name: &Name) -> Result<&'a Force, Refusal> {
    match view.me.force(name) {
        Some(force) => Ok(force),
        None if view.me.support_of(name).is_some() => {
            refuse!(
                "G2-R17",
                "{name} was destroyed. It is reborn when a turn starts and you have an unblockaded planet."
            )
        }
        None => Err(Refusal::unknown(format!("You have no force called “{name}”."))),
    }
}

/// G2-R11: an attacker is locked until its attack is settled, and so is its cargo or carrier.
fn unlocked(view: &View, force: &Force) -> Result<(), Refusal> {
    let partner = view.me.carrier_of(force).or_else(|| view.me.cargo_of(&force.name));
    let is_involved = |name: &Name| *name == force.name || partner.is_some_and(|partner| partner.name == *name);
    if view.outgoing.iter().any(|attack| is_involved(&attack.force)) {
        refuse!("G2-R11", "{} is committed to an attack. It takes orders again once that is settled.", force.name);
    }
    Ok(())
}

/// A force that may still do this operation (G2-7.4, G2-5.3).
pub fn ready<'a>(view: &'a View, name: &Name, operation: Operation) -> Result<&'a Force, Refusal> {
    let force = existing(view, name)?;
    unlocked(view, force)?;
    if force.resting {
        refuse!("G2-R4", "{name} has just been reborn. It takes orders from your next turn.");
    }
    let (government, does_each) = (view.me.government, view.regime().every_operation);
    let counts = |used: &Allowance| matches!(used, Allowance::Force(by, done) if by == name && (!does_each || *done == operation));
    match view.me.turn().used.iter().any(counts) {
        true if does_each => refuse!(certainly government.rule(),
            "{name} has already done that this turn. In {} it can still do each other type of operation.",
            with_article(government)
        ),
        true => refuse!(certainly "G2-7.4", "{name} has had its one operation this turn. It can act again next turn."),
        false => Ok(force),
    }
}

/// Uses the force's operation, subject to a Democracy's roll (G2-5.2).
pub(super) fn operation(view: &View, force: &Force, operation: Operation, summary: String) -> Checked {
    let mut checked = Checked::new(summary).using(Allowance::Force(force.name.clone(), operation));
    checked.put_to_vote = view.regime().votes.then(|| force.name.to_string());
    checked
}

/// An operation that leaves the force where it is. That ends its blockade, except in a Hive Mind (G2-R19).
fn refit(view: &View, refitted: Force, kind: Operation, summary: String) -> Checked {
    let lifts = refitted.blockading && !view.regime().every_operation;
    let summary = if lifts { format!("{summary} That ends its blockade.") } else { summary };
    let checked = Checked { touches_others: lifts, ..operation(view, &refitted, kind, summary) };
    checked.with(Change::Force(Force { blockading: refitted.blockading && !lifts, ..refitted }))
}

/// G2-7.5
pub(super) fn reinforce(view: &View, name: &Name, more: u32) -> Verdict {
    let force = ready(view, name, Operation::Reinforce)?;
    let units = force.units.saturating_add(more);
    if units > MAX_SIZE {
        refuse!("G2-7.5", "A force can have at most {MAX_SIZE} units; {name} has room for {}.", MAX_SIZE - force.units);
    }
    let cost = Stock::only(Resource::Minerals, more.saturating_mul(view.options.numbers.unit_minerals()));
    let demoted = if force.experience == Experience::Green { "" } else { " It is green again." };
    let summary = format!("{name} grows to {units} units, for {cost}.{demoted}");
    refit(view, Force { units, experience: Experience::Green, ..force.clone() }, Operation::Reinforce, summary).costing(
        view,
        cost,
        &format!("Adding {}", count(more, "unit")),
        "G2-7.5",
    )
}

/// G2-7.6
pub(super) fn upgrade(view: &View, name: &Name, technology: Technology) -> Verdict {
    let mut force = ready(view, name, Operation::Upgrade)?.clone();
    if technology.class().fits() != force.kind {
        let (kind, drives, upgrades) = (with_article(force.kind), force.kind.drive_class(), force.kind.upgrade_class());
        refuse!("G2-7.6", "{technology} does not fit {kind}. {name} takes classes {drives:?} and {upgrades:?}.");
    }
    if !view.me.knows(technology) {
        refuse!("G2-7.6", "You do not have {technology}. Research it, or trade for it, first.");
    }
    if technology.class().is_drive() {
        match force.class.next_drive() {
            Some(next) if next == technology => force.class = next,
            Some(next) => {
                refuse!("G2-7.6", "{name} has {}, and that class is fitted in order: its next is {next}.", force.class)
            }
            None => refuse!("G2-7.6", "{name} already has {}, the best of its class.", force.class),
        }
    } else if force.upgrades.len() >= MAX_UPGRADES {
        refuse!("G2-7.6", "A force can carry at most {MAX_UPGRADES} upgrades.");
    } else {
        force.upgrades.push(technology);
    }
    if let Some(unique) = view.lacks_for(technology) {
        refuse!("G2-7.6", "Fitting {technology} needs {unique}. Colonize a planet that has it, or borrow it.");
    }
    let energy = view.options.numbers.technology(technology).energy;
    let summary = format!("{name} is fitted with {technology}, for {energy} energy.");
    let cost = Stock::only(Resource::Energy, energy);
    refit(view, force, Operation::Upgrade, summary).costing(view, cost, &format!("Fitting {technology}"), "G2-7.6")
}

/// G2-7.7
pub(super) fn relocate(view: &View, name: &Name, to: &Name) -> Verdict {
    let me = &view.me;
    let force = ready(view, name, Operation::Move)?;
    let is_army = force.kind == ForceKind::Army;
    let location = if me.planet(to).is_some() || me.survey(to).is_some() {
        Location::At(me.refer_to(colony(view, to, "G2-7.7")?))
    } else {
        berth(view, force, existing(view, to)?)?
    };
    if location == force.location {
        refuse!("G2-7.7", "{name} is already {}. Name somewhere else.", force.whereabouts());
    }
    let is_blockaded = |name: &Name| me.planet(name).is_some_and(|planet| planet.is_blockaded());
    if let Some(from) = force.planet().filter(|from| is_army && is_blockaded(&from.name)) {
        refuse!("G2-9.2", "{} is blockaded, so no army can leave it. Attack the blockading fleet first.", from.name);
    }
    match (is_blockaded(to), is_army) {
        (true, true) => {
            refuse!("G2-9.2", "{to} is blockaded, so no army can land on it. Attack the blockading fleet first.")
        }
        (true, false) => refuse!(
            "G2-R10",
            "{to} is blockaded, so a fleet must fight its way in: attack {} with {}",
            to.typed(),
            name.typed()
        ),
        (false, _) => {}
    }
    let moved = force.moved_to(location);
    let lifted = if force.blockading { " That ends its blockade." } else { "" };
    let summary = format!("{name} moves, and is now {}.{lifted}", moved.whereabouts());
    let touches_others = force.planet().is_some_and(|from| from.owner != me.seat);
    Ok(Checked { touches_others, ..operation(view, force, Operation::Move, summary) }.with(Change::Force(moved)))
}

fn berth(view: &View, army: &Force, fleet: &Force) -> Result<Location, Refusal> {
    if army.kind != ForceKind::Army || fleet.kind != ForceKind::Fleet {
        refuse!(
            "G2-7.3",
            "Forces never merge. A fleet moves to one of your planets; an army also to one of your fleets."
        );
    }
    unlocked(view, fleet)?;
    if let Some(cargo) = view.me.cargo_of(&fleet.name).filter(|cargo| cargo.name != army.name) {
        refuse!(
            "G2-7.7",
            "{} already carries {}, and a fleet carries one army. Move that one off first.",
            fleet.name,
            cargo.name
        );
    }
    Ok(Location::Aboard(fleet.name.clone()))
}

/// G2-R11
pub(super) fn standing(view: &View, name: &Name, columns: Option<&[Column]>) -> Verdict {
    let force = existing(view, name)?;
    let (standing, conduct) = match columns {
        Some(columns) => {
            let formation = Formation::standing(force, columns.to_vec())?;
            let conduct = format!("fight in the proportions {formation}");
            (StandingOrder::Fight(formation), conduct)
        }
        None if force.kind == ForceKind::Army => {
            refuse!("G2-7.9", "Only fleets can withdraw. Give {name} a standing formation.")
        }
        None => (StandingOrder::Withdraw, "withdraw".to_owned()),
    };
    let checked = Checked::new(format!("If you do not answer an attack in time, {name} will {conduct}."));
    Ok(checked.with(Change::Force(Force { standing: Some(standing), ..force.clone() })))
}

/// G2-7.2
pub(super) fn disband(view: &View, name: &Name) -> Verdict {
    let force = existing(view, name)?;
    unlocked(view, force)?;
    if let Some((_, building)) = view.me.support_of(name) {
        refuse!(
            "G2-7.2",
            "{name} has its building, so it cannot be disbanded. First: demolish {} of {}",
            building.kind,
            name.typed()
        );
    }
    if let Some(cargo) = view.me.cargo_of(name) {
        refuse!("G2-7.7", "{name} carries {}. Move that army off first.", cargo.name);
    }
    let touches_others = force.planet().is_some_and(|at| at.owner != view.me.seat);
    Ok(Checked { touches_others, ..Checked::new(format!("{name} is disbanded.")) }
        .with(Change::ForceLost(name.clone())))
}
