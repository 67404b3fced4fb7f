//! Who rules on a dispute. Nobody who plays a party, or has played one, is ever its moderator.

use anyhow::Result;
use galaxy_app::disputes::State;

use super::record::Dispute;
use crate::{
    campaigns::{CampaignContext, moderators_among},
    store::{Db, people::Role},
};

#[derive(Default)]
pub struct Bench {
    /// Ids and names; any one of them rules.
    pub moderators: Vec<(i64, String)>,
    /// Without a moderator: the entrants that vote.
    pub voters: Vec<i64>,
    /// Every player is a party, so all must agree.
    pub needs_all: bool,
}

impl Bench {
    pub async fn of(db: &mut Db, campaign: i64, dispute: &Dispute) -> Result<Self> {
        let (members, entrants, former) =
            (db.members(campaign).await?, db.entrants(campaign).await?, db.former_players(campaign).await?);
        let players = entrants.iter().map(|entrant| (entrant.id, entrant.user_id)).chain(former);
        let involved: Vec<i64> = players
            .filter(|(entrant, _)| dispute.parties.contains(entrant))
            .map(|(_, user)| user)
            .chain(dispute.users.clone())
            .collect();
        let mut moderators = moderators_among(members.clone());
        moderators.retain(|member| !involved.contains(&member.user_id));
        // An appeal goes to fresh eyes if there are any: another moderator's, or else a host's.
        if let Some((first, _)) =
            dispute.rulings().next().filter(|_| dispute.state() == State::Appealed && !moderators.is_empty())
        {
            let hosts = members
                .iter()
                .filter(|member| member.roles.contains(&Role::Host) && !involved.contains(&member.user_id))
                .cloned()
                .collect();
            let fresh = [moderators.clone(), hosts].map(|group: Vec<_>| {
                group.into_iter().filter(|member| Some(member.user_id) != first.user).collect::<Vec<_>>()
            });
            moderators = fresh.into_iter().find(|group| !group.is_empty()).unwrap_or(moderators);
        }
        if !moderators.is_empty() {
            return Ok(Self {
                moderators: moderators.into_iter().map(|member| (member.user_id, member.name)).collect(),
                ..Self::default()
            });
        }
        let (parties, others): (Vec<_>, Vec<_>) =
            entrants.iter().filter(|entrant| entrant.votes()).partition(|entrant| involved.contains(&entrant.user_id));
        if parties.is_empty() && others.is_empty() {
            // Everyone with a vote has left, and a dispute must not be left with nobody to rule.
            let last_resort = moderators_among(members).into_iter().map(|member| (member.user_id, member.name));
            return Ok(Self { moderators: last_resort.collect(), ..Self::default() });
        }
        let needs_all = others.is_empty();
        Ok(Self {
            moderators: Vec::new(),
            voters: if needs_all { parties } else { others }.iter().map(|entrant| entrant.id).collect(),
            needs_all,
        })
    }

    pub fn has_moderator(&self, user: i64) -> bool {
        self.moderators.iter().any(|(id, _)| *id == user)
    }
}

/// What the visitor is in one dispute.
#[derive(Clone, Copy)]
pub struct Part {
    pub party: Option<i64>,
    pub voter: Option<i64>,
    pub is_moderator: bool,
    /// They gave one of its rulings.
    pub has_ruled: bool,
}

impl Part {
    pub fn of(ctx: &CampaignContext, dispute: &Dispute, bench: &Bench) -> Self {
        let user = ctx.request.user().ok().filter(|_| !ctx.roles.is_empty()).map(|user| user.id);
        let entrant = user.and(ctx.entrant()).map(|entrant| entrant.id);
        Self {
            party: entrant.filter(|id| dispute.parties.contains(id)),
            voter: entrant.filter(|id| bench.voters.contains(id)),
            is_moderator: user.is_some_and(|user| bench.has_moderator(user)),
            has_ruled: user.is_some() && dispute.rulings().any(|(entry, _)| entry.user == user),
        }
    }

    pub fn is_on_the_bench(self) -> bool {
        self.is_moderator || self.voter.is_some()
    }

    pub fn may_read(self) -> bool {
        self.party.is_some() || self.is_on_the_bench() || self.has_ruled
    }
}
