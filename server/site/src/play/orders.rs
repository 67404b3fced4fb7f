//! A player's orders, from the turn page, a table or the API.

use std::sync::Arc;

use anyhow::Result;
use galaxy_engine::{
    draft,
    game::{Commit, Directive, Leniency, View},
};
use galaxy_model::{
    ids::UserId,
    limits::{DAY, MAX_MOVES_A_DAY, MAX_ORDERS_IN_A_MOVE},
};
use galaxy_store::{games::Draft, people::Entrant};

use super::{
    CampaignTx, Player, bots, catch_up, drafts,
    storing::raise_revisions,
    tx::{Resolved, is_overtaken},
};
use crate::{error::refused, site::Site};

/// The seat changed hands while the request waited.
#[derive(Debug, thiserror::Error)]
#[error("the seat has another player")]
pub struct SeatLost;

/// What a player's orders are written from.
pub struct Position {
    pub view: Arc<dyn View>,
    pub has_held_turn: bool,
}

/// A player's orders, worked but not stored, with the campaign locked. The sender checks that they are still wanted.
pub struct Submission {
    pub tx: CampaignTx,
    pub entrant: Entrant,
    /// The saved one.
    pub draft: Draft,
    /// As it was before the orders.
    pub view: Arc<dyn View>,
    pub orders: String,
    /// The first line that takes the player out of the game.
    pub line_to_confirm: Option<usize>,
    resolved: Resolved,
    player: Player,
}

/// Orders that are stored, in a transaction that is not yet committed.
pub struct Accepted {
    pub tx: CampaignTx,
    pub commit: Commit,
    /// As it now is.
    pub draft: Draft,
    player: Player,
}

/// Works the orders that `write` gives, outside the lock. If another writer comes first, it starts again.
pub async fn submit<T: Send + 'static>(
    site: &Site,
    player: Player,
    write: impl Fn(&Position) -> (String, T) + Send + Sync + 'static,
) -> Result<(Submission, T)> {
    let (write, seat) = (Arc::new(write), player.seat);
    let mut tx = CampaignTx::open(site, player.campaign).await?;
    let (resolved, (view, orders, line_to_confirm, rest)) = loop {
        catch_up(&mut tx).await?;
        // A script can be slow, so not even a second try runs under the lock.
        if galaxy_homebrew::has_script(&tx.campaign.options) {
            tx.unlock().await?;
        }
        let (write, has_held_turn) = (Arc::clone(&write), drafts::has_held_turn(&tx, seat));
        let has_table = tx.campaign.game.has_table();
        let work = move |view: &Arc<dyn View>| {
            let (orders, rest) = write(&Position { view: Arc::clone(view), has_held_turn });
            // `count_move` will refuse it, so it is not worked.
            let played = if has_table && is_too_long_a_move(&orders) { String::new() } else { orders.clone() };
            let line_to_confirm = draft::check_size(&played).ok().and_then(|()| view.line_to_confirm(&played));
            (played, (Arc::clone(view), orders, line_to_confirm, rest))
        };
        match tx.resolve(seat, Leniency::AllOrNothing, work).await {
            Ok(resolved) => break resolved,
            // It keeps the lock for its second try, so that a busy rival cannot starve it.
            Err(error) => is_overtaken(Err(error))?,
        };
    };
    let entrant = own_entrant(&mut tx, player).await?;
    let draft = tx.db.draft(player.campaign, seat).await?;
    Ok((Submission { tx, entrant, draft, view, orders, line_to_confirm, resolved, player }, rest))
}

/// Locks the campaign for a player who gives no order.
pub async fn begin_as(site: &Site, player: Player) -> Result<CampaignTx> {
    let mut tx = crate::play::begin(site, player.campaign).await?;
    own_entrant(&mut tx, player).await?;
    Ok(tx)
}

async fn own_entrant(tx: &mut CampaignTx, player: Player) -> Result<Entrant> {
    let is_own = |entrant: &Entrant| entrant.seat == Some(player.seat) && entrant.user_id == player.user;
    Ok(tx.find_entrant(is_own).await?.ok_or(SeatLost)?)
}

pub fn status_of(tx: &CampaignTx, player: Player) -> Option<galaxy_engine::game::SeatStatus> {
    tx.status().seats.into_iter().nth(player.seat.index())
}

impl Submission {
    /// Why the line that needs confirming cannot be committed, if it cannot.
    pub fn doubt(&self, is_confirmed: bool) -> Option<Doubt> {
        self.line_to_confirm?;
        match self.entrant.absence {
            Some(_) => Some(Doubt::StandIn),
            None => (!is_confirmed).then_some(Doubt::Unconfirmed),
        }
    }

