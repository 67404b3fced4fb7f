//! Friday's status report, and the standings drawn from it.

use std::cmp::Reverse;

use galaxy_engine::galaxy_ii::{EmpireReport, ForceReport, Report};
use leptos::prelude::*;

use crate::{
    campaigns::roster::facts,
    frame::{
        Html,
        emblem::{colour, emblem},
        here,
        time::day_name,
    },
    rule_links::with_rule_links,
};

fn ranked(report: &Report) -> Vec<&EmpireReport> {
    let mut empires: Vec<&EmpireReport> = report.empires.iter().collect();
    empires.sort_by_key(|empire| Reverse(empire.planets.len()));
    empires
}

pub fn standings(report: &Report) -> Html {
    let row = |empire: &EmpireReport| {
        let (seat, planets) = (empire.seat.index(), empire.planets.len());
        view! {
            <tr class=colour(seat)>
                <th scope="row"><a href=here(&format!("/players#empire-{}", seat + 1))>{emblem(seat, empire.name.as_str())}{empire.name.to_string()}</a></th>
                <td class="bar"><progress max=report.needed.to_string() value=planets.to_string() aria-label=format!("{planets} of {} planets", report.needed)></progress></td>
                <td class="number">{planets}</td>
            </tr>
        }
    };
    view! {
        <table class="standings">
            <caption>{format!("Colonized planets; {} win the game", report.needed)}</caption>
            <tbody>{ranked(report).into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn empire(empire: &EmpireReport) -> Html {
    let seat = empire.seat.index();
    let names = |label: &'static str, items: Vec<Html>| {
        view! { <h3>{format!("{label} ({})", items.len())}</h3><ul class="chips">{items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view()}</ul> }
    };
    let forces = |forces: &[ForceReport]| {
        forces
            .iter()
            .map(|force| view! { {force.name.to_string()}" "<small>{force.experience.to_string()}</small> }.into_any())
            .collect()
    };
    view! {
        <section class=format!("panel banded {}", colour(seat))>
            <header class="with-emblem">
                {emblem(seat, empire.name.as_str())}
                <div><h2>{empire.name.to_string()}</h2><p class="muted">{empire.government.to_string()}</p></div>
            </header>
            {names("Planets", empire.planets.iter().map(|name| name.to_string().into_any()).collect())}
            <h3>{format!("Uncolonized planets ({})", empire.uncolonized)}</h3>
            {names("Armies", forces(&empire.armies))}
            {names("Fleets", forces(&empire.fleets))}
        </section>
    }
    .into_any()
}

pub fn report(report: &Report) -> Html {
    let totals = [
        ("Colonized", report.colonized),
        ("All planets", report.total),
        ("Allowed", report.allowed),
        ("Needed to win", report.needed),
    ];
    let cap = match report.cap_closed() {
        true => {
            "More planets have been found than are allowed, so until a report says otherwise, exploring finds no more (G2-4.2)."
        }
        false => "The galaxy still has room: exploring can find planets until the next report (G2-4.2).",
    };
    view! {
        <div class="report-top">
            <div><div class="totals">{facts(totals.map(|(label, total)| (label, total.to_string())))}</div><p class="muted">{with_rule_links(&here("/rules"), &format!("As of {}. {cap}", day_name(report.date)))}</p></div>
            {standings(report)}
        </div>
        <div class="cards">{report.empires.iter().map(empire).collect_view()}</div>
    }
    .into_any()
}
