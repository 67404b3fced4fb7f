//! A tabletop game's status report, whole and in brief.

use galaxy_engine::tabletop::Report;
use leptos::prelude::*;

use super::pieces::{figures, grid};
use crate::{
    frame::{Html, emblem::Emblem},
    html::IntoHtml,
    news::empire_href,
};

pub fn whole(report: &Report) -> Html {
    let rows = report.standing.rows.iter().filter_map(|(seat, cells)| {
        let (name, cells) = cells.split_first()?;
        let link = view! {
            <a class="player" href=empire_href(seat.index())>
                <Emblem seat=seat.index() name />
                {name.clone()}
            </a>
        };
        Some((link.into_html(), cells.to_vec()))
    });
    let rows = grid("Each seat", report.headings[1..].iter().copied(), rows.collect());
    view! { <section class="panel stacking">{figures(report.standing.figures.clone())}{rows}</section> }.into_html()
}

pub fn in_brief(report: &Report) -> Html {
    let marks = report.standing.marks.iter().map(|mark| (mark.name.clone(), mark.value));
    view! {
        <p>{report.standing.summary.clone()}</p>
        {figures(marks)}
    }
    .into_html()
}

/// One seat's rows, newest first. `reports` are oldest first.
pub fn by_week(reports: &[&Report], seat: usize) -> Html {
    let week = |report: &&Report| {
        let own = report.standing.rows.iter().filter(|(each, _)| each.index() == seat);
        let row = |cells: &[String]| {
            let cells =
                report.headings[1..].iter().zip(cells).filter(|(label, cell)| **label != "Player" && !cell.is_empty());
            figures(cells.map(|(label, cell)| (*label, cell)))
        };
        view! {
            <h3>{format!("Week {}", report.week)}</h3>
            {own.map(|(_, cells)| row(cells)).collect_view()}
        }
    };
    reports.iter().rev().map(week).collect_view().into_html()
}
