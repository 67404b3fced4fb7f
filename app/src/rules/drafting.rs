//! Editing a draft edition: its name, its numbers, its rows and its text.

use galaxy_engine::kit::{
    fields::Field,
    numeric_settings::{NumericSetting, Range},
    rows::{Row, RowSet},
};
use galaxy_model::{
    forms::{Action, FormState, field},
    routes::{OnSite, Template, to},
    rulebooks::Comparison,
    text::segment,
};
use leptos::prelude::*;

use super::{
    library::{Card, ComparisonHtml},
    rows,
};
use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Csrf, Guarded, Hidden, Submit, UploadForm},
        forms::FormHtml,
        parts::PageHead,
    },
    html::IntoHtml,
};

pub enum Tab {
    About,
    Numbers(Vec<Field>, Vec<NumericSetting>),
    Rows(Vec<RowSet>),
    /// Without a row, it is for a new one.
    Row(RowSet, Option<Row>),
    /// Anchors and titles.
    Contents(Vec<(String, String)>),
    /// An anchor, or `all`.
    Section(String),
    /// What would be published, set against its parent if it has one.
    Review(Option<Comparison>),
}

/// Each with the rest of its address.
pub const TABS: [(Template<OnSite>, Option<&str>, &str); 6] = [
    (to::RULESET_EDIT, Some("numbers"), "Settings"),
    (to::RULESET_EDIT, Some("rows"), "Pieces"),
    (to::RULESET_EDIT, Some("text"), "Text"),
    (to::RULESET, None, "Read"),
    (to::RULESET_DIFF, None, "Compare"),
    (to::RULESET_EDIT, None, "Name and publish"),
];

const READERS: [(&str, &str); 2] =
    [("anyone", "Anyone, in the site’s library"), ("campaigns", "Only those who can read a campaign that plays it")];

pub fn new_ruleset(form: &FormState, largest: usize) -> Page {
    let fields = view! {
        {form.summary()}
        <Hidden name=field::KEY value=form.get(field::KEY) />
        {form
            .field(field::FILE, "A file")
            .hint("An edition downloaded from any Galaxy site, or rules of your own in Markdown.")
            .file(".md,.markdown,.txt", largest)}
        {form
            .field(field::BODY, "Or paste it here")
            .hint("Each heading becomes a rule, with an anchor that questions and disputes can cite.")
            .textarea(12)}
        {form.field(field::TITLE, "Title").hint("Leave it empty to use the file’s own.").input("text", "off")}
        <Submit label="Make a draft" />
    };
    let lede = "The site does not referee rules of your own. A campaign that plays them has the blog, the roster, Q&A \
                and disputes.";
    Page::new(
        "A new rulebook",
        view! {
            <div class="narrow">
                <PageHead title="A new rulebook" lede />
                <UploadForm action=to::NEW_RULESET.href()>{fields}</UploadForm>
            </div>
        },
    )
}

fn setting(form: &FormState, setting: &NumericSetting) -> Html {
    let control = form.field(&setting.key, setting.label()).or_value(&setting.standard);
    match &setting.range {
        Range::Number(range) => {
            let control =
                control.hint(format!("Standard: {}. From {} to {}.", setting.standard, range.start(), range.end()));
            // A phone's number pad has no minus sign.
            if *range.start() < 0 { control.input("text", "off") } else { control.number() }
        }
        Range::Words(words) => {
            control.hint(format!("Standard: {}.", setting.standard)).select(words.iter().map(|word| (*word, *word)))
        }
    }
}

fn numbers(card: &Card, options: &[Field], numeric_settings: &[NumericSetting], form: &FormState) -> Html {
    let mut names: Vec<&str> = Vec::new();
    numeric_settings
        .iter()
        .for_each(|setting| names.extend((!names.contains(&setting.group)).then_some(setting.group)));
    let group = |name: &str| {
        let members = || numeric_settings.iter().filter(move |setting| setting.group == name);
        let stands_out = |setting: &NumericSetting| {
            form.errors.iter().any(|(key, _)| *key == setting.key)
                || !["", &setting.standard].contains(&form.get(&setting.key))
        };
        view! {
            <details class="panel" open=members().any(stands_out)>
                <summary>{name.to_owned()}</summary>
                <div class="field-grid dials">{members().map(|each| setting(form, each)).collect_view()}</div>
            </details>
        }
    };
    view! {
        <details class="panel" open>
            <summary>"House rules"</summary>
            {form.ruleset_fields(options, &card.href(to::RULESET))}
        </details>
        {names.into_iter().map(group).collect_view()}
        <p class="save-bar">
            <ActionButton action=Action::Numbers label="Save the settings" />
        </p>
    }
    .into_html()
}

