//! A page of `docs/` as HTML. Its headings keep the anchors that they have on a code host.

use std::sync::LazyLock;

use galaxy_model::{routes::to, text::SafeHtml};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::markdown::{EXTENSIONS, Sanitizer, tamed};

static SANITIZER: LazyLock<Sanitizer> = LazyLock::new(|| Sanitizer::new(|_| {}));

fn anchor(heading: &[Event<'_>]) -> String {
    let events = heading.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words =
        events.filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None });
    words
        .collect::<String>()
        .to_lowercase()
        .replace(' ', "-")
        .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}

/// None for a file of the repository that the site does not show.
fn address(link: &str) -> Option<String> {
    match link.split_once(".md") {
        _ if link.starts_with('#') || link.contains("://") => Some(link.to_owned()),
        Some((page, fragment)) if !page.contains('/') => Some(format!("{}{fragment}", to::MANUAL_PAGE.with(page))),
        _ => None,
    }
}

/// Its title, and the rest.
pub fn render(page: &str) -> (String, SafeHtml) {
    let (title, text) = page.split_once('\n').unwrap_or_default();
    let events: Vec<_> = Parser::new_ext(text, EXTENSIONS).map(tamed).collect();
    let mut is_linked = false;
    let shown = events.iter().enumerate().filter_map(|(at, event)| match event.clone() {
        Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
            Some(Event::Start(Tag::Heading { level, id: Some(anchor(&events[at..]).into()), classes, attrs }))
        }
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            let address = address(&dest_url);
            is_linked = address.is_some();
            Some(Event::Start(Tag::Link { link_type, dest_url: address?.into(), title, id }))
        }
        Event::End(TagEnd::Link) if !is_linked => None,
        other => Some(other),
    });
    let html = SANITIZER.html(shown, &to::RULESET.with("galaxy-ii").href());
    (title.trim_start_matches("# ").to_owned(), SafeHtml(html))
}
