//! A post as the editor's fields, and back.

use anyhow::Result;
use galaxy_engine::kit::{
    Moment,
    fields::Form,
    name::{Name, caseless},
};
use galaxy_model::{
    blog::{PostKind, PostState, tag_key},
    forms::{Action, FormState, field},
    limits::*,
};
use galaxy_site::{
    fields,
    markup::{article, embed::Embed},
};
use galaxy_store::{
    Db, Window,
    people::Role,
    posts::{Post, Shelf},
};
use jiff::{Timestamp, civil::DateTime, tz::AmbiguousOffset};

use super::Writing;
use crate::context::CampaignContext;

/// The newsroom's kinds that the visitor may write, likeliest first.
pub(super) fn kinds(ctx: &CampaignContext) -> Vec<PostKind> {
    use PostKind::{Announcement, Answers, Guide, Page, Story};
    match (ctx.is(Role::Reporter), ctx.is(Role::Host)) {
        (true, true) => vec![Story, Announcement, Guide, Answers, Page],
        (false, true) => vec![Announcement, Guide, Story, Answers, Page],
        (_, false) => vec![Story, Guide],
    }
}

impl Writing<'_> {
    pub(super) fn kinds(&self) -> Vec<PostKind> {
        let mut kinds = if self.post.kind == PostKind::Dispatch { Vec::new() } else { kinds(self.ctx) };
        if !kinds.contains(&self.post.kind) {
            kinds.insert(0, self.post.kind);
        }
        kinds
    }

    /// Only its author chooses a post's byline and who else may edit it. An imported post is the host's.
    pub(super) fn is_in_charge(&self) -> bool {
        self.post.kind != PostKind::Dispatch
            && (self.post.is_by(self.user.id) || (self.post.author.is_none() && self.ctx.is(Role::Host)))
    }
}

pub(super) fn values_of(post: &Post, ctx: &CampaignContext) -> FormState {
    let tick = |is_on: bool| (if is_on { "yes" } else { "" }).to_owned();
    let due = match post.state {
        PostState::Scheduled(due) => Timestamp::from_second(due).ok(),
        _ => None,
    };
    FormState::with([
        (field::TITLE, post.title.clone()),
        (field::KIND, post.kind.key().to_owned()),
        (field::BODY, post.body.clone()),
        (field::STANDFIRST, post.standfirst.clone()),
        (field::TAGS, post.tags.join(", ")),
        (field::PEN_NAME, post.byline.clone().unwrap_or_default()),
        (field::PINNED, tick(post.is_pinned)),
        (field::SHARED, tick(post.is_shared)),
        (field::NO_COMMENTS, tick(!post.takes_comments)),
        (
            field::WHEN,
            due.map(|due| ctx.campaign.calendar.zone.to_datetime(due).strftime("%Y-%m-%dT%H:%M").to_string())
                .unwrap_or_default(),
        ),
        (field::VERSION, post.version.to_string()),
    ])
}

/// What a waiting change holds besides its headline and text, as it was typed.
pub(super) fn other_fields(form: &FormState) -> Form {
    let is_tick = |key| [field::PINNED, field::SHARED, field::NO_COMMENTS].contains(&key);
    [
        field::KIND,
        field::STANDFIRST,
        field::TAGS,
        field::PEN_NAME,
        field::WHEN,
        field::PINNED,
        field::SHARED,
        field::NO_COMMENTS,
    ]
    .into_iter()
    .filter(|&key| is_tick(key) || form.has(key))
    .map(|key| (key.name().to_owned(), form.get(key).chars().take(MAX_PASSAGE_CHARS).collect()))
    .collect()
}

fn tags(form: &mut FormState, saved: &[String]) -> Vec<String> {
    // An imported post may have more than can be typed.
    if form.get(field::TAGS) == saved.join(", ") {
        return saved.to_vec();
    }
    let mut tags: Vec<String> = Vec::new();
    for typed in form.get(field::TAGS).split([',', ';', '，']).take(MAX_FORM_FIELDS) {
        let tag = typed.trim().trim_start_matches('#').split_whitespace().collect::<Vec<_>>().join(" ");
        if !tag.trim_matches('.').is_empty() && tags.iter().all(|each| tag_key(each) != tag_key(&tag)) {
            tags.push(tag);
        }
    }
    if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.chars().count() > MAX_TAG_CHARS) {
        form.refuse(
            field::TAGS,
            format!("A post can have {MAX_TAGS} tags of up to {MAX_TAG_CHARS} characters, with commas between them."),
        );
    }
    tags
}

/// Nobody may sign as another member, or as an empire.
async fn pen_name(writing: &Writing<'_>, db: &mut Db, form: &mut FormState) -> Result<Option<String>> {
    let Writing { ctx, user, post } = writing;
    let typed = form.get(field::PEN_NAME).trim().to_owned();
    if typed.is_empty() || typed == user.name || Some(&typed) == post.byline.as_ref() {
        return Ok(Some(typed).filter(|typed| !typed.is_empty() && (*typed != user.name || post.author.is_none())));
    }
    let Ok(name) = Name::new(&typed).map_err(|error| form.refuse(field::PEN_NAME, error.to_string())) else {
        return Ok(None);
    };
    let members = db.members(ctx.campaign.id).await?;
    let others = members.iter().filter(|member| member.user_id != user.id).map(|member| member.name.as_str());
    if others.chain(ctx.empires().map(|empire| empire.name())).any(|taken| caseless(taken) == name.key()) {
        form.refuse(field::PEN_NAME, format!("{name} is the name of a member or an empire. Choose another pen name."));
    }
    Ok(Some(name.to_string()))
}

