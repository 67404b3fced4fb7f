//! Advance orders, and the moves that need no player.

use galaxy_engine::{
    kit::seat::Seat,
    tabletop::{
        moves::{Choice, Move},
        plans::{AHEAD, Planning, with_terms},
    },
};

use super::{
    Galactica, View,
    cards::Activation,
    moves::{for_the_check, turn_draws},
    state::{Open, Secret, Task},
};

pub(super) const PLANNING: Planning<Galactica> = Planning {
    waits: &[
        ("add to the skill check", &["contribute"]),
        ("draw skill cards", &["draw"]),
        ("discard", &["discard"]),
        ("put the areas", &["areas"]),
        ("choose for", &["answer"]),
        (
            "move, act",
            &[
                "move", "land", "fly", "use", "play", "attack", "nuke", "jump", "launch", "repair", "caprica",
                "activate", "end",
            ],
        ),
    ],
    standing: &["contribute", "draw", "discard", "areas"],
    single: &["contribute", "draw"],
    foresee,
    moves,
};

const CONDITIONS: [(&str, &str); 5] = [
    ("difficulty at least 10", "If the difficulty is 10 or more"),
    ("difficulty at most 9", "If the difficulty is 9 or less"),
    ("added at most 2", "If others have added 2 cards at most"),
    ("added at least 3", "If others have added 3 cards or more"),
    ("cards at least 5", "If I hold 5 cards or more"),
];

fn foresee(open: &mut Open, secret: &mut Secret, seat: Seat) -> bool {
    (open.current, open.agenda) = (seat, [Task::Act, Task::EndTurn].into());
    (open.has_moved, open.has_acted, open.crisis, open.check) = (false, false, None, None);
    secret
        .skills
        .iter_mut()
        .chain([&mut secret.crises, &mut secret.super_crises, &mut secret.quorum])
        .for_each(|deck| deck.cards.clear());
    open.turn > 0
}

fn moves(view: &View) -> Vec<Move> {
    let Some(me) = view.who.filter(|_| view.open.turn > 0) else { return Vec::new() };
    let offer = |label: &str, order: &str| Move::new(AHEAD, label, format!("plan {order}"));
    let ways = [("help", "Help, with"), ("harm", "Harm, with")].into_iter().flat_map(|(way, label)| {
        [(1, "my best card"), (2, "my best 2"), (3, "my best 3"), (10, "all that I can")]
            .map(|(cards, words)| Choice::new(format!("{way} {cards}"), format!("{label} {words}")))
    });
    let ways = [Choice::new("nothing", "Pass")].into_iter().chain(ways);
    let has_added = |check: &super::state::Check| check.added.iter().any(|(seat, _)| *seat == me);
    let is_to_come = view.open.is_checking() && !view.is_awaited() && !view.open.check.as_ref().is_some_and(has_added);
    let (asked, cards) = for_the_check(view);
    let these = offer("Commit to this check now", "contribute").some(&asked, "", cards);
    let draws = turn_draws(view, me);
    let draw = (draws.len() > 1)
        .then(|| with_terms(offer("Choose what I draw", "draw").one("Skill cards", "", draws), &[], true));
    let moves = [
        is_to_come.then(|| with_terms(these, &CONDITIONS[2..4], false)),
        is_to_come.then(|| offer("Pass on this check", "contribute nothing").vouched()),
        Some(with_terms(offer("Say what I add to checks", "contribute").one("I will", "", ways), &CONDITIONS, true)),
        draw,
        Some(offer("Always discard my lowest cards", "discard lowest always").vouched()),
        Some(offer("Always take the areas from the lowest up", "areas always").vouched()),
    ];
    moves.into_iter().flatten().collect()
}

pub(super) fn forced(public: &View, seat: Seat) -> Option<String> {
    let order = match public.open.task()? {
        Task::Skills if turn_draws(public, seat).len() == 1 => "draw",
        // With a card whose effects are declared, someone may want to bury it first.
        Task::StartCheck if public.open.crisis()?.has_effects() => "check",
        Task::Contribute(_) | Task::ContributeAtOnce(_) if public.seen.held[seat.index()].skills == 0 => {
            "contribute nothing"
        }
        Task::DiscardTo(_, 0) => "discard lowest",
        Task::OrderAreas(Activation::Launch | Activation::Basestars) => "areas",
        _ => return None,
    };
    Some(order.to_owned())
}
