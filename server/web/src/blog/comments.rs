//! Members' comments: writing, replying, changing one's own, and moderation.

use anyhow::Result;
use galaxy_app::news::comments::{self as pages, Thread};
use galaxy_engine::kit::HOUR;
use galaxy_model::{
    blog::CommentState,
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{MAX_COMMENT_CHARS, MAX_COMMENTS_AN_HOUR},
    notices::{Item, Kind},
    routes::{Link, to},
};
use galaxy_site::{fields, markup::markdown, notices::notify};
use galaxy_store::{Db, comments::Comment, posts::Post, tokens};

use super::reading;
use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

/// Conversations, each with its replies.
const LONG_COMMENT_BYTES: usize = 500;
const THREADS_PER_PAGE: i64 = 50;
const LATEST_PER_PAGE: i64 = 30;

fn is_own(ctx: &CampaignContext, comment: &Comment) -> bool {
    !ctx.roles.is_empty() && ctx.request.user().is_ok_and(|user| comment.user_id == Some(user.id))
}

/// A hidden comment's words and name go only to moderators and to its writer.
fn shown(ctx: &CampaignContext, comment: &Comment, all: &[Comment]) -> pages::Comment {
    let is_readable = |comment: &Comment| match comment.state {
        CommentState::Shown => true,
        CommentState::Hidden => ctx.may(can::ModerateComments) || is_own(ctx, comment),
        CommentState::Deleted => false,
    };
    let parent = all.iter().find(|each| Some(&each.key) == comment.parent.as_ref());
    pages::Comment {
        key: comment.key.clone(),
        at: comment.at,
        state: comment.state,
        is_edited: comment.is_edited,
        words: is_readable(comment)
            .then(|| (comment.name.clone(), markdown::render_typed(&comment.text, &ctx.href(to::RULES)))),
        answers: parent
            .filter(|parent| parent.parent.is_some() && is_readable(parent))
            .map(|parent| parent.name.clone()),
        own_text: (is_own(ctx, comment) && comment.state != CommentState::Deleted).then(|| comment.text.clone()),
    }
}

/// Each first comment with every reply beneath it, however deep; oldest first.
fn conversations(all: &[Comment]) -> Vec<Vec<&Comment>> {
    let mut conversations: Vec<Vec<&Comment>> = Vec::new();
    let mut places = std::collections::HashMap::new();
    for comment in all {
        let place = comment.parent.as_ref().and_then(|parent| places.get(parent)).copied().unwrap_or_else(|| {
            conversations.push(Vec::new());
            conversations.len() - 1
        });
        places.insert(&comment.key, place);
        conversations[place].push(comment);
    }
    conversations
}

pub(super) async fn thread(ctx: &CampaignContext, post: &Post) -> Result<Thread> {
    let all = ctx.request.db().await?.comments(post.id).await?;
    let pages = ctx.request.pages(THREADS_PER_PAGE);
    let window = pages.window();
    let wanted = conversations(&all).into_iter().skip(window.offset.try_into()?).take(window.limit.try_into()?);
    let (wanted, paging) = pages.cut(wanted.collect());
    let mut visible = Vec::new();
    for conversation in wanted {
        let mut comments = Vec::new();
        for comment in conversation {
            comments.push(shown(ctx, comment, &all));
            // A conversation can be of any length, so other requests get their turns.
            if comment.text.len() > LONG_COMMENT_BYTES || comments.len() % 20 == 0 {
                tokio::task::yield_now().await;
            }
        }
        // A removed comment leaves a mark only where others have answered it.
        while comments.last().is_some_and(|last| last.words.is_none()) {
            comments.pop();
        }
        visible.extend((!comments.is_empty()).then_some(comments));
    }
    Ok(Thread {
        action: ctx.href(post.path()),
        new_key: tokens::random(),
        count: all.iter().filter(|comment| comment.state == CommentState::Shown).count(),
        conversations: visible,
        paging,
        is_open: post.takes_comments,
        is_member: !ctx.roles.is_empty(),
        can_moderate: ctx.may(can::ModerateComments),
    })
}

async fn add(
    ctx: &CampaignContext,
    db: &mut Db,
    post: &Post,
    all: &[Comment],
    form: &mut FormState,
) -> Result<String, WebError> {
    let user = ctx.request.user()?;
    let parent = Some(form.get(field::PARENT).to_owned()).filter(|parent| all.iter().any(|each| each.key == *parent));
    let text = fields::markdown(form, field::COMMENT, "The comment", true, MAX_COMMENT_CHARS);
    if !post.takes_comments {
        form.refuse(field::WHOLE_FORM, "Comments on this post are closed.");
    }
    if form.is_valid()
        && db.count_attempt(&format!("comments {}", user.id), ctx.request.now, HOUR).await?.0 > MAX_COMMENTS_AN_HOUR
    {
        form.refuse(field::WHOLE_FORM, format!("You can write at most {MAX_COMMENTS_AN_HOUR} comments in an hour."));
    }
    // A page's forms share one key, so what is sent tells them apart.
    let key = tokens::key_of("comment", &format!("{} {parent:?} {text}", tokens::given_or_new(form.get(field::KEY))));
    if form.is_valid() {
        let comment = Comment {
            key: key.clone(),
            parent,
            user_id: Some(user.id),
            name: user.name.clone(),
            at: ctx.request.now,
            is_edited: false,
            state: CommentState::Shown,
            text,
        };
        if db.add_comment(post.id, &comment, "").await? {
            let answered =
                all.iter().find(|each| Some(&each.key) == comment.parent.as_ref()).and_then(|each| each.user_id);
            let author = post.author.as_ref().map(|(author, _)| *author).filter(|author| Some(*author) != answered);
            for (reader, text) in [(answered, "Your comment has a reply."), (author, "Your post has a new comment.")] {
                let Some(reader) = reader.filter(|reader| *reader != user.id) else { continue };
                if !db.roles(ctx.campaign.id, reader).await?.is_empty() {
                    let item = Item::new(Kind::Blog, ctx.request.now, text, format!("{}#comments", post.path()));
                    notify(db, Some(&ctx.campaign), reader, item).await?;
                }
            }
        }
    }
    Ok(key)
}

