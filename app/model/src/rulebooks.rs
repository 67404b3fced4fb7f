//! A rulebook, ready to be read.

use galaxy_engine::game::Example;

use crate::text::{Difference, SafeHtml};

#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    /// Its edition's.
    pub id: String,
    pub title: String,
    pub sections: Vec<Section>,
    /// The house rules, and the numbers that are not standard.
    pub settings: Vec<Setting>,
    /// Where a campaign departs from its edition.
    pub house_rules: Vec<Setting>,
    /// Placeholders that name no setting.
    pub unknown_keys: Vec<String>,
}

impl Rulebook {
    /// Ids and titles.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sections
            .iter()
            .filter(|section| section.is_rule)
            .map(|section| (section.anchor.as_str(), section.title.as_str()))
    }

    pub fn chapter(&self, first: usize) -> &[Section] {
        let rest = &self.sections[first..];
        &rest[..1 + rest[1..].iter().take_while(|section| section.depth > rest[0].depth).count()]
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    pub anchor: String,
    /// 0 for a chapter; none for what comes before the first heading.
    pub depth: Option<u8>,
    pub title: String,
    pub is_rule: bool,
    pub label: Option<&'static str>,
    pub parts: Vec<Part>,
    /// Its words, for search.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum Part {
    Prose(SafeHtml),
    Example(Example),
    /// Why an example does not run.
    Fault(String),
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    pub label: String,
    pub old: String,
    pub value: String,
    pub rule: Option<&'static str>,
    pub is_option: bool,
}

pub struct Comparison {
    /// Old, then new.
    pub titles: [String; 2],
    pub settings: Vec<Setting>,
    /// Anchor, title and change.
    pub passages: Vec<(String, String, Difference)>,
}
