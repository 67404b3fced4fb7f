//! A bot changes one order at a time, and keeps each change that does no worse over a few imagined turns.

use std::sync::Arc;

use cpu_time::ThreadTime;
use galaxy_engine::kit::chance::Chance;

use super::{
    MOST_TIME, imagining,
    options::{Outlook, Setback},
};
use crate::{
    orders::Order,
    sight::{Viewer, project},
    view::View,
    world::World,
};

const MOST_SCENARIOS: usize = 16;
/// Between plans that score alike, the busier is taken, since one phase cannot show what an order may lead to.
const WORTH_OF_AN_ORDER: f64 = 1e-6;

/// A world that agrees with the view, the rivals' orders in it, and its dice.
struct Scenario {
    world: Arc<World>,
    orders: Vec<Order>,
    seed: u64,
}

impl Scenario {
    fn new(view: &View, chance: &mut Chance, began: ThreadTime) -> Self {
        let world = Arc::new(imagining::world(view, chance));
        let seen = Arc::new(project(&view.design, &world, &Default::default(), Viewer::GameMaster));
        let rivals = view.turn.iter().flat_map(|turn| &turn.awaited).filter(|seat| Some(**seat) != view.seat);
        let rivals = rivals.take_while(|_| began.elapsed() < MOST_TIME);
        let mut orders = view.shown.clone();
        for outlook in rivals.filter_map(|seat| Outlook::new(view, &seen, view.players[seat.index()].side)) {
            let pool = outlook.pool(outlook.offered(), chance);
            orders.extend(outlook.random_orders(&pool, chance).unwrap_or_default());
        }
        Self { world, orders, seed: chance.bits() }
    }

    fn worth(&self, view: &View, own: &[Order]) -> f64 {
        let mut orders = [own, &self.orders].concat();
        orders.sort_by_key(|order| self.world.place_of(order.side));
        imagining::worth(view, &self.world, &orders, self.seed).unwrap_or(-1e9)
    }
}

fn search(
    view: &View,
    outlook: &Outlook<'_>,
    pool: &[Vec<Order>],
    trials: usize,
    chance: &mut Chance,
) -> Result<Vec<Order>, Setback> {
    let (began, mut best) = (ThreadTime::now(), outlook.random_orders(pool, chance)?);
    let options: usize = pool.iter().map(Vec::len).sum();
    if trials == 0 || options == 0 {
        return Ok(best);
    }
    let in_time = |_: &usize| began.elapsed() < MOST_TIME;
    let wanted = (trials / (options + options / 2 + 1)).clamp(1 + trials / 200, MOST_SCENARIOS);
    let scenarios: Vec<Scenario> =
        (0..wanted).take_while(in_time).map(|_| Scenario::new(view, chance, began)).collect();
    let worth = |orders: &[Order]| -> f64 {
        let timely = scenarios.iter().map(|it| if in_time(&0) { it.worth(view, orders) } else { f64::NEG_INFINITY });
        timely.sum::<f64>() + WORTH_OF_AN_ORDER * orders.len() as f64
    };
    // The verbs take turns, so that one with few orders has them all tried early.
    let longest = pool.iter().map(Vec::len).max().unwrap_or(0);
    let mut changes = (0..longest).flat_map(|at| pool.iter().filter_map(move |orders| orders.get(at))).cycle();
    let mut best_worth = worth(&best);
    for round in (1..trials / wanted).take_while(in_time) {
        let mut plan: Vec<&Order> = best.iter().collect();
        match (round % 8 != 0 || plan.is_empty()).then(|| changes.next()).flatten() {
            // It comes first, and so puts out whatever cannot be given with it.
            Some(order) => {
                plan.retain(|each| (&each.verb, &each.values) != (&order.verb, &order.values));
                plan.insert(0, order);
            }
            None => drop(plan.remove(chance.index(plan.len()))),
        }
        let plan = outlook.legal(&[], &plan)?;
        let is_new = plan.len() != best.len() || plan.iter().any(|order| !best.contains(order));
        if let Some(plan_worth) = is_new.then(|| worth(&plan)).filter(|each| *each >= best_worth && each.is_finite()) {
            (best, best_worth) = (plan, plan_worth);
        }
    }
    Ok(best)
}

pub(super) fn best_orders(view: &View, offered: Option<Vec<Order>>, trials: usize, chance: &mut Chance) -> Vec<Order> {
    let Some(outlook) = view.side().and_then(|side| Outlook::new(view, &view.world, side)) else { return Vec::new() };
    let pool = outlook.pool(offered, chance);
    search(view, &outlook, &pool, trials, chance).unwrap_or_else(|Setback(orders)| orders)
}
