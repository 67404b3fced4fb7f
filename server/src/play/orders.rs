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
    Sitting,
    quarters::empire,
    turn::{Aftermath, page},
};
use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    store::games::Draft,
    web::{Reply, WebError, redirect},
};

/// The hidden fields by which a form says which draft it was made from, and on which open page.
pub fn stamp(draft: &Draft) -> Vec<(String, String)> {
    let fields = [
        ("revision", draft.revision.to_string()),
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
    /// It would overwrite a draft that its page has never seen.
    Conflict,
}

pub(super) fn fingerprint(at: &InCampaign) -> String {
    let fields = at.visit.form().values.into_iter().filter(|(key, _)| key != "csrf");
    tokens::digest("commit", &fields.map(|(key, value)| format!("{key}={value}\0")).collect::<String>())
}

pub(super) fn freshness(at: &InCampaign, draft: &Draft) -> Freshness {
    let form = at.visit.form();
    let overwrites = form.values.get("orders").is_some_and(|text| text.trim_end() != draft.text);
    let has_seen_it =
        ["", &tokens::digest("draft", &draft.text)].contains(&form.get("base")) || form.get("tab") == draft.writer;
    match form.get("revision").parse() == Ok(draft.revision) {
        true if overwrites && !has_seen_it => Freshness::Conflict,
        true => Freshness::Current,
        false if draft.last_commit == fingerprint(at) => Freshness::Repeat,
        false => Freshness::Stale,
    }
}

fn complaint(at: &InCampaign, key: &str, message: impl Into<String>) -> Aftermath {
    let mut form = at.visit.form();
    form.refuse(key, message);
    Aftermath { form, ..Aftermath::default() }
}

pub async fn submit(at: InCampaign) -> Reply {
    if at.tabletop().is_ok() {
        return super::table::submit(&at).await;
    }
    if !at.visit.field("advise").is_empty() {
        return super::advice::show(&at).await;
    }
    let ((mut sitting, seat, entrant), form) = (at.sit_as_player().await?, at.visit.form());
    let draft = sitting.db.draft(at.campaign.id, seat).await?;
    let text = form.values.get("orders").map_or(draft.text.as_str(), |text| text.trim_end()).to_owned();
    let freshness = freshness(&at, &draft);
    if form.get("do") == "save" {
        return autosave(&at, sitting, Draft { text, ..draft }, &freshness).await;
    }
    let view = sitting.empire(seat)?;
    let edit = match freshness {
        Freshness::Repeat => return Ok(redirect(&at.href("/turn?done=repeat"))),
        Freshness::Current => draft::check_size(&text)
            .and_then(|()| view.edit(&text, &form.values))
            .map_err(|refusal| complaint(&at, "", refusal.cited())),
        Freshness::Stale => {
            let message = "Orders were committed after this page was loaded, in another tab or at the day’s end. \
                           Nothing below has been saved or applied: check it against your log, then send it again.";
            Err(complaint(&at, "orders", message))
        }
        Freshness::Conflict => {
            let message = "Your draft was changed in another tab or on another device. Both are below: send yours again to replace the other.";
            Err(Aftermath { is_conflict: true, ..complaint(&at, "orders", message) })
        }
    };
    let Edit { text: edited, commit_lines, step } = match edit {
        Ok(edit) => edit,
        Err(after) => {
            sitting.close().await?;
            return page(&at, Aftermath { unsaved: Some(text), ..after }).await;
        }
    };

    let step = step.map(|step| format!("step={step}")).unwrap_or_default();
    let earlier = (edited != text && !form.values.contains_key("undo"))
        .then_some(text)
        .or(draft.earlier.clone().filter(|_| edited == draft.text));
    let draft = Draft { text: edited, earlier, writer: tokens::random(), ..draft };
    sitting.db.save_draft(at.campaign.id, seat, &draft).await?;
    let Some(mut lines) = commit_lines else {
        sitting.close().await?;
        return Ok(redirect(&at.href(&format!("/turn?{step}"))));
    };
    // What follows the answers in a held draft is an earlier day's turn, and runs as such.
    if let answers @ 1.. = view.leading_answers(&draft.text)
        && sitting.has_held_turn(seat)
    {
        lines = lines.min(answers);
    }
    let (first, _) = draft::split_after(&draft.text, lines);
    let doubt = if view.preview(&first).is_empty() {
        Some(complaint(&at, "orders", "There is no order to commit. Press a button, or type one."))
    } else if view.grave_line(&first).is_some() && entrant.absence.is_some() {
        Some(complaint(&at, "orders", "A stand-in cannot take an empire out of the game."))
    } else if view.grave_line(&first).is_some() && form.get("sure") != "yes" {
        let message = "This draft takes you out of the game for good. Confirm that below, or remove the line. It is never committed for you.";
        Some(Aftermath { is_grave: true, ..complaint(&at, "orders", message) })
    } else {
        None
    };
    match doubt {
        Some(after) => {
            sitting.close().await?;
            page(&at, after).await
        }
        None => commit_draft(&at, sitting, draft, lines, &step).await,
    }
}

/// The page's script saves as the player works. It wants a status, not a page.
async fn autosave(at: &InCampaign, mut sitting: Sitting, draft: Draft, freshness: &Freshness) -> Reply {
    let status = match freshness {
        Freshness::Current if draft::check_size(&draft.text).is_err() => StatusCode::PAYLOAD_TOO_LARGE,
        Freshness::Current => {
            let draft = Draft { earlier: None, writer: at.visit.field("tab").chars().take(64).collect(), ..draft };
            sitting.db.save_draft(at.campaign.id, at.seat()?, &draft).await?;
            StatusCode::NO_CONTENT
        }
        _ => StatusCode::CONFLICT,
    };
    sitting.close().await?;
    Ok(status.into_response())
}

impl Sitting {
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
        let commit = self.commit(seat, orders, Leniency::AllOrNothing).await?;
        if !commit.entries.is_empty() {
            let draft = self.db.draft(id, seat).await?;
            let text = kept(&commit).unwrap_or(draft.text);
            self.db
                .save_draft(
                    id,
                    seat,
                    &Draft { text, earlier: None, revision: draft.revision + 1, last_commit, ..draft },
                )
                .await?;
            self.dismiss_caretaker(seat).await?;
            self.play_bots(false).await?;
            self.run_held_drafts().await?;
        }
        Ok((commit, self.told.get(&seat).copied().unwrap_or(0)))
    }
}

