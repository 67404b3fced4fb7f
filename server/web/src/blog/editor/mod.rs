//! The editor: for the newsroom's posts, and for an empire's dispatches in its press office.

mod form;
mod live;
mod page;

use galaxy_model::{
    blog::{Occasion, PostKind, PostState, TipState},
    confirmations::Done,
    forms::{Action, FormState, field},
    ids::UserId,
    limits::{DAY, MAX_NEW_POSTS_A_DAY, MAX_STANDFIRST_CHARS},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    blog::{publishing, revisions::record},
    error::CheckOnForm,
    fields,
    markup::{article, embed::Embed, markdown},
    notices::notify,
};
use galaxy_store::{Db, accounts::User, campaigns::Campaign, people::Role, posts::Post, tokens};

use super::{
    images,
    newsroom::{can_edit, can_withdraw, editor_path, spokesperson},
};
use crate::{
    context::{CampaignContext, permissions::can},
    http::{Reply, WebError},
};

pub use self::page::show;

/// One writer at one post, which has id 0 until it is first saved.
pub(super) struct Writing<'a> {
    ctx: &'a CampaignContext,
    pub user: &'a User,
    pub post: Post,
}

fn is_in_press_office(ctx: &CampaignContext) -> bool {
    ctx.request.path().starts_with(&ctx.href(to::PRESS))
}

impl<'a> Writing<'a> {
    /// The post that the address names, if the visitor may edit it.
    pub async fn open(ctx: &'a CampaignContext, db: &mut Db) -> Result<Self, WebError> {
        Self::of(ctx, db, ctx.request.param("key"), is_in_press_office(ctx)).await
    }

    async fn of(ctx: &'a CampaignContext, db: &mut Db, key: &str, is_dispatch: bool) -> Result<Self, WebError> {
        let user = if is_dispatch { spokesperson(ctx)? } else { ctx.require(can::Write)? };
        let post = match db.post_by_key(ctx.campaign.id, key).await? {
            Some(post) if can_edit(ctx, &post) && (post.kind == PostKind::Dispatch) == is_dispatch => post,
            None if key == "new" || tokens::is_well_formed(key) => {
                let empire = ctx.entrant().filter(|_| is_dispatch);
                let kind = if is_dispatch { PostKind::Dispatch } else { form::kinds(ctx)[0] };
                Post {
                    author: Some((user.id, user.name.clone())),
                    entrant: empire.map(|empire| empire.id),
                    byline: empire.map(|empire| empire.name().to_owned()),
                    ..Post::new(tokens::given_or_new(key), kind, ctx.request.now)
                }
            }
            _ => return Err(WebError::NotFound),
        };
        Ok(Self { ctx, user, post })
    }

    fn signature(&self) -> Option<(UserId, String)> {
        Some((self.user.id, self.user.name.clone()))
    }

    fn to_list(&self, done: Done) -> axum::response::Response {
        self.ctx.redirect((if self.post.kind == PostKind::Dispatch { to::PRESS } else { to::NEWSROOM }).done(done))
    }

    fn to_editor(&self, done: Done) -> axum::response::Response {
        self.ctx.redirect(editor_path(&self.post).done(done))
    }

    /// Someone else, or another tab, has saved something different since this form was loaded.
    fn clashes_with(&self, typed: &Post) -> bool {
        let Self { ctx, post, .. } = self;
        let is_stale = ctx.request.field(field::VERSION).parse().is_ok_and(|version: i64| version != post.version);
        !post.id.is_unsaved()
            && is_stale
            && ctx.request.field(field::WRITER) != post.writer
            && *typed != Post { state: typed.state, filed_at: typed.filed_at, ..post.clone() }
    }

    async fn is_over_rate(&self, db: &mut Db, form: &mut FormState) -> Result<bool, WebError> {
        let subject = format!("posts {}", self.user.id);
        if self.post.id.is_unsaved()
            && db.count_attempt(&subject, self.ctx.request.now, DAY).await?.0 > MAX_NEW_POSTS_A_DAY
        {
            form.refuse(field::WHOLE_FORM, format!("You can start at most {MAX_NEW_POSTS_A_DAY} posts in a day."));
        }
        Ok(!form.is_valid())
    }

    /// Replaces the post with what was typed, publishing it if the occasion says so.
    async fn keep(
        &mut self,
        db: &mut Db,
        campaign: &Campaign,
        mut typed: Post,
        occasion: Occasion,
    ) -> Result<(), WebError> {
        let now = self.ctx.request.now;
        typed.version += 1;
        typed.writer = tokens::given_or_new(self.ctx.request.field(field::WRITER));
        if typed.slug.is_none() && typed.author.is_some() {
            typed.at = now;
        }
        match occasion {
            Occasion::Published => publishing::send_out(db, campaign, &mut typed, now).await?,
            _ => publishing::store(db, campaign.id, &mut typed).await?,
        }
        let occasion =
            if occasion == Occasion::Published && !typed.is_published() { Occasion::Saved } else { occasion };
        db.shelve_pending_changes(typed.id, self.user.id).await?;
        // A tip that a story rests on can no longer be withdrawn.
        for embed in article::outline(&typed.body).embeds {
            if let Embed::Battle(key) | Embed::Fact(key) = embed
                && let Some(tip) = db.tip_to(campaign.id, self.user.id, &key).await?
            {
                db.mark_tip(campaign.id, self.user.id, &tip.key, TipState::Used).await?;
            }
        }
        record(db, &typed, self.signature(), occasion, now).await?;
        self.post = typed;
        Ok(())
    }

