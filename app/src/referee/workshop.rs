//! The workshop: a script's editor, with a sandbox beside it. It is one form, so that every button saves the draft.

use galaxy_homebrew::{
    bots::Strength,
    design::{Design, Holds},
    workshop::{Lineup, Playtest, Problem, Sandbox, Trial},
};
use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::sandbox::sandbox;
use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, Guarded, Hidden, PostForm},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
    turn::player_nav::referee_page,
};

const API: [(&str, &str); 16] = [
    ("function setup()", "Runs once, before the first turn."),
    ("function check(order)", "To refuse it, returns why, and a rule’s id. It sees what the player sees."),
    ("function choices(side)", "Returns the orders to offer, each like { verb = \"march\", army = … }."),
    ("function resolve()", "Runs when a phase’s orders close."),
    ("function winners()", "Returns a list of sides to end the game, or nil."),
    ("function score(side)", "Returns a number, which bots try to raise."),
    ("game.turn, game.phase, game.players()", "The turn’s number, the phase’s key, and the sides that have players."),
    ("game.all(kind, { field = value }), game.find(kind, name)", "Records. Read and set a field as army.strength."),
    ("game.add(kind, name, fields), game.remove(record), game.exists(record)", "Making and removing them."),
    ("game.neighbours(region), game.path(from, to)", "The map."),
    ("game.orders(verb)", "Each has its side, verb, text and blanks."),
    (
        "game.carry_out(order), game.answer(order, result)",
        "Pays for an order and makes its effects; or only answers it.",
    ),
    ("game.roll(\"2d6\", label), game.consult(table, label)", "Dice, and roll tables."),
    ("game.shuffle(list, label), game.draw(deck, side, label)", "Lots, and cards."),
    (
        "game.tell(side, text), game.announce(text), game.reveal(record, side, field)",
        "In place of a side, reveal takes \"everyone\".",
    ),
    (
        "game.go_to(phase, sides), game.refer(text), print(…)",
        "Chooses the next phase; leaves a matter to the game master.",
    ),
];

pub struct Workshop<'a> {
    pub design: &'a Design,
    pub is_in_force: bool,
    pub needs_a_vote: bool,
    /// Why the script in force has stopped the campaign's clock.
    pub fault: Option<String>,
    pub sandbox: Sandbox,
    pub trial: Option<Trial>,
    pub form: FormState,
}

/// From an address, where it is "7-5-quick".
pub fn read_playtest(text: &str) -> Option<(Playtest, Lineup)> {
    let [seed, players, bots] = text.split('-').collect::<Vec<_>>().try_into().ok()?;
    Some((Playtest { seed: seed.parse().ok()?, players: players.parse().ok()? }, Lineup::all(bots.parse().ok()?)))
}

/// `text` is the field that holds its line, and what that holds.
pub(super) fn problem(problem: &Problem, bots: Strength, text: Option<(&str, &str)>) -> Html {
    let place = match text {
        Some((id, _)) if id == field::LINES.name() => format!("The sandbox, line {}", problem.line),
        _ => format!("{}, line {}", problem.file, problem.line),
    };
    let place = match text {
        Some((id, _)) => view! {
            <a href=format!("#{id}") data-line=problem.line>
                {place}
            </a>
        }
        .into_html(),
        None => place.into_html(),
    };
    let line = text.and_then(|(_, text)| text.lines().nth(problem.line.checked_sub(1)?));
    let replay = problem.playtest.map(|Playtest { seed, players }| {
        let link = to::REFEREE_SCRIPT.query("playtest", format!("{seed}-{players}-{}", bots.key())).anchor("sandbox");
        view! { <a href=here(link)>{format!("Open seed {seed} in the sandbox")}</a> }
    });
    view! {
        <li>
            <p>
                <strong>{place}": "</strong>
                {problem.message.clone()}
                " "
                {replay}
            </p>
            {line.map(|line| view! { <code>{line.trim().chars().take(200).collect::<String>()}</code> })}
        </li>
    }
    .into_html()
}

fn verdict(trial: &Trial, form: &FormState) -> Html {
    if trial.problems.is_empty() {
        return view! {
            <p class="banner good" role="status">
                "The draft is saved. "
                {trial.summary()}
            </p>
        }
        .into_html();
    }
    let item = |each: &Problem| {
        let key = if each.is_in_script() { field::SOURCE } else { field::EXAMPLES };
        problem(each, Strength::Quick, Some((key.name(), form.get(key))))
    };
    view! {
        <div class="banner bad" role="alert">
            <p>"The draft is saved, and something is wrong with it."</p>
            <ul class="problems">{trial.problems.iter().map(item).collect_view()}</ul>
        </div>
    }
    .into_html()
}

