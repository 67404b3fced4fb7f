//! What a newcomer should try next: steps for the first two turns, then goals that lead to a capture.

use galaxy_engine::kit::prose::count;

use crate::{
    View,
    data::{Class, ForceKind, Improvement, Listed},
    model::Force,
};

pub struct Goal {
    pub title: &'static str,
    pub is_met: bool,
    /// How to meet it from here.
    pub advice: String,
}

/// The edition's improvement that does this one's work, if it has any.
fn building(view: &View, role: Improvement) -> Option<Improvement> {
    view.rows().serving_as(role).next()
}

fn settling(view: &View) -> String {
    match view.me.uncolonized.first() {
        Some(found) => {
            format!("In Expand, colonize {}. It counts towards victory at once, and can grow the same day.", found.name)
        }
        None => {
            "In Expand, explore again. Not quite half of all rolls find a planet; most others bring science.".to_owned()
        }
    }
}

/// A title and its steps; none after the second day.
pub fn hints(view: &View) -> Option<(&'static str, Vec<String>)> {
    let (me, growth) = (&view.me, view.options.numbers.growth_food());
    let home = &me.planets.first()?.name;
    let explores = view.buildings_as(Improvement::Observatory).next().is_some();
    let (title, steps) = match view.calendar.day.checked_sub(me.joined_on)? {
        0 => {
            let collect = format!(
                "In Collect, take food from {home}. Each person who is not staffing a building yields one resource a \
                 day."
            );
            let then =
                if explores { ", then explore. Dice are final, so exploring commits your orders so far" } else { "" };
            ("Your first turn", [Some(collect), Some(format!("In Expand, grow {home} for {growth} food{then}."))])
        }
        1 => {
            let build = building(view, Improvement::Observatory).map(|kind| {
                format!(
                    "A planet either collects or builds. In Collect, open “Build…” and add {} on {home}: whoever \
                     finds planets first keeps them.",
                    kind.one()
                )
            });
            ("Your second turn", [build, explores.then(|| settling(view))])
        }
        _ => return None,
    };
    let finish = "In Review, press “End turn”. Then press “End day”, and the bots will play.".to_owned();
    Some((title, steps.into_iter().flatten().chain([finish]).collect()))
}

/// It points to one that the player could go on to fit.
fn researching(view: &View) -> String {
    let next = Class::ALL.into_iter().filter_map(|class| view.next_in(class));
    let science = view.me.stock.science;
    match next.map(|each| (view.lacks_for(each).is_some(), view.research_cost(each), each)).min() {
        Some((_, cost, best)) if cost > science => format!(
            "{} costs {cost} science, and you have {science}. In Expand, explore: most rolls bring science.",
            best.label()
        ),
        Some((.., best)) => format!("In Expand, under Laboratories, research {}.", best.label()),
        None => "There is nothing more to research.".to_owned(),
    }
}

fn fitting(view: &View) -> String {
    match view.me.technologies.iter().find(|each| each.level() > 1 && view.lacks_for(**each).is_none()) {
        Some(known) => format!("In Forces, open “Upgrade…” and fit {}. It costs energy to fit.", known.label()),
        None => format!("You lack the resource to fit what you know. {}", researching(view)),
    }
}

fn boarding(view: &View) -> String {
    let spare =
        format!("Meanwhile collect minerals, which buy units under “Reinforce…”. You have {}.", view.me.stock.minerals);
    format!("In Forces, open your army’s “Move…” and put it aboard your fleet. {spare}")
}

fn attacking(view: &View) -> String {
    let has_target = view.me.known.iter().any(|thing| thing.force.is_none());
    match view.rivals().map(|rival| rival.truce_days_left).min() {
        Some(days @ 1..) => format!(
            "The truce lasts {} more. Until then collect minerals, and in Forces reinforce your army and fleet.",
            count(days, "day")
        ),
        _ if !has_target => "You know of no rival’s planet yet. The weekly report will name them.".to_owned(),
        _ => "In Forces, open your fleet’s “Attack, then invade…”. A young colony is rarely guarded, and a homeworld \
              always is. “Ask the adviser” gives the odds."
            .to_owned(),
    }
}

/// In the order in which they are best met. One that the edition cannot offer is left out.
pub fn goals(view: &View) -> Vec<Goal> {
    let me = &view.me;
    let goal = |title, is_met, advice| Goal { title, is_met, advice };
    let is_fitted = |force: &Force| force.upgrades.iter().chain([&force.class]).any(|each| each.level() > 1);
    let has_researched = me.technologies.iter().any(|each| each.level() > 1);
    let has_captured = me.captures.iter().any(|(planet, _)| planet.owner == me.seat);
    let is_aboard = me.forces_of(ForceKind::Army).any(|army| me.carrier_of(army).is_some());
    let can_settle = [Improvement::Observatory, Improvement::ColonyCenter].map(|role| building(view, role));

    let mut goals = Vec::new();
    if can_settle.iter().all(Option::is_some) {
        goals.push(goal("Settle a second planet", me.planets.len() > 1, settling(view)));
    }
    if let Some(laboratory) = building(view, Improvement::Laboratory) {
        let has_one = view.buildings_as(Improvement::Laboratory).next().is_some();
        let build = format!("In Collect, open a planet’s “Build…” and choose {}.", laboratory.one());
        goals.extend([
            goal("Build somewhere to research", has_one || has_researched, build),
            goal("Research a technology", has_researched, researching(view)),
            goal("Fit it to a force", me.forces.iter().any(is_fitted), fitting(view)),
        ]);
    }
    let invade = if is_aboard { attacking(view) } else { boarding(view) };
    goals.extend([
        goal("Put an army aboard a fleet", is_aboard || has_captured, boarding(view)),
        goal("Attack a rival", me.has_attacked, attacking(view)),
        goal("Capture a planet", has_captured, invade),
    ]);
    goals
}
