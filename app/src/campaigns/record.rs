//! The dice commitment, and a finished game laid open day by day.

use galaxy_engine::kit::prose::day_name;
use galaxy_model::{
    campaigns::{EmpireDay, OpenRecord},
    routes::to,
};
use jiff::civil::Date;
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        emblem::{Emblem, colour},
        here,
        notices::notice_list,
        parts::PageHead,
        worded,
    },
    games,
    html::IntoHtml,
};

fn empire(empire: &EmpireDay) -> Html {
    let position = games::draw(|screens| screens.position(&empire.view));
    let orders = match empire.orders.is_empty() {
        true => view! { <p class="muted">{worded("It gave no order.", "They gave no order.")}</p> }.into_html(),
        false => view! {
            <details>
                <summary>"The orders, as given"</summary>
                <pre class="orders">{empire.orders.join("\n")}</pre>
            </details>
        }
        .into_html(),
    };
    view! {
        <section class=format!("panel banded {}", colour(empire.seat.index()))>
            <header class="with-emblem">
                <Emblem seat=empire.seat.index() name=&empire.name />
                <h2>{empire.name.clone()}</h2>
            </header>
            {(!empire.notices.is_empty()).then(|| notice_list(&empire.notices))}
            {orders}
            <details>
                <summary>{worded("What it knew at the day’s end", "What they knew at the day’s end")}</summary>
                {position}
            </details>
        </section>
    }
    .into_html()
}

fn replay(record: &OpenRecord) -> Html {
    let link = |day: &Date, rel, label| {
        view! {
            <a class="button quiet" rel=rel href=format!("?day={day}#day")>
                {label}
            </a>
        }
    };
    let entry = |day: &Date| {
        view! {
            <li>
                <a href=format!("?day={day}#day")>{day_name(*day)}</a>
            </li>
        }
    };
    let place = record.days.iter().position(|day| *day == record.day).unwrap_or(0);
    view! {
        <div class="field scripted">
            <label for="day-slider">"Slide through the days"</label>
            <input
                type="range"
                id="day-slider"
                min="0"
                max=record.days.len() - 1
                value=place
                aria-valuetext=day_name(record.day)
            />
        </div>
        {crate::frame::has_phases()
            .then(|| {
                view! {
                    <p>
                        <a href=here(to::MAP_IN_REPORT.with(1))>"Step through the turns on the map"</a>
                    </p>
                }
            })}
        <div id="replay">
            <h2 id="day">{day_name(record.day)}</h2>
            {games::draw(|screens| screens.overview(&record.overview))}
            <div class="actions replay">
                {record.days.iter().rfind(|day| **day < record.day).map(|day| link(day, "prev", "← Day before"))}
                {record.days.iter().find(|day| **day > record.day).map(|day| link(day, "next", "Next day →"))}
            </div>
            {notice_list(&record.wire)}
            <div class="cards wide">{record.empires.iter().map(empire).collect_view()}</div>
        </div>
        <details class="panel">
            <summary>"Every day"</summary>
            <ol id="days">{record.days.iter().map(entry).collect_view()}</ol>
        </details>
    }
    .into_html()
}

/// `open` is given once the game is over.
pub fn record(commitment: String, open: Option<OpenRecord>) -> Page {
    let proof = match &open {
        None => view! {
            <p>
                "When the game ends, the seed and every order open here, and anyone can check each roll. Messages and notes never do. Copy the commitment now, to compare it then."
            </p>
        }.into_html(),
        Some(open) => view! {
            <p>"The game is over, so here is the seed: "<code>{open.seed.clone()}</code></p>
            <p>
                "To check every roll and event, download the record and run "<code>"galaxy verify record.json"</code>"."
            </p>
            <p>
                <a class="button" href=here(to::RECORD_JSON) download="record.json">
                    "Download the record"
                </a>
            </p>
        }
        .into_html(),
    };
    let rolls = crate::frame::has_phases().then(|| {
        view! {
            <p>
                <a href=here(to::ROLLS)>"The rolls and draws"</a>
            </p>
        }
    });
    let fairness = "Every roll follows from a seed that was fixed before play, mixed with the players’ own words.";
    let (title, lede) = match open {
        Some(_) => ("The replay", "The game is over, so everything is open: what each side did, and what it knew."),
        None => ("Dice and record", fairness),
    };
    let body = view! {
        <PageHead title lede />
        {open.as_ref().map(replay)}
        <details class="panel" open=open.is_none()>
            <summary>"Check the dice"</summary>
            {open.is_some().then(|| view! { <p>{fairness}</p> })}
            <p>"The commitment, which is the seed’s SHA-256 hash: "<code>{commitment}</code></p>
            {proof}
            {rolls}
        </details>
    };
    Page::new(title, body)
}
