//! The forms in which a game is made and refereed. They are described here and read here, so that a page can show any
//! of them without knowing it, and the log can hold one as it was typed.

mod editing;
mod merging;
mod outline;
mod parts;
mod tools;

use std::fmt::Display;

use galaxy_engine::kit::{fields::Form, refusal::Refusal, seat::Seat};

pub(crate) use self::{editing::routine_in, outline::change_in_words};
pub use self::{
    merging::{base_of, merged},
    outline::{Entry, limits_in_words},
    parts::{Part, What},
    tools::Tool,
};
use crate::{limits::short_text, rows::whole_number};

/// Values and their labels.
pub type Choices = Vec<(String, String)>;

#[derive(Clone, Debug)]
pub struct Input {
    pub key: String,
    pub label: String,
    pub hint: String,
    pub control: Control,
    pub value: String,
}

#[derive(Clone, Debug)]
pub enum Control {
    Line,
    Number,
    Text,
    Tick,
    Choice(Choices),
    /// Ticks under one heading.
    Ticks(Vec<Input>),
}

impl Input {
    fn new(key: &str, label: &str, control: Control, value: impl ToString) -> Self {
        Self { key: key.to_owned(), label: label.to_owned(), hint: String::new(), control, value: value.to_string() }
    }

    fn line(key: &str, label: &str, value: &str) -> Self {
        Self::new(key, label, Control::Line, value)
    }

    fn number(key: &str, label: &str, value: Option<impl ToString>) -> Self {
        Self::new(key, label, Control::Number, value.map(|number| number.to_string()).unwrap_or_default())
    }

    fn tick(key: &str, label: &str, is_ticked: bool) -> Self {
        Self::new(key, label, Control::Tick, if is_ticked { "yes" } else { "" })
    }

    fn choice(
        key: &str,
        label: &str,
        choices: impl IntoIterator<Item = (impl ToString, impl ToString)>,
        value: impl ToString,
    ) -> Self {
        let choices = choices.into_iter().map(|(value, label)| (value.to_string(), label.to_string()));
        Self::new(key, label, Control::Choice(choices.collect()), value)
    }

    fn hint(self, hint: &str) -> Self {
        Self { hint: hint.to_owned(), ..self }
    }
}

/// `choices`, after one that has no value.
fn or_none(none: &str, choices: impl IntoIterator<Item = (String, String)>) -> Choices {
    [(String::new(), none.to_owned())].into_iter().chain(choices).collect()
}

/// A form as it was sent. Its constants name the fields that a page supplies for itself.
#[derive(Clone, Copy)]
pub struct Typed<'a>(pub(crate) &'a Form);

impl Typed<'_> {
    /// The desk's, as the page was made.
    pub const VERSION: &'static str = "version";
    /// The key of the order that the form stands beside.
    pub const ORDER: &'static str = "order";
    pub const KIND: &'static str = "kind";
    pub const RECORD: &'static str = "record";
    pub const STEP: &'static str = "step";
    /// A part's values, or the grid's cells by row, as they were shown. It is JSON.
    pub const BASE: &'static str = "base";
    pub const ROWS: &'static str = "rows";
    pub const EVERYONE: &'static str = "everyone";
    pub const ENDS: &'static str = "ends";

    pub fn cell(row: &str, column: &str) -> String {
        format!("cell-{row}-{column}")
    }

    pub fn deletion(row: &str) -> String {
        format!("delete-{row}")
    }

    pub fn reader(side: &impl Display) -> String {
        format!("reader-{side}")
    }

    pub fn winner(seat: Seat) -> String {
        format!("winner-{}", seat.0)
    }
}

impl<'a> Typed<'a> {
    pub(crate) fn text(self, key: &str) -> &'a str {
        self.0.get(key).map_or("", |typed| typed.trim())
    }

    pub(crate) fn is_ticked(self, key: &str) -> bool {
        !self.text(key).is_empty()
    }

    pub(crate) fn required(self, key: &str, label: &str) -> Result<String, Refusal> {
        if self.text(key).is_empty() {
            reject!("Fill in “{label}”.");
        }
        short_text(self.text(key))
    }

    pub(crate) fn number(self, key: &str, label: &str, least: i64, most: i64) -> Result<i64, Refusal> {
        whole_number(&self.required(key, label)?, least, most)
            .map_err(|it| Refusal::unreadable(format!("{label}: {it}")))
    }

    fn limit(self, key: &str, label: &str) -> Result<Option<u32>, Refusal> {
        let most = galaxy_engine::kit::phrase::MAX_NUMBER.into();
        self.is_ticked(key).then(|| self.number(key, label, 0, most).map(|number| number as u32)).transpose()
    }
}
