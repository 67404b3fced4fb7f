//! The galaxy as one player knows it. Planets stand in rows by name, since the game has no distances.

use std::collections::BTreeMap;

use galaxy_engine::kit::{
    name::Name,
    prose::{count, list},
    seat::Seat,
};
use galaxy_ii::{
    Detail, View,
    data::{ForceKind, Listed, PlanetType},
    intelligence::Recon,
    model::PlanetRef,
};
use galaxy_islands::galaxy_ii::globe::{globe, globe_class, globe_shapes};
use galaxy_model::{campaigns::DatedNotice, routes::to};
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        emblem::{Emblem, colour},
        here,
    },
    html::IntoHtml,
};

const PER_ROW: usize = 4;
const CELL: (usize, usize) = (78, 58);
const LONGEST_LABEL: usize = 13;
const MOST_FLEET_MARKS: usize = 3;

struct Mark {
    name: Name,
    /// None if it has never been seen.
    kind: Option<PlanetType>,
    is_colonized: bool,
    is_blockaded: bool,
    fleets: Vec<(Seat, Name)>,
}

impl Mark {
    fn facts(&self, view: &View) -> [String; 2] {
        let kind = self.kind.as_ref().map_or("type unknown", Listed::label);
        let states =
            [Some(kind), (!self.is_colonized).then_some("uncolonized"), self.is_blockaded.then_some("blockaded")];
        let fleets = self.fleets.iter().map(|(owner, name)| format!("{name} of {}", view.name_of(*owner)));
        [
            states.into_iter().flatten().collect::<Vec<_>>().join(", "),
            if self.fleets.is_empty() { String::new() } else { list(fleets, "and") },
        ]
    }
}

fn marks(view: &View, owner: Seat, seen: &BTreeMap<PlanetRef, PlanetType>) -> Vec<Mark> {
    let me = &view.me;
    let colony = |name: &Name| {
        let at = PlanetRef { owner, name: name.clone() };
        let own = me.planet(name).filter(|_| owner == me.seat);
        let mine = || me.forces_at(ForceKind::Fleet, &at);
        let theirs = view
            .sightings
            .iter()
            .filter(|seen| seen.planet == at)
            .map(|seen| (seen.fleet.owner, seen.fleet.name.clone()));
        Mark {
            name: name.clone(),
            kind: own.map(|planet| planet.kind).or(seen.get(&at).copied()),
            is_colonized: true,
            is_blockaded: own.is_some_and(|planet| planet.is_blockaded()) || mine().any(|fleet| fleet.blockading),
            fleets: mine().map(|fleet| (me.seat, fleet.name.clone())).chain(theirs).collect(),
        }
    };
    let foreign =
        me.known.iter().filter(|thing| thing.owner == owner && thing.force.is_none()).map(|thing| &thing.name);
    let own = me.planets.iter().filter(|_| owner == me.seat).map(|planet| &planet.name);
    let surveys = me.uncolonized.iter().filter(|_| owner == me.seat);
    let surveys = surveys.map(|survey| Mark {
        name: survey.name.clone(),
        kind: Some(survey.kind),
        is_colonized: false,
        is_blockaded: false,
        fleets: Vec::new(),
    });
    let mut marks: Vec<Mark> = own.chain(foreign).map(colony).chain(surveys).collect();
    marks.sort_by_cached_key(|mark| (!mark.is_colonized, mark.name.key()));
    marks
}