async fn commit(
    at: &InCampaign,
    mut sitting: Sitting,
    seat: Seat,
    orders: &str,
    kept: impl FnOnce(&Commit) -> Option<String>,
) -> Result<(Commit, i64)> {
    let (commit, fresh) = sitting.commit_for_player(seat, orders, fingerprint(at), kept).await?;
    // A trade made on another page does not mean that the turn page's news has been read.
    if fresh > 0 && !at.visit.path().ends_with("/diplomacy") {
        sitting.mark_seen(seat).await?;
    }
    sitting.close().await?;
    Ok((commit, fresh))
}

async fn commit_draft(at: &InCampaign, sitting: Sitting, draft: Draft, lines: usize, step: &str) -> Reply {
    let (orders, later) = draft::split_after(&draft.text, lines);
    let kept = |commit: &Commit| {
        Some([commit.rest.as_str(), &later].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
    };
    let (commit, fresh) = commit(at, sitting, at.seat()?, &orders, kept).await?;
    let Some((line, refusal)) = commit.refusal else {
        return Ok(redirect(&at.href(&format!("/turn?fresh={fresh}&{step}#latest"))));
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
    page(at, Aftermath { form, fresh: (fresh > 0).then_some(fresh), ..Aftermath::default() }).await
}

/// Commits a button's or a slip's orders by themselves, leaving the draft as it is.
/// Returns how many notices that brought, which is none for a form sent again; or why it was refused.
pub async fn commit_alone(at: &InCampaign) -> Result<Result<i64, String>, WebError> {
    let ((mut sitting, seat, _), form) = (at.sit_as_player().await?, at.visit.form());
    let view = empire(sitting.view(seat)?)?;
    let is_late = form.values.get("attack").is_some_and(|attack| view.question().as_ref() != Some(attack));
    let orders = match freshness(at, &sitting.db.draft(at.campaign.id, seat).await?) {
        Freshness::Repeat => return Ok(Ok(0)),
        _ if is_late => Err("That attack has been settled already. See what happened below.".to_owned()),
        Freshness::Current => view.edit("", &form.values).map_err(|refusal| refusal.cited()),
        _ => Err("Things have changed since this page was loaded. Check them, then send this again.".to_owned()),
    };
    match orders.and_then(|edit| {
        Some(edit.text)
            .filter(|text| view.grave_line(text).is_none())
            .ok_or_else(|| "Give that order on your turn page.".to_owned())
    }) {
        Ok(orders) => {
            let (commit, fresh) = commit(at, sitting, seat, &orders, |_| None).await?;
            Ok(commit.refusal.map_or(Ok(fresh), |(_, refusal)| Err(refusal.cited())))
        }
        Err(message) => Ok(sitting.close().await.map(|()| Err(message))?),
    }
}

pub async fn answer(at: InCampaign) -> Reply {
    if !at.visit.field("advise").is_empty() {
        return super::advice::show(&at).await;
    }
    match commit_alone(&at).await? {
        Ok(0) => Ok(redirect(&at.href("/turn?done=repeat"))),
        Ok(fresh) => Ok(redirect(&at.href(&format!("/turn?fresh={fresh}")))),
        Err(message) => page(&at, complaint(&at, "", message)).await,
    }
}
