//! Making a game: its parts, formulas, rows, maps and file.

use galaxy_homebrew::{
    file::{GameFile, TEMPLATES},
    forms::{Control, Input, Part, Tool, What},
    referee::Act,
};

use crate::table::{Table, holds, lacks, refused, template};

#[test]
fn formulas_give_their_values() {
    let mut table = Table::of(template("map-campaign"));
    table.paste("region", "Name,Owner,Grain\nAshford,House 1,5\nSelby,House 1,0").unwrap();
    for (formula, value) in [
        ("2 + 3 * 4 - (1 + 1)", 12),
        ("7 / 2", 3),
        ("-7 / 2", -4),
        ("7 / 0", 0),
        ("sum(Regions.Grain)", 7),
        ("sum(regions.grain where terrain = plains and grain > 0)", 5),
        ("count(all regions where owner = nobody)", 13),
        ("count(all regions where owner = House 2 or name = Selby)", 2),
        ("count(regions where count(armies) >= 1)", 1),
        ("sum(armies.region.grain) + lands", 5),
        ("if(gold >= 6 and not for a player = no, max(1, 2), min(1, 2))", 2),
        ("1000000000000 * 1000000000000", 1_000_000_000_000_i64),
    ] {
        table.change("house.renown", "set", formula, "House 1").unwrap();
        assert_eq!(table.cell("House 1", "renown").unwrap(), value.to_string(), "{formula}");
    }
    for (formula, why) in [
        ("glod + 1", "Houses have no field “glod”. Did you mean “Gold”?"),
        ("sum(regions.terrain)", "where a number is needed"),
        ("count(regions where terrain = Desert)", "one of Plains, Hills"),
        ("count(castles)", "“castles” is not a kind of record"),
        ("count(houses)", "write “all houses”"),
        ("1.5", "Numbers are whole"),
        ("(1", "“)” is needed"),
        ("1 2", "“2” was not expected"),
        (&format!("{}1{}", "(".repeat(50), ")".repeat(50)), "nest at most"),
        (&"1+".repeat(200), "at most 300 characters"),
    ] {
        refused(table.change("house.renown", "set", formula, ""), why);
    }
}

#[test]
fn a_design_that_would_not_hold_is_refused_with_its_cause() {
    let mut table = Table::playing("map-campaign", 2);
    refused(table.edit("field.house.lands", &[("name", "Lands"), ("formula", "lands + 1")]), "worked out from itself");
    refused(table.edit("field.house.", &[("name", "gold"), ("holds", "number")]), "Choose another name");
    refused(table.edit("field.house.renown", &[("name", "Renown"), ("seen_by", "owner")]), "The standings show");
    refused(table.edit("field.region.", &[("name", "Guard"), ("holds", "link:army")]), "more secret than it is");
    refused(table.edit("field.region.terrain", &[("name", "Terrain"), ("choices", "Plains, Hills")]), "may be in use");
    refused(table.edit("order..", &[("name", "ready")]), "has a meaning of its own");
    refused(table.edit("blank.march.", &[("name", "Pace"), ("holds", "number")]), "needs a word before it");
    refused(
        table.edit("table..", &[("name", "Loot"), ("dice", "2d6"), ("rows", "2–6: Gold\n8 - 12 Gems")]),
        "can give 7",
    );
    refused(table.act(Act::Remove(Part::parse("field.house.grain").unwrap())), "Something still needs");
    refused(table.act(Act::Remove(Part::parse("kind..house").unwrap())), "they stay");
    refused(table.act(Act::Load(Box::default())), "has started");
}

#[test]
fn a_field_is_added_and_renamed_in_mid_game() {
    let mut table = Table::playing("map-campaign", 2);
    table
        .edit("field.house.", &[("name", "Spy ring"), ("holds", "number"), ("seen_by", "owner"), ("default", "2")])
        .unwrap();
    table.edit("field.region.grain", &[("name", "Barley"), ("default", "1")]).unwrap();
    holds(&table.heard(None), "The referee adds the field “Spy ring” of “Houses”.");
    table.ok(Tool::Close, &[]);
    table.ok(Tool::Publish, &[]);
    holds(&table.words(0), "Ash: lands 1, renown 0, grain 6, gold 7, spy ring 2\n  Birch: lands 1, renown 0\n");
    table.check_replay();
}

