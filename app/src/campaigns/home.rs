//! The site's front page.

use crate::frame::frame;
use std::sync::Arc;

use galaxy_engine::game::{Game, Nouns};
use galaxy_engine::kit::prose::capitalized;
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::Standing;
use crate::{
    frame::{Html, Page, emblem::Emblem, parts::Empty},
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
    pub game: Arc<Game>,
    /// What waits for the visitor there.
    pub alerts: Vec<Alert>,
}

pub struct Home {
    pub campaigns: Vec<CampaignCard>,
    pub has_owner: bool,
    pub catalog: galaxy_engine::catalog::Catalog,
}

fn card(card: CampaignCard) -> Html {
    let href = to::FRONT.of(&card.slug).href();
    let emblems = card.empires.iter().enumerate().map(|(seat, name)| view! { <Emblem seat name /> }).collect_view();
    let privacy = if card.is_public { "" } else { " · Private" };
    let game = Some(&card.game.title).filter(|game| !card.game.has_own_rules() && **game != card.title);
    let Nouns { side, sides, .. } = &card.game.nouns;
    let players = format!("{} {}", card.empires.len(), if card.empires.len() == 1 { side } else { sides });
    let to_play = match card.standing {
        Standing::Finished { .. } => "See how it ended",
        _ if card.game.has_table() => "Go to the table",
        _ => "Your turn",
    };
    view! {
        <article class="panel campaign-card">
            <p class="kicker">{format!("{} · {}{privacy}", card.standing.label(), players)}</p>
            <h2>
                <a href=href.clone()>{card.title}</a>
            </h2>
            {game.map(|game| view! { <p class="byline">{format!("A game of {game}")}</p> })}
            <p>{card.tagline}</p>
            <div class="emblems">{emblems}</div>
            {alert_list(&card.alerts)}
            <div class="actions">
                {card
                    .has_empire
                    .then(|| {
                        view! {
                            <a class="button" href=to::TURN.of(&card.slug).href()>
                                {to_play}
                            </a>
                        }
                    })} <a class="button quiet" href=href.clone()>
                    "Read the news"
                </a>
            </div>
        </article>
    }
    .into_html()
}

pub fn home(home: Home) -> Page {
    let create = frame().may_create.then(|| ("Create a campaign", to::NEW_CAMPAIGN.href().to_owned()));
    let campaigns = match (home.campaigns.is_empty(), home.has_owner) {
        (true, false) => view! {
            <Empty text="This site is new. Open the one-time link that the server printed on its console to become its owner." />
        }.into_html(),
        (true, true) if create.is_some() => {
            view! { <Empty text="There is no campaign yet. Create one, then invite your friends." next=create /> }.into_html()
        }
        (true, true) => view! { <Empty text="There is no public campaign here. If you were sent an invitation, open its link." /> }.into_html(),
        (false, _) => view! {
            <div class="cards">{home.campaigns.into_iter().map(card).collect_view()}</div>
            {create
                .map(|(label, href)| {
                    view! {
                        <p>
                            <a class="button quiet" href=href>
                                {label}
                            </a>
                        </p>
                    }
                })}
        }
        .into_html(),
    };
    let scripted = galaxy_homebrew::shipped::GAMES.iter().map(|game| (game.id, capitalized(game.id)));
    let books = home.catalog.games().iter().map(|game| (game.id.as_str(), game.title.clone())).chain(scripted);
    let books = books.map(|(id, title)| {
        view! {
            <a href=to::RULESET.with(id).href()>{title}</a>
            ", "
        }
    });
    let body = view! {
        <header class="hero">
            <p class="network">{frame().site_name.clone()}</p>
            <h1>"Slow wars among friends"</h1>
            <p class="lede">"One turn a day, a referee that keeps every secret, and a newspaper to tell the story."</p>
            <p>
                <a class="button" href=to::PRACTICE.href()>
                    "Practise against bots"
                </a>
            </p>
        </header>
        {campaigns}
        <p class="muted">
            "Read the rules of "{books.collect_view()}"or browse "<a href=to::RULESETS.href()>"all rulebooks"</a>
            ". You can also try the "<a href=to::OPEN_SIMULATOR.href()>"battle simulator"</a>"."
        </p>
    };
    Page::new(frame().site_name.clone(), body)
}
