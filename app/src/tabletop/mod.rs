//! The table of any tabletop game: whose move it is, the legal moves, the game's own board, and the log.

pub mod cards;
mod moves;
pub(crate) mod pieces;
pub(crate) mod report;
pub(crate) mod taps;
mod waiting;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use galaxy_engine::{
    game::{Report, View},
    kit::fields::Form,
    tabletop::TableView,
};
use galaxy_model::{campaigns::DatedNotice, forms::FormState, routes::to};
use leptos::prelude::*;

use self::{moves::Offers, taps::Taps};
use crate::{
    campaigns::Standing,
    frame::{
        Html, Page,
        forms::FormHtml,
        frame, here,
        notices::notice_list,
        parts::{Empty, PageHead},
    },
    html::IntoHtml,
    turn::player_nav::PlayerNav,
};

/// How many of the latest notices stand above the moves.
const JUST_NOW: usize = 2;

/// A viewer who may give orders, and the hidden fields that tell the server which page they came from.
pub struct Mover {
    pub table_view: Arc<dyn TableView>,
    pub stamp: Vec<(String, String)>,
}

pub struct TablePage {
    /// The player's view, or else a reader's.
    pub table_view: Arc<dyn TableView>,
    pub stamp: Vec<(String, String)>,
    pub host: Option<Mover>,
    /// Newest first.
    pub log: Vec<DatedNotice>,
    /// How many of those the viewer's last order brought.
    pub fresh: usize,
    pub form: FormState,
    /// Each card's picture, for a member.
    pub pictures: Form,
    pub is_practice: bool,
    /// A bot is minding the viewer's seat.
    pub is_minded: bool,
    /// What a reader's stream says for as long as there is no news. None for a page that will never change.
    pub mark: Option<String>,
}

