//! Editing a draft edition: its name, its numbers and its text.

use galaxy_engine::kit::{
    dials::{Dial, Range},
    fields::Field,
};
use leptos::prelude::*;

use super::library::Card;
use crate::{
    frame::{
        Html, Page,
        forms::{FormState, button_form, choice, guarded, hidden, post_form, submit, upload_form},
        heading, segment,
    },
    html::IntoHtml,
};

pub enum Tab {
    About,
    Numbers(Vec<Field>, &'static [Dial]),
    /// Anchors and titles.
    Contents(Vec<(String, String)>),
    /// An anchor, or `all`.
    Section(String),
}

pub fn new_ruleset(form: &FormState, largest: usize) -> Page {
    let fields = view! {
        {form.summary()}
        {hidden("key", form.get("key"))}
        {form.field("file", "A file").hint("An edition downloaded from any Galaxy site, or rules of your own in Markdown.").file(".md,.markdown,.txt", largest)}
        {form.field("body", "Or paste it here").hint("Each heading becomes a rule, with an anchor that questions and disputes can cite.").textarea(12)}
        {form.field("title", "Title").hint("Leave it empty to use the file’s own.").input("text", "off")}
        {submit("Make a draft")}
    };
    let lede = "The site does not referee rules of your own. A campaign that plays them has the blog, the roster, Q&A and disputes.";
    Page::new(
        "A new rulebook",
        view! { <div class="narrow">{heading("A new rulebook", lede)}{upload_form("/rulesets/new", fields)}</div> },
    )
}

fn dial(form: &FormState, dial: &Dial) -> Html {
    let control = form.field(&dial.key, dial.label()).or_value(&dial.standard);
    match &dial.range {
        Range::Number(range) => {
            let control =
                control.hint(format!("Standard: {}. From {} to {}.", dial.standard, range.start(), range.end()));
            // A phone's number pad has no minus sign.
            if *range.start() < 0 { control.input("text", "off") } else { control.number() }
        }
        Range::Words(words) => {
            control.hint(format!("Standard: {}.", dial.standard)).select(words.iter().map(|word| (*word, *word)))
        }
    }
}

fn numbers(card: &Card, options: &[Field], dials: &[Dial], form: &FormState) -> Html {
    let mut names: Vec<&str> = Vec::new();
    dials.iter().for_each(|dial| names.extend((!names.contains(&dial.group)).then_some(dial.group)));
    let group = |name: &str| {
        let members = || dials.iter().filter(move |dial| dial.group == name);
        let stands_out = |dial: &Dial| {
            form.errors.iter().any(|(key, _)| *key == dial.key) || !["", &dial.standard].contains(&form.get(&dial.key))
        };
        view! { <details class="panel" open=members().any(stands_out)><summary>{name.to_owned()}</summary><div class="field-grid dials">{members().map(|each| dial(form, each)).collect_view()}</div></details> }
    };
    view! {
        <details class="panel" open><summary>"House rules"</summary>{form.ruleset_fields(options, &card.href(""))}</details>
        {names.into_iter().map(group).collect_view()}
        <p class="save-bar">{choice("numbers", "Save the settings", "")}</p>
    }
    .into_html()
}

pub fn edit(card: Card, tab: Tab, form: &FormState) -> Page {
    let send = |query: &str, class, fields: Html| {
        post_form(card.href(&format!("/edit{query}")), class, (hidden("version", form.get("version")), fields))
    };
    let section_query = |anchor: &str| format!("?section={}", segment(anchor));
    let (current, content) = match tab {
        Tab::About => {
            let fields = view! {
                {form.field("title", "Title").required().input("text", "off")}
                {form.field("note", "Note").hint("What is different, and why. Players read it when a campaign moves to this edition.").textarea(3)}
                <p class="hint">"A published edition can be read by anyone, and never changes. To correct one, fork it."</p>
                <div class="actions">{choice("save", "Save the draft", "quiet")}{choice("publish", "Publish for good", "")}</div>
            };
            let delete = button_form(card.href("/edit"), "Delete this draft", "danger", &[("do", "delete".to_owned())]);
            (
                "Name and publish",
                (send("", "panel", fields.into_html()), guarded("Delete", "The draft goes for good.", delete))
                    .into_html(),
            )
        }
        Tab::Numbers(options, dials) => ("Settings", send("?tab=numbers", "", numbers(&card, &options, dials, form))),
        Tab::Contents(sections) => {
            let link = |(anchor, title): (String, String)| view! { <li><a href=section_query(&anchor)>{title}</a>" "<span class="muted">{anchor.contains(char::is_uppercase).then_some(anchor.clone())}</span></li> };
            ("Text", view! { <p>"Choose a passage, or "<a href=section_query("all")>"edit the whole text"</a>"."</p><ol class="passages">{sections.into_iter().map(link).collect_view()}</ol> }.into_html())
        }
        Tab::Section(anchor) => {
            let hint = match card.engine {
                Some(_) => {
                    "Markdown. Keep each {#anchor}. A {{key}} shows a setting’s value. The referee follows the settings, not the words."
                }
                None => "Markdown. Keep each {#anchor}, so that links to it last. A new heading is given one.",
            };
            (
                "Text",
                send(
                    &section_query(&anchor),
                    "panel",
                    (form.field("body", "Text").hint(hint).textarea(22), submit("Save the text")).into_html(),
                ),
            )
        }
    };
    let tabs = [
        ("/edit?tab=numbers", "Settings"),
        ("/edit?tab=text", "Text"),
        ("", "Read"),
        ("/diff", "Compare"),
        ("/edit", "Name and publish"),
    ];
    let tab = |(rest, label): (&str, &'static str)| {
        (label != "Settings" || card.engine.is_some())
            .then(|| view! { <a href=card.href(rest) aria-current=(label == current).then_some("page")>{label}</a> })
    };
    let body = view! {
        <div class="narrow">
            {heading(card.title.clone(), "A draft, which only you can see.")}
            <nav class="tabs wrapping" aria-label="Draft">{tabs.map(tab)}</nav>
            {form.summary()}
            {content}
        </div>
    };
    Page::new(format!("{current} · {}", card.title), body)
}
