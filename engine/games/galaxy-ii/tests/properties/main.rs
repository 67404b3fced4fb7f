//! What must hold after every order of every game. Each failure names a seed that replays it.

mod random_play;
mod screens;
mod simulation;

use galaxy_engine::{
    draft::Verdict,
    kit::{dice::Dice, name::Name, seat::Seat},
};
use galaxy_ii::{
    Event, Referee, View,
    battle::Formation,
    data::{ForceKind, Government, Improvement, Listed, Stock, Technology},
    model::{Building, Force, Location, Planet, StandingOrder, State, Survey},
};
use proptest::{prelude::*, test_runner::RngSeed};
use random_play::{Chance, Match};

/// `GALAXY_TEST_GAMES=255` makes a long run.
fn seeds() -> std::ops::Range<u8> {
    0..std::env::var("GALAXY_TEST_GAMES").ok().and_then(|games| games.parse().ok()).unwrap_or(10)
}

#[test]
fn nothing_goes_negative_or_out_of_joint() {
    let mut told = String::new();
    for seed in seeds() {
        let mut game = Match::new(seed);
        game.play(|game, seat, line| {
            let _ = game.give(seat, line);
            assert_eq!(game.state.fault(), None, "seed {seed}, after: {line}");
        });
        told.extend(
            game.events
                .iter()
                .filter_map(|event| if let Event::Told(notice) = event { Some(notice.text.as_str()) } else { None }),
        );
    }
    // The games must reach the hard parts of the rules, or the other properties prove little.
    for happening in [
        " defeats ",
        " repels ",
        " blockades ",
        " takes ",
        "is reborn",
        "withdraws",
        "starves",
        "You receive",
        "The loan of",
        "votes no",
        "is out",
    ] {
        assert!(told.contains(happening), "no game had “{happening}”");
    }
}

#[test]
fn a_refused_order_changes_nothing() {
    let mut refused = 0;
    for seed in seeds() {
        Match::new(seed).play(|game, seat, line| {
            let before = (game.state.clone(), game.events.len());
            if game.give(seat, line).is_err() {
                refused += 1;
                assert_eq!((&game.state, game.events.len()), (&before.0, before.1), "seed {seed}: {line}");
            }
        });
    }
    assert!(refused > 100);
}

#[test]
fn replaying_stored_events_gives_the_same_state() {
    for seed in seeds() {
        let mut game = Match::new(seed);
        game.play(|game, seat, line| drop(game.give(seat, line)));
        let stored: Vec<Event> = serde_json::from_str(&serde_json::to_string(&game.events).unwrap()).unwrap();
        let mut replayed = game.opening.clone();
        stored.iter().for_each(|event| replayed.apply(event));
        assert_ne!(replayed, game.opening);
        assert_eq!(replayed, game.state, "seed {seed}");
        assert_eq!(serde_json::from_str::<State>(&serde_json::to_string(&replayed).unwrap()).unwrap(), replayed);
    }
}

#[test]
fn the_check_in_the_page_and_the_server_agree() {
    for seed in seeds() {
        Match::new(seed).play(|game, seat, line| {
            // The page gets its view as JSON.
            let mut in_page: View = serde_json::from_str(&serde_json::to_string(&game.view(seat)).unwrap()).unwrap();
            let verdict = in_page.rehearse(&[line], 1).next().map(|line| line.verdict);
            match (verdict, game.give(seat, line)) {
                (Some(Verdict::Refused(foreseen)), Err(refusal)) => {
                    assert_eq!(foreseen, refusal, "seed {seed}: {line}")
                }
                (Some(Verdict::Legal(forecast)), Ok(())) => {
                    assert!(
                        forecast.is_final || in_page == game.view(seat),
                        "seed {seed}: “{line}” was foreseen wrongly"
                    );
                }
                (verdict, result) => {
                    panic!("seed {seed}: “{line}” was {verdict:?} in the page and {result:?} on the server")
                }
            }
        });
    }
}

