//! Forms that save a draft or commit orders.

use anyhow::Result;
use axum::{http::StatusCode, response::IntoResponse};
use galaxy_app::frame::forms::FormState;
use galaxy_engine::{
    draft::{self, Edit},
    game::{Commit, Leniency},
    kit::seat::Seat,
};

use super::{
    CampaignTx,
    turn::{Aftermath, page},
};
use crate::{
    accounts::tokens,
    campaigns::CampaignContext,
    limits::DAY,
    store::{
        campaigns::{Campaign, Stage},
        games::Draft,
    },
    web::{Reply, WebError, encoded, redirect},
};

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
    !["", &day_of(campaign)].contains(&ctx.request.field("day"))
}

pub(super) fn freshness(ctx: &CampaignContext, campaign: &Campaign, draft: &Draft) -> Freshness {
    let form = ctx.request.form();
    let overwrites = form.values.get("orders").is_some_and(|text| text.trim_end() != draft.text);
    let has_seen_it =
        ["", &tokens::digest("draft", &draft.text)].contains(&form.get("base")) || form.get("tab") == draft.writer;
    match form.get("revision").parse() == Ok(draft.generation) {
        false if draft.last_commit == fingerprint(ctx) => Freshness::Repeat,
        _ if is_for_another_day(ctx, campaign) => Freshness::DayHasEnded,
        false => Freshness::Stale,
        true if overwrites && !has_seen_it => Freshness::Conflict,
        true => Freshness::Current,
    }
}

fn complaint(ctx: &CampaignContext, key: &str, message: impl Into<String>) -> Aftermath {
    let mut form = ctx.request.form();
    form.refuse(key, message);
    Aftermath { form, ..Aftermath::default() }
}

/// Shows the page as it is now, with the text that came in a form which is out of date.
pub(super) async fn refuse(ctx: &CampaignContext, tx: CampaignTx, freshness: &Freshness) -> Reply {
    tx.commit().await?;
    let message = match freshness {
        Freshness::Conflict => {
            "Your draft was changed in another tab or on another device. Both are below: send yours again to replace the other."
        }
        Freshness::DayHasEnded => {
            "The day ended after this page was loaded, so nothing was saved or applied. This is the new day: check your orders, then send them again."
        }
        _ => {
            "Orders were committed after this page was loaded, in another tab or at the day’s end. \
             Nothing below has been saved or applied: check it against your log, then send it again."
        }
    };
    let unsaved = ctx.request.form().values.get("orders").map(|text| text.trim_end().to_owned());
    page(ctx, Aftermath { unsaved, ..complaint(ctx, "orders", message) }).await
}

pub(super) async fn has_unsent_text(ctx: &CampaignContext, tx: &mut CampaignTx, seat: Seat) -> Result<bool> {
    let (text, draft) = (ctx.request.field("orders").trim_end(), tx.db.draft(ctx.campaign.id, seat).await?);
    Ok(!text.is_empty() && text != draft.text && tokens::digest("draft", text) != ctx.request.field("base"))
}

