//! Rule tests are data: scenarios in the order language, and battles, each named after its rule.

use std::{collections::BTreeSet, fs, path::Path};

use galaxy_ii::{
    battle::{BattleFile, BattleResult},
    scenario::Scenario,
};
use serde_json::{Value, json};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path)
}

/// Every `[[case]]` or `[[battle]]` of the files in `tests/rules`.
fn cases(kind: &str) -> Vec<Value> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules")).expect("the rule tests");
    let file = |name: String| toml::from_str::<Value>(&read(&format!("tests/rules/{name}"))).expect(&name);
    let files = folder.flatten().map(|entry| file(entry.file_name().to_string_lossy().into_owned()));
    files.flat_map(|file| file[kind].as_array().cloned().unwrap_or_default()).collect()
}

fn play(scenario: Value) -> Result<Value, String> {
    let scenario: Scenario = serde_json::from_value(scenario).map_err(|error| error.to_string())?;
    Ok(json!(scenario.play().map_err(|error| error.to_string())?))
}

fn fight(battle: Value) -> Result<Value, String> {
    let battle: BattleFile = serde_json::from_value(battle).map_err(|error| error.to_string())?;
    Ok(json!(BattleResult::from(&battle.work().map_err(|error| error.to_string())?)))
}

/// Follows a dotted path. A list's item is picked by its name, week or column; `#` is its length.
fn lookup(value: &Value, path: &str) -> Value {
    path.split('.').fold(value.clone(), |value, key| match &value {
        Value::Array(items) if key == "#" => json!(items.len()),
        Value::Array(items) => {
            let is_it = |item: &&Value| {
                item["name"] == key
                    || ["week", "column"].iter().any(|id| item[id].as_u64().is_some_and(|n| key.parse() == Ok(n)))
            };
            items.iter().find(is_it).cloned().unwrap_or_default()
        }
        _ => value[key].clone(),
    })
}

/// Lists of words match in any order. TOML has no null, so -1 stands for one in a list.
fn same(got: &Value, want: &Value) -> bool {
    match (got.as_array(), want.as_array()) {
        (Some(got), Some(want)) if want.iter().all(Value::is_string) => {
            let sorted = |words: &[Value]| {
                let mut words: Vec<String> = words.iter().map(Value::to_string).collect();
                words.sort();
                words
            };
            sorted(got) == sorted(want)
        }
        (Some(got), Some(want)) => {
            got.len() == want.len()
                && got.iter().zip(want).all(|(got, want)| got == want || (got.is_null() && *want == -1))
        }
        _ => got == want,
    }
}

fn compare(got: &Value, case: &Value) -> Result<(), String> {
    let listed = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let (refused, expected) = (listed(&got["refusals"]), listed(&case["refusals"]));
    let agrees = |(found, want): (&Value, &Value)| {
        let rule = found["rule"].as_str().unwrap_or("");
        found["step"] == want[0]
            && found["line"] == want[1]
            && want[2].as_str().is_some_and(|rules| rules.split('|').any(|id| id == rule))
    };
    if refused.len() != expected.len() || !refused.iter().zip(&expected).all(agrees) {
        return Err(format!("refusals {}, expected {}", json!(refused), json!(expected)));
    }
    let values = case["values"].as_object().cloned().unwrap_or_default();
    let absent = listed(&case["absent"]).into_iter().filter_map(|path| Some((path.as_str()?.to_owned(), Value::Null)));
    let wanted: Vec<(String, Value)> = values.into_iter().chain(absent).collect();
    if wanted.is_empty() && expected.is_empty() {
        return Err("the case asserts nothing".to_owned());
    }
    match wanted.iter().find(|(path, want)| !same(&lookup(got, path), want)) {
        Some((path, want)) => Err(format!("{path} is {}, expected {want}", lookup(got, path))),
        None => Ok(()),
    }
}

fn assert_all_hold(cases: &[Value], run: impl Fn(&Value) -> Result<Value, String>) {
    let fault = |case: &Value| {
        let fault = run(case).and_then(|got| compare(&got, case)).err()?;
        Some(format!("{} {}: {fault}", case["rule"].as_str().unwrap_or(""), case["name"]))
    };
    let faults: Vec<String> = cases.iter().filter_map(fault).collect();
    assert!(!cases.is_empty());
    assert!(faults.is_empty(), "{} of {} cases fail:\n{}", faults.len(), cases.len(), faults.join("\n"));
}

#[test]
fn each_rule_holds_in_a_game() {
    assert_all_hold(&cases("case"), |case| {
        let empires = [("Red", "Axis"), ("Blue", "Thain"), ("Green", "Drak")].map(|(name, homeworld)| {
            let mut empire = case[name.to_lowercase()].as_object().cloned().unwrap_or_default();
            let start = [
                ("name", name.to_owned()),
                ("homeworld", homeworld.to_owned()),
                ("army", format!("{name} Army")),
                ("fleet", format!("{name} Fleet")),
            ];
            for (key, value) in start {
                empire.entry(key).or_insert(json!(value));
            }
            empire
        });
        let start = case["start"].as_str().unwrap_or("2008-12-13");
        play(
            json!({"start": start, "options": case["options"], "empires": empires, "steps": case["steps"].as_array().cloned().unwrap_or_default()}),
        )
    });
}

#[test]
fn each_rule_holds_in_a_battle() {
    assert_all_hold(&cases("battle"), |case| {
        fight(
            json!({"kind": case["kind"], "options": case["options"], "attacker": case["attacker"], "defender": case["defender"]}),
        )
    });
}

#[test]
fn every_rule_in_the_rulebook_has_a_case() {
    let rulebook = galaxy_ii::game().rulebook;
    let ids: BTreeSet<String> = rulebook
        .split("{#G2-")
        .skip(1)
        .filter_map(|rest| Some(format!("G2-{}", rest.split([' ', '}']).next()?)))
        .collect();
    let tested: BTreeSet<String> = cases("case")
        .iter()
        .chain(&cases("battle"))
        .filter_map(|case| Some(case["rule"].as_str()?.to_owned()))
        .collect();
    assert_eq!(ids.len(), 81);
    assert_eq!(ids, tested);
}

#[test]
fn the_reference_scenarios_hold() {
    let cases: Vec<Value> = serde_json::from_str(&read("tests/data/scenarios.json")).unwrap();
    assert_all_hold(&cases, |case| play(case["scenario"].clone()));
}

#[test]
fn battles_agree_with_an_independent_implementation() {
    let cases: Vec<Value> =
        read("tests/data/battles.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 150);
    for (case, number) in cases.iter().zip(1..) {
        assert_eq!(fight(case["battle"].clone()).as_ref(), Ok(&case["result"]), "battle {number}");
    }
}
