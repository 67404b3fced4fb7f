//! Whoever must act, or is acted upon, gets a notice.

use crate::{
    disputes::{CASE, open, rule},
    editions::lean_years,
    harness::{Browser, Database, Table, War, eventually, on_both_databases},
};

on_both_databases!(a_vote_on_the_rules_is_told_once);

#[track_caller]
fn is_told(reader: &Browser, words: &str) {
    reader.get("/inbox").says(words);
}

fn a_vote_on_the_rules_is_told_once(database: Database) {
    let war = War::started(database);
    lean_years(&war.host);
    war.host.post("/c/war/settings/edition", &[("do", "vote"), ("to", "lean-years")]);
    war.host.publish(&[]);
    for player in [&war.red, &war.blue] {
        assert_eq!(player.get("/inbox").text().matches("A vote is open").count(), 1);
    }
    war.host.get("/inbox").omits("A vote is open");
}

#[test]
fn a_vote_on_a_ruling() {
    let war = War::started(Database::sqlite());
    let [green, grey] = ["Green", "Grey"].map(|name| {
        let player = war.invite("player", &name.to_lowercase());
        player.join(name, &format!("{name} Home"));
        player
    });
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("blue")), ("moderator", "yes")]);
    open(&war, "", &[]);
    rule(&green, &[("party", &war.entrant("Blue")), ("food", "1")]);
    is_told(&grey, "A vote is open");
    war.blue.get("/inbox").omits("A vote is open");
}

#[test]
fn a_dispute_and_its_appeal() {
    let war = War::started(Database::sqlite());
    let judge = war.invite("moderator", "judge");
    open(&war, "", &[]);
    is_told(&judge, "A dispute waits for you");
    war.host.get("/inbox").omits("A dispute");
    rule(&judge, &[]);
    war.blue.post(CASE, &[("do", "appeal"), ("statement", "No.")]);
    is_told(&war.host, "A dispute waits for you");
    rule(&war.host, &[("verdict", "reverse")]);
    is_told(&judge, "The appeal against your ruling is decided");
}

#[test]
fn a_question_and_its_answer() {
    let war = War::started(Database::sqlite());
    let key = war.red.post("/c/war/questions", &[("question", "Zqx?")]).between("id=\"q-", "\"");
    war.host.get("/inbox").says("A question waits for your answer").omits("Zqx");
    war.host.post(&format!("/c/war/questions/{key}"), &[("answer", "Yes."), ("rule", "G2-4.5")]);
    is_told(&war.red, "Your question has an answer");
}

#[test]
fn a_tip() {
    let war = War::started(Database::sqlite());
    let reporter = war.invite("reporter", "scribe");
    war.red.post("/c/war/press", &[("tip", "Zqx")]);
    is_told(&reporter, "There is a new tip for you");
    war.host.get("/inbox").omits("new tip");
}

#[test]
fn a_comment_and_a_reply() {
    let war = War::unstarted(Database::sqlite());
    war.host.publish(&[]);
    let first = war.red.post("/c/war/posts/title", &[("comment", "Hm.")]).between("id=\"c-", "\"");
    war.blue.post("/c/war/posts/title", &[("comment", "Ha."), ("parent", &first)]);
    is_told(&war.red, "Your comment has a reply");
    is_told(&war.host, "Your post has a new comment");
}

#[test]
fn a_request_to_join_and_its_approval() {
    let war = War::started(Database::sqlite());
    let late = war.server.register("late");
    late.join("Green", "Drak");
    is_told(&war.host, "Someone asks to join");
    war.host.post("/c/war/settings", &[("do", "approve"), ("empire", &war.entrant("Green"))]);
    is_told(&late, "The host has let you join");
}

#[test]
fn a_stand_in_and_a_seat_gained_and_given_back() {
    let war = War::started(Database::sqlite());
    let friend = war.invite("reader", "friend");
    war.blue.post("/c/war/seat", &[("do", "away"), ("to", &war.member("friend")), ("last_day", "2027-01-08")]);
    is_told(&friend, "You are offered a seat");
    friend.post("/c/war/seat", &[("do", "accept"), ("empire", &war.entrant("Blue"))]);
    is_told(&war.blue, "friend");
    war.server.set_clock("2027-01-09T05:00:00Z");
    eventually("the return is told", || war.blue.get("/inbox").has("gives Blue back"));
}

#[test]
fn a_handicap() {
    let war = War::started(Database::sqlite());
    war.host.post("/c/war/settings/handicap", &[("handicapped", &war.entrant("Red")), ("food", "2")]);
    is_told(&war.red, "a fine of 2 food");
}

#[test]
fn a_declaration_of_war() {
    let war = War::started(Database::sqlite());
    war.red.post("/c/war/turn/declare", &[("stance", "war"), ("towards", "1")]);
    is_told(&war.blue, "Red declares war");
}

#[test]
fn a_move_made_by_default() {
    let table = Table::lobby(Database::sqlite(), "galactic-orders", 2).start();
    let late = &table.players[table.awaited()];
    table.server.set_clock("2027-01-08T13:00:00Z");
    eventually("the default is told", || late.get("/inbox").has("the referee made a safe move for you"));
}

#[test]
fn the_games_start_a_vote_to_end_it_and_its_end() {
    let war = War::started(Database::sqlite());
    is_told(&war.blue, "The game has started");
    war.red.commit("vote draw");
    is_told(&war.blue, "There is a vote on ending the game");
    war.blue.get("/").says("A vote on ending the game");
    war.red.get("/").omits("A vote on ending the game");
    war.blue.commit("vote draw");
    for member in [&war.red, &war.host] {
        is_told(member, "The game is over");
    }
}
