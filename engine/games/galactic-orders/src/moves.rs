//! The buttons of the table, and the safe defaults.

use galaxy_engine::{
    kit::{lookup::Vocabulary, seat::Seat},
    tabletop::{
        cards::{Id, all_of, blanks_for},
        moves::{Choice, DECLARE, Move, NOW},
        parsed::typed,
    },
};

use super::{
    View,
    cards::{CARD_VALUES, Card, FIGURE_VALUES, Figures, Order, Special, Type, factions},
    declarations::{Counter, Zone},
    state::Phase,
};
use crate::{actions::ActionView, declarations::DeclarationView, effects::EffectView, force::least_force};

const DISCOUNTED: &str = "Buy with a declared discount";

fn offer(label: impl Into<String>, order: impl Into<String>) -> Move {
    Move::new(NOW, label, order)
}

fn named(view: &View, ids: &[Id], label: impl Fn(&Card) -> Option<String>) -> Vec<Choice> {
    all_of(&view.open.cards, ids)
        .filter_map(|card| Some(Choice::named(&card.id, format!("{}{}", card.name, label(card)?))))
        .collect()
}

fn plain(view: &View, ids: &[Id]) -> Vec<Choice> {
    named(view, ids, |_| Some(String::new()))
}

fn cost(cost: Option<u32>) -> Option<String> {
    cost.map(|cost| format!(" ({cost} Energy)"))
}

fn strength(card: &Card) -> String {
    format!(" (Fleet {}, Ground {})", card.strength()[0], card.strength()[1])
}

/// With a list of how many tokens to spend, if the player has any there.
fn with_tokens(offer: Move, held: u32, label: &str, lead: &str) -> Move {
    let amounts = (1..=held.min(6)).map(Choice::word);
    if held == 0 { offer } else { offer.one(label, lead, [Choice::new("", "None")].into_iter().chain(amounts)) }
}

fn invasion(view: &View, me: Seat, world: &Card) -> Option<Move> {
    let (open, player) = (&view.open, view.open.player(me));
    let is_allowed = player.claim.as_ref().is_none_or(|claim| *claim == world.id)
        && (world.fleet.is_some() || world.ground.is_some());
    if !is_allowed || !world.is(Type::World) || view.turn_of_mine("").is_err() || view.can_pay(me, 1, 1).is_err() {
        return None;
    }
    let tactics = || all_of(&open.cards, &view.seen.hand).filter(|card| card.is(Type::Tactic));
    let force: Vec<&Card> = open.in_warzone(me, Type::Unit).chain(tactics()).collect();
    let bonus = |arm: usize| view.bonuses(me, &force).iter().map(|way| way[arm]).max().unwrap_or(0);
    let most = [0, 1].map(|arm| force.iter().map(|card| card.strength()[arm]).sum::<u32>() + bonus(arm));
    let knights =
        player.on(Order::Knighthood) + tactics().filter(|card| card.order == Some(Order::Knighthood)).count() as u32;
    let short: u32 = [0, 1]
        .into_iter()
        .map(|arm| open.needed_for(me, world)[arm].saturating_sub(most[arm]).div_ceil(super::cards::KNIGHT_STRENGTH))
        .sum();
    let units = named(view, &player.warzone, |card| card.is(Type::Unit).then(|| strength(card)));
    let from_hand = named(view, &view.seen.hand, |card| {
        card.is(Type::Tactic).then(|| format!("{}, from your hand", strength(card)))
    });
    // Out of reach of cards and tokens, it can be taken only with a declared bonus.
    let group = if short <= knights { NOW } else { "Invade with a declared bonus" };
    let mut offer =
        Move::new(group, format!("Invade {}{}", world.name, strength(world)), format!("invade {}", typed(&world.id)))
            .about(Some(&world.id));
    if !units.is_empty() || !from_hand.is_empty() {
        offer = offer.many("With", "with", units.into_iter().chain(from_hand));
    }
    if tactics().any(|card| card.special == Some(Special::PhantomShip)) {
        offer = with_tokens(offer, player.on(Order::Merchant), "Merchant Alliance tokens", "merchant");
    }
    if knights > 0 {
        offer = offer.number("Knighthood tokens for Fleet", "knights fleet", 0).number("For Ground", ", ground", 0);
    }
    Some(
        offer
            .rarely()
            .number("Declared Fleet bonus", "bonus fleet", 0)
            .number("Declared Ground bonus", ", ground", 0)
            .number("Declared discount", "discount", None)
            .because()
            .vouched(),
    )
}

