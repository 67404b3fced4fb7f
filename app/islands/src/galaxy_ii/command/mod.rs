//! The command screen. The server renders it; in the browser the same engine redraws it on every tap and keystroke.

mod bars;
pub mod cards;
mod chart;
mod draft;
mod drawer;
mod events;
mod order_form;
mod post;
mod state;

use galaxy_ii::screen::Spot;
use leptos::prelude::*;
use web_sys::CustomEvent;

use self::{draft::DraftText, state::ScreenState};
pub use self::{
    post::{Button, Post},
    state::{Given, Working},
};

fn paragraph(class: &'static str, content: AnyView) -> AnyView {
    view! { <p class=class>{content}</p> }.into_any()
}

/// Its props are written into the page, so it takes a view and never the state.
#[island]
pub fn CommandScreen(given: Given, start: Working, spot: String, saved: String) -> impl IntoView {
    let class = if start.draft == saved { "panel draft" } else { "panel draft unsaved" };
    let screen = ScreenState::new(given, start, Spot::read(&spot));
    provide_context(screen);
    Effect::new(move || {
        screen.read_boxes();
        // Links to things stand outside the screen too.
        window_event_listener(leptos::ev::click, move |event| screen.on_click(&event));
    });
    view! {
        <div
            class="command"
            on:submit=move |event| screen.on_submit(&event)
            on:input=move |event| screen.on_input(&event)
            on:news=move |event: CustomEvent| screen.on_news(&event)
            on:restored=move |_: CustomEvent| screen.on_restored()
        >
            {screen.draw(bars::next_step)}
            {screen.draw(bars::totals)}
            {screen.draw(bars::lists)}
            {screen.draw(drawer::drawer)}
            {chart::star_chart(screen)}
            <section class=class id="draft" data-saved=saved aria-label="Your draft">
                <DraftText screen />
            </section>
        </div>
    }
}