/// Saves the text that comes with a button which is not the draft's own, unless the page is out of date.
pub(super) async fn save_text(ctx: &CampaignContext, tx: &mut CampaignTx, seat: Seat) -> Result<Result<(), Freshness>> {
    let draft = tx.db.draft(ctx.campaign.id, seat).await?;
    let typed = ctx.request.form().values.get("orders").map(|text| text.trim_end().to_owned());
    let Some(text) = typed.filter(|text| *text != draft.text) else { return Ok(Ok(())) };
    match freshness(ctx, &tx.campaign, &draft) {
        Freshness::Current if draft::check_size(&text).is_ok() => {
            let writer = ctx.request.field("tab").chars().take(64).collect();
            tx.db.save_draft(ctx.campaign.id, seat, &Draft { text, earlier: None, writer, ..draft }).await.map(Ok)
        }
        freshness => Ok(Err(freshness)),
    }
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    if ctx.campaign.game.has_table() {
        return super::table::submit(&ctx).await;
    }
    if !ctx.request.field("advise").is_empty() {
        return super::advice::show(&ctx).await;
    }
    let ((mut tx, seat, entrant), form) = (ctx.begin_as_player().await?, ctx.request.form());
    let draft = tx.db.draft(ctx.campaign.id, seat).await?;
    let text = form.values.get("orders").map_or(draft.text.as_str(), |text| text.trim_end()).to_owned();
    let freshness = freshness(&ctx, &tx.campaign, &draft);
    if form.get("do") == "save" {
        return autosave(&ctx, tx, Draft { text, ..draft }, &freshness).await;
    }
    let view = tx.view(seat)?;
    let edit = match freshness {
        Freshness::Repeat => return Ok(redirect(&ctx.href("/turn?done=repeat"))),
        Freshness::Current => draft::check_size(&text)
            .and_then(|()| view.edit(&text, &form.values))
            .map_err(|refusal| complaint(&ctx, "", refusal.cited())),
        _ => return refuse(&ctx, tx, &freshness).await,
    };
    let Edit { text: edited, commit_lines, step } = match edit {
        Ok(edit) => edit,
        Err(after) => {
            tx.commit().await?;
            return page(&ctx, Aftermath { unsaved: Some(text), ..after }).await;
        }
    };

    let step = step.map(|step| format!("step={step}")).unwrap_or_default();
    let earlier = (edited != text && !form.values.contains_key("undo"))
        .then_some(text)
        .or(draft.earlier.clone().filter(|_| edited == draft.text));
    let draft = Draft { text: edited, earlier, writer: tokens::random(), ..draft };
    tx.db.save_draft(ctx.campaign.id, seat, &draft).await?;
    let Some(mut lines) = commit_lines else {
        tx.commit().await?;
        return Ok(redirect(&ctx.href(&format!("/turn?{step}"))));
    };
    // What follows the answers in a held draft is an earlier day's turn, and runs as such.
    if let answers @ 1.. = view.leading_answers(&draft.text)
        && tx.has_held_turn(seat)
    {
        lines = lines.min(answers);
    }
    let (first, _) = draft::split_after(&draft.text, lines);
    let doubt = if view.preview(&first).is_empty() {
        Some(complaint(&ctx, "orders", "There is no order to commit. Press a button, or type one."))
    } else if view.line_to_confirm(&first).is_some() && entrant.absence.is_some() {
        Some(complaint(&ctx, "orders", "A stand-in cannot take an empire out of the game."))
    } else if view.line_to_confirm(&first).is_some() && form.get("sure") != "yes" {
        let message = "This draft takes you out of the game for good. Confirm that below, or remove the line. It is never committed for you.";
        Some(Aftermath { needs_confirmation: true, ..complaint(&ctx, "orders", message) })
    } else {
        None
    };
    match doubt {
        Some(after) => {
            tx.commit().await?;
            page(&ctx, after).await
        }
        None => commit_draft(&ctx, tx, draft, lines, &step).await,
    }
}

/// The page's script saves as the player works. It wants a status, not a page.
async fn autosave(ctx: &CampaignContext, mut tx: CampaignTx, draft: Draft, freshness: &Freshness) -> Reply {
    let status = match freshness {
        Freshness::Current if draft::check_size(&draft.text).is_err() => StatusCode::PAYLOAD_TOO_LARGE,
        Freshness::Current => {
            let draft = Draft { earlier: None, writer: ctx.request.field("tab").chars().take(64).collect(), ..draft };
            tx.db.save_draft(ctx.campaign.id, ctx.seat()?, &draft).await?;
            StatusCode::NO_CONTENT
        }
        _ => StatusCode::CONFLICT,
    };
    tx.commit().await?;
    Ok(status.into_response())
}

impl CampaignTx {
    /// The orders, their outcomes and the draft's new revision are stored together or not at all.
    /// `kept` gives the draft that is left. Returns the commit, and how many notices it brought its player.
    pub async fn commit_for_player(
        &mut self,
        seat: Seat,
        orders: &str,
        last_commit: String,
        kept: impl FnOnce(&Commit) -> Option<String>,
    ) -> Result<(Commit, i64)> {
        let id = self.campaign.id;
        self.told.remove(&seat);
        self.actor = Some(seat);
        let before = self.view(seat)?.turn_mark();
        let commit = self.play(seat, orders, Leniency::AllOrNothing).await?;
        if !commit.entries.is_empty() {
            let draft = self.db.draft(id, seat).await?;
            let kept = kept(&commit);
            // A trade or a vote leaves the turn, and so the pages that are open on it, as they were.
            let is_aside = kept.is_none() && before.is_some() && before == self.view(seat)?.turn_mark();
            let draft = Draft {
                earlier: draft.earlier.filter(|_| is_aside),
                revision: draft.revision + 1,
                generation: draft.generation + i64::from(!is_aside),
                last_commit: if is_aside { draft.last_commit } else { last_commit },
                text: kept.unwrap_or(draft.text),
                ..draft
            };
            self.db.save_draft(id, seat, &draft).await?;
            self.dismiss_caretaker(seat).await?;
            self.play_bots(false).await?;
            self.run_held_drafts().await?;
            self.raise_revisions(Some(seat)).await?;
        }
        Ok((commit, self.told.get(&seat).copied().unwrap_or(0)))
    }
}

