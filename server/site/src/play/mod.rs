//! Playing a campaign's game: the only door between the site and the engine's hidden state.

mod bot_talk;
pub mod bots;
pub mod clock;
pub mod drafts;
pub mod handover;
mod mentions;
pub mod notify;
pub mod orders;
pub mod oversight;
mod player;
pub mod radio_silence;
pub mod record;
mod recording;
pub mod refereeing;
mod script;
pub mod seating;
mod storing;
mod tx;

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::CampaignId;
use galaxy_store::Db;

use self::tx::is_overtaken;
use crate::site::Site;

pub use self::{player::Player, tx::CampaignTx};

/// Locks a campaign. Its clock is brought up to date first, so that nothing can land in a day that has ended.
pub async fn begin(site: &Site, campaign: CampaignId) -> Result<CampaignTx> {
    let mut tx = CampaignTx::open(site, campaign).await?;
    catch_up_and_lock(&mut tx).await?;
    Ok(tx)
}

/// For a rehearsal, which stores nothing and so takes no lock.
pub async fn peek(site: &Site, campaign: CampaignId) -> Result<CampaignTx> {
    CampaignTx::within(site, site.store.connect().await?, campaign, site.clock.now()).await
}

async fn catch_up_and_lock(tx: &mut CampaignTx) -> Result<()> {
    loop {
        catch_up(tx).await?;
        if !is_overtaken(tx.lock().await)? {
            return Ok(());
        }
    }
}

/// For a campaign that `db` has just made. All that follows stays in that one transaction.
pub async fn begin_within(site: &Site, db: Db, campaign: CampaignId, now: Moment) -> Result<CampaignTx> {
    let mut tx = CampaignTx::within(site, db, campaign, now).await?;
    clock::advance_to(&mut tx, now).await?;
    Ok(tx)
}

/// Runs and stores all that the clock has made due. It leaves the campaign unlocked.
async fn catch_up(tx: &mut CampaignTx) -> Result<()> {
    let now = tx.now;
    while clock::is_behind(tx).await? {
        if is_overtaken(tx.lock().await)? || is_overtaken(clock::advance_to(tx, now).await)? {
            tx.now = now;
            tx.unlock().await?;
            continue;
        }
        settle(tx).await?;
        return tx.store().await;
    }
    Ok(())
}

/// At one time. A game that has only bots left to wait for goes on in the clock's job.
const MOST_PHASES_RESOLVED: usize = 4;

/// Does what needs no person: the orders of bots and of departed voters, drafts that were held, and a script's work.
pub async fn settle(tx: &mut CampaignTx) -> Result<()> {
    async fn once(tx: &mut CampaignTx) -> Result<()> {
        bots::vote_for_the_departed(tx).await?;
        bots::play_bots(tx, false).await?;
        for _ in 0..MOST_PHASES_RESOLVED {
            if !script::run_if_due(tx).await? {
                break;
            }
            bots::play_bots(tx, false).await?;
        }
        let before = tx.sequence;
        drafts::run_held_drafts(tx).await?;
        // A held draft may have attacked a bot.
        if tx.sequence == before { Ok(()) } else { bots::play_bots(tx, false).await }
    }
    while is_overtaken(once(tx).await)? {}
    Ok(())
}

pub async fn settle_and_commit(mut tx: CampaignTx) -> Result<()> {
    settle(&mut tx).await?;
    tx.commit().await
}
