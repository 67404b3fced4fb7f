//! Galactic Orders: the six Orders, the Event Stack, the Central Zone, each Warzone, and the scores.

use galaxy_engine::{
    kit::{lookup::Vocabulary, prose::count, seat::Seat},
    tabletop::{
        TableView,
        cards::{Id, all_of, name_of},
        parsed::signed,
    },
};
use galaxy_galactic_orders::{
    GalacticOrders, ROUNDS, View,
    cards::{Card, Order, Type},
    state::{Phase, Player},
};
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::colour},
    html::IntoHtml,
    tabletop::{
        Board,
        pieces::{Face, faces, figures, grid, panel, pile, player, track},
    },
};

fn order_colour(order: Order) -> usize {
    [0, 5, 7, 1, 4, 3][order as usize]
}

fn face(card: &Card) -> Face {
    let types = card.types.iter().map(ToString::to_string).chain(card.subtype.iter().map(ToString::to_string));
    let [fleet, ground] = card.strength();
    let if_any = |value: u32| (value > 0).then_some(value);
    Face::new(&card.name, types.collect::<Vec<_>>().join(" · "), &card.text)
        .with("", card.order.map(Order::title))
        .with("Draft", card.draft_cost)
        .with("Deploy", card.deploy_cost)
        .with("Fleet", if_any(fleet))
        .with("Ground", if_any(ground))
        .with("Energy", card.energy.and_then(if_any))
        .with("", card.ep.and_then(if_any).map(|points| count(points, "point")))
        .coloured(card.order.map(order_colour))
}

fn faces_of<'a>(view: &'a View, ids: &'a [Id]) -> impl Iterator<Item = Face> {
    all_of(&view.open.cards, ids).map(face)
}

fn to_tap<'a>(view: &'a View, ids: &'a [Id]) -> impl Iterator<Item = Face> {
    all_of(&view.open.cards, ids).map(|card| face(card).tappable(&card.id))
}

fn order(view: &View, order: Order) -> Html {
    let points = view.open.points_from(order);
    let holder = |(seat, held): (Seat, &Player)| {
        let tokens = (0..held.on(order)).map(|_| view! { <i></i> }).collect_view();
        let worth = format!("{}, worth {}", count(held.on(order), "token"), points[seat.index()]);
        view! {
            <li class=colour(seat.index())>
                <span>
                    {view.company.name(seat)}" "<span class="tokens" aria-hidden="true">
                        {tokens}
                    </span>
                </span>
                <small>{worth}</small>
            </li>
        }
    };
    let holders: Vec<_> = view.open.seats().filter(|(_, held)| held.on(order) > 0).map(holder).collect();
    view! {
        <div class=format!("galactic-order {}", colour(order_colour(order)))>
            <h3>{order.title()}</h3>
            <p>{order.power()}</p>
            {holders.is_empty().then(|| view! { <p>"No tokens."</p> })}
            <ul>{holders}</ul>
        </div>
    }
    .into_html()
}

fn scores(view: &View) -> Html {
    let row = |seat: Seat| {
        let score = view.open.score(&view.seen, seat);
        let others = i64::from(score.consul) + i64::from(score.declared);
        let cells =
            [score.cards.into(), score.orders.into(), others, score.total()].map(|points: i64| points.to_string());
        (player(&view.company, seat), cells.to_vec())
    };
    let rows = grid("Scores", ["Player", "Cards", "Orders", "Other", "Total"], view.company.seats().map(row).collect());
    panel(if view.open.phase == Phase::Over { "Final scores" } else { "Projected scores" }, rows)
}

fn stores(view: &View, seat: Seat) -> Html {
    let (own, held) = (view.open.player(seat), &view.seen.held[seat.index()]);
    let counts = [("Action Points", own.ap), ("Energy", own.energy), ("Tokens left", own.pool)];
    let strength = |at: usize| view.open.in_warzone(seat, Type::Unit).map(|unit| unit.strength()[at]).sum();
    let piles =
        [("Fleet", strength(0)), ("Ground", strength(1)), ("Hand", held.hand as u32), ("Deck", held.deck as u32)];
    let [fleet, ground, points] = own.raven;
    let extras = [
        ("Surge", own.surge),
        ("Credit", own.credit),
        ("Raven Tokens: Fleet", fleet),
        ("Raven Tokens: Ground", ground),
        ("Raven Tokens: points", points),
    ];
    figures(counts.into_iter().chain(extras.into_iter().filter(|(_, held)| *held > 0)).chain(piles))
}

