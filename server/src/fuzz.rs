//! Mangles real inputs and feeds them to everything that reads a user's file or text: none may panic or hang.
//!
//! `GALAXY_FUZZ_SECONDS=600 cargo test -p galaxy --lib fuzz` runs each for that long, from fresh seeds.

use std::{
    fs,
    io::{Cursor, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use galaxy_engine::{
    game::{Directive, Leniency},
    kit::{
        chance::Chance,
        dice::{Dice, commitment},
        seat::Seat,
        sheet::Layout,
    },
    record::{FORMAT, Record, Step},
};
use galaxy_ii::scenario::Scenario;
use galaxy_site::{
    backup,
    import::{Blog, plan},
    json_input::Input,
    markup::{article, html},
    rulebooks,
};
use galaxy_store::tokens;
use galaxy_web::api::playing::Orders;
use serde_json::Value;

use crate::commands::battle;

const QUICK_CASES: u64 = 400;
/// No input of a few kilobytes has a reason to take this long.
const HANG: Duration = Duration::from_secs(60);
const SCENARIOS: &str = include_str!("../../engine/games/galaxy-ii/tests/data/scenarios.json");
const SPLINTERS: &str = "0|-1|1e309|0.5|255|256|65536|1000000|4294967295|4294967296|9223372036854775807|null|[]|{}|\"\"|\"|\\|,|:|/|#|\n|\r|\0|é|戦|\u{202E}|\u{FEFF}|\
                         <|>|</|<![CDATA[|]]>|&amp;|&#x0;|<!--|<table><tr><td>|<ul><li>|<a href=|[[|]]|{{|}}|**|```|9999-12-31|0000-00-00| to | with | formation | then invade ";

/// Whole words are swapped most often, since that gets past the syntax to the meaning.
fn mangle(chance: &mut Chance, samples: &[Vec<u8>]) -> Vec<u8> {
    let splinters: Vec<&str> = SPLINTERS.split('|').collect();
    let mut bytes = chance.pick(samples.iter()).unwrap().clone();
    for _ in 0..=chance.index(3) {
        let word = |text: &[u8], at: usize| {
            let start =
                text[..at].iter().rposition(|byte| !byte.is_ascii_alphanumeric()).map_or(0, |before| before + 1);
            start..at + text[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
        };
        let other = chance.pick(samples.iter()).unwrap();
        let (at, there) = (chance.index(bytes.len()), chance.index(other.len()));
        let span = at..(at + chance.index(40)).min(bytes.len());
        let (gone, new) = match chance.index(9) {
            0..3 => (word(&bytes, at), other[word(other, there)].to_vec()),
            3 | 4 => (word(&bytes, at), chance.pick(splinters.iter()).unwrap().as_bytes().to_vec()),
            5 => (span, Vec::new()),
            6 => (at..at, bytes[span].repeat(1 << chance.index(9))),
            7 => (at..at, other[there..].iter().copied().take(chance.index(200)).collect()),
            _ => (at..(at + 1).min(bytes.len()), vec![chance.index(256) as u8]),
        };
        bytes.splice(gone, new);
    }
    bytes
}

/// `read` returns whether the input was accepted. Some must be and some not, or the run has proved little.
fn fuzz(name: &'static str, samples: Vec<Vec<u8>>, read: fn(&[u8]) -> bool) {
    let seconds =
        std::env::var("GALAXY_FUZZ_SECONDS").ok().and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
    let first_seed = if seconds.is_some() { u64::from_le_bytes(tokens::random_bytes()) } else { 0 };
    let ((inputs, to_read), (verdicts, read_back)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    thread::spawn(move || {
        to_read.iter().try_for_each(|input| verdicts.send(catch_unwind(AssertUnwindSafe(|| read(&input)))))
    });
    let (began, mut cases, mut accepted) = (Instant::now(), 0, 0);
    while seconds.map_or(cases < QUICK_CASES, |seconds| began.elapsed() < seconds) {
        let input = mangle(&mut Chance::new(first_seed.wrapping_add(cases)), &samples);
        inputs.send(input.clone()).unwrap();
        match read_back.recv_timeout(HANG) {
            Ok(Ok(is_accepted)) => accepted += u64::from(is_accepted),
            failure => {
                let kept = std::env::temp_dir().join(format!("galaxy-fuzz-{name}"));
                fs::write(&kept, input).unwrap();
                panic!(
                    "{name} {} on the input in {}",
                    if failure.is_ok() { "panicked" } else { "hung" },
                    kept.display()
                );
            }
        }
        cases += 1;
    }
    println!("{name}: {cases} inputs, {accepted} accepted");
    assert!(accepted > 0 && accepted < cases, "{name}: {accepted} of {cases} accepted");
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn files(folder: &str) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir(format!("{}/tests/data/{folder}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths.into_iter().map(|path| fs::read(path).unwrap()).collect()
}

fn scenarios() -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_str(SCENARIOS).unwrap();
    cases.into_iter().map(|mut case| case["scenario"].take()).collect()
}

fn play(json: &str) -> Option<usize> {
    let scenario: Scenario = Input::of_text("fuzz", json).only_value("scenario").ok()?.parse().ok()?;
    Some(scenario.play().ok()?.refusals.len())
}

#[test]
fn orders() {
    // Each sample is a scenario's number, and then its steps' orders.
    let sample = |(number, scenario): (usize, &Value)| {
        let steps = scenario["steps"].as_array().unwrap().iter().filter_map(|step| step["orders"].as_str());
        format!("{number:03}{}", steps.collect::<Vec<_>>().join("\u{1}")).into_bytes()
    };
    fuzz("orders", scenarios().iter().enumerate().map(sample).collect(), |bytes| {
        static ALL: std::sync::LazyLock<Vec<Value>> = std::sync::LazyLock::new(scenarios);
        let (number, orders) = bytes.split_at(bytes.len().min(3));
        let mut scenario = ALL[text(number).parse::<usize>().unwrap_or(0) % ALL.len()].clone();
        let steps = scenario["steps"].as_array_mut().unwrap().iter_mut().filter_map(|step| step.get_mut("orders"));
        steps.zip(text(orders).split('\u{1}')).for_each(|(step, orders)| *step = orders.into());
        play(&scenario.to_string()) == Some(0)
    });
}

#[test]
fn scenario_files() {
    fuzz("scenarios", scenarios().iter().map(|scenario| scenario.to_string().into_bytes()).collect(), |bytes| {
        play(&text(bytes)).is_some()
    });
}

/// Each sample is a game's number, and then its moves.
#[test]
fn tabletop_orders() {
    static DEMOS: std::sync::LazyLock<Vec<Value>> = std::sync::LazyLock::new(|| {
        let read = |id: &str| {
            fs::read_to_string(format!("{}/tests/fixtures/table-moves/{id}.toml", env!("CARGO_MANIFEST_DIR")))
        };
        tabletops().into_iter().map(|kind| toml::from_str(&read(&kind.id).unwrap()).unwrap()).collect()
    });
    let sample = |(number, demo): (usize, &Value)| {
        let moves = demo["moves"].as_array().unwrap().iter().take(60).map(|each| each[1].as_str().unwrap());
        format!("{number}{}", moves.collect::<Vec<_>>().join("\u{1}")).into_bytes()
    };
    fuzz("tabletop-orders", DEMOS.iter().enumerate().map(sample).collect(), |bytes| {
        let (number, orders) = bytes.split_at(bytes.len().min(1));
        let number = text(number).parse::<usize>().unwrap_or(0) % DEMOS.len();
        let (demo, players, orders) = (&DEMOS[number], ["Ines", "Marek", "Odile", "Tomas"], text(orders));
        let step = |(each, order): (&Value, &str)| serde_json::json!({"player": players[each[0].as_u64().unwrap() as usize], "orders": order});
        let steps: Vec<Value> = demo["moves"].as_array().unwrap().iter().zip(orders.split('\u{1}')).map(step).collect();
        let scenario =
            serde_json::json!({"seed": demo["seed"], "options": demo["options"], "players": players, "steps": steps});
        tabletops()[number]
            .rules
            .play_scenario(&serde_json::from_value(scenario).unwrap())
            .is_ok_and(|played| played.refusals.is_empty())
    });
}

/// A file that is accepted must also be playable.
#[test]
fn card_files() {
    fn layouts() -> impl Iterator<Item = (String, &'static Layout)> + Clone {
        tabletops()
            .into_iter()
            .flat_map(|kind| kind.supports.cards.hosts.iter().map(move |layout| (kind.id.clone(), layout)))
    }
    let sample = |(number, (_, layout)): (usize, (_, &Layout))| format!("{number:02}{}", layout.practice).into_bytes();
    fuzz("cards", layouts().enumerate().map(sample).collect(), |bytes| {
        let (number, file) = bytes.split_at(bytes.len().min(2));
        let (id, layout) = layouts().cycle().nth(text(number).parse().unwrap_or(0)).unwrap();
        let scenario = serde_json::json!({"players": ["A", "B", "C"], "cards": {layout.name: text(file)}, "steps": [{"defaults": 25}]});
        galaxy_catalog::built_in()
            .find(&id)
            .unwrap()
            .rules
            .play_scenario(&serde_json::from_value(scenario).unwrap())
            .is_ok()
    });
}

#[test]
fn battle_files() {
    let battle = |line| serde_json::from_str::<Value>(line).unwrap()["battle"].to_string().into_bytes();
    fuzz(
        "battles",
        include_str!("../../engine/games/galaxy-ii/tests/data/battles.jsonl").lines().map(battle).collect(),
        |bytes| battle::work(&Input::of_text("fuzz", &text(bytes)), false).is_ok(),
    );
}

#[test]
fn records() {
    let (seed, mut game) = ([3; 32], galaxy_ii::game().rules.new_state());
    let mut dice = Dice::seeded(seed);
    let entry =
        |name: &str| ["name", "homeworld", "army", "fleet"].map(|key| (key.to_owned(), format!("{name} {key}"))).into();
    let start = Directive::Start {
        date: jiff::civil::date(2027, 1, 7),
        paused: false,
        options: Default::default(),
        entries: vec![entry("Red"), entry("Blue")],
    };
    let mut entries = vec![game.direct(&start, &mut dice, 0).unwrap()];
    entries.extend(game.commit(Seat(0), "explore\nresign", Leniency::AsFarAsLegal, &mut dice, 0).unwrap().entries);
    let steps = entries.into_iter().zip(1..).map(|(entry, step)| Step {
        step,
        day: "2027-01-07".to_owned(),
        at: 0,
        revision: galaxy_ii::game().revision,
        seat: entry.seat,
        input: entry.input,
        events: serde_json::from_str(&entry.events).unwrap(),
    });
    let record = Record {
        format: FORMAT,
        ruleset: galaxy_ii::game().id.to_owned(),
        title: "War".to_owned(),
        commitment: commitment(&seed),
        seed: hex::encode(seed),
        has_scripted_opening: false,
    };
    let mut file = serde_json::to_value(&record).unwrap();
    file["steps"] = serde_json::to_value(steps.collect::<Vec<_>>()).unwrap();
    let older = file.to_string().replace(&format!("\"revision\":{}", galaxy_ii::game().revision), "\"revision\":1");
    fuzz("records", vec![file.to_string().into_bytes(), older.into_bytes()], |bytes| {
        let text = text(bytes);
        let record = Input::of_text("fuzz", &text).only_value("record").and_then(|record| record.parse::<Record>());
        record.and_then(|record| crate::commands::verify::verify(&record, text.as_bytes(), &[])).is_ok()
    });
}

#[test]
fn api_bodies() {
    fuzz("bodies", vec![br#"{"orders": "grow Axis\nend", "revision": 3, "confirm": true}"#.to_vec()], |bytes| {
        galaxy_web::api::parse::<Orders>(bytes).is_ok()
    });
}

#[test]
fn blog_exports() {
    let mut samples = files("blogs");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("Takeout/Blogger/Blogs/GNN/feed.atom", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&samples[1]).unwrap();
    samples.push(zip.finish().unwrap().into_inner());
    fuzz("blogs", samples, |bytes| {
        Blog::read(Cursor::new(bytes))
            .and_then(|blog| plan::plan(blog, &Default::default(), "/c/war", 0, &Default::default()))
            .is_ok()
    });
}

#[test]
fn pasted_html_and_markdown() {
    fuzz("pastes", files("pastes"), |bytes| {
        let markdown = html::convert_pasted(&text(bytes)).map(|pasted| pasted.markdown).unwrap_or_default();
        galaxy_site::markup::markdown::check_depth(&markdown).is_ok()
            && !article::render(&markdown, &Default::default()).is_empty()
    });
}

#[test]
fn edition_files() {
    let mut edition = rulebooks::book::own_book(galaxy_catalog::built_in().first());
    edition.text =
        "# Rules\n\n## G2-1.1 Start {#G2-1.1}\n\n{{exploration}}\n\nGrowth costs {{growth_food}}.".to_owned();
    edition.settings.insert("flank".to_owned(), "adjacent".to_owned());
    fuzz("editions", vec![rulebooks::file::write(&edition, None).unwrap().into_bytes()], |bytes| {
        rulebooks::file::read(&text(bytes), &galaxy_catalog::built_in()).is_ok()
    });
}

#[test]
fn backups() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = backup::file::Writer::new(file.reopen().unwrap());
    writer.write(&backup::file::Head::new(1, "2027-01-01T00:00:00Z".to_owned())).unwrap();
    writer.write(&serde_json::json!({"table": "users", "columns": ["id", "name"]})).unwrap();
    writer.write(&serde_json::json!([1, "red"])).unwrap();
    writer.finish().unwrap();
    let packed = fs::read(file.path()).unwrap();
    let plain = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap().into_bytes();
    fuzz("backups", vec![packed, plain], |bytes| {
        backup::file::Reader::of(Cursor::new(bytes.to_vec())).and_then(backup::verify).is_ok()
    });
}

fn tabletops() -> Vec<std::sync::Arc<galaxy_engine::game::Game>> {
    galaxy_catalog::built_in().games().iter().filter(|game| game.has_table()).cloned().collect()
}
