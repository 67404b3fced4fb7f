//! What any reader of a campaign may see.

use anyhow::Result;
use axum::http::StatusCode;
use galaxy_app::{campaigns::Standing, news::post::for_feed};
use galaxy_model::{
    blog::{PostKind, PostState, tag_key},
    campaigns::DatedNotice,
    limits::{MAX_API_PAGE, MAX_SEARCH_CHARS},
    routes::to,
    rulebooks::Rulebook,
};
use galaxy_site::{blog::reports::report_in, markup::words::Query, rulebooks::book};
use galaxy_store::{
    Window, campaigns,
    people::Entrant,
    posts::{self, Shelf},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::{Answer, json, time};
use crate::{
    blog::{embeds, reading::find},
    context::{CampaignContext, standing},
    http::{Problem, RequestContext, WebError},
};

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Paged {
    /// Counted from 1.
    #[param(required = false, minimum = 1, maximum = 1_000_000)]
    page: i64,
    #[param(required = false, minimum = 1, maximum = 100, default = 20)]
    per_page: i64,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Null on the last page.
    pub next_page: Option<i64>,
}

fn bad_query(detail: String) -> WebError {
    Problem::new(StatusCode::BAD_REQUEST, "unreadable", detail).into()
}

impl Paged {
    pub fn of(request: &RequestContext) -> Result<Self, WebError> {
        let number = |name, default, most| match request.query(name).map(str::parse::<i64>) {
            None => Ok(default),
            Some(Ok(number)) if (1..=most).contains(&number) => Ok(number),
            Some(_) => Err(bad_query(format!("{name} must be a whole number from 1 to {most}."))),
        };
        Ok(Self { page: number("page", 1, 1_000_000)?, per_page: number("per_page", 20, MAX_API_PAGE)? })
    }

    /// One row more than fits, to learn whether there is a next page.
    pub fn window(&self) -> Window {
        Window { limit: self.per_page + 1, offset: (self.page - 1) * self.per_page }
    }

    pub fn answer<T: Serialize>(&self, mut items: Vec<T>) -> Answer {
        let next_page = (items.len() as i64 > self.per_page).then_some(self.page + 1);
        items.truncate(self.per_page as usize);
        json(&Page { items, next_page })
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Me {
    pub name: String,
    /// Beyond reading: `view`, `play`, `post`.
    pub scopes: Vec<String>,
    /// The slugs of the running campaigns in which this token reaches an empire.
    pub playing: Vec<String>,
}

/// The token's account
#[utoipa::path(get, path = "/api/v1/me", operation_id = "get_me", tag = "account", security(("token" = [])),
    responses((status = 200, description = "The account", body = Me), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn me(request: RequestContext) -> Answer {
    let (user, grant) = (request.user()?, request.grant.as_ref().ok_or(WebError::MustSignIn)?);
    let mut db = request.db().await?;
    let mut playing = Vec::new();
    for campaign in db.campaigns_of(user.id).await? {
        let has_seat =
            db.entrants(campaign.id).await?.iter().any(|entrant| entrant.user_id == user.id && entrant.seat.is_some());
        if has_seat
            && matches!(campaign.stage, campaigns::Stage::Running(_))
            && grant.campaign.is_none_or(|only| only == campaign.id)
        {
            playing.push(campaign.slug);
        }
    }
    json(&Me {
        name: user.name.clone(),
        scopes: grant.scopes.iter().map(|scope| scope.key().to_owned()).collect(),
        playing,
    })
}

#[derive(Serialize, ToSchema)]
struct Campaign {
    slug: String,
    title: String,
    tagline: String,
    ruleset: String,
    edition: String,
    is_public: bool,
    /// `lobby`, `unrefereed`, `starting`, `running`, `paused` or `finished`.
    stage: String,
    /// The day in play, such as 2027-01-07.
    day: Option<String>,
    day_ends_at: Option<String>,
    /// By seat.
    empires: Vec<Empire>,
    /// Null until the game is over; empty in a draw.
    winners: Option<Vec<String>>,
}

#[derive(Serialize, ToSchema)]
struct Empire {
    name: String,
    player: String,
    /// A bot plays it, or minds it.
    is_bot: bool,
    is_out: bool,
}

fn described(campaign: &campaigns::Campaign, entrants: &[Entrant]) -> Result<Campaign> {
    let (stage, day, winners) = match standing(campaign, entrants)? {
        Standing::Practice { today } => ("running", Some(today.to_string()), None),
        Standing::Lobby => ("lobby", None, None),
        Standing::Unrefereed => ("unrefereed", None, None),
        Standing::Starting { .. } => ("starting", None, None),
        Standing::Running { today, is_paused, .. } => {
            (if is_paused { "paused" } else { "running" }, Some(today.to_string()), None)
        }
        Standing::Finished { winners } => ("finished", None, Some(winners)),
    };
    let empire = |entrant: &Entrant| Empire {
        name: entrant.name().to_owned(),
        player: entrant.played_by(),
        is_bot: entrant.bot.is_some(),
        is_out: entrant.is_out,
    };
    Ok(Campaign {
        slug: campaign.slug.clone(),
        title: campaign.title.clone(),
        tagline: campaign.tagline.clone(),
        ruleset: campaign.game.id.clone(),
        edition: campaign.rules_in_force().0.to_owned(),
        is_public: campaign.is_public,
        stage: stage.to_owned(),
        day,
        day_ends_at: campaign.day_ends_at().map(time),
        empires: entrants.iter().filter(|entrant| entrant.is_accepted).map(empire).collect(),
        winners,
    })
}

/// The campaigns that you may read, newest first
#[utoipa::path(get, path = "/api/v1/campaigns", operation_id = "list_campaigns", tag = "campaigns", params(Paged), security((), ("token" = [])),
    responses((status = 200, description = "A page of them", body = Page<Campaign>), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn campaigns(request: RequestContext) -> Answer {
    let (paged, only) = (Paged::of(&request)?, request.grant.as_ref().and_then(|grant| grant.campaign));
    let mut db = request.db().await?;
    let all = db.campaigns_for(request.user().ok().map(|user| user.id)).await?;
    let readable = all.iter().filter(|campaign| only.is_none_or(|only| only == campaign.id));
    let mut items = Vec::new();
    for campaign in readable.skip(paged.window().offset as usize).take(paged.window().limit as usize) {
        items.push(described(campaign, &db.entrants(campaign.id).await?)?);
    }
    paged.answer(items)
}

/// A campaign and its roster
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}", operation_id = "get_campaign", tag = "campaigns", params(("slug" = String, Path)), security((), ("token" = [])),
    responses((status = 200, description = "The campaign", body = Campaign), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn campaign(ctx: CampaignContext) -> Answer {
    json(&described(&ctx.campaign, &ctx.entrants)?)
}

#[derive(Serialize, ToSchema)]
pub(super) struct Post {
    /// Null for a report, and until it is published.
    slug: Option<String>,
    /// `story`, `announcement`, `guide`, `report`, `answers`, `dispatch` or `page`.
    kind: String,
    /// `published`; for a post of your own also `draft`, `scheduled` or `queued`.
    state: String,
    title: String,
    summary: String,
    /// As readers see it.
    author: Option<String>,
    tags: Vec<String>,
    /// A report's.
    week: Option<i64>,
    published_at: Option<String>,
    /// Its page; or its editor, until it is published.
    url: String,
    /// Only when one post is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
}

pub(super) fn summarized(ctx: &CampaignContext, post: &posts::Post) -> Post {
    let state = match post.state {
        PostState::Published => "published",
        PostState::Draft => "draft",
        PostState::Scheduled(_) => "scheduled",
        PostState::Queued => "queued",
    };
    Post {
        slug: post.slug.clone(),
        kind: post.kind.key().to_owned(),
        state: state.to_owned(),
        title: post.title.clone(),
        summary: post.summary.clone(),
        author: post.shown_author().map(str::to_owned),
        tags: post.tags.clone(),
        week: post.week,
        published_at: post.is_published().then(|| time(post.at)),
        url: ctx.url(&if post.is_published() { post.path() } else { crate::blog::newsroom::editor_path(post) }),
        html: None,
    }
}

/// Published posts, newest first; or the best matches of a search
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/posts", operation_id = "list_posts", tag = "blog", security((), ("token" = [])),
    params(("slug" = String, Path), Paged, ("kind" = Option<String>, Query), ("tag" = Option<String>, Query), ("q" = Option<String>, Query, description = "Words to search for. It cannot be combined with kind or tag.")),
    responses((status = 200, description = "A page of them", body = Page<Post>), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn posts(ctx: CampaignContext) -> Answer {
    let (paged, id) = (Paged::of(&ctx.request)?, ctx.campaign.id);
    let kind = ctx.request.query("kind").map(|kind| {
        PostKind::from_key(kind)
            .ok_or_else(|| bad_query(format!("kind must be one of {}.", PostKind::ALL.map(PostKind::key).join(", "))))
    });
    let shelf = Shelf { kind: kind.transpose()?, tag: ctx.request.query("tag").map(tag_key), ..Shelf::default() };
    let mut db = ctx.request.db().await?;
    let posts = match ctx.request.query("q") {
        Some(words) if words.chars().count() > MAX_SEARCH_CHARS || shelf.kind.is_some() || shelf.tag.is_some() => {
            return Err(bad_query(format!(
                "q can have at most {MAX_SEARCH_CHARS} characters, and cannot be combined with kind or tag."
            )));
        }
        Some(words) => db.search_posts(id, &Query::parse(words).0, paged.window()).await?,
        None => db.shelf(id, &shelf, paged.window()).await?,
    };
    paged.answer(posts.iter().map(|post| summarized(&ctx, post)).collect())
}

/// A published post, with its text as HTML
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/posts/{post}", operation_id = "get_post", tag = "blog", security((), ("token" = [])),
    params(("slug" = String, Path), ("post" = String, Path, description = "The post's slug")),
    responses((status = 200, description = "The post", body = Post), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn post(ctx: CampaignContext) -> Answer {
    let post = find(&ctx).await?;
    let blocks = embeds::render(&ctx, &mut ctx.request.db().await?, &post, &ctx.request.origin).await?.blocks;
    let html = ctx.fragment(|| for_feed(blocks, &ctx.url(post.path()), post.filed_at.is_some()));
    json(&Post { html: Some(html), ..summarized(&ctx, &post) })
}

/// Something that happened.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Notice {
    pub at: String,
    /// The campaign's day.
    pub day: String,
    /// `order`, `war`, `spies`, `trade`, `loss` or `campaign`.
    pub topic: String,
    pub text: String,
    /// A battle's page, with the working.
    pub battle_url: Option<String>,
}

pub(super) fn notice(ctx: &CampaignContext, dated: DatedNotice) -> Notice {
    Notice {
        at: time(dated.at),
        day: dated.day.to_string(),
        topic: serde_json::to_value(dated.notice.topic)
            .ok()
            .and_then(|topic| Some(topic.as_str()?.to_owned()))
            .unwrap_or_default(),
        text: dated.notice.text,
        battle_url: dated.battle_key.map(|key| ctx.url(to::BATTLE.with(&key))),
    }
}

/// What everyone knows, newest first
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/wire", operation_id = "list_wire", tag = "blog", params(("slug" = String, Path), Paged), security((), ("token" = [])),
    responses((status = 200, description = "A page of it", body = Page<Notice>), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn wire(ctx: CampaignContext) -> Answer {
    let paged = Paged::of(&ctx.request)?;
    let notices = ctx.request.db().await?.public_notices(ctx.campaign.id, paged.window()).await?;
    paged.answer(notices.into_iter().map(|dated| notice(&ctx, dated)).collect())
}

#[derive(Serialize, ToSchema)]
struct Report {
    week: u32,
    /// The day that it closes.
    day: String,
    summary: String,
    url: String,
    /// The ruleset's own figures, as `galaxy play --json` gives them.
    #[schema(value_type = Object)]
    figures: Value,
}

fn reported(ctx: &CampaignContext, post: &posts::Post) -> Result<Report> {
    let report = report_in(&ctx.request.site.store.catalog, post)?;
    Ok(Report {
        week: report.week(),
        day: report.date().to_string(),
        summary: report.summary(),
        url: ctx.url(post.path()),
        figures: report.figures()?,
    })
}

/// Status reports, newest first
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/reports", operation_id = "list_reports", tag = "reports", params(("slug" = String, Path), Paged), security((), ("token" = [])),
    responses((status = 200, description = "A page of them", body = Page<Report>), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn reports(ctx: CampaignContext) -> Answer {
    let paged = Paged::of(&ctx.request)?;
    let posts = ctx.request.db().await?.reports(ctx.campaign.id, paged.window()).await?;
    paged.answer(posts.iter().map(|post| reported(&ctx, post)).collect::<Result<_>>()?)
}

/// One week's status report
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/reports/{week}", operation_id = "get_report", tag = "reports", params(("slug" = String, Path), ("week" = u32, Path)), security((), ("token" = [])),
    responses((status = 200, description = "The report", body = Report), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn report(ctx: CampaignContext) -> Answer {
    json(&reported(&ctx, &find(&ctx).await?)?)
}

#[derive(Serialize, ToSchema)]
struct Rules {
    edition: String,
    title: String,
    sections: Vec<Section>,
    /// The house rules, and the numbers that are not standard.
    settings: Vec<Setting>,
}

#[derive(Serialize, ToSchema)]
struct Section {
    /// A rule's id, such as G2-4.5, or a heading's anchor.
    anchor: String,
    title: String,
    is_rule: bool,
    text: String,
}

#[derive(Serialize, ToSchema)]
struct Setting {
    key: String,
    label: String,
    value: String,
}

fn rulebook(book: &Rulebook) -> Answer {
    let sections = book.sections.iter().map(|each| Section {
        anchor: each.anchor.clone(),
        title: each.title.clone(),
        is_rule: each.is_rule,
        text: each.text.clone(),
    });
    let settings = book.settings.iter().map(|each| Setting {
        key: each.key.clone(),
        label: each.label.clone(),
        value: each.value.clone(),
    });
    json(&Rules {
        edition: book.id.clone(),
        title: book.title.clone(),
        sections: sections.collect(),
        settings: settings.collect(),
    })
}

/// The rules that hold in a campaign today
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/rules", operation_id = "get_rules", tag = "rules", params(("slug" = String, Path)), security((), ("token" = [])),
    responses((status = 200, description = "The rulebook", body = Rules), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn rules(ctx: CampaignContext) -> Answer {
    rulebook(&*ctx.book(&mut ctx.request.db().await?).await?)
}

/// A ruleset, or a published edition
#[utoipa::path(get, path = "/api/v1/rulesets/{id}", operation_id = "get_ruleset", tag = "rules", params(("id" = String, Path, example = "galaxy-ii")), security((), ("token" = [])),
    responses((status = 200, description = "The rulebook", body = Rules), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn game(request: RequestContext) -> Answer {
    let mut db = request.db().await?;
    let slug =
        crate::rules::library::visible(&request, &mut db, request.param("id")).await?.slug.ok_or(WebError::NotFound)?;
    rulebook(&*book::published(&request.site.books, &mut db, &slug, None).await?)
}
