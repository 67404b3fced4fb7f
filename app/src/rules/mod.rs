//! Rulebooks and their editions, and the questions that players ask about them.

pub mod book;
pub mod drafting;
pub mod edition_change;
mod examples;
pub mod history;
pub mod library;
pub mod questions;
mod rows;

use galaxy_islands::rule_links::rule_link;
use galaxy_model::{
    forms::{FormState, field},
    routes::{InCampaign, Route, to},
    rulebooks::Rulebook,
};
use leptos::prelude::*;

use crate::{
    frame::{Html, forms::FormHtml, frame, here},
    html::IntoHtml,
};

/// Between a campaign's pages about its rules.
pub(crate) fn rules_tabs() -> Html {
    let frame = frame();
    let tab = |(path, label): (Route<InCampaign>, &'static str)| {
        view! {
            <a href=here(path) aria-current=frame.path.starts_with(&here(path)).then_some("page")>
                {label}
            </a>
        }
    };
    let tabs = [(to::RULES, "Rulebook"), (to::QUESTIONS, "Q&A"), (to::DISPUTES, "Disputes"), (to::LOG, "Public log")];
    (frame.campaign.is_some() && !frame.is_export)
        .then(|| {
            view! {
                <nav class="tabs wrapping no-print" aria-label="Rules and rulings">
                    {tabs.map(tab)}
                </nav>
            }
        })
        .into_html()
}

pub(crate) fn cited(rules: &[String]) -> Html {
    rules.iter().map(|id| (" · ", rule_link(&here(to::RULES), id))).collect_view().into_html()
}

pub(crate) fn rule_choice(form: &FormState, book: &Rulebook, blank: &str) -> Html {
    let label = |id: &str, title: &str| {
        if id.contains(char::is_uppercase) && !title.starts_with(id) {
            format!("{id} {title}")
        } else {
            title.to_owned()
        }
    };
    let rules = book.rules().map(|(id, title)| (id.to_owned(), label(id, title)));
    form.field(field::RULE, "The rule it concerns").select([(String::new(), blank.to_owned())].into_iter().chain(rules))
}

pub(crate) fn rule_choices(form: &FormState, book: &Rulebook, blank: &str) -> Html {
    (
        rule_choice(form, book, blank),
        form.field(field::MORE_RULES, "More rules")
            .hint("Optional: their ids, with commas between.")
            .input("text", "off"),
    )
        .into_html()
}
