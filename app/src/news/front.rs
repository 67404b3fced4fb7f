//! A campaign's front page.

use std::sync::Arc;

use galaxy_engine::{
    game::Report,
    kit::{HOUR, Moment, prose::count},
};
use galaxy_model::{blog::PostKind, campaigns::DatedNotice, routes::to};
use leptos::prelude::*;

use super::{Headline, empire_href, silence_banner};
use crate::{
    campaigns::Standing,
    frame::{
        Html, Page, Paging,
        emblem::Emblem,
        frame, here,
        notices::notice_list,
        nouns,
        parts::{Copyable, Empty, PageHead, Pager},
        time, worded,
    },
    html::IntoHtml,
};

pub struct Front {
    pub headlines: Vec<Headline>,
    pub pinned: Vec<Headline>,
    pub paging: Paging,
    pub now: Moment,
    /// The paper's planet, while it is off the air.
    pub silenced: Option<String>,
    pub standing: Standing,
    pub victory: Option<super::victory::Victory>,
    pub next_report_at: Option<Moment>,
    /// Days off and holidays to come.
    pub breaks: Vec<String>,
    pub latest_report: Option<Arc<dyn Report>>,
    /// In a game without drafts: the stage, and who must do what.
    pub waiting: Option<String>,
    /// By seat.
    pub empires: Vec<String>,
    pub wire: Vec<DatedNotice>,
}

fn standings(front: &Front) -> Html {
    match &front.latest_report {
        Some(report) => view! {
            <section class="early">
                <h2>{format!("Standings, {}", crate::news::post::in_a_sentence(&**report))}</h2>
                {crate::news::post::in_brief(&**report)}
                <p>
                    <a href=here(to::REPORT.with(report.week()))>"The full report"</a>
                </p>
            </section>
        }
        .into_html(),
        None if front.empires.is_empty() => ().into_html(),
        None => {
            let empire = |(seat, name): (usize, &String)| {
                view! {
                    <li>
                        <Emblem seat name />
                        <a href=empire_href(seat)>{name.clone()}</a>
                    </li>
                }
            };
            view! {
                <section>
                    <h2>{format!("The {}", nouns().sides)}</h2>
                    <ul class="empire-list">{front.empires.iter().enumerate().map(empire).collect_view()}</ul>
                </section>
            }
            .into_html()
        }
    }
}

/// "2 days and 5 hours"
fn wait(seconds: Moment) -> String {
    match (seconds / (24 * HOUR), seconds / HOUR % 24) {
        (..=0, ..=0) => "under an hour".to_owned(),
        (0, hours) => count(hours, "hour"),
        (days, 0) => count(days, "day"),
        (days, hours) => format!("{} and {}", count(days, "day"), count(hours, "hour")),
    }
}

fn sidebar(front: &Front) -> Html {
    let pages = frame().campaign.as_ref().map(|campaign| campaign.pages.clone()).filter(|pages| !pages.is_empty()).map(
        |pages| {
            let link = |(href, title): (String, String)| {
                view! {
                    <li>
                        <a href=href>{title}</a>
                    </li>
                }
            };
            view! {
                <section>
                    <h2>"About"</h2>
                    <ul class="empire-list">{pages.into_iter().map(link).collect_view()}</ul>
                </section>
            }
        },
    );
    let takes_subscribers = frame().has_mail
        && !frame().is_export
        && frame().campaign.as_ref().is_some_and(|campaign| campaign.is_public && !campaign.is_archived);
    let subscribe = takes_subscribers.then(|| {
        view! {
            <section>
                <h2>{worded("Follow the war", "Follow the game")}</h2>
                <p>
                    <a class="button quiet" href=here(to::SUBSCRIBE)>
                        "Get the stories by mail"
                    </a>
                </p>
            </section>
        }
    });
    let wire = (!front.wire.is_empty()).then(|| {
        view! {
            <section>
                <h2>"The wire"</h2>
                {notice_list(&front.wire)}
                <p>
                    <a href=here(to::WIRE)>"All of the wire"</a>
                </p>
            </section>
        }
    });
    view! {
        <aside class="sidebar" aria-label="The state of the game">
            <section class="early">
                <h2>{front.standing.label()}</h2>
                {match &front.waiting {
                    Some(waiting) => {
                        view! {
                            <p>{waiting.clone()}</p>
                            <p>
                                <a
                                    class="button quiet"
                                    href=here(if crate::frame::has_phases() { to::MAP } else { to::TABLE })
                                >
                                    {if crate::frame::has_phases() { "See the game" } else { "See the table" }}
                                </a>
                            </p>
                        }
                            .into_html()
                    }
                    None => view! { <p>{front.standing.sentence()}</p> }.into_html(),
                }}
                {front
                    .next_report_at
                    .map(|at| {
                        view! {
                            <p>
                                "Next report: "{time::moment(at)}
                                {(!frame().is_export).then(|| format!(", in {}", wait(at - front.now)))}"."
                            </p>
                        }
                    })}
                {front.breaks.iter().map(|text| view! { <p class="muted">{text.clone()}</p> }).collect_view()}
            </section>
            {standings(front)}
            {wire}
            {subscribe}
            {pages}
        </aside>
    }
    .into_html()
}

