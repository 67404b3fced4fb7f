use crate::harness::{Database, PASSWORD, THURSDAY, War, on_both_databases};

on_both_databases!(a_request_to_join_waits_for_the_host_even_mid_game, an_invitation_lets_one_person_in);

fn a_request_to_join_waits_for_the_host_even_mid_game(database: Database) {
    let war = War::started(database);
    let late = war.server.register("late");
    let clash = late.join("RED", "Drak");
    clash.is(422).says("An empire is already called Red");
    assert_eq!(clash.value_of("homeworld"), "Drak");
    late.join("Green", "Green Army").is(422).says("needs a different name");
    late.join("Green", "Drak").says("Your request is with the host");
    late.turn().says("waiting for the host");
    war.server.guest().get("/c/war/players").omits("Green");

    let id = war.host.get("/c/war/settings").says("late asks to join").value_of("empire");
    war.red.post("/c/war/settings", &[("do", "approve"), ("empire", &id)]).is(403);
    war.host.post("/c/war/settings", &[("do", "approve"), ("empire", &id)]).says("on the roster");
    late.commit("grow Drak\nattack Axis with Green Fleet").says("Drak grows to population 11").says("Axis is defended");
    late.post("/c/war/join", &[("name", "Renamed"), ("lore", "Kept")])
        .is(422)
        .says("your names are fixed")
        .says("Kept");
    late.post("/c/war/join", &[("lore", "We came **late**.")]).says("We came late").omits("Renamed");
}

fn an_invitation_lets_one_person_in(database: Database) {
    let war = War::lobby(database, THURSDAY, &[]);
    let link = |role| {
        format!(
            "/invite/{}",
            war.host.post("/c/war/settings/people", &[("do", "invite"), ("role", role)]).between("/invite/", "\"")
        )
    };
    let first = link("reporter");
    war.server.guest().post(&first, &[("name", "RED"), ("password", PASSWORD)]).is(422).says("is taken");
    war.red.post(&first, &[]).says("Newsroom");
    war.blue.post(&first, &[]).is(404);
    let second = link("moderator");
    war.server.set_clock("2027-01-22T12:00:00Z");
    war.blue.post(&second, &[]).is(404);
}

#[test]
fn the_game_waits_for_two_empires_and_for_its_start_date() {
    let war = War::lobby(Database::sqlite(), THURSDAY, &[("start_date", "2027-01-09")]);
    war.blue.post("/c/war/leave", &[]).omits("Thain");
    war.host.post("/c/war/settings", &[("do", "start")]).is(422).says("at least 2 empires");
    war.blue.join("Blue", "Khalen");
    war.host.post("/c/war/settings", &[("do", "start")]).says("The first day begins Sat 9 Jan, 04:00 UTC");
    war.red.turn().says("The first day begins");
    war.pass_to("2027-01-09T04:00:00Z", "Saturday’s turn closes");
    war.blue.commit("grow Khalen").says("Khalen grows");
}

#[test]
fn a_wrong_campaign_form_names_each_fault_and_keeps_the_rest() {
    let war = War::lobby(Database::sqlite(), THURSDAY, &[]);
    let form = [
        ("title", "Kept"),
        ("slug", "no spaces"),
        ("zone", "Mars/Olympus"),
        ("day_end", "25:00"),
        ("start_date", "2020-01-01"),
    ];
    let page = war.host.post("/campaigns/new", &form);
    page.is(422).says("not a time zone").says("not a time of day").says("Choose a date from").says("Give an address");
    assert_eq!(page.value_of("title"), "Kept");
    let again = [("title", "War"), ("zone", "UTC"), ("day_end", "04:00"), ("start_date", "2027-01-07")];
    war.host.post("/campaigns/new", &again).is(422).says("/c/war is taken");
}

#[test]
fn the_hosts_acts_are_enforced_and_announced() {
    let war = War::started(Database::sqlite());
    war.invite("player", "green").join("Green", "Drak");
    war.host.post("/c/war/settings/rules", &[("answer_hours", "0")]).is(422).says("from 1 to 720");
    war.host.post("/c/war/settings/rules", &[("blockade_on_arrival", "off")]).says("announced");
    let attack = "skip missed turns\nattack Thain with Red Fleet then blockade";
    war.red.save_draft(attack).omits("Refused");
    war.red.save_draft("");
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.red.commit(attack).is(422).says("G2-R19");
    war.red.get("/c/war/rules").says("Blockade on arrival: Off");

    let red = war.host.get("/c/war/settings").between("Choose…</option><option value=\"", "\"");
    let key = war.host.get("/c/war/settings").value_of("key");
    let fine = [("handicapped", &*red), ("food", "900"), ("energy", "2"), ("key", &key)];
    war.host.post("/c/war/settings/handicap", &fine).says("announced");
    war.host.post("/c/war/settings/handicap", &fine).says("had already been sent");
    war.red.turn().says("Food 0 Energy 3");
    war.host.post("/c/war/settings/expel", &[("expelled", &red)]).is(422).says("Tick the box");
    war.host.post("/c/war/settings/expel", &[("expelled", &red), ("sure", "yes")]).says("announced");
    war.server
        .guest()
        .get("/c/war/wire")
        .says("“Blockade on arrival” becomes “Off”")
        .says("a fine of 900 food")
        .says("Red has been expelled");
    war.server.guest().get("/c/war/players").says("Played by red Out");

    war.server.guest().get("/c/war/record").omits("here is the seed");
    war.blue.resign().says("The game is over, won by Green");
    war.server.guest().get("/c/war/record").says("here is the seed");
}

#[test]
fn a_campaign_keeps_a_host() {
    let war = War::lobby(Database::sqlite(), THURSDAY, &[]);
    let owner = war.host.get("/c/war/settings/people").value_of("member");
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &owner)]).is(422).says("needs a host");
    war.invite("host", "deputy");
    let way_back =
        war.host.post("/c/war/settings/people", &[("do", "invite"), ("role", "host")]).between("/invite/", "\"");
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &owner)]).is(200);
    war.host.get("/c/war/settings/people").is(403);
    war.host.post(&format!("/invite/{way_back}"), &[]).is(404);
}
