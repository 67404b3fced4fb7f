//! Who may write what, and the newsroom's lists.

use galaxy_app::news::newsroom::{self as pages, Row};
use galaxy_model::{
    blog::PostKind,
    routes::{CampaignLink, to},
};
use galaxy_store::{Db, accounts::User, people::Role, posts::Post};

use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

pub(super) const ROWS_PER_PAGE: i64 = 30;

/// A player, who writes as their empire.
pub(super) fn spokesperson(ctx: &CampaignContext) -> Result<&User, WebError> {
    let user = ctx.request.user()?;
    ctx.entrant()
        .filter(|entrant| entrant.is_accepted)
        .map(|_| user)
        .ok_or(WebError::Forbidden("The press office is for the campaign’s players."))
}

/// A draft is its author's secret, even from the host, until it is shared. Nobody edits another empire's words.
pub(super) fn can_edit(ctx: &CampaignContext, post: &Post) -> bool {
    match post.kind {
        PostKind::Report => false,
        PostKind::Dispatch => spokesperson(ctx).is_ok_and(|user| post.is_by(user.id)),
        _ => ctx.require(can::Write).is_ok_and(|user| {
            post.is_by(user.id)
                || post.is_shared
                || (ctx.is(Role::Host) && (post.is_published() || post.is_taken_down || post.author.is_none()))
        }),
    }
}

pub(super) fn can_withdraw(ctx: &CampaignContext, post: &Post) -> bool {
    can_edit(ctx, post) || (post.kind == PostKind::Dispatch && post.is_published() && ctx.is(Role::Host))
}

pub fn editor_path(post: &Post) -> CampaignLink {
    (if post.kind == PostKind::Dispatch { to::DISPATCH_EDITOR } else { to::STORY_EDITOR }).with(&post.key)
}

pub(super) async fn rows(ctx: &CampaignContext, db: &mut Db, posts: &[Post]) -> Result<Vec<Row>, WebError> {
    let pending = db.posts_with_pending_changes(ctx.campaign.id, ctx.request.user()?.id).await?;
    let row = |post: &Post| Row {
        headline: galaxy_app::news::Headline { href: ctx.href(editor_path(post)), ..ctx.headline(post) },
        state: post.state,
        is_pinned: post.is_pinned,
        is_shared: post.is_shared,
        has_waiting_edit: pending.contains(&post.id),
        is_taken_down: post.is_taken_down,
    };
    Ok(posts.iter().map(row).collect())
}

pub async fn list(Allowed { ctx, ref user, .. }: Allowed<can::Write>) -> Reply {
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(ROWS_PER_PAGE);
    let (posts, paging) =
        pages.cut(db.editable_posts(ctx.campaign.id, user.id, ctx.is(Role::Host), pages.window()).await?);
    let new_tips = db.count_new_tips(ctx.campaign.id, user.id).await?;
    let rows = rows(&ctx, &mut db, &posts).await?;
    let taken_down = if ctx.is(Role::Host) { db.posts_taken_down(ctx.campaign.id).await? } else { Vec::new() };
    let taken_down =
        taken_down.into_iter().map(|(key, title)| (ctx.href(to::STORY_EDITOR.with(&key)), title)).collect();
    Ok(ctx.page(|| pages::newsroom(rows, taken_down, paging, new_tips, ctx.silenced_station())))
}
