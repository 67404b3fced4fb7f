//! Who referees: choosing a game master, and what one can do in a built-in game.

use crate::harness::{Browser, Database, PASSWORD, Page, Refereed, THURSDAY, War, run};

fn propose(host: &Browser, name: &str) -> Page {
    let member = host.get("/c/war/settings/game-master").choice(name);
    host.post("/c/war/settings/game-master", &[("do", "appoint"), ("member", &member)])
}

fn vote(player: &Browser, side: &str) -> Page {
    player.post("/c/war/game-master", &[("poll", &player.get("/c/war/game-master").value_of("poll")), ("do", side)])
}

#[test]
fn in_a_built_in_game_every_player_consents_and_then_the_game_master_gives_rolls_and_announces() {
    let war = War::started(Database::sqlite());
    let master = war.invite("reporter", "wenna");
    propose(&war.host, "wenna").says("The players have been asked");
    vote(&war.red, "for");
    master.get("/c/war/referee").is(403);
    vote(&war.blue, "against").says("There is no game master");
    propose(&war.host, "wenna");
    vote(&war.red, "for");
    vote(&war.blue, "for").says("wenna is the game master");

    war.red.turn().says("wenna is the game master");
    war.host.get("/c/war/referee").is(403);
    master.get("/c/war/referee").says("Red Fleet").says("Blue Fleet");
    master.post("/c/war/referee", &[("do", "give"), ("party", "0"), ("food", "3")]).says("a fine of 3 food");
    master.post("/c/war/referee", &[("do", "roll"), ("label", "A comet"), ("dice", "3d6")]).says("A comet");
    master.post("/c/war/referee", &[("do", "announce"), ("message", "Peace <b>now</b>")]).says("Peace <b>now</b>");
    war.blue.resign();
    run(&["verify", "-"], &war.server.guest().get("/c/war/record.json").html).exits(0, "");
}

#[test]
fn a_game_master_never_takes_a_seat() {
    let game = Refereed::lobby(Database::sqlite(), "league", 2);
    game.host.post("/c/war/join", &[("name", "Elm")]).is(403).says("A game master holds no seat");
    game.invite("player", "late").get("/c/war/join").says("owner is the game master");
    let game = game.seat();
    propose(&game.host, "Nobody: a host referees, and may play, with open orders");
    game.players.iter().for_each(|player| _ = vote(player, "for"));
    game.host.get("/c/war/game-master").says("There is no game master");
    game.host.post("/c/war/join", &[("name", "Elm")]).is(403);
}

#[test]
fn a_host_who_plays_sees_no_more_than_their_seat_and_every_edit_is_logged() {
    let game = Refereed::lobby(Database::sqlite(), "league", 1);
    propose(&game.host, "Nobody: a host referees, and may play, with open orders").is(200);
    game.host.post("/c/war/join", &[("name", "Birch")]).says("on the roster");
    let game = game.seat();
    game.work("publish", &[]);
    game.players[0].give("bid 7 for Harbour Master").is(200);
    game.host.get("/c/war/referee").says("sealed from you too").omits("Bid 7");
    game.work("close", &[]).says("Bid 7 for Harbour Master");
    game.server.guest().get("/c/war/wire").says("bid 7 for Harbour Master");

    let sheet = game.host.get("/c/war/referee/records.csv").html;
    assert_eq!(sheet.lines().map(|row| row.contains(",10")).collect::<Vec<_>>(), [false, false, true], "{sheet}");
    game.tool("change", &[("target", "faction.influence"), ("value", "treasury")]).is(422).says("a secret");
    game.design("field.faction.treasury", &[("name", "Treasury"), ("seen_by", "everyone")]).is(422);
    game.host.get("/c/war/referee/publish?as=0").omits("Your sheet");
    game.change("faction.influence", "9", "Birch");
    game.players[0].get("/c/war/wire").says("Sets the influence of Birch to 9");
}

#[test]
fn a_text_only_campaign_takes_up_a_game_and_loses_nothing() {
    let server = crate::harness::Server::start(Database::sqlite(), THURSDAY, &[]);
    let host = server.owner();
    let draft = host.post("/rulesets/new", &[("body", "# Moot\n\n## Rivers\n\nWade at the ford.")]);
    crate::editions::publish(&host, draft.path.split('?').next().unwrap(), "Moot");
    let campaign =
        [("title", "War"), ("visibility", "public"), ("zone", "UTC"), ("day_end", "04:00"), ("edition", "moot")];
    host.post("/campaigns/new", &campaign).says("Your campaign is ready");
    let mut game = Refereed { server, host, players: Vec::new() };
    game.players.push(game.invite("player", "ash"));
    game.players[0].post("/c/war/join", &[("name", "Ash"), ("lore", "An old house.")]).is(200);

    game.host.publish(&[("title", "Early days")]);
    let (reader, question) = (game.server.guest(), [("question", "May I swim?")]);
    game.players[0].post("/c/war/questions", &question).is(200);

    game.host.post("/c/war/settings/game-master", &[("do", "use")]).says("What do you start from?");
    game.host.post("/c/war/referee/file", &[("template", "league")]).is(200);
    let game = game.seat();
    game.work("publish", &[]);
    game.players[0].give("campaign with 2").is(200);
    reader.get("/c/war").says("Early days");
    reader.get("/c/war/empires/1").says("An old house.");
    game.players[0].get("/c/war/questions").says("May I swim?");
    reader.get("/c/war/rules").says("Wade at the ford").omits("Factions contend");
}

#[test]
fn the_players_hear_when_their_game_master_deletes_their_account() {
    let game = Refereed::lobby(Database::sqlite(), "hidden-roles", 2);
    propose(&game.host, "Nobody: a host referees, and may play, with open orders").is(422).says("secret condition");
    let master = game.invite("reporter", "wenna");
    propose(&game.host, "wenna").is(200);
    game.host.post("/c/war/settings", &[("do", "start")]).is(200);
    master.post("/account/data", &[("name", "wenna"), ("current_password", PASSWORD)]).is(200);
    game.players[0].get("/c/war/wire").says("deleted their account, and was the game master");
}
