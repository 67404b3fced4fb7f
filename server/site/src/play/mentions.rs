//! "@Mei, your move", in a campaign's channel. Everyone there reads it, so it is sent only for waits that everyone can
//! see: a table's clock, a phase that opens, and a new day.

use anyhow::Result;
use galaxy_engine::kit::seat::Seat;
use galaxy_store::deliveries::{Parcel, Target};

use super::CampaignTx;
use crate::notices::{public, timing::Hours};

/// Those of them who have asked for it, each after their quiet hours.
pub(super) async fn mention(tx: &mut CampaignTx, seats: &[Seat]) -> Result<()> {
    let id = tx.campaign.id;
    let hooks = if seats.is_empty() { Vec::new() } else { tx.db.webhooks(id).await? };
    if hooks.is_empty() {
        return Ok(());
    }
    let mut by_time = std::collections::BTreeMap::<_, Vec<_>>::new();
    for entrant in tx.db.entrants(id).await? {
        let seat = entrant.seat.filter(|seat| seats.contains(seat) && entrant.bot.is_none());
        let Some((seat, user)) = seat.zip(entrant.user_id) else { continue };
        let Some((handle, recipient)) = tx.db.handle_of(id, user).await?.zip(tx.db.recipient(user).await?) else {
            continue;
        };
        let due = Hours::of(&recipient, Some(tx.campaign.calendar.zone_name())).after_quiet(tx.now)?;
        by_time.entry(due).or_default().push((seat, handle));
    }
    for hook in hooks.iter().filter(|hook| !hook.is_gone) {
        for (due, called) in &by_time {
            let seats: Vec<Seat> =
                called.iter().filter(|(_, handle)| hook.format.has_handle(handle)).map(|(seat, _)| *seat).collect();
            if !seats.is_empty() {
                tx.db
                    .post(&public(&tx.campaign, Target::Webhook(hook.key.clone()), Parcel::Mention(seats)), *due)
                    .await?;
            }
        }
    }
    Ok(())
}