/// Each part's form, sent as it is shown, changes nothing.
#[test]
fn every_form_holds_all_of_its_part() {
    fn values(inputs: Vec<Input>) -> Vec<(String, String)> {
        let own = |input: Input| match input.control {
            Control::Ticks(ticks) => values(ticks),
            _ => vec![(input.key, input.value)],
        };
        inputs.into_iter().flat_map(own).collect()
    }
    for (id, ..) in TEMPLATES {
        let mut table = Table::of(template(id));
        let design = table.state.design().clone();
        let entries = [What::Kind, What::Phase, What::Order, What::Table, What::Routine, What::Standings]
            .map(|it| design.outline(it));
        for entry in entries.iter().flatten().flat_map(|entry| entry.children.iter().chain([entry])) {
            let form = values(entry.part.inputs(&design).unwrap()).into_iter().collect();
            table.act(Act::Edit(Part::parse(&entry.part.address()).unwrap(), form)).unwrap();
            assert_eq!(*table.state.design(), design, "{id}: {}", entry.title);
        }
    }
}

#[test]
fn rows_are_read_as_spreadsheets_save_them_or_refused_with_their_place() {
    let read = |rows: &str| {
        let mut table = Table::of(template("map-campaign"));
        table.paste("army", rows).map(|()| table.desk().world)
    };
    let clean = read("Name,Owner,Region,Strength\nNew Host,House 1,Selby,5\n").unwrap();
    for rows in [
        "\u{FEFF}My armies\r\n\r\nname;STRENGTH;owner;region\r\n\"New Host\";5,0;house 1; Selby \r\n;;;\r\n",
        "Army\tOwner\tRegion\tStrength\t\rNew  Host\tHouse 1\tSelby\t5.0\t",
    ] {
        assert_eq!(read(rows).unwrap(), clean);
    }
    for (rows, why) in [
        ("Name,Strength\nA,1\nB,lots", "Row 3, column Strength: “lots” is not a whole number"),
        ("Name,Strength\nA,1.500", "Row 2, column Strength"),
        ("Name,Region\nA,Selbey", "Row 2, column Region: Nothing is called “Selbey”. Did you mean “Selby”?"),
        ("Name,Strenght\nA,1", "there is no field “Strenght”. Did you mean “Strength”?"),
        ("Name\nA\na", "Row 3, column Name: An earlier row has that name."),
        ("Name,Strength\nA,1,2", "“2” stands under no heading"),
        ("Name,Strength\n\"A,1\nB,2", "On line 2, a quotation mark"),
        ("Strength\n1", "“Name” is missing"),
        ("A,1", "No row names the columns"),
        (&(0..20_001).fold("Name".to_owned(), |rows, at| format!("{rows}\nA{at}")), "at most 20000 records"),
    ] {
        refused(read(rows).map(drop), why);
    }
}

