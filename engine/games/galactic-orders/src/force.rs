//! The least force that takes a World, for a button and for bots.

use galaxy_engine::{
    kit::{
        prose::{count, list},
        seat::Seat,
    },
    tabletop::{cards::all_of, parsed::typed},
};

use super::{
    View,
    cards::{Card, KNIGHT_STRENGTH, Order, Type},
};
use crate::effects::EffectView;

/// Only the strongest cards are looked through, since every choice of them is tried.
const MOST_UNITS: usize = 7;
const MOST_TACTICS: usize = 3;

/// An order that conquers it, and what that uses in words.
pub(super) fn least_force(view: &View, me: Seat, world: &Card) -> Option<(String, String)> {
    let (open, player) = (&view.open, view.open.player(me));
    let size = |card: &Card| card.strength().iter().sum::<u32>();
    let mut units: Vec<&Card> = open.in_warzone(me, Type::Unit).collect();
    units.sort_by_key(|card| std::cmp::Reverse(size(card)));
    units.truncate(MOST_UNITS);
    let tactics = all_of(&open.cards, &view.seen.hand).filter(|card| card.is(Type::Tactic));
    let tactics: Vec<&Card> =
        tactics.filter(|card| size(card) > 0 || !card.on_invade.is_empty()).take(MOST_TACTICS).collect();
    fn some<'a>(cards: &[&'a Card], mask: usize) -> impl Iterator<Item = &'a Card> {
        cards.iter().enumerate().filter(move |(at, _)| mask >> at & 1 == 1).map(|(_, card)| *card)
    }
    let needed = open.needed_for(me, world);
    let has_own_bonus = units.iter().any(|unit| !unit.on_invade.is_empty());
    let mut best: Option<(u32, Vec<&Card>, [u32; 2])> = None;
    for from_hand in 0..1 << tactics.len() {
        let energy: u32 = some(&tactics, from_hand).filter_map(|card| card.deploy_cost).sum();
        // Unless a Unit has a bonus of its own, only their number changes it.
        let mut bonuses: [Option<Vec<[u32; 2]>>; MOST_UNITS + 1] = Default::default();
        for deployed in (0..1usize << units.len()).filter(|_| energy < player.energy) {
            let force: Vec<&Card> = some(&units, deployed).chain(some(&tactics, from_hand)).collect();
            if has_own_bonus {
                bonuses = Default::default();
            }
            let ways = bonuses[deployed.count_ones() as usize].get_or_insert_with(|| view.bonuses(me, &force));
            for bonus in ways.iter() {
                let strength = |arm: usize| force.iter().map(|card| card.strength()[arm]).sum::<u32>() + bonus[arm];
                let knights = [0, 1].map(|arm| needed[arm].saturating_sub(strength(arm)).div_ceil(KNIGHT_STRENGTH));
                let cost = some(&units, deployed).map(|unit| 1 + size(unit)).sum::<u32>()
                    + energy
                    + 4 * (knights[0] + knights[1]);
                if knights[0] + knights[1] <= player.on(Order::Knighthood) && best.as_ref().is_none_or(|it| cost < it.0)
                {
                    best = Some((cost, force.clone(), knights));
                }
            }
        }
    }
    let (_, force, knights) = best?;
    let mut order = format!("invade {}", typed(&world.id));
    if !force.is_empty() {
        order += &format!(" with {}", force.iter().map(|card| typed(&card.id)).collect::<Vec<_>>().join(", "));
    }
    let tokens = knights[0] + knights[1];
    if tokens > 0 {
        order += &format!(" knights {} fleet, {} ground", knights[0], knights[1]);
    }
    let names =
        force.iter().map(|card| card.name.to_string()).chain((tokens > 0).then(|| count(tokens, "Knighthood token")));
    Some((order, list(names, "and")))
}
