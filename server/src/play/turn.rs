//! The turn page: previewing, committing, and answering an attack.

use galaxy_app::{
    frame::{forms::FormState, notices},
    turn::{self, Turn},
};
use galaxy_engine::{
    draft::{self, Verdict},
    game::Leniency,
    kit::{
        notice::{Audience, Topic},
        refusal::Refusal,
        seat::Seat,
    },
};

use super::Sitting;
use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    store::{Window, games::Draft},
    web::{Reply, WebError, redirect},
};

/// The most notices that the turn page shows; the log has the rest.
const LATEST: usize = 100;
const LOG_PAGE: i64 = 100;

impl InCampaign {
    /// The visitor's own seat: the only one that any route acts on or shows.
    fn seat(&self) -> Result<Seat, WebError> {
        self.visit.user()?;
        self.entrant().and_then(|entrant| entrant.seat).ok_or(WebError::Forbidden("You have no empire in this game."))
    }
}

pub async fn show(at: InCampaign) -> Reply {
    at.visit.user()?;
    match at.entrant() {
        Some(entrant) if entrant.seat.is_some() => page(&at, FormState::default(), None).await,
        Some(entrant) if entrant.is_accepted => {
            let standing = at.standing()?;
            Ok(at.page(|| turn::before_the_start(&standing)))
        }
        asked => Ok(at.page(|| turn::without_an_empire(asked.is_some()))),
    }
}

/// `unsaved` is text to show in place of the saved draft.
async fn page(at: &InCampaign, form: FormState, unsaved: Option<String>) -> Reply {
    let seat = at.seat()?;
    let mut db = at.visit.db().await?;
    let view = super::view(&mut db, &at.campaign, seat).await?;
    let draft = db.draft(at.campaign.id, seat).await?;
    let mut latest = db.notices(at.campaign.id, Audience::Only(seat), Window::first(LATEST as i64)).await?;
    let fresh =
        form.values.get("fresh").map(String::as_str).or(at.visit.query("fresh")).and_then(|count| count.parse().ok());
    let since_last_order = latest.iter().take_while(|each| each.notice.topic != Topic::Order).count();
    latest.truncate(fresh.unwrap_or(since_last_order));
    latest.reverse();
    let is_valid = form.is_valid();
    let turn = Turn {
        view,
        standing: at.standing()?,
        draft: unsaved.unwrap_or(draft.text),
        revision: draft.revision,
        latest,
        just_committed: fresh.is_some(),
        form,
    };
    Ok(at.form_page(is_valid, || turn::turn(turn)))
}

fn explain(refusal: &Refusal) -> String {
    refusal.rule().map_or_else(|| refusal.to_string(), |rule| format!("{refusal} ({rule})"))
}

async fn refused(at: &InCampaign, key: &str, message: impl Into<String>, unsaved: Option<String>) -> Reply {
    let mut form = at.visit.form();
    form.refuse(key, message);
    page(at, form, unsaved).await
}

/// Whether a form was made before the latest commit, and if so whether it is that commit again.
enum Freshness {
    Current,
    Repeat,
    Stale,
}

fn fingerprint(at: &InCampaign) -> String {
    let fields = at.visit.form().values.into_iter().filter(|(key, _)| key != "csrf");
    tokens::digest("commit", &fields.map(|(key, value)| format!("{key}={value}\0")).collect::<String>())
}

fn freshness(at: &InCampaign, draft: &Draft) -> Freshness {
    match at.visit.field("revision").parse() == Ok(draft.revision) {
        true => Freshness::Current,
        false if draft.last_commit == fingerprint(at) => Freshness::Repeat,
        false => Freshness::Stale,
    }
}

