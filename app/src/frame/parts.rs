//! Pieces that many pages have.

use galaxy_model::text::SafeHtml;
use leptos::prelude::*;

use super::Html;
use crate::html::IntoHtml;

#[component]
pub(crate) fn PageHead(#[prop(into)] title: String, #[prop(optional, into)] lede: String) -> Html {
    let lede = (!lede.is_empty()).then(|| view! { <p class="lede">{lede}</p> });
    view! {
        <header class="page-head">
            <h1>{title}</h1>
            {lede}
        </header>
    }
    .into_html()
}

/// Says what is missing. `next` is the label and address of what to do about it.
#[component]
pub(crate) fn Empty(
    #[prop(into)] text: String,
    #[prop(optional_no_strip, into)] next: Option<(&'static str, String)>,
) -> Html {
    let next = next.map(|(label, href)| {
        view! {
            <a class="button" href=href>
                {label}
            </a>
        }
    });
    view! {
        <div class="empty">
            <p>{text}</p>
            {next}
        </div>
    }
    .into_html()
}

pub(crate) fn prose(html: SafeHtml) -> Html {
    view! { <div class="prose" inner_html=html.0></div> }.into_html()
}

/// A link or a token, with a button that copies it.
#[component]
pub(crate) fn Copyable(label: &'static str, value: String) -> Html {
    view! {
        <div class="copyable">
            <input readonly data-copy aria-label=label value=value />
        </div>
    }
    .into_html()
}

#[derive(Clone, Copy, Debug)]
pub struct Paging {
    /// Counted from 1.
    pub page: u32,
    pub has_more: bool,
}

/// `query` goes before the page's number, and ends with `&`; `anchor` goes after.
#[component]
pub(crate) fn Pager(
    paging: Paging,
    #[prop(optional, into)] query: String,
    #[prop(optional)] anchor: &'static str,
    #[prop(default = ["← Newer", "Older →"])] labels: [&'static str; 2],
) -> Html {
    let link = |page: u32, rel, label| {
        view! {
            <a class="button quiet" rel=rel href=format!("?{query}page={page}{anchor}")>
                {label}
            </a>
        }
    };
    let newer = (paging.page > 1).then(|| link(paging.page - 1, "prev", labels[0]));
    let older = paging.has_more.then(|| link(paging.page + 1, "next", labels[1]));
    (newer.is_some() || older.is_some())
        .then(|| {
            view! {
                <nav class="pager" aria-label="Pages">
                    {newer}
                    {older}
                </nav>
            }
        })
        .into_html()
}
