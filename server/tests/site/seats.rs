//! Seats changing hands, and the rest of the host's desk.

use crate::{
    disputes::{self, CASE},
    harness::{Browser, Database, Page, War, eventually, on_both_databases},
};

on_both_databases!(
    a_ghosts_orders_never_run,
    a_finished_game_has_a_rematch_and_can_be_archived_and_deleted,
    a_fallen_player_starts_afresh
);

const SEATS: &str = "/c/war/settings/seats";
const OWN: &str = "/c/war/seat";
const END: &str = "/c/war/settings/end";

fn propose(war: &War, empire: &str, to: &str) -> Page {
    war.host.post(SEATS, &[("do", "propose"), ("empire", &war.entrant(empire)), ("to", &war.member(to))])
}

fn accept_blue(war: &War, heir: &Browser) {
    heir.get("/").says("You are offered a seat");
    heir.post(OWN, &[("do", "accept"), ("empire", &war.entrant("Blue"))]).says("Saved");
}

fn hand_blue_over(war: &War) -> Browser {
    let heir = war.invite("reader", "heir");
    propose(war, "Blue", "heir").says("It goes to heir");
    war.blue.turn().says("A handover of your seat is proposed");
    war.blue.post(OWN, &[("do", "consent"), ("to", &war.member("heir"))]).says("Saved");
    heir.get("/c/war/turn/log").is(403);
    accept_blue(war, &heir);
    heir
}

fn a_ghosts_orders_never_run(database: Database) {
    let war = War::started(database);
    war.blue.post("/c/war/turn/intelligence", &[("notes", "Zqx")]);
    let revision = war.blue.save_draft("grow Thain").value_of("revision");
    let heir = hand_blue_over(&war);
    war.blue.post("/c/war/turn", &[("revision", &revision), ("orders", "grow Thain"), ("do", "commit")]).is(403);
    war.blue.get("/c/war/turn/log").is(403);
    heir.get("/c/war/turn/intelligence").is(200).omits("Zqx");
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    heir.get("/c/war/turn/log").omits("grows");
    heir.commit("catch up\ngrow Thain").says("Thain grows");
}

#[test]
fn someone_can_act_next_when_a_seat_goes_in_a_battle_a_trade_and_a_dispute() {
    for resigns in [false, true] {
        let war = War::started(Database::sqlite());
        war.invite("player", "green").join("Green", "Drak");
        war.red.commit("offer Blue 3 food for 1 energy\nattack Thain with Red Fleet formation 10");
        disputes::open(&war, "", &[]);
        if resigns {
            war.blue.resign();
            war.host.get("/c/war/wire").says("Blue has resigned");
            war.red.turn().says("Food 5");
        } else {
            let heir = hand_blue_over(&war);
            heir.commit("defend with Blue Fleet formation 10").says("repels");
            heir.commit("accept from Red").says("Food 8");
            heir.post(CASE, &[("do", "state"), ("statement", "I am new.")]).says("I am new.");
            war.blue.get(CASE).omits("Zqx");
        }
        disputes::rule(&war.host, &[]).says("A party can appeal");
        war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
        war.red.commit("build observatory on Axis").is(200).says("builds");
    }
}

#[test]
fn a_seat_never_goes_to_a_rival_and_only_with_consent_or_notice() {
    let war = War::started(Database::sqlite());
    let heir = war.invite("reader", "heir");
    propose(&war, "Blue", "red").is(422).says("red knows the secrets of Red");
    propose(&war, "Blue", "heir");
    accept_blue(&war, &heir);
    war.blue.post(OWN, &[("do", "refuse"), ("to", &war.member("heir"))]);
    war.pass_to("2027-01-11T12:00:00Z", "Monday’s turn");
    heir.get("/c/war/turn/log").is(403);
    propose(&war, "Blue", "heir");
    accept_blue(&war, &heir);
    war.pass_to("2027-01-14T11:00:00Z", "Thursday’s turn");
    heir.get("/c/war/turn/log").is(403);
    war.server.set_clock("2027-01-14T12:30:00Z");
    eventually("the handover", || heir.get("/c/war/turn/log").status == 200);
    propose(&war, "Red", "blue").is(422).says("blue knows the secrets of Blue");
    war.blue.join("Navy", "Deep");
    war.host
        .post("/c/war/settings", &[("do", "approve"), ("empire", &war.entrant("Navy"))])
        .is(422)
        .says("knows its secrets");
}

#[test]
fn a_stand_in_plays_until_the_absence_ends() {
    let war = War::started(Database::sqlite());
    let friend = war.invite("reader", "friend");
    war.blue
        .post(OWN, &[("do", "away"), ("to", &war.member("friend")), ("last_day", "2027-01-08")])
        .says("once they accept");
    friend.get("/c/war/turn/log").is(403);
    accept_blue(&war, &friend);
    war.blue.get(OWN).says("friend plays it until");
    friend.commit("grow Thain").says("Thain grows");
    friend.resign().says("A stand-in cannot take an empire out");
    war.red.get("/c/war/log").says("Blue , friend (standing in) Has played").says("Red , red Not yet");
    war.server.guest().get("/c/war/log").omits("Has played");
    war.server.set_clock("2027-01-09T05:00:00Z");
    eventually("the return", || war.blue.get("/c/war/turn/log").has("Thain grows"));
    friend.get("/c/war/turn/log").is(403);

    let remind = || war.host.post(SEATS, &[("do", "remind"), ("empire", &war.entrant("Red"))]);
    remind().says("2 turns behind");
    remind().is(422);
    war.red.get("/c/war/turn/log").says("The host reminds you");
}

