//! The top of a practice game's turn page, and the result of any game.

use galaxy_engine::kit::prose::{count, list};
use galaxy_ii::{
    View,
    model::Progress,
    screen::{Goal, goals, hints},
};
use galaxy_model::routes::to;
use leptos::prelude::*;

use crate::{
    campaigns::practice,
    frame::{Html, here},
    html::IntoHtml,
};

const ROUTINE: &str = "Commit to tick it off, and collect, grow and explore every day.";
const LAST_ADVICE: &str = "Hold over two thirds of all colonies. The bots will raid you: a planet with no army on it \
                           falls at once, so build barracks and starbases, and keep every force reinforced.";

fn checklist(goals: &[Goal]) -> Html {
    let item = |goal: &Goal| {
        view! {
            <li class:met=goal
                .is_met>{goal.title}" "{goal.is_met.then(|| view! { <span class="tag done">"Done"</span> })}</li>
        }
    };
    let met = goals.iter().filter(|goal| goal.is_met).count();
    view! {
        <details class="goals">
            <summary>{format!("Goals: {met} of {}", goals.len())}</summary>
            <ol>{goals.iter().map(item).collect_view()}</ol>
        </details>
    }
    .into_html()
}

/// `orders` is the id of the draft's form.
pub fn guide(view: &View, orders: String) -> Html {
    let goals = goals(view);
    let next = || match goals.iter().find(|goal| !goal.is_met) {
        Some(goal) => Some((goal.title, vec![format!("{} {ROUTINE}", goal.advice)])),
        None => Some(("Every goal is met. Now win the war", vec![LAST_ADVICE.to_owned()])),
    };
    let has_ended_turn = view.me.today.progress == Progress::Ended;
    (practice::panel(orders, hints(view).or_else(next), has_ended_turn), checklist(&goals)).into_html()
}

/// None while the viewer is still playing.
pub fn result(view: &View) -> Option<Html> {
    let me = &view.me;
    let names = |winners: &[_]| list(winners.iter().map(|seat| view.name_of(*seat)), "and");
    let title = match view.winners.as_deref() {
        Some([]) => "The war ends in a draw".to_owned(),
        Some([only]) if *only == me.seat => "You have won".to_owned(),
        Some(winners) => format!("Victory for {}", names(winners)),
        None if me.out => "Your empire has fallen".to_owned(),
        None => return None,
    };
    let figure = |(label, figure): (String, u64)| {
        view! {
            <div>
                <dt>{label}</dt>
                <dd>{figure}</dd>
            </div>
        }
    };
    let taken = me.captures.iter().filter(|(planet, _)| planet.owner == me.seat).count();
    let war = [("Captured", taken), ("Lost", me.captures.len() - taken)].map(|(label, n)| (label.to_owned(), n as u64));
    let record = view.winners.is_some().then(|| {
        view! {
            <p>
                {format!("It lasted {}.", count(view.calendar.day + 1, "day"))}" "
                <a href=here(to::RECORD)>"Step through it"</a>
            </p>
        }
    });
    let result = view! {
        <section class="panel result">
            <h2>{title}</h2>
            {record}
            <dl>{view.tally().into_iter().take(4).chain(war).map(figure).collect_view()}</dl>
            {practice::play_again()}
        </section>
    };
    Some(result.into_html())
}
