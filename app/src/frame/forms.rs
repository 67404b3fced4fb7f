//! Plain forms. A refused one keeps what was typed, and a summary at its top links to each error.

use galaxy_engine::kit::fields::{Field, FieldKind};
use galaxy_islands::{
    escaping::textarea_content,
    rule_links::{rule_link, with_rule_links},
};
use galaxy_model::{
    forms::{FieldName, FormState, Key, field},
    routes::to,
};
use leptos::prelude::*;

use super::{Html, here};
use crate::html::IntoHtml;

pub(crate) struct Control {
    key: String,
    name: String,
    label: String,
    value: String,
    hint: Option<Html>,
    error: Option<String>,
    is_required: bool,
}

impl Control {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into().into_html()), ..self }
    }

    /// For a page with several forms that have the same field: the key stays its id.
    pub fn named(self, name: impl Key) -> Self {
        Self { name: name.key().to_owned(), ..self }
    }

    /// For a form that does not hold this field.
    pub fn or_value(self, value: &str) -> Self {
        if self.value.is_empty() { Self { value: value.to_owned(), ..self } } else { self }
    }

    /// A list with nothing chosen at first.
    pub fn choose(self, choices: Vec<(String, String)>) -> Html {
        self.select([(String::new(), "Choose…".to_owned())].into_iter().chain(choices))
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    fn described_by(&self) -> Option<String> {
        let ids = [self.hint.as_ref().map(|_| "hint"), self.error.as_ref().map(|_| "error")];
        Some(ids.into_iter().flatten().map(|part| format!("{}-{part}", self.key)).collect::<Vec<_>>().join(" "))
            .filter(|ids| !ids.is_empty())
    }

    fn invalid(&self) -> Option<&'static str> {
        self.error.as_ref().map(|_| "true")
    }

    fn wrap(self, control: Html) -> Html {
        let Self { key, label, hint, error, .. } = self;
        view! {
            <div class="field" class:invalid=error.is_some()>
                <label for=key.clone()>{label}</label>
                {hint
                    .map(|hint| {
                        view! {
                            <p class="hint" id=format!("{key}-hint")>
                                {hint}
                            </p>
                        }
                    })}
                {error
                    .clone()
                    .map(|error| {
                        view! {
                            <p class="error" id=format!("{key}-error")>
                                {error}
                            </p>
                        }
                    })}
                {control}
            </div>
        }
        .into_html()
    }

    fn any_input(self, kind: &'static str, autocomplete: &'static str, mode: Option<&'static str>) -> Html {
        // A password is never sent back.
        let value = (kind != "password").then(|| self.value.clone());
        let input = view! {
            <input
                type=kind
                id=self.key.clone()
                name=self.name.clone()
                value=value
                autocomplete=autocomplete
                inputmode=mode
                required=self.is_required
                aria-describedby=self.described_by()
                aria-invalid=self.invalid()
            />
        };
        self.wrap(input.into_html())
    }

    pub fn input(self, kind: &'static str, autocomplete: &'static str) -> Html {
        self.any_input(kind, autocomplete, None)
    }

    /// `site.js` turns away a file of more than `largest` bytes before it is sent.
    pub fn file(self, accept: &'static str, largest: usize) -> Html {
        let input = view! {
            <input
                type="file"
                id=self.key.clone()
                name=self.name.clone()
                accept=accept
                data-largest=largest
                required=self.is_required
                aria-describedby=self.described_by()
                aria-invalid=self.invalid()
            />
        };
        self.wrap(input.into_html())
    }

    pub fn number(self) -> Html {
        self.any_input("text", "off", Some("numeric"))
    }

    pub fn textarea(self, rows: u8) -> Html {
        let area = view! {
            <textarea
                id=self.key.clone()
                name=self.name.clone()
                rows=rows
                required=self.is_required
                aria-describedby=self.described_by()
                aria-invalid=self.invalid()
                inner_html=textarea_content(&self.value)
            ></textarea>
        };
        self.wrap(area.into_html())
    }

    pub fn select(self, choices: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Html {
        let options = choices.into_iter().map(|(value, label)| {
            let value: String = value.into();
            view! {
                <option selected=value == self.value value=value.clone()>
                    {label.into()}
                </option>
            }
        });
        let select = view! {
            <select
                id=self.key.clone()
                name=self.name.clone()
                aria-describedby=self.described_by()
                aria-invalid=self.invalid()
            >
                {options.collect_view()}
            </select>
        };
        self.wrap(select.into_html())
    }

    pub fn checkbox(self) -> Html {
        let Self { key, name, label, value, error, is_required, .. } = self;
        view! {
            <label class="check">
                <input type="checkbox" id=key name=name value="yes" checked=!value.is_empty() required=is_required />
                {label}
            </label>
            {error.map(|error| view! { <p class="error">{error}</p> })}
        }
        .into_html()
    }
}

pub(crate) fn encoding_note(name: &str) -> Html {
    let note = format!(
        "The file is not Unicode, and was read as {name}. If its letters look wrong, save it as UTF-8 and send it \
         again."
    );
    view! {
        <p class="banner wary" role="status">
            {note}
        </p>
    }
    .into_html()
}

#[easy_ext::ext(FormHtml)]
pub(crate) impl FormState {
    fn summary(&self) -> Html {
        let item = |(key, message): &(String, String)| match key.as_str() {
            "" => view! { <li>{with_rule_links(&here(to::RULES), message)}</li> }.into_html(),
            key => view! { <li><a href=format!("#{key}")>{message.clone()}</a></li> }.into_html(),
        };
        let summary = view! {
            <div class="banner bad" role="alert" tabindex="-1" autofocus>
                <h2>"That did not go through"</h2>
                <ul>{self.errors.iter().map(item).collect_view()}</ul>
            </div>
        };
        let encoding = self.value(field::FILE_ENCODING).map(|name| encoding_note(name));
        ((!self.is_valid()).then_some(summary), encoding).into_html()
    }

    fn field(&self, key: impl Key, label: impl Into<String>) -> Control {
        let key = key.key().to_owned();
        let error = self.errors.iter().find(|(faulty, _)| *faulty == key).map(|(_, message)| message.clone());
        Control {
            value: self.get(&key).to_owned(),
            name: key.clone(),
            key,
            label: label.into(),
            hint: None,
            error,
            is_required: false,
        }
    }

    /// The fields that a ruleset describes.
    fn ruleset_fields(&self, fields: &[Field], book: &str) -> Html {
        let control = |described: &Field| {
            let mut control = self.field(FieldName::listed(described.key), described.label);
            if !self.values.contains_key(described.key) {
                control.value = described.default_value();
            }
            let rule = described.rule.map(|id| (" ", rule_link(book, id)));
            control.hint = (!described.hint.is_empty()).then(|| (described.hint, rule).into_html());
            match &described.kind {
                FieldKind::Name { required } => Control { is_required: *required, ..control }.input("text", "off"),
                FieldKind::Number { .. } => control.number(),
                FieldKind::Choice(choices) => control.select(choices.iter().copied()),
            }
        };
        fields.iter().map(control).collect_view().into_html()
    }
}
