//! Every route, as every role. The routes come from the router, so a new one is covered.

use galaxy_store::campaigns::Campaign;

use crate::harness::{Browser, Database, Outside, THURSDAY, Table, War, opened};

const SECRET: &str = "ZQX-771";
/// From a battle's report, which only its two sides may read.
const BATTLE: &str = "Strength G2-8.3 10 10";

/// Each route with its blanks filled in every way that could name something.
pub fn addresses(values: &[&str]) -> Vec<String> {
    let filled = |route: String| {
        let route = route.replace("{slug}", "war");
        let blank = route.split('/').find(|part| part.starts_with('{')).map(str::to_owned);
        values
            .iter()
            .map(|value| blank.as_ref().map_or_else(|| route.clone(), |blank| route.replace(blank, value)))
            .collect::<Vec<_>>()
    };
    let mut addresses: Vec<String> =
        galaxy_web::router::routes().into_iter().flat_map(|(route, _)| filled(route)).collect();
    addresses.dedup();
    addresses
}

/// All the files of a download; nothing if it is not a zip.
pub fn unzipped(bytes: &[u8]) -> String {
    let mut files = Vec::new();
    if let Ok(mut zip) = zip::ZipArchive::new(std::io::Cursor::new(bytes)) {
        (0..zip.len()).for_each(|at| _ = std::io::copy(&mut zip.by_index(at).unwrap(), &mut files).unwrap());
    }
    String::from_utf8_lossy(&files).into_owned()
}

/// Live dice are random, so this builds observatories and explores, day after day, until a planet turns up.
fn find_a_planet(war: &War) {
    for day in 7..31 {
        war.server.set_clock(&format!("2027-01-{day:02}T12:00:00Z"));
        war.red.save_draft("");
        if day < 12 {
            war.red.commit("build observatory on Axis");
        }
        for _ in 0..(day - 5).min(6) {
            if war.red.commit(&format!("explore as {SECRET}")).is(200).has(&format!("finds a planet, {SECRET}")) {
                return;
            }
        }
    }
    panic!("over a hundred explorations found no planet");
}

/// Red's picture, private question, dispatch and battle, by their keys.
fn keyed_secrets(war: &War, ally: &Browser) -> [String; 4] {
    let picture = crate::pictures::add(&war.red, "Map", &crate::pictures::small_png()).between("/c/war/images/", ")");
    war.invite("moderator", "confessor");
    let question =
        war.red.post("/c/war/questions", &[("question", SECRET), ("private", "yes")]).between("id=\"q-", "\"");
    let dispatch = war.red.edit("/c/war/press/new", "save", &[("title", SECRET)]).path;
    let dispatch = dispatch.trim_start_matches("/c/war/press/").split('?').next().unwrap().to_owned();
    war.red.commit("skip missed turns\nattack Drak with Red Fleet formation 10").is(200);
    let battle = ally.commit("defend with Green Fleet formation 10").between("/c/war/battles/", "\"");
    [picture, question, dispatch, battle]
}

