//! A post's Markdown: datelines, links by name, pictures and embeds. Pages, feeds and the preview all render through
//! here.

use std::{collections::HashMap, sync::LazyLock};

use galaxy_engine::kit::name::unaccented;
use galaxy_model::{blog::Cover, text::SafeHtml};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use pulldown_cmark::{CowStr, Event, LinkType, Options, Tag, TagEnd};
use url::Url;

use super::{
    anchors::Anchors,
    embed::Embed,
    markdown::{self, Sanitizer},
    pasted,
    pictures::{SMALL_WIDTH, key_in},
};

const OPENING_CHARS: usize = 220;
const EXTENSIONS: Options = markdown::EXTENSIONS.union(Options::ENABLE_WIKILINKS);

static SANITIZER: LazyLock<Sanitizer> = LazyLock::new(|| {
    Sanitizer::new(|builder| {
        builder
            .add_tag_attributes("img", ["srcset", "sizes", "loading"])
            .add_allowed_classes("strong", ["dateline"])
            .set_tag_attribute_value("table", "tabindex", "0");
    })
});

/// What a post refers to, and its words.
#[derive(Default)]
pub struct Outline {
    pub text: String,
    pub images: Vec<Cover>,
    /// As typed between `[[` and `]]`.
    pub names: Vec<String>,
    pub embeds: Vec<Embed>,
}

/// What a post's links can lead to.
#[derive(Default)]
pub struct Links {
    /// Put before every address on this site, for a feed. Otherwise empty.
    pub origin: String,
    /// The campaign's address.
    pub home: String,
    /// The post's own address within the campaign, which its relative links start from.
    pub path: String,
    /// Addresses within the campaign, by `name_key`.
    pub names: HashMap<String, String>,
    /// The width and height of the campaign's pictures.
    pub sizes: HashMap<String, (i64, i64)>,
}

pub enum Piece {
    Prose(SafeHtml),
    Embed(Embed),
}

pub fn name_key(name: &str) -> String {
    let key = unaccented(name);
    key.strip_prefix("the ").unwrap_or(&key).to_owned()
}

/// The top-level blocks: an embed, or the events of anything else.
fn blocks(source: &str) -> Vec<Result<Vec<Event<'_>>, Embed>> {
    let mut blocks = Vec::new();
    let (mut block, mut depth) = (Vec::new(), 0_usize);
    for (event, span) in markdown::parse(source, EXTENSIONS) {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_paragraph = event == Event::End(TagEnd::Paragraph);
        block.push(event);
        if depth == 0 {
            let events = std::mem::take(&mut block);
            blocks.push(is_paragraph.then(|| Embed::parse(&source[span])).flatten().map_or(Ok(events), Err));
        }
    }
    blocks
}

/// The rest of a picture, up to its end: its description.
fn alt_text<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> String {
    let mut depth = 1;
    let inside = events.take_while(|event| {
        depth += i32::from(matches!(event, Event::Start(Tag::Image { .. })))
            - i32::from(*event == Event::End(TagEnd::Image));
        depth > 0
    });
    let words = inside.filter_map(|event| match event {
        Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) => Some(words.into_string()),
        _ => None,
    });
    words.collect()
}

pub fn outline(text: &str) -> Outline {
    let mut outline = Outline::default();
    let source = pasted::as_markdown(text);
    for block in blocks(&source) {
        let mut events = block.map_err(|embed| outline.embeds.push(embed)).unwrap_or_default().into_iter();
        while let Some(event) = events.next() {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let alt = alt_text(&mut events);
                    outline.images.extend(key_in(&dest_url).map(|key| Cover { key: key.to_owned(), alt }));
                }
                Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
                    outline.names.push(dest_url.into_string())
                }
                Event::Text(words) | Event::Code(words) | Event::Html(words) | Event::InlineHtml(words) => {
                    outline.text.push_str(&words)
                }
                Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
                Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) => {}
                _ => outline.text.push(' '),
            }
        }
    }
    outline.text = outline.text.split_whitespace().collect::<Vec<_>>().join(" ");
    outline
}

/// The first words of plain text.
pub fn opening(plain: &str) -> String {
    shortened(plain, OPENING_CHARS)
}

pub fn shortened(plain: &str, most: usize) -> String {
    match plain.char_indices().nth(most) {
        None => plain.to_owned(),
        Some((end, _)) => {
            let whole_words = plain[..end].rsplit_once(' ').map_or(&plain[..end], |(words, _)| words);
            format!("{}…", whole_words.trim_end_matches([',', '.', ';', ':']))
        }
    }
}

fn own_html(html: impl Into<CowStr<'static>>) -> Event<'static> {
    Event::InlineHtml(html.into())
}

fn link_to(address: String, title: CowStr<'_>) -> Event<'_> {
    Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url: address.into(), title, id: "".into() })
}

