//! A database that an earlier release wrote opens whole.

use std::io::Read;

use galaxy_engine::game::Publication;

use crate::harness::{Database, PASSWORD, Server, THURSDAY, run, whole_log};

fn stored(release: &[u8]) -> Database {
    let (database, mut file) = (Database::sqlite(), Vec::new());
    flate2::read::GzDecoder::new(release).read_to_end(&mut file).unwrap();
    std::fs::write(database.url.trim_start_matches("sqlite:"), file).unwrap();
    database
}

/// Every stored log, replayed from its first step, gives the stored reports and the stored snapshot's game.
#[test]
fn every_stored_database_replays() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/releases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let database = match file.extension().is_some_and(|ending| ending == "backup") {
            true => {
                let database = Database::sqlite();
                run(&["restore", "--database", &database.url, file.to_str().unwrap()], "").exits(0, "Restored");
                database
            }
            false => stored(&std::fs::read(&file).unwrap()),
        };
        let (taken_at, snapshot): (i64, String) = database.with_unmigrated_store(async |store| {
            let galaxy_store::Pools::Sqlite(pool, _) = &store.pools else { unreachable!() };
            let sql =
                "SELECT sequence, state FROM snapshots JOIN campaigns ON id = campaign_id WHERE slug = 'galaxy-ii'";
            Ok(sqlx::query_as(sql).fetch_one(pool).await?)
        });
        let server = Server::start(database, THURSDAY, &[]);
        server.guest().get("/c/galaxy-ii/reports/2").says("113");
        server.database.with_store(async |store| {
            let mut db = store.connect().await?;
            let campaign = db.campaign("galaxy-ii").await?.unwrap();

            let (mut game, mut saved, mut reports) =
                (campaign.game.rules.new_state(), campaign.game.rules.new_state(), 0);
            // It lacks the star chart's order, so the site must go by the log. All else in it must still hold.
            assert!(saved.restore(&snapshot).is_err(), "{file:?}");
            for row in whole_log(&mut db, campaign.id).await? {
                for publication in game.replay(&row.events)? {
                    if let Publication::Report(report) = publication {
                        let read = |stored| campaign.game.rules.read_report(stored).unwrap();
                        let post = db.report(campaign.id, read(&report).week().into()).await?.unwrap();
                        assert_eq!(read(&post.body).figures()?, read(&report).figures()?, "{file:?}");
                        reports += 1;
                    }
                }
                if row.sequence == taken_at {
                    let [mut stored, replayed] =
                        [&snapshot, &game.snapshot()?].map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap());
                    stored["charted"] = replayed["charted"].clone();
                    saved.restore(&stored.to_string())?;
                } else if row.sequence > taken_at {
                    saved.replay(&row.events)?;
                }
            }
            assert!(reports >= 2 && game.snapshot()? == saved.snapshot()?, "{file:?}");
            Ok(())
        });
    }
}

#[test]
fn the_demo_of_the_sixth_schema_keeps_its_passwords_tokens_and_bots() {
    let server = Server::start(stored(include_bytes!("../data/releases/schema-6.db.gz")), THURSDAY, &[]);
    let player = server.guest();
    player.post("/sign-in", &[("name", "tharinian"), ("password", PASSWORD)]).says("Practice game").says("Inbox");
    player.get("/account/tokens").says("laptop can read, view and play");
    player.get("/account/notices").says("Replace the link");
    player.get("/c/galaxy-ii/disputes").says("Dispute 1");
    let practice = format!("/c/practice-{}", player.get("/practice").between("/c/practice-", "\""));
    player.post(&format!("{practice}/end-day"), &[("day", "2027-01-07")]).says("It is Friday 8 January");
}

#[test]
fn the_demo_of_the_first_schema_opens_and_plays_on() {
    let database = stored(include_bytes!("../data/releases/schema-1.db.gz"));
    let server = Server::start(database, THURSDAY, &["--demo"]);
    // The backup that was made first restores, and is brought up to date, in the other database too.
    let folder = std::path::Path::new(server.database.url.trim_start_matches("sqlite:")).with_file_name("backups");
    let backup = std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path().display().to_string();
    assert!(backup.contains("before-upgrade-from-1"));
    let postgres = Database::postgres();
    run(&["restore", "--database", &postgres.url, &backup], "").exits(0, "Restored 6 accounts");
    Server::start(postgres, THURSDAY, &[])
        .guest()
        .get("/c/galaxy-ii/search?q=hogdig")
        .says("Pay up, Fred tells Praetorians");

    let reader = server.guest();
    let story = reader.get("/c/galaxy-ii/posts/the-late-fred-is-alive-and-running-a-planet");
    assert_eq!(story.says("By tharinian").html.matches("class=\"dateline\"").count(), 2);
    reader.get("/c/galaxy-ii/search?q=hogdig").says("Pay up, Fred tells Praetorians").says("Status report: week 2");
    reader.get("/c/galaxy-ii/archive").says("13 posts");
    assert_eq!(reader.get("/c/galaxy-ii/questions").text().matches("Answered by").count(), 7);

    let player = server.guest();
    player.post(&server.link_after("Tharinian Republic (reporter"), &[]);
    let editor = player.get(&story.path).between("/c/galaxy-ii/newsroom/", "\"");
    player
        .get(&format!("/c/galaxy-ii/newsroom/{editor}/revisions"))
        .says("Published by tharinian")
        .says("Fred had a twin");
    let revision = player.get("/c/galaxy-ii/turn").value_of("revision");
    player
        .post("/c/galaxy-ii/turn", &[("revision", &revision), ("orders", "grow Thain"), ("do", "commit")])
        .says("Thain grows");
}

