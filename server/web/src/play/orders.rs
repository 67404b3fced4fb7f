//! Forms that save a draft or commit orders.

use anyhow::Result;
use axum::{http::StatusCode, response::IntoResponse};
use galaxy_engine::{
    draft::{self, Edit},
    game::Commit,
    kit::{fields::Form, refusal::Refusal},
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    limits::DAY,
    routes::to,
};
use galaxy_site::play::{
    CampaignTx,
    orders::{self, Accepted, Doubt, Position, Submission},
};
use galaxy_store::{
    campaigns::{Campaign, Stage},
    games::Draft,
    tokens,
};

use super::turn::{Aftermath, page};
use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

const MAX_TAB_CHARS: usize = 64;

fn day_of(campaign: &Campaign) -> String {
    if let Stage::Running(day) = campaign.stage { day.date.to_string() } else { String::new() }
}

/// The hidden fields by which a form says which day and draft it was made for, and on which open page.
pub fn stamp(campaign: &Campaign, draft: &Draft) -> Vec<(String, String)> {
    let fields = [
        ("day", day_of(campaign)),
        ("revision", draft.generation.to_string()),
        ("base", tokens::digest("draft", &draft.text)),
        ("tab", tokens::random()),
        ("saved_by", draft.writer.clone()),
    ];
    fields.map(|(name, value)| (name.to_owned(), value)).into()
}

#[derive(PartialEq, Eq)]
pub(super) enum Freshness {
    Current,
    /// It is the latest commit, sent again.
    Repeat,
    /// It was made before the latest commit.
    Stale,
    DayHasEnded,
    /// It would overwrite a draft that its page has never seen.
    Conflict,
}

pub(super) fn fingerprint(ctx: &CampaignContext) -> String {
    let fields = ctx.request.form().values.into_iter().filter(|(key, _)| key != "csrf" && key != "once");
    tokens::digest("commit", &fields.map(|(key, value)| format!("{key}={value}\0")).collect::<String>())
}

fn is_for_another_day(ctx: &CampaignContext, campaign: &Campaign) -> bool {
    !["", &day_of(campaign)].contains(&ctx.request.field(field::DAY))
}

pub(super) fn freshness(ctx: &CampaignContext, campaign: &Campaign, draft: &Draft) -> Freshness {
    let form = ctx.request.form();
    let overwrites = form.value(field::ORDERS).is_some_and(|text| text.trim_end() != draft.text);
    let has_seen_it = ["", &tokens::digest("draft", &draft.text)].contains(&form.get(field::BASE))
        || form.get(field::TAB) == draft.writer;
    match form.get(field::REVISION).parse() == Ok(draft.generation) {
        false if draft.last_commit == fingerprint(ctx) => Freshness::Repeat,
        _ if is_for_another_day(ctx, campaign) => Freshness::DayHasEnded,
        false => Freshness::Stale,
        true if overwrites && !has_seen_it => Freshness::Conflict,
        true => Freshness::Current,
    }
}

fn complaint(ctx: &CampaignContext, key: FieldName, message: impl Into<String>) -> Aftermath {
    let mut form = ctx.request.form();
    form.refuse(key, message);
    Aftermath { form, ..Aftermath::default() }
}

/// Shows the page as it is now, with the text that came in a form which is out of date.
pub(super) async fn refuse(ctx: &CampaignContext, tx: CampaignTx, freshness: &Freshness) -> Reply {
    drop(tx);
    let message = match freshness {
        Freshness::Conflict => {
            "Your draft was changed in another tab or on another device. Both are below: send yours again to replace \
             the other."
        }
        Freshness::DayHasEnded => {
            "The day ended after this page was loaded, so nothing was saved or applied. This is the new day: check \
             your orders, then send them again."
        }
        _ => {
            "Orders were committed after this page was loaded, in another tab or at the day’s end. Nothing below has \
             been saved or applied: check it against your log, then send it again."
        }
    };
    page(ctx, Aftermath { unsaved: typed_draft(ctx), ..complaint(ctx, field::ORDERS, message) }).await
}

/// The text of the orders box, if the form has one.
fn typed_draft(ctx: &CampaignContext) -> Option<String> {
    ctx.request.form().value(field::ORDERS).map(|text| text.trim_end().to_owned())
}

pub(super) fn has_unsent_text(ctx: &CampaignContext, draft: &Draft) -> bool {
    let is_new = |text: &String| *text != draft.text && tokens::digest("draft", text) != ctx.request.field(field::BASE);
    typed_draft(ctx).is_some_and(|text| !text.is_empty() && is_new(&text))
}

/// The draft with the text that came in the form, as its open page saves it.
fn as_typed(ctx: &CampaignContext, draft: &Draft, text: String) -> Draft {
    Draft {
        text,
        earlier: None,
        writer: ctx.request.field(field::TAB).chars().take(MAX_TAB_CHARS).collect(),
        ..draft.clone()
    }
}

