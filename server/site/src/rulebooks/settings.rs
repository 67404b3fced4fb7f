//! A ruleset's house rules, numbers and rows, taken together.

use galaxy_engine::{
    game::Game,
    kit::{
        fields::{FieldKind, Form},
        prose::capitalized,
        rows::{self, RowSet},
    },
};
use galaxy_model::rulebooks::Setting;

fn with_minus(value: &str) -> String {
    value.strip_prefix('-').map_or_else(|| value.to_owned(), |digits| format!("−{digits}"))
}

/// Every setting as `new` has it, beside its value in `old`. One that a form leaves out is standard.
pub fn compared(game: &Game, old: &Form, new: &Form) -> Vec<Setting> {
    let options = game.forms.options.iter().map(|field| {
        let [old, value] = [old, new].map(|form| {
            let value = form.get(field.key).cloned().unwrap_or_else(|| field.default_value());
            let choices = if let FieldKind::Choice(choices) = field.kind { choices } else { &[] };
            choices.iter().find(|(each, _)| *each == value).map_or(value.clone(), |(_, label)| (*label).to_owned())
        });
        Setting {
            key: field.key.to_owned(),
            label: field.label.to_owned(),
            old,
            value,
            rule: field.rule,
            is_option: true,
        }
    });
    let numbers = game.forms.numeric_settings.iter().map(|setting| {
        let [old, value] = [old, new].map(|form| with_minus(form.get(&setting.key).unwrap_or(&setting.standard)));
        Setting {
            key: setting.key.clone(),
            label: setting.label(),
            old,
            value,
            rule: Some(setting.rule),
            is_option: false,
        }
    });
    options.chain(numbers).collect()
}

const NOT_IN_THE_GAME: &str = "Not in the game";

/// One of the `changes`, with no full stop.
pub fn in_words(Setting { key, label, old, value, .. }: &Setting) -> String {
    match rows::parts(key) {
        None => format!("“{label}” goes from {old} to {value}"),
        Some(_) if old == NOT_IN_THE_GAME => format!("{label}, is added ({value})"),
        Some(_) => format!("{label}: {value} (before: {old})"),
    }
}

/// Each row whose own cells differ, in words. A cell that is also a number is listed among the numbers.
fn changed_rows(game: &Game, old: &Form, new: &Form) -> Vec<Setting> {
    let mut changed: Vec<Setting> = Vec::new();
    for (before, after) in game.rules.row_sets(old).iter().zip(&game.rules.row_sets(new)) {
        for name in after.rows.iter().chain(&before.rows).map(|row| &row.name) {
            let words = |set: &RowSet, absent: &str| {
                let row = set.rows.iter().find(|row| row.name == *name && !row.is_removed);
                row.map_or_else(|| absent.to_owned(), |row| row.words.clone())
            };
            let (key, cells) = (format!("{}.{name}", after.key), |form| rows::cells_of(form, after.key, name));
            if cells(old).ne(cells(new)) && changed.iter().all(|each| each.key != key) {
                let (label, rule) = (format!("{}, {}", capitalized(name), after.one), Some(after.rule));
                let (old, value) = (words(before, NOT_IN_THE_GAME), words(after, after.once_removed));
                changed.push(Setting { key, label, old, value, rule, is_option: false });
            }
        }
    }
    changed
}

pub fn changes(game: &Game, old: &Form, new: &Form) -> Vec<Setting> {
    let settings = compared(game, old, new).into_iter().filter(|setting| setting.old != setting.value);
    settings.chain(changed_rows(game, old, new)).collect()
}

/// Replaces each `{{key}}` with the setting's value, and each `{{+key}}` with its signed value. Also returns the
/// unknown keys.
pub fn filled(text: &str, settings: &[Setting]) -> (String, Vec<String>) {
    let mut pieces = text.split("{{");
    let (mut output, mut unknown) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
    for piece in pieces {
        let is_key = |key: &str| {
            !key.is_empty() && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "_+-".contains(letter))
        };
        let placeholder = piece.split_once("}}").filter(|(key, _)| is_key(key));
        match placeholder.and_then(|(key, rest)| {
            Some((key, settings.iter().find(|setting| setting.key == key.trim_start_matches('+'))?, rest))
        }) {
            Some((key, setting, rest)) => output.extend([
                if key.starts_with('+') && !setting.value.starts_with('−') { "+" } else { "" },
                &setting.value,
                rest,
            ]),
            None => {
                unknown.extend(placeholder.map(|(key, _)| key.to_owned()));
                output.extend(["{{", piece]);
            }
        }
    }
    (output, unknown)
}
