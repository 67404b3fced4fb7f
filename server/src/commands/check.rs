//! `galaxy check`

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use galaxy_homebrew::{
    file::GameFile,
    rows,
    workshop::{Example, examples, trial},
};
use galaxy_model::rulebooks::Part;
use galaxy_site::rulebooks::{
    book,
    bundle::{Bundle, GAME_FILE},
    file::{self, Read},
    game_file::WholeGame,
};
use galaxy_store::editions::Edition;
use serde_json::{Value, json};

use super::game_file;

#[derive(clap::Args)]
pub struct Options {
    /// How many games bots play, once the examples hold
    #[arg(long, value_name = "N", default_value_t = 20)]
    playtests: u64,
    /// Print JSON, with the records that each example ends with
    #[arg(long)]
    json: bool,
    /// A game or an edition, as a file, zip or folder; - is standard input
    file: PathBuf,
}

#[derive(Default)]
struct Checked {
    /// Each with its file and line.
    faults: Vec<(String, usize, String)>,
    summary: String,
    game: Option<GameFile>,
}

/// The line that a message names. Otherwise it quotes ever smaller parts of the game, and each is sought from the last.
fn line_of(message: &str, text: &str) -> usize {
    if let Some(named) = message.strip_prefix("Line ").and_then(|rest| rest.split(' ').next()?.parse().ok()) {
        return named;
    }
    let column = message.split_once(", column ").and_then(|(_, rest)| rest.split(':').next());
    let quoted = message.split('“').skip(1).filter_map(|rest| Some(rest.split_once('”')?.0));
    let lines: Vec<String> = text.to_lowercase().lines().map(str::to_owned).collect();
    let records = lines.iter().position(|line| column.is_some() && line.contains("game.records")).unwrap_or(0);
    let seek = |from: usize, words: &str| {
        let spellings = [format!("\"{words}\""), format!("{words} ="), words.to_owned()].map(|it| it.to_lowercase());
        spellings
            .iter()
            .find_map(|words| Some(from + lines[from..].iter().position(|line| line.contains(words))?))
            .unwrap_or(from)
    };
    column.into_iter().chain(quoted).take(2).fold(records, seek) + 1
}

/// Of a built-in game's edition, with their lines in `text`; and how many examples it has.
fn edition_faults(read: Read, text: &str) -> (Vec<(usize, String)>, usize) {
    let edition = Edition { text: read.text, settings: read.settings, ..book::own_book(&read.game) };
    let book = book::render(&edition, &edition.settings);
    let line_with = |words: &str| text.lines().position(|line| line.contains(words)).map_or(1, |at| at + 1);
    let mut faults: Vec<_> =
        book.unknown_keys.iter().map(|key| (line_with(key), format!("“{key}” is not a setting."))).collect();
    let mut examples = 0;
    for (section, part) in
        book.sections.iter().flat_map(|section| section.parts.iter().map(move |part| (section, part)))
    {
        examples += usize::from(!matches!(part, Part::Prose(_)));
        if let Part::Fault(fault) = part {
            faults.push((
                line_with(&format!("#{}", section.anchor)),
                format!("An example under “{}”: {fault}", section.title),
            ));
        }
    }
    (faults, examples)
}

fn check(name: &str, bundle: Result<Bundle, String>, playtests: u64) -> Checked {
    let text = bundle.as_ref().map_err(Clone::clone).and_then(|bundle| bundle.text().map(str::to_owned));
    let failed = |faults: Vec<(usize, String)>| Checked {
        faults: faults.into_iter().map(|(line, fault)| (name.to_owned(), line, fault)).collect(),
        ..Checked::default()
    };
    let (bundle, text) = match (bundle, text) {
        (Ok(bundle), Ok(text)) => (bundle, text),
        (Err(fault), _) | (_, Err(fault)) => return failed(vec![(1, fault)]),
    };
    let (catalog, placed) = (galaxy_catalog::built_in(), |fault: String| (line_of(&fault, &text), fault));
    let read = match file::read(&text, &catalog) {
        Ok(read) => read,
        Err(faults) => return failed(faults.into_iter().map(placed).collect()),
    };
    if !read.game.has_phases() && bundle.script() == Ok(None) {
        let (faults, examples) = edition_faults(read, &text);
        let summary =
            format!("The edition is sound, and {} ran.", galaxy_engine::kit::prose::count(examples, "example"));
        return Checked { summary, ..failed(faults) };
    }
    let game = match WholeGame::of(bundle, &catalog).and_then(|whole| Ok(whole.game.check().map(|()| whole.game)?)) {
        Ok(game) => game,
        Err(fault) => return failed(vec![placed(fault.to_string())]),
    };
    let trial = trial(&game, playtests, None);
    let faults = trial.problems.iter().map(|problem| {
        let seed =
            problem.playtest.map(|it| format!(" (seed {}, {} players)", it.seed, it.players)).unwrap_or_default();
        (problem.file.to_owned(), problem.line, format!("{}{seed}", problem.message))
    });
    Checked { faults: faults.collect(), summary: trial.summary(), game: Some(game) }
}

fn outcome(example: &Example<'_>, game: &GameFile) -> Value {
    let worked = example.work(game);
    let world = worked.world();
    let of_kind = |kind: &str| json!(world.of(kind).map(|record| rows::cells(&world, record)).collect::<Vec<_>>());
    let records: Value = game.design.kinds.iter().map(|kind| (&kind.key, of_kind(&kind.key))).collect();
    json!({"title": example.title, "records": records, "steps": worked.deeds})
}

pub fn run(Options { playtests, json, file }: &Options) -> Result<(String, ExitCode)> {
    let (name, bundle) = game_file::open(file)?;
    let is_one_text = !file.is_dir()
        && file.extension().is_none_or(|it| !["zip", "luau", "txt"].iter().any(|end| it.eq_ignore_ascii_case(end)));
    let Checked { faults, summary, game } = check(if is_one_text { &name } else { GAME_FILE }, bundle, *playtests);
    let output = if *json {
        let script = game.as_ref().and_then(|game| Some((game, game.design.script.as_ref()?)));
        let examples =
            script.map(|(game, script)| examples(script.examples()).iter().map(|it| outcome(it, game)).collect());
        let faults: Vec<_> = faults
            .iter()
            .map(|(file, line, message)| json!({"file": file, "line": line, "message": message}))
            .collect();
        json!({"faults": faults, "examples": examples.unwrap_or(json!([]))}).to_string()
    } else if faults.is_empty() {
        summary
    } else {
        faults.iter().map(|(file, line, message)| format!("{file}:{line}: {message}")).collect::<Vec<_>>().join("\n")
    };
    Ok((output + "\n", if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
