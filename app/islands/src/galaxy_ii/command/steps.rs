//! The bar of totals and steps, and the step in view.

use galaxy_engine::{
    draft::{self, Verdict},
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, count},
    },
};
use galaxy_ii::{
    View,
    data::Resource,
    model::Progress,
    screen::{Screen, Step, Unused, screen, uncollected, unused},
};
use leptos::prelude::*;

use super::{Post, Working, cards};

fn title(step: Step) -> &'static str {
    match step {
        Step::Inbox => "Messages and battles",
        Step::Economy => "Collect or build",
        Step::Expansion => "Expansion",
        Step::Military => "Military",
        Step::Review => "Review",
    }
}

fn tab_label(step: Step) -> &'static str {
    match step {
        Step::Inbox => "Inbox",
        Step::Economy => "Collect",
        Step::Expansion => "Expand",
        Step::Military => "Forces",
        Step::Review => "Review",
    }
}

fn go(post: &Post, step: Step, label: String, class: &'static str, is_current: bool) -> AnyView {
    view! {
        <button
            form=post.form_id.clone()
            formaction=format!("{}#steps", post.action)
            name="go"
            value=step.label()
            class=class
            aria-current=is_current.then_some("step")
        >
            {label}
        </button>
    }
    .into_any()
}

pub(super) fn bar(view: &View, working: &Working, _: &[String], post: &Post) -> AnyView {
    let mut after = view.clone();
    after.rehearse(&draft::lines(&working.draft), 1).take(draft::MAX_DRAFT_LINES).for_each(drop);
    let total = |&resource: &Resource| {
        let (now, then) = (view.me.stock.of(resource), after.me.stock.of(resource));
        let figure = if now == then { now.to_string() } else { format!("{now} → {then}") };
        view! {
            <div class=if now == then { "" } else { "changed" }>
                <dt>{capitalized(resource)}</dt>
                <dd>{figure}</dd>
            </div>
        }
        .into_any()
    };
    let tab = |&step: &Step| go(post, step, tab_label(step).to_owned(), "", step == working.step);
    view! {
        <div class="command-bar" id="steps">
            <dl class="stock" aria-label="Resources now, and after your draft">
                {Resource::ALL.iter().map(total).collect_view()}
            </dl>
            <nav class="steps" aria-label="Steps of the turn">
                {Step::ALL.iter().map(tab).collect_view()}
            </nav>
        </div>
    }
    .into_any()
}

fn note(class: &'static str, text: impl IntoAny) -> AnyView {
    view! { <p class=class>{text.into_any()}</p> }.into_any()
}

pub(super) fn step(view: &View, working: &Working, yesterday: &[String], post: &Post) -> AnyView {
    let step = working.step;
    let heading = view! {
        <h2 id="step-title" tabindex="-1">
            {title(step)}
        </h2>
    };
    if let Err(refusal) = draft::check_size(&working.draft) {
        return (heading, note("error", refusal.message)).into_any();
    }
    let following = Step::ALL.iter().copied().find(|&each| each > step);
    let next = |class| following.map(|next| go(post, next, format!("Next: {}", title(next)), class, false));
    let Screen { shortcuts, cards, barred } = screen(view, &working.draft, step, yesterday);
    let is_late = barred.is_none() && matches!(step, Step::Expansion | Step::Military);
    let warning = is_late
        .then(|| uncollected(view, &working.draft))
        .flatten()
        .map(|text| note("caution", format!("{text} A final order here closes that phase, so collect first.")));
    let content = match (step, barred) {
        (Step::Review, _) => review(view, &working.draft, post),
        (_, Some(refusal)) => note("barred", cards::reason(&post.book, &refusal)),
        (Step::Inbox, None) if cards.is_empty() && view.incoming.is_empty() => {
            note("barred", "Nothing here waits for you.")
        }
        (_, None) => cards::cards(&cards, step.label(), post),
    };
    // On a phone the draft's own Undo is below every card.
    let take_back = working.earlier.last().map(|(earlier, _)| {
        view! {
            <button
                form=post.form_id.clone()
                formaction=format!("{}#steps", post.action)
                name="undo"
                value=earlier.clone()
                class="link"
            >
                "Take that back"
            </button>
        }
    });
    let shortcuts = shortcuts.iter().map(|choice| cards::button(choice, "steps", "shortcut", post)).collect_view();
    view! {
        {heading}
        {warning}
        <div class="shortcuts">{shortcuts}{next("next")}{take_back}</div>
        {content}
        {(cards.len() > 3).then(|| next("next again"))}
    }
    .into_any()
}

fn review(view: &View, text: &str, post: &Post) -> AnyView {
    if view.me.turn().progress == Progress::Ended || view.calendar.paused || !view.incoming.is_empty() {
        return note("barred", "There is no turn to end just now.");
    }
    let lines: Vec<_> = view.clone().rehearse(&draft::lines(text), 1).collect();
    let refused = lines.iter().find_map(|line| match &line.verdict {
        Verdict::Refused(refusal) => Some((line.number, refusal)),
        _ => None,
    });
    let state = match (lines.len(), refused) {
        (0, _) => note("", "Your draft holds nothing more to commit."),
        (orders, None) => note("", format!("Ending the turn commits the {} in your draft.", count(orders, "order"))),
        (_, Some((number, refusal))) => note(
            "error",
            (format!("Mend or remove line {number} of your draft first. "), cards::reason(&post.book, refusal)),
        ),
    };
    let item = |Unused { step, text }| {
        view! {
            <li>
                <span>{text}</span>
                {go(post, step, format!("Go to {}", tab_label(step)), "link", false)}
            </li>
        }
        .into_any()
    };
    let left: Vec<AnyView> = unused(view, text).into_iter().map(item).collect();
    let heading = if left.is_empty() { "Nothing is left unused" } else { "Still unused" };
    let label = if view.me.catching_up.is_some() { "End this missed turn" } else { "End turn" };
    view! {
        <div class="panel">
            <h3>{heading}</h3>
            <ul class="rows">{left}</ul>
            {state}
            <button form=post.form_id.clone() name="do" value="end" class="end">
                {label}
            </button>
        </div>
    }
    .into_any()
}