/// Rewrites all that G2-R8 lets an empire hide from `viewer`.
fn change_secrets(state: &mut State, owner: Seat, viewer: Seat, chance: &mut Chance) {
    let name = |text: &str| Name::new(text).expect("a name");
    let watched: Vec<_> = state.empire(viewer).forces.iter().filter_map(|force| force.planet().cloned()).collect();
    let empire = &mut state.empires[owner.index()];
    empire.stock = Stock::from_fn(|_| 777);
    empire.government = chance.pick(Government::standard()).unwrap_or_default();
    empire.technologies = Technology::standard().collect();
    empire.uncolonized = vec![Survey { name: name("Rock 11"), kind: Default::default(), unique: None }];
    empire.known.clear();
    empire.owed.clear();
    empire.today = Default::default();
    (empire.last_offer_number, empire.next_serial, empire.orders_today) = (99, 99, 99);
    for planet in &mut empire.planets {
        planet.population += 1 + chance.below(30);
        planet.unique = None;
        planet.buildings.push(Building { kind: Improvement::PlanetaryGuns, serial: 500, supports: None });
    }
    let hideout = Planet::settled(Survey { name: name("Hideout"), kind: Default::default(), unique: None });
    let at = empire.refer_to(&hideout);
    empire.planets.insert(0, hideout);
    for force in &mut empire.forces {
        force.units += 1 + chance.below(30);
        force.upgrades.clear();
        force.standing = Some(StandingOrder::Withdraw);
        let is_seen = force.kind == ForceKind::Fleet
            && force.planet().is_none_or(|planet| planet.owner == viewer || watched.contains(planet));
        if !is_seen {
            *force = force.moved_to(Location::At(at.clone()));
        }
    }
    empire.forces.reverse();
    empire.forces.push(Force::raised(name("Hidden Fleet"), ForceKind::Fleet, at));
    let formation = Formation::even(&empire.forces[0]);
    for attack in state.attacks.iter_mut().filter(|attack| attack.force.owner == owner) {
        (attack.plan.formation, attack.plan.then_blockade, attack.origin) =
            (formation.clone(), !attack.plan.then_blockade, None);
    }
    state.showings.iter_mut().filter(|showing| showing.owner == owner).for_each(|showing| showing.now_called = None);
    state.offers.retain(|offer| offer.from.seat == viewer || offer.to.seat == viewer);
    state.loans.retain(|loan| loan.source.owner == viewer || loan.borrower == viewer);
}

#[test]
fn one_empires_secrets_change_nothing_in_anothers_view_or_refusals() {
    for seed in seeds() {
        let mut chance = Chance::new(seed);
        Match::new(seed).play(|game, seat, line| {
            let rivals = game.state.seats_in_play().into_iter().filter(|&rival| rival != seat);
            let mut other_world = game.state.clone();
            change_secrets(&mut other_world, chance.pick(rivals).unwrap(), seat, &mut chance);
            assert_ne!(other_world, game.state);
            assert_eq!(other_world.view_of(seat), Some(game.view(seat)), "seed {seed}");
            let there = Referee::new(&mut other_world, &mut Dice::seeded([0; 32]), 0).play(seat, line);
            assert_eq!(there, game.give(seat, line), "seed {seed}: {line}");
        });
    }
}

const PIECES: &str = "(collect|build|attack|offer|explore|defend|vote|migrate|recon|standing|accept|from|to|with|for|as|on|and|planet|\
                      formation|then invade|Red Prime|Blue|Red Fleet|food|B1|0|3|4294967296|-1|[\",/:#“”+]|\\PC{0,3}| )";

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(2008), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_line_is_an_order_or_a_refusal_in_words(pieces in prop::collection::vec(PIECES, 1..12)) {
        let mut game = Match::new(0);
        match game.give(Seat(0), &pieces.join(" ")) {
            Ok(()) => prop_assert_eq!(game.state.fault(), None),
            Err(refusal) => prop_assert!(refusal.message.len() > 10 && game.state == game.opening),
        }
    }
}
