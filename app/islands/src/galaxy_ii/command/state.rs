//! What the command screen knows, and what a press or a keystroke changes in it.

use std::collections::BTreeMap;

use galaxy_engine::kit::{fields::Form, name::unaccented, refusal::Refusal};
use galaxy_ii::{
    View,
    screen::{self, Completion, Focus, Hearsay, Outlook, Spot, Step},
};
use leptos::{html::Textarea, prelude::*};
use serde::{Deserialize, Serialize};

use super::Post;

/// What the server gives, and gives again when there is news.
/// Only the server writes it out, which spares the page's module the code.
#[derive(Serialize, Deserialize)]
pub struct Given {
    #[cfg_attr(feature = "hydrate", serde(skip_serializing))]
    pub view: View,
    /// The orders of the last turn.
    pub yesterday: Vec<String>,
    #[cfg_attr(feature = "hydrate", serde(skip_serializing))]
    pub hearsay: Hearsay,
    /// Where a practice game's day is ended.
    pub end_day: Option<String>,
    #[cfg_attr(feature = "hydrate", serde(skip_serializing))]
    pub post: Post,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub draft: String,
    /// The draft before and after each button, latest last, back to the last commit.
    pub earlier: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
pub(super) struct ScreenState {
    pub given: RwSignal<Given>,
    pub working: RwSignal<Working>,
    pub outlook: Memo<Outlook>,
    /// These two are apart, so that opening a thing redraws only what it must.
    pub step: RwSignal<Step>,
    pub focus: RwSignal<Focus>,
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
    pub fn new(given: Given, working: Working, spot: Spot) -> Self {
        let (given, working) = (RwSignal::new(given), RwSignal::new(working));
        Self {
            given,
            working,
            outlook: Memo::new_owning(move |_| (Outlook::of(&given.read().view, &working.read().draft), true)),
            step: RwSignal::new(spot.step),
            focus: RwSignal::new(spot.focus),
            verdicts: RwSignal::default(),
            refusal: RwSignal::default(),
            completions: RwSignal::default(),
            search: RwSignal::default(),
            text_area: NodeRef::new(),
        }
    }

    /// A part that is drawn again whenever what it reads has changed.
    pub fn draw(self, part: fn(Self) -> AnyView) -> impl IntoView {
        move || part(self)
    }

    pub fn spot(self) -> Spot {
        Spot { step: self.step.get(), focus: self.focus.get() }
    }

    pub fn go(self, Spot { step, focus }: Spot) {
        if self.step.get_untracked() != step {
            self.step.set(step);
        }
        if *self.focus.read_untracked() != focus {
            self.focus.set(focus);
        }
        self.verdicts.write().clear();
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
        self.working.set(Working { draft: edit.text, ..working });
        self.go(Spot::read(&edit.step.unwrap_or_default()));
        Ok(true)
    }

    pub fn check_order_form(self, fields: &Form) {
        let Some(id) = fields.get("slip") else { return };
        let verdict = screen::try_order_form(&self.outlook.read_untracked(), fields);
        self.verdicts.write().insert(id.clone(), verdict);
    }

    pub fn renew(self, new: Given) {
        let has_changed = |name| self.given.read_untracked().post.hidden_value(name) != new.post.hidden_value(name);
        if has_changed("day") {
            self.go(Spot::default());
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