/// What the feed is, for someone who would otherwise be shown its XML.
pub fn follow() -> Page {
    let body = view! {
        <div class="narrow">
            <PageHead
                title="Follow by feed"
                lede="A feed reader is an app that collects new stories from the sites that you follow. It needs no account here."
            />
            <p>"Paste this address into yours, such as Thunderbird, NetNewsWire or Feedly."</p>
            <Copyable label="The feed’s address" value=format!("{}{}", frame().origin, here(to::FEED)) />
            <p>
                <a href=here(to::FEED)>"Open the feed itself"</a>
                ", if your browser has a reader."
            </p>
            <p>
                "Each tag, author and section in the "<a href=here(to::ARCHIVE)>"archive"</a>" has a feed of its own."
            </p>
        </div>
    };
    Page::new("Follow by feed", body)
}

pub fn front(mut front: Front) -> Page {
    // A pinned story leads the news. A guide or an announcement needs only a line above it.
    let is_story = |post: &mut Headline| matches!(post.kind, PostKind::Story | PostKind::Dispatch);
    let leading: Vec<_> = front.pinned.extract_if(.., is_story).collect();
    front.headlines.splice(..0, leading);
    let campaign = frame().campaign.clone();
    let sidebar = sidebar(&front);
    let next = campaign.as_ref().map(|campaign| match (campaign.can_write, campaign.can_join) {
        (true, _) => ("Write the first post", here(to::STORY_EDITOR.with("new"))),
        (_, true) => ("Join the campaign", here(to::JOIN)),
        _ => ("Read the rules", here(to::RULES)),
    });
    let is_lead = |at: usize| at == 0 && front.paging.page == 1;
    let pin = |post: &Headline| {
        view! {
            <li>
                <span class="tag">"Pinned"</span>
                " "
                <a href=post.href.clone()>{post.title.clone()}</a>
            </li>
        }
    };
    let pinned = (!front.pinned.is_empty())
        .then(|| view! { <ul class="pinned">{front.pinned.iter().map(pin).collect_view()}</ul> });
    let stories = match front.headlines.is_empty() {
        true if pinned.is_some() => crate::news::teasers(front.pinned),
        true => view! { <Empty text="No news yet. Stories and each week’s status report will appear here." next /> }
            .into_html(),
        false => front
            .headlines
            .into_iter()
            .enumerate()
            .map(|(at, post)| post.teaser(is_lead(at)))
            .collect_view()
            .into_html(),
    };
    let body = view! {
        <h1 class="visually-hidden">"News"</h1>
        {silence_banner(front.silenced)}
        {front.victory.map(|victory| victory.view())}
        {pinned}
        <div class="with-sidebar front">
            <div class="stories">{stories}<Pager paging=front.paging /></div>
            {sidebar}
        </div>
    };
    Page::new(campaign.map(|campaign| campaign.title).unwrap_or_default(), body)
}
