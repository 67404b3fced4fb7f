//! Advance orders, and the moves that need no player.

use galaxy_engine::{
    kit::{lookup::Vocabulary, seat::Seat},
    tabletop::{
        cards::by_id,
        moves::{Choice, Move},
        plans::{AHEAD, Planning, with_terms},
    },
};

use super::{
    Garrison, View,
    cards::Pile,
    state::{Attempt, Open, Phase, Secret},
};

pub(super) const PLANNING: Planning<Garrison> = Planning {
    waits: &[
        ("seed", &["finish"]),
        ("take the turn", &["play", "draw", "fly", "transfer", "attempt", "attack", "end"]),
        ("reveal a dilemma", &["reveal"]),
        ("choose for", &["answer"]),
    ],
    standing: &["reveal", "finish"],
    single: &[],
    foresee,
    moves,
};

fn foresee(open: &mut Open, secret: &mut Secret, seat: Seat) -> bool {
    let step = |side: &usize| {
        let ahead = open.sides[*side].affiliation as usize + 8 - open.position;
        (if open.is_clockwise { 16 - ahead } else { ahead } + 7) % 8
    };
    let own = (0..open.sides.len()).filter(|at| open.sides[*at].holder == seat && !open.sides[*at].is_eliminated);
    let Some(next) = own.min_by_key(step).filter(|_| open.phase == Phase::Play) else { return false };
    (open.active, open.attempts, open.resolving, open.accusations) = (vec![next], Vec::new(), Vec::new(), Vec::new());
    open.refit(next);
    secret.sides.iter_mut().for_each(|own| (own.deck, own.dilemmas) = Default::default());
    true
}

fn moves(view: &View) -> Vec<Move> {
    let piles =
        Pile::ALL.iter().map(|pile| Choice::new(pile.label(), format!("The {} pile, if it suits", pile.title())));
    let piles = [Choice::new("any", "Let the die choose")].into_iter().chain(piles);
    let reveal =
        with_terms(Move::new(AHEAD, "Reveal my dilemmas for me", "plan reveal").one("From", "", piles), &[], true);
    let finish = Move::new(AHEAD, "Seed nothing", "plan finish always").vouched();
    let is_early = view.open.phase < Phase::Play && !view.open.is_skirmish;
    [reveal].into_iter().chain(is_early.then_some(finish)).collect()
}

pub(super) fn forced(public: &View, seat: Seat) -> Option<String> {
    let open = &public.open;
    let order = |attempt: &Attempt| {
        let (side, dealer, mission) =
            (&open.sides[attempt.side], open.dealer_for(attempt.side), &open.missions[attempt.mission]);
        let (actor, order) = match &attempt.dilemma {
            None if attempt.owed > 0 => {
                let is_open = |pile: &&Pile| {
                    mission.kind.is_some_and(|kind| pile.suits(kind))
                        && public.seen.held[dealer].dilemmas[**pile as usize] > 0
                };
                let has_choice =
                    Pile::ALL.iter().filter(is_open).count() > 1 && open.sides[dealer].holder != side.holder;
                (!has_choice || open.sides[dealer].is_eliminated).then_some((&open.sides[dealer], "reveal any"))?
            }
            _ if !side.is_worked => return None,
            // Its effect has been resolved, and has not stopped the crew.
            Some(card) => by_id(&open.sides[dealer].shown, card)
                .filter(|it| !it.on_meet.is_empty())
                .map(|_| (side, "continue"))?,
            None if open.can_do(attempt.side, attempt.mission).is_err() => (side, "stop"),
            None => (!mission.base_needs.is_empty()).then_some((side, "complete"))?,
        };
        (actor.holder == seat).then(|| format!("as {}: {order}", actor.name().to_lowercase()))
    };
    open.attempts.iter().find_map(order)
}
