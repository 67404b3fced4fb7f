//! The desk's page for the paper's name, look, menu and pictures. `paper.js` shows each choice at once.

use galaxy_model::{
    forms::{Action, FormState, field},
    limits::{MAX_IMAGE_BYTES, MAX_MENU_LINKS},
    paper::{Look, OPTIONAL_SECTIONS},
    routes::to,
};
use leptos::prelude::*;

use super::desk::desk_page;
use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, PostForm, Submit, UploadForm},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
};

/// A place for a picture.
pub struct Slot {
    pub key: String,
    pub label: String,
    /// Its key.
    pub picture: Option<String>,
}

fn sample() -> Html {
    view! {
        <div class="panel sample" role="group" aria-label="Preview">
            <p class="network" id="sample-name"></p>
            <article class="teaser lead">
                <p class="kicker story">"Preview"</p>
                <h2>"Truce ends at dawn"</h2>
                <p class="summary">"Envoys left the table last night, and the roads are full of soldiers."</p>
            </article>
        </div>
    }
    .into_html()
}

fn pictures(slots: &[Slot], form: &FormState) -> Html {
    let row = |slot: &Slot| {
        let source = here(to::IMAGE.with(slot.picture.as_ref()?).query("size", "small"));
        let fields = vec![Action::Remove.pair(), (field::TARGET, slot.key.clone())];
        Some(view! {
            <li>
                <span>
                    <img class="thumbnail" src=source alt="" />
                    {slot.label.clone()}
                </span>
                <ButtonForm action=here(to::SETTINGS_PAPER) label="Remove" class="quiet" fields />
            </li>
        })
    };
    view! {
        <UploadForm action=here(to::SETTINGS_PAPER)>
            <h2>"Logo, banner and emblems"</h2>
            {form
                .field(field::TARGET, "Use it as")
                .select(slots.iter().map(|slot| (slot.key.clone(), slot.label.clone())))}
            {form
                .field(field::IMAGE, "Picture")
                .hint("A logo or an emblem looks best square, and a banner about four times as wide as it is high.")
                .required()
                .file("image/*", MAX_IMAGE_BYTES)}
            <ActionButton action=Action::Upload label="Use this picture" />
        </UploadForm>
        <ul class="rows">{slots.iter().filter_map(row).collect_view()}</ul>
    }
    .into_html()
}

pub fn paper(slots: &[Slot], form: &FormState) -> Page {
    let sections = OPTIONAL_SECTIONS.map(|(key, _, label)| form.field(format!("menu_{key}"), label).checkbox());
    let links = format!(
        "Up to {MAX_MENU_LINKS}, one a line: a label, then an address. For example: Chat https://example.org/chat"
    );
    let content = view! {
        <PostForm action=here(to::SETTINGS_PAPER) class="panel">
            {form
                .field(field::NAME, "The paper’s name")
                .hint("It stands above the campaign’s title. It can be blank.")
                .input("text", "off")}
            {form.field(field::LOOK, "Look").select(Look::ALL.map(|look| (look.key(), look.label())))}
            {form.field(field::OWN_COLOUR, "Use a colour of our own").checkbox()}
            {form
                .field(field::COLOUR, "Colour")
                .hint("It is darkened by day and lightened by night, as far as it must be for people to read it.")
                .input("color", "off")}
            <div class="scripted">{sample()}</div>
            <fieldset>
                <legend>"In the menu"</legend>
                <p class="hint">"What you leave out moves to the foot of each page."</p>
                {sections}
            </fieldset>
            {form.field(field::LINES, "Links of your own").hint(links).textarea(3)}
            <Submit label="Save" />
        </PostForm>
        {pictures(slots, form)}
    };
    Page { script: Some("paper.js"), ..desk_page("Paper", form, content) }
}
