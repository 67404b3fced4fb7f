//! Writing, publishing and withdrawing posts.

use galaxy_app::{
    frame::{SafeHtml, forms::FormState},
    news::{
        PostKind,
        newsroom::{Editor, editor, newsroom},
    },
};

use super::markdown;
use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::{MAX_POST_CHARS, MAX_TITLE_CHARS},
    store::{Db, Window, accounts::User, people::Role, posts::Post},
    web::{Reply, WebError, fields, redirect},
};

const POSTS_PER_PAGE: i64 = 30;
const BATTLES_SHOWN: i64 = 10;

fn writer(at: &InCampaign) -> Result<&User, WebError> {
    at.require(&[Role::Reporter, Role::Host], "The newsroom is for the campaign’s reporter and host.")
}

/// A draft is its author's secret, even from the host.
pub(super) fn can_edit(at: &InCampaign, post: &Post) -> bool {
    let is_author = |user: &User| post.author.as_ref().is_some_and(|(id, _)| *id == user.id);
    post.week.is_none() && writer(at).is_ok_and(|user| is_author(user) || (post.is_published && at.is(Role::Host)))
}

fn kinds(at: &InCampaign) -> Vec<PostKind> {
    match (at.is(Role::Reporter), at.is(Role::Host)) {
        (true, true) => vec![PostKind::Story, PostKind::Announcement, PostKind::Guide],
        (false, true) => vec![PostKind::Announcement, PostKind::Guide, PostKind::Story],
        (_, false) => vec![PostKind::Story, PostKind::Guide],
    }
}

/// The post that the address names; none if it has never been saved.
async fn find(at: &InCampaign, db: &mut Db) -> Result<Option<Post>, WebError> {
    let key = at.visit.param("key");
    match db.post_by_key(at.campaign.id, key).await? {
        Some(post) if can_edit(at, &post) => Ok(Some(post)),
        None if key == "new" || tokens::is_well_formed(key) => Ok(None),
        _ => Err(WebError::NotFound),
    }
}

fn key(at: &InCampaign) -> String {
    tokens::given_or_new(at.visit.param("key"))
}

fn values_of(post: &Post) -> [(&str, &str); 3] {
    [("title", &post.title), ("kind", post.kind.key()), ("body", &post.body)]
}

fn page(at: &InCampaign, saved: Option<&Post>, form: &FormState, preview: Option<SafeHtml>) -> Reply {
    let state = Editor {
        key: key(at),
        kinds: kinds(at),
        is_saved: saved.is_some(),
        is_published: saved.is_some_and(|post| post.is_published),
        preview,
    };
    Ok(at.form_page(form.is_valid(), || editor(state, form)))
}

pub async fn list(at: InCampaign) -> Reply {
    let user = writer(&at)?;
    let pages = at.visit.pages(POSTS_PER_PAGE);
    let (posts, paging) = pages
        .cut(at.visit.db().await?.editable_posts(at.campaign.id, user.id, at.is(Role::Host), pages.window()).await?);
    let rows = posts
        .iter()
        .map(|post| (post.headline(at.href(&format!("/newsroom/{}", post.key))), post.is_published))
        .collect();
    let battles = at.visit.db().await?.shared_battles(at.campaign.id, Window::first(BATTLES_SHOWN)).await?;
    Ok(at.page(|| newsroom(rows, paging, &battles)))
}

pub async fn edit(at: InCampaign) -> Reply {
    writer(&at)?;
    let saved = find(&at, &mut at.visit.db().await?).await?;
    let values = saved.iter().flat_map(values_of);
    page(&at, saved.as_ref(), &FormState::with(values), None)
}

pub async fn submit(at: InCampaign) -> Reply {
    let user = writer(&at)?;
    let action = at.visit.field("do");
    let mut db = at.visit.site.store.begin().await?;
    // Two posts with one title must not choose the same address.
    db.lock_campaign(at.campaign.id).await?;
    let saved = find(&at, &mut db).await?;
    let mut form = at.visit.form();
    match (action, &saved) {
        ("save" | "delete", Some(post)) if post.is_published => {
            form.refuse("", "This post has been published since the page was loaded. Nothing was changed: update it, or unpublish it first.");
            for (key, value) in values_of(post) {
                form.values.entry(key.to_owned()).or_insert_with(|| value.to_owned());
            }
        }
        ("delete", _) => {
            db.delete_draft_post(at.campaign.id, &key(&at)).await?;
            return Ok(db.commit().await.map(|()| redirect(&at.href("/newsroom?done=removed")))?);
        }
        ("unpublish", Some(post)) => {
            db.save_post(at.campaign.id, &Post { is_published: false, ..post.clone() }).await?;
            return Ok(db.commit().await.map(|()| redirect(&at.href("/newsroom?done=unpublished")))?);
        }
        _ => {}
    }
    let is_published = action == "publish";
    let title = fields::line(&mut form, "title", "The headline", true, MAX_TITLE_CHARS);
    let body = fields::markdown(&mut form, "body", "The text", is_published, MAX_POST_CHARS);
    let kind = PostKind::from_key(form.get("kind")).filter(|kind| kinds(&at).contains(kind));
    if kind.is_none() {
        form.refuse("kind", "Choose a kind of post from the list.");
    }
    let Some(kind) = kind.filter(|_| form.is_valid() && (is_published || action == "save")) else {
        return page(&at, saved.as_ref(), &form, form.is_valid().then(|| markdown::render(&body, &at.href("/rules"))));
    };
    let author = Some((user.id, user.name.clone()));
    let post = match saved {
        Some(saved) => Post { kind, title, body, is_published, ..saved },
        None => Post {
            key: key(&at),
            slug: None,
            kind,
            title,
            summary: String::new(),
            body,
            author,
            week: None,
            is_published,
            at: at.visit.now,
        },
    };
    let post = super::save(&mut db, at.campaign.id, post, at.visit.now).await?;
    db.commit().await?;
    Ok(redirect(&at.href(&match is_published {
        true => format!("{}?done=published", post.path()),
        false => format!("/newsroom/{}?done=unpublished", post.key),
    })))
}