#[test]
fn the_grid_writes_only_what_was_changed_on_its_page() {
    let mut table = Table::playing("map-campaign", 2);
    let id = table.view(0).side().unwrap();
    let base = format!(r#"{{"{id}": {{"name": "Ash", "gold": "6", "grain": "4"}}}}"#);
    let [name, gold, grain] = ["name", "gold", "grain"].map(|column| format!("cell-{id}-{column}"));
    let mut send = |cells: [&str; 3]| {
        table.tool(
            Tool::Grid,
            &[("kind", "house"), ("base", &base), (&name, cells[0]), (&gold, cells[1]), (&grain, cells[2])],
        )
    };
    send(["Ash", "9", "4"]).unwrap();
    send(["Ash", "6", "1"]).unwrap();
    refused(send(["Ash", "7", "4"]), "has become “9”");
    refused(send(["Oak", "6", "4"]), "has a player, so it keeps its name");
    assert_eq!([table.cell("Ash", "gold"), table.cell("Ash", "grain")].map(Option::unwrap), ["9", "1"]);
}

#[test]
fn maps_are_generated_and_borders_are_suggested() {
    let mut table = Table::of(GameFile::default());
    table.ok(Tool::Generate, &[("shape", "hexes"), ("columns", "3"), ("down", "3")]);
    assert_eq!(table.cell("B2", "borders").unwrap(), "A2; B1; B3; C1; C2; C3");
    let generated = table.desk().world;
    table.ok(Tool::Borders, &[]);
    assert_eq!(table.desk().world, generated);
    refused(table.tool(Tool::Generate, &[("columns", "3"), ("down", "3")]), "has regions already");
    refused(table.tool(Tool::Generate, &[("columns", "50"), ("down", "41")]), "at most 2000 regions");
    table.ok(Tool::Generate, &[("columns", "50"), ("down", "40"), ("replace", "yes")]);
    let board = table.desk().board().unwrap();
    assert!(
        board.regions.len() == 2000 && board.regions.iter().all(|region| (2..=9).contains(&region.area.borders.len()))
    );

    let mut table = Table::of(GameFile::default());
    for (name, point) in [("West", "100,100"), ("Middle", "300,110"), ("East", "500,100")] {
        table.ok(Tool::Region, &[("name", name), ("outline", point)]);
    }
    assert_eq!(
        [table.cell("Middle", "borders"), table.cell("East", "borders")].map(Option::unwrap),
        ["East; West", "Middle"]
    );
    table.paste("region", "Name,Borders\nEast,West").unwrap();
    assert_eq!(
        [table.cell("Middle", "borders"), table.cell("West", "borders")].map(Option::unwrap),
        ["West", "East; Middle"]
    );
}

#[test]
fn the_file_gives_the_same_game_and_holds_no_secret() {
    let mut table = Table::of(template("map-campaign"));
    table.paste("house", "Name,Gold,Renown\nHouse 1,771,5").unwrap();
    table.paste("army", "Name\nZqx").unwrap();
    let mut table = table.start(2, false);
    table.change("region.owner", "set", "Ash", "").unwrap();
    table.ok(Tool::Publish, &[]);
    let file = table.state.file(table.access);
    let text = toml::to_string(&file).unwrap();
    ["771\"", "Zqx", "Fell Riders", "Birch"].iter().for_each(|secret| lacks(&text, secret));
    let copy = Table::of(toml::from_str(&text).unwrap());
    assert_eq!(copy.state.file(copy.access), file);
    assert_eq!([copy.cell("House 1", "renown"), copy.cell("House 1", "lands")].map(Option::unwrap), ["5", "1"]);

    let mut table = Table::of(template("hidden-roles")).start(5, false);
    table.ok(Tool::Draw, &[("label", "Roles"), ("kind", "role"), ("cards", "1"), ("side", "players")]);
    let file = table.state.file(table.access);
    assert!(file.records["role"].len() == 5 && file.records["role"].iter().all(|card| !card.contains_key("owner")));
}

#[test]
fn a_roll_table_is_read_as_people_write_it() {
    let mut table = Table::of(template("league"));
    let rows = "-1 to 1: Flood\n2 - 3. 4 wolves\n4) Toll - 2 gold\n5–6 Calm\n7+ Gold";
    table.edit("table..", &[("name", "Roads"), ("dice", "2d6-3"), ("rows", rows)]).unwrap();
    let read = [(-1, 1, "Flood"), (2, 3, "4 wolves"), (4, 4, "Toll - 2 gold"), (5, 6, "Calm"), (7, 9, "Gold")];
    assert_eq!(table.state.design().tables[1].rows, read.map(|(low, high, text)| (low, high, text.to_owned())));
    refused(table.change("faction.influence", "set", "treasury x 2", ""), "To multiply, write *.");
}
