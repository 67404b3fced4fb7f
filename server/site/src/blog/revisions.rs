//! Keeping a post's history.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{blog::Occasion, ids::UserId};
use galaxy_store::{Db, posts::Post, revisions::Revision};

/// Autosaves within this time of the first make one revision.
const ONE_SITTING: Moment = 5 * 60;

pub async fn record(
    db: &mut Db,
    post: &Post,
    user: Option<(UserId, String)>,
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
