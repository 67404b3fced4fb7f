//! The newsroom's lists: its posts, and leads.

use galaxy_engine::kit::{Moment, news::Lead};
use galaxy_model::{
    blog::PostState,
    forms::{Action, field},
    routes::{InCampaign, Route, to},
};
use leptos::prelude::*;

use super::{Headline, silence_banner};
use crate::{
    frame::{
        Html, Page, Paging,
        buttons::ButtonForm,
        here,
        parts::{Empty, Pager},
        time,
    },
    html::IntoHtml,
};

/// A post in a list for its writers. Its headline leads to its editor.
pub struct Row {
    pub headline: Headline,
    pub state: PostState,
    pub is_pinned: bool,
    pub is_shared: bool,
    /// The viewer has typed a change that the post does not have yet.
    pub has_waiting_edit: bool,
    pub is_taken_down: bool,
}

pub struct OfferedLead {
    pub key: String,
    pub source: &'static str,
    pub at: Moment,
    pub lead: Lead,
    /// The viewer has started a draft from it.
    pub is_taken: bool,
}

pub(super) fn room(tab: &'static str, new_tips: i64, content: impl IntoHtml) -> Page {
    let link = |(label, path): (&'static str, Route<InCampaign>)| {
        let waiting = (label == "Tips" && new_tips > 0).then(|| format!(" ({new_tips} new)"));
        view! {
            <a href=here(path) aria-current=(label == tab).then_some("page")>
                {label}
                {waiting}
            </a>
        }
    };
    let body = view! {
        <div class="narrow">
            <header class="page-head with-action">
                <h1>"Newsroom"</h1>
                <a class="button" href=here(to::STORY_EDITOR.with("new"))>
                    "Write a post"
                </a>
            </header>
            <nav class="tabs roomy" aria-label="Newsroom">
                {[("Posts", to::NEWSROOM), ("Tips", to::NEWSROOM_TIPS), ("Leads", to::NEWSROOM_LEADS)].map(link)}
            </nav>
            {content.into_html()}
        </div>
    };
    Page::new(if tab == "Posts" { "Newsroom".to_owned() } else { format!("{tab} · Newsroom") }, body)
}

pub(super) fn post_rows(rows: Vec<Row>) -> Html {
    let tag = |label: &'static str| {
        view! {
            <span class="tag">{label}</span>
            " "
        }
    };
    let row = |Row { headline, state, is_pinned, is_shared, has_waiting_edit, is_taken_down }: Row| {
        let (label, when) = match state {
            PostState::Draft => (Some(if is_taken_down { "Taken down" } else { "Draft" }), time::date_of(headline.at)),
            PostState::Scheduled(due) => (Some("Scheduled"), time::moment(due)),
            PostState::Queued => (Some("Queued"), "waits for silence to lift".into_html()),
            PostState::Published => (None, time::date_of(headline.at)),
        };
        let title = if headline.title.is_empty() { "Untitled".to_owned() } else { headline.title };
        view! {
            <li>
                <a href=headline.href>{title}</a>
                <span class="byline">
                    {label.map(tag)}{has_waiting_edit.then(|| tag("Edit waiting"))}{is_pinned.then(|| tag("Pinned"))}
                    {is_shared.then(|| tag("Shared"))}{headline.kind.label()}" · "{when}
                </span>
            </li>
        }
    };
    view! { <ul class="rows">{rows.into_iter().map(row).collect_view()}</ul> }.into_html()
}

/// `taken_down` are the addresses and titles of the posts that wait for the host's leave to go out again.
pub fn newsroom(
    rows: Vec<Row>,
    taken_down: Vec<(String, String)>,
    paging: Paging,
    new_tips: i64,
    silenced: Option<String>,
) -> Page {
    let held = |(action, title): &(String, String)| {
        view! {
            <li>
                <span>{title.clone()}</span>
                <ButtonForm action label="Allow it again" class="quiet" fields=[Action::Allow.pair()] />
            </li>
        }
    };
    let taken_down = (!taken_down.is_empty()).then(|| {
        view! {
            <section class="panel">
                <h2>"Taken down"</h2>
                <p>"Their authors cannot publish these until you allow it."</p>
                <ul class="rows">{taken_down.iter().map(held).collect_view()}</ul>
            </section>
        }
    });
    let list = match rows.is_empty() {
        true => view! {
            <Empty
                text="Nothing is written yet. A lead is a good place to start."
                next=("Find a lead", here(to::NEWSROOM_LEADS))
            />
        }
        .into_html(),
        false => {
            (view! { <p class="muted">"Nobody else sees a draft until you publish or share it."</p> }, post_rows(rows))
                .into_html()
        }
    };
    room("Posts", new_tips, (silence_banner(silenced), taken_down, list, view! { <Pager paging /> }.into_html()))
}

pub fn leads(leads: Vec<OfferedLead>, new_tips: i64) -> Page {
    let row = |OfferedLead { key, source, at, lead, is_taken }: OfferedLead| {
        let button = view! {
            <ButtonForm
                action=here(to::NEWSROOM_LEADS)
                label=if is_taken { "Open your draft" } else { "Start a draft" }
                class="quiet"
                fields=[(field::LEAD, key)]
            />
        };
        let facts =
            (lead.facts.trim_end_matches('.') != lead.headline).then(|| view! { <p class="muted">{lead.facts}</p> });
        view! {
            <li>
                <div>
                    <p class="byline">
                        <span class="tag">{source}</span>
                        " "
                        {time::moment(at)}
                    </p>
                    <p class="fact">{lead.headline}</p>
                    {facts}
                </div>
                {button}
            </li>
        }
    };
    let content = match leads.is_empty() {
        true => view! {
            <Empty
                text="No leads yet. Battles on the wire and each week’s report will bring them."
                next=("Read the wire", here(to::WIRE))
            />
        }
        .into_html(),
        false => view! {
            <p class="muted">
                "From the public wire and the latest report. A draft starts with the lead’s dateline and facts."
            </p>
            <ul class="rows leads">{leads.into_iter().map(row).collect_view()}</ul>
        }
        .into_html(),
    };
    room("Leads", new_tips, content)
}
