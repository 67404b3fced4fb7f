//! A finished game's record. Until the game is over, only the commitment leaves here.

use std::sync::Arc;

use anyhow::Result;
use axum::{body::Body, http::header, response::IntoResponse};
use futures_util::{StreamExt, stream};
use galaxy_app::campaigns::record::record;
use galaxy_engine::record::{FORMAT, Record, Step};
use galaxy_model::ids::CampaignId;
use galaxy_site::{blocking::aside, jobs::damage, play::record::replay_day, site::Site};
use galaxy_store::{campaigns::Stage, games::LogRow};
use tokio::sync::Semaphore;

use crate::{
    context::{CampaignContext, permissions::can},
    http::{Reply, WebError},
};

/// Anyone can ask for a record, so only one piece of one is worked on at a time.
pub(crate) static REPLAYS: Semaphore = Semaphore::const_new(1);

/// Whether the game is over, and its record open to the visitor.
pub(crate) async fn may_read(ctx: &CampaignContext, db: &mut galaxy_store::Db) -> Result<bool> {
    let is_over = matches!(ctx.campaign.stage, Stage::Finished { .. });
    Ok(is_over && (ctx.may(can::ReadRecordWithCards) || !db.log_holds_cards(ctx.campaign.id).await?))
}

/// The length of the log, once the game is over.
async fn open_length(ctx: &CampaignContext) -> Result<Option<i64>, WebError> {
    let Stage::Finished { .. } = ctx.campaign.stage else { return Ok(None) };
    let mut db = ctx.request.db().await?;
    if db.log_holds_cards(ctx.campaign.id).await? {
        ctx.require(can::ReadRecordWithCards)?;
    }
    Ok(Some(db.log_length(ctx.campaign.id).await?))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let Some(length) = open_length(&ctx).await? else {
        return Ok(ctx.page(|| record(ctx.campaign.seed.commitment(), None)));
    };
    let runtime = tokio::runtime::Handle::current();
    let page = aside(&REPLAYS, move || {
        let open = runtime.block_on(replay_day(&ctx.request.site, &ctx.campaign, length, ctx.request.query("day")))?;
        anyhow::Ok(ctx.page(|| record(ctx.campaign.seed.commitment(), Some(open))))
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

async fn next_lines(site: &Site, campaign: CampaignId, sequence: i64, length: i64) -> Result<Option<(String, i64)>> {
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
        commitment: campaign.seed.commitment(),
        seed: campaign.revealed_seed().ok_or(WebError::NotFound)?,
        has_scripted_opening: campaign.is_demo && campaign.game.has_drafts(),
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
