//! What `command.js` can ask of the engine. Text and JSON go in and out; the script owns the page's events.

use std::cell::Cell;

use galaxy_engine::kit::{fields::Form, lookup::Vocabulary, refusal::Refusal};
use galaxy_ii::{
    View,
    screen::{self, Step},
};
use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Given, Working};

thread_local! {
    static SCREEN: Cell<Option<(RwSignal<Given>, RwSignal<Working>)>> = const { Cell::new(None) };
}

pub(super) fn connect(given: RwSignal<Given>, working: RwSignal<Working>) {
    SCREEN.set(Some((given, working)));
}

/// JSON: `{"Ok": …}` or `{"Err": refusal}`.
fn answer<T: Serialize>(work: impl FnOnce(&View, RwSignal<Working>) -> Result<T, Refusal>) -> String {
    let outcome = SCREEN.get().map(|(given, working)| given.with_untracked(|given| work(&given.view, working)));
    outcome.and_then(|outcome| serde_json::to_string(&outcome).ok()).unwrap_or_default()
}

/// Takes the props of a newer page. Returns whether it could read them.
#[wasm_bindgen]
pub fn renew(props: &str) -> bool {
    let (Some((given, working)), Ok(new)) = (SCREEN.get(), serde_json::from_str::<Given>(props)) else { return false };
    let differs = |name: &str| {
        let value = |given: &Given| given.post.hidden.iter().find(|(key, _)| key == name).cloned();
        given.with_untracked(value) != value(&new)
    };
    if differs("day") {
        working.update(|working| working.step = Step::first_for(&new.view));
    }
    if differs("day") || differs("revision") {
        working.update(|working| working.earlier.clear());
    }
    given.set(new);
    true
}

fn form(json: &str) -> Form {
    serde_json::from_str(json).unwrap_or_default()
}

/// Shows the draft as it has been typed.
#[wasm_bindgen]
pub fn retype(text: &str) {
    answer(|_, working| {
        if working.with_untracked(|working| working.draft != text) {
            working.update(|working| working.draft = text.to_owned());
        }
        Ok(())
    });
}

/// Applies a pressed button, unless it commits something: that is the server's to do.
#[wasm_bindgen]
pub fn press(fields: &str) -> String {
    answer(|view, signal| {
        let (fields, mut working) = (form(fields), signal.get_untracked());
        let edit = screen::edit(view, &working.draft, &fields)?;
        if edit.commit_lines.is_none() {
            if fields.contains_key("undo") {
                working.earlier.pop();
            } else if edit.text != working.draft {
                working.earlier.push((working.draft, edit.text.clone()));
            }
            signal.set(Working {
                draft: edit.text.clone(),
                step: edit.step.and_then(Step::find).unwrap_or(working.step),
                ..working
            });
        }
        Ok(edit)
    })
}

#[wasm_bindgen]
pub fn try_slip(fields: &str) -> String {
    answer(|view, working| working.with_untracked(|working| screen::try_slip(view, &working.draft, &form(fields))))
}

#[wasm_bindgen]
pub fn complete(line: &str) -> String {
    answer(|view, _| Ok(screen::complete(view, line)))
}
