//! The battle simulator. All of a battle is in its address, so that it can be shared.

mod address;
mod starts;

use galaxy_engine::{
    draft::{self, Way},
    kit::{chance::Chance, fields::Form, lookup::Vocabulary, prose::capitalized},
};
use galaxy_ii::{
    battle::{Advice, Combatant, LINE_OF_BATTLE, Muster, Pair, Prospect, Side, fight},
    data::{Experience, ForceKind, Government, Listed, Options, Technology},
};
use galaxy_model::forms::{FormState, field};
use leptos::prelude::*;

use self::address::{BATTLE_OPTIONS, OWN_NUMBERS, address, example, is_number, key, kind_of, read, rows_of};
use super::battle::working;
use crate::{
    frame::{
        Html, Page,
        buttons::{Hidden, Submit},
        forms::FormHtml,
        frame,
        parts::PageHead,
    },
    html::IntoHtml,
};

pub(super) use self::address::address_of_battle;
pub use self::starts::{Start, starts};

const NAMES: [&str; 2] = ["Attacker", "Defender"];

fn words(all: impl Iterator<Item = impl ToString>) -> impl Iterator<Item = (String, String)> {
    all.map(|word| (word.to_string().to_lowercase(), capitalized(word.to_string())))
}

fn start_links(form: &FormState, side: Side, starts: &[Start]) -> Html {
    let link = |start: &Start| {
        view! {
            <li>
                <a href=format!("?{}", address(&start.placed(&form.values, side)))>{start.label.clone()}</a>
            </li>
        }
    };
    let links = view! {
        <details class="starts">
            <summary>"Start from a force that you know"</summary>
            <ul>{starts.iter().map(link).collect_view()}</ul>
        </details>
    };
    (!starts.is_empty()).then_some(links).into_html()
}

fn side_fields(form: &FormState, kind: ForceKind, side: Side, starts: &[Start]) -> Html {
    let rows = rows_of(&form.values);
    let upgrades = || {
        let all = rows.even_removed().filter(|each: &Technology| each.class() == kind.upgrade_class());
        [(String::new(), "None".to_owned())].into_iter().chain(all.map(|each| (each.typed(), each.label().to_owned())))
    };
    let column = |number: usize| {
        view! {
            <div class="column">
                {form.field(key(side, &number.to_string()), format!("Units {number}")).number()}
                {form.field(key(side, &format!("u{number}")), format!("Upgrade {number}")).select(upgrades())}
            </div>
        }
    };
    let is_army = kind == ForceKind::Army;
    view! {
        <fieldset class="panel">
            <legend>{NAMES[side.index()]}</legend>
            {start_links(form, side, starts)}
            <div class="formation">
                <div class="line">{LINE_OF_BATTLE.map(column)}</div>
            </div>
            <div class="field-grid">
                {form.field(key(side, "x"), "Experience").select(words(Experience::ALL.iter()))}
                {form.field(key(side, "g"), "Government").select(words(rows.even_removed::<Government>()))}
                {(!is_army || side == Side::Defender)
                    .then(|| {
                        form.field(key(side, "d"), if is_army { "Fortresses" } else { "Planetary guns" }).number()
                    })} {(is_army && side == Side::Defender).then(|| form.field(key(side, "p"), "Population").number())}
            </div>
        </fieldset>
    }
    .into_html()
}

/// The other side's formation is set aside: only its units, columns and upgrades count.
fn advise(form: &Form, sides: &Pair<Combatant>, side: Side, options: &Options) -> draft::Advice {
    let [own, enemy] = [side, side.other()].map(|side| Muster::behind(&sides[side.index()]));
    // The same address gives the same advice, so that a link to it can be discussed.
    let advice = Prospect { kind: kind_of(form), side, own: &own, enemy: &enemy, options }.advise(&mut Chance::new(0));
    let option = |advice: &Advice| {
        let mut chosen = form.clone();
        address::write(&mut chosen, side, &own.in_formation(advice.formation.clone()));
        advice.suggestion(Way::Link(format!("?{}#result", address(&chosen))), false)
    };
    let assumption = format!(
        "For the {}, who knows the other side’s units, columns and upgrades, and not how they will form up.",
        NAMES[side.index()].to_lowercase()
    );
    draft::Advice { key: key(side, ""), assumption, as_it_stands: None, options: advice.iter().map(option).collect() }
}

