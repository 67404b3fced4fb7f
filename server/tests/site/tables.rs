//! Tabletop games on the site. Their rules are tested in the engine.

use serde_json::json;

use crate::{
    disputes::{CASE, rule},
    harness::{Database, THURSDAY, Table, eventually, on_both_databases, run},
};

on_both_databases!(an_unattended_game_ends_by_its_clock_and_verifies);

const ORDERS: &str = "galactic-orders";

fn an_unattended_game_ends_by_its_clock_and_verifies(database: Database) {
    let table = Table::lobby(database, ORDERS, 2);
    table.host().post("/c/war/settings/rules", &[("clock_hours", "2"), ("consuls", "on")]).says("Saved");
    let table = table.start();
    let reader = table.server.guest();
    table.server.set_clock("2027-01-07T14:30:00Z");
    eventually("a default", || reader.get("/c/war/table").has("in time, so the referee gives the safe default"));
    reader.get("/c/war/record.json").is(403);

    table.server.set_clock("2027-01-20T12:00:00Z");
    eventually("the end", || reader.get("/c/war/table").has("The game is over"));
    reader.get("/c/war").says("The game is over, won by");
    reader.get("/c/war/reports/1").says("Projected score").says("Galactic Senate");
    assert!(reader.get("/c/war/reports.csv").html.contains("Week,Player,Faction"));
    reader.get("/c/war/empires/2").says("Week 1").says("Tokens on Orders");
    reader.get("/c/war/record").says("What they knew at the day’s end");
    let record = reader.get("/c/war/record.json").html;
    run(&["verify", "-"], &record).exits(0, "Verified");
    run(&["verify", "-"], &record.replacen("\\\"consuls\\\":\\\"on\\\"", "\\\"consuls\\\":\\\"off\\\"", 1))
        .exits(1, "tampered");
    table.players[1]
        .post("/c/war/turn", &[("revision", "0"), ("orders", "declare a late word")])
        .is(422)
        .says("That did not go through The game is over");
    table.host().post("/c/war/settings/end", &[("do", "rematch")]).says("Choose the cards");
}

#[test]
fn a_move_is_made_once_and_a_refused_one_keeps_what_was_typed() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3).start();
    table.default_until("move, act and end");
    let seat = table.awaited();
    let (player, other) = (&table.players[seat], &table.players[(seat + 1) % 3]);
    let page = player.turn();
    page.says("It is your move").says("the referee chooses: End, and draw the Crisis");
    other.turn().says("Waiting for").says("Next turn: End").omits(">End, and draw the Crisis");
    other.order("end").is(422).says("BSG-").says("must move, act and end");

    let dial = [("value-0", "morale"), ("value-1", "-2"), ("text-2", "<b>Riots</b>, again")];
    let refused = player.send_slip(&page, "Change a dial or a track", &[&dial[..], &[("value-1", "lots")]].concat());
    assert!(refused.is(422).html.contains("value=\"&lt;b&gt;Riots&lt;/b&gt;, again\""));
    player
        .send_slip(&page, "Change a dial or a track", &dial)
        .is(200)
        .says("<b>Riots</b>, again")
        .omits("not go through");
    // Without its `once`, as when the second sending reaches another server.
    player
        .send_slip(&page, "Change a dial or a track", &[&dial[..], &[("once", "")]].concat())
        .says("had already been sent");
    assert_eq!(table.state(0)["table"]["dials"][2], 8);
    assert!(!other.turn().html.contains("<b>Riots"));
    player.send_slip(&page, "End, and draw the Crisis", &[]).is(422).says("The game has moved on");

    let partly = player.order("declare one thing\nfly to 9\ndeclare another");
    assert!(partly.is(422).typed_in("typed-turn-orders").contains("fly to 9\ndeclare another"));
    player.order(&"declare again\n".repeat(21)).is(422).says("at most 20 orders at a time");
    player.order("resign").is(422).says("Resigning is final");
    player.send_slip(&player.turn(), "Resign", &[]).is(200).says("resigns");
    table.server.guest().get("/c/war/players").says("Out");
    assert_ne!(table.awaited(), seat);
}

