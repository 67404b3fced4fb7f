//! The technology tree, with this empire's costs.

use galaxy_engine::kit::prose::with_article;
use galaxy_ii::{
    View,
    data::{Class, Listed, Technology},
    model::Phase,
    order::Order,
    screen::{Choice, Outlook},
};
use galaxy_islands::{
    galaxy_ii::command::{Button, Post, cards},
    rule_links::with_rule_links,
};
use leptos::prelude::*;

use crate::{frame::Html, html::IntoHtml};

fn node(view: &View, technology: Technology, post: &Post) -> Html {
    let me = &view.me;
    let (is_next, row) =
        (view.next_in(technology.class()) == Some(technology), view.options.numbers.technology(technology));
    let (cost, full) = (view.research_cost(technology), row.science);
    let (class, state) = match (me.knows(technology), cost < full) {
        (true, _) => ("known", "Known".to_owned()),
        (false, true) => ("", format!("{cost} science, down from {full}")),
        (false, false) => ("", format!("{cost} science")),
    };
    let needs = row.needs.map(|unique| match (view.deposits().contains(&unique), view.regime().needs_no_uniques) {
        (true, _) => view! { <p class="muted">{format!("Needs {unique}, which you have.")}</p> }.into_html(),
        (false, true) => {
            view! { <p class="muted">{format!("As {}, you fit it without {unique}.", with_article(me.government))}</p> }
                .into_html()
        }
        (false, false) => view! { <p class="warning">{format!("You lack the {unique} to fit it.")}</p> }.into_html(),
    });
    let research = is_next.then(|| {
        let choice =
            Choice::new(view, format!("Research {}", technology.label()), &Order::Research { technology, from: None });
        match &choice.commits {
            Ok(_) => Button::giving(&choice).draw(post),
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
            <p class="muted">{format!("{}. {} energy to fit.", view.options.numbers.effect(technology), row.energy)}</p>
            {needs}
            {research}
        </li>
    }
    .into_html()
}

/// Costs are as the saved draft would leave them.
pub fn technology(view: &View, draft: &str, post: &Post) -> Html {
    let outlook = Outlook::of(view, draft);
    let view = outlook.during(Phase::Expansion);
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
                <ol class="branch">
                    {view.rows().technologies(class).map(|each| node(view, each, post)).collect_view()}
                </ol>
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
        </form>
        <div class="tree">{Class::ALL.map(branch)}</div>
    }
    .into_html()
}
