//! Galaxy II's turn page.

use galaxy_engine::kit::prose::{count, day_name};
use galaxy_ii::{
    View,
    model::Progress,
    screen::{Focus, Spot},
};
use galaxy_islands::galaxy_ii::command::{CommandScreen, Given, Post, Working};
use galaxy_model::{
    forms::{FormState, field},
    routes::{InCampaign, Route, to},
};
use leptos::prelude::*;

use super::{
    answer::answer,
    empire::at_a_glance,
    guide::{guide, result},
    hearsay::hearsay,
};
use crate::{
    campaigns::Standing,
    frame::{Html, emblem::colour, frame, here},
    html::IntoHtml,
    turn::Turn,
};

fn progress(view: &View) -> String {
    let me = &view.me;
    match (&me.catching_up, &me.held, me.today.progress) {
        _ if me.out => "Your empire is out of the game.".to_owned(),
        _ if view.winners.is_some() => String::new(),
        _ if view.calendar.paused => "Today you can only answer attacks.".to_owned(),
        (_, Some(held), _) => {
            format!("Your draft will run as the turn of {} once the attack is settled.", day_name(held.day.date))
        }
        (Some(late), _, _) => format!("You are playing the missed turn of {}.", day_name(late.day.date)),
        (_, _, Progress::Ended) => "You have ended today’s turn.".to_owned(),
        (_, _, Progress::Open) => "Your turn is open.".to_owned(),
        _ if me.owed.is_empty() => "You have not started today’s turn.".to_owned(),
        _ => format!("You have {} to play or give up before today’s.", count(me.owed.len(), "missed turn")),
    }
}

/// The light around each empire's planets, which the chart refers to.
fn glows(view: &View) -> Html {
    let glow = |seat: usize| {
        view! {
            <radialGradient id=format!("glow-{seat}") class=colour(seat)>
                <stop offset="0" />
                <stop offset="1" />
            </radialGradient>
        }
    };
    view! {
        <svg class="glows" aria-hidden="true" id="glows" data-live=view.roster.len()>
            {(0..view.roster.len()).map(glow).collect_view()}
        </svg>
    }
    .into_html()
}

fn command(view: &View, turn: &Turn, post: &Post) -> Html {
    let mut spot = Spot::read(turn.step.as_deref().unwrap_or_default());
    if turn.form.errors.iter().any(|(key, _)| key == field::ORDERS.name()) {
        spot.focus = Focus::Orders;
    }
    let earlier = turn.earlier.iter().map(|before| (before.clone(), turn.draft.clone())).collect();
    let start = Working { draft: turn.draft.clone(), earlier };
    let given = Given {
        view: view.clone(),
        yesterday: turn.yesterday.clone(),
        hearsay: hearsay(view, turn),
        end_day: matches!(turn.standing, Standing::Practice { .. }).then(|| here(to::TURN_END_DAY)),
        post: post.clone(),
    };
    view! {
        {glows(view)}
        <CommandScreen given start spot=spot.to_string() saved=turn.saved.clone() />
    }
    .into_html()
}

pub fn turn(view: &View, turn: &Turn) -> Html {
    let post = Post { advice: turn.advice.clone(), ..post(to::TURN, &turn.stamp, &turn.form) };
    let result = result(view);
    let command = result.is_none().then(|| command(view, turn, &post));
    let beside = match result {
        Some(result) => (result, at_a_glance(view)).into_html(),
        None => guide(view, matches!(turn.standing, Standing::Practice { .. }), &post),
    };
    let news = turn.latest.iter().filter(|each| !turn.just_committed && !each.is_routine()).count();
    let news = (news > 0).then(|| (" ", view! { <a href="#latest">{format!("News ({news})")}</a> }));
    view! {
        <div class="turn">
            <p class="day" id="day" data-live=turn.mark.clone()>
                {turn.standing.sentence()}
                " "
                <strong>{progress(view)}</strong>
                {news}
            </p>
            <div class="interruptions">{turn.complaints()} {answer(view, &post)}</div>
            {turn.latest_news()}
            {command}
            <div id="guide" data-live=turn.mark.clone()>
                {beside}
            </div>
        </div>
    }
    .into_html()
}

/// Where a page's orders are sent, and with what.
pub(super) fn post(path: Route<InCampaign>, stamp: &[(String, String)], form: &FormState) -> Post {
    let hidden = [("csrf".to_owned(), frame().csrf.clone())].into_iter().chain(stamp.iter().cloned()).collect();
    let mut typed = form.values.clone();
    typed.retain(|key, _| key == "slip" || key.starts_with('w') || key.starts_with("enemy-"));
    Post { action: here(path), form_id: "orders-form".to_owned(), hidden, book: here(to::RULES), typed, advice: None }
}
