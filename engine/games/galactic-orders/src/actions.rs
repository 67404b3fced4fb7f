//! A turn of the Action Phase: drafting, deploying, Tactics, and the Orders' tokens.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        phrase::Phrase,
        prose::count,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{all_of, find, name_of, take},
        effects::Resolution,
        parsed::{ParsedOrder, counted, optional_number},
    },
};

use super::{
    Judged, Referee, View,
    cards::{Card, DISCOUNT, MINED_ENERGY, MOST_AP, MYSTIC_CARDS, Order, Special, Type},
    state::Phase,
};
use crate::{effect, effects::EffectView};

/// What a card costs once its discounts are taken.
pub(super) struct Price {
    pub energy: u32,
    pub tokens: u32,
    pub order: Order,
    pub warrant: String,
}

impl Price {
    fn in_words(&self) -> String {
        let tokens = if self.tokens > 0 {
            format!(" and {}", count(self.tokens, &format!("{} token", self.order.title())))
        } else {
            String::new()
        };
        format!("for {} Energy{tokens}{}", self.energy, self.warrant)
    }
}

/// What a card is bought with: tokens of an Order, and a discount that the player declares.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Offer {
    pub tokens: u32,
    pub discount: u32,
}

#[easy_ext::ext(ActionView)]
pub(crate) impl View {
    /// The active seat, with nothing else to settle first.
    fn turn_of_mine(&self, rule: &'static str) -> Result<Seat, Refusal> {
        let (me, open) = (self.me()?, &self.open);
        if open.phase != Phase::Action || open.active != me || open.offer.is_some() {
            return self.not_now(
                rule,
                if open.phase == Phase::Action && open.player(me).has_passed {
                    "You have passed."
                } else {
                    "It is not your turn in the Action Phase."
                },
            );
        }
        if open.invasion.as_ref().is_some_and(|invasion| invasion.is_claim) {
            refuse!("GO-9.4", "That Invasion used your turn. Order “garrison none” to finish it.");
        }
        if open.invasion.is_some() {
            refuse!("GO-6.4", "First garrison a Unit, or order “garrison none”.");
        }
        Ok(me)
    }

    fn without_claim(&self, me: Seat) -> Result<(), Refusal> {
        match &self.open.player(me).claim {
            Some(world) => refuse!(
                "GO-9.4",
                "You have claimed {}. Invade it now, or withdraw your claim.",
                name_of(&self.open.cards, world)
            ),
            None => Ok(()),
        }
    }

    fn holds_tokens(&self, me: Seat, order: Order, tokens: u32, gained: u32) -> Result<(), Refusal> {
        match self.open.player(me).on(order) + gained {
            held if held < tokens => refuse!("GO-4.1", "You have {} on the {}.", count(held, "token"), order.title()),
            _ => Ok(()),
        }
    }

    fn can_pay(&self, me: Seat, ap: u32, energy: u32) -> Result<(), Refusal> {
        let player = self.open.player(me);
        if player.ap < ap {
            refuse!("GO-R3", "That takes an Action Point, and you have none.");
        }
        if player.energy < energy {
            refuse!("GO-R3", "That costs {energy} Energy, and you have {}.", player.energy);
        }
        Ok(())
    }

