//! A practice game's goals, which lead to a capture, and the steps that meet them.

use galaxy_engine::kit::prose::count;

use super::{Action, Choice, Focus, Next, Spot, Step, forces};
use crate::{
    View,
    data::{Class, ForceKind, Improvement, Listed, Technology},
    model::{Allowance, Force, PlanetRef},
    order::{Garrison, Order},
};

/// An army boards this long before the truce ends, and guards its home until then.
const DAYS_TO_PREPARE: u32 = 2;

pub struct Goal {
    pub title: &'static str,
    pub is_met: bool,
    /// How to meet it from here.
    pub advice: String,
}

impl View {
    /// The edition's improvement that does this one's work, if it has any.
    pub(super) fn building_as(&self, role: Improvement) -> Option<Improvement> {
        self.rows().serving_as(role).next()
    }

    /// The days until some rival can be attacked.
    pub(crate) fn days_of_peace(&self) -> u32 {
        self.rivals().map(|rival| rival.truce_days_left).min().unwrap_or(0)
    }

    fn has_captured(&self) -> bool {
        self.me.captures.iter().any(|(planet, _)| planet.owner == self.me.seat)
    }

    fn has_fitted(&self) -> bool {
        self.me.forces.iter().flat_map(|force| force.upgrades.iter().chain([&force.class])).any(|it| it.level() > 1)
    }

    fn carrier(&self) -> Option<&Force> {
        self.me.forces_of(ForceKind::Army).find_map(|army| self.me.carrier_of(army))
    }
}

/// The cheapest, unless the player could not go on to fit it.
pub(super) fn worth_researching(view: &View) -> Option<Technology> {
    let next = Class::ALL.into_iter().filter_map(|class| view.next_in(class));
    next.min_by_key(|each| (view.lacks_for(*each).is_some(), view.research_cost(*each)))
}

fn legal(view: &View, label: String, order: &Order) -> Option<Choice> {
    Some(Choice::new(view, label, order)).filter(|choice| choice.commits.is_ok())
}

/// One building a day from the second day: an observatory, then somewhere to research.
pub(super) fn build(view: &View) -> Option<Next> {
    let me = &view.me;
    if view.calendar.day == me.joined_on || me.turn().used.iter().any(|used| matches!(used, Allowance::Build(_))) {
        return None;
    }
    let wanted = [
        (Improvement::Observatory, 2, "A planet either collects or builds. Whoever finds planets first keeps them."),
        (Improvement::Laboratory, 1, "Goal: build somewhere to research."),
    ];
    wanted.into_iter().filter(|(role, most, _)| view.buildings_as(*role).count() < *most).find_map(|(role, _, why)| {
        let improvement = view.building_as(role)?;
        // The youngest that can gives up the least.
        let choice = me.planets.iter().rev().find_map(|planet| {
            let order = Order::Build { planet: planet.name.clone(), improvement, garrison: Garrison::Unnamed };
            legal(view, format!("Build {} on {}", improvement.one(), planet.name), &order)
        });
        Some(Next::new(Action::Give(choice?), why))
    })
}

/// A technology that the player knows and no force has, and a force that can take it now.
pub(super) fn fitting(view: &View) -> Option<(&Force, Choice)> {
    let is_fitted = |each: &Technology| view.me.forces.iter().any(|it| it.class == *each || it.upgrades.contains(each));
    let mut unused = view.me.technologies.iter().filter(|each| each.level() > 1 && !is_fitted(each));
    unused.find_map(|&technology| {
        view.me.forces.iter().find_map(|force| {
            let order = Order::Upgrade { force: force.name.clone(), technology };
            let choice = legal(view, format!("Fit {} to {}", technology.label(), force.name), &order)?;
            Some((force, choice.noting(view.options.numbers.effect(technology))))
        })
    })
}

/// Puts an army aboard a fleet, or else brings the fleet to it.
fn boarding(view: &View) -> Option<Choice> {
    let pairs = || {
        let armies = view.me.forces_of(ForceKind::Army);
        armies.flat_map(|army| view.me.forces_of(ForceKind::Fleet).map(move |fleet| (army, fleet)))
    };
    let board = |(army, fleet): (&Force, &Force)| {
        let order = Order::Move { force: army.name.clone(), to: fleet.name.clone() };
        legal(view, format!("Put {} aboard {}", army.name, fleet.name), &order)
    };
    let fetch = |(army, fleet): (&Force, &Force)| {
        let to = army.planet()?.name.clone();
        legal(view, format!("Bring {} to {to}", fleet.name), &Order::Move { force: fleet.name.clone(), to })
    };
    pairs().find_map(board).or_else(|| pairs().find_map(fetch))
}

