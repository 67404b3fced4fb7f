//! A line chart drawn on the server, with its table behind it.

use galaxy_engine::kit::news::{Chart, Series};
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::colour},
    html::IntoHtml,
};

const WIDTH: usize = 400;
const HEIGHT: usize = 210;
/// Room for the figures at the left, for the last mark at the right, and for the weeks below.
const LEFT: usize = 38;
const RIGHT: usize = WIDTH - 12;
const TOP: usize = 10;
const BOTTOM: usize = HEIGHT - 26;
const MOST_WEEK_LABELS: usize = 8;
const MOST_MARKED_WEEKS: usize = 16;
/// Drawn about a point, so that colour is never the only difference between two lines.
const MARKS: [&str; 6] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5 4.8 8.4h-9.6z",
    "m0-5.2 5.2 5.2-5.2 5.2-5.2-5.2z",
    "m0 5 4.8-8.4h-9.6z",
    "m-1.7-5h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3z",
];

/// The smallest round step that reaches `peak` in five.
fn grid_step(peak: usize) -> usize {
    let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.take(50).find(|step| step * 5 >= peak).unwrap_or(peak)
}

fn class_and_mark(chart: &Chart, series: &Series, place: usize) -> (String, &'static str) {
    // One person's colour cannot tell their several sides apart.
    let seats: Vec<_> = chart.series.iter().filter_map(|each| each.seat).collect();
    let is_shared = seats.iter().enumerate().any(|(at, seat)| seats[..at].contains(seat));
    let number = series.seat.map_or(5 - place % 5, |seat| if is_shared { place } else { seat.index() });
    match series.is_mark {
        true => ("series threshold".to_owned(), ""),
        false => (
            format!("series {}{}", colour(number), if number >= MARKS.len() { " hollow" } else { "" }),
            MARKS[number % MARKS.len()],
        ),
    }
}

fn drawing(chart: &Chart) -> Html {
    let values = || chart.series.iter().flat_map(|series| series.values.iter().flatten()).copied();
    let [depth, peak] =
        [-values().min().unwrap_or(0), values().max().unwrap_or(0).max(1)].map(|end| end.max(0) as usize);
    let step = grid_step(depth + peak);
    let (floor, top) = (-((depth.div_ceil(step) * step) as i64), (peak.div_ceil(step) * step) as i64);
    let weeks = chart.weeks.len();
    let x = |at: usize| if weeks > 1 { LEFT + 8 + at * (RIGHT - LEFT - 8) / (weeks - 1) } else { (LEFT + RIGHT) / 2 };
    let y = |value: i64| BOTTOM - (value - floor) as usize * (BOTTOM - TOP) / (top - floor) as usize;
    let rules = (floor..=top).step_by(step).map(|value| {
        view! {
            <path class="grid" d=format!("M{LEFT} {}H{RIGHT}", y(value)) />
            <text x=LEFT - 6 y=y(value) + 4 text-anchor="end">
                {value}
            </text>
        }
    });
    let labels =
        chart.weeks.iter().enumerate().rev().step_by(weeks.div_ceil(MOST_WEEK_LABELS).max(1)).map(|(at, week)| {
            view! {
                <text x=x(at) y=HEIGHT - 6 text-anchor="middle">
                    {format!("{}{week}", &chart.period[..1])}
                </text>
            }
        });
    let line = |(place, series): (usize, &Series)| {
        let (class, mark) = class_and_mark(chart, series, place);
        let points: Vec<String> = series
            .values
            .iter()
            .enumerate()
            .filter_map(|(at, value)| Some(format!("{} {}", x(at), y((*value)?))))
            .collect();
        let course = match (series.is_mark, &series.values[..]) {
            (true, [Some(only)]) => format!("M{LEFT} {}H{RIGHT}", y(*only)),
            _ => format!("M{}", points.join("L")),
        };
        let marked = points.iter().skip(if weeks > MOST_MARKED_WEEKS { points.len().saturating_sub(1) } else { 0 });
        let marks: String = marked.map(|point| format!("M{point}{mark}")).collect();
        (!points.is_empty()).then(|| {
            view! {
                <g class=class>
                    <path class="course" d=course />
                    <path class="marks" d=marks />
                </g>
            }
        })
    };
    view! {
        <svg
            viewBox=format!("0 0 {WIDTH} {HEIGHT}")
            role="img"
            aria-label=format!("{}, by {}. The figures follow.", chart.title, chart.period.to_lowercase())
        >
            {rules.collect_view()}
            {labels.collect_view()}
            {chart.series.iter().enumerate().map(line).collect_view()}
        </svg>
    }
    .into_html()
}

fn figure(value: Option<i64>) -> String {
    value.map_or_else(|| "–".to_owned(), |value| value.to_string())
}

pub fn chart(chart: &Chart) -> Html {
    let key = |(place, series): (usize, &Series)| {
        let (class, mark) = class_and_mark(chart, series, place);
        view! {
            <li>
                <svg class=class viewBox="0 0 24 12" aria-hidden="true">
                    <path class="course" d="M0 6H24" />
                    <path class="marks" d=format!("M12 6{mark}") />
                </svg>
                {series.name.clone()}
                " "
                <strong>{figure(series.values.last().copied().flatten())}</strong>
            </li>
        }
    };
    let row = |(at, week): (usize, &u32)| {
        let cells = chart
            .series
            .iter()
            .map(|series| view! { <td class="number">{figure(series.values.get(at).copied().flatten())}</td> });
        view! {
            <tr>
                <th scope="row">{*week}</th>
                {cells.collect_view()}
            </tr>
        }
    };
    view! {
        <figure class="panel week-chart">
            <figcaption>{chart.title.clone()}</figcaption>
            {drawing(chart)}
            <ul class="chart-key">{chart.series.iter().enumerate().map(key).collect_view()}</ul>
            <details>
                <summary>"The figures"</summary>
                <div class="scrolls" tabindex="0" role="group" aria-label=chart.title.clone()>
                    <table class="plain">
                        <thead>
                            <tr>
                                <th scope="col">{chart.period}</th>
                                {chart
                                    .series
                                    .iter()
                                    .map(|series| {
                                        view! {
                                            <th scope="col" class="number">
                                                {series.name.clone()}
                                            </th>
                                        }
                                    })
                                    .collect_view()}
                            </tr>
                        </thead>
                        <tbody>{chart.weeks.iter().enumerate().rev().map(row).collect_view()}</tbody>
                    </table>
                </div>
            </details>
        </figure>
    }
    .into_html()
}
