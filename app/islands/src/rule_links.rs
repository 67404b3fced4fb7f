use galaxy_engine::kit::prose::cut_at_rule_ids;
use leptos::prelude::*;

/// `book` is the address of the rulebook.
pub fn rule_link(book: &str, id: &str) -> AnyView {
    view! {
        <a class="rule-link" href=format!("{book}#{id}")>
            {id.to_owned()}
        </a>
    }
    .into_any()
}

/// Plain text in which every rule id is a link.
pub fn with_rule_links(book: &str, text: &str) -> AnyView {
    let piece = |(text, id): (&str, Option<&str>)| {
        ((!text.is_empty()).then(|| text.to_owned()), id.map(|id| rule_link(book, id)))
    };
    cut_at_rule_ids(text).into_iter().map(piece).collect_view().into_any()
}
