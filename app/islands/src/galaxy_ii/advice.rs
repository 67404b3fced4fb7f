//! The formation adviser's answer, in an order's form and in the simulator.

use galaxy_engine::draft::{Advice, Suggestion, Way};
use leptos::prelude::*;

pub fn advice(advice: &Advice) -> AnyView {
    let option = |option: &Suggestion| {
        let action = match &option.way {
            Way::Link(href) => view! {
                <a class="button quiet" href=href.clone()>
                    "Fight it"
                </a>
            }
            .into_any(),
            Way::Fields(fields) => {
                let fields = serde_json::to_string(fields).unwrap_or_default();
                view! {
                    <button
                        type="button"
                        class="quiet scripted"
                        data-fields=fields
                        data-drawn=option.is_drawn.then_some("yes")
                    >
                        "Use it"
                    </button>
                }
                .into_any()
            }
        };
        let drawn = (option.is_drawn && advice.options.len() > 1)
            .then(|| (" ", view! { <span class="tag done">"Drawn for you"</span> }));
        view! {
            <li>
                <span>
                    <strong>{option.title.clone()}</strong>
                    {drawn}
                    <br />
                    {option.figures.clone()}
                </span>
                {action}
            </li>
        }
    };
    let note = match advice.options.len() {
        1 => "Column 1 is first. No other formation that was tried does better.",
        _ => {
            "Column 1 is first. Any one formation can be beaten by a rival who expects it, so vary yours by these \
             shares."
        }
    };
    view! {
        <div class="advice">
            <p>{advice.assumption.clone()}</p>
            <ul class="rows">{advice.options.iter().map(option).collect_view()}</ul>
            <p class="hint">{note}</p>
        </div>
    }
    .into_any()
}
