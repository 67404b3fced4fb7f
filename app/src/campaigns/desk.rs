//! The host's desk: starting, pausing, and the host's powers over empires.

use galaxy_engine::kit::{
    fields::Field,
    prose::{capitalized, count},
};
use galaxy_model::{
    forms::{Action, FormState, field},
    ids::EntrantId,
    routes::{CampaignLink, InCampaign, Route, to},
    text::SafeHtml,
};
use leptos::prelude::*;

use super::{Standing, roster::facts};
use crate::frame::has_phases;
use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame, here, nouns,
        parts::{PageHead, prose},
        supports, worded,
    },
    html::IntoHtml,
};

pub struct Applicant {
    pub id: EntrantId,
    pub name: String,
    pub player: String,
    pub facts: Vec<(&'static str, String)>,
    pub lore: SafeHtml,
}

pub struct Desk {
    pub standing: Standing,
    pub min_empires: usize,
    /// The card files that the practice set would supply beside the host's own.
    pub gaps_in_cards: Vec<String>,
    pub pause_is_ordered: bool,
    pub requests: Vec<Applicant>,
    /// Those that are in the lobby, or still in the game.
    pub empires: Vec<Applicant>,
    pub handicap_fields: Vec<Field>,
    /// What there is to set up: whether it is done, what it is, and where.
    pub checklist: Vec<(bool, &'static str, CampaignLink)>,
}

/// The frame of every page of the desk.
pub(crate) fn desk_page(title: &'static str, form: &FormState, content: impl IntoHtml) -> Page {
    let tabs = [
        (to::SETTINGS, "Game"),
        (to::SETTINGS_PEOPLE, "People"),
        (to::SETTINGS_SEATS, "Seats"),
        (to::SETTINGS_GAME_MASTER, "Referee"),
        (to::SETTINGS_CALENDAR, "Calendar"),
        (to::SETTINGS_RULES, "Rules"),
        (to::SETTINGS_CARDS, "Cards"),
        (to::SETTINGS_PAPER, "Paper"),
        (to::SETTINGS_BLOG, "Blog"),
        (to::SETTINGS_NOTICES, "Notices"),
        (to::SETTINGS_CAMPAIGN, "Campaign"),
        (to::SETTINGS_END, "Ending"),
    ];
    let tab = |(path, label): (Route<InCampaign>, &'static str)| {
        view! {
            <a href=here(path) aria-current=(label == title).then_some("page")>
                {label}
            </a>
        }
    };
    let body = view! {
        <div class="narrow">
            <PageHead title="Host’s desk" />
            <nav class="tabs wrapping" aria-label="Host’s desk">
                {tabs
                    .into_iter()
                    .filter(|(_, label)| *label != "Cards" || supports(|game| !game.cards.hosts.is_empty()))
                    .filter(|(_, label)| *label != "Rules" || !has_phases())
                    .filter(|(_, label)| {
                        !["Seats", "Calendar"].contains(label)
                            || crate::frame::game().is_some_and(|game| game.is_refereed())
                    })
                    .map(tab)
                    .collect_view()}
            </nav>
            {form.summary()}
            {content.into_html()}
        </div>
    };
    Page::new(format!("{title} · Host’s desk"), body)
}

fn act(action: Action, label: impl Into<String>, class: &'static str, id: Option<EntrantId>) -> Html {
    let fields: Vec<_> = [action.pair()].into_iter().chain(id.map(|id| (field::EMPIRE, id.to_string()))).collect();
    view! { <ButtonForm action=here(to::SETTINGS) label class fields /> }.into_html()
}

fn lobby(desk: &Desk) -> Html {
    let missing = desk.min_empires.saturating_sub(desk.empires.len());
    let joined = desk.empires.iter().map(|empire| {
        let remove = view! {
            <Guarded
                label="Remove"
                warning=worded(
                    "Its player loses its names and history, and their place.",
                    "They lose their place, and what they wrote for the roster.",
                )
            >
                {act(Action::Remove, format!("Remove {}", empire.name), "danger", Some(empire.id))}
            </Guarded>
        };
        view! {
            <li>
                <span>
                    <strong>{empire.name.clone()}</strong>
                    {format!(", played by {}", empire.player)}
                </span>
                {remove}
            </li>
        }
    });
    let can_join = frame().campaign.as_ref().is_some_and(|campaign| campaign.can_join);
    let start = match (&desk.standing, missing) {
        (Standing::Starting { .. }, _) => act(Action::Postpone, "Go back to the lobby", "quiet", None),
        (Standing::Lobby, 0) if !desk.gaps_in_cards.is_empty() => {
            let label = format!(
                "Play with the practice cards where you have brought none of your own: {}.",
                desk.gaps_in_cards.join(", ").replace(".csv", "")
            );
            let consent = FormState::default().field(field::PRACTICE_CARDS, label).required().checkbox();
            view! {
                <PostForm action=here(to::SETTINGS)>
                    <Hidden name=field::DO value=Action::Start.key() />
                    {consent}
                    <Submit label="Start the game" />
                </PostForm>
            }
            .into_html()
        }
        (Standing::Lobby, 0) => act(Action::Start, "Start the game", "", None),
        _ => ().into_html(),
    };
    let advice = match missing {
        _ if desk.standing == Standing::Unrefereed => {
            "There is no game to start. Invite your players, and each puts a side on the roster. To run the game here, see the Referee tab.".to_owned() }
0 if crate::frame::is_unattended() => "Starting seats the players, and the script opens the first turn. You can play too: join from the roster first.".to_owned(),
0 if has_phases() => "Starting seats the players. The referee then opens the first turn. More players can join afterwards.".to_owned(),
        0 => worded(
            "Starting fixes the empires’ names. More players can still join afterwards.",
            "Starting deals the cards. Nobody can join afterwards, though a seat can be handed over.",
        )
        .to_owned(),
        _ => format!("The game needs {} before it can start.", count(missing, &format!("more {}", nouns().side))),
    };
    view! {
        <ul class="rows">{joined.collect_view()}</ul>
        <p>{advice}</p>
        <div class="actions">
            {start} <a class="button quiet" href=here(to::SETTINGS_PEOPLE)>
                "Invite players"
            </a>
            {can_join
                .then(|| {
                    view! {
                        <a class="button quiet" href=here(to::JOIN)>
                            {worded("Found your own empire", "Take a seat yourself")}
                        </a>
                    }
                })}
            {supports(|game| !game.cards.hosts.is_empty())
                .then(|| {
                    view! {
                        <a class="button quiet" href=here(to::SETTINGS_CARDS)>
                            "Choose the cards"
                        </a>
                    }
                })}
            {(has_phases() && frame().campaign.as_ref().is_some_and(|campaign| campaign.can_referee))
                .then(|| {
                    view! {
                        <a class="button quiet" href=here(to::REFEREE_DESIGN)>
                            "Make the game"
                        </a>
                    }
                })}
            {crate::frame::game()
                .is_some_and(|game| game.rules.bots().is_some())
                .then(|| {
                    view! {
                        <a class="button quiet" href=here(to::SETTINGS_SEATS)>
                            "Seat a bot"
                        </a>
                    }
                })}
            {(desk.standing == Standing::Lobby && supports(|game| game.moving_in))
                .then(|| {
                    view! {
                        <a class="button quiet" href=here(to::SETTINGS_POSITIONS)>
                            "Bring in a game in progress"
                        </a>
                    }
                })}
        </div>
    }
    .into_html()
}

fn pausing(is_ordered: bool, is_paused: bool) -> Html {
    let (text, action, label) = match (is_ordered, is_paused) {
        (true, true) => {
            ("The game is paused until you resume it. Play restarts at a day’s end.", Action::Resume, "Resume the game")
        }
        (true, false) => ("The game will pause when this day ends.", Action::Resume, "Call off the pause"),
        (false, true) => (
            "Play resumes when this day ends, unless the calendar has another day off.",
            Action::Pause,
            "Keep the game paused",
        ),
        (false, false) => (
            "A pause starts when the day ends, and is announced to all. Paused days cost nobody a turn.",
            Action::Pause,
            "Pause the game",
        ),
    };
    view! {
        <p>{text}</p>
        {act(action, label, "quiet", None)}
    }
    .into_html()
}

fn request(applicant: Applicant) -> Html {
    let approve = act(Action::Approve, format!("Approve {}", applicant.name), "", Some(applicant.id));
    let decline = act(Action::Remove, format!("Decline {}", applicant.name), "danger", Some(applicant.id));
    view! {
        <article class="panel">
            <p class="kicker">{format!("{} asks to join", applicant.player)}</p>
            <h2>{applicant.name}</h2>
            {facts(applicant.facts)}
            {prose(applicant.lore)}
            <div class="actions">
                {approve}
                <Guarded label="Decline" warning="Their request is deleted, with its history. They can ask again.">
                    {decline}
                </Guarded>
            </div>
        </article>
    }
    .into_html()
}

fn discipline(desk: &Desk, form: &FormState) -> Html {
    let empires = || desk.empires.iter().map(|empire| (empire.id.to_string(), empire.name.clone())).collect();
    let handicap = view! {
        <p>
            "A fine takes what the empire has, up to the amount. You are not told how much that was. Everyone is told of the handicap."
        </p>
        <Hidden name=field::KEY value=form.get(field::KEY) />
        {form.field(field::HANDICAPPED, "Empire to handicap").choose(empires())}
        <div class="field-grid">{form.ruleset_fields(&desk.handicap_fields, &here(to::RULES))}</div>
        <Submit label="Give the handicap" />
    };
    let expulsion = view! {
        <p>
            {worded(
                "Its planets and forces leave the game for good. This cannot be undone.",
                match has_phases() {
                    true => "They give no more orders, and the referee settles what they held. This cannot be undone.",
                    false => {
                        "The referee then gives that seat’s safe defaults, and it cannot win. This cannot be undone."
                    }
                },
            )}
        </p>
        {form.field(field::EXPELLED, format!("{} to expel", capitalized(nouns().side))).choose(empires())}
        {form.field(field::SURE, "I understand that this is final").checkbox()}
        <p>
            <button type="submit" class="danger">
                {format!("Expel this {}", nouns().side)}
            </button>
        </p>
    };
    view! {
        {(!desk.handicap_fields.is_empty())
            .then(|| {
                view! {
                    <details class="panel" open=form.has(field::HANDICAPPED)>
                        <summary>"Handicap an empire"</summary>
                        <PostForm action=here(to::SETTINGS_HANDICAP)>{handicap}</PostForm>
                    </details>
                }
            })}
        <details class="panel" open=form.has(field::EXPELLED)>
            <summary>{format!("Expel {}", nouns().a_side)}</summary>
            <PostForm action=here(to::SETTINGS_EXPEL)>{expulsion}</PostForm>
        </details>
    }
    .into_html()
}

/// It folds away once the game has started, and goes when all is done.
fn checklist(desk: &Desk) -> Option<Html> {
    let done = desk.checklist.iter().filter(|(is_done, ..)| *is_done).count();
    let step = |(is_done, label, link): &(bool, &'static str, CampaignLink)| {
        view! {
            <li class:ticked=*is_done>
                <a href=here(link.clone())>{*label}</a>
                {is_done.then(|| view! { <span class="visually-hidden">" (done)"</span> })}
            </li>
        }
    };
    let list = view! {
        <details class="panel" open=matches!(desk.standing, Standing::Lobby | Standing::Unrefereed)>
            <summary>{format!("Setting up: {done} of {} done", desk.checklist.len())}</summary>
            <ul class="checklist">{desk.checklist.iter().map(step).collect_view()}</ul>
        </details>
    };
    (done < desk.checklist.len() && !matches!(desk.standing, Standing::Finished { .. } | Standing::Practice { .. }))
        .then(|| list.into_html())
}

pub fn desk(mut desk: Desk, form: &FormState) -> Page {
    let requests = std::mem::take(&mut desk.requests).into_iter().map(request).collect_view();
    let (controls, powers) = match desk.standing {
        Standing::Lobby | Standing::Unrefereed | Standing::Starting { .. } => (Some(lobby(&desk)), None),
        Standing::Running { is_paused, .. } => {
            (Some(pausing(desk.pause_is_ordered, is_paused)), Some(discipline(&desk, form)))
        }
        Standing::Finished { .. } | Standing::Practice { .. } => (None, None),
    };
    let content = view! {
        {requests}
        {checklist(&desk)}
        <section class="panel">
            <h2>{desk.standing.label()}</h2>
            <p>{desk.standing.sentence()}</p>
            {controls}
        </section>
        {powers}
    };
    desk_page("Game", form, content)
}
