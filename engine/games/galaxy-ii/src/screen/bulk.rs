//! One tap for many orders. Each tries its orders in turn on a copy of the view, and keeps the legal ones.

use galaxy_engine::{
    draft::MAX_DRAFT_LINES,
    kit::{
        name::Name,
        prose::{count, list},
    },
};

use super::{Choice, editing::read};
use crate::{
    check::check,
    data::{Experience, Resource, Stock},
    model::{Force, Planet, Survey},
    order::{Order, Timing},
    view::View,
};

struct Trial {
    view: View,
    lines: Vec<String>,
    is_final: bool,
}

impl Trial {
    fn new(view: &View) -> Self {
        Self { view: view.clone(), lines: Vec::new(), is_final: false }
    }

    fn attempt(&mut self, order: &Order) -> bool {
        let Some(checked) = check(&self.view, order).ok().filter(|_| self.lines.len() < MAX_DRAFT_LINES) else {
            return false;
        };
        self.lines.push(order.line(&self.view));
        self.is_final |= checked.is_final();
        checked.apply_to(&mut self.view);
        true
    }

    /// In the order of a key that is made from how many resources each can yield.
    fn planets_by(&self, key: fn(usize) -> usize) -> Vec<Planet> {
        let mut planets = self.view.me.planets.clone();
        planets.sort_by_cached_key(|planet| key(planet.yields(self.view.rows()).len()));
        planets
    }

    fn collect(&mut self) {
        // Planets with a choice come last, so that they can make up what the others lack.
        for planet in self.planets_by(|resources| resources) {
            let stock = balanced(&self.view, &planet);
            if stock.total() > 0 {
                self.attempt(&Order::Collect { planet: planet.name, stock });
            }
        }
    }

    fn grow(&mut self) {
        // If food runs short, a planet that can use the people comes first.
        for planet in self.planets_by(|resources| usize::from(resources == 0)) {
            self.attempt(&Order::Grow { planet: planet.name });
        }
    }

    fn explore(&mut self) {
        while self.attempt(&Order::Explore { from: None, name: None }) {}
    }

    fn choice(self, before: &View, label: &str, what: impl FnOnce(usize) -> String) -> Option<Choice> {
        let (was, is) = (before.me.stock, self.view.me.stock);
        let changes = is
            .minus(was)
            .phrases()
            .map(|gain| format!("+{gain}"))
            .chain(was.minus(is).phrases().map(|cost| format!("−{cost}")));
        let choice = Choice {
            label: label.to_owned(),
            note: what(self.lines.len()),
            lines: self.lines.join("\n"),
            commits: Ok(self.is_final),
        };
        (!self.lines.is_empty()).then(|| choice.noting(changes.collect::<Vec<_>>().join(", ")))
    }
}

/// A planet's whole yield, given to whatever the empire has least of.
pub(super) fn balanced(view: &View, planet: &Planet) -> Stock {
    let (yields, mut left, mut mix) = (planet.yields(view.rows()), view.yield_of(planet), Stock::default());
    while let Some(&scarcest) =
        yields.iter().min_by_key(|&&resource| view.me.stock.plus(mix).of(resource)).filter(|_| left > 0)
    {
        let share = (left / 16).max(1);
        mix = mix.plus(Stock::only(scarcest, share));
        left -= share;
    }
    mix
}

pub fn collect_everywhere(view: &View) -> Option<Choice> {
    let mut trial = Trial::new(view);
    trial.collect();
    trial.choice(view, "Collect everywhere", |planets| count(planets, "planet"))
}

pub fn grow_all(view: &View) -> Option<Choice> {
    let mut trial = Trial::new(view);
    trial.grow();
    trial.choice(view, "Grow all", |planets| count(planets, "planet"))
}

pub fn explore_all(view: &View) -> Option<Choice> {
    let mut trial = Trial::new(view);
    trial.explore();
    trial.choice(view, "Explore all", |rolls| count(rolls, "exploration"))
}

