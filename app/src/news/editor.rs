//! The editor. It is a plain form; `editor.js` adds the toolbar, the live preview and autosave.

use galaxy_engine::kit::prose::{count, list};
use galaxy_model::{
    blog::{PostKind, PostState},
    forms::{Action, FormState, field},
    routes::to,
    text::Difference,
};
use leptos::prelude::*;

use super::{
    Headline,
    post::{self, Block},
    silence_banner,
};
use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Guarded, Hidden, PostForm},
        difference::DifferenceHtml,
        forms::FormHtml,
        here, time,
    },
    html::IntoHtml,
};

pub struct Preview {
    pub headline: Headline,
    pub standfirst: String,
    pub blocks: Vec<Block>,
    pub warnings: Vec<String>,
    pub words: usize,
}

/// A link or an embed that the writer can use.
pub struct Insertable {
    pub group: &'static str,
    pub label: String,
    pub code: String,
}

pub struct Editor {
    /// Names the post from its first keystroke, so that sending the form twice makes one post.
    pub action: String,
    pub view_href: Option<String>,
    pub kinds: Vec<PostKind>,
    /// None until it is first saved.
    pub state: Option<PostState>,
    /// May set the pen name, and share it.
    pub is_in_charge: bool,
    pub has_pending_changes: bool,
    pub pen_names: Vec<String>,
    pub zone: String,
    pub silenced: Option<String>,
    pub is_taken_down: bool,
    /// Who else has it open.
    pub company: Vec<String>,
    /// From the stored text to the typed one, when another save has come between.
    pub clash: Option<Difference>,
    pub insertables: Vec<Insertable>,
    pub largest_picture: usize,
    pub preview: Preview,
}

const TOOLS: [(&str, &str, &str); 9] = [
    ("bold", "B", "Bold"),
    ("italic", "I", "Italic"),
    ("heading", "H", "Heading"),
    ("link", "Link", "Link"),
    ("quote", "Quote", "Quote"),
    ("list", "List", "List"),
    ("dateline", "Dateline", "Dateline"),
    ("picture", "Picture", "Picture"),
    ("embed", "Embed", "Embed"),
];

pub fn preview(preview: Preview) -> Html {
    let Preview { headline, standfirst, blocks, warnings, words } = preview;
    let warnings = (!warnings.is_empty()).then(|| {
        view! {
            <div class="banner wary">
                <ul>{warnings.into_iter().map(|text| view! { <li>{text}</li> }).collect_view()}</ul>
            </div>
        }
    });
    let article = match headline.title.is_empty() && blocks.is_empty() {
        true => view! { <p class="muted">"Your post will appear here as readers will see it."</p> }.into_html(),
        false => {
            let headline = Headline {
                title: Some(headline.title.clone())
                    .filter(|title| !title.is_empty())
                    .unwrap_or_else(|| "Untitled".to_owned()),
                ..headline
            };
            view! {
                <article class=format!(
                    "post {}",
                    headline.classes(),
                )>{post::head(&headline, &standfirst, true)}{post::text(blocks)}</article>
            }
            .into_html()
        }
    };
    view! {
        <p class="byline">{format!("Preview · {}", count(words, "word"))}</p>
        {warnings}
        {article}
    }
    .into_html()
}

fn drawer(id: &'static str, title: &'static str, is_open: bool, content: impl IntoHtml) -> Html {
    view! {
        <details class="drawer" id=id open=is_open>
            <summary>{title}</summary>
            {content.into_html()}
        </details>
    }
    .into_html()
}

fn has_fault(form: &FormState, keys: &[&str]) -> bool {
    form.errors.iter().any(|(key, _)| keys.contains(&key.as_str()))
}

fn picture_drawer(form: &FormState, largest: usize) -> Html {
    let content = view! {
        {form
            .field(field::IMAGE, "Picture file")
            .hint(
                format!(
                    "JPEG, PNG, GIF or WebP, up to {} MiB. Its location and other metadata are removed.",
                    largest >> 20,
                ),
            )
            .file("image/jpeg,image/png,image/gif,image/webp", largest)}
        {form.field(field::ALT, "Description").hint("For readers who cannot see it.").input("text", "off")}
        {form.field(field::CAPTION, "Caption").hint("Optional.").input("text", "off")}
        <p class="error" id="picture-fault" role="alert"></p>
        <button
            type="submit"
            name=field::DO.name()
            value=Action::Picture.key()
            class="quiet"
            formenctype="multipart/form-data"
            formnovalidate
        >
            "Add the picture"
        </button>
    };
    drawer("pictures", "Add a picture", has_fault(form, &["image", "alt", "caption"]), content)
}

