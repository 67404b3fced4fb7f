//! `galaxy battle`

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result};
use galaxy_ii::battle::{BattleFile, BattleResult, Outcome, Side};
use galaxy_site::json_input::Input;

const SIDES: [&str; 2] = ["the attacker", "the defender"];

pub fn run(file: &Path, json: bool) -> Result<String> {
    work(&Input::read(file)?, json)
}

/// Every battle is read before any is printed, so a fault leaves no partial output.
pub fn work(input: &Input, json: bool) -> Result<String> {
    let mut output = String::new();
    for (record, number) in input.records()?.iter().zip(1..) {
        let outcome = record.parse::<BattleFile>()?.work().with_context(|| record.place())?;
        if json {
            writeln!(output, "{}", serde_json::to_string(&BattleResult::from(&outcome))?)?;
        } else {
            write_table(&mut output, number, &outcome)?;
        }
    }
    Ok(output)
}

fn write_table(output: &mut String, number: usize, outcome: &Outcome) -> std::fmt::Result {
    let gap = if number == 1 { "" } else { "\n" };
    writeln!(output, "{gap}Battle {number} ({}): won by {}", outcome.kind, SIDES[outcome.winner.index()])?;
    let values = outcome.columns.iter().flat_map(|column| column.working()).flat_map(|line| line.values);
    let width = values.map(|value| value.chars().count()).fold("Attacker".len(), usize::max);
    for column in &outcome.columns {
        let heading = format!("Column {}: {}", column.number, column.verdict(SIDES));
        writeln!(output, "\n{heading:<40} {:>width$}  {:>width$}  Rule", "Attacker", "Defender")?;
        for line in column.working() {
            let [attacker, defender] = &line.values;
            writeln!(output, "  {:<38} {attacker:>width$}  {defender:>width$}  {}", line.label, line.rule)?;
        }
    }
    let [attacker, defender] = Side::BOTH.map(|side| outcome.survivors[side.index()].summary());
    writeln!(output, "\nAttacker: {attacker}\nDefender: {defender}")
}
