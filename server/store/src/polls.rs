//! The players' votes, as they are stored.

use std::collections::BTreeMap;

use galaxy_engine::kit::Moment;
use galaxy_model::{ids::EntrantId, limits::VOTE_TIME};
use serde::{Deserialize, Serialize};

use crate::{disputes::Ruling, tokens};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    Edition(String),
    /// In the dispute of this number.
    Ruling(u32, Ruling),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Poll {
    /// Keeps a ballot on an old page from counting in a later vote.
    pub key: String,
    pub motion: Motion,
    pub closes_at: Moment,
    /// By entrant.
    pub ballots: BTreeMap<EntrantId, bool>,
}

impl Poll {
    pub fn new(motion: Motion, now: Moment) -> Self {
        Self { key: tokens::random(), motion, closes_at: now + VOTE_TIME, ballots: BTreeMap::new() }
    }

    /// The dispute's number, or 0 for the edition.
    pub fn subject(&self) -> u32 {
        match self.motion {
            Motion::Edition(_) => 0,
            Motion::Ruling(number, _) => number,
        }
    }

    pub fn has_heard_from(&self, voter: EntrantId) -> bool {
        self.ballots.contains_key(&voter)
    }

    pub fn ayes_and_noes(&self, voters: &[EntrantId]) -> [usize; 2] {
        [true, false].map(|side| voters.iter().filter(|voter| self.ballots.get(voter) == Some(&side)).count())
    }

    /// A majority of the voters decides at once; at the close, a majority of the votes cast. A tie changes nothing.
    pub fn result(&self, voters: &[EntrantId], needs_all: bool, now: Moment) -> Option<bool> {
        let [ayes, noes] = self.ayes_and_noes(voters);
        let needed = if needs_all { voters.len().max(1) } else { voters.len() / 2 + 1 };
        match (ayes >= needed, voters.len() - noes < needed) {
            (true, _) => Some(true),
            (_, true) => Some(false),
            _ => (now >= self.closes_at).then_some(!needs_all && ayes > noes),
        }
    }
}
