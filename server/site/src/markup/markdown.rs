//! Users' Markdown as safe HTML. HTML in it is shown as typed; the result is sanitized as well.

use std::{ops::Range, sync::LazyLock};

use galaxy_engine::kit::prose::cut_at_rule_ids;
use galaxy_model::{
    limits::{MAX_MARKDOWN_DEPTH, MAX_MISSING_CELLS},
    text::SafeHtml,
};
use galaxy_store::tokens;
use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream, html};

use super::anchors::Anchors;

pub const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_SMART_PUNCTUATION)
    .union(Options::ENABLE_FOOTNOTES);

const HEADINGS: [&str; 5] = ["h2", "h3", "h4", "h5", "h6"];

/// Typed HTML has become text by now, so every tag that this lets through is the renderer's own.
pub(super) struct Sanitizer {
    plain: ammonia::Builder<'static>,
    /// For a text with a script that runs from right to left, whose blocks each take their own direction.
    two_way: ammonia::Builder<'static>,
}

impl Sanitizer {
    pub fn new(adjust: fn(&mut ammonia::Builder<'static>)) -> Self {
        let [plain, mut two_way] = [(); 2].map(|()| {
            let mut builder = ammonia::Builder::default();
            builder.url_schemes(["http", "https", "mailto"].into()).add_allowed_classes("div", ["footnote"]);
            HEADINGS.into_iter().chain(["div"]).for_each(|tag| _ = builder.add_tag_attributes(tag, ["id"]));
            adjust(&mut builder);
            builder
        });
        for tag in HEADINGS.into_iter().chain(["p", "ul", "ol", "blockquote", "table", "figcaption"]) {
            two_way.set_tag_attribute_value(tag, "dir", "auto");
        }
        Self { plain, two_way }
    }

    pub fn html<'a>(&self, events: impl Iterator<Item = Event<'a>>, book: &str) -> String {
        let mut unsafe_html = String::new();
        html::push_html(&mut unsafe_html, with_links(events, book));
        // Pages allow no inline style.
        for cell in ["<th ", "<td "] {
            unsafe_html = unsafe_html.replace(&format!("{cell}style=\"text-align: "), &format!("{cell}align=\""));
        }
        let runs_leftwards =
            |letter| matches!(letter, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}');
        if unsafe_html.contains(runs_leftwards) { &self.two_way } else { &self.plain }.clean(&unsafe_html).to_string()
    }
}

static SANITIZER: LazyLock<Sanitizer> = LazyLock::new(|| Sanitizer::new(|_| {}));

/// The parser fills each short row of a table with empty cells, so a small text can stand for a vast table.
fn has_sparse_tables(text: &str) -> bool {
    let (mut columns, mut missing) = (0_usize, 0);
    for line in text.lines() {
        let is_rule =
            line.contains('|') && line.chars().all(|letter| letter.is_whitespace() || "|-:>".contains(letter));
        missing += columns.saturating_sub(line.matches('|').count() - line.matches("\\|").count() + 1)
            * usize::from(!line.trim().is_empty());
        if line.trim().is_empty() {
            columns = 0;
        } else if is_rule {
            columns = columns.max(line.split('|').filter(|cell| cell.contains('-')).count());
        }
    }
    missing > MAX_MISSING_CELLS
}

/// A stored text whose tables are too sparse is shown without them.
pub fn parse(text: &str, mut options: Options) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    if has_sparse_tables(text) {
        options.remove(Options::ENABLE_TABLES);
    }
    Parser::new_ext(text, options).into_offset_iter()
}

/// As typed, and as it will be read: a pasted bullet can turn plain text into a list.
pub fn check_depth(text: &str) -> Result<(), String> {
    check_depth_of(text).and_then(|()| check_depth_of(&crate::markup::pasted::as_markdown(text)))
}

