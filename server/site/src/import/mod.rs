//! Moving a blog in from Blogger or WordPress, and out as files. Nothing here uses the network.

mod blogger;
mod file;
pub mod links;
pub mod plan;
pub mod storing;
mod wordpress;
mod xml;

use std::io::{Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use galaxy_engine::kit::Moment;
use galaxy_model::{import::Skipped, limits::MAX_IMPORT_ENTRIES};

use crate::markup::article::shortened;

/// An export of any format, as read.
#[derive(Default)]
pub struct Blog {
    pub format: &'static str,
    pub title: String,
    /// If it is not Unicode.
    encoding: Option<&'static str>,
    /// Where it was, if the export says.
    home: Option<url::Url>,
    entries: Vec<Entry>,
    remarks: Vec<Remark>,
    skipped: Vec<Skipped>,
}

/// A post or a page.
#[derive(Default)]
struct Entry {
    /// The same in every export of its blog.
    id: String,
    is_page: bool,
    is_public: bool,
    is_pinned: bool,
    are_comments_closed: bool,
    title: String,
    html: String,
    excerpt: String,
    author: String,
    labels: Vec<String>,
    at: Option<Moment>,
    /// Its old addresses, the readable one first.
    addresses: Vec<String>,
}

/// A comment.
struct Remark {
    id: String,
    entry_id: String,
    parent_id: Option<String>,
    author: String,
    at: Option<Moment>,
    html: String,
}

impl Blog {
    /// Reads an export, zipped or not. Any fault refuses the whole file.
    pub fn read(source: impl Read + Seek) -> Result<Self> {
        let file::Contents { documents, home } = file::open(source)?;
        let encoding = documents.iter().find_map(|(_, text)| text.legacy);
        let mut blog = Self { home, encoding, ..Self::default() };
        let has_several = documents.len() > 1;
        for (name, text) in documents {
            let read = xml::parse(&text.text).and_then(|root| match (root.name.as_str(), &name) {
                ("feed" | "rss", _) | (_, None) => blog.add(&root),
                (_, Some(_)) if !has_several => blog.add(&root),
                (_, Some(name)) => {
                    blog.skip("The file", name, "it is not a blog export");
                    Ok(())
                }
            });
            match name {
                Some(name) => read.with_context(|| format!("in {name}"))?,
                None => read?,
            }
        }
        ensure!(!blog.format.is_empty(), "the zip holds no Blogger or WordPress export");
        ensure!(
            blog.entries.len() + blog.remarks.len() <= MAX_IMPORT_ENTRIES,
            "it holds more than {MAX_IMPORT_ENTRIES} posts and comments"
        );
        Ok(blog)
    }

    fn add(&mut self, root: &xml::Node) -> Result<()> {
        match root.name.as_str() {
            "feed" => blogger::read(root, self),
            "rss" => wordpress::read(root, self),
            other => bail!("it is not a Blogger or WordPress export: it starts with <{}>", shortened(other, 40)),
        }
    }

    fn skip(&mut self, kind: &str, name: &str, why: &str) {
        let name = shortened(&one_line(name), 80);
        let what = if name.is_empty() { kind.to_owned() } else { format!("{kind} “{name}”") };
        self.skipped.push(Skipped { what, why: why.to_owned() });
    }
}

/// A title or a name, in which exports leave entities.
fn one_line(text: &str) -> String {
    crate::text::tidy(&html_escape::decode_html_entities(text)).split_whitespace().collect::<Vec<_>>().join(" ")
}
