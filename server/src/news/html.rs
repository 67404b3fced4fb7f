//! HTML from another blog or from the clipboard, as Markdown. Nothing in it is fetched, and no markup survives.

use std::sync::LazyLock;

use htmd::{
    Element, HtmlToMarkdown,
    element_handler::{HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, Options},
};

use crate::limits::MAX_HTML_DEPTH;

const NEVER_CLOSED: [&str; 22] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr", "p",
    "li", "td", "th", "tr", "dd", "dt", "option",
];

fn children(handlers: &dyn Handlers, element: &Element) -> String {
    handlers.walk_children_content(element.node, element.context)
}

/// Emphasis cannot cross a line or start with a space, so each line is wrapped by itself.
fn wrapped(text: &str, mark: &str) -> String {
    let line = |line: &str| {
        let words = line.trim();
        let is_wrapped = words.starts_with(mark) && words.ends_with(mark) && (mark == "**" || !words.starts_with("**"));
        if words.is_empty() || is_wrapped || words.starts_with(['#', '>', '|']) || words.starts_with("- ") {
            line.to_owned()
        } else {
            line.replacen(words, &format!("{mark}{words}{mark}"), 1)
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
    Some(marks.fold(children(handlers, element), |text, (_, mark)| wrapped(&text, mark)).into())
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
        Some(format!("\n\n{}\n\n", children(handlers, element).trim()).into())
    } else {
        handlers.fallback(element)
    }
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
        .skip_tags(vec![
            "script", "style", "head", "title", "noscript", "template", "svg", "object", "form", "textarea", "xml",
        ])
        .add_handler(vec!["span", "font", "b", "strong", "i", "em", "s", "strike", "del"], styled)
        .add_handler(vec!["iframe", "embed", "video", "audio"], framed)
        .add_handler(vec!["table", "tbody", "tr", "td"], table_part)
        .add_handler(vec!["div"], block)
        .add_handler(vec!["a"], anchor)
        .add_handler(vec!["img"], picture)
        .build()
});

/// Parsing takes time, and converting takes stack, in proportion to the depth.
fn check_depth(html: &str) -> Result<(), String> {
    let mut open: Vec<String> = Vec::new();
    for tag in html.split('<').skip(1) {
        let (is_end, rest) = tag.strip_prefix('/').map_or((false, tag), |rest| (true, rest));
        let name = rest
            [..rest.find(|letter: char| letter.is_whitespace() || "/>".contains(letter)).unwrap_or(rest.len())]
            .to_ascii_lowercase();
        if is_end {
            // A stray end tag closes nothing, and a misplaced one may close only itself.
            open.iter().rposition(|each| *each == name).map(|at| open.remove(at));
        } else if name.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && !NEVER_CLOSED.contains(&name.as_str())
        {
            open.push(name);
        }
        if open.len() > MAX_HTML_DEPTH {
            return Err(format!("its HTML nests more than {MAX_HTML_DEPTH} deep"));
        }
    }
    Ok(())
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
    let markdown = CONVERTER.convert(&tree).map_err(unreadable)?.replace('\u{A0}', " ");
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
