//! The caller's own empire: its view, and its orders.

use axum::http::{HeaderMap, StatusCode};
use galaxy_engine::{
    draft::{self, PreviewLine, Verdict},
    kit::refusal::{Cause, Refusal},
};
use galaxy_model::{accounts::Scope, limits::MAX_API_PAGE};
use galaxy_site::{
    error::refusal_in,
    play::{
        self,
        orders::{Accepted, Doubt},
    },
    text::tidy,
};
use galaxy_store::Window;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{
    Answer, body, json,
    reading::{Notice, Page, Paged, notice},
    repeats::Once,
    require, time,
};
use crate::{
    context::CampaignContext,
    http::{Problem, WebError, problem::Refused},
};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct View {
    pub empire: String,
    /// Null unless the game is running.
    pub day_ends_at: Option<String>,
    pub has_turn_to_take: bool,
    /// When an attack must be answered by; until it is, most other orders are refused. At a table: when your move is
    /// due. In a group's own game: when your orders close.
    pub answer_by: Option<String>,
    /// Raised by every commit, here or on the site, and whenever your day or what you are asked changes.
    pub revision: i64,
    /// What is saved on the turn page. It runs at the day's end unless the turn has been ended.
    pub draft: String,
    /// What has happened since your last commit, oldest first; at most the latest 100.
    pub news: Vec<Notice>,
    /// All of `state`, as lines of text.
    pub summary: Vec<String>,
    /// The ruleset's own. For Galaxy II: `position`, as `galaxy play --json` gives it, and `attacks`, `offers`,
    /// `sightings` and `known`. For a tabletop game: `table`, `cards`, `waiting`, the legal `moves`, and the
    /// `default` order. For a group's own game: `design`, `turn`, `players`, `records`, `orders`, `standing_orders`,
    /// `shown_orders`, `is_ready`, `results` and `fault`.
    #[schema(value_type = Object)]
    pub state: Value,
}

