//! `galaxy play`

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result};
use galaxy_engine::{
    galaxy_ii::scenario::{Played, Scenario},
    kit::prose::count,
};

use super::input::Input;

pub fn run(file: &Path, json: bool) -> Result<String> {
    let input = Input::read(file)?;
    let played = input.only_value("scenario")?.parse::<Scenario>()?.play().with_context(|| input.name().to_owned())?;
    if json {
        return Ok(serde_json::to_string(&played)? + "\n");
    }
    let mut output = String::new();
    write_story(&mut output, &played)?;
    Ok(output)
}

fn write_story(output: &mut String, played: &Played) -> std::fmt::Result {
    writeln!(output, "Played to {}, with {}.", played.date, count(played.refusals.len(), "refused line"))?;
    for refusal in &played.refusals {
        let rule = refusal.rule.map(|rule| format!(" ({rule})")).unwrap_or_default();
        writeln!(output, "  Step {}, line {}{rule}: {}", refusal.step, refusal.line, refusal.message)?;
    }
    if !played.wire.is_empty() {
        writeln!(output, "\nThe wire\n  {}", played.wire.join("\n  "))?;
    }
    for report in &played.reports {
        writeln!(output, "\nWeek {}: {}", report.week, report.summary())?;
    }
    played.empires.iter().try_for_each(|position| write!(output, "\n{position}"))
}
