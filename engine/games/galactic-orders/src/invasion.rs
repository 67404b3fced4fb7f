//! Invasions, which succeed or are refused whole, and the garrison that follows.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        notice::Topic,
        phrase::Phrase,
        prose::{count, list},
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{Id, all_of, find, take},
        parsed::{ParsedOrder, counted, items, optional_number, split},
    },
};

use super::{
    Judged, Referee, View,
    actions::{Offer, Price},
    cards::{Card, KNIGHT_STRENGTH, Order, Special, Type},
    state::Invasion,
};
use crate::{actions::ActionView, effect, effects::EffectView};

vocabulary!(Arm, "Fleet or Ground" { Fleet = "fleet", Ground = "ground" });

/// "1 fleet, 2 ground", or "fleet 1, ground 2".
fn arms(phrase: Option<Phrase<'_>>) -> Result<[u32; 2], Refusal> {
    let mut amounts = [0; 2];
    for item in phrase.into_iter().flat_map(|phrase| phrase.parts(&[",", "and"])).filter(|item| !item.is_empty()) {
        let (name, rest) = item.split_at(1);
        let (amount, arm) = if rest.starts_with_digit() {
            (galaxy_engine::tabletop::parsed::number(rest)?, name)
        } else {
            counted(item)?
        };
        amounts[Arm::read(arm.text())? as usize] += amount;
    }
    Ok(amounts)
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Plan {
    world: Option<Id>,
    /// From the Warzone.
    units: Vec<Id>,
    /// From the hand.
    tactics: Vec<Id>,
    knights: [u32; 2],
    bonus: [u32; 2],
    /// The tokens are for Phantom Ship, and the discount for the dearest card from the hand.
    offer: Offer,
}

#[easy_ext::ext(InvasionView)]
pub(crate) impl View {
    fn plan(&self, me: Seat, words: Phrase<'_>) -> Result<Plan, Refusal> {
        let (open, player) = (&self.open, self.open.player(me));
        words.read(&["with", "knights", "bonus", "merchant", "discount"], |clauses| {
            let worlds = open.central.iter().chain(&player.claim).filter_map(|id| open.card(id));
            let mut plan = Plan {
                world: Some(find(clauses.head, worlds, "in the Central Zone")?.id.clone()),
                knights: arms(clauses.get("knights"))?,
                bonus: arms(clauses.get("bonus"))?,
                offer: Offer {
                    tokens: optional_number(clauses.get("merchant"))?.unwrap_or(0),
                    discount: optional_number(clauses.get("discount"))?.unwrap_or(0),
                },
                ..Plan::default()
            };
            let (mut deployed, mut hand) = (player.warzone.clone(), self.seen.hand.clone());
            for item in clauses.get("with").map(items).unwrap_or_default() {
                let units = all_of(&open.cards, &deployed).filter(|card| card.is(Type::Unit));
                let card = find(
                    item,
                    units.chain(all_of(&open.cards, &hand)),
                    "left among your Units in the Warzone, or in your hand",
                )?;
                let (id, is_tactic) = (card.id.clone(), card.is(Type::Tactic));
                match take(&mut deployed, &id) {
                    Some(unit) => plan.units.push(unit),
                    None if is_tactic => plan.tactics.extend(take(&mut hand, &id)),
                    None => refuse!(
                        "GO-R3",
                        "{} is in your hand. A Unit must be deployed before it can invade.",
                        item.text()
                    ),
                }
            }
            Ok(plan)
        })
    }

    fn prices(&self, me: Seat, plan: &Plan, tactics: &[Card], parsed: &ParsedOrder<'_>) -> Result<Vec<Price>, Refusal> {
        let phantom = tactics.iter().position(|card| card.special == Some(Special::PhantomShip));
        if plan.offer.tokens > 0 && phantom.is_none() {
            refuse!("GO-4.5", "The Merchant Alliance lowers only a Unit’s Deploy Cost, and no Unit is deployed here.");
        }
        let discounted = phantom.or_else(|| (0..tactics.len()).max_by_key(|at| tactics[*at].deploy_cost));
        let offer = |at| Offer {
            tokens: if phantom == Some(at) { plan.offer.tokens } else { 0 },
            discount: if discounted == Some(at) { plan.offer.discount } else { 0 },
        };
        tactics.iter().enumerate().map(|(at, card)| self.price(me, card, Order::Merchant, offer(at), parsed)).collect()
    }
}

pub(super) fn invade(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, open) = (view.turn_of_mine("GO-R2")?, &view.open);
    let (plan, player) = (view.plan(me, parsed.words)?, open.player(me));
    let Some(world) = plan.world.as_ref().and_then(|id| open.card(id)).filter(|card| card.is(Type::World)).cloned()
    else {
        refuse!("GO-R3", "Only a World can be invaded.");
    };
    let is_claim = player.claim.as_ref() == Some(&world.id);
    if !is_claim {
        view.without_claim(me)?;
    }
    if world.fleet.is_none() && world.ground.is_none() {
        refuse!(
            "GO-R12",
            "The card file gives {} no strengths. First order “describe {} with fleet 2, ground 3”, or whatever it \
             shows.",
            world.name,
            world.name
        );
    }
    let [units, tactics] =
        [&plan.units, &plan.tactics].map(|ids| all_of(&open.cards, ids).cloned().collect::<Vec<Card>>());
    let prices = view.prices(me, &plan, &tactics, parsed)?;
    let energy = 1 + prices.iter().map(|price| price.energy).sum::<u32>();
    view.can_pay(me, 1, energy)?;
    // A Tactic's own token can be spent in the same Invasion (GO-R5), if the pool still has one for it.
    let icons = tactics.iter().filter_map(|card| card.order).take((player.pool + plan.offer.tokens) as usize);
    let knights = plan.knights[0] + plan.knights[1];
    view.holds_tokens(
        me,
        Order::Knighthood,
        knights,
        icons.filter(|order| *order == Order::Knighthood).count() as u32,
    )?;
    let warrant = if plan.bonus == [0, 0] {
        parsed.warrant()
    } else {
        format!(
            ", with a bonus of {}{}",
            list(
                plan.bonus
                    .iter()
                    .zip(["Fleet", "Ground"])
                    .filter(|(bonus, _)| **bonus > 0)
                    .map(|(bonus, kind)| format!("{bonus} {kind}")),
                "and"
            ),
            parsed.needed_warrant("GO-7.1")?
        )
    };
    let strength = [0, 1].map(|arm| {
        units.iter().chain(&tactics).map(|card| card.strength()[arm]).sum::<u32>()
            + plan.knights[arm] * KNIGHT_STRENGTH
            + plan.bonus[arm]
    });
    let needed = open.needed_for(me, &world);
    let ways = view.bonuses(me, &units.iter().chain(&tactics).collect::<Vec<_>>());
    let ways = ways.into_iter().map(|bonus| [strength[0] + bonus[0], strength[1] + bonus[1]]);
    let strength =
        ways.min_by_key(|way| needed[0].saturating_sub(way[0]) + needed[1].saturating_sub(way[1])).unwrap_or(strength);
    if strength[0] < needed[0] || strength[1] < needed[1] {
        refuse!(
            "GO-R3",
            "{} needs Fleet {} and Ground {}, but what you send makes Fleet {} and Ground {}. Nothing is spent.",
            world.name,
            needed[0],
            needed[1],
            strength[0],
            strength[1]
        );
    }
    effect(move |referee| {
        referee.pay(me, 1, &Price { energy: 1, tokens: 0, order: Order::Knighthood, warrant: String::new() });
        prices.iter().for_each(|price| referee.pay(me, 0, price));
        referee.discard_from_hand(me, &plan.tactics);
        let tokens: String = tactics.iter().map(|card| referee.place_token(me, card)).collect();
        referee.take_tokens(me, Order::Knighthood, knights);
        let prize = if is_claim { None } else { take(&mut referee.open.central, &world.id) };
        let player = referee.open.player_mut(me);
        player.discards.extend(plan.units.iter().filter_map(|unit| take(&mut player.warzone, unit)));
        player.warzone.extend(prize);
        player.consul_of = player.claim.take().or(player.consul_of.take());
        let knights = (knights > 0).then(|| count(knights, "Knighthood token"));
        let force = list(units.iter().chain(&tactics).map(|card| card.name.to_string()).chain(knights), "and");
        let effect = if is_claim { "becomes a Consul of" } else { "conquers" };
        let mut sums = format!("Fleet {}, Ground {}, for {energy} Energy", strength[0], strength[1]);
        if plan.offer.tokens > 0 {
            sums += &format!(" and {}", count(plan.offer.tokens, "Merchant Alliance token"));
        }
        if plan.offer.discount > 0 && !tactics.is_empty() {
            sums += &format!(", after a discount of {}", plan.offer.discount);
        }
        referee.announce(
            Topic::War,
            format!("{} {effect} {} with {force}: {sums}{warrant}.{tokens}", referee.name(me), world.name),
        );
        referee.open.player_mut(me).conquests += 1;
        for ship in tactics.iter().filter(|card| card.is(Type::Unit)) {
            let player = referee.open.player_mut(me);
            (player.deploys, player.credit) = (player.deploys + 1, 0);
            referee.open.resolve(me, ship, &ship.on_play);
        }
        let triggered: Vec<Card> = referee.open.in_force(me).chain(&units).chain(&tactics).cloned().collect();
        triggered.iter().for_each(|card| referee.open.resolve(me, card, &card.on_conquest));
        let units: Vec<Id> =
            units.iter().chain(&tactics).filter(|card| card.is(Type::Unit)).map(|card| card.id.clone()).collect();
        let is_over = units.is_empty();
        referee.open.invasion = Some(Invasion { by: me, world: world.id, units, is_claim });
        if is_over {
            referee.close_invasion();
        }
    })
}

