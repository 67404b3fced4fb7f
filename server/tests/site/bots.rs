//! Bots at the table, practice, the adviser and the lab.

use serde_json::Value;

use crate::harness::{Database, PASSWORD, Server, THURSDAY, War, eventually, on_both_databases, run};

on_both_databases!(
    a_seated_bot_is_labelled_plays_and_answers,
    a_newcomer_practises_at_their_own_pace,
    a_study_compares_two_editions_in_the_background
);

const SEATS: &str = "/c/war/settings/seats";

fn a_seated_bot_is_labelled_plays_and_answers(database: Database) {
    let war = War::unstarted(database);
    war.red.post(SEATS, &[("do", "seat-bot"), ("character", "warlord")]).is(403);
    war.host.post(SEATS, &[("do", "seat-bot"), ("character", "warlord")]).says("It is in the public log");
    let war = war.start();
    war.server.guest().get("/c/war/players").says("Ossian Reach (bot)").says("Played by Warlord bot");
    war.red.get("/c/war/log").says("Warlord bot Has played");
    war.server.guest().post("/sign-in", &[("name", "Warlord bot"), ("password", PASSWORD)]).is(422);
    war.red.commit("offer Ossian Reach (bot) 2 minerals").says("accepted");
    war.red.commit("offer Ossian Reach (bot) 1 mineral for 3 food").says("declined");
    war.red.commit("attack Ossia with Red Fleet").says(" at Ossia");
    assert!(war.server.guest().get("/c/war/wire").has("Ossia Navy of Ossian Reach (bot)"));

    war.host
        .post(SEATS, &[("do", "correct"), ("empire", &war.entrant("Ossian Reach (bot)")), ("right", "Ossians")])
        .is(422)
        .says("keeps “(bot)”");

    // It catches up on days that passed at one stroke, and follows the people's vote.
    war.pass_to("2027-01-09T12:00:00Z", "week 1");
    war.red.get("/c/war/log").says("Warlord bot Has played");
    war.red.commit("vote draw");
    war.server.guest().get("/c/war").omits("ended in a draw");
    war.blue.commit("vote draw");
    war.server.guest().get("/c/war").says("ended in a draw");
    let record = war.server.guest().get("/c/war/record.json").html;
    run(&["verify", "-"], &record).exits(0, "Verified");
    assert!(!war.server.log().contains("a bot could not go on"));
}

#[test]
fn a_bot_minds_an_absent_players_empire_until_they_are_back() {
    let war = War::started(Database::sqlite());
    let mind = || war.host.post(SEATS, &[("do", "mind"), ("empire", &war.entrant("Blue"))]);
    mind().is(422).says("not yet 2 turns behind");
    war.pass_to("2027-01-09T12:00:00Z", "week 1");
    mind().says("It is in the public log");
    war.server.guest().get("/c/war/players").says("Played by a bot, for blue");
    war.blue.get("/inbox").says("A bot is minding your empire");
    war.red.commit("skip missed turns\nattack Thain with Red Fleet");
    war.blue.get("/inbox").says("There is news of the war for you").omits("must answer");
    // The bot does not vote for its player.
    war.red.commit("vote draw");
    war.server.guest().get("/c/war").omits("ended in a draw");
    war.blue.turn().omits("You are under attack").says("2 missed turns");
    war.pass_to("2027-01-10T12:00:00Z", "Sunday");
    war.blue.get("/c/war/turn/log").says("Thain grows");
    war.blue.turn().says("You have not started today’s turn");
    war.blue.commit("end");
    war.server.guest().get("/c/war/wire").says("blue takes Blue back from its bot");
    war.red.post("/c/war/seat", &[("do", "mind")]).says("A bot is minding your empire");
    war.red.post("/c/war/seat", &[("do", "unmind")]).says("Let a bot mind it");
}

