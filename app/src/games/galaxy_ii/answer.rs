//! The answer to an attack: fight, or withdraw.

use galaxy_engine::kit::prose::{count, with_article};
use galaxy_ii::{View, screen::defence};
use galaxy_islands::{
    galaxy_ii::command::{Post, cards::cards},
    rule_links::with_rule_links,
};
use galaxy_model::routes::to;
use leptos::prelude::*;

use crate::{
    frame::{Html, here, keeps_its_own_days, time},
    html::IntoHtml,
};

/// The region is there even when it is empty, so that an attack can arrive without a reload.
pub fn answer(view: &View, post: &Post) -> Html {
    let attack = view.incoming.first();
    let panel = attack.map(|attack| {
        let mut post = Post { action: here(to::TURN_ANSWER), ..post.clone() };
        post.hidden.push(("attack".to_owned(), attack.key()));
        let (force, empire) = (&attack.force.name, view.name_of(attack.force.owner));
        let attacker = format!(
            "{force}, {} {} of {empire}, attacks {}.",
            with_article(attack.experience),
            attack.kind,
            attack.planet.name
        );
        let later = (view.incoming.len() > 1)
            .then(|| view! { <p>{format!("After this one: {}.", count(view.incoming.len() - 1, "more attack"))}</p> });
        let deadline = match view.calendar.paused {
            _ if keeps_its_own_days() => "The bots wait for your answer.".into_html(),
            true => view! { "The clock is stopped while the game is paused. When it runs out," }.into_html(),
            false => view! {
                "Answer by "
                <strong>{time::moment(attack.deadline)}</strong>
                ". After that"
            }
            .into_html(),
        };
        let consequence = match keeps_its_own_days() {
            true => " So do your other orders (G2-R11).",
            false => {
                " your largest force there follows its standing order. Until then your other orders wait (G2-R11)."
            }
        };
        view! {
            <section class="panel alarm">
                <h2>"You are under attack"</h2>
                <p class="lede">{attacker}</p>
                <p>
                    {deadline}{with_rule_links(&post.book, consequence)}" "<a href=here(to::SIMULATOR) target="_blank">
                        "Try formations in the simulator"
                    </a>
                </p>
                {later}
                {cards(&defence(view, attack), "answer", &post)}
            </section>
        }
    });
    let state = attack
        .map(|attack| format!("{} {} {} {}", attack.key(), attack.deadline, view.incoming.len(), view.calendar.paused));
    view! {
        <div id="answer" data-live=state.unwrap_or_default()>
            {panel}
        </div>
    }
    .into_html()
}
