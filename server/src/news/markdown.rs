//! Users' Markdown as safe HTML. HTML in it is shown as typed; the result is sanitized as well.

use std::sync::LazyLock;

use galaxy_app::frame::SafeHtml;
use galaxy_engine::kit::prose::cut_at_rule_ids;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream, html};

use crate::limits::MAX_MARKDOWN_DEPTH;

pub const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_SMART_PUNCTUATION);

static SANITIZER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let mut builder = ammonia::Builder::default();
    builder.rm_tags(["img"]).url_schemes(["http", "https", "mailto"].into());
    builder
});

/// As typed, and as it will be read: a pasted bullet can turn plain text into a list.
pub fn check_depth(text: &str) -> Result<(), String> {
    check_depth_of(text).and_then(|()| check_depth_of(&super::pasted::as_markdown(text)))
}

fn check_depth_of(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for (event, span) in Parser::new_ext(text, EXTENSIONS).into_offset_iter() {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_MARKDOWN_DEPTH {
            let line = text[..span.start].matches('\n').count() + 1;
            return Err(format!("Line {line} nests quotes, lists or emphasis more than {MAX_MARKDOWN_DEPTH} deep."));
        }
    }
    Ok(())
}

/// HTML is shown as typed, and no heading outranks the page's own.
pub fn tamed(event: Event<'_>) -> Event<'_> {
    match event {
        Event::Html(typed) | Event::InlineHtml(typed) => Event::Text(typed),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: level.max(HeadingLevel::H2), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(level.max(HeadingLevel::H2))),
        other => other,
    }
}

/// `book` is the rulebook's address, for links to rules.
pub fn render(text: &str, book: &str) -> SafeHtml {
    let events = Parser::new_ext(text, EXTENSIONS).map(tamed).map(|event| match event {
        // No page calls a third party, so a picture is a link to it.
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        other => other,
    });
    let mut unsafe_html = String::new();
    html::push_html(&mut unsafe_html, link_rules(events, book));
    SafeHtml(SANITIZER.clean(&unsafe_html).to_string())
}

/// For text from people who may not know Markdown: it keeps their lines and bullets.
pub fn render_typed(text: &str, book: &str) -> SafeHtml {
    render(&super::pasted::as_markdown(text), book)
}

/// Plain text on one line, as Markdown that reads the same.
pub fn escape(text: &str) -> String {
    let numeral = text.len() - text.trim_start_matches(|letter: char| letter.is_ascii_digit()).len();
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let starts_block = (at == 0 && "#-+=".contains(letter)) || (at == numeral && at > 0 && ".)".contains(letter));
        let is_entity = letter == '&' && !text[at + 1..].starts_with(' ');
        if starts_block || is_entity || "\\`*_[]<>{}|~".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// Makes each rule id a link, except inside links and code.
pub fn link_rules<'a>(events: impl Iterator<Item = Event<'a>>, book: &str) -> impl Iterator<Item = Event<'a>> {
    let mut sheltered = 0_usize;
    TextMergeStream::new(events).flat_map(move |event| {
        match &event {
            Event::Start(Tag::Link { .. } | Tag::CodeBlock(_)) => sheltered += 1,
            Event::End(TagEnd::Link | TagEnd::CodeBlock) => sheltered = sheltered.saturating_sub(1),
            Event::Text(text) if sheltered == 0 => {
                return cut_at_rule_ids(text).into_iter().flat_map(|piece| linked(piece, book)).collect();
            }
            _ => {}
        }
        vec![event]
    })
}

fn linked((text, id): (&str, Option<&str>), book: &str) -> Vec<Event<'static>> {
    let link = id.map(|id| {
        let start = Tag::Link {
            link_type: LinkType::Inline,
            dest_url: format!("{book}#{id}").into(),
            title: "".into(),
            id: "".into(),
        };
        [Event::Start(start), Event::Text(id.to_owned().into()), Event::End(TagEnd::Link)]
    });
    [Event::Text(text.to_owned().into())].into_iter().chain(link.into_iter().flatten()).collect()
}
