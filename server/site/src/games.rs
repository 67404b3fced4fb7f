//! Games as their logs leave them. The latest few stay in memory, and are checked against the log at every use.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use galaxy_engine::game::{Publication, State};
use galaxy_model::{ids::CampaignId, limits::GAMES_IN_MEMORY};
use galaxy_store::{
    Db,
    campaigns::{Campaign, Damaged},
    games::LogRow,
    seed::Seed,
};
use quick_cache::sync::Cache;
use tokio::sync::OwnedMutexGuard;

use crate::blocking::locked;

/// The log is replayed from the last snapshot, so one is not needed at every commit.
pub(crate) const STEPS_BETWEEN_SNAPSHOTS: i64 = 128;
/// A day of the record is replayed from the last of these before it.
pub(crate) const STEPS_BETWEEN_CHECKPOINTS: i64 = 16 * STEPS_BETWEEN_SNAPSHOTS;

#[derive(Clone)]
pub(crate) struct Loaded {
    pub state: Arc<dyn State>,
    /// The steps of the log that it holds.
    pub sequence: i64,
}

#[derive(Clone)]
pub(crate) struct Games {
    /// By seed as well as id, since after a restore an id can be given out again; and by game, since a campaign that
    /// is text only can take one up.
    kept: Arc<Cache<(CampaignId, Seed, String), Loaded>>,
    queues: Arc<Mutex<HashMap<CampaignId, Arc<tokio::sync::Mutex<()>>>>>,
}

impl Default for Games {
    fn default() -> Self {
        Self { kept: Arc::new(Cache::new(GAMES_IN_MEMORY)), queues: Arc::default() }
    }
}

impl Games {
    /// A campaign's writers on this server take turns, so they seldom overtake each other and hold few connections.
    pub async fn wait_turn(&self, campaign: CampaignId) -> OwnedMutexGuard<()> {
        let queue = {
            let mut queues = locked(&self.queues);
            queues.retain(|_, queue| Arc::strong_count(queue) > 1);
            Arc::clone(queues.entry(campaign).or_default())
        };
        queue.lock_owned().await
    }

    /// Only for a state that has been committed.
    pub fn keep(&self, campaign: &Campaign, loaded: Loaded) {
        let key = (campaign.id, campaign.seed, campaign.game.id.clone());
        if self.kept.peek(&key).is_none_or(|kept| kept.sequence <= loaded.sequence) {
            self.kept.insert(key, loaded);
        }
    }

    /// As the log stands now, which may be later than when `campaign` was read.
    pub async fn latest(&self, db: &mut Db, campaign: &Campaign) -> Result<Loaded> {
        let length = db.log_length(campaign.id).await?;
        self.load(db, campaign, length).await
    }

    pub async fn load(&self, db: &mut Db, campaign: &Campaign, length: i64) -> Result<Loaded> {
        // One that is ahead of the log is of no use: a read began before it, or the database has been rolled back.
        let kept = self
            .kept
            .get(&(campaign.id, campaign.seed, campaign.game.id.clone()))
            .filter(|kept| kept.sequence <= length);
        let (mut state, mut sequence) = match kept {
            Some(kept) if kept.sequence == length => return Ok(kept),
            Some(kept) => (kept.state.copy(), kept.sequence),
            None => {
                let snapshot = db.snapshot(campaign.id, campaign.game.revision).await?;
                resume(campaign, snapshot.filter(|(sequence, _)| *sequence <= length))
            }
        };
        let is_long = length - sequence > 2 * STEPS_BETWEEN_SNAPSHOTS;
        while sequence < length {
            for row in db.log_page(campaign.id, sequence, length).await? {
                replay(campaign, &mut *state, &row)?;
                sequence = row.sequence;
            }
        }
        check_sound(campaign, &*state)?;
        let loaded = Loaded { state: state.into(), sequence };
        if db.is_transaction() {
            return Ok(loaded);
        }
        if is_long {
            // On a full disk the game can still be read.
            let _unsaved =
                db.save_snapshot(campaign.id, sequence, campaign.game.revision, &loaded.state.snapshot()?).await;
        }
        self.keep(campaign, loaded.clone());
        Ok(loaded)
    }
}

/// Applies a row of the log, and returns what it told people.
pub(crate) fn replay(campaign: &Campaign, state: &mut dyn State, row: &LogRow) -> Result<Vec<Publication>> {
    // Serde's own message could quote a secret.
    let cause = || format!("step {} of its log cannot be read", row.sequence);
    Ok(state.replay(&row.events).map_err(|_| Damaged { campaign: campaign.id, cause: cause() })?)
}

pub(crate) fn check_sound(campaign: &Campaign, state: &dyn State) -> Result<()> {
    let cause = "the steps of its log do not add up to a game".to_owned();
    if state.is_sound() { Ok(()) } else { Err(Damaged { campaign: campaign.id, cause }.into()) }
}

/// The game at a stored state, with its step; or, without a readable one, before its first step.
pub(crate) fn resume(campaign: &Campaign, stored: Option<(i64, String)>) -> (Box<dyn State>, i64) {
    let mut state = campaign.game.rules.new_state();
    let sequence = stored.filter(|(_, snapshot)| state.restore(snapshot).is_ok()).map_or(0, |(sequence, _)| sequence);
    (state, sequence)
}
