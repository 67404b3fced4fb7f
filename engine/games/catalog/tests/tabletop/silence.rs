//! With every player silent, a failed Crisis costs what its card says in words.

use galaxy_engine::tabletop::cards::Files;
use serde_json::{Value, json};

const DIALS: [&str; 4] = ["food", "fuel", "morale", "population"];

/// From a card's text, and not from its effect: "Fail: lose 1 food and 1 morale."
fn losses_on_failing(text: &str) -> [i64; 4] {
    let text = text.to_lowercase();
    let failing = text.split_once("fail").map_or("", |(_, rest)| rest.split('.').next().unwrap_or_default());
    let words: Vec<&str> = failing.split([' ', ',', ':']).collect();
    DIALS.map(|dial| {
        words.windows(2).filter(|pair| pair[1] == dial).filter_map(|pair| pair[0].parse::<i64>().ok()).sum()
    })
}

fn play(seed: u64, steps: Value) -> (Vec<String>, Value) {
    let scenario = json!({"seed": seed, "players": ["Ann", "Ben", "Cat", "Dan"], "steps": steps});
    let played =
        crate::game("battlestar-galactica").rules.play_scenario(&serde_json::from_value(scenario).expect("a scenario"));
    played.map(|played| (played.wire, played.state)).expect("a scenario")
}

#[test]
fn a_failed_crisis_costs_what_its_card_says() {
    let game = crate::game("battlestar-galactica");
    let layout = game.supports.cards.hosts.iter().find(|layout| layout.name == "crises").unwrap();
    let rows = Files::among(&Default::default()).rows(layout).unwrap().rows;
    let mut costly = 0;
    for (row, seed) in rows.iter().filter(|row| row.has("difficulty") && row.text("super") == "no").zip(1..) {
        // No ship is left that could cost anything else.
        let empty = json!({"vipers": 0, "civilians": 0, "raiders": 0, "heavy_raiders": 0});
        let set = json!({
            "/secret/crises/cards": [row.text("id"), row.text("id")], "/open/basestars": [], "/open/areas": vec![empty; 6],
            "/open/convoy": [], "/secret/civilians_in_space": [],
        });
        let steps = |hours| json!([{"until": "move, act"}, {"set": set}, {"hours": hours}]);
        let (_, before) = play(seed, steps(0));
        let is_over = |wire: &[String]| wire.iter().any(|line| line.contains("The pile held"));
        let (wire, after) = (1..=8).map(|days| play(seed, steps(24 * days))).find(|(wire, _)| is_over(wire)).unwrap();
        let name = row.text("name");
        let checks: Vec<&String> = wire.iter().filter(|line| line.contains("The pile held")).collect();
        let expected = losses_on_failing(&row.text("text"));
        // A hit, or a civilian ship, costs what is on its own token.
        let has_token = wire.iter().any(|line| line.contains("damages") || line.contains("is destroyed"));
        if checks.len() == 1 && checks[0].contains("is failed") && !has_token {
            let dial = |state: &Value, at: usize| state["open"]["dials"][at].as_i64().unwrap();
            assert_eq!([0, 1, 2, 3].map(|at| dial(&before, at) - dial(&after, at)), expected, "{name}: {wire:#?}");
            costly += usize::from(expected != [0; 4]);
        }
    }
    assert!(costly >= 8, "only {costly} costly failures were seen");
}

#[test]
fn a_silent_game_is_lost_with_nothing_owed() {
    for seed in 0..3 {
        let (wire, state) = play(seed, json!([{"days": 366}, {"days": 366}]));
        assert_eq!(state["open"]["ending"]["humans_win"], false, "{:#?}", &wire[wire.len() - 20..]);
        assert_eq!(state["company"]["ledger"]["debts"], json!([]));
    }
}