    /// `order` says which cost is meant: the Science Guild's is the Draft Cost.
    fn price(
        &self,
        me: Seat,
        card: &Card,
        order: Order,
        offer: Offer,
        parsed: &ParsedOrder<'_>,
    ) -> Result<Price, Refusal> {
        let (cost, column) =
            if order == Order::Science { (card.draft_cost, "draft cost") } else { (card.deploy_cost, "deploy cost") };
        let Some(cost) = cost else {
            refuse!(
                "GO-R12",
                "The card file gives {} no {column}. First order “describe {} with {column} 2”, or whatever it shows.",
                card.name,
                card.name
            )
        };
        let warrant = if offer.discount > 0 {
            format!(", after a discount of {}{}", offer.discount, parsed.needed_warrant("GO-R1")?)
        } else {
            String::new()
        };
        let off = self.discount_on(me, card, order == Order::Science).min(cost);
        let warrant = if off > 0 { format!(", with {off} off{warrant}") } else { warrant };
        let cost = cost.saturating_sub(offer.discount + off);
        self.holds_tokens(me, order, offer.tokens, 0)?;
        if offer.tokens > 0 && cost == 0 {
            refuse!("GO-R6", "A token would achieve nothing: the cost is already 0.");
        }
        if offer.tokens > cost.div_ceil(DISCOUNT) {
            refuse!(
                "GO-R6",
                "A token would achieve nothing: the cost is 0 with {}.",
                count(cost.div_ceil(DISCOUNT), "token")
            );
        }
        Ok(Price { energy: cost.saturating_sub(offer.tokens * DISCOUNT), tokens: offer.tokens, order, warrant })
    }

    fn purchase<'a>(
        &'a self,
        words: Phrase<'_>,
        keyword: &'static str,
        among: &'a [galaxy_engine::tabletop::cards::Id],
        place: &str,
    ) -> Result<(&'a Card, Offer), Refusal> {
        let (id, offer) = words.read(&[keyword, "discount"], |clauses| {
            let tokens = clauses
                .get(keyword)
                .map(|tokens| optional_number(Some(tokens)))
                .transpose()?
                .map_or(0, |tokens| tokens.unwrap_or(1));
            let offer = Offer { tokens, discount: optional_number(clauses.get("discount"))?.unwrap_or(0) };
            Ok((find(clauses.head, all_of(&self.open.cards, among), place)?.id.clone(), offer))
        })?;
        Ok((self.open.card(&id).ok_or_else(|| Refusal::unknown("That card is unknown."))?, offer))
    }
}

impl Referee<'_> {
    pub(super) fn take_tokens(&mut self, seat: Seat, order: Order, tokens: u32) {
        let player = self.open.player_mut(seat);
        player.tokens[order as usize] -= tokens;
        player.pool += tokens;
    }

    pub(super) fn pay(&mut self, seat: Seat, ap: u32, price: &Price) {
        self.take_tokens(seat, price.order, price.tokens);
        self.open.has_acted |= ap > 0;
        let player = self.open.player_mut(seat);
        (player.ap, player.energy) = (player.ap - ap, player.energy - price.energy);
    }

    /// Returns a sentence for the log, if the card has an icon.
    pub(super) fn place_token(&mut self, seat: Seat, card: &Card) -> String {
        let (Some(order), player) = (card.order, self.open.player_mut(seat)) else { return String::new() };
        if player.pool == 0 {
            return " No token is left to place.".to_owned();
        }
        player.pool -= 1;
        player.tokens[order as usize] += 1;
        format!(" A token goes on the {}.", order.title())
    }

    pub(super) fn end_turn(&mut self) {
        let round = self.company.round_from(self.company.left_of(self.open.active));
        if let Some(next) = round.into_iter().find(|seat| !self.open.player(*seat).has_passed) {
            (self.open.active, self.open.turn, self.open.has_acted) = (next, self.open.turn + 1, false);
        }
    }
}

fn pregame_pick(view: &View, parsed: &ParsedOrder<'_>, is_pass: bool) -> Judged {
    let me = view.me()?;
    if view.open.queue.first() != Some(&me) {
        return view.not_now("GO-2.2", "It is not your pick.");
    }
    let card = (!is_pass)
        .then(|| find(parsed.words, all_of(&view.open.cards, &view.open.central), "in the Central Zone").cloned())
        .transpose()?;
    if card.as_ref().is_some_and(|card| !card.is(Type::Unit) && !card.is(Type::Tactic)) {
        refuse!("GO-2.2", "Only a Unit or a Tactic is picked in the Pregame Draft.");
    }
    effect(move |referee| {
        referee.open.queue.remove(0);
        let taken = card.as_ref().and_then(|card| take(&mut referee.open.central, &card.id));
        referee.open.player_mut(me).discards.extend(taken);
        referee.log_of(me, card.map_or_else(|| "picks no card".to_owned(), |card| format!("picks {}", card.name)));
    })
}