fn embed_drawer(insertables: &[Insertable]) -> Html {
    let mut groups: Vec<&'static str> = insertables.iter().map(|item| item.group).collect();
    groups.dedup();
    let group = |name: &'static str| {
        let item = |item: &Insertable| {
            let code =
                (!item.code.starts_with("[[")).then(|| view! { <span class="no-scripts">{item.label.clone()}</span> });
            view! {
                <li>
                    <button type="button" class="quiet" data-insert=item.code.clone() hidden>
                        {item.label.clone()}
                    </button>
                    {code}
                    <code class="no-scripts">{item.code.clone()}</code>
                </li>
            }
        };
        view! {
            <p class="kicker">{name}</p>
            <ul class="insertables">{insertables.iter().filter(|item| item.group == name).map(item).collect_view()}</ul>
        }
    };
    let content = view! {
        <p class="hint">
            "Put the name of an empire, a publicly known planet or a rule in "<code>"[[double brackets]]"</code>", or "
            <code>"[[name|other words]]"</code>
            ". An embed stands on a line of its own. Shared battles, reports and charts appear here as the game makes them."
        </p>
        {groups.into_iter().map(group).collect_view()}
    };
    drawer("embeds", "Links and embeds", false, content)
}

fn details_drawer(editor: &Editor, form: &FormState) -> Html {
    let is_dispatch = editor.kinds == [PostKind::Dispatch];
    let used = match editor.pen_names.is_empty() {
        true => String::new(),
        false => format!(" You have used {}.", list(&editor.pen_names, "and")),
    };
    let content = view! {
        {form
            .field(field::STANDFIRST, "Summary")
            .hint("Optional. A line under the headline, also used in lists and link previews.")
            .input("text", "off")}
        {form.field(field::TAGS, "Tags").hint("With commas between them.").input("text", "off")}
        {editor
            .is_in_charge
            .then(|| {
                form.field(field::PEN_NAME, "Pen name")
                    .hint(format!("Optional. Shown everywhere in place of your account.{used}"))
                    .input("text", "off")
            })}
        <div class="ticks">
            {(!is_dispatch).then(|| form.field(field::PINNED, "Pin to the front page").checkbox())}
            {editor.is_in_charge.then(|| form.field(field::SHARED, "Let the rest of the newsroom edit it").checkbox())}
            {form.field(field::NO_COMMENTS, "Close comments").checkbox()}
        </div>
    };
    drawer(
        "details",
        "Summary, tags and byline",
        has_fault(form, &["standfirst", "tags", "pen_name", "pinned"]),
        content,
    )
}

fn schedule_drawer(editor: &Editor, form: &FormState) -> Html {
    let is_scheduled = matches!(editor.state, Some(PostState::Scheduled(_)));
    let content = view! {
        {form
            .field(field::WHEN, "Publish at")
            .hint(format!("In the campaign’s time zone, {}.", editor.zone.replace('_', " ")))
            .input("datetime-local", "off")}
        {(!is_scheduled).then(|| view! { <ActionButton action=Action::Schedule label="Schedule" /> })}
    };
    drawer("schedule", "Publish later", !form.get(field::WHEN).is_empty() || has_fault(form, &["when"]), content)
}

fn last_resort(editor: &Editor) -> Html {
    let step = |label, warning, button, pressed: Action| {
        view! {
            <Guarded label warning>
                <ButtonForm action=editor.action.clone() label=button class="danger" fields=[pressed.pair()] />
            </Guarded>
        }
        .into_html()
    };
    let step = match editor.state {
        Some(PostState::Published) => step(
            "Unpublish",
            "It becomes a draft, which readers cannot see. It keeps its address and comments.",
            "Unpublish it",
            Action::Unpublish,
        ),
        Some(PostState::Scheduled(_) | PostState::Queued) => step(
            "Hold it back",
            "It becomes a draft again, and will not go out by itself.",
            "Make it a draft",
            Action::Unpublish,
        ),
        _ => step("Delete this draft", "It cannot be brought back.", "Delete it", Action::Delete),
    };
    view! {
        <div data-once-saved hidden=editor.state.is_none()>
            {step}
        </div>
    }
    .into_html()
}

