//! A turn's post: whole, in brief, and for one side.

use galaxy_engine::game::Report as _;
use galaxy_homebrew::report::{Report, Standing};
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::Emblem},
    html::IntoHtml,
    news::empire_href,
    tabletop::pieces::grid,
};

fn headings<'a>(first: &'a str, report: &'a Report) -> impl Iterator<Item = &'a str> {
    [first].into_iter().chain(report.columns.iter().map(|column| column.name.as_str()))
}

pub(super) fn standings(report: &Report) -> Html {
    let row = |row: &Standing| {
        let (seat, name) = (row.seat.index(), row.name.as_str());
        (
            view! {
                <a class="player" href=empire_href(seat)>
                    <Emblem seat name />
                    {name.to_owned()}
                </a>
            }
            .into_html(),
            row.cells.clone(),
        )
    };
    grid("Standings", headings(&report.noun, report), report.standings.iter().map(row).collect())
}

fn paragraphs<'a>(texts: impl Iterator<Item = &'a str>) -> Html {
    texts
        .filter(|text| !text.trim().is_empty())
        .map(|text| view! { <p dir="auto">{text.to_owned()}</p> })
        .collect_view()
        .into_html()
}

pub(crate) fn whole(report: &Report) -> Html {
    let correction = |text: &String| {
        view! {
            <p class="banner wary">
                <strong>"Correction. "</strong>
                {text.clone()}
            </p>
        }
    };
    let news = report.news.iter().chain(&report.conquests).map(|text| view! { <li>{text.clone()}</li> }).collect_view();
    view! {
        <div class="narrow">
            {report.corrections.iter().map(correction).collect_view()}
            <div class="prose">{paragraphs(report.story.lines())}</div> <ul class="results">{news}</ul>
            <section class="panel">
                <h2>"Standings"</h2>
                {standings(report)}
            </section>
        </div>
    }
    .into_html()
}

pub(super) fn in_brief(report: &Report) -> Html {
    view! {
        <p>{report.summary()}</p>
        <div class="spaced">{standings(report)}</div>
    }
    .into_html()
}

pub(super) fn for_feed(report: &Report) -> Html {
    let row = |row: &Standing| {
        let figures = report
            .columns
            .iter()
            .zip(&row.cells)
            .map(|(column, cell)| format!(", {} {cell}", column.name.to_lowercase()));
        view! { <li>{format!("{}{}", row.name, figures.collect::<String>())}</li> }
    };
    (
        paragraphs(report.paragraphs().iter().map(String::as_str)),
        view! { <ul>{report.standings.iter().map(row).collect_view()}</ul> },
    )
        .into_html()
}

/// `reports` are oldest first.
pub(super) fn of_side(reports: &[&Report], seat: usize) -> Html {
    let Some(latest) = reports.last() else { return ().into_html() };
    let row = |report: &&Report| {
        let own = report.standings.iter().find(|row| row.seat.index() == seat)?;
        let cell = |key: &str| own.cells.get(report.columns.iter().position(|column| column.key == key)?).cloned();
        Some((
            report.title.clone().into_html(),
            latest.columns.iter().map(|it| cell(&it.key).unwrap_or_default()).collect(),
        ))
    };
    grid("Turn by turn", headings("After", latest), reports.iter().rev().filter_map(row).collect())
}
