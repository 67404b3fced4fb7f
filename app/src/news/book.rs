//! The campaign as a book. Its parts are plain enough for an e-reader, and together make the page to print.

use galaxy_engine::kit::prose::count;
use galaxy_model::{campaigns::Happenings, routes::to, text::SafeHtml};
use leptos::prelude::*;

use super::{
    Headline,
    post::{Block, for_feed},
    victory::Victory,
};
use crate::{
    campaigns::roster::RosterEmpire,
    frame::{Html, Page, frame, here, nouns},
    html::IntoHtml,
};

#[derive(Default)]
pub struct Chapter {
    pub title: String,
    pub stories: Vec<(Headline, Vec<Block>)>,
    /// The report that closes it: its number, and its paragraphs.
    pub report: Option<(i64, Vec<String>)>,
    /// What each side alone was told, under its name.
    pub secrets: Vec<(String, Happenings)>,
}

pub struct Book {
    pub sides: Vec<RosterEmpire>,
    pub chapters: Vec<Chapter>,
    pub victory: Option<Victory>,
}

fn picture(of: impl std::fmt::Display, alt: String) -> Html {
    view! {
        <p class="plate">
            <img src=here(to::CARD.query("of", of)) alt=alt />
        </p>
    }
    .into_html()
}

fn side(side: RosterEmpire) -> Html {
    let SafeHtml(lore) = side.lore;
    view! {
        <h3>{side.name}</h3>
        <p class="byline">{format!("Played by {}", side.player)}</p>
        <div class="prose" inner_html=lore></div>
    }
    .into_html()
}

fn story((headline, blocks): (Headline, Vec<Block>)) -> Html {
    view! {
        <article>
            <h3 dir="auto">{headline.title}</h3>
            {headline.author.map(|name| view! { <p class="byline">{format!("By {name}")}</p> })}
            <div class="prose">{for_feed(blocks, &headline.href, headline.is_delayed)}</div>
        </article>
    }
    .into_html()
}

fn secrets((name, happenings): (String, Happenings)) -> Html {
    let more =
        (happenings.left_out > 0).then(|| format!("The replay has {}.", count(happenings.left_out, "more line")));
    view! {
        <h4>{name}</h4>
        <ul>{happenings.lines.into_iter().map(|(_, line)| view! { <li>{line}</li> }).collect_view()}</ul>
        {more.map(|more| view! { <p class="byline">{more}</p> })}
    }
    .into_html()
}

fn chapter(chapter: Chapter) -> (String, Html) {
    let report = chapter.report.map(|(number, paragraphs)| {
        let plate = picture(to::REPORT.with(number), format!("How the game stood: {}", chapter.title));
        (plate, paragraphs.into_iter().map(|text| view! { <p>{text}</p> }).collect_view())
    });
    let hidden = (!chapter.secrets.is_empty()).then(|| {
        view! {
            <div class="meanwhile">
                <h3>"Meanwhile, in secret"</h3>
                {chapter.secrets.into_iter().map(secrets).collect_view()}
            </div>
        }
    });
    let body = view! {
        <div class="spread">
            <div>{chapter.stories.into_iter().map(story).collect_view()}{report}</div>
            {hidden}
        </div>
    };
    (chapter.title, body.into_html())
}

/// Each with its title. The first is the cover.
pub fn parts(book: Book) -> Vec<(String, Html)> {
    let title = frame().campaign.as_ref().map(|campaign| campaign.title.clone()).unwrap_or_default();
    let sides = (!book.sides.is_empty())
        .then(|| (format!("The {}", nouns().sides), book.sides.into_iter().map(side).collect_view().into_html()));
    let ending = book
        .victory
        .map(|it| (it.headline.clone(), (picture("/", "How the game ended".to_owned()), it.in_words()).into_html()));
    let headed = |(title, body): (String, Html)| (title.clone(), (view! { <h2>{title}</h2> }, body).into_html());
    let rest = sides.into_iter().chain(book.chapters.into_iter().map(chapter)).chain(ending).map(headed);
    [(title.clone(), picture(to::BOOK.link(), title))].into_iter().chain(rest).collect()
}

pub fn page(book: Book) -> Page {
    let lede = match (&book.victory, book.chapters.iter().any(|chapter| !chapter.secrets.is_empty())) {
        (_, true) => "The whole campaign, with what was secretly happening.",
        (Some(_), _) => "The whole campaign, as it was told.",
        (None, _) => "The campaign so far. It holds no secret until the game is over.",
    };
    let parts = parts(book);
    let entry = |(at, (title, _)): (usize, &(String, Html))| {
        view! {
            <li>
                <a href=format!("#part-{at}")>{title.clone()}</a>
            </li>
        }
    };
    let mut contents = Some(view! {
        <nav class="part" aria-label="Contents">
            <h2>"Contents"</h2>
            <ol>{parts.iter().enumerate().skip(1).map(entry).collect_view()}</ol>
        </nav>
    });
    let part = |(at, (_, body)): (usize, (String, Html))| {
        (
            view! {
                <section class="part" id=format!("part-{at}")>
                    {body}
                </section>
            },
            contents.take(),
        )
    };
    let body = view! {
        <header class="page-head no-print">
            <h1>"The book"</h1>
            <p class="lede">{lede}</p>
            <p class="actions">
                <a class="button" href=here(to::BOOK_EPUB)>
                    "Download as EPUB"
                </a>
                <button type="button" class="quiet" data-print hidden>
                    "Print"
                </button>
            </p>
        </header>
        <div class="bound">{parts.into_iter().enumerate().map(part).collect_view()}</div>
    };
    Page::new("The book", body)
}
