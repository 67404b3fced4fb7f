//! What every page shares: the masthead, forms, times and emblems.

pub mod buttons;
pub mod difference;
pub mod emblem;
pub mod forms;
mod head;
mod masthead;
pub mod notices;
pub mod parts;
pub mod problem;
pub mod time;

use std::sync::Arc;

use galaxy_engine::game::{Game, Nouns, Supports};
use galaxy_model::{
    accounts::Registration,
    paper::{Look, Paper},
    routes::{CampaignLink, to},
};
use jiff::tz::TimeZone;
use leptos::prelude::*;

use crate::html::IntoHtml;

pub use leptos::prelude::AnyView as Html;

pub use self::{head::Card, parts::Paging};

/// Who is looking, and at which campaign.
#[derive(Clone, Debug)]
pub struct Frame {
    pub user: Option<String>,
    /// Notices in their inbox.
    pub unread: i64,
    pub is_owner: bool,
    /// Campaigns.
    pub may_create: bool,
    pub is_suspended: bool,
    pub site_name: String,
    pub registration: Registration,
    /// A campaign stands at the site's root, in place of the list.
    pub has_front_campaign: bool,
    /// The site can send mail.
    pub has_mail: bool,
    pub csrf: String,
    /// New for each page, so that a form which is sent twice from one is known for a repeat.
    pub once: String,
    /// Scheme and host.
    pub origin: String,
    pub path: String,
    /// The page is for reading from disk, so it has nothing that needs the server.
    pub is_export: bool,
    pub campaign: Option<CampaignFrame>,
    pub zone: TimeZone,
    /// The reader chose `zone` for their account, so the browser's is not used.
    pub zone_is_chosen: bool,
    /// What the last form did.
    pub confirmation: Option<&'static str>,
    /// Changes whenever a style or script does.
    pub asset_version: &'static str,
}

#[derive(Clone, Debug)]
pub struct CampaignFrame {
    pub slug: String,
    pub title: String,
    pub tagline: String,
    pub paper: Paper,
    /// The keys of their pictures, by seat.
    pub emblems: Vec<Option<String>>,
    /// A member who was not asked to play.
    pub is_staff_only: bool,
    pub is_public: bool,
    pub game: Arc<Game>,
    pub is_archived: bool,
    pub has_empire: bool,
    pub is_member: bool,
    pub can_join: bool,
    pub can_write: bool,
    pub is_host: bool,
    pub can_moderate: bool,
    pub can_referee: bool,
    /// Their name.
    pub game_master: Option<String>,
    /// A host referees, and may play.
    pub has_open_orders: bool,
    /// The game's script referees, and no person does.
    pub is_unattended: bool,
    /// Its script could.
    pub needs_no_game_master: bool,
    pub has_started: bool,
    pub is_over: bool,
    /// In a practice game, its edition.
    pub practised: Option<String>,
    /// The standing pages: address and title.
    pub pages: Vec<(String, String)>,
}

pub struct Page {
    pub title: String,
    pub body: Html,
    /// Loads the engine. Reading pages never do.
    pub has_islands: bool,
    /// Listens for news, and refreshes the parts marked `data-live`.
    pub is_live: bool,
    /// A module of its own.
    pub script: Option<&'static str>,
    pub card: Option<Card>,
    /// A feed besides the campaign's.
    pub feed: Option<String>,
}

impl Page {
    pub fn new(title: impl Into<String>, body: impl IntoHtml) -> Self {
        Self {
            title: title.into(),
            body: body.into_html(),
            has_islands: false,
            is_live: false,
            script: None,
            card: None,
            feed: None,
        }
    }
}

