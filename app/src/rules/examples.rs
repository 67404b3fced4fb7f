//! A rulebook's examples, as the engine worked them.

use galaxy_engine::game::{Example, ExampleLine};
use galaxy_islands::rule_links::with_rule_links;
use leptos::prelude::*;

use crate::{frame::Html, games, html::IntoHtml};

fn line(line: &ExampleLine) -> Html {
    let outcome = match &line.outcome {
        Ok(told) => view! { <p>{told.join(" ")}</p> }.into_html(),
        Err(refusal) => view! {
            <p>
                <span class="tag refused">"Refused"</span>
                " "
                {with_rule_links("", &refusal.cited())}
            </p>
        }
        .into_html(),
    };
    let input = match &line.empire {
        Some(empire) => view! {
            <p>
                <strong>{empire.clone()}</strong>
                " "
                <code>{line.input.clone()}</code>
            </p>
        }
        .into_html(),
        None => view! {
            <p>
                <em>{line.input.clone()}</em>
            </p>
        }
        .into_html(),
    };
    view! { <li>{input}{outcome}</li> }.into_html()
}

pub(super) fn example(worked: &Example) -> Html {
    let content = match worked {
        Example::Own(example) => games::draw(|screens| screens.example(&**example)).into_html(),
        Example::Play(lines) => view! { <ol>{lines.iter().map(line).collect_view()}</ol> }.into_html(),
    };
    view! {
        <div class="example">
            <p class="kicker">"Worked by the referee"</p>
            {content}
        </div>
    }
    .into_html()
}
