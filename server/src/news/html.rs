//! HTML from another blog or from the clipboard, as Markdown. Nothing in it is fetched, and no markup survives.

use std::sync::LazyLock;

use htmd::{
    Element, HtmlToMarkdown,
    element_handler::{Context, HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, Options},
};

use crate::limits::MAX_HTML_DEPTH;

const EMPTY: [&str; 14] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];
/// The next of its kind closes it.
const LEFT_OPEN: [&str; 8] = ["p", "li", "td", "th", "tr", "dd", "dt", "option"];
const MOST_TAGS: usize = 40_000;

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

/// A player or a frame cannot be carried over, so it becomes a link.
fn framed(_: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let source = element.node.attr("src")?;
    let address = url::Url::parse("https://localhost")
        .ok()?
        .join(&source)
        .ok()
        .filter(|_| source.starts_with("http") || source.starts_with("//"))?;
    Some(format!("\n\n<{address}>\n\n").into())
}

fn is_picture_frame(node: &Node<'_>) -> bool {
    node.attr("class").is_some_and(|class| class.contains("tr-caption-container"))
}

/// Blogger lays out a captioned picture as a table.
fn table_part(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let is_layout = is_picture_frame(element.node)
        || std::iter::successors(element.node.parent(), Node::parent).take(3).any(|node| is_picture_frame(&node));
    if is_layout {
        return Some(format!("\n\n{}\n\n", children(handlers, element).trim()).into());
    }
    let has = |tag| element.node.children().iter().any(|part| part.find(|node| node.tag_name() == Some(tag)).is_some());
    if element.tag == "table" && has("table") {
        return Some(format!("\n\n{}\n\n", children(handlers, element).trim()).into());
    }
    let headless = (element.tag == "table" && !has("th")).then(|| headless_table(handlers, element.node)).flatten();
    headless.map(Into::into).or_else(|| handlers.fallback(element))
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

/// Markdown's tables need a heading, so the first row becomes one. A single row or column is only a layout.
fn headless_table(handlers: &dyn Handlers, table: &Node<'_>) -> Option<String> {
    let sections = table.children();
    let mut rows: Vec<Vec<String>> = Vec::new();
    for section in &sections {
        for row in section.children().iter().filter(|row| row.tag_name() == Some("tr")) {
            let cell = |cell: Node<'_>| {
                handlers
                    .walk_children_content(&cell, Context::INLINE)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .replace('|', "&#124;")
            };
            rows.push(row.children().iter().filter(|cell| cell.tag_name() == Some("td")).map(cell).collect());
        }
    }
    let width = rows.iter().map(Vec::len).max().filter(|&width| width > 1 && rows.len() > 1)?;
    rows[0].resize(width, String::new());
    rows.insert(1, vec!["---".to_owned(); width]);
    Some(format!("\n\n{}\n", rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect::<String>()))
}

fn block(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let is_footer = element.node.attr("class").is_some_and(|class| class.contains("blogger-post-footer"));
    (!is_footer).then(|| handlers.fallback(element)).flatten()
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
        .skip_tags(vec!["script", "style", "head", "title", "noscript", "template", "svg", "object", "textarea", "xml"])
        .add_handler(vec!["span", "font", "b", "strong", "i", "em", "s", "strike", "del"], styled)
        .add_handler(vec!["iframe", "embed", "video", "audio"], framed)
        .add_handler(vec!["table", "tbody", "tr", "td"], table_part)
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

pub fn as_markdown(html: &str) -> Result<String, String> {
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
    Ok(output.trim().to_owned())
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

pub fn pasted_as_markdown(html: &str) -> Result<String, String> {
    let markdown = as_markdown(html).map_err(|fault| format!("That cannot be pasted with its formatting: {fault}."))?;
    let (mut output, mut last_marker) = (String::new(), None);
    for paragraph in markdown.split("\n\n") {
        let item = word_list_item(paragraph).filter(|_| html.contains("mso-list"));
        let marker = item.as_ref().map(|item| item.starts_with(|letter: char| letter.is_ascii_digit()));
        output.push_str(if marker.is_some() && marker == last_marker { "\n" } else { "\n\n" });
        output.push_str(item.as_deref().unwrap_or(paragraph));
        last_marker = marker;
    }
    Ok(output.trim().to_owned())
}