/// Saves the text that comes with a button which is not the draft's own. Otherwise returns why it could not.
pub(super) async fn save_text(
    ctx: &CampaignContext,
    tx: &mut CampaignTx,
    draft: &mut Draft,
) -> Result<Option<Freshness>, WebError> {
    let Some(text) = typed_draft(ctx).filter(|text| *text != draft.text) else { return Ok(None) };
    match freshness(ctx, &tx.campaign, draft) {
        Freshness::Current if draft::check_size(&text).is_ok() => {
            *draft = as_typed(ctx, draft, text);
            tx.db.save_draft(ctx.campaign.id, ctx.seat()?, draft).await?;
            Ok(None)
        }
        freshness => Ok(Some(freshness)),
    }
}

/// What a button does to a draft: the orders to commit now, if any, and the edit with the lines that are left.
fn press(position: &Position, text: &str, form: &Form) -> (String, Result<(Edit, String), Refusal>) {
    let edit = match draft::check_size(text).and_then(|()| position.view.edit(text, form)) {
        Ok(edit) => edit,
        Err(refusal) => return (String::new(), Err(refusal)),
    };
    let mut lines = edit.commit_lines.unwrap_or(0);
    // What follows the answers in a held draft is an earlier day's turn, and runs as such.
    if position.has_held_turn
        && let answers @ 1.. = position.view.leading_answers(&edit.text)
    {
        lines = lines.min(answers);
    }
    let (orders, later) = draft::split_after(&edit.text, lines);
    (orders, Ok((edit, later)))
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    if ctx.campaign.game.has_phases() {
        return crate::play::phases::submit(&ctx).await;
    }
    if ctx.campaign.game.has_table() {
        return crate::play::table::submit(&ctx).await;
    }
    if !ctx.request.field(field::ADVISE).is_empty() {
        return crate::play::advice::show(&ctx).await;
    }
    if ctx.request.action() == Action::Save {
        return autosave(&ctx).await;
    }
    let (player, form) = (ctx.player()?, ctx.request.form());
    let text = match typed_draft(&ctx) {
        Some(text) => text,
        None => ctx.request.db().await?.draft(ctx.campaign.id, player.seat()).await?.text,
    };
    let (sent, values) = (text.clone(), form.values.clone());
    let write = move |position: &Position| press(position, &sent, &values);
    let (mut submission, pressed) = orders::submit(&ctx.request.site, player, write).await?;
    let saved = submission.draft.clone();
    match freshness(&ctx, &submission.tx.campaign, &saved) {
        Freshness::Repeat => return ctx.repeated(submission.tx, to::TURN).await,
        Freshness::Current if typed_draft(&ctx).is_some() || text == saved.text => {}
        freshness => return refuse(&ctx, submission.tx, &freshness).await,
    }
    let (Edit { text: edited, commit_lines, step }, later) = match pressed {
        Ok(pressed) => pressed,
        Err(refusal) => {
            drop(submission);
            return page(
                &ctx,
                Aftermath { unsaved: Some(text), ..complaint(&ctx, field::WHOLE_FORM, refusal.cited()) },
            )
            .await;
        }
    };
    let earlier = (edited != text && !form.has(field::UNDO))
        .then_some(text)
        .or(saved.earlier.clone().filter(|_| edited == saved.text));
    submission.save_draft(Draft { text: edited, earlier, writer: tokens::random(), ..saved }).await?;
    if commit_lines.is_none() {
        submission.tx.commit().await?;
        return Ok(ctx.redirect(to::TURN.link().query_if("step", step)));
    }
    let after = match submission.doubt(form.get(field::SURE) == "yes") {
        _ if !submission.has_orders() => {
            complaint(&ctx, field::ORDERS, "There is no order to commit. Press a button, or type one.")
        }
        Some(Doubt::StandIn) => complaint(&ctx, field::ORDERS, "A stand-in cannot take an empire out of the game."),
        Some(Doubt::Unconfirmed) => {
            let message = "This draft takes you out of the game for good. Confirm that below, or remove the line. It \
                           is never committed for you.";
            Aftermath { needs_confirmation: true, ..complaint(&ctx, field::ORDERS, message) }
        }
        None => return commit_draft(&ctx, submission, &later, step.as_deref()).await,
    };
    submission.tx.commit().await?;
    page(&ctx, after).await
}

