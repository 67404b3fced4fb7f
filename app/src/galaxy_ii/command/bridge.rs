//! What `command.js` can ask of the engine. Text and JSON go in and out; the script owns the page's events.

use std::cell::RefCell;

use galaxy_engine::{
    galaxy_ii::{
        View,
        screen::{self, Step},
    },
    kit::{fields::Form, lookup::Vocabulary, refusal::Refusal},
};
use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use super::Working;

thread_local! {
    static SCREEN: RefCell<Option<(View, RwSignal<Working>)>> = const { RefCell::new(None) };
}

pub(super) fn connect(view: View, working: RwSignal<Working>) {
    SCREEN.set(Some((view, working)));
}

/// JSON: `{"Ok": …}` or `{"Err": refusal}`.
fn answer<T: Serialize>(work: impl FnOnce(&View, RwSignal<Working>) -> Result<T, Refusal>) -> String {
    SCREEN
        .with_borrow(|screen| {
            screen.as_ref().and_then(|(view, working)| serde_json::to_string(&work(view, *working)).ok())
        })
        .unwrap_or_default()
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
                working.earlier.push(working.draft);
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
