//! What a turn has left unused.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    name::Name,
    prose::{count, list},
};

use super::{Step, bulk::balanced, editing::view_at};
use crate::{
    check::{check, phase_is_open, ready},
    data::Improvement,
    model::{Allowance, Operation, Planet},
    order::{Garrison, Order, ReconTarget},
    view::View,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unused {
    pub step: Step,
    pub text: String,
}

/// Everything that could still be added to this draft, by step.
pub fn unused(view: &View, draft: &str) -> Vec<Unused> {
    let in_step = |&step: &Step| {
        let view = view_at(view, draft, step);
        let is_open = step.phase().is_some_and(|phase| phase_is_open(&view, phase).is_ok());
        let texts = match step {
            Step::Economy if is_open => economy(&view),
            Step::Expansion if is_open => expansion(&view),
            Step::Military if is_open => military(&view),
            _ => Vec::new(),
        };
        texts.into_iter().flatten().map(move |text| Unused { step, text })
    };
    Step::ALL.iter().flat_map(in_step).collect()
}

/// Income that a final order in a later step would forfeit.
pub fn uncollected(view: &View, draft: &str) -> Option<String> {
    naming(collectors(&view_at(view, draft, Step::Economy)), "planet", "collect")
}

/// "3 planets can still grow: Axis, Char and Radris."
fn naming(names: Vec<&Name>, noun: &str, can: &str) -> Option<String> {
    const MOST_NAMED: usize = 6;
    let others = (names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED));
    let named = list(names.iter().take(MOST_NAMED).map(ToString::to_string).chain(others), "and");
    (!names.is_empty()).then(|| format!("{} can still {can}: {named}.", count(names.len(), noun)))
}

fn planets_that(view: &View, order: impl Fn(&Planet) -> Option<Order>) -> Vec<&Name> {
    let can = |planet: &&Planet| order(planet).is_some_and(|order| check(view, &order).is_ok());
    view.me.planets.iter().filter(can).map(|planet| &planet.name).collect()
}

fn collectors(view: &View) -> Vec<&Name> {
    let collect = |planet: &Planet| {
        Some(balanced(view, planet))
            .filter(|stock| stock.total() > 0)
            .map(|stock| Order::Collect { planet: planet.name.clone(), stock })
    };
    planets_that(view, collect)
}

fn economy(view: &View) -> Vec<Option<String>> {
    let collectors = collectors(view);
    let does_both = view.regime().builds_and_collects;
    let build = |planet: &Planet| {
        let order = Order::Build {
            planet: planet.name.clone(),
            improvement: view.rows().serving_as(Improvement::Observatory).next().unwrap_or(Improvement::Barracks),
            garrison: Garrison::Unnamed,
        };
        (does_both || !collectors.contains(&&planet.name)).then_some(order)
    };
    let builders = planets_that(view, build);
    vec![
        naming(collectors, "planet", if does_both { "collect" } else { "collect or build" }),
        naming(builders, "planet", "build"),
    ]
}

fn expansion(view: &View) -> Vec<Option<String>> {
    let me = &view.me;
    let left = |kind, noun, mut samples: &mut dyn Iterator<Item = Order>| {
        (&mut samples)
            .any(|order| check(view, &order).is_ok())
            .then(|| format!("{} left.", count(view.operations_left(kind), noun)))
    };
    let mut research = view.rows().all().map(|technology| Order::Research { technology, from: None });
    let mut recon = view.rivals().map(|rival| Order::Recon { target: ReconTarget::Empire(rival.seat), from: None });
    vec![
        naming(planets_that(view, |planet| Some(Order::Grow { planet: planet.name.clone() })), "planet", "grow"),
        left(Improvement::Observatory, "exploration", &mut [Order::Explore { from: None, name: None }].into_iter()),
        left(
            Improvement::ColonyCenter,
            "colonization",
            &mut me
                .uncolonized
                .iter()
                .take(1)
                .map(|survey| Order::Colonize { planet: survey.name.clone(), from: None }),
        ),
        left(Improvement::Laboratory, "research project", &mut research),
        left(Improvement::BlackOps, "recon", &mut recon),
    ]
}

fn military(view: &View) -> Vec<Option<String>> {
    let has_acted =
        |name: &Name| view.me.turn().used.iter().any(|used| matches!(used, Allowance::Force(by, _) if by == name));
    let idle = view.me.forces.iter().filter(|force| {
        !force.blockading && !has_acted(&force.name) && ready(view, &force.name, Operation::Move).is_ok()
    });
    vec![naming(idle.map(|force| &force.name).collect(), "force", "act")]
}
