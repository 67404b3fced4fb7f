//! Messages, trade and declarations.

pub mod conversation;

use std::sync::Arc;

use galaxy_engine::{
    game::View,
    kit::{Moment, prose::list, seat::Seat},
};
use galaxy_model::{
    campaigns::DatedNotice,
    diplomacy::{Declaration, Stance},
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{Hidden, PostForm, Submit},
        forms::FormHtml,
        here,
        notices::notice_list,
        time,
    },
    games,
    html::IntoHtml,
    turn::player_nav::PlayerNav,
};

pub struct Thread {
    pub href: String,
    pub others: Vec<Seat>,
    pub latest: String,
    pub at: Moment,
    pub unread: i64,
}

pub struct Diplomacy {
    /// None for the game master.
    pub view: Option<Arc<dyn View>>,
    /// What the last deal did.
    pub latest: Vec<DatedNotice>,
    /// The latest news of offers and loans, newest first.
    pub trades: Vec<DatedNotice>,
    pub threads: Vec<Thread>,
    pub declarations: Vec<Declaration>,
    pub partner: Option<Seat>,
    pub stamp: Vec<(String, String)>,
    pub form: FormState,
}

fn threads(nav: &PlayerNav, threads: &[Thread]) -> Html {
    let row = |thread: &Thread| {
        let unread = (thread.unread > 0).then(|| {
            view! {
                " "
                <span class="tag loss">{format!("{} new", thread.unread)}</span>
            }
        });
        view! {
            <li>
                <span>
                    <a href=thread.href.clone()>{list(thread.others.iter().map(|&seat| nav.name_of(seat)), "and")}</a>
                    {unread}
                </span>
                <span class="byline">{time::stamp(thread.at)}</span>
                <span class="excerpt muted">{thread.latest.clone()}</span>
            </li>
        }
    };
    let (unread, read): (Vec<&Thread>, Vec<&Thread>) = threads.iter().partition(|thread| thread.unread > 0);
    let state: String = threads.iter().map(|thread| format!("{} {} ", thread.at, thread.unread)).collect();
    view! {
        <ul class="rows" id="threads" data-live=state>
            {unread.into_iter().chain(read).map(row).collect_view()}
        </ul>
    }
    .into_html()
}

fn new_message(nav: &PlayerNav, form: &FormState, is_first: bool) -> Html {
    let recipients = nav
        .correspondents()
        .map(|seat| form.field(format!("to-{}", seat.0), nav.name_of(seat)).checkbox())
        .collect_view();
    let fields = view! {
        <Hidden name=field::KEY value=form.get(field::KEY) />
        <fieldset id="to">
            <legend>"To"</legend>
            {recipients}
        </fieldset>
        {form
            .field(field::MESSAGE, "Message")
            .hint("Only those whom you tick can ever read it.")
            .required()
            .textarea(3)}
        <Submit label="Send" />
    };
    let is_open = is_first || form.has(field::MESSAGE);
    view! {
        <details class="panel" open=is_open>
            <summary>"New message"</summary>
            <PostForm action=here(to::TURN_MESSAGES)>{fields}</PostForm>
        </details>
    }
    .into_html()
}

fn declarations(nav: &PlayerNav, declarations: &[Declaration], form: &FormState) -> Html {
    let line = |each: &Declaration| {
        let (from, to) = (nav.name_of(each.from), nav.name_of(each.to));
        view! {
            <li>
                <span>{format!("{from} declares {}", each.stance.towards(to))}</span>
                <span class="byline">{time::dateline(each.at)}</span>
            </li>
        }
    };
    let stances =
        Stance::ALL.map(|stance| (stance.key(), stance.key())).into_iter().chain([("none", "nothing: take it back")]);
    let fields = view! {
        <div class="field-grid">
            {form.field(field::STANCE, "Declare").select(stances)}
            {form
                .field(field::TOWARDS, "Towards")
                .select(nav.rivals().map(|seat| (seat.0.to_string(), nav.name_of(seat).to_owned())))}
        </div>
        <Submit label="Declare publicly" />
    };
    view! {
        <section>
            <h2>"Declarations"</h2>
            <p class="muted">"They stand on the roster for all to see, and bind nobody."</p>
            <ul class="rows" id="declarations" data-live=format!("{declarations:?}")>
                {declarations
                    .iter()
                    .filter(|each| each.from == nav.seat || each.to == nav.seat)
                    .map(line)
                    .collect_view()}
            </ul>
            <PostForm action=here(to::TURN_DECLARE) class="panel">
                {fields}
            </PostForm>
        </section>
    }
    .into_html()
}

pub fn diplomacy(nav: &PlayerNav, page: &Diplomacy) -> Page {
    let messages = view! {
        <section>
            <h2>"Messages"</h2>
            {threads(nav, &page.threads)}
            {new_message(nav, &page.form, page.threads.is_empty())}
        </section>
    };
    let Some([waiting, dealings]) = games::draw(|screens| screens.dealings(page)) else {
        return nav.page("Diplomacy", view! { <div class="narrow">{page.form.summary()}{messages}</div> });
    };

    let newest = page.trades.first().map(DatedNotice::key).unwrap_or_default();
    let trades = (!page.trades.is_empty()).then(|| {
        view! {
            <section>
                <h2>"News of your trades"</h2>
                {notice_list(&page.trades)}
            </section>
        }
    });
    let body = view! {
        {page.form.summary()}
        {(!page.latest.is_empty())
            .then(|| {
                view! {
                    <div class="banner good" role="status">
                        {notice_list(&page.latest)}
                    </div>
                }
            })}
        <div class="halves">
            <div>{waiting} {messages}</div>
            <div>
                <div id="latest" data-live=newest>
                    {trades}
                </div>
                {dealings}
                {declarations(nav, &page.declarations, &page.form)}
            </div>
        </div>
    };
    nav.page("Diplomacy", body)
}
