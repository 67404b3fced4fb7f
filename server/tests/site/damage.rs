//! Damage to one campaign is reported, and stays its own.

use crate::harness::{Database, Server, THURSDAY, Table, War, eventually, on_both_databases, run};

on_both_databases!(
    a_missing_step_stops_its_game_and_is_told,
    an_unreadable_campaign_spoils_no_list,
    a_backup_mends_one_log_and_nothing_else
);

/// A second campaign, at /c/peace.
fn start_peace(war: &War) {
    let form = [
        ("title", "Peace"),
        ("visibility", "public"),
        ("zone", "UTC"),
        ("day_end", "04:00"),
        ("start_date", "2027-01-07"),
    ];
    war.host.post("/campaigns/new", &form).says("Your campaign is ready");
    for character in ["warlord", "trader"] {
        war.host.post("/c/peace/settings/seats", &[("do", "seat-bot"), ("character", character)]);
    }
    war.host.post("/c/peace/settings", &[("do", "start")]).says("under way");
}

#[test]
fn a_snapshot_with_a_wrong_digit_is_rebuilt_from_the_log() {
    let mut war = War::started(Database::sqlite());
    war.red.commit(&"standing Red Fleet withdraw\n".repeat(130)).is(200);
    war.server.kill();
    war.server.database.execute(
        r#"UPDATE snapshots SET state = replace(state, '"seat":1', '"seat":7') WHERE state LIKE '%"seat":1%'"#,
    );
    war.server.restart();
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.blue.commit("skip missed turns\ngrow Thain").says("Thain grows");
}

fn a_missing_step_stops_its_game_and_is_told(database: Database) {
    let mut war = War::started(database);
    start_peace(&war);
    let deputy = war.invite("host", "deputy");
    war.red.commit("reinforce Red Fleet with 2\nend");
    war.server.kill();
    war.server.database.execute("DELETE FROM game_log WHERE input = 'reinforce Red Fleet with 2'");
    war.server.restart();
    war.red.turn().is(503).says("This game is stopped").says("is missing");
    let program = war.red.program(&war.server, &[("play", "yes")]);
    assert_eq!(program.get("/view").json(503)["type"], "urn:galaxy:problem:damaged");
    war.server.set_clock("2027-01-08T11:00:00Z");
    eventually("the other campaign's day ends", || war.host.get("/c/peace").has("Friday’s turn"));
    for keeper in [&war.host, &deputy] {
        assert_eq!(keeper.get("/inbox").text().matches("The game at /c/war is stopped").count(), 1);
    }
    war.red.get("/").is(200).says("Peace");
}

fn a_backup_mends_one_log_and_nothing_else(database: Database) {
    let mut war = War::started(database);
    let (folder, url) = (tempfile::TempDir::new().unwrap(), war.server.database.url.clone());
    let [early, late] = ["early", "late"].map(|name| folder.path().join(name).display().to_string());
    run(&["backup", "--database", &url, &early], "").exits(0, "Backed up");
    war.red.commit("grow Axis\nreinforce Red Fleet with 2");
    run(&["backup", "--database", &url, &late], "").exits(0, "Backed up");
    war.blue.commit("grow Thain");
    war.server.kill();
    war.server.database.execute(
        "DELETE FROM game_log WHERE input = 'grow Axis'; UPDATE game_log SET events = '[]' WHERE input LIKE \
         'reinforce%'",
    );
    war.server.restart();
    war.red.turn().is(503);
    run(&["restore", "--database", &url, "--mend", "war", &early], "").exits(2, "does not hold a sound step");
    run(&["restore", "--database", &url, "--mend", "war", &late], "").exits(0, "Put back 2 steps");
    war.red.get("/c/war/turn/log").says("Red Fleet grows to 12");
    war.blue.turn().says("Food 2");
}

#[test]
fn a_missing_last_step_is_noticed_too() {
    let mut war = War::started(Database::sqlite());
    war.red.commit("reinforce Red Fleet with 2");
    war.server.kill();
    war.server.database.execute("DELETE FROM game_log WHERE input = 'reinforce Red Fleet with 2'");
    war.server.restart();
    war.red.turn().is(503);
}

#[test]
fn a_wrong_letter_in_a_tables_log_is_not_shown_as_another_game() {
    let mut table = Table::lobby(Database::sqlite(), "galactic-orders", 2).start();
    table.server.kill();
    table
        .server
        .database
        .execute("UPDATE game_log SET events = replace(events, 'secret', 'secrat') WHERE sequence = 1");
    table.server.restart();
    table.server.guest().get("/c/war/table").is(503).says("step 1 of its log has changed");
}

fn an_unreadable_campaign_spoils_no_list(database: Database) {
    let war = War::started(database);
    start_peace(&war);
    war.server.database.execute("UPDATE campaigns SET options = '{' WHERE slug = 'war'");
    for reader in [&war.server.guest(), &war.host] {
        reader.get("/").is(200).says("Peace");
    }
    war.red.get("/c/war").is(503);
    war.host.get("/inbox").says("its settings cannot be read");
}

#[test]
fn days_go_on_after_a_clock_that_was_a_year_ahead() {
    let mut war = War::started(Database::sqlite());
    for time in ["2028-01-07T12:00:00Z", "2027-01-07T13:00:00Z"] {
        war.server.kill();
        war.server.set_clock(time);
        war.server.restart();
    }
    start_peace(&war);
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn closes Sat 9 Jan");
    eventually("the new campaign's day ends", || war.host.get("/c/peace").has("Friday’s turn"));
    war.red.turn().says("You have 1 missed turn");
}

#[test]
fn backups_go_on_after_a_clock_that_was_a_year_ahead() {
    let folder = tempfile::TempDir::new().unwrap();
    let server = Server::start(Database::sqlite(), THURSDAY, &["--backups", folder.path().to_str().unwrap()]);
    for (time, name) in [("2028-01-07T12:00:00Z", "20280107"), ("2027-01-09T12:00:00Z", "20270109")] {
        server.set_clock(time);
        eventually(name, || folder.path().join(format!("galaxy-{name}T120000Z.backup")).exists());
    }
}

#[test]
fn a_database_that_cannot_hold_every_letter_is_refused_at_the_start() {
    let database = Database::postgres();
    database.execute_any("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    let url = format!("{}latin", database.url.trim_end_matches("postgres"));
    run(&["reset-link", "--database", &url, "owner"], "").exits(2, "LATIN1");
}
