//! Editions that add governments, improvements and events.

use crate::{
    editions::{fork, publish},
    harness::{Browser, Database, Page, War, eventually, run},
};

fn save(host: &Browser, editor: &str, row: &str, fields: &[(&str, &str)]) -> Page {
    host.post(&format!("{editor}?tab=rows&kind={row}"), &[&[("do", "save")], fields].concat())
}

/// Its editor.
fn holy_war(host: &Browser) -> String {
    let editor = fork(host);
    save(host, &editor, "government", &[("name", "Theocracy"), ("combat", "1"), ("yields_science", "2")])
        .says("Theocracy New Yields 2 science a day; +1 strength in every column.");
    save(host, &editor, "improvement", &[("name", "Shrine"), ("yields_food", "3"), ("most", "1")]).says("Saved");
    save(
        host,
        &editor,
        "event",
        &[("name", "Miracle"), ("story", "<b>Loaves</b> *and* {{x}}"), ("gain_science", "100")],
    )
    .says("Every empire gains 100 science");
    editor
}

#[test]
fn a_bot_and_a_person_use_what_an_edition_adds_and_the_record_verifies() {
    let war = War::unstarted(Database::sqlite());
    publish(&war.host, &holy_war(&war.host), "Holy War")
        .says("New in this edition")
        .says("<b>Loaves</b> *and* {{x}}")
        .says("Theocracy Yields 2 science a day");
    war.host.get("/rulesets/holy-war/diff").says("Shrine, an improvement G2-3.5 Not in the game Yields 3 food a day");
    war.host.post("/c/war/settings/edition", &[("do", "move"), ("to", "holy-war")]).is(200);
    war.host.get("/c/war/wire").says("Shrine, an improvement, is added (Yields 3 food a day");
    war.host.get("/rulesets/galaxy-ii/diff?from=holy-war").says("Removed, but whoever has it keeps it");
    for _ in 0..3 {
        war.host.post("/c/war/settings/seats", &[("do", "seat-bot"), ("character", "warlord")]).is(200);
    }
    let war = war.start();
    war.red.showing("0.Axis").says("Shrine").says("Yields 3 food a day; at most 1 on a planet");
    war.red.commit("build shrine on Axis\ngovernment theocracy").says("You become a Theocracy");
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.red.turn().says("Overnight, you gain 3 food and 2 science").says("Food 8");
    war.pass_to("2027-01-09T12:00:00Z", "Saturday’s turn");
    war.red.turn().says("Science 109").says("“Miracle” strikes you");
    let guest = war.server.guest();
    guest.get("/c/war/wire").says("The week’s event is “Miracle”. <b>Loaves</b>");
    assert_eq!(guest.get("/c/war/reports.csv").html.matches("Theocracy").count(), 2);
    guest.get("/c/war/simulator?kind=army&a1=10&ag=theocracy&d1=10").says("Government G2-8.3 +1");

    war.pass_to("2027-01-13T12:00:00Z", "Wednesday’s turn");
    war.red.commit("vote draw");
    war.blue.commit("vote draw");
    let record = guest.get("/c/war/record.json").html;
    assert!(record.matches("build shrine on").count() > 1);
    run(&["verify", "-"], &record).exits(0, "Verified");
    let forged = record.replacen("\"is_fresh\":false", "\"is_fresh\":true", 1);
    assert!(forged != record);
    run(&["verify", "-"], &forged).exits(1, "tampered");
}

