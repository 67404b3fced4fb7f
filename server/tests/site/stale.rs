//! Forms from pages that are out of date, or sent twice.

use std::thread;

use serde_json::json;

use crate::harness::{Browser, Database, Fields, PASSWORD, Page, Server, THURSDAY, Table, War, eventually};

/// Sends a form with the hidden fields of `page`, whichever of them it has.
fn send_from(player: &Browser, page: &Page, path: &str, fields: &Fields<'_>) -> Page {
    let names = ["day", "revision", "base", "tab", "once"];
    let present = names.into_iter().filter(|name| page.html.contains(&format!("name=\"{name}\" value=")));
    let stamp: Vec<_> = present.map(|name| (name, page.value_of(name))).collect();
    let stamp: Vec<_> = stamp.iter().map(|(name, value)| (*name, value.as_str())).collect();
    player.post(path, &[&stamp[..], fields].concat())
}

fn twice(send: impl Fn() -> Page + Sync) -> [Page; 2] {
    thread::scope(|scope| [(); 2].map(|()| scope.spawn(&send)).map(|sent| sent.join().unwrap()))
}

#[test]
fn yesterdays_page_does_not_end_todays_turn() {
    let war = War::started(Database::sqlite());
    let yesterday = war.red.turn();
    war.pass_to("2027-01-08T05:00:00Z", "Friday’s turn");
    let refused = send_from(&war.red, &yesterday, "/c/war/turn", &[("orders", "grow Axis"), ("do", "end")]);
    refused.is(422).says("The day ended after this page was loaded").says("You have 1 missed turn");
    assert_eq!(refused.typed_in("orders"), "grow Axis");
    send_from(&war.red, &yesterday, "/c/war/turn", &[("orders", "explore"), ("do", "save")]).is(409);
}

#[test]
fn an_offer_on_one_device_leaves_the_others_page_good() {
    let war = War::started(Database::sqlite());
    let desk = war.red.turn();
    war.red
        .send_slip(&war.red.get("/c/war/turn/diplomacy?with=1"), "Make the offer", &[("w0002#", "1")])
        .says("You offer Blue 1 food");
    send_from(&war.red, &desk, "/c/war/turn", &[("orders", "grow Axis"), ("do", "commit")]).is(200).says("Axis grows");
}

#[test]
fn an_offers_maker_sees_its_answer() {
    let war = War::started(Database::sqlite());
    war.red.commit("offer Blue 1 food");
    war.blue.commit("decline from Red").is(200);
    war.red.get("/c/war/turn/diplomacy").says("News of your trades").says("declined");
}

#[test]
fn a_vote_from_diplomacy_is_said_to_be_counted() {
    let war = War::started(Database::sqlite());
    let page = war.red.get("/c/war/turn/diplomacy");
    send_from(&war.red, &page, "/c/war/turn/diplomacy", &[("play", "vote draw")])
        .says("Your vote is counted")
        .omits("applied again");
}

#[test]
fn undo_takes_back_only_what_its_button_added() {
    let war = War::started(Database::sqlite());
    let pressed = send_from(&war.red, &war.red.turn(), "/c/war/turn", &[("orders", ""), ("add", "grow Axis")]);
    let undo = [("orders", "grow Axis\nreinforce Red Fleet with 5"), ("undo", ""), ("undone", "grow Axis")];
    assert_eq!(send_from(&war.red, &pressed, "/c/war/turn", &undo).typed_in("orders"), "reinforce Red Fleet with 5");
}

#[test]
fn a_caretaker_gives_the_defence_that_its_player_drafted() {
    let war = War::started(Database::sqlite());
    war.blue.post("/c/war/seat", &[("do", "mind")]).says("A bot is minding your empire");
    war.blue.save_draft("defend with Blue Fleet formation 10 FRIGATE");
    war.red.commit("attack Thain with Red Fleet formation 10").is(200);
    assert_eq!(war.blue.turn().omits("You are under attack").typed_in("orders"), "");
    assert!(war.blue.get("/account/export").html.contains("formation 10 FRIGATE"));
}

