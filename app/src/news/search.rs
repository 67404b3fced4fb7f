//! Search results.

use galaxy_engine::kit::Moment;
use galaxy_model::{forms::field, routes::to, text::Snippet};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page, Paging, frame, here,
        parts::{Empty, PageHead, Pager},
        time,
    },
    html::IntoHtml,
};

pub struct Hit {
    pub label: &'static str,
    pub href: String,
    pub title: Snippet,
    pub text: Snippet,
    pub at: Option<Moment>,
}

pub struct Results {
    pub typed: String,
    pub fault: Option<String>,
    pub posts: Vec<Hit>,
    /// Empires, answers and rules.
    pub others: Vec<Hit>,
    pub paging: Paging,
}

pub(crate) fn search_form(action: String, label: &'static str, typed: &str) -> Html {
    let form = view! {
        <form class="search" role="search" aria-label=label action=action>
            <input type="search" name=field::Q.name() value=typed.to_owned() aria-label=label placeholder=label />
            <button type="submit">"Search"</button>
        </form>
    };
    (!frame().is_export).then_some(form).into_html()
}

pub(super) fn search_box(typed: &str) -> Html {
    search_form(here(to::SEARCH), "Search the campaign", typed)
}

pub(crate) fn hits(hits: Vec<Hit>) -> Html {
    let hit = |Hit { label, href, title, text, at }: Hit| {
        view! {
            <article class="teaser hit">
                <div>
                    <p class="kicker">{label}</p>
                    <h2>
                        <a href=href>{title.view()}</a>
                    </h2>
                    {(!text.0.is_empty()).then(|| view! { <p class="summary">{text.view()}</p> })}
                    {at.map(|at| view! { <p class="byline">{time::date_of(at)}</p> })}
                </div>
            </article>
        }
    };
    hits.into_iter().map(hit).collect_view().into_html()
}

pub fn search(results: Results) -> Page {
    let Results { typed, fault, posts, others, paging } = results;
    let browse = Some(("Browse the archive", here(to::ARCHIVE)));
    let note = match fault {
        Some(fault) => view! {
            <p class="banner bad" role="alert">
                {fault}
            </p>
        }.into_html(),
        None if typed.is_empty() => view! {
            <Empty
                text="Search stories, reports, empires and answers. Accents do not matter; put an exact phrase in quotes."
                next=browse
            />
        }.into_html(),
        None if posts.is_empty() && others.is_empty() => {
            view! { <Empty text="Nothing was found. Try fewer words, or another spelling." next=browse /> }.into_html()
        }
        None => ().into_html(),
    };
    let query = format!("q={}&", form_urlencoded::byte_serialize(typed.as_bytes()).collect::<String>());
    let body = view! {
        <div class="narrow">
            <PageHead title="Search" />
            {search_box(&typed)}
            {note}
            {hits(posts)}
            <Pager paging query=&query labels=["← Better matches", "More results →"] />
            {hits(others)}
        </div>
    };
    Page::new("Search", body)
}

#[easy_ext::ext(SnippetHtml)]
pub(crate) impl Snippet {
    fn view(self) -> Html {
        let piece = |(text, is_match): (String, bool)| {
            if is_match { view! { <mark>{text}</mark> }.into_html() } else { text.into_html() }
        };
        self.0.into_iter().map(piece).collect_view().into_html()
    }
}