#[test]
fn a_page_from_before_a_deadline_cannot_answer_the_next_question() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2).start();
    table.default_until("Round 1, turn 1");
    let player = &table.players[table.awaited()];
    let page = player.turn();
    table.server.set_clock("2027-01-09T13:00:00Z");
    eventually("the next Round", || player.turn().has("Round 2"));
    player.send_slip(&page, "Pass for the Round", &[]).is(422).says("The game has moved on");
}

#[test]
fn whoever_is_newly_awaited_is_told() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2);
    table.host().post("/c/war/settings/rules", &[("dealer", "host")]).says("Saved");
    let table = table.start();
    table.default_until("pick a");
    let seat = table.awaited();
    table.players[seat].get("/").says("It is your move");
    table.players[1 - seat].get("/").omits("It is your move");
    let told = |seat: usize| table.players[seat].get("/inbox").text().matches("It is your move.").count();
    let before = [told(seat), told(1 - seat)];
    table.give_default();
    assert_eq!([told(seat), told(1 - seat)], [before[0], before[1] + 1]);

    let reminders = |seat: usize| table.players[seat].get("/inbox").text().matches("is running out").count();
    table.server.set_clock("2027-01-08T07:00:00Z");
    eventually("a reminder", || reminders(1 - seat) > 0);
    table.players[seat].order("declare nothing new").is(200);
    assert_eq!([reminders(seat), reminders(1 - seat)], [0, 1]);

    table.default_until("\"who\":null");
    table.host().get("/inbox").says("The table is waiting for the host");
    table.players[1].turn().says("The host must").omits("As the host");
    table.players[1].post("/c/war/table", &[("orders", "deal")]).is(403);
    let page = table.host().turn();
    table
        .host()
        .send_slip(page.says("The host’s move"), "Deal the Central Zone", &[])
        .is(200)
        .omits("No cards are on offer");
    table.host().send_slip(&page, "Deal the Central Zone", &[("once", "")]).says("had already been sent");
    table.server.guest().get("/c/war/log").says("gave the order “deal” at the table");
}

#[test]
fn a_program_plays_from_the_moves_that_it_is_offered() {
    let table = Table::lobby(Database::sqlite(), "galaxy-garrison", 2).start();
    let program = &table.programs[1];
    let view = program.get("/view").json(200);
    assert_eq!((&view["has_turn_to_take"], &view["answer_by"]), (&json!(true), &json!("2027-01-08T12:00:00Z")));
    assert_eq!(view["state"]["moves"][0]["order"], "claim");
    assert_eq!(program.post("/orders/check", json!({"orders": "claim borg"}), None).json(200)["is_legal"], true);
    let done = program.post("/orders", json!({"orders": "claim borg"}), None).json(200);
    assert!(done["notices"][0]["text"].as_str().unwrap().starts_with("Bo claims"), "{done}");
    let refused = table.programs[0].post("/orders", json!({"orders": "claim borg"}), None).json(422);
    assert!(refused["refusal"]["rule"].as_str().unwrap().starts_with("GG-"), "{refused}");
    assert!(table.programs[0].get("/log").html.contains("Bo claims"));
}

#[test]
fn a_declaration_is_disputed_and_corrected() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3).start();
    let (judge, cy) = (table.invite("moderator", "judge"), &table.players[2]);
    table.default_until("move, act and end");
    table.players[1].order("adjust fuel -3 because a leak").is(200);
    let event = cy.get("/c/war/wire").between("/disputes/new?event=", "\"");
    let bo = table.entrant(1).id.to_string();
    let case = [("title", "No leak"), ("statement", "No card says so."), (&format!("party_{bo}"), "yes")];
    cy.post(&format!("/c/war/disputes/new?event={event}"), &case).says("The dispute is open").says("a leak");
    let terms = [("party", bo.as_str()), ("counter", "fuel"), ("raise", "3"), ("rule", "BSG-2.1")];
    rule(&judge, &terms).says("A party can appeal");
    assert_eq!(table.state(0)["table"]["dials"][1], 8);
    cy.turn().says("A ruling on Bo corrects “Fuel” by +3");
}

