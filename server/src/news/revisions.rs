//! A post's history: keeping it, and comparing two texts.

use std::time::Duration;

use anyhow::Result;
use galaxy_app::{
    frame::difference::{Difference, Edit},
    news::revisions::{self as pages, Entry, History, Occasion},
};
use galaxy_engine::kit::Moment;
use similar::{ChangeTag, TextDiff};

use super::{editor::Writing, newsroom::editor_path};
use crate::{
    campaigns::CampaignContext,
    store::{Db, posts::Post, revisions::Revision},
    web::{Reply, WebError},
};

/// Autosaves within this time of the first make one revision.
const ONE_SITTING: Moment = 5 * 60;
/// After this the comparison is coarser, but still right.
const PATIENCE: Duration = Duration::from_millis(300);

pub async fn record(
    db: &mut Db,
    post: &Post,
    user: Option<(i64, String)>,
    occasion: Occasion,
    at: Moment,
) -> Result<()> {
    let is_open = occasion != Occasion::Pending && (post.is_shared || post.is_published());
    let mut new = Revision {
        number: 1,
        at,
        user,
        occasion,
        is_open,
        title: post.title.clone(),
        body: post.body.clone(),
        fields: Default::default(),
    };
    if let Some(last) = db.latest_revision(post.id).await? {
        let next = last.number + 1;
        // Two people can type over one post at once, each in a revision of their own.
        let own = match &new.user {
            Some((id, _)) if occasion == Occasion::Pending => db.pending_revision(post.id, *id).await?,
            _ => None,
        };
        let latest = own.unwrap_or(last);
        let is_automatic = matches!(occasion, Occasion::Autosave | Occasion::Pending);
        let is_same_hand = latest.user == new.user;
        let is_same_text = (&latest.title, &latest.body) == (&new.title, &new.body);
        if is_same_hand
            && is_same_text
            && is_automatic
            && (occasion == latest.occasion || occasion == Occasion::Autosave)
        {
            return Ok(());
        }
        // A slip that deletes most of the text must not replace the revision that holds it.
        let continues = is_automatic
            && latest.occasion == occasion
            && at - latest.at < ONE_SITTING
            && 4 * new.body.len() >= 3 * latest.body.len();
        let replaces =
            is_same_hand && (continues || (is_same_text && !is_automatic && latest.occasion != Occasion::Published));
        new.number = if replaces { latest.number } else { next };
    }
    db.save_revision(post.id, &new).await
}

pub fn imported(post: &Post, number: i64, at: Moment) -> Revision {
    let occasion = if post.is_published() { Occasion::Published } else { Occasion::Saved };
    let (title, body) = (post.title.clone(), post.body.clone());
    Revision { number, at, user: None, occasion, is_open: true, title, body, fields: Default::default() }
}

/// An author with a pen name goes by it here too.
pub(super) fn name_of(post: &Post, user: Option<&(i64, String)>) -> String {
    match user {
        Some((id, name)) if !post.is_by(*id) => name.clone(),
        _ => post.shown_author().unwrap_or("the import").to_owned(),
    }
}

/// Word by word.
pub fn compare(old: &str, new: &str) -> Difference {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_words(old, new);
    let (mut pieces, mut removed, mut added) = (Vec::<(Edit, String)>::new(), String::new(), String::new());
    let mut push = |edit: Edit, text: String| match pieces.last_mut().filter(|(last, _)| *last == edit) {
        Some((_, so_far)) => so_far.push_str(&text),
        None => pieces.extend((!text.is_empty()).then_some((edit, text))),
    };
    let mut changes = diff.iter_all_changes().peekable();
    while let Some(change) = changes.next() {
        // A space that two rewritten passages happen to share would interleave them word by word.
        let is_inside = change.value() == " "
            && !(removed.is_empty() && added.is_empty())
            && changes.peek().is_some_and(|next| next.tag() != ChangeTag::Equal);
        match change.tag() {
            ChangeTag::Delete => removed.push_str(change.value()),
            ChangeTag::Insert => added.push_str(change.value()),
            ChangeTag::Equal if is_inside => [&mut removed, &mut added].into_iter().for_each(|side| side.push(' ')),
            ChangeTag::Equal => {
                push(Edit::Removed, std::mem::take(&mut removed));
                push(Edit::Added, std::mem::take(&mut added));
                push(Edit::Kept, change.value().to_owned());
            }
        }
    }
    push(Edit::Removed, removed);
    push(Edit::Added, added);
    Difference(pieces)
}

/// Each pair is a title and a body.
pub(super) fn difference(old: (&str, &str), new: (&str, &str)) -> Difference {
    compare(format!("{}\n\n{}", old.0, old.1).trim(), format!("{}\n\n{}", new.0, new.1).trim())
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let Writing { user, post, .. } = Writing::open(&ctx, &mut db).await?;
    let revisions = db.revisions(post.id, user.id).await?;
    let place = match ctx.request.query("show") {
        Some(number) => {
            revisions.iter().position(|each| each.number.to_string() == number).ok_or(WebError::NotFound)?
        }
        None => 0,
    };
    let chosen = revisions.get(place).ok_or(WebError::NotFound)?;
    let before = revisions.get(place + 1).map_or(("", ""), |before| (before.title.as_str(), before.body.as_str()));
    let entry = |each: &Revision| Entry {
        number: each.number,
        at: each.at,
        by: name_of(&post, each.user.as_ref()),
        occasion: each.occasion,
    };
    let history = History {
        title: post.title.clone(),
        editor: ctx.href(&editor_path(&post)),
        entries: revisions.iter().map(entry).collect(),
        chosen: entry(chosen),
        difference: difference(before, (&chosen.title, &chosen.body)),
        is_current: (&chosen.title, &chosen.body) == (&post.title, &post.body),
    };
    Ok(ctx.page(|| pages::revisions(history)))
}
