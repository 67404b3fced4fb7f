//! A game's script, which anyone who can read the campaign can read.

use galaxy_homebrew::{
    script::{EXAMPLES_FILE, SOURCE_FILE, Script},
    view::View,
    workshop::examples,
};
use galaxy_model::{forms::Action, routes::to, text::Difference};
use leptos::prelude::*;

use crate::{
    campaigns::poll::Ballot,
    frame::{
        Html, Page,
        buttons::ButtonForm,
        difference::DifferenceHtml,
        frame, here,
        parts::{Empty, PageHead},
    },
    html::IntoHtml,
};

pub struct ScriptPage<'a> {
    pub view: &'a View,
    /// With the changes that it would make to the source and to the examples.
    pub vote: Option<(Ballot, [Difference; 2])>,
    pub last_change: Option<[Difference; 2]>,
}

fn can_referee() -> bool {
    frame().campaign.as_ref().is_some_and(|campaign| campaign.can_referee)
}

/// Wherever the phase is shown. `has_link` unless this is the script's own page.
pub(crate) fn fault_banner(view: &View, has_link: bool) -> Html {
    let Some(fault) = view.fault.clone().filter(|_| view.winners.is_none()) else { return ().into_html() };
    let who = if view.is_unattended {
        "A mended script comes in by the players’ vote."
    } else {
        "The game master can mend it."
    };
    let next = match (can_referee(), has_link && !frame().is_export) {
        (true, _) => view! {
            <div class="actions">
                <a class="button" href=here(to::REFEREE_SCRIPT)>
                    "Mend the script"
                </a>
                <ButtonForm action=here(to::SCRIPT) label="Try it again" class="quiet" fields=[Action::Resume.pair()] />
            </div>
        }
        .into_html(),
        (false, true) => {
            view! { <p>{who}" "<a href=here(to::SCRIPT)>"See the script, and any vote"</a></p> }.into_html()
        }
        (false, false) => view! { <p>{who}</p> }.into_html(),
    };
    view! {
        <div class="banner wary">
            <p>
                <strong>"The clock has stopped. "</strong>
                {fault}
                " No order has been lost."
            </p>
            {next}
        </div>
    }
    .into_html()
}

fn changes(differences: [Difference; 2]) -> Html {
    let file = |(name, difference): (&'static str, Difference)| {
        (!difference.0.is_empty()).then(|| {
            view! {
                <h3>{name}</h3>
                <div class="code" tabindex="0" role="group" aria-label=format!("Changes to {name}")>
                    {difference.view()}
                </div>
            }
        })
    };
    [SOURCE_FILE, EXAMPLES_FILE].into_iter().zip(differences).map(file).collect_view().into_html()
}

fn listing(script: &Script) -> Html {
    let line = |(line, number): (&str, usize)| view! { <li id=format!("line-{number}")>{line.to_owned()}</li> };
    let example = |example: galaxy_homebrew::workshop::Example<'_>| {
        view! {
            <details class="tool">
                <summary>{if example.title.is_empty() { "An example".to_owned() } else { example.title }}</summary>
                <pre class="code" tabindex="0">
                    {example.lines.join("\n").trim().to_owned()}
                </pre>
            </details>
        }
    };
    let examples = examples(script.examples());
    let worked = (!examples.is_empty()).then(|| {
        view! {
            <section class="spaced">
                <h2>"Worked examples"</h2>
                <p class="muted">"Each gives a position and orders, and expects what the script makes of them."</p>
                {examples.into_iter().map(example).collect_view()}
            </section>
        }
    });
    view! {
        {worked}
        <section class="spaced">
            <h2>{SOURCE_FILE}</h2>
            <ol class="code listing" tabindex="0" aria-label="The script’s lines">
                {script.source().lines().zip(1..).map(line).collect_view()}
            </ol>
        </section>
    }
    .into_html()
}

pub fn script(ScriptPage { view, vote, last_change }: ScriptPage<'_>) -> Page {
    let vote = vote.map(|(ballot, differences)| {
        let call_off = can_referee().then(|| {
            view! { <ButtonForm action=here(to::SCRIPT) label="Call the vote off" class="link" fields=[Action::Cancel.pair()] /> }
        });
        view! {
            <section class="panel">
                <h2>"Shall this edition of the script come in?"</h2>
                <p>"A script sees every secret, and can tell one to any player. Read what changes before you vote."</p>
                {changes(differences)}
                {ballot.view()}
                {call_off}
            </section>
        }
    });
    let last_change = last_change.map(|differences| {
        view! {
            <section class="panel" id="change">
                <h2>"What the latest edition changed"</h2>
                {changes(differences)}
            </section>
        }
    });
    let campaign = frame().campaign.clone().filter(|it| it.is_member && it.is_unattended);
    let practise = campaign.map(|campaign| {
        view! {
            <a class="button quiet" href=to::PRACTICE.query("campaign", campaign.slug).href()>
                "Practise against bots"
            </a>
        }
    });
    let workshop = can_referee().then(|| {
        view! {
            <a class="button quiet" href=here(to::REFEREE_SCRIPT)>
                "Open the workshop"
            </a>
        }
    });
    let listing = match &view.design.script {
        Some(script) => listing(script),
        None => view! { <Empty text="This game has no script. A person resolves every turn." /> }.into_html(),
    };
    let body = view! {
        <PageHead
            title="The script"
            lede="The rules as the site applies them. Every roll and every reveal is in the game’s record."
        />
        {fault_banner(view, false)}
        {vote}
        <p class="actions">{workshop}{practise}</p>
        {last_change}
        {listing}
    };
    Page { script: Some("luau.js"), ..Page::new("The script", body) }
}