    /// Whether any order was found, legal or not.
    pub fn has_orders(&self) -> bool {
        !self.resolved.commit.entries.is_empty() || self.resolved.commit.refusal.is_some()
    }

    pub async fn save_draft(&mut self, draft: Draft) -> Result<()> {
        self.tx.db.save_draft(self.player.campaign, self.player.seat, &draft).await?;
        self.draft = draft;
        Ok(())
    }

    /// Refuses more moves than a table takes.
    pub async fn count_move(&mut self) -> Result<()> {
        count_move(&mut self.tx, self.player.user, &self.orders).await
    }

    /// The orders, their outcomes and the draft's new revision are stored together or not at all.
    /// `kept` gives the draft that is left, if the orders came from it. `last_commit` tells a repeat of their form.
    pub async fn accept(self, last_commit: String, kept: impl FnOnce(&Commit) -> Option<String>) -> Result<Accepted> {
        let Self { mut tx, entrant, mut draft, view, resolved, player, .. } = self;
        let seat = player.seat;
        tx.told.remove(&seat);
        tx.actor = Some(seat);
        let kept = kept(&resolved.commit);
        // A trade or a vote leaves the turn, and so the pages that are open on it, as they were.
        let is_aside = kept.is_none()
            && view.turn_mark().is_some_and(|mark| resolved.view(seat).and_then(|view| view.turn_mark()) == Some(mark));
        let commit = tx.accept(resolved).await?;
        if commit.entries.is_empty() {
            return Ok(Accepted { tx, commit, draft, player });
        }
        draft.revision += 1;
        if !is_aside {
            draft = Draft { earlier: None, generation: draft.generation + 1, last_commit, ..draft };
        }
        draft.text = kept.unwrap_or(draft.text);
        tx.db.save_draft(player.campaign, seat, &draft).await?;
        // An order of their own shows that a player is back.
        if entrant.bot.is_some() {
            bots::let_bot_mind(&mut tx, &entrant, false).await?;
        }
        raise_revisions(&mut tx, Some(seat)).await?;
        Ok(Accepted { tx, commit, draft, player })
    }
}

pub enum Doubt {
    /// A stand-in cannot take a seat out of the game.
    StandIn,
    Unconfirmed,
}

impl Accepted {
    /// Lets bots answer, and held drafts run. Returns whether anything did. The orders may be on disk by then,
    /// so whatever tells a repeat of them is stored first.
    pub async fn settle(&mut self) -> Result<bool> {
        let before = self.tx.sequence;
        crate::play::settle(&mut self.tx).await?;
        raise_revisions(&mut self.tx, None).await?;
        Ok(self.tx.sequence != before)
    }

    /// How many notices the orders have brought their player so far.
    pub fn news(&self) -> i64 {
        self.tx.told.get(&self.player.seat).copied().unwrap_or(0)
    }

    pub async fn mark_seen(&mut self) -> Result<()> {
        self.tx.mark_seen(self.player.seat).await
    }
}

fn is_too_long_a_move(orders: &str) -> bool {
    orders.lines().filter(|line| !line.trim().is_empty()).count() > MAX_ORDERS_IN_A_MOVE
}

/// Declarations at a table, and changes to sealed orders, are free, so without a limit one seat could bury the log.
pub async fn count_move(tx: &mut CampaignTx, user: UserId, orders: &str) -> Result<()> {
    if tx.campaign.game.has_drafts() {
        return Ok(());
    }
    let (made, _) = tx.db.count_attempt(&format!("moves {} {user}", tx.campaign.id), tx.now, DAY).await?;
    if tx.campaign.game.has_table() && is_too_long_a_move(orders) {
        return Err(refused(format!("At a table, send at most {MAX_ORDERS_IN_A_MOVE} orders at a time.")));
    }
    if made > MAX_MOVES_A_DAY {
        return Err(refused(format!("A player can send orders at most {MAX_MOVES_A_DAY} times in 24 hours.")));
    }
    Ok(())
}

/// Takes a player's own card file, for one of their sides.
pub async fn load_cards(tx: &mut CampaignTx, player: Player, side: &str, text: &str) -> Result<()> {
    tx.actor = Some(player.seat);
    tx.direct(&Directive::Load { seat: player.seat, side: side.to_owned(), text: text.to_owned() }).await
}

/// For a practice day, whose turn ends with it, so that one with no orders is not owed tomorrow.
pub async fn draft_the_end(tx: &mut CampaignTx, player: Player, draft: Draft) -> Result<()> {
    let ending = [("do".to_owned(), "end".to_owned())].into();
    let Ok(edit) = tx.view_of(player.seat())?.edit(&draft.text, &ending) else { return Ok(()) };
    tx.db.save_draft(tx.campaign.id, player.seat(), &Draft { text: edit.text, ..draft }).await
}
