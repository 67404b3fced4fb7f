//! The turn page, as far as it is the same for every game: the draft's form, and the log.

use galaxy_engine::registry::AnyView;
use leptos::prelude::*;

use crate::{
    campaigns::Standing,
    frame::{
        Html, Page, empty,
        forms::{FormState, choice, hidden, post_form, textarea_content},
        heading, here,
        notices::{DatedNotice, notice_list},
    },
    galaxy_ii,
};

pub struct Turn {
    pub view: AnyView,
    pub standing: Standing,
    pub draft: String,
    /// Changes with every commit, so that a form sent twice is applied once.
    pub revision: i64,
    /// Oldest first: what the last commit did, or what has happened since it.
    pub latest: Vec<DatedNotice>,
    pub just_committed: bool,
    /// Errors, and what was typed into an answer.
    pub form: FormState,
}

pub fn turn(turn: Turn) -> Page {
    let body = match &turn.view {
        AnyView::GalaxyII(view) => galaxy_ii::turn(view, &turn),
    };
    Page { has_islands: true, ..Page::new("Your turn", body) }
}

/// The order that a form for answering stands for.
pub fn answer_order(view: &AnyView, form: &FormState) -> Result<String, String> {
    match view {
        AnyView::GalaxyII(view) => galaxy_ii::answer_order(view, form),
    }
}

pub fn before_the_start(standing: &Standing) -> Page {
    let notice = view! { <div class="empty"><p>{standing.sentence()}</p><a class="button" href=here("/rules#first-turn")>"Learn your first turn"</a></div> };
    Page::new("Your turn", view! { <div class="narrow">{heading("Your turn", "")}{notice}</div> })
}

pub fn without_an_empire(has_asked: bool) -> Page {
    let notice = match has_asked {
        true => empty("Your request to join is waiting for the host.", Some(("See your request", here("/join")))),
        false => empty("You have no empire in this campaign.", Some(("Join", here("/join")))),
    };
    Page::new("Your turn", view! { <div class="narrow">{heading("Your turn", "")}{notice}</div> })
}

impl Turn {
    pub(crate) fn latest_news(&self) -> Html {
        let title = if self.just_committed { "Committed" } else { "Since your last order" };
        let panel = view! {
            <section class="panel latest" id="latest">
                <h2>{title}</h2>
                {notice_list(&self.latest)}
                <p><a href=here("/turn/log")>"Your whole log"</a></p>
            </section>
        };
        (!self.latest.is_empty()).then_some(panel).into_any()
    }

    /// `check` is the ruleset's island, which follows the text as it is typed.
    pub(crate) fn draft_form(&self, example: String, check: Html) -> Html {
        let content = view! {
            {hidden("revision", self.revision.to_string())}
            <div class="draft-text">
                <h2><label for="orders">"Your orders"</label></h2>
                <p class="hint" id="orders-hint">"One to a line. "<a href=here("/rules#orders")>"How to write orders"</a></p>
                <textarea id="orders" name="orders" rows="7" placeholder=example spellcheck="false" autocapitalize="off"
                    aria-describedby="orders-hint" inner_html=textarea_content(&self.draft)></textarea>
            </div>
            <div class="draft-buttons">
                <div class="actions">{choice("preview", "Preview and save", "quiet")}{choice("commit", "Commit", "")}</div>
                <p class="hint">"Committed orders cannot be undone. A saved draft is committed for you when the day ends, as far as it is legal."</p>
            </div>
            {check}
        };
        view! { <div id="draft">{post_form(here("/turn"), "panel draft", content)}</div> }.into_any()
    }
}