#[test]
fn a_practice_day_ends_with_the_text_as_typed_and_ends_the_turn_with_it() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let newcomer = server.guest();
    server.owner();
    let turn = newcomer.post("/practice", &[("empire", "Terra"), ("name", "new"), ("password", PASSWORD)]);
    let end_day = format!("{}/end-day", turn.path);
    let friday = send_from(&newcomer, &turn, &end_day, &[("orders", "collect 5 food from Haven")]);
    let saturday = send_from(&newcomer, friday.says("Food 10"), &end_day, &[("orders", "")]);
    saturday.says("Saturday 9 January").omits("missed turn");
}

#[test]
fn a_double_click_on_start_succeeds_twice() {
    let war = War::unstarted(Database::sqlite());
    let desk = war.host.get("/c/war/settings");
    for page in twice(|| war.host.send_slip(&desk, "Start the game", &[])) {
        page.is(200).says("The game is under way");
    }
}

#[test]
fn a_double_click_on_create_makes_one_campaign() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let owner = server.owner();
    let form = owner.get("/campaigns/new");
    let fields = [("title", "War"), ("zone", "UTC"), ("day_end", "04:00"), ("start_date", &THURSDAY[..10])];
    for page in twice(|| send_from(&owner, &form, "/campaigns/new", &fields)) {
        page.is(200).says("Your campaign is ready");
    }
}

#[test]
fn a_double_click_on_practice_opens_one_game() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let owner = server.owner();
    let form = owner.get("/practice");
    let games = twice(|| send_from(&owner, &form, "/practice", &[("empire", "Terra")])).map(|page| page.path);
    assert_eq!(games[0], games[1]);
    owner.get(&games[0]).says("Goals: 0 of 7");
}

#[test]
fn a_second_handicap_from_the_same_page_is_no_repeat() {
    let war = War::started(Database::sqlite());
    let (red, key) = (war.entrant("Red"), war.host.get("/c/war/settings").value_of("key"));
    for resource in ["food", "energy"] {
        war.host.post("/c/war/settings/handicap", &[("handicapped", &red), (resource, "2"), ("key", &key)]);
    }
    war.red.turn().says("Food 3 Energy 3");
}

#[test]
fn notes_from_a_second_device_overwrite_nothing() {
    const NOTES: &str = "/c/war/turn/intelligence";
    let war = War::started(Database::sqlite());
    let (phone, desk) = (war.red.get(NOTES), war.red.get(NOTES));
    send_from(&war.red, &phone, NOTES, &[("notes", "From the phone")]).is(200);
    let both = send_from(&war.red, &desk, NOTES, &[("notes", "From the desk")]);
    assert_eq!(both.is(422).says("From the phone").typed_in("notes"), "From the desk");
    assert_eq!(send_from(&war.red, &both, NOTES, &[("notes", "Both")]).is(200).typed_in("notes"), "Both");
}

#[test]
fn a_programs_late_move_does_not_answer_the_next_question() {
    let table = Table::lobby(Database::sqlite(), "galactic-orders", 2).start();
    table.default_until("Round 1, turn 1");
    let program = &table.programs[table.awaited()];
    let revision = program.get("/view").json(200)["revision"].take();
    table.server.set_clock("2027-01-09T13:00:00Z");
    eventually("the next Round", || table.host().turn().has("Round 2"));
    program.post("/orders", json!({"orders": "pass", "revision": revision}), None).json(409);
}

#[test]
fn a_programs_commit_is_told_of_the_draft_that_will_still_run() {
    let war = War::started(Database::sqlite());
    war.red.save_draft("reinforce Red Fleet with 5");
    let program = war.red.program(&war.server, &[("play", "yes")]);
    let answer = program.post("/orders", json!({"orders": "grow Axis"}), None).json(200);
    assert_eq!(answer["draft"], "reinforce Red Fleet with 5");
}
