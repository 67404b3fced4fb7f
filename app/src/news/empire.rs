//! All that is public about one empire.

use std::sync::Arc;

use galaxy_engine::{game::Report, kit::news::Chart};
use galaxy_model::{diplomacy::Stance, routes::to};
use leptos::prelude::*;

use super::{Headline, author_href, chart::chart, teasers};
use crate::{
    campaigns::roster::{RosterEmpire, declarations, facts, lore, player_line},
    frame::{
        Card, Page, Paging,
        emblem::{Emblem, colour},
        here,
        parts::Pager,
        worded,
    },
    games,
    html::IntoHtml,
};

pub struct EmpirePage {
    pub profile: RosterEmpire,
    /// What others have declared towards it.
    pub declared_on: Vec<(Stance, String)>,
    /// The anchor and name of each planet that everyone knows to be its.
    pub planets: Vec<(String, String)>,
    /// Oldest first.
    pub reports: Vec<Arc<dyn Report>>,
    pub charts: Vec<Chart>,
    pub dispatches: Vec<Headline>,
    pub stories: Vec<Headline>,
    pub paging: Paging,
}

pub fn empire(page: EmpirePage) -> Page {
    let EmpirePage { profile, declared_on, planets, reports, charts, dispatches, stories, paging } = page;
    let (seat, name) = (profile.seat, profile.name.clone());
    let towards = declared_on
        .into_iter()
        .map(|(stance, by)| view! { <li class=stance.key()>{format!("{by} declares {}", stance.towards("it"))}</li> });
    let planets = (!planets.is_empty()).then(|| {
        view! {
            <section>
                <h2>"Known planets"</h2>
                <ul class="chips">
                    {planets.into_iter().map(|(id, name)| view! { <li id=id>{name}</li> }).collect_view()}
                </ul>
            </section>
        }
    });
    let race = charts.into_iter().next().filter(|race| race.weeks.len() > 1).map(|mut race| {
        race.series.retain(|series| series.seat.is_none_or(|each| each.index() == seat));
        chart(&race)
    });
    let record = match games::draw(|screens| screens.side_by_week(&reports, seat)) {
        None => view! {
            <p class="muted">
                {worded("Its figures will appear with the first report.", "Figures will appear with the first report.")}
            </p>
        }
        .into_html(),
        Some(weeks) => (race, weeks).into_html(),
    };
    let dispatches = (!dispatches.is_empty()).then(|| {
        view! {
            <section>
                <h2 class="section-head">{worded("In its own words", "In their own words")}</h2>
                {teasers(dispatches)}
                <p>
                    <a href=author_href(&name)>{worded("All its dispatches", "All their dispatches")}</a>
                </p>
            </section>
        }
    });
    let stories = if stories.is_empty() {
        view! { <p class="muted">{worded("No story has named it yet.", "No story has named them yet.")}</p> }
            .into_html()
    } else {
        teasers(stories)
    };
    let own = profile.is_mine.then(|| {
        view! {
            <p class="actions">
                <a class="button quiet" href=here(to::DISPATCH_EDITOR.with("new"))>
                    "Write a dispatch"
                </a>
                <a class="button quiet" href=here(to::JOIN)>
                    {worded("Edit your empire", "Edit your profile")}
                </a>
            </p>
        }
    });
    let description = format!("{name}: its history, its reports and its stories.");
    let body = view! {
        <div class=format!("empire-page {}", colour(seat))>
            <header class="with-emblem">
                <Emblem seat name=&name />
                <div>
                    <h1>{name.clone()}</h1>
                    {player_line(&profile)}
                </div>
            </header>
            <div class="with-sidebar">
                <div>
                    {facts(profile.facts)}
                    <ul class="chips">{declarations(profile.declarations)}{towards.collect_view()}</ul>
                    {lore(profile.lore)} {own} {dispatches} <section>
                        <h2 class="section-head">"In the news"</h2>
                        {stories}
                        <Pager paging />
                    </section>
                </div>
                <aside class="sidebar" aria-label="What is known of it">
                    {planets}
                    <section>
                        <h2>{worded("Its reports", "In the reports")}</h2>
                        {record}
                    </section>
                </aside>
            </div>
        </div>
    };
    Page { card: Some(Card { description, ..Card::default() }), ..Page::new(name, body) }
}
