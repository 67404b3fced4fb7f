//! A finished game's record. Until the game is over, only the commitment leaves here.

use anyhow::{Context, Result};
use axum::{http::header, response::IntoResponse};
use galaxy_app::{
    campaigns::record::{EmpireDay, OpenRecord, record},
    frame::notices::DatedNotice,
};
use galaxy_engine::{
    kit::{dice::commitment, notice::Audience, seat::Seat},
    record::{FORMAT, Record, Step},
    ruleset::Publication,
};

use crate::{
    campaigns::InCampaign,
    store::{campaigns::Stage, games::LogRow},
    web::{Reply, WebError},
};

async fn open_log(at: &InCampaign) -> Result<Option<Vec<LogRow>>> {
    match at.campaign.stage {
        Stage::Finished { .. } => at.visit.db().await?.log_after(at.campaign.id, 0).await.map(Some),
        _ => Ok(None),
    }
}

fn replay(at: &InCampaign, log: &[LogRow]) -> Result<OpenRecord> {
    let mut days: Vec<_> = log.iter().map(|row| row.when.day).collect();
    days.dedup();
    let asked = at.visit.query("day").and_then(|day| day.parse().ok()).filter(|day| days.contains(day));
    let day = asked.or(days.first().copied()).context("a finished game has no log")?;
    let mut game = (at.campaign.ruleset.new_game)();
    let mut notices = Vec::new();
    for row in log.iter().take_while(|row| row.when.day <= day) {
        for publication in game.replay(&row.events)?.into_iter().filter(|_| row.when.day == day) {
            if let Publication::Notice(notice) = publication {
                notices.push(DatedNotice { at: row.when.at, day, notice, battle_key: None });
            }
        }
    }
    let told = |audience| notices.iter().filter(|each| each.notice.audience == audience).cloned().collect();
    let empires = (0..).map(Seat).zip(game.status().seats).filter_map(|(seat, status)| {
        let orders = log
            .iter()
            .filter(|row| row.when.day == day && row.seat == Some(seat))
            .map(|row| row.input.clone())
            .collect();
        Some(EmpireDay {
            seat,
            name: status.name.to_string(),
            orders,
            notices: told(Audience::Only(seat)),
            view: game.seat_view(seat)?,
        })
    });
    Ok(OpenRecord {
        seed: hex::encode(at.campaign.seed),
        empires: empires.collect(),
        wire: told(Audience::Everyone),
        days,
        day,
    })
}

pub async fn show(at: InCampaign) -> Reply {
    let open = open_log(&at).await?.map(|log| replay(&at, &log)).transpose()?;
    Ok(at.page(|| record(commitment(&at.campaign.seed), open)))
}

fn as_json(at: &InCampaign, log: Vec<LogRow>) -> Result<String> {
    let campaign = &at.campaign;
    let head = Record {
        format: FORMAT,
        ruleset: campaign.ruleset.id.to_owned(),
        title: campaign.title.clone(),
        commitment: commitment(&campaign.seed),
        seed: hex::encode(campaign.seed),
        has_scripted_opening: campaign.is_demo && campaign.ruleset.is_galaxy_ii(),
        steps: Vec::new(),
    };
    let step = |LogRow { sequence, when, seat, input, events, revision }| {
        let step = Step {
            step: sequence,
            day: when.day.to_string(),
            at: when.at,
            revision,
            seat,
            input,
            events: serde_json::from_str(&events)?,
        };
        serde_json::to_string(&step)
    };
    // A step to a line, so that the file can be read and compared.
    let steps = log.into_iter().map(step).collect::<Result<Vec<_>, _>>()?.join(",\n");
    let head = serde_json::to_string(&head)?;
    Ok(format!("{}\n{steps}\n]}}\n", head.strip_suffix("]}").context("the record's steps come last")?))
}

pub async fn download(at: InCampaign) -> Reply {
    let log = open_log(&at).await?.ok_or(WebError::Forbidden("The record opens when the game ends."))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], as_json(&at, log)?).into_response())
}
