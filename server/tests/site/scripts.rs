//! Games that a script referees: the workshop, faults, votes, bots and the commands.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Browser, Database, Fields, Page, Refereed, Server, THURSDAY, eventually, on_both_databases, run};

on_both_databases!(a_script_referees_people_and_bots_and_its_record_verifies);

const WORKSHOP: &str = "/c/war/referee/script";

fn marches() -> &'static galaxy_homebrew::shipped::Shipped {
    galaxy_homebrew::shipped::find("marches").unwrap()
}

/// Marches, with these lines at the start of `resolve`, and the number of the first.
fn marches_with(lines: &str) -> (String, usize) {
    let (before, after) = marches().source.split_once("function resolve()\n").unwrap();
    (format!("{before}function resolve()\n{lines}\n{after}"), before.lines().count() + 2)
}

/// Its host plays Ash, and has no game master.
fn lobby(database: Database) -> Refereed {
    let server = Server::start(database, THURSDAY, &[]);
    let host = server.owner();
    let campaign =
        [("title", "War"), ("visibility", "public"), ("zone", "UTC"), ("day_end", "04:00"), ("edition", "marches")];
    host.post("/campaigns/new", &campaign).is(200);
    host.post("/c/war/join", &[("name", "Ash")]).says("on the roster");
    let mut game = Refereed { server, host, players: Vec::new() };
    let birch = game.invite("player", "birch");
    birch.post("/c/war/join", &[("name", "Birch")]).says("on the roster");
    game.players.push(birch);
    game
}

fn start(game: Refereed) -> Refereed {
    game.host.post("/c/war/settings", &[("do", "start")]).says("The game is under way");
    game
}

/// Presses a button of the workshop as it now stands, with these changes.
fn press(host: &Browser, action: &str, changes: &Fields<'_>) -> Page {
    let page = host.get(WORKSHOP);
    let (version, source, examples) = (page.value_of("version"), page.typed_in("source"), page.typed_in("examples"));
    let mut form = vec![("do", action), ("version", &version), ("source", &source), ("examples", &examples)];
    form.retain(|(key, _)| changes.iter().all(|(changed, _)| changed != key));
    host.post(WORKSHOP, &[&form, changes].concat())
}

fn vote(player: &Browser, side: &str) -> Page {
    player.post("/c/war/script", &[("poll", &player.get("/c/war/script").value_of("poll")), ("do", side)])
}

fn a_script_referees_people_and_bots_and_its_record_verifies(database: Database) {
    let game = lobby(database);
    game.host.post("/c/war/settings/seats", &[("do", "seat-bot"), ("character", "quick")]).is(200);
    let mut game = start(game);
    let (ash, birch) = (&game.host, &game.players[0]);
    ash.give("march Highfell Guard to Highfell").is(422).says("is there already").says("Read the rule that refuses it");
    birch.give("fortify Ironholt\nmarch Ironholt Guard to Wyndale\nready").is(200);
    for path in ["turn", "wire", "map", "referee/records?kind=army", "referee/records.csv?kind=army", "referee/publish"]
    {
        ash.get(&format!("/c/war/{path}")).omits("Ironholt Guard to").omits("ortify Ironholt");
    }
    game.tool("change", &[("target", "house.gold"), ("value", "99"), ("names", "Ash")])
        .is(422)
        .says("agree to a game master");
    ash.give("march Highfell Guard to Ashford\nready")
        .says("has been resolved")
        .says("Turn 2")
        .says("Ashford is now yours");
    game.server.guest().get("/c/war/reports/2").says("Birch takes Wyndale").says("Alder (bot) takes");

    birch.post("/c/war/turn", &[("move", "ready"), ("question", "1")]).is(422).says("has moved on");

    // Nobody is there: the deadline resolves the turn, after a restart.
    game.server.restart();
    game.server.set_clock("2027-01-12T12:00:00Z");
    eventually("the clock publishes turn 2", || game.server.guest().get("/c/war/reports/3").status == 200);
    game.players[0].post("/c/war/turn", &[("move", "resign"), ("sure", "yes")]).is(200);
    game.host.post("/c/war/turn", &[("move", "resign"), ("sure", "yes")]).is(200);
    game.server.guest().get("/c/war/wire").says("The game is over, won by Alder (bot)");
    game.host.get("/c/war/turn").says("Turn 3. The game is over, won by Alder (bot)");
    let record = game.server.guest().get("/c/war/record.json").html;
    run(&["verify", "-"], &record).exits(0, "Verified");
    run(&["verify", "-"], &record.replace("local LANDS_TO_WIN", "local LANDS_TO_WIN_")).exits(1, "tampered");
}

