//! `galaxy play`

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result};
use galaxy_engine::{
    galaxy_ii::scenario::{Played, Position, Scenario},
    kit::prose::{count, list},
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
    played.empires.iter().try_for_each(|position| write_position(output, position))
}

fn write_position(output: &mut String, position: &Position) -> std::fmt::Result {
    if position.out {
        return writeln!(output, "\n{}: out of the game", position.name);
    }
    writeln!(output, "\n{} ({})\n  Resources: {}", position.name, position.government, position.resources)?;
    writeln!(output, "  Technologies: {}", list(position.technologies.iter().map(|each| each.code()), "and"))?;
    for planet in &position.planets {
        let notes =
            planet.unique.iter().map(ToString::to_string).chain(planet.blockaded.then(|| "blockaded".to_owned()));
        let notes: String = notes.map(|note| format!(", {note}")).collect();
        let improvements = list(&planet.improvements, "and");
        writeln!(
            output,
            "  Planet {} ({}{notes}): population {}, with {improvements}",
            planet.name, planet.kind, planet.population
        )?;
    }
    for survey in &position.uncolonized {
        writeln!(output, "  Uncolonized {} ({})", survey.name, survey.description())?;
    }
    let armies = position.armies.iter().map(|force| ("Army", force));
    for (kind, force) in armies.chain(position.fleets.iter().map(|force| ("Fleet", force))) {
        let fitted = list([force.class].iter().chain(&force.upgrades).map(|each| each.code()), "and");
        let place = match (&force.in_transit_to, &force.location) {
            (Some(target), _) => format!("bound for {target}"),
            (None, location) => format!("at {}", location.as_deref().unwrap_or_default()),
        };
        writeln!(
            output,
            "  {kind} {}: {}, {}, {fitted}, {place}",
            force.name,
            count(force.units, "unit"),
            force.experience
        )?;
    }
    Ok(())
}
