//! A post's revisions.

use galaxy_engine::kit::Moment;
use galaxy_model::{
    blog::Occasion,
    forms::{Action, field},
    text::Difference,
};
use leptos::prelude::*;

use crate::{
    frame::{Page, buttons::ButtonForm, difference::DifferenceHtml, time},
    html::IntoHtml,
};

pub struct Entry {
    pub number: i64,
    pub at: Moment,
    pub by: String,
    pub occasion: Occasion,
}

pub struct History {
    pub title: String,
    pub editor: String,
    /// Newest first.
    pub entries: Vec<Entry>,
    pub chosen: Entry,
    /// From the revision before the chosen one.
    pub difference: Difference,
    pub is_current: bool,
}

impl Entry {
    fn description(&self) -> String {
        let done = match self.occasion {
            Occasion::Autosave => "Autosaved",
            Occasion::Pending => "Typed, not yet applied,",
            Occasion::Saved => "Saved",
            Occasion::Published => "Published",
        };
        format!("{done} by {}", self.by)
    }
}

pub fn revisions(history: History) -> Page {
    let History { title, editor, entries, chosen, difference, is_current } = history;
    let row = |entry: &Entry| {
        view! {
            <li>
                <a
                    href=format!("?show={}", entry.number)
                    aria-current=(entry.number == chosen.number).then_some("page")
                >
                    {time::moment(entry.at)}
                </a>
                <span class="byline">{entry.description()}</span>
            </li>
        }
    };
    let restore = match is_current {
        true => view! { <p class="muted">"This is the post’s present text."</p> }.into_html(),
        false => view! {
            <ButtonForm
                action=editor.clone()
                label="Restore this revision"
                fields=[Action::Restore.pair(), (field::REVISION, chosen.number.to_string())]
            />
        }
        .into_html(),
    };
    let body = view! {
        <header class="page-head">
            <h1>"Revisions"</h1>
            <p class="lede">
                <a href=editor.clone()>{if title.is_empty() { "Untitled".to_owned() } else { title }}</a>
            </p>
        </header>
        <div class="with-sidebar">
            <section class="panel">
                <h2>{chosen.description()}</h2>
                <p class="byline">{time::moment(chosen.at)}". Marked against the revision before it."</p>
                {difference.view()}
                {restore}
            </section>
            <aside class="sidebar" aria-label="All revisions">
                <h2>"All revisions"</h2>
                <ol class="rows stacked">{entries.iter().map(row).collect_view()}</ol>
            </aside>
        </div>
    };
    Page::new("Revisions", body)
}
