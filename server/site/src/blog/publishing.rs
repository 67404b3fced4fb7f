//! Storing a post with all that is derived from it, and sending it out: now, when it is due, or when silence lifts.

use anyhow::{Context, Result};
use galaxy_engine::{game::Report, kit::Moment};
use galaxy_model::{
    blog::{Occasion, PostKind, PostState, tag_key},
    ids::CampaignId,
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::{Db, campaigns::Campaign, posts::Post, tokens};

use super::{reports::report_in, revisions::record};
use crate::{
    markup::{article, slug, words},
    notices::spread_post,
};

/// What is worked out from a post's text. It needs no database, so an import does it before taking a lock.
pub struct Derived {
    images: Vec<String>,
    title_words: Vec<String>,
    body_words: Vec<String>,
}

/// Not for a report. Also sets the post's summary and cover.
pub fn derive(post: &mut Post) -> Derived {
    let outline = article::outline(&post.body);
    post.summary = if post.standfirst.is_empty() { article::opening(&outline.text) } else { post.standfirst.clone() };
    post.cover = outline.images.first().cloned();
    let text = [&post.standfirst, &outline.text].into_iter().chain(&post.tags);
    let text = text.map(String::as_str).chain(post.shown_author()).collect::<Vec<_>>().join("\n");
    let images = outline.images.into_iter().map(|image| image.key).collect();
    Derived { images, title_words: words::of(&post.title), body_words: words::of(&text) }
}

/// A report's summary and every name in it.
pub fn report_text(report: &dyn Report) -> String {
    let is_wordy = |cell: &String| cell.contains(char::is_alphabetic);
    let rows =
        report.table().1.into_iter().map(|row| row.into_iter().filter(is_wordy).collect::<Vec<_>>().join(": ") + ".");
    [report.summary()].into_iter().chain(report.paragraphs()).chain(rows).collect::<Vec<_>>().join(" ")
}

pub async fn store_derived(db: &mut Db, campaign: CampaignId, post: &mut Post, derived: &Derived) -> Result<()> {
    let is_new = post.id.is_unsaved();
    post.id = db.save_post(campaign, post).await?;
    if !is_new {
        db.clear_links(post.id).await?;
        db.unindex_post(post.id).await?;
    }
    for tag in &post.tags {
        db.link_tag(post.id, &tag_key(tag), tag).await?;
    }
    for image in &derived.images {
        db.link_image(post.id, image).await?;
    }
    if post.is_published() {
        db.index_post(post.id, &derived.title_words, &derived.body_words).await?;
    }
    Ok(())
}

/// Stores a post in the state that it has.
pub async fn store(db: &mut Db, campaign: CampaignId, post: &mut Post) -> Result<()> {
    let derived = match post.week {
        Some(_) => {
            let text = report_text(&*report_in(db.catalog(), post)?);
            Derived { images: Vec::new(), title_words: words::of(&post.title), body_words: words::of(&text) }
        }
        None => derive(post),
    };
    store_derived(db, campaign, post, &derived).await
}

/// Publishes a post, or queues it if it is a story and the station is silent.
/// It gets its address and its date when first published, and keeps them. The campaign must be locked.
pub async fn send_out(db: &mut Db, campaign: &Campaign, post: &mut Post, at: Moment) -> Result<()> {
    let is_first_time = post.slug.is_none();
    let is_silent = campaign.station.as_ref().is_some_and(|station| station.is_silent);
    if is_silent && post.kind == PostKind::Story && !post.is_published() {
        post.state = PostState::Queued;
        post.filed_at.get_or_insert(at);
    } else {
        post.state = PostState::Published;
        if post.slug.is_none() {
            post.slug = Some(free_slug(db, campaign.id, &post.title).await?);
            post.at = at;
        }
    }
    post.updated_at = at;
    store(db, campaign.id, post).await?;
    if is_first_time && post.is_published() {
        spread_post(db, campaign, post, at).await?;
    }
    Ok(())
}

/// For a post that nobody is editing: its author is on record as having published it.
pub async fn send_out_unattended(db: &mut Db, campaign: &Campaign, mut post: Post, at: Moment) -> Result<Post> {
    send_out(db, campaign, &mut post, at).await?;
    if post.is_published() {
        record(db, &post, post.author.clone(), Occasion::Published, at).await?;
    }
    Ok(post)
}

pub async fn send_out_due(db: &mut Db, campaign: &Campaign, now: Moment) -> Result<()> {
    hold_back_orphans(db, campaign, now).await?;
    for post in db.posts_due(campaign.id, now).await? {
        let due = if let PostState::Scheduled(due) = post.state { due } else { now };
        send_out_unattended(db, campaign, post, due).await?;
    }
    Ok(())
}

pub async fn send_out_queue(db: &mut Db, campaign: &Campaign, now: Moment) -> Result<()> {
    hold_back_orphans(db, campaign, now).await?;
    for post in db.queued_posts(campaign.id).await? {
        send_out_unattended(db, campaign, post, now).await?;
    }
    Ok(())
}

/// Part of the transaction that makes it, so a report appears exactly once. A corrected one replaces its post's text.
pub async fn publish_report(db: &mut Db, campaign: &Campaign, stored: &str, at: Moment) -> Result<()> {
    let report = campaign.game.rules.read_report(stored).context("a game cannot read its own report")?;
    if let Some(old) = db.report(campaign.id, report.week().into()).await? {
        store(
            db,
            campaign.id,
            &mut Post { summary: report.summary(), body: stored.to_owned(), updated_at: at, ..old.clone() },
        )
        .await?;
        for member in db.members(campaign.id).await? {
            let item = Item::new(Kind::Report, at, "The referee has published a correction.", old.path());
            crate::notices::notify(db, Some(campaign), member.user_id, item).await?;
        }
        return Ok(());
    }
    let mut post = Post {
        title: report.headline(),
        summary: report.summary(),
        body: stored.to_owned(),
        week: Some(report.week().into()),
        state: PostState::Published,
        ..Post::new(tokens::random(), PostKind::Report, at)
    };
    store(db, campaign.id, &mut post).await?;
    spread_post(db, campaign, &post, at).await?;
    if campaign.is_practice && campaign.game.has_drafts() {
        super::wire_reporter::write_up(db, campaign, at).await?;
    }
    Ok(())
}

async fn free_slug(db: &mut Db, campaign: CampaignId, title: &str) -> Result<String> {
    let stem = slug::of_post(title);
    let mut slug = stem.clone();
    let mut numeral = 1;
    while db.is_slug_taken(campaign, &slug).await? {
        numeral += 1;
        slug = format!("{stem}-{numeral}");
    }
    Ok(slug)
}

/// Indexes posts that were restored, or stored before there was an index, or whose author's name has changed.
pub async fn index_missing(db: &mut Db) -> Result<()> {
    for (campaign, mut post) in db.unindexed_posts().await? {
        store(db, campaign, &mut post).await?;
    }
    Ok(())
}

/// What waits to go out becomes a draft if its author may no longer publish it.
pub async fn hold_back_orphans(db: &mut Db, campaign: &Campaign, now: Moment) -> Result<()> {
    let text = "A post of yours will not go out, because you no longer write for its campaign.";
    for author in db.unschedule_orphans(campaign.id).await? {
        crate::notices::notify(db, None, author, Item::new(Kind::Blog, now, text, to::HOME.href())).await?;
    }
    Ok(())
}
