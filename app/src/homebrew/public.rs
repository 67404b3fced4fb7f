//! What any reader sees of a group's own game: its phase, its map turn by turn, its records and its rolls.

use galaxy_engine::{
    game::Report as _,
    kit::{Moment, prose::capitalized, seat::Seat},
};
use galaxy_homebrew::{
    report::Report,
    state::Roll,
    view::{PublicPlayer, View},
};
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::{
    map::{Marks, map},
    play::arrows,
    records,
};
use crate::{
    frame::{
        Html, Page,
        emblem::Emblem,
        frame, here,
        parts::{Empty, PageHead, Pager, Paging},
        time,
    },
    html::IntoHtml,
};

/// Who referees, and what they can see.
pub(crate) fn referee_line() -> Html {
    let campaign = frame().campaign.clone();
    let text = match campaign.as_ref().map(|campaign| (&campaign.game_master, campaign.has_open_orders)) {
        Some((Some(name), _)) => format!("{name} is the game master, and sees everything."),
        Some((None, true)) => "A host referees with open orders: all are revealed when they close.".to_owned(),
        _ if crate::frame::is_unattended() => "A script referees, and nobody sees another’s secrets.".to_owned(),
        _ if crate::frame::has_phases() => "The game master has left.".to_owned(),
        _ => return ().into_html(),
    };
    view! {
        <p class="byline">
            {text}" "{(!frame().is_export).then(|| view! { <a href=here(to::GAME_MASTER)>"What that means"</a> })}
        </p>
    }
    .into_html()
}

pub(crate) fn phase_line(view: &View, closes_at: Option<Moment>) -> Html {
    let Some(turn) = &view.turn else { return ().into_html() };
    let early = if turn.phase.ends_when_ready && !turn.phase.in_seat_order { ", or when all are ready." } else { "." };
    let state = match (closes_at, turn.closes) {
        _ if view.winners.is_some() => view! {
            {view.latest.as_ref().map_or("The game is over.".to_owned(), |report| report.summary())}
            " "
            <a href=here(to::RECORD)>"Its record is open."</a>
        }
        .into_html(),
        _ if view.fault.is_some() => "It waits for its script to be mended.".into_html(),
        _ if turn.is_closed && view.is_unattended => "Orders are closed. The results follow in a moment.".into_html(),
        _ if turn.number == 0 => "The referee is setting the game up.".into_html(),
        _ if turn.is_closed => "Orders are closed, and with the referee.".into_html(),
        (Some(at), _) => view! {
            "Orders close "
            {time::moment(at)}
            {early}
        }
        .into_html(),
        (None, Some(_)) => "The game is paused, so orders have no deadline for now.".into_html(),
        (None, None) => "Orders close when all are ready.".into_html(),
    };
    view! {
        <div class="phase-line">
            <p>
                <strong>{turn.title.clone()}". "</strong>
                {state}
            </p>
            {referee_line()}
        </div>
        {super::script::fault_banner(view, true)}
    }
    .into_html()
}

/// It follows another link.
pub(crate) fn script_link(view: &View) -> Html {
    let is_shown = view.design.script.is_some() && !frame().is_export;
    is_shown
        .then(|| {
            view! {
                " · "
                <a href=here(to::SCRIPT)>"The script"</a>
            }
        })
        .into_html()
}

pub(crate) fn readiness(view: &View) -> Html {
    let Some(turn) = view.turn.as_ref().filter(|turn| !turn.is_closed && view.winners.is_none()) else {
        return ().into_html();
    };
    let item = |(seat, player): (Seat, &PublicPlayer)| {
        let state = match (player.is_ready, turn.phase.in_seat_order) {
            _ if player.is_out => "out",
            (_, true) if turn.acting().contains(&seat) => "their go",
            (_, true) if turn.awaited.contains(&seat) => "to come",
            (_, true) => "done",
            _ if !turn.awaited.contains(&seat) => "not in play",
            (Some(true), _) => "ready",
            (Some(false), _) => "not ready",
            (None, _) => return None,
        };
        Some(view! {
            <li>
                <Emblem seat=seat.index() name=player.name.as_str() />
                {player.name.to_string()}
                " "
                <small>{state}</small>
            </li>
        })
    };
    view! {
        <section>
            <h2>"Who is ready"</h2>
            <ul class="chips">{(0..).map(Seat).zip(&view.players).map(item).collect_view()}</ul>
            {turn
                .hides_who_is_ready
                .then(|| {
                    view! {
                        <p class="muted">
                            "In this phase players are not shown that, since it would tell who has something to do."
                        </p>
                    }
                })}
        </section>
    }
    .into_html()
}

