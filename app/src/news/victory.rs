//! The victory edition, which leads a finished game's front page.

use std::sync::Arc;

use galaxy_engine::{game::View, kit::news::Chart};
use galaxy_model::{campaigns::Honour, routes::to};
use leptos::prelude::*;

use super::{chart::chart, empire_href};
use crate::{
    frame::{Html, emblem::Emblem, frame, here},
    games,
    html::IntoHtml,
};

pub struct Victory {
    /// Who won.
    pub headline: String,
    pub winners: Vec<usize>,
    /// By seat.
    pub names: Vec<String>,
    /// What the last map is drawn from.
    pub overview: Vec<Arc<dyn View>>,
    pub race: Option<Chart>,
    /// When, and what.
    pub turning_points: Vec<(String, String)>,
    pub honours: Vec<Honour>,
}

impl Victory {
    fn name(&self, seat: usize) -> String {
        self.names.get(seat).cloned().unwrap_or_default()
    }

    /// With no drawings, so that the book can hold it.
    pub(crate) fn in_words(&self) -> Html {
        let point = |(when, what): &(String, String)| {
            view! {
                <li>
                    <strong>{format!("{when}. ")}</strong>
                    {what.clone()}
                </li>
            }
        };
        let honour = |honour: &Honour| {
            let seat = honour.seat.index();
            view! {
                <li>
                    <strong>{format!("{}. ", honour.title)}</strong>
                    <a href=empire_href(seat)>{self.name(seat)}</a>
                    {format!(". {}.", honour.reason)}
                </li>
            }
        };
        let part = |title: &'static str, items: Vec<Html>| {
            (!items.is_empty()).then(|| {
                view! {
                    <section class="panel">
                        <h3>{title}</h3>
                        <ul>{items}</ul>
                    </section>
                }
            })
        };
        (
            part("Turning points", self.turning_points.iter().map(|each| point(each).into_html()).collect()),
            part("Honours", self.honours.iter().map(|each| honour(each).into_html()).collect()),
        )
            .into_html()
    }

    pub(super) fn view(&self) -> Html {
        let emblems = self.winners.iter().map(|&seat| view! { <Emblem seat name=self.name(seat) /> });
        view! {
            <section class="victory" aria-label="How it ended">
                <header>
                    <p class="kicker">"Final edition"</p>
                    {emblems.collect_view()}
                    <h2>{self.headline.clone()}</h2>
                    <p class="actions">
                        <a class="button" href=here(to::RECORD)>
                            "Step through the whole game"
                        </a>
                        {(!frame().is_export)
                            .then(|| {
                                view! {
                                    <a class="button quiet" href=here(to::BOOK)>
                                        "Read it as a book"
                                    </a>
                                }
                            })}
                    </p>
                </header>
                <div class="cards wide">
                    {games::draw(|screens| screens.overview(&self.overview)).map(|map| view! { <div>{map}</div> })}
                    {self.race.as_ref().map(chart)} {self.in_words()}
                </div>
            </section>
        }
        .into_html()
    }
}