impl Referee<'_> {
    fn close_invasion(&mut self) {
        match self.open.invasion.take() {
            Some(Invasion { is_claim: true, .. }) => self.end_turn(),
            Some(Invasion { by, world, .. }) => self.offer_claims(by, world),
            None => {}
        }
    }
}

#[easy_ext::ext(InvasionOutcome)]
pub(crate) impl View {
    /// The Units of the viewer's open Invasion that are still among their discards.
    fn invaders(&self, rule: &'static str) -> Result<(&Invasion, Vec<&Card>), Refusal> {
        let Some(invasion) = self.open.invasion.as_ref().filter(|invasion| Some(invasion.by) == self.who) else {
            refuse!(rule, "That follows a conquest in which you used a Unit.");
        };
        let is_discarded = |id: &Id| self.open.player(invasion.by).discards.contains(id);
        Ok((invasion, all_of(&self.open.cards, &invasion.units).filter(|card| is_discarded(&card.id)).collect()))
    }
}

pub(super) fn garrison(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (invasion, units) = view.invaders("GO-6.4")?;
    let is_none = !parsed.words.is_empty() && items(parsed.words).is_empty();
    if invasion.is_claim && !is_none {
        refuse!("GO-9.5", "A Consul cannot garrison the World. Order “garrison none”.");
    }
    let unit = (!is_none).then(|| find(parsed.words, units, "among the Units of that Invasion").cloned()).transpose();
    let (unit, me, world) =
        (unit.map_err(|refusal| Refusal::by("GO-6.4", refusal.message))?, invasion.by, invasion.world.clone());
    effect(move |referee| {
        let player = referee.open.player_mut(me);
        player
            .garrisons
            .extend(unit.as_ref().and_then(|unit| take(&mut player.discards, &unit.id)).map(|unit| (world, unit)));
        referee.log_of(
            me,
            unit.map_or_else(
                || "leaves no garrison".to_owned(),
                |unit| format!("leaves {} as the garrison", unit.name),
            ),
        );
        referee.close_invasion();
    })
}

