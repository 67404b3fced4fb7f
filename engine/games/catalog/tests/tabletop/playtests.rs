//! Seeded games of random legal play. `GALAXY_TEST_GAMES` says how many of each.

use std::{collections::BTreeSet, thread};

use galaxy_engine::{
    game::{Directive, Leniency},
    kit::seat::Seat,
    tabletop::{
        Tabletop,
        playtest::{self, Playtest},
    },
};
use jiff::civil::date;

/// Orders through the site's door give the same game, and so do their stored events, with or without a snapshot
/// between.
fn replays(ruleset: &str, seed: u64, played: &Playtest) {
    let new_game = || crate::game(ruleset).rules.new_state();
    let (mut game, mut dice, mut log) = (new_game(), Playtest::dice(seed), Vec::new());
    let start = Directive::Start {
        date: date(2008, 12, 13),
        paused: false,
        options: played.options.clone(),
        entries: played.entries.clone(),
    };
    // A replay is dear, so most games are replayed only in part.
    let (steps, expected) = match played.steps.get(..Playtest::EARLY_STEPS).filter(|_| !seed.is_multiple_of(100)) {
        Some(early) => (early, &played.early_state),
        None => (&played.steps[..], &played.state),
    };
    for (now, step) in [(0, Err(start))].iter().chain(steps) {
        match step {
            Ok((seat, line)) => {
                let commit = game.commit(*seat, line, Leniency::AllOrNothing, &mut dice, *now).expect("JSON");
                assert_eq!((commit.refusal, commit.entries.len()), (None, 1), "{line}");
                log.extend(commit.entries);
            }
            Err(directive) => log.push(game.direct(directive, &mut dice, *now).expect("an accepted directive")),
        }
    }
    let (mut replayed, mut restored) = (new_game(), new_game());
    log[..log.len() / 2].iter().for_each(|entry| drop(replayed.replay(&entry.events).expect("events")));
    restored.restore(&replayed.snapshot().expect("JSON")).expect("a snapshot");
    for entry in &log[log.len() / 2..] {
        assert_eq!(replayed.replay(&entry.events).expect("events"), entry.publications);
        restored.replay(&entry.events).expect("events");
    }
    let state = game.snapshot().expect("JSON");
    assert!(state == replayed.snapshot().expect("JSON") && state == restored.snapshot().expect("JSON"));
    assert!(state == *expected);
    for seat in (0..).map(Seat).take(played.entries.len()) {
        let [own, other] = [&game, &restored]
            .map(|game| game.view(seat).and_then(|view| view.into_table()).expect("a view").to_json());
        assert!(own == other, "{seat:?}");
    }
}

fn play_one<G: Tabletop>(seed: u64) -> Playtest {
    let played = playtest::game::<G>(seed).unwrap_or_else(|fault| panic!("{fault}"));
    replays(G::ID, seed, &played);
    Playtest { state: String::new(), early_state: String::new(), ..played }
}

/// `revealing` has words from each kind of public notice by which the rules show something hidden.
fn play<G: Tabletop>(usual_verbs: &[&str], revealing: &[&str]) {
    let games: u64 = std::env::var("GALAXY_TEST_GAMES").map_or(10, |games| games.parse().expect("a number"));
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let share =
        |first: usize| (first as u64..games).step_by(threads).map(|seed| play_one::<G>(seed)).collect::<Vec<_>>();
    let results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|first| scope.spawn(move || share(first))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("games with no fault")).collect()
    });
    let verbs: BTreeSet<&str> = results.iter().flat_map(|game| &game.verbs).map(String::as_str).collect();
    let steps: usize = results.iter().map(|game| game.steps.len()).sum();
    let (games, won) = (results.len(), results.iter().filter(|game| !game.winners.is_empty()).count());
    println!("{}: {games} games, {won} with a winner, {steps} steps. Orders given: {verbs:?}", G::ID);
    let unused: Vec<_> = usual_verbs.iter().filter(|verb| !verbs.contains(**verb)).collect();
    assert!(unused.is_empty(), "random play never ordered {unused:?}");
    let revelations: BTreeSet<&String> = results.iter().flat_map(|game| &game.revelations).collect();
    let leaks: Vec<_> =
        revelations.iter().filter(|notices| !revealing.iter().any(|words| notices.contains(words))).collect();
    assert!(!revelations.is_empty() && leaks.is_empty(), "these public notices depend on a secret: {leaks:#?}");
}

#[test]
fn battlestar_galactica() {
    play::<galaxy_galactica::Galactica>(
        &[
            "pick",
            "draw",
            "move",
            "attack",
            "contribute",
            "areas",
            "keep",
            "reveal",
            "adjust",
            "undo",
            "plan",
            "answer",
        ],
        &[
            "Crisis: ",
            " plays ",
            " takes the fleet to ",
            "The pile held ",
            "The civilian ship ",
            " shows the Sympathizer card",
            "The Cylons were ",
            "The Cylon was ",
        ],
    );
}

#[test]
fn galaxy_garrison() {
    play::<galaxy_garrison::Garrison>(
        &[
            "claim", "deck", "seed", "play", "attempt", "reveal", "complete", "discard", "confirm", "undo", "plan",
            "fly",
        ],
        &[" reveals "],
    );
}

#[test]
fn galactic_orders() {
    play::<galaxy_galactic_orders::GalacticOrders>(
        &[
            "faction", "draft", "deploy", "invade", "garrison", "spend", "play", "pass", "score", "undo", "plan",
            "answer",
        ],
        &[
            " to the Central Zone",
            " deploys ",
            " discards ",
            " under the Capital City",
            " conquers ",
            " plays ",
            " from the hand to ",
        ],
    );
}