pub(super) fn draft(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    if view.open.phase == Phase::Pregame {
        return pregame_pick(view, parsed, false);
    }
    let me = view.turn_of_mine("GO-R2")?;
    view.without_claim(me)?;
    let (card, offer) = view.purchase(parsed.words, "science", &view.open.central, "in the Central Zone")?;
    if card.is(Type::World) {
        refuse!("GO-R3", "A World is not drafted. Invade it.");
    }
    let (price, card) = (view.price(me, card, Order::Science, offer, parsed)?, card.clone());
    view.can_pay(me, 1, price.energy)?;
    effect(move |referee| {
        referee.pay(me, 1, &price);
        let (taken, is_prestige) = (take(&mut referee.open.central, &card.id), card.is(Type::Prestige));
        if is_prestige {
            referee.open.resolve(me, &card, &card.on_play);
        }
        let player = referee.open.player_mut(me);
        player.drafts += 1;
        (if is_prestige { &mut player.warzone } else { &mut player.discards }).extend(taken);
        let token = if is_prestige { referee.place_token(me, &card) } else { String::new() };
        referee.log(format!("{} drafts {} {}.{token}", referee.name(me), card.name, price.in_words()));
    })
}

fn not_the_phantom(card: &Card) -> Result<(), Refusal> {
    if card.special == Some(Special::PhantomShip) {
        refuse!(
            "GO-7.3",
            "{} is deployed only during an Invasion. Name it among the cards that you invade with.",
            card.name
        );
    }
    Ok(())
}

pub(super) fn deploy(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.turn_of_mine("GO-R2")?;
    view.without_claim(me)?;
    let (card, offer) = view.purchase(parsed.words, "merchant", &view.seen.hand, "in your hand")?;
    not_the_phantom(card)?;
    if !card.is(Type::Unit) {
        refuse!("GO-R3", "Only a Unit is deployed. A Tactic is played.");
    }
    let (price, card) = (view.price(me, card, Order::Merchant, offer, parsed)?, card.clone());
    view.can_pay(me, 1, price.energy)?;
    effect(move |referee| {
        referee.pay(me, 1, &price);
        referee.open.players[me.index()].warzone.extend(take(&mut referee.secret.players[me.index()].hand, &card.id));
        let player = referee.open.player_mut(me);
        (player.deploys, player.credit) = (player.deploys + 1, 0);
        referee.open.resolve(me, &card, &card.on_play);
        let token = referee.place_token(me, &card);
        referee.log(format!("{} deploys {} {}.{token}", referee.name(me), card.name, price.in_words()));
    })
}

/// Whenever its text allows, which is for its owner to say.
pub(super) fn play(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    if !(Phase::Draw..=Phase::Action).contains(&view.open.phase) {
        return view.not_now("GO-R2", "A Tactic is played during a Round.");
    }
    let (card, offer) = view.purchase(parsed.words, "merchant", &view.seen.hand, "in your hand")?;
    not_the_phantom(card)?;
    if !card.is(Type::Tactic) {
        refuse!("GO-R3", "Only a Tactic is played. A Unit is deployed.");
    }
    if offer.tokens > 0 {
        refuse!("GO-4.5", "The Merchant Alliance lowers only a Unit’s Deploy Cost.");
    }
    let (price, card) = (view.price(me, card, Order::Merchant, offer, parsed)?, card.clone());
    view.can_pay(me, 0, price.energy)?;
    if card.on_play.is_empty() && card.has_effects() {
        refuse!("GO-R3", "{} does nothing by itself. Name it among the cards that you invade with.", card.name);
    }
    view.can_use("", card.name.as_str(), &card.on_play, "GO-R3")?;
    effect(move |referee| {
        referee.pay(me, 0, &price);
        if referee.company.is_automatic() {
            referee.open.resolving.push(Resolution::of_card(me, &card.name, &card.on_play, &card.text).checked());
        }
        referee.discard_from_hand(me, std::slice::from_ref(&card.id));
        let token = referee.place_token(me, &card);
        referee.log(format!("{} plays {} {}.{token}", referee.name(me), card.name, price.in_words()));
    })
}