/// Changes whenever `content` does, so that news swaps only the parts of the page that it touches.
fn live_key(content: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// What the viewer's last order brought, or else the latest moves.
fn outcome(page: &TablePage) -> Html {
    match page.fresh {
        0 => {
            let latest = page.log.iter().take(JUST_NOW).rev().map(|each| each.notice.text.as_str());
            let latest = latest.filter(|text| !text.starts_with(galaxy_model::campaigns::SEALED_DICE[0]));
            view! { <p class="just-now">{latest.collect::<Vec<_>>().join(" ")}</p> }.into_html()
        }
        fresh => view! {
            <div class="banner good" role="status" tabindex="0">
                {notice_list(page.log.iter().take(fresh).rev())}
            </div>
        }
        .into_html(),
    }
}

fn log(page: &TablePage, talk: Option<Html>) -> Html {
    let is_seated = page.table_view.who().is_some();
    let is_member = frame().campaign.as_ref().is_some_and(|campaign| campaign.is_member);
    view! {
        <h2>"Moves and table talk"</h2>
        {talk}
        {notice_list(&page.log)}
        <p class="actions">
            <a href=here(if is_seated { to::TURN_LOG } else { to::WIRE })>"The whole log"</a>
            {is_seated.then(|| view! { <a href=here(to::WIRE.anchor("flag"))>"Flag a move"</a> })}
            {is_member.then(|| view! { <a href=here(to::CARDS)>"Look up a card"</a> })}
        </p>
    }
    .into_html()
}

/// The parts stand in the order in which a phone shows them.
fn body(page: &TablePage) -> Html {
    let TablePage { table_view, stamp, host, form, is_practice, .. } = page;
    let player = table_view.who().map(|_| Offers::new(&**table_view, to::TURN, stamp, form));
    let host = host.as_ref().map(|host| Offers::new(&*host.table_view, to::TABLE, &host.stamp, form));
    let taps = Taps::provide(player.as_ref().map_or(&[], |offers| &offers.moves));
    pieces::provide_pictures(page.pictures.clone());
    let Board { focus, main, own, rest } = board(&**table_view);
    let sheets = player.as_ref().map(|offers| offers.sheets(taps.into_sheets()));
    let (state, newest) = (live_key(table_view.to_json()), live_key(page.log.first().map(DatedNotice::key)));
    let is_due = table_view.who().is_some() && table_view.own_clock().is_some();
    let talk = player.as_ref().or(host.as_ref()).and_then(Offers::talk);
    view! {
        {form.summary()}
        <div class="tabletop">
            <div class="on-the-table">
                <div id="outcome" data-live=newest.clone()>
                    {outcome(page)}
                </div>
                <div id="board" data-live=state.clone()>
                    {waiting::owed(&**table_view)}
                    {focus}
                    {main}
                </div>
                <div id="rest" data-live=state.clone()>
                    {rest}
                </div>
            </div>
            <div class="at-hand">
                <section class="panel to-move" aria-label="What is asked">
                    <div id="waiting" data-live=state.clone()>
                        <div class="whose-move" class:due=is_due>
                            {waiting::whose_move(&**table_view, *is_practice)}
                        </div>
                    </div>
                    <div id="minded" data-live=page.is_minded.to_string()>
                        {(page.is_minded && table_view.winners().is_none()).then(waiting::minded)}
                    </div>
                    {player.as_ref().map(|offers| offers.awaited(*is_practice))}
                </section>
                {host.as_ref().map(Offers::awaited_for_host)}
                <div id="own" data-live=state>
                    {own}
                </div>
                {player.as_ref().map(|offers| offers.others(*is_practice))}
                <section class="panel" id="log" data-live=newest>
                    {log(page, talk)}
                </section>
                {host.as_ref().map(Offers::others_for_host)}
            </div>
            {sheets}
        </div>
    }
    .into_html()
}

/// `nav` are those of a player.
pub fn table(nav: Option<&PlayerNav>, page: &TablePage) -> Page {
    match nav {
        Some(nav) => nav.page("Turn", body(page)),
        None => {
            let head = view! {
                <PageHead title="The table" />
                <div
                    id="alerts"
                    data-stream=page.mark.as_ref().map(|_| here(to::TABLE_LIVE))
                    data-mark=page.mark.clone()
                    data-live=""
                ></div>
            };
            Page { is_live: page.mark.is_some(), ..Page::new("The table", (head.into_html(), body(page))) }
        }
    }
}

pub fn before_the_start(standing: &Standing) -> Page {
    let notice = view! {
        <p>{standing.sentence()}</p>
        <Empty text="The table is laid when the game starts." next=("Read the rules", here(to::RULES)) />
    };
    Page::new(
        "The table",
        view! {
            <div class="narrow">
                <PageHead title="The table" />
                {notice}
            </div>
        },
    )
}

pub struct Board {
    /// What the next move is about, such as a card that has just been drawn.
    pub focus: Html,
    /// Where the game is played. It comes first, so it is kept short.
    pub main: Html,
    /// The viewer's own cards.
    pub own: Html,
    /// All else that everyone sees.
    pub rest: Html,
}

/// A game with no board of its own is shown in words.
fn board(table_view: &dyn TableView) -> Board {
    crate::games::draw(|screens| screens.board(table_view)).unwrap_or_else(|| {
        let lines = table_view.in_words().into_iter().map(|line| view! { <p>{line}</p> });
        Board {
            focus: ().into_html(),
            main: pieces::panel("The table", lines.collect_view()),
            own: ().into_html(),
            rest: ().into_html(),
        }
    })
}

/// What every tabletop game gets without drawing it.
pub(crate) struct SharedScreens;

impl crate::games::Screens for SharedScreens {
    fn overview(&self, views: &[Arc<dyn View>]) -> Option<Html> {
        Some(board(&*Arc::clone(views.first()?).into_table()?).main)
    }

    fn position(&self, view: &Arc<dyn View>) -> Option<Html> {
        Some(board(&*Arc::clone(view).into_table()?).own)
    }

    fn report_in_brief(&self, report: &dyn Report) -> Option<Html> {
        report.downcast().map(report::in_brief)
    }

    fn report(&self, report: &dyn Report, _: Option<&dyn Report>) -> Option<[Html; 2]> {
        Some([report::whole(report.downcast()?), ().into_html()])
    }

    fn side_by_week(&self, reports: &[Arc<dyn Report>], seat: usize) -> Option<Html> {
        let reports = <dyn Report>::downcast_all(reports);
        (!reports.is_empty()).then(|| report::by_week(&reports, seat))
    }
}