async fn commit_draft(ctx: &CampaignContext, mut tx: CampaignTx, draft: Draft, lines: usize, step: &str) -> Reply {
    let (orders, later) = draft::split_after(&draft.text, lines);
    let kept = |commit: &Commit| {
        Some([commit.rest.as_str(), &later].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
    };
    let seat = ctx.seat()?;
    let (commit, fresh) = tx.commit_for_player(seat, &orders, fingerprint(ctx), kept).await?;
    if fresh > 0 {
        tx.mark_seen(seat).await?;
    }
    tx.commit().await?;
    let Some((line, refusal)) = commit.refusal else {
        return Ok(redirect(&ctx.href(&format!("/turn?fresh={fresh}&{step}#latest"))));
    };

    let lines = draft::lines(&orders);
    let typed = lines.get(line - 1).map_or("", |line| line.trim());
    let outcome = if commit.entries.is_empty() {
        format!("Line {line}, “{typed}”, was refused, so nothing was committed. Your draft is kept.")
    } else {
        let now_line = line - (lines.len() - draft::lines(&commit.rest).len());
        format!(
            "The orders up to the last final one stand. “{typed}” was then refused; it is line {now_line} of what is left in your draft."
        )
    };
    let mut form = FormState::default();
    form.refuse("orders", outcome);
    form.refuse("", refusal.cited());
    page(ctx, Aftermath { form, fresh: (fresh > 0).then_some(fresh), ..Aftermath::default() }).await
}

pub enum Alone {
    /// With the number of notices that it brought.
    Done(i64),
    Repeat,
    Refused(String),
}

/// Commits a button's or a slip's orders by themselves, leaving the draft as it is.
pub async fn commit_alone(ctx: &CampaignContext) -> Result<Alone, WebError> {
    let ((mut tx, seat, _), form) = (ctx.begin_as_player().await?, ctx.request.form());
    let view = ctx.with_drafts(tx.view(seat)?)?;
    let key = tokens::digest("alone", &format!("{} {} {}", ctx.campaign.id, seat.0, fingerprint(ctx)));
    if tx.db.attempts(&key, tx.now).await? > 0 {
        return Ok(Alone::Repeat);
    }
    let is_late = form.values.get("attack").is_some_and(|attack| view.question().as_ref() != Some(attack));
    // An attack outlasts the day, and is named by its own field.
    let is_stale = !form.values.contains_key("attack") && is_for_another_day(ctx, &tx.campaign);
    let is_text_kept = save_text(ctx, &mut tx, seat).await?.is_ok() || !has_unsent_text(ctx, &mut tx, seat).await?;
    let orders = match view.edit("", &form.values) {
        _ if is_late => Err("That attack has been settled already. See what happened below.".to_owned()),
        _ if is_stale || !is_text_kept => {
            Err("Things have changed since this page was loaded. Check them, then send this again.".to_owned())
        }
        Ok(edit) if view.line_to_confirm(&edit.text).is_some() => Err("Give that order on your turn page.".to_owned()),
        Ok(edit) => Ok(edit.text),
        Err(refusal) => Err(refusal.cited()),
    };
    let outcome = match orders {
        Ok(orders) => {
            let (commit, fresh) = tx.commit_for_player(seat, &orders, String::new(), |_| None).await?;
            if !commit.entries.is_empty() {
                tx.db.count_attempt(&key, tx.now, DAY).await?;
            }
            // A trade made on another page does not mean that the turn page's news has been read.
            if fresh > 0 && !ctx.request.path().ends_with("/diplomacy") {
                tx.mark_seen(seat).await?;
            }
            commit.refusal.map_or(Alone::Done(fresh), |(_, refusal)| Alone::Refused(refusal.cited()))
        }
        Err(message) => Alone::Refused(message),
    };
    tx.commit().await?;
    Ok(outcome)
}

/// An answer to an attack, or a standing order.
pub async fn answer(ctx: CampaignContext) -> Reply {
    if !ctx.request.field("advise").is_empty() {
        return super::advice::show(&ctx).await;
    }
    match commit_alone(&ctx).await? {
        Alone::Repeat => Ok(redirect(&ctx.href("/turn?done=repeat"))),
        Alone::Done(fresh) => {
            let step = Some(ctx.request.field("step")).filter(|step| !step.is_empty());
            let step = step.map(|step| format!("&step={}", encoded(step))).unwrap_or_default();
            Ok(redirect(&ctx.href(&format!("/turn?fresh={fresh}{step}"))))
        }
        Alone::Refused(message) => {
            let unsaved = ctx.request.form().values.get("orders").map(|text| text.trim_end().to_owned());
            page(&ctx, Aftermath { unsaved, ..complaint(&ctx, "", message) }).await
        }
    }
}
