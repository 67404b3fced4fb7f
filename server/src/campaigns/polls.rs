//! The players' votes: on a change of edition, or on a ruling that no moderator can give.

use std::collections::BTreeMap;

use anyhow::Result;
use galaxy_app::campaigns::poll::Ballot;
use galaxy_engine::kit::Moment;
use serde::{Deserialize, Serialize};

use super::CampaignContext;
use crate::{
    accounts::tokens,
    disputes::{bench::Bench, record::Ruling, ruling},
    limits::VOTE_TIME,
    play::CampaignTx,
    rules::moving,
};

const THE_PLAYERS: &str = "The players";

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
    ballots: BTreeMap<i64, bool>,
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

    pub fn has_heard_from(&self, voter: i64) -> bool {
        self.ballots.contains_key(&voter)
    }

    fn ayes_and_noes(&self, voters: &[i64]) -> [usize; 2] {
        [true, false].map(|side| voters.iter().filter(|voter| self.ballots.get(voter) == Some(&side)).count())
    }

    /// A majority of the voters decides at once; at the close, a majority of the votes cast. A tie changes nothing.
    fn result(&self, voters: &[i64], needs_all: bool, now: Moment) -> Option<bool> {
        let [ayes, noes] = self.ayes_and_noes(voters);
        let needed = if needs_all { voters.len().max(1) } else { voters.len() / 2 + 1 };
        match (ayes >= needed, voters.len() - noes < needed) {
            (true, _) => Some(true),
            (_, true) => Some(false),
            _ => (now >= self.closes_at).then_some(!needs_all && ayes > noes),
        }
    }

    pub fn shown(&self, ctx: &CampaignContext, voters: &[i64], needs_all: bool) -> Ballot {
        let [ayes, noes] = self.ayes_and_noes(voters);
        let voter = ctx.entrant().filter(|entrant| voters.contains(&entrant.id));
        let mine = voter.map(|voter| self.ballots.get(&voter.id).copied());
        Ballot { key: self.key.clone(), closes_at: self.closes_at, voters: voters.len(), ayes, noes, needs_all, mine }
    }
}

impl CampaignTx {
    /// Entrants, and whether all must agree.
    async fn voters(&mut self, poll: &Poll) -> Result<(Vec<i64>, bool)> {
        let id = self.campaign.id;
        let Some(dispute) = self.db.dispute(id, poll.subject()).await? else {
            let entrants = self.db.entrants(id).await?;
            return Ok((entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect(), false));
        };
        let bench = Bench::of(&mut self.db, id, &dispute).await?;
        Ok((bench.voters, bench.needs_all))
    }

    /// Returns the key of a confirmation.
    pub async fn cast(&mut self, subject: u32, key: &str, voter: i64, is_for: bool) -> Result<&'static str> {
        let Some(mut poll) = self.db.poll(self.campaign.id, subject).await?.filter(|poll| poll.key == key) else {
            return Ok("closed");
        };
        if self.now < poll.closes_at {
            poll.ballots.insert(voter, is_for);
            self.db.save_poll(self.campaign.id, &poll).await?;
        }
        self.count_votes(&poll).await?;
        Ok(if self.now < poll.closes_at { "voted" } else { "closed" })
    }

    pub async fn count_votes(&mut self, poll: &Poll) -> Result<()> {
        let (voters, needs_all) = self.voters(poll).await?;
        let Some(is_carried) = poll.result(&voters, needs_all, self.now) else { return Ok(()) };
        self.db.delete_poll(self.campaign.id, poll.subject()).await?;
        let [ayes, noes] = poll.ayes_and_noes(&voters);
        let what = match &poll.motion {
            Motion::Edition(_) => "the change of rules".to_owned(),
            Motion::Ruling(number, _) => format!("the ruling proposed in dispute {number}"),
        };
        self.announce(format!(
            "The players {} {what}, with {ayes} for and {noes} against.",
            if is_carried { "accept" } else { "turn down" }
        ))
        .await?;
        let outcome = match (&poll.motion, self.db.dispute(self.campaign.id, poll.subject()).await?) {
            (Motion::Edition(id), _) if is_carried => moving::carry_out(self, id, THE_PLAYERS).await?,
            (Motion::Ruling(_, ruling), Some(mut dispute)) if is_carried => {
                ruling::hand_down(self, &mut dispute, ruling.clone(), (None, THE_PLAYERS)).await?
            }
            _ => Ok(()),
        };
        match outcome {
            Ok(()) => Ok(()),
            Err(refusal) => self.announce(format!("It can no longer be carried out. {refusal}")).await,
        }
    }
}
