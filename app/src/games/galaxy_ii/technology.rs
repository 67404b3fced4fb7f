//! The technology tree, with this empire's costs.

use galaxy_engine::kit::lookup::Vocabulary;
use galaxy_ii::{
    View,
    data::{Class, Government, Technology},
    order::Order,
    screen::{Choice, Step, view_at},
};
use galaxy_islands::{
    galaxy_ii::command::{Post, cards},
    rule_links::with_rule_links,
};
use galaxy_model::forms::field;
use leptos::prelude::*;

use crate::{
    frame::{Html, buttons::Hidden},
    html::IntoHtml,
};

fn node(view: &View, technology: Technology, post: &Post) -> Html {
    let me = &view.me;
    let is_next = !me.knows(technology) && technology.previous().is_none_or(|previous| me.knows(previous));
    let (cost, full) = (view.research_cost(technology), view.options.numbers.science(technology));
    let (class, state) = match (me.knows(technology), cost < full) {
        (true, _) => ("known", "Known".to_owned()),
        (false, true) => ("", format!("{cost} science, down from {full}")),
        (false, false) => ("", format!("{cost} science")),
    };
    let needs = technology.needs().map(|unique| {
        match (view.deposits().contains(&unique), me.government == Government::Democracy) {
            (true, _) => view! { <p class="muted">{format!("Needs {unique}, which you have.")}</p> }.into_html(),
            (false, true) => {
                view! { <p class="muted">{format!("A Democracy fits it without {unique}.")}</p> }.into_html()
            }
            (false, false) => {
                view! { <p class="warning">{format!("You lack the {unique} to fit it.")}</p> }.into_html()
            }
        }
    });
    let research = is_next.then(|| {
        let choice =
            Choice::new(view, format!("Research {}", technology.name()), &Order::Research { technology, from: None });
        match &choice.commits {
            Ok(_) => cards::button(&choice, "steps", "choice", post),
            Err(refusal) => view! { <p class="why-not">{cards::reason(&post.book, refusal)}</p> }.into_html(),
        }
    });
    view! {
        <li class=class class:next=is_next>
            <p>
                <strong>{technology.to_string()}</strong>
                " "
                <span class="tag">{state}</span>
            </p>
            <p class="muted">
                {format!(
                    "{}. {} energy to fit.",
                    view.options.numbers.effect(technology),
                    view.options.numbers.energy(technology),
                )}
            </p>
            {needs}
            {research}
        </li>
    }
    .into_html()
}

/// Costs are as the saved draft would leave them.
pub fn technology(view: &View, draft: &str, post: &Post) -> Html {
    let view = &view_at(view, draft, Step::Expansion);
    let branch = |class: Class| {
        let title = match class {
            Class::A => "A: army transport",
            Class::B => "B: army upgrades",
            Class::C => "C: fleet drives",
            Class::D => "D: warships",
        };
        view! {
            <section>
                <h2>{title}</h2>
                <ol class="branch">{class.technologies().map(|each| node(view, each, post)).collect_view()}</ol>
            </section>
        }
    };
    let discount = view.research_discount();
    let lede = format!(
        "You have {} science. Your unique resources take {discount} off every cost (G2-R5). Each class is researched \
         in order (G2-4.6).",
        view.me.stock.science
    );
    view! {
        <p>{with_rule_links(&post.book, &lede)}</p>
        <form method="post" action=post.action.clone() id=post.form_id.clone()>
            {post.hidden_fields()}
            <Hidden name=field::STEP value=Step::Expansion.label() />
        </form>
        <div class="tree">{Class::ALL.map(branch)}</div>
    }
    .into_html()
}
