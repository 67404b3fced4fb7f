//! The history of a campaign's own rulebook.

use galaxy_engine::kit::Moment;
use galaxy_model::{routes::to, rulebooks::Comparison};
use leptos::prelude::*;

use super::library::ComparisonHtml;
use crate::frame::{
    Page, Paging, here,
    parts::{Empty, PageHead, Pager},
    time,
};

/// `changes` are newest first, each with its time and its author's note.
pub fn history(changes: Vec<(Moment, String, Comparison)>, paging: Paging) -> Page {
    let (title, is_empty) = ("The rulebook’s history", changes.is_empty());
    let change = |(at, note, compared): (Moment, String, Comparison)| {
        view! {
            <article class="panel">
                <p class="kicker">{time::moment(at)}</p>
                <p>{note}</p>
                {compared.view(&here(to::RULES))}
            </article>
        }
    };
    let body = view! {
        <div class="narrow">
            <PageHead title lede="Each change, word by word, with the latest first." />
            {is_empty.then(|| view! { <Empty text="It has never been changed." next=("Read it", here(to::RULES)) /> })}
            {changes.into_iter().map(change).collect_view()}
            <Pager paging />
        </div>
    };
    Page::new(title, body)
}
