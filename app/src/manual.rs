//! A page of the manual, and which one explains each part of the site.

use galaxy_model::{routes::to, text::SafeHtml};
use leptos::prelude::*;

use crate::frame::{
    Frame, Page, frame,
    parts::{PageHead, prose},
};

/// The page that explains the one being shown.
pub(crate) fn explaining(frame: &Frame) -> Option<&'static str> {
    let game = frame.campaign.as_ref().map(|campaign| &campaign.game);
    let mut parts = frame.path.split('/').skip(if game.is_some() { 3 } else { 1 });
    Some(match (parts.next()?, parts.next().unwrap_or_default()) {
        ("owner", _) => "owner",
        ("calls" | "inbox" | "follow" | "subscribe", _) | ("account" | "settings", "notices") => "notices",
        ("account", "tokens") => "api",
        ("account", _) => "accounts",
        ("campaigns", "new") => "first-campaign",
        ("settings", "paper") => "paper",
        ("book" | "record", _) => "ending",
        ("newsroom" | "press", _) | ("settings", "blog" | "import") => "blog",
        ("rulesets" | "disputes" | "questions" | "edition", _) | ("settings", "rules" | "edition") => "rules",
        ("settings", "people" | "calendar" | "campaign") => "hosting",
        ("referee", "script" | "lab") => "workshop",
        ("referee", _) | ("settings", "game-master") => "game-master",
        ("table" | "cards", _) | ("settings", "cards") => "tabletop",
        ("settings" | "seat", _) => "desk",
        ("practice", _) => "bots",
        ("turn", _) if game?.has_table() => "tabletop",
        ("turn", _) if game?.has_phases() => "game-master",
        ("turn", _) => "playing",
        _ => return None,
    })
}

pub fn page(title: String, text: SafeHtml) -> Page {
    let contents = (frame().path != to::MANUAL.href()).then(|| {
        view! {
            <p>
                <a href=to::MANUAL.href()>"← The manual"</a>
            </p>
        }
    });
    Page::new(title.clone(), view! { <div class="narrow manual">{contents}<PageHead title />{prose(text)}</div> })
}
