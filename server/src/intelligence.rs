//! The chart, dossiers, notes, battle reports and the simulator.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::{
    frame::{forms::FormState, notices::DatedNotice},
    intelligence::{battle, dossier, intelligence},
};
use galaxy_engine::{
    game::Report,
    kit::{
        notice::{Audience, Notice, Topic},
        seat::Seat,
    },
};

use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::MAX_PASSAGE_CHARS,
    news::reports::report_in,
    play::quarters::Seated,
    store::{Db, Window},
    web::{Reply, WebError, fields, redirect},
};

const WEEKS_IN_A_DOSSIER: i64 = 104;

/// The rival that the address names, or the visitor's own seat for the chart.
fn subject(at: &InCampaign) -> Result<Seat, WebError> {
    let seat = at.seat()?;
    match at.visit.param("seat") {
        "" => Ok(seat),
        typed => at.rival(typed).ok_or(WebError::NotFound),
    }
}

async fn page(at: &InCampaign, mut form: FormState) -> Reply {
    let (about, id) = (subject(at)?, at.campaign.id);
    let Seated { mut db, seat, view, quarters, .. } = at.seated().await?;
    let view = at.with_drafts(view)?;
    let findings = db.findings(id, seat, crate::store::Window::first(i64::MAX)).await?;
    let notes = db.notes(id, at.visit.user()?.id, about).await?;
    form.set("base", tokens::digest("notes", &notes));
    form.values.entry("notes".to_owned()).or_insert(notes);
    if about == seat {
        return Ok(at.form_page(form.is_valid(), || intelligence(&quarters, &*view, &findings, &form)));
    }
    let reports = reports(&mut db, at.campaign.id, WEEKS_IN_A_DOSSIER).await?;
    Ok(at.form_page(form.is_valid(), || dossier(&quarters, &*view, about, &reports, &findings, &form)))
}

pub async fn show(at: InCampaign) -> Reply {
    page(&at, FormState::default()).await
}

pub async fn save_notes(at: InCampaign) -> Reply {
    let about = subject(&at)?;
    let mut form = at.visit.form();
    let notes = fields::text(&mut form, "notes", "Your notes", false, MAX_PASSAGE_CHARS);
    let (user, mut db) = (at.visit.user()?.id, at.visit.site.store.begin().await?);
    let id = db.lock_campaign(at.campaign.id).await?.id;
    let stored = db.notes(id, user, about).await?;
    if stored != notes && !["", &tokens::digest("notes", &stored)].contains(&form.get("base")) {
        form.refuse("notes", "Your notes were changed on another device. Both are below: add what you want to keep to yours, then save again.");
        form.set("other_notes", stored);
    }
    if !form.is_valid() {
        drop(db);
        return page(&at, form).await;
    }
    db.save_notes(id, user, about, &notes).await?;
    db.commit().await?;
    Ok(redirect(&format!("{}?done=saved", at.visit.path())))
}

/// The battle as this visitor may read it, and whether it has been shared.
async fn find_battle(at: &InCampaign, db: &mut Db) -> Result<(DatedNotice, bool), WebError> {
    let mut found = db.battle(at.campaign.id, at.visit.param("key"), at.seat().ok()).await?;
    let is_shared = found.iter().any(|each| each.notice.audience == Audience::Everyone);
    Ok((found.pop().ok_or(WebError::NotFound)?, is_shared))
}

pub async fn show_battle(at: InCampaign) -> Reply {
    let (found, is_shared) = find_battle(&at, &mut at.visit.db().await?).await?;
    Ok(at.page(|| battle(&found, is_shared)))
}

pub async fn share_battle(at: InCampaign) -> Reply {
    at.seat()?;
    let mut sitting = at.sit().await?;
    let (found, is_shared) = find_battle(&at, &mut sitting.db).await?;
    if !is_shared {
        let headline = found
            .notice
            .detail
            .as_deref()
            .and_then(|detail| at.campaign.ruleset.rules.battle_headline(detail))
            .unwrap_or_default();
        let text = format!(
            "{} shares a battle report with the GNN: {headline}",
            at.entrant().map_or("", |entrant| entrant.name())
        );
        let public = Notice { detail: found.notice.detail, ..Notice::new(Audience::Everyone, Topic::War, text) };
        sitting.send(&public, found.battle_key.as_deref()).await?;
    }
    sitting.close().await?;
    Ok(redirect(&format!("{}?done=announced", at.visit.path())))
}

/// Newest first.
pub async fn reports(db: &mut Db, campaign: i64, weeks: i64) -> Result<Vec<Arc<dyn Report>>> {
    db.reports(campaign, Window::first(weeks)).await?.iter().map(|post| report_in(&db.catalog, post)).collect()
}