    /// Keeps a text for this writer alone, and leaves the post as it is.
    async fn keep_pending(&self, db: &mut Db, typed: &Post) -> Result<(), WebError> {
        Ok(record(db, typed, self.signature(), Occasion::Pending, self.ctx.request.now).await?)
    }

    async fn restore(&mut self, db: &mut Db, campaign: &Campaign) -> Result<(), WebError> {
        let revisions = db.revisions(self.post.id, self.user.id).await?;
        let wanted = revisions
            .into_iter()
            .find(|each| each.number.to_string() == self.ctx.request.field(field::REVISION))
            .ok_or(WebError::NotFound)?;
        let restored = Post { title: wanted.title, body: wanted.body, ..self.post.clone() };
        match self.post.state {
            PostState::Draft => self.keep(db, campaign, restored, Occasion::Saved).await,
            _ => self.keep_pending(db, &restored).await,
        }
    }
}

/// A new post from the editor's fields, as `action` says; or none, with the form refused. The campaign must be locked.
pub async fn write_new(
    ctx: &CampaignContext,
    db: &mut Db,
    campaign: &Campaign,
    form: &mut FormState,
    action: Action,
) -> Result<Option<Post>, WebError> {
    let is_dispatch =
        form.value(field::KIND).map_or(ctx.require(can::Write).is_err(), |kind| kind == PostKind::Dispatch.key());
    let mut writing = Writing::of(ctx, db, "new", is_dispatch).await?;
    form.set_if_missing(field::KIND, writing.post.kind.key().to_owned());
    let typed = form::read(&writing, db, form, action).await?;
    if writing.is_over_rate(db, form).await? {
        return Ok(None);
    }
    writing
        .keep(db, campaign, typed, if action == Action::Publish { Occasion::Published } else { Occasion::Saved })
        .await?;
    Ok(Some(writing.post))
}

/// The Markdown for the form's picture, or none with the form refused.
async fn add_picture(
    ctx: &CampaignContext,
    uploader: UserId,
    form: &mut FormState,
) -> Result<Option<String>, WebError> {
    let alt = fields::line(form, field::ALT, "The picture’s description", true, MAX_STANDFIRST_CHARS);
    let caption = fields::line(form, field::CAPTION, "The caption", false, MAX_STANDFIRST_CHARS);
    if !form.is_valid() {
        return Ok(None);
    }
    let address = form.check_field(field::IMAGE, images::upload(ctx, uploader).await)?;
    let caption =
        if caption.is_empty() { caption } else { format!(" \"{}\"", markdown::escape(&caption).replace('"', "\\\"")) };
    Ok(address.map(|address| format!("![{}]({address}{caption})", markdown::escape(&alt))))
}

/// The host may take down a dispatch that they cannot edit.
async fn unpublish(ctx: &CampaignContext) -> Reply {
    let mut db = ctx.request.site.store.begin().await?;
    db.lock_campaign(ctx.campaign.id).await?;
    let post = db.post_by_key(ctx.campaign.id, ctx.request.param("key")).await?.filter(|post| can_withdraw(ctx, post));
    let Some(post) = post else { return Writing::open(ctx, &mut db).await.and(Err(WebError::NotFound)) };
    let list = match post.kind {
        PostKind::Dispatch if can_edit(ctx, &post) => to::PRESS,
        _ => to::NEWSROOM,
    };
    let user = ctx.request.user()?.id;
    let author = post.author.as_ref().map(|(author, _)| *author).filter(|author| *author != user);
    let is_taking_down = post.is_published() && ctx.is(Role::Host) && author.is_some();
    if let Some(author) = author.filter(|_| post.state != PostState::Draft) {
        let text = if is_taking_down {
            "The host has taken a post of yours down."
        } else {
            "A post of yours has been unpublished."
        };
        notify(&mut db, Some(&ctx.campaign), author, Item::new(Kind::Blog, ctx.request.now, text, editor_path(&post)))
            .await?;
    }
    if is_taking_down {
        ctx.log(&mut db, &format!("took down “{}”.", post.title)).await?;
    }
    let (filed_at, is_taken_down) =
        (post.filed_at.filter(|_| post.slug.is_some()), post.is_taken_down || is_taking_down);
    publishing::store(&mut db, ctx.campaign.id, &mut Post { state: PostState::Draft, filed_at, is_taken_down, ..post })
        .await?;
    db.commit().await?;
    Ok(ctx.redirect(list.done(Done::Unpublished)))
}

