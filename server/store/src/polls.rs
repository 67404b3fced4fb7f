//! The players' votes, as they are stored.

use std::collections::BTreeMap;

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{
    ids::{CampaignId, EntrantId},
    limits::VOTE_TIME,
};
use serde::{Deserialize, Serialize};

use crate::{Db, db::params, disputes::Ruling, script_drafts::ScriptText, tokens};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    Edition(String),
    /// In the dispute of this number.
    Ruling(u32, Ruling),
    /// Their id and name; or none, for open orders.
    GameMaster(Option<(galaxy_model::ids::UserId, String)>),
    Script(ScriptText),
}

/// The subject of a vote on a game master. No dispute has this number.
pub const ON_A_GAME_MASTER: u32 = u32::MAX;
/// Likewise, on a game's script.
pub const ON_A_SCRIPT: u32 = u32::MAX - 1;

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
            Motion::GameMaster(_) => ON_A_GAME_MASTER,
            Motion::Script(_) => ON_A_SCRIPT,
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

impl Db {
    pub async fn save_poll(&mut self, campaign: CampaignId, poll: &Poll) -> Result<()> {
        let sql = "INSERT INTO polls (campaign_id, subject, closes_at, record) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (campaign_id, subject) DO UPDATE SET closes_at = $3, record = $4";
        self.run(sql, params![campaign, i64::from(poll.subject()), poll.closes_at, &serde_json::to_string(poll)?])
            .await
            .map(drop)
    }

    pub async fn polls(&mut self, campaign: CampaignId) -> Result<Vec<Poll>> {
        self.all("SELECT record FROM polls WHERE campaign_id = $1 ORDER BY closes_at", params![campaign], |row| {
            row.json("record")
        })
        .await
    }

    pub async fn poll(&mut self, campaign: CampaignId, subject: u32) -> Result<Option<Poll>> {
        Ok(self.polls(campaign).await?.into_iter().find(|poll| poll.subject() == subject))
    }

    pub async fn delete_poll(&mut self, campaign: CampaignId, subject: u32) -> Result<()> {
        self.run("DELETE FROM polls WHERE campaign_id = $1 AND subject = $2", params![campaign, i64::from(subject)])
            .await
            .map(drop)
    }
}
