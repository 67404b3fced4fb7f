//! Friday's status report, and the standings drawn from it.

use std::cmp::Reverse;

use galaxy_engine::kit::{
    name::Name,
    prose::{day_name, list},
};
use galaxy_ii::{EmpireReport, ForceReport, Movement, Report};
use galaxy_islands::rule_links::with_rule_links;
use galaxy_model::routes::to;
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        emblem::{Emblem, colour},
        here,
    },
    html::IntoHtml,
    news::empire_href,
};

fn ranked(report: &Report) -> Vec<&EmpireReport> {
    let mut empires: Vec<&EmpireReport> = report.empires.iter().collect();
    empires.sort_by_key(|empire| Reverse(empire.planets.len()));
    empires
}

/// "+2", or nothing if there is no change or nothing to compare with.
fn change(now: usize, before: Option<usize>) -> Html {
    let text = before
        .filter(|&before| before != now)
        .map(|before| format!("{}{}", if now > before { '+' } else { '−' }, now.abs_diff(before)));
    text.map(|text| {
        view! {
            " "
            <small class="change">{text}</small>
        }
    })
    .into_html()
}

/// With `previous`, even if that is none, it also shows the change and the distance to victory.
pub fn standings(report: &Report, previous: Option<Option<&Report>>) -> Html {
    let row = |empire: &EmpireReport| {
        let (seat, planets) = (empire.seat.index(), empire.planets.len());
        let before =
            previous.flatten().and_then(|previous| previous.entry_of(empire)).map(|before| before.planets.len());
        view! {
            <tr class=colour(seat)>
                <th scope="row">
                    <a href=empire_href(seat)>
                        <Emblem seat name=empire.name.as_str() />
                        {empire.name.to_string()}
                    </a>
                </th>
                <td class="bar">
                    <progress
                        max=report.needed.to_string()
                        value=planets.to_string()
                        aria-label=format!("{planets} of {} planets", report.needed)
                    ></progress>
                </td>
                <td class="number">{planets}{change(planets, before)}</td>
                {previous
                    .map(|_| view! { <td class="short">{format!("{} to win", report.short_of_victory(empire))}</td> })}
            </tr>
        }
    };
    view! {
        <table class="standings">
            <caption>{format!("Colonized planets; {} win the game", report.needed)}</caption>
            <tbody>{ranked(report).into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_html()
}

fn empire(empire: &EmpireReport, before: Option<&EmpireReport>) -> Html {
    let seat = empire.seat.index();
    let Movement { planets_gained, planets_lost, forces_gained, forces_lost, former_government } =
        before.map(|before| empire.since(before)).unwrap_or_default();
    let chip = |name: &Name, note: Option<String>, gained: &[Name]| {
        view! {
            <li>
                {name.to_string()}" "{note.map(|note| view! { <small>{note}</small> })}
                {gained
                    .contains(name)
                    .then(|| {
                        view! {
                            " "
                            <span class="tag done">"New"</span>
                        }
                    })}
            </li>
        }
        .into_html()
    };
    let group = |label: &'static str, count: fn(&EmpireReport) -> usize, chips: Vec<Html>| {
        view! {
            <h4>{format!("{label} ({})", count(empire))}{change(count(empire), before.map(count))}</h4>
            {(!chips.is_empty()).then(|| view! { <ul class="chips">{chips}</ul> })}
        }
    };
    let forces = |forces: &[ForceReport]| {
        forces.iter().map(|force| chip(&force.name, Some(force.experience.to_string()), &forces_gained)).collect()
    };
    let lost: Vec<&Name> = planets_lost.iter().chain(&forces_lost).collect();
    let government = former_government
        .map_or_else(|| empire.government.to_string(), |former| format!("{}, formerly {former}", empire.government));
    view! {
        <section class=format!("panel banded {}", colour(seat))>
            <header class="with-emblem">
                <Emblem seat name=empire.name.as_str() />
                <div>
                    <h3 class="name">
                        <a href=empire_href(seat)>{empire.name.to_string()}</a>
                    </h3>
                    <p class="muted">{government}</p>
                </div>
            </header>
            {group(
                "Planets",
                |empire| empire.planets.len(),
                empire.planets.iter().map(|name| chip(name, None, &planets_gained)).collect(),
            )}
            {group("Uncolonized planets", |empire| empire.uncolonized, Vec::new())}
            {group("Armies", |empire| empire.armies.len(), forces(&empire.armies))}
            {group("Fleets", |empire| empire.fleets.len(), forces(&empire.fleets))}
            {(!lost.is_empty())
                .then(|| {
                    view! {
                        <p>
                            <span class="tag loss">"Lost"</span>
                            " "
                            {list(lost, "and")}
                        </p>
                    }
                })}
        </section>
    }
    .into_html()
}

pub fn report_empires(report: &Report, previous: Option<&Report>) -> Html {
    let card = |each: &EmpireReport| empire(each, previous.and_then(|previous| previous.entry_of(each)));
    view! { <div class="cards">{report.empires.iter().map(card).collect_view()}</div> }.into_html()
}

pub fn report_totals(report: &Report, previous: Option<&Report>) -> Html {
    let total = |label: &'static str, figure: fn(&Report) -> usize| {
        view! {
            <div>
                <dt>{label}</dt>
                <dd>{figure(report)}{change(figure(report), previous.map(figure))}</dd>
            </div>
        }
    };
    let cap = match report.cap_closed() {
        true => "More planets have been found than are allowed, so until a report says otherwise, exploring finds no \
                 more (G2-4.2)."
            .to_owned(),
        false => format!(
            "The galaxy has room for {} more before the cap: exploring can find planets until the next report \
             (G2-4.2).",
            report.allowed - report.total
        ),
    };
    let gone: Vec<&Name> = previous
        .iter()
        .flat_map(|previous| &previous.empires)
        .filter(|each| report.entry_of(each).is_none())
        .map(|each| &each.name)
        .collect();
    let since = previous.map(|previous| format!(" Changes are since week {}.", previous.week)).unwrap_or_default();
    view! {
        <div class="report-top">
            <div>
                <div class="totals">
                    <dl class="facts">
                        {total("Colonized", |report| report.colonized)}{total("All planets", |report| report.total)}
                        {total("Allowed", |report| report.allowed)}{total("Needed to win", |report| report.needed)}
                    </dl>
                </div>
                <p class="muted">
                    {with_rule_links(&here(to::RULES), &format!("As of {}.{since} {cap}", day_name(report.date)))}
                </p>
                {(!gone.is_empty())
                    .then(|| {
                        view! {
                            <p>
                                <span class="tag loss">"Out"</span>
                                " "
                                {list(gone, "and")}
                            </p>
                        }
                    })}
            </div>
            {standings(report, Some(previous))}
        </div>
    }
    .into_html()
}

/// One empire's figures in each report. `reports` are oldest first.
pub fn empire_by_week(reports: &[&Report], seat: usize) -> Html {
    let row = |report: &&Report| {
        let empire = report.empires.iter().find(|each| each.seat.index() == seat)?;
        let figures = [empire.planets.len(), empire.uncolonized, empire.armies.len(), empire.fleets.len()];
        Some(view! {
            <tr>
                <th scope="row">
                    <a href=here(to::REPORT.with(report.week))>{format!("Week {}", report.week)}</a>
                </th>
                {figures.map(|figure| view! { <td class="number">{figure}</td> })}
            </tr>
        })
    };
    view! {
        <table class="plain by-week">
            <thead>
                <tr>
                    <th scope="col">"Report"</th>
                    {["Planets", "Uncolonized", "Armies", "Fleets"]
                        .map(|label| {
                            view! {
                                <th scope="col" class="number">
                                    {label}
                                </th>
                            }
                        })}
                </tr>
            </thead>
            <tbody>{reports.iter().rev().filter_map(row).collect_view()}</tbody>
        </table>
    }
    .into_html()
}
