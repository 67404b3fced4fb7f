//! The calendar, the house rules and the campaign's name.

use galaxy_engine::kit::fields::Field;
use galaxy_model::{
    campaigns::WEEKDAYS,
    forms::{Action, FieldName, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::{
    create::{clock_fields, identity_fields},
    desk::desk_page,
};
use crate::{
    frame::{
        Page,
        buttons::{ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
};

/// `holidays` are ids and descriptions.
pub fn calendar(form: &FormState, has_started: bool, holidays: Vec<(i64, String)>) -> Page {
    let action = here(to::SETTINGS_CALENDAR);
    let week = view! {
        <Hidden name=field::DO value=Action::Week.key() />
        <h2>"The day and the week"</h2>
        {has_started.then(|| view! { <p>"Changes are announced, and start when this day ends."</p> })}
        {clock_fields(form, has_started)}
        <fieldset id="days_off">
            <legend>"Days off every week"</legend>
            {WEEKDAYS.map(|day| form.field(FieldName::listed(day), day).checkbox())}
        </fieldset>
        <Submit label="Save the calendar" />
    };
    let holiday = |(id, text): (i64, String)| {
        view! {
            <li>
                <span>{text}</span>
                <ButtonForm
                    action=action.clone()
                    label="Cancel"
                    class="link"
                    fields=[Action::Cancel.pair(), (field::HOLIDAY, id.to_string())]
                />
            </li>
        }
    };
    let add = view! {
        <Hidden name=field::DO value=Action::Holiday.key() />
        <div class="field-grid">
            {form.field(field::FIRST_DAY, "First day off").required().input("date", "off")}
            {form.field(field::LAST_DAY, "Last day off").required().input("date", "off")}
        </div>
        {form.field(field::REASON, "Occasion").hint("Optional.").input("text", "off")}
        <Submit label="Add the holiday" />
    };
    let content = view! {
        <PostForm action=action.clone() class="panel">
            {week}
        </PostForm>
        <section class="panel">
            <h2>"Holidays"</h2>
            <p>
                "The game pauses and resumes by itself. A report that falls in a pause comes at the end of the first day after it."
            </p>
            <ul class="rows">{holidays.into_iter().map(holiday).collect_view()}</ul>
            <PostForm action=action.clone()>{add}</PostForm>
        </section>
    };
    desk_page("Calendar", form, content)
}

pub fn house_rules(
    form: &FormState,
    fields: &[Field],
    has_started: bool,
    (edition, editions): (&str, Vec<(String, String)>),
) -> Page {
    let content = view! {
        <h2>"House rules"</h2>
        {has_started.then(|| view! { <p>"Changes are announced, and start when this day ends."</p> })}
        {form.ruleset_fields(fields, &here(to::RULES))}
        <Submit label="Save house rules" />
    };
    desk_page(
        "Rules",
        form,
        (
            crate::rules::edition_change::chooser(edition, editions),
            (!fields.is_empty()).then(|| {
                view! {
                    <PostForm action=here(to::SETTINGS_RULES) class="panel">
                        {content}
                    </PostForm>
                }
            }),
        ),
    )
}

pub fn identity(form: &FormState) -> Page {
    let content = view! {
        <h2>"Name and readers"</h2>
        {identity_fields(form)}
        <Submit label="Save" />
    };
    desk_page(
        "Campaign",
        form,
        view! {
            <PostForm action=here(to::SETTINGS_CAMPAIGN) class="panel">
                {content}
            </PostForm>
        }
        .into_html(),
    )
}