fn check_depth_of(text: &str) -> Result<(), String> {
    if has_sparse_tables(text) {
        return Err(format!(
            "Its tables lack more than {MAX_MISSING_CELLS} cells. Give each row a cell for every heading."
        ));
    }
    let mut depth = 0_usize;
    for (event, span) in parse(text, EXTENSIONS) {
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
    render_with_pictures(text, book, |_| false)
}

/// `is_shown` is asked of each picture's address.
pub fn render_with_pictures(text: &str, book: &str, is_shown: fn(&str) -> bool) -> SafeHtml {
    let mut shown = Vec::new();
    let events: Vec<Event<'_>> = parse(text, EXTENSIONS).map(|(event, _)| tamed(event)).collect();
    // A page can hold many of these texts.
    let mut anchors = Anchors::of(&format!("t{}-", &tokens::digest("text", text)[..6]), events.iter());
    let events = events.into_iter().map(|event| match anchors.apply(event) {
        // No page calls a third party, so a picture is a link to it.
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            shown.push(is_shown(&dest_url));
            Event::Start(match is_shown(&dest_url) {
                true => Tag::Image { link_type, dest_url, title, id },
                false => Tag::Link { link_type, dest_url, title, id },
            })
        }
        Event::End(TagEnd::Image) => Event::End(if shown.pop() == Some(true) { TagEnd::Image } else { TagEnd::Link }),
        other => other,
    });
    SafeHtml(SANITIZER.html(events, book))
}

/// For text from people who may not know Markdown: it keeps their lines and bullets.
pub fn render_typed(text: &str, book: &str) -> SafeHtml {
    render(&crate::markup::pasted::as_markdown(text), book)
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

/// Makes each bare address and rule id a link, except inside links and code.
fn with_links<'a>(events: impl Iterator<Item = Event<'a>>, book: &str) -> impl Iterator<Item = Event<'a>> {
    let mut sheltered = 0_usize;
    TextMergeStream::new(events).flat_map(move |event| {
        match &event {
            Event::Start(Tag::Link { .. } | Tag::CodeBlock(_)) => sheltered += 1,
            Event::End(TagEnd::Link | TagEnd::CodeBlock) => sheltered = sheltered.saturating_sub(1),
            Event::Text(text) if sheltered == 0 => {
                return linked(text, book);
            }
            _ => {}
        }
        vec![event]
    })
}

fn link(address: String, label: &str) -> [Event<'static>; 3] {
    let start = Tag::Link { link_type: LinkType::Inline, dest_url: address.into(), title: "".into(), id: "".into() };
    [Event::Start(start), Event::Text(label.to_owned().into()), Event::End(TagEnd::Link)]
}

fn linked(text: &str, book: &str) -> Vec<Event<'static>> {
    let mut events = Vec::new();
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(!text.contains("www."));
    // The finder would take a curled quotation mark for part of a name.
    for span in text.split_inclusive(['“', '”', '‘']).flat_map(|piece| {
        let (words, mark) = piece.split_at(piece.trim_end_matches(['“', '”', '‘']).len());
        finder.spans(words).chain(finder.spans(mark))
    }) {
        let typed = span.as_str();
        if span.kind().is_some() && ["http://", "https://", "www."].iter().any(|start| typed.starts_with(start)) {
            // Smart punctuation has been at it, and may have curled a quotation mark onto its end.
            let address = typed.trim_end_matches(['’', '…', '.', ',']);
            let plain = address.replace('–', "--").replace('—', "---").replace('’', "'").replace('…', "...");
            events.extend(link(
                if plain.starts_with("www.") { format!("https://{plain}") } else { plain.clone() },
                &plain,
            ));
            events.push(Event::Text(typed[address.len()..].to_owned().into()));
            continue;
        }
        for (words, id) in cut_at_rule_ids(typed) {
            events.push(Event::Text(words.to_owned().into()));
            events.extend(id.into_iter().flat_map(|id| link(format!("{book}#{id}"), id)));
        }
    }
    events
}
