//! An order, and the limits that it is checked against. The checks need only the side's view.

use std::collections::HashSet;

use galaxy_engine::kit::{
    prose::{capitalized, count},
    refusal::Refusal,
};
use serde::{Deserialize, Serialize};

use crate::{
    design::{Blank, Design, Holds, Phase, Verb, Whose, keyed},
    formula::{Evaluator, Scope},
    world::{Changes, Record, RecordId, Value, World},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub side: RecordId,
    /// Among the side's own. Cancelling one does not change the others'.
    pub number: u32,
    pub text: String,
    /// None for free text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verb: Option<String>,
    /// One for each blank.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Player,
    Standing,
    Referee,
}

impl Order {
    /// Names it in a phase.
    pub fn key(&self) -> String {
        format!("{}-{}", self.side, self.number)
    }

    /// Its verb, unless it is free text or the verb has changed since.
    pub(crate) fn verb_in<'a>(&self, design: &'a Design) -> Option<&'a Verb> {
        keyed(&design.verbs, self.verb.as_ref()?).filter(|verb| {
            verb.blanks.len() == self.values.len()
                && verb.blanks.iter().zip(&self.values).all(|(blank, value)| blank.holds.takes(value))
        })
    }

    pub(crate) fn names_only_what_is_in(&self, world: &World) -> bool {
        self.values.iter().filter_map(Value::link).all(|id| world.get(id).is_some())
    }

    /// What paying `cost` and making the verb's effects would change. `truth` is of `world`.
    pub(crate) fn changes(
        &self,
        design: &Design,
        verb: &Verb,
        world: &World,
        truth: &Evaluator<'_>,
        cost: Option<(&str, i64)>,
    ) -> Result<Changes, Refusal> {
        let named = [self.side].into_iter().chain(self.values.iter().filter_map(Value::link));
        let before: World = named.filter_map(|id| world.get(id).cloned()).collect();
        let mut after = before.clone();
        if let Some((field, amount)) = cost {
            after.set(self.side, field, Value::Number(after.value(self.side, field).number() - amount));
        }
        for effect in &verb.effects {
            let (assignment, blank) = design.read_effect(verb, effect)?;
            let Some(id) = blank.map_or(Some(self.side), |at| self.values[at].link()) else { continue };
            let value = truth.value(&assignment.value, self.side, &self.values);
            after.set(id, &effect.field, assignment.applied(&after.value(id, &effect.field), value));
        }
        Ok(before.changes_to(&after))
    }

    /// What carrying it out in `world`, which is the whole truth, would change; or why not, for its player.
    pub(crate) fn outcome(&self, design: &Design, world: &World) -> Result<Changes, Refusal> {
        let Some(verb) = self.verb_in(design).filter(|_| self.names_only_what_is_in(world)) else {
            reject!("it can no longer be carried out.")
        };
        let judge = Judge { evaluator: Evaluator::of_truth(design, world), ..Judge::new(design, world, self.side) };
        let cost = judge.cost(verb, &self.values);
        if cost.is_some_and(|(field, amount)| amount > world.value(self.side, field).number().max(0)) {
            reject!("you can no longer pay for it.");
        }
        self.changes(design, verb, world, &judge.evaluator, cost)
    }

    /// As it is typed, whatever its names hold.
    pub fn typed(&self, design: &Design, world: &World) -> String {
        let words = self.values.iter().map(|value| crate::language::quoted(&world.text(value)));
        self.verb_in(design).map_or_else(|| format!("note {}", self.text), |verb| verb.spelt(words))
    }

    /// The regions that it names or names something in, as `world` has them.
    pub fn places(&self, design: &Design, world: &World) -> Vec<RecordId> {
        let mut places: Vec<_> =
            self.values.iter().filter_map(|value| world.get(value.link()?)?.place(design)).collect();
        places.dedup();
        places
    }
}

