//! The preview of a draft. The server renders it; in the browser the same engine redoes it on every keystroke.

use galaxy_engine::{
    draft::{self, PreviewLine, Verdict},
    galaxy_ii::{
        GalaxyII, View,
        agenda::{Suggestion, agenda},
        model::Phase,
    },
    kit::{prose::capitalized, refusal::Refusal},
};
use leptos::{ev, prelude::*, wasm_bindgen::JsCast, web_sys::HtmlTextAreaElement};

use crate::rule_links::{rule_link, with_rule_links};

/// Its props are written into the page, so it takes a view and never the state.
#[island]
pub fn LiveCheck(view: View, draft: String, book: String) -> impl IntoView {
    let text = RwSignal::new(draft);
    Effect::new(move |_| {
        let read = move || {
            let area =
                document().get_element_by_id("orders").and_then(|area| area.dyn_into::<HtmlTextAreaElement>().ok());
            if let Some(typed) = area.map(|area| area.value()).filter(|typed| text.with_untracked(|text| text != typed))
            {
                text.set(typed);
            }
        };
        // Whatever was typed before the engine arrived counts too.
        read();
        window_event_listener(ev::input, move |_| read());
    });
    move || text.with(|text| checked(view.clone(), text, &book))
}

fn checked(mut view: View, text: &str, book: &str) -> AnyView {
    if let Err(refusal) = draft::check_size(text) {
        return view! { <p class="preview error">{refusal.message}</p> }.into_any();
    }
    let lines: Vec<PreviewLine> = draft::preview::<GalaxyII>(&mut view, &draft::lines(text), 1).collect();
    let has_final = lines.iter().any(|line| matches!(&line.verdict, Verdict::Legal(forecast) if forecast.is_final));
    let stock = view.me.stock;
    let preview = (!lines.is_empty()).then(|| {
        view! {
            <ol>{lines.into_iter().map(|each| line(each, book)).collect_view()}</ol>
            <p class="afterwards">{format!("That leaves {} food, {} energy, {} minerals and {} science.", stock.food, stock.energy, stock.minerals, stock.science)}</p>
            {has_final.then(|| view! { <p class="hint">"A final order rolls dice, reveals something or touches another empire. Once it is committed, it and the lines above it stand, even if a later line is then refused."</p> })}
        }
    });
    view! { <div class="preview" aria-live="polite">{preview}</div>{suggestions(agenda(&view))} }.into_any()
}

fn line(line: PreviewLine, book: &str) -> AnyView {
    let reason = |refusal: Refusal| {
        (with_rule_links(book, &refusal.message), refusal.rule().map(|id| (" ", rule_link(book, id)))).into_any()
    };
    let (class, label, outcome) = match line.verdict {
        Verdict::Legal(forecast) if forecast.is_final => ("final", "Final", forecast.summary.into_any()),
        Verdict::Legal(forecast) => ("legal", "Legal", forecast.summary.into_any()),
        Verdict::Refused(refusal) => ("refused", "Refused", reason(refusal)),
        Verdict::Unsure(refusal) => (
            "unsure",
            "Depends",
            ("Checked again after the final order above. As things stand: ", reason(refusal)).into_any(),
        ),
    };
    view! {
        <li class=class>
            <span class="line-number">{format!("Line {}", line.number)}</span>
            <code>{line.text}</code>
            <p><span class="tag">{label}</span>" "{outcome}</p>
        </li>
    }
    .into_any()
}

fn suggestions(all: Vec<Suggestion>) -> AnyView {
    let group = |phase: Option<Phase>| {
        let items: Vec<_> = all.iter().filter(|each| each.phase == phase).cloned().map(|each| {
            view! { <li><span>{each.text}</span><button type="submit" name="add" value=each.example.clone()>{each.example.clone()}</button></li> }
        }).collect();
        let title = phase.map_or_else(|| "First".to_owned(), |phase| capitalized(phase.label()));
        (!items.is_empty()).then(|| view! { <h3>{title}</h3><ul>{items}</ul> })
    };
    let groups: Vec<_> = [None].into_iter().chain(Phase::ALL.map(Some)).filter_map(group).collect();
    let hint = if groups.is_empty() {
        "Nothing more, as things stand."
    } else {
        "After the draft above. Press an example to add it, then change it as you like."
    };
    view! { <section class="agenda"><h2>"What you can still do today"</h2><p class="hint">{hint}</p>{groups}</section> }
        .into_any()
}
