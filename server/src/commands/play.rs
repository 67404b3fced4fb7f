//! `galaxy play`

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result, ensure};
use galaxy_engine::kit::{lookup::hint, prose::count};
use galaxy_ii::scenario::Scenario;
use galaxy_site::json_input::Input;
use jiff::civil::Date;
use serde::Deserialize;

#[derive(Deserialize)]
struct Head {
    ruleset: Option<String>,
}

pub fn run(file: &Path, json: bool) -> Result<String> {
    let input = Input::read(file)?;
    let (scenario, mut output) = (input.only_value("scenario")?, String::new());
    let named = scenario.parse::<Head>().ok().and_then(|head| head.ruleset).unwrap_or_default();
    let catalog = galaxy_catalog::built_in();
    let known: Vec<&str> = catalog.games().iter().map(|game| game.id.as_str()).collect();
    ensure!(
        named.is_empty() || known.contains(&named.as_str()),
        "{}: ruleset: “{named}” is not a ruleset.{}",
        input.name(),
        hint(&named, &known)
    );
    if let Some(game) = catalog.find(&named).filter(|game| game.has_table()) {
        let played = game
            .rules
            .play_scenario(&scenario.parse()?)
            .map_err(anyhow::Error::msg)
            .with_context(|| input.name().to_owned())?;
        if json {
            return Ok(serde_json::to_string(&played)? + "\n");
        }
        let refusals = played.refusals.iter().map(|each| (each.step, each.line, each.rule.as_deref(), &each.message));
        let reports = played.reports.iter().map(|report| (report.week, report.standing.summary.clone()));
        write_story(&mut output, played.date, refusals, &played.wire, reports)?;
        return Ok(format!("{output}\n{}\n", played.summary.join("\n")));
    }
    let played = scenario.parse::<Scenario>()?.play().with_context(|| input.name().to_owned())?;
    if json {
        return Ok(serde_json::to_string(&played)? + "\n");
    }
    let refusals = played.refusals.iter().map(|each| (each.step, each.line, each.rule.as_deref(), &each.message));
    let reports = played.reports.iter().map(|report| (report.week, report.summary()));
    write_story(&mut output, played.date, refusals, &played.wire, reports)?;
    played.empires.iter().try_for_each(|position| write!(output, "\n{position}"))?;
    Ok(output)
}

/// `refusals` are step, line, rule and message.
fn write_story<'a>(
    output: &mut String,
    date: Date,
    refusals: impl ExactSizeIterator<Item = (usize, usize, Option<&'a str>, &'a String)>,
    wire: &[String],
    mut reports: impl Iterator<Item = (u32, String)>,
) -> std::fmt::Result {
    writeln!(output, "Played to {date}, with {}.", count(refusals.len(), "refused line"))?;
    for (step, line, rule, message) in refusals {
        let rule = rule.map(|rule| format!(" ({rule})")).unwrap_or_default();
        writeln!(output, "  Step {step}, line {line}{rule}: {message}")?;
    }
    if !wire.is_empty() {
        writeln!(output, "\nThe wire\n  {}", wire.join("\n  "))?;
    }
    reports.try_for_each(|(week, summary)| writeln!(output, "\nWeek {week}: {summary}"))
}
