//! An exploration's dice, and the planet that they found.

use galaxy_ii::intelligence::Exploration;
use galaxy_islands::galaxy_ii::globe::globe;
use leptos::prelude::*;

use crate::{frame::Html, html::IntoHtml};

fn die(value: u8) -> Html {
    // The nine places of a die's face, in reading order.
    let places: &[u8] = match value {
        1 => &[4],
        2 => &[2, 6],
        3 => &[2, 4, 6],
        4 => &[0, 2, 6, 8],
        5 => &[0, 2, 4, 6, 8],
        _ => &[0, 2, 3, 5, 6, 8],
    };
    let pip =
        |place: &u8| view! { <circle cx=(9 + place % 3 * 7).to_string() cy=(9 + place / 3 * 7).to_string() r="2.6" /> };
    view! {
        <svg class="die" viewBox="0 0 32 32">
            <rect x="1" y="1" width="30" height="30" rx="6" />
            {places.iter().map(pip).collect_view()}
        </svg>
    }
    .into_html()
}

/// The notice beside it says the same in words.
pub fn exploration(exploration: &Exploration) -> Html {
    let (find, unique) = exploration.dice.split_at(exploration.dice.len().min(2));
    let dice = |values: &[u8]| values.iter().copied().map(die).collect_view();
    view! {
        <div class="roll" aria-hidden="true">
            {dice(find)}
            {exploration.planet.as_ref().map(|planet| globe(planet.kind))}
            {dice(unique)}
        </div>
    }
    .into_html()
}