pub(super) fn prepare(view: &View) -> Option<Next> {
    if let Some((_, choice)) = fitting(view).filter(|_| !view.has_fitted()) {
        return Some(Next::new(Action::Give(choice), "Goal: fit a technology. It works only once a force has it."));
    }
    let is_time = view.days_of_peace() <= DAYS_TO_PREPARE && view.carrier().is_none() && !view.has_captured();
    let why = "Goal: put an army aboard a fleet. Only an army can take a planet.";
    Some(Next::new(Action::Give(is_time.then(|| boarding(view))??), why))
}

/// The latest that was heard of among the colonies that `fleet` can invade. A homeworld is always guarded.
pub(super) fn softest_target<'a>(view: &'a View, fleet: &Force) -> Option<&'a PlanetRef> {
    let mut planets = view.charted.colonies().iter().rev();
    planets
        .find(|planet| planet.owner != view.me.seat && view.knows_of(planet) && forces::can_invade(view, fleet, planet))
}

pub(super) fn attack(view: &View) -> Option<Next> {
    let target = softest_target(view, view.carrier().filter(|_| !view.has_captured())?)?;
    let spot = Spot { step: Step::Reinforce, focus: Focus::Planet(target.clone()) };
    let why = "Goal: capture a planet. A young colony is rarely guarded, and a homeworld always is.";
    Some(Next::new(Action::Open(format!("Plan an attack on {}", target.name), spot), why))
}

fn researching(view: &View) -> String {
    let science = view.me.stock.science;
    match worth_researching(view).map(|best| (best, view.research_cost(best))) {
        Some((best, cost)) if cost > science => format!(
            "{} costs {cost} science, and you have {science}. Keep exploring: most rolls bring science.",
            best.label()
        ),
        Some((best, _)) => format!("Research {}, under Empire.", best.label()),
        None => "There is nothing more to research.".to_owned(),
    }
}

fn attacking(view: &View) -> String {
    match view.days_of_peace() {
        days @ 1.. => {
            format!("The truce lasts {} more. Until then, reinforce your army and fleet.", count(days, "day"))
        }
        0 => "Tap a rival’s planet, and attack it with a fleet that carries an army.".to_owned(),
    }
}

/// In the order in which they are best met. One that the edition cannot offer is left out.
pub fn goals(view: &View) -> Vec<Goal> {
    let me = &view.me;
    let goal = |title, is_met, advice| Goal { title, is_met, advice };
    let has_researched = me.technologies.iter().any(|each| each.level() > 1);
    let (is_aboard, has_captured) = (view.carrier().is_some(), view.has_captured());

    let mut goals = Vec::new();
    if [Improvement::Observatory, Improvement::ColonyCenter].iter().all(|role| view.building_as(*role).is_some()) {
        let advice = match me.uncolonized.first() {
            Some(found) => format!("Colonize {}.", found.name),
            None => "Explore every day. Not quite half of all rolls find a planet.".to_owned(),
        };
        goals.push(goal("Settle a second planet", me.planets.len() > 1, advice));
    }
    if let Some(laboratory) = view.building_as(Improvement::Laboratory) {
        let has_one = view.buildings_as(Improvement::Laboratory).next().is_some();
        let build = format!("Tap a planet, open “Build…” and choose {}.", laboratory.one());
        let fit = match me.technologies.iter().find(|each| each.level() > 1 && view.lacks_for(**each).is_none()) {
            Some(known) => format!("Tap a force, open “Upgrade…” and fit {}. It costs energy.", known.label()),
            None => format!("You lack the resource to fit what you know. {}", researching(view)),
        };
        goals.extend([
            goal("Build somewhere to research", has_one || has_researched, build),
            goal("Research a technology", has_researched, researching(view)),
            goal("Fit it to a force", view.has_fitted(), fit),
        ]);
    }
    let board =
        || "Shortly before the truce ends, tap your army, open “Move…” and put it aboard your fleet.".to_owned();
    goals.extend([
        goal("Put an army aboard a fleet", is_aboard || has_captured, board()),
        goal("Attack a rival", me.has_attacked, attacking(view)),
        goal("Capture a planet", has_captured, if is_aboard { attacking(view) } else { board() }),
    ]);
    goals
}
