//! A group's own game, from its first orders to its record.

use serde_json::json;

use crate::harness::{Database, Outside, Refereed, eventually, on_both_databases, run};

on_both_databases!(a_map_campaign_is_played_corrected_ended_and_verified);

fn a_map_campaign_is_played_corrected_ended_and_verified(database: Database) {
    let mut game = Refereed::playing(database, "map-campaign", 3);
    let ([ash, birch, cedar], reader) = ([0, 1, 2].map(|at| game.players[at].clone()), game.server.guest());
    ash.turn().says("owner is the game master").says("Grain 4").omits("Iron Band");
    ash.give("march Fell Riders to Whitcombe").is(422).says("march Fell Riders to Whitcombe");
    ash.give("march Fell Riders to Ravensby\nrecruit 2 for Fell Riders").says("They cost 4 of your 4 grain");
    birch.give("march Iron Band to Wyndale\nnote I bribe the ferryman.\nready").is(200);
    cedar.give("standing fortify Whitcombe").is(200);
    reader.get("/c/war/map").says("Birch ready").omits("ferryman").omits("Fell Riders");

    game.server.restart();
    game.server.set_clock("2027-01-15T12:00:00Z");
    eventually("orders close", || ash.turn().has("Orders are closed"));
    game.host.get("/").says("The game waits for you to referee it");
    ash.give("cancel all").is(422).says("Orders are closed");
    game.host.get("/c/war/referee").says("5 orders, 5 unanswered").says("I bribe the ferryman.").says("Standing");
    game.work("carry-out", &[]).says("1 unanswered");
    game.work("roll", &[("label", "The ferry"), ("dice", "2d6"), ("everyone", "yes")]);
    game.work("roll", &[("label", "Behind the screen"), ("dice", "d20")]);
    game.host.get("/c/war/referee/publish?as=0").says("Ravensby is now yours").omits("Wyndale is now yours");
    ash.turn().omits("Ravensby is now yours");

    let version = game.host.get("/c/war/referee/publish").value_of("version");
    let publish = [("version", version.as_str()), ("headline", "Spring"), ("story", "The snows melt.")];
    game.work("publish", &publish).says("Published");
    game.tool("publish", &publish).is(422).says("The game has moved on").says("Turn 2");
    ash.turn().says("Ravensby is now yours").says("strength 3 → 5").omits("Wyndale is now yours");
    cedar.turn().says("walls 0 → 1");
    reader.get("/c/war/reports/2").says("The snows melt.").says("Ash takes Ravensby.").says("The ferry");
    reader.get("/c/war/map/1").says("Ravensby nobody");
    reader.get("/c/war/rolls").says("The ferry").omits("Behind the screen");

    game.change("region.owner", "Cedar", "Ravensby");
    game.work("correct", &[("reason", "Ravensby was promised to Cedar.")]).says("The correction is published");
    reader.get("/c/war/reports/2").says("Correction. Ravensby was promised to Cedar.");
    ash.turn().says("Correction. Ravensby is no longer yours.");

    reader.get("/c/war/record.json").omits("ferryman");
    game.work("publish", &[("ends", "yes"), ("winner-2", "yes")]);
    reader.get("/c/war").says("Cedar");
    reader.get("/c/war/rolls").says("Behind the screen");
    reader.get("/c/war/record").is(200);
    let record = reader.get("/c/war/record.json").html;
    run(&["verify", "-"], &record).exits(0, "");
    let (before, after) = record.split_once("\"faces\":[").unwrap();
    let (face, after) = after.split_once(',').unwrap();
    let loaded = format!("{before}\"faces\":[{},{after}", face.parse::<u32>().unwrap() % 6 + 1);
    run(&["verify", "-"], &loaded).exits(1, "");

    game.host.post("/c/war/settings/end", &[("do", "rematch")]).says("War: the rematch");
    let armies = game.host.get("/c/war-rematch/referee/records.csv?kind=army").html;
    assert!(armies.contains("Fell Riders,House 1,Highfell,3"), "{armies}");
}

