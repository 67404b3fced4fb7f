//! The chart, dossiers, notes, battle reports and the simulator.

use anyhow::Result;
use galaxy_app::{
    frame::{forms::FormState, notices::DatedNotice},
    galaxy_ii::pages::simulator::{Start, simulator, starts},
    intelligence::{battle, dossier, intelligence},
};
use galaxy_engine::{
    kit::{
        fields::Form,
        notice::{Audience, Notice, Topic},
        seat::Seat,
    },
    registry::{AnyReport, AnyView, Detail},
    shown::StatusReport,
};

use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::MAX_PASSAGE_CHARS,
    news::reports::report_in,
    play::quarters::{Seated, empire},
    store::{Db, Window},
    web::{Reply, Visit, WebError, fields, redirect},
};

const WEEKS_IN_A_DOSSIER: i64 = 104;

async fn reports(db: &mut Db, campaign: i64, weeks: i64) -> Result<Vec<AnyReport>> {
    let reports =
        db.reports(campaign, Window::first(weeks)).await?.iter().map(report_in).collect::<Result<Vec<_>>>()?;
    Ok(reports
        .into_iter()
        .filter_map(|report| if let StatusReport::Empires(report) = report { Some(report) } else { None })
        .collect())
}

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
    let view = empire(view)?;
    let findings = db.findings(id, seat, crate::store::Window::first(i64::MAX)).await?;
    let notes = db.notes(id, at.visit.user()?.id, about).await?;
    form.set("base", tokens::digest("notes", &notes));
    form.values.entry("notes".to_owned()).or_insert(notes);
    if about == seat {
        return Ok(at.form_page(form.is_valid(), || intelligence(&quarters, &view, &findings, &form)));
    }
    let reports = reports(&mut db, id, WEEKS_IN_A_DOSSIER).await?;
    Ok(at.form_page(form.is_valid(), || dossier(&quarters, &view, about, &reports, &findings, &form)))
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
        let headline = found.notice.detail.as_deref().and_then(Detail::battle_headline).unwrap_or_default();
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

async fn fought(
    visit: &Visit,
    rules: Form,
    starts: Vec<Start>,
    book: String,
) -> anyhow::Result<(bool, impl FnOnce() -> galaxy_app::frame::Page + use<>)> {
    let query = visit.whole_query().clone();
    let fighting = move || simulator(&query, &rules, &starts, &book);
    if visit.query("advise").is_some() { crate::play::advice::search(fighting).await } else { Ok(fighting()) }
}

pub async fn simulate(visit: Visit) -> Reply {
    let (is_valid, page) = fought(&visit, Form::new(), Vec::new(), "/rulesets/galaxy-ii".to_owned()).await?;
    Ok(visit.form_page(is_valid, page))
}

/// Under the campaign's house rules; a player can start from what they know.
pub async fn simulate_in_campaign(at: InCampaign) -> Reply {
    if at.tabletop().is_ok() {
        return Err(WebError::NotFound);
    }
    let mut known = Vec::new();
    if at.seat().is_ok() {
        let Seated { mut db, seat, view, .. } = at.seated().await?;
        let AnyView::GalaxyII(view) = empire(view)?;
        known = starts(
            &view,
            &db.findings(at.campaign.id, seat, crate::store::Window::first(i64::MAX)).await?,
            reports(&mut db, at.campaign.id, 1).await?.first(),
        );
    }
    let (is_valid, page) = fought(&at.visit, at.campaign.rules_in_force().1.clone(), known, at.href("/rules")).await?;
    Ok(at.form_page(is_valid, page))
}
