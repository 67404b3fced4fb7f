//! A player's screen: the map, their sheet, their last results and their orders.

use galaxy_engine::kit::{Moment, prose::capitalized};
use galaxy_homebrew::{
    board::Board,
    design::Design,
    orders::Order,
    view::View,
    world::{RecordId, World},
};
use galaxy_model::{
    campaigns::DatedNotice,
    forms::{FormState, field},
    routes::to,
    text::segment,
};
use leptos::prelude::*;

use super::{
    map::{Arrow, Marks, map},
    orders::{Offer, Orders},
    public::{phase_line, readiness, script_link, shown_orders},
    records,
};
use crate::{
    frame::{Html, Page, forms::FormHtml, here, notices::notice_list},
    html::IntoHtml,
    tabletop::pieces::panel,
    turn::player_nav::PlayerNav,
};

/// Of the lines that everyone was told. The last are mostly the outcome.
const LAST_NEWS_SHOWN: usize = 5;

pub struct Play<'a> {
    pub view: &'a View,
    pub closes_at: Option<Moment>,
    /// What has been tapped, in order.
    pub picks: Vec<RecordId>,
    /// Newest first.
    pub log: Vec<DatedNotice>,
    /// Names the free text that is saved.
    pub base: String,
    /// What the script offers, if it does.
    pub offered: Option<Vec<Order>>,
    pub form: FormState,
}

/// An arrow for each leg of each order.
pub(crate) fn arrows<'a>(
    board: &Board,
    design: &Design,
    world: &World,
    orders: impl IntoIterator<Item = &'a Order>,
) -> Vec<Arrow> {
    let legs = |order: &Order| {
        let side = board.sides.iter().position(|name| name.as_str() == world.name_of(order.side)).unwrap_or(0);
        order.places(design, world).windows(2).map(|leg| Arrow { from: leg[0], to: leg[1], side }).collect::<Vec<_>>()
    };
    orders.into_iter().flat_map(legs).collect()
}

/// What is known of the record that was tapped last, and what can be done with it.
fn picked(orders: &Orders<'_>, picks: &[RecordId], offers: &[Offer<'_>], link: &dyn Fn(RecordId) -> String) -> Html {
    let view = orders.view;
    let Some(record) = picks.last().and_then(|id| view.world.get(*id)) else {
        let hint = !offers.is_empty() && view.design.map.is_some();
        return hint.then(|| view! { <p class="hint">"Tap a piece or a region to give an order."</p> }).into_html();
    };
    let here_too = view.world.all().filter(|each| each.id != record.id && each.place(&view.design) == Some(record.id));
    let here_too = here_too
        .map(|piece| {
            view! {
                <li>
                    <a href=link(piece.id)>{piece.name.to_string()}</a>
                </li>
            }
        })
        .collect_view();
    let is_unfinished = offers.iter().any(|offer| !offer.next.is_empty()) && view.design.map.is_some();
    let title = picks.iter().map(|id| view.world.name_of(*id)).collect::<Vec<_>>().join(" → ");
    let fold = |offer: &Offer<'_>| {
        view! {
            <details class="spaced" open=offer.next.is_empty() || offers.len() == 1>
                <summary>{capitalized(offer.verb.usage())}</summary>
                {orders.form(offer, "picked")}
            </details>
        }
    };
    view! {
        <section class="panel picked">
            <div class="with-action">
                <h2>{title}</h2>
                <a href=here(to::TURN.anchor("map"))>"Put down"</a>
            </div>
            {is_unfinished.then(|| view! { <p>"Now tap one that is outlined, or choose it below."</p> })}
            {(picks.len() == 1).then(|| records::facts(&view.design, &view.world, record))}
            <ul class="chips">{here_too}</ul>
            {offers.iter().map(fold).collect_view()}
        </section>
    }
    .into_html()
}

