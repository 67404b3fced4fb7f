//! A group's own game as one file, and its records as a spreadsheet.

use crate::{
    harness::{Database, Refereed, Server, THURSDAY},
    pictures::small_png,
    secrets::unzipped,
};

#[test]
fn a_game_moves_to_another_site_with_its_pictures_and_without_its_secrets() {
    let game = Refereed::playing(Database::sqlite(), "map-campaign", 2);
    game.host.upload("/c/war/referee/map", &[("do", "upload")], &small_png()).says("The game is changed");
    let editor = game.host.get("/c/war/referee/rulebook");
    let (body, version) = (editor.typed_in("body"), editor.value_of("version"));
    let fields = [("do", "save"), ("body", &body), ("version", &version), ("alt", "The old king")];
    game.host.upload("/c/war/referee/rulebook", &fields, &small_png()).says("The rulebook is saved");
    game.change("house.gold", "7719", "Ash");
    game.finish_turn();
    let file = game.host.get("/c/war/referee/export").is(200).bytes.clone();
    let contents = unzipped(&file);
    assert!(contents.contains("Thornwick") && !contents.contains("7719") && !contents.contains("Fell Riders"));

    let old_map = game.host.get("/c/war/referee/map").between("<image href=\"", "\"");
    game.server.guest().get(&old_map).is(200);
    game.host.post("/c/war/referee/map", &[("do", "remove")]).is(200);
    game.server.guest().get(&old_map).is(404);

    let other = Server::start(Database::sqlite(), THURSDAY, &[]);
    let (host, reader) = (other.owner(), other.guest());
    host.new_game("Again");
    let load = |file: &[u8]| host.upload("/c/again/referee/file", &[("do", "upload")], file);
    load(&file[..file.len() / 2]).is(422).says("damaged or cut short");
    load(&file).says("ready to be made your own").says("March ‹army› to ‹destination›");
    let map = host.get("/c/again/referee/map").says("Thornwick").between("<image href=\"", "\"");
    let portrait = reader.get("/c/again/rules").says("The old king has died").between("<img src=\"", "\"");
    for picture in [map, portrait] {
        assert!(picture.starts_with("/c/again/images/"), "{picture}");
        reader.get(&picture).is(200);
    }
    let design = |host: &crate::harness::Browser, slug: &str| {
        let page = host.get(&format!("/c/{slug}/referee/design")).text();
        page.split_once("The things in your game").unwrap().1.split_once("The standings").unwrap().0.to_owned()
    };
    assert_eq!(design(&host, "again"), design(&game.host, "war"));
}

#[test]
fn a_faulty_file_is_refused_with_its_place_and_changes_nothing() {
    let game = Refereed::lobby(Database::sqlite(), "league", 0);
    let file = game.host.get("/c/war/referee/export").html;
    let load = |text: String| game.host.upload("/c/war/referee/file", &[("do", "upload")], text.as_bytes());
    load(file.replace("count(offices)", "count(ofices)")).is(422).says("Offices held").says("ofices");
    load(file.replace("format = 2", "format = 2 2")).is(422).says("Line 2");
    load("\n".to_owned()).is(422).says("That file is empty");
    load(String::new()).is(422);
    assert_eq!(game.host.get("/c/war/referee/export").html, file);
    load(format!("\u{feff}{}", file.replace('\n', "\r\n"))).is(200);
    assert_eq!(game.host.get("/c/war/referee/export").html, file);
}

#[test]
fn records_go_out_to_a_spreadsheet_and_come_back() {
    let game = Refereed::lobby(Database::sqlite(), "league", 0);
    let (grid, sheet) = ("/c/war/referee/records?kind=office", "/c/war/referee/records.csv?kind=office");
    let import = |bytes: &[u8]| game.host.upload(grid, &[("tool", "paste"), ("kind", "office"), ("rows", "")], bytes);
    import("Name;Income\r\n=Évêque;-4\r\n".as_bytes()).is(200);
    let file = game.host.get(sheet).html;
    assert!(file.contains("'=Évêque"), "{file}");
    import(file.as_bytes()).is(200);
    assert_eq!(game.host.get(sheet).html, file);

    for rows in ["```csv\nName,Income\nHarbour Master,3\n```", "Name,Income\nHarbour Master,3\n'=Évêque,-4\nTotal,-1"]
    {
        import(rows.as_bytes()).is(200);
        assert_eq!(game.host.get(sheet).html, file);
    }

    let rows = "Name,Income\nClerk,1\nBailiff,plenty";
    let refused = import(rows.as_bytes());
    assert_eq!(refused.is(422).says("Row 3").says("“plenty”").typed_in("paste-rows"), rows);
    assert_eq!(game.host.get(sheet).html, file);
}