#[test]
fn a_fault_stops_one_clock_tells_everyone_its_line_and_is_mended_by_a_vote() {
    let game = lobby(Database::sqlite());
    // No playtest has a house of this name.
    let (source, line) =
        marches_with("if game.find('house', 'Birch') then error(`gold {game.players()[2].gold + 4000}`) end");
    press(&game.host, "publish", &[("source", &source)]).says("is in force");
    let game = start(game);
    let (ash, birch, reader) = (&game.host, &game.players[0], game.invite("reader", "reader"));
    let place = format!("script.luau, line {line}.");
    birch.give("march Ironholt Guard to Wyndale\nready");
    ash.give("ready").says(&place).says("Mend the script");
    for page in [reader.get("/inbox"), birch.get("/inbox"), birch.get("/c/war/turn"), reader.get("/c/war/wire")] {
        page.says(&place).omits("4006");
    }
    assert!(!game.server.log().contains("4006"));
    ash.get("/c/war/referee/records").says(&place).says("Sandbox").omits("4006");
    birch.post("/c/war/script", &[("do", "resume")]).is(403);
    ash.post("/c/war/script", &[("do", "resume")]).says(&place);

    press(ash, "publish", &[("source", "function resolve() end")]).is(422);
    press(ash, "publish", &[("source", marches().source)]).says("asked to vote").says("− if game.find");
    birch.get("/inbox").says("A vote is open");
    reader.post("/c/war/script", &[("do", "for")]).is(403);
    vote(ash, "for").says("The clock has stopped");
    vote(birch, "for").omits("The clock has stopped").says("What the latest edition changed");
    birch.get("/c/war/turn").says("Turn 2").says("Wyndale is now yours");
}

#[test]
fn a_fault_in_check_stops_the_clock_so_that_no_turn_is_lost() {
    let game = lobby(Database::sqlite());
    let source = marches().source.replace(
        "function check(order)\n",
        "function check(order)\nif order.side.name == 'Birch' then while true do end end\n",
    );
    press(&game.host, "publish", &[("source", &source)]).says("is in force");
    let game = start(game);
    let program = game.players[0].program(&game.server, &[("view", "yes"), ("play", "yes")]);
    let refused = program.post("/orders", json!({"orders": "fortify Ironholt"}), None).json(422);
    assert!(refused["detail"].as_str().unwrap().contains("too many steps"), "{refused}");
    game.server.set_clock("2027-01-20T12:00:00Z");
    game.host.give("fortify Highfell").says("Turn 1").says("The clock has stopped").says("Fortify Highfell");
    assert!(program.get("/view").json(200)["state"]["fault"].is_string());
}

