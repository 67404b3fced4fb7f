//! A finished game's record. Until the game is over, only the commitment leaves here.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::{body::Body, http::header, response::IntoResponse};
use futures_util::{StreamExt, stream};
use galaxy_app::{
    campaigns::record::{EmpireDay, OpenRecord, record},
    frame::notices::DatedNotice,
};
use galaxy_engine::{
    game::Publication,
    kit::{dice::commitment, notice::Audience, seat::Seat},
    record::{FORMAT, Record, Step},
};
use tokio::sync::Semaphore;

use super::{STEPS_BETWEEN_CHECKPOINTS, loading};
use crate::{
    campaigns::CampaignContext,
    damage,
    site::{Site, aside},
    store::{
        campaigns::{Campaign, Stage},
        games::LogRow,
    },
    web::{Reply, WebError},
};

/// Anyone can ask for a record, so only one piece of one is worked on at a time.
static REPLAYS: Semaphore = Semaphore::const_new(1);

/// The length of the log, once the game is over.
async fn open_length(ctx: &CampaignContext) -> Result<Option<i64>, WebError> {
    let Stage::Finished { .. } = ctx.campaign.stage else { return Ok(None) };
    let mut db = ctx.request.db().await?;
    if db.log_holds_cards(ctx.campaign.id).await? {
        ctx.member("This game was played with its group’s own cards, so only its members can read its record.")?;
    }
    Ok(Some(db.log_length(ctx.campaign.id).await?))
}

/// Replays from the last checkpoint before the day, and leaves any checkpoints that are missing on the way.
async fn replay_day(site: &Site, campaign: &Campaign, length: i64, asked: Option<&str>) -> Result<OpenRecord> {
    let (id, revision, mut db) = (campaign.id, campaign.game.revision, site.store.connect().await?);
    let days = db.log_days(id, length).await?;
    let asked = asked.and_then(|day| day.parse().ok()).filter(|day| days.contains(day));
    let day = asked.or(days.first().copied()).context("a finished game has no log")?;
    let (mut game, mut sequence) = loading::resume(campaign, db.checkpoint_before(id, revision, day).await?);
    let (mut notices, mut orders, resumed_at) = (Vec::new(), Vec::new(), sequence);
    'log: while sequence < length {
        for row in db.log_page(id, sequence, length).await? {
            if row.when.day > day && !(notices.is_empty() && orders.is_empty()) {
                break 'log;
            }
            let publications = loading::replay(campaign, &mut *game, &row)?;
            sequence = row.sequence;
            if row.when.day == day {
                notices.extend(publications.into_iter().filter_map(|publication| match publication {
                    Publication::Notice(notice) => Some(DatedNotice { at: row.when.at, day, notice, battle_key: None }),
                    _ => None,
                }));
                orders.push((row.seat, row.input));
            } else if sequence % STEPS_BETWEEN_CHECKPOINTS == 0 && sequence - resumed_at >= STEPS_BETWEEN_CHECKPOINTS {
                // On a full disk the record can still be read.
                let _unsaved = db.save_checkpoint(id, (sequence, row.when.day), revision, &game.snapshot()?).await;
            }
        }
    }
    loading::check_sound(campaign, &*game)?;
    let told = |audience| notices.iter().filter(|each| each.notice.audience == audience).cloned().collect();
    let empires = (0..).map(Seat).zip(game.status().seats).filter_map(|(seat, status)| {
        Some(EmpireDay {
            seat,
            name: status.name.to_string(),
            orders: orders.iter().filter(|(by, _)| *by == Some(seat)).map(|(_, order)| order.clone()).collect(),
            notices: told(Audience::Only(seat)),
            view: game.view(seat)?,
        })
    });
    Ok(OpenRecord {
        seed: hex::encode(campaign.seed),
        empires: empires.collect(),
        wire: told(Audience::Everyone),
        days,
        day,
    })
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let Some(length) = open_length(&ctx).await? else {
        return Ok(ctx.page(|| record(commitment(&ctx.campaign.seed), None)));
    };
    let runtime = tokio::runtime::Handle::current();
    let page = aside(&REPLAYS, move || {
        let open = runtime.block_on(replay_day(&ctx.request.site, &ctx.campaign, length, ctx.request.query("day")))?;
        anyhow::Ok(ctx.page(|| record(commitment(&ctx.campaign.seed), Some(open))))
    });
    Ok(page.await??)
}

/// A step to a line, so that the file can be read and compared.
fn as_lines(rows: Vec<LogRow>) -> Result<String> {
    let mut lines = String::new();
    for LogRow { sequence, when, seat, input, events, revision } in rows {
        let events = serde_json::from_str(&events)?;
        let step = Step { step: sequence, day: when.day.to_string(), at: when.at, revision, seat, input, events };
        lines += if sequence == 1 { "\n" } else { ",\n" };
        lines += &serde_json::to_string(&step)?;
    }
    Ok(lines)
}

async fn next_lines(site: &Site, campaign: i64, sequence: i64, length: i64) -> Result<Option<(String, i64)>> {
    let rows = site.store.connect().await?.log_page(campaign, sequence, length).await?;
    let Some(last) = rows.last().map(|row| row.sequence) else { return Ok(None) };
    Ok(Some((aside(&REPLAYS, move || as_lines(rows)).await??, last)))
}

pub async fn download(ctx: CampaignContext) -> Reply {
    let length = open_length(&ctx).await?.ok_or(WebError::Forbidden("The record opens when the game ends."))?;
    let (campaign, id, site) = (&ctx.campaign, ctx.campaign.id, Arc::clone(&ctx.request.site));
    let head = Record {
        format: FORMAT,
        ruleset: campaign.game.id.clone(),
        title: campaign.title.clone(),
        commitment: commitment(&campaign.seed),
        seed: hex::encode(campaign.seed),
        has_scripted_opening: campaign.is_demo && campaign.slug == crate::demo::SLUG,
    };
    let head = serde_json::to_string(&head).map_err(anyhow::Error::from)?;
    let head = format!("{},\"steps\":[", head.trim_end_matches('}'));
    // An error breaks the download off, so that it cannot pass for a whole record.
    let steps = stream::try_unfold(0, move |sequence| {
        let site = Arc::clone(&site);
        async move {
            let next = next_lines(&site, id, sequence, length).await;
            if let Err(error) = &next {
                damage::report(&site, error).await;
            }
            next
        }
    });
    let pieces = stream::iter([Ok(head)]).chain(steps).chain(stream::iter([Ok("\n]}\n".to_owned())]));
    Ok(([(header::CONTENT_TYPE, "application/json")], Body::from_stream(pieces)).into_response())
}
