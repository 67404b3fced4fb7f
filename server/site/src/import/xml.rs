//! XML as exporters really write it: with undeclared prefixes and HTML's entities. No entity is ever defined or
//! fetched.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail, ensure};
use galaxy_model::limits::MAX_XML_DEPTH;
use html_escape::decode_html_entities;
use quick_xml::{
    Reader,
    errors::{Error, SyntaxError},
    events::{BytesStart, Event},
};

const MOST_ELEMENTS: usize = 4_000_000;
const CUT_SHORT: &str = "it is cut short; download the export again";

/// The prefix that the readers use for each namespace, by a part of its address that every version has.
const PREFIXES: [(&str, &str); 10] = [
    ("purl.org/atom/app", "app"),
    ("www.w3.org/2007/app", "app"),
    ("/excerpt/", "excerpt"),
    ("wordpress.org/export/", "wp"),
    ("purl.org/rss/1.0/modules/content", "content"),
    ("purl.org/dc/", "dc"),
    ("schemas.google.com/blogger/2018", "blogger"),
    ("purl.org/syndication/thread", "thr"),
    ("schemas.google.com/g/2005", "gd"),
    ("www.w3.org/2005/Atom", ""),
];

#[derive(Default)]
pub struct Node {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub text: String,
    children: Vec<Node>,
}

impl Node {
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// A child's text, trimmed; empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.child(name).map_or("", |child| child.text.trim())
    }

    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn declares(&self, namespace: &str) -> bool {
        self.attributes.iter().any(|(key, value)| key.starts_with("xmlns") && value.contains(namespace))
    }
}

fn open(tag: &BytesStart<'_>, prefixes: &mut HashMap<String, &'static str>) -> Node {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let mut attributes = tag.attributes();
    let attributes: Vec<_> = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .map(|each| (text(each.key.0), decode_html_entities(&String::from_utf8_lossy(&each.value)).into_owned()))
        .collect();
    for (key, address) in &attributes {
        let known = PREFIXES.iter().find(|(part, _)| address.contains(part));
        prefixes.extend(key.strip_prefix("xmlns:").zip(known).map(|(prefix, (_, usual))| (prefix.to_owned(), *usual)));
    }
    let name = text(tag.name().0);
    let name = match name.split_once(':').and_then(|(prefix, local)| Some((*prefixes.get(prefix)?, local))) {
        Some(("", local)) => local.to_owned(),
        Some((prefix, local)) => format!("{prefix}:{local}"),
        None => name,
    };
    Node { name, attributes, ..Node::default() }
}

pub fn parse(text: &str) -> Result<Node> {
    ensure!(text.trim_start().starts_with('<'), "it is not a Blogger or WordPress export: it is not XML, or a zip");
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let mut prefixes = HashMap::new();
    let mut stack: Vec<Node> = Vec::new();
    let mut elements = 0;
    loop {
        let event = reader.read_event().map_err(|error| {
            let before = text.as_bytes().iter().take(reader.error_position().try_into().unwrap_or_default());
            let line = before.filter(|&&byte| byte == b'\n').count() + 1;

            if matches!(error, Error::Syntax(cause) if cause != SyntaxError::InvalidBangMarkup) {
                anyhow!("line {line}: {CUT_SHORT}")
            } else {
                anyhow!("line {line}: the XML is broken: {error}")
            }
        })?;
        let (opened, mut is_closed) = match &event {
            Event::Start(tag) => (Some(open(tag, &mut prefixes)), false),
            Event::Empty(tag) => (Some(open(tag, &mut prefixes)), true),
            Event::End(_) => (None, true),
            Event::DocType(declaration) if String::from_utf8_lossy(declaration).contains("<!ENTITY") => {
                bail!("it defines XML entities, as an entity bomb does and no blog export does")
            }
            Event::Eof => bail!("line {}: {CUT_SHORT}", text.lines().count()),
            _ => (None, false),
        };
        if let Some(node) = opened {
            // Another kind of file is turned away at its first tag.
            if stack.is_empty() && !matches!(node.name.as_str(), "feed" | "rss") {
                return Ok(node);
            }
            elements += 1;
            ensure!(elements <= MOST_ELEMENTS, "it holds more than {MOST_ELEMENTS} XML elements");
            ensure!(stack.len() < MAX_XML_DEPTH, "its XML nests more than {MAX_XML_DEPTH} deep");
            stack.push(node);
        }
        if let Some(current) = stack.last_mut() {
            match &event {
                Event::Text(words) => current.text.push_str(&String::from_utf8_lossy(words)),
                Event::CData(words) => current.text.push_str(&String::from_utf8_lossy(words)),
                Event::GeneralRef(name) => {
                    current.text.push_str(&decode_html_entities(&format!("&{};", String::from_utf8_lossy(name))))
                }
                _ => {}
            }
        }
        // Markup inside Atom's xhtml content is kept as it was written.
        if let Event::Start(tag) = &event
            && let Some(current) = stack.last_mut().filter(|node| node.attribute("type") == "xhtml")
        {
            current.text = String::from_utf8_lossy(&reader.read_text(tag.name())?).into_owned();
            is_closed = true;
        }
        if let Some(closed) = stack.pop_if(|_| is_closed) {
            match stack.last_mut() {
                Some(parent) => parent.children.push(closed),
                None => {
                    let rest = text.get(usize::try_from(reader.buffer_position())?..).unwrap_or_default();
                    ensure!(
                        !rest.contains("<rss") && !rest.contains("<feed"),
                        "it holds two exports, one after the other; import them one at a time"
                    );
                    return Ok(closed);
                }
            }
        }
    }
}
