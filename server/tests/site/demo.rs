use galaxy_ii::scenario::Scenario;

use crate::harness::{Database, Server, eventually, on_both_databases, whole_log};

on_both_databases!(the_demo_is_added_once_and_plays_on);

fn the_demo_is_added_once_and_plays_on(database: Database) {
    let mut server = Server::start(database, "2031-05-12T12:00:00Z", &["--demo"]);
    let old_link = server.link_after("The Dominion");
    server.restart();
    let reader = server.guest();
    assert_eq!(reader.get("/").text().matches("6 empires").count(), 1);
    reader.get(&old_link).is(404);
    reader.get("/c/galaxy-ii").says("Monday’s turn closes");
    reader
        .get("/c/galaxy-ii/wire")
        .says("High Fleet of Tharinian Republic is destroyed")
        .says("blockades Mykonia")
        .says("A ruling gives Praetorian Empire a fine of 3 food");
    reader.get("/c/galaxy-ii/disputes/1").says("Rule Clarification: One growth a turn");
    reader.get("/c/galaxy-ii/rules").says("Precedent One growth a turn");
    reader.get("/c/galaxy-ii/sections/answers").says("Rules Q&A No. 1");
    assert_eq!(reader.get("/c/galaxy-ii/questions").text().matches("Answered by").count(), 7);

    // The engine's own test holds these reports to the original campaign, name for name.
    let played =
        serde_json::from_str::<Scenario>(include_str!("../../../content/demo/game.json")).unwrap().play().unwrap();
    for (report, totals) in played.reports.iter().zip([
        "20 All planets 48 Allowed 60 Needed to win 14",
        "31 +11 All planets 113 +65 Allowed 60 Needed to win 21 +7",
    ]) {
        let page = reader.get(&format!("/c/galaxy-ii/reports/{}", report.week));
        page.says(totals);
        for empire in &report.empires {
            let before =
                played.reports.iter().find(|each| each.week + 1 == report.week).and_then(|each| each.entry_of(empire));
            let marked = |name| {
                format!(
                    "{name}{}",
                    if before.is_some_and(|before| !before.planets.contains(name)) { " New" } else { "" }
                )
            };
            let planets: Vec<String> = empire.planets.iter().map(marked).collect();
            let gain = before.map(|before| planets.len() - before.planets.len()).filter(|&gain| gain > 0);
            page.says(&format!(
                "{} {} Planets ({}){} {} Uncolonized planets ({})",
                empire.name,
                empire.government,
                planets.len(),
                gain.map(|gain| format!(" +{gain}")).unwrap_or_default(),
                planets.join(" "),
                empire.uncolonized
            ));
            for force in empire.armies.iter().chain(&empire.fleets) {
                page.says(&format!("{} green", force.name));
            }
        }
    }

    let (player, link) = (server.guest(), server.link_after("Tharinian Republic (reporter"));
    player.post(&link, &[]).says("Sign out");
    server.guest().post(&link, &[]).is(404);
    let revision = player.get("/c/galaxy-ii/turn").value_of("revision");
    player
        .post("/c/galaxy-ii/turn", &[("revision", &revision), ("orders", "grow Thain\nexplore"), ("do", "commit")])
        .says("Your observatory rolls");
    server.set_clock("2031-05-13T04:00:00Z");
    eventually("the next report comes", || reader.get("/c/galaxy-ii/reports/3").status == 200);

    let log = server.database.with_store(async |store| {
        let mut db = store.connect().await?;
        let id = db.campaign("galaxy-ii").await?.unwrap().id;
        whole_log(&mut db, id).await
    });
    let rolls: Vec<bool> = log
        .iter()
        .filter(|row| row.input.starts_with("explore"))
        .map(|row| row.events.contains("\"scripted\":true"))
        .collect();
    assert_eq!(rolls.iter().position(|&scripted| !scripted), Some(rolls.len() - 1));
}

#[test]
fn the_demo_is_in_progress_on_any_day_of_the_week() {
    for (day, name) in (14..).zip(["Wednesday", "Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday"]) {
        let server = Server::start(Database::sqlite(), &format!("2031-05-{day}T04:00:00Z"), &["--demo"]);
        let player = server.guest();
        player.post(&server.link_after("The Dominion"), &[]);
        player
            .get("/c/galaxy-ii/turn")
            .says(&format!("{name}’s turn closes"))
            .says("You have not started today’s turn");
    }
}

#[test]
fn the_demo_has_each_tabletop_game_in_progress() {
    let mut server = Server::start(Database::sqlite(), "2031-05-12T12:00:00Z", &["--demo"]);
    server.restart();
    let (reader, player) = (server.guest(), server.guest());
    player.post(&server.link_after("Marek (player"), &[]);
    assert_eq!(
        reader.get("/").text().matches("In play · 4 players").count(),
        galaxy_catalog::built_in().games().iter().filter(|game| game.has_table()).count()
    );
    for (slug, board) in [
        ("battlestar-galactica", "Jump preparation"),
        ("galaxy-garrison", "The spaceline"),
        ("galactic-orders", "Projected scores"),
    ] {
        reader.get(&format!("/c/{slug}")).says("Status report: week 1").says("waiting for");
        reader.get(&format!("/c/{slug}/table")).says(board).says("Waiting for").omits("Set-up").omits("Your cards");
        reader.get(&format!("/c/{slug}/wire")).omits("safe default");
        player.get(&format!("/c/{slug}/turn")).says(board).says("Declare an effect");
    }
}

#[test]
fn the_demo_has_a_map_campaign_with_a_game_master() {
    let mut server = Server::start(Database::sqlite(), "2031-05-12T12:00:00Z", &["--demo"]);
    server.restart();
    let (reader, master) = (server.guest(), server.guest());
    master.post(&server.link_after("Wenna ("), &[]);
    reader.get("/c/marches/map").says("Wenna is the game master").says("Orders close").says("Thornwick");
    reader.get("/c/marches/map/1").says("Later");
    master.get("/c/marches/referee").says("so far");
}
