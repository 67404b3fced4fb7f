//! Examples, the sandbox and playtests.

use galaxy_engine::kit::seat::Seat;
use galaxy_homebrew::{
    bots::Strength,
    script::TYPES,
    shipped::GAMES,
    workshop::{Lineup, Playtest, Press, Sandbox, trial},
};

use crate::table::{holds, scripted, shipped};

fn marches_with(old: &str, new: &str, examples: &str) -> galaxy_homebrew::file::GameFile {
    let source = galaxy_homebrew::shipped::find("marches").unwrap().source;
    assert!(source.contains(old));
    scripted(shipped("marches"), &source.replace(old, new), examples)
}

#[test]
fn the_shipped_games_pass_their_examples_and_playtests() {
    for game in &GAMES {
        let trial = trial(&shipped(game.id), 3, None);
        assert_eq!(trial.problems, [], "{}", game.id);
        assert!(trial.examples >= 3 && trial.playtests.finished() == 3, "{}: {}", game.id, trial.summary());
    }
}

#[test]
fn the_type_definitions_name_all_of_the_api_and_nothing_else() {
    let body = TYPES.split_once("declare game: {").unwrap().1.split_once("\n}").unwrap().0;
    let names: Vec<&str> = body.lines().filter_map(|line| Some(line.split_once(':')?.0.trim())).collect();
    let source = format!(
        "local names = {{}} for name in game do table.insert(names, name) end
        assert(table.concat(names, ' ') == '{}', table.concat(names, ' '))\n{}\nfunction setup() end",
        std::collections::BTreeSet::from_iter(names.iter().copied()).into_iter().collect::<Vec<_>>().join(" "),
        names.iter().map(|name| format!("local _ = game.{name}\n")).collect::<String>(),
    );
    assert_eq!(trial(&scripted(shipped("marches"), &source, "seed 1"), 0, None).problems, []);
}

#[test]
fn an_example_that_does_not_hold_names_its_line() {
    let cases = [
        ("resolve\nexpect region Selby: owner = House 1", 3, "“owner” should be “House 1”, and it is “”"),
        ("House 1: march Highfell Guard to Selby", 2, "more than 1 border"),
        ("House 1 cannot: fortify Highfell", 2, "should be refused"),
        ("expect no army Highfell Guard", 2, "still there"),
        ("resolve\nexpect news: A comet", 3, "was not said"),
        ("resolve\nexpect told House 1: Nonsense", 3, "was not said"),
        ("expect winners House 1", 2, "it goes on"),
        ("expect phase night", 2, "it is “orders”"),
        ("resolve\nseed 4", 3, "come first"),
        ("reslove", 2, "Did you mean “resolve”?"),
        ("set army X: strenght = 3", 2, "no such field"),
        ("players 9\nresolve", 2, "takes 2 to 5"),
        ("House 1 cannot: mrach Highfell Guard to Selby", 2, "is not an order"),
        ("set house House 1: lands = 2", 2, "cannot be set"),
        ("set house Huose 1: gold = 2", 2, "There is no house"),
        ("House 1: standing fortify Highfell\nresolve\nexpect region Highfell: walls = 0", 4, "it is “1”"),
    ];
    for (lines, line, words) in cases {
        let problems = trial(&marches_with("", "", &format!("Example: wrong\n{lines}")), 0, None).problems;
        let is_right = |it: &galaxy_homebrew::workshop::Problem| {
            it.file == "examples.txt" && it.line == line && it.message.contains(words)
        };
        assert!(problems.first().is_some_and(is_right), "{lines}: {problems:?}");
    }
}

#[test]
fn the_sandbox_plays_every_seat_steps_back_and_keeps_a_moment_as_a_test() {
    let file = shipped("marches");
    let press = |text: &str, press| Sandbox::press(&file, text, press, Some(Seat(0)));
    let start = press("", Press::Restart(Playtest { seed: 3, players: 5 }));
    assert!(start.orders.contains(&"march Highfell Guard to Ravensby".to_owned()));
    assert_eq!(start.view.as_ref().unwrap().world.of("army").count(), 2);
    assert_eq!(Sandbox::press(&file, &start.text, Press::Look, None).view.unwrap().world.of("army").count(), 10);
    let refused = press(&start.text, Press::Order(Seat(0), "march Highfell Guard to Selby".to_owned()));
    assert!(refused.text == start.text && refused.refusal.is_some() && refused.problem.is_none());
    assert!(start.as_example("Too soon").is_err());
    let presses = [
        Press::Order(Seat(0), "march Highfell Guard to Ravensby".to_owned()),
        Press::Order(Seat(4), "march Thornwick Guard to Ravensby".to_owned()),
        Press::Dice("6 1".to_owned()),
        Press::Resolve,
    ];
    let after = presses.into_iter().fold(start, |sandbox, each| press(&sandbox.text, each));
    holds(&after.deeds.join("\n"), "House 1 at Ravensby: d6 gives 6");
    let example = after.as_example("A battle").unwrap();
    holds(&example, "expect region Ravensby: owner = House 1");
    assert_eq!(trial(&marches_with("", "", &example), 0, None).problems, []);
    assert_eq!(trial(&marches_with("winner.renown += 1", "winner.renown += 2", &example), 0, None).problems.len(), 1);
    let back = press(&after.text, Press::StepBack);
    assert_eq!(back.view.unwrap().turn.unwrap().number, 1);
    holds(&press(&back.text, Press::Bots).text, "House 2: ");
}

#[test]
fn a_playtest_that_fails_gives_a_seed_that_opens_in_the_sandbox() {
    let file = marches_with("winner.renown += 1", "winner.renwon += 1", "");
    let problem = trial(&file, 20, None).problems.remove(0);
    holds(&problem.message, "Did you mean “renown”?");
    let replay = Press::Replay(problem.playtest.unwrap(), Lineup::all(Strength::Quick));
    let sandbox = Sandbox::press(&file, "", replay, None);
    assert_eq!(sandbox.problem.map(|it| (it.line, it.message)), Some((problem.line, problem.message)));
    assert_eq!(Sandbox::press(&shipped("marches"), &sandbox.text, Press::Look, None).problem, None);
}
