//! Reversals make a player whole, and nobody's rights depend on who has left.

use crate::{
    disputes::{CASE, open, rule},
    harness::{Browser, Database, Fields, PASSWORD, Server, THURSDAY, War},
};

fn with_blue_ruled(terms: &Fields<'_>) -> War {
    let war = War::started(Database::sqlite());
    open(&war, "", &[]);
    rule(&war.host, &[&[("party", war.entrant("Blue").as_str())], terms].concat()).says("A party can appeal");
    war
}

fn reverse(war: &War) {
    let judge = war.invite("moderator", "judge");
    war.blue.post(CASE, &[("do", "appeal"), ("statement", "No.")]).says("Under appeal");
    rule(&judge, &[("verdict", "reverse")]).says("Ruled, and final");
}

fn delete_account(player: &Browser, name: &str) {
    player.post("/account/data", &[("name", name), ("current_password", PASSWORD)]).says("Your account is deleted");
}

#[test]
fn a_reversal_gives_back_the_yield_that_was_lost() {
    let war = with_blue_ruled(&[("yield_cut", "3"), ("days", "3")]);
    war.blue.commit("collect 2 food from Thain\nend").says("Food 7");
    reverse(&war);
    war.blue.turn().says("Food 10").says("you get the 3 food that it cost you");
}

#[test]
fn a_lost_turn_comes_back_whole_and_under_its_own_date() {
    let war = with_blue_ruled(&[("lost_turns", "1")]);
    war.blue.commit("end");
    war.pass_to("2027-01-10T12:00:00Z", "Sunday’s turn");
    reverse(&war);
    war.blue.get("/c/war/turn/log").says("you can play Friday 8 January in full");
    war.blue.commit("catch up\nbuild barracks on Thain as Legion\nend").is(200).says("builds");
}

#[test]
fn a_turn_that_was_given_back_does_not_lapse() {
    let war = with_blue_ruled(&[("lost_turns", "1")]);
    war.host.post("/c/war/settings/rules", &[("catch_up_days", "0")]).says("announced");
    war.blue.commit("end");
    war.pass_to("2027-01-09T12:00:00Z", "Saturday’s turn");
    reverse(&war);
    war.pass_to("2027-01-10T12:00:00Z", "Sunday’s turn");
    war.blue.commit("catch up\nbuild barracks on Thain as Legion\nend").is(200).says("builds");
}

#[test]
fn the_times_to_appeal_and_to_vote_stand_still_while_the_site_is_down() {
    let mut war = with_blue_ruled(&[("expels", "yes")]);
    crate::editions::lean_years(&war.host);
    war.host.post("/c/war/settings/edition", &[("do", "vote"), ("to", "lean-years")]);
    war.server.kill();
    war.server.set_clock("2027-01-20T12:00:00Z");
    war.server.restart();
    war.red.get("/c/war/edition").says("0 for and 0 against");
    war.blue.post(CASE, &[("do", "appeal"), ("statement", "No.")]).says("Under appeal");
}

#[test]
fn no_missed_turn_opens_on_a_day_that_is_lost() {
    let war = with_blue_ruled(&[("lost_turns", "1")]);
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.blue.commit("catch up").is(422).says("G2-2.4");
}

#[test]
fn a_trade_is_not_a_turn_played() {
    let war = War::started(Database::sqlite());
    war.red.commit("offer Blue 1 food");
    war.blue.get("/c/war/log").says("Red , red Not yet");
}

#[test]
fn a_reversal_says_what_it_could_not_undo() {
    let war = with_blue_ruled(&[("lost_population", "2")]);
    reverse(&war);
    war.blue.get("/c/war/turn/log").says("Thain gets back 2 population").says("is not made up");
}

#[test]
fn a_lower_yield_belongs_to_the_turns_day() {
    let war = with_blue_ruled(&[("yield_cut", "2"), ("days", "1")]);
    war.pass_to("2027-01-10T12:00:00Z", "Sunday’s turn");
    war.blue.save_draft("catch up\ncollect 5 food from Thain").says("Refused");
    war.blue.save_draft("catch up\ncollect 3 food from Thain").omits("Refused");
    war.blue.save_draft("skip missed turns\ncollect 5 food from Thain").omits("Refused");
}

#[test]
fn a_second_cut_adds_to_the_first() {
    let war = with_blue_ruled(&[("yield_cut", "2"), ("days", "9")]);
    let handicap = [("handicapped", &*war.entrant("Blue")), ("yield_cut", "1"), ("days", "2")];
    war.host.post("/c/war/settings/handicap", &handicap).says("announced");
    war.blue.save_draft("collect 3 food from Thain").says("Refused");
    war.blue.save_draft("collect 2 food from Thain").omits("Refused");
}

#[test]
fn the_winners_withdrawn_appeal_leaves_the_losers() {
    let war = with_blue_ruled(&[("expels", "yes")]);
    war.red.post(CASE, &[("do", "appeal"), ("statement", "Only to end it.")]);
    war.red.post(CASE, &[("do", "withdraw")]).omits("and final");
    war.host.get("/c/war/wire").omits("has been expelled");
    war.red.post(CASE, &[("do", "appeal"), ("statement", "Again.")]).is(422).says("You have used your appeal");
    war.blue.post(CASE, &[("do", "appeal"), ("statement", "Mine.")]).says("Under appeal");
}

