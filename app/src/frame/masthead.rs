use galaxy_engine::kit::prose::capitalized;
use galaxy_model::paper::OPTIONAL_SECTIONS;
use galaxy_model::routes::{InCampaign, Route, to};
use leptos::prelude::*;

use super::{CampaignFrame, Frame, Html, here};
use crate::{frame::buttons::ButtonForm, html::IntoHtml};

pub(super) fn masthead(frame: &Frame) -> Html {
    let unread = || {
        (frame.unread > 0 && frame.path != to::INBOX.href())
            .then(|| view! { <span class="count">{frame.unread}<span class="visually-hidden">" unread"</span></span> })
    };
    let account = match &frame.user {
        _ if frame.is_export => ().into_html(),
        Some(name) => view! {
            <a href=to::INBOX.href()>"Inbox"{unread()}</a>
            <a href=to::ACCOUNT.href()>{name.clone()}</a>
            <ButtonForm action=to::SIGN_OUT label="Sign out" class="link" />
        }
        .into_html(),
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
            let href = if is_account_page { to::SIGN_IN.link() } else { to::SIGN_IN.query("next", &frame.path) };
            view! { <a href=href.href()>"Sign in"</a> }.into_html()
        }
    };
    view! {
        <header class="masthead">
            // On a phone, the rest of the masthead folds away behind this.
            <details class="menu">
                <summary>"Menu"{unread()}</summary>
            </details>
            <div class="site-bar">
                <a class="brand" href=to::HOME.href()>
                    {frame.site_name.clone()}
                </a>
                <nav aria-label="Site">
                    {(frame.campaign.is_some() && !frame.is_export)
                        .then(|| view! { <a href=here(to::SEARCH)>"Search"</a> })}
                    <button class="link" type="button" id="theme" hidden>
                        "Theme"
                    </button> {account}
                </nav>
            </div>
            {frame.campaign.as_ref().map(|campaign| nameplate(campaign, frame))}
        </header>
    }
    .into_html()
}

fn nameplate(campaign: &CampaignFrame, frame: &Frame) -> Html {
    let path = frame.path.as_str();
    let home = here(to::FRONT);
    let section = path.strip_prefix(&home).unwrap_or_default().split('/').nth(1).unwrap_or_default();
    let section = match section {
        "posts" => "",
        "empires" => "players",
        "disputes" | "log" | "edition" | "game-master" => "rules",
        "rolls" => "map",
        "tags" | "authors" | "sections" | "search" => "archive",
        other => other,
    };
    let links = |links: &[(Route<InCampaign>, &str, bool)]| {
        let link = |&(route, label, _): &(Route<InCampaign>, &str, bool)| {
            let (href, path) = (here(route), route.link());
            let name = path.trim_start_matches('/');
            let is_a_call = ["turn", "join"].contains(&name) || (name == "referee" && !campaign.has_empire);
            view! {
                <a
                    href=href
                    class=(is_a_call && !campaign.is_over).then_some("call")
                    aria-current=(name == section).then_some("page")
                >
                    {label.to_owned()}
                </a>
            }
        };
        links
            .iter()
            .filter(|(route, _, is_shown)| *is_shown && !campaign.paper.leaves_out(*route))
            .map(link)
            .collect_view()
    };
    let reading = [
        (to::FRONT, "News", true),
        (to::MAP, "Game", campaign.game.has_phases()),
        (to::REPORTS, "Reports", campaign.game.is_refereed()),
        (to::PLAYERS, &capitalized(&campaign.game.nouns.sides), true),
        (to::RULES, "Rules", true),
        (to::QUESTIONS, "Q&A", true),
        (to::ARCHIVE, "Archive", true),
    ];
    let working = [
        (to::NEWSROOM, "Newsroom", campaign.can_write),
        (to::PRESS, "Press", campaign.has_empire),
        (to::SETTINGS, "Host’s desk", campaign.is_host),
        (
            to::TURN,
            if campaign.game.has_table() { "Table" } else { "Your turn" },
            campaign.has_empire && campaign.game.is_refereed(),
        ),
        (to::REFEREE, "Referee", campaign.can_referee),
        (to::TABLE, "Table", campaign.game.has_table() && !campaign.has_empire),
        (
            to::JOIN,
            if campaign.is_member { "Take your seat" } else { "Join" },
            campaign.can_join && !campaign.is_staff_only && !frame.is_export,
        ),
    ];
    let (paper, name) = (&campaign.paper, campaign.paper.name(&campaign.game));
    let is_a_call = |route: Route<InCampaign>| [here(to::TURN), here(to::JOIN)].contains(&here(route));
    let call = working.iter().find(|(route, _, is_shown)| {
        *is_shown && !campaign.is_over && is_a_call(*route) && !path.starts_with(&here(*route))
    });
    let logo = paper
        .logo
        .as_ref()
        .map(|key| view! { <img class="logo" src=here(to::IMAGE.with(key).query("size", "small")) alt="" /> });
    let banner = paper
        .banner
        .as_ref()
        .filter(|_| path == home)
        .map(|key| view! { <img class="banner-picture" src=here(to::IMAGE.with(key)) alt="" /> });
    let own_links = paper.links.iter().map(|(label, href)| {
        view! {
            <a href=href.clone() rel="noopener noreferrer">
                {label.clone()}
            </a>
        }
    });
    view! {
        {call
            .map(|(route, label, _)| {
                view! {
                    <a class="shortcut button" href=here(*route)>
                        {*label}
                    </a>
                }
            })}
        <div class="nameplate" class:compact=path != home>
            {(!name.is_empty()).then(|| view! { <p class="network">{name.to_owned()}</p> })}
            <a class="title" href=home.clone()>
                {logo}
                {campaign.title.clone()}
            </a>
            {(!campaign.tagline.is_empty()).then(|| view! { <p class="tagline">{campaign.tagline.clone()}</p> })}
        </div>
        {banner}
        <nav class="sections" aria-label="Campaign">
            <div>{links(&reading)}{own_links.collect_view()}</div>
            <div>{links(&working)}</div>
        </nav>
    }
    .into_html()
}

