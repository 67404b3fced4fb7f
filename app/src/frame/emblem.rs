//! Each empire's colour and emblem, which is generated from its seat and its name unless it has a picture.

pub use galaxy_islands::colours::colour;
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::{Html, frame, here};
use crate::html::IntoHtml;

const FIELDS: [&str; 5] = [
    "M24 3 43 9v15c0 11-8 18-19 21C13 42 5 35 5 24V9z",
    "M24 2 43 13v22L24 46 5 35V13z",
    "M24 3a21 21 0 1 0 .01 0z",
    "M24 1 47 24 24 47 1 24z",
    "M7 4h34v40L24 37 7 44z",
];
const CHARGES: [&str; 8] = [
    "M24 11l3.3 8.5 9 .5-7 5.8 2.3 8.7L24 29.6l-7.6 4.9 2.3-8.7-7-5.8 9-.5z",
    "M24 10l3 10 10 3-10 3-3 10-3-10-10-3 10-3z",
    "M28 13a10.5 10.5 0 1 0 6 16 9 9 0 0 1-6-16z",
    "M24 11l10 10-3 3-7-7-7 7-3-3zM24 21l10 10-3 3-7-7-7 7-3-3z",
    "M27 10 15 26h7l-2 11 13-17h-8z",
    "M14 31V16l5.5 6L24 13l4.5 9 5.5-6v15z",
    "M24 13a10 10 0 1 0 .01 0zm0 3a7 7 0 1 1-.01 0zm0 3.5a3.5 3.5 0 1 0 .01 0z",
    "M24 10l10 23-10-5-10 5z",
];

#[component]
pub fn Emblem(seat: usize, #[prop(into)] name: String) -> Html {
    if let Some(key) = frame().campaign.as_ref().and_then(|campaign| campaign.emblems.get(seat)?.as_ref()) {
        return view! { <img class="emblem" src=here(to::IMAGE.with(key).query("size", "small")) alt="" /> }
            .into_html();
    }
    let hash = name.bytes().fold(7_usize, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521);
    // The charge follows the seat, so that colour is never the only difference between two empires.
    view! {
        <svg class=format!("emblem {}", colour(seat)) viewBox="0 0 48 48" aria-hidden="true">
            <path class="field" d=FIELDS[hash % FIELDS.len()] />
            <path class="charge" d=CHARGES[seat % CHARGES.len()] />
        </svg>
    }
    .into_html()
}
