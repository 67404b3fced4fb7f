//! What is always in view: the totals, the next step, and the ways into the lists.

use galaxy_engine::kit::{lookup::Vocabulary, prose::capitalized};
use galaxy_ii::{
    data::Resource,
    screen::{self, Action, Focus, Next, Spot},
};
use leptos::prelude::*;

use super::{Button, Post, ScreenState, paragraph};

pub(super) fn totals(screen: ScreenState) -> AnyView {
    let (given, outlook, working) = (screen.given.read(), screen.outlook.read(), screen.working.read());
    let total = |&resource: &Resource| {
        let (now, then) = (given.view.me.stock.of(resource), outlook.after.me.stock.of(resource));
        let figure = if now == then { now.to_string() } else { format!("{now} → {then}") };
        view! {
            <div class=if now == then { "" } else { "changed" }>
                <dt>{capitalized(resource)}</dt>
                <dd>{figure}</dd>
            </div>
        }
        .into_any()
    };
    let undo = working.earlier.last().map(|(earlier, after)| {
        let button = Button { class: "quiet", ..Button::new("undo", earlier, "Undo") };
        (given.post.draft_field("undone", after), button.draw(&given.post))
    });
    view! {
        <div class="command-bar">
            <dl class="stock" aria-label="Resources now, and after your draft">
                {Resource::ALL.iter().map(total).collect_view()}
            </dl>
            {undo}
        </div>
    }
    .into_any()
}

fn bright_button(action: Action, post: &Post, end_day: Option<&String>) -> Option<AnyView> {
    let button = match action {
        // The warning stands above it.
        Action::Give(choice) => Button { note: choice.note.clone(), ..Button::giving(&choice) },
        Action::Open(label, spot) => Button::new("go", &spot.to_string(), &label),
        Action::EndTurn(label) => Button { commits: true, ..Button::new("do", "end", label) },
        Action::EndDay => Button { commits: true, address: end_day.cloned(), ..Button::new("do", "end", "End day") },
        Action::Wait => return None,
    };
    Some(Button { class: "bright", ..button }.draw(post))
}

pub(super) fn next_step(screen: ScreenState) -> AnyView {
    let given = screen.given.read();
    let (post, end_day) = (&given.post, given.end_day.as_ref());
    let next = screen::next(&screen.outlook.read(), screen.step.get(), end_day.is_some());
    let Some(Next { action, why, warning, other, skip }) = next else { return ().into_any() };
    let other = other.map(|(label, focus)| (" ", post.link(&focus, "", label.into_any())));
    let skip = skip.map(|step| {
        let spot = Spot { step, focus: Focus::Chart }.to_string();
        Button { class: "quiet", ..Button::new("go", &spot, "Skip") }.draw(post)
    });
    view! {
        <section id="next" tabindex="-1" aria-label="Next step">
            {warning.map(|warning| paragraph("caution", warning.into_any()))}
            <div class="actions">{bright_button(action, post, end_day)}{skip}</div>
            {paragraph("why", (why, other).into_any())}
        </section>
    }
    .into_any()
}

pub(super) fn lists(screen: ScreenState) -> AnyView {
    let (given, outlook) = (screen.given.read(), screen.outlook.read());
    let me = &outlook.after.me;
    let link = |(focus, label): (Focus, String)| given.post.link(&focus, "button quiet", label.into_any());
    let links = [
        (Focus::Planets, format!("Planets ({})", me.planets.len())),
        (Focus::Forces, format!("Forces ({})", me.forces.len())),
        (Focus::Empire, "Empire".to_owned()),
        (Focus::Rivals, "Rivals".to_owned()),
    ];
    view! {
        <nav class="lists" aria-label="Lists">
            {links.into_iter().map(link).collect_view()}
        </nav>
    }
    .into_any()
}