#[test]
fn a_misspelt_name_is_corrected_everywhere() {
    let war = War::started(Database::sqlite());
    let blue = war.entrant("Blue");
    let correct = |wrong, right| {
        war.host.post(SEATS, &[("do", "correct"), ("empire", &blue), ("wrong", wrong), ("right", right)])
    };
    war.red.commit("offer Blue 1 food for 1 energy\nattack Thain with Red Fleet formation 10");
    correct("", "Red").is(422);
    correct("Nowhere", "Somewhere").is(422).says("not publicly known");
    correct("thain", "Thane").is(200);
    correct("", "Azure").is(200);
    war.server.guest().get("/c/war/players").says("Azure").says("Thane").omits("Thain");
    war.blue.commit("defend with Blue Fleet formation 10").says("Blue Fleet of Azure repels");
    war.blue.commit("accept from Red\ngrow Thane").says("Thane grows");
}

fn a_fallen_player_starts_afresh(database: Database) {
    let war = War::started(database);
    war.invite("player", "green").join("Green", "Drak");
    let afresh = || war.host.post(SEATS, &[("do", "afresh"), ("empire", &war.entrant("Blue"))]);
    afresh().is(422);
    war.blue.resign();
    afresh().is(200);
    war.blue.join("Navy", "Deep").says("on the roster");
    war.blue.get("/c/war/players").says("Blue").says("Navy");
    war.blue.commit("grow Deep").says("Deep grows");
}

fn a_finished_game_has_a_rematch_and_can_be_archived_and_deleted(database: Database) {
    let war = War::started(database);
    let act = |action| war.host.post(END, &[("do", action), ("address", "war")]);
    war.host.publish(&[("title", "Zqx"), ("tags", "one")]);
    war.red.post("/c/war/posts/zqx", &[("comment", "Hm.")]);
    war.red.post("/c/war/questions", &[("question", "Why?")]);
    disputes::open(&war, "?post=/c/war/posts/zqx", &[]).says("About the post Zqx");
    for early in ["archive", "rematch", "delete"] {
        act(early).is(422);
    }
    act("vote");
    war.red.commit("vote draw");
    war.host.get(END).says("Red votes for a draw.");
    war.blue.post(
        "/c/war/turn",
        &[
            ("revision", &war.blue.turn().value_of("revision")),
            ("orders", "vote draw"),
            ("do", "commit"),
            ("sure", "yes"),
        ],
    );
    war.host.get("/c/war").says("ended in a draw");
    act("rematch").says("War: the rematch").says("Red , played by red");
    war.host.post("/c/war-rematch/settings", &[("do", "start")]).says("under way");
    disputes::rule(&war.host, &[]);
    act("archive").is(422).says("time to appeal");
    war.server.set_clock("2027-01-15T12:00:00Z");
    eventually("the ruling to be final", || war.host.get(CASE).has("and final"));
    act("archive").says("This campaign is archived");
    war.red.post("/c/war/questions", &[("question", "Now?")]).is(403);
    war.host.post(END, &[("do", "delete"), ("address", "peace")]).is(422);
    act("delete").says("Removed");
    war.host.get("/c/war").is(404);
    war.red.get("/c/war-rematch/turn").is(200);
}

#[test]
fn a_game_in_progress_moves_in() {
    let war = War::unstarted(Database::sqlite());
    let file = r#"{"week": 3, "options": {"growth_food": 4}, "empires": [
        {"name": "Crimson", "homeworld": "Axis", "army": "Guard", "fleet": "Wing", "resources": {"food": "12"}},
        {"name": "Azure", "homeworld": "Thain", "army": "Host", "fleet": "Navy"}]}"#;
    let path = "/c/war/settings/positions";
    war.host.post(path, &[("body", &file.replace("\"week\"", "\"weak\""))]).is(422).says("weak");
    let checked =
        war.host.upload(path, &[("do", "check")], format!("\u{FEFF}{}", file.replace('\n', "\r\n")).as_bytes());
    checked.says("Player of Crimson").says("Player of Azure");
    war.host.get("/c/war").says("Gathering players");
    let start = |second: &str| {
        war.host.post(
            path,
            &[("do", "start"), ("body", file), ("player_0", &war.member("red")), ("player_1", &war.member(second))],
        )
    };
    start("red").is(422).says("a different one for each");
    start("blue").says("under way");
    war.red.commit("grow Axis").says("Food 8");
    war.server.guest().get("/c/war/log").says("has seen its positions");
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 4");
}