/// `doubts` are where its text seems to name something that the referee lacks.
pub fn edit(card: Card, tab: Tab, doubts: &[String], form: &FormState) -> Page {
    let has_fields = !matches!(tab, Tab::Rows(_) | Tab::Row(..) | Tab::Contents(_) | Tab::Review(_));
    let (is_list, is_row) = (matches!(tab, Tab::Rows(_)), matches!(tab, Tab::Row(..)));
    let doubts = (!has_fields && !is_row).then(|| rows::doubts(doubts));
    let send = |query: &str, class: &'static str, fields: Html| {
        view! {
            <form method="post" action=card.href(to::RULESET_EDIT) + query class=class id="draft-form">
                <Csrf />
                <Hidden name=field::VERSION value=form.get(field::VERSION) />
                {fields}
            </form>
        }
        .into_html()
    };
    let section_query = |anchor: &str| format!("?section={}", segment(anchor));
    let (current, content) = match tab {
        Tab::About => {
            let fields = view! {
                {form.field(field::TITLE, "Title").required().input("text", "off")}
                {form
                    .field(field::NOTE, "Note")
                    .hint("What is different, and why. Players read it when a campaign moves to this edition.")
                    .textarea(3)}
                {form.field(field::READERS, "Who may read it, once it is published").select(READERS)}
                <div class="actions">
                    <ActionButton action=Action::Save label="Save the draft" class="quiet" />
                    <ActionButton action=Action::Review label="Review and publish" />
                </div>
            };
            let delete = view! {
                <ButtonForm
                    action=card.href(to::RULESET_EDIT)
                    label="Delete this draft"
                    class="danger"
                    fields=[Action::Delete.pair()]
                />
            };
            (
                "Name and publish",
                view! {
                    {send("", "panel", fields.into_html())}
                    <Guarded label="Delete" warning="The draft goes for good.">
                        {delete}
                    </Guarded>
                }
                .into_html(),
            )
        }
        Tab::Review(compared) => {
            let readers =
                READERS.iter().find(|(key, _)| *key == form.get(field::READERS)).map_or("", |(_, label)| label);
            let fields = view! {
                <h2>"Check it, then publish"</h2>
                <p>{card.note.clone()}</p>
                <p>{format!("Who may read it: {}.", readers.to_lowercase())}</p>
                {compared.map(|compared| compared.view(&card.href(to::RULESET)))}
                <Hidden name=field::TITLE value=form.get(field::TITLE) />
                <Hidden name=field::NOTE value=form.get(field::NOTE) />
                <p class="hint">"A published edition never changes. To correct one, fork it."</p>
                <div class="actions">
                    <ActionButton action=Action::Publish label="Publish for good" />
                    {card.trials()}
                    <a href=card.href(to::RULESET_EDIT)>"Go on editing"</a>
                </div>
            };
            ("Name and publish", send("", "panel", fields.into_html()))
        }
        Tab::Numbers(options, numeric_settings) => {
            ("Settings", send("?tab=numbers", "", numbers(&card, &options, &numeric_settings, form)))
        }
        Tab::Rows(sets) => ("Pieces", rows::list(&sets)),
        Tab::Row(set, row) => {
            ("Pieces", send(&rows::query(&set, row.as_ref()), "panel", rows::fields(&set, row.as_ref(), form)))
        }
        Tab::Contents(sections) => {
            let link = |(anchor, title): (String, String)| {
                view! {
                    <li>
                        <a href=section_query(&anchor)>{title}</a>
                        " "
                        <span class="muted">{anchor.contains(char::is_uppercase).then_some(anchor.clone())}</span>
                    </li>
                }
            };
            (
                "Text",
                view! {
                    <p>"Choose a passage, or "<a href=section_query("all")>"edit the whole text"</a>"."</p>
                    <ol class="passages">{sections.into_iter().map(link).collect_view()}</ol>
                }
                .into_html(),
            )
        }
        Tab::Section(anchor) => {
            let hint = match card.engine {
                Some(_) => {
                    "Markdown. Keep each {#anchor}. A {{key}} shows a setting’s value. The referee follows the \
                     settings, not the words."
                }
                None => "Markdown. Keep each {#anchor}, so that links to it last. A new heading is given one.",
            };
            (
                "Text",
                send(
                    &section_query(&anchor),
                    "panel",
                    view! {
                        {form.field(field::BODY, "Text").hint(hint).textarea(22)}
                        <Submit label="Save the text" />
                    }
                    .into_html(),
                ),
            )
        }
    };
    let tab = |(page, tab, label): (Template<OnSite>, Option<&str>, &'static str)| {
        let is_current = (label == current).then_some("page");
        let is_shown = match label {
            "Settings" => card.engine.is_some(),
            "Pieces" => card.has_rows,
            _ => true,
        };
        is_shown.then(|| match has_fields {
            // Leaving a tab saves it.
            true => view! {
                <button form="draft-form" name=field::GO.name() value=label aria-current=is_current>
                    {label}
                </button>
            }
            .into_html(),
            false => view! {
                <a href=page.with(&card.id).query_if("tab", tab).href() aria-current=is_current>
                    {label}
                </a>
            }
            .into_html(),
        })
    };
    let body = view! {
        <div class="narrow">
            <PageHead title=card.title.clone() lede="A draft, which only you can see." />
            // Enter presses a form's first button, which must not be a tab.
            {has_fields
                .then(|| {
                    view! {
                        <button form="draft-form" hidden>
                            "Save"
                        </button>
                    }
                })}
            // A piece is saved or cancelled, so that no tab drops a half-filled form.
            {(!is_row)
                .then(|| {
                    view! {
                        <nav class="tabs wrapping" aria-label="Draft">
                            {TABS.map(tab)}
                        </nav>
                    }
                })}
            {form.summary()}
            {doubts}
            {content}
            {is_list.then(|| view! { <p class="actions">{card.trials()}</p> })}
        </div>
    };
    Page::new(format!("{current} · {}", card.title), body)
}