fn action_phase(view: &View, me: Seat) -> Vec<Move> {
    let (open, player) = (&view.open, view.open.player(me));
    if open.offer.is_some() {
        return vec![offer("Claim it", "claim"), offer("Decline", "decline")];
    }
    let spends = [Order::Senate, Order::Mining, Order::Mystic]
        .map(|order| offer(format!("Spend a token: {}", order.power()), format!("spend {order}")));
    if let Some(invasion) = &open.invasion {
        let phantom =
            named(view, &invasion.units, |card| (card.special == Some(Special::PhantomShip)).then(String::new));
        let closing = [
            offer("Garrison", "garrison").one("Unit", "", plain(view, &invasion.units)),
            offer("Take it back into hand", "retrieve").one("Ship", "", phantom).one(
                "With the Tactic",
                "with",
                plain(view, &view.seen.hand),
            ),
            offer("Leave no garrison", "garrison none"),
        ];
        return closing.into_iter().chain(spends).collect();
    }
    let costing = |is_draft: bool| {
        move |card: &Card| {
            let printed = if is_draft { card.draft_cost } else { card.deploy_cost };
            cost(printed.map(|printed| printed.saturating_sub(view.discount_on(me, card, is_draft))))
        }
    };
    let draft = offer("Draft", "draft").one("Card", "", named(view, &open.central, costing(true)));
    let deploy = offer("Deploy", "deploy").one("Unit", "", named(view, &view.seen.hand, costing(false)));
    let mut moves = vec![
        with_tokens(draft, player.on(Order::Science), "Science Guild tokens", "science"),
        with_tokens(deploy, player.on(Order::Merchant), "Merchant Alliance tokens", "merchant"),
    ];
    // They are offered as if the discount were the whole cost, so that it hides no card.
    let discounted = |offer: &Move| {
        Move { group: DISCOUNTED, label: format!("{} for less", offer.label), ..offer.clone() }
            .number("Discount", "discount", 1)
            .because()
            .judged_with("Discount", 99)
    };
    moves.extend(moves.iter().map(discounted).collect::<Vec<_>>());
    moves.extend(view.company.is_automatic().then(|| {
        offer("Play a Tactic", "play").one("Tactic", "", named(view, &view.seen.hand, |card| cost(card.deploy_cost)))
    }));
    let mut worlds: Vec<&Card> = open.central.iter().chain(&player.claim).filter_map(|id| open.card(id)).collect();
    worlds.sort_by_key(|world| &world.id);
    worlds.dedup_by_key(|world| &world.id);
    for world in worlds.into_iter().filter(|world| world.is(Type::World)) {
        let least = least_force(view, me, world)
            .map(|(order, force)| offer(format!("Take {} with {force}", world.name), order));
        let least = least.map(|offer| offer.about(Some(&world.id)));
        let by_hand = invasion(view, me, world)
            .map(|it| Move { group: if least.is_some() { "Invade with other cards" } else { it.group }, ..it });
        moves.extend(least.into_iter().chain(by_hand));
    }
    moves.extend(spends);
    moves.extend([
        offer("Withdraw your claim", "withdraw"),
        offer("End your turn", "end"),
        offer("Pass for the Round", "pass"),
    ]);
    moves
}

pub(super) fn awaited(view: &View) -> Vec<Move> {
    let (open, hand) = (&view.open, || plain(view, &view.seen.hand));
    match (open.phase, view.who) {
        (Phase::Figures, _) => {
            vec![offer("Give the figures", "figures with").and(blanks_for(&open.figures, &FIGURE_VALUES)).vouched()]
        }
        (Phase::Galactic, _) => vec![
            offer("Deal the Central Zone", "deal"),
            offer("Trigger the Event", "trigger"),
            offer("Deal one more card", "deal 1"),
        ],
        (Phase::Factions, _) => vec![offer("Lead this faction", "faction").one(
            "Faction",
            "",
            factions(&open.cards).iter().map(|name| Choice::named(name, name.as_str())),
        )],
        (Phase::Pregame, _) => {
            vec![offer("Pick", "draft").one("Card", "", plain(view, &open.central)), offer("Pick nothing", "pass")]
        }
        (Phase::Draw, Some(me)) => {
            let can_discard = open.player(me).has_drawn && !open.player(me).has_used_home && view.seen.hand.len() > 1;
            let home = can_discard.then(|| {
                offer("Discard 2 cards for 1 Energy", "energy").some("Choose 2", "discarding", hand()).vouched()
            });
            let capital = offer("Use the Capital City", "capital").one("Card", "", hand());
            let (most, held) = (view.company.number("hand_kept"), view.seen.hand.len());
            let draws = match view.company.is_automatic() {
                _ if open.player(me).has_drawn || held == 0 => vec![offer("Draw", "draw")],
                true => {
                    let label = format!("Keep at most {most}. The rest are discarded");
                    vec![offer("Draw", "draw").many(&label, "keeping", hand())]
                }
                false => {
                    let label = "The cards that you may not keep";
                    vec![
                        offer("Discard before you draw", "discard").some(label, "", hand()).vouched(),
                        offer("Draw", "draw"),
                    ]
                }
            };
            draws.into_iter().chain(home).chain([capital, offer("Finish the Energy Phase", "ready")]).collect()
        }
        (Phase::Event, _) => vec![offer("I have resolved the Event", "resolve")],
        (Phase::Action, Some(me)) => action_phase(view, me),
        (Phase::Scoring, _) => vec![offer("Declare your bonus", "score").number("Bonus points", "", 0).because()],
        _ => Vec::new(),
    }
}

