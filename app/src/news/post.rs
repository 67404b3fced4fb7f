//! One post, one report, and the list of reports.

use galaxy_engine::{kit::Moment, registry::AnyReport};
use leptos::prelude::*;

use super::Headline;
use crate::{
    frame::{Html, Page, Paging, SafeHtml, empty, heading, here, pager, prose, time},
    galaxy_ii::pages,
};

fn head(headline: &Headline) -> Html {
    view! { <header class="post-head">{headline.kicker()}<h1>{headline.title.clone()}</h1>{headline.byline()}</header> }
        .into_any()
}

pub fn post(headline: Headline, body: SafeHtml, edit_href: Option<String>) -> Page {
    let article = view! {
        <article class=format!("narrow post {}", headline.kind.key())>
            {head(&headline)}
            {prose(body)}
            <footer class="actions">
                <a class="button quiet" href=here("")>"← All the news"</a>
                {edit_href.map(|href| view! { <a class="button quiet" href=href>"Edit"</a> })}
            </footer>
        </article>
    };
    Page::new(headline.title, article)
}

pub fn report(headline: Headline, report: &AnyReport) -> Page {
    let content = match report {
        AnyReport::GalaxyII(report) => pages::report(report),
    };
    let article = view! {
        <article class="post">
            {head(&headline)}
            <p class="lede">{headline.summary.clone()}</p>
            {content}
            <footer class="actions"><a class="button quiet" href=here("/reports")>"← All reports"</a></footer>
        </article>
    };
    Page::new(headline.title, article)
}

pub fn reports(headlines: Vec<Headline>, paging: Paging, next_at: Option<Moment>) -> Page {
    let list = match headlines.is_empty() {
        true => empty(
            "There is no report yet. The first comes when the game’s first Friday ends.",
            Some(("Meet the empires", here("/players"))),
        ),
        false => headlines.into_iter().map(|headline| headline.teaser("teaser")).collect_view().into_any(),
    };
    let body = view! {
        <div class="narrow">
            {heading("Status reports", "Every Friday the referee publishes what each empire must declare.")}
            {next_at.map(|at| view! { <p class="muted">"The next comes "{time::moment(at)}"."</p> })}
            {list}
            {pager(paging)}
        </div>
    };
    Page::new("Status reports", body)
}
