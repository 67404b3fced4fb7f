//! A rulebook: whole, one chapter by itself, or searched.

use galaxy_model::{
    routes::{InCampaign, Route, to},
    rulebooks::{Part, Rulebook, Section},
    text::SafeHtml,
};
use leptos::prelude::*;

use super::{examples::example, rules_tabs};
use crate::{
    frame::{
        Html, Page, frame, here,
        parts::{Empty, PageHead, prose},
    },
    html::IntoHtml,
    news::search::{Hit, hits, search_form},
};

/// A longer book is read by chapter.
const SECTIONS_ON_ONE_PAGE: usize = 30;

/// An answer or a precedent, shown beside its rules.
pub struct Note {
    pub rules: Vec<String>,
    pub label: &'static str,
    pub title: String,
    pub href: String,
    pub text: SafeHtml,
}

pub enum Showing {
    Whole,
    /// By the place of its first section.
    Chapter(usize),
    /// And what was typed.
    Search(Vec<Hit>, String),
}

pub struct BookPage {
    pub showing: Showing,
    pub notes: Vec<Note>,
    pub can_ask: bool,
    pub can_dispute: bool,
}

/// `home` is the whole book’s address, or empty on its own page.
fn section(section: &Section, page: &BookPage, home: &str) -> Html {
    let Section { anchor, title, .. } = section;
    let id = (anchor.contains(char::is_uppercase) && !title.starts_with(anchor)).then(|| {
        (
            view! {
                <a class="rule-id" href=format!("#{anchor}")>
                    {anchor.clone()}
                </a>
            },
            " ",
        )
    });
    let words = (id, title.clone(), section.label.map(|label| (" ", view! { <span class="tag">{label}</span> })));
    let head = match section.depth {
        None => ().into_html(),
        Some(0) => view! { <h2 id=anchor.clone()>{words}</h2> }.into_html(),
        Some(1) => view! { <h3 id=anchor.clone()>{words}</h3> }.into_html(),
        Some(_) => view! { <h4 id=anchor.clone()>{words}</h4> }.into_html(),
    };
    let part = |part: &Part| match part {
        Part::Prose(SafeHtml(html)) => prose(SafeHtml(html.replace("<a href=\"#", &format!("<a href=\"{home}#")))),
        Part::Example(worked) => example(worked),
        Part::Fault(fault) => {
            view! { <p class="caution">{format!("This example does not run. {fault}")}</p> }.into_html()
        }
    };
    let note = |note: &Note| {
        view! {
            <details class="rule-note">
                <summary>
                    <span class="tag">{note.label}</span>
                    " "
                    {note.title.clone()}
                </summary>
                {prose(note.text.clone())}
                <p>
                    <a href=note.href.clone()>"Its own page"</a>
                </p>
            </details>
        }
    };
    let link =
        |path: Route<InCampaign>, label: &'static str| view! { <a href=here(path.query("rule", anchor))>{label}</a> };
    let tools = (section.is_rule && page.can_ask).then(|| {
        view! {
            <p class="rule-tools no-print">
                {link(to::QUESTIONS, "Ask about this rule")}
                {page.can_dispute.then(|| link(to::NEW_DISPUTE, "Flag this"))}
            </p>
        }
    });
    (
        head,
        section.parts.iter().map(part).collect_view(),
        page.notes.iter().filter(|each| each.rules.contains(anchor)).map(note).collect_view(),
        tools,
    )
        .into_html()
}

/// All of it is in the page, so every anchor holds. The style sheet shows the chapter that the address points into.
fn by_chapter(book: &Rulebook, page: &BookPage) -> Html {
    let chapters: Vec<&[Section]> =
        book.sections.chunk_by(|earlier, next| next.depth != Some(0) || earlier.depth.is_none()).collect();
    let link = |at: Option<usize>, rel: &'static str| {
        let head = chapters.get(at?)?.iter().find(|section| section.depth.is_some())?;
        let label = if rel == "next" { format!("{} →", head.title) } else { format!("← {}", head.title) };
        Some(view! {
            <a class="button quiet" rel=rel href=format!("#{}", head.anchor)>
                {label}
            </a>
        })
    };
    let chapter = |(at, sections): (usize, &&[Section])| {
        view! {
            <div class="chapter">
                {sections.iter().map(|each| section(each, page, "")).collect_view()}
                <p class="pager">{link(at.checked_sub(1), "prev")}{link(Some(at + 1), "next")}</p>
            </div>
        }
    };
    view! {
        <label class="check no-print">
            <input type="checkbox" id="whole-book" />
            "Show every chapter"
        </label>
        <div class="chapters">{chapters.iter().enumerate().map(chapter).collect_view()}</div>
    }
    .into_html()
}

/// `about` says which edition this is.
pub fn rulebook(book: &Rulebook, mut page: BookPage, about: Html) -> Page {
    let frame = frame();
    let home = if matches!(page.showing, Showing::Whole) { "" } else { frame.path.as_str() };
    let chapter = |section: &Section| {
        view! {
            <li>
                <a href=format!("{home}#{}", section.anchor)>{section.title.clone()}</a>
            </li>
        }
    };
    let sections = |sections: &[Section], page: &BookPage| {
        sections.iter().map(|each| section(each, page, home)).collect_view().into_html()
    };
    let back = || {
        view! {
            <a class="button quiet" href=frame.path.clone()>
                "The whole book"
            </a>
        }
    };
    let mut typed = String::new();
    let text = match std::mem::replace(&mut page.showing, Showing::Whole) {
        Showing::Whole if book.sections.len() > SECTIONS_ON_ONE_PAGE => (about, by_chapter(book, &page)).into_html(),
        Showing::Whole => (about, sections(&book.sections, &page)).into_html(),
        Showing::Chapter(first) => view! {
            <div class="actions no-print">
                <button type="button" data-print hidden>
                    "Print"
                </button>
                {back()}
            </div>
            {sections(book.chapter(first), &page)}
        }
        .into_html(),
        Showing::Search(found, sought) => {
            typed = sought;
            if found.is_empty() {
                view! {
                    <Empty
                        text=format!("No rule has “{typed}”. Try fewer words.")
                        next=("The whole book", frame.path.clone())
                    />
                }
                .into_html()
            } else {
                (hits(found), back()).into_html()
            }
        }
    };
    let reference = book.sections.iter().find(|section| section.anchor == "quick-reference" && !frame.is_export);
    let title = format!("The rules of {}", book.title);
    let body = view! {
        <div class="book">
            <PageHead title=title.clone() />
            <nav class="contents no-print" aria-label="Contents">
                {search_form(frame.path.clone(), "Search the rules", &typed)}
                <h2>"Contents"</h2>
                <ol>{book.sections.iter().filter(|section| section.depth == Some(0)).map(chapter).collect_view()}</ol>
                {reference
                    .map(|section| {
                        view! {
                            <a href=format!("{}?part={}", frame.path, section.anchor)>"Quick reference, to print"</a>
                        }
                    })}
            </nav>
            <div class="book-text">{rules_tabs()}{text}</div>
        </div>
    };
    Page::new(title, body)
}