#[test]
fn no_role_finds_a_secret_by_any_door() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    let reporter = war.invite("reporter", "scribe");
    for (browser, name) in [(&war.red, "red"), (&war.blue, "blue"), (&reporter, "scribe"), (&war.host, "host")] {
        outside.confirm_address(browser, &format!("{name}@players.test"));
        outside.add_device(browser, &format!("/{name}"));
    }
    let red = war.member("red");
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &red), ("reporter", "yes")]);

    find_a_planet(&war);
    war.server.set_clock("2027-02-02T12:00:00Z");
    war.red.save_draft(&format!("# {SECRET}")).says(SECRET);
    let editor = war
        .red
        .publish(&[("title", SECRET), ("body", SECRET), ("tags", SECRET), ("pen_name", SECRET)])
        .between("/c/war/newsroom/", "\"");
    war.red.post(&format!("/c/war/newsroom/{editor}"), &[("do", "unpublish")]).says(SECRET);
    for format in ["discord", "slack", "signed"] {
        outside.add_webhook(&war.host, format).is(200);
    }
    let ally = war.invite("player", "green");
    outside.confirm_address(&ally, "green@players.test");
    outside.add_device(&ally, "/green");
    ally.join("Green", "Drak");
    war.red.post("/c/war/turn/messages", &[("to-2", "yes"), ("message", SECRET)]).says(SECRET);
    war.red.commit(&format!("offer Green planet {SECRET}")).is(200);
    reporter.publish(&[("title", "Rumours"), ("pen_name", "Ghost")]);
    for notes in ["/c/war/turn/intelligence", "/c/war/turn/intelligence/1"] {
        war.red.post(notes, &[("notes", SECRET)]).says(SECRET);
    }
    war.red.showing("planets").says("Uncolonized.");
    war.blue
        .post(
            "/c/war/disputes/new",
            &[("title", "Foul"), ("statement", "Foul."), (&format!("party_{}", war.entrant("Red")), "yes")],
        )
        .says("is open");
    war.server.guest().get("/c/war/reports/1").is(200);

    let seed = war.server.database.with_store(async |store| {
        let campaign = store.connect().await?.campaign("war").await?.unwrap();
        Ok(Campaign { stage: galaxy_store::campaigns::Stage::Finished { winners: Vec::new() }, ..campaign }
            .revealed_seed()
            .unwrap())
    });
    war.red.edit("/c/war/press/new", "save", &[("title", SECRET)]).says(SECRET);
    war.red.edit("/c/war/newsroom/new", "schedule", &[("title", SECRET), ("when", "2027-06-01T12:00")]).says(SECRET);
    let keys = keyed_secrets(&war, &ally);
    let fixed = ["1", "0", "0-2", "0-1", "0-1-2", "galaxy-ii", "zqx-771", "story", "2027-02", &editor];
    let mut addresses = addresses(&fixed.into_iter().chain(keys.iter().map(String::as_str)).collect::<Vec<_>>());
    // A private question stays with the moderator of its day.
    let moderator = war.invite("moderator", "judge");
    // Every route that takes a random key opens for the one whose secret it is.
    let picture = war.red.get(&format!("/c/war/images/{}", keys[0])).is(200).bytes.clone();
    for (route, _) in galaxy_web::router::routes().into_iter().filter(|(route, _)| route.contains("{key}")) {
        let opens = |key: &String| war.red.get(&route.replace("{slug}", "war").replace("{key}", key));
        assert!(
            keys.iter()
                .chain([&editor])
                .map(opens)
                .any(|page| page.html.contains(SECRET) || page.bytes == picture || page.has(BATTLE)),
            "{route}"
        );
    }
    addresses.extend(["/c/war/search?q=zqx", "/c/war/settings/export?as=site"].map(str::to_owned));
    assert!(addresses.iter().filter(|address| war.red.get(address).html.contains(SECRET)).count() >= 8);
    for viewer in [&war.server.guest(), &war.blue, &reporter, &moderator, &war.host] {
        for address in &addresses {
            let page = viewer.get(address);
            assert!(page.status < 500 && page.bytes != picture, "{address}");
            page.omits(SECRET).omits(&seed);
            assert!(!(address.contains(&keys[3]) && page.has(BATTLE)), "{address}");
            assert!(![SECRET, &seed].iter().any(|secret| unzipped(&page.bytes).contains(secret)), "{address}");
        }
    }
    assert!(unzipped(&war.host.get("/c/war/settings/export?as=site").bytes).contains("Rumours"));

    let every_scope = [("play", "yes"), ("post", "yes")];
    assert!(war.red.program(&war.server, &every_scope).get("/view").html.contains(SECRET));
    for viewer in [&war.blue, &reporter, &moderator, &war.host] {
        let program = viewer.program(&war.server, &every_scope);
        for address in addresses.iter().filter(|address| address.starts_with("/api/")) {
            program.send(address, None, &[]).omits(SECRET).omits(&seed);
        }
        program.get("/posts?q=zqx").omits(SECRET);
    }

    outside.smtp.mail("green@players.test", "An offer waits");
    outside.web.wait_for("a push", |push| push.path == "/green" && opened(push).contains("An offer waits"));
    for path in ["/discord", "/slack", "/signed"] {
        assert!(!outside.web.request(path, "Rumours").text().contains("scribe"));
    }
    assert!(!outside.everything().contains(SECRET) && !outside.everything().contains(&seed));
    assert!(war.server.log().contains("/c/{slug}/turn") && !war.server.log().contains(SECRET));
}