/// Whether the address could be read, and the page. `house_rules` apply unless the address says otherwise.
pub fn simulator(
    query: &Form,
    house_rules: &Form,
    starts: &[Start],
    book: &str,
) -> (bool, impl FnOnce() -> Page + use<>) {
    let kind = kind_of(query);
    let mut form = FormState::with(house_rules.clone());
    form.values.retain(|key, _| {
        BATTLE_OPTIONS.contains(&key.as_str()) || (is_number(key) && !query.contains_key(OWN_NUMBERS))
    });
    form.values.extend(example(kind, query));
    let battle = read(&mut form);
    let outcome = battle.as_ref().map(|(sides, options)| fight(kind, sides, options));
    let advised = Side::BOTH.into_iter().find(|side| query.get("advise") == Some(&key(*side, "")));
    let advice = battle.zip(advised).map(|((sides, options), side)| advise(&form.values, &sides, side, &options));
    let (starts, book) = (starts.to_vec(), book.to_owned());
    (form.is_valid(), move || {
        let tab = |&each: &ForceKind| {
            let label = if each == ForceKind::Army { "Armies" } else { "Fleets" };
            view! {
                <a href=format!("?kind={each}") aria-current=(each == kind).then_some("page")>
                    {label}
                </a>
            }
        };
        let options: Vec<_> =
            Options::fields().into_iter().filter(|field| BATTLE_OPTIONS.contains(&field.key)).collect();
        let result = outcome.map(|outcome| {
            view! {
                <section class="panel" id="result">
                    <h2>{format!("The {} wins", NAMES[outcome.winner.index()].to_lowercase())}</h2>
                    {working(&outcome, NAMES, &book)}
                    <p>
                        <a href=format!("?{}#result", address(&form.values))>"A link to this battle"</a>
                        ", for anyone who can read this page."
                    </p>
                </section>
            }
        });
        let body = view! {
            <PageHead
                title="Battle simulator"
                lede="Battles have no dice: the same two formations always give the same result."
            />
            <nav class="tabs" aria-label="Kind of battle">
                {ForceKind::ALL.iter().map(tab).collect_view()}
            </nav>
            {form.summary()}
            <div class="halves">
                <form method="get" action=format!("{}#result", frame().path) class="simulator">
                    <Hidden name=field::KIND value=kind.label() />
                    {form
                        .values
                        .iter()
                        .filter(|(key, _)| is_number(key))
                        .map(|(key, value)| view! { <input type="hidden" name=key.clone() value=value.clone() /> })
                        .collect_view()}
                    <p class="hint">
                        "Columns stand 5 3 1 2 4 and fill from 1. Leave the units blank for a column that is not there."
                    </p>
                    {Side::BOTH.map(|side| side_fields(&form, kind, side, &starts))}
                    <details class="panel">
                        <summary>"House rules"</summary>
                        {form.ruleset_fields(&options, &book)}
                    </details>
                    <p class="actions">
                        <Submit label="Fight" />
                        {Side::BOTH
                            .map(|side| {
                                view! {
                                    <button
                                        type="submit"
                                        class="quiet"
                                        name=field::ADVISE.name()
                                        value=key(side, "")
                                        formaction=format!("{}#advice", frame().path)
                                    >
                                        {format!("Advise the {}", NAMES[side.index()].to_lowercase())}
                                    </button>
                                }
                            })}
                    </p>
                </form>
                <div>
                    {advice
                        .map(|advice| {
                            view! {
                                <section class="panel" id="advice">
                                    <h2>"The adviser suggests"</h2>
                                    {galaxy_islands::galaxy_ii::advice::advice(&advice)}
                                </section>
                            }
                        })}{result}
                </div>
            </div>
        };
        Page::new("Battle simulator", body)
    })
}
