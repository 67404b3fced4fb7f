//! Places within one text that a link can lead to: headings and footnotes.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::slug;

/// Ids begin with `prefix`, which keeps them apart from the page's own and from other texts'.
pub struct Anchors {
    prefix: String,
    /// Each heading's slug, in order.
    headings: Vec<String>,
    /// Each footnote's number, by its label.
    notes: HashMap<String, usize>,
    headings_done: usize,
    /// How many headings have each slug.
    uses: HashMap<String, usize>,
}

impl Anchors {
    pub fn of<'a: 'b, 'b>(prefix: &str, events: impl Iterator<Item = &'b Event<'a>>) -> Self {
        let (mut headings, mut notes, mut uses) = (Vec::new(), HashMap::new(), HashMap::new());
        let mut words: Option<String> = None;
        for event in events {
            match (event, &mut words) {
                (Event::Start(Tag::Heading { .. }), _) => words = Some(String::new()),
                (Event::Text(text) | Event::Code(text), Some(words)) => words.push_str(text),
                (Event::End(TagEnd::Heading(_)), _) => {
                    let stem = slug::any_script(&words.take().unwrap_or_default());
                    let earlier = *uses.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(0);
                    headings.push(if earlier == 0 { stem } else { format!("{stem}-{earlier}") });
                }
                (Event::FootnoteReference(label), _) => {
                    let next = notes.len() + 1;
                    notes.entry(label.to_lowercase()).or_insert(next);
                }
                _ => {}
            }
        }
        uses.extend(headings.iter().map(|slug| (slug.clone(), 0)));
        Self { prefix: prefix.to_owned(), headings, notes, headings_done: 0, uses }
    }

    fn note(&mut self, label: &str) -> usize {
        let next = self.notes.len() + 1;
        *self.notes.entry(label.to_lowercase()).or_insert(next)
    }

    /// WordPress puts `h-` before a heading's words.
    fn heading_named(&self, fragment: &str) -> Option<String> {
        let typed = slug::any_script(&percent_decode_str(fragment).decode_utf8_lossy());
        let found = [typed.as_str(), typed.trim_start_matches("h-")]
            .into_iter()
            .find(|slug| !slug.is_empty() && self.uses.contains_key(*slug));
        found.map(|slug| format!("#{}h-{slug}", self.prefix))
    }

    /// Takes the same events again, in order. The HTML that it adds is its own, so it comes after `tamed`.
    pub fn apply<'a>(&mut self, event: Event<'a>) -> Event<'a> {
        match event {
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                let id = self.headings.get(self.headings_done).map(|slug| format!("{}h-{slug}", self.prefix).into());
                self.headings_done += 1;
                Event::Start(Tag::Heading { level, id, classes, attrs })
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let heading = dest_url.strip_prefix('#').and_then(|fragment| self.heading_named(fragment));
                Event::Start(Tag::Link { link_type, dest_url: heading.map_or(dest_url, Into::into), title, id })
            }
            Event::FootnoteReference(label) => {
                let (number, prefix) = (self.note(&label), &self.prefix);
                Event::InlineHtml(format!(r##"<sup><a href="#{prefix}note-{number}">{number}</a></sup>"##).into())
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                let (number, prefix) = (self.note(&label), &self.prefix);
                Event::Html(
                    format!(r#"<div class="footnote" id="{prefix}note-{number}"><sup>{number}</sup><div>"#).into(),
                )
            }
            Event::End(TagEnd::FootnoteDefinition) => Event::Html("</div></div>".into()),
            other => other,
        }
    }
}