/// Your empire, and all that it knows
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/view", operation_id = "get_view", tag = "play", params(("slug" = String, Path)), security(("token" = ["view"])),
    responses((status = 200, description = "Your view", body = View), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn view(ctx: CampaignContext) -> Answer {
    require(&ctx.request, Scope::View)?;
    let seat = ctx.seat()?;
    let mut db = ctx.request.site.store.snapshot().await?;
    let (view, status) = ctx.view(&mut db).await?;
    let draft = db.draft(ctx.campaign.id, seat).await?;
    let news = db.seat_notices(&ctx.campaign, seat, draft.seen_notice, Window::first(MAX_API_PAGE)).await?;
    let phase = if ctx.campaign.game.has_phases() { ctx.public_game(&mut db).await?.phase() } else { None };
    let closes_at =
        ctx.closes_at(&mut db, phase.and_then(|phase| phase.closes).filter(|_| status.question.is_some())).await?;
    json(&View {
        news: news.into_iter().rev().map(|dated| notice(&ctx, dated)).collect(),
        empire: status.name.to_string(),
        day_ends_at: ctx.campaign.day_ends_at().map(time),
        has_turn_to_take: status.has_turn_to_take,
        answer_by: view.deadline().or(closes_at).map(time),
        revision: draft.revision,
        draft: draft.text,
        summary: view.in_words(),
        state: view.for_programs(),
    })
}

/// What your empire has been told, newest first
#[utoipa::path(get, path = "/api/v1/campaigns/{slug}/log", operation_id = "list_log", tag = "play", params(("slug" = String, Path), Paged), security(("token" = ["view"])),
    responses((status = 200, description = "A page of it", body = Page<Notice>), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn log(ctx: CampaignContext) -> Answer {
    require(&ctx.request, Scope::View)?;
    let (seat, paged) = (ctx.seat()?, Paged::of(&ctx.request)?);
    let notices = ctx.request.db().await?.seat_notices(&ctx.campaign, seat, 0, paged.window()).await?;
    paged.answer(notices.into_iter().map(|dated| notice(&ctx, dated)).collect())
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    /// One order to a line.
    #[schema(example = "grow Axis\nend")]
    pub orders: String,
    /// If given, a commit is refused unless this is still the view's revision.
    pub revision: Option<i64>,
    /// Needed to commit an order that takes you out of the game.
    pub confirm: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Checked {
    /// No line is refused.
    pub is_legal: bool,
    pub lines: Vec<Line>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Line {
    pub line: usize,
    pub order: String,
    /// `legal`, `refused`, or `unsure`: an earlier line's roll or battle will decide.
    pub verdict: String,
    /// What it would do, or why not.
    pub message: String,
    pub rule: Option<String>,
    /// It rolls dice, reveals something or touches another empire.
    pub is_final: bool,
}

fn line(PreviewLine { number, text, verdict }: PreviewLine) -> Line {
    let (verdict, rule, is_final, message) = match verdict {
        Verdict::Legal(forecast) => ("legal", None, forecast.is_final, forecast.summary),
        Verdict::Refused(refusal) => ("refused", refusal.rule().map(str::to_owned), false, refusal.message),
        Verdict::Unsure(refusal) => ("unsure", refusal.rule().map(str::to_owned), false, refusal.message),
    };
    Line { line: number, order: text, verdict: verdict.to_owned(), message, rule, is_final }
}

fn refused(refusal: Refused) -> WebError {
    let detail = format!("Line {} was refused, and nothing was committed. {}", refusal.line, refusal.message);
    Problem { refusal: Some(refusal), ..Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", detail) }.into()
}

fn orders(ctx: &CampaignContext) -> Result<Orders, WebError> {
    let sent: Orders = body(&ctx.request)?;
    draft::check_size(&sent.orders)
        .map_err(|refusal| Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", refusal.message))?;
    Ok(Orders { orders: tidy(&sent.orders), ..sent })
}

/// Check orders, and change nothing
#[utoipa::path(post, path = "/api/v1/campaigns/{slug}/orders/check", operation_id = "check_orders", tag = "play", params(("slug" = String, Path)), request_body = Orders, security(("token" = ["view"])),
    responses((status = 200, description = "A verdict on each line", body = Checked), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn check(ctx: CampaignContext) -> Answer {
    require(&ctx.request, Scope::View)?;
    let (view, _) = ctx.view(&mut ctx.request.db().await?).await?;
    let sent = orders(&ctx)?;
    let checked = tokio::task::spawn_blocking(move || view.preview(&sent.orders));
    let lines: Vec<Line> = checked.await.map_err(anyhow::Error::from)?.into_iter().map(line).collect();
    json(&Checked { is_legal: lines.iter().all(|line| line.verdict != "refused"), lines })
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Committed {
    /// The orders that were carried out.
    pub committed: Vec<String>,
    /// What came of them, oldest first.
    pub notices: Vec<Notice>,
    /// A line that a roll or battle earlier in this commit made illegal. It and the rest were not carried out.
    pub refusal: Option<Refused>,
    pub revision: i64,
    /// What is still saved on the turn page. It will run at the end of a day whose turn you have not ended.
    #[serde(default)]
    pub draft: String,
}

/// Commit orders
///
/// If any line is sure to be refused, none is carried out. The draft on the turn page is left as it is.
#[utoipa::path(post, path = "/api/v1/campaigns/{slug}/orders", operation_id = "commit_orders", tag = "play", request_body = Orders, security(("token" = ["play"])),
    params(("slug" = String, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "Sent again with this key, the request changes nothing and gets its first answer.")),
    responses((status = 200, description = "What was carried out", body = Committed), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn commit(ctx: CampaignContext, headers: HeaderMap) -> Answer {
    require(&ctx.request, Scope::Play)?;
    let player = ctx.player()?;
    let (sent, once) = (orders(&ctx)?, Once::new(&ctx, &headers, StatusCode::OK)?);
    let text = sent.orders.clone();
    let (mut submission, ()) = play::orders::submit(&ctx.request.site, player, move |_| (text.clone(), ())).await?;
    if let Some(earlier) = once.earlier_answer(&mut submission.tx.db).await? {
        return Ok(earlier);
    }
    let revision = submission.draft.revision;
    if sent.revision.is_some_and(|expected| expected != revision) {
        let detail = format!("The game has moved on since: the revision is now {revision}.");
        return Err(Problem::new(StatusCode::CONFLICT, "stale", detail).into());
    }
    if let Some((line, doubt)) = submission.line_to_confirm.zip(submission.doubt(sent.confirm == Some(true))) {
        let message = match doubt {
            Doubt::StandIn => "A stand-in cannot take an empire out of the game.",
            Doubt::Unconfirmed => "That takes you out of the game for good, so it must be confirmed.",
        };
        return Err(refused(Refused { line, rule: None, message: message.to_owned() }));
    }
    if let Some(excess) = refusal_in(submission.count_move().await)? {
        return Err(refused(Refused::of(1, &excess)));
    }
    let mut accepted = submission.accept(String::new(), |_| None).await?;
    if accepted.commit.entries.is_empty() {
        let nothing = (1, Refusal::unreadable("There is no order to commit."));
        let (line, refusal) = accepted.commit.refusal.unwrap_or(nothing);
        // That has stopped the clock.
        if matches!(refusal.cause, Cause::Script(_)) {
            accepted.tx.commit().await?;
        }
        return Err(refused(Refused::of(line, &refusal)));
    }
    let mut response = answer(&ctx, &mut accepted, &once).await?;
    if accepted.settle().await? {
        accepted.draft = accepted.tx.db.draft(ctx.campaign.id, player.seat()).await?;
        response = answer(&ctx, &mut accepted, &once).await?;
    }
    accepted.tx.commit().await?;
    Ok(response)
}

/// With all that the orders have brought so far. It is stored for a repeat of the request.
async fn answer(ctx: &CampaignContext, accepted: &mut Accepted, once: &Once<'_>) -> Answer {
    let news = Window::first(accepted.news());
    let notices = accepted.tx.db.seat_notices(&ctx.campaign, ctx.seat()?, 0, news).await?;
    let answer = Committed {
        committed: accepted.commit.entries.iter().map(|entry| entry.input.clone()).collect(),
        notices: notices.into_iter().rev().map(|dated| notice(ctx, dated)).collect(),
        refusal: accepted.commit.refusal.as_ref().map(|(line, refusal)| Refused::of(*line, refusal)),
        revision: accepted.draft.revision,
        draft: accepted.draft.text.clone(),
    };
    accepted.mark_seen().await?;
    Ok(once.answer(&mut accepted.tx.db, &answer).await?)
}