pub(super) fn at_any_time(view: &View) -> Vec<Move> {
    let (open, declare) = (&view.open, |label: &str, order: &str| Move::new(DECLARE, label, order));
    let whose = view.who.map(|_| Choice::new("", "Yourself")).into_iter().chain(view.players());
    let mut moves = vec![
        declare("Change a counter", "adjust")
            .one("What", "", Counter::ALL.iter().map(Choice::word))
            .number("By", "", 1)
            .one("For", "for", whose)
            .because(),
    ];
    let own =
        view.who.map(|me| [Zone::Hand, Zone::Warzone].map(|zone| view.zone(me, zone)).concat()).unwrap_or_default();
    let lacks_a_value = |card: &&Card| {
        (card.is(Type::World) && card.fleet.is_none() && card.ground.is_none() && card.deck != "home")
            || ((card.is(Type::Unit) || card.is(Type::Tactic)) && card.deploy_cost.is_none())
            || (!card.is(Type::World) && card.draft_cost.is_none() && open.central.contains(&card.id))
            || (card.deck == "home" && card.energy.is_none())
    };
    let unknown = open
        .cards
        .iter()
        .filter(|card| open.central.contains(&card.id) || own.contains(&card.id))
        .filter(lacks_a_value);
    moves.extend(unknown.map(|card| {
        Move::new(
            "Type a card’s missing values",
            format!("Describe {}", card.name),
            format!("describe {} with", typed(&card.id)),
        )
        .and(blanks_for(card, &CARD_VALUES))
        .vouched()
    }));
    let Some(me) = view.who else { return moves };
    let places = |zone: &Zone| {
        plain(view, view.zone(me, *zone))
            .into_iter()
            .map(|card| Choice::new(format!("{} from {zone}", card.value), format!("{}, from the {zone}", card.label)))
            .collect::<Vec<_>>()
    };
    let tactics = named(view, &view.seen.hand, |card| cost(card.deploy_cost));
    moves.extend([
        Move::new(DISCOUNTED, "Play a Tactic for less", "play")
            .one("Tactic", "", tactics.clone())
            .number("Discount", "discount", 1)
            .because()
            .judged_with("Discount", 99),
        declare("Draw cards", "draw").number("How many", "", 1).because(),
        declare("Move a card", "move")
            .one("Card", "", Zone::ALL.iter().flat_map(places))
            .one("To the", "to", Zone::ALL.iter().map(Choice::word))
            .because(),
    ]);
    let is_on_offer = view.company.is_automatic() && view.turn_of_mine("").is_ok();
    moves.extend((!is_on_offer).then(|| Move::new("Your hand", "Play a Tactic", "play").one("Tactic", "", tactics)));
    moves.extend((!view.seen.hand.is_empty()).then(|| {
        Move::new("Your hand", "Discard", "discard").some("Cards", "", plain(view, &view.seen.hand)).vouched()
    }));
    moves
}

/// The last Round's figures; in the first, a small game's.
fn spare_figures(view: &View) -> String {
    let (now, earlier) = (
        view.open.figures,
        view.open.rounds.iter().filter(|figures| figures.is_whole() && figures.round < view.open.round),
    );
    let last = earlier.max_by_key(|figures| figures.round).copied();
    let last = last.unwrap_or(Figures {
        action_points: Some(3),
        hand_size: Some(6),
        central_total: Some(7),
        ..Figures::default()
    });
    let values = |figures: Figures| {
        [
            figures.action_points,
            figures.hand_size,
            figures.central_total,
            figures.central_min_worlds,
            figures.central_min_other,
        ]
    };
    let missing =
        FIGURE_VALUES.iter().zip(values(now).into_iter().zip(values(last))).filter(|(_, (given, _))| given.is_none());
    let missing: Vec<String> =
        missing.filter_map(|(column, (_, value))| Some(format!("{} {}", column.name, value?))).collect();
    format!("figures with {}", missing.join(", "))
}

pub(super) fn fallback(view: &View) -> Option<String> {
    let open = &view.open;
    let order = match (open.phase, view.who.map(|me| open.player(me))) {
        (Phase::Figures, _) => return Some(spare_figures(view)),
        (Phase::Draw, Some(player)) => {
            if player.has_drawn {
                "ready"
            } else {
                "draw"
            }
        }
        (Phase::Action, _) if open.offer.is_some() => "decline",
        (Phase::Action, _) if open.invasion.is_some() => "garrison none",
        (Phase::Action, Some(player)) if player.claim.is_some() => "withdraw",
        (Phase::Action, _) => {
            if open.has_acted {
                "end"
            } else {
                "pass"
            }
        }
        (Phase::Scoring, _) => "score 0",
        _ => return view.first_move(),
    };
    Some(order.to_owned())
}
