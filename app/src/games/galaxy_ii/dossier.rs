//! What one player knows of one rival: now, and from each report.

use galaxy_engine::kit::seat::Seat;
use galaxy_ii::{Report, View};
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::empire::rival;
use crate::{
    frame::{Html, here},
    html::IntoHtml,
};

/// `reports` are newest first.
pub fn dossier(view: &View, seat: Seat, reports: &[&Report]) -> Html {
    let row = |report: &&Report| {
        let empire = report.empires.iter().find(|empire| empire.seat == seat)?;
        let figures = [empire.planets.len(), empire.uncolonized, empire.armies.len(), empire.fleets.len()];
        Some(view! {
            <tr>
                <th scope="row">
                    <a href=here(to::REPORT.with(report.week))>{crate::frame::time::short_day(report.date)}</a>
                </th>
                <td>{empire.government.to_string()}</td>
                {figures.map(|figure| view! { <td class="number">{figure}</td> })}
            </tr>
        })
    };
    let rows: Vec<_> = reports.iter().filter_map(row).collect();
    let table = match rows.is_empty() {
        true => view! { <p class="muted">"It has been in no report yet."</p> }.into_html(),
        false => view! {
            <div class="scrolls" tabindex="0" role="group" aria-label="Its reports">
                <table class="plain">
                    <thead>
                        <tr>
                            <th>"Report"</th>
                            <th>"Government"</th>
                            {["Planets", "Uncolonized", "Armies", "Fleets"]
                                .map(|label| view! { <th class="number">{label}</th> })}
                        </tr>
                    </thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        }
        .into_html(),
    };
    view! {
        <section>
            <h2>"As far as you know"</h2>
            <ul class="things">{view.roster.get(seat.index()).map(|entry| rival(view, entry))}</ul>
        </section>
        <section>
            <h2>"From the reports"</h2>
            {table}
        </section>
    }
    .into_html()
}
