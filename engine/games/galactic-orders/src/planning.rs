//! Advance orders, and the moves that need no player.

use galaxy_engine::{
    kit::seat::Seat,
    tabletop::{
        moves::Move,
        plans::{AHEAD, Planning, with_terms},
    },
};

use super::{
    GalacticOrders, View,
    cards::Type,
    round::WORLDS_FOR_THE_CAPITAL,
    state::{Open, Phase, Secret},
};

pub(super) const PLANNING: Planning<GalacticOrders> = Planning {
    waits: &[
        ("pick a card", &["draft"]),
        ("draw and finish", &["draw", "energy", "capital", "ready"]),
        ("take a turn", &["draft", "deploy", "play", "spend", "invade", "end", "pass"]),
        ("finish the Invasion", &["garrison"]),
        ("claim the Core World", &["claim", "decline"]),
        ("choose for", &["answer"]),
    ],
    standing: &["draw", "ready", "garrison", "decline"],
    single: &[],
    foresee,
    moves,
};

fn foresee(open: &mut Open, secret: &mut Secret, seat: Seat) -> bool {
    let is_to_come = matches!(open.phase, Phase::Event | Phase::Action) && !open.player(seat).has_passed;
    (open.phase, open.active, open.has_acted) = (Phase::Action, seat, false);
    (open.offer, open.invasion, open.resolving) = (None, None, Vec::new());
    let deck = std::mem::take(&mut secret.players[seat.index()].deck);
    open.player_mut(seat).under_capital.extend(deck);
    is_to_come
}

fn moves(view: &View) -> Vec<Move> {
    let offer = |label: &str, order: &str| with_terms(Move::new(AHEAD, label, format!("plan {order}")), &[], true);
    let moves = [
        offer("Draw for me, discarding a hand that is too large to keep", "draw"),
        offer("Finish my Energy Phase for me", "ready"),
        offer("Leave no garrison", "garrison none"),
    ];
    moves.into_iter().filter(|_| view.open.round > 0).collect()
}

pub(super) fn forced(public: &View, seat: Seat) -> Option<String> {
    let (open, player, held) = (&public.open, public.open.player(seat), &public.seen.held[seat.index()]);
    let has_capital = !player.has_used_capital && open.in_warzone(seat, Type::World).count() >= WORLDS_FOR_THE_CAPITAL;
    let has_power = (held.hand > 1 && !player.has_used_home) || (held.hand > 0 && has_capital);
    let mut empire = player.shown().chain(&held.cards).chain(&player.consul_of).filter_map(|id| open.card(id));
    let order = match open.phase {
        Phase::Draw if !player.has_drawn && (held.hand == 0 || public.company.number("hand_kept") == 0) => "draw",
        Phase::Draw if player.has_drawn && !has_power => "ready",
        Phase::Action if open.invasion.as_ref().is_some_and(|invasion| invasion.is_claim) => "garrison none",
        Phase::Scoring
            if open.cards.iter().any(|card| !card.on_score.is_empty())
                && empire.all(|it| !it.bonus_ep || !it.on_score.is_empty()) =>
        {
            "score 0"
        }
        _ => return None,
    };
    Some(order.to_owned())
}
