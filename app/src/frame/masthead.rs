use galaxy_engine::kit::prose::capitalized;
use leptos::prelude::*;

use super::{CampaignFrame, Frame, Html, forms::button_form, here};
use crate::html::IntoHtml;

pub(super) fn masthead(frame: &Frame) -> Html {
    let account = match &frame.user {
        _ if frame.is_export => ().into_html(),
        Some(name) => {
            let count = (frame.unread > 0 && frame.path != "/inbox").then(
                || view! { <span class="count">{frame.unread}<span class="visually-hidden">" unread"</span></span> },
            );
            view! { <a href="/inbox">"Inbox"{count}</a> <a href="/account">{name.clone()}</a> {button_form("/sign-out", "Sign out", "link", &[])} }
                .into_html()
        }
        None => {
            let is_account_page = [
                "/sign-in",
                "/register",
                "/setup",
                "/link",
                "/forgot",
                "/reset",
                "/confirm",
                "/subscription",
                "/unsubscribe",
            ]
            .iter()
            .any(|path| frame.path.starts_with(path));
            let href = if is_account_page { "/sign-in".to_owned() } else { format!("/sign-in?next={}", frame.path) };
            view! { <a href=href>"Sign in"</a> }.into_html()
        }
    };
    view! {
        <header class="masthead">
            <div class="site-bar">
                <a class="brand" href="/">"Galaxy"</a>
                <nav aria-label="Site">
                    {(frame.campaign.is_some() && !frame.is_export).then(|| view! { <a href=here("/search")>"Search"</a> })}
                    <button class="link" type="button" id="theme" hidden>"Theme"</button>
                    {account}
                </nav>
            </div>
            {frame.campaign.as_ref().map(|campaign| nameplate(campaign, frame))}
        </header>
    }
    .into_html()
}

fn nameplate(campaign: &CampaignFrame, frame: &Frame) -> Html {
    let path = frame.path.as_str();
    let home = here("");
    let section = path.strip_prefix(&home).unwrap_or_default().split('/').nth(1).unwrap_or_default();
    let section = match section {
        "posts" => "",
        "empires" => "players",
        "disputes" | "log" | "edition" => "rules",
        "tags" | "authors" | "sections" | "search" => "archive",
        other => other,
    };
    let links = |links: &[(&str, &str, bool)]| {
        let link = |&(to, label, _): &(&str, &str, bool)| {
            let href = if to.is_empty() { home.clone() } else { format!("{home}/{to}") };
            view! { <a href=href class=["turn", "join"].contains(&to).then_some("call") aria-current=(to == section).then_some("page")>{label.to_owned()}</a> }
        };
        links.iter().filter(|(_, _, is_shown)| *is_shown).map(link).collect_view()
    };
    let reading = [
        ("", "News", true),
        ("reports", "Reports", campaign.game.is_refereed()),
        ("players", &capitalized(&campaign.game.nouns.sides), true),
        ("rules", "Rules", true),
        ("questions", "Q&A", true),
        ("archive", "Archive", true),
    ];
    let working = [
        ("newsroom", "Newsroom", campaign.can_write),
        ("press", "Press", campaign.has_empire),
        ("settings", "Host’s desk", campaign.is_host),
        (
            "turn",
            if campaign.game.has_table() { "Table" } else { "Your turn" },
            campaign.has_empire && campaign.game.is_refereed(),
        ),
        ("table", "Table", campaign.game.has_table() && !campaign.has_empire),
        ("join", "Join", campaign.can_join && !frame.is_export),
    ];
    view! {
        <div class="nameplate" class:compact=path != home>
            <p class="network">"Galactic News Network"</p>
            <a class="title" href=home.clone()>{campaign.title.clone()}</a>
            {(!campaign.tagline.is_empty()).then(|| view! { <p class="tagline">{campaign.tagline.clone()}</p> })}
        </div>
        <nav class="sections" aria-label="Campaign"><div>{links(&reading)}</div><div>{links(&working)}</div></nav>
    }
    .into_html()
}

pub(super) fn footer(frame: &Frame) -> Html {
    let is_served = !frame.is_export;
    let campaign = frame.campaign.iter().flat_map(|campaign| {
        let tools = [
            ("/wire", "The wire", true),
            ("/simulator", "Battle simulator", is_served && campaign.game.supports.laboratory),
            ("/cards", "Cards", campaign.is_member && !campaign.game.supports.cards.hosts.is_empty()),
            ("/disputes", "Disputes", is_served),
            ("/log", "Public log", is_served),
            ("/seat", "Your seat", campaign.is_member),
            ("/record", "Dice and record", campaign.game.is_refereed()),
            ("/comments", "Latest comments", campaign.can_moderate),
            (
                "/subscribe",
                "Stories by mail",
                campaign.is_public && is_served && frame.has_mail && !campaign.is_archived,
            ),
            ("/feed.atom", "Feed", campaign.is_public && is_served),
        ];
        let tools =
            tools.into_iter().filter(|(.., is_shown)| *is_shown).map(|(path, label, _)| (here(path), label.to_owned()));
        campaign.pages.iter().cloned().chain(tools)
    });
    let links = campaign.chain(
        [("/rulesets", "Rulebooks"), ("/", "All campaigns")]
            .into_iter()
            .chain(frame.is_owner.then_some(("/owner", "Owner’s desk")))
            .filter(|_| is_served)
            .map(|(href, label)| (href.to_owned(), label.to_owned())),
    );
    view! {
        <footer class="site-foot">
            <p>"Galaxy: the blog, the rulebook and the referee."</p>
            <nav aria-label="More">{links.map(|(href, label)| view! { <a href=href>{label}</a> }).collect_view()}</nav>
        </footer>
    }
    .into_html()
}
