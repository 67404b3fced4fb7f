//! The roster: every empire and its lore.

use galaxy_engine::kit::prose::list;
use galaxy_model::{diplomacy::Stance, routes::to, text::SafeHtml};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        emblem::{Emblem, colour},
        frame, here, nouns,
        parts::{Empty, PageHead, prose},
        worded,
    },
    html::IntoHtml,
    news::empire_href,
};

pub struct RosterEmpire {
    pub seat: usize,
    pub name: String,
    pub player: String,
    /// The other names that it joined with: label and name.
    pub facts: Vec<(&'static str, String)>,
    pub lore: SafeHtml,
    /// Each stance, and the empire that it is towards.
    pub declarations: Vec<(Stance, String)>,
    pub is_out: bool,
    pub is_mine: bool,
}

pub struct Roster {
    pub empires: Vec<RosterEmpire>,
    /// A role, and who holds it.
    pub staff: Vec<(&'static str, Vec<String>)>,
}

pub(crate) fn facts(facts: impl IntoIterator<Item = (&'static str, String)>) -> Html {
    let pairs = facts.into_iter().map(|(label, value)| {
        view! {
            <div>
                <dt>{label}</dt>
                <dd>{value}</dd>
            </div>
        }
    });
    view! { <dl class="facts">{pairs.collect_view()}</dl> }.into_html()
}

pub(crate) fn lore(lore: SafeHtml) -> Html {
    if lore.0.is_empty() {
        worded(Some(view! { <p class="muted">"Its history is still unwritten."</p> }), None).into_html()
    } else {
        prose(lore)
    }
}

pub(crate) fn declarations(declarations: Vec<(Stance, String)>) -> Html {
    let item = |(stance, empire): (Stance, String)| view! { <li class=stance.key()>{format!("Declares {}", stance.towards(&empire))}</li> };
    declarations.into_iter().map(item).collect_view().into_html()
}

pub(crate) fn player_line(empire: &RosterEmpire) -> Html {
    view! {
        <p class="muted">
            {format!("Played by {}", empire.player)}
            {empire
                .is_out
                .then(|| {
                    view! {
                        " "
                        <span class="tag loss">"Out"</span>
                    }
                })}
        </p>
    }
    .into_html()
}

fn empire(empire: RosterEmpire) -> Html {
    view! {
        <article class=format!("panel banded {}", colour(empire.seat)) id=format!("empire-{}", empire.seat + 1)>
            <header class="with-emblem">
                <Emblem seat=empire.seat name=&empire.name />
                <div>
                    <h2>
                        <a href=empire_href(empire.seat)>{empire.name.clone()}</a>
                    </h2>
                    {player_line(&empire)}
                </div>
            </header>
            {facts(empire.facts)}
            <ul class="chips">{declarations(empire.declarations)}</ul>
            {lore(empire.lore)}
            <p class="actions">
                <a href=empire_href(empire.seat)>{worded("Its reports and stories", "Reports and stories")}</a>
                {empire
                    .is_mine
                    .then(|| {
                        view! {
                            <a class="button quiet" href=here(to::JOIN)>
                                {worded("Edit your empire", "Edit your profile")}
                            </a>
                        }
                    })}
            </p>
        </article>
    }
    .into_html()
}

pub fn roster(roster: Roster) -> Page {
    let can_join = frame().campaign.as_ref().is_some_and(|campaign| campaign.can_join);
    let entry = |empire: &RosterEmpire| {
        view! {
            <li>
                <Emblem seat=empire.seat name=&empire.name />
                <a href=format!("#empire-{}", empire.seat + 1)>{empire.name.clone()}</a>
                <span class="muted">{empire.player.clone()}</span>
            </li>
        }
    };
    let at_a_glance = (roster.empires.len() > 2)
        .then(|| view! { <ul class="empire-list at-a-glance">{roster.empires.iter().map(entry).collect_view()}</ul> });
    let joining = (can_join && !roster.empires.is_empty()).then(|| {
        view! {
            <p class="spaced">
                <a href=here(to::JOIN)>"Play in this campaign"</a>
            </p>
        }
    });
    let empires = match roster.empires.is_empty() {
        true => view! {
            <Empty
                text=worded("No empire has joined yet.", "Nobody has joined yet.")
                next=can_join.then(|| ("Be the first", here(to::JOIN)))
            />
        }
        .into_html(),
        false => {
            view! { <div class="cards wide">{roster.empires.into_iter().map(empire).collect_view()}</div> }.into_html()
        }
    };
    let staff: Vec<_> = roster
        .staff
        .into_iter()
        .filter(|(_, people)| !people.is_empty())
        .map(|(role, people)| (role, list(people, "and")))
        .collect();
    let colophon = (!staff.is_empty()).then(|| {
        view! {
            <section class="colophon">
                <h2>"Who runs this campaign"</h2>
                {facts(staff)}
                <p>
                    {match frame().campaign.as_ref().is_some_and(|campaign| campaign.game_master.is_some()) {
                        true => "Only the game master can see a player’s secrets, and nobody can change the dice. ",
                        false => "None of them can see a player’s secrets, or change the dice. ",
                    }} <a href=here(to::RECORD)>"How to check the dice"</a>
                </p>
            </section>
        }
    });
    let body = view! {
        <PageHead
            title=format!("The {}", nouns().sides)
            lede=worded("Who is out there, in their own words.", "Who plays, in their own words.")
        />
        {at_a_glance}
        {empires}
        {joining}
        {colophon}
    };
    Page::new(format!("The {}", nouns().sides), body)
}