/// The host lets the author publish again what was taken down.
async fn allow(ctx: &CampaignContext) -> Reply {
    ctx.require(can::Host)?;
    let mut db = ctx.request.site.store.begin().await?;
    db.lock_campaign(ctx.campaign.id).await?;
    if let Some(post) =
        db.post_by_key(ctx.campaign.id, ctx.request.param("key")).await?.filter(|post| post.is_taken_down)
    {
        if let Some((author, _)) = post.author {
            let item = Item::new(Kind::Blog, ctx.request.now, "You can publish your post again.", editor_path(&post));
            notify(&mut db, Some(&ctx.campaign), author, item).await?;
        }
        db.save_post(ctx.campaign.id, &Post { is_taken_down: false, ..post }).await?;
    }
    db.commit().await?;
    Ok(ctx.redirect(to::NEWSROOM.done(Done::Allowed)))
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    let action = ctx.request.action();
    let mut form = ctx.request.form();
    match action {
        Action::Unpublish => return unpublish(&ctx).await,
        Action::Allow => return allow(&ctx).await,
        Action::Autosave | Action::Watch | Action::Paste | Action::Upload => return live::respond(&ctx, action).await,
        Action::Picture => {
            let uploader = Writing::open(&ctx, &mut ctx.request.db().await?).await?.user.id;
            if let Some(picture) = add_picture(&ctx, uploader, &mut form).await? {
                form.set(field::BODY, format!("{}\n\n{picture}\n", form.get(field::BODY).trim_end()).trim_start());
                form.values.retain(|key, _| key != "alt" && key != "caption");
            }
        }
        _ => {}
    }
    let mut db = ctx.request.site.store.begin().await?;
    // Two posts with one title must not choose the same address.
    let campaign = db.lock_campaign(ctx.campaign.id).await?;
    let mut writing = Writing::open(&ctx, &mut db).await?;
    let state = writing.post.state;
    let is_overtaken = matches!(
        (action, state),
        (Action::Save | Action::Delete | Action::Schedule, PostState::Published)
            | (Action::Save, PostState::Scheduled(_) | PostState::Queued)
    );
    if is_overtaken {
        let fate = if state == PostState::Published { "published" } else { "sent for publication" };
        form.refuse(
            field::WHOLE_FORM,
            format!(
                "This post has been {fate} since the page was loaded. Nothing was changed: update it, or unpublish it \
                 first."
            ),
        );
        form.values = form::values_of(&writing.post, &ctx).values.into_iter().chain(form.values).collect();
    }
    let reply = match action {
        Action::Delete if !is_overtaken => {
            db.delete_draft_post(ctx.campaign.id, &writing.post.key).await?;
            writing.to_list(Done::Removed)
        }
        Action::Restore => {
            writing.restore(&mut db, &campaign).await?;
            writing.to_editor(if state == PostState::Draft { Done::Restored } else { Done::Recalled })
        }
        Action::Discard => {
            db.shelve_pending_changes(writing.post.id, writing.user.id).await?;
            writing.to_editor(Done::Discarded)
        }
        _ => {
            let goes_out = action == Action::Publish || action == Action::Schedule;
            let mut typed = form::read(&writing, &mut db, &mut form, action).await?;
            let clash = (goes_out || action == Action::Save) && writing.clashes_with(&typed);
            if clash {
                form.refuse(
                    field::WHOLE_FORM,
                    "Someone else, or another tab, has saved this post since you opened it. Nothing was changed. \
                     Compare the texts below and check the summary, tags and byline, then send yours again to \
                     replace theirs.",
                );
                form.set(field::VERSION, writing.post.version.to_string());
            }
            if !(goes_out || action == Action::Save) || writing.is_over_rate(&mut db, &mut form).await? {
                drop(db);
                return page::with_form(&writing, &typed, form, clash).await;
            }
            if action == Action::Publish && matches!(typed.state, PostState::Scheduled(_)) {
                typed.state = PostState::Draft;
            }
            writing
                .keep(
                    &mut db,
                    &campaign,
                    typed,
                    if action == Action::Publish { Occasion::Published } else { Occasion::Saved },
                )
                .await?;
            let is_anothers = writing.post.author.as_ref().is_none_or(|(author, _)| *author != writing.user.id);
            if state == PostState::Published && is_anothers && ctx.is(Role::Host) {
                ctx.log(&mut db, &format!("edited “{}”.", writing.post.title)).await?;
            }
            match writing.post.state {
                PostState::Published => ctx.redirect(writing.post.path().done(Done::Published)),
                PostState::Scheduled(_) => writing.to_list(Done::Scheduled),
                PostState::Queued => writing.to_list(Done::Queued),
                PostState::Draft => writing.to_editor(Done::Unpublished),
            }
        }
    };
    db.commit().await?;
    Ok(reply)
}
