//! Planning an import: what an export would add to a campaign, and what it would mend.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::Result;
use galaxy_engine::kit::{Moment, name::MAX_NAME_CHARS, prose::count};
use galaxy_model::{
    blog::{CommentState, PostKind, PostState, tag_key},
    ids::CampaignId,
    import::{ImportSummary, Sample, Skipped},
    limits::{MAX_IMPORTED_POST_CHARS, MAX_STANDFIRST_CHARS, MAX_TAG_CHARS, MAX_TITLE_CHARS},
};
use galaxy_store::{
    Db,
    comments::Comment,
    imports::{Resident, digest_of},
    posts::{Post, path_of},
    tokens,
};

use super::{
    Blog, Entry, Remark,
    links::{Map, normal},
    one_line,
};
use crate::{
    blog::publishing,
    markup::{
        article::{self, shortened},
        html, markdown, slug,
    },
    text::tidy,
};

const MADE_UP_TITLE_CHARS: usize = 60;
const SAMPLES: usize = 5;

/// Each post and comment counts twice: converted, then stored.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    pub(super) fn step(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn percent(&self) -> usize {
        (100 * self.done.load(Ordering::Relaxed) / self.total.load(Ordering::Relaxed).max(1)).min(99)
    }
}

/// What the campaign holds already.
#[derive(Default)]
pub struct Present {
    posts: Vec<Resident>,
    /// By key, each with a digest of its text if an import may mend it.
    comments: HashMap<String, Option<String>>,
}

impl Present {
    pub async fn in_campaign(db: &mut Db, campaign: CampaignId) -> Result<Self> {
        Ok(Self {
            posts: db.residents(campaign).await?,
            comments: db.comment_keys(campaign).await?.into_iter().collect(),
        })
    }
}

pub(super) struct NewPost {
    pub post: Post,
    pub old_addresses: Vec<String>,
}

/// Each with its post's key.
type Comments = Vec<(String, Comment)>;

pub struct Plan {
    pub(super) posts: Vec<NewPost>,
    pub(super) comments: Comments,
    /// Those that an earlier import brought in with other words, and nobody has edited.
    pub(super) mended_posts: Vec<Post>,
    pub(super) mended_comments: Comments,
    pub summary: ImportSummary,
}

/// A post keeps this key, which is how a second import knows it.
fn key_of(source_id: &str) -> String {
    tokens::key_of("import", source_id)
}

/// Adds to `losses` whatever of the source is not in the text.
fn converted(source: &str, losses: &mut Vec<String>) -> Result<String, String> {
    let too_long = || format!("it is longer than {MAX_IMPORTED_POST_CHARS} characters");
    // Markup can be many times the text, but not without limit.
    if source.len() > 20 * MAX_IMPORTED_POST_CHARS {
        return Err(too_long());
    }
    let converted = html::convert(source)?;
    losses.extend(converted.losses);
    let text = tidy(&converted.markdown);
    markdown::check_depth(&text).map_err(|_| "it nests quotes or lists too deep".to_owned())?;
    if text.chars().count() > MAX_IMPORTED_POST_CHARS { Err(too_long()) } else { Ok(text) }
}

fn name_of(author: &str) -> Option<String> {
    Some(shortened(&one_line(author), MAX_NAME_CHARS - 1)).filter(|name| !name.is_empty())
}

/// Without the tags that blogs allow in a title. Anything else in angle brackets is part of its words.
fn plain_title(title: &str) -> String {
    const TAGS: [&str; 14] =
        ["a", "b", "br", "cite", "code", "del", "em", "font", "i", "small", "span", "strong", "sub", "sup"];
    let is_marked_up = TAGS.iter().any(|tag| title.contains(&format!("</{tag}>"))) || title.contains("<br");
    let words =
        is_marked_up.then(|| html::convert(title).ok()).flatten().map(|html| article::outline(&html.markdown).text);
    words.unwrap_or_else(|| one_line(title))
}

