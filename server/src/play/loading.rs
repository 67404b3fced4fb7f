//! A game as its log leaves it. The latest few stay in memory, and are checked against the log at every use.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex},
    time::Instant,
};

use anyhow::Result;
use galaxy_engine::{
    game::{Publication, State},
    kit::dice::Seed,
};

use crate::{
    limits::GAMES_IN_MEMORY,
    site::locked,
    store::{
        Db,
        campaigns::{Campaign, Damaged},
        games::LogRow,
    },
};

/// A game, and the length of its log.
pub(super) type Loaded = (Arc<dyn State>, i64);

/// By seed as well as id, since an id is only unique within one database.
type Shelf = HashMap<(i64, Seed), (Loaded, Instant)>;

static KEPT: LazyLock<Mutex<Shelf>> = LazyLock::new(Mutex::default);

/// Only for a state that has been committed.
pub(super) fn keep(campaign: &Campaign, loaded: Loaded) {
    let (mut kept, key) = (locked(&KEPT), (campaign.id, campaign.seed));
    if kept.get(&key).is_none_or(|((_, sequence), _)| *sequence <= loaded.1) {
        kept.insert(key, (loaded, Instant::now()));
    }
    if kept.len() > GAMES_IN_MEMORY
        && let Some(stalest) = kept.iter().min_by_key(|(_, (_, used))| *used).map(|(key, _)| *key)
    {
        kept.remove(&stalest);
    }
}

pub(super) fn is_kept(campaign: i64) -> bool {
    locked(&KEPT).keys().any(|(id, _)| *id == campaign)
}

/// Applies a row of the log, and returns what it told people.
pub(super) fn replay(campaign: &Campaign, game: &mut dyn State, row: &LogRow) -> Result<Vec<Publication>> {
    // Serde's own message could quote a secret.
    let cause = || format!("step {} of its log cannot be read", row.sequence);
    Ok(game.replay(&row.events).map_err(|_| Damaged { campaign: campaign.id, cause: cause() })?)
}

pub(super) fn check_sound(campaign: &Campaign, game: &dyn State) -> Result<()> {
    let cause = "the steps of its log do not add up to a game".to_owned();
    if game.is_sound() { Ok(()) } else { Err(Damaged { campaign: campaign.id, cause }.into()) }
}

/// The game at a stored state, with its step; or, without a readable one, before its first step.
pub(super) fn resume(campaign: &Campaign, stored: Option<(i64, String)>) -> (Box<dyn State>, i64) {
    let mut game = campaign.game.rules.new_state();
    let sequence = stored.filter(|(_, state)| game.restore(state).is_ok()).map_or(0, |(sequence, _)| sequence);
    (game, sequence)
}

pub(super) async fn load(db: &mut Db, campaign: &Campaign) -> Result<Loaded> {
    let kept = locked(&KEPT).get_mut(&(campaign.id, campaign.seed)).map(|(loaded, used)| {
        *used = Instant::now();
        loaded.clone()
    });
    let length = db.log_length(campaign.id).await?;
    // One that is ahead of the log is of no use: a read began before it, or the database has been rolled back.
    let (mut game, mut sequence) = match kept.filter(|(_, sequence)| *sequence <= length) {
        Some(loaded) if loaded.1 == length => return Ok(loaded),
        Some((game, sequence)) => (game.copy(), sequence),
        None => {
            let snapshot = db.snapshot(campaign.id, campaign.game.revision).await?;
            resume(campaign, snapshot.filter(|(sequence, _)| *sequence <= length))
        }
    };
    let is_long = length - sequence > 2 * super::STEPS_BETWEEN_SNAPSHOTS;
    while sequence < length {
        for row in db.log_page(campaign.id, sequence, length).await? {
            replay(campaign, &mut *game, &row)?;
            sequence = row.sequence;
        }
    }
    check_sound(campaign, &*game)?;
    if is_long && !db.is_transaction() {
        // On a full disk the game can still be read.
        let _unsaved = db.save_snapshot(campaign.id, sequence, campaign.game.revision, &game.snapshot()?).await;
    }
    let loaded = (Arc::from(game), sequence);
    if !db.is_transaction() {
        keep(campaign, loaded.clone());
    }
    Ok(loaded)
}
