//! Disputes: the list, and what the public sees of one.

pub mod hearing;
pub mod opening;

use galaxy_engine::kit::{Moment, prose::list};
use galaxy_model::{disputes::State, routes::to};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page, Paging, frame, here,
        parts::{Empty, PageHead, Pager},
        time,
    },
    html::IntoHtml,
    rules::{cited, rules_tabs},
};

pub struct Docket {
    pub number: u32,
    pub state: State,
    pub opened_at: Moment,
    pub rules: Vec<String>,
    /// Address and title.
    pub clarification: Option<(String, String)>,
    /// This and the parties, ids and names, are only for those who may read the dispute.
    pub title: Option<String>,
    pub parties: Vec<(String, String)>,
}

impl Docket {
    fn heading(&self) -> String {
        self.title
            .as_ref()
            .map_or_else(|| format!("Dispute {}", self.number), |title| format!("Dispute {}: {title}", self.number))
    }

    fn facts(&self) -> Html {
        let parties = (!self.parties.is_empty())
            .then(|| format!(" · {}", list(self.parties.iter().map(|(_, name)| name), "and")));
        view! {
            <p class="byline">
                <span class="tag" class:done=self.state.is_ruled()>
                    {self.state.label()}
                </span>
                " "
                {time::date_of(self.opened_at)}
                {parties}
                {cited(&self.rules)}
            </p>
            {self
                .clarification
                .clone()
                .map(|(href, title)| view! { <p>"Rule Clarification: "<a href=href>{title}</a></p> })}
        }
        .into_html()
    }
}

pub(crate) fn can_dispute() -> bool {
    frame().campaign.as_ref().is_some_and(|campaign| campaign.has_empire && !campaign.is_archived)
}

/// `query` names what it would be about. Only players are shown it.
pub(crate) fn dispute_link(subject: &str, key: &str) -> Html {
    can_dispute()
        .then(|| {
            view! {
                <p class="rule-tools no-print">
                    <a href=here(to::NEW_DISPUTE.query(subject, key))>"Flag this"</a>
                </p>
            }
        })
        .into_html()
}

pub fn disputes(dockets: Vec<Docket>, paging: Paging) -> Page {
    let item = |docket: Docket| {
        view! {
            <article class="question">
                <h2>
                    <a href=here(to::DISPUTE.with(docket.number))>{docket.heading()}</a>
                </h2>
                {docket.facts()}
            </article>
        }
    };
    let has_empire = frame().campaign.as_ref().is_some_and(|campaign| campaign.has_empire);
    let new = has_empire.then(|| {
        view! {
            <p>
                {crate::frame::worded(
                    "Start from an event in your log, a battle report, a post or a rule, and it is attached for you.",
                    "Start from a move on the wire, a post or a rule, and it is attached for you.",
                )}
            </p>
            <p>
                <a class="button quiet" href=here(to::NEW_DISPUTE)>
                    "Flag a problem"
                </a>
            </p>
        }
    });
    let list = if dockets.is_empty() {
        view! { <Empty text="There has been no dispute." /> }.into_html()
    } else {
        dockets.into_iter().map(item).collect_view().into_html()
    };
    let lede = "Only the parties, and those who hear them, read a dispute. Remedies are announced to all.";
    Page::new(
        "Disputes",
        view! {
            <div class="narrow">
                <PageHead title="Disputes" lede />
                {rules_tabs()}
                {new}
                {list}
                <Pager paging />
            </div>
        },
    )
}

pub fn closed_doors(docket: Docket) -> Page {
    let note = view! {
        <p>
            "Only its parties, and those who hear it, can read this dispute. Any remedy is on "
            <a href=here(to::WIRE)>"the wire"</a>"."
        </p>
    };
    Page::new(
        docket.heading(),
        view! {
            <div class="narrow">
                <PageHead title=docket.heading() />
                {rules_tabs()}
                {docket.facts()}
                {note}
            </div>
        },
    )
}