/// The page's script saves as the player works. It wants a status, not a page.
async fn autosave(ctx: &CampaignContext) -> Reply {
    let player = ctx.player()?;
    let mut tx = orders::begin_as(&ctx.request.site, player).await?;
    let draft = tx.db.draft(ctx.campaign.id, player.seat()).await?;
    let text = typed_draft(ctx).unwrap_or_else(|| draft.text.clone());
    if freshness(ctx, &tx.campaign, &draft) != Freshness::Current {
        return Ok(StatusCode::CONFLICT.into_response());
    }
    if draft::check_size(&text).is_err() {
        return Ok(StatusCode::PAYLOAD_TOO_LARGE.into_response());
    }
    tx.db.save_draft(ctx.campaign.id, player.seat(), &as_typed(ctx, &draft, text)).await?;
    tx.commit().await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// `later` is the part of the draft that is not being committed.
async fn commit_draft(ctx: &CampaignContext, submission: Submission, later: &str, step: Option<&str>) -> Reply {
    let kept = |commit: &Commit| {
        Some([commit.rest.as_str(), later].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
    };
    let orders = submission.orders.clone();
    let mut accepted = submission.accept(fingerprint(ctx), kept).await?;
    accepted.settle().await?;
    let fresh = accepted.news();
    if fresh > 0 {
        accepted.mark_seen().await?;
    }
    let Accepted { tx, commit, .. } = accepted;
    tx.commit().await?;
    let Some((line, refusal)) = commit.refusal else {
        return Ok(ctx.redirect(to::TURN.query("fresh", fresh).query_if("step", step).anchor("latest")));
    };

    let lines = draft::lines(&orders);
    let typed = lines.get(line - 1).map_or("", |line| line.trim());
    let outcome = if commit.entries.is_empty() {
        format!("Line {line}, “{typed}”, was refused, so nothing was committed. Your draft is kept.")
    } else {
        let now_line = line - (lines.len() - draft::lines(&commit.rest).len());
        format!(
            "The orders up to the last final one stand. “{typed}” was then refused; it is line {now_line} of what is \
             left in your draft."
        )
    };
    let mut form = FormState::default();
    form.refuse(field::ORDERS, outcome);
    form.refuse(field::WHOLE_FORM, refusal.cited());
    page(ctx, Aftermath { form, fresh: (fresh > 0).then_some(fresh), ..Aftermath::default() }).await
}

pub enum Alone {
    /// With the number of notices that it brought.
    Done(i64),
    Repeat,
    Refused(String),
}

/// Commits a button's or a slip's orders by themselves, leaving the draft as it is.
/// `shows_news` if the page that follows shows all that has happened since the player's last commit.
pub async fn commit_alone(ctx: &CampaignContext, shows_news: bool) -> Result<Alone, WebError> {
    let (player, form) = (ctx.with_drafts(ctx.player()?)?, ctx.request.form());
    let values = form.values.clone();
    let write = move |position: &Position| match position.view.edit("", &values) {
        Ok(edit) => (edit.text, None),
        Err(refusal) => (String::new(), Some(refusal)),
    };
    let (mut submission, refusal) = orders::submit(&ctx.request.site, player, write).await?;
    let (tx, draft) = (&mut submission.tx, &mut submission.draft);
    let key = tokens::digest("alone", &format!("{} {} {}", ctx.campaign.id, player.seat().0, fingerprint(ctx)));
    if tx.db.attempts(&key, tx.now).await? > 0 {
        submission.tx.commit().await?;
        return Ok(Alone::Repeat);
    }
    // An attack outlasts the day, and is named by its own field.
    let attack = form.value(field::ATTACK);
    let is_stale = attack.is_none() && is_for_another_day(ctx, &tx.campaign);
    let is_text_lost = save_text(ctx, tx, draft).await?.is_some() && has_unsent_text(ctx, draft);
    let objection = if attack.is_some_and(|attack| submission.view.question().as_ref() != Some(attack)) {
        Some("That attack has been settled already. See what happened below.".to_owned())
    } else if is_stale || is_text_lost {
        Some("Things have changed since this page was loaded. Check them, then send this again.".to_owned())
    } else if submission.line_to_confirm.is_some() {
        Some("Give that order on your turn page.".to_owned())
    } else {
        refusal.map(|refusal| refusal.cited())
    };
    if let Some(objection) = objection {
        submission.tx.commit().await?;
        return Ok(Alone::Refused(objection));
    }
    let mut accepted = submission.accept(String::new(), |_| None).await?;
    if !accepted.commit.entries.is_empty() {
        accepted.tx.db.count_attempt(&key, accepted.tx.now, DAY).await?;
    }
    accepted.settle().await?;
    let fresh = accepted.news();
    if fresh > 0 && shows_news {
        accepted.mark_seen().await?;
    }
    accepted.tx.commit().await?;
    Ok(accepted.commit.refusal.map_or(Alone::Done(fresh), |(_, refusal)| Alone::Refused(refusal.cited())))
}

/// An answer to an attack, or a standing order.
pub async fn answer(ctx: CampaignContext) -> Reply {
    if !ctx.request.field(field::ADVISE).is_empty() {
        return crate::play::advice::show(&ctx).await;
    }
    match commit_alone(&ctx, true).await? {
        Alone::Repeat => Ok(ctx.redirect(to::TURN.done(Done::Repeat))),
        Alone::Done(fresh) => {
            let step = Some(ctx.request.field(field::STEP)).filter(|step| !step.is_empty());
            Ok(ctx.redirect(to::TURN.query("fresh", fresh).query_if("step", step)))
        }
        Alone::Refused(message) => {
            page(&ctx, Aftermath { unsaved: typed_draft(&ctx), ..complaint(&ctx, field::WHOLE_FORM, message) }).await
        }
    }
}
