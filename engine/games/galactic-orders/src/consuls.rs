//! The variant Consuls of the Empire: later players may share a Core World.

use galaxy_engine::{
    kit::{
        notice::Topic,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{Id, name_of},
        parsed::ParsedOrder,
    },
};

use super::{Judged, ROUNDS, Referee, View, cards::Type};
use crate::{actions::ActionView, effect};

impl Referee<'_> {
    pub(super) fn offer_claims(&mut self, conqueror: Seat, world: Id) {
        let is_core = self.open.card(&world).is_some_and(|card| card.is(Type::CoreWorld));
        if !is_core || !self.company.is("consuls", "on") || self.open.round + 1 < ROUNDS {
            return;
        }
        let later =
            self.company.round_from(self.open.destiny).into_iter().skip_while(|seat| *seat != conqueror).skip(1);
        let can_claim = |seat: &Seat| {
            let player = self.open.player(*seat);
            !player.has_passed && !player.has_claimed && player.pool > 0
        };
        (self.open.queue, self.open.offer) = (later.filter(can_claim).collect(), Some(world));
    }
}

fn offered(view: &View, parsed: &ParsedOrder<'_>) -> Result<(Seat, Id), Refusal> {
    parsed.is_bare(&[])?;
    let me = view.me()?;
    match view.open.offer.clone().filter(|_| view.open.queue.first() == Some(&me)) {
        Some(world) => Ok((me, world)),
        None if view.open.player(me).has_claimed => refuse!("GO-9.3", "You have placed your one claim of the game."),
        None => view.not_now("GO-9.2", "No Core World is on offer to you."),
    }
}

pub(super) fn claim(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, world) = offered(view, parsed)?;
    if view.open.player(me).pool == 0 {
        refuse!("GO-R4", "You have no token left to claim it with.");
    }
    effect(move |referee| {
        referee.open.queue.remove(0);
        referee.announce(
            Topic::War,
            format!("{} lays claim to {}.", referee.name(me), name_of(&referee.open.cards, &world)),
        );
        let player = referee.open.player_mut(me);
        (player.pool, player.has_claimed, player.claim) = (player.pool - 1, true, Some(world));
    })
}

pub(super) fn decline(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, world) = offered(view, parsed)?;
    effect(move |referee| {
        referee.open.queue.remove(0);
        referee.log_of(me, format!("does not claim {}", name_of(&referee.open.cards, &world)));
    })
}

pub(super) fn withdraw(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["claim", "my claim"])?;
    let me = view.turn_of_mine("GO-9.4")?;
    let Some(world) = view.open.player(me).claim.clone() else { refuse!("GO-9.4", "You have no claim to withdraw.") };
    effect(move |referee| {
        let player = referee.open.player_mut(me);
        (player.pool, player.claim) = (player.pool + 1, None);
        referee.log_of(me, format!("withdraws the claim to {}", name_of(&referee.open.cards, &world)));
    })
}
