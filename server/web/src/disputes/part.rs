use galaxy_model::ids::EntrantId;
use galaxy_site::disputes::bench::Bench;
use galaxy_store::disputes::Dispute;

use crate::context::CampaignContext;

/// What the visitor is in one dispute.
#[derive(Clone, Copy)]
pub struct Part {
    pub party: Option<EntrantId>,
    pub voter: Option<EntrantId>,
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