#[test]
fn a_row_is_changed_removed_and_restored_and_a_refused_one_keeps_what_was_typed() {
    let war = War::unstarted(Database::sqlite());
    let (host, editor) = (&war.host, holy_war(&war.host));
    let refused = save(host, &editor, "government", &[("name", "Junta"), ("combat", "many"), ("fee", "7")]);
    refused.is(422).says("Junta: “many” is not a whole number");
    assert_eq!([refused.value_of("name"), refused.value_of("fee")], ["Junta", "7"]);
    save(host, &editor, "government", &[("name", "Theocracy")]).is(422).says("already has a government called");
    save(host, &editor, "government&row=Theocracy", &[("name", "Synod")]).says("Synod New").omits("Theocracy");

    let hive = format!("{editor}?tab=rows&kind=government&row=Hive%20Mind");
    host.post(&hive, &[("do", "save"), ("combat", "-2"), ("every_operation", "yes")]).says("Hive Mind Changed");
    assert_eq!(host.get(&format!("{editor}?tab=numbers")).value_of("hive_mind_combat"), "-2");
    host.post(&hive, &[("do", "remove")])
        .says("Hive Mind Removed")
        .says("“Hive Mind” is removed, but the text still names");
    host.post(&hive, &[("do", "restore")]).omits("Changed").omits("Removed").omits("may disagree");
    host.post(&format!("{editor}?tab=rows&kind=event&row=Miracle"), &[("do", "remove")]).omits("Miracle");
    host.get(&format!("{editor}?tab=rows&kind=dragon")).is(404);
    war.red.post(&hive, &[("do", "remove")]).is(403);

    let section = "### Utopia {#G2-5.6}\n\nNice.\n\n### Junta {#junta}\n\nNasty.";
    host.post(&format!("{editor}?section=G2-5.6"), &[("body", section)]).says("names “Junta” as a government");
    host.post(&editor, &[("do", "review"), ("title", "War")]).says("names “Junta” as a government");
}

#[test]
fn a_renamed_row_is_followed_by_those_that_refer_to_it() {
    let war = War::unstarted(Database::sqlite());
    let (host, editor) = (&war.host, fork(&war.host));
    save(host, &editor, "unique", &[("name", "Spice"), ("roll", "7")]).says("Saved");
    save(host, &editor, "technology", &[("name", "Sandworms"), ("needs", "spice")]).says("Saved");
    let renamed = save(host, &editor, "unique&row=spice", &[("name", "Melange"), ("roll", "7")]);
    renamed.says("Saved").says("melange").omits("spice");
    let removal = host.post(&format!("{editor}?tab=rows&kind=unique&row=melange"), &[("do", "remove")]);
    removal.is(422).says("Sandworms refers to it");
}

#[test]
fn rows_survive_the_edition_file() {
    let war = War::unstarted(Database::sqlite());
    let export = |editor: &str| war.host.get(&editor.split('?').next().unwrap().replace("/edit", "/export")).html;
    let file = export(&holy_war(&war.host));
    assert!(file.contains("[settings.government.Theocracy]\nadded = \"on\"\ncombat = 1"), "{}", &file[..600]);
    assert_eq!(export(&war.host.upload("/rulesets/new", &[], file.as_bytes()).is(200).path), file);
    let faulty = file.replacen("combat = 1", "combatt = 1", 1);
    war.host
        .upload("/rulesets/new", &[], faulty.as_bytes())
        .is(422)
        .says("Theocracy: “combatt” is not one of its keys");
    war.server
        .guest()
        .get("/rulesets/galaxy-iii")
        .says("An edition of Galaxy II")
        .says("Technocracy")
        .says("General Strike");
    run(&["simulate", "--ruleset", "galaxy-iii", "--games", "3", "--days", "9"], "").exits(0, "Technocracy");
}

#[test]
fn a_draft_is_practised_and_studied_by_its_author_alone() {
    let war = War::unstarted(Database::sqlite());
    let (host, editor) = (&war.host, holy_war(&war.host));
    let book = editor.trim_end_matches("/edit");
    let (practice, lab) = (book.replace("/rulesets/", "/practice?edition="), format!("{book}/lab"));
    assert!(host.get(&format!("{editor}?tab=rows")).html.contains(&practice));
    let study = host.post(&lab, &[("games", "10"), ("seed", "3")]).is(200).path.clone();
    for address in [&practice, &lab, &study] {
        war.red.get(address).is(404);
    }
    let turn = host.post(&practice, &[("empire", "Terra")]).path;
    host.get(&format!("{turn}?step=0.Haven")).says("Shrine");

    // Neither follows the draft once it has begun.
    host.post(&format!("{editor}?tab=rows&kind=government&row=Theocracy"), &[("do", "remove")]).says("Removed.");
    eventually("a game is played", || host.get(&study).has("Theocracy"));
    host.post(&lab, &[("do", "stop"), ("key", study.rsplit('=').next().unwrap())]).says("before its latest changes");
    host.post(&editor, &[("do", "delete")]).is(200);
    host.get(&turn.replace("/turn", "/rules")).says("Theocracy").says("Miracle");
}
