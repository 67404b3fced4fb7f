//! An empire at a glance, as its own player sees it.

use std::collections::BTreeSet;

use galaxy_engine::kit::prose::{capitalized, count, list};
use galaxy_ii::{
    View,
    data::{Class, ForceKind, Listed},
    model::{Force, Planet, StandingOrder, Survey},
    view::{LoanView, OfferView, RosterEntry},
};
use galaxy_islands::galaxy_ii::globe::globe;
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::Emblem, time},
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

fn planet(view: &View, planet: &Planet) -> Html {
    let improvements = BTreeSet::from_iter(planet.improvements()).into_iter().map(|kind| match planet.count(kind) {
        1 => kind.to_string(),
        copies => format!("{kind} ×{copies}"),
    });
    let mut details = vec![format!("{}. {}", capitalized(planet.description()), view.output_of(planet))];
    details.extend((!planet.buildings.is_empty()).then(|| capitalized(improvements.collect::<Vec<_>>().join(", "))));
    let warnings = [
        planet.is_blockaded().then(|| "Blockaded".to_owned()),
        (planet.excess() > 0).then(|| format!("{} too many", count(planet.excess(), "improvement"))),
        view.me.burden_on(planet).map(|force| format!("Cannot collect: {} has no building", force.name)),
    ];
    let warnings = warnings.into_iter().flatten().map(IntoHtml::into_html).collect();
    thing(
        Some(globe(planet.kind)),
        planet.name.to_string(),
        format!("population {}", planet.population),
        details,
        warnings,
    )
}

fn force(view: &View, force: &Force) -> Html {
    let fitted = list([force.class].iter().chain(&force.upgrades).map(Listed::label), "and");
    let mut details = vec![
        format!("{} {}, {}.", capitalized(force.experience), force.kind, force.whereabouts()),
        format!("{fitted}; {}.", count(force.columns(), "column")),
    ];
    details.extend(force.standing.as_ref().map(|standing| match standing {
        StandingOrder::Fight(formation) => format!("Standing formation: {formation}."),
        StandingOrder::Withdraw => "Standing order: withdraw.".to_owned(),
    }));
    let attack = view.outgoing.iter().find(|attack| attack.force == force.name);
    let warnings = [
        attack.map(|attack| {
            view! {
                "Attacking. The defender has until "
                {time::moment(attack.deadline)}
                "."
            }
            .into_html()
        }),
        force.resting.then(|| "Just reborn: takes orders from your next turn".into_html()),
        view.me.support_of(&force.name).is_none().then(|| format!("Has no {}", force.kind.building()).into_html()),
    ];
    thing(None, force.name.to_string(), count(force.units, "unit"), details, warnings.into_iter().flatten().collect())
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
    let me = &view.me;
    let awaited = me.awaiting_rebirth().map(|(name, _)| {
        thing(
            None,
            name.to_string(),
            "destroyed".to_owned(),
            vec!["It is reborn when a turn starts and you have a safe planet.".to_owned()],
            Vec::new(),
        )
    });
    let survey = |survey: &Survey| view! { <li>{globe(survey.kind)}{survey.name.to_string()}" "<small>{survey.description()}</small></li> };
    let uncolonized = (!me.uncolonized.is_empty()).then(|| {
        let found = me.uncolonized.len();
        folding(
            format!("Uncolonized ({found})"),
            found,
            view! { <ul class="chips">{me.uncolonized.iter().map(survey).collect_view()}</ul> },
        )
    });
    let flow = view.flow().phrases().reduce(|yields, upkeep| format!("{yields}, and {upkeep}"));
    let flow = flow.map(|flow| view! { <p>{format!("Besides what you collect, your empire {flow}.")}</p> });
    let dealings =
        view.offers.iter().map(|each| offer(view, each)).chain(view.loans.iter().map(|each| loan(view, each)));
    view! {
        <div class="glance">
            {flow} {section("Offers and loans".to_owned(), dealings.collect())}
            {section(
                format!("Planets ({})", me.planets.len()),
                me.planets.iter().map(|each| planet(view, each)).collect(),
            )} {section("Forces".to_owned(), me.forces.iter().map(|each| force(view, each)).chain(awaited).collect())}
            {uncolonized} {knowledge(view)}
            {section("What you know of your rivals".to_owned(), view.rivals().map(|each| rival(view, each)).collect())}
        </div>
    }
    .into_html()
}
