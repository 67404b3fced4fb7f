use std::thread;

use crate::harness::{Database, War, on_both_databases};

on_both_databases!(
    a_commit_sent_twice_is_applied_once,
    a_saved_draft_runs_when_the_day_ends,
    a_draft_barred_by_an_attack_runs_as_its_own_days_turn
);

fn a_commit_sent_twice_is_applied_once(database: Database) {
    let war = War::started(database);
    // An offer can be repeated, so only the form's revision stands in the way.
    let form = [("revision", &*war.red.turn().value_of("revision")), ("orders", "offer Blue 1 food"), ("do", "commit")];
    let pages: Vec<_> = thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(|| war.red.post("/c/war/turn", &form))).map(|sent| sent.join().unwrap()).into()
    });
    assert_eq!(pages.iter().filter(|page| page.has("already committed")).count(), 5);
    war.red.post("/c/war/turn", &form).says("already committed");
    war.blue.turn().says("Offer 1").omits("Offer 2");
}

fn a_saved_draft_runs_when_the_day_ends(database: Database) {
    let war = War::started(database);
    war.red
        .save_draft("collect 5 food from Axis\ngrow Axis\ngrow Axis\nend")
        .says("Your draft is saved")
        .says("Food 5");
    let old_tab = war.red.turn().value_of("revision");
    war.pass_to("2027-01-08T04:00:00Z", "Friday’s turn");
    let page = war.red.turn();
    page.says("2 orders carried out")
        .says("Line 3 was refused")
        .says("Not carried out: grow Axis end")
        .says("Food 7")
        .omits("missed turn");
    assert_eq!(page.typed_in("orders"), "");
    war.blue.turn().says("You have 1 missed turn");

    let stale = war.red.post("/c/war/turn", &[("revision", &old_tab), ("orders", "grow Axis"), ("do", "commit")]);
    stale.is(422).says("after this page was loaded").says("Food 7");
    assert_eq!(stale.typed_in("orders"), "grow Axis");
}

fn a_draft_barred_by_an_attack_runs_as_its_own_days_turn(database: Database) {
    let war = War::started(database);
    war.blue.save_draft("collect 5 minerals from Thain\nreinforce Blue Army with 10");
    war.red.commit("attack Thain with Red Fleet formation 10");
    war.pass_to("2027-01-08T05:00:00Z", "Friday’s turn");
    let page = war.blue.turn();
    page.says("will run as the turn of Thursday 7 January").says("Minerals 5");

    let answer = |units| {
        [
            ("revision", page.value_of("revision")),
            ("attack", page.value_of("attack")),
            ("force", "0".into()),
            ("units-0-1", units),
        ]
    };
    let send = |units: &str| {
        war.blue
            .post("/c/war/turn/answer", &answer(units.to_owned()).each_ref().map(|(key, value)| (*key, value.as_str())))
    };
    assert_eq!(send("7").is(422).says("must place its 10 units").value_of("units-0-1"), "7");
    // Reinforcing is more than a missed turn allows, and today's turn is still whole.
    send("10")
        .says("Blue Fleet of Blue repels Red Fleet")
        .says("Blue Army grows to 20 units")
        .says("You have not started today’s turn");
    war.blue.commit("collect 5 food from Thain").says("Thain yields 5 food");
}

#[test]
fn an_illegal_order_is_refused_with_its_line_and_rule() {
    let war = War::started(Database::sqlite());
    let orders = "collect 5 food from Axis\ngrow Axis\n# </textarea>\ngrow Axis";
    let page = war.red.commit(orders);
    page.is(422).says("Line 4, “grow Axis”, was refused").says("Axis has already grown").says("Food 5");
    assert!(page.html.contains("href=\"/c/war/rules#G2-4.5\""));
    assert_eq!(war.red.turn().typed_in("orders"), orders);
    war.red.commit(&"end\n".repeat(1001)).is(422).says("at most 1000 lines");
}

#[test]
fn a_roll_cannot_be_taken_back() {
    let war = War::started(Database::sqlite());
    let page = war.red.commit("explore\ncolonize Nowhere");
    page.is(422).says("Your observatory rolls").says("it is line 1 of what is left");
    assert_eq!(page.typed_in("orders"), "colonize Nowhere");
    war.red.commit("explore").is(422).says("G2-4.1");
}

#[test]
fn resigning_during_a_battle_and_a_trade_leaves_the_others_free() {
    let war = War::started(Database::sqlite());
    war.invite("player", "green").join("Green", "Drak");
    war.red.commit("offer Blue 1 food\nattack Thain with Red Fleet");
    war.blue.save_draft("resign");
    war.blue.commit("resign").says("Your empire is out");
    war.red.turn().says("has lapsed").says("cannot go ahead").says("above Axis");
    war.red.commit("end").says("You have ended");
}
