//! Scores, as they would stand if the game ended now.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        notice::Topic,
        prose::{count, list},
        seat::Seat,
    },
    tabletop::{
        cards::Id,
        parsed::{ParsedOrder, optional_number},
    },
};
use serde::Serialize;

use super::{
    Judged, Referee, View,
    cards::{Order, Special},
    state::{Open, Phase, PrivateView},
};
use crate::effect;

/// What each player's tokens on one Order are worth (GO-8.2 to 8.6).
pub fn order_points(tokens: &[u32]) -> Vec<u32> {
    let holders = |amount: u32| tokens.iter().filter(|each| **each == amount).count();
    let first = tokens.iter().copied().max().unwrap_or(0);
    let second = tokens.iter().copied().filter(|each| *each < first).max();
    let second = second.filter(|second| tokens.len() > 2 && holders(first) == 1 && holders(*second) == 1);
    let points = |own: &u32| match *own {
        own if own == first => own,
        own if Some(own) == second => own.div_ceil(2),
        _ => 0,
    };
    tokens.iter().map(points).collect()
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    pub cards: u32,
    pub orders: u32,
    pub consul: u32,
    pub declared: i32,
}

impl Score {
    pub fn total(&self) -> i64 {
        i64::from(self.cards + self.orders + self.consul) + i64::from(self.declared)
    }
}

impl Open {
    /// By seat.
    pub fn points_from(&self, order: Order) -> Vec<u32> {
        order_points(&self.players.iter().map(|player| player.on(order)).collect::<Vec<_>>())
    }

    pub fn score(&self, seen: &PrivateView, seat: Seat) -> Score {
        let (player, points) = (self.player(seat), |id: &Id| self.card(id).and_then(|card| card.ep).unwrap_or(0));
        let (held, is_raven) =
            (&seen.held[seat.index()], |id: &Id| self.card(id).is_some_and(|it| it.special == Some(Special::Raven)));
        let raven = if player.raven[2] > 0 && player.warzone.iter().chain(&player.consul_of).any(is_raven) {
            player.raven[2]
        } else {
            0
        };
        Score {
            cards: player.shown().map(points).sum::<u32>() + held.points + self.bonus_points(seat, &held.cards) + raven,
            orders: Order::ALL.iter().map(|order| self.points_from(*order)[seat.index()]).sum(),
            consul: player.consul_of.as_ref().map_or(0, points),
            declared: player.ledger.iter().map(|(_, points)| points).sum(),
        }
    }
}

impl Referee<'_> {
    pub(super) fn finish(&mut self) {
        let seen = PrivateView::of(self.open, self.secret, None);
        let totals: Vec<(Seat, i64)> =
            self.company.seats().map(|seat| (seat, self.open.score(&seen, seat).total())).collect();
        let present = || totals.iter().filter(|(seat, _)| !self.company.gone.contains(seat));
        let best = present().map(|(_, total)| *total).max();
        self.open.winners = present().filter(|(_, total)| Some(*total) == best).map(|(seat, _)| *seat).collect();
        self.open.phase = Phase::Over;
        let scores = list(totals.iter().map(|(seat, total)| format!("{} {total}", self.name(*seat))), "and");
        let winners = list(self.open.winners.iter().map(|seat| self.name(*seat)), "and");
        let verb = if self.open.winners.len() == 1 { "wins" } else { "share the win" };
        self.announce(Topic::Campaign, format!("The final scores are {scores}. {winners} {verb}."));
    }
}

pub(super) fn declare(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, bonus) = (view.me()?, optional_number(Some(parsed.words))?.unwrap_or(0));
    if view.open.phase != Phase::Scoring || view.open.player(me).is_ready {
        return view.not_now("GO-R9", "Bonus points are declared once, after the last Round.");
    }
    let warrant = if bonus > 0 { parsed.needed_warrant("GO-R9")? } else { String::new() };
    let entry = parsed.reason.clone().filter(|_| bonus > 0).map(|reason| (reason, bonus as i32));
    effect(move |referee| {
        let player = referee.open.player_mut(me);
        player.is_ready = true;
        player.ledger.extend(entry);
        referee.log_of(me, format!("declares {}{warrant}", count(bonus, "bonus point")));
    })
}
