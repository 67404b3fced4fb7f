//! The table of any tabletop game: whose move it is, the legal moves, the game's own board, and the log.

pub mod cards;
mod moves;
pub(crate) mod pieces;
pub(crate) mod report;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use galaxy_engine::{
    game::{Report, View},
    kit::prose::{capitalized, list},
    tabletop::{Clock, TableView},
};
use galaxy_model::{campaigns::DatedNotice, forms::FormState, routes::to};
use leptos::prelude::*;

use self::moves::Offers;
use crate::{
    campaigns::Standing,
    frame::{
        Html, Page,
        forms::FormHtml,
        frame, here,
        notices::notice_list,
        parts::{Empty, PageHead},
        time,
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
}

/// Changes whenever `content` does, so that news swaps only the parts of the page that it touches.
fn live_key(content: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn waiting(table_view: &dyn TableView) -> Html {
    let (company, is_seated) = (table_view.company(), table_view.who().is_some());
    if let Some(winners) = table_view.winners() {
        let (summary, names) =
            (table_view.standing().summary, list(winners.iter().map(|seat| company.name(*seat)), "and"));
        let result = match winners {
            [] => "Nobody wins.".to_owned(),
            _ if summary.contains(&names) => String::new(),
            _ => format!("It was won by {names}."),
        };
        return view! {
            <h2>"The game is over"</h2>
            <p>
                {summary.trim_start_matches("The game is over. ").to_owned()}" "{result}" "
                <a href=here(to::RECORD)>"Step through it"</a>
            </p>
        }
        .into_html();
    }
    let name = |clock: &Clock| {
        if is_seated && clock.wait.who == table_view.who() { "You".to_owned() } else { company.name(clock.wait.who) }
    };
    let line = |alike: &[Clock]| {
        let names = alike.iter().enumerate().map(|(at, clock)| {
            let joint = if at == 0 {
                ""
            } else if at + 1 == alike.len() {
                " and "
            } else {
                ", "
            };
            view! {
                {joint}
                <strong>{name(clock)}</strong>
            }
        });
        let due = (!table_view.is_paused())
            .then(|| view! { <span class="byline">"Due "{time::moment(alike[0].deadline)}</span> });
        view! { <li>{names.collect_view()}{format!(" must {}. ", alike[0].wait.what)}{due}</li> }
    };
    let mut clocks = table_view.clocks().to_vec();
    clocks.sort_by_key(|clock| clock.wait.who != table_view.who());
    let lines =
        clocks.chunk_by(|a, b| (&a.wait.what, a.deadline) == (&b.wait.what, b.deadline)).map(line).collect_view();
    let title = match table_view.own_clock().filter(|_| is_seated) {
        _ if table_view.is_paused() => "The game is paused".to_owned(),
        Some(_) => "It is your move".to_owned(),
        None => capitalized(table_view.waiting_for()),
    };
    let votes = (!company.votes.is_empty()).then(|| {
        let voters = list(company.votes.iter().map(|seat| company.name(*seat)), "and");
        view! { <p class="hint">{format!("Voting to call the game off: {voters}.")}</p> }
    });
    let proposal = company.proposal.as_ref().map(|(who, order)| {
        view! {
            <p class="caution">
                {format!(
                    "{} has declared “{order}”. That would end the game, so it waits for another player to second it.",
                    company.name(*who),
                )}
            </p>
        }
    });
    view! {
        <p class="kicker">{table_view.stage()}</p>
        <h2>{title}</h2>
        <ul>{lines}</ul>
        {proposal}
        {votes}
    }
    .into_html()
}

fn body(page: &TablePage) -> Html {
    let TablePage { table_view, stamp, host, log, fresh, form } = page;
    let Board { focus, own, common } = board(&**table_view);
    let state = live_key(table_view.to_json());
    let player = table_view.who().map(|_| Offers::new(&**table_view, to::TURN, stamp, form));
    let host = host.as_ref().map(|host| Offers::new(&*host.table_view, to::TABLE, &host.stamp, form));
    let outcome = match fresh {
        0 => {
            let latest: Vec<&str> = log.iter().take(JUST_NOW).rev().map(|each| each.notice.text.as_str()).collect();
            view! { <p class="just-now">{latest.join(" ")}</p> }.into_html()
        }
        _ => view! {
            <div class="banner good" role="status">
                {notice_list(log.iter().take(*fresh).rev())}
            </div>
        }
        .into_html(),
    };
    let is_due = table_view.who().is_some() && table_view.own_clock().is_some();
    let newest = live_key(log.first().map(DatedNotice::key));
    let whole_log = here(if table_view.who().is_some() { to::TURN_LOG } else { to::WIRE });
    view! {
        {form.summary()}
        <div class="tabletop">
            <div class="at-hand">
                <div id="outcome" data-live=newest.clone()>
                    {outcome}
                </div>
                <div class="panel to-move">
                    <div id="waiting" data-live=state.clone()>
                        <div class="whose-move" class:due=is_due>
                            {waiting(&**table_view)}
                        </div>
                    </div>
                    {player.as_ref().map(Offers::awaited)}
                </div>
                {host.as_ref().map(Offers::awaited_for_host)}
                <nav class="on-this-page" aria-label="On this page">
                    <a href="#board">"The board"</a>
                    <a href="#log">"The latest moves"</a>
                </nav>
                <div id="own" data-live=state.clone()>
                    {focus}
                    {own}
                </div>
                {player.as_ref().map(Offers::others)}
            </div>
            <div id="board" data-live=state>
                {common}
            </div>
            <div class="at-hand">
                {host.as_ref().map(Offers::others_for_host)} <section class="panel" id="log" data-live=newest>
                    <h2>"The latest moves"</h2>
                    {notice_list(log)}
                    <p class="actions">
                        <a href=whole_log>"The whole log"</a>
                        {table_view.who().map(|_| view! { <a href=here(to::WIRE)>"Dispute a move"</a> })}
                        {frame()
                            .campaign
                            .as_ref()
                            .filter(|campaign| campaign.is_member)
                            .map(|_| view! { <a href=here(to::CARDS)>"Look up a card"</a> })}
                    </p>
                </section>
            </div>
        </div>
    }
    .into_html()
}

/// `nav` are those of a player.
pub fn table(nav: Option<&PlayerNav>, page: &TablePage) -> Page {
    match nav {
        Some(nav) => nav.page("Turn", body(page)),
        None => Page::new(
            "The table",
            (view! { <PageHead title="The table" lede="All that lies face up." /> }.into_html(), body(page)),
        ),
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
    /// What the next move is about, such as a card that has just been drawn. Everyone sees it.
    pub focus: Html,
    /// The viewer's own cards.
    pub own: Html,
    /// What everyone sees.
    pub common: Html,
}

/// A game with no board of its own is shown in words.
fn board(table_view: &dyn TableView) -> Board {
    crate::games::draw(|screens| screens.board(table_view)).unwrap_or_else(|| {
        let lines = table_view.in_words().into_iter().map(|line| view! { <p>{line}</p> });
        Board { focus: ().into_html(), own: ().into_html(), common: pieces::panel("The table", lines.collect_view()) }
    })
}

/// What every tabletop game gets without drawing it.
pub(crate) struct SharedScreens;

impl crate::games::Screens for SharedScreens {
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