pub(crate) fn shown_orders(view: &View) -> Html {
    let item = |order: &galaxy_homebrew::orders::Order| {
        view! {
            <li>
                <strong>{view.world.name_of(order.side).to_owned()}": "</strong>
                {capitalized(&order.text)}
            </li>
        }
    };
    (!view.shown.is_empty())
        .then(|| {
            view! {
                <section>
                    <h2>"Orders that everyone has seen"</h2>
                    <ul class="results">{view.shown.iter().map(item).collect_view()}</ul>
                </section>
            }
        })
        .into_html()
}

/// The game as it stands or, with a report, its map as it was.
pub fn game(view: &View, closes_at: Option<Moment>, past: Option<&Report>) -> Page {
    let title = if view.design.map.is_some() { "The map" } else { "The game" };
    let Some(latest) = &view.latest else {
        let empty = view! { <Empty text="Nothing has been published yet." next=("Read the rules", here(to::RULES)) /> };
        return Page::new(
            title,
            view! {
                <div class="narrow">
                    <PageHead title />
                    {empty}
                </div>
            },
        );
    };
    let shown = past.unwrap_or(latest);
    let step = |number: u32, rel, label| {
        let link = if number == latest.number { to::MAP.link() } else { to::MAP_IN_REPORT.with(number) };
        (1..=latest.number).contains(&number).then(|| {
            view! {
                <a class="button quiet" rel=rel href=here(link)>
                    {label}
                </a>
            }
        })
    };
    let board =
        past.map_or_else(|| view.board(), |report| view.board_in(report)).filter(|board| !board.regions.is_empty());
    let board = board.map(|board| {
        let orders = view.shown.iter().filter(|_| past.is_none());
        map(&board, &Marks { arrows: arrows(&board, &view.design, &view.world, orders), ..Marks::default() }, ())
    });
    let today = past.is_none().then(|| {
        view! {
            {readiness(view)}
            {shown_orders(view)}
            <section>
                <h2>"What everyone knows"</h2>
                {records::everything(view, None, view.design.map.is_none())}
            </section>
        }
    });
    let is_mapless = board.is_none();
    let body = view! {
        <PageHead title />
        {past.is_none().then(|| phase_line(view, closes_at))}
        <nav class="actions spaced" aria-label="Turns">
            {step(shown.number - 1, "prev", "← Earlier")}
            <a href=here(to::REPORT.with(shown.number))>{format!("After {}", shown.title.replacen('T', "t", 1))}</a>
            {step(shown.number + 1, "next", "Later →")}
        </nav>
        <div class="play" class:mapless=is_mapless>
            <div>{board}</div>
            <div>
                <section class="spaced">
                    <h2>"Standings"</h2>
                    {super::report::standings(shown)}
                </section>
                {today}
                <p>
                    <a href=here(to::ROLLS)>"Rolls and draws"</a>
                    {script_link(view)}
                </p>
            </div>
        </div>
    };
    Page::new(past.map_or(title.to_owned(), |report| format!("{title}: {}", report.title)), body)
}

/// `rolls` are newest first, each with its number if it is public.
pub fn rolls(view: &View, rolls: &[(Option<usize>, Roll)], paging: Paging) -> Page {
    let row = |(number, roll): &(Option<usize>, Roll)| {
        let by = roll
            .by
            .and_then(|seat| view.players.get(seat.index()))
            .map_or("The referee", |player| player.name.as_str());
        let fate = match number {
            _ if roll.is_discarded => "set aside".to_owned(),
            Some(number) => format!("roll {number}"),
            None => "not public".to_owned(),
        };
        view! {
            <li>
                <p class="kicker">{format!("{} · {by} · {fate}", roll.when)}</p>
                <p>
                    <strong>{capitalized(&roll.label)}": "</strong>
                    {roll.result.clone()}
                </p>
            </li>
        }
    };
    let lede = match view.winners {
        Some(_) => "Every roll and draw of the game, those that were secret or set aside included.",
        None => "Each was labelled before it was seen. When the game ends, all are listed here for everyone.",
    };
    let list = match rolls {
        [] => view! { <Empty text="There is none yet." /> }.into_html(),
        _ => view! { <ul class="dockets">{rolls.iter().map(row).collect_view()}</ul> }.into_html(),
    };
    Page::new(
        "Rolls and draws",
        view! {
            <PageHead title="Rolls and draws" lede />
            {list}
            <Pager paging />
        },
    )
}
