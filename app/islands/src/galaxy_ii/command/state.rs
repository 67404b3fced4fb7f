//! What the command screen knows, and what a press or a keystroke changes in it.

use std::collections::BTreeMap;

use galaxy_engine::kit::{fields::Form, lookup::Vocabulary, name::unaccented, refusal::Refusal};
use galaxy_ii::{
    View,
    screen::{self, Completion, Step},
};
use leptos::{html::Textarea, prelude::*};
use serde::{Deserialize, Serialize};

use super::Post;

/// What the server gives, and gives again when there is news.
#[derive(Deserialize)]
pub(super) struct Given {
    pub view: View,
    pub yesterday: Vec<String>,
    pub post: Post,
}

/// The draft and the step that the player is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub draft: String,
    pub step: Step,
    /// The draft before and after each button, latest last, back to the last commit.
    pub earlier: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
pub(super) struct ScreenState {
    pub given: RwSignal<Given>,
    pub working: RwSignal<Working>,
    /// What each order form would do as it is filled in, by the form's id.
    pub verdicts: RwSignal<BTreeMap<String, Result<String, Refusal>>>,
    /// Why a button outside any order form did nothing.
    pub refusal: RwSignal<Option<Refusal>>,
    pub completions: RwSignal<Vec<Completion>>,
    /// What is typed in "Find by name".
    pub search: RwSignal<String>,
    pub text_area: NodeRef<Textarea>,
}

impl ScreenState {
    pub fn new(given: Given, working: Working) -> Self {
        Self {
            given: RwSignal::new(given),
            working: RwSignal::new(working),
            verdicts: RwSignal::default(),
            refusal: RwSignal::default(),
            completions: RwSignal::default(),
            search: RwSignal::default(),
            text_area: NodeRef::new(),
        }
    }

    /// A part that is drawn again whenever the game or the draft changes.
    pub fn draw(self, part: fn(&View, &Working, &[String], &Post) -> AnyView) -> impl IntoView {
        move || {
            let (given, working) = (self.given.read(), self.working.read());
            part(&given.view, &working, &given.yesterday, &given.post.at_step(working.step))
        }
    }

    pub fn retype(self, text: String) {
        if self.working.read_untracked().draft != text {
            self.working.write().draft = text;
        }
    }

    /// Applies a button to the draft. False if the button commits something, which is the server's to do.
    pub fn press(self, fields: &Form) -> Result<bool, Refusal> {
        let mut working = self.working.get_untracked();
        let edit = screen::edit(&self.given.read_untracked().view, &working.draft, fields)?;
        if edit.commit_lines.is_some() {
            return Ok(false);
        }
        if fields.contains_key("undo") {
            working.earlier.pop();
        } else if edit.text != working.draft {
            working.earlier.push((working.draft, edit.text.clone()));
        }
        let step = edit.step.and_then(Step::find).unwrap_or(working.step);
        self.working.set(Working { draft: edit.text, step, ..working });
        self.verdicts.write().clear();
        Ok(true)
    }

    pub fn check_order_form(self, fields: &Form) {
        let Some(id) = fields.get("slip") else { return };
        let verdict =
            screen::try_order_form(&self.given.read_untracked().view, &self.working.read_untracked().draft, fields);
        self.verdicts.write().insert(id.clone(), verdict);
    }

    pub fn renew(self, new: Given) {
        let has_changed = |name| self.given.read_untracked().post.hidden_value(name) != new.post.hidden_value(name);
        if has_changed("day") {
            self.working.write().step = Step::first_for(&new.view);
        }
        if has_changed("day") || has_changed("revision") {
            self.working.write().earlier.clear();
        }
        self.refusal.set(None);
        self.given.set(new);
    }

    pub fn is_found(self, title: &str) -> bool {
        unaccented(title).contains(&unaccented(self.search.read().trim()))
    }
}
