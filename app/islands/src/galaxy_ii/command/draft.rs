//! The draft: its text, and what each of its lines would do.

use galaxy_engine::{
    draft::{self, PreviewLine, Verdict},
    kit::lookup::Vocabulary,
};
use galaxy_ii::{View, model::Progress, screen::Completion};
use leptos::prelude::*;

use super::{Post, ScreenState, Working, cards::reason};
use crate::escaping::textarea_content;

/// Drawn once: the text is the browser's to keep, so nothing typed is lost when the engine arrives.
#[component]
pub(super) fn DraftText(screen: ScreenState) -> impl IntoView {
    let (given, working) = (screen.given.read_untracked(), screen.working.read_untracked());
    let (view, post, text) = (&given.view, &given.post, &working.draft);
    let book = post.book.clone();
    let refusal = move || screen.refusal.get().map(|refusal| view! { <p class="error">{reason(&book, &refusal)}</p> });
    let home = view.me.planets.first().map(|planet| planet.name.typed()).unwrap_or_default();
    view! {
        <h2 id="draft-title">
            <label for="orders">"Your orders"</label>
        </h2>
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
                aria-describedby="orders-hint"
                inner_html=textarea_content(text)
                node_ref=screen.text_area
                on:input=screen.on_typing()
            ></textarea>
        </form>
        <Completions screen />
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

fn button(
    post: &Post,
    name: &'static str,
    value: String,
    label: &'static str,
    class: &'static str,
    about: Option<String>,
) -> AnyView {
    let action = if value == "commit" { post.action.clone() } else { format!("{}#draft", post.action) };
    view! {
        <button form=post.form_id.clone() formaction=action name=name value=value class=class aria-label=about>
            {label}
        </button>
    }
    .into_any()
}

fn line(view: &View, line: PreviewLine, post: &Post) -> AnyView {
    let (class, label, outcome) = match &line.verdict {
        Verdict::Legal(forecast) if forecast.is_final => ("final", "Final", forecast.summary.clone().into_any()),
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
            ("Checked again after the final order above. As things stand: ", reason(&post.book, refusal)).into_any(),
        ),
    };
    let remove = button(
        post,
        "remove",
        line.number.to_string(),
        "×",
        "remove",
        Some(format!("Remove line {}: {}", line.number, line.text)),
    );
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

pub(super) fn checked_lines(view: &View, working: &Working, _: &[String], post: &Post) -> AnyView {
    let text = if draft::check_size(&working.draft).is_ok() { working.draft.as_str() } else { "" };
    let lines: Vec<AnyView> =
        view.clone().rehearse(&draft::lines(text), 1).map(|each| line(view, each, post)).collect();
    let saved = (!lines.is_empty()).then(|| {
        view! {
            <span class="if-saved">"Your draft is saved. "</span>
            <span class="if-unsaved">"This text is not saved yet. "</span>
            <span class="if-saved">{promise(view)}</span>
        }
    });
    let undone = working.earlier.last().map(|(_, after)| {
        view! { <input type="hidden" form=post.form_id.clone() name="undone" value=after.clone() /> }
    });
    let step = view! { <input type="hidden" form=post.form_id.clone() name="step" value=working.step.label() /> };
    view! {
        {step}
        {undone}
        <ol class="preview">{lines}</ol>
        <p class="hint" role="status">
            {saved}
        </p>
        <div class="actions">
            {button(post, "do", "commit".to_owned(), "Commit", "", None)}
            {button(post, "do", "preview".to_owned(), "Preview", "quiet", None)}
            {working.earlier.last().map(|(earlier, _)| button(post, "undo", earlier.clone(), "Undo", "quiet", None))}
        </div>
        <p class="hint">
            "A "<span class="tag final">"Final"</span>
            " order rolls dice, reveals something or touches another empire. It commits the draft up to itself, and what is committed cannot be undone."
        </p>
    }
    .into_any()
}
