//! `galaxy battle` and `galaxy play`, with files as people save them.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

const BATTLE: &str = r#"{"kind": "army",
 "attacker": {"columns": [{"units": 15, "upgrade": "B1"}, {"units": 8, "upgrade": "B4"}, {"units": 7}]},
 "defender": {"columns": [{"units": 25, "upgrade": "B1"}, {"units": 10, "upgrade": "B3"}]}}
"#;

const SCENARIO: &str = r#"{"ruleset": "galaxy-ii", "start": "2008-12-13",
 "empires": [{"name": "Red", "homeworld": "Hôgdig", "army": "Red Army", "fleet": "Red Fleet"},
             {"name": "Blue", "homeworld": "Thain", "army": "Blue Army", "fleet": "Blue Fleet"}],
 "steps": [{"empire": "Red", "orders": "explore as Traxon\ncolonize Traxon\nfly", "dice": [6, 6, 3, 3]}, {"days": 7}]}
"#;

/// The exit code, the output and the errors.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_galaxy"));
    let mut process =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    process.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = process.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn play(input: impl AsRef<[u8]>) -> Value {
    let (code, output, errors) = run(&["play", "--json", "-"], input);
    assert_eq!(code, 0, "{errors}");
    serde_json::from_str(&output).unwrap()
}

#[test]
fn battles_come_alone_by_the_line_or_in_a_list() {
    let (_, one, _) = run(&["battle", "--json", "-"], BATTLE);
    assert_eq!(
        serde_json::from_str::<Value>(&one).unwrap()["defender"],
        json!({"units": 16, "experience": "veteran", "upgrades_lost": ["B3"]})
    );
    let line = BATTLE.replace('\n', "");
    for two in [format!("{line}\r\n\r\n{line}"), format!("[{BATTLE},{BATTLE}]")] {
        assert_eq!(run(&["battle", "--json", "-"], two).1, one.repeat(2));
    }
    let (_, table, _) = run(&["battle", "-"], BATTLE);
    assert!(table.lines().any(|line| line.split_whitespace().eq(["Strength", "25", "25", "G2-8.3"])), "{table}");
}

#[test]
fn the_encoding_of_a_file_does_not_matter() {
    let clean = play(SCENARIO);
    assert_eq!(clean["empires"][0]["planets"][0]["name"], "Hôgdig");
    assert_eq!(
        (&clean["refusals"][0]["line"], &clean["refusals"][0]["rule"], &clean["winner"]),
        (&json!(3), &Value::Null, &Value::Null)
    );
    let marked = format!("\u{FEFF}{}", SCENARIO.replace('\n', "\r\n"));
    assert_eq!(play(&marked), clean);
    assert_eq!(play(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    assert_eq!(play(SCENARIO.chars().map(|letter| letter as u8).collect::<Vec<_>>()), clean);
    assert_eq!(
        play(SCENARIO.replace(": 7", ": 7.0").replace("[6, 6", "[\"6\", 6").replace("2008-12-13", "2008/12/13")),
        clean
    );
    assert_eq!(play(SCENARIO.replace('ô', "o\u{302}")), clean);
}

#[test]
fn a_position_that_comes_out_can_go_back_in() {
    let empires = play(SCENARIO)["empires"].clone();
    assert_eq!(play(json!({"start": "2008-12-20", "week": 1, "empires": empires}).to_string())["empires"], empires);
}

#[test]
fn unreadable_input_names_the_place_and_the_cause() {
    for (command, input, complaint) in [
        ("battle", String::new(), "is empty"),
        ("battle", BATTLE[..60].to_owned(), "line 2, column 43: not valid JSON"),
        ("battle", BATTLE.replace("B4", "B12"), "attacker.columns[1].upgrade: “B12” is not a technology"),
        ("battle", BATTLE.replace("25", "-25"), "line 3"),
        (
            "battle",
            format!("{BATTLE}{}", BATTLE.replace(": 7", ": 0")),
            "line 4: attacker.columns: Column 3 has 0 units",
        ),
        ("battle", BATTLE.replace("B3", "D3"), "take class B upgrades"),
        ("battle", "[".repeat(100_000), "not valid JSON"),
        ("play", SCENARIO.replace("\"dice\": [6", "\"dice\": [7"), "step 1: A die shows 1 to 6"),
        ("play", SCENARIO.replace("\"empire\": \"Red", "\"empire\": \"Rde"), "Did you mean “Red”?"),
        ("play", SCENARIO.replace("\"days\": 7", "\"days\": 4000000000"), "at most 20000 steps and 3660 days"),
        (
            "play",
            SCENARIO.replace("\"steps\"", "\"options\": {\"flnak\": \"carry\"}, \"steps\""),
            "Did you mean “flank”?",
        ),
        ("play", SCENARIO.replace("2008-12-13", "12/01/2008"), "Write it year first"),
        ("play", SCENARIO.replace("\"Blue\"", "\"red\""), "already called Red"),
    ] {
        let (code, output, errors) = run(&[command, "--json", "-"], &input);
        assert_eq!((code, output.as_str()), (2, ""), "{complaint}");
        assert!(errors.contains(complaint), "{errors}");
    }
}

#[test]
fn play_runs_a_tabletop_scenario() {
    let scenario = r#"{"ruleset": "galactic-orders", "players": ["Ann", "Bo"],
        "steps": [{"player": "Ann", "orders": "pass"}, {"until": "Final scoring"}, {"defaults": 2}]}"#;
    crate::harness::run(&["play", "-"], scenario).exits(0, "with 1 refused line").exits(0, "The final scores are");
    crate::harness::run(&["play", "-"], &scenario.replace("ic-orders", "ic-order")).exits(2, "galactic-orders");
    crate::harness::run(&["play", "-"], &scenario.replace("\"player\": \"Ann\"", "\"player\": \"Cy\""))
        .exits(2, "step 1: no player is called “Cy”");
}
