//! The archive, and a list of posts from it.

use galaxy_engine::kit::prose::count;
use galaxy_model::{blog::PostKind, routes::to};
use jiff::civil::Date;
use leptos::prelude::*;

use super::{Headline, author_href, search::search_box, tag_href, teasers};
use crate::{
    frame::{
        Html, Page, Paging, frame, here,
        parts::{Empty, PageHead, Pager},
    },
    html::IntoHtml,
};

pub struct ShelfPage {
    pub kicker: &'static str,
    pub title: String,
    pub headlines: Vec<Headline>,
    pub paging: Paging,
    pub feed: Option<String>,
}

/// Each with its number of posts.
pub struct Archive {
    /// By their first days, newest first.
    pub months: Vec<(Date, usize)>,
    pub kinds: Vec<(PostKind, usize)>,
    pub tags: Vec<(String, i64)>,
    pub authors: Vec<(String, i64)>,
    /// Address and title.
    pub pages: Vec<(String, String)>,
}

pub fn shelf(page: ShelfPage) -> Page {
    let ShelfPage { kicker, title, headlines, paging, feed } = page;
    let list = if headlines.is_empty() {
        view! { <Empty text="There is nothing here." next=("Browse the archive", here(to::ARCHIVE)) /> }.into_html()
    } else {
        teasers(headlines)
    };
    let follow = feed.clone().filter(|_| !frame().is_export).map(|href| {
        view! {
            " · "
            <a href=href>"Follow by feed"</a>
        }
    });
    let body = view! {
        <div class="narrow">
            <header class="page-head">
                <p class="kicker">{kicker}</p>
                <h1>{title.clone()}</h1>
                <p class="byline">
                    <a href=here(to::ARCHIVE)>"The whole archive"</a>
                    {follow}
                </p>
            </header>
            {list}
            <Pager paging />
        </div>
    };
    Page { feed, ..Page::new(title, body) }
}

fn group(title: String, links: Vec<(String, String, String)>) -> Html {
    let link = |(href, label, number): (String, String, String)| {
        view! {
            <li>
                <a href=href>{label}</a>
                <small>{number}</small>
            </li>
        }
    };
    (!links.is_empty())
        .then(|| {
            view! {
                <section>
                    <h2>{title}</h2>
                    <ul class="chips">{links.into_iter().map(link).collect_view()}</ul>
                </section>
            }
        })
        .into_html()
}

pub fn archive(archive: Archive) -> Page {
    let Archive { months, kinds, tags, authors, pages } = archive;
    let total: usize = months.iter().map(|(_, posts)| posts).sum();
    let year = |months: &[(Date, usize)]| {
        let link = |(month, posts): &(Date, usize)| {
            (here(to::MONTH.with(month.strftime("%Y-%m"))), month.strftime("%B").to_string(), posts.to_string())
        };
        group(months[0].0.year().to_string(), months.iter().map(link).collect())
    };
    let named = |names: Vec<(String, i64)>, href: fn(&str) -> String| {
        names.into_iter().map(|(name, posts)| (href(&name), name, posts.to_string())).collect()
    };
    let kinds = kinds
        .into_iter()
        .map(|(kind, posts)| (here(to::SECTION.with(kind.key())), kind.plural().to_owned(), posts.to_string()));
    let body = view! {
        <div class="narrow archive">
            <PageHead title="Archive" lede=format!("{}, by section, month, tag and author.", count(total, "post")) />
            {search_box("")}
            {(total == 0)
                .then(|| {
                    view! { <Empty text="Nothing has been published yet." next=("Read the rules", here(to::RULES)) /> }
                })}
            {group("Sections".to_owned(), kinds.collect())}
            {months.chunk_by(|a, b| a.0.year() == b.0.year()).map(year).collect_view()}
            {group("Tags".to_owned(), named(tags, tag_href))}
            {group("Authors".to_owned(), named(authors, author_href))}
            {group("Pages".to_owned(), pages.into_iter().map(|(href, title)| (href, title, String::new())).collect())}
        </div>
    };
    Page::new("Archive", body)
}
