//! The command screen. The server renders it; in the browser the same engine redraws it on every tap and keystroke.

#[cfg(feature = "hydrate")]
mod bridge;
pub mod cards;
mod draft;
mod order_form;
mod steps;

use galaxy_engine::kit::{fields::Form, lookup::Vocabulary};
use galaxy_ii::{View, screen::Step};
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
    /// A order form that the server refused, as it was typed.
    pub typed: Form,
    /// The adviser's answer for that order form.
    pub advice: Option<galaxy_engine::draft::Advice>,
}

impl Post {
    pub fn hidden_fields(&self) -> AnyView {
        self.hidden.iter().map(|(name, value)| hidden(name, value)).collect_view().into_any()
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

/// What the server gives, and gives again when there is news.
#[derive(Deserialize)]
struct Given {
    view: View,
    yesterday: Vec<String>,
    post: Post,
}

/// All that the player changes while the page is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub draft: String,
    pub step: Step,
    /// The draft before and after each button, latest last, back to the last commit.
    pub earlier: Vec<(String, String)>,
}

/// Its props are written into the page, so it takes a view and never the state.
#[island]
pub fn CommandScreen(view: View, start: Working, saved: String, yesterday: Vec<String>, post: Post) -> impl IntoView {
    let text_form = draft::text_form(&view, &start.draft, &post);
    let class = if start.draft == saved { "panel draft" } else { "panel draft unsaved" };
    let working = RwSignal::new(start);
    let given = RwSignal::new(Given { view, yesterday, post });
    #[cfg(feature = "hydrate")]
    bridge::connect(given, working);
    let draw = move |part: fn(&View, &Working, &[String], &Post) -> AnyView| {
        move || {
            working.with(|working| {
                given
                    .with(|Given { view, yesterday, post }| part(view, working, yesterday, &post.at_step(working.step)))
            })
        }
    };
    view! {
        <div class="command">
            {draw(steps::bar)}
            <div class="step" id="step">{draw(steps::step)}</div>
            <section class=class id="draft" data-saved=saved aria-labelledby="draft-title">{text_form}{draw(draft::checked_lines)}</section>
        </div>
    }
}
