//! A battle's working, column by column.

use galaxy_engine::kit::fields::Form;
use galaxy_ii::battle::{BattleReport, ColumnOutcome, ColumnSide, LINE_OF_BATTLE, Outcome, Pair, Side, WorkingLine};
use galaxy_ii::data::Listed;
use galaxy_islands::rule_links::rule_link;
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::simulator::address_of_battle;
use crate::{
    frame::{Html, frame, here},
    html::IntoHtml,
};

const MOST_MARKS: u32 = 24;

/// A column drawn to the battle's scale. The figures beside it say the same.
fn ranks(placed: &ColumnSide, per_mark: u32) -> Html {
    let [before, after] = [placed.units, placed.left].map(|units| units.div_ceil(per_mark));
    let marks = (0..before).map(|at| view! { <i class=(at >= after).then_some("lost")></i> });
    view! {
        <span class="ranks" aria-hidden="true">
            {marks.collect_view()}
        </span>
    }
    .into_html()
}

/// The two lines of battle as they stood, 5 3 1 2 4, with each column's units before and after.
fn field(outcome: &Outcome, names: Pair<&str>) -> Html {
    let columns = || {
        LINE_OF_BATTLE.into_iter().filter_map(|number| outcome.columns.iter().find(|column| column.number == number))
    };
    let largest = columns().flat_map(|column| column.sides.iter().flatten()).map(|side| side.units).max();
    let per_mark = largest.unwrap_or_default().div_ceil(MOST_MARKS).max(1);
    let row = |side: Side| {
        let cell = |column: &ColumnOutcome| {
            let has_won = column.winner == Some(side);
            let turn = outcome.columns.iter().position(|each| each.number == column.number);
            let placed = column.sides[side.index()].as_ref().map(|placed| {
                view! {
                    {ranks(placed, per_mark)}
                    {format!("{} → {}", placed.units, placed.left)}
                    <small>{placed.upgrade.map(|upgrade| upgrade.label().to_owned())}</small>
                    {has_won.then(|| view! { <span class="tag done">"Won"</span> })}
                }
            });
            view! {
                <td class:won=has_won data-turn=turn>
                    {placed}
                </td>
            }
        };
        view! {
            <tr>
                <th scope="row">{names[side.index()].to_owned()}</th>
                {columns().map(cell).collect_view()}
            </tr>
        }
    };
    view! {
        <table class="battlefield" data-kind=outcome.kind.to_string()>
            <thead>
                <tr>
                    <th scope="col">"Column"</th>
                    {columns().map(|column| view! { <th scope="col">{column.number}</th> }).collect_view()}
                </tr>
            </thead>
            <tbody>{Side::BOTH.map(row)}</tbody>
        </table>
    }
    .into_html()
}

pub fn working(outcome: &Outcome, names: Pair<&str>, book: &str) -> Html {
    (field(outcome, names), sums(outcome, names, book)).into_html()
}

fn sums(outcome: &Outcome, names: Pair<&str>, book: &str) -> Html {
    let line = |WorkingLine { label, rule, values }: WorkingLine| {
        view! {
            <tr>
                <th scope="row">{label}" "{rule_link(book, rule)}</th>
                {values.map(|value| view! { <td class="number">{value}</td> })}
            </tr>
        }
    };
    let column = |column: &ColumnOutcome| {
        view! {
            <table class="working">
                <caption>{format!("Column {}: {}", column.number, column.verdict(names))}</caption>
                <thead>
                    <tr>
                        <td></td>
                        {names
                            .map(|name| {
                                view! {
                                    <th scope="col" class="number">
                                        {name.to_owned()}
                                    </th>
                                }
                            })}
                    </tr>
                </thead>
                <tbody>{column.working().into_iter().map(line).collect_view()}</tbody>
            </table>
        }
    };
    let wins = Side::BOTH.map(|side| outcome.columns.iter().filter(|column| column.winner == Some(side)).count());
    let tie = if wins[0] == wins[1] { " The defender wins a tie." } else { "" };
    let results =
        [0, 1].map(|side| view! { <p>{format!("{}: {}.", names[side], outcome.survivors[side].summary())}</p> });
    view! {
        <p>{format!("Columns won: {} in attack, {} in defence.{tie} ", wins[0], wins[1])}{rule_link(book, "G2-8.6")}</p>
        {results}
        {outcome.columns.iter().map(column).collect_view()}
    }
    .into_html()
}

fn names(report: &BattleReport) -> Pair<&str> {
    report.forces.each_ref().map(|name| name.as_str())
}

/// Beside a notice. `href` is the battle's own page.
pub fn battle_summary(report: &BattleReport, href: Option<String>) -> Html {
    let link = href.map(|href| {
        view! {
            <p>
                <a href=href>"The battle report"</a>
            </p>
        }
    });
    view! {
        <details class="battle">
            <summary>"The working"</summary>
            {working(&report.outcome, names(report), &here(to::RULES))}
        </details>
        {link}
    }
    .into_html()
}

pub fn battle_page(report: &BattleReport) -> Html {
    view! {
        {working(&report.outcome, names(report), &here(to::RULES))}
        <p>
            <a
                class="button quiet"
                href=format!("{}?{}", here(to::SIMULATOR), address_of_battle(&report.outcome, &report.numbers))
            >
                "Open in the simulator"
            </a>
        </p>
    }
    .into_html()
}

/// In a story: the result and the field, with the sums folded away.
pub fn battle_embed(report: &BattleReport, href: Option<String>) -> Html {
    view! {
        <p class="fact">{report.headline()}</p>
        {field(&report.outcome, names(report))}
        <details class="battle">
            <summary>"The working"</summary>
            {sums(&report.outcome, names(report), &here(to::RULES))}
        </details>
        {href
            .map(|href| {
                view! {
                    <p>
                        <a href=href>"The battle report"</a>
                    </p>
                }
            })}
    }
    .into_html()
}

/// In a rulebook.
pub fn battle_example(outcome: &Outcome, numbers: &Form) -> Html {
    let names = ["Attacker", "Defender"];
    view! {
        {field(outcome, names)}
        <details class="battle">
            <summary>"The working"</summary>
            {sums(outcome, names, "")}
        </details>
        {(!frame().is_export)
            .then(|| {
                view! {
                    <p class="no-print">
                        <a href=format!(
                            "{}?{}",
                            here(to::SIMULATOR),
                            address_of_battle(outcome, numbers),
                        )>"Open in the simulator"</a>
                    </p>
                }
            })}
    }
    .into_html()
}