#[test]
fn a_hidden_role_game_passes_from_day_to_night() {
    let game = Refereed::lobby(Database::sqlite(), "hidden-roles", 5).seat();
    game.work("draw", &[("label", "Roles"), ("kind", "role"), ("cards", "1"), ("side", "players")]);
    game.work("publish", &[]).says("Turn 1, Day");
    let wolves: Vec<usize> = (0..5).filter(|at| game.players[*at].turn().has("you draw Wolf")).collect();
    let [wolf] = wolves[..] else { panic!("{wolves:?} are wolves") };
    let (prey, name) = if wolf == 0 { (1, "Birch") } else { (0, "Ash") };
    game.players[wolf].give(&format!("hunt {name}")).is(422);
    game.players.iter().for_each(|player| _ = player.give("ready").is(200));
    game.work("publish", &[]).says("Turn 1, Night");

    game.players[prey].give("hunt Elm").is(422);
    let wire = game.server.guest().get("/c/war/wire").text();
    game.players[wolf].give(&format!("hunt {name}\nready")).is(200);
    game.players[prey].turn().says("players are not shown that");
    game.players[prey].get("/c/war/log").omits("Who is awaited");
    assert_eq!(game.server.guest().get("/c/war/wire").text(), wire);
    game.finish_turn();
    game.players[prey].turn().says("alive yes → no").says("You are not in play");
}

#[test]
fn a_league_with_no_map_is_played_by_programs_and_at_the_command_line() {
    let game = Refereed::playing(Database::sqlite(), "league", 2);
    let [ash, birch] = [0, 1].map(|at| game.players[at].program(&game.server, &[("play", "yes")]));
    let turn = |more: &[&str], input| {
        run(&[&["turn", "--site", &game.server.origin, "--token", &birch.token], more].concat(), input)
    };
    assert_eq!(ash.get("/view").json(200)["answer_by"], "2027-01-11T04:00:00Z");
    ash.post("/orders", json!({"orders": "campaign with 6\nbid 5 for Harbour Master"}), None).json(422);
    ash.post("/orders", json!({"orders": "cancel all\ncampaign with 6\nready"}), None).json(200);
    turn(&[], "").exits(0, "treasury 10");
    turn(&["--check", "-"], "spy on Birch\n").exits(1, "");
    turn(&["-"], "campaign with 2\nready\n").exits(0, "");
    game.work("carry-out", &[]);
    game.work("publish", &[]);
    game.server.guest().get("/c/war/map").says("Ash 3 0").says("Birch 1 0").omits("Treasury");
    let results = ash.get("/view").json(200)["state"]["results"].to_string();
    assert!(results.contains("treasury 10 → 7"), "{results}");
}

#[test]
fn whoever_must_act_next_is_told() {
    let (outside, server) = Outside::and_server(Database::sqlite());
    let game = Refereed::on(server, "league", 2);
    let people = [(&game.host, "host@a.test"), (&game.players[0], "ash@a.test"), (&game.players[1], "birch@a.test")];
    people.iter().for_each(|(browser, address)| outside.confirm_address(browser, address));
    let game = game.seat();
    game.work("publish", &[]);
    outside.smtp.mail("ash@a.test", "Your orders are wanted");
    game.players[0].give("note ZQX-771\nready").is(200);
    game.host.get("/c/war/settings/seats").says("Remind");
    game.players[0].post("/c/war/turn/messages", &[("to-62", "yes"), ("message", "A word, ZQX-772")]).says("ZQX-772");
    game.host.get("/c/war/turn/messages/0-62").says("ZQX-772");
    game.players[1].get("/c/war/turn/messages/0-62").omits("ZQX-772");
    game.players[0].post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "ZQX-773")]).says("ZQX-773");
    game.host.get("/c/war/turn/messages/0-1").omits("ZQX-773");

    game.server.set_clock("2027-01-11T03:00:00Z");
    outside.smtp.mail("birch@a.test", "running out");
    game.server.set_clock("2027-01-11T12:00:00Z");
    outside.smtp.mail("host@a.test", "waits for you to referee");
    assert!(!outside.everything().contains("ZQX"));
}

