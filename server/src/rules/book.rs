//! Rulebooks: Markdown from `content/`, with an anchor for each rule and tables from the engine.

use std::{collections::BTreeMap, sync::LazyLock};

use galaxy_app::{
    frame::SafeHtml,
    rules::book::{HouseRule, Rulebook, rulebook},
};
use galaxy_engine::{
    kit::fields::{Field, FieldKind, Form},
    registry::{self, RULESETS, Registered},
};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};
use rust_embed::Embed;

use crate::{
    campaigns::InCampaign,
    news::markdown::{EXTENSIONS, link_rules},
    store::campaigns::Stage,
    web::{Reply, Visit, WebError},
};

#[derive(Embed)]
#[folder = "../content/rulesets"]
struct Sources;

pub fn book_of(ruleset: &Registered) -> Result<&'static Rulebook, WebError> {
    static BOOKS: LazyLock<BTreeMap<&str, Rulebook>> = LazyLock::new(|| {
        let book = |ruleset: &Registered| {
            let source = Sources::get(&format!("{}.md", ruleset.id))?;
            Some((ruleset.id, render(&with_tables(&String::from_utf8_lossy(&source.data), ruleset))))
        };
        RULESETS.iter().filter_map(book).collect()
    });
    BOOKS.get(ruleset.id).ok_or(WebError::NotFound)
}

/// Replaces each line like `{{exploration}}` with the engine's table of that name.
fn with_tables(source: &str, ruleset: &Registered) -> String {
    let expand = |line: &str| {
        let rows = (ruleset.rulebook_table)(line.strip_prefix("{{")?.strip_suffix("}}")?)?;
        let mut lines: Vec<String> = rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect();
        lines.insert(1, format!("{}|", "|---".repeat(rows.first()?.len())));
        Some(lines.join("\n"))
    };
    source.lines().map(|line| expand(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

/// The source is the project's own, so it is trusted.
fn render(source: &str) -> Rulebook {
    let mut book = Rulebook::default();
    let mut events = Vec::new();
    let mut heading = None;
    for event in Parser::new_ext(source, EXTENSIONS | Options::ENABLE_HEADING_ATTRIBUTES) {
        match &event {
            Event::Start(Tag::Heading { id: Some(id), classes, .. }) => {
                heading = Some((id.to_string(), String::new(), !classes.is_empty()))
            }
            Event::Text(text) | Event::Code(text) => heading.iter_mut().for_each(|(_, title, _)| title.push_str(text)),
            Event::End(TagEnd::Heading(level)) => match heading.take() {
                Some((id, title, _)) if *level == HeadingLevel::H2 => book.chapters.push((id, title)),
                Some((id, title, departs)) if id.contains(char::is_uppercase) => {
                    let label = match (id.contains("-R"), departs) {
                        (true, true) => r#" <span class="tag">Ruling: departs from the original</span>"#,
                        (true, false) => r#" <span class="tag">Ruling</span>"#,
                        (false, _) => "",
                    };
                    events.push(Event::InlineHtml(
                        format!(r##" <a class="rule-id" href="#{id}">{id}</a>{label}"##).into(),
                    ));
                    book.rules.push((id, title));
                }
                _ => {}
            },
            _ => {}
        }
        events.push(event);
    }
    let mut page = String::new();
    html::push_html(&mut page, link_rules(events.into_iter(), ""));
    // Wide tables and long orders scroll, so the keyboard must be able to reach them.
    let page = page.replace("<table>", r#"<table tabindex="0">"#).replace("<pre>", r#"<pre tabindex="0">"#);
    Rulebook { html: SafeHtml(page), ..book }
}

/// The house rules in which `new` differs from `old`. A missing value is the default.
pub fn differences(fields: &[Field], old: &Form, new: &Form) -> Vec<HouseRule> {
    let difference = |field: &Field| {
        let [old, new] = [old, new].map(|form| form.get(field.key).cloned().unwrap_or_else(|| field.default_value()));
        let value = match field.kind {
            FieldKind::Choice(choices) => {
                choices.iter().find(|(value, _)| *value == new).map(|(_, label)| (*label).to_owned())
            }
            _ => None,
        };
        (old != new).then(|| HouseRule { label: field.label, value: value.unwrap_or(new), rule: field.rule })
    };
    fields.iter().filter_map(difference).collect()
}

pub async fn of_ruleset(visit: Visit) -> Reply {
    let ruleset = registry::find(visit.param("id")).ok_or(WebError::NotFound)?;
    let book = book_of(ruleset)?;
    Ok(visit.page(|| rulebook(ruleset.title, book, None, false)))
}

pub async fn of_campaign(at: InCampaign) -> Reply {
    let ruleset = at.campaign.ruleset;
    let book = book_of(ruleset)?;
    let house_rules = differences(&(ruleset.forms)().options, &Form::new(), &at.campaign.options);
    Ok(at.page(|| {
        rulebook(
            ruleset.title,
            book,
            Some(house_rules),
            matches!(at.campaign.stage, Stage::Running(day) if day.has_new_options),
        )
    }))
}
