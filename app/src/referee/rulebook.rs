//! The editor of a campaign's own rulebook.

use galaxy_model::{
    forms::{Action, FormState, field},
    limits::MAX_IMAGE_BYTES,
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Page,
        buttons::{ActionButton, Hidden, UploadForm},
        forms::FormHtml,
        here,
    },
    turn::player_nav::referee_page,
};

pub fn editor(form: &FormState) -> Page {
    let hint = "Markdown. Each heading, such as “## Battles”, is a rule that players can ask about. Keep the {#anchors}, which links use.";
    let body = view! {
        <div class="narrow">
            {form.summary()} <UploadForm action=here(to::REFEREE_RULEBOOK)>
                <Hidden name=field::VERSION value=form.get(field::VERSION) />
                {form.field(field::BODY, "The rulebook").hint(hint).required().textarea(24)}
                {form
                    .field(field::NOTE, "What changed")
                    .hint("Optional. During play the change is announced, with this and the difference.")
                    .input("text", "off")}
                <p class="actions">
                    <ActionButton action=Action::Save label="Save the rulebook" />
                    <a href=here(to::RULES)>"Read it"</a>
                    <a href=here(to::RULES_HISTORY)>"Its history"</a>
                </p>
                <details open=form.action() == Action::Picture>
                    <summary>"Add a picture"</summary>
                    {form.field(field::FILE, "The picture").file("image/*", MAX_IMAGE_BYTES)}
                    {form
                        .field(field::ALT, "What it shows")
                        .hint("It is added at the end of the text. Move its line to where it belongs, and save.")
                        .input("text", "off")}
                    <ActionButton action=Action::Picture label="Add the picture" class="quiet" />
                </details>
            </UploadForm>
        </div>
    };
    referee_page("Rulebook", None, body)
}