pub(super) fn spend(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (tokens, name) = counted(parsed.words)?;
    let name = galaxy_engine::tabletop::parsed::split(name, &["token"]).0;
    let (order, me) = (Order::read(name.text())?, view.me()?);
    let player = view.open.player(me);
    let invasion = view.open.invasion.as_ref().filter(|invasion| invasion.by == me);
    if invasion.is_none() {
        view.turn_of_mine(if order == Order::Senate && player.has_passed { "GO-4.3" } else { "GO-4.1" })?;
    }
    let discards = player.discards.len().saturating_sub(invasion.map_or(0, |invasion| invasion.units.len()));
    let drawable = (view.seen.held[me.index()].deck + discards) as u32;
    match order {
        _ if tokens == 0 => return Err(Refusal::unreadable("Spend at least 1 token.")),
        Order::Science => refuse!("GO-4.4", "Those tokens are spent as you draft: “draft CARD science 1”."),
        Order::Merchant => refuse!("GO-4.5", "Those tokens are spent as you deploy: “deploy UNIT merchant 1”."),
        Order::Knighthood => refuse!("GO-4.7", "Those tokens are spent as you invade: “invade WORLD knights 1 fleet”."),
        _ => view.holds_tokens(me, order, tokens, 0)?,
    }
    match order {
        Order::Senate if player.ap == 0 => {
            refuse!("GO-4.3", "The Galactic Senate needs you to have at least 1 Action Point left.")
        }
        Order::Senate if player.ap + tokens > MOST_AP => refuse!(
            "GO-4.3",
            "The Galactic Senate cannot take you above {MOST_AP} Action Points, and you have {}.",
            player.ap
        ),
        Order::Mystic if tokens > drawable.div_ceil(MYSTIC_CARDS) => {
            refuse!("GO-R6", "A token would achieve nothing: you have {} to draw.", count(drawable, "card"))
        }
        _ => {}
    }
    effect(move |referee| {
        referee.take_tokens(me, order, tokens);
        let gain = match order {
            Order::Senate => {
                referee.open.player_mut(me).ap += tokens;
                count(tokens, "Action Point")
            }
            Order::Mining => {
                referee.open.player_mut(me).energy += tokens * MINED_ENERGY;
                format!("{} Energy", tokens * MINED_ENERGY)
            }
            _ => count(referee.draw_cards(me, tokens * MYSTIC_CARDS), "card"),
        };
        referee.log_of(me, format!("spends {} for {gain}", count(tokens, &format!("{} token", order.title()))));
    })
}

fn leave_turn(view: &View, is_pass: bool) -> Judged {
    let me = view.turn_of_mine("GO-R2")?;
    view.without_claim(me)?;
    let is_alone = view.open.seats().all(|(seat, player)| seat == me || player.has_passed);
    if !is_pass && is_alone && !view.open.has_acted {
        refuse!("GO-R2", "Everyone else has passed, so take an action or pass.");
    }
    effect(move |referee| {
        referee.open.player_mut(me).has_passed = is_pass;
        referee.log_of(me, if is_pass { "passes for the rest of the Round" } else { "ends their turn" });
        referee.end_turn();
    })
}

pub(super) fn end(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["turn"])?;
    leave_turn(view, false)
}

pub(super) fn pass(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    if view.open.phase == Phase::Pregame { pregame_pick(view, parsed, true) } else { leave_turn(view, true) }
}