pub fn editor(editor: Editor, form: &FormState) -> Page {
    let is_dispatch = editor.kinds == [PostKind::Dispatch];
    let (standing, buttons) = match editor.state.unwrap_or(PostState::Draft) {
        PostState::Draft => (
            "Draft".into_html(),
            view! {
                <ActionButton action=Action::Publish label="Publish" />
                <ActionButton action=Action::Save label="Save draft" class="quiet" />
            }
            .into_html(),
        ),
        PostState::Scheduled(due) => (
            ("Scheduled for ", time::moment(due)).into_html(),
            view! {
                <ActionButton action=Action::Schedule label="Update the scheduled post" />
                <ActionButton action=Action::Publish label="Publish now" class="quiet" />
            }
            .into_html(),
        ),
        PostState::Queued => (
            "Queued until radio silence lifts".into_html(),
            view! { <ActionButton action=Action::Publish label="Update the queued story" /> }.into_html(),
        ),
        PostState::Published => (
            "Published".into_html(),
            view! { <ActionButton action=Action::Publish label="Update the post" /> }.into_html(),
        ),
    };
    let tool = |(name, text, label): (&'static str, &'static str, &'static str)| {
        view! {
            <button type="button" class="quiet" data-tool=name aria-label=label title=label>
                {text}
            </button>
        }
    };
    let fields = view! {
        {form.summary()}
        <Hidden name=field::VERSION value=form.get(field::VERSION) />
        <Hidden name=field::WRITER value=form.get(field::WRITER) />
        <div class="headline-row">
            {form.field(field::TITLE, "Headline").required().input("text", "off")}
            {(!is_dispatch)
                .then(|| {
                    form.field(field::KIND, "Kind").select(editor.kinds.iter().map(|kind| (kind.key(), kind.label())))
                })}
        </div>
        <div class="toolbar" role="group" aria-label="Formatting" hidden>
            {TOOLS.map(tool)}
        </div>
        {form
            .field(field::BODY, "Text")
            .hint(
                "Markdown: **bold**, *italic*, ## heading, > quote, - list, [link](https://…). Start a paragraph with “THAIN — ” for a dateline.",
            )
            .textarea(18)}
        <div class="actions">
            <button
                type="submit"
                name=field::DO.name()
                value=Action::Preview.key()
                class="quiet no-scripts"
                formnovalidate
                formaction=format!("{}#preview", editor.action)
            >
                "Preview"
            </button>
            {buttons}
            <span class="byline" id="save-status" role="status"></span>
        </div>
        {(editor.state != Some(PostState::Published)).then(|| schedule_drawer(&editor, form))}
        {picture_drawer(form, editor.largest_picture)}
        {embed_drawer(&editor.insertables)}
        {details_drawer(&editor, form)}
    };
    let pending = editor.has_pending_changes.then(|| {
        let discard = view! {
            <ButtonForm
                action=editor.action.clone()
                label="Set them aside"
                class="link"
                fields=[Action::Discard.pair()]
            />
        };
        view! { <div class="banner wary">"These are changes of yours that the post does not have yet. "{discard}</div> }
    });
    let company = (!editor.company.is_empty())
        .then(|| format!("Also open in the editor of {}. Agree who saves first.", list(&editor.company, "and")));
    let title = match (editor.state, is_dispatch) {
        (None, true) => "New dispatch",
        (None, false) => "New post",
        (Some(_), _) => "Edit post",
    };
    let (back, room) = if is_dispatch { (to::PRESS, "Press office") } else { (to::NEWSROOM, "Newsroom") };
    let last_resort = last_resort(&editor);
    let body = view! {
        <header class="page-head editor-head">
            <h1>{title}</h1>
            <p class="byline">
                <a href=here(back)>{room}</a>
                " · "
                {standing}
                <span data-once-saved hidden=editor.state.is_none()>
                    " · "
                    <a id="revisions" href=editor.state.map(|_| format!("{}/revisions", editor.action))>
                        "Revisions"
                    </a>
                </span>
                {editor
                    .view_href
                    .map(|href| {
                        view! {
                            " · "
                            <a href=href>"View the post"</a>
                        }
                    })}
            </p>
        </header>
        {silence_banner(editor.silenced)}
        {editor
            .is_taken_down
            .then(|| {
                view! {
                    <p class="banner wary">
                        "The host has taken this post down. It can go out again only when the host allows that."
                    </p>
                }
            })}
        {pending}
        <p class="banner wary" id="company" role="status" hidden=company.is_none()>
            {company.clone()}
        </p>
        <div class="writing">
            <div>
                <PostForm action=editor.action.clone() class="panel editor">
                    {fields}
                </PostForm>
                {last_resort}
            </div>
            <div>
                {editor
                    .clash
                    .map(|clash| {
                        view! {
                            <section class="panel">
                                <h2>"From their text to yours"</h2>
                                {clash.view()}
                            </section>
                        }
                    })} <section id="preview" aria-label="Preview" tabindex="0">
                    {preview(editor.preview)}
                </section>
            </div>
        </div>
    };
    Page { script: Some("editor.js"), ..Page::new(title, body) }
}
