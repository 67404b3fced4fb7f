//! An empire at a glance, once it can give no more orders.

use galaxy_engine::kit::prose::{capitalized, count, list};
use galaxy_ii::{
    View,
    data::{Class, ForceKind, Listed},
    screen::{Card, force_rows, planet_rows},
    view::{LoanView, OfferView, RosterEntry},
};
use galaxy_islands::galaxy_ii::command::cards::head;
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::Emblem},
    html::IntoHtml,
};

fn section(title: String, rows: Vec<Html>) -> Html {
    (!rows.is_empty()).then(|| folding(title, rows.len(), view! { <ul class="things">{rows}</ul> })).into_html()
}

/// A long list starts folded.
fn folding(title: String, items: usize, content: impl IntoHtml) -> Html {
    const MOST_UNFOLDED: usize = 12;
    view! {
        <details open=items <= MOST_UNFOLDED>
            <summary>{title}</summary>
            {content.into_html()}
        </details>
    }
    .into_html()
}

fn thing(icon: Option<Html>, name: String, figure: String, details: Vec<String>, warnings: Vec<Html>) -> Html {
    view! {
        <li>
            {icon} <div>
                <p class="thing-head">
                    <strong>{name}</strong>
                    <span class="figure">{figure}</span>
                </p>
                {details.into_iter().map(|detail| view! { <p class="muted">{detail}</p> }).collect_view()}
                {warnings.into_iter().map(|warning| view! { <p class="warning">{warning}</p> }).collect_view()}
            </div>
        </li>
    }
    .into_html()
}

fn row(card: &Card) -> Html {
    view! { <li>{head(card)}</li> }.into_html()
}

fn offer(view: &View, offer: &OfferView) -> Html {
    let way = if offer.is_mine { "to" } else { "from" };
    let terms = vec![format!("You give {}.", offer.i_give), format!("You get {}.", offer.i_get)];
    thing(
        None,
        format!("Offer {} {way} {}", offer.number, view.name_of(offer.partner)),
        format!("{} left", count(offer.days_left, "day")),
        terms,
        Vec::new(),
    )
}

fn loan(view: &View, loan: &LoanView) -> Html {
    let way = if loan.is_lent_by_me { "lent to" } else { "borrowed from" };
    let figure = if loan.called_off { "ends today" } else { "loan" };
    thing(
        None,
        format!("{} {way} {}", capitalized(loan.unique), view.name_of(loan.partner)),
        figure.to_owned(),
        Vec::new(),
        Vec::new(),
    )
}

pub(super) fn rival(view: &View, rival: &RosterEntry) -> Html {
    let known = |label: &str, force: Option<ForceKind>| {
        let things = view.me.known.iter().filter(|thing| thing.owner == rival.seat && thing.force == force);
        let names: Vec<&str> = things.map(|thing| thing.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("{label}: {}.", names.join(", ")))
    };
    let vote = rival.vote.as_ref().map(|winners| match winners.as_slice() {
        [] => "Votes for a draw.".to_owned(),
        winners => format!("Votes for a win by {}.", list(winners.iter().map(|&seat| view.name_of(seat)), "and")),
    });
    let details =
        [known("Planets", None), known("Armies", Some(ForceKind::Army)), known("Fleets", Some(ForceKind::Fleet)), vote];
    let seen = view.sightings.iter().filter(|seen| seen.fleet.owner == rival.seat);
    let warnings =
        seen.map(|seen| format!("{} ({}) is above {}", seen.fleet.name, seen.experience, seen.planet.name).into_html());
    let figure = if rival.truce_days_left > 0 {
        format!("truce: {}", count(rival.truce_days_left, "day"))
    } else {
        String::new()
    };
    thing(
        Some(view! { <Emblem seat=rival.seat.index() name=rival.name.as_str() /> }.into_html()),
        rival.name.to_string(),
        figure,
        details.into_iter().flatten().collect(),
        warnings.collect(),
    )
}

fn knowledge(view: &View) -> Html {
    let known = |class: Class| {
        view.known_in(class)
            .into_iter()
            .map(|each| view! { <li>{each.label().to_owned()}" "<small>{each.code()}</small></li> })
            .collect_view()
    };
    let deposits = view.deposits();
    let deposits = (!deposits.is_empty())
        .then(|| view! { <p class="muted">{format!("Unique resources at hand: {}.", list(deposits, "and"))}</p> });
    folding(
        "Technologies".to_owned(),
        0,
        view! {
            <ul class="chips">{Class::ALL.map(known)}</ul>
            {deposits}
        },
    )
}

pub fn at_a_glance(view: &View) -> Html {
    let dealings =
        view.offers.iter().map(|each| offer(view, each)).chain(view.loans.iter().map(|each| loan(view, each)));
    view! {
        <div class="glance">
            {section("Offers and loans".to_owned(), dealings.collect())}
            {section("Planets".to_owned(), planet_rows(view).iter().map(row).collect())}
            {section("Forces".to_owned(), force_rows(view).iter().map(row).collect())} {knowledge(view)}
            {section("What you know of your rivals".to_owned(), view.rivals().map(|each| rival(view, each)).collect())}
        </div>
    }
    .into_html()
}