/// Every skill card has a name of its own, so a page that names one tells where it is.
#[test]
fn nobody_at_a_table_learns_a_hand_a_loyalty_or_who_added_a_card() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 5);
    let skills = ["leadership", "tactics", "politics", "piloting", "engineering"];
    let rows: String = (100..300).map(|at| format!("zq{at},Zqx{at},{},1\n", skills[at % 5])).collect();
    table.load("skills", &format!("id,name,skill,value\n{rows}")).says("Saved");
    let table = table.start();
    table.default_until("add to the skill check");
    let hand = |seat: usize| -> Vec<String> {
        serde_json::from_value(table.state(seat)["cards"]["hand"]["skills"].clone()).unwrap()
    };
    // The current player adds last, which turns the cards face up.
    while hand(table.awaited()).len() < 2 || table.state(0)["table"]["current"] == table.awaited() {
        table.give_default();
        table.default_until("add to the skill check");
    }
    let (adder, guest) = (table.awaited(), table.server.guest());
    let cards = hand(adder);
    table.players[adder].order(&format!("contribute {}", cards[0])).is(200).says("face down");
    let cards: Vec<String> = cards.iter().flat_map(|id| [id.clone(), id.replace("zq", "Zqx")]).collect();
    table.players[adder].turn().says(&cards[3]).omits(&cards[1]);

    let mut addresses = addresses(&["1", "0-1"]);
    addresses.extend(["/c/war/settings/export?as=site", "/c/war/disputes/new"].map(str::to_owned));
    let others = (0..5).filter(|seat| *seat != adder).map(Some).take(2).chain([None]);
    for seat in others {
        let loyalty = seat.map(|seat| table.state(seat)["cards"]["hand"]["loyalty"].to_string());
        for address in &addresses {
            let page = seat.map_or(&guest, |seat| &table.players[seat]).get(address);
            assert!(page.status < 500, "{address}");
            let whole = format!("{}{}", page.html, unzipped(&page.bytes));
            assert!(!cards.iter().any(|card| whole.contains(card)), "{address}");
            let is_own_table = seat.is_some() && page.path == "/c/war/turn";
            let is_cylon = loyalty.as_ref().is_some_and(|cards| cards.contains("\"cylon\""));
            assert_eq!(whole.contains("You are a Cylon, whatever"), is_own_table && is_cylon, "{address}");
        }
        let Some(seat) = seat else { continue };
        // The list of all cards is no secret.
        let mut state = table.state(seat);
        state["table"]["cards"].take();
        assert!(!cards.iter().any(|card| state.to_string().contains(card)));
    }
    let is_cylon = |seat: &usize| table.state(*seat)["cards"]["hand"]["loyalty"].to_string().contains("\"cylon\"");
    (0..5).for_each(|seat| assert_eq!(table.players[seat].turn().has("You are a Cylon, whatever"), is_cylon(&seat)));
}