pub fn render(frame: Frame, page: impl FnOnce() -> Page) -> String {
    Owner::new().with(|| {
        let frame = Arc::new(frame);
        provide_context(Arc::clone(&frame));
        let Page { title, body, has_islands, is_live, script, card, feed } = page();
        let for_programs = head::for_other_programs(&frame, &title, card, feed);
        let site = frame.campaign.as_ref().map_or(&frame.site_name, |campaign| &campaign.title);
        let title = if title == *site { title } else { format!("{title} · {site}") };
        let asset = |name: &str| format!("/assets/{name}?v={}", frame.asset_version);
        let paper = frame.campaign.as_ref().map(|campaign| &campaign.paper);
        let look = frame.campaign.as_ref().map_or(Look::Stars, |campaign| campaign.paper.look(&campaign.game));
        let icon = match paper.and_then(|paper| paper.logo.as_ref()) {
            Some(key) => here(to::IMAGE.with(key).query("size", "small")),
            None => asset(if look == Look::Stars { "icon.svg" } else { "paper.svg" }),
        };
        let accent = paper.and_then(|paper| paper.accent).map(|colour| asset(&colour.sheet_name()));
        let document = view! {
            <html lang="en" data-look=look.key() data-zone-chosen=frame.zone_is_chosen.then_some("yes")>
                <head>
                    <meta charset="utf-8" />
                    <meta name="viewport" content="width=device-width, initial-scale=1" />
                    <title>{title}</title>
                    <link rel="stylesheet" href=asset("site.css") />
                    {accent.map(|href| view! { <link rel="stylesheet" id="accent" href=href /> })}
                    <link rel="icon" href=icon />
                    {(!frame.is_export)
                        .then(|| {
                            view! {
                                <link rel="manifest" href="/assets/site.webmanifest" />
                                <link rel="apple-touch-icon" href=asset("icon-192.png") />
                            }
                        })}
                    {for_programs}
                    <script src=asset("site.js")></script>
                    {has_islands.then(|| view! { <script type="module" src=asset("command.js")></script> })}
                    {is_live.then(|| view! { <script type="module" src=asset("live.js")></script> })}
                    {script.map(|name| view! { <script type="module" src=asset(name)></script> })}
                </head>
                <body>
                    <a class="skip" href="#main">
                        "Skip to the page"
                    </a>
                    {masthead::masthead(&frame)}
                    <main id="main">
                        {frame
                            .confirmation
                            .map(|text| {
                                view! {
                                    <p class="banner good" role="status">
                                        {text}
                                    </p>
                                }
                            })}
                        {frame
                            .campaign
                            .as_ref()
                            .filter(|campaign| campaign.is_archived)
                            .map(|_| {
                                view! {
                                    <p class="banner">"This campaign is archived. It can be read, and not changed."</p>
                                }
                            })}
                        {frame
                            .is_suspended
                            .then(|| {
                                view! {
                                    <p class="banner">
                                        "Your account is suspended. You can play your games, and no more."
                                    </p>
                                }
                            })} {body}
                    </main>
                    {masthead::footer(&frame)}
                </body>
            </html>
        };
        format!("<!DOCTYPE html>{}", document.to_html())
    })
}

/// Part of a page, by itself.
pub fn render_part(frame: Frame, part: impl FnOnce() -> Html) -> String {
    render_parts(frame, || vec![((), part())]).remove(0).1
}

/// Several, each with its label.
pub fn render_parts<T>(frame: Frame, parts: impl FnOnce() -> Vec<(T, Html)>) -> Vec<(T, String)> {
    Owner::new().with(|| {
        provide_context(Arc::new(frame));
        // These mark places for hydration, which a part never has.
        parts().into_iter().map(|(label, part)| (label, part.to_html().replace("<!>", ""))).collect()
    })
}

pub(crate) fn frame() -> Arc<Frame> {
    expect_context()
}

/// That of the campaign being shown.
pub(crate) fn game() -> Option<Arc<Game>> {
    frame().campaign.as_ref().map(|campaign| Arc::clone(&campaign.game))
}

pub(crate) fn has_table() -> bool {
    game().is_some_and(|game| game.has_table())
}

pub(crate) fn has_phases() -> bool {
    game().is_some_and(|game| game.has_phases())
}

/// In practice a day lasts until its player ends it, so the real date would be a second calendar.
pub(crate) fn keeps_its_own_days() -> bool {
    frame().campaign.as_ref().is_some_and(|campaign| campaign.practised.is_some()) && !has_table() && !has_phases()
}

pub(crate) fn is_unattended() -> bool {
    frame().campaign.as_ref().is_some_and(|campaign| campaign.is_unattended)
}

pub(crate) fn supports(feature: impl FnOnce(&Supports) -> bool) -> bool {
    game().is_some_and(|game| feature(&game.supports))
}

pub(crate) fn nouns() -> Nouns {
    game().map_or_else(Nouns::players, |game| game.nouns.clone())
}

/// One wording where a side is a thing, and another where it is a person.
pub(crate) fn worded<T>(for_a_thing: T, for_a_person: T) -> T {
    if nouns().is_person { for_a_person } else { for_a_thing }
}

pub(crate) fn battle_headline(detail: &serde_json::Value) -> String {
    game().and_then(|game| game.rules.battle_headline(detail)).unwrap_or_default()
}

/// An address inside the campaign being shown.
pub(crate) fn here(link: impl Into<CampaignLink>) -> String {
    let link = link.into();
    frame().campaign.as_ref().map_or_else(|| link.to_string(), |campaign| link.of(&campaign.slug).href())
}
