//! The orders that a side could give, and which of them can be given together.

use std::{cell::RefCell, collections::HashSet, sync::Arc};

use cpu_time::ThreadTime;
use galaxy_engine::kit::chance::Chance;

use super::MOST_TIME;
use crate::{
    design::{Holds, Phase, Verb},
    limits::MAX_ORDERS,
    orders::{Judge, Order, Origin},
    script::{Hook, Scene},
    view::View,
    world::{RecordId, Value, World},
};

const MOST_OF_A_VERB: usize = 400;
/// For a number that has no greatest value.
const USUAL_MOST: u32 = 10;
const MOST_NUMBERS: u32 = 5;

/// One side's place in a game: the viewer's own, or a rival's as the viewer imagines it.
pub(super) struct Outlook<'a> {
    view: &'a View,
    phase: &'a Phase,
    world: &'a Arc<World>,
    judge: Judge<'a>,
}

/// The script failed on the last of these orders. Giving them lets the game say so.
pub(super) struct Setback(pub Vec<Order>);

impl<'a> Outlook<'a> {
    pub fn new(view: &'a View, world: &'a Arc<World>, side: RecordId) -> Option<Self> {
        Some(Self { view, phase: &view.turn.as_ref()?.phase, world, judge: Judge::new(&view.design, world, side) })
    }

    fn scene(&self, orders: &[Order]) -> Scene {
        Scene { world: Arc::clone(self.world), ..self.view.scene(orders) }
    }

    pub fn offered(&self) -> Option<Vec<Order>> {
        self.view.design.script_with(Hook::Choices)?.choices(self.scene(&[]), self.judge.side).ok()?
    }

    /// Ways to fill the blanks after `chosen`. A text cannot be made up, so a verb that needs one has none.
    fn fill(
        &self,
        verb: &Verb,
        chosen: &mut Vec<Option<Value>>,
        found: &mut Vec<Order>,
        tries: &mut usize,
        chance: &mut Chance,
    ) {
        let Some(blank) = verb.blanks.get(chosen.len()) else {
            let (verb, values) = (Some(verb.key.clone()), chosen.iter().flatten().cloned().collect());
            return found.push(Order {
                side: self.judge.side,
                number: 0,
                text: String::new(),
                verb,
                values,
                origin: Origin::Player,
            });
        };
        let mut values: Vec<Value> = match &blank.holds {
            Holds::Link(_) => {
                self.judge.candidates(verb, chosen.len(), chosen, &[]).iter().map(|it| it.id.into()).collect()
            }
            Holds::Choice(choices) => choices.iter().cloned().map(Value::Text).collect(),
            Holds::YesNo => vec![Value::YesNo(true), Value::YesNo(false)],
            Holds::Number => {
                let most = blank.most.unwrap_or(USUAL_MOST);
                let spread =
                    (1..=MOST_NUMBERS).map(|step| (u64::from(most) * u64::from(step)).div_ceil(MOST_NUMBERS.into()));
                let numbers: std::collections::BTreeSet<u64> = spread.chain([1]).collect();
                numbers.into_iter().map(|number| Value::Number(number as i64)).collect()
            }
            Holds::Text | Holds::Computed(_) => Vec::new(),
        };
        chance.shuffle(&mut values);
        for value in values {
            let Some(left) = tries.checked_sub(1) else { return };
            *tries = left;
            chosen.push(Some(value));
            self.fill(verb, chosen, found, tries, chance);
            chosen.pop();
        }
    }

