//! Card files as people really save them.

use galaxy_engine::kit::{
    dice::Dice,
    sheet::{Layout, MAX_ROWS},
};

fn layouts() -> impl Iterator<Item = &'static Layout> {
    galaxy_catalog::built_in()
        .games()
        .to_vec()
        .into_iter()
        .map(|game| game.supports.cards)
        .flat_map(|kind| kind.hosts.iter().chain(kind.own))
}

fn rewritten(text: &str, delimiter: u8, change: impl Fn(usize, Vec<String>) -> Vec<String>) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    for (row, record) in csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records().enumerate()
    {
        writer.write_record(change(row, record.expect("a record").iter().map(str::to_owned).collect())).expect("a row");
    }
    String::from_utf8(writer.into_inner().expect("bytes")).expect("text")
}

#[test]
fn every_way_of_saving_gives_the_clean_cards() {
    for layout in layouts() {
        let cells =
            |text: &str| layout.read(text).map(|sheet| sheet.rows.into_iter().map(|row| row.cells).collect::<Vec<_>>());
        let (clean, same) = (layout.practice, |_, cells| cells);
        let shouted = |row, cells: Vec<String>| {
            cells
                .into_iter()
                .map(|cell| if row == 0 { format!(" {} ", cell.to_uppercase().replace('_', " ")) } else { cell })
                .collect()
        };
        let decimals = |_, cells: Vec<String>| {
            cells
                .into_iter()
                .map(|cell| cell.parse::<i32>().map_or(cell, |number| format!("{number}.0").replace('-', "−")))
                .collect()
        };
        let variants = [
            rewritten(clean, b';', same),
            rewritten(clean, b'\t', same),
            rewritten(clean, b',', shouted),
            rewritten(clean, b';', decimals),
            rewritten(clean, b',', |_, cells| cells.into_iter().rev().collect()),
            rewritten(clean, b',', |_, cells| [vec![String::new()], cells, vec![String::new()]].concat()),
            format!("\u{FEFF}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            format!("My cards, id and all\n\n{}", clean.replace('\n', "\n\n,,,\n")),
            format!("sep=;\n{}", rewritten(clean, b';', same)),
        ];
        assert!(cells(clean).is_ok_and(|rows| rows.len() > 3), "{}", layout.name);
        variants
            .iter()
            .enumerate()
            .for_each(|(at, variant)| assert_eq!(cells(variant), cells(clean), "{}, variant {at}", layout.name));
    }
}

fn faults(file: &str, text: &str) -> Vec<String> {
    let layout = crate::game("battlestar-galactica")
        .supports
        .cards
        .hosts
        .iter()
        .find(|layout| layout.name == file)
        .expect("the file");
    layout.read(text).expect_err("faults").iter().map(ToString::to_string).collect()
}

#[test]
fn faults_are_placed_by_row_and_column() {
    let text = "Skills\n\nid;name;skill;value;text\na;One;polittics;1;\"two\nlines\"\n\nb;Two;tactics;1,5\nA;;tactics;\
                1.000\nc;Three;tactics;2;x;y";
    assert_eq!(
        faults("skills", text),
        [
            "Row 4, column skill: “polittics” is not known here. Did you mean “politics”?",
            "Row 6, column value: “1,5” is not a whole number from 0 to 20.",
            "Row 7, column name: This cell cannot be empty.",
            "Row 7, column value: “1.000” is not a whole number from 0 to 20.",
            "Row 7, column id: An earlier row already has “A”.",
            "Row 8: “y” stands beyond the last column. Put quotes around a cell that holds the separator.",
        ]
    );
    assert_eq!(
        faults("crises", "id,name,dificulty\na,b,3"),
        ["Row 1: There is no column “dificulty”. Did you mean “difficulty”?"]
    );
    assert_eq!(
        faults("crises", "id,name,difficulty\na,b,3"),
        ["Row 2, column colours: A check with a difficulty needs its colours."]
    );
    assert_eq!(faults("skills", "id,name,skill\na,b,tactics"), ["Row 1: The column “value” is missing."]);
    assert_eq!(
        faults("quorum", "a,b,c"),
        ["No row names the columns. quorum.csv has id, name, count, text and on_use."]
    );
    let long: String = (0..=MAX_ROWS).map(|row| format!("q{row},Card\n")).collect();
    assert_eq!(faults("quorum", &format!("id,name\n{long}")), ["A file can have at most 1000 rows."]);
}

fn quorum(text: &str) -> Vec<String> {
    let layout = layouts().find(|layout| layout.name == "quorum").expect("the file");
    layout
        .read(text)
        .expect("cards")
        .rows
        .iter()
        .map(|row| format!("{}: {}", row.text("name"), row.text("text")))
        .collect()
}

#[test]
fn quotation_marks_between_tabs_are_kept() {
    assert_eq!(
        quorum("id\tname\ttext\na\t\"Hush\" Order\t\"Stops\" a guard.\nb\tPlain\tText"),
        ["\"Hush\" Order: \"Stops\" a guard.", "Plain: Text"]
    );
    assert_eq!(
        quorum("id\tname\ttext\na\t\"\"\"Hush\"\" Order\"\tAs a spreadsheet saves it"),
        ["\"Hush\" Order: As a spreadsheet saves it"]
    );
}

#[test]
fn an_unclosed_quotation_mark_swallows_no_rows() {
    assert!(
        faults("quorum", "id,name,text\na,One,\"Open\nb,Two,Lost\nc,Three,Lost")[0]
            .starts_with("On line 2, a quotation mark")
    );
}

#[test]
fn a_column_with_a_similar_name_is_no_duplicate() {
    assert_eq!(quorum("id,name,names,text,texts\na,One,Uno,Yes,Sí"), ["One: Yes"]);
}

#[test]
fn a_card_holds_a_long_text() {
    let text = "word ".repeat(399) + "ends.";
    assert_eq!(quorum(&format!("id,name,text\na,One,{text}")), [format!("One: {text}")]);
}

#[test]
fn shuffles_are_pinned_and_even() {
    let dice = Dice::seeded([7; 32]);
    let shuffled = |stream: &str, index, length: u8| {
        let mut items: Vec<u8> = (0..length).collect();
        dice.shuffle(stream, index, &mut items);
        items
    };
    // Worked with OpenSSL's ChaCha20, from the description in `Dice::shuffle`.
    assert_eq!(shuffled("deck", 0, 10), [9, 7, 2, 6, 8, 0, 5, 3, 4, 1]);
    let mut seen = std::collections::BTreeMap::<Vec<u8>, u32>::new();
    (0..6000).for_each(|index| *seen.entry(shuffled("deck", index, 3)).or_default() += 1);
    assert!(seen.len() == 6 && seen.values().all(|times| (880..1120).contains(times)), "{seen:?}");
}
