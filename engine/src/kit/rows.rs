//! The things that an edition can add, change or remove, described so that the site can show and check their forms.
//!
//! They are kept among its settings, a cell to a key: `government.Theocracy.combat`.

use std::ops::RangeInclusive;

use super::{
    fields::Form,
    lookup::{hint, stem},
    name::tidy,
};

/// The cell that every added row has, so that a misspelt standard name adds nothing.
pub const ADDED: &str = "added";
pub const REMOVED: &str = "removed";
/// What a fault in a row's name is filed under.
pub const NAME: &str = "name";
pub const ON: &str = "on";
const MAX_TEXT_CHARS: usize = 300;

/// All the rows of one kind, as an edition has them.
#[derive(Clone, Debug)]
pub struct RowSet {
    pub key: &'static str,
    pub title: &'static str,
    /// "a government"
    pub one: &'static str,
    pub rule: &'static str,
    /// What a comparison says of a row that has gone.
    pub once_removed: &'static str,
    pub rows: Vec<Row>,
    /// What a new row starts as.
    pub blank: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    /// What it does.
    pub words: String,
    pub cells: Vec<Cell>,
    pub is_added: bool,
    pub is_changed: bool,
    pub is_removed: bool,
    pub can_be_removed: bool,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub key: &'static str,
    pub group: &'static str,
    pub label: String,
    pub kind: CellKind,
    pub value: String,
    /// The value in the standard row, or in a blank one.
    pub standard: String,
}

#[derive(Clone, Debug)]
pub enum CellKind {
    Number(RangeInclusive<i32>),
    /// `on` or `off`.
    Flag,
    Choice(Vec<String>),
    Text,
}

pub fn key(kind: &str, name: &str, cell: &str) -> String {
    format!("{kind}.{name}.{cell}")
}

/// The kind, name and cell of a row's key. None for any other setting's.
pub fn parts(key: &str) -> Option<[&str; 3]> {
    let (kind, rest) = key.split_once('.')?;
    let (name, cell) = rest.rsplit_once('.').unwrap_or((rest, ""));
    Some([kind, name, cell])
}

/// One row's cells in these settings.
pub fn cells_of<'a>(settings: &'a Form, kind: &str, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let start = key(kind, name, "");
    settings.range(start.clone()..).map_while(move |(key, value)| Some((key.strip_prefix(&start)?, value.as_str())))
}

impl Cell {
    /// The standard value if nothing was typed.
    pub fn clean(&self, typed: &str) -> Result<String, String> {
        let typed = tidy(typed);
        match &self.kind {
            _ if typed.is_empty() => Ok(self.standard.clone()),
            CellKind::Number(range) => super::numeric_settings::whole_number(&typed, range).map(|it| it.to_string()),
            CellKind::Flag => match typed.to_lowercase().as_str() {
                "on" | "yes" | "true" => Ok(ON.to_owned()),
                "off" | "no" | "false" => Ok("off".to_owned()),
                _ => Err(format!("“{typed}” is not on or off.")),
            },
            CellKind::Choice(choices) => choices.iter().find(|it| stem(it) == stem(&typed)).cloned().ok_or_else(|| {
                let choices: Vec<&str> = choices.iter().map(String::as_str).collect();
                format!("“{typed}” is not among the choices.{}", hint(&typed, &choices))
            }),
            CellKind::Text => match typed.chars().count() {
                ..=MAX_TEXT_CHARS => Ok(typed),
                length => Err(format!("It can have at most {MAX_TEXT_CHARS} characters; this has {length}.")),
            },
        }
    }
}