fn changed(ctx: &CampaignContext, comment: &Comment, form: &mut FormState) -> Result<Comment, WebError> {
    let comment = comment.clone();
    Ok(match (ctx.request.action(), comment.state) {
        (_, CommentState::Deleted) => comment,
        (Action::Hide, _) => {
            ctx.require(can::ModerateComments).map(|_| Comment { state: CommentState::Hidden, ..comment })?
        }
        (Action::Show, _) => {
            ctx.require(can::ModerateComments).map(|_| Comment { state: CommentState::Shown, ..comment })?
        }
        _ if !is_own(ctx, &comment) => return Err(WebError::Forbidden("Only its writer can change a comment.")),
        (Action::Delete, _) => Comment { state: CommentState::Deleted, text: String::new(), ..comment },
        _ => Comment {
            text: fields::markdown(form, field::COMMENT, "The comment", true, MAX_COMMENT_CHARS),
            is_edited: true,
            ..comment
        },
    })
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    let post = reading::find(&ctx).await?;
    ctx.require(can::Comment)?;
    let mut form = ctx.request.form();
    let mut db = ctx.request.site.store.begin().await?;
    let all = db.comments(post.id).await?;
    let key = match ctx.request.action() {
        wish @ (Action::Close | Action::Open) => {
            ctx.require(can::ModerateComments)?;
            db.set_takes_comments(post.id, wish == Action::Open).await?;
            ctx.log(
                &mut db,
                &format!(
                    "{} the comments on “{}”.",
                    if wish == Action::Open { "opened" } else { "closed" },
                    post.title
                ),
            )
            .await?;

            None
        }
        Action::Hide | Action::Show | Action::Delete | Action::Edit => {
            let comment =
                all.iter().find(|each| each.key == ctx.request.field(field::TARGET)).ok_or(WebError::NotFound)?;
            db.change_comment(post.id, &changed(&ctx, comment, &mut form)?).await?;
            if ctx.request.action() == Action::Edit && !post.takes_comments {
                form.refuse(field::WHOLE_FORM, "Comments on this post are closed, so none can be changed.");
            }
            if let Some(writer) =
                comment.user_id.filter(|_| ctx.request.action() == Action::Hide && !is_own(&ctx, comment))
            {
                let item = Item::new(
                    Kind::Blog,
                    ctx.request.now,
                    "A moderator has hidden a comment of yours.",
                    format!("{}#comments", post.path()),
                );
                notify(&mut db, Some(&ctx.campaign), writer, item).await?;
            }
            if let wish @ (Action::Hide | Action::Show) = ctx.request.action() {
                ctx.log(
                    &mut db,
                    &format!(
                        "{} a comment on “{}”.",
                        if wish == Action::Hide { "hid" } else { "restored" },
                        post.title
                    ),
                )
                .await?;
            }
            Some(comment.key.clone())
        }
        _ => Some(add(&ctx, &mut db, &post, &all, &mut form).await?),
    };
    if !form.is_valid() {
        drop(db);
        return reading::page(&ctx, &post, form).await;
    }
    let all = db.comments(post.id).await?;
    db.commit().await?;
    if ctx.request.field(field::FROM) == "list" {
        return Ok(ctx.redirect(to::COMMENTS.done(Done::Saved)));
    }
    let place =
        conversations(&all).iter().position(|comments| comments.iter().any(|each| Some(&each.key) == key.as_ref()));
    let page = i64::try_from(place.unwrap_or(0)).unwrap_or(0) / THREADS_PER_PAGE + 1;
    let query = if page > 1 { format!("?page={page}") } else { String::new() };
    let anchor = key
        .filter(|_| ctx.request.action() != Action::Delete)
        .map_or_else(|| "comments".to_owned(), |key| format!("c-{key}"));
    Ok(ctx.redirect(Link::stored(format!("{}{query}", post.path())).anchor(anchor)))
}

/// The latest comments on every post, for moderators.
pub async fn latest(Allowed { ctx, .. }: Allowed<can::ModerateComments>) -> Reply {
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(LATEST_PER_PAGE);
    let (found, paging) = pages.cut(db.latest_comments(ctx.campaign.id, pages.window()).await?);
    let mut rows = Vec::new();
    for (key, comment) in found {
        let post = db.post_by_key(ctx.campaign.id, &key).await?;
        rows.extend(post.map(|post| (ctx.headline(&post), shown(&ctx, &comment, &[]))));
    }
    Ok(ctx.page(|| pages::latest(rows, paging)))
}