fn a_newcomer_practises_at_their_own_pace(database: Database) {
    let server = Server::start(database, THURSDAY, &[]);
    let (owner, newcomer) = (server.owner(), server.guest());
    newcomer.get("/").says("Practise against bots");
    newcomer.post("/practice", &[("empire", " "), ("name", "new"), ("password", PASSWORD)]).is(422);
    let turn = newcomer.post("/practice", &[("empire", "Terra"), ("name", "new"), ("password", PASSWORD)]);
    let home = turn.says("Goals: 0 of 7").says("Thursday 7 January, until you end the day").path.replace("/turn", "");
    let end = |day: &str| newcomer.post(&format!("{home}/turn/end-day"), &[("day", day)]);
    newcomer.post(&turn.path, &[("revision", "0"), ("orders", "collect 5 food from Haven"), ("do", "preview")]);
    end("2027-01-07").says("Build an observatory on Haven").says("Food 10");
    end("2027-01-07").says("Friday 8 January");
    server.set_clock("2027-01-20T12:00:00Z");
    end("2027-01-08").says("Saturday 9 January").says("Goals: 0 of 7").says("Explore every day");
    end("2027-01-09").says("Read the news of week 1").says("End day");
    newcomer
        .post(
            &turn.path,
            &[
                ("revision", &newcomer.get(&turn.path).value_of("revision")),
                ("orders", "vote for Terra"),
                ("do", "commit"),
            ],
        )
        .says("End day");
    newcomer.get(&format!("{home}/wire")).says("Terra votes").says("Sunday 10 January").omits("20 Jan");
    newcomer.get(&format!("{home}/reports/1")).says("(bot)").omits("20 January");
    let revision = newcomer.get(&turn.path).value_of("revision");
    let draw = newcomer.post(&turn.path, &[("revision", &revision), ("orders", "vote draw"), ("do", "commit")]);
    assert!(draw.says("The war ends in a draw").says("Play again").html.contains("/practice?edition=galaxy-ii"));
    newcomer.get(&format!("{home}/settings/people")).is(403);
    owner.get(&home).is(404);

    let second = newcomer.post("/practice", &[("empire", "Terra")]).path;
    newcomer.get(&home).is(404);
    server.set_clock("2027-02-19T13:00:00Z");
    eventually("an idle game is swept away", || newcomer.get(&second).status == 404);
}

#[test]
fn the_adviser_works_as_a_plain_form_and_gives_no_order() {
    let war = War::started(Database::sqlite());
    war.red.commit("attack Thain with Red Fleet");
    let ask =
        |units| war.blue.send_slip(&war.blue.turn(), "Advise", &[("advise", "w0001"), ("enemy-units-w0001", units)]);
    ask("4").says("Against 4 units in 1 column").says("10 frigate Wins 100%").says("You are under attack");
    ask("lots").is(422).says("must be a whole number");

    let page = war.server.guest().get("/simulator?kind=fleet&a1=11&a2=11&a3=11&d1=10&d2=10&d3=10&advise=a");
    assert!(page.says("The adviser suggests").html.matches("Fight it").count() > 1);
    let link = page
        .between("id=\"advice\"", "Fight it")
        .rsplit("href=\"")
        .next()
        .unwrap()
        .split('#')
        .next()
        .unwrap()
        .to_owned();
    war.server.guest().get(&format!("/simulator{link}")).is(200).says("wins");
}

fn a_study_compares_two_editions_in_the_background(database: Database) {
    let war = War::unstarted(database);
    let file = "+++\ntitle = \"Tiny\"\nruleset = \"galaxy-ii\"\n[settings]\nplanets_per_player = 2\n+++\n";
    let book = war.host.get("/rulesets/galaxy-ii/export").html;
    let draft =
        war.host.upload("/rulesets/new", &[], format!("{file}{}", book.splitn(3, "+++").nth(2).unwrap()).as_bytes());
    war.host
        .post(draft.is(200).path.split('?').next().unwrap(), &[("do", "publish"), ("title", "Tiny")])
        .says("The edition is published");
    let start = [("other", "galaxy-ii"), ("games", "10"), ("seed", "3")];
    war.red.post("/rulesets/tiny/lab", &start).is(403);
    war.host
        .post("/rulesets/tiny/lab", &[("games", "7"), ("seed", "x")])
        .is(422)
        .says("Choose a number of games")
        .says("A seed is");
    let study = war.host.post("/rulesets/tiny/lab", &start).says("Tiny against Galaxy II").path.clone();
    eventually("a game is played", || war.server.guest().get(&study).has("Governments"));
    let stopped = war.host.post("/rulesets/tiny/lab", &[("do", "stop"), ("key", study.rsplit('=').next().unwrap())]);
    stopped.says("Strategies").says("Tiny :").says("Galaxy II :").omits("It goes on");
    war.server.guest().get("/rulesets/galaxy-ii/lab").says("Tiny against Galaxy II").omits("Start a study");
}

