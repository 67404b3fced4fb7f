//! How bots judge offers, rivals and governments.

use galaxy_engine::kit::chance::Chance;
use galaxy_ii::{
    bots::{Bot, Character},
    data::Government,
    findings::Findings,
    scenario::Scenario,
};
use serde_json::{Value, json};

/// The orders of Red's bot, once Blue has given these. Blue has so many planets, and Red and Green two each.
fn answer(bot: Bot, planets: usize, blues_orders: &str, days: u32) -> String {
    let empire = |name: &str, planets: usize| -> Value {
        let planet = |at| json!({"name": format!("{name} {at}"), "population": 9, "improvements": ["capital"]});
        json!({"name": name, "resources": {"food": 6, "energy": 90, "minerals": 50}, "armies": [], "fleets": [],
               "planets": (0..planets).map(planet).collect::<Vec<_>>()})
    };
    let scenario = json!({"start": "2008-12-13", "options": {"catch_up_days": 0, "victory_week": 9},
        "empires": [empire("Red", 2), empire("Blue", planets), empire("Green", 2)],
        "steps": [{"days": days}, {"empire": "Blue", "orders": blues_orders}]});
    let played = serde_json::from_value::<Scenario>(scenario).expect("a scenario").play().expect("a game");
    assert_eq!(played.refusals, []);
    bot.orders(played.views[0].clone(), &Findings::default(), true, &mut Chance::new(1)).join("\n")
}

#[test]
fn a_trade_is_priced_by_need_and_a_runaway_leader_pays_treble() {
    for (planets, offer, reply) in [
        (2, "8 minerals for 10 energy", "accept"),
        (2, "8 minerals for 5 food", "decline"),
        (2, "11 minerals for 5 food", "accept"),
        (5, "8 minerals for 10 energy", "decline"),
        (5, "16 minerals for 10 energy", "accept"),
    ] {
        let orders = answer(Bot::new(Character::Trader, None), planets, &format!("offer Red {offer}"), 0);
        assert_eq!(orders, format!("{reply} 1"), "{offer}, from an empire of {planets}");
    }
}

#[test]
fn a_government_that_only_hinders_the_economy_waits_for_the_eve_of_war() {
    let is_taken =
        |government, day| answer(Bot::new(Character::Warlord, Some(government)), 2, "end", day).contains("government");
    assert!(is_taken(Government::Utopia, 0) && is_taken(Government::Democracy, 6));
    assert!(!is_taken(Government::Democracy, 5));
}

#[test]
fn a_bot_lifts_its_blockade_of_an_empire_that_it_has_a_loan_with() {
    let lifts = |loans: Value| {
        let planets =
            |names: &[&str]| json!(names.iter().map(|it| json!({"name": it, "unique": "gold"})).collect::<Vec<_>>());
        let empire = |name: &str, planets: Value| json!({"name": name, "planets": planets, "armies": [], "fleets": []});
        let mut red = empire("Red", planets(&["Axis", "Char"]));
        red["planets"][0] = json!({"name": "Axis", "population": 5, "improvements": ["starbase"]});
        red["fleets"] = json!([{"name": "Wall", "location": "Thain", "blockading": true}]);
        let scenario = json!({"start": "2008-12-13", "loans": loans,
            "empires": [red, empire("Blue", planets(&["Thain", "Ness"])), empire("Green", planets(&["Drak"]))]});
        let played = serde_json::from_value::<Scenario>(scenario).expect("a scenario").play().expect("a game");
        let bot = Bot::new(Character::Expander, None);
        let orders = bot.orders(played.views[0].clone(), &Findings::default(), true, &mut Chance::new(1));
        orders.contains(&"lift blockade with Wall".to_owned())
    };
    assert!(lifts(json!([{"lender": "Blue", "borrower": "Red", "unique": "gold"}])));
    assert!(!lifts(json!([])));
}
