//! An empire's own past: its figures day by day, and its log.

use galaxy_engine::kit::prose::day_name;
use galaxy_model::{
    campaigns::{DatedNotice, Tally},
    routes::to,
};
use jiff::civil::Date;
use leptos::prelude::*;

use super::player_nav::PlayerNav;
use crate::{
    frame::{
        Html, Page, Paging, here,
        notices::notice_list,
        parts::{Empty, Pager},
        time::short_day,
    },
    html::IntoHtml,
};

const PLOT: (u64, u64) = (240, 64);

fn figure(tally: &Tally, label: &str) -> u64 {
    tally.1.iter().find(|(each, _)| each == label).map_or(0, |(_, value)| *value)
}

/// A line from zero, with its peak and both ends named.
fn plot(days: &[Tally], label: &str) -> Html {
    let (Some(first), Some(last)) = (days.first(), days.last()) else { return ().into_html() };
    let peak = days.iter().map(|day| figure(day, label)).max().unwrap_or(0);
    let steps = (days.len() as u64 - 1).max(1);
    let point = |(day, at): (&Tally, u64)| {
        format!("{},{}", at * PLOT.0 / steps, PLOT.1 - figure(day, label) * PLOT.1 / peak.max(1))
    };
    let line = days.iter().zip(0..).map(point).collect::<Vec<_>>().join(" ");
    let summary = format!("{label}: {} on {}, {} now", figure(first, label), short_day(first.0), figure(last, label));
    view! {
        <figure class="panel plot">
            <figcaption>{label.to_owned()}<strong>{figure(last, label)}</strong></figcaption>
            <svg viewBox=format!("0 -3 {} {}", PLOT.0, PLOT.1 + 5) role="img" aria-label=summary>
                <polygon points=format!("0,{1} {line} {0},{1}", PLOT.0, PLOT.1) />
                <polyline points=line.clone() />
            </svg>
            <p>
                <span>{short_day(first.0)}</span>
                <span>{format!("peak {peak}")}</span>
                <span>"now"</span>
            </p>
        </figure>
    }
    .into_html()
}

/// `days` are oldest first, and end with today so far.
pub fn history(nav: &PlayerNav, days: &[Tally]) -> Page {
    let labels: Vec<&str> =
        days.last().iter().flat_map(|(_, figures)| figures).map(|(label, _)| label.as_str()).collect();
    let row = |day: &Tally| {
        let cells = labels.iter().map(|label| view! { <td class="number">{figure(day, label)}</td> }).collect_view();
        view! {
            <tr>
                <th scope="row">
                    <a href=here(to::TURN_LOG.query("day", day.0))>{day.0.strftime("%a %-d %b").to_string()}</a>
                </th>
                {cells}
            </tr>
        }
    };
    let plots = match days.len() {
        ..2 => view! { <Empty text="Charts begin when your first day ends." /> }.into_html(),
        _ => {
            view! { <div class="plots">{labels.iter().map(|label| plot(days, label)).collect_view()}</div> }.into_html()
        }
    };
    let body = view! {
        {plots}
        <h2>"Day by day"</h2>
        <p class="muted">
            "As each day ended. Open a day for what happened in it, or read "
            <a href=here(to::TURN_LOG)>"your whole log"</a>"."
        </p>
        <div class="scrolls" tabindex="0" role="group" aria-label="Figures by day">
            <table class="plain">
                <thead>
                    <tr>
                        <th>"Day"</th>
                        {labels
                            .iter()
                            .map(|label| view! { <th class="number">{label.to_string()}</th> })
                            .collect_view()}
                    </tr>
                </thead>
                <tbody>{days.iter().rev().map(row).collect_view()}</tbody>
            </table>
        </div>
    };
    nav.page("History", body)
}

/// One day's notices, or a page of them all.
pub fn log(nav: &PlayerNav, day: Option<Date>, notices: &[DatedNotice], paging: Paging) -> Page {
    let list = if notices.is_empty() {
        view! { <Empty text="Nothing happened." next=("Back to your history", here(to::TURN_HISTORY)) /> }.into_html()
    } else {
        notice_list(notices)
    };
    let title = day.map_or_else(|| "Your log".to_owned(), day_name);
    nav.page(
        "History",
        view! {
            <div class="narrow">
                <h2>{title}</h2>
                {list}
                <Pager paging />
            </div>
        },
    )
}
