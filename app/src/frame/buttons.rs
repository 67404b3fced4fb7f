//! Forms that post, and their buttons.

use galaxy_model::forms::{Action, FieldName, field};
use leptos::prelude::*;

use super::{Html, frame};
use crate::html::{Content, IntoHtml};

#[component]
pub(crate) fn Hidden(name: FieldName, #[prop(into)] value: String) -> Html {
    view! { <input type="hidden" name=name.name() value=value /> }.into_html()
}

/// Also holds the key by which a repeat is known.
#[component]
pub(crate) fn Csrf() -> Html {
    view! {
        <Hidden name=field::CSRF value=frame().csrf.clone() />
        <Hidden name=field::ONCE value=frame().once.clone() />
    }
    .into_html()
}

#[component]
pub(crate) fn PostForm(#[prop(into)] action: String, #[prop(optional)] class: &'static str, children: Content) -> Html {
    view! {
        <form method="post" action=action class=class>
            <Csrf />
            {children.0}
        </form>
    }
    .into_html()
}

#[component]
pub(crate) fn UploadForm(#[prop(into)] action: String, children: Content) -> Html {
    view! {
        <form method="post" action=action enctype="multipart/form-data" class="panel">
            <Csrf />
            {children.0}
        </form>
    }
    .into_html()
}

#[component]
pub(crate) fn Submit(#[prop(into)] label: String) -> Html {
    view! { <button type="submit">{label}</button> }.into_html()
}

/// One of a form's several buttons.
#[component]
pub(crate) fn ActionButton(action: Action, label: &'static str, #[prop(optional)] class: &'static str) -> Html {
    view! {
        <button type="submit" name=field::DO.name() value=action.key() class=class>
            {label}
        </button>
    }
    .into_html()
}

/// A form that is only a button.
#[component]
pub(crate) fn ButtonForm(
    #[prop(into)] action: String,
    #[prop(into)] label: String,
    #[prop(optional)] class: &'static str,
    #[prop(optional, into)] fields: Vec<(FieldName, String)>,
) -> Html {
    let fields = fields.into_iter().map(|(name, value)| view! { <Hidden name value /> }).collect_view();
    view! {
        <PostForm action class="inline">
            {fields}
            <button type="submit" class=class>
                {label}
            </button>
        </PostForm>
    }
    .into_html()
}

/// A button for something that cannot be undone, behind one more step.
#[component]
pub(crate) fn Guarded(label: &'static str, #[prop(into)] warning: String, children: Content) -> Html {
    view! {
        <details class="guarded">
            <summary>{label}</summary>
            <p>{warning}</p>
            {children.0}
        </details>
    }
    .into_html()
}
