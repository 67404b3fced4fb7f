//! What a card file can say that a card does: orders that the referee gives, and sums that it changes.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, stem},
        refusal::Refusal,
        seat::Seat,
    },
    tabletop::{
        cards::{Id, all_of},
        effects::{Effects, Fact, Language, Resolution, Target},
        moves::Choice,
    },
};

use super::{
    GalacticOrders, View,
    cards::{Card, Order, Timing, Type},
    declarations::{Counter, Zone},
    invasion::Arm,
    state::Open,
};

const FACTS: &[Fact] = &[
    Fact::amount("round", "the Round"),
    Fact::amount("cards", "your number of cards in hand"),
    Fact::amount("energy", "your Energy"),
    Fact::amount("action points", "your number of Action Points"),
    Fact::amount("conquests", "your number of conquests this Round"),
    Fact::amount("drafts", "your number of drafts this Round"),
    Fact::amount("deploys", "your number of deployments this Round"),
    Fact::amount("units", "the number of Units in the Invasion"),
    Fact::whether("prestige", "the card is a Prestige card", "the card is no Prestige card"),
];

pub(super) const LANGUAGE: Language = Language {
    orders: &[
        ("adjust COUNTER +N", "gain $2 $1"),
        ("adjust COUNTER -N", "lose $2 $1"),
        ("draw N", "draw $1 card(s)"),
        ("discard CARD", "discard $1"),
        ("move CARD from ZONE to ZONE", "move $1 from the $2 to the $3"),
    ],
    targets: &[
        Target::secret("card", "CARD", "a card from your hand"),
        Target::open("discarded unit", "CARD", "a Unit of your choice"),
        Target::open("discarded card", "CARD", "a card of your choice"),
        Target::open("deployed unit", "CARD", "a Unit of your choice"),
    ],
    facts: FACTS,
    slot,
};

const fn sums(orders: &'static [(&'static str, &'static str)]) -> Language {
    Language { orders, targets: &[], facts: FACTS, slot }
}

pub(super) const BONUSES: Language =
    sums(&[("bonus N ARM", "add $1 $2"), ("bonus N ARM and N ARM", "add $1 $2 and $3 $4")]);
pub(super) const DISCOUNTS: Language = sums(&[("discount N", "pay $1 less")]);
pub(super) const POINTS: Language =
    sums(&[("score N", "score $1"), ("score N per N KIND", "score $1 for every $2 $3")]);

pub(super) const EFFECTS: Effects<GalacticOrders> = Effects {
    language: &LANGUAGE,
    in_hand: |open| &open.resolving,
    in_hand_mut: |open| Some(&mut open.resolving),
    targets,
    fact: |view, _, fact| view.who.map_or(0, |me| view.open.fact(me, view.seen.held[me.index()].hand, fact)),
};

fn slot(slot: &str, typed: &str) -> Result<String, Refusal> {
    Ok(match slot {
        "COUNTER" => Counter::read(typed)?.title().to_owned(),
        "ZONE" => Zone::read(typed)?.to_string(),
        "ARM" => ["Fleet", "Ground"][Arm::read(typed)? as usize].to_owned(),
        "KIND" if stem(typed) == "order" => "Orders that hold 2 or more of your tokens".to_owned(),
        "KIND" => format!("of your other cards of the kind “{typed}”"),
        _ => typed.to_owned(),
    })
}

fn targets(view: &View, _: &str, target: &str) -> Vec<Choice> {
    let Some(player) = view.who.map(|me| view.open.player(me)) else { return Vec::new() };
    let ids = match target {
        "card" => &view.seen.hand,
        "deployed unit" => &player.warzone,
        _ => &player.discards,
    };
    let mut cards: Vec<&Card> =
        all_of(&view.open.cards, ids).filter(|it| !target.ends_with("unit") || it.is(Type::Unit)).collect();
    cards.sort_by_key(|card| &card.id);
    cards.into_iter().map(|card| Choice::named(&card.id, card.name.as_str())).collect()
}

fn numbers(order: &str) -> impl Iterator<Item = u32> {
    order.split(' ').filter_map(|word| word.parse().ok())
}

impl Open {
    fn fact(&self, seat: Seat, hand: usize, fact: &str) -> i64 {
        let player = self.player(seat);
        i64::from(match fact {
            "round" => self.round,
            "cards" => hand as u32,
            "energy" => player.energy,
            "action points" => player.ap,
            "conquests" => player.conquests,
            "drafts" => player.drafts,
            "deploys" => player.deploys,
            _ => 0,
        })
    }

