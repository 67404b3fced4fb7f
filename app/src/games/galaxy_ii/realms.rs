//! Every empire's colonies, in a game that is over. As on the star chart, places imply no distances.

use galaxy_engine::kit::prose::count;
use galaxy_ii::View;
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::colour},
    html::IntoHtml,
};

/// In radians. Turning by it keeps each new planet clear of the others, and moves none of them.
const GOLDEN_ANGLE: f64 = 2.399_963;
const SPACING: f64 = 36.0;
const LEAST_REACH: f64 = 90.0;

fn realm(view: &View, reach: f64) -> Html {
    let planet = |(at, planet): (usize, &galaxy_ii::model::Planet)| {
        let (angle, distance) = (at as f64 * GOLDEN_ANGLE, SPACING * (at as f64 + 0.6).sqrt());
        let (x, y) = ((distance * angle.cos()).round(), (distance * angle.sin()).round());
        let radius = (3.0 + f64::from(planet.population).sqrt() * 1.6).min(13.0).round();
        view! {
            <circle cx=x cy=y r=radius />
            <text x=x y=y + radius + 10.0>
                {planet.name.to_string()}
            </text>
        }
    };
    let summary = format!("{}: {}", view.me.name, count(view.me.planets.len(), "planet"));
    view! {
        <figure class=colour(view.me.seat.index())>
            <svg viewBox=format!("-{reach} -{reach} {0} {0}", 2.0 * reach) aria-hidden="true">
                {view.me.planets.iter().enumerate().map(planet).collect_view()}
            </svg>
            <figcaption>{summary}</figcaption>
        </figure>
    }
    .into_html()
}

pub(super) fn realms(views: &[&View]) -> Html {
    let most = views.iter().map(|view| view.me.planets.len()).max().unwrap_or(0);
    let reach = (SPACING * (most as f64).sqrt() + 20.0).max(LEAST_REACH).round();
    view! { <div class="realms">{views.iter().map(|view| realm(view, reach)).collect_view()}</div> }.into_html()
}
