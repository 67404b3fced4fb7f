//! Draws the engine's cards. A legal choice is a button; any other says why not.

use galaxy_engine::kit::{prose::list, refusal::Refusal};
use galaxy_ii::{
    data::ForceKind,
    screen::{Card, Choice, Group, Icon},
};
use leptos::prelude::*;

use super::{Post, ScreenState, order_form::order_form};
use crate::{
    galaxy_ii::globe::globe,
    rule_links::{rule_link, with_rule_links},
};

/// Past this many, each card folds to a line, and they can be searched.
const MOST_UNFOLDED: usize = 12;

pub fn reason(book: &str, refusal: &Refusal) -> AnyView {
    let ask = |id| {
        view! {
            <a class="rule-link" href=format!("{}questions?rule={id}", book.trim_end_matches("rules"))>
                "Ask"
            </a>
        }
    };
    (with_rule_links(book, &refusal.message), refusal.rule().map(|id| (" ", rule_link(book, id), " ", ask(id))))
        .into_any()
}

pub(super) fn final_tag() -> AnyView {
    view! {
        <span class="tag final" title="Commits your draft up to here, and cannot be undone">
            "Final"
        </span>
    }
    .into_any()
}

/// `anchor` is where a page without scripts comes back to.
pub fn button(choice: &Choice, anchor: &str, class: &'static str, post: &Post) -> AnyView {
    let commits = choice.commits == Ok(true);
    let note = (!choice.note.is_empty()).then(|| view! { <small>{choice.note.clone()}</small> });
    let action = if commits { post.action.clone() } else { format!("{}#{anchor}", post.action) };
    view! {
        <button
            form=post.form_id.clone()
            formaction=action
            name=if commits { "play" } else { "add" }
            value=choice.lines.clone()
            class=class
        >
            <span>{choice.label.clone()}{commits.then(|| (" ", final_tag()))}</span>
            {note}
        </button>
    }
    .into_any()
}

fn choices(choices: &[Choice], anchor: &str, post: &Post) -> AnyView {
    let buttons: Vec<AnyView> = choices
        .iter()
        .filter(|choice| choice.commits.is_ok())
        .map(|choice| button(choice, anchor, "choice", post))
        .collect();
    // Choices that fail for one reason give it once.
    let mut refused: Vec<(&Refusal, Vec<&str>)> = Vec::new();
    for (choice, refusal) in choices.iter().filter_map(|choice| Some((choice, choice.commits.as_ref().err()?))) {
        match refused.iter_mut().find(|(seen, _)| *seen == refusal) {
            Some((_, labels)) => labels.push(&choice.label),
            None => refused.push((refusal, vec![&choice.label])),
        }
    }
    let why_not = |(refusal, labels): (&Refusal, Vec<&str>)| {
        let what = match labels.len() {
            all if all == choices.len() && all > 1 => String::new(),
            ..=3 => format!("{}: ", list(labels, "and")),
            more => format!("{}, and {} more: ", labels[0], more - 1),
        };
        view! { <p class="why-not">{what}{reason(&post.book, refusal)}</p> }.into_any()
    };
    (buttons, refused.into_iter().map(why_not).collect_view()).into_any()
}

fn group(group: &Group, anchor: &str, id: String, post: &Post) -> AnyView {
    let immediate = group.is_immediate.then(|| Post { action: format!("{}/answer", post.action), ..post.clone() });
    let post = immediate.as_ref().unwrap_or(post);
    let is_refused = post.typed.get("slip") == Some(&id);
    let content = (
        choices(&group.choices, anchor, post),
        group.order_form.as_ref().map(|each| order_form(each, &id, anchor, post)),
    )
        .into_any();
    match group.fold {
        Some(label) => view! {
            <details class="fold" open=is_refused>
                <summary>{label}</summary>
                <div class="choices">{content}</div>
            </details>
        }
        .into_any(),
        None => content,
    }
}

fn icon(icon: Icon) -> AnyView {
    let shape = match icon {
        Icon::Planet(kind) => return globe(kind),
        Icon::Force(ForceKind::Army) => "M16 4l10 4v8c0 6-4 10-10 12C10 26 6 22 6 16V8z",
        Icon::Force(ForceKind::Fleet) => "M16 3l11 25-11-6-11 6z",
        Icon::Building => "M5 28V18a11 11 0 0 1 10-11V3h2v4a11 11 0 0 1 10 11v10h-8v-8h-6v8z",
        Icon::Letter => "M4 7h24L16 17zM4 10l12 10 12-10v15H4z",
    };
    view! {
        <svg class="sign" viewBox="0 0 32 32" aria-hidden="true">
            <path d=shape />
        </svg>
    }
    .into_any()
}

fn card(card: &Card, id: String, is_folded: bool, post: &Post) -> AnyView {
    let done = card.done.iter().map(|done| view! { <span class="tag done">{done.clone()}</span> }).collect_view();
    let head = view! {
        {icon(card.icon)}
        <span class="card-text">
            <strong id=format!("{id}-title")>{card.title.clone()}</strong>
            " "
            {done}
            <span class="muted">{card.facts.clone()}</span>
        </span>
    };
    let groups = |are_folded: bool| {
        let wanted = card.groups.iter().enumerate().filter(|(_, each)| each.fold.is_some() == are_folded);
        wanted.map(|(at, each)| group(each, &id, format!("{id}-{at}"), post)).collect_view()
    };
    let body = view! {
        <div class="choices">{groups(false)}</div>
        <div class="folds">{groups(true)}</div>
    };
    if is_folded {
        let (screen, title) = (use_context::<ScreenState>(), card.title.clone());
        let is_hidden = move || screen.is_some_and(|screen| !screen.is_found(&title));
        let is_open = post.typed.get("slip").is_some_and(|refused| refused.starts_with(&format!("{id}-")));
        return view! {
            <details class="card" id=id tabindex="-1" open=is_open hidden=is_hidden>
                <summary class="card-head">{head}</summary>
                {body}
            </details>
        }
        .into_any();
    }
    view! {
        <div class="card" role="group" aria-labelledby=format!("{id}-title") id=id.clone() tabindex="-1">
            <div class="card-head">{head}</div>
            {body}
        </div>
    }
    .into_any()
}

/// `name` keeps their ids apart from those of other cards on the page.
pub fn cards(cards: &[Card], name: &str, post: &Post) -> AnyView {
    let is_folded = cards.len() > MOST_UNFOLDED;
    let search = is_folded.then(
        || view! { <input type="search" class="find scripted" aria-label="Find by name" placeholder="Find by name" /> },
    );
    let drawn =
        cards.iter().enumerate().map(|(at, each)| card(each, format!("{name}-{at}"), is_folded, post)).collect_view();
    view! {
        {search}
        <div class="card-list">{drawn}</div>
    }
    .into_any()
}
