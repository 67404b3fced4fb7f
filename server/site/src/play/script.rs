//! Running a game's script when a phase has closed, and stopping the clock if it fails.

use anyhow::Result;
use galaxy_engine::kit::refusal::Refusal;
use galaxy_homebrew::{
    desk::Access,
    referee::{Act, Instruction},
};
use galaxy_model::{
    notices::{Item, Kind},
    routes::to,
};

use super::{
    CampaignTx,
    refereeing::{homebrew, instruct},
};
use crate::error::refusal_in;

/// A game that only bots still play might never end. After so many reports it moves on only with the day.
const MOST_HURRIED_REPORTS: u32 = 500;

fn is_due(tx: &CampaignTx) -> bool {
    !tx.campaign.is_archived && homebrew(&*tx.state).is_ok_and(|game| game.is_script_due())
}

/// Whether the clock's job should soon take up a phase that has been left waiting.
pub(super) fn is_waiting(tx: &CampaignTx) -> bool {
    is_due(tx) && homebrew(&*tx.state).is_ok_and(|game| game.reports() < MOST_HURRIED_REPORTS)
}

/// Returns whether it was due.
pub(super) async fn run_if_due(tx: &mut CampaignTx) -> Result<bool> {
    if !is_due(tx) {
        return Ok(false);
    }
    let resolve = Instruction { access: Access::Full, act: Act::Resolve }.directive()?;
    if let Some(fault) = refusal_in(tx.direct_aside(resolve).await)? {
        halt(tx, &fault).await?;
    }
    Ok(true)
}

/// Every member is told, unless the clock has stopped already.
pub(super) async fn halt(tx: &mut CampaignTx, fault: &Refusal) -> Result<()> {
    if refusal_in(instruct(tx, Access::Full, Act::Halt(fault.message.clone())).await)?.is_some() {
        return Ok(());
    }
    let item = Item::new(Kind::Campaign, tx.now, format!("The game’s clock has stopped. {fault}"), to::SCRIPT);
    for member in tx.db.members(tx.campaign.id).await? {
        tx.notify(member.user_id, item.clone()).await?;
    }
    Ok(())
}
