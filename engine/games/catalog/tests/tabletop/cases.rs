//! Runs `tests/tabletop/cases/<ruleset>/*.toml`. A case is a scenario, whose steps also say what must follow.
//!
//! `GALAXY_CASES=word` runs only the cases whose file or name has that word, and prints how each one went.

use std::{collections::BTreeSet, fs, path::PathBuf};

use galaxy_engine::{
    kit::prose::cut_at_rule_ids,
    tabletop::scenario::{Played, Scenario},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// Scenario keys for every case. Its steps come before a case's own, unless that is `alone`.
    #[serde(default)]
    base: Map<String, Value>,
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    rules: Vec<String>,
    #[serde(default)]
    alone: bool,
    /// Words of the fault that keeps the game from starting.
    fails: Option<String>,
    #[serde(flatten)]
    scenario: Map<String, Value>,
}

/// What must hold once a step is over.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Expected {
    /// The rule that each refused line cites, in order; "" for none. No other line may be refused.
    refused: Vec<String>,
    /// By JSON pointer into the result of `galaxy play --json`. A list's or an object's length is at `/#`; "null" is
    /// null.
    expect: Map<String, Value>,
    /// Words that the step puts on the wire, and words that it must not.
    says: Vec<String>,
    hides: Vec<String>,
}

const EXPECTATIONS: [&str; 4] = ["refused", "expect", "says", "hides"];

fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
}

fn play(ruleset: &str, scenario: &Map<String, Value>, steps: &[Value]) -> Result<Played, String> {
    let mut scenario = scenario.clone();
    let mut steps = steps.to_vec();
    steps
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|step| step.retain(|key, _| !EXPECTATIONS.contains(&key.as_str())));
    scenario.insert("steps".to_owned(), steps.into());
    let scenario: Scenario = serde_json::from_value(scenario.into()).map_err(|error| error.to_string())?;
    crate::game(ruleset).rules.play_scenario(&scenario)
}

fn at(result: &Value, pointer: &str) -> Option<Value> {
    match pointer.strip_suffix("/#") {
        Some(list) => result
            .pointer(list)
            .and_then(|list| list.as_array().map(Vec::len).or(list.as_object().map(Map::len)))
            .map(Value::from),
        None => result.pointer(pointer).map(|value| if value.is_null() { json!("null") } else { value.clone() }),
    }
}

fn run(ruleset: &str, base: &Map<String, Value>, case: &Case, is_shown: bool) -> Result<(), String> {
    let mut scenario = if case.alone { Map::new() } else { base.clone() };
    let steps_of = |map: &Map<String, Value>| map.get("steps").and_then(Value::as_array).cloned().unwrap_or_default();
    let (shared, own) = (steps_of(&scenario), steps_of(&case.scenario));
    scenario.extend(case.scenario.clone());
    let steps = [shared.clone(), own].concat();
    // A case's first steps are also played alone, and must be refereed as the whole is.
    if let Some(options) = scenario.entry("options").or_insert(json!({})).as_object_mut() {
        options.entry("referee").or_insert(json!("manual"));
    }
    if let Some(words) = &case.fails {
        return match play(ruleset, &scenario, &steps) {
            Err(fault) if fault.contains(words) => Ok(()),
            other => Err(format!("it should fail with “{words}”, and gave {:?}", other.map(|played| played.summary))),
        };
    }
    let whole = play(ruleset, &scenario, &steps)?;
    if is_shown {
        println!("--- {}\n{}\n{:#?}\n{}", case.name, whole.wire.join("\n"), whole.refusals, whole.summary.join("\n"));
    }
    let mut checks = 0;
    for (step, number) in steps.iter().zip(1..) {
        let expected: Expected = serde_json::from_value(step.clone()).map_err(|error| error.to_string())?;
        let fail = |fault: String| Err(format!("step {number} (the base has {}): {fault}", shared.len()));
        let refusals: Vec<_> = whole.refusals.iter().filter(|refusal| refusal.step == number).collect();
        if refusals.iter().map(|refusal| refusal.rule.as_deref().unwrap_or("")).ne(&expected.refused) {
            return fail(format!("expected the refusals {:?}, and got {refusals:?}", expected.refused));
        }
        let count = expected.expect.len() + expected.says.len() + expected.hides.len();
        checks += if number > shared.len() { count + refusals.len() } else { 0 };
        if count == 0 {
            continue;
        }
        let played = play(ruleset, &scenario, &steps[..number])?;
        let earlier = if number == 1 { 0 } else { play(ruleset, &scenario, &steps[..number - 1])?.wire.len() };
        let (news, result) =
            (played.wire[earlier..].join("\n"), serde_json::to_value(&played).map_err(|error| error.to_string())?);
        if let Some((pointer, value)) =
            expected.expect.iter().find(|(pointer, value)| at(&result, pointer).as_ref() != Some(value))
        {
            return fail(format!(
                "{pointer} should be {value}, and is {}",
                at(&result, pointer).map_or("missing".to_owned(), |value| value.to_string())
            ));
        }
        if let Some(words) = expected
            .says
            .iter()
            .find(|words| !news.contains(*words))
            .or(expected.hides.iter().find(|words| news.contains(*words)))
        {
            return fail(format!("“{words}” is wrongly said or unsaid in: {news}"));
        }
    }
    if checks == 0 { Err("it checks nothing".to_owned()) } else { Ok(()) }
}

/// Every case holds; every rule of the book, and each worked example, has one.
fn check(ruleset: &str, prefix: &str, rules: usize, examples: usize) {
    let only = std::env::var("GALAXY_CASES").ok();
    let (mut faults, mut covered) = (Vec::new(), BTreeSet::new());
    for path in fs::read_dir(root().join("tests/tabletop/cases").join(ruleset))
        .expect("the cases")
        .map(|entry| entry.expect("a file").path())
    {
        let name = path.file_name().expect("a name").to_string_lossy().into_owned();
        let file: File = toml::from_str(&fs::read_to_string(&path).expect("a text"))
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        for case in file
            .case
            .iter()
            .filter(|case| only.as_ref().is_none_or(|word| name.contains(word) || case.name.contains(word)))
        {
            covered.extend(case.rules.clone());
            faults.extend(
                run(ruleset, &file.base, case, only.is_some())
                    .err()
                    .map(|fault| format!("{name}, “{}”: {fault}", case.name)),
            );
        }
    }
    assert!(faults.is_empty(), "{} cases fail:\n{}", faults.len(), faults.join("\n"));
    if only.is_some() {
        return;
    }
    let book = crate::game(ruleset).rulebook.to_string();
    let anchors = book
        .split("{#")
        .skip(1)
        .filter_map(|rest| cut_at_rule_ids(rest.split(['}', ' ']).next()?)[0].1.map(str::to_owned));
    let wanted: BTreeSet<String> = anchors.chain((1..=examples).map(|number| format!("{prefix}-E{number}"))).collect();
    assert_eq!(wanted.len() - examples, rules, "the rules in the book");
    assert_eq!(
        wanted.symmetric_difference(&covered).collect::<Vec<_>>(),
        Vec::<&String>::new(),
        "rules with no case, or cases of no rule"
    );
}

#[test]
fn battlestar_galactica() {
    check("battlestar-galactica", "BSG", 69, 12);
}

#[test]
fn galaxy_garrison() {
    check("galaxy-garrison", "GG", 60, 12);
}

#[test]
fn galactic_orders() {
    check("galactic-orders", "GO", 63, 12);
}