fn planet(view: &View, mark: &Mark, x: usize, y: usize) -> Html {
    let name = mark.name.as_str();
    let label = if name.chars().count() > LONGEST_LABEL {
        name.chars().take(LONGEST_LABEL - 1).chain(['…']).collect()
    } else {
        name.to_owned()
    };
    let body = match mark.kind {
        Some(kind) => view! { <g class=globe_class(kind)>{globe_shapes(kind)}</g> }.into_html(),
        None => view! {
            <circle class="unknown" cx="16" cy="16" r="13" />
            <text x="16" y="21">
                "?"
            </text>
        }
        .into_html(),
    };
    let fleet = |((owner, _), at): (&(Seat, Name), usize)| {
        view! { <path class=format!("fleet {}", colour(owner.index())) d=format!("M41 {}l5 11-5-3-5 3z", 11 * at) /> }
    };
    view! {
        <g transform=format!("translate({x} {y})") class:uncolonized=!mark.is_colonized>
            {leptos::svg::title().child(format!("{name}: {}", mark.facts(view).join(". ")))}
            <g class="body">{body}</g>
            {mark.is_blockaded.then(|| view! { <circle class="blockade" cx="16" cy="16" r="18" /> })}
            {mark.fleets.iter().zip(0..MOST_FLEET_MARKS).map(fleet).collect_view()}
            <text x="16" y="47">
                {label}
            </text>
        </g>
    }
    .into_html()
}

fn cluster(view: &View, owner: Seat, marks: &[Mark]) -> Html {
    let (width, rows) = (PER_ROW * CELL.0 + CELL.0 / 2, marks.len().div_ceil(PER_ROW).max(1));
    let placed = marks.chunks(PER_ROW).enumerate().flat_map(|(row, marks)| {
        // Every other row is shifted, and a short one is centred, so that the cluster reads as a cloud.
        let shift = if marks.len() < PER_ROW { (width - marks.len() * CELL.0) / 2 } else { row % 2 * CELL.0 / 2 };
        marks
            .iter()
            .enumerate()
            .map(move |(at, mark)| planet(view, mark, shift + at * CELL.0 + CELL.0 / 2 - 16, 8 + row * CELL.1))
    });
    let row = |mark: &Mark| {
        view! {
            <tr>
                <th scope="row">{mark.name.to_string()}</th>
                {mark.facts(view).map(|fact| view! { <td>{fact}</td> })}
            </tr>
        }
    };
    let name = view.name_of(owner).to_owned();
    let title = match owner == view.me.seat {
        true => format!("{name} (you)").into_html(),
        false => view! { <a href=here(to::DOSSIER.with(owner.0))>{name.clone()}</a> }.into_html(),
    };
    view! {
        <section class=format!("cluster {}", colour(owner.index()))>
            <h3>
                <Emblem seat=owner.index() name=&name />
                {title}
            </h3>
            <svg
                viewBox=format!("0 0 {width} {}", rows * CELL.1 + 8)
                role="img"
                aria-label=format!("{name}: {} known", count(marks.len(), "planet"))
            >
                {placed.collect_view()}
            </svg>
            <details>
                <summary>"As a table"</summary>
                <table class="plain">
                    <thead>
                        <tr>
                            <th>"Planet"</th>
                            <th>"Known"</th>
                            <th>"Fleets"</th>
                        </tr>
                    </thead>
                    <tbody>{marks.iter().map(row).collect_view()}</tbody>
                </table>
            </details>
        </section>
    }
    .into_html()
}

/// `intelligence` is the player's notices about rivals, newest first.
pub fn chart(view: &View, intelligence: &[DatedNotice]) -> Html {
    let seen = intelligence.iter().rev().filter_map(|each| match Detail::read(each.notice.detail.as_deref()?)? {
        Detail::Recon(Recon::Planet { name, kind, .. }) => Some((PlanetRef { owner: each.notice.about?, name }, kind)),
        _ => None,
    });
    let seen: BTreeMap<PlanetRef, PlanetType> = view.me.captures.iter().cloned().chain(seen).collect();
    let owners = [view.me.seat].into_iter().chain(view.rivals().map(|rival| rival.seat));
    let types = view.rows().all().map(|kind| view! { <li>{globe(kind)}{kind.to_string()}</li> }).collect_view();
    view! {
        <ul class="chips">
            {types}<li>"? not yet seen"</li><li>"▲ fleet"</li><li>"Dashed ring: blockade"</li>
            <li>"Small and italic: uncolonized"</li>
        </ul>
        <div class="chart">{owners.map(|owner| cluster(view, owner, &marks(view, owner, &seen))).collect_view()}</div>
    }
    .into_html()
}
