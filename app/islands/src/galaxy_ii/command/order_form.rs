//! Draws an order form: a small form whose fields spell an order.

use galaxy_engine::{draft::Advice, kit::fields::Form};
use galaxy_ii::{
    battle::{Column, LINE_OF_BATTLE},
    data::{Listed, Technology},
    screen::{OrderForm, Part, Upgrade},
};
use leptos::prelude::*;

use super::{Post, ScreenState, cards::reason, paragraph, post::hidden};

/// What was typed into this order form, if the server refused it.
type Typed<'a> = Option<&'a Form>;

fn value(typed: Typed<'_>, key: &str, start: String) -> String {
    typed.and_then(|typed| typed.get(key)).cloned().unwrap_or(start)
}

fn number(typed: Typed<'_>, key: String, start: u32, label: Option<String>) -> AnyView {
    let value = value(typed, &key, start.to_string());
    view! { <input type="number" min="0" inputmode="numeric" name=key value=value aria-label=label /> }.into_any()
}

fn select(
    typed: Typed<'_>,
    key: String,
    options: &[(String, String)],
    start: String,
    label: Option<String>,
) -> AnyView {
    let chosen = value(typed, &key, start);
    let option = |(words, label): &(String, String)| {
        view! {
            <option value=words.clone() selected=*words == chosen>
                {label.clone()}
            </option>
        }
    };
    view! {
        <select name=key aria-label=label>
            {options.iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

fn labelled(class: &'static str, label: &str, control: AnyView) -> AnyView {
    view! {
        <label class=class>
            <span>{label.to_owned()}</span>
            {control}
        </label>
    }
    .into_any()
}

/// From column 1.
const COLUMN_ROLES: [&str; 5] =
    ["Centre: fights last", "Wing: helps 1", "Wing: helps 1", "Flank: helps 2", "Flank: helps 3"];

/// Drawn as the columns stand, 5 3 1 2 4; the keys put column 1 first.
fn formation(typed: Typed<'_>, key: &str, columns: &[Column], upgrades: &[Upgrade]) -> Vec<AnyView> {
    let none = (String::new(), "None".to_owned());
    let options: Vec<(String, String)> = [none]
        .into_iter()
        .chain(upgrades.iter().map(|each| (each.technology.typed(), each.technology.label().to_owned())))
        .collect();
    let column = |place: usize| {
        let Some(column) = columns.get(place - 1) else {
            return view! {
                <div class="column absent" aria-hidden="true">
                    {place.to_string()}
                </div>
            }
            .into_any();
        };
        let nudge = |sign: &'static str, by: &'static str, words: &str| {
            let label = format!("{words} column {place}");
            (columns.len() > 1).then(|| {
                view! {
                    <button type="button" class="scripted" data-by=by aria-label=label>
                        {sign}
                    </button>
                }
            })
        };
        view! {
            <div class="column">
                <span aria-hidden="true">{place.to_string()}</span>
                <small>{COLUMN_ROLES[place - 1]}</small>
                <div class="stack scripted" aria-hidden="true"></div>
                {(place > 1).then(|| hidden(&format!("{key}.{place}a"), "/"))}
                {nudge("+", "1", "One more in")}
                {number(typed, format!("{key}.{place}b#"), column.units, Some(format!("Units in column {place}")))}
                {nudge("−", "-1", "One fewer in")}
                {select(
                    typed,
                    format!("{key}.{place}c"),
                    &options,
                    column.upgrade.map(Technology::typed).unwrap_or_default(),
                    Some(format!("Upgrade in column {place}")),
                )}
            </div>
        }
        .into_any()
    };
    LINE_OF_BATTLE.into_iter().map(column).collect()
}

fn part(part: &Part, key: String, typed: Typed<'_>, advice: Option<&Advice>) -> AnyView {
    match part {
        Part::Words(words) => hidden(&key, words),
        Part::Heading(text) => view! { <p class="slip-heading">{*text}</p> }.into_any(),
        Part::Number { label, value } => labelled("short", label, number(typed, key, *value, None)),
        Part::NewName { label, .. } => {
            let value = value(typed, &key, String::new());
            labelled("", label, view! { <input type="text" autocomplete="off" name=key value=value /> }.into_any())
        }
        Part::Pick { label, options } => {
            let first = options.first().map(|(words, _)| words.clone()).unwrap_or_default();
            labelled("", label, select(typed, key, options, first, None))
        }
        Part::Tick { label, words, is_ticked } => {
            let is_ticked = typed.map_or(*is_ticked, |typed| typed.contains_key(&key));
            labelled(
                "check",
                label,
                view! { <input type="checkbox" name=key value=words.clone() checked=is_ticked /> }.into_any(),
            )
        }
        Part::Formation { label, columns, upgrades, hint, is_exact } => {
            let units: u32 = columns.iter().map(|column| column.units).sum();
            let task = if *is_exact {
                format!("{label}: place all {units} units")
            } else {
                format!("{label}, as proportions")
            };
            let upgrade = |Upgrade { technology: each, copies, effect }: &Upgrade| {
                view! {
                    <li data-upgrade=each.typed() data-copies=copies.to_string()>
                        <strong>{each.label().to_owned()}</strong>
                        {if *copies > 1 { format!(" ×{copies}. {effect}") } else { format!(" {effect}") }}
                    </li>
                }
            };
            let is_advised = |advice: &&Advice| typed.is_some() && advice.key == key;
            let odds = advice.filter(is_advised).and_then(|advice| advice.as_it_stands.clone());
            view! {
                <fieldset class="formation" data-units=is_exact.then(|| units.to_string()) data-key=key.clone()>
                    <legend>{task}</legend>
                    <p class="odds scripted" aria-live="polite" data-odds=odds></p>
                    <div class="line">{formation(typed, &key, columns, upgrades)}</div>
                    <ul class="reserve">{upgrades.iter().map(upgrade).collect_view()}</ul>
                    {paragraph("hint asides", ().into_any())}
                    {paragraph("hint", hint.clone().into_any())}
                </fieldset>
            }
            .into_any()
        }
    }
}

/// A long run of ticks is folded away, unless one of them is ticked.
fn run_of_parts(run: &[(usize, &Part)], typed: Typed<'_>, post: &Post) -> AnyView {
    const MOST_UNFOLDED: usize = 3;
    let parts =
        run.iter().map(|&(place, each)| part(each, each.key(place), typed, post.advice.as_ref())).collect_view();
    if run.len() <= MOST_UNFOLDED {
        return parts.into_any();
    }
    let is_open = typed.is_some() || run.iter().any(|(_, part)| matches!(part, Part::Tick { is_ticked: true, .. }));
    view! {
        <details class="fold ticks" open=is_open>
            <summary>"Technologies, loans and planets…"</summary>
            <div class="choices">{parts}</div>
        </details>
    }
    .into_any()
}

/// It stands after the order form's own button, which Enter must still press.
fn adviser(key: String, label: &str, typed: Typed<'_>, post: &Post) -> AnyView {
    let answer = post.advice.as_ref().filter(|advice| typed.is_some() && advice.key == key);
    let field = |name: &str, label| {
        let name = format!("enemy-{name}-{key}");
        labelled("short", label, view! { <input type="number" min="1" inputmode="numeric" value=value(typed, &name, String::new()) name=name /> }.into_any())
    };
    view! {
        <details class="fold adviser" id=answer.is_some().then_some("advice") open=answer.is_some()>
            <summary>{format!("Ask the adviser about {}…", label.trim_start_matches("Formation of "))}</summary>
            <p class="hint">"Leave these blank to go by what you last saw of the enemy."</p>
            <div class="asking">
                {field("units", "Their units")} {field("columns", "Their columns")}
                <button
                    type="submit"
                    class="quiet"
                    name="advise"
                    value=key.clone()
                    formaction=format!("{}#advice", post.action)
                    formnovalidate
                >
                    "Advise"
                </button>
            </div>
            <div class="answer" aria-live="polite">
                {answer.map(crate::galaxy_ii::advice::advice)}
            </div>
        </details>
    }
    .into_any()
}

/// Stays empty on a page without the command screen.
#[component]
fn Verdict(form_id: String, book: String) -> impl IntoView {
    let screen = use_context::<ScreenState>();
    let verdict = move || screen?.verdicts.read().get(&form_id).cloned();
    let words = move || {
        verdict().map(|verdict| match verdict {
            Ok(summary) => summary.into_any(),
            Err(refusal) => view! { <span class="error">{reason(&book, &refusal)}</span> }.into_any(),
        })
    };
    view! {
        <p class="verdict" aria-live="polite">
            {words}
        </p>
    }
}

pub(super) fn order_form(order_form: &OrderForm, id: &str, post: &Post) -> AnyView {
    let typed = Some(&post.typed).filter(|typed| typed.get("slip").is_some_and(|refused| refused == id));
    let placed: Vec<(usize, &Part)> = order_form.parts.iter().enumerate().collect();
    let is_tick = |(_, part): &(usize, &Part)| matches!(part, Part::Tick { .. });
    let parts =
        placed.chunk_by(|a, b| is_tick(a) && is_tick(b)).map(|run| run_of_parts(run, typed, post)).collect_view();
    let advisers = placed.iter().filter_map(|(place, each)| match each {
        Part::Formation { label, .. } => Some(adviser(each.key(*place), label, typed, post)),
        _ => None,
    });
    let warning =
        order_form.commits.then(|| paragraph("caution", "It is carried out at once, and cannot be undone.".into_any()));
    view! {
        <form method="post" action=post.action.clone() class="slip">
            {post.hidden_fields()}
            {hidden("slip", id)}
            {parts}
            <Verdict form_id=id.to_owned() book=post.book.clone() />
            {warning}
            <button type="submit" class=order_form.commits.then_some("final")>
                {order_form.button.clone()}
            </button>
            {advisers.collect_view()}
        </form>
    }
    .into_any()
}
