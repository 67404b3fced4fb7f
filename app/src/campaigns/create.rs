//! A new campaign, and the fields that its settings share.

use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{PostForm, Submit},
        forms::FormHtml,
        parts::PageHead,
        time::zone_choices,
    },
    html::IntoHtml,
};

pub(super) fn identity_fields(form: &FormState) -> Html {
    let visibility = [("public", "Anyone: people can ask to join"), ("private", "Only people who are invited")];
    view! {
        {form.field(field::TITLE, "Title").required().input("text", "off")}
        {form.field(field::TAGLINE, "Tagline").hint("One line under the title. Optional.").input("text", "off")}
        {form.field(field::VISIBILITY, "Who can read it").select(visibility)}
    }
    .into_html()
}

pub(super) fn clock_fields(form: &FormState, has_started: bool) -> Html {
    let start_hint = "Optional. Play begins on this day, or when you start the game if that is later.";
    view! {
        {form.field(field::ZONE, "Time zone").select(zone_choices())}
        {form
            .field(field::DAY_END, "The day ends at")
            .hint("With 04:00, a turn at 1 a.m. still belongs to the day before.")
            .required()
            .input("time", "off")}
        {(!has_started).then(|| form.field(field::START_DATE, "Start date").hint(start_hint).input("date", "off"))}
    }
    .into_html()
}

pub fn new_campaign(form: &FormState, editions: Vec<(String, String)>) -> Page {
    let fields = view! {
        {form.summary()}
        {identity_fields(form)}
        {form
            .field(field::EDITION, "Rulebook")
            .hint(
                "This chooses the game, for good. “A game of your own” is one that you make in forms. Marches, Nightfall and Entente come with scripts that you can change.",
            )
            .select(editions)}
        {form
            .field(field::SLUG, "Address")
            .hint("The last part of its link, as in /c/my-war. Leave it empty to follow the title.")
            .input("text", "off")}
        <div data-suggest-zone=form.is_valid().then_some("yes")>{clock_fields(form, false)}</div>
        <Submit label="Create campaign" />
    };
    let lede = "You will be its host. House rules, days off and invitations come next.";
    Page::new(
        "New campaign",
        view! {
            <div class="slim">
                <PageHead title="New campaign" lede />
                <PostForm action=to::NEW_CAMPAIGN.href() class="panel">
                    {fields}
                </PostForm>
            </div>
        },
    )
}