#[test]
fn a_deleted_account_blocks_no_draw() {
    let war = War::started(Database::sqlite());
    let green = war.invite("player", "green");
    green.join("Green", "Drak");
    delete_account(&green, "green");
    crate::harness::eventually("the host is told", || war.host.get("/inbox").has("You can hand their seat on"));
    war.red.commit("vote draw");
    war.server.guest().get("/c/war").omits("ended in a draw");
    war.blue.commit("vote draw");
    war.server.guest().get("/c/war").says("ended in a draw");
}

#[test]
fn a_dispute_is_still_heard_when_its_only_voter_has_gone() {
    let war = War::started(Database::sqlite());
    let green = war.invite("player", "green");
    green.join("Green", "Drak");
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("blue")), ("moderator", "yes")]);
    open(&war, "", &[]);
    delete_account(&green, "green");
    rule(&war.red, &[]).says("1 for and 0 against, of 2");
}

#[test]
fn a_party_can_be_added_to_a_dispute() {
    let war = War::started(Database::sqlite());
    war.red.post("/c/war/disputes/new", &[("title", "Foul"), ("statement", "Zqx happened."), ("rule", "G2-4.5")]);
    let add = [("do", "add"), ("added", &*war.entrant("Blue"))];
    war.blue.post(CASE, &add).is(403);
    war.host.post(CASE, &add).says("added Blue as a party");
    war.blue.get(CASE).says("Zqx happened.");
    rule(&war.host, &[("party", add[1].1), ("food", "1")]).says("A party can appeal");
}

#[test]
fn a_private_question_is_sent_on_when_its_reader_steps_down() {
    let war = War::started(Database::sqlite());
    war.invite("moderator", "judge");
    let key = war.red.post("/c/war/questions", &[("question", "Zqx?"), ("private", "yes")]).between("id=\"q-", "\"");
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("judge"))]);
    war.red.get("/inbox").says("Your private question has lost its reader");
    let question = format!("/c/war/questions/{key}");
    war.host.get(&question).omits("Zqx");
    war.red.send_slip(war.red.get(&question).says("It would go to owner"), "Send this question on", &[]);
    war.host.get(&question).says("Zqx?");
}

#[test]
fn a_tip_is_sent_on_when_its_reader_steps_down() {
    let war = War::started(Database::sqlite());
    war.invite("reporter", "scribe");
    war.red.post("/c/war/press", &[("tip", "Zqx")]).says("is with the newsroom");
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("scribe"))]);
    war.host.get("/c/war/newsroom/tips").omits("Zqx");
    war.red.send_slip(war.red.get("/c/war/press").says("Its reader has stepped down"), "Send it to owner", &[]);
    war.host.get("/c/war/newsroom/tips").says("Zqx");
}

#[test]
fn nobody_takes_the_name_of_a_deleted_account() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    server
        .guest()
        .post("/register", &[("name", "former PLAYER 4"), ("password", PASSWORD)])
        .is(422)
        .says("are kept for");
}

#[test]
fn the_next_report_is_named_truly_after_the_report_day_changes() {
    let war = War::started(Database::sqlite());
    war.pass_to("2027-01-12T12:00:00Z", "Tuesday’s turn");
    let editor = crate::editions::fork(&war.host);
    war.host.post(&editor, &[("do", "numbers"), ("report_day", "Sunday")]);
    crate::editions::publish(&war.host, &editor, "Sundays");
    war.host.post("/c/war/settings/edition", &[("do", "move"), ("to", "sundays")]).is(200);
    for (time, day) in [("2027-01-13T12:00:00Z", "Wednesday’s turn"), ("2027-01-14T12:00:00Z", "Thursday’s turn")] {
        war.pass_to(time, day);
        war.host.get("/c/war").says("Next report: Mon 18 Jan, 04:00 UTC");
    }
    war.pass_to("2027-01-18T04:00:00Z", "Status report: week 2");
}

#[test]
fn the_report_that_ends_a_game_names_its_winner() {
    let war = War::unstarted(Database::sqlite());
    let file = r#"{"week": 3, "options": {"victory_week": 4}, "empires": [
        {"name": "Red", "homeworld": "Axis", "army": "Guard", "fleet": "Wing", "planets": [
            {"name": "Axis", "population": 10}, {"name": "Rho", "population": 1}, {"name": "Tau", "population": 1}]},
        {"name": "Blue", "homeworld": "Thain", "army": "Host", "fleet": "Navy"}]}"#;
    let start = [("do", "start"), ("body", file), ("player_0", &war.member("red")), ("player_1", &war.member("blue"))];
    war.host.post("/c/war/settings/positions", &start).says("under way");
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 4");
    war.server.guest().get("/c/war/reports/4").says("Red wins the game");
}

#[test]
fn a_seats_pages_say_how_things_stand_during_a_handover() {
    let war = War::started(Database::sqlite());
    let (heir, friend) = (war.invite("reader", "heir"), war.invite("reader", "friend"));
    let (red, blue) = (war.entrant("Red"), war.entrant("Blue"));
    war.host.post("/c/war/settings/seats", &[("do", "propose"), ("empire", &red), ("to", &war.member("heir"))]);
    heir.post("/c/war/seat", &[("do", "accept"), ("empire", &red)]).says("You have accepted Red").omits("no empire");

    war.blue.post("/c/war/seat", &[("do", "away"), ("to", &war.member("friend")), ("last_day", "2027-01-08")]);
    friend.post("/c/war/seat", &[("do", "accept"), ("empire", &blue)]);
    war.blue.turn().says("friend plays it until").omits("/c/war/join");
}
