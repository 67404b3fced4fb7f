//! What a table's page offers and shows.

use crate::{
    harness::{Database, Table, on_both_databases},
    pictures::small_png,
};

on_both_databases!(a_cards_picture_is_for_members_only);

const GALACTICA: &str = "battlestar-galactica";

fn a_cards_picture_is_for_members_only(database: Database) {
    let table = Table::lobby(database, GALACTICA, 3).start();
    let (address, card) = ("/c/war/settings/cards/pictures?file=characters", [("name", "Jory Pellam")]);
    table.players[1].upload(address, &card, &small_png()).is(403);
    table.host().upload(address, &card, b"no picture").is(422).says("Pictures");
    table.host().upload(address, &[("name", "Nobody")], &small_png()).is(422).says("no longer in this file");
    let picture = || format!("/c/war/images/{}", table.players[1].turn().between("/c/war/images/", "\""));
    table.host().upload(address, &card, &small_png()).says("Saved");
    let first = picture();
    table.players[2].get(&first).is(200);
    for stranger in [table.server.guest(), table.server.register("stranger")] {
        stranger.get(&first).is(404);
        assert!(!stranger.get("/c/war/table").html.contains("/images/"));
    }
    table.host().upload(address, &card, &small_png()).says("Saved");
    assert_ne!(picture(), first);
    table.host().get(&first).is(404);
    table.host().post(address, &[("do", "remove"), card[0]]).says("Saved");
    assert!(!table.players[1].turn().html.contains("/images/"));
}

#[test]
fn a_reader_hears_of_public_moves_and_of_nothing_else() {
    let table = Table::lobby(Database::sqlite(), GALACTICA, 3).start();
    table.default_until("move, act and end");
    let (reader, player) = (table.server.guest(), &table.players[1]);
    let mark = || reader.get("/c/war/table/live").between("data: ", "\n");
    let before = mark();
    assert!(reader.get("/c/war/table").html.contains(&format!("data-mark=\"{before}\"")));
    player.order("plan contribute harm 2 always").is(200).says("Contribute harm 2, every time");
    assert_eq!(mark(), before);
    table.players[2].turn().omits("harm 2,");
    player.send_slip(&player.turn(), "Say it", &[("text-0", "Trust <me>, because I am \"human\"")]).is(200);
    assert_ne!(mark(), before);
    reader.get("/c/war/table").says("Bo says: “Trust <me>, because I am");
    player.send_slip(&player.turn(), "Cancel", &[]).is(200).omits("which nobody else sees");
}

#[test]
fn every_hidden_seat_is_offered_the_same_reveal_and_a_location_has_one_button() {
    let table = Table::lobby(Database::sqlite(), GALACTICA, 4).start();
    table.default_until("move, act and end");
    assert!(table.players.iter().all(|player| player.turn().has("Reveal, as a card allows")));
    let (seat, player) = (table.awaited(), &table.players[table.awaited()]);
    let labels = || {
        let moves = table.programs[seat].get("/view").json(200)["state"]["moves"].as_array().unwrap().clone();
        let now = moves.into_iter().filter(|each| each["group"] == "Your move");
        now.map(|each| each["label"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let name = ["Ann", "Bo", "Cy", "Di"][seat];
    player.order(&format!("send {name} to FTL Control because a test")).is(200);
    assert!(!labels().iter().any(|label| label.contains("FTL") || label.contains("Jump")), "{:?}", labels());
    player.order(&format!("send {name} to Weapons Control because a test")).is(200);
    assert_eq!(labels().iter().filter(|label| label.contains("Weapons") || *label == "Attack").count(), 1);
    player.send_slip(&player.turn(), "Use Weapons Control", &[]).is(200).says("must choose for Weapons Control");
    player.send_slip(&player.turn(), "Undo", &[]).is(200).says("undoes").says("Use Weapons Control");
}

#[test]
fn a_playing_host_needs_a_second_to_eliminate_a_rival() {
    let table = Table::lobby(Database::sqlite(), "galaxy-garrison", 3);
    table.host().post("/c/war/settings/rules", &[("referee", "manual")]).says("Saved");
    let table = table.start();
    table.default_until("Turn 1");
    let sides = table.state(0)["table"]["sides"].as_array().unwrap().clone();
    let held_by = |seat: usize| sides.iter().position(|side| side["holder"] == seat).unwrap();
    let name =
        |at: usize| format!("{} {}", sides[at]["affiliation"].as_str().unwrap(), sides[at]["role"].as_str().unwrap());
    let [own, rival] = [0, 1].map(|seat| name(held_by(seat)).replace(" whole", ""));
    table.host().order(&format!("eliminate {rival} by {own}")).is(200);
    table.host().post("/c/war/table", &[("orders", &format!("confirm {rival}"))]).is(200).says("must second it");
    assert_eq!(table.state(0)["table"]["sides"][held_by(1)]["is_eliminated"], false);
    table.host().order("second").is(422);
    table.players[2].order("second").is(200);
    assert_eq!(table.state(0)["table"]["sides"][held_by(1)]["is_eliminated"], true);
}

#[test]
fn a_garrison_form_starts_at_the_viewers_own_seat() {
    let table = Table::lobby(Database::sqlite(), "galaxy-garrison", 2);
    table.host().post("/c/war/settings/rules", &[("length", "skirmish")]).says("Saved");
    let table = table.start();
    table.default_until("Turn 1");
    for (seat, program) in table.programs.iter().enumerate() {
        let state = program.get("/view").json(200)["state"].clone();
        let own = state["table"]["sides"].as_array().unwrap().iter().find(|side| side["holder"] == seat).unwrap();
        let form = state["moves"].as_array().unwrap().iter().find(|each| each["label"] == "Declare points").unwrap();
        let first = form["blanks"][1]["entry"]["one"][0]["value"].as_str().unwrap().to_lowercase();
        assert_eq!(own["affiliation"], first);
    }
}

#[test]
fn a_preview_puts_effects_into_words_and_names_a_bad_one() {
    let table = Table::lobby(Database::sqlite(), GALACTICA, 3);
    let check = |effect: &str| {
        let cards = format!("id,name,jump,on_draw\nc,Leak,no,{effect}");
        table.host().post("/c/war/settings/cards?file=crises", &[("do", "check"), ("cards", &cards)])
    };
    check("adjust fuel -2; place 1 raider in 3").is(200).says("Lose 2 fuel").says("area 3");
    check("adjust fule -2").is(422).says("Row 2, column on_draw").says("fule");
}

#[test]
fn a_change_of_mind_replaces_the_cards_committed_to_a_check() {
    let table = Table::lobby(Database::sqlite(), GALACTICA, 3).start();
    table.default_until("add to the skill check");
    let (first, next) = (table.awaited(), (table.awaited() + 1) % 3);
    let page = table.players[first].turn();
    table.players[first]
        .send_slip(page.says("Add, face down"), "Add to the check", &[])
        .is(422)
        .says("No card was ticked");
    let hand: Vec<String> = serde_json::from_value(table.state(next)["cards"]["hand"]["skills"].clone()).unwrap();
    let player = &table.players[next];
    player.order(&format!("plan contribute {}, {}", hand[0], hand[1])).is(200);
    player.order(&format!("plan contribute {}", hand[1])).says("in place of the earlier one");
    player.order(&format!("plan contribute {} if added at most 2", hand[0])).is(200);
    assert_eq!(table.state(next)["plans"].as_array().unwrap().len(), 2);
    table.players[first].send_slip(&page, "Pass", &[]).says("adds 1 card to the check");
    assert_eq!(table.state(next)["plans"], serde_json::json!([]));
}
