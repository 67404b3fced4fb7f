//! A player's own pages, as far as they are the same for every game.

pub mod alerts;
pub mod history;
pub mod player_nav;

use std::sync::Arc;

use galaxy_engine::{draft::Advice, game::View};
use galaxy_islands::escaping::textarea_content;
use galaxy_model::{
    campaigns::DatedNotice,
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use self::player_nav::PlayerNav;
use crate::{
    campaigns::Standing,
    frame::{
        Html, Page,
        buttons::ButtonForm,
        forms::FormHtml,
        frame, here,
        notices::notice_list,
        parts::{Empty, PageHead},
        worded,
    },
    games,
    html::IntoHtml,
};

pub struct Turn {
    pub view: Arc<dyn View>,
    pub standing: Standing,
    pub draft: String,
    /// The draft that will run, which is not the one shown if a form was refused.
    pub saved: String,
    /// The draft before the last button was pressed.
    pub earlier: Option<String>,
    /// What tells the server which draft this page was made from.
    pub stamp: Vec<(String, String)>,
    pub step: Option<String>,
    /// Changes whenever the game does, as far as this seat can tell.
    pub mark: String,
    /// The orders of the player's last turn.
    pub yesterday: Vec<String>,
    /// Oldest first: what the last commit did, or what has happened since it.
    pub latest: Vec<DatedNotice>,
    /// Their notices about rivals, newest first.
    pub findings: Vec<DatedNotice>,
    pub just_committed: bool,
    /// Errors, and what was typed into a refused slip.
    pub form: FormState,
    /// A different draft that another tab or device has saved.
    pub rival_draft: Option<String>,
    /// The draft holds an order that needs confirming.
    pub needs_confirmation: bool,
    pub advice: Option<Advice>,
}

pub fn turn(nav: &PlayerNav, turn: &Turn) -> Page {
    let body = games::draw(|screens| screens.turn(turn));
    Page { has_islands: true, ..nav.page("Turn", body) }
}

pub fn technology(nav: &PlayerNav, view: &dyn View, draft: &str, stamp: &[(String, String)]) -> Page {
    let body = games::draw(|screens| screens.technology(view, draft, stamp));
    nav.page("Technology", body)
}

pub fn before_the_start(standing: &Standing) -> Page {
    let notice = view! {
        <div class="empty">
            <p>{standing.sentence()}</p>
            <a class="button" href=here(to::RULES.anchor("first-turn"))>
                {if crate::frame::has_phases() { "Read the rules" } else { "Learn your first turn" }}
            </a>
        </div>
    };
    Page::new(
        "Your turn",
        view! {
            <div class="narrow">
                <PageHead title="Your turn" />
                {notice}
            </div>
        },
    )
}

pub fn without_an_empire(has_asked: bool) -> Page {
    let notice = match (has_asked, frame().campaign.as_ref().is_some_and(|campaign| campaign.can_join)) {
        (_, false) => view! { <Empty text="The game is over." next=("Step through it", here(to::RECORD)) /> }.into_html(),
        (true, _) => view! { <Empty text="Your request to join is waiting for the host." next=("See your request", here(to::JOIN)) /> }.into_html(),
        (false, _) => view! {
            <Empty
                text=worded("You have no empire in this campaign.", "You have no seat in this game.")
                next=("Join", here(to::JOIN))
            />
        }.into_html(),
    };
    Page::new(
        "Your turn",
        view! {
            <div class="narrow">
                <PageHead title="Your turn" />
                {notice}
            </div>
        },
    )
}

impl Turn {
    pub(crate) fn complaints(&self) -> Html {
        let rival_draft = self.rival_draft.as_ref().map(|text| {
            view! {
                <label class="field">
                    "The draft that was saved elsewhere"
                    <textarea readonly rows="5" inner_html=textarea_content(text)></textarea>
                </label>
            }
        });
        let confirmation = self.needs_confirmation.then(|| {
            let revision = self
                .stamp
                .iter()
                .filter(|(name, _)| name == "revision")
                .map(|(_, value)| (field::REVISION, value.clone()));
            let fields: Vec<_> = revision.chain([Action::Commit.pair(), (field::SURE, "yes".to_owned())]).collect();
            view! {
                <div class="confirm">
                    <ButtonForm action=here(to::TURN) label="Yes, leave the game for good" class="danger" fields />
                </div>
            }
        });
        (self.form.summary(), rival_draft, confirmation).into_html()
    }

    /// What the player has just ordered is folded away, so that dice and news stand out.
    pub(crate) fn latest_news(&self) -> Html {
        const MOST_UNFOLDED: usize = 3;
        let (routine, news): (Vec<&DatedNotice>, Vec<&DatedNotice>) =
            self.latest.iter().partition(|each| each.is_routine());
        let lists = match routine.len() > MOST_UNFOLDED {
            true => view! {
                {notice_list(news)}
                <details>
                    <summary>{format!("{} other orders", routine.len())}</summary>
                    {notice_list(routine)}
                </details>
            }
            .into_html(),
            false => notice_list(&self.latest),
        };
        let title = if self.just_committed { "Committed" } else { "Since you were away" };
        let panel = (!self.latest.is_empty()).then(|| {
            view! {
                <section class="panel latest">
                    <h2>{title}</h2>
                    {lists}
                </section>
            }
        });
        let newest =
            self.latest.last().map(|each| format!("{} {}", each.at, each.notice.text.len())).unwrap_or_default();
        view! {
            <div id="latest" data-live=newest>
                {panel}
            </div>
        }
        .into_html()
    }
}
