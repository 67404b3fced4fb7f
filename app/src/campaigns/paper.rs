//! The desk's page for the paper's name, look, menu and pictures. `paper.js` shows each choice at once.

use galaxy_model::{
    forms::{FormState, field},
    limits::{MAX_IMAGE_BYTES, MAX_MENU_LINKS},
    paper::{Look, OPTIONAL_SECTIONS},
    routes::to,
};
use leptos::prelude::*;

use super::desk::desk_page;
use crate::{
    frame::{
        Html, Page,
        buttons::{Submit, UploadForm},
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

fn picture_fields(slots: &[Slot], form: &FormState) -> Html {
    view! {
        <h2>"Logo, banner and emblems"</h2>
        {form
            .field(field::IMAGE, "A new picture")
            .hint("A logo or an emblem looks best square, and a banner about four times as wide as it is high.")
            .file("image/*", MAX_IMAGE_BYTES)}
        {form.field(field::TARGET, "Use it as").select(slots.iter().map(|slot| (slot.key.clone(), slot.label.clone())))}
        <ul class="rows">{slots.iter().filter_map(|slot| picture(slot, form)).collect_view()}</ul>
    }
    .into_html()
}

fn picture(slot: &Slot, form: &FormState) -> Option<Html> {
    let source = here(to::IMAGE.with(slot.picture.as_ref()?).query("size", "small"));
    let remove =
        form.field(format!("remove_{}", slot.key), format!("Remove {}", slot.label.replacen('T', "t", 1))).checkbox();
    Some(
        view! {
            <li>
                <img class="thumbnail" src=source alt="" />
                {remove}
            </li>
        }
        .into_html(),
    )
}

pub fn paper(slots: &[Slot], form: &FormState) -> Page {
    let sections = OPTIONAL_SECTIONS.map(|(key, _, label)| form.field(format!("menu_{key}"), label).checkbox());
    let links = format!(
        "Up to {MAX_MENU_LINKS}, one a line: a label, then an address. For example: Chat https://example.org/chat"
    );
    let content = view! {
        <UploadForm action=here(
            to::SETTINGS_PAPER,
        )>
            {form
                .field(field::NAME, "The paper’s name")
                .hint("It stands above the campaign’s title. It can be blank.")
                .input("text", "off")}
            {form.field(field::LOOK, "Look").select(Look::ALL.map(|look| (look.key(), look.label())))}
            {form.field(field::OWN_COLOUR, "Use a colour of our own").checkbox()}
            {form
                .field(field::COLOUR, "Colour")
                .hint("It is darkened by day and lightened by night, as far as it must be for people to read it.")
                .input("color", "off")} <div class="scripted">{sample()}</div> <fieldset>
                <legend>"In the menu"</legend>
                <p class="hint">"What you leave out moves to the foot of each page."</p>
                {sections}
            </fieldset> {form.field(field::LINES, "Links of your own").hint(links).textarea(3)}
            {picture_fields(slots, form)} <Submit label="Save" />
        </UploadForm>
    };
    Page { script: Some("paper.js"), ..desk_page("Paper", form, content) }
}