#[test]
fn simulate_gives_the_same_result_on_any_number_of_threads() {
    let result = |seed, threads| {
        let output = run(
            &["simulate", "--games", "6", "--days", "12", "--seed", seed, "--json", "--audit", "--threads", threads],
            "",
        );
        let mut result: Value = serde_json::from_str(&output.exits(0, "\"games\":6").text).unwrap();
        assert!(result["seconds"].take().is_f64() && result["orders"].as_u64().unwrap() > 1000);
        result
    };
    assert_eq!(result("5", "1"), result("5", "3"));
    assert_ne!(result("5", "2"), result("6", "2"));
    run(&["simulate", "--games", "3", "--bots", "trader,random"], "").exits(0, "95% interval");
    run(&["simulate", "--bots", "trader"], "").exits(2, "a game has 2 to 24");
    run(
        &["simulate", "--edition", "-"],
        "+++\ntitle = \"X\"\nruleset = \"galaxy-ii\"\n[settings]\ngrowth_food = -1\n+++\nText",
    )
    .exits(2, "standard input");
}

#[test]
fn a_bot_is_seated_and_practised_against_at_a_chosen_strength() {
    let war = War::unstarted(Database::sqlite());
    war.host.post(SEATS, &[("do", "seat-bot"), ("character", "trader"), ("strength", "hard")]).is(200);
    war.start().red.get("/c/war/log").says("Hard trader bot Has played");
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let player = server.owner();
    let turn = player.post("/practice", &[("empire", "Terra"), ("strength", "easy")]).path;
    player.get(&turn.replace("/turn", "/players")).says("Easy warlord bot").says("Easy trader bot");
}

#[test]
fn in_practice_bots_talk_and_bargain_and_a_reporter_writes_up_the_week() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let player = server.owner();
    let turn = player.post("/practice", &[("empire", "*Terra* <b>")]).path;
    let home = turn.replace("/turn", "");
    let order = |orders: &str| {
        let revision = player.get(&turn).value_of("revision");
        player.post(&turn, &[("revision", &revision), ("orders", orders), ("do", "commit")]).is(200);
    };
    let thread = |seat: u8| player.get(&format!("{turn}/messages/0-{seat}"));
    // The trader may open with an offer, as its dice fall. Greetings wait for later days.
    for (seat, greeting) in [(1, "Greetings."), (2, "Enjoy the truce."), (3, "Good day, neighbour.")] {
        thread(seat).omits(greeting);
    }

    order("offer Vellum League (bot) 1 food for 3 energy");
    let lacking = thread(3).between("Not at that price. Add ", " mineral").to_owned();
    order(&format!("offer Vellum League (bot) 1 food, {lacking} minerals for 3 energy"));
    thread(3).says("Done, and gladly.");
    player.get(&turn).says("Energy 8");

    for day in 7..=13 {
        player.post(&format!("{turn}/end-day"), &[("day", &format!("2027-01-{day:02}"))]);
    }
    assert_eq!(thread(2).html.matches("Enjoy the truce.").count(), 1);
    player.get(&home).says("Week 1: ");
    let story = player.get(&home).between("/posts/week-1-", "\"").to_owned();
    let story = player.get(&format!("{home}/posts/week-1-{story}"));
    let standing = player.get(&format!("{home}/reports/1")).between("class=\"lede\">", "<");
    assert!(
        standing.contains("colonized") && story.html.contains(standing.rsplit(", of ").next().unwrap()),
        "{standing}"
    );
    story.says("The wire reporter (bot)").says("No fighting has been reported").omits("Enjoy the truce");
    assert!(!story.html.contains("<em>Terra"));
}
