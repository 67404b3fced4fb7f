//! The blog.

mod anchors;
pub mod archives;
pub mod article;
pub mod comments;
pub mod editor;
pub mod embeds;
pub mod empire;
pub mod feed;
pub mod html;
mod html_tables;
pub mod images;
pub mod leads;
pub mod markdown;
pub mod newsroom;
mod pasted;
pub mod publishing;
pub mod radio_silence;
pub mod reading;
pub mod reports;
pub mod revisions;
pub mod search;
pub mod sitemap;
pub mod slug;
pub mod tips;
pub mod words;

use galaxy_app::{
    frame::segment,
    news::{Headline, PostKind},
};

use crate::{
    campaigns::CampaignContext,
    store::posts::{Post, Stub},
};

/// A post's public address within its campaign.
pub fn path_of(kind: PostKind, slug: Option<&str>, week: Option<i64>) -> String {
    match week {
        Some(week) => format!("/reports/{week}"),
        None => {
            format!("/{}/{}", if kind == PostKind::Page { "pages" } else { "posts" }, segment(slug.unwrap_or_default()))
        }
    }
}

impl Stub {
    pub fn path(&self) -> String {
        path_of(self.kind, self.slug.as_deref(), self.week)
    }
}

impl Post {
    pub fn path(&self) -> String {
        path_of(self.kind, self.slug.as_deref(), self.week)
    }

    /// The author as readers see them. Every page, feed and export takes the name from here.
    pub fn shown_author(&self) -> Option<&str> {
        self.byline.as_deref().or(self.author.as_ref().map(|(_, name)| name.as_str()))
    }

    pub fn is_by(&self, user: i64) -> bool {
        self.author.as_ref().is_some_and(|(id, _)| *id == user)
    }
}

impl CampaignContext {
    /// The empires that have been let in, by seat.
    pub fn empires(&self) -> impl Iterator<Item = &crate::store::people::Entrant> {
        self.entrants.iter().filter(|entrant| entrant.is_accepted)
    }

    pub fn headline(&self, post: &Post) -> Headline {
        Headline {
            href: self.href(&post.path()),
            kind: post.kind,
            title: post.title.clone(),
            summary: post.summary.clone(),
            author: post.shown_author().map(str::to_owned),
            empire: self.empires().position(|entrant| Some(entrant.id) == post.entrant),
            at: post.at,
            cover: post.cover.clone(),
            is_delayed: post.filed_at.is_some(),
        }
    }

    pub fn headlines(&self, posts: &[Post]) -> Vec<Headline> {
        posts.iter().map(|post| self.headline(post)).collect()
    }
}
