//! Galaxy II's turn page.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    prose::{count, day_name},
};
use galaxy_ii::{View, model::Progress, screen::Step};
use galaxy_islands::galaxy_ii::command::{CommandScreen, Post, Working};
use galaxy_model::{
    forms::FormState,
    routes::{InCampaign, Route, to},
};
use leptos::prelude::*;

use super::{
    answer::answer,
    empire::at_a_glance,
    guide::{guide, result},
};
use crate::{
    campaigns::Standing,
    frame::{Html, frame, here},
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
        (_, _, Progress::Open) => format!("Your turn is open, in the {} phase.", me.today.phase.label()),
        _ if me.owed.is_empty() => "You have not started today’s turn.".to_owned(),
        _ => format!("You have {} to play or give up before today’s.", count(me.owed.len(), "missed turn")),
    }
}

pub fn turn(view: &View, turn: &Turn) -> Html {
    let post = Post { advice: turn.advice.clone(), ..post(to::TURN, &turn.stamp, &turn.form) };
    let command = (!view.me.out && view.winners.is_none()).then(|| {
        let step = turn.step.as_deref().and_then(Step::find).unwrap_or_else(|| Step::first_for(view));
        let earlier = turn.earlier.iter().map(|before| (before.clone(), turn.draft.clone())).collect();
        let start = Working { draft: turn.draft.clone(), step, earlier };
        view! {
            <CommandScreen
                view=view.clone()
                start=start
                saved=turn.saved.clone()
                yesterday=turn.yesterday.clone()
                post=post.clone()
            />
        }
    });
    let practice = result(view).or_else(|| match turn.standing {
        Standing::Practice { .. } if view.incoming.is_empty() => Some(guide(view, post.form_id.clone())),
        _ => None,
    });
    let state = turn.mark.clone();
    view! {
        <p class="day" id="day" data-live=state.clone()>
            {turn.standing.sentence()}
            " "
            <strong>{progress(view)}</strong>
        </p>
        {turn.complaints()}
        {answer(view, &post)}
        {turn.latest_news()}
        <div id="practice-panel" data-live=state.clone()>
            {practice}
        </div>
        {command}
        <div id="glance" data-live=state>
            <h2 class="glance-title" id="empire">
                {format!("Your empire, a {}", view.me.government)}
            </h2>
            {at_a_glance(view)}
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