pub async fn submit(at: InCampaign) -> Reply {
    let seat = at.seat()?;
    let mut text = at.visit.field("orders").trim_end().to_owned();
    let added = at.visit.field("add");
    if !added.is_empty() {
        text = if text.is_empty() { added.to_owned() } else { format!("{text}\n{added}") };
    }
    if let Err(refusal) = draft::check_size(&text) {
        return refused(&at, "orders", format!("{refusal} This one was not saved."), Some(text)).await;
    }
    let mut sitting = at.sit().await?;
    let draft = sitting.db.draft(at.campaign.id, seat).await?;
    match freshness(&at, &draft) {
        Freshness::Current => {}
        Freshness::Repeat => return Ok(redirect(&at.href("/turn?done=repeat"))),
        Freshness::Stale => {
            sitting.close().await?;
            let message = "Orders were committed after this page was loaded, in another tab or at the day’s end. \
                           Nothing below has been saved or applied: check it against your log, then send it again.";
            return refused(&at, "orders", message, Some(text)).await;
        }
    }
    let preview = sitting.view(seat)?.preview(&text);
    let is_unseen = text != draft.text
        && preview.iter().any(|line| matches!(&line.verdict, Verdict::Legal(forecast) if forecast.is_grave));
    if at.visit.field("do") == "commit" && !is_unseen && !preview.is_empty() {
        return commit(&at, sitting, &text, draft).await;
    }
    sitting.db.save_draft(at.campaign.id, seat, &Draft { text, ..draft }).await?;
    sitting.close().await?;
    match at.visit.field("do") {
        "commit" if is_unseen => refused(&at, "orders", "This draft takes you out of the game for good. If you mean it, press Commit again; if not, delete that line and save.", None).await,
        "commit" => refused(&at, "orders", "There is no order to commit. Type one, or press an example below.", None).await,
        _ => Ok(redirect(&at.href("/turn?done=draft#draft"))),
    }
}

/// The orders, their outcomes and the draft's new revision are stored together or not at all.
async fn commit(at: &InCampaign, mut sitting: Sitting, text: &str, draft: Draft) -> Reply {
    let seat = at.seat()?;
    let told_before = sitting.notices_to(seat);
    let commit = sitting.commit(seat, text, Leniency::AllOrNothing).await?;
    let draft = match commit.entries.is_empty() {
        true => Draft { text: commit.rest.clone(), ..draft },
        false => Draft { text: commit.rest.clone(), revision: draft.revision + 1, last_commit: fingerprint(at) },
    };
    sitting.db.save_draft(at.campaign.id, seat, &draft).await?;
    let fresh = sitting.notices_to(seat) - told_before;
    sitting.close().await?;
    let Some((line, refusal)) = commit.refusal else { return Ok(redirect(&at.href(&format!("/turn?fresh={fresh}")))) };

    let lines = draft::lines(text);
    let typed = lines.get(line - 1).map_or("", |line| line.trim());
    let mut form = FormState::default();
    let outcome = if commit.entries.is_empty() {
        format!("Line {line}, “{typed}”, was refused, so nothing was committed. Your draft is kept.")
    } else {
        form.set("fresh", fresh.to_string());
        let now_line = line - (lines.len() - draft::lines(&commit.rest).len());
        format!(
            "The orders up to the last final one stand. “{typed}” was then refused; it is line {now_line} of what is left in your draft."
        )
    };
    form.refuse("orders", outcome);
    form.refuse("", explain(&refusal));
    page(at, form, None).await
}

pub async fn answer(at: InCampaign) -> Reply {
    let seat = at.seat()?;
    let mut sitting = at.sit().await?;
    let draft = sitting.db.draft(at.campaign.id, seat).await?;
    let order = match freshness(&at, &draft) {
        Freshness::Current => turn::answer_order(&sitting.view(seat)?, &at.visit.form()),
        Freshness::Repeat => return Ok(redirect(&at.href("/turn?done=repeat"))),
        Freshness::Stale => {
            Err("Things have changed since this page was loaded. Check them, then answer again.".to_owned())
        }
    };
    let told_before = sitting.notices_to(seat);
    let fault = match order {
        Ok(order) => {
            sitting.commit(seat, &order, Leniency::AllOrNothing).await?.refusal.map(|(_, refusal)| explain(&refusal))
        }
        Err(message) => Some(message),
    };
    if let Some(message) = fault {
        sitting.close().await?;
        return refused(&at, "", message, None).await;
    }
    sitting
        .db
        .save_draft(
            at.campaign.id,
            seat,
            &Draft { revision: draft.revision + 1, last_commit: fingerprint(&at), ..draft },
        )
        .await?;
    sitting.run_held_drafts().await?;
    let fresh = sitting.notices_to(seat) - told_before;
    sitting.close().await?;
    Ok(redirect(&at.href(&format!("/turn?fresh={fresh}"))))
}

pub async fn log(at: InCampaign) -> Reply {
    let audience = Audience::Only(at.seat()?);
    let pages = at.visit.pages(LOG_PAGE);
    let (list, paging) = pages.cut(at.visit.db().await?.notices(at.campaign.id, audience, pages.window()).await?);
    Ok(at.page(|| {
        notices::notices_page(
            "Your log",
            "All that you did, and all that was done to you. Only you can read it.",
            &list,
            paging,
        )
    }))
}