pub(crate) fn results(view: &View) -> Html {
    let lines = view.results.lines.iter().map(|line| view! { <li>{line.clone()}</li> }).collect_view();
    let latest = view.latest.as_ref().map(|report| {
        let news = report.news.iter().map(|line| view! { <li>{line.clone()}</li> });
        let skipped = report.news.len().saturating_sub(LAST_NEWS_SHOWN);
        view! {
            <ul class="results">
                {(skipped > 0).then(|| view! { <li>"…"</li> })}{news.skip(skipped).collect_view()}
            </ul>
            <p>
                <a href=here(to::REPORT.with(report.number))>"What everyone was told"</a>
            </p>
        }
    });
    let quiet =
        view.results.lines.is_empty().then(|| view! { <p class="muted">"There was nothing for you alone."</p> });
    let content = view! {
        <ul class="results">{lines}</ul>
        {quiet}
        {latest}
    };
    (!view.results.title.is_empty())
        .then(|| panel(format!("Your results: {}", view.results.title), content))
        .into_html()
}

pub fn play(nav: &PlayerNav, page: &Play<'_>) -> Page {
    let Play { view, picks, form, .. } = page;
    let Some(judge) = view.judge() else { return nav.page("Turn", ()) };
    let orders = Orders { view, judge: judge.offering(page.offered.as_deref()), form, base: &page.base };
    let offers = orders.offers(picks);
    let lit: std::collections::HashSet<RecordId> =
        offers.iter().filter(|_| !picks.is_empty()).flat_map(|it| it.next.clone()).collect();
    let link = |id: RecordId| {
        let earlier = picks.iter().filter(|_| lit.contains(&id));
        here(
            to::TURN
                .query("pick", earlier.chain([&id]).map(ToString::to_string).collect::<Vec<_>>().join("-"))
                .anchor("map"),
        )
    };
    let picked = picked(&orders, picks, &offers, &link);
    let board = match view.board().filter(|board| !board.regions.is_empty()) {
        Some(board) => {
            let arrows = arrows(&board, &view.design, &view.world, view.slate.orders.iter().chain(&view.shown));
            map(&board, &Marks { link: Some(&link), picked: picks, lit: lit.clone(), arrows }, picked)
        }
        None => picked,
    };
    let is_in = view.winners.is_none() && view.seat.is_some_and(|seat| !view.players[seat.index()].is_out);
    let why_not = view.open_turn().err().map(|why| view! { <p>{why.message}</p> });
    let live = |id: &'static str, content: Html| {
        view! {
            <div id=id data-live=nav.mark.clone()>
                {content}
            </div>
        }
    };
    let holdings = records::holdings(view, Some(&link));
    let rule = Some(form.get(field::RULE)).filter(|rule| !rule.is_empty() && !form.is_valid()).map(|rule| {
        view! {
            <p>
                <a href=here(to::RULES.anchor(segment(rule)))>"Read the rule that refuses it"</a>
            </p>
        }
    });
    let body = view! {
        {form.summary()}
        {rule}
        {live("phase", phase_line(view, page.closes_at))}
        <div class="play" class:mapless=view.design.map.is_none()>
            {live("map", board)}
            <div>
                {live("sheet", (records::sheet(view), results(view)).into_html())} <section class="panel" id="given">
                    <h2>"Your orders"</h2>
                    {live("slate", (why_not, orders.list(), orders.by_verb()).into_html())}
                    <div
                        id="writing"
                        data-live=format!("{:?} {}", view.open_turn().ok().map(|it| it.serial), page.base)
                        data-keeps-text
                    >
                        {is_in.then(|| orders.writing())}
                    </div>
                    {live(
                        "ready",
                        view! {
                            <div class="actions spaced">{orders.ready_button()}</div>
                            {is_in.then(|| orders.others())}
                        }
                            .into_html(),
                    )}
                </section>
            </div>
        </div>
        {live(
            "known",
            view! {
                <div class="halves">
                    <section>
                        <h2>"What you know"</h2>
                        <div class="spaced">{holdings}</div>
                        {records::everything(view, Some(&link), view.design.map.is_none())}
                    </section>
                    <div>
                        {readiness(view)} {shown_orders(view)} <section id="log">
                            <h2>"Your log"</h2>
                            {notice_list(&page.log)}
                            <p>
                                <a href=here(to::TURN_LOG)>"All of your log"</a>
                                " · "
                                <a href=here(to::ROLLS)>"Rolls"</a>
                                {script_link(view)}
                            </p>
                        </section>
                    </div>
                </div>
            }
                .into_html(),
        )}
    };
    nav.page("Turn", body)
}
