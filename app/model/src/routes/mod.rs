//! Routes, and the links that are made from them.

pub mod to;

use std::{fmt, marker::PhantomData, ops::Deref};

use crate::{confirmations::Done, text::segment};

/// An address from the site's root.
#[derive(Clone, Copy, Debug)]
pub struct OnSite;

/// An address below a campaign's own.
#[derive(Clone, Copy, Debug)]
pub struct InCampaign;

#[derive(Clone, Copy, Debug)]
pub struct Route<Scope>(&'static str, PhantomData<Scope>);

/// A route with one part still to be filled in.
#[derive(Clone, Copy, Debug)]
pub struct Template<Scope>(&'static str, PhantomData<Scope>);

#[derive(Clone, Debug)]
pub struct Link<Scope>(String, PhantomData<Scope>);

pub type CampaignLink = Link<InCampaign>;

/// What a router matches a route by.
pub trait Pattern {
    fn pattern(self) -> String;
}

macro_rules! patterns {
    ($($route:ty => $prefix:literal),+) => {$(
        impl Pattern for $route {
            fn pattern(self) -> String {
                [$prefix, self.0].concat()
            }
        }
    )+};
}

patterns!(
    Route<OnSite> => "",
    Template<OnSite> => "",
    Route<InCampaign> => "/c/{slug}",
    Template<InCampaign> => "/c/{slug}"
);

impl<Scope> Template<Scope> {
    pub fn with(self, part: impl fmt::Display) -> Link<Scope> {
        let (before, rest) = self.0.split_once('{').unwrap_or((self.0, ""));
        let after = rest.split_once('}').map_or("", |(_, after)| after);
        Link([before, &segment(&part.to_string()), after].concat(), PhantomData)
    }
}

impl Route<InCampaign> {
    /// Whether `path` is this route, in any campaign.
    pub fn is(self, path: &str) -> bool {
        path.strip_prefix("/c/").and_then(|rest| rest.find('/').map(|at| &rest[at..])) == Some(self.0)
    }
}

impl<Scope> Route<Scope> {
    pub fn link(self) -> Link<Scope> {
        Link(self.0.to_owned(), PhantomData)
    }

    pub fn query(self, name: &str, value: impl fmt::Display) -> Link<Scope> {
        self.link().query(name, value)
    }

    pub fn anchor(self, id: impl fmt::Display) -> Link<Scope> {
        self.link().anchor(id)
    }

    pub fn done(self, done: Done) -> Link<Scope> {
        self.link().done(done)
    }
}

impl<Scope> Link<Scope> {
    /// For an address that was made from a route earlier, and stored or sent back.
    pub fn stored(address: impl Into<String>) -> Self {
        Self(address.into(), PhantomData)
    }

    pub fn query(self, name: &str, value: impl fmt::Display) -> Self {
        let joint = if self.0.contains('?') { '&' } else { '?' };
        // A slash needs no escape in a query, and reads better without.
        Self::stored(format!("{self}{joint}{name}={}", segment(&value.to_string()).replace("%2F", "/")))
    }

    pub fn query_if(self, name: &str, value: Option<impl fmt::Display>) -> Self {
        value.into_iter().fold(self, |link, value| link.query(name, value))
    }

    /// It comes last.
    pub fn anchor(self, id: impl fmt::Display) -> Self {
        Self::stored(format!("{self}#{id}"))
    }

    /// The page then says what the last form did.
    pub fn done(self, done: Done) -> Self {
        self.query("done", done.key())
    }
}

impl CampaignLink {
    /// That of the front page, a tag, an author or a section.
    pub fn feed(&self) -> Self {
        Self::stored(format!("{self}{}", to::FEED.0))
    }

    pub fn of(&self, slug: &str) -> Link<OnSite> {
        Link::stored(format!("/c/{slug}{self}"))
    }
}

impl Route<InCampaign> {
    pub fn of(self, slug: &str) -> Link<OnSite> {
        self.link().of(slug)
    }
}

impl Route<OnSite> {
    pub const fn href(self) -> &'static str {
        self.0
    }
}

impl Link<OnSite> {
    pub fn href(self) -> String {
        self.0
    }
}

impl<Scope> From<Route<Scope>> for Link<Scope> {
    fn from(route: Route<Scope>) -> Self {
        route.link()
    }
}

impl<Scope> From<&Self> for Link<Scope> {
    fn from(link: &Self) -> Self {
        Self::stored(&link.0)
    }
}

impl<Scope> From<Link<Scope>> for String {
    fn from(link: Link<Scope>) -> Self {
        link.0
    }
}

impl<Scope> From<Route<Scope>> for String {
    fn from(route: Route<Scope>) -> Self {
        route.0.to_owned()
    }
}

impl<Scope> Deref for Link<Scope> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<Scope> fmt::Display for Link<Scope> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
