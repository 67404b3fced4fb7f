//! `galaxy simulate`

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use galaxy_engine::game::Game;
use galaxy_engine::kit::{
    fields::Form,
    lookup::{Vocabulary, hint},
    rates::Rate,
};
use galaxy_homebrew::{file::GameFile, shipped};
use galaxy_ii::{
    bots::{Character, Skill},
    data::{
        Listed, Options as Settings,
        limits::{MAX_EMPIRES, MIN_EMPIRES},
    },
    lab::{Study, Tally},
};
use galaxy_site::rulebooks::{file, game_file::WholeGame};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{game_file, study, table_study};

#[derive(clap::Args)]
pub struct Options {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(super) seed: u64,
    /// Any game that comes with Galaxy, such as battlestar-galactica or marches [default: galaxy-ii]
    #[arg(long, value_name = "ID", conflicts_with = "edition")]
    ruleset: Option<String>,
    /// An edition, as its page downloads it; or a game of your own, as a file, zip or folder
    #[arg(long, value_name = "FILE")]
    edition: Option<PathBuf>,
    /// A second edition of the same game, to play on the same seeds
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Each seat's bot. In Galaxy II: expander, warlord, trader, random, or any of the first three [default: six of
    /// any]. In other games: searching, quick or random, the last for all other seats, or TEAM=BOT [default: quick]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub(super) bots: Vec<String>,
    /// In a game other than Galaxy II [default: its usual number]
    #[arg(long, value_name = "N")]
    pub(super) players: Option<usize>,
    /// A house rule of a tabletop game. It can be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<String>,
    /// The advance orders that a table's bots use: none, standing or all [default: none]
    #[arg(long, value_name = "WHICH")]
    pub(super) ahead: Option<String>,
    /// Give a game of your own up after so many turns
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) turns: u32,
    /// Give a game of Galaxy II up after so many days
    #[arg(long, value_name = "N", default_value_t = 365, value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// Check Galaxy II's invariants after every order; replay each game that has a script
    #[arg(long)]
    pub(super) audit: bool,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON, not text
    #[arg(long)]
    pub(super) json: bool,
}

/// A study's bots are hard unless it says otherwise, so that it measures the rules and not their mistakes.
fn seat(typed: &str) -> Result<(Option<Character>, Skill), String> {
    let (skill, character) = Skill::opening(typed);
    let character = (!character.trim().eq_ignore_ascii_case("any")).then(|| Character::read(character)).transpose();
    Ok((character.map_err(|refusal| refusal.message)?, skill.unwrap_or(Skill::Hard)))
}

/// What bots can play.
enum Edition {
    GalaxyII(Form),
    Own(Box<GameFile>),
    Table(Arc<Game>, Form),
}

fn edition_in(path: &Path) -> Result<Edition> {
    let (name, bundle) = game_file::open(path)?;
    let (catalog, fault) = (galaxy_catalog::built_in(), |why: String| anyhow!("{name}: {why}"));
    let bundle = bundle.map_err(fault)?;
    let edition = file::read(bundle.text().map_err(fault)?, &catalog).map_err(|faults| fault(faults.join(" ")))?;
    ensure!(edition.game.is_refereed(), "{name}: is a text-only rulebook, which bots cannot play");
    if edition.game.has_phases() {
        let game = WholeGame::of(bundle, &catalog).and_then(|whole| Ok(whole.game.check().map(|()| whole.game)?));
        return Ok(Edition::Own(Box::new(game.context(name)?)));
    }
    if edition.game.has_table() {
        return Ok(Edition::Table(edition.game, edition.settings));
    }
    let settings = Settings::changes_in(&edition.settings);
    settings
        .map(Edition::GalaxyII)
        .map_err(|faults| fault(faults.into_iter().map(|it| it.message).collect::<Vec<_>>().join(" ")))
}

fn edition_called(id: &str) -> Result<Edition> {
    let catalog = galaxy_catalog::built_in();
    let tables = || catalog.games().iter().filter(|game| game.has_table());
    if let Some(game) = tables().find(|game| game.id == id) {
        return Ok(Edition::Table(Arc::clone(game), Form::new()));
    }
    let editions = galaxy_ii::game().rules.editions();
    if let Some(edition) = editions.iter().find(|edition| edition.id == id) {
        return Ok(Edition::GalaxyII(edition.settings()));
    }
    let ids: Vec<&str> = [galaxy_ii::ID]
        .into_iter()
        .chain(editions.iter().map(|edition| edition.id))
        .chain(tables().map(|game| &*game.id))
        .chain(shipped::GAMES.iter().map(|game| game.id))
        .collect();
    match shipped::find(id) {
        Some(game) => Ok(Edition::Own(Box::new(WholeGame::shipped(game, &catalog)?.game))),
        None if id == galaxy_ii::ID => Ok(Edition::GalaxyII(Form::new())),
        None => bail!("--ruleset: “{id}” is not a game that has bots.{}", hint(id, &ids)),
    }
}

