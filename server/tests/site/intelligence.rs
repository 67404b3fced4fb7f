use crate::harness::{Database, Server, THURSDAY, War, on_both_databases};

on_both_databases!(
    a_battle_report_is_its_two_sides_until_one_shares_it,
    spies_fill_the_dossier_the_chart_and_the_simulator
);

fn a_battle_report_is_its_two_sides_until_one_shares_it(database: Database) {
    let war = War::started(database);
    let green = war.invite("player", "green");
    green.join("Green", "Drak");
    war.red.commit("reinforce Red Army with 1\nattack Thain with Red Fleet formation 10 frigate");
    let report = format!(
        "/c/war/battles/{}",
        war.blue.commit("defend with Blue Fleet formation 10").between("/c/war/battles/", "\"")
    );
    for outsider in [&war.server.guest(), &green, &war.host] {
        outsider.get(&report).is(404);
    }
    green.post(&report, &[]).is(404);
    let page = war.red.get(&report);
    page.says("Strength G2-8.3 10 10").says("Share with the newsroom");
    war.server
        .guest()
        .get(&format!("/c/war/simulator?{}", page.between("/simulator?", "\"")))
        .says("The defender wins")
        .says("Defender: 5 units left, veteran");

    for _ in 0..2 {
        war.blue.post(&report, &[]).says("has been shared");
    }
    war.server.guest().get(&report).says("Blue Fleet of Blue repels Red Fleet of Red");
    assert_eq!(war.host.get("/c/war/newsroom/leads").text().matches("Shared battle").count(), 1);
}

fn spies_fill_the_dossier_the_chart_and_the_simulator(database: Database) {
    let war = War::started(database);
    war.blue.commit("reinforce Blue Fleet with 3");
    war.red.showing("1.Thain").says("Your spies have not seen it");
    war.red.commit("build black ops on Axis\nrecon fleet Blue Fleet");
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.red.commit("recon planet Thain\ngrow Axis");
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");

    war.red.showing("1.Thain").says("As seen on Friday 8 January: fertile, population 10");
    war.red.get("/c/war/turn/intelligence").says("Latest findings").says("Blue Fleet has 13 units");
    war.red
        .get("/c/war/turn/intelligence/1")
        .says("Thu 7 Jan, 12:00 UTC Spies Blue Fleet has 13 units")
        .says("8 Jan Planetary Council 1 0 1 1");
    war.blue.get("/c/war/turn/intelligence/0").says("Spies of Red have looked at Thain");
    war.red
        .get("/c/war/simulator")
        .says("Blue Fleet: fleet of 13 units, of Blue, as seen on 7 Jan")
        .says("Red Fleet: fleet of 10 units, yours");
    war.red.get("/c/war/turn/history").says("Fri 8 Jan 1 11 20 4 2 5 5 5 Thu 7 Jan 1 10 20 4 5 5 5 5");
    war.red.get("/c/war/turn/log?day=2027-01-08").says("Axis grows").omits("builds");
}

#[test]
fn the_simulator_works_the_rulebooks_example_and_names_what_is_wrong() {
    let war = War::started(Database::sqlite());
    let guest = war.server.guest();
    let example = "/simulator?kind=army&a1=15&au1=B1&a2=8&au2=B4&a3=7&d1=25&du1=B1&d2=10&du2=B3";
    guest
        .get(example)
        .says("Attacker: 26 units left, green")
        .says("Defender: 16 units left, veteran; lost Bombers (B3)");
    guest
        .get("/simulator?a1=5&a3=5&d1=lots")
        .is(422)
        .says("column 3 needs units in column 2")
        .says("“lots” is not a whole number");
}

#[test]
fn the_technology_tree_shows_discounts_and_what_is_missing() {
    let server = Server::start(Database::sqlite(), THURSDAY, &["--demo"]);
    let player = server.guest();
    player.post(&server.link_after("Tharinian Republic"), &[]);
    player
        .get("/c/galaxy-ii/turn/technology")
        .says("Walkers (B5) 4 science, down from 11")
        .says("Needs plasma, which you have")
        .says("You lack the omega");
}