#[test]
fn a_form_from_an_earlier_phase_changes_nothing_and_keeps_its_text() {
    let game = Refereed::playing(Database::sqlite(), "league", 2);
    let question = game.players[0].turn().value_of("question");
    game.finish_turn();
    let late = game.players[0].post("/c/war/turn", &[("question", &question), ("orders", "note Late words")]);
    assert_eq!(late.is(422).says("The game has moved on").typed_in("orders"), "note Late words");
    game.players[0].turn().says("You have given no order");

    let once = game.host.get("/c/war/referee").value_of("once");
    let roll = [("once", once.as_str()), ("label", "Twice pressed"), ("dice", "d6")];
    (0..2).for_each(|_| _ = game.work("roll", &roll));
    assert_eq!(game.host.get("/c/war/rolls").text().matches("Twice pressed").count(), 1);
}

#[test]
fn a_post_embeds_the_map_a_record_a_roll_and_the_standings() {
    let game = Refereed::playing(Database::sqlite(), "map-campaign", 2);
    game.players[0].give("march Fell Riders to Ravensby\nroll 2d6 for the weather").is(200);
    game.finish_turn();
    let body = "{{map 0}}\n\n{{standings 1}}\n\n{{record Ravensby}}\n\n{{roll 1}}";
    game.host.publish(&[("title", "So far"), ("body", body)]).is(200);
    let post = game.server.guest().get("/c/war/posts/so-far");
    post.says("Ravensby nobody").says("Ash 2 0").says("Ravensby: owner Ash").says("the weather").omits("walls");
    let leak = [("title", "A leak"), ("body", "{{record Fell Riders}}")];
    game.host.edit("/c/war/newsroom/new", "save", &leak).says("No record that everyone can see");
    game.host.publish(&[("title", "Another leak"), leak[1]]);
    game.server.guest().get("/c/war/posts/another-leak").is(200).omits("strength");
}

#[test]
fn the_rulebook_is_amended_in_play_with_a_history() {
    let game = Refereed::playing(Database::sqlite(), "league", 2);
    let editor = game.host.get("/c/war/referee/rulebook");
    let (text, version) = (editor.typed_in("body").replace("20 influence", "25 influence"), editor.value_of("version"));
    let save =
        |text| game.host.post("/c/war/referee/rulebook", &[("body", text), ("version", &version), ("note", "Longer")]);
    save(&text).says("The rulebook is saved").says("25 influence");
    assert_eq!(save("From another device").is(422).says("saved elsewhere").typed_in("body"), "From another device");
    let reader = game.server.guest();
    reader.get("/c/war/wire").says("The rulebook is amended, in “Winning”. Longer.");
    let history = reader.get("/c/war/rules/history");
    assert_eq!((history.between("<del>", "</del>"), history.between("<ins>", "</ins>")), ("20".into(), "25".into()));
}

#[test]
fn a_design_form_from_a_second_device_keeps_what_the_first_changed() {
    let game = Refereed::playing(Database::sqlite(), "league", 2);
    let (part, address) = ("order..spy", "/c/war/referee/design?part=order..spy");
    let page = game.host.get(address);
    let (base, help) = (page.value_of("base"), page.value_of("help"));
    let save = |help: &str, most: &str| {
        let cost = [("cost_field", "treasury"), ("cost", "1")];
        game.design(part, &[&cost[..], &[("base", &base), ("name", "spy"), ("help", help), ("most", most)]].concat())
    };
    save("From the phone", "1").is(200);
    save(&help, "2").is(200);
    let page = game.host.get(address);
    assert_eq!([page.value_of("help"), page.value_of("most")], ["From the phone", "2"]);
    let refused = save("From the desk", "1");
    refused.is(422).says("“What it does” was changed elsewhere to “From the phone”");
    assert_eq!([refused.value_of("help"), refused.value_of("most")], ["From the desk", "2"]);
}

#[test]
fn being_ready_sends_free_text_that_was_not_saved_and_spares_another_devices() {
    let game = Refereed::playing(Database::sqlite(), "map-campaign", 3);
    let ready = |player: &crate::harness::Browser, base: &str, notes| {
        player.post("/c/war/turn", &[("base", base), ("notes", notes), ("move", "ready")])
    };
    let [ash, birch] = [&game.players[0], &game.players[1]];
    let blank = ash.turn().value_of("base");
    ready(ash, &blank, "Bribe the ferryman").says("I am not ready after all");
    birch.post("/c/war/turn", &[("base", &blank), ("notes", "Burn the mill")]);
    ready(birch, &blank, "").says("I am not ready after all");
    game.host.get("/c/war/referee").says("Bribe the ferryman").says("Burn the mill");
}