fn as_post(entry: &Entry, key: String, now: Moment, losses: &mut Vec<String>) -> Result<Post, String> {
    let body = converted(&entry.html, losses)?;
    let at = entry.at.unwrap_or(now);
    let mut within = |whole: String, most: usize, what: &str| {
        let kept = shortened(&whole, most - 1);
        losses.extend((kept != whole).then(|| format!("the end of its {what}, “{whole}”")));
        kept
    };
    let mut title = within(plain_title(&entry.title), MAX_TITLE_CHARS, "title");
    if title.is_empty() {
        title = Some(shortened(&article::outline(&body).text, MADE_UP_TITLE_CHARS))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| "Untitled".to_owned());
    }
    let mut seen = HashSet::new();
    let tags = entry
        .labels
        .iter()
        .map(|label| shortened(&one_line(&one_line(label).replace([',', ';'], " ")), MAX_TAG_CHARS - 1));
    let mut excerpt_losses = Vec::new();
    let excerpt = if entry.excerpt.is_empty() {
        String::new()
    } else {
        article::outline(&converted(&entry.excerpt, &mut excerpt_losses)?).text
    };
    let standfirst = within(excerpt, MAX_STANDFIRST_CHARS, "excerpt");
    losses.extend(excerpt_losses);
    let long_labels = entry.labels.iter().filter(|label| one_line(label).chars().count() >= MAX_TAG_CHARS);
    losses.extend(long_labels.map(|label| format!("the end of its tag “{label}”")));
    Ok(Post {
        state: if entry.is_public && at <= now { PostState::Published } else { PostState::Draft },
        title,
        standfirst,
        body,
        tags: tags.filter(|tag| !tag.trim_matches('.').is_empty() && seen.insert(tag_key(tag))).collect(),
        byline: Some(name_of(&entry.author).unwrap_or_else(|| "Unknown".to_owned())),
        is_pinned: entry.is_pinned,
        takes_comments: !entry.are_comments_closed,
        ..Post::new(key, if entry.is_page { PostKind::Page } else { PostKind::Story }, at)
    })
}

/// Hands out addresses without trying every taken one again.
struct Slugs {
    taken: HashSet<String>,
    last_numerals: HashMap<String, usize>,
}

impl Slugs {
    fn claim(&mut self, stem: String) -> String {
        let mut slug = stem.clone();
        while self.taken.contains(&slug) {
            let numeral = self.last_numerals.entry(stem.clone()).or_insert(1);
            *numeral += 1;
            slug = format!("{stem}-{numeral}");
        }
        self.taken.insert(slug.clone());
        slug
    }
}

/// The last part of the old address, if it is words; else the title.
fn stem_of(old_addresses: &[String], title: &str) -> String {
    let last =
        old_addresses.first().filter(|address| address.starts_with('/')).and_then(|path| path.rsplit('/').next());
    let stem = last.map(|last| slug::any_script(last.trim_end_matches(".html")));
    stem.filter(|stem| stem.contains(char::is_alphabetic) && !stem.starts_with("blog-post"))
        .unwrap_or_else(|| slug::of_post(title))
}

struct Planner<'a> {
    blog: Blog,
    present: &'a Present,
    now: Moment,
    progress: &'a Progress,
    map: Map,
    pictures: Vec<String>,
    repeats: usize,
    /// Residents as this export has them, each with the digest of its stored words.
    returning: Vec<(Post, &'a Resident)>,
}

