//! Notices to a user, and their choices about them.

pub mod calls;
pub mod choices;
pub mod inbox;
pub mod subscribing;
pub mod webhooks;

use galaxy_engine::kit::{Moment, prose::count};
use leptos::prelude::*;

use crate::{
    frame::{Html, time},
    html::IntoHtml,
};

/// Deliveries that have failed.
pub struct Trouble {
    pub what: String,
    pub count: usize,
    /// Of the latest.
    pub at: Moment,
    pub fault: String,
    pub next_try: Option<Moment>,
}

pub(crate) fn troubles(troubles: Vec<Trouble>, action: Html) -> Html {
    let row = |trouble: Trouble| {
        let next = trouble.next_try.map_or_else(
            || "Given up.".into_html(),
            |at| {
                view! {
                    "Next try "
                    {time::moment(at)}
                    "."
                }
                .into_html()
            },
        );
        view! {
            <li>
                <span>
                    <strong>{trouble.what}</strong>
                    {format!(": {} ({}).", trouble.fault, count(trouble.count, "notice"))}
                    <br />
                    <small class="muted">"Last tried "{time::moment(trouble.at)}". "{next}</small>
                </span>
            </li>
        }
    };
    let is_shown = !troubles.is_empty();
    let panel = view! {
        <section class="panel troubles">
            <h2>"Not delivered"</h2>
            <ul class="rows">{troubles.into_iter().map(row).collect_view()}</ul>
            {action}
        </section>
    };
    is_shown.then_some(panel).into_html()
}
