//! Galaxy II's turn page.

use galaxy_engine::{
    galaxy_ii::{View, data::Resource, model::Progress},
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, count},
    },
};
use leptos::prelude::*;

use super::{answer::answer, empire::at_a_glance, live_check::LiveCheck};
use crate::{
    frame::{
        Html,
        emblem::{colour, emblem},
        here, time,
    },
    turn::Turn,
};

fn progress(view: &View) -> String {
    let me = &view.me;
    match (&me.catching_up, &me.held, me.today.progress) {
        _ if me.out => "Your empire is out of the game.".to_owned(),
        _ if view.winners.is_some() => String::new(),
        _ if view.calendar.paused => "Today you can only answer attacks.".to_owned(),
        (_, Some(held), _) => {
            format!("Your draft will run as the turn of {} once the attack is settled.", time::day_name(held.day.date))
        }
        (Some(late), _, _) => format!("You are playing the missed turn of {}.", time::day_name(late.day.date)),
        (_, _, Progress::Ended) => "You have ended today’s turn.".to_owned(),
        (_, _, Progress::Open) => format!("Your turn is open, in the {} phase.", me.today.phase.label()),
        _ if me.owed.is_empty() => "You have not started today’s turn.".to_owned(),
        _ => format!("You have {} to play or give up before today’s.", count(me.owed.len(), "missed turn")),
    }
}

pub fn turn(view: &View, turn: &Turn) -> Html {
    let me = &view.me;
    let seat = me.seat.index();
    let stock = Resource::ALL.iter().map(|&resource| {
        view! { <div class=resource.label()><dt>{capitalized(resource)}</dt><dd>{me.stock.of(resource)}</dd></div> }
    });
    let draft = (!me.out && view.winners.is_none()).then(|| {
        let home = me.planets.first().map(|planet| planet.name.typed()).unwrap_or_default();
        let check = view! { <LiveCheck view=view.clone() draft=turn.draft.clone() book=here("/rules") /> };
        turn.draft_form(format!("collect 3 food, 2 minerals from {home}\nexplore\ngrow {home}\nend"), check.into_any())
    });
    view! {
        <header class=format!("turn-head {}", colour(seat))>
            <div class="with-emblem">
                {emblem(seat, me.name.as_str())}
                <div><h1>{me.name.to_string()}</h1><p class="muted">{me.government.label()}" · "<a href="#empire">"Your empire"</a>" · "<a href=here("/turn/log")>"Log"</a></p></div>
            </div>
            <dl class="stock">{stock.collect_view()}</dl>
            <p class="day">{turn.standing.sentence()}" "<strong>{progress(view)}</strong></p>
        </header>
        {turn.form.summary()}
        <div class="turn">
            <div>{answer(view, &turn.form, turn.revision)}{turn.latest_news()}{draft}</div>
            {at_a_glance(view)}
        </div>
    }
    .into_any()
}