/// A Tactic such as Superior Engineering takes Phantom Ship back into hand.
pub(super) fn retrieve(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (ship, tactic) = split(parsed.words, &["with", "using"]);
    let tactic = tactic.ok_or_else(|| Refusal::unreadable("Name the Tactic that takes it back."))?;
    let (invasion, units) = view.invaders("GO-7.4")?;
    let (me, ship) = (invasion.by, find(ship, units, "among the Units of that Invasion")?.clone());
    let tactic = find(tactic, all_of(&view.open.cards, &view.seen.hand), "in your hand")?.clone();
    if ship.special != Some(Special::PhantomShip) || !tactic.is(Type::Tactic) || tactic.is(Type::Unit) {
        refuse!(
            "GO-7.4",
            "That is for a Tactic to take back Phantom Ship. For any other effect, declare it with “move”."
        );
    }
    if tactic.has_effects() {
        refuse!("GO-7.4", "The referee knows what {} does. Play it.", tactic.name);
    }
    let price = view.price(me, &tactic, Order::Merchant, Offer::default(), parsed)?;
    view.can_pay(me, 0, price.energy)?;
    effect(move |referee| {
        referee.pay(me, 0, &price);
        referee.discard_from_hand(me, std::slice::from_ref(&tactic.id));
        referee.secret.players[me.index()].hand.extend(take(&mut referee.open.players[me.index()].discards, &ship.id));
        referee.open.invasion.iter_mut().for_each(|invasion| drop(take(&mut invasion.units, &ship.id)));
        let token = referee.place_token(me, &tactic);
        referee.log(format!(
            "{} plays {}, and takes {} back into hand.{token}",
            referee.name(me),
            tactic.name,
            ship.name
        ));
    })
}
