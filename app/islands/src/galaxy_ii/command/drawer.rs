//! What opens beside the chart, or over its foot on a phone: one thing's card, or a list.

use galaxy_ii::screen::{self, Focus, Sheet};
use leptos::prelude::*;

use super::{Button, ScreenState, cards::cards, paragraph};

/// Past this many, a list can be searched.
const MOST_UNSEARCHED: usize = 12;

pub(super) fn drawer(screen: ScreenState) -> AnyView {
    let given = screen.given.read();
    let sheet = screen::sheet(&screen.outlook.read(), &screen.focus.read(), &given.hearsay, &given.yesterday);
    let Some(Sheet { title, caution, shortcuts, cards: all }) = sheet else { return ().into_any() };
    let post = given.post.at(&screen.spot());
    let shortcuts = shortcuts.iter().map(|choice| Button::giving(choice).draw(&post)).collect_view();
    let search = (all.len() > MOST_UNSEARCHED).then(
        || view! { <input type="search" class="find scripted" aria-label="Find by name" placeholder="Find by name" /> },
    );
    let name = if title.is_empty() { all[0].title.clone() } else { title.to_owned() };
    view! {
        <section id="drawer" tabindex="-1" aria-label=name>
            {post.link(&Focus::Chart, "close", "Close".into_any())}
            {(!title.is_empty()).then(|| view! { <h2>{title}</h2> })}
            <div class="choices">{shortcuts}</div>
            {search}
            {cards(&all, "thing", &post)}
            {caution.map(|caution| paragraph("caution", caution.into_any()))}
        </section>
    }
    .into_any()
}
