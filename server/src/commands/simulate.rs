//! `galaxy simulate`

use std::{collections::BTreeMap, fmt::Write, path::PathBuf, process::ExitCode, time::Instant};

use anyhow::{Result, anyhow, ensure};
use galaxy_engine::kit::{fields::Form, lookup::Vocabulary};
use galaxy_ii::{
    bots::Character,
    data::{
        Options as Settings, Technology,
        limits::{MAX_EMPIRES, MIN_EMPIRES},
    },
    lab::{Rate, Study, Tally},
};
use galaxy_site::{json_input::Input, rulebooks::file};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Options {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// An edition, as its page downloads it [default: the standard rules]
    #[arg(long, value_name = "FILE")]
    edition: Option<PathBuf>,
    /// Each seat's bot: expander, warlord, trader, random, or any of the first three
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "any,any,any,any,any,any", value_parser = seat)]
    bots: Vec<Option<Character>>,
    /// Give a game up after so many days
    #[arg(long, value_name = "N", default_value_t = 365, value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// Check the game's invariants after every order
    #[arg(long)]
    audit: bool,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON, not text
    #[arg(long)]
    json: bool,
}

fn seat(typed: &str) -> Result<Option<Character>, String> {
    if typed.trim().eq_ignore_ascii_case("any") {
        Ok(None)
    } else {
        Character::read(typed).map(Some).map_err(|refusal| refusal.message)
    }
}

fn settings_in(path: &std::path::Path) -> Result<Form> {
    let input = Input::read(path)?;
    let name = input.name().to_owned();
    let edition = file::read(&input.into_text(), &galaxy_catalog::built_in())
        .map_err(|faults| anyhow!("{name}: {}", faults.join(" ")))?;
    ensure!(edition.game.is_refereed(), "{name}: is a text-only rulebook, which bots cannot play");
    ensure!(
        edition.game.id == galaxy_ii::ID,
        "{name}: is a rulebook for {}, and bots play only Galaxy II",
        edition.game.title
    );
    Settings::changes_in(&edition.settings).map_err(|faults| {
        anyhow!("{name}: {}", faults.into_iter().map(|fault| fault.message).collect::<Vec<_>>().join(" "))
    })
}

fn as_json(tally: &Tally, seconds: f64) -> Value {
    let rates = |rates: &BTreeMap<String, Rate>| -> Value {
        let rate = |rate: &Rate| json!({"wins": rate.wins, "seats": rate.seats, "rate": rate.share(), "interval": rate.interval()});
        rates.iter().map(|(label, each)| (label.to_lowercase().replace(' ', "-"), rate(each))).collect()
    };
    json!({
        "games": tally.games,
        "finished": tally.finished(),
        "orders": tally.orders,
        "seconds": seconds,
        "days": {"tenth": tally.length(10), "median": tally.length(50), "ninetieth": tally.length(90), "longest": tally.length(100)},
        "governments": rates(&tally.governments),
        "strategies": rates(&tally.characters),
        "technologies": tally.technologies.iter().map(|(code, [known, fitted])| (code, json!({"known": known, "fitted": fitted}))).collect::<Value>(),
        "faulty": tally.faulty,
        "faults": tally.faults,
    })
}

fn as_text(tally: &Tally, seconds: f64) -> Result<String, std::fmt::Error> {
    let mut text = format!(
        "{} of {} games ended in a victory: {} orders in {seconds:.1} s.\n",
        tally.finished(),
        tally.games,
        tally.orders
    );
    if let [Some(early), Some(median), Some(late)] = [10, 50, 90].map(|percent| tally.length(percent)) {
        writeln!(text, "Half were won by day {median}, and eight in ten between days {early} and {late}.")?;
    }
    for (title, rates) in [("Government", &tally.governments), ("Strategy", &tally.characters)] {
        writeln!(text, "\n{title:<20}{:>7}{:>7}{:>8}  95% interval", "Seats", "Wins", "Rate")?;
        for (label, rate) in rates {
            let [low, high] = rate.interval().map(|share| 100.0 * share);
            writeln!(
                text,
                "{label:<20}{:>7}{:>7}{:>7.1}%  {low:.1} to {high:.1}%",
                rate.seats,
                rate.wins,
                100.0 * rate.share()
            )?;
        }
    }
    writeln!(text, "\n{:<26}{:>8}{:>8}", "Technology", "Known", "Fitted")?;
    for (technology, uses) in Technology::all().filter_map(|each| Some((each, tally.technologies.get(&each.code())?))) {
        let [known, fitted] = uses.map(|empires| 100 * empires / tally.seats().max(1));
        writeln!(text, "{:<4}{:<22}{known:>7}%{fitted:>7}%", technology.code(), technology.name())?;
    }
    if tally.faulty > 0 {
        writeln!(text, "\n{} games had a fault. The first:", tally.faulty)?;
    }
    tally.faults.iter().try_for_each(|(game, fault)| writeln!(text, "  game {game}: {fault}"))?;
    Ok(text)
}

/// Exits with 1 if a game had a fault.
pub fn run(Options { games, seed, edition, bots, days, audit, threads, json }: Options) -> Result<(String, ExitCode)> {
    ensure!(
        (MIN_EMPIRES..=MAX_EMPIRES).contains(&bots.len()),
        "--bots names {} seats; a game has {MIN_EMPIRES} to {MAX_EMPIRES}",
        bots.len()
    );
    let study = Study {
        settings: edition.as_deref().map(settings_in).transpose()?.unwrap_or_default(),
        seed,
        seats: bots,
        most_days: days,
        is_audited: audit,
    };
    let bar = ProgressBar::new(games.into())
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build()?;
    let began = Instant::now();
    // One at a time, since games differ so much in length.
    let tally = pool.install(|| {
        (0..games)
            .into_par_iter()
            .with_max_len(1)
            .map(|number| study.play(number.into()))
            .inspect(|_| bar.inc(1))
            .reduce(Tally::default, Tally::plus)
    });
    bar.finish_and_clear();
    let seconds = began.elapsed().as_secs_f64();
    let output = if json { format!("{}\n", as_json(&tally, seconds)) } else { as_text(&tally, seconds)? };
    Ok((output, if tally.faulty == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
