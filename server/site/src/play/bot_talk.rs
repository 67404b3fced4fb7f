//! The messages that bots send to the player of a practice game.

use anyhow::Result;
use galaxy_engine::kit::seat::Seat;
use galaxy_model::diplomacy::Message;
use galaxy_store::{diplomacy::Circle, people::Pilot};

use super::CampaignTx;

/// Sends each person the most pressing thing that the bot has not told them yet.
pub(super) async fn speak(tx: &mut CampaignTx, seat: Seat, pilot: &Pilot, people: &[Seat]) -> Result<()> {
    let game = tx.campaign.game.clone();
    if !tx.campaign.is_practice || !tx.is_running() || pilot.is_caretaker {
        return Ok(());
    }
    let view = tx.view_of(seat)?;
    for &to in people {
        let messages = game.rules.bots().map(|bots| bots.messages(&pilot.character, &*view, to)).unwrap_or_default();
        for each in messages {
            let key = tx.campaign.seed.key_of("bot message", &format!("{} {} {}", seat.0, to.0, each.occasion));
            let message = Message { from: seat, at: tx.now, text: each.text };
            if tx.db.send_message(tx.campaign.id, &key, Circle::of([seat, to]), &message).await? {
                break;
            }
        }
    }
    Ok(())
}
