//! Answering orders, writing results, revealing records, and taking a step back.

use std::{collections::HashSet, sync::Arc};

use galaxy_engine::kit::{prose::capitalized, refusal::Refusal};

use super::{Done, Referee, step};
use crate::{
    design::{OWNER, Visibility, keyed},
    events::Event,
    forms::Typed,
    formula::{Evaluator, Scope},
    orders::{Judge, Order},
    sight::Viewer,
    state::{Readers, Reveal, Step},
    world::{RecordId, Value},
};

impl Referee<'_> {
    fn closed_order(&self, key: &str) -> Result<Order, Refusal> {
        let turn = self.turn()?;
        let has_gone = |order: &&Arc<Order>| {
            turn.is_closed || (turn.phase.in_seat_order && self.state.shown_orders().contains(order))
        };
        match self.state.orders.iter().filter(|order| order.key() == key).find(has_gone) {
            Some(_) if self.state.is_settled(key) => {
                reject!("That order has been answered. Undo the answer to give another.")
            }
            Some(order) => Ok((**order).clone()),
            None => reject!("An order can be answered once orders are closed, since until then it can change."),
        }
    }

    pub(super) fn answering(&self, order: &Order, deed: &str, result: &str) -> Step {
        Step {
            label: format!("{deed} “{}” of {}", order.text, self.state.world.name_of(order.side)),
            results: vec![(Readers::Sides(vec![order.side]), format!("“{}”: {result}", capitalized(&order.text)))],
            beside: Some(order.key()),
            settles: Some(order.key()),
            ..Step::default()
        }
    }

    pub(super) fn answer(&mut self, form: Typed<'_>) -> Done {
        let (order, result) = (self.closed_order(form.text(Typed::ORDER))?, form.required("result", "Result")?);
        let mut step = self.answering(&order, "Answers", &result);
        if form.is_ticked(Typed::EVERYONE) {
            step.results.push((Readers::Everyone, result.clone()));
        }
        step.label += &if self.is_restricted() { ".".to_owned() } else { format!(": {result}") };
        if form.is_ticked("carry_out") { self.take_effect(&order, step) } else { self.work(step) }
    }

    /// One order or, if none is named, all that are unanswered, sound and in no clash.
    pub(super) fn carry_out(&mut self, form: Typed<'_>) -> Done {
        let named = form.text(Typed::ORDER);
        let mut dockets = self.state.dockets(self.access);
        dockets.retain(|it| if named.is_empty() { it.is_plain() } else { it.order.key() == named && it.has_effects });
        if dockets.is_empty() {
            reject!("No such order is left that can be carried out by itself.");
        }
        for docket in dockets {
            let order = self.closed_order(&docket.order.key())?;
            // An order before it may have emptied the purse.
            if named.is_empty() && self.state.shortfall(&order, self.access).is_some() {
                continue;
            }
            let step = self.answering(&order, "Carries out", "done.");
            self.take_effect(&order, Step { label: step.label + ".", ..step })?;
        }
        Ok(())
    }

    /// Pays an order's cost, and makes its verb's changes.
    fn take_effect(&mut self, order: &Order, mut step: Step) -> Done {
        let design = Arc::clone(&self.state.design);
        let Some(verb) = order.verb.as_ref().and_then(|key| keyed(&design.verbs, key)) else { return self.work(step) };
        if order.verb_in(&design).is_none() || !order.names_only_what_is_in(&self.state.draft) {
            if !self.is_restricted() {
                reject!(
                    "“{}” names something that is gone, or its verb has changed. Write its result instead.",
                    order.text
                );
            }
            step.results = self.answering(order, "", "what it names is gone, so it has no effect.").results;
            return self.work(step);
        }
        if let Some(shortfall) = self.state.shortfall(order, self.access) {
            reject!("“{}” cannot be paid for. {shortfall} Answer it without carrying it out.", order.text);
        }
        verb.effects.iter().try_for_each(|effect| self.check_owners_are_free(&effect.field))?;
        let (draft, seen) = (Arc::clone(&self.state.draft), self.state.seen_by(Viewer::Side(order.side)));
        let cost = Judge::new(&design, &seen, order.side).cost(verb, &order.values);
        let changes = order.changes(&design, verb, &draft, &Evaluator::of_truth(&design, &draft), cost)?;
        drop(draft);
        self.work(Step { changes, ..step })
    }

    fn some_readers(&self, form: Typed<'_>) -> Result<Readers, Refusal> {
        match self.readers(form) {
            Readers::Sides(sides) if sides.is_empty() => reject!("Tick who is to learn of it."),
            readers => Ok(readers),
        }
    }

    pub(super) fn tell(&mut self, form: Typed<'_>) -> Done {
        let (readers, result) = (self.some_readers(form)?, form.required("result", "Result")?);
        let label = match self.is_restricted() {
            true => format!("Writes a result for {}.", self.name_readers(&readers)),
            false => format!("Tells {}: {result}", self.name_readers(&readers)),
        };
        self.work(Step { results: vec![(readers, result)], ..step(form, label) })
    }

    pub(super) fn reveal(&mut self, form: Typed<'_>) -> Done {
        let (to, design) = (self.some_readers(form)?, Arc::clone(&self.state.design));
        let (kind, field) = form.text("what").split_once('.').unwrap_or((form.text("what"), ""));
        let kind = design.known_kind(kind)?;
        if !form.is_ticked("names") && !form.is_ticked("only_if") {
            reject!("Say which {} to reveal. For every one, type “all”.", kind.plural.to_lowercase());
        }
        let filter = Scope::of(&design, kind).condition(form.text("only_if"))?;
        if self.is_restricted() && filter.secrecy == Visibility::GameMaster {
            reject!("With open orders, what is revealed cannot be chosen by another’s secret.");
        }
        let (records, which) = self.chosen(kind, form.text("names"), &filter, form.text("only_if"))?;
        if records.is_empty() && !self.is_restricted() {
            reject!("That fits no {}, so nothing would be revealed.", kind.name.to_lowercase());
        }
        let field = kind.field(field);
        let part = field.map(|field| format!("the {} of ", field.name.to_lowercase())).unwrap_or_default();
        let label = format!("Reveals {part}{which} to {}.", self.name_readers(&to));
        self.work(Step {
            reveal: Some(Reveal { records, field: field.map(|it| it.key.clone()), to }),
            ..step(form, label)
        })
    }

    pub(super) fn undo(&mut self, form: Typed<'_>) -> Done {
        let Some(at) = self.state.work.iter().position(|step| step.number.to_string() == form.text(Typed::STEP)) else {
            reject!("That step has been undone or published already.");
        };
        let (undone, later) = (Arc::clone(&self.state.work[at]), &self.state.work[at + 1..]);
        if self.state.is_draw(&undone) {
            reject!("A draw cannot be taken back. To return a card, clear its {OWNER}.");
        }
        let touched: HashSet<RecordId> = undone.changes.ids().collect();
        let is_new = |id: RecordId| touched.contains(&id) && self.state.world.get(id).is_none();
        let builds_on_it = |step: &&Arc<Step>| match self.is_restricted() {
            // Whether two steps touch one secret record is itself a secret.
            true => step.roll.is_none() || self.state.is_draw(step),
            false => {
                let mut links =
                    step.changes.put.iter().flat_map(|record| record.values.values().filter_map(Value::link));
                let mut removed = step.changes.removed.iter();
                let is_linked = |id: &RecordId| {
                    touched
                        .iter()
                        .filter_map(|it| self.state.world.get(*it))
                        .any(|it| it.values.values().any(|to| to.link() == Some(*id)))
                };
                step.changes.ids().any(|id| touched.contains(&id)) || links.any(is_new) || removed.any(is_linked)
            }
        };
        if let Some(blocker) = later.iter().rfind(builds_on_it).filter(|_| undone.roll.is_none()) {
            let label = if self.is_restricted() && !blocker.is_logged { "" } else { &blocker.label };
            let way = if self.state.is_draw(blocker) {
                "a draw cannot be undone, so change it by hand"
            } else {
                "undo that first"
            };
            reject!("A later step builds on it, and {way}. {label}");
        }
        self.record(Event::Undone(undone.number));
        if self.is_restricted() && self.has_started() {
            self.log(format!(
                "The referee takes back: {}",
                if undone.is_logged { &undone.label } else { "work done in secret." }
            ));
        }
        Ok(())
    }
}