/// Judges one side's orders.
pub struct Judge<'a> {
    pub design: &'a Design,
    /// The side's view.
    pub world: &'a World,
    pub side: RecordId,
    evaluator: Evaluator<'a>,
    /// What the script offers, if it does. It narrows the candidates, and refuses nothing.
    offered: Option<&'a [Order]>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(design: &'a Design, world: &'a World, side: RecordId) -> Self {
        Self { design, world, side, evaluator: Evaluator::of_view(world), offered: None }
    }

    pub fn offering(self, offered: Option<&'a [Order]>) -> Self {
        Self { offered, ..self }
    }

    /// The script's offers of a verb that agree with what is chosen for its blanks. None if it makes no offers.
    pub fn offers(&self, verb: &Verb, chosen: &[Option<Value>]) -> Option<Vec<&'a Order>> {
        let agrees = |order: &&Order| {
            order.verb.as_ref() == Some(&verb.key)
                && chosen.iter().zip(&order.values).all(|(chosen, value)| chosen.as_ref().is_none_or(|it| it == value))
        };
        Some(self.offered?.iter().filter(agrees).collect())
    }

    /// Of the side.
    pub(crate) fn holds(&self, condition: &str) -> bool {
        let condition = Scope::of(self.design, self.design.sides()).condition(condition);
        condition.is_ok_and(|condition| self.evaluator.holds(&condition, self.side))
    }

    /// The field that pays, and how much.
    pub(crate) fn cost(&self, verb: &'a Verb, values: &[Value]) -> Option<(&'a str, i64)> {
        let cost = verb.cost.as_ref()?;
        let amount = self.design.scope_of(verb).value(&cost.amount, &Holds::Number).ok()?;
        Some((&cost.field, self.evaluator.value(&amount, self.side, values).number().max(0)))
    }

    /// What these orders cost of a field, together.
    pub fn spent<'b>(&self, field: &str, orders: impl IntoIterator<Item = &'b Order>) -> i64 {
        let cost = |order: &Order| self.cost(keyed(&self.design.verbs, order.verb.as_ref()?)?, &order.values);
        orders.into_iter().filter_map(cost).filter(|(paid_in, _)| *paid_in == field).map(|(_, amount)| amount).sum()
    }

    /// Says why a record cannot fill a blank. `earlier` are the order's values so far, and `others` the side's orders.
    fn objections<'b>(
        &'b self,
        verb: &'b Verb,
        blank: &'b Blank,
        earlier: &[Option<Value>],
        others: &'b [Order],
    ) -> impl Fn(&Record) -> Option<String> + use<'a, 'b> {
        let (design, world) = (self.design, self.world);
        let kind = if let Holds::Link(kind) = &blank.holds { design.kind(kind) } else { None };
        let condition = kind.and_then(|kind| Scope::of(design, kind).condition(&blank.only_if).ok());
        let start = design.first_place(verb).and_then(|at| world.get(earlier.get(at)?.as_ref()?.link()?));
        let reach = blank.most.zip(start).map(|(most, start)| (most, start, world.within(start.place(design), most)));
        let once = |order: &'b Order| {
            let blanks = order.verb.as_ref().and_then(|key| keyed(&design.verbs, key)).map_or(&[][..], |it| &it.blanks);
            blanks.iter().zip(&order.values).filter(|(each, _)| each.once && blank.once).map(move |(_, it)| (it, order))
        };
        let used: Vec<_> = others.iter().flat_map(once).collect();
        move |record| {
            let (name, is_own) = (&record.name, record.owner(design) == Some(self.side));
            let busy = used.iter().find(|(value, _)| value.link() == Some(record.id));
            let far =
                reach.as_ref().filter(|(.., reached)| record.place(design).is_none_or(|at| !reached.contains(&at)));
            Some(match (blank.whose, busy, far) {
                (Whose::Own, ..) if !is_own => format!("{name} is not yours."),
                (Whose::Others, ..) if is_own => format!("{name} is your own."),
                _ if condition.as_ref().is_none_or(|condition| !self.evaluator.holds(condition, record.id)) => {
                    format!("{name} does not meet the condition “{}”.", blank.only_if)
                }
                (_, Some((_, order)), _) => {
                    format!("{name} already has an order: “{}”. Cancel that first.", order.text)
                }
                (_, _, Some((most, start, _))) => {
                    format!("{name} is more than {} from {}.", count(most, "border"), start.name)
                }
                _ => return None,
            })
        }
    }

    /// The records that could fill a blank, given those that are chosen for the others.
    pub fn candidates(&self, verb: &Verb, at: usize, chosen: &[Option<Value>], others: &[Order]) -> Vec<&'a Record> {
        let blank = &verb.blanks[at];
        let Holds::Link(kind) = &blank.holds else { return Vec::new() };
        let objection = self.objections(verb, blank, chosen, others);
        let offered: Option<HashSet<RecordId>> =
            self.offers(verb, chosen).map(|offers| offers.iter().filter_map(|it| it.values[at].link()).collect());
        let is_offered = |record: &Record| offered.as_ref().is_none_or(|ids| ids.contains(&record.id));
        let records = self.world.all().filter(|it| it.kind == *kind && is_offered(it) && objection(it).is_none());
        records.map(|record| &**record).collect()
    }

    /// Whether the side may give one more such order, whatever is in its blanks.
    pub fn check_verb(&self, verb: &Verb, phase: &Phase, others: &[Order]) -> Result<(), Refusal> {
        let name = capitalized(&verb.name);
        if let Some(own) = keyed(&self.design.phases, &verb.phase).filter(|own| own.key != phase.key) {
            reject!("“{name}” belongs to the phase “{}”.", own.name);
        }
        if !self.holds(&verb.only_if) {
            reject!("You cannot give “{name}”: you do not meet its condition, “{}”.", verb.only_if);
        }
        let alike = others.iter().filter(|order| order.verb.as_ref() == Some(&verb.key)).count();
        if let Some(most) = verb.most.filter(|most| alike >= *most as usize) {
            reject!("You can give “{name}” at most {} in a phase. Cancel one first.", count(most, "time"));
        }
        let given = others.iter().filter(|order| order.verb.is_some()).count();
        if let Some(most) = phase.most_orders.filter(|most| given >= *most as usize) {
            reject!("You can give at most {} in this phase. Cancel one first.", count(most, "order"));
        }
        Ok(())
    }

    /// Why each of a side's orders does not hold, if it does not.
    pub(crate) fn faults(&self, orders: &[Order], phase: &Phase) -> Vec<Option<String>> {
        let fault = |(at, order)| self.check(order, phase, &orders[..at]).err().map(|refusal| refusal.message);
        orders.iter().enumerate().map(fault).collect()
    }

    /// `others` are the side's earlier orders in the phase.
    pub(crate) fn check(&self, order: &Order, phase: &Phase, others: &[Order]) -> Result<(), Refusal> {
        if order.verb.is_none() {
            return Ok(());
        }
        let Some(verb) = order.verb_in(self.design) else {
            reject!("This kind of order has been changed since it was given.");
        };
        self.check_verb(verb, phase, others)?;
        let chosen: Vec<_> = order.values.iter().cloned().map(Some).collect();
        for (blank, value) in verb.blanks.iter().zip(&order.values) {
            match (value, blank.most) {
                (Value::Link { link }, _) => {
                    let Some(record) = self.world.get(*link) else { reject!("What it names is no longer to be seen.") };
                    if let Some(objection) = self.objections(verb, blank, &chosen, others)(record) {
                        reject!("{objection}");
                    }
                }
                (Value::Number(number), Some(most)) if *number > most.into() => {
                    reject!("“{}” can be at most {most}.", blank.name)
                }
                _ => {}
            }
        }
        if let Some((field, amount)) = self.cost(verb, &order.values) {
            let held = self.world.get(self.side).and_then(|side| side.values.get(field)).map_or(0, Value::number);
            let left = held - self.spent(field, others);
            if amount > left.max(0) {
                let name = self.design.sides().field(field).map_or(field, |field| &field.name).to_lowercase();
                reject!("That costs {amount} {name}, and you have {left} left after your other orders.");
            }
        }
        Ok(())
    }
}
