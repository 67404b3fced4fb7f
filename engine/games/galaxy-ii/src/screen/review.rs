//! What a turn has left unused.

use galaxy_engine::kit::{
    name::Name,
    prose::{count, list},
};

use super::{Focus, Outlook, bulk::balanced};
use crate::{
    check::{check, phase_is_open, ready},
    data::Improvement,
    model::{Allowance, Operation, Phase, Planet},
    order::{Garrison, Order, ReconTarget},
    view::View,
};

pub(super) struct Unused {
    /// Where it can be used.
    pub focus: Focus,
    pub text: String,
}

/// Everything that could still be added to this draft.
pub(super) fn unused(outlook: &Outlook) -> Vec<Unused> {
    let open = Phase::ALL.into_iter().filter(|phase| phase_is_open(outlook.during(*phase), *phase).is_ok());
    let texts = open.flat_map(|phase| match phase {
        Phase::Economy => economy(outlook.during(phase)),
        Phase::Expansion => expansion(outlook.during(phase)),
        Phase::Military => military(outlook.during(phase)),
    });
    texts.filter_map(|(focus, text)| Some(Unused { focus, text: text? })).collect()
}

/// Income that a commit in a later phase would forfeit.
pub(super) fn uncollected(outlook: &Outlook) -> Option<String> {
    naming(collectors(outlook.during(Phase::Economy)), "planet", "collect")
}

/// "3 planets can still grow: Axis, Char and Radris."
fn naming(names: Vec<&Name>, noun: &str, can: &str) -> Option<String> {
    const MOST_NAMED: usize = 3;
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

fn economy(view: &View) -> Vec<(Focus, Option<String>)> {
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
        (Focus::Planets, naming(collectors, "planet", if does_both { "collect" } else { "collect or build" })),
        (Focus::Planets, naming(builders, "planet", "build")),
    ]
}

fn expansion(view: &View) -> Vec<(Focus, Option<String>)> {
    let me = &view.me;
    let left = |kind, noun, mut samples: &mut dyn Iterator<Item = Order>| {
        (&mut samples)
            .any(|order| check(view, &order).is_ok())
            .then(|| format!("{} left.", count(view.operations_left(kind), noun)))
    };
    let mut research = view.rows().all().map(|technology| Order::Research { technology, from: None });
    let mut recon = view.rivals().map(|rival| Order::Recon { target: ReconTarget::Empire(rival.seat), from: None });
    let growers = planets_that(view, |planet| Some(Order::Grow { planet: planet.name.clone() }));
    let mut explore = [Order::Explore { from: None, name: None }].into_iter();
    let mut colonize =
        me.uncolonized.iter().take(1).map(|survey| Order::Colonize { planet: survey.name.clone(), from: None });
    vec![
        (Focus::Planets, naming(growers, "planet", "grow")),
        (Focus::Empire, left(Improvement::Observatory, "exploration", &mut explore)),
        (Focus::Planets, left(Improvement::ColonyCenter, "colonization", &mut colonize)),
        (Focus::Empire, left(Improvement::Laboratory, "research project", &mut research)),
        (Focus::Empire, left(Improvement::BlackOps, "recon", &mut recon)),
    ]
}

fn military(view: &View) -> Vec<(Focus, Option<String>)> {
    let has_acted =
        |name: &Name| view.me.turn().used.iter().any(|used| matches!(used, Allowance::Force(by, _) if by == name));
    let idle = view.me.forces.iter().filter(|force| {
        !force.blockading && !has_acted(&force.name) && ready(view, &force.name, Operation::Move).is_ok()
    });
    vec![(Focus::Forces, naming(idle.map(|force| &force.name).collect(), "force", "act"))]
}