pub(super) fn rates<'a>(rates: impl IntoIterator<Item = (&'a String, &'a Rate)>) -> Value {
    let rate = |rate: &Rate| json!({"wins": rate.wins, "seats": rate.seats, "rate": rate.share(), "interval": rate.interval()});
    rates.into_iter().map(|(label, each)| (label.to_lowercase().replace(' ', "-"), rate(each))).collect()
}

impl Options {
    /// Plays every game, by its number. Also returns the seconds that this took.
    pub(super) fn tally<T: Default + Send>(
        &self,
        play: impl Fn(u64) -> T + Sync,
        plus: fn(T, T) -> T,
    ) -> Result<(T, f64)> {
        let bar = ProgressBar::new(self.games.into())
            .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        let began = Instant::now();
        // One at a time, since games differ so much in length.
        let games = (0..self.games).into_par_iter().with_max_len(1).map(|number| play(number.into()));
        let tally = pool.install(|| games.inspect(|_| bar.inc(1)).reduce(T::default, plus));
        bar.finish_and_clear();
        Ok((tally, began.elapsed().as_secs_f64()))
    }
}

/// The first edition's figures, with the second's under `against`.
pub(super) fn joined(mut figures: Vec<Value>) -> String {
    let mut first = figures.remove(0);
    figures.pop().into_iter().for_each(|second| first["against"] = second);
    format!("{first}\n")
}

fn as_json(tally: &Tally, seconds: f64) -> Value {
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
    for (technology, uses) in tally.uses() {
        let [known, fitted] = uses.map(|empires| 100 * empires / tally.seats().max(1));
        writeln!(text, "{:<4}{:<22}{known:>7}%{fitted:>7}%", technology.code(), technology.label())?;
    }
    if tally.faulty > 0 {
        writeln!(text, "\n{} games had a fault. The first:", tally.faulty)?;
    }
    tally.faults.iter().try_for_each(|(game, fault)| writeln!(text, "  game {game}: {fault}"))?;
    Ok(text)
}

/// Also returns how many games had a fault.
fn study_galaxy_ii(options: &Options, editions: &[Form]) -> Result<(String, u64)> {
    ensure!(options.players.is_none(), "--players is not for Galaxy II, in which --bots names each seat");
    let seats = options.bots.iter().map(|typed| seat(typed).map_err(|why| anyhow!("--bots: {why}")));
    let seats = if options.bots.is_empty() { vec![(None, Skill::Hard); 6] } else { seats.collect::<Result<_>>()? };
    ensure!(
        (MIN_EMPIRES..=MAX_EMPIRES).contains(&seats.len()),
        "--bots names {} seats; a game has {MIN_EMPIRES} to {MAX_EMPIRES}",
        seats.len()
    );
    let mut tallies = Vec::new();
    for settings in editions.iter().cloned() {
        let begun = Tally { settings: Some(settings.clone()), ..Tally::default() };
        let study = Study {
            settings,
            seed: options.seed,
            seats: seats.clone(),
            most_days: options.days,
            is_audited: options.audit,
        };
        let (tally, seconds) = options.tally(|number| study.play(number), Tally::plus)?;
        tallies.push((begun.plus(tally), seconds));
    }
    let output = match options.json {
        true => joined(tallies.iter().map(|(tally, seconds)| as_json(tally, *seconds)).collect()),
        false => tallies
            .iter()
            .map(|(tally, seconds)| as_text(tally, *seconds))
            .collect::<Result<Vec<_>, _>>()?
            .join("\nAgainst:\n"),
    };
    Ok((output, tallies.iter().map(|(tally, _)| tally.faulty).sum()))
}

/// Exits with 1 if a game had a fault.
pub fn run(options: Options) -> Result<(String, ExitCode)> {
    let called = || edition_called(options.ruleset.as_deref().unwrap_or(galaxy_ii::ID));
    let first = options.edition.as_deref().map_or_else(called, edition_in)?;
    let is_table = matches!(first, Edition::Table(..));
    ensure!(
        is_table || (options.set.is_empty() && options.ahead.is_none()),
        "--set and --ahead are for a tabletop game"
    );
    let (output, faulty) = match (first, options.against.as_deref().map(edition_in).transpose()?) {
        (Edition::GalaxyII(first), None) => study_galaxy_ii(&options, &[first])?,
        (Edition::GalaxyII(first), Some(Edition::GalaxyII(second))) => study_galaxy_ii(&options, &[first, second])?,
        (Edition::Own(first), None) => study::run(&options, &[*first])?,
        (Edition::Own(first), Some(Edition::Own(second))) => study::run(&options, &[*first, *second])?,
        (Edition::Table(game, first), None) => table_study::run(&options, &game, &[first])?,
        (Edition::Table(game, first), Some(Edition::Table(other, second))) if game.id == other.id => {
            table_study::run(&options, &game, &[first, second])?
        }
        _ => bail!("--against names an edition of another game"),
    };
    Ok((output, if faulty == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
