//! A finished game's log, a day at a time.

use galaxy_homebrew::language::READINESS;
use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result};
use galaxy_engine::{
    game::{Publication, State, View},
    kit::{
        notice::{Audience, Topic},
        seat::Seat,
    },
};
use galaxy_model::campaigns::{DatedNotice, EmpireDay, Happenings, OpenRecord};
use galaxy_store::campaigns::Campaign;

use super::refereeing::homebrew;
use crate::{games::STEPS_BETWEEN_CHECKPOINTS, site::Site};

/// Replays from the last checkpoint before the day, and leaves any checkpoints that are missing on the way.
pub async fn replay_day(site: &Site, campaign: &Campaign, length: i64, asked: Option<&str>) -> Result<OpenRecord> {
    let seed = campaign.revealed_seed().context("the game is not over")?;
    let (id, revision, mut db) = (campaign.id, campaign.game.revision, site.store.connect().await?);
    let days = db.log_days(id, length).await?;
    let asked = asked.and_then(|day| day.parse().ok()).filter(|day| days.contains(day));
    let day = asked.or(days.first().copied()).context("a finished game has no log")?;
    let (mut game, mut sequence) = crate::games::resume(campaign, db.checkpoint_before(id, revision, day).await?);
    let (mut notices, mut orders, resumed_at) = (Vec::new(), Vec::new(), sequence);
    'log: while sequence < length {
        for row in db.log_page(id, sequence, length).await? {
            if row.when.day > day && !(notices.is_empty() && orders.is_empty()) {
                break 'log;
            }
            let publications = crate::games::replay(campaign, &mut *game, &row)?;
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
    crate::games::check_sound(campaign, &*game)?;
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
        seed,
        overview: overview(&*game),
        empires: empires.collect(),
        wire: told(Audience::Everyone),
        days,
        day,
    })
}

/// The public table, the map with no fog, or else every seat's view. It is for a game that is over.
pub(super) fn overview(game: &dyn State) -> Vec<Arc<dyn View>> {
    match (game.public_view(), homebrew(game)) {
        (Some(table), _) => vec![table],
        (_, Ok(own)) => vec![Arc::new(own.open_view())],
        _ => (0..).map(Seat).take(game.status().seats.len()).filter_map(|seat| game.view(seat)).collect(),
    }
}

/// What each side alone was told, by the report that followed and the side's seat.
pub async fn secret_history(site: &Site, campaign: &Campaign) -> Result<BTreeMap<(i64, usize), Happenings>> {
    campaign.revealed_seed().context("the game is not over")?;
    let mut db = site.store.connect().await?;
    let length = db.log_length(campaign.id).await?;
    let ((mut game, mut sequence), mut report) = (crate::games::resume(campaign, None), 1);
    let mut history = BTreeMap::<_, Happenings>::new();
    while sequence < length {
        let rows = db.log_page(campaign.id, sequence, length).await?;
        sequence = rows.last().context("the log breaks off")?.sequence;
        for row in rows {
            let mut next = report;
            for publication in crate::games::replay(campaign, &mut *game, &row)? {
                match publication {
                    Publication::Report(published) => {
                        let published =
                            campaign.game.rules.read_report(&published).context("a report cannot be read")?;
                        next = i64::from(published.week()) + 1;
                    }
                    Publication::Notice(notice) if READINESS.contains(&&*notice.text) => {}
                    Publication::Notice(notice) if let Audience::Only(seat) = notice.audience => {
                        history
                            .entry((report, seat.index()))
                            .or_default()
                            .add(notice.topic == Topic::Order, notice.text);
                    }
                    _ => {}
                }
            }
            report = next;
        }
    }
    Ok(history)
}
