//! WordPress's WXR, versions 1.0 to 1.2.

use std::collections::HashMap;

use anyhow::{Context, Result};
use galaxy_engine::kit::Moment;
use html_escape::encode_double_quoted_attribute;
use jiff::{civil::DateTime, fmt::rfc2822::DateTimeParser, tz::TimeZone};

use super::{Blog, Entry, Remark, xml::Node};

/// WordPress writes a missing date as year 0, year -1 or 1970.
const EARLIEST_REAL_DATE: Moment = 2 * 86_400;
const BLOCKS: [&str; 26] = [
    "p",
    "div",
    "ul",
    "ol",
    "li",
    "table",
    "thead",
    "tbody",
    "tr",
    "td",
    "th",
    "blockquote",
    "pre",
    "hr",
    "figure",
    "figcaption",
    "dl",
    "dt",
    "dd",
    "br",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
];

fn time_in(text: &str) -> Option<Moment> {
    let plain = || Some(TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok()?.as_second());
    let mailed = || Some(DateTimeParser::new().relaxed_weekday(true).parse_timestamp(text).ok()?.as_second());
    plain().or_else(mailed).filter(|&at| at >= EARLIEST_REAL_DATE)
}

fn first_time(node: &Node, names: &[&str]) -> Option<Moment> {
    names.iter().find_map(|name| time_in(node.get(name)))
}

fn is_block_tag(tag: &str) -> bool {
    let name = tag
        .trim_start_matches(['<', '/'])
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    BLOCKS.iter().any(|block| block.eq_ignore_ascii_case(name))
}

/// The classic editor stores bare text, and makes paragraphs and breaks of its newlines as it shows it.
fn with_paragraphs(text: &str) -> String {
    if text.contains("<!-- wp:") {
        return text.to_owned();
    }
    let mut html = String::with_capacity(text.len());
    let (mut is_in_tag, mut is_in_pre, mut follows_block, mut newlines) = (false, false, true, 0);
    for line in text.split('\n') {
        let words = line.trim();
        newlines += 1;
        if words.is_empty() && !is_in_pre {
            continue;
        }
        let is_beside_block = follows_block || (words.starts_with('<') && is_block_tag(words));
        html.push_str(match newlines {
            _ if is_in_tag || is_in_pre => "\n",
            2.. if !is_beside_block || html.trim_end().ends_with("/>") => "<br><br>",
            1 if !is_beside_block => "<br>",
            _ => "\n",
        });
        html.push_str(line);
        newlines = 0;
        let last_tag = words
            .rfind('<')
            .map(|at| &words[at..])
            .filter(|tag| tag[1..].starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '/'));
        is_in_tag = last_tag.map_or(is_in_tag && !words.contains('>'), |tag| !tag.contains('>'));
        follows_block = words.ends_with('>') && last_tag.is_some_and(is_block_tag);
        is_in_pre = match (words.rfind("<pre"), words.rfind("</pre")) {
            (None, None) => is_in_pre,
            (opened, closed) => opened > closed,
        };
    }
    html
}

/// An embed block holds its address as bare text.
fn with_embeds_linked(html: &str) -> String {
    const WRAPPER: &str = "wp-block-embed__wrapper\">";
    let mut pieces = html.split(WRAPPER);
    let linked = |piece: &str| match piece.split_once('<').map(|(text, rest)| (text.trim(), rest)) {
        Some((address, rest)) if address.starts_with("http") && !address.contains('"') => {
            format!("{WRAPPER}<a href=\"{address}\">{address}</a><{rest}")
        }
        _ => format!("{WRAPPER}{piece}"),
    };
    pieces.next().unwrap_or_default().to_owned() + &pieces.map(linked).collect::<String>()
}

fn setting<'a>(settings: &'a str, name: &str) -> Option<&'a str> {
    settings.split_once(&format!("{name}=\""))?.1.split('"').next()
}

fn meta<'a>(item: &'a Node, key: &str) -> Option<&'a str> {
    item.all("wp:postmeta").find(|meta| meta.get("wp:meta_key") == key).map(|meta| meta.get("wp:meta_value"))
}

