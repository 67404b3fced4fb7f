//! Forms that a ruleset describes and reads, so that the site can show them without knowing the game.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{lookup::stem, name::Name, prose::list, refusal::Refusal};

/// What was typed, by field key.
pub type Form = BTreeMap<String, String>;

#[derive(Clone, Debug)]
pub struct Field {
    pub key: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub rule: Option<&'static str>,
    pub kind: FieldKind,
}

#[derive(Clone, Debug)]
pub enum FieldKind {
    Name {
        required: bool,
    },
    Number {
        range: RangeInclusive<u32>,
        default: u32,
    },
    /// Values and their labels; the first is the default.
    Choice(&'static [(&'static str, &'static str)]),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct FieldError {
    pub key: &'static str,
    pub message: String,
}

impl Field {
    pub const fn number(
        key: &'static str,
        label: &'static str,
        hint: &'static str,
        rule: Option<&'static str>,
        range: RangeInclusive<u32>,
        default: u32,
    ) -> Self {
        Self { key, label, hint, rule, kind: FieldKind::Number { range, default } }
    }

    pub const fn choice(
        key: &'static str,
        label: &'static str,
        hint: &'static str,
        rule: Option<&'static str>,
        choices: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { key, label, hint, rule, kind: FieldKind::Choice(choices) }
    }

    pub fn default_value(&self) -> String {
        match &self.kind {
            FieldKind::Name { .. } => String::new(),
            FieldKind::Number { default, .. } => default.to_string(),
            FieldKind::Choice(choices) => choices.first().map(|(value, _)| (*value).to_owned()).unwrap_or_default(),
        }
    }

    fn clean(&self, typed: &str) -> Result<String, String> {
        match &self.kind {
            FieldKind::Name { required: true } if typed.is_empty() => Err(format!("Fill in “{}”.", self.label)),
            _ if typed.is_empty() => Ok(self.default_value()),
            FieldKind::Name { .. } => Name::new(typed).map(|name| name.to_string()).map_err(|error| error.to_string()),
            FieldKind::Number { range, .. } => match typed.parse::<u32>() {
                Ok(number) if range.contains(&number) => Ok(number.to_string()),
                _ => Err(format!("“{typed}” is not a whole number from {} to {}.", range.start(), range.end())),
            },
            FieldKind::Choice(choices) => {
                let values = choices.iter().map(|(value, _)| *value);
                let found = values.clone().find(|value| stem(value) == stem(typed));
                found.map(str::to_owned).ok_or_else(|| format!("“{typed}” is not {}.", list(values, "or")))
            }
        }
    }
}

/// The form with exactly these fields, tidied and with defaults filled in; or every fault in it.
pub fn clean(fields: &[Field], form: &Form) -> Result<Form, Vec<FieldError>> {
    let mut cleaned = Form::new();
    let mut errors = Vec::new();
    for field in fields {
        match field.clean(form.get(field.key).map_or("", |typed| typed.trim())) {
            Ok(value) => drop(cleaned.insert(field.key.to_owned(), value)),
            Err(message) => errors.push(FieldError { key: field.key, message }),
        }
    }
    if errors.is_empty() { Ok(cleaned) } else { Err(errors) }
}

/// A number from a form that `clean` has passed.
pub fn number(cleaned: &Form, key: &str) -> u32 {
    cleaned.get(key).and_then(|value| value.parse().ok()).unwrap_or_default()
}

impl From<Vec<FieldError>> for Refusal {
    fn from(errors: Vec<FieldError>) -> Self {
        Refusal::unreadable(errors.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    }
}
