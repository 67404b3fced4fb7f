//! Shows the forms that a group's own game describes.

use galaxy_homebrew::forms::{Control, Input};
use galaxy_model::forms::FormState;
use leptos::prelude::*;

use crate::{
    frame::{Html, forms::FormHtml},
    html::IntoHtml,
};

/// `id` tells this form from the page's others. `typed` is what it held, if it was refused.
pub fn inputs(id: &str, described: &[Input], typed: Option<&FormState>) -> Html {
    let one = |input: &Input| {
        let (key, value) = (format!("{id}-{}", input.key), typed.map_or(&*input.value, |form| form.get(&input.key)));
        let control = FormState::with([(&key, value)]).field(&key, &input.label).named(&input.key);
        let control = if input.hint.is_empty() { control } else { control.hint(&input.hint) };
        match &input.control {
            Control::Line => control.input("text", "off"),
            Control::Number => control.number(),
            Control::Text => control.textarea(3),
            Control::Tick => view! { <div>{control.checkbox()}</div> }.into_html(),
            Control::Choice(choices) => control.select(choices.iter().cloned()),
            Control::Ticks(ticks) if ticks.is_empty() => ().into_html(),
            Control::Ticks(ticks) => view! {
                <fieldset class="ticks">
                    <legend>{input.label.clone()}</legend>
                    {inputs(id, ticks, typed)}
                </fieldset>
            }
            .into_html(),
        }
    };
    described.iter().map(one).collect_view().into_html()
}

/// Hidden fields whose names are a game's.
pub fn hidden<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> Html {
    let field = |(name, value): (&str, String)| view! { <input type="hidden" name=name.to_owned() value=value /> };
    fields.into_iter().map(field).collect_view().into_html()
}