#[test]
fn a_demo_from_before_the_tabletop_games_gains_them() {
    let server = Server::start(stored(include_bytes!("../data/releases/schema-6.db.gz")), THURSDAY, &["--demo"]);
    server.guest().get("/").says("6 empires").says("The Long Flight").says("The Garrison").says("The Six Orders");
}

#[test]
fn the_tables_of_the_seventh_schema_open_and_play_on() {
    let release = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/releases/schema-7.db.gz")).unwrap();
    let database = stored(&release);
    database.with_store(async |store| {
        let mut db = store.connect().await?;
        for (slug, stage) in
            [("battlestar-galactica", "Turn 7"), ("galaxy-garrison", "Turn 9"), ("galactic-orders", "Round 4, turn 4")]
        {
            let campaign = db.campaign(slug).await?.unwrap();
            let mut game = campaign.game.rules.new_state();
            for row in whole_log(&mut db, campaign.id).await? {
                game.replay(&row.events)?;
            }
            assert_eq!(game.public_view().unwrap().stage(), stage);
        }
        Ok(())
    });
    let server = Server::start(database, THURSDAY, &["--demo"]);
    let player = server.guest();
    player.post(&server.link_after("Ines (host"), &[]);
    player.get("/c/galaxy-garrison/reports/1").says("Cardassian Bureaucracy");
    let table = player.get("/c/battlestar-galactica/turn");
    player.send_slip(table.says("Mould Bloom"), "Pass", &[]).is(200).says("Waiting for Marek");
}

#[test]
fn an_edition_named_like_a_newer_game_is_not_hidden_by_it() {
    for (slug, words) in [("galactic-orders", "Mystic Brotherhood"), ("homebrew", "A game of your own")] {
        let database = stored(include_bytes!("../data/releases/schema-6.db.gz"));
        database.execute(&format!(
            r#"INSERT INTO editions (form_key, slug, title, note, ruleset, author_id, at, version, settings, text)
           VALUES ('key', '{slug}', 'Ours', '', 'galaxy-ii', 1, 0, 1, '{{}}', '## Ours {{#ours}}

Our own words.');
           UPDATE campaigns SET edition = '{slug}', outgoing_rules = '["{slug}",{{}}]' WHERE slug = 'galaxy-ii'"#
        ));
        let server = Server::start(database, THURSDAY, &[]);
        for path in ["/c/galaxy-ii/rules", &format!("/rulesets/{slug}--local")] {
            server.guest().get(path).says("Our own words.");
        }
        server.guest().get(&format!("/rulesets/{slug}")).says(words);
    }
}

/// Their games began under the first revision of the rules, and end under today's.
#[test]
fn records_from_an_older_revision_verify_without_its_rules() {
    let server = Server::start(stored(include_bytes!("../data/releases/schema-7.db.gz")), THURSDAY, &["--demo"]);
    let links = server.console.lines().filter_map(|line| line.split_once(&server.origin));
    for (_, link) in links.filter(|(_, link)| link.starts_with("/link/")) {
        let player = server.guest();
        player.post(link.trim(), &[]);
        for slug in ["galaxy-ii", "battlestar-galactica"] {
            let turn = player.get(&format!("/c/{slug}/turn"));
            if turn.html.contains("name=\"revision\"") {
                player.post(
                    &turn.path,
                    &[
                        ("revision", &turn.value_of("revision")),
                        ("orders", "vote draw"),
                        ("do", "commit"),
                        ("sure", "yes"),
                    ],
                );
            }
        }
    }
    let [empires, table] = ["galaxy-ii", "battlestar-galactica"]
        .map(|slug| server.guest().get(&format!("/c/{slug}/record.json")).is(200).html.clone());
    for record in [&empires, &table] {
        run(&["verify", "-"], record).exits(0, "did not replay the rules");
    }
    run(&["verify", "-"], &empires.replacen("\"value\":6", "\"value\":5", 1)).exits(1, "it records a roll of 5");

    // Two cards change places in the opening shuffle.
    let mut forged: serde_json::Value = serde_json::from_str(&table).unwrap();
    let events = forged["steps"][0]["events"].to_string();
    let deck = events.split("\"crises\":{\"cards\":[").nth(1).unwrap();
    let mut cards = deck.split(',');
    let (first, second) = (cards.next().unwrap(), cards.next().unwrap());
    forged["steps"][0]["events"] =
        serde_json::from_str(&events.replace(&format!("[{first},{second}"), &format!("[{second},{first}"))).unwrap();
    run(&["verify", "-"], &forged.to_string()).exits(2, "the shuffle of step 1 cannot be confirmed");
}
