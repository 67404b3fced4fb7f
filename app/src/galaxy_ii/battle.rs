//! A battle's working, column by column.

use galaxy_engine::galaxy_ii::battle::{BattleReport, ColumnOutcome, WorkingLine};
use leptos::prelude::*;

use crate::{
    frame::{Html, here},
    rule_links::rule_link,
};

pub fn battle_report(report: &BattleReport) -> Html {
    let book = here("/rules");
    let names = report.forces.each_ref().map(|name| name.as_str());
    let line = |WorkingLine { label, rule, values }: WorkingLine| {
        view! { <tr><th scope="row">{label}" "{rule_link(&book, rule)}</th>{values.map(|value| view! { <td class="number">{value}</td> })}</tr> }
    };
    let column = |column: &ColumnOutcome| {
        view! {
            <table class="working">
                <caption>{format!("Column {}: {}", column.number, column.verdict(names))}</caption>
                <thead><tr><td></td>{names.map(|name| view! { <th scope="col" class="number">{name.to_owned()}</th> })}</tr></thead>
                <tbody>{column.working().into_iter().map(line).collect_view()}</tbody>
            </table>
        }
    };
    let results =
        [0, 1].map(|side| view! { <p>{format!("{}: {}.", names[side], report.outcome.survivors[side].summary())}</p> });
    view! { <details class="battle"><summary>"The working"</summary>{report.outcome.columns.iter().map(column).collect_view()}{results}</details> }.into_any()
}