    /// The Round's Event, and what lies in a player's Warzone but for Units.
    pub(super) fn in_force(&self, seat: Seat) -> impl Iterator<Item = &Card> {
        let event = self.event().filter(|event| event.event_timing == Some(Timing::Round));
        event.into_iter().chain(all_of(&self.cards, &self.player(seat).warzone).filter(|card| !card.is(Type::Unit)))
    }

    pub(super) fn resolve(&mut self, seat: Seat, card: &Card, effect: &str) {
        self.resolving.extend((!effect.is_empty()).then(|| Resolution::new(seat, &card.name, effect)));
    }

    /// What a seat's cards score by their text. `hidden` are those in its hand and deck.
    pub(super) fn bonus_points(&self, seat: Seat, hidden: &[Id]) -> u32 {
        let player = self.player(seat);
        let ids = player.shown().chain(hidden).chain(&player.consul_of);
        if self.cards.iter().all(|card| card.on_score.is_empty()) {
            return 0;
        }
        let empire: Vec<&Card> = ids.filter_map(|id| self.card(id)).collect();
        let count = |kind: &str, except: &Card| {
            let is_kind = |card: &Card| {
                Type::find(kind).is_some_and(|kind| card.is(kind))
                    || card.subtype.as_ref().is_some_and(|subtype| stem(subtype.as_str()) == stem(kind))
            };
            match stem(kind) == "order" {
                true => Order::ALL.iter().filter(|order| player.on(**order) >= 2).count(),
                false => empire.iter().filter(|card| is_kind(card)).count() - usize::from(is_kind(except)),
            }
        };
        let points = |card: &&Card| -> u32 {
            let score = |order: &String| match numbers(order).collect::<Vec<_>>()[..] {
                [each, every, ..] => {
                    each * (count(order.splitn(5, ' ').last().unwrap_or_default(), card) as u32 / every)
                }
                [points] => points,
                [] => 0,
            };
            let steps = POINTS.applying(&card.on_score, |fact| self.fact(seat, 0, fact));
            steps.iter().filter_map(|alternatives| alternatives.iter().map(score).max()).sum()
        };
        empire.iter().filter(|card| !card.on_score.is_empty()).map(points).sum()
    }
}

#[easy_ext::ext(EffectView)]
pub(crate) impl View {
    /// What cards take off a Draft Cost, or else off a Unit's Deploy Cost.
    fn discount_on(&self, me: Seat, card: &Card, is_draft: bool) -> u32 {
        let (open, hand) = (&self.open, self.seen.held[me.index()].hand);
        let fact =
            |fact: &str| if fact == "prestige" { card.is(Type::Prestige).into() } else { open.fact(me, hand, fact) };
        let effects = open.in_force(me).map(|each| if is_draft { &each.on_draft } else { &each.on_deploy });
        let steps = effects.filter(|effect| !effect.is_empty()).flat_map(|effect| DISCOUNTS.applying(effect, fact));
        let off: u32 =
            steps.filter_map(|alternatives| alternatives.iter().flat_map(|order| numbers(order)).max()).sum();
        match is_draft {
            true => off,
            false if card.is(Type::Unit) => off + open.player(me).credit,
            false => 0,
        }
    }

    /// Each Fleet and Ground that cards could add to an Invasion by these.
    fn bonuses(&self, me: Seat, force: &[&Card]) -> Vec<[u32; 2]> {
        const MOST_WAYS: usize = 64;
        let (open, units) = (&self.open, force.iter().filter(|card| card.is(Type::Unit)).count() as i64);
        let fact =
            |fact: &str| if fact == "units" { units } else { open.fact(me, self.seen.held[me.index()].hand, fact) };
        let plus = |sum: [u32; 2], order: &String| {
            let words: Vec<&str> = order.split(' ').collect();
            words.windows(2).fold(sum, |mut sum, pair| {
                if let (Ok(amount), Some(arm)) = (pair[0].parse::<u32>(), Arm::find(pair[1])) {
                    sum[arm as usize] += amount;
                }
                sum
            })
        };
        let cards = force.iter().copied().chain(open.in_force(me)).filter(|card| !card.on_invade.is_empty());
        cards.flat_map(|card| BONUSES.applying(&card.on_invade, fact)).fold(vec![[0, 0]], |ways, alternatives| {
            ways.iter().flat_map(|sum| alternatives.iter().map(|order| plus(*sum, order))).take(MOST_WAYS).collect()
        })
    }
}
