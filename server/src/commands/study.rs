//! `galaxy simulate`, for a group's own game.

use std::fmt::Write;

use anyhow::{Result, anyhow, ensure};
use galaxy_engine::kit::name::caseless;
use galaxy_homebrew::{
    file::GameFile,
    workshop::{Lineup, Study, Tally},
};
use serde_json::{Value, json};

use super::simulate::{Options, joined, rates};

fn as_json(tally: &Tally, seconds: f64, game: &GameFile) -> Value {
    json!({
        "games": tally.games,
        "finished": tally.finished(),
        "orders": tally.orders.values().sum::<u64>(),
        "seconds": seconds,
        "turns": {"tenth": tally.length(10), "median": tally.length(50), "ninetieth": tally.length(90), "longest": tally.length(100)},
        "governments": rates(tally.seats.iter().map(|((_, side), rate)| (side, rate))),
        "teams": rates(&tally.teams),
        "strategies": rates(&tally.strategies),
        "verbs": tally.orders,
        "unused": tally.unused(&game.design),
        "faulty": tally.faulty,
        "faults": tally.problems.iter().map(|(seed, problem)| (seed.to_string(), problem.to_string())).collect::<Value>(),
        "digest": format!("{:016x}", tally.digest),
    })
}

fn as_text(tallies: &[Tally], seconds: f64, game: &GameFile) -> Result<String> {
    let (rows, mut text) = (Tally::compared(tallies, &game.design), String::new());
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let heading = (tallies.len() > 1).then(|| (String::new(), vec!["This edition".to_owned(), "Against".to_owned()]));
    for (label, cells) in heading.into_iter().chain(rows) {
        writeln!(text, "{label:<width$}{}", cells.iter().map(|cell| format!("{cell:>20}")).collect::<String>())?;
    }
    writeln!(text, "\nThe brackets hold the 95% interval. It took {seconds:.1} s.")?;
    for (tally, edition) in tallies.iter().zip(["", "Against: "]) {
        tally.problems.values().try_for_each(|problem| writeln!(text, "{edition}{problem}"))?;
    }
    Ok(text)
}

/// Also returns how many games had a fault.
pub(super) fn run(options: &Options, editions: &[GameFile]) -> Result<(String, u64)> {
    let bots = if options.bots.is_empty() { "quick".to_owned() } else { options.bots.join(",") };
    let lineup: Lineup = bots.parse().map_err(|why| anyhow!("--bots: {why}"))?;
    let mut tallies = Vec::new();
    for game in editions {
        let (usual, seats) = (Study::of(game), game.design.seats());
        let players = options.players.unwrap_or(usual.players.max(lineup.seats()));
        ensure!(
            seats.contains(&players),
            "that makes {players} players; the game takes {} to {}",
            seats.start(),
            seats.end()
        );
        ensure!(lineup.seats() <= players, "--bots names {} seats, and there are {players} players", lineup.seats());
        let study =
            Study { players, lineup: lineup.clone(), most_turns: options.turns, is_audited: options.audit, ..usual };
        let play = |number: u64| study.play(options.seed.wrapping_add(number), None).unwrap_or_default();
        let (tally, seconds) = options.tally(play, Tally::plus)?;
        let unknown = lineup.teams().find(|team| tally.teams.keys().all(|each| caseless(each) != caseless(team)));
        ensure!(
            unknown.is_none() || tally.faulty > 0,
            "--bots: no side was in the team “{}”",
            unknown.unwrap_or_default()
        );
        tallies.push((tally, seconds));
    }
    let faulty = tallies.iter().map(|(tally, _)| tally.faulty).sum();
    if options.json {
        let figures = tallies.iter().zip(editions).map(|((tally, seconds), game)| as_json(tally, *seconds, game));
        return Ok((joined(figures.collect()), faulty));
    }
    let (tallies, seconds): (Vec<Tally>, Vec<f64>) = tallies.into_iter().unzip();
    Ok((as_text(&tallies, seconds.iter().sum(), &editions[0])?, faulty))
}
