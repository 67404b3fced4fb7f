//! What a page tells other programs: its feeds, and how a link to it is previewed.

use galaxy_engine::kit::Moment;
use galaxy_model::{blog::Cover, routes::to};
use jiff::Timestamp;
use leptos::prelude::*;

use super::{Frame, Html, here};
use crate::html::IntoHtml;

#[derive(Default)]
pub struct Card {
    pub description: String,
    pub picture: Option<Cover>,
    /// Makes it an article.
    pub published_at: Option<Moment>,
    /// Where it differs from the one asked for.
    pub address: Option<String>,
}

pub(super) fn for_other_programs(frame: &Frame, title: &str, card: Option<Card>, feed: Option<String>) -> Html {
    let Some(campaign) = frame.campaign.as_ref().filter(|_| !frame.is_export) else { return ().into_html() };
    if !campaign.is_public {
        return view! { <meta name="robots" content="noindex" /> }.into_html();
    }
    let Card { description, picture, published_at, address } =
        card.unwrap_or_else(|| Card { description: campaign.tagline.clone(), ..Card::default() });
    let url = |path: &str| format!("{}{path}", frame.origin);
    let page = address.as_ref().unwrap_or(&frame.path).strip_prefix(&here(to::FRONT)).unwrap_or_default();
    let page = form_urlencoded::parse(page.as_bytes()).next().unwrap_or_default().0;
    let (image, alt) = match picture {
        Some(Cover { key, alt }) => (to::IMAGE.with(&key), alt),
        None => (to::CARD.query("of", page), title.to_owned()),
    };
    let properties = [
        ("og:site_name", Some(campaign.title.clone())),
        ("og:title", Some(title.to_owned())),
        ("og:type", Some((if published_at.is_some() { "article" } else { "website" }).to_owned())),
        ("og:url", Some(url(address.as_ref().unwrap_or(&frame.path)))),
        ("og:description", Some(description.clone())),
        ("og:image", Some(url(&here(image)))),
        ("og:image:alt", Some(alt)),
        (
            "article:published_time",
            published_at.and_then(|at| Timestamp::from_second(at).ok()).map(|at| at.to_string()),
        ),
    ];
    let property = |(name, content): (&'static str, Option<String>)| {
        content
            .filter(|content| !content.is_empty())
            .map(|content| leptos::html::meta().attr("property", name).attr("content", content))
    };
    let feeds = feed.map(|href| (title.to_owned(), href)).into_iter().chain([(campaign.title.clone(), here(to::FEED))]);
    view! {
        {(!description.is_empty()).then(|| view! { <meta name="description" content=description /> })}
        {properties.map(property)}
        <meta name="twitter:card" content="summary_large_image" />
        {address.map(|address| view! { <link rel="canonical" href=url(&address) /> })}
        {feeds
            .map(|(title, href)| view! { <link rel="alternate" type="application/atom+xml" title=title href=href /> })
            .collect_view()}
    }
    .into_html()
}
