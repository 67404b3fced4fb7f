//! A campaign's front page.

use galaxy_engine::{kit::Moment, registry::AnyReport};
use leptos::prelude::*;

use super::Headline;
use crate::{
    campaigns::Standing,
    frame::{
        Html, Page, Paging,
        emblem::emblem,
        empty, frame, here,
        notices::{DatedNotice, notice_list},
        pager, time,
    },
    galaxy_ii::pages,
};

pub struct Front {
    pub headlines: Vec<Headline>,
    pub paging: Paging,
    pub standing: Standing,
    pub next_report_at: Option<Moment>,
    /// Days off and holidays to come.
    pub breaks: Vec<String>,
    pub latest_report: Option<AnyReport>,
    /// By seat.
    pub empires: Vec<String>,
    pub wire: Vec<DatedNotice>,
}

fn standings(front: &Front) -> Html {
    match &front.latest_report {
        Some(AnyReport::GalaxyII(report)) => view! {
            <section>
                <h2>{format!("Standings, week {}", report.week)}</h2>
                {pages::standings(report)}
                <p><a href=here(&format!("/reports/{}", report.week))>"The full report"</a></p>
            </section>
        }
        .into_any(),
        None if front.empires.is_empty() => ().into_any(),
        None => {
            let empire = |(seat, name): (usize, &String)| {
                view! { <li>{emblem(seat, name)}<a href=here(&format!("/players#empire-{}", seat + 1))>{name.clone()}</a></li> }
            };
            view! { <section><h2>"The empires"</h2><ul class="empire-list">{front.empires.iter().enumerate().map(empire).collect_view()}</ul></section> }.into_any()
        }
    }
}

fn sidebar(front: &Front) -> Html {
    let wire = (!front.wire.is_empty()).then(|| {
        view! { <section><h2>"The wire"</h2>{notice_list(&front.wire)}<p><a href=here("/wire")>"All of the wire"</a></p></section> }
    });
    view! {
        <aside class="sidebar" aria-label="The state of the galaxy">
            <section>
                <h2>{front.standing.label()}</h2>
                <p>{front.standing.sentence()}</p>
                {front.next_report_at.map(|at| view! { <p>"Next report: "{time::moment(at)}"."</p> })}
                {matches!(front.standing, Standing::Finished { .. }).then(|| view! { <p><a href=here("/record")>"Step through the whole game"</a></p> })}
                {front.breaks.iter().map(|text| view! { <p class="muted">{text.clone()}</p> }).collect_view()}
            </section>
            {standings(front)}
            {wire}
        </aside>
    }
    .into_any()
}

pub fn front(front: Front) -> Page {
    let campaign = frame().campaign.clone();
    let sidebar = sidebar(&front);
    let next = campaign.as_ref().map(|campaign| match (campaign.can_write, campaign.can_join) {
        (true, _) => ("Write the first post", here("/newsroom/new")),
        (_, true) => ("Join the campaign", here("/join")),
        _ => ("Read the rules", here("/rules")),
    });
    let is_lead = |at: usize| at == 0 && front.paging.page == 1;
    let stories = match front.headlines.is_empty() {
        true => empty("No news yet. Stories and each Friday’s status report will appear here.", next),
        false => front
            .headlines
            .into_iter()
            .enumerate()
            .map(|(at, post)| post.teaser(if is_lead(at) { "teaser lead" } else { "teaser" }))
            .collect_view()
            .into_any(),
    };
    let body = view! {
        <h1 class="visually-hidden">"News"</h1>
        <div class="with-sidebar"><div class="stories">{stories}{pager(front.paging)}</div>{sidebar}</div>
    };
    Page::new(campaign.map(|campaign| campaign.title).unwrap_or_default(), body)
}
