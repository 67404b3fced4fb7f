//! An edition as one file: its facts and settings in TOML between two lines of `+++`, then its Markdown.

use std::sync::Arc;

use anyhow::Result;
use galaxy_engine::{
    catalog::Catalog,
    game::Game,
    kit::{fields::Form, lookup::hint, rows},
};
use galaxy_homebrew::file::GameFile;
use galaxy_store::editions::Edition;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{settings, source};

/// A file without a game of its own is still written as format 1.
const FORMAT: u32 = 2;
const FENCE: &str = "+++";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Head {
    format: Option<u32>,
    title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    note: String,
    ruleset: Option<String>,
    based_on: Option<String>,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    settings: Table,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game: Option<GameFile>,
}

pub struct Read {
    pub title: Option<String>,
    pub note: String,
    pub game: Arc<Game>,
    pub parent: Option<String>,
    pub settings: Form,
    pub text: String,
    pub own_game: Option<GameFile>,
}

/// A row's cells stand in a table of their own, as in `[settings.government.Theocracy]`.
fn nested(settings: &Form) -> Table {
    let mut all = Table::new();
    for (key, text) in settings {
        let path = rows::parts(key).map_or_else(|| vec![key.as_str()], Vec::from);
        let table = path[..path.len() - 1]
            .iter()
            .try_fold(&mut all, |table, part| table.entry(*part).or_insert_with(|| Table::new().into()).as_table_mut());
        let number = text.parse().ok().filter(|number: &i64| number.to_string() == *text);
        let value = number.map_or_else(|| text.as_str().into(), Value::Integer);
        table.and_then(|table| table.insert(path[path.len() - 1].to_owned(), value));
    }
    all
}

fn flattened(key: String, value: Value) -> Vec<(String, String)> {
    match value {
        Value::Table(table) => {
            table.into_iter().flat_map(|(part, it)| flattened(format!("{key}.{part}"), it)).collect()
        }
        Value::String(text) => vec![(key, text)],
        Value::Boolean(is_on) => vec![(key, (if is_on { "on" } else { "off" }).to_owned())],
        other => vec![(key, other.to_string())],
    }
}

pub fn write(edition: &Edition, game: Option<GameFile>) -> Result<String> {
    let head = Head {
        format: Some(if game.is_some() { FORMAT } else { 1 }),
        game,
        title: edition.title.clone(),
        note: edition.note.clone(),
        ruleset: Some(edition.game.id.clone()),
        based_on: edition.parent.clone(),
        settings: nested(&edition.settings),
    };
    Ok(format!("{FENCE}\n{}{FENCE}\n\n{}\n", toml::to_string(&head)?, edition.text.trim()))
}

/// Markdown with no head is a ruleset that is text only. Returns every fault.
pub fn read(file: &str, catalog: &Catalog) -> Result<Read, Vec<String>> {
    let file = file.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{FEFF}');
    // Word processors put in no-break spaces, which would keep a heading from being one.
    let file = &file
        .split_inclusive('\n')
        .map(|line| if line.starts_with('#') { line.replace('\u{A0}', " ") } else { line.to_owned() })
        .collect::<String>();
    let Some(rest) = file.strip_prefix(FENCE) else {
        let (title, text) = source::without_title(file);
        return Ok(Read {
            title,
            note: String::new(),
            game: Arc::clone(catalog.text_only()),
            parent: None,
            settings: Form::new(),
            text: text.to_owned(),
            own_game: None,
        });
    };
    let (head, text) = rest
        .split_once(&format!("\n{FENCE}"))
        .ok_or_else(|| vec![format!("The file is cut short: its settings never end with a line of {FENCE}.")])?;
    let head: Head = toml::from_str(&head.replace('\u{A0}', " ")).map_err(|error| {
        let line =
            error.span().map_or(1, |span| head.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
        vec![format!("Line {line} cannot be read: {}.", error.message())]
    })?;
    if head.format.is_some_and(|format| format > FORMAT) {
        return Err(vec![format!("The file has a newer format than this version reads, which is {FORMAT}.")]);
    }
    if head.game.is_some() && head.ruleset.as_deref() != Some(galaxy_homebrew::ID) {
        return Err(vec![format!("A file that has a “game” needs the line: ruleset = \"{}\"", galaxy_homebrew::ID)]);
    }
    let game = match &head.ruleset {
        Some(id) => catalog.find(id).ok_or_else(|| vec![format!("This site has no ruleset “{id}”.")])?,
        None => catalog.text_only(),
    };
    let given: Form = head.settings.into_iter().flat_map(|(key, value)| flattened(key, value)).collect();
    let has_rows = !game.rules.row_sets(&Form::new()).is_empty();
    let known = settings::compared(game, &given, &given);
    let keys: Vec<&str> = known.iter().map(|setting| setting.key.as_str()).collect();
    let mut faults: Vec<String> = given
        .keys()
        .filter(|key| !(keys.contains(&key.as_str()) || (has_rows && rows::parts(key).is_some())))
        .take(20)
        .map(|key| format!("“{key}” is not a setting.{}", hint(key, &keys)))
        .collect();
    let settings = game
        .rules
        .clean_settings(&given)
        .map_err(|errors| faults.extend(errors.iter().map(ToString::to_string)))
        .unwrap_or_default();
    match faults.is_empty() {
        true => Ok(Read {
            title: Some(head.title),
            note: head.note,
            game: Arc::clone(game),
            parent: head.based_on,
            settings,
            text: text.trim().to_owned(),
            own_game: head.game,
        }),
        false => Err(faults),
    }
}
