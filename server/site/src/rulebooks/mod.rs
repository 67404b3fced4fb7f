//! Rulebooks and their editions.

pub mod book;
pub mod bundle;
pub mod comparison;
pub mod file;
pub mod game_file;
pub mod own;
pub mod settings;
pub mod source;

use galaxy_model::{
    forms::{FormState, field},
    limits::MAX_CITED_RULES,
    rulebooks::Rulebook,
};

/// The rules that a form cites: one chosen from a list, and any more typed after it.
pub fn cited_rules(book: &Rulebook, form: &mut FormState) -> Vec<String> {
    let mut rules = Vec::new();
    for key in [field::RULE, field::MORE_RULES] {
        let field = form.get(key).to_owned();
        for typed in field.split([',', ';', ' ']).filter(|typed| !typed.is_empty()).take(2 * MAX_CITED_RULES) {
            match book.rules().find(|(id, _)| id.eq_ignore_ascii_case(&typed.replace(['–', '‑'], "-"))) {
                Some((id, _)) if rules.iter().all(|each| each != id) => rules.push(id.to_owned()),
                Some(_) => {}
                None => form.refuse(key, format!("“{typed}” is not a rule. Choose one from the list.")),
            }
        }
    }
    if rules.len() > MAX_CITED_RULES {
        form.refuse(field::MORE_RULES, format!("Cite at most {MAX_CITED_RULES} rules."));
    }
    rules
}
