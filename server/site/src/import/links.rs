//! Links between imported posts are made to point here.

use std::{collections::HashMap, ops::Range};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Tag};
use url::Url;

use crate::markup::markdown::EXTENSIONS;

/// Stands in for a home that the export does not name.
const UNKNOWN_HOME: &str = "https://old-blog.invalid";

/// One name for a site's hosts: with or without `www`, and in any of Blogger's country domains.
pub fn site_of(address: &Url) -> String {
    let host = address.host_str().unwrap_or_default().trim_start_matches("www.");
    host.split_once(".blogspot.").map_or_else(|| host.to_owned(), |(name, _)| format!("{name}.blogspot.com"))
}

pub struct Map {
    home: Option<Url>,
    /// The sites that are this blog.
    sites: Vec<String>,
    /// New addresses, by old ones in their normal form.
    moves: HashMap<String, String>,
}

struct Found {
    span: Range<usize>,
    address: String,
    is_image: bool,
    is_bare: bool,
}

fn links_in(markdown: &str) -> impl Iterator<Item = Found> {
    crate::markup::markdown::parse(markdown, EXTENSIONS).filter_map(|(event, span)| {
        let is_image = matches!(event, Event::Start(Tag::Image { .. }));
        let (Event::Start(Tag::Link { link_type, dest_url, .. })
        | Event::Start(Tag::Image { link_type, dest_url, .. })) = event
        else {
            return None;
        };
        Some(Found { span, address: dest_url.into_string(), is_image, is_bare: link_type == LinkType::Autolink })
    })
}

impl Map {
    pub fn new(home: Option<Url>) -> Self {
        Self { sites: home.iter().map(site_of).collect(), home, moves: HashMap::new() }
    }

    pub fn whole(&self, address: &str) -> Option<Url> {
        self.home.clone().or_else(|| UNKNOWN_HOME.parse().ok())?.join(address).ok()
    }

    pub fn add(&mut self, old: &str, new: &str) {
        let Some(old) = self.whole(old) else { return };
        let site = site_of(&old);
        if !self.sites.contains(&site) {
            self.sites.push(site);
        }
        if let Some(key) = normal(&old) {
            self.moves.entry(key).or_insert_with(|| new.to_owned());
        }
    }

    /// A feed from Takeout does not name its site. It is taken to be the one whose links most often fit its posts.
    pub fn guess_site<'a>(&mut self, texts: impl Iterator<Item = &'a str>) {
        if self.home.is_some() {
            return;
        }
        let mut votes: HashMap<String, usize> = HashMap::new();
        for address in texts.flat_map(links_in).filter_map(|found| found.address.parse::<Url>().ok()) {
            if normal(&address).is_some_and(|key| self.moves.contains_key(&key)) {
                *votes.entry(site_of(&address)).or_default() += 1;
            }
        }
        self.sites.extend(
            votes
                .into_iter()
                .max_by_key(|(site, votes)| (*votes, site.ends_with(".blogspot.com"), site.clone()))
                .map(|(site, _)| site),
        );
    }

    /// Also notes the pictures, which stay where they are.
    pub fn rewrite(&self, markdown: &str, pictures: &mut Vec<String>) -> String {
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for Found { span, address, is_image, is_bare } in
            links_in(markdown).filter(|found| !found.address.starts_with('#'))
        {
            let Some(whole) = self.whole(&address) else { continue };
            let moved = normal(&whole)
                .and_then(|key| self.moves.get(&key))
                .filter(|_| !is_image && self.sites.contains(&site_of(&whole)));
            // What was relative to the old blog would be relative to this one.
            let anchored = (self.home.is_some() && address.parse::<Url>().is_err()).then(|| whole.to_string());
            if is_image {
                pictures.push(anchored.clone().unwrap_or_else(|| address.clone()));
            }
            let fragment = whole.fragment().map(|fragment| format!("#{fragment}")).unwrap_or_default();
            let Some(new) = moved
                .map(|path| if fragment.is_empty() { path.clone() } else { format!("<{path}{fragment}>") })
                .or(anchored.map(|address| format!("<{address}>")))
            else {
                continue;
            };
            match markdown[span.clone()].rfind("](") {
                Some(at) if !is_bare => edits.push((span.start + at..span.end, format!("]({new})"))),
                _ => edits.push((span, format!("[{}]({new})", crate::markup::markdown::escape(&address)))),
            }
        }
        edits.sort_by_key(|(span, _)| span.start);
        let (mut output, mut done) = (String::with_capacity(markdown.len()), 0);
        for (span, text) in edits {
            if let Some(before) = markdown.get(done..span.start) {
                output.extend([before, &text]);
                done = span.end;
            }
        }
        output + &markdown[done..]
    }
}

/// One spelling for every way of writing an address; none for a blog's front page.
pub fn normal(address: &url::Url) -> Option<String> {
    match address.query_pairs().find(|(name, _)| name == "p" || name == "page_id") {
        Some((_, number)) => Some(numbered(&number)),
        None => Some(plain(address.path())).filter(|path| !path.is_empty()),
    }
}

pub fn numbered(number: &str) -> String {
    format!("?p={number}")
}

pub fn plain(path: &str) -> String {
    percent_decode_str(path).decode_utf8_lossy().trim_end_matches('/').to_lowercase()
}
