//! A game as its log leaves it. The latest few stay in memory, and are checked against the log at every use.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex},
    time::Instant,
};

use anyhow::{Context, Result};
use galaxy_engine::{game::Game, kit::dice::Seed};

use crate::{
    limits::GAMES_IN_MEMORY,
    site::locked,
    store::{Db, campaigns::Campaign},
};

/// A game, and the length of its log.
pub(super) type Loaded = (Arc<dyn Game>, i64);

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

pub(super) fn copy(campaign: &Campaign, game: &dyn Game) -> Result<Box<dyn Game>> {
    if let Some(copy) = game.quick_copy() {
        return Ok(copy);
    }
    let mut copy = (campaign.ruleset.new_game)();
    copy.restore(&game.snapshot()?)?;
    Ok(copy)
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
        Some((game, sequence)) => (copy(campaign, &*game)?, sequence),
        None => {
            let mut game = (campaign.ruleset.new_game)();
            let snapshot = db.snapshot(campaign.id, campaign.ruleset.revision).await?;
            // A snapshot is only a cache: without a readable one, the whole log is replayed.
            let sequence =
                snapshot.filter(|(_, state)| game.restore(state).is_ok()).map_or(0, |(sequence, _)| sequence);
            (game, sequence)
        }
    };
    for row in db.log_after(campaign.id, sequence).await? {
        // Serde's own message could quote a secret.
        game.replay(&row.events)
            .ok()
            .with_context(|| format!("step {} of the game's log cannot be read", row.sequence))?;
        sequence = row.sequence;
    }
    let loaded = (Arc::from(game), sequence);
    if !db.is_transaction() {
        keep(campaign, loaded.clone());
    }
    Ok(loaded)
}