fn due_time(ctx: &CampaignContext, form: &mut FormState) -> Option<Moment> {
    let (typed, calendar) = (form.get(field::WHEN).trim().to_owned(), &ctx.campaign.calendar);
    let zone = calendar.zone_name();
    let time = typed
        .parse::<DateTime>()
        .ok()
        .filter(|_| typed.contains(':'))
        .map(|time| calendar.zone.to_ambiguous_timestamp(time));
    let fault = match time {
        None if typed.is_empty() => "Choose the date and time at which to publish it.".to_owned(),
        None => format!("“{typed}” is not a date and time. Write it like this: 2027-01-31 18:00."),
        Some(time) if matches!(time.offset(), AmbiguousOffset::Gap { .. }) => {
            format!("The clocks skip that time in {zone}. Choose another.")
        }
        Some(time) => match time.compatible().map(Timestamp::as_second) {
            Ok(due) if due <= ctx.request.now => {
                format!("That time has passed in {zone}. Choose a later one, or publish now.")
            }
            Ok(due) if due - ctx.request.now <= i64::from(MAX_DAYS_AHEAD) * DAY => return Some(due),
            _ => format!("A post can be scheduled at most {MAX_DAYS_AHEAD} days ahead."),
        },
    };
    form.refuse(field::WHEN, fault);
    None
}

/// Embeds draw on the author's tips, so another editor could use them to read those tips.
async fn adds_sealed_embed(ctx: &CampaignContext, db: &mut Db, saved: &str, embeds: &[Embed]) -> Result<bool> {
    let known = article::outline(saved).embeds;
    for embed in embeds.iter().take(MAX_EMBEDS).filter(|embed| !known.contains(embed)) {
        match embed {
            Embed::Fact(_) => return Ok(true),
            Embed::Battle(key) if db.battle(ctx.campaign.id, key, None).await?.is_empty() => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}

/// The post as the form would have it. `action` decides what is required.
pub(super) async fn read(writing: &Writing<'_>, db: &mut Db, form: &mut FormState, action: Action) -> Result<Post> {
    let (ctx, saved) = (writing.ctx, &writing.post);
    let goes_out = action == Action::Publish || action == Action::Schedule;
    let mut post = saved.clone();
    let room = |most: usize, stored: &str| if stored.chars().count() > most { MAX_IMPORTED_POST_CHARS } else { most };
    post.title = fields::line(form, field::TITLE, "The headline", goes_out || action == Action::Save, MAX_TITLE_CHARS);
    let faults = form.errors.len();
    post.body = fields::markdown(form, field::BODY, "The text", goes_out, room(MAX_POST_CHARS, &saved.body));
    if form.errors.len() > faults {
        post.body.clear();
    }
    let outline = article::outline(&post.body);
    if outline.embeds.len() > MAX_EMBEDS || outline.images.len() > MAX_IMAGES_IN_A_POST {
        form.refuse(
            field::BODY,
            format!("A post can hold at most {MAX_EMBEDS} embeds and {MAX_IMAGES_IN_A_POST} pictures."),
        );
    }
    if !saved.is_by(writing.user.id) && adds_sealed_embed(ctx, db, &saved.body, &outline.embeds).await? {
        form.refuse(
            field::BODY,
            "Only its author can add a tipped fact to a post, or a battle that has not been shared.",
        );
        post.body.clone_from(&saved.body);
    }
    post.standfirst = fields::line(form, field::STANDFIRST, "The summary", false, MAX_STANDFIRST_CHARS);
    post.tags = tags(form, &saved.tags);
    post.takes_comments = form.get(field::NO_COMMENTS).is_empty();
    if post.takes_comments && saved.are_comments_locked {
        if ctx.is(Role::Host) || ctx.is(Role::Moderator) {
            post.are_comments_locked = false;
        } else {
            form.refuse(field::NO_COMMENTS, "A moderator has closed the comments, and only a moderator can open them.");
        }
    }
    if goes_out && saved.is_taken_down {
        if ctx.is(Role::Host) {
            post.is_taken_down = false;
        } else {
            form.refuse(
                field::WHOLE_FORM,
                "The host has taken this post down. It can go out again only when the host allows that.",
            );
        }
    }
    if saved.kind != PostKind::Dispatch {
        match PostKind::from_key(form.get(field::KIND)).filter(|kind| writing.kinds().contains(kind)) {
            Some(kind) => post.kind = kind,
            None => form.refuse(field::KIND, "Choose a kind of post from the list."),
        }
        post.is_pinned = !form.get(field::PINNED).is_empty();
    }
    if writing.is_in_charge() {
        post.byline = pen_name(writing, db, form).await?;
        post.is_shared = !form.get(field::SHARED).is_empty();
    }
    if goes_out && post.is_pinned {
        let pinned = db
            .shelf(ctx.campaign.id, &Shelf { is_pinned: Some(true), ..Shelf::default() }, Window::first(MAX_PINNED + 1))
            .await?;
        if !(saved.is_pinned && saved.is_published()) && i64::try_from(pinned.len())? >= MAX_PINNED {
            form.refuse(field::PINNED, format!("{MAX_PINNED} posts are pinned already. Unpin one first."));
        }
    }
    if action == Action::Schedule {
        post.state = due_time(ctx, form).map_or(saved.state, PostState::Scheduled);
        post.filed_at = post.filed_at.filter(|_| post.slug.is_some());
    } else if action == Action::Publish && saved.state == PostState::Draft && !form.get(field::WHEN).trim().is_empty() {
        form.refuse(field::WHEN, "You have set a time. Choose Schedule, or clear the time to publish now.");
    }
    if goes_out && !form.get(field::IMAGE).is_empty() {
        form.refuse(
            field::IMAGE,
            "The picture that you chose is not in the post yet. Choose it again, then “Add the picture”.",
        );
    }
    Ok(post)
}
