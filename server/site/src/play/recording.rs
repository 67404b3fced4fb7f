//! Appending steps to the log, and sending what they tell people.

use anyhow::Result;
use galaxy_engine::{
    game::{Entry, Publication},
    kit::{
        notice::{Audience, Notice, Topic},
        seat::Seat,
    },
};
use galaxy_model::notices::Kind;
use galaxy_store::{campaigns::Stage, games::When};

use super::{CampaignTx, radio_silence::watch_station};
use crate::{blog::publishing, notices};

const BATTLE_KEY_CHARS: usize = 20;

fn when(tx: &CampaignTx) -> Result<When> {
    Ok(When { at: tx.now, day: tx.campaign.today(tx.now)? })
}

pub(super) async fn record(tx: &mut CampaignTx, entries: &[Entry]) -> Result<()> {
    let when = when(tx)?;
    tx.db.append(tx.campaign.id, tx.sequence + 1, when, entries, tx.campaign.game.revision).await?;
    let mut notices = Vec::new();
    for entry in entries {
        tx.sequence += 1;
        for publication in &entry.publications {
            match publication {
                Publication::Notice(notice) => {
                    note_for_calling(tx, notice, entry.seat);
                    notices.push((notice, battle_key(tx, notice)));
                }
                Publication::Report(report) => {
                    publishing::publish_report(&mut tx.db, &tx.campaign, report, tx.now).await?
                }
            }
        }
    }
    send(tx, &notices).await?;
    if let Some(winners) = tx.status().winners {
        tx.campaign.stage = Stage::Finished { winners };
    }
    watch_station(tx).await
}

/// Notes a notice that its player did not cause, and so is not there to read.
fn note_for_calling(tx: &mut CampaignTx, notice: &Notice, actor: Option<Seat>) {
    let kind = match notice.topic {
        Topic::War | Topic::Loss => Kind::Attack,
        Topic::Trade => Kind::Offer,
        Topic::Order | Topic::Spies | Topic::Campaign => return,
    };
    if let Audience::Only(seat) = notice.audience
        && Some(seat) != actor
        && !tx.to_call.contains(&(seat, kind))
    {
        tx.to_call.push((seat, kind));
    }
}

/// The same for both sides of a battle. The seed keeps it from telling how much has happened before.
fn battle_key(tx: &CampaignTx, notice: &Notice) -> Option<String> {
    let headline = tx.campaign.game.rules.battle_headline(notice.detail.as_ref()?)?;
    Some(tx.campaign.seed.key_of("battle", &format!("{} {headline}", tx.sequence))[..BATTLE_KEY_CHARS].to_owned())
}

/// Each with its battle's key, if it has one.
pub(super) async fn send(tx: &mut CampaignTx, notices: &[(&Notice, Option<String>)]) -> Result<()> {
    let mut wire = Vec::new();
    for (notice, _) in notices {
        let reader = match notice.audience {
            // Without drafts, the wire is part of each seat's log.
            Audience::Everyone => tx.actor.filter(|_| !tx.campaign.game.has_drafts()),
            Audience::Only(seat) => Some(seat),
        };
        if let Some(seat) = reader {
            *tx.told.entry(seat).or_default() += 1;
        }
        if notice.audience == Audience::Everyone && notice.topic != Topic::Order {
            wire.push(notice.text.as_str());
        }
    }
    notices::spread_wire(&mut tx.db, &tx.campaign, &wire, tx.now).await?;
    let when = when(tx)?;
    tx.db.add_notices(tx.campaign.id, when, notices).await
}
