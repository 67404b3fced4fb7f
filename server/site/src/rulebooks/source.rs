//! A rulebook's Markdown, cut at its anchored headings.

use std::{collections::HashSet, ops::Range};

use galaxy_engine::kit::prose::cut_at_rule_ids;
use galaxy_model::limits::MAX_SLUG_CHARS;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::markup::{markdown, slug};

/// Ids that the page around a book uses, and the editor's names for parts without one.
const RESERVED: [&str; 4] = ["main", "theme", "all", "opening"];

pub struct Heading {
    pub level: u8,
    pub title: String,
    pub anchor: Option<String>,
    /// Marked `.departs`.
    pub departs: bool,
    span: Range<usize>,
}

/// A heading with an anchor and all up to the next; or what comes before the first.
pub struct Cut<'a> {
    pub heading: Option<Heading>,
    pub span: Range<usize>,
    pub body: &'a str,
}

impl Cut<'_> {
    pub fn anchor(&self) -> &str {
        self.heading.as_ref().and_then(|heading| heading.anchor.as_deref()).unwrap_or("opening")
    }

    pub fn title(&self) -> &str {
        self.heading.as_ref().map_or("The opening", |heading| &heading.title)
    }
}

fn headings(text: &str) -> Vec<Heading> {
    let (mut found, mut depth, mut is_inside) = (Vec::<Heading>::new(), 0, false);
    for (event, span) in
        Parser::new_ext(text, markdown::EXTENSIONS | Options::ENABLE_HEADING_ATTRIBUTES).into_offset_iter()
    {
        match event {
            Event::Start(Tag::Heading { level, id, classes, .. }) if depth == 0 => {
                let departs = classes.iter().any(|class| &**class == "departs");
                found.push(Heading {
                    level: level as u8,
                    title: String::new(),
                    anchor: id.map(|id| id.to_string()),
                    departs,
                    span,
                });
                is_inside = true;
            }
            Event::End(TagEnd::Heading(_)) if is_inside => is_inside = false,
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) if is_inside => {
                found.last_mut().into_iter().for_each(|heading| heading.title.push_str(&words))
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    found
}

pub fn cut(text: &str) -> Vec<Cut<'_>> {
    let anchored: Vec<Heading> = headings(text).into_iter().filter(|heading| heading.anchor.is_some()).collect();
    let ends: Vec<usize> = anchored.iter().map(|heading| heading.span.start).chain([text.len()]).collect();
    let opening = Cut { heading: None, span: 0..ends[0], body: &text[..ends[0]] };
    let section = |(heading, &end): (Heading, &usize)| Cut {
        span: heading.span.start..end,
        body: &text[heading.span.end..end],
        heading: Some(heading),
    };
    [opening].into_iter().chain(anchored.into_iter().zip(&ends[1..]).map(section)).collect()
}

/// A first heading that outranks all the others is the book's title. Returns it and the rest.
pub fn without_title(text: &str) -> (Option<String>, &str) {
    let all = headings(text);
    match all.split_first() {
        Some((first, rest))
            if first.level == 1
                && text[..first.span.start].trim().is_empty()
                && rest.iter().all(|each| each.level > 1) =>
        {
            (Some(first.title.clone()), text[first.span.end..].trim_start())
        }
        _ => (None, text),
    }
}

/// Writes an anchor into each heading that has none, so that it stays when the heading is reworded.
pub fn with_anchors(text: &str) -> String {
    let all = headings(text);
    let mut taken: HashSet<String> =
        all.iter().filter_map(|heading| heading.anchor.clone()).chain(RESERVED.map(str::to_owned)).collect();
    let (mut output, mut done) = (String::new(), 0);
    for heading in all.iter().filter(|heading| heading.anchor.is_none()).take(galaxy_model::limits::MAX_BOOK_SECTIONS) {
        let number = heading.title.split(' ').next().unwrap_or_default().trim_end_matches(['.', ')']);
        let stem = match cut_at_rule_ids(&heading.title)[0] {
            ("", Some(id)) => id.to_owned(),
            _ if number.starts_with(char::is_numeric)
                && number.len() < 20
                && number.chars().all(|letter| letter.is_ascii_digit() || letter == '.') =>
            {
                format!("rule-{number}")
            }
            _ => Some(slug::any_script(&heading.title).chars().take(MAX_SLUG_CHARS - 5).collect::<String>())
                .filter(|stem| !stem.is_empty())
                .unwrap_or_else(|| "rule".to_owned()),
        };
        let mut candidates = [stem.clone()].into_iter().chain((2..).map(|numeral| format!("{stem}-{numeral}")));
        let anchor = candidates.find(|anchor| taken.insert(anchor.clone())).unwrap_or_default();
        let whole = text[heading.span.clone()].trim_end();
        // An underlined heading's words end on the line before.
        let words = if whole.trim_start().starts_with('#') {
            whole
        } else {
            whole.rsplit_once('\n').map_or(whole, |(words, _)| words)
        };
        let end = heading.span.start + words.trim_end().len();
        output += &format!("{} {{#{anchor}}}", &text[std::mem::replace(&mut done, end)..end]);
    }
    output + &text[done..]
}

/// `kept` are the anchors that refusals and answers already link to.
pub fn anchor_faults(text: &str, kept: &[String]) -> Vec<String> {
    let anchors: Vec<String> = headings(text).into_iter().filter_map(|heading| heading.anchor).collect();
    let mut seen = HashSet::new();
    let mut faults: Vec<String> = anchors
        .iter()
        .filter_map(|anchor| {
            let is_plain = anchor.chars().count() <= MAX_SLUG_CHARS
                && anchor.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter));
            match (is_plain && !RESERVED.contains(&anchor.as_str()), seen.insert(anchor.to_lowercase())) {
                (false, _) => Some(format!(
                    "{{#{anchor}}} cannot be an anchor. Use letters, digits, hyphens and dots, and another word than \
                     {}.",
                    RESERVED.join(", ")
                )),
                (_, false) => Some(format!("Two headings have the anchor {{#{anchor}}}.")),
                _ => None,
            }
        })
        .collect();
    faults.extend(kept.iter().filter(|anchor| !anchors.contains(anchor)).map(|anchor| {
        format!("The heading with {{#{anchor}}} is gone. Rules keep their anchors, since refusals link to them.")
    }));
    faults
}
