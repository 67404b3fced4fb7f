//! A player's orders: those given, and the forms that give more.

use crate::frame::buttons::Csrf;
use std::collections::HashSet;

use galaxy_engine::kit::prose::capitalized;
use galaxy_homebrew::{
    design::{Holds, Verb},
    forms::{Control, Input, limits_in_words},
    orders::{Judge, Order, Origin},
    view::View,
    world::{RecordId, Value},
};
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::inputs::inputs;
use crate::{
    frame::{
        Html,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
};

/// The name of the field for a verb's blank.
pub fn blank_field(at: usize) -> String {
    format!("blank-{at}")
}

/// The viewer's free text, as its box holds it.
pub fn free_text(view: &View) -> String {
    let notes = view.slate.orders.iter().filter(|order| order.verb.is_none());
    notes.map(|order| order.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// An order that what has been tapped begins to fill in.
pub(super) struct Offer<'a> {
    pub verb: &'a Verb,
    chosen: Vec<Option<Value>>,
    /// What could fill its next blank.
    pub next: HashSet<RecordId>,
}

pub(super) struct Orders<'a> {
    pub view: &'a View,
    pub judge: Judge<'a>,
    /// The form that was refused, if one was.
    pub form: &'a FormState,
    /// Names the free text that this page shows.
    pub base: &'a str,
}

impl<'a> Orders<'a> {
    fn question(&self) -> String {
        self.view.open_turn().map(|turn| turn.serial.to_string()).unwrap_or_default()
    }

    /// Those that the viewer can give now.
    pub fn offers(&self, picks: &[RecordId]) -> Vec<Offer<'a>> {
        let (view, Ok(turn)) = (self.view, self.view.open_turn()) else { return Vec::new() };
        let offer = |verb: &'a Verb| {
            let (mut chosen, given) = (vec![None; verb.blanks.len()], &view.slate.orders);
            let candidates = |at, chosen: &[Option<Value>]| {
                self.judge.candidates(verb, at, chosen, given).into_iter().map(|it| it.id)
            };
            for pick in picks {
                let at = (0..chosen.len())
                    .find(|at| chosen[*at].is_none() && candidates(*at, &chosen).any(|id| id == *pick))?;
                chosen[at] = Some((*pick).into());
            }
            let mut open = (0..chosen.len())
                .filter(|at| chosen[*at].is_none() && matches!(verb.blanks[*at].holds, Holds::Link(_)));
            if open.clone().any(|at| candidates(at, &chosen).next().is_none()) {
                return None;
            }
            // Only a later blank is narrowed by an earlier one.
            let next = open.next().filter(|at| chosen[*at..].iter().all(Option::is_none));
            Some(Offer { verb, next: next.into_iter().flat_map(|at| candidates(at, &chosen)).collect(), chosen })
        };
        let verbs = view.design.verbs_in(&turn.phase.key);
        verbs
            .filter(|verb| self.judge.check_verb(verb, &turn.phase, &view.slate.orders).is_ok())
            .filter(|verb| self.judge.offers(verb, &[]).is_none_or(|offers| !offers.is_empty()))
            .filter_map(offer)
            .collect()
    }

    /// `place` tells it from the same verb's form elsewhere on the page.
    pub fn form(&self, Offer { verb, chosen, .. }: &Offer<'_>, place: &str) -> Html {
        let blank = |(at, blank): (usize, &galaxy_homebrew::design::Blank)| {
            let listed = |names: Vec<String>| {
                let first = (names.len() > 1).then(|| (String::new(), "Choose…".to_owned()));
                Control::Choice(first.into_iter().chain(names.into_iter().map(|name| (name.clone(), name))).collect())
            };
            let control = match (&blank.holds, &chosen[at]) {
                (_, Some(value)) => listed(vec![self.view.world.text(value)]),
                (Holds::Link(_), _) => {
                    let records = self.judge.candidates(verb, at, chosen, &self.view.slate.orders);
                    let mut names: Vec<String> = records.iter().map(|record| record.name.to_string()).collect();
                    names.sort();
                    listed(names)
                }
                (Holds::Choice(choices), _) => listed(choices.clone()),
                (Holds::YesNo, _) => listed(vec!["yes".to_owned(), "no".to_owned()]),
                (Holds::Number, _) => Control::Number,
                _ => Control::Line,
            };
            let hint = blank
                .most
                .filter(|_| blank.holds == Holds::Number)
                .map(|most| format!("1 to {most}."))
                .unwrap_or_default();
            Input { key: blank_field(at), label: capitalized(&blank.name), hint, control, value: String::new() }
        };
        let id = format!("{place}-{}", verb.key);
        let typed = Some(self.form).filter(|form| form.get(field::VERB) == verb.key);
        let standing = FormState::default()
            .field(format!("{id}-standing"), "Also for any turn that I miss")
            .named(field::STANDING);
        view! {
            <PostForm action=here(to::TURN) class="order">
                <Hidden name=field::VERB value=&verb.key />
                <Hidden name=field::QUESTION value=self.question() />
                <p class="hint">{limits_in_words(&self.view.design, verb)}</p>
                <div class="field-grid">
                    {inputs(&id, &verb.blanks.iter().enumerate().map(blank).collect::<Vec<_>>(), typed)}
                </div>
                <div class="actions">
                    <Submit label=format!("Give the order: {}", verb.name.to_lowercase()) />
                    {standing.checkbox()}
                </div>
            </PostForm>
        }
        .into_html()
    }

    fn button(&self, label: impl Into<String>, class: &'static str, orders: String, about: &str) -> Html {
        let fields = [(field::MOVE, orders), (field::QUESTION, self.question()), (field::ORDER, about.to_owned())];
        view! { <ButtonForm action=here(to::TURN) label=label.into() class fields /> }.into_html()
    }

    pub fn ready_button(&self) -> Html {
        let Ok(turn) = self.view.open_turn() else { return ().into_html() };
        let label = if turn.phase.in_seat_order { "End my go" } else { "I am ready" };
        match (self.view.slate.is_ready, self.view.is_unattended) {
            (true, _) => self.button("I am not ready after all", "quiet", "not ready".to_owned(), ""),
            (false, true) => self.button(label, "", "ready".to_owned(), ""),
            // It sends the free text too, which may not have been saved.
            (false, false) => view! {
                <button type="submit" form="free-text" name=field::MOVE.name() value="ready">
                    {label}
                </button>
            }
            .into_html(),
        }
    }

    fn item(&self, order: &Order, fault: Option<String>, cancel: Option<&str>) -> Html {
        let origin = match order.origin {
            Origin::Player => None,
            Origin::Standing => Some("Standing"),
            Origin::Referee => Some("Entered by the referee"),
        };
        view! {
            <li>
                <span>
                    {format!("{}. {} ", order.number, capitalized(&order.text))}
                    {origin.map(|origin| view! { <span class="tag">{origin}</span> })}
                    {fault
                        .map(|fault| view! { <span class="warning">{format!(" It no longer holds. {fault}")}</span> })}
                </span>
                {cancel
                    .map(|word| {
                        self.button(
                            format!("Cancel {}", order.number),
                            "link",
                            format!("{word} {}", order.number),
                            &order.text,
                        )
                    })}
            </li>
        }
        .into_html()
    }

    /// Those that are given, and what they leave to spend.
    pub fn list(&self) -> Html {
        let (slate, cancel) = (&self.view.slate, self.view.open_turn().ok().map(|_| "cancel"));
        let items = slate.orders.iter().zip(self.view.faults()).map(|(order, fault)| self.item(order, fault, cancel));
        let left = self.view.design.sides().fields.iter().filter_map(|field| {
            let spent = Some(self.judge.spent(&field.key, &slate.orders)).filter(|spent| *spent > 0)?;
            let held = self.view.world.get(self.judge.side)?.values.get(&field.key)?.number();
            Some(format!("They cost {spent} of your {held} {}. ", field.name.to_lowercase()))
        });
        let none = match slate.standing.is_empty() {
            true => "You have given no order.",
            false => {
                "You have given no order. Unless you do, or say that you are ready, your standing orders will be used."
            }
        };
        view! {
            <ul class="rows">{items.collect_view()}</ul>
            <p class="muted">{if slate.orders.is_empty() { none.to_owned() } else { left.collect() }}</p>
        }
        .into_html()
    }

    pub fn by_verb(&self) -> Html {
        let fold = |offer: &Offer<'_>| {
            view! {
                <details class="spaced" open=self.form.get(field::VERB) == offer.verb.key>
                    <summary>{capitalized(offer.verb.usage())}</summary>
                    {self.form(offer, "verb")}
                </details>
            }
        };
        self.offers(&[]).iter().map(fold).collect_view().into_html()
    }

    /// Boxes in which more than a word is typed.
    pub fn writing(&self) -> Html {
        let (view, mut form) = (self.view, self.form.clone());
        let is_refused = form.has(field::NOTES);
        form.set_if_missing(field::NOTES, free_text(view));
        let hint = match view.is_open {
            true => "Anything that the orders above cannot say. Everyone reads it when orders close.",
            false => "Anything that the orders above cannot say. Only the game master reads it.",
        };
        let notes = ((view.open_turn().is_ok() && !view.is_unattended) || is_refused).then(|| {
            let text = form.field(field::NOTES, "Your words to the referee").hint(hint).textarea(4);
            view! {
                <details class="spaced" open=!form.get(field::NOTES).is_empty() || view.design.verbs.is_empty()>
                    <summary>"Free text"</summary>
                    <form method="post" action=here(to::TURN) id="free-text">
                        <Csrf />
                        <Hidden name=field::QUESTION value=self.question() />
                        <Hidden name=field::BASE value=self.base />
                        {text}
                        <Submit label="Save the text" />
                    </form>
                </details>
            }
        });
        let usage: Vec<String> = view.design.verbs.iter().map(Verb::usage).collect();
        let note = if view.is_unattended { "" } else { "note ‹text›; " };
        let words = format!("{note}cancel ‹number›; standing ‹order›; roll 2d6 for ‹what›; ready.");
        let is_typing = form.has(field::ORDERS);
        view! {
            {notes}
            <details class="spaced" open=is_typing>
                <summary>"Type orders"</summary>
                <PostForm action=here(to::TURN)>
                    <Hidden name=field::QUESTION value=self.question() />
                    {form
                        .field(field::ORDERS, "Orders, one to a line")
                        .hint([usage, vec![words]].concat().join("; "))
                        .textarea(4)}
                    <Submit label="Give these orders" />
                </PostForm>
            </details>
        }
        .into_html()
    }

    /// Standing orders, dice, and leaving.
    pub fn others(&self) -> Html {
        let standing = &self.view.slate.standing;
        let resign = [(field::MOVE, "resign".to_owned()), (field::SURE, "yes".to_owned())];
        view! {
            <details class="spaced" open=!standing.is_empty()>
                <summary>"Standing orders"</summary>
                <p class="hint">
                    "They are given for you in any phase that you let pass. To add one, tick “Also for any turn that I miss” beside an order."
                </p>
                <ul class="rows">
                    {standing.iter().map(|it| self.item(it, None, Some("cancel standing"))).collect_view()}
                </ul>
            </details>
            <details class="spaced" open=self.form.has(field::DICE)>
                <summary>"Roll dice"</summary>
                <PostForm action=here(to::TURN)>
                    <div class="field-grid">
                        {self.form.field(field::LABEL, "What it is for").required().input("text", "off")}
                        {self.form.field(field::DICE, "Dice").or_value("2d6").required().input("text", "off")}
                    </div>
                    <p class="hint">"A roll cannot be taken back. A secret one is in the record when the game ends."</p>
                    <div class="actions">
                        <Submit label="Roll" />
                        {(!self.view.is_open && !self.view.is_unattended)
                            .then(|| self.form.field(field::PRIVATE, "Show only the game master").checkbox())}
                    </div>
                </PostForm>
            </details>
            <Guarded
                label="Resign"
                warning="You leave the game for good. To take a break, ask for a stand-in under “Your seat”."
            >
                <ButtonForm action=here(to::TURN) label="Leave the game for good" class="danger" fields=resign />
            </Guarded>
        }
        .into_html()
    }
}
