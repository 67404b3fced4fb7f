//! A new edition of a game's script. With no game master, the players vote on it.

use std::sync::Arc;

use anyhow::Result;
use galaxy_homebrew::{desk::Access, referee::Act, script::Script};
use galaxy_model::{
    confirmations::Done,
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::{
    polls::{Motion, ON_A_SCRIPT, Poll},
    script_drafts::ScriptText,
};

use crate::{
    error::refused,
    play::{CampaignTx, refereeing::instruct},
};

/// None if it is empty.
pub fn script_of(text: &ScriptText) -> Option<Arc<Script>> {
    (!text.source.trim().is_empty()).then(|| Arc::new(Script::new(&text.source, &text.examples)))
}

pub fn text_of(script: Option<&Script>) -> ScriptText {
    let text =
        |script: &Script| ScriptText { source: script.source().to_owned(), examples: script.examples().to_owned() };
    script.map(text).unwrap_or_default()
}

/// `text` has passed its examples and playtests. A new proposal replaces one that is being voted on.
pub async fn propose(tx: &mut CampaignTx, text: ScriptText, by: &str) -> Result<Done> {
    let has_voters = tx.find_entrant(|entrant| entrant.votes()).await?.is_some();
    if !tx.is_running() || tx.campaign.game_masters.current.is_some() || !has_voters {
        return carry_out(tx, &text, by).await.map(|()| Done::InForce);
    }
    tx.rehearse(
        &galaxy_homebrew::referee::Instruction { access: Access::Full, act: Act::Script(script_of(&text)) }
            .directive()?,
    )?;
    let open = tx.db.poll(tx.campaign.id, ON_A_SCRIPT).await?;
    if open.is_some_and(|poll| matches!(poll.motion, Motion::Script(proposed) if proposed == text)) {
        return Err(refused("The players are voting on this very script."));
    }
    tx.db.save_poll(tx.campaign.id, &Poll::new(Motion::Script(text), tx.now)).await?;
    tx.announce("The host proposes a new edition of the script. The players vote on it.").await?;
    tx.log(by, "proposed a new edition of the script.").await.map(|()| Done::PutToTheVote)
}

/// `by` decided it.
pub async fn carry_out(tx: &mut CampaignTx, text: &ScriptText, by: &str) -> Result<()> {
    instruct(tx, Access::Full, Act::Script(script_of(text))).await?;
    tx.db.delete_poll(tx.campaign.id, ON_A_SCRIPT).await?;
    if !tx.campaign.has_started() {
        return Ok(());
    }
    let item = Item::new(Kind::Campaign, tx.now, "The game’s script has changed.", to::SCRIPT.anchor("change"));
    for entrant in tx.db.entrants(tx.campaign.id).await?.iter().filter(|entrant| entrant.has_a_voice()) {
        tx.notify(entrant.user_id, item.clone()).await?;
    }
    tx.log(by, "put a new edition of the script in force.").await
}
