//! The dice commitment, and a finished game laid open day by day.

use galaxy_engine::kit::prose::day_name;
use galaxy_model::{
    campaigns::{EmpireDay, OpenRecord},
    forms::{FormState, field},
    routes::to,
};
use jiff::civil::Date;
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::Submit,
        emblem::{Emblem, colour},
        forms::FormHtml,
        has_table, here,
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
        false => view! { <pre class="orders">{empire.orders.join("\n")}</pre> }.into_html(),
    };
    view! {
        <section class=format!("panel banded {}", colour(empire.seat.index()))>
            <header class="with-emblem">
                <Emblem seat=empire.seat.index() name=&empire.name />
                <h2>{empire.name.clone()}</h2>
            </header>
            {orders}
            {(!empire.notices.is_empty())
                .then(|| {
                    view! {
                        <details>
                            <summary>"What came of them"</summary>
                            {notice_list(&empire.notices)}
                        </details>
                    }
                })}
            <details>
                <summary>
                    {worded(
                        "Its position at the day’s end",
                        if has_table() { "Their cards at the day’s end" } else { "Their sheet at the day’s end" },
                    )}
                </summary>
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
    let chosen = FormState::with([(field::DAY, record.day.to_string())]);
    let days =
        record.days.iter().zip(1..).map(|(day, number)| (day.to_string(), format!("{number}: {}", day_name(*day))));
    view! {
        <h2 id="day">{day_name(record.day)}</h2>
        <div class="actions replay">
            {record.days.iter().rfind(|day| **day < record.day).map(|day| link(day, "prev", "← Day before"))}
            {record.days.iter().find(|day| **day > record.day).map(|day| link(day, "next", "Next day →"))}
            <form method="get" action=here(to::RECORD.anchor("day"))>
                {chosen.field(field::DAY, "Go to day").select(days)}
                <Submit label="Go" />
            </form>
        </div>
        {notice_list(&record.wire)}
        <div class="cards wide">{record.empires.iter().map(empire).collect_view()}</div>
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
    let body = view! {
        <PageHead
            title="Dice and record"
            lede="Every roll follows from a seed that was fixed before play, mixed with the players’ own words."
        />
        <section class="panel">
            <p>"The commitment, which is the seed’s SHA-256 hash: "<code>{commitment}</code></p>
            {proof}
            {rolls}
        </section>
        {open.as_ref().map(replay)}
    };
    Page::new("Dice and record", body)
}
