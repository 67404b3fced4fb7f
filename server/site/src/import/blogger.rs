//! Blogger's two Atom exports: the classic one, and Takeout's.

use anyhow::{Result, ensure};
use galaxy_engine::kit::Moment;
use jiff::Timestamp;

use super::{Blog, Entry, Remark, xml::Node};

/// What the two formats say in different ways.
struct Facts<'a> {
    kind: String,
    is_draft: bool,
    /// Why it is left out.
    fault: Option<&'static str>,
    address: &'a str,
    post_id: &'a str,
    parent_id: Option<String>,
}

fn kind_in(entry: &Node) -> Option<&str> {
    let category = entry.all("category").find(|category| category.attribute("scheme").ends_with("#kind"))?;
    category.attribute("term").rsplit('#').next()
}

fn link<'a>(entry: &'a Node, rel: &str) -> &'a str {
    entry.all("link").find(|link| link.attribute("rel") == rel).map_or("", |link| link.attribute("href"))
}

fn classic(entry: &Node) -> Facts<'_> {
    let is_removed =
        entry.all("gd:extendedProperty").any(|property| property.attribute("name") == "blogger.contentRemoved");
    // A reply names its parent only by the number at the end of an address.
    let parent = link(entry, "related").rsplit_once('/').zip(entry.get("id").rsplit_once('-'));
    Facts {
        kind: kind_in(entry).unwrap_or("entry").to_owned(),
        is_draft: entry
            .child("app:control")
            .is_some_and(|control| control.get("app:draft").eq_ignore_ascii_case("yes")),
        fault: is_removed.then_some("it was removed"),
        address: link(entry, "alternate"),
        post_id: entry.child("thr:in-reply-to").map_or("", |reply| reply.attribute("ref")),
        parent_id: parent.map(|((_, number), (stem, _))| format!("{stem}-{number}")),
    }
}

fn takeout(entry: &Node) -> Facts<'_> {
    let (kind, status) = (entry.get("blogger:type").to_lowercase(), entry.get("blogger:status"));
    let is_trashed = !entry.get("blogger:trashed").is_empty() || status.contains("TRASHED");
    let is_withheld = kind == "comment" && status != "LIVE";
    Facts {
        kind,
        is_draft: status != "LIVE",
        fault: is_trashed
            .then_some("it is in the trash")
            .or(is_withheld.then_some("it is spam, or was never approved")),
        address: entry.get("blogger:filename"),
        post_id: entry.get("blogger:parent"),
        parent_id: Some(entry.get("blogger:inReplyTo").to_owned()).filter(|id| !id.is_empty()),
    }
}

fn time_of(entry: &Node) -> Option<Moment> {
    ["published", "blogger:created", "updated"]
        .iter()
        .find_map(|name| entry.get(name).parse::<Timestamp>().ok())
        .map(Timestamp::as_second)
}

fn html_of(entry: &Node) -> String {
    match entry.child("content").or(entry.child("summary")) {
        Some(content) if content.attribute("type") == "text" => {
            html_escape::encode_text(&content.text).replace('\n', "<br>")
        }
        Some(content) => content.text.clone(),
        None => String::new(),
    }
}

pub fn read(feed: &Node, blog: &mut Blog) -> Result<()> {
    let is_classic = feed.all("entry").any(|entry| kind_in(entry).is_some());
    let is_takeout = feed.declares("schemas.google.com/blogger/2018")
        || feed.all("entry").any(|entry| entry.child("blogger:type").is_some());
    ensure!(
        is_classic || is_takeout,
        "it is an ordinary Atom feed, not a Blogger export; use “Back up content” in Blogger’s settings"
    );
    blog.format = if is_classic { "Blogger" } else { "Blogger Takeout" };
    blog.title = crate::import::one_line(feed.get("title"));
    blog.home = blog.home.take().or(link(feed, "alternate").parse().ok());
    let mut settings = 0;
    for entry in feed.all("entry") {
        let Facts { kind, is_draft, fault, address, post_id, parent_id } =
            if kind_in(entry).is_some() { classic(entry) } else { takeout(entry) };
        let id = entry.get("id").to_owned();
        let author = entry
            .child("author")
            .map(|author| author.get("name"))
            .filter(|name| !name.is_empty())
            .unwrap_or("Anonymous")
            .to_owned();
        match (kind.as_str(), fault) {
            ("comment", Some(fault)) => blog.skip("A comment by", &author, fault),
            ("comment", None) if is_draft => blog.skip("A comment by", &author, "it was never approved"),
            ("comment", None) => {
                blog.remarks.push(Remark {
                    id,
                    entry_id: post_id.to_owned(),
                    parent_id,
                    author,
                    at: time_of(entry),
                    html: html_of(entry),
                });
            }
            ("post" | "page", Some(fault)) => blog.skip(&format!("The {kind}"), entry.get("title"), fault),
            ("post" | "page", None) => blog.entries.push(Entry {
                id,
                is_page: kind == "page",
                is_public: !is_draft,
                title: entry.get("title").to_owned(),
                html: html_of(entry),
                excerpt: entry.get("blogger:metaDescription").to_owned(),
                author,
                labels: entry
                    .all("category")
                    .filter(|category| !category.attribute("scheme").ends_with("#kind"))
                    .map(|category| category.attribute("term").to_owned())
                    .collect(),
                at: time_of(entry),
                addresses: [address.to_owned()].into_iter().filter(|address| !address.is_empty()).collect(),
                ..Entry::default()
            }),
            ("settings", _) => settings += 1,
            ("template", _) => blog.skip("The blog’s template", "", "Galaxy has its own look"),
            (other, _) => blog.skip("An entry of the kind", other, "only posts, pages and comments are imported"),
        }
    }
    if settings > 0 {
        blog.skip(&format!("The blog’s settings ({settings})"), "", "they hold mail addresses, and are never imported");
    }
    Ok(())
}
