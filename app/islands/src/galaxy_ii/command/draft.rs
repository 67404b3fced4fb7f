//! The draft: its text, and what each of its lines would do.

use galaxy_engine::{
    draft::{self, PreviewLine, Verdict},
    kit::prose::count,
};
use galaxy_ii::{
    View,
    model::Progress,
    screen::{Completion, Focus},
};
use leptos::prelude::*;

use super::{Button, Post, ScreenState, cards::reason, paragraph};
use crate::escaping::textarea_content;

/// Drawn once: the text is the browser's to keep, so nothing typed is lost when the engine arrives.
#[component]
pub(super) fn DraftText(screen: ScreenState) -> impl IntoView {
    let (given, working) = (screen.given.read_untracked(), screen.working.read_untracked());
    let (view, post, text) = (&given.view, &given.post, &working.draft);
    let book = post.book.clone();
    let refusal = move || screen.refusal.get().map(|refusal| view! { <p class="error">{reason(&book, &refusal)}</p> });
    let home = view.me.planets.first().map(|planet| planet.name.typed()).unwrap_or_default();
    let is_open = *screen.focus.read_untracked() == Focus::Orders;
    let button = |value, label, class| Button { class, commits: value != "preview", ..Button::new("do", value, label) };
    let end = given.end_day.as_ref().map_or(button("end", "End turn", "quiet"), |address| Button {
        address: Some(address.clone()),
        ..button("end", "End day", "quiet")
    });
    view! {
        <details open=is_open>
            <summary>"Your orders"{screen.draw(length)}</summary>
            <p class="hint" id="orders-hint">
                "The buttons write here, and so can you: one order to a line. "
                <a href=format!("{}#orders", post.book)>"How to write orders"</a>
            </p>
            <form method="post" action=post.action.clone() id=post.form_id.clone()>
                {post.hidden_fields()}
                <textarea
                    id="orders"
                    name="orders"
                    rows="5"
                    placeholder=format!("collect 3 food, 2 minerals from {home}")
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    aria-label="Your orders"
                    aria-describedby="orders-hint"
                    inner_html=textarea_content(text)
                    node_ref=screen.text_area
                    on:input=screen.on_typing()
                ></textarea>
            </form>
            <Completions screen />
            {screen.draw(checked_lines)}
            <p class="hint">
                "Commit carries these out, and leaves your turn open. What is carried out cannot be undone."
            </p>
            <div class="actions">
                {button("preview", "Preview", "quiet no-scripts").draw(post)}
                {button("commit", "Commit", "quiet").draw(post)} {end.draw(post)}
            </div>
        </details>
        {screen.draw(saving)}
        {screen.draw(|screen| screen.given.read().post.draft_field("step", &screen.spot().to_string()))}
        // The inner part is left to `draft.js`.
        <div id="draft-alert" role="alert">
            {refusal}
            <div id="saving-notes"></div>
        </div>
    }
}

#[component]
fn Completions(screen: ScreenState) -> impl IntoView {
    let button = move |completion: Completion| {
        let label = completion.text.clone();
        // Without the press's usual effect, a phone's keyboard stays up.
        view! {
            <button
                type="button"
                class="quiet"
                on:pointerdown=|event| event.prevent_default()
                on:click=move |_| screen.accept(&completion)
            >
                {label}
            </button>
        }
    };
    view! {
        <div id="completions" role="group" aria-label="Completions">
            {move || screen.completions.get().into_iter().map(button).collect_view()}
        </div>
    }
}

fn line(view: &View, line: &PreviewLine, post: &Post) -> AnyView {
    let (class, label, outcome) = match &line.verdict {
        Verdict::Legal(forecast) if forecast.is_final => {
            ("final", "Legal", format!("{} It cannot be undone.", forecast.summary).into_any())
        }
        Verdict::Legal(forecast) if line.text.to_lowercase().starts_with("standing") => {
            ("unsure", "Waits", format!("Only once you commit this: {}", forecast.summary).into_any())
        }
        Verdict::Legal(forecast) => ("legal", "Legal", forecast.summary.clone().into_any()),
        Verdict::Refused(refusal) if !view.incoming.is_empty() && refusal.rule() == Some("G2-R11") => {
            ("unsure", "Waits", "It is checked once the attack is settled.".into_any())
        }
        Verdict::Refused(refusal) => ("refused", "Refused", reason(&post.book, refusal)),
        Verdict::Unsure(refusal) => (
            "unsure",
            "Depends",
            ("Checked again once the outcome above is known. As things stand: ", reason(&post.book, refusal))
                .into_any(),
        ),
    };
    let about = Some(format!("Remove line {}: {}", line.number, line.text));
    let remove = Button { class: "remove", about, ..Button::new("remove", &line.number.to_string(), "×") }.draw(post);
    view! {
        <li class=class>
            <p>
                <span class="line-number">{line.number.to_string()}</span>
                <span class="tag">{label}</span>
                " "
                {outcome}
            </p>
            {remove}
        </li>
    }
    .into_any()
}

fn promise(view: &View) -> &'static str {
    match &view.me {
        me if me.held.is_some() => "It runs once the attack is settled.",
        me if view.calendar.paused || me.today.progress == Progress::Ended => "It is kept for your next turn.",
        _ => "If you leave it, it is committed when the day ends, as far as it is legal.",
    }
}

fn length(screen: ScreenState) -> AnyView {
    let orders = screen.outlook.read().lines.len();
    (if orders == 0 { ": type them".to_owned() } else { format!(": {} drafted", count(orders, "line")) }).into_any()
}

fn checked_lines(screen: ScreenState) -> AnyView {
    let (given, outlook) = (screen.given.read(), screen.outlook.read());
    if let Err(refusal) = draft::check_size(&screen.working.read().draft) {
        return paragraph("error", refusal.message.into_any());
    }
    let lines = outlook.lines.iter().map(|each| line(&given.view, each, &given.post)).collect_view();
    view! { <ol class="preview">{lines}</ol> }.into_any()
}

fn saving(screen: ScreenState) -> AnyView {
    let words = (!screen.outlook.read().lines.is_empty()).then(|| {
        view! {
            <span class="if-saved">"Your draft is saved. "</span>
            <span class="if-unsaved">"This text is not saved yet. "</span>
            <span class="if-saved">{promise(&screen.given.read().view)}</span>
        }
    });
    view! {
        <p class="hint" role="status">
            {words}
        </p>
    }
    .into_any()
}