#[test]
fn the_workshop_keeps_a_draft_that_is_refused_or_stale_and_only_the_referee_has_it() {
    let game = Refereed::lobby(Database::sqlite(), "marches", 2);
    let (host, old) = (&game.host, game.host.get(WORKSHOP).value_of("version"));
    let (typo, line) = marches_with("game.anounce('</textarea><b>hi')");
    let page = press(host, "publish", &[("source", &typo)]);
    page.is(422).says(&format!("script.luau, line {line}")).says("Did you mean “announce”?");
    assert_eq!(host.get(WORKSHOP).typed_in("source").trim(), typo.trim());
    game.players[0].get("/c/war/script").says("function resolve").omits("anounce");
    for path in [WORKSHOP, "/c/war/referee/lab"] {
        game.players[0].get(path).is(403);
        game.players[0].post(path, &[]).is(403);
    }

    let other_device = press(host, "save", &[("version", &old), ("source", "-- mine")]);
    assert_eq!(other_device.is(422).says("saved elsewhere").typed_in("source").trim(), "-- mine");
    let unchanged =
        press(host, "show", &[("version", &old), ("source", marches().source), ("examples", marches().examples)]);
    assert_eq!(unchanged.is(200).typed_in("source").trim(), typo.trim());
    press(host, "save", &[("source", &"-".repeat(200_001))]).is(422).says("at most 200 KB");
    press(host, "discard", &[]).says("This is the script in force");

    let (rare, _) = marches_with("assert(game.turn < 3, 'late')");
    let failed = press(host, "save", &[("source", &rare), ("examples", "")]);
    let link = failed.says("Open seed 1 in the sandbox").between("?playtest=", "#");
    host.get(&format!("{WORKSHOP}?playtest={link}")).says("Sandbox: Turn 3").says("late");
    let lab = [("games", "2"), ("players", "3"), ("character", "random")];
    host.post("/c/war/referee/lab", &lab).says("Wins of seat 3").says("Games with a fault 0 2");
}

#[test]
fn with_a_game_master_a_script_comes_in_at_once_and_leaves_them_the_rest() {
    let game = Refereed::playing(Database::sqlite(), "map-campaign", 2);
    let source = "function resolve() for _, order in game.orders('fortify') do game.carry_out(order) end end";
    press(&game.host, "publish", &[("source", source)]).says("is in force");
    game.players[0].give("fortify Highfell\nmarch Fell Riders to Ashford\nready");
    game.players[1].give("ready").says("with the referee");
    game.host.get("/c/war/referee").says("1 unanswered").says("Script: Changes records");
    game.host.get("/inbox").says("The game waits for you");
}

#[test]
fn a_bot_minds_a_player_who_has_missed_two_turns() {
    let game = start(lobby(Database::sqlite()));
    let birch = game.host.get("/c/war/settings/seats").choice("Birch");
    let mind = || game.host.post("/c/war/settings/seats", &[("do", "mind"), ("empire", &birch)]);
    for (time, report) in [("2027-01-12T12:00:00Z", 2), ("2027-01-17T12:00:00Z", 3)] {
        mind().is(422);
        game.server.set_clock(time);
        eventually("a turn passes", || game.host.get(&format!("/c/war/reports/{report}")).status == 200);
    }
    mind().is(200);
    game.host.give("ready").omits("has been resolved");
    game.server.set_clock("2027-01-18T12:00:00Z");
    eventually("the caretaker plays", || game.host.get("/c/war/reports/4").has("Birch takes"));
}

#[test]
fn a_scripted_game_can_be_practised_and_moves_between_sites_as_a_zip() {
    let game = lobby(Database::sqlite());
    let stranger = game.server.register("stranger");
    stranger.get("/practice?campaign=war").is(404);
    stranger.get("/rulesets/nightfall").says("Practise against bots");
    let turn = game.players[0].post("/practice?campaign=war", &[("empire", "Me")]);
    game.players[0].post(&turn.says("Turn 1").path, &[("move", "ready")]).says("Turn 2");

    let folder = tempfile::tempdir().unwrap();
    let zip = folder.path().join("entente.zip");
    let mut bytes = ureq::get(format!("{}/rulesets/entente/export", game.server.origin)).call().unwrap();
    let bytes = bytes.body_mut().read_to_vec().unwrap();
    std::fs::write(&zip, &bytes).unwrap();
    run(&["check", "--playtests", "0", zip.to_str().unwrap()], "").exits(0, "14 examples");
    game.host.upload("/c/war/referee/file", &[("do", "upload")], &bytes[..bytes.len() / 2]).is(422).says("cut short");
    game.host.upload("/c/war/referee/file", &[("do", "upload")], &bytes).is(200);
    game.host.get("/c/war/script").says("Support routs a unit").says("local function adjudicate");
}

