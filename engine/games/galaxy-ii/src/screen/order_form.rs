//! An order form is a small form whose fields, read in the order of their keys, spell an order.

use galaxy_engine::kit::{fields::Form, name::Name, refusal::Refusal};

use crate::{
    battle::{Column, Formation},
    data::Technology,
    model::{Force, StandingOrder},
};

#[derive(Clone, Debug, PartialEq)]
pub struct OrderForm {
    pub parts: Vec<Part>,
    pub button: String,
    /// Sending it commits the draft up to itself.
    pub commits: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Fixed, and not shown.
    Words(String),
    Heading(&'static str),
    /// Blank counts as 0.
    Number {
        label: String,
        value: u32,
    },
    /// A new name, written after `keyword`; both are left out if it is blank.
    NewName {
        label: &'static str,
        keyword: &'static str,
    },
    /// Words and their labels; the first is the default.
    Pick {
        label: &'static str,
        options: Vec<(String, String)>,
    },
    Tick {
        label: String,
        words: String,
        is_ticked: bool,
    },
    /// Column 1 first. `is_exact` is false for proportions.
    Formation {
        label: String,
        columns: Vec<Column>,
        upgrades: Vec<Technology>,
        is_exact: bool,
    },
}

impl OrderForm {
    pub(super) fn new(button: impl Into<String>, parts: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: parts.into_iter().collect(), button: button.into(), commits: false }
    }
}

impl Part {
    pub(super) fn words(words: impl Into<String>) -> Self {
        Self::Words(words.into())
    }

    pub(super) fn number(label: impl Into<String>, value: u32) -> Self {
        Self::Number { label: label.into(), value }
    }

    pub(super) fn pick_name<'a>(label: &'static str, names: impl Iterator<Item = &'a Name>) -> Self {
        Self::Pick { label, options: names.map(|name| (name.typed(), name.to_string())).collect() }
    }

    /// It starts as the force's standing formation, or an even split.
    pub(super) fn formation(force: &Force, is_exact: bool) -> Self {
        let start = match &force.standing {
            Some(StandingOrder::Fight(proportions)) => proportions.scaled_to(force),
            _ => Formation::even(force),
        };
        let mut upgrades = force.upgrades.clone();
        upgrades.sort();
        upgrades.dedup();
        Self::Formation {
            label: format!("Formation of {}", force.name),
            columns: start.columns().to_vec(),
            upgrades,
            is_exact,
        }
    }

    /// The key of the field for the part at this place in its order form. A formation adds to it for each column.
    pub fn key(&self, place: usize) -> String {
        match self {
            Self::Number { .. } => format!("w{place:04}#"),
            Self::NewName { keyword, .. } => format!("w{place:04}:{keyword}"),
            _ => format!("w{place:04}"),
        }
    }
}

/// The lines that a sent order form spells.
pub fn order_form_lines(form: &Form) -> Result<String, Refusal> {
    let is_part =
        |key: &str| key.strip_prefix('w').is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()));
    let mut words = Vec::new();
    for (key, value) in form.iter().filter(|(key, _)| is_part(key)) {
        let typed = value.trim();
        match key.split_once(':') {
            Some(_) if typed.is_empty() => {}
            Some((_, keyword)) => words.push(format!(
                "{keyword} {}",
                Name::new(typed).map_err(|error| Refusal::unreadable(error.to_string()))?.typed()
            )),
            None if !key.ends_with('#') => words.push(value.clone()),
            None if typed.chars().all(|letter| letter.is_ascii_digit()) => {
                words.push(if typed.is_empty() { "0" } else { typed }.to_owned())
            }
            None => return Err(Refusal::unreadable(format!("“{typed}” is not a whole number."))),
        }
    }
    Ok(words.join(" "))
}