/// The finds that yield most, each grown at once if there is food.
pub fn colonize_best(view: &View) -> Option<Choice> {
    let worth = |found: &&Survey| (view.rows().planet_type(found.kind).resources().count(), found.unique.is_some());
    let (mut trial, mut settled) = (Trial::new(view), Vec::new());
    while let Some(best) = trial.view.me.uncolonized.iter().rev().max_by_key(worth).cloned()
        && trial.attempt(&Order::Colonize { planet: best.name.clone(), from: None })
    {
        trial.attempt(&Order::Grow { planet: best.name.clone() });
        settled.push(best);
    }
    let label = format!("Colonize {}", list(settled.iter().map(|found| &found.name), "and"));
    trial.choice(view, &label, |_| list(settled.iter().map(Survey::description), "and"))
}

/// Leaves out forces that would lose their experience or their blockade by it.
pub fn reinforce_evenly(view: &View) -> Option<Choice> {
    let order = |force: &Name, units| Order::Reinforce { force: force.clone(), units };
    let can_gain = |force: &&Force| {
        force.experience == Experience::Green && !force.blockading && check(view, &order(&force.name, 1)).is_ok()
    };
    let forces: Vec<&Force> = view.me.forces.iter().filter(can_gain).collect();
    let (units, shares) =
        (view.me.stock.minerals / view.options.numbers.unit_minerals(), u32::try_from(forces.len()).ok()?);
    let mut trial = Trial::new(view);
    for (force, at) in forces.into_iter().zip(0..) {
        if let share @ 1.. = units / shares + u32::from(at < units % shares) {
            trial.attempt(&order(&force.name, share));
        }
    }
    trial.choice(view, "Reinforce evenly", |forces| count(forces, "green force"))
}

/// Every missed turn, oldest first.
pub fn catch_up(view: &View, also_grow: bool) -> Option<Choice> {
    let mut trial = Trial::new(view);
    let mut turns = 0_usize;
    // Only whole turns: one that would not fit in a draft waits for the next tap.
    while trial.lines.len() + trial.lines.len() / turns.max(1) < MAX_DRAFT_LINES / 2 && trial.attempt(&Order::CatchUp) {
        trial.collect();
        trial.explore();
        if also_grow {
            trial.grow();
        }
        trial.attempt(&Order::End);
        turns += 1;
    }
    let label = if also_grow { "Catch up: collect, explore and grow" } else { "Catch up: collect and explore" };
    trial.choice(view, label, |_| count(turns, "turn"))
}

/// The routine of an earlier turn: its collecting, at today's yields, then its exploring, growing and reinforcing.
/// It only goes into the draft, so that it can be looked over before any die is rolled.
pub fn same_as_before(view: &View, lines: &[String]) -> Option<Choice> {
    let mut trial = Trial::new(view);
    for order in &routine(view, lines) {
        trial.attempt(order);
    }
    let choice = trial.choice(view, "Same as yesterday", |orders| count(orders, "routine order"))?;
    Some(Choice { commits: Ok(false), ..choice })
}

pub fn routine(view: &View, lines: &[String]) -> Vec<Order> {
    let mut routine: Vec<Order> = repeatable(view, lines).collect();
    routine.sort_by_key(|order| match order.timing() {
        Timing::InPhase(phase) => Some(phase),
        _ => None,
    });
    routine
}

pub(crate) fn repeatable(view: &View, lines: &[String]) -> impl Iterator<Item = Order> {
    lines.iter().filter_map(|line| repeated(view, read(view, line).ok()?))
}

fn repeated(view: &View, order: Order) -> Option<Order> {
    match order {
        Order::Collect { planet, stock } => {
            let today = u64::from(view.yield_of(view.me.planet(&planet)?));
            let scaled = Stock::from_fn(|resource| {
                u32::try_from(u64::from(stock.of(resource)) * today / stock.total().max(1)).unwrap_or(0)
            });
            let favourite: Resource = stock.amounts().max_by_key(|&(_, amount)| amount)?.0;
            let spare = u32::try_from(today - scaled.total()).ok()?;
            (today > 0).then(|| Order::Collect { planet, stock: scaled.plus(Stock::only(favourite, spare)) })
        }
        Order::Explore { .. } => Some(Order::Explore { from: None, name: None }),
        // Repeating must not cost a force what it has won since.
        Order::Reinforce { ref force, .. } => view
            .me
            .force(force)
            .filter(|force| force.experience == Experience::Green && !force.blockading)
            .map(|_| order.clone()),
        Order::Grow { .. } => Some(order),
        _ => None,
    }
}
