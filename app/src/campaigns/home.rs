//! The site's front page.

use galaxy_engine::{kit::prose::count, registry::RULESETS};
use leptos::prelude::*;

use super::Standing;
use crate::{
    frame::{Html, Page, emblem::emblem, empty},
    html::IntoHtml,
    turn::alerts::{Alert, alert_list},
};

pub struct CampaignCard {
    pub slug: String,
    pub title: String,
    pub tagline: String,
    pub is_public: bool,
    pub standing: Standing,
    /// By seat.
    pub empires: Vec<String>,
    pub has_empire: bool,
    pub is_tabletop: bool,
    /// None for rules that are text only.
    pub game: Option<&'static str>,
    /// What waits for the visitor there.
    pub alerts: Vec<Alert>,
}

pub struct Home {
    pub campaigns: Vec<CampaignCard>,
    pub is_owner: bool,
    pub has_owner: bool,
}

fn card(card: CampaignCard) -> Html {
    let href = format!("/c/{}", card.slug);
    let emblems = card.empires.iter().enumerate().map(|(seat, name)| emblem(seat, name)).collect_view();
    let privacy = if card.is_public { "" } else { " · Private" };
    let game = card.game.filter(|game| *game != card.title);
    view! {
        <article class="panel campaign-card">
            <p class="kicker">{format!("{} · {}{privacy}", card.standing.label(), count(card.empires.len(), if card.is_tabletop { "player" } else { "empire" }))}</p>
            <h2><a href=href.clone()>{card.title}</a></h2>
            {game.map(|game| view! { <p class="byline">{format!("A game of {game}")}</p> })}
            <p>{card.tagline}</p>
            <div class="emblems">{emblems}</div>
            {alert_list(&card.alerts)}
            <div class="actions">
                {card.has_empire.then(|| view! { <a class="button" href=format!("{href}/turn")>{if card.is_tabletop { "Go to the table" } else { "Your turn" }}</a> })}
                <a class="button quiet" href=href.clone()>"Read the news"</a>
            </div>
        </article>
    }
    .into_html()
}

pub fn home(home: Home) -> Page {
    let create = home.is_owner.then(|| ("Create a campaign", "/campaigns/new".to_owned()));
    let campaigns = match (home.campaigns.is_empty(), home.has_owner) {
        (true, false) => empty(
            "This site is new. Open the one-time link that the server printed on its console to become its owner.",
            None,
        ),
        (true, true) if home.is_owner => {
            empty("There is no campaign yet. Create one, then invite your friends.", create)
        }
        (true, true) => empty("There is no public campaign here. If you were sent an invitation, open its link.", None),
        (false, _) => view! {
            <div class="cards">{home.campaigns.into_iter().map(card).collect_view()}</div>
            {create.map(|(label, href)| view! { <p><a class="button quiet" href=href>{label}</a></p> })}
        }
        .into_html(),
    };
    let books =
        RULESETS.iter().map(|ruleset| view! { <a href=format!("/rulesets/{}", ruleset.id)>{ruleset.title}</a>", " });
    let body = view! {
        <header class="hero">
            <p class="network">"Galactic News Network"</p>
            <h1>"Slow wars among friends"</h1>
            <p class="lede">"One turn a day, a referee that keeps every secret, and a newspaper to tell the story."</p>
            <p><a class="button" href="/practice">"Practise against bots"</a></p>
        </header>
        {campaigns}
        <p class="muted">"Read the rules of "{books.collect_view()}"or browse "<a href="/rulesets">"all rulebooks"</a>". You can also try the "<a href="/simulator">"battle simulator"</a>"."</p>
    };
    Page::new("Galaxy", body)
}
