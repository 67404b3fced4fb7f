//! HTML from another blog or from the clipboard, as Markdown. Nothing in it is fetched, and no markup survives.

use std::{collections::HashSet, sync::LazyLock};

use galaxy_model::limits::MAX_HTML_DEPTH;
use htmd::{
    Element, HtmlToMarkdown,
    element_handler::{HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, Options},
};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag};
use unicode_normalization::UnicodeNormalization;

use super::{article, html_tables, markdown, slug};

const EMPTY: [&str; 14] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];
/// The next of its kind closes it.
const LEFT_OPEN: [&str; 8] = ["p", "li", "td", "th", "tr", "dd", "dt", "option"];
const MOST_TAGS: usize = 40_000;
/// What is in these is not for reading.
const UNREAD: [&str; 6] = ["script", "style", "head", "title", "template", "xml"];
const PLAYERS: [&str; 5] = ["iframe", "embed", "video", "audio", "object"];
const MOST_LOSSES: usize = 10;

fn children(handlers: &dyn Handlers, element: &Element) -> String {
    handlers.walk_children_content(element.node, element.context)
}

/// Emphasis cannot cross a line or start with a space, so each line is wrapped by itself.
/// Nor can it start or end with punctuation that touches a letter outside, so that stays out of it.
fn wrapped(text: &str, mark: &str, touches: [bool; 2]) -> String {
    let is_edge = |letter: char| !letter.is_alphanumeric() && !"*_~`[]()\\<>".contains(letter);
    let line = |line: &str| {
        let start = line.trim_start();
        let after_number = start.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let item =
            after_number.strip_prefix(". ").filter(|_| after_number.len() < start.len()).or(start.strip_prefix("- "));
        let mut words = item.unwrap_or(start).trim();
        words = if touches[0] && !words.contains('\\') { words.trim_start_matches(is_edge) } else { words };
        words = if touches[1] && !words.contains('\\') { words.trim_end_matches(is_edge) } else { words };
        let is_wrapped = words.starts_with(mark) && words.ends_with(mark) && (mark == "**" || !words.starts_with("**"));
        match line
            .rsplit_once(words)
            .filter(|_| !words.is_empty() && !is_wrapped && !words.starts_with(['#', '>', '|']))
        {
            Some((before, after)) => format!("{before}{mark}{words}{mark}{after}"),
            None => line.to_owned(),
        }
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// Editors write bold and italic as styles, and Google Docs wraps everything in a `b` that is not bold.
fn styled(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let style = element.node.attr("style").map(|style| style.to_lowercase().replace(' ', "")).unwrap_or_default();
    let has = |settings: &[&str]| style.split(';').any(|setting| settings.contains(&setting));
    let is_bold = has(&["font-weight:bold", "font-weight:600", "font-weight:700"])
        || (matches!(element.tag, "b" | "strong") && !has(&["font-weight:normal", "font-weight:400"]));
    let is_italic = has(&["font-style:italic"]) || matches!(element.tag, "i" | "em");
    let is_struck = has(&["text-decoration:line-through"]) || matches!(element.tag, "s" | "strike" | "del");
    let marks = [(is_italic, "*"), (is_bold, "**"), (is_struck, "~~")]
        .into_iter()
        .filter(|(applies, _)| *applies && !element.context.literal);
    let touches = [
        element
            .node
            .prev_sibling()
            .is_some_and(|node| node.text().is_some_and(|text| text.ends_with(char::is_alphanumeric))),
        element
            .node
            .next_sibling()
            .is_some_and(|node| node.text().is_some_and(|text| text.starts_with(char::is_alphanumeric))),
    ];
    Some(marks.fold(children(handlers, element), |text, (_, mark)| wrapped(&text, mark, touches)).into())
}

fn web_address(source: &str) -> Option<String> {
    let source = source.trim();
    let address = url::Url::parse("https://localhost").ok()?.join(source).ok();
    address.filter(|_| source.starts_with("http") || source.starts_with("//")).map(String::from)
}

/// What a player shows, in any of the markups that have been used for that.
fn source_of(node: &Node<'_>) -> Option<String> {
    let named = match node.tag_name()? {
        "param" => node
            .attr("name")
            .filter(|name| ["movie", "src", "url", "filename"].contains(&&*name.to_lowercase()))
            .and(node.attr("value")),
        "object" => node.attr("data"),
        "iframe" | "embed" | "video" | "audio" | "source" => node.attr("src").or(node.attr("data-src")),
        _ => None,
    };
    let own =
        named.and_then(|source| web_address(&source).or_else(|| source.starts_with('/').then(|| source.to_string())));
    own.or_else(|| node.children().iter().find_map(|child| source_of(&child)))
}

/// A player or a frame cannot be carried over, so it becomes a link.
fn framed(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let link = match source_of(element.node) {
        Some(path) if path.starts_with('/') => format!("[{}](<{path}>)", markdown::escape(&path)),
        Some(address) => format!("<{address}>"),
        None if element.tag == "iframe" => return None,
        None => children(handlers, element),
    };
    Some(format!("\n\n{link}\n\n").into())
}

/// Markdown has neither, and "10<sup>3</sup>" must not become 103.
fn raised_or_lowered(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    if let Some(note) = element.node.attr("data-fn") {
        return Some(format!("[^{}]", slug::ascii(&note)).into());
    }
    let (plain, small, mark) = match element.tag {
        "sup" => ("0123456789+-−=()ni[]", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ⁽⁾", "^"),
        _ => ("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", "\\_"),
    };
    let text = text_in(element.node);
    let leads_away =
        element.node.find(|node| node.attr("href").is_some_and(|address| !address.starts_with('#'))).is_some();
    let shrink = |letter| small.chars().nth(plain.chars().position(|each| each == letter)?);
    Some(
        match text.trim().chars().map(shrink).collect::<Option<String>>().filter(|_| !leads_away) {
            Some(small) => small,
            None if ["st", "nd", "rd", "th", "™", "®", "*", "†"].contains(&text.trim()) => {
                children(handlers, element)
            }
            None => format!("{mark}({})", children(handlers, element).trim()),
        }
        .into(),
    )
}

/// WordPress keeps a post's footnotes apart from it. Its reader puts each in one of these.
fn footnote(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let Some(note) = element.node.attr("data-footnote") else { return handlers.fallback(element) };
    let text = children(handlers, element).split_whitespace().collect::<Vec<_>>().join(" ");
    Some(format!("\n\n[^{}]: {text}\n\n", slug::ascii(&note)).into())
}

fn is_picture_frame(node: &Node<'_>) -> bool {
    node.attr("class").is_some_and(|class| class.contains("tr-caption-container"))
}

/// Blogger lays out a captioned picture as a table, and older pages lay out anything so.
fn table_part(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let holds_table =
        || element.node.children().iter().any(|part| part.find(|node| node.tag_name() == Some("table")).is_some());
    let is_data = element.tag == "table" && !is_picture_frame(element.node) && !holds_table();
    let table = is_data.then(|| html_tables::as_markdown(handlers, element.node)).flatten();
    Some(table.unwrap_or_else(|| format!("\n\n{}\n\n", children(handlers, element).trim())).into())
}

fn text_in(node: &Node<'_>) -> String {
    match (node.text(), node.tag_name()) {
        (Some(text), _) => text.to_string(),
        (_, Some("br")) => "\n".to_owned(),
        _ => node.children().iter().map(|child| text_in(&child)).collect(),
    }
}

fn preformatted(_: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let code = text_in(element.node);
    let fence = "`".repeat(code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    Some(format!("\n\n{fence}\n{}\n{fence}\n\n", code.trim_matches('\n')).into())
}

fn is_footer(node: &Node<'_>) -> bool {
    node.attr("class").is_some_and(|class| class.contains("blogger-post-footer"))
}

fn block(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    (!is_footer(element.node)).then(|| handlers.fallback(element)).flatten()
}

fn is_harmless(address: &str) -> bool {
    url::Url::parse(address).map_or(true, |address| matches!(address.scheme(), "http" | "https" | "mailto"))
}

fn anchor(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    match element.node.attr("href").is_some_and(|address| is_harmless(&address)) {
        true => handlers.fallback(element),
        false => Some(children(handlers, element).into()),
    }
}

/// One that is written into the page, or lies on the writer's disk, has no address to keep.
fn picture(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    element.node.attr("src").filter(|address| is_harmless(address)).and_then(|_| handlers.fallback(element))
}

static CONVERTER: LazyLock<HtmlToMarkdown> = LazyLock::new(|| {
    HtmlToMarkdown::builder()
        .options(Options {
            bullet_list_marker: BulletListMarker::Dash,
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            ..Options::default()
        })
        .skip_tags(UNREAD.into_iter().chain(["noscript", "svg", "textarea"]).collect())
        .add_handler(vec!["span", "font", "b", "strong", "i", "em", "s", "strike", "del"], styled)
        .add_handler(PLAYERS.into(), framed)
        .add_handler(vec!["sup", "sub"], raised_or_lowered)
        .add_handler(vec!["aside"], footnote)
        .add_handler(vec!["table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"], table_part)
        .add_handler(vec!["div"], block)
        .add_handler(vec!["pre"], preformatted)
        .add_handler(vec!["a"], anchor)
        .add_handler(vec!["img"], picture)
        .build()
});

/// Parsing takes time, and converting takes stack, in proportion to the depth.
fn check_depth(html: &str) -> Result<(), String> {
    let mut open: Vec<String> = Vec::new();
    let mut rest = html;
    for _ in 0..MOST_TAGS {
        let Some((_, tag)) = rest.split_once('<') else { return Ok(()) };
        let (is_end, tag) = tag.strip_prefix('/').map_or((false, tag), |tag| (true, tag));
        let name = tag[..tag
            .find(|letter: char| letter.is_whitespace() || "/>".contains(letter))
            .unwrap_or(tag.len())
            .min(tag.floor_char_boundary(40))]
            .to_ascii_lowercase();
        let is_tag = name.starts_with(|letter: char| letter.is_ascii_alphabetic());
        rest = if tag.starts_with("!--") {
            tag.split_once("-->").map_or("", |(_, after)| after)
        } else if is_tag {
            after_tag(tag)
        } else {
            tag
        };
        // A stray end tag closes nothing, and a misplaced one may close only itself.
        match open.iter().rposition(|each| *each == name) {
            Some(at) if is_end && open[at + 1..].iter().all(|each| LEFT_OPEN.contains(&each.as_str())) => {
                open.truncate(at)
            }
            Some(at) if is_end => drop(open.remove(at)),
            Some(at)
                if LEFT_OPEN.contains(&name.as_str())
                    && open[at + 1..].iter().all(|each| ["p", "td", "th"].contains(&each.as_str())) =>
            {
                open.truncate(at + 1)
            }
            _ if is_tag && !is_end && !EMPTY.contains(&name.as_str()) => open.push(name),
            _ => {}
        }
        if open.len() > MAX_HTML_DEPTH {
            return Err(format!("its HTML nests more than {MAX_HTML_DEPTH} deep"));
        }
    }
    Err(format!("its HTML has more than {MOST_TAGS} tags"))
}

/// What follows the `>` that ends a tag, which is not one inside a quoted value.
fn after_tag(tag: &str) -> &str {
    let mut rest = tag;
    while let Some(at) = rest.find(['>', '=']) {
        let after = &rest[at + 1..];
        if rest[at..].starts_with('>') {
            return after;
        }
        let value = after.trim_start();
        let quoted =
            value.chars().next().filter(|quote| "\"'".contains(*quote)).and_then(|quote| value[1..].split_once(quote));
        rest = quoted.map_or(after, |(_, after)| after);
    }
    ""
}

/// The same limit on the parsed tree, which markup in comments and attributes cannot fool.
fn is_too_deep(node: &Node<'_>, room: usize) -> bool {
    room == 0 || node.children().iter().any(|child| is_too_deep(&child, room - 1))
}

pub struct Converted {
    pub markdown: String,
    /// The first few texts and links of the source that are not in it.
    pub losses: Vec<String>,
}

fn letters(text: &str) -> String {
    text.nfkc().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Looks for each text and link of the source in the result, so that nothing goes missing unannounced.
struct Audit {
    words: String,
    /// How far into the words the last text was found. The next is most often just beyond.
    reached: usize,
    links: HashSet<String>,
    losses: Vec<String>,
}

impl Audit {
    fn of(markdown: &str) -> Self {
        let (mut words, mut links) = (String::new(), HashSet::new());
        for (event, _) in markdown::parse(markdown, markdown::EXTENSIONS) {
            match event {
                Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => words += &text,
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    links.insert(Self::key(&dest_url));
                }
                _ => {}
            }
        }
        Self { words: letters(&words), reached: 0, links, losses: Vec::new() }
    }

    fn key(address: &str) -> String {
        letters(&percent_decode_str(&web_address(address).unwrap_or_else(|| address.to_owned())).decode_utf8_lossy())
    }

    fn look_for(&mut self, node: &Node<'_>) {
        let tag = node.tag_name().unwrap_or_default();
        if self.losses.len() > MOST_LOSSES
            || UNREAD.contains(&tag)
            || tag == "noscript"
            || is_footer(node)
            || node.attr("data-fn").is_some()
        {
            return;
        }
        if let Some(text) = node.text() {
            let sought = letters(&text);
            match self.words[self.reached..].find(&sought) {
                Some(at) => self.reached += at + sought.len(),
                None if self.words.contains(&sought) => self.reached = self.words.find(&sought).unwrap_or(0),
                None => self.losses.push(format!("“{}”", article::shortened(text.trim(), 60))),
            }
        }
        let link = match tag {
            "a" => node.attr("href").map(|address| address.to_string()).filter(|address| !address.starts_with('#')),
            "img" => node.attr("src").map(|address| address.to_string()),
            _ if PLAYERS.contains(&tag) => {
                Some(source_of(node).unwrap_or_else(|| "a video with no address".to_owned()))
            }
            _ => None,
        };
        let is_lost =
            |link: &String| is_harmless(link) && !link.trim().is_empty() && !self.links.contains(&Self::key(link));
        self.losses.extend(link.filter(is_lost).map(|link| article::shortened(&link, 200)));
        // What a player holds is for browsers that cannot show it.
        if !PLAYERS.contains(&tag) {
            node.children().iter().for_each(|child| self.look_for(&child));
        }
    }
}

pub fn convert(html: &str) -> Result<Converted, String> {
    check_depth(html)?;
    let unreadable = |error| format!("its HTML cannot be read: {error}");
    let tree = CONVERTER.html_to_tree(html).map_err(unreadable)?;
    if is_too_deep(&tree.root(), MAX_HTML_DEPTH) {
        return Err(format!("its HTML nests more than {MAX_HTML_DEPTH} deep"));
    }
    let markdown = CONVERTER.convert(&tree).map_err(unreadable)?;
    // Writers indent with unbreakable spaces, which as plain ones would make code.
    let unindented = |line: &str| {
        if line.trim_start_matches(' ').starts_with('\u{A0}') { line.trim_start() } else { line }.replace('\u{A0}', " ")
    };
    let markdown = markdown.lines().map(unindented).collect::<Vec<_>>().join("\n");
    // Two line breaks are how many editors write a new paragraph.
    let lines: Vec<&str> = markdown.lines().map(|line| if line.trim().is_empty() { "" } else { line }).collect();
    let mut output = String::new();
    for (at, line) in lines.iter().enumerate() {
        let ends_block = lines.get(at + 1).is_none_or(|next| next.is_empty());
        if !(line.is_empty() && ends_block) {
            output.push_str(if ends_block { line.trim_end() } else { line });
            output.push('\n');
        }
    }
    let mut audit = Audit::of(&output);
    audit.look_for(&tree.root());
    if audit.losses.len() > MOST_LOSSES {
        audit.losses.truncate(MOST_LOSSES);
        audit.losses.push("and more, so compare it with the original".to_owned());
    }
    Ok(Converted { markdown: output.trim().to_owned(), losses: audit.losses })
}

/// Word writes a list as paragraphs that start with their bullet or number.
fn word_list_item(paragraph: &str) -> Option<String> {
    let (marker, text) = paragraph.split_once("  ")?;
    let number = marker
        .strip_suffix("\\.")
        .or(marker.strip_suffix(['.', ')']))
        .and_then(|number| number.trim_end_matches('\\').parse::<u16>().ok());
    let marker = match marker {
        "·" | "•" | "\\-" | "-" | "\u{F0B7}" => "-".to_owned(),
        "o" | "§" => "  -".to_owned(),
        _ => format!("{}.", number?),
    };
    Some(format!("{marker} {}", text.trim_start()))
}

pub fn convert_pasted(html: &str) -> Result<Converted, String> {
    let Converted { markdown, losses } =
        convert(html).map_err(|fault| format!("That cannot be pasted with its formatting: {fault}."))?;
    let (mut output, mut last_marker) = (String::new(), None);
    for paragraph in markdown.split("\n\n") {
        let item = word_list_item(paragraph).filter(|_| html.contains("mso-list"));
        let marker = item.as_ref().map(|item| item.starts_with(|letter: char| letter.is_ascii_digit()));
        output.push_str(if marker.is_some() && marker == last_marker { "\n" } else { "\n\n" });
        output.push_str(item.as_deref().unwrap_or(paragraph));
        last_marker = marker;
    }
    Ok(Converted { markdown: output.trim().to_owned(), losses })
}
