//! The forms, buttons and links by which a page speaks to the server, or to the engine in it.

use galaxy_engine::kit::fields::Form;
use galaxy_ii::screen::{Choice, Focus, Spot};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

/// What every form of a page sends, and where.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Post {
    pub action: String,
    /// The id of the form that lone buttons belong to.
    pub form_id: String,
    pub hidden: Vec<(String, String)>,
    /// The rulebook's address.
    pub book: String,
    /// An order form that the server refused, as it was typed.
    pub typed: Form,
    /// The adviser's answer for that order form.
    pub advice: Option<galaxy_engine::draft::Advice>,
}

pub(super) fn hidden(name: &str, value: &str) -> AnyView {
    view! { <input type="hidden" name=name.to_owned() value=value.to_owned() /> }.into_any()
}

impl Post {
    pub fn hidden_fields(&self) -> AnyView {
        self.hidden.iter().map(|(name, value)| hidden(name, value)).collect_view().into_any()
    }

    pub(super) fn hidden_value(&self, name: &str) -> Option<&str> {
        self.hidden.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// It goes with every lone button.
    pub(super) fn draft_field(&self, name: &'static str, value: &str) -> AnyView {
        view! { <input type="hidden" form=self.form_id.clone() name=name value=value.to_owned() /> }.into_any()
    }

    pub(super) fn at(&self, spot: &Spot) -> Self {
        let mut post = self.clone();
        post.hidden.push(("step".to_owned(), spot.to_string()));
        post
    }

    /// Of the turn page, at a spot or a focus.
    pub(super) fn address_of(&self, place: &dyn std::fmt::Display) -> String {
        let place: String = form_urlencoded::byte_serialize(place.to_string().as_bytes()).collect();
        format!("{}?step={place}", self.action)
    }

    pub fn link(&self, focus: &Focus, class: &'static str, content: AnyView) -> AnyView {
        view! {
            <a class=class href=self.address_of(focus) data-go=focus.to_string()>
                {content}
            </a>
        }
        .into_any()
    }
}

/// A button of the draft's form, wherever it stands.
#[derive(Default)]
pub struct Button {
    pub name: &'static str,
    pub value: String,
    pub label: String,
    pub note: String,
    pub class: &'static str,
    /// Such a button ignores the second half of a double tap.
    pub commits: bool,
    /// In place of the form's own.
    pub address: Option<String>,
    /// In place of the label, for a screen reader.
    pub about: Option<String>,
}

impl Button {
    pub fn new(name: &'static str, value: &str, label: &str) -> Self {
        Self { name, value: value.to_owned(), label: label.to_owned(), ..Self::default() }
    }

    pub fn giving(choice: &Choice) -> Self {
        let commits = choice.commits == Ok(true);
        let note = match (commits, choice.note.as_str()) {
            (false, note) => note.to_owned(),
            (true, "") => "Cannot be undone".to_owned(),
            (true, note) => format!("{note} · Cannot be undone"),
        };
        let name = if commits { "play" } else { "add" };
        Self { note, commits, class: "choice", ..Self::new(name, &choice.lines, &choice.label) }
    }

    pub fn draw(self, post: &Post) -> AnyView {
        let note = (!self.note.is_empty()).then(|| view! { <small>{self.note}</small> });
        view! {
            <button
                form=post.form_id.clone()
                formaction=self.address.unwrap_or_else(|| post.action.clone())
                name=self.name
                value=self.value
                class=format!("{}{}", self.class, if self.commits { " final" } else { "" })
                aria-label=self.about
            >
                <span>{self.label}</span>
                {note}
            </button>
        }
        .into_any()
    }
}