#[test]
fn what_only_galaxy_ii_has_is_not_offered_at_a_table() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2);
    let host = table.host().clone();
    host.get("/c/war/settings").omits("empire’s");
    host.post("/c/war/settings/seats", &[("do", "seat-bot"), ("character", "trader")]).is(422);
    table.server.guest().get("/c/war/table").says("The table is laid when the game starts");
    let table = table.start();
    for path in
        ["/c/war/turn/technology", "/c/war/turn/intelligence", "/c/war/simulator", "/rulesets/galactic-orders/lab"]
    {
        host.get(path).is(404);
    }
    host.get("/c/war/settings").omits("Handicap");
    table.invite("player", "late").get("/c/war/join").is(403).says("The cards have been dealt");
    host.get("/c/war/settings/rules").says("Hours for a move").omits("Consuls of the Empire");
    host.post("/c/war/settings/rules", &[("clock_hours", "48"), ("consuls", "on")]).says("announced");
    host.get("/c/war/wire").says("“Hours for a move” becomes “48”").omits("Consuls");
    host.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "Leave me the Senate.")]).is(200);
    table.players[1].get("/c/war/turn/diplomacy").says("Leave me the Senate.");
}

#[test]
fn each_rulebook_works_its_examples() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2);
    for kind in galaxy_catalog::built_in().games().iter().filter(|game| game.has_table()) {
        let book = table.server.guest().get(&format!("/rulesets/{}", kind.id));
        book.says("publisher").omits("{{").omits("\"steps\"").omits("does not run");
        assert!(
            book.html.contains("id=\"first-turn\"") && book.html.matches("Worked by the referee").count() >= 3,
            "{}",
            kind.id
        );
    }
}

#[test]
fn someone_who_has_left_a_table_cannot_take_over_a_rival() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 4).start();
    table.players[1].send_slip(&table.players[1].turn(), "Resign", &[]).says("resigns");
    let (cy, bo) = (table.entrant(2).id.to_string(), table.entrant(1).user_id.unwrap().to_string());
    let refused = table.host().post("/c/war/settings/seats", &[("do", "propose"), ("empire", &cy), ("to", &bo)]);
    refused.is(422).says("knows the secrets of Bo");
}

#[test]
fn a_sides_draw_is_unsealed_and_an_edition_leaves_fixed_settings_alone() {
    let table = Table::lobby(Database::sqlite(), "galaxy-garrison", 2);
    table
        .host()
        .post("/c/war/settings/rules", &[("paired", "on"), ("clock_hours", "48"), ("referee", "manual")])
        .says("Saved");
    let table = table.start();
    table.default_until("Turn 1");
    let seat = table.state(0)["table"]["sides"][0]["holder"].as_u64().unwrap() as usize;
    table.players[seat].order("as federation: draw").is(200);
    let (judge, party) = (table.invite("moderator", "judge"), table.entrant(seat).id.to_string());
    let case = [
        ("title", "Two cards"),
        ("statement", "I saw."),
        ("word", "draw"),
        ("day", &THURSDAY[..10]),
        (&format!("party_{party}"), "yes"),
    ];
    table.players[1 - seat].post("/c/war/disputes/new", &case).says("The dispute is open");
    judge.post(CASE, &[("do", "unseal"), ("owner", &party)]).says("as federation: draw");

    table.host().post("/c/war/settings/edition", &[("do", "move"), ("to", "galaxy-garrison")]).is(200);
    table.host().get("/c/war/wire").says("“Hours for a move” goes from 48 to 24").omits("Paired play");
}
