//! An export becomes posts: all the work is done first, then stored in one transaction.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Result, ensure};
use galaxy_app::news::{
    PostKind, PostState,
    comments::CommentState,
    moving::{ImportSummary, Sample, Skipped},
    revisions::Occasion,
    tag_key,
};
use galaxy_engine::kit::{Moment, name::MAX_NAME_CHARS, prose::count};

use super::{Blog, Entry, Remark, addresses::normal, links::Map, one_line};
use crate::{
    accounts::tokens,
    limits::{MAX_IMPORTED_POST_CHARS, MAX_STANDFIRST_CHARS, MAX_TAG_CHARS, MAX_TITLE_CHARS},
    news::{
        article::{self, shortened},
        html, markdown, path_of,
        publishing::{self, Derived},
        slug,
    },
    store::{Db, comments::Comment, imports::Resident, posts::Post, revisions::Revision},
    web::tidy,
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
    fn step(&self) {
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
    comments: HashSet<String>,
}

impl Present {
    pub async fn in_campaign(db: &mut Db, campaign: i64) -> Result<Self> {
        Ok(Self {
            posts: db.residents(campaign).await?,
            comments: db.comment_keys(campaign).await?.into_iter().collect(),
        })
    }
}

struct NewPost {
    post: Post,
    derived: Derived,
    old_addresses: Vec<String>,
}

pub struct Plan {
    posts: Vec<NewPost>,
    /// Each with its post's key.
    comments: Vec<(String, Comment)>,
    pub summary: ImportSummary,
}

/// A post keeps this key, which is how a second import knows it.
fn key_of(source_id: &str) -> String {
    tokens::key_of("import", source_id)
}

fn converted(source: &str) -> Result<String, String> {
    let too_long = || format!("it is longer than {MAX_IMPORTED_POST_CHARS} characters");
    // Markup can be many times the text, but not without limit.
    if source.len() > 20 * MAX_IMPORTED_POST_CHARS {
        return Err(too_long());
    }
    let text = tidy(&html::as_markdown(source)?);
    markdown::check_depth(&text).map_err(|_| "it nests quotes or lists too deep".to_owned())?;
    if text.chars().count() > MAX_IMPORTED_POST_CHARS { Err(too_long()) } else { Ok(text) }
}

fn name_of(author: &str) -> Option<String> {
    Some(shortened(&one_line(author), MAX_NAME_CHARS - 1)).filter(|name| !name.is_empty())
}

fn as_post(entry: &Entry, key: String, now: Moment) -> Result<Post, String> {
    let body = converted(&entry.html)?;
    let at = entry.at.unwrap_or(now);
    let mut title = shortened(&one_line(&entry.title), MAX_TITLE_CHARS - 1);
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
    let excerpt =
        if entry.excerpt.is_empty() { String::new() } else { article::outline(&converted(&entry.excerpt)?).text };
    Ok(Post {
        state: if entry.is_public && at <= now { PostState::Published } else { PostState::Draft },
        title,
        standfirst: shortened(&excerpt, MAX_STANDFIRST_CHARS - 1),
        body,
        tags: tags.filter(|tag| !tag.trim_matches('.').is_empty() && seen.insert(tag_key(tag))).collect(),
        byline: Some(name_of(&entry.author).unwrap_or_else(|| "Unknown".to_owned())),
        is_pinned: entry.is_pinned,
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
}

impl Planner<'_> {
    /// The new posts with their old addresses, before their links are rewritten.
    fn posts(&mut self, home: &str) -> Vec<(Post, Vec<String>)> {
        let residents: HashMap<&str, &Resident> =
            self.present.posts.iter().map(|post| (post.key.as_str(), post)).collect();
        let mut slugs = Slugs {
            taken: self.present.posts.iter().filter_map(|post| post.slug.clone()).collect(),
            last_numerals: HashMap::new(),
        };
        let mut entries = std::mem::take(&mut self.blog.entries);
        entries.sort_by_key(|entry| entry.at.unwrap_or(self.now));
        let (mut posts, mut seen) = (Vec::new(), HashSet::new());
        for entry in entries {
            self.progress.step();
            let key = key_of(&if entry.id.is_empty() {
                format!("{} {:?} {}", entry.title, entry.at, entry.html)
            } else {
                entry.id.clone()
            });
            let slug = match residents.get(key.as_str()) {
                Some(resident) => {
                    self.repeats += 1;
                    resident.slug.clone()
                }
                None if !seen.insert(key.clone()) => {
                    self.blog.skip("The post", &entry.title, "it stands twice in the file");
                    continue;
                }
                None => {
                    let Ok(mut post) =
                        as_post(&entry, key, self.now).map_err(|why| self.blog.skip("The post", &entry.title, &why))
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
            if let Some(slug) = slug {
                let path = path_of(if entry.is_page { PostKind::Page } else { PostKind::Story }, Some(&slug), None);
                entry.addresses.iter().for_each(|old| self.map.add(old, &format!("{home}{path}")));
            }
        }
        posts
    }

    fn comments(&mut self, new_posts: &[NewPost]) -> Vec<(String, Comment)> {
        let posts: HashSet<&str> = self
            .present
            .posts
            .iter()
            .map(|post| post.key.as_str())
            .chain(new_posts.iter().map(|new| new.post.key.as_str()))
            .collect();
        let mut remarks = std::mem::take(&mut self.blog.remarks);
        remarks.sort_by_key(|remark| remark.at);
        let (mut comments, mut seen) = (Vec::new(), HashSet::new());
        for Remark { id, entry_id, parent_id, author, at, html } in remarks {
            self.progress.step();
            let (key, post) =
                (key_of(&if id.is_empty() { format!("{entry_id} {at:?} {html}") } else { id }), key_of(&entry_id));
            if self.present.comments.contains(&key) || !seen.insert(key.clone()) {
                self.repeats += 1;
                continue;
            }
            let text = match converted(&html) {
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
            comments.push((post, comment));
        }
        comments
    }
}

/// Works out everything that an import would add. `home` is the campaign's address.
pub fn plan(blog: Blog, present: &Present, home: &str, now: Moment, progress: &Progress) -> Result<Plan> {
    progress.total.store(3 * blog.entries.len() + 2 * blog.remarks.len(), Ordering::Relaxed);
    let mut planner =
        Planner { map: Map::new(blog.home.clone()), blog, present, now, progress, pictures: Vec::new(), repeats: 0 };
    let drafts = planner.posts(home);
    planner.map.guess_site(drafts.iter().map(|(post, _)| post.body.as_str()));
    let finish = |(mut post, old_addresses): (Post, Vec<String>)| {
        progress.step();
        post.body = planner.map.rewrite(&post.body, &mut planner.pictures);
        Ok(NewPost { derived: publishing::derive(&mut post)?, post, old_addresses })
    };
    let posts = drafts.into_iter().map(finish).collect::<Result<Vec<_>>>()?;
    let comments = planner.comments(&posts);
    let Planner { mut blog, pictures, repeats, .. } = planner;
    if repeats > 0 {
        let what = if repeats == 1 { count(1, "entry") } else { format!("{repeats} posts and comments") };
        blog.skipped.insert(0, Skipped { what, why: "already imported".to_owned() });
    }
    let published = |kind| posts.iter().filter(move |new| new.post.is_published() && new.post.kind == kind);
    let sample = |new: &NewPost| Sample {
        title: new.post.title.clone(),
        author: new.post.byline.clone().unwrap_or_default(),
        at: new.post.at,
        opening: new.post.summary.clone(),
    };
    let summary = ImportSummary {
        posts: published(PostKind::Story).count(),
        drafts: posts.iter().filter(|new| !new.post.is_published()).count(),
        pages: published(PostKind::Page).count(),
        comments: comments.len(),
        skipped: blog.skipped,
        remote_images: pictures.into_iter().collect::<BTreeSet<_>>().into_iter().collect(),
        format: blog.format.to_owned(),
        title: blog.title,
        samples: published(PostKind::Story).rev().take(SAMPLES).map(sample).collect(),
    };
    Ok(Plan { posts, comments, summary })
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

/// Stores a plan in `db`, a transaction that the caller commits.
pub async fn carry_out(db: &mut Db, campaign: i64, plan: Plan, progress: &Progress) -> Result<ImportSummary> {
    db.lock_campaign(campaign).await?;
    let residents = db.residents(campaign).await?;
    let slugs: HashSet<&String> = residents.iter().filter_map(|post| post.slug.as_ref()).collect();
    let mut ids: HashMap<String, i64> = residents.iter().map(|post| (post.key.clone(), post.id)).collect();
    for NewPost { mut post, derived, old_addresses } in plan.posts {
        progress.step();
        let is_taken = ids.contains_key(&post.key) || post.slug.as_ref().is_some_and(|slug| slugs.contains(slug));
        ensure!(
            !is_taken,
            "“{}” was added by someone else during the import; nothing was imported, so start it again",
            post.title
        );
        publishing::store_derived(db, campaign, &mut post, &derived).await?;
        for address in &old_addresses {
            db.add_old_address(post.id, address).await?;
        }
        let occasion = if post.is_published() { Occasion::Published } else { Occasion::Saved };
        let first = Revision {
            number: 1,
            at: post.at,
            user: None,
            occasion,
            is_open: true,
            title: post.title,
            body: post.body,
        };
        db.save_revision(post.id, &first).await?;
        ids.insert(post.key, post.id);
    }
    for (post, comment) in &plan.comments {
        progress.step();
        if let Some(&post) = ids.get(post) {
            db.add_comment(post, comment).await?;
        }
    }
    Ok(plan.summary)
}
