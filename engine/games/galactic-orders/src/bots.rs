//! How bots play: for points, for Energy while there are Rounds to use it in, and for a stronger deck.

use galaxy_engine::{
    kit::{chance::Chance, seat::Seat},
    tabletop::{
        Session,
        bots::Mind,
        cards::{Id, all_of, take},
        parsed::typed,
    },
};

use super::{
    GalacticOrders, ROUNDS, View,
    cards::{Card, Type},
    force::least_force,
    state::{Own, Phase, PrivateView, Secret},
};

pub(super) const MIND: Mind<GalacticOrders> = Mind {
    imagine,
    worth,
    instinct,
    ideas,
    finish,
    teams: &[],
    team: |_, _, _| None,
    standing_orders: |_| ["draw", "ready"].map(str::to_owned).into(),
    rounds: |open| u64::from(open.round) * 100,
    usual_players: 4,
    practice_settings: &[],
};

fn imagine(view: &View, chance: &mut Chance) -> Secret {
    let own = |seat: Seat| {
        let held = &view.seen.held[seat.index()];
        let mut deck = held.cards.clone();
        chance.shuffle(&mut deck);
        let hand = match view.who == Some(seat) {
            true => view.seen.hand.iter().filter_map(|card| take(&mut deck, card)).collect(),
            false => deck.split_off(held.deck),
        };
        Own { deck, hand }
    };
    Secret { players: view.company.seats().map(own).collect(), decks: Default::default() }
}

/// What drawing a card is worth.
fn quality(card: &Card) -> f64 {
    let strength = f64::from(card.strength().iter().sum::<u32>());
    let has_effect = !card.on_play.is_empty() || !card.on_invade.is_empty();
    strength + if has_effect { 1.5 } else { 0.0 } + if card.order.is_some() { 1.0 } else { 0.0 }
}

fn worth(session: &Session<GalacticOrders>, seat: Seat) -> f64 {
    let (open, own, player) = (&session.open, &session.secret.players[seat.index()], session.open.player(seat));
    let left = f64::from(ROUNDS - open.round.clamp(1, ROUNDS));
    let prize = |world: &Card| f64::from(world.ep.unwrap_or(0)) + 0.3 * left * f64::from(world.energy.unwrap_or(0));
    let income: u32 = open.in_warzone(seat, Type::World).filter_map(|world| world.energy).sum();
    let army = [0, 1].map(|arm| open.in_warzone(seat, Type::Unit).map(|unit| unit.strength()[arm]).sum::<u32>());
    let cycling: Vec<Id> = [&own.deck[..], &own.hand, &player.discards, &player.warzone].concat();
    let deck: Vec<f64> =
        all_of(&open.cards, &cycling).filter(|it| it.is(Type::Unit) || it.is(Type::Tactic)).map(quality).collect();
    let is_in_reach = |world: &&Card| world.is(Type::World) && (0..2).all(|arm| world.strength()[arm] <= army[arm]);
    let can_invade = player.ap > 0 && player.energy > 0;
    let in_reach = all_of(&open.cards, &open.central).filter(is_in_reach).map(prize).fold(0.0, f64::max);
    let unit = if left > 0.0 { 0.28 } else { 0.05 };
    open.score(&PrivateView::of(open, &session.secret, None), seat).total() as f64
        + 0.3 * left * f64::from(income)
        + unit * (f64::from(army[0] + army[1]) - 0.3 * f64::from(army[0].abs_diff(army[1])))
        + 0.9 * left * deck.iter().sum::<f64>() / deck.len().max(1) as f64
        + if can_invade { 0.3 * in_reach } else { 0.0 }
        + 0.04 * f64::from(player.ap + player.energy + player.credit)
        + 0.03 * own.hand.len() as f64
}

fn instinct(view: &View, _: &mut Chance) -> Option<String> {
    let (open, player) = (&view.open, view.open.player(view.who?));
    match open.phase {
        Phase::Draw if !player.has_drawn => {
            let best = all_of(&open.cards, &view.seen.hand).max_by(|a, b| quality(a).total_cmp(&quality(b)));
            let keeping = best.map(|card| format!("draw keeping {}", typed(&card.id)));
            keeping.filter(|order| view.judge(order).is_ok()).or(Some("draw".to_owned()))
        }
        Phase::Action if open.offer.is_some() => Some("decline".to_owned()),
        Phase::Scoring => Some("score 0".to_owned()),
        _ => None,
    }
}

fn ideas(view: &View) -> Option<Vec<String>> {
    let (open, me) = (&view.open, view.who?);
    if open.phase != Phase::Action || open.invasion.is_some() {
        return None;
    }
    let ways = |verb: &str, ids: &[Id], endings: &[&str]| {
        ids.iter()
            .flat_map(|id| endings.iter().map(move |ending| format!("{verb} {}{ending}", typed(id))))
            .collect::<Vec<_>>()
    };
    let worlds = all_of(&open.cards, &open.central).filter(|card| card.is(Type::World) && open.player(me).ap > 0);
    let mut ideas = [
        ways("draft", &open.central, &["", " science 1"]),
        ways("deploy", &view.seen.hand, &["", " merchant 1"]),
        ways("play", &view.seen.hand, &[""]),
        worlds.filter_map(|world| Some(least_force(view, me, world)?.0)).collect(),
    ]
    .concat();
    ideas.sort();
    ideas.dedup();
    let invasions: Vec<String> =
        ideas.iter().filter(|it| it.starts_with("invade")).map(|it| format!("spend mining\n{it}")).collect();
    Some([ideas, invasions].concat())
}

fn finish(view: &View) -> Option<String> {
    match view.open.phase {
        Phase::Draw => Some("ready".to_owned()),
        Phase::Action if view.open.invasion.is_none() => Some("pass".to_owned()),
        _ => None,
    }
}
