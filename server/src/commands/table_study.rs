//! `galaxy simulate`, for a tabletop game.

use std::fmt::Write;

use anyhow::{Result, anyhow, ensure};
use galaxy_engine::{
    game::Game,
    kit::{
        fields::Form,
        lookup::{Vocabulary, hint},
    },
    tabletop::lab::{Ahead, Study, Tally},
};
use serde_json::{Value, json};

use super::simulate::{Options, joined, rates};

fn waits_in_a_round(tally: &Tally) -> f64 {
    100.0 * tally.waits as f64 / tally.rounds.max(1) as f64
}

fn as_json(tally: &Tally, seconds: f64) -> Value {
    json!({
        "games": tally.games,
        "finished": tally.finished,
        "orders": tally.orders.values().sum::<u64>(),
        "seconds": seconds,
        "waits": tally.waits,
        "rounds": tally.rounds as f64 / 100.0,
        "governments": rates(&tally.seats),
        "teams": rates(&tally.teams),
        "strategies": rates(&tally.strategies),
        "verbs": tally.orders,
        "faulty": tally.faulty,
        "faults": tally.faults,
    })
}

fn as_text(tally: &Tally, seconds: f64) -> Result<String> {
    let (orders, rounds) =
        (tally.orders.values().sum::<u64>(), tally.rounds as f64 / 100.0 / tally.finished.max(1) as f64);
    let mut text = format!("{} of {} games ended: {orders} orders in {seconds:.1} s.\n", tally.finished, tally.games);
    writeln!(
        text,
        "A game took {rounds:.1} rounds, and a round {:.1} waits on another person.",
        waits_in_a_round(tally)
    )?;
    writeln!(text, "\n{:<12}{:>7}{:>7}{:>8}  95% interval", "", "Seats", "Wins", "Rate")?;
    for (label, rate) in tally.teams.iter().chain(&tally.seats).chain(&tally.strategies) {
        let ([low, high], share) = (rate.interval().map(|share| 100.0 * share), 100.0 * rate.share());
        writeln!(text, "{label:<12}{:>7}{:>7}{share:>7.1}%  {low:.1} to {high:.1}%", rate.seats, rate.wins)?;
    }
    tally.faults.iter().try_for_each(|(seed, fault)| writeln!(text, "Seed {seed}: {fault}"))?;
    Ok(text)
}

/// Each of `editions` is its house rules. Also returns how many games had a fault.
pub(super) fn run(options: &Options, game: &Game, editions: &[Form]) -> Result<(String, u64)> {
    let bots = if options.bots.is_empty() { "quick".to_owned() } else { options.bots.join(",") };
    let lineup = bots.parse().map_err(|why| anyhow!("--bots: {why}"))?;
    let ahead = Ahead::read(options.ahead.as_deref().unwrap_or("none")).map_err(|why| anyhow!("--ahead: {why}"))?;
    let mut study = Study { settings: Form::new(), players: options.players, lineup, ahead };
    let (keys, mut tallies): (Vec<&str>, _) = (game.forms.options.iter().map(|field| field.key).collect(), Vec::new());
    for edition in editions {
        study.settings.clone_from(edition);
        for setting in &options.set {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            ensure!(keys.contains(&key), "--set: “{key}” is not a house rule.{}", hint(key, &keys));
            study.settings.insert(key.to_owned(), value.to_owned());
        }
        game.rules.study_table(&study, options.seed).map_err(|why| anyhow!(why))?;
        let play = |number: u64| game.rules.study_table(&study, options.seed.wrapping_add(number)).unwrap_or_default();
        tallies.push(options.tally(play, Tally::plus)?);
    }
    let output = match options.json {
        true => joined(tallies.iter().map(|(tally, seconds)| as_json(tally, *seconds)).collect()),
        false => tallies
            .iter()
            .map(|(tally, seconds)| as_text(tally, *seconds))
            .collect::<Result<Vec<_>>>()?
            .join("\nAgainst:\n"),
    };
    Ok((output, tallies.iter().map(|(tally, _)| tally.faulty).sum()))
}
