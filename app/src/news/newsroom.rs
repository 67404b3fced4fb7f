//! Where the reporter and the host write.

use leptos::prelude::*;

use super::{Headline, PostKind};
use crate::frame::{
    Page, Paging, SafeHtml, empty,
    forms::{FormState, button_form, choice, guarded, post_form},
    heading, here,
    notices::{DatedNotice, notice_list},
    pager, prose, time,
};

/// Each headline leads to its editor; the flag is whether it is published.
pub fn newsroom(posts: Vec<(Headline, bool)>, paging: Paging, battles: &[DatedNotice]) -> Page {
    let row = |(post, is_published): (Headline, bool)| {
        view! {
            <li>
                <a href=post.href>{post.title}</a>
                <span class="muted">{(!is_published).then(|| view! { <span class="tag">"Draft"</span>" " })}{post.kind.label()}" · "{time::date_of(post.at)}</span>
            </li>
        }
    };
    let list = match posts.is_empty() {
        true => empty(
            "Nothing is written yet. The wire is a good place to find a story.",
            Some(("Read the wire", here("/wire"))),
        ),
        false => view! { <ul class="rows">{posts.into_iter().map(row).collect_view()}</ul> }.into_any(),
    };
    let body = view! {
        <div class="narrow">
            {heading("Newsroom", "Nobody else sees a draft until you publish it.")}
            <p><a class="button" href=here("/newsroom/new")>"Write a post"</a></p>
            {list}
            {pager(paging)}
            {(!battles.is_empty()).then(|| view! { <h2>"Battles shared with the GNN"</h2>{notice_list(battles)} })}
        </div>
    };
    Page::new("Newsroom", body)
}

pub struct Editor {
    /// Names the post from its first keystroke, so that sending the form twice makes one post.
    pub key: String,
    pub kinds: Vec<PostKind>,
    pub is_saved: bool,
    pub is_published: bool,
    pub preview: Option<SafeHtml>,
}

pub fn editor(editor: Editor, form: &FormState) -> Page {
    let action = here(&format!("/newsroom/{}", editor.key));
    let publish = choice("publish", if editor.is_published { "Update the post" } else { "Publish" }, "");
    let buttons = (
        choice("preview", "Preview", "quiet"),
        publish,
        (!editor.is_published).then(|| choice("save", "Save draft", "quiet")),
    );
    let fields = view! {
        {form.summary()}
        {form.field("title", "Headline").required().input("text", "off")}
        {form.field("kind", "Kind").select(editor.kinds.iter().map(|kind| (kind.key(), kind.label())))}
        {form.field("body", "Text").hint("Markdown: **bold**, *italic*, ## heading, > quote, - list, [link](https://…). A rule’s id becomes a link.").textarea(16)}
        <div class="actions">{buttons}</div>
    };
    let preview = editor.preview.map(|html| {
        view! { <section class="panel post" id="preview"><p class="kicker">"Preview, not yet saved"</p><h2>{form.get("title").to_owned()}</h2>{prose(html)}</section> }
    });
    let last_resort = |label, warning, button, deed: &str| {
        guarded(label, warning, button_form(action.clone(), button, "danger", &[("do", deed.to_owned())]))
    };
    let delete = editor.is_saved.then(|| match editor.is_published {
        true => last_resort(
            "Unpublish",
            "It becomes a draft, which only its author can see or publish again.",
            "Unpublish it",
            "unpublish",
        ),
        false => last_resort("Delete this draft", "It cannot be brought back.", "Delete it", "delete"),
    });
    let title = if editor.is_saved { "Edit post" } else { "New post" };
    Page::new(
        title,
        view! { <div class="narrow">{heading(title, "")}{preview}{post_form(action, "panel editor", fields)}{delete}</div> },
    )
}