#[test]
fn nobody_learns_a_hand_in_galactic_orders() {
    let table = Table::lobby(Database::sqlite(), "galactic-orders", 2);
    // Each card of a starting deck gets a name of its own.
    let mut number = 100;
    let mut apart = |row: &str| match row.splitn(4, ',').collect::<Vec<_>>()[..] {
        [_, _, copies, rest] if rest.contains(",start,") => (0..copies.parse().unwrap())
            .map(|_: u8| {
                number += 1;
                format!("zq{number},Zqx{number},1,{rest}\n")
            })
            .collect(),
        _ => format!("{row}\n"),
    };
    let practice = |file: &str| table.host().get(&format!("/c/war/cards.csv?file={file}&of=practice")).html;
    table.load("cards", &practice("cards").lines().map(&mut apart).collect::<String>()).says("Saved");
    table.load("rounds", &practice("rounds")).says("Saved");
    let table = table.start();
    table.default_until("Round 1, turn 1");
    let hand: Vec<String> = serde_json::from_value(table.state(1)["cards"]["hand"].take()).unwrap();
    let cards: Vec<String> =
        hand.iter().filter(|id| id.starts_with("zq")).flat_map(|id| [id.clone(), id.replace("zq", "Zqx")]).collect();
    table.players[1].turn().says(&cards[1]);

    let mut addresses = addresses(&["1", "2", "0-1"]);
    addresses.push("/c/war/settings/export?as=site".to_owned());
    // The list of all cards is no secret.
    addresses.retain(|address| !address.contains("/cards"));
    for viewer in [table.host(), &table.server.guest()] {
        for address in &addresses {
            let page = viewer.get(address);
            let whole = format!("{}{}", page.html, unzipped(&page.bytes));
            assert!(page.status < 500 && !cards.iter().any(|card| whole.contains(card)), "{address}");
        }
    }
    let mut state = table.state(0);
    state["table"]["cards"].take();
    assert!(!cards.iter().any(|card| state.to_string().contains(card)));
}

#[test]
fn a_private_campaign_does_not_exist_for_outsiders() {
    let war =
        War::lobby(Database::sqlite(), THURSDAY, &[("title", SECRET), ("slug", "war"), ("visibility", "private")])
            .start();
    war.host.publish(&[("title", "1"), ("tags", "1"), ("pen_name", "1")]);
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    war.red.get("/").says(SECRET);
    for outsider in [war.server.guest(), war.server.register("outsider")] {
        for address in addresses(&["1", "story", "2027-01"]).into_iter().chain(["/c/war/search?q=text".to_owned()]) {
            outsider.get(&address).omits(SECRET);
            outsider.get("/sitemap.xml").omits("/c/war");
            if address.starts_with("/api/v1/campaigns/war") {
                assert_eq!(
                    outsider.get(&address).html,
                    outsider.get(&address.replace("/war", "/none")).html,
                    "{address}"
                );
            }
            if address.starts_with("/c/war") {
                let nowhere = address.replace("/c/war", "/c/none");
                assert_eq!(outsider.get(&address).text(), outsider.get(&nowhere).text(), "{address}");
                assert_eq!(outsider.post(&address, &[]).status, outsider.post(&nowhere, &[]).status, "{address}");
            }
        }
    }
}

#[test]
fn each_working_page_checks_the_role_on_the_server() {
    let war = War::started(Database::sqlite());
    let (reporter, moderator, outsider) =
        (war.invite("reporter", "scribe"), war.invite("moderator", "judge"), war.server.register("outsider"));
    let everyone: [(&str, &Browser); 6] = [
        ("guest", &war.server.guest()),
        ("outsider", &outsider),
        ("player", &war.red),
        ("reporter", &reporter),
        ("moderator", &moderator),
        ("host", &war.host),
    ];
    for address in addresses(&["new"]) {
        let allowed: &[&str] = match address.strip_prefix("/c/war/").and_then(|rest| rest.split('/').next()) {
            Some("settings") => &["host"],
            Some("newsroom") => &["host", "reporter"],
            Some("turn" | "press") => &["player"],
            Some("comments") => &["host", "moderator"],
            _ => continue,
        };
        for (role, browser) in everyone {
            let page = browser.post(&address, &[]);
            let is_turned_away = page.status == 403 || page.path.starts_with("/sign-in");
            assert!(
                page.status == 405 || is_turned_away != allowed.contains(&role),
                "{role} posting to {address}: {}",
                page.status
            );
            // Those two pages tell everyone else what they can do instead.
            if !["/c/war/turn", "/c/war/settings"].contains(&address.as_str()) && !allowed.contains(&role) {
                let page = browser.get(&address);
                assert!(
                    [403, 405].contains(&page.status) || page.path.starts_with("/sign-in"),
                    "{role} reading {address}: {}",
                    page.status
                );
            }
        }
    }
}