pub(super) fn footer(frame: &Frame) -> Html {
    let is_served = !frame.is_export;
    let campaign = frame.campaign.iter().flat_map(|campaign| {
        let tools = [
            (to::WIRE, "The wire", true),
            (to::SIMULATOR, "Battle simulator", is_served && campaign.game.supports.laboratory),
            (to::CARDS, "Cards", campaign.is_member && !campaign.game.supports.cards.hosts.is_empty()),
            (to::DISPUTES, "Disputes", is_served),
            (to::LOG, "Public log", is_served),
            (to::SEAT, "Your seat", campaign.is_member),
            (to::RECORD, "Dice and record", campaign.game.is_refereed()),
            (to::COMMENTS, "Latest comments", campaign.can_moderate),
            (
                to::SUBSCRIBE,
                "Stories by mail",
                campaign.is_public && is_served && frame.has_mail && !campaign.is_archived,
            ),
            (to::BOOK, "The book", is_served),
            (to::FOLLOW, "Follow by feed", campaign.is_public && is_served),
        ];
        let tools =
            tools.into_iter().filter(|(.., is_shown)| *is_shown).map(|(path, label, _)| (here(path), label.to_owned()));
        let moved = OPTIONAL_SECTIONS.into_iter().filter(|(_, route, _)| campaign.paper.leaves_out(*route));
        moved
            .map(|(_, route, label)| (here(route), label.to_owned()))
            .chain(campaign.pages.iter().cloned())
            .chain(tools)
    });
    let links = campaign.chain(
        [
            (to::RULESETS, "Rulebooks"),
            (to::MANUAL, "Manual"),
            (if frame.has_front_campaign { to::CAMPAIGNS } else { to::HOME }, "All campaigns"),
        ]
        .into_iter()
        .chain(frame.is_owner.then_some((to::OWNER, "Owner’s desk")))
        .filter(|_| is_served)
        .map(|(href, label)| (href.href().to_owned(), label.to_owned())),
    );
    view! {
        <footer class="site-foot">
            {crate::manual::explaining(frame)
                .filter(|_| is_served)
                .map(|page| {
                    view! {
                        <p class="help">
                            <a href=to::MANUAL_PAGE.with(page).href()>"Help with this page"</a>
                        </p>
                    }
                })} <p>{format!("{}: the blog, the rulebook and the referee.", frame.site_name)}</p>
            <nav aria-label="More">{links.map(|(href, label)| view! { <a href=href>{label}</a> }).collect_view()}</nav>
        </footer>
    }
    .into_html()
}
