//! The blog: its front page, posts, reports and the newsroom.

pub mod front;
pub mod newsroom;
pub mod post;

use galaxy_engine::kit::Moment;
use leptos::prelude::*;

use crate::frame::{Html, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PostKind {
    Story,
    Announcement,
    Guide,
    Report,
}

impl PostKind {
    pub const ALL: [Self; 4] = [Self::Story, Self::Announcement, Self::Guide, Self::Report];

    /// As stored, and as a class.
    pub fn key(self) -> &'static str {
        match self {
            Self::Story => "story",
            Self::Announcement => "announcement",
            Self::Guide => "guide",
            Self::Report => "report",
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Story => "GNN story",
            Self::Announcement => "Announcement",
            Self::Guide => "Guide",
            Self::Report => "Status report",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Headline {
    pub href: String,
    pub kind: PostKind,
    pub title: String,
    pub summary: String,
    /// None for a report.
    pub author: Option<String>,
    pub at: Moment,
}

impl Headline {
    fn kicker(&self) -> Html {
        view! { <p class=format!("kicker {}", self.kind.key())>{self.kind.label()}</p> }.into_any()
    }

    fn byline(&self) -> Html {
        let author =
            self.author.as_ref().map_or_else(|| "From the referee · ".to_owned(), |author| format!("By {author} · "));
        view! { <p class="byline">{author}{time::date_of(self.at)}</p> }.into_any()
    }

    fn teaser(self, class: &'static str) -> Html {
        view! {
            <article class=class>
                {self.kicker()}
                <h2><a href=self.href.clone()>{self.title.clone()}</a></h2>
                <p class="summary">{self.summary.clone()}</p>
                {self.byline()}
            </article>
        }
        .into_any()
    }
}