#[test]
fn a_game_whose_script_cannot_be_read_is_refused_with_its_line() {
    let (source, line) = marches_with("local = 1");
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in [("game.md", marches().text), ("script.luau", &source)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, content.as_bytes()).unwrap();
    }
    let (bytes, game) = (zip.finish().unwrap().into_inner(), lobby(Database::sqlite()));
    game.host.upload("/c/war/referee/file", &[("do", "upload")], &bytes).is(422).says(&format!("script.luau:{line}: "));
}

fn write_marches(folder: &Path, source: &str, text: &str) -> String {
    for (name, content) in
        [("game.md", text), ("script.luau", source), ("examples.txt", marches().examples), ("README.md", "Ours")]
    {
        // As Notepad saves it.
        std::fs::write(folder.join(name), format!("\u{FEFF}{}", content.replace('\n', "\r\n"))).unwrap();
    }
    folder.to_str().unwrap().to_owned()
}

#[test]
fn check_names_each_faults_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let check =
        |source: &str, text: &str| run(&["check", "--playtests", "1", &write_marches(folder.path(), source, text)], "");
    let (text, (endless, line)) = (marches().text, marches_with("while true do end"));
    check(marches().source, text).exits(0, "7 examples and 1 playtest ran with no fault");
    check(&endless, text).exits(1, &format!("script.luau:{line}: It took too many steps"));
    check(&marches().source.replace("renown += 1", "renown += 2"), text)
        .exits(1, "examples.txt:18: House 1: “renown” should be “1”");
    let line = text.lines().position(|line| line.contains("2 * amount")).unwrap() + 1;
    check(marches().source, &text.replace("2 * amount", "2 * amuont")).exits(1, &format!("game.md:{line}: "));
    check(marches().source, &text.replacen("title =", "title", 1)).exits(1, "game.md:3: ");
    check(marches().source, &text.replace("ruleset = \"homebrew\"", "")).exits(1, "needs the line");
    std::fs::rename(folder.path().join("script.luau"), folder.path().join("script.luau.txt")).unwrap();
    std::fs::write(folder.path().join("game.md"), text).unwrap();
    run(&["check", folder.path().to_str().unwrap()], "").exits(1, "Call it script.luau");
    run(&["check", "no-such-game"], "").exits(2, "cannot be read");

    let edition = Server::start(Database::sqlite(), THURSDAY, &[]).guest().get("/rulesets/galaxy-ii/export").html;
    run(&["check", "-"], &edition).exits(0, "The edition is sound");
    run(&["check", "-"], &edition.replacen("\"orders\"", "\"odrers\"", 1)).exits(1, "An example under");
}

#[test]
fn simulate_plays_a_scripted_game_alike_in_every_process_and_compares_two_editions() {
    let folder = tempfile::tempdir().unwrap();
    let other = write_marches(
        folder.path(),
        &marches().source.replace("local LAST_TURN = ", "local LAST_TURN = 2 or "),
        marches().text,
    );
    let study = |threads: &str| -> Value {
        let flags = ["simulate", "--ruleset", "marches", "--against", &other, "--games", "4", "--audit", "--json"];
        let mut study: Value =
            serde_json::from_str(&run(&[&flags[..], &["--threads", threads]].concat(), "").exits(0, "").text).unwrap();
        study["seconds"] = json!(0);
        study["against"]["seconds"] = json!(0);
        study
    };
    let one = study("1");
    assert_eq!(one, study("2"));
    assert_eq!(
        [&one["finished"], &one["against"]["turns"]["longest"], &one["governments"]["house-5"]["seats"]],
        [4, 2, 4]
    );
    assert_ne!(one["digest"], one["against"]["digest"]);
    run(&["simulate", "--ruleset", "nightfall", "--games", "1", "--bots", "wolfs=quick"], "")
        .exits(2, "no side was in the team");
    run(&["simulate", "--ruleset", "entante"], "").exits(2, "Did you mean “entente”?");
    run(&["simulate", "--ruleset", "entente", "--players", "9"], "").exits(2, "takes 2 to 6");
}
