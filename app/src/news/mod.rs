//! The blog: its front page, posts, reports and the newsroom.

pub mod archives;
pub mod book;
pub mod chart;
pub mod comments;
pub mod editor;
pub mod empire;
pub mod front;
pub mod import;
pub mod newsroom;
pub mod post;
pub mod revisions;
pub mod search;
pub mod tips;
pub mod victory;

use galaxy_engine::kit::{Moment, name::for_addresses};
use galaxy_model::{
    blog::{Cover, PostKind},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        emblem::{Emblem, colour},
        here, time,
    },
    html::IntoHtml,
};

fn tag_href(tag: &str) -> String {
    here(to::TAG.with(for_addresses(tag).replace(' ', "-")))
}

fn author_href(name: &str) -> String {
    here(to::AUTHOR.with(name))
}

pub(crate) fn empire_href(seat: usize) -> String {
    here(to::EMPIRE.with(seat + 1))
}

#[derive(Clone, Debug)]
pub struct Headline {
    pub href: String,
    pub kind: PostKind,
    pub title: String,
    pub summary: String,
    /// As readers see it; none for a report.
    pub author: Option<String>,
    /// A dispatch's seat.
    pub empire: Option<usize>,
    pub at: Moment,
    pub cover: Option<Cover>,
    /// Held back by radio silence.
    pub is_delayed: bool,
    pub is_pinned: bool,
}

impl Headline {
    fn classes(&self) -> String {
        format!("{} {}", self.kind.key(), self.empire.map(colour).unwrap_or_default())
    }

    fn kicker(&self) -> Html {
        let delayed = self.is_delayed.then(|| {
            view! {
                " "
                <span class="tag">"Delayed"</span>
            }
        });
        view! {
            <p class=format!(
                "kicker {}",
                self.kind.key(),
            )>
                {self.kind.label()}{delayed}{self.is_pinned.then(|| (" ", view! { <span class="tag">"Pinned"</span> }))}
            </p>
        }
        .into_html()
    }

    fn byline(&self) -> Html {
        let author = match (self.author.clone(), self.empire) {
            (Some(name), Some(seat)) => view! {
                <Emblem seat name=&name />
                "From "
                <a href=empire_href(seat)>{name.clone()}</a>
            }
            .into_html(),
            (Some(name), None) => view! {
                "By "
                <a href=author_href(&name)>{name.clone()}</a>
            }
            .into_html(),
            (None, _) => "From the referee".into_html(),
        };
        view! { <p class="byline">{author}{time::dateline(self.at).map(|date| (" · ", date))}</p> }.into_html()
    }

    fn teaser(self, is_lead: bool) -> Html {
        let cover = self.cover.as_ref().map(|Cover { key, alt }| {
            let source = here(to::IMAGE.with(key).query_if("size", (!is_lead).then_some("small")));
            view! { <img src=source alt=alt.clone() loading=(!is_lead).then_some("lazy") /> }
        });
        view! {
            <article class=format!(
                "teaser {}{}",
                self.classes(),
                if is_lead { " lead" } else { "" },
            )>
                {cover}
                <div>
                    {self.kicker()} <h2 dir="auto">
                        <a href=self.href.clone()>{self.title.clone()}</a>
                    </h2> <p class="summary">{self.summary.clone()}</p> {self.byline()}
                </div>
            </article>
        }
        .into_html()
    }
}

fn teasers(headlines: Vec<Headline>) -> Html {
    headlines.into_iter().map(|headline| headline.teaser(false)).collect_view().into_html()
}

fn silence_banner(home: Option<String>) -> Html {
    let banner = |home| {
        view! {
            <p class="banner wary">
                <strong>"Radio silence. "</strong>
                {format!(
                    "{home}, home of the newsroom, is blockaded. Its stories will go out when the blockade lifts.",
                )}
            </p>
        }
    };
    home.map(banner).into_html()
}