    /// For each verb that has any, its orders in no order. They are what the script offers, or else ways to fill it.
    pub fn pool(&self, offered: Option<Vec<Order>>, chance: &mut Chance) -> Vec<Vec<Order>> {
        let verbs = self.view.design.verbs.iter().filter(|verb| self.judge.check_verb(verb, self.phase, &[]).is_ok());
        let of_verb = |verb: &Verb| {
            let mut orders = Vec::new();
            match &offered {
                Some(offered) => {
                    orders.extend(offered.iter().filter(|it| it.verb.as_ref() == Some(&verb.key)).cloned())
                }
                None => self.fill(verb, &mut Vec::new(), &mut orders, &mut { MOST_OF_A_VERB }, chance),
            }
            chance.shuffle(&mut orders);
            orders
        };
        verbs.map(of_verb).filter(|orders| !orders.is_empty()).collect()
    }

    /// Those of `wanted` that can be given, one after another, after `given`.
    pub fn legal(&self, given: &[Order], wanted: &[&Order]) -> Result<Vec<Order>, Setback> {
        let with_text = |order: &&Order| match order.verb_in(&self.view.design).filter(|_| order.text.is_empty()) {
            Some(verb) => {
                Order { text: verb.spelt(order.values.iter().map(|it| self.world.text(it))), ..(*order).clone() }
            }
            None => (*order).clone(),
        };
        let wanted: Vec<Order> = wanted.iter().take(MAX_ORDERS).map(with_text).collect();
        let Some(script) = self.view.design.script_with(Hook::Check) else {
            let mut slate = given.to_vec();
            for order in wanted {
                slate.extend(self.judge.check(&order, self.phase, &slate).is_ok().then_some(order));
            }
            return Ok(slate.split_off(given.len()));
        };
        // The places among `wanted` of those that stood, and of the one being judged.
        let judged = RefCell::new((Vec::new(), 0..));
        let verdicts = script.vet(self.scene(given), &Vec::from_iter(&wanted), |order, earlier| {
            let (places, next) = &mut *judged.borrow_mut();
            places.truncate(earlier.len() - given.len());
            places.extend(next.next());
            self.judge.check(order, self.phase, earlier)
        });
        match verdicts {
            Ok(verdicts) => Ok(wanted.into_iter().zip(verdicts).filter(|it| it.1.is_ok()).map(|it| it.0).collect()),
            Err(_) => {
                let places = Some(judged.into_inner().0).filter(|places| !places.is_empty()).unwrap_or(vec![0]);
                Err(Setback(places.into_iter().filter_map(|at: usize| wanted.get(at).cloned()).collect()))
            }
        }
    }

    /// Each verb is as likely as another, however many ways it has.
    pub fn random_orders(&self, pool: &[Vec<Order>], chance: &mut Chance) -> Result<Vec<Order>, Setback> {
        let subjects: HashSet<_> = pool.iter().flatten().filter_map(|order| order.values.first()?.link()).collect();
        let mut wanted = Vec::<&Order>::new();
        for _ in 0..4 + 3 * subjects.len() {
            let Some(orders) = pool.get(chance.index(pool.len())) else { break };
            let order = &orders[chance.index(orders.len())];
            wanted.extend((!wanted.iter().any(|each| std::ptr::eq(*each, order))).then_some(order));
        }
        self.legal(&[], &wanted)
    }
}

/// Some of the orders that the viewer could give next, as they are typed. This runs the script.
pub fn legal_orders(view: &View, most: usize) -> Vec<String> {
    let Some(outlook) = view.open_turn().ok().and(view.side()).and_then(|side| Outlook::new(view, &view.world, side))
    else {
        return Vec::new();
    };
    let pool = outlook.pool(outlook.offered(), &mut Chance::new(0));
    let each = pool.iter().flat_map(|orders| orders.iter().take(most / pool.len()));
    let (began, mut typed) = (ThreadTime::now(), Vec::new());
    for order in each.take_while(|_| began.elapsed() < MOST_TIME) {
        match outlook.legal(&view.slate.orders, &[order]) {
            Ok(legal) => typed.extend(legal.iter().map(|order| order.typed(&view.design, &view.world))),
            Err(_) => return vec![order.typed(&view.design, &view.world)],
        }
    }
    typed.sort();
    typed
}
