//! What boards are built from.

use std::sync::Arc;

use galaxy_engine::{
    kit::{fields::Form, name::caseless, seat::Seat},
    tabletop::{Players, cards::Id, parsed::typed},
};
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::taps::tap;
use crate::{
    frame::{Html, emblem::Emblem, here},
    html::IntoHtml,
};

/// A card's face.
#[derive(Default)]
pub struct Face {
    pub name: String,
    /// What sort of card it is.
    pub kind: String,
    /// Such as "Fleet 2".
    pub values: Vec<String>,
    pub text: String,
    /// Which of the palette's colours its edge has.
    pub colour: Option<usize>,
    /// What a tap on it offers the moves for, as orders name that.
    pub subjects: Vec<String>,
}

/// Each picture's key, by its card's name in lower case.
#[derive(Clone)]
struct Pictures(Arc<Form>);

/// For the faces that are drawn next.
pub(super) fn provide_pictures(pictures: Form) {
    provide_context(Pictures(Arc::new(pictures)));
}

fn picture(card: &str) -> Option<Html> {
    let key = use_context::<Pictures>()?.0.get(&caseless(card))?.clone();
    let picture = view! {
        <a class="picture" href=here(to::IMAGE.with(&key))>
            <img
                src=here(to::IMAGE.with(&key).query("size", "small"))
                alt=format!("Picture of {card}")
                loading="lazy"
            />
        </a>
    };
    Some(picture.into_html())
}

impl Face {
    pub fn new(name: impl ToString, kind: impl ToString, text: &str) -> Self {
        Self { name: name.to_string(), kind: kind.to_string(), text: text.to_owned(), ..Self::default() }
    }

    /// A value that the card's file may have left out.
    pub fn with(mut self, label: &str, value: Option<impl std::fmt::Display>) -> Self {
        self.values.extend(value.map(|value| format!("{label} {value}").trim().to_owned()));
        self
    }

    pub fn coloured(self, colour: impl Into<Option<usize>>) -> Self {
        Self { colour: colour.into(), ..self }
    }

    pub fn tappable(self, id: &Id) -> Self {
        Self { subjects: vec![typed(id)], ..self }
    }

    fn view(self) -> Html {
        let (picture, tap) = (picture(&self.name), tap(&self.name, &self.subjects));
        let class = self.colour.map(|colour| format!("coloured {}", crate::frame::emblem::colour(colour)));
        view! {
            <li class=class>
                {picture} <small>{self.kind}</small> <strong>{self.name}</strong>
                {(!self.values.is_empty())
                    .then(|| {
                        view! {
                            <span class="values">
                                {self.values.into_iter().map(|value| view! { <span>{value}" "</span> }).collect_view()}
                            </span>
                        }
                    })} {(!self.text.is_empty()).then(|| view! { <span>{self.text}</span> })} {tap}
            </li>
        }
        .into_html()
    }
}

/// `if_none` stands in for no cards.
pub fn faces(cards: impl IntoIterator<Item = Face>, if_none: &'static str) -> Html {
    let cards: Vec<Html> = cards.into_iter().map(Face::view).collect();
    match cards.is_empty() {
        true => (!if_none.is_empty()).then(|| view! { <p class="muted">{if_none}</p> }).into_html(),
        false => view! { <ul class="faces">{cards}</ul> }.into_html(),
    }
}

/// Cards behind their pile's name; nothing for an empty pile.
pub fn pile(name: &str, cards: impl IntoIterator<Item = Face>) -> Html {
    let cards: Vec<Face> = cards.into_iter().collect();
    let title = format!("{name} ({})", cards.len());
    (!cards.is_empty())
        .then(|| {
            view! {
                <details class="pile">
                    <summary>{title}</summary>
                    {faces(cards, "")}
                </details>
            }
        })
        .into_html()
}

pub fn panel(title: impl Into<String>, content: impl IntoHtml) -> Html {
    view! {
        <section class="panel">
            <h2>{title.into()}</h2>
            {content.into_html()}
        </section>
    }
    .into_html()
}

pub fn figures(figures: impl IntoIterator<Item = (impl Into<String>, impl ToString)>) -> Html {
    let figure = |(label, value): (String, String)| {
        view! {
            <div>
                <dt>{label}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    let figures = figures.into_iter().map(|(label, value)| figure((label.into(), value.to_string())));
    view! { <dl class="facts">{figures.collect_view()}</dl> }.into_html()
}

pub fn player(company: &Players, seat: Seat) -> Html {
    let name = company.name(seat);
    let gone = company.gone.contains(&seat).then(|| view! { <span class="tag loss">"Out"</span> });
    let away = company.away.contains(&seat).then(|| view! { <span class="tag">"Away"</span> });
    view! {
        <span class="player">
            <Emblem seat=seat.index() name=&name />
            {name.clone()}
            {gone}
            {away}
        </span>
    }
    .into_html()
}

/// A row of spaces, each with what is written on it and how many markers stand there.
pub fn track(title: impl Into<String>, spaces: impl IntoIterator<Item = (String, usize)>) -> Html {
    let space = |(label, markers): (String, usize)| {
        let stack = (markers > 1).then(|| format!(" ×{markers}"));
        view! { <li aria-current=(markers > 0).then_some("step")>{label}{stack}</li> }
    };
    view! {
        <figure class="track">
            <figcaption>{title.into()}</figcaption>
            <ol>{spaces.into_iter().map(space).collect_view()}</ol>
        </figure>
    }
    .into_html()
}

/// The first cell of each row names it.
pub fn grid<'a>(
    label: impl Into<String>,
    headings: impl IntoIterator<Item = &'a str>,
    rows: Vec<(Html, Vec<String>)>,
) -> Html {
    let headings: Vec<&str> = headings.into_iter().collect();
    let row = |(name, cells): (Html, Vec<String>)| {
        let cells = cells.into_iter().zip(&headings[1..]);
        view! {
            <tr>
                <th scope="row">{name}</th>
                {cells
                    .map(|(cell, heading)| {
                        view! { <td data-label=(!cell.is_empty()).then(|| heading.to_string())>{cell.clone()}</td> }
                    })
                    .collect_view()}
            </tr>
        }
    };
    let head = headings.iter().map(|heading| view! { <th scope="col">{heading.to_string()}</th> }).collect_view();
    view! {
        <div class="scrolls" tabindex="0" role="group" aria-label=label.into()>
            <table class="plain ledger">
                <thead>
                    <tr>{head}</tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_html()
}