/// The keys by which a script names the parts of this game.
fn keys(design: &Design) -> Html {
    let typed = |key: &str, holds: &Holds| match holds {
        Holds::Link(kind) => format!("{key} ({kind})"),
        Holds::Choice(choices) => format!("{key} ({})", choices.join(" | ")),
        _ => key.to_owned(),
    };
    let kinds = design.kinds.iter().map(|kind| {
        let fields = kind.fields.iter().map(|field| typed(&field.key, &field.holds));
        (format!("Kind {}", kind.key), ["name".to_owned()].into_iter().chain(fields).collect::<Vec<_>>())
    });
    let verbs = (design.verbs.iter())
        .map(|verb| (format!("Order {}", verb.key), verb.blanks.iter().map(|it| typed(&it.key, &it.holds)).collect()));
    let others = [
        ("Phases".to_owned(), design.phases.iter().map(|phase| phase.key.clone()).collect::<Vec<_>>()),
        ("Roll tables".to_owned(), design.tables.iter().map(|table| table.key.clone()).collect()),
    ];
    let row = |(term, keys): (String, Vec<String>)| {
        view! {
            <dt>{term}</dt>
            <dd>
                <code>{if keys.is_empty() { "–".to_owned() } else { keys.join(", ") }}</code>
            </dd>
        }
    };
    view! { <dl class="reference">{kinds.chain(verbs).chain(others).map(row).collect_view()}</dl> }.into_html()
}

fn editor(page: &Workshop<'_>) -> Html {
    let form = &page.form;
    let state = match (page.is_in_force, &page.design.script) {
        _ if !form.is_valid() && page.trial.is_none() => "Any button saves it as the draft.",
        (true, None) => "There is no script yet. Every hook is optional, so start with one rule.",
        (true, Some(_)) => "This is the script in force.",
        (false, _) => "This draft is saved. The game does not use it until you publish it.",
    };
    let entry = |(code, about): (&'static str, &'static str)| {
        view! {
            <dt>
                <code>{code}</code>
            </dt>
            <dd>{about}</dd>
        }
    };
    let discard = (!page.is_in_force).then(|| {
        view! {
            <Guarded label="Throw the draft away" warning="The editor goes back to the script in force.">
                <ActionButton action=Action::Discard label="Throw it away" class="danger" />
            </Guarded>
        }
    });
    let has_faulty_example = page.trial.iter().flat_map(|trial| &trial.problems).any(|it| !it.is_in_script());
    view! {
        <section>
            {page.trial.as_ref().map(|trial| verdict(trial, form))} <div class="code-editor" data-luau>
                {form.field(field::SOURCE, "The script").hint(state).textarea(26)}
            </div> <p class="actions">
                <ActionButton action=Action::Save label="Save and check" />
                <ActionButton
                    action=Action::Publish
                    label=if page.needs_a_vote { "Test, and put it to the vote" } else { "Test and publish" }
                    class="quiet"
                />
                <a href=here(to::REFEREE_LAB)>"Compare in the lab"</a>
            </p> <details class="tool" open=has_faulty_example || form.action() == Action::Keep>
                <summary>"Examples"</summary>
                <div class="code-editor">
                    {form
                        .field(field::EXAMPLES, "The examples")
                        .hint("They must hold before the script is published, and players can read them.")
                        .textarea(14)}
                </div>
            </details> <details class="tool">
                <summary>"This game’s names"</summary>
                {keys(page.design)}
            </details> <details class="tool">
                <summary>"What a script can do"</summary>
                <dl class="reference">{API.map(entry)}</dl>
                <p>
                    "The language is Luau, a kind of Lua. With both resolve and winners, a game needs no game master. "
                    <a href=to::SCRIPT_TYPES.href()>"Types for your own editor"</a>
                </p>
            </details> {discard}
        </section>
    }
    .into_html()
}

pub fn workshop(page: &Workshop<'_>) -> Page {
    let fault = page.fault.clone().map(|fault| {
        view! {
            <p class="banner wary">
                <strong>"The campaign’s clock has stopped. "</strong>
                {fault}
                " Its message could quote a secret, so it is not kept. To see it, set up such a position in the sandbox."
            </p>
        }
    });
    let body = view! {
        {page.form.summary()}
        {fault}
        <PostForm action=here(to::REFEREE_SCRIPT) class="play workshop">
            <Hidden name=field::VERSION value=page.form.get(field::VERSION) />
            {editor(page)}
            {sandbox(&page.sandbox, &page.form)}
        </PostForm>
    };
    Page { script: Some("workshop.js"), ..referee_page("Script", None, body) }
}
