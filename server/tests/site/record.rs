//! The record of a finished game, and `galaxy verify`.

use serde_json::{Value, json};

use crate::{
    commands::run,
    harness::{Database, Server, THURSDAY, War},
};

fn verify(record: &Value) -> (i32, String) {
    let (code, output, errors) = run(&["verify", "-"], record.to_string());
    (code, output + &errors)
}

#[test]
fn the_record_opens_at_the_end_and_any_tampering_is_named() {
    let war = War::started(Database::sqlite());
    let guest = war.server.guest();
    let commitment = guest.get("/c/war/record").between("<code>", "</code>");
    guest.get("/c/war/wire").says(&commitment);
    war.red.commit("collect 5 food from Axis # PRIVATE\nexplore\nattack Thain with Red Fleet");
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "PRIVATE")]).says("PRIVATE");
    war.red.post("/c/war/turn/intelligence", &[("notes", "PRIVATE")]).says("PRIVATE");
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    for role in [&guest, &war.red, &war.host] {
        role.get("/c/war/record.json").is(403);
        role.get("/c/war/record?day=2027-01-07").omits("collect 5 food");
    }
    war.red.commit("vote draw");
    war.blue.commit("vote draw").says("The game ended in a draw");

    guest
        .get("/c/war/record")
        .says("Thursday 7 January")
        .says("collect 5 food from Axis")
        .says("Your observatory rolls")
        .omits("PRIVATE")
        .omits("repels");
    guest.get("/c/war/record?day=2027-01-08").says("Blue Fleet of Blue repels Red Fleet");
    let file = guest.get("/c/war/record.json").omits("PRIVATE").html.clone();
    assert_eq!(run(&["verify", "--commitment", &commitment, "-"], &file).0, 0);
    assert_eq!(run(&["verify", "--commitment", "0123", "-"], &file).0, 1);
    assert_eq!(run(&["verify", "-"], &file[..file.len() / 2]).0, 2);

    let record: Value = serde_json::from_str(&file).unwrap();
    let steps = record["steps"].as_array().unwrap();
    let explored = steps.iter().position(|step| step["input"] == "explore").unwrap();
    let rolled =
        steps[explored]["events"].as_array().unwrap().iter().position(|event| event.get("rolled").is_some()).unwrap();
    let roll = format!("/steps/{explored}/events/{rolled}/rolled");
    let other_face = record.pointer(&roll).unwrap()["value"].as_u64().unwrap() % 6 + 1;
    let at_the_roll = format!("Step {} (2027-01-07, Red’s “explore”): event {} differs", explored + 1, rolled + 1);
    for (place, forged, complaint) in [
        (format!("{roll}/value"), json!(other_face), at_the_roll.as_str()),
        (format!("{roll}/scripted"), json!(true), &at_the_roll),
        ("/steps/1/input".to_owned(), json!("collect 5 energy from Axis"), "Step 2 "),
        ("/steps/1/input".to_owned(), json!("collect 50 food from Axis"), "the rules refuse it"),
        ("/has_scripted_opening".to_owned(), json!(true), &at_the_roll),
        ("/steps/1/day".to_owned(), json!("2027-01-01"), "it belongs to 2027-01-07"),
        ("/steps/1/seat".to_owned(), json!(200), "the rules refuse it"),
        ("/seed".to_owned(), json!("00".repeat(32)), "The seed is not the one"),
        ("/steps".to_owned(), json!([&steps[..1], &steps[2..]].concat()), "Step 2 is missing"),
        ("/steps".to_owned(), json!(steps[..steps.len() - 1]), "before the game's end"),
    ] {
        let mut tampered = record.clone();
        *tampered.pointer_mut(&place).unwrap() = forged;
        let (code, said) = verify(&tampered);
        assert!(code == 1 && said.contains(complaint), "{place}: {code} {said}");
    }
}

#[test]
fn the_demos_record_verifies_and_owns_up_to_its_scripted_dice() {
    let server = Server::start(Database::sqlite(), THURSDAY, &["--demo"]);
    for empire in ["The Dominion", "Fred", "Mykonian", "Praetorian", "Tharinian", "United Kingdom"] {
        let player = server.guest();
        player.post(&server.link_after(empire), &[]);
        let revision = player.get("/c/galaxy-ii/turn").value_of("revision");
        player
            .post("/c/galaxy-ii/turn", &[("revision", &revision), ("orders", "explore\nvote draw"), ("do", "commit")])
            .is(200);
    }
    let (code, said) = verify(&serde_json::from_str(&server.guest().get("/c/galaxy-ii/record.json").html).unwrap());
    assert!(
        code == 0 && said.contains("12 rolls follow from the seed") && said.contains("were given in advance"),
        "{said}"
    );
}
