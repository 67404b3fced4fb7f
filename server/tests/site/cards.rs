//! Card files, brought by a host and by a player.

use crate::harness::{Database, Table, on_both_databases};

on_both_databases!(a_file_is_previewed_mended_and_dealt);

const QUORUM: &str = "/c/war/settings/cards?file=quorum";

fn a_file_is_previewed_mended_and_dealt(database: Database) {
    let table = Table::lobby(database, "battlestar-galactica", 3);
    let host = table.host().clone();
    assert_eq!(host.get("/c/war/cards.csv?file=quorum&of=template").html, "\u{FEFF}id,name,count,text,on_use\r\n");
    let faulty = "Our cards\n\nTEXT;Name;ID;Count\n=1+1;Décret <i>;q1;many\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{}", faulty.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let refused = host.upload(QUORUM, &[("do", "use")], &utf16);
    assert_eq!(refused.is(422).says("Row 4, column count: “many” is not a whole number").typed_in("cards"), faulty);

    let mended = faulty.replace("many", "9");
    host.upload(QUORUM, &[("do", "use")], mended.as_bytes())
        .says("1 row, 9 cards. It is not in use yet")
        .says("Décret <i>");
    host.get(QUORUM).says("In use: the practice set");
    host.upload(QUORUM, &[("do", "check")], b"").is(422).says("Choose a file that has cards in it");
    table.players[1].post(QUORUM, &[("do", "use"), ("cards", &mended)]).is(403);
    table.load("quorum", &mended).says("Quorum The host’s cards: 1 row, 9 cards");
    table.players[1].get("/c/war/cards?file=quorum").says("Décret <i>").omits("Check and preview");
    table.server.register("outsider").get("/c/war/cards?file=quorum").is(403);

    // What is downloaded runs no formula, and comes back as it was.
    let copy = host.get("/c/war/cards.csv?file=quorum");
    assert!(copy.html.ends_with("q1,Décret <i>,9,'=1+1,\r\n"), "{}", copy.html);
    host.upload(QUORUM, &[("do", "check")], &copy.bytes).says("Row id name count text 2 q1 Décret <i> 9 =1+1");

    let table = table.start();
    table.load("quorum", &mended).is(403).says("its cards are fixed");
    table.default_until("move, act and end");
    let president = table.state(0)["table"]["president"].as_u64().unwrap();
    table.players[president as usize].turn().says("Quorum Décret <i> =1+1");
}

#[test]
fn files_that_do_not_fit_each_other_stop_the_start() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3);
    let practice = table.host().get("/c/war/cards.csv?file=characters&of=practice").html;
    table
        .load("characters", &practice.replace("Hangar Deck", "Gift Shop"))
        .says("until the files fit each other")
        .says("Gift Shop");
    table
        .host()
        .post("/c/war/settings", &[("do", "start"), ("practice_cards", "yes")])
        .is(422)
        .says("The game cannot start")
        .says("Gift Shop");
    table.host().post("/c/war/settings/cards?file=characters", &[("do", "remove")]).omits("Gift Shop");
    table.start().server.guest().get("/c/war/log").says("went back to the practice set for characters.csv");
}

#[test]
fn a_player_brings_a_deck_that_nobody_else_sees() {
    let table = Table::lobby(Database::sqlite(), "galaxy-garrison", 2).start();
    let bo = &table.players[1];
    bo.order("claim borg").is(200);
    table.default_until("bring a deck");
    bo.turn().says("Bring your own cards");
    let deck = |copies: u32| format!("id,name,count,deck,type\na,Zqx Filler,{copies},draw,event\n");
    let send = |action, side, copies| {
        bo.post("/c/war/turn/cards", &[("do", action), ("side", side), ("cards", &deck(copies))])
    };
    assert_eq!(send("use", "Borg", 3).is(422).says("GG-").typed_in("cards"), deck(3));
    let rival = table.state(0)["table"]["sides"].as_array().unwrap().iter().find(|side| side["holder"] == 0).unwrap()
        ["affiliation"]
        .clone();
    send("use", rival.as_str().unwrap(), 40).is(422);
    send("check", "Borg", 40).is(200).says("It is not in use yet");
    send("use", "Borg", 40).says("Saved");
    table.default_until("Turn 1");
    bo.turn().says("Zqx Filler");
    for path in
        ["/c/war/turn", "/c/war/wire", "/c/war/log", "/c/war/cards", "/c/war/cards.csv?file=deck", "/account/export"]
    {
        table.host().get(path).is(200).omits("Zqx");
    }
    table.programs[0].get("/view").omits("Zqx");
}

#[test]
fn practice_cards_fill_no_gap_unasked() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3);
    table.load("quorum", "id,name\nq1,Decree").says("Saved");
    table.host().post("/c/war/settings", &[("do", "start")]).is(422).says("but no characters.csv");
    table
        .host()
        .send_slip(&table.host().get("/c/war/settings"), "Start the game", &[("practice_cards", "yes")])
        .says("under way");
}

#[test]
fn a_record_with_the_groups_own_cards_is_for_its_members() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3);
    table.load("quorum", "id,name\nq1,Zqx Decree").says("Saved");
    let table = table.start();
    table.players.iter().for_each(|player| drop(player.order("vote draw")));
    assert!(table.players[1].get("/c/war/record.json").html.contains("Zqx Decree"));
    for outsider in [table.server.guest(), table.server.register("outsider")] {
        for path in ["/c/war/record", "/c/war/record.json"] {
            outsider.get(path).omits("Zqx").omits("here is the seed");
        }
    }
}

#[test]
fn a_card_file_in_an_older_encoding_is_read_and_named() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3);
    let text = "id,name,text\nq1,Указ президента,Возьмите две карты и сбросьте одну из них.";
    let page = table.host().upload(QUORUM, &[("do", "check")], &encoding_rs::WINDOWS_1251.encode(text).0);
    page.says("Указ президента").says("was read as windows-1251");
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    table.host().upload(QUORUM, &[("do", "check")], &unmarked).is(422).says("no byte-order mark");
}
