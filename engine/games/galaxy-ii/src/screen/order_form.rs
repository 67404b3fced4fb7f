//! An order form is a small form whose fields, read in the order of their keys, spell an order.

use galaxy_engine::kit::{fields::Form, name::Name, refusal::Refusal};

use crate::{
    View,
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
        upgrades: Vec<Upgrade>,
        /// How columns fight.
        hint: String,
        is_exact: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Upgrade {
    pub technology: Technology,
    /// One serves one column (G2-R12).
    pub copies: usize,
    pub effect: String,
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

    /// It starts as the force's standing formation, or an even split.
    pub(super) fn formation(view: &View, force: &Force, is_exact: bool) -> Self {
        let start = match &force.standing {
            Some(StandingOrder::Fight(proportions)) => proportions.scaled_to(force),
            _ => Formation::even(force),
        };
        let (numbers, mut upgrades) = (&view.options.numbers, Vec::<Upgrade>::new());
        for &technology in &force.upgrades {
            match upgrades.iter_mut().find(|each| each.technology == technology) {
                Some(upgrade) => upgrade.copies += 1,
                None => upgrades.push(Upgrade { technology, copies: 1, effect: numbers.effect(technology) }),
            }
        }
        let hint = match start.columns().len() {
            1 => "It fights in one column. Each better drive or transport adds another.".to_owned(),
            _ => format!(
                "Columns fight from the outside in, each against the enemy’s of the same number. One that wins adds \
                 {} to the next towards the centre.",
                numbers.flank_bonus()
            ),
        };
        Self::Formation {
            label: format!("Formation of {}", force.name),
            columns: start.columns().to_vec(),
            upgrades,
            hint,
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
