//! Draws the engine's cards. A legal choice is a button; any other says why not.

use galaxy_engine::kit::{prose::list, refusal::Refusal};
use galaxy_ii::{
    data::ForceKind,
    screen::{Card, Choice, Group, Icon},
};
use leptos::prelude::*;

use super::{Button, Post, ScreenState, order_form::order_form, paragraph};
use crate::{
    colours::colour,
    galaxy_ii::globe::globe,
    rule_links::{rule_link, with_rule_links},
};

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

fn choices(choices: &[Choice], post: &Post) -> AnyView {
    let buttons: Vec<AnyView> = choices
        .iter()
        .filter(|choice| choice.commits.is_ok())
        .map(|choice| Button::giving(choice).draw(post))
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
        paragraph("why-not", (what, reason(&post.book, refusal)).into_any())
    };
    (buttons, refused.into_iter().map(why_not).collect_view()).into_any()
}

fn group(group: &Group, id: String, post: &Post) -> AnyView {
    let immediate = group.is_immediate.then(|| Post { action: format!("{}/answer", post.action), ..post.clone() });
    let post = immediate.as_ref().unwrap_or(post);
    let is_refused = post.typed.get("slip") == Some(&id);
    let content =
        (choices(&group.choices, post), group.order_form.as_ref().map(|each| order_form(each, &id, post))).into_any();
    match group.fold.clone() {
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

/// In a box of 32 by 32.
pub(super) fn shape_of(kind: ForceKind) -> &'static str {
    match kind {
        ForceKind::Army => "M16 4l10 4v8c0 6-4 10-10 12C10 26 6 22 6 16V8z",
        ForceKind::Fleet => "M16 3l11 25-11-6-11 6z",
    }
}

fn icon(icon: Icon) -> AnyView {
    let shape = match icon {
        Icon::Planet(kind) => return globe(kind),
        Icon::Force(kind) => shape_of(kind),
        Icon::Empire(_) => "M16 3l3.5 9.5L29 16l-9.5 3.5L16 29l-3.5-9.5L3 16l9.5-3.5z",
        Icon::Building => "M5 28V18a11 11 0 0 1 10-11V3h2v4a11 11 0 0 1 10 11v10h-8v-8h-6v8z",
        Icon::Letter => "M4 7h24L16 17zM4 10l12 10 12-10v15H4z",
    };
    let class =
        if let Icon::Empire(seat) = icon { format!("sign {}", colour(seat.index())) } else { "sign".to_owned() };
    view! {
        <svg class=class viewBox="0 0 32 32" aria-hidden="true">
            <path d=shape />
        </svg>
    }
    .into_any()
}

/// Its picture, name and facts.
pub fn head(card: &Card) -> AnyView {
    let span = |class: &'static str, text: &String| view! { <span class=class>{text.clone()}</span> };
    view! {
        {icon(card.icon)}
        <span class="card-text">
            <strong>{card.title.clone()}</strong>
            " "
            {card.done.iter().map(|done| span("tag done", done)).collect_view()}
            {span("muted", &card.facts)}
            {card.warnings.iter().map(|warning| span("warning", warning)).collect_view()}
        </span>
    }
    .into_any()
}

fn card(card: &Card, id: String, post: &Post) -> AnyView {
    if let Some(focus) = &card.opens {
        let (screen, title) = (use_context::<ScreenState>(), card.title.clone());
        let is_hidden = move || screen.is_some_and(|screen| !screen.is_found(&title));
        return view! { <div hidden=is_hidden>{post.link(focus, "card card-head", head(card))}</div> }.into_any();
    }
    let groups = |are_folded: bool| {
        let wanted = card.groups.iter().enumerate().filter(|(_, each)| each.fold.is_some() == are_folded);
        wanted.map(|(at, each)| group(each, format!("{id}-{at}"), post)).collect_view()
    };
    let links = card.links.iter().map(|(label, focus)| post.link(focus, "", label.clone().into_any())).collect_view();
    let part = |class: &'static str, content: AnyView| view! { <div class=class>{content}</div> };
    view! {
        <div class="card" role="group" aria-label=card.title.clone() tabindex="-1">
            {part("card-head", head(card))}
            {part("related", links.into_any())}
            {part("choices", groups(false).into_any())}
            {part("folds", groups(true).into_any())}
        </div>
    }
    .into_any()
}

/// `name` tells their order forms from those of other cards on the page.
pub fn cards(cards: &[Card], name: &str, post: &Post) -> AnyView {
    cards.iter().enumerate().map(|(at, each)| card(each, format!("{name}-{at}"), post)).collect_view().into_any()
}
