//! The page for a request that could not be met.

use galaxy_islands::escaping::textarea_content;
use leptos::prelude::*;

use super::Page;
use crate::frame::parts::PageHead;

pub struct Problem {
    pub title: &'static str,
    pub message: String,
    /// Where to go next, and what to call it.
    pub next: (String, &'static str),
    /// What the refused form held, so that it is not lost.
    pub typed: Vec<(String, String)>,
}

pub fn problem(problem: Problem) -> Page {
    let field = |(key, text): (String, String)| {
        view! { <label class="field">{key}<textarea readonly rows="4" inner_html=textarea_content(&text)></textarea></label> }
    };
    let typed = (!problem.typed.is_empty()).then(|| {
        view! {
            <section class="panel">
                <h2>"What you typed"</h2>
                <p>"Nothing was saved. Copy anything that you want to keep."</p>
                {problem.typed.into_iter().map(field).collect_view()}
            </section>
        }
    });
    let (href, label) = problem.next;
    let body = view! {
        <div class="narrow">
            <PageHead title=problem.title lede=problem.message />
            <p>
                <a class="button" href=href>
                    {label}
                </a>
            </p>
            {typed}
        </div>
    };
    Page::new(problem.title, body)
}
