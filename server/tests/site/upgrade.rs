//! A database that an earlier release wrote opens whole.

use std::io::Read;

use crate::harness::{Database, Server, THURSDAY, run};

#[test]
fn the_demo_of_the_first_schema_opens_and_plays_on() {
    let database = Database::sqlite();
    let mut stored = Vec::new();
    flate2::read::GzDecoder::new(&include_bytes!("../data/releases/schema-1.db.gz")[..])
        .read_to_end(&mut stored)
        .unwrap();
    std::fs::write(database.url.trim_start_matches("sqlite:"), stored).unwrap();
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