impl Planner<'_> {
    fn note_losses(&mut self, what: &str, name: &str, losses: &[String]) {
        if !losses.is_empty() {
            self.blog.skip(what, name, &format!("this could not be kept: {}", losses.join(", ")));
        }
    }

    /// The new posts with their old addresses, before their links are rewritten.
    fn posts(&mut self, home: &str) -> Vec<(Post, Vec<String>)> {
        let present = self.present;
        let residents: HashMap<&str, &Resident> = present.posts.iter().map(|post| (post.key.as_str(), post)).collect();
        let mut slugs = Slugs {
            taken: self.present.posts.iter().filter_map(|post| post.slug.clone()).collect(),
            last_numerals: HashMap::new(),
        };
        let mut entries = std::mem::take(&mut self.blog.entries);
        entries.sort_by_key(|entry| entry.at.unwrap_or(self.now));
        let (mut posts, mut seen, mut first_words) = (Vec::new(), HashSet::new(), HashMap::new());
        for entry in entries {
            self.progress.step();
            let words = digest_of(&entry.title, "", &entry.html);
            let key = match entry.id.as_str() {
                "" => key_of(&format!("{} {:?} {}", entry.title, entry.at, entry.html)),
                // Two different posts can have one id, as after blogs have been merged.
                id if *first_words.entry(id.to_owned()).or_insert_with(|| words.clone()) != words => {
                    key_of(&format!("{id} {words}"))
                }
                id => key_of(id),
            };
            let mut losses = Vec::new();
            let slug = match residents.get(key.as_str()) {
                Some(resident) => {
                    self.repeats += 1;
                    if resident.untouched.is_some() && seen.insert(key.clone()) {
                        self.returning
                            .extend(as_post(&entry, key, self.now, &mut losses).map(|post| (post, *resident)));
                    }
                    resident.slug.clone()
                }
                None if !seen.insert(key.clone()) => {
                    self.blog.skip("The post", &entry.title, "it stands twice in the file");
                    continue;
                }
                None => {
                    let Ok(mut post) = as_post(&entry, key, self.now, &mut losses)
                        .map_err(|why| self.blog.skip("The post", &entry.title, &why))
                    else {
                        continue;
                    };
                    if entry.html.contains("\"data:image/") || entry.html.contains("'data:image/") {
                        self.blog.skip("A picture in", &post.title, "it was written into the text; upload it again");
                    }
                    let old: Vec<String> =
                        entry.addresses.iter().filter_map(|address| normal(&self.map.whole(address)?)).collect();
                    post.slug = post.is_published().then(|| slugs.claim(stem_of(&old, &post.title)));
                    let slug = post.slug.clone();
                    posts.push((post, old));
                    slug
                }
            };
            self.note_losses("Part of", &entry.title, &losses);
            if let Some(slug) = slug {
                let path = path_of(if entry.is_page { PostKind::Page } else { PostKind::Story }, Some(&slug), None);
                entry.addresses.iter().for_each(|old| self.map.add(old, &format!("{home}{path}")));
            }
        }
        posts
    }

    /// The new ones, and those to mend.
    fn comments(&mut self, new_posts: &[NewPost]) -> (Comments, Comments) {
        let present = self.present;
        let posts: HashSet<&str> = present
            .posts
            .iter()
            .map(|post| post.key.as_str())
            .chain(new_posts.iter().map(|new| new.post.key.as_str()))
            .collect();
        let mut remarks = std::mem::take(&mut self.blog.remarks);
        remarks.sort_by_key(|remark| remark.at);
        let (mut comments, mut mended, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for Remark { id, entry_id, parent_id, author, at, html } in remarks {
            self.progress.step();
            let (key, post) =
                (key_of(&if id.is_empty() { format!("{entry_id} {at:?} {html}") } else { id }), key_of(&entry_id));
            let stored = present.comments.get(&key);
            if stored == Some(&None) || !seen.insert(key.clone()) {
                self.repeats += 1;
                continue;
            }
            let mut losses = Vec::new();
            let text = match converted(&html, &mut losses) {
                _ if !posts.contains(post.as_str()) => Err("its post is not imported".to_owned()),
                Ok(text) if text.is_empty() => Err("it has no text".to_owned()),
                other => other,
            };
            let Ok(text) = text.map_err(|why| self.blog.skip("A comment by", &author, &why)) else { continue };
            let comment = Comment {
                key,
                parent: parent_id.as_deref().map(key_of),
                user_id: None,
                name: name_of(&author).unwrap_or_else(|| "Anonymous".to_owned()),
                at: at.unwrap_or(self.now),
                is_edited: false,
                state: CommentState::Shown,
                text: self.map.rewrite(&text, &mut self.pictures),
            };
            self.note_losses("Part of a comment by", &author, &losses);
            match stored {
                None => comments.push((post, comment)),
                Some(words) if *words == Some(digest_of("", "", &comment.text)) => self.repeats += 1,
                Some(_) => mended.push((post, comment)),
            }
        }
        (comments, mended)
    }
}