/// A paragraph that opens with a bold place and a dash.
fn mark_dateline(events: &mut [Event<'_>]) {
    let Some(end) = events.iter().position(|event| *event == Event::End(TagEnd::Strong)) else { return };
    let following: String = events[end + 1..]
        .iter()
        .take(2)
        .filter_map(|event| if let Event::Text(text) = event { Some(&**text) } else { None })
        .collect();
    let words =
        events[..end].iter().filter_map(|event| if let Event::Text(text) = event { Some(&**text) } else { None });
    if events.starts_with(&[Event::Start(Tag::Paragraph), Event::Start(Tag::Strong)])
        && (pasted::is_place(&words.collect::<String>()) || following.trim_start().starts_with(['—', '–']))
        && following.trim_start().starts_with(['—', '–', '-'])
    {
        events[1] = own_html(r#"<strong class="dateline">"#);
    }
}

impl Links {
    fn picture(&self, address: &str, alt: &str) -> Option<String> {
        let key = key_in(address)?;
        let (width, height) = self.sizes.get(key)?;
        let source = format!("{}{}/images/{key}", self.origin, self.home);
        let source = attribute(&source);
        let small = SMALL_WIDTH;
        let choices = match *width > i64::from(small) {
            true => format!(
                r#" srcset="{source}?size=small {small}w, {source} {width}w" sizes="(max-width: 44rem) 100vw, 42rem""#
            ),
            false => String::new(),
        };
        Some(format!(
            r#"<img src="{source}"{choices} width="{width}" height="{height}" alt="{}" loading="lazy">"#,
            attribute(alt)
        ))
    }

    /// Away from the site, a relative address would lead nowhere.
    fn whole(&self, address: &str) -> String {
        let page = Url::parse(&format!("{}{}{}", self.origin, self.home, self.path)).ok();
        let joined = page.filter(|_| Url::parse(address).is_err()).and_then(|page| page.join(address).ok());
        joined.map_or_else(|| address.to_owned(), String::from)
    }

    fn resolve<'a>(&self, block: Vec<Event<'a>>) -> Vec<Event<'a>> {
        let mut events = block.into_iter().peekable();
        let mut output = Vec::new();
        let (mut is_in_link, mut is_dead_link) = (false, false);
        while let Some(event) = events.next() {
            match event {
                Event::Start(Tag::Image { dest_url, title, .. }) => {
                    let alt = alt_text(&mut events);
                    match self.picture(&dest_url, &alt) {
                        Some(img)
                            if output == [Event::Start(Tag::Paragraph)]
                                && events.peek() == Some(&Event::End(TagEnd::Paragraph)) =>
                        {
                            let caption = if title.is_empty() {
                                String::new()
                            } else {
                                format!("<figcaption>{}</figcaption>", encode_text(&*title))
                            };
                            return vec![own_html(format!("<figure>{img}{caption}</figure>"))];
                        }
                        Some(img) => output.push(own_html(img)),
                        // No page calls a third party, so a picture from elsewhere is a link to it.
                        None => {
                            let label = Event::Text(if alt.is_empty() {
                                "Picture".into()
                            } else {
                                format!("Picture: {alt}").into()
                            });
                            let link = [link_to(self.whole(&dest_url), title), label.clone(), Event::End(TagEnd::Link)];
                            output.extend(if is_in_link { vec![label] } else { link.into() });
                        }
                    }
                }
                Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, title, .. }) => {
                    let path = self.names.get(&name_key(&dest_url));
                    (is_in_link, is_dead_link) = (true, path.is_none());
                    output.extend(path.map(|path| link_to(format!("{}{}{path}", self.origin, self.home), title)));
                }
                Event::Start(Tag::Link { link_type, dest_url, title, .. }) if link_type != LinkType::Email => {
                    is_in_link = true;
                    output.push(link_to(self.whole(&dest_url), title));
                }
                Event::End(TagEnd::Link) => {
                    is_in_link = false;
                    output.extend((!std::mem::take(&mut is_dead_link)).then_some(event));
                }
                _ => {
                    is_in_link |= matches!(event, Event::Start(Tag::Link { .. }));
                    output.push(event);
                }
            }
        }
        mark_dateline(&mut output);
        output
    }
}

pub fn render(text: &str, links: &Links) -> Vec<Piece> {
    let book = format!("{}{}/rules", links.origin, links.home);
    let prose = |events: Vec<Event<'_>>| {
        (!events.is_empty()).then(|| Piece::Prose(SafeHtml(SANITIZER.html(events.into_iter(), &book))))
    };
    let source = pasted::as_markdown(text);
    let (mut pieces, mut run) = (Vec::new(), Vec::new());
    let blocks = blocks(&source);
    let mut anchors = Anchors::of("", blocks.iter().flatten().flatten());
    for block in blocks {
        match block {
            Ok(events) => {
                run.extend(
                    links.resolve(events.into_iter().map(|event| anchors.apply(markdown::tamed(event))).collect()),
                );
            }
            Err(embed) => pieces.extend(prose(std::mem::take(&mut run)).into_iter().chain([Piece::Embed(embed)])),
        }
    }
    pieces.extend(prose(run));
    pieces
}