fn warzone(view: &View, seat: Seat) -> Html {
    let (open, own) = (&view.open, view.open.player(seat));
    // Two copies of a World have one id, and a garrison stands on one of them.
    let mut garrisons = own.garrisons.clone();
    let garrisoned = |card: &Card| {
        let unit = garrisons.iter().position(|(world, _)| *world == card.id).map(|at| garrisons.remove(at).1);
        face(card).with("Garrison:", unit.map(|unit| name_of(&open.cards, &unit)))
    };
    let title =
        |label: &str, world: &Option<Id>| world.as_ref().map(|id| format!("{label} {}", name_of(&open.cards, id)));
    let tags = [
        own.faction.as_ref().map(ToString::to_string),
        (open.destiny == seat).then(|| "Destiny".to_owned()),
        (open.phase == Phase::Action && own.has_passed).then(|| "Passed".to_owned()),
        title("Claims", &own.claim),
        title("Consul of", &own.consul_of),
    ];
    let cards = all_of(&open.cards, &own.warzone).map(garrisoned);
    let declared = own
        .ledger
        .iter()
        .map(|(reason, points)| view! { <p class="hint">{format!("{} declared: {reason}", signed(*points))}</p> });
    view! {
        <section class=format!("panel banded {}", colour(seat.index()))>
            <h2>{format!("{}’s Warzone", view.company.name(seat))}</h2>
            <p class="actions">
                {tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> }).collect_view()}
            </p>
            {stores(view, seat)}
            {if view.who == Some(seat) { faces(cards, "It is empty.") } else { pile("In the Warzone", cards) }}
            {pile("Under the Capital City", faces_of(view, &own.under_capital))}
            {pile("Discards", faces_of(view, &own.discards))}
            {declared.collect_view()}
        </section>
    }
    .into_html()
}

fn board(table_view: &dyn TableView) -> Option<Board> {
    let view = table_view.of::<GalacticOrders>()?;
    let open = &view.open;
    let rounds = (1..=ROUNDS).map(|round| (round.to_string(), usize::from(round == open.round)));
    let central = (
        track(
            if open.round == 0 {
                open.phase_name().to_owned()
            } else {
                format!("Round {}: {}", open.round, open.phase_name())
            },
            rounds,
        ),
        view.who
            .filter(|_| open.round > 0)
            .map(|me| figures([("Your Action Points", open.player(me).ap), ("Your Energy", open.player(me).energy)])),
        faces(to_tap(view, &open.central), "No cards are on offer."),
    );
    let older = open.events.iter().rev().skip(1).filter_map(|id| open.card(id)).map(face);
    let events = (faces(open.event().map(face), "No Event has come up yet."), pile("Beneath it", older));
    let orders =
        view! { <div class="galactic-orders">{Order::ALL.iter().map(|each| order(view, *each)).collect_view()}</div> };
    let warzones = view.company.round_from(view.who.unwrap_or_default()).into_iter().map(|seat| warzone(view, seat));
    let rest =
        (panel("The Event Stack", events), panel("The Galactic Orders", orders), scores(view), warzones.collect_view());
    let own =
        view.who.map(|me| panel("Your hand", (stores(view, me), faces(to_tap(view, &view.seen.hand), "It is empty."))));
    let focus =
        open.event().filter(|_| open.phase == Phase::Event).map(|event| panel("The Event", faces([face(event)], "")));
    Some(Board {
        focus: focus.into_html(),
        main: panel("The Central Zone", central),
        own: own.into_html(),
        rest: rest.into_html(),
    })
}

pub(super) struct Screens;

impl crate::games::Screens for Screens {
    fn board(&self, table_view: &dyn TableView) -> Option<Board> {
        board(table_view)
    }
}