/// Works out everything that an import would add. `home` is the campaign's address.
pub fn plan(blog: Blog, present: &Present, home: &str, now: Moment, progress: &Progress) -> Result<Plan> {
    progress.total.store(3 * blog.entries.len() + 2 * blog.remarks.len(), Ordering::Relaxed);
    let mut planner = Planner {
        map: Map::new(blog.home.clone()),
        blog,
        present,
        now,
        progress,
        pictures: Vec::new(),
        repeats: 0,
        returning: Vec::new(),
    };
    let drafts = planner.posts(home);
    let mut returning = std::mem::take(&mut planner.returning);
    let bodies = drafts.iter().map(|(post, _)| post).chain(returning.iter().map(|(post, _)| post));
    planner.map.guess_site(bodies.map(|post| post.body.as_str()));
    returning.retain_mut(|(post, resident)| {
        post.body = planner.map.rewrite(&post.body, &mut Vec::new());
        let reopened = resident.is_as_imported && resident.takes_comments && !post.takes_comments;
        reopened || resident.untouched != Some(digest_of(&post.title, &post.standfirst, &post.body))
    });
    planner.repeats -= returning.len();
    let mended_posts: Vec<Post> = returning.into_iter().map(|(post, _)| post).collect();
    let finish = |(mut post, old_addresses): (Post, Vec<String>)| {
        progress.step();
        post.body = planner.map.rewrite(&post.body, &mut planner.pictures);
        NewPost { post, old_addresses }
    };
    let posts: Vec<NewPost> = drafts.into_iter().map(finish).collect();
    let (comments, mended_comments) = planner.comments(&posts);
    let Planner { mut blog, pictures, repeats, .. } = planner;
    if repeats > 0 {
        let what = if repeats == 1 { count(1, "entry") } else { format!("{repeats} posts and comments") };
        blog.skipped.insert(0, Skipped { what, why: "already imported".to_owned() });
    }
    let published = |kind| posts.iter().filter(move |new| new.post.is_published() && new.post.kind == kind);
    let sample = |new: &NewPost| {
        let mut post = new.post.clone();
        publishing::derive(&mut post);
        Ok(Sample { title: post.title, author: post.byline.unwrap_or_default(), at: post.at, opening: post.summary })
    };
    let summary = ImportSummary {
        posts: published(PostKind::Story).count(),
        drafts: posts.iter().filter(|new| !new.post.is_published()).count(),
        pages: published(PostKind::Page).count(),
        comments: comments.len(),
        repaired: mended_posts.len() + mended_comments.len(),
        encoding: blog.encoding.map(str::to_owned),
        skipped: blog.skipped,
        remote_images: pictures.into_iter().collect::<BTreeSet<_>>().into_iter().collect(),
        format: blog.format.to_owned(),
        title: blog.title,
        samples: published(PostKind::Story).rev().take(SAMPLES).map(sample).collect::<Result<_>>()?,
    };
    Ok(Plan { posts, comments, mended_posts, mended_comments, summary })
}

/// `plan`, off the threads that serve pages.
pub async fn plan_aside(
    blog: Blog,
    present: Present,
    home: String,
    now: Moment,
    progress: Arc<Progress>,
) -> Result<Plan> {
    tokio::task::spawn_blocking(move || plan(blog, &present, &home, now, &progress)).await?
}
