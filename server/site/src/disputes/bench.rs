//! Who rules on a dispute. Nobody who plays a party, or has played one, is ever its moderator.

use anyhow::Result;
use galaxy_model::{
    disputes::State,
    ids::{CampaignId, EntrantId, UserId},
};
use galaxy_store::{
    Db,
    disputes::Dispute,
    people::{Role, moderators_among},
};

#[derive(Default)]
pub struct Bench {
    /// Ids and names; any one of them rules.
    pub moderators: Vec<(UserId, String)>,
    /// Without a moderator: the entrants that vote.
    pub voters: Vec<EntrantId>,
    /// Every player is a party, so all must agree.
    pub needs_all: bool,
}

impl Bench {
    pub async fn of(db: &mut Db, campaign: CampaignId, dispute: &Dispute) -> Result<Self> {
        let (members, entrants, former) =
            (db.members(campaign).await?, db.entrants(campaign).await?, db.former_players(campaign).await?);
        let players = entrants.iter().filter_map(|entrant| Some((entrant.id, entrant.user_id?))).chain(former);
        let involved: Vec<UserId> = players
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
        let (parties, others): (Vec<_>, Vec<_>) = entrants
            .iter()
            .filter(|entrant| entrant.votes())
            .partition(|entrant| entrant.user_id.is_some_and(|user| involved.contains(&user)));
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

    pub fn has_moderator(&self, user: UserId) -> bool {
        self.moderators.iter().any(|(id, _)| *id == user)
    }
}
