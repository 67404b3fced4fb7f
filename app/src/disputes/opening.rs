//! The form that opens a dispute.

use galaxy_model::{
    campaigns::DatedNotice,
    forms::{FormState, field},
    ids::EntrantId,
    routes::Link,
    rulebooks::Rulebook,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Page,
        buttons::{Hidden, PostForm, Submit},
        forms::FormHtml,
        here,
        notices::notice_list,
        parts::PageHead,
    },
    rules::{rule_choices, rules_tabs},
};

pub struct Opening {
    /// The form’s address, which names the subject.
    pub action: String,
    pub event: Option<DatedNotice>,
    /// Path and title.
    pub post: Option<(String, String)>,
    /// The other empires: ids and names.
    pub others: Vec<(EntrantId, String)>,
    pub order_words: Vec<String>,
}

pub fn opening(page: Opening, book: &Rulebook, form: &FormState) -> Page {
    let event = page.event.map(|event| {
        view! {
            <h2>"About this"</h2>
            <p class="caution">"It is attached as evidence, so the other parties and whoever rules will read it."</p>
            {notice_list([&event])}
        }
    });
    let post = page
        .post
        .map(|(path, title)| view! { <p>"About the post "<a href=here(Link::stored(path))>{title}</a>"."</p> });
    let party = |(id, name): (EntrantId, String)| form.field(format!("party_{id}"), name).checkbox();
    let words = [("", "None")].into_iter().chain(page.order_words.iter().map(|word| (word.as_str(), word.as_str())));
    let scope = (!page.order_words.is_empty()).then(|| {
        view! {
            <details class="spaced" open=!form.get(field::WORD).is_empty()>
                <summary>"It is about orders that I cannot see"</summary>
                <p class="hint">
                    "The moderator can unseal the parties’ orders of one kind on one day, and nothing else. Everyone is told if they do."
                </p>
                <div class="field-grid">
                    {form.field(field::WORD, "Kind of order").select(words)}
                    {form.field(field::DAY, "Day").input("date", "off")}
                </div>
            </details>
        }
    });
    let fields = view! {
        {event}
        {post}
        <Hidden name=field::KEY value=form.get(field::KEY) />
        {form.field(field::TITLE, "Title").required().input("text", "off")}
        {form
            .field(field::STATEMENT, "Your statement")
            .hint(
                "What happened, and what you ask for. If no moderator is free to rule, the other players read it and vote.",
            )
            .required()
            .textarea(6)}
        <fieldset class="spaced">
            <legend>"The other parties"</legend>
            {page.others.into_iter().map(party).collect_view()}
        </fieldset>
        {rule_choices(form, book, "Not sure")}
        {scope}
        <Submit label="Open the dispute" />
    };

    Page::new(
        "Flag a problem",
        view! {
            <div class="narrow">
                <PageHead
                    title="Flag a problem"
                    lede="Say what you think is wrong, and someone who is not part of it will rule."
                />
                {rules_tabs()}
                {form.summary()}
                <PostForm action=page.action class="panel">
                    {fields}
                </PostForm>
            </div>
        },
    )
}
