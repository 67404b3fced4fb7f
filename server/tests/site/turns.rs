use std::thread;

use crate::harness::{Database, Page, War, on_both_databases};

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
    assert_eq!(pages.iter().filter(|page| page.has("had already been sent")).count(), 5);
    war.red.post("/c/war/turn", &form).says("had already been sent");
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

    let send = |units: &str| war.blue.send_slip(&page, "Defend with Blue Fleet", &[("w0001.1b#", units)]);
    assert!(send("7").is(422).says("must place its 10 units").html.contains("name=\"w0001.1b#\" value=\"7\""));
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
    war.blue.resign().says("Your empire is out");
    war.red.turn().says("has lapsed").says("cannot go ahead");
    war.red.showing("forces").says("above Axis");
    war.red.commit("end").says("You have ended");
}

#[test]
fn an_answer_in_a_draft_is_given_and_the_rest_is_that_days_turn() {
    let draft = "defend with Blue Fleet formation 10\ncollect 5 minerals from Thain\nreinforce Blue Army with 10\nend";
    for is_left_to_the_clock in [true, false] {
        let war = War::started(Database::sqlite());
        war.red.commit("attack Thain with Red Fleet");
        war.blue.save_draft(if is_left_to_the_clock { draft } else { "grow Thain" });
        war.pass_to("2027-01-08T05:00:00Z", "Friday’s turn");
        let page = if is_left_to_the_clock { war.blue.turn() } else { war.blue.commit(draft) };
        page.says("repels Red Fleet")
            .says("Blue Army grows to 20")
            .says("You have not started today’s turn")
            .omits("did not answer");
    }
}

#[test]
fn nobody_resigns_without_confirming_it() {
    let war = War::started(Database::sqlite());
    for _ in 0..2 {
        war.blue.commit("grow Thain\nresign").is(422).says("out of the game for good");
    }
    war.pass_to("2027-01-08T05:00:00Z", "Friday’s turn");
    war.blue.turn().says("1 order carried out. Not carried out: resign");
}

#[test]
fn a_draft_written_after_ending_waits_for_the_next_turn() {
    let war = War::started(Database::sqlite());
    war.red.commit("end");
    war.red.save_draft("grow Axis").says("It is kept for your next turn");
    war.pass_to("2027-01-08T05:00:00Z", "Friday’s turn");
    assert_eq!(war.red.turn().typed_in("orders"), "grow Axis");
}

#[test]
fn an_older_tab_does_not_overwrite_a_newer_draft() {
    let war = War::started(Database::sqlite());
    let send = |tab: &Page, action, orders| {
        let stamp = ["revision", "base", "tab"].map(|name| (name, tab.value_of(name)));
        let fields: Vec<_> = stamp
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .chain([("do", action), ("orders", orders)])
            .collect();
        war.red.post("/c/war/turn", &fields)
    };
    let (phone, desk) = (war.red.turn(), war.red.turn());
    send(&phone, "save", "grow").is(204);
    send(&phone, "save", "grow Axis").is(204);
    send(&desk, "save", "explore").is(409);
    let both = send(&desk, "commit", "explore");
    assert_eq!(both.is(422).says("saved elsewhere grow Axis").typed_in("orders"), "explore");
    send(&both, "commit", "explore").says("Your observatory rolls");
}

#[test]
fn without_scripts_buttons_edit_the_draft_in_phase_order_and_a_roll_commits_up_to_itself() {
    let war = War::started(Database::sqlite());
    let press = |button: (&str, &str)| {
        war.red.post("/c/war/turn", &[("revision", &war.red.turn().value_of("revision")), button])
    };
    press(("add", "reinforce Red Fleet with 5"));
    let page = press(("add", "collect 5 food from Axis"));
    assert_eq!(page.says("Food 5 → 10").typed_in("orders"), "collect 5 food from Axis\nreinforce Red Fleet with 5");
    assert_eq!(page.value_of("undo"), "reinforce Red Fleet with 5");
    let page = press(("play", "explore"));
    assert_eq!(
        page.says("Your observatory rolls").says("Food 10").omits("name=\"undo\"").typed_in("orders"),
        "reinforce Red Fleet with 5"
    );
    press(("do", "end")).says("Red Fleet grows to 15").says("You have ended today’s turn");
}