/// The export's attachments. It holds their addresses, and not their files.
struct Attachments<'a> {
    by_id: HashMap<&'a str, &'a Node>,
    by_post: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Attachments<'a> {
    fn of(channel: &'a Node) -> Self {
        let mut found = Self { by_id: HashMap::new(), by_post: HashMap::new() };
        for item in channel.all("item").filter(|item| !item.get("wp:attachment_url").is_empty()) {
            found.by_id.insert(item.get("wp:post_id"), item);
            found.by_post.entry(item.get("wp:post_parent")).or_default().push(item.get("wp:post_id"));
        }
        found
    }

    fn picture(&self, id: &str) -> Option<String> {
        let item = self.by_id.get(id.trim())?;
        let [address, title] =
            ["wp:attachment_url", "title"].map(|name| encode_double_quoted_attribute(item.get(name)));
        Some(format!("\n\n<p><img src=\"{address}\" alt=\"{title}\"></p>\n\n"))
    }

    /// A gallery that names no pictures shows the post's own. Also returns whether any is missing.
    fn gallery(&self, settings: &str, post: &str) -> (String, bool) {
        let named = setting(settings, "ids").or(setting(settings, "include")).map(|ids| ids.split(',').collect());
        let ids: Vec<&str> = named.or_else(|| self.by_post.get(post).cloned()).unwrap_or_default();
        let pictures: Vec<String> = ids.iter().filter_map(|id| self.picture(id)).collect();
        (pictures.concat(), pictures.is_empty() || pictures.len() < ids.len())
    }
}

/// The block editor keeps a post's footnotes beside it, as JSON.
fn footnotes(item: &Node) -> String {
    let notes: Vec<serde_json::Value> =
        meta(item, "footnotes").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let note = |note: &serde_json::Value| {
        let id = encode_double_quoted_attribute(note["id"].as_str()?);
        Some(format!("<aside data-footnote=\"{id}\">{}</aside>", note["content"].as_str()?))
    };
    notes.iter().filter_map(note).collect()
}

/// A video's address, from a shortcode that gives it or only an id.
fn video(name: &str, settings: &str) -> Option<String> {
    let mut parts = settings.split(['"', '\'', ' ']).filter(|part| !part.is_empty());
    let address = parts.clone().find_map(|part| part.find("http").map(|at| part[at..].to_owned()));
    let id = parts.find(|part| !part.ends_with('='))?.trim_start_matches("id=");
    address.or_else(|| match name {
        "youtube" => Some(format!("https://www.youtube.com/watch?v={id}")),
        "vimeo" => Some(format!("https://vimeo.com/{id}")),
        "wpvideo" | "videopress" => Some(format!("https://videopress.com/v/{id}")),
        "dailymotion" => Some(format!("https://www.dailymotion.com/video/{id}")),
        _ => None,
    })
}

/// Expands WordPress's own shortcodes. Other bracketed text stays. Returns whether a gallery lost a picture.
fn expand_shortcodes(text: &str, gallery: impl Fn(&str) -> (String, bool)) -> (String, bool) {
    const LONGEST: usize = 2000;
    let mut pieces = text.split('[');
    let (mut html, mut has_gallery) = (pieces.next().unwrap_or_default().to_owned(), false);
    let link = |address: &str| format!("\n\n<a href=\"{0}\">{0}</a>\n\n", address.trim().replace(['"', '<', '>'], ""));
    let (mut caption, mut is_in_code) = ("", false);
    let as_code = |code: &str| code.replace('<', "&lt;");
    for piece in pieces {
        let (code, rest) = piece.split_once(']').filter(|(code, _)| code.len() < LONGEST).unwrap_or(("", ""));
        let (name, settings) = code.split_once([' ', '=']).unwrap_or((code, ""));
        let was_in_code = is_in_code;
        is_in_code = matches!(name, "code" | "sourcecode") || (is_in_code && !matches!(name, "/code" | "/sourcecode"));
        html += &match name {
            _ if was_in_code && is_in_code => format!("[{}", as_code(piece)),
            "caption" | "wp_caption" => {
                caption = setting(settings, "caption").unwrap_or_default();
                let picture_end = rest.find("</a>").map(|at| at + 4).or(rest.find('>').map(|at| at + 1)).unwrap_or(0);
                format!("\n\n{}\n\n{}", &rest[..picture_end], &rest[picture_end..])
            }
            "/caption" | "/wp_caption" => format!("{}\n\n{rest}", std::mem::take(&mut caption)),
            "embed" => link(rest),
            "youtube" | "vimeo" | "video" | "audio" | "wpvideo" | "videopress" | "dailymotion" | "googlevideo" => {
                video(name, settings).map_or_else(|| format!("[{piece}"), |address| link(&address) + rest)
            }
            "code" | "sourcecode" => format!("<pre><code>{}", as_code(rest.trim_start_matches('\n'))),
            "/code" | "/sourcecode" => format!("</code></pre>{rest}"),
            "gallery" => {
                let (pictures, is_short) = gallery(settings);
                has_gallery |= is_short;
                pictures + rest
            }
            "/embed" | "/video" | "/audio" => rest.to_owned(),
            _ => format!("[{piece}"),
        };
    }
    (html, has_gallery)
}

