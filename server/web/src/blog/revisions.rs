//! A post's history: keeping it, and comparing two texts.

use galaxy_app::news::revisions::{self as pages, Entry, History};
use galaxy_model::{ids::UserId, text::Difference};
use galaxy_site::markup::difference::compare;
use galaxy_store::{posts::Post, revisions::Revision};

use super::{editor::Writing, newsroom::editor_path};
use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

/// An author with a pen name goes by it here too.
pub(super) fn name_of(post: &Post, user: Option<&(UserId, String)>) -> String {
    match user {
        Some((id, name)) if !post.is_by(*id) => name.clone(),
        _ => post.shown_author().unwrap_or("the import").to_owned(),
    }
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
        editor: ctx.href(editor_path(&post)),
        entries: revisions.iter().map(entry).collect(),
        chosen: entry(chosen),
        difference: difference(before, (&chosen.title, &chosen.body)),
        is_current: (&chosen.title, &chosen.body) == (&post.title, &post.body),
    };
    Ok(ctx.page(|| pages::revisions(history)))
}
