//! Dossiers, notes, battle reports and the simulator.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::intelligence::{battle, dossier, intelligence};
use galaxy_engine::{
    game::Report,
    kit::{
        notice::{Audience, Notice, Topic},
        seat::Seat,
    },
};
use galaxy_model::{
    campaigns::DatedNotice,
    confirmations::Done,
    forms::{FormState, field},
    ids::CampaignId,
    limits::MAX_PASSAGE_CHARS,
    routes::Link,
};
use galaxy_site::{blog::reports::report_in, fields, play::settle_and_commit};
use galaxy_store::{Db, Window, tokens};

use crate::{
    context::{CampaignContext, player_nav::Seated},
    http::{Reply, WebError, redirect},
};

const WEEKS_IN_A_DOSSIER: i64 = 104;

/// The rival that the address names, or the visitor's own seat for their general notes.
fn subject(ctx: &CampaignContext) -> Result<Seat, WebError> {
    let seat = ctx.seat()?;
    match ctx.request.param("seat") {
        "" => Ok(seat),
        typed => ctx.rival(typed).ok_or(WebError::NotFound),
    }
}

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let (about, id) = (subject(ctx)?, ctx.campaign.id);
    let Seated { mut db, seat, view, nav, .. } = ctx.seated().await?;
    let view = ctx.with_drafts(view)?;
    let findings = db.findings(id, seat, galaxy_store::Window::first(i64::MAX)).await?;
    let notes = db.notes(id, ctx.request.user()?.id, about).await?;
    form.set(field::BASE, tokens::digest("notes", &notes));
    form.set_if_missing(field::NOTES, notes);
    if about == seat {
        return Ok(ctx.form_page(form.is_valid(), || intelligence(&nav, &findings, &form)));
    }
    let reports = reports(&mut db, ctx.campaign.id, WEEKS_IN_A_DOSSIER).await?;
    Ok(ctx.form_page(form.is_valid(), || dossier(&nav, &*view, about, &reports, &findings, &form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::default()).await
}

pub async fn save_notes(ctx: CampaignContext) -> Reply {
    let about = subject(&ctx)?;
    let mut form = ctx.request.form();
    let notes = fields::text(&mut form, field::NOTES, "Your notes", false, MAX_PASSAGE_CHARS);
    let (user, mut db) = (ctx.request.user()?.id, ctx.request.site.store.begin().await?);
    let id = db.lock_campaign(ctx.campaign.id).await?.id;
    let stored = db.notes(id, user, about).await?;
    if stored != notes && !["", &tokens::digest("notes", &stored)].contains(&form.get(field::BASE)) {
        form.refuse(
            field::NOTES,
            "Your notes were changed on another device. Both are below: add what you want to keep to yours, then save \
             again.",
        );
        form.set(field::OTHER_NOTES, stored);
    }
    if !form.is_valid() {
        drop(db);
        return page(&ctx, form).await;
    }
    db.save_notes(id, user, about, &notes).await?;
    db.commit().await?;
    Ok(redirect(Link::stored(ctx.request.path()).done(Done::Saved)))
}

/// The battle as this visitor may read it, and whether it has been shared.
async fn find_battle(ctx: &CampaignContext, db: &mut Db) -> Result<(DatedNotice, bool), WebError> {
    let mut found = db.battle(ctx.campaign.id, ctx.request.param("key"), ctx.seat().ok()).await?;
    let is_shared = found.iter().any(|each| each.notice.audience == Audience::Everyone);
    Ok((found.pop().ok_or(WebError::NotFound)?, is_shared))
}

pub async fn show_battle(ctx: CampaignContext) -> Reply {
    let (found, is_shared) = find_battle(&ctx, &mut ctx.request.db().await?).await?;
    Ok(ctx.page(|| battle(&found, is_shared)))
}

pub async fn share_battle(ctx: CampaignContext) -> Reply {
    ctx.seat()?;
    let mut tx = ctx.begin().await?;
    let (found, is_shared) = find_battle(&ctx, &mut tx.db).await?;
    if !is_shared {
        let headline = found
            .notice
            .detail
            .as_deref()
            .and_then(|detail| ctx.campaign.game.rules.battle_headline(detail))
            .unwrap_or_default();
        let text = format!(
            "{} shares a battle report with the newsroom: {headline}",
            ctx.entrant().map_or("", |entrant| entrant.name())
        );
        let public = Notice { detail: found.notice.detail, ..Notice::new(Audience::Everyone, Topic::War, text) };
        tx.send(&public, found.battle_key.as_deref()).await?;
    }
    settle_and_commit(tx).await?;
    Ok(redirect(Link::stored(ctx.request.path()).done(Done::Announced)))
}

/// Newest first.
pub async fn reports(db: &mut Db, campaign: CampaignId, weeks: i64) -> Result<Vec<Arc<dyn Report>>> {
    db.reports(campaign, Window::first(weeks)).await?.iter().map(|post| report_in(db.catalog(), post)).collect()
}
