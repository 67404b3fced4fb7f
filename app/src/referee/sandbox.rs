//! The workshop's sandbox, in which one person plays every seat of a draft.

use galaxy_engine::kit::{
    prose::{capitalized, list},
    seat::Seat,
};
use galaxy_homebrew::{bots::Strength, view::View, workshop::Sandbox};
use galaxy_model::{
    forms::{Action, FieldName, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::workshop::problem;
use crate::{
    frame::{Html, buttons::Hidden, forms::FormHtml, here},
    homebrew::{
        map::{Marks, map},
        play::arrows,
        records,
    },
    html::IntoHtml,
};

/// The page comes back at the sandbox.
fn button((name, value): (FieldName, String), label: impl Into<String>, class: &'static str) -> Html {
    view! {
        <button
            type="submit"
            name=name.name()
            value=value
            class=class
            formaction=here(to::REFEREE_SCRIPT.anchor("sandbox"))
        >
            {label.into()}
        </button>
    }
    .into_html()
}

fn lines(title: &'static str, lines: impl IntoIterator<Item = String>) -> Html {
    let items: Vec<_> = lines.into_iter().map(|line| view! { <li>{line}</li> }).collect();
    (!items.is_empty())
        .then(|| {
            view! {
                <h3 class="owned">{title}</h3>
                <ul class="results">{items}</ul>
            }
        })
        .into_html()
}

fn viewers(view: &View) -> Html {
    let seats = (0..).map(|seat| Some(Seat(seat))).zip(view.players.iter().map(|player| player.name.as_str()));
    let chip = |(seat, name): (Option<Seat>, &str)| {
        let value = seat.map_or("all".to_owned(), |seat| seat.0.to_string());
        view! { <li aria-current=(seat == view.seat).then_some("true")>{button((field::SHOW, value), name, "link")}</li> }
    };
    view! {
        <Hidden name=field::VIEWER value=view.seat.map(|seat| seat.0.to_string()).unwrap_or_default() />
        <ul class="chips" aria-label="Whose view">
            {seats.chain([(None, "Everything")]).map(chip).collect_view()}
        </ul>
    }
    .into_html()
}

fn ordering(sandbox: &Sandbox, view: &View, form: &FormState) -> Html {
    let given = view.slate.orders.iter().map(|order| capitalized(&order.text));
    let others = view.shown.iter().map(|order| format!("{}: {}", view.world.name_of(order.side), order.text));
    let offered = sandbox.orders.iter().map(|order| (order.clone(), order.clone())).collect::<Vec<_>>();
    let give = match view.open_turn() {
        _ if view.seat.is_none() || view.winners.is_some() => ().into_html(),
        Err(why) => view! { <p class="muted">{why.message}</p> }.into_html(),
        Ok(_) => view! {
            <div class="with-button">
                {(!offered.is_empty()).then(|| form.field(field::ORDER, "Choose an order").choose(offered))}
                {form.field(field::MOVE, "Or type one").input("text", "off")}
                {button(Action::Give.pair(), "Give the order", "quiet")}
            </div>
        }
        .into_html(),
    };
    (lines("Orders so far", given.chain(others)), give).into_html()
}

fn position(sandbox: &Sandbox, view: &View) -> Html {
    let board = view.board().filter(|board| !board.regions.is_empty()).map(|board| {
        let arrows = arrows(&board, &view.design, &view.world, view.slate.orders.iter().chain(&view.shown));
        map(&board, &Marks { arrows, ..Marks::default() }, ())
    });
    let news = view.latest.iter().flat_map(|report| report.news.iter().chain(&report.conquests)).cloned();
    view! {
        {board}
        {lines("Everyone was told", news)}
        {lines("This player was told", view.results.lines.clone())}
        {records::sheet(view)}
        {records::everything(view, None, view.design.map.is_none())}
        <details class="spaced" open=view.seat.is_none()>
            <summary>"What the script did"</summary>
            <ul class="results">{sandbox.deeds.iter().map(|deed| view! { <li>{deed.clone()}</li> }).collect_view()}</ul>
        </details>
    }
    .into_html()
}

pub(super) fn sandbox(sandbox: &Sandbox, form: &FormState) -> Html {
    let view = sandbox.view.as_ref();
    let state = view.and_then(|view| {
        Some(match &view.winners {
            Some(seats) if seats.is_empty() => "The game is over, with no winner".to_owned(),
            Some(seats) => format!("Won by {}", list(seats.iter().map(|it| &view.players[it.index()].name), "and")),
            None => view.turn.as_ref()?.title.clone(),
        })
    });
    let stop = sandbox.problem.as_ref().map(|each| {
        let key = if each.is_in_script() { field::SOURCE } else { field::LINES };
        view! {
            <div class="banner bad" role="alert">
                <ul class="problems">{problem(each, Strength::Quick, Some((key.name(), form.get(key))))}</ul>
                {button(Action::Show.pair(), "Save, and play it again", "quiet")}
            </div>
        }
    });
    let is_faulty = |key: FieldName| form.errors.iter().any(|(each, _)| each == key.name());
    view! {
        <section id="sandbox">
            <h2>{state.map_or("Sandbox".to_owned(), |state| format!("Sandbox: {state}"))}</h2>
            <p class="muted">"It plays the draft, and touches nothing in the campaign."</p>
            {sandbox
                .refusal
                .clone()
                .map(|why| {
                    view! {
                        <p class="banner wary" role="alert">
                            {why}
                        </p>
                    }
                })}
            {stop}
            {view.map(viewers)}
            {view.map(|view| ordering(sandbox, view, form))}
            <p class="actions spaced">
                {button(Action::Resolve.pair(), "Resolve the phase", "")}
                {button(Action::Mind.pair(), "Bots give the rest", "quiet")}
                {button(Action::Return.pair(), "Step back", "quiet")}
            </p>
            <details class="tool" open=!form.get(field::DICE).is_empty()>
                <summary>"Set the dice"</summary>
                <div class="with-button">
                    {form.field(field::DICE, "The next dice give").hint("Such as 6, 1.").input("text", "off")}
                    {button(Action::Roll.pair(), "Set them", "quiet")}
                </div>
            </details>
            <details class="tool" open=is_faulty(field::TITLE)>
                <summary>"Keep this moment as an example"</summary>
                <div class="with-button">
                    {form
                        .field(field::TITLE, "What it shows")
                        .hint("What has just happened becomes a test, and players can read it.")
                        .input("text", "off")}
                    <button type="submit" name=field::DO.name() value=Action::Keep.key() class="quiet">
                        "Keep it"
                    </button>
                </div>
            </details>
            <details class="tool" open=is_faulty(field::PLAYERS)>
                <summary>"Start again"</summary>
                <div class="with-button">
                    {form.field(field::PLAYERS, "Players").number()} {form.field(field::SEED, "Seed").number()}
                    {button(Action::Afresh.pair(), "Start the sandbox again", "quiet")}
                </div>
            </details>
            <details class="tool" open=sandbox.problem.as_ref().is_some_and(|it| !it.is_in_script())>
                <summary>"All that has been played"</summary>
                <div class="code-editor">
                    {form
                        .field(field::LINES, "The sandbox’s lines")
                        .hint(
                            "You can edit them, and set up a position: set army Raiders: owner = House 1, strength = 5",
                        )
                        .textarea(8)}
                </div>
                <p>{button(Action::Show.pair(), "Play these lines", "quiet")}</p>
            </details>
            <div class="spaced">{view.map(|view| position(sandbox, view))}</div>
        </section>
    }
    .into_html()
}
