//! Moves as forms: the start of an order, and the blanks that finish it.

use serde::Serialize;

use super::{
    Tabletop, View,
    parsed::{quoted, typed},
};
use crate::kit::{
    fields::Form,
    name::Name,
    prose::capitalized,
    sheet::{self, Column},
};

/// Moves in this group are what the game waits for, and stand unfolded.
pub const NOW: &str = "Your move";
pub const DECLARE: &str = "Declare an effect";
pub const UNDO: &str = "Undo";
pub const LEAVE: &str = "Leave or end the game";
/// No move has more.
const MOST_BLANKS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    /// As it stands in an order.
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into() }
    }

    /// One that is written as it is shown.
    pub fn word(word: impl std::fmt::Display) -> Self {
        Self::new(word.to_string(), capitalized(word))
    }

    pub fn named(name: &Name, label: impl Into<String>) -> Self {
        Self::new(typed(name), label)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    One(Vec<Choice>),
    Many(Vec<Choice>),
    /// With the number that stands in it at first.
    Number(Option<i32>),
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Blank {
    pub label: String,
    /// Written before its value, and left out with it if it is empty.
    pub lead: String,
    pub entry: Entry,
    /// The text that stands in it at first.
    #[serde(skip)]
    pub suggestion: String,
}

impl Blank {
    pub(super) fn for_column(column: &Column) -> Self {
        let words = |words: &[&str]| words.iter().map(Choice::word).collect::<Vec<_>>();
        let or_none = |choices: Vec<Choice>| Entry::One([vec![Choice::new("", "Not given")], choices].concat());
        let entry = match column.kind {
            sheet::Kind::Number(..) => Entry::Number(None),
            sheet::Kind::YesNo => or_none(words(&["yes", "no"])),
            sheet::Kind::Word(each) => or_none(words(each)),
            sheet::Kind::Words(each) => Entry::Many(words(each)),
            sheet::Kind::Name | sheet::Kind::Names | sheet::Kind::Text | sheet::Kind::Effect(_) => Entry::Text,
        };
        let label = column.name.replace('_', " ");
        Self { lead: format!(", {label}"), label: capitalized(label), entry, suggestion: String::new() }
    }

    /// What it holds if nobody touches it; for a text, what somebody might type.
    fn first_value(&self) -> String {
        match &self.entry {
            Entry::One(choices) => choices.first().map(|choice| choice.value.clone()).unwrap_or_default(),
            Entry::Number(Some(number)) => number.to_string(),
            Entry::Many(_) | Entry::Number(None) => String::new(),
            Entry::Text => "reason".to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Move {
    pub group: &'static str,
    /// On its button.
    pub label: String,
    pub order: String,
    pub blanks: Vec<Blank>,
    /// It is legal only once the player has filled it in, so its game has judged whether to offer it.
    #[serde(skip)]
    pub is_vouched_for: bool,
    /// Its form is refused with nothing ticked, which is far likelier a slip than a wish.
    #[serde(skip)]
    pub needs_a_tick: bool,
    /// One slip of the thumb must not make it.
    pub needs_confirmation: bool,
    /// The blanks from this one on are seldom needed, and are folded away.
    pub rare_from: Option<usize>,
    /// The card or place to tap for it, as an order names that. Without one, its first list holds them.
    #[serde(skip)]
    pub about: Option<String>,
    /// A blank, and the value with which the choices are tried, where that allows more than its first.
    #[serde(skip)]
    pub trial: Option<(usize, String)>,
}

impl Move {
    pub fn new(group: &'static str, label: impl Into<String>, order: impl Into<String>) -> Self {
        Self {
            group,
            label: label.into(),
            order: order.into(),
            blanks: Vec::new(),
            is_vouched_for: false,
            needs_a_tick: false,
            needs_confirmation: false,
            rare_from: None,
            about: None,
            trial: None,
        }
    }

    fn with(mut self, label: &str, lead: &str, entry: Entry) -> Self {
        self.blanks.push(Blank { label: label.to_owned(), lead: lead.to_owned(), entry, suggestion: String::new() });
        self
    }

    pub fn one(self, label: &str, lead: &str, choices: impl IntoIterator<Item = Choice>) -> Self {
        let mut unique: Vec<Choice> = Vec::new();
        for choice in choices {
            if !unique.contains(&choice) {
                unique.push(choice);
            }
        }
        self.with(label, lead, Entry::One(unique))
    }

    pub fn many(self, label: &str, lead: &str, choices: impl IntoIterator<Item = Choice>) -> Self {
        self.with(label, lead, Entry::Many(choices.into_iter().collect()))
    }

    pub fn some(self, label: &str, lead: &str, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self { needs_a_tick: true, ..self.many(label, lead, choices) }
    }

    pub fn number(self, label: &str, lead: &str, first: impl Into<Option<i32>>) -> Self {
        self.with(label, lead, Entry::Number(first.into()))
    }

    pub fn text(self, label: &str, lead: &str) -> Self {
        self.with(label, lead, Entry::Text)
    }

    pub fn because(self) -> Self {
        self.text("Card or reason", "because")
    }

    /// Fills in the reason, if the move asks for one.
    pub fn likely_because(mut self, reason: &str) -> Self {
        self.blanks
            .iter_mut()
            .filter(|blank| blank.lead == "because")
            .for_each(|blank| reason.clone_into(&mut blank.suggestion));
        self
    }

    pub fn and(mut self, blanks: Vec<Blank>) -> Self {
        self.blanks.extend(blanks);
        self
    }

    pub fn judged_with(self, label: &str, value: i32) -> Self {
        let at = self.blanks.iter().position(|blank| blank.label == label);
        Self { trial: at.map(|at| (at, value.to_string())), ..self }
    }

    pub fn about(self, card: Option<&Name>) -> Self {
        Self { about: card.map(typed), ..self }
    }

    /// The move for one card or place, if it can be made for that.
    pub fn for_subject(&self, subject: &str) -> Option<Self> {
        if self.about.as_deref() == Some(subject) {
            return Some(self.clone());
        }
        let (Blank { lead, entry: Entry::One(choices), .. }, rest) = self.blanks.split_first()? else { return None };
        let choice = choices.iter().find(|choice| choice.value == subject && self.about.is_none())?;
        let order = join(&self.order, [(lead.as_str(), choice.value.clone())].into_iter());
        Some(Self {
            label: format!("{}: {}", self.label, choice.label),
            order,
            blanks: rest.to_vec(),
            rare_from: self.rare_from.map(|from| from.saturating_sub(1)),
            ..self.clone()
        })
    }

    pub fn vouched(self) -> Self {
        Self { is_vouched_for: true, ..self }
    }

    pub fn grave(self) -> Self {
        Self { needs_confirmation: true, ..self }
    }

    pub fn rarely(self) -> Self {
        Self { rare_from: Some(self.blanks.len()), ..self }
    }

    pub fn filled(&self, values: &[String]) -> String {
        let parts = self.blanks.iter().zip(values).map(|(blank, value)| (blank.lead.as_str(), value.clone()));
        join(&self.order, parts)
    }

    pub(super) fn without_rare_blanks(mut self) -> Self {
        self.blanks.truncate(self.rare_from.take().unwrap_or(usize::MAX));
        self
    }

    pub(super) fn first_values(&self) -> Vec<String> {
        let is_rare_text =
            |at: usize, blank: &Blank| blank.entry == Entry::Text && self.rare_from.is_some_and(|from| at >= from);
        self.blanks
            .iter()
            .enumerate()
            .map(|(at, blank)| if is_rare_text(at, blank) { String::new() } else { blank.first_value() })
            .collect()
    }

    /// As it is if nobody touches its blanks.
    pub fn as_offered(&self) -> String {
        self.filled(&self.first_values())
    }

    /// The move with only those choices that can be legal, in its first list and then its second; none if it has none.
    fn narrowed<G: Tabletop>(mut self, view: &View<G>) -> Option<Self> {
        let mut values = self.first_values();
        self.trial.iter().for_each(|(at, value)| values[*at].clone_from(value));
        let lists = self.blanks.iter().enumerate().filter_map(|(at, blank)| match &blank.entry {
            Entry::One(choices) => Some((at, choices.clone())),
            _ => None,
        });
        let lists: Vec<(usize, Vec<Choice>)> = lists.take(2).collect();
        if self.is_vouched_for || lists.is_empty() {
            let has_choices = lists.iter().all(|(_, choices)| !choices.is_empty());
            return (has_choices && (self.is_vouched_for || view.judge(&self.as_offered()).is_ok())).then_some(self);
        }
        for (turn, (at, choices)) in lists.iter().enumerate() {
            let mut is_legal = |choice: &Choice| {
                values[*at].clone_from(&choice.value);
                let Some((other, partners)) = lists.get(1 - turn) else {
                    return view.judge(&self.filled(&values)).is_ok();
                };
                partners.iter().any(|partner| {
                    values[*other].clone_from(&partner.value);
                    view.judge(&self.filled(&values)).is_ok()
                })
            };
            let legal: Vec<Choice> = choices.iter().filter(|choice| is_legal(choice)).cloned().collect();
            legal.first()?;
            self.blanks[*at].entry = Entry::One(legal);
        }
        Some(self)
    }
}

fn join<'a>(order: &str, parts: impl Iterator<Item = (&'a str, String)>) -> String {
    let mut line = order.to_owned();
    for (lead, value) in parts.filter(|(_, value)| !value.is_empty()) {
        // After "describe X with", the first value needs no comma.
        let lead = if line.ends_with(" with") { lead.trim_start_matches(", ") } else { lead };
        for word in [lead, &value].into_iter().filter(|word| !word.is_empty()) {
            line += if word.starts_with([',', ':']) { "" } else { " " };
            line += word;
        }
    }
    line
}

pub fn has_a_tick(form: &Form) -> bool {
    form.keys().any(|key| key.strip_prefix("value-").is_some_and(|rest| rest.contains('-')))
}

/// The order that a move's form spells. Blank `n` is `lead-n` with `value-n`, `text-n`, or a `value-n-m` for each tick.
pub fn order_in(form: &Form) -> String {
    let get = |key: String| form.get(&key).map_or("", |value| value.trim());
    let value = |at: usize| {
        let prefix = format!("value-{at}-");
        let ticked: Vec<&str> =
            form.iter().filter(|(key, _)| key.starts_with(&prefix)).map(|(_, value)| &**value).collect();
        match get(format!("text-{at}")) {
            "" if ticked.is_empty() => get(format!("value-{at}")).to_owned(),
            "" => ticked.join(", "),
            text => quoted(text),
        }
    };
    join(get("order".to_owned()), (0..MOST_BLANKS).map(|at| (get(format!("lead-{at}")), value(at)))).replace('\n', " ")
}

impl<G: Tabletop> View<G> {
    /// What the game or a card might be waiting for, legal or not.
    pub(super) fn awaited_candidates(&self) -> Vec<Move> {
        let own = if self.resolutions().is_empty() { G::moves(self) } else { Vec::new() };
        [own, self.moves_for_cards()].concat()
    }

    pub(super) fn awaited_moves(&self) -> Vec<Move> {
        self.awaited_candidates().into_iter().filter_map(|each| each.narrowed(self)).collect()
    }

    /// Every move that the game or the kit might offer, legal or not.
    pub fn candidates(&self) -> Vec<Move> {
        if self.winners.is_some() {
            return Vec::new();
        }
        let owed = self.resolutions().iter().chain(&self.company.ledger.debts).find(|card| card.owed.is_some());
        let others = G::other_moves(self).into_iter();
        let others = others.map(|offer| owed.iter().fold(offer, |offer, card| offer.likely_because(&card.source)));
        let mut moves: Vec<Move> = self.awaited_candidates().into_iter().chain(others).collect();
        if let Some(request) = &self.company.undo_request {
            let no = if request.by == self.who { "Withdraw your request" } else { "Do not undo it" };
            moves.extend([Move::new(NOW, "Agree to the undo", "agree"), Move::new(NOW, no, "object")]);
        } else if self.company.proposal.is_some() {
            moves.extend([
                Move::new(NOW, "Second the declaration", "second").grave(),
                Move::new(NOW, "Object to it", "object"),
            ]);
        }
        let undo = self.undo.as_ref().map(|undo| if undo.later_moves == 0 { "Undo" } else { "Ask to undo" });
        moves.extend(undo.map(|label| Move::new(UNDO, label, "undo")));
        moves.push(Move::new(NOW, "I am back", "back"));
        moves.extend([
            Move::new(DECLARE, "Declare", "declare").text("Anything else, in your own words", ""),
            Move::new(LEAVE, "Vote to call the game off", "vote draw"),
            Move::new(LEAVE, "Take back your vote", "vote continue"),
            Move::new(LEAVE, "Resign", "resign").grave(),
        ]);
        moves
    }

    /// The legal moves.
    pub fn moves(&self) -> Vec<Move> {
        let is_barred = self.is_paused || self.who.is_some_and(|seat| self.company.gone.contains(&seat));
        let ahead = if is_barred || self.winners.is_some() { Vec::new() } else { self.moves_ahead() };
        let candidates = self.candidates().into_iter().chain(ahead).filter(|each| !(is_barred && each.is_vouched_for));
        candidates.filter_map(|each| each.narrowed(self)).collect()
    }

    /// The first legal move of those that the game waits for, as it is offered.
    pub fn first_move(&self) -> Option<String> {
        let awaited = G::moves(self).into_iter().filter(|each| each.group == NOW);
        awaited.filter_map(|each| each.narrowed(self)).map(|each| each.as_offered()).next()
    }

    pub fn players(&self) -> Vec<Choice> {
        self.company.names.iter().map(|name| Choice::named(name, name.as_str())).collect()
    }
}
