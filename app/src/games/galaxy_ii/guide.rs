//! Beside the chart: where the player stands, what is worth doing, a practice game's goals, and the result.

use galaxy_engine::kit::prose::{count, list};
use galaxy_ii::{
    View,
    screen::{Goal, Tip, goals, standing, tips},
    view::Outgoing,
};
use galaxy_islands::galaxy_ii::command::Post;
use galaxy_model::routes::to;
use leptos::prelude::*;

use crate::{
    campaigns::practice,
    frame::{Html, here, time},
    html::IntoHtml,
};

fn checklist(goals: &[Goal]) -> Html {
    let item = |goal: &Goal| {
        let tag = goal.is_met.then(|| view! { <span class="tag done">"Done"</span> });
        view! { <li>{goal.title}" "{tag}</li> }
    };
    let met = goals.iter().filter(|goal| goal.is_met).count();
    let next = match goals.iter().find(|goal| !goal.is_met) {
        Some(goal) => format!("Next goal: {}. {}", goal.title.to_lowercase(), goal.advice),
        None => "Every goal is met. Now win the war.".to_owned(),
    };
    view! {
        <details class="goals">
            <summary>{format!("Goals: {met} of {}", goals.len())}</summary>
            <ol>{goals.iter().map(item).collect_view()}</ol>
        </details>
        <p>{next}</p>
    }
    .into_html()
}

pub fn guide(view: &View, is_practice: bool, post: &Post) -> Html {
    let tip =
        |Tip { text, link: (label, focus) }| view! { <li>{text}" "{post.link(&focus, "", label.into_html())}</li> };
    let attack = |attack: &Outgoing| {
        view! { <p>{format!("{} is attacking. The defender has until ", attack.force)}{time::moment(attack.deadline)}"."</p> }
    };
    let paper = (is_practice && view.calendar.week > 0).then(|| {
        view! {
            <p>
                <a href=here(to::FRONT)>{format!("Read the news of week {}", view.calendar.week)}</a>
            </p>
        }
    });
    view! {
        <section class="panel guide-panel">
            <h2>"Where you stand"</h2>
            <p>{standing(view)}</p>
            {view.outgoing.iter().map(attack).collect_view()}
            {paper}
            {is_practice.then(|| checklist(&goals(view)))}
            <ul class="tips">{tips(view).into_iter().map(tip).collect_view()}</ul>
        </section>
    }
    .into_html()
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