fn read_comments(item: &Node, entry_id: &str, blog: &mut Blog) {
    let id_of = |number: &str| format!("{entry_id} comment {number}");
    for comment in item.all("wp:comment") {
        let author = comment.get("wp:comment_author");
        match (comment.get("wp:comment_type"), comment.get("wp:comment_approved")) {
            ("" | "comment", "1") => blog.remarks.push(Remark {
                id: id_of(comment.get("wp:comment_id")),
                entry_id: entry_id.to_owned(),
                parent_id: Some(comment.get("wp:comment_parent"))
                    .filter(|parent| !matches!(*parent, "" | "0"))
                    .map(id_of),
                author: author.to_owned(),
                at: first_time(comment, &["wp:comment_date_gmt", "wp:comment_date"]),
                html: with_paragraphs(comment.get("wp:comment_content")),
            }),
            ("" | "comment", "0" | "") => blog.skip("A comment by", author, "it was never approved"),
            ("" | "comment", _) => blog.skip("A comment by", author, "it is spam, or in the trash"),
            (kind, _) => {
                blog.skip(&format!("A {} from", crate::import::one_line(kind)), author, "it is not a reader’s comment")
            }
        }
    }
}

pub fn read(rss: &Node, blog: &mut Blog) -> Result<()> {
    let channel = rss
        .child("channel")
        .filter(|channel| channel.child("wp:wxr_version").is_some() || rss.declares("wordpress.org/export/"))
        .context("it is an ordinary RSS feed, not a WordPress export; use Tools, then Export, in WordPress")?;
    blog.format = "WordPress";
    blog.title = crate::import::one_line(channel.get("title"));
    blog.home = ["wp:base_blog_url", "link"].iter().find_map(|name| channel.get(name).parse().ok());
    let site = blog.home.as_ref().map_or_else(
        || blog.title.clone(),
        |home| format!("{}{}", crate::import::links::site_of(home), home.path().trim_end_matches('/')),
    );
    let names: HashMap<&str, &str> = channel
        .all("wp:author")
        .map(|author| (author.get("wp:author_login"), author.get("wp:author_display_name")))
        .collect();
    let attachments = Attachments::of(channel);
    for item in channel.all("item") {
        let (title, status, number) = (item.get("title"), item.get("wp:status"), item.get("wp:post_id"));
        let kind = Some(item.get("wp:post_type")).filter(|kind| !kind.is_empty()).unwrap_or("post");
        let fault = match (kind, status) {
            ("post" | "page", "trash") => Some("it is in the trash"),
            ("post" | "page", "auto-draft") => Some("WordPress made it, and nothing was written in it"),
            ("post" | "page", _) => None,
            ("attachment", _) => Some("an export holds no files, and none is fetched"),
            _ => Some("only posts, pages and comments are imported"),
        };
        if let Some(fault) = fault {
            blog.skip(&format!("The {}", crate::import::one_line(kind).replace('_', " ")), title, fault);
            continue;
        }
        let id = if number.is_empty() { String::new() } else { format!("wordpress {site} {number}") };
        let id = [id.as_str(), item.get("guid"), item.get("link"), title]
            .into_iter()
            .find(|id| !id.is_empty())
            .unwrap_or_default()
            .to_owned();
        let (html, has_gallery) =
            expand_shortcodes(item.get("content:encoded"), |settings| attachments.gallery(settings, number));
        if has_gallery {
            blog.skip("A gallery in", title, "the export does not say where all its pictures are");
        }
        let featured = meta(item, "_thumbnail_id").map(|id| attachments.picture(id));
        if featured == Some(None) {
            blog.skip("The featured picture of", title, "the export does not say where it is");
        }
        read_comments(item, &id, blog);
        let login = item.get("dc:creator");
        let labels = item
            .all("category")
            .filter(|label| matches!(label.attribute("domain"), "" | "category" | "post_tag" | "tag"));
        blog.entries.push(Entry {
            id,
            is_page: kind == "page",
            is_public: status == "publish" && item.get("wp:post_password").is_empty(),
            is_pinned: item.get("wp:is_sticky") == "1",
            title: title.to_owned(),
            are_comments_closed: item.get("wp:comment_status") == "closed",
            html: featured.flatten().unwrap_or_default()
                + &with_embeds_linked(&with_paragraphs(&html))
                + &footnotes(item),
            excerpt: item.get("excerpt:encoded").to_owned(),
            author: (*names.get(login).filter(|name| !name.is_empty()).unwrap_or(&login)).to_owned(),
            labels: labels
                .map(|label| label.text.clone())
                .filter(|label| !label.trim().eq_ignore_ascii_case("uncategorized"))
                .collect(),
            at: first_time(
                item,
                &["wp:post_date_gmt", "pubDate", "wp:post_date", "wp:post_modified_gmt", "wp:post_modified"],
            ),
            addresses: [item.get("link").to_owned(), format!("/?p={number}")]
                .into_iter()
                .filter(|address| !address.is_empty() && address != "/?p=")
                .collect(),
        });
    }
    Ok(())
}
