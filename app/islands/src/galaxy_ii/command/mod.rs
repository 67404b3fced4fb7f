//! The command screen. The server renders it; in the browser the same engine redraws it on every tap and keystroke.

pub mod cards;
mod draft;
mod events;
mod order_form;
mod state;
mod steps;

use galaxy_engine::kit::{fields::Form, lookup::Vocabulary};
use galaxy_ii::{View, screen::Step};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use web_sys::CustomEvent;

pub use self::state::Working;
use self::{
    draft::DraftText,
    state::{Given, ScreenState},
};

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

impl Post {
    pub fn hidden_fields(&self) -> AnyView {
        self.hidden.iter().map(|(name, value)| hidden(name, value)).collect_view().into_any()
    }

    fn hidden_value(&self, name: &str) -> Option<&str> {
        self.hidden.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn at_step(&self, step: Step) -> Self {
        let mut post = self.clone();
        post.hidden.push(("step".to_owned(), step.label().to_owned()));
        post
    }
}

fn hidden(name: &str, value: &str) -> AnyView {
    view! { <input type="hidden" name=name.to_owned() value=value.to_owned() /> }.into_any()
}

/// Its props are written into the page, so it takes a view and never the state.
#[island]
pub fn CommandScreen(view: View, start: Working, saved: String, yesterday: Vec<String>, post: Post) -> impl IntoView {
    let class = if start.draft == saved { "panel draft" } else { "panel draft unsaved" };
    let screen = ScreenState::new(Given { view, yesterday, post }, start);
    provide_context(screen);
    Effect::new(move || screen.read_boxes());
    view! {
        <div
            class="command"
            on:submit=move |event| screen.on_submit(&event)
            on:input=move |event| screen.on_input(&event)
            on:news=move |event: CustomEvent| screen.on_news(&event)
            on:restored=move |_: CustomEvent| screen.on_restored()
        >
            {screen.draw(steps::bar)}
            <div class="step" id="step">
                {screen.draw(steps::step)}
            </div>
            <section class=class id="draft" data-saved=saved aria-labelledby="draft-title">
                <DraftText screen />
                {screen.draw(draft::checked_lines)}
            </section>
        </div>
    }
}
