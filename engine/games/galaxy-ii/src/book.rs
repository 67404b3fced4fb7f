//! Keeps an edition's text and its rows in step: a chapter that lists the rows, and doubts about what the text names.

use std::collections::HashSet;

use galaxy_engine::kit::{
    lookup::stem,
    prose::{capitalized, count, list},
    rows::{Row, RowSet},
};

use crate::data::{Flow, Government, Improvement, Numbers, PlanetType, Rows, Technology, Unique};

pub const RULEBOOK: &str = include_str!("../../../../content/rulesets/galaxy-ii.md");

const MOST_PASSAGES_NAMED: usize = 8;
const REMOVALS: &str = "Nobody can choose, build, research, trade for or find a thing that is removed. Whoever \
                        already has it keeps it, and it works as before.";
const ACCOUNTS: &str = "Daily yields and upkeep are settled as each day ends, whether or not you took your turn. A \
                        blockaded planet and its improvements bring and cost nothing. What you cannot pay is shared \
                        among your planets, rounded up, and each yields that much less on the next day.";
const DECK: &str = "After each weekly report (G2-10.1), one event is drawn and announced. None comes again until the \
                    whole deck has been drawn. An empire's size is its number of colonized planets, and empires that \
                    tie are all struck. People who staff improvements are spared.";

fn escaped(text: &str) -> String {
    text.chars().flat_map(|it| "\\`*_{}[]<>|&~!#@:".contains(it).then_some('\\').into_iter().chain([it])).collect()
}

fn has_flows(rows: &Rows) -> bool {
    let flows = (rows.all::<Government>().map(|it| rows.flow(it)))
        .chain(rows.all::<Improvement>().map(|it| rows.flow(it)))
        .chain(rows.all::<Technology>().map(|it| rows.flow(it)))
        .chain(rows.all::<PlanetType>().map(|it| rows.flow(it)))
        .chain(rows.all::<Unique>().map(|it| rows.flow(it)));
    flows.fold(Flow::default(), Flow::plus) != Flow::default()
}

/// The book's last chapter, in Markdown. None if the edition changes no row.
pub fn last_chapter(numbers: &Numbers) -> Option<String> {
    if numbers.rows.is_standard() {
        return None;
    }
    let sets = numbers.row_sets();
    let has_removals = sets.iter().flat_map(|set| &set.rows).any(|row| row.is_removed);
    let opening = "## New in this edition {#new-in-this-edition}\n\nThe referee follows this chapter wherever it \
                   differs from the text above.";
    let mut paragraphs = vec![opening.to_owned()];
    paragraphs.extend(has_flows(&numbers.rows).then(|| ACCOUNTS.to_owned()));
    paragraphs.extend(has_removals.then(|| REMOVALS.to_owned()));
    for set in &sets {
        let line = |row: &Row| match (row.is_removed, row.is_added) {
            (true, _) => Some(format!("- **{}** is removed.", capitalized(&row.name))),
            (_, true) => Some(format!("- **{}**. {}.", capitalized(&row.name), escaped(&row.words))),
            _ => {
                row.is_changed.then(|| format!("- **{}** (changed). {}.", capitalized(&row.name), escaped(&row.words)))
            }
        };
        let lines: Vec<String> = set.rows.iter().filter_map(line).collect();
        if !lines.is_empty() {
            paragraphs.push(format!("### {} {{#edition-{}}}", set.title, set.key.replace('_', "-")));
            paragraphs.extend((set.key == crate::data::WeeklyEvent::KEY).then(|| DECK.to_owned()));
            paragraphs.push(lines.join("\n"));
        }
    }
    Some(paragraphs.join("\n\n"))
}

/// As stems with a space on each side, so that one can be looked for in another by whole words.
fn words(text: &str) -> String {
    let stems = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(stem);
    stems.fold(" ".to_owned(), |all, word| all + &word + " ")
}

fn lacks(name: &str, what: &str) -> String {
    format!("The text names “{name}” as {what}, but the referee has none of that name.")
}

/// An order, in an example or in backticks, that names something which the edition lacks.
fn unknown_in_order(order: &str, rows: &Rows) -> Option<String> {
    let (verb, rest) = order.trim().split_once(' ').filter(|(_, rest)| !rest.contains(['.', ',', '{']))?;
    let before = |keyword: &str| rest.split_once(keyword).map(|(name, _)| name);
    let (name, is_known, what) = match verb {
        "government" => (rest, rows.find::<Government>(rest).is_some(), "a government"),
        "build" => before(" on ").map(|name| (name, rows.find::<Improvement>(name).is_some(), "an improvement"))?,
        "research" => {
            let name = before(" from ").unwrap_or(rest);
            (name, rows.find::<Technology>(name).is_some(), "a technology")
        }
        _ => return None,
    };
    let is_placeholder = !name.contains(char::is_lowercase);
    (!is_known && !is_placeholder).then(|| lacks(name, what))
}

/// A sentence that brings in a new thing of this kind, and names none that the edition adds.
fn unknown_in_prose(sentence: &str, set: &RowSet) -> Option<String> {
    let (said, noun) = (words(sentence), set.one.split_once(' ')?.1);
    let phrases = ["new {}", "another {}", "{} called", "{} named"].map(|phrase| words(&phrase.replace("{}", noun)));
    let names_one = || set.rows.iter().any(|row| row.is_added && said.contains(&words(&row.name)));
    let start: String = sentence.trim_matches(['#', ' ', '-', '*']).chars().take(80).collect();
    (phrases.iter().any(|phrase| said.contains(phrase)) && !names_one())
        .then(|| format!("“{start}” speaks of a new {noun}, but names none that the referee has."))
}

/// What the text seems to name that the referee lacks. Only lines that are not the standard book's are read, except
/// for what is removed.
pub fn doubts(text: &str, numbers: &Numbers) -> Vec<String> {
    let (standard, sets, rows) = (RULEBOOK.lines().collect::<HashSet<_>>(), numbers.row_sets(), &numbers.rows);
    let (mut doubts, mut is_in_governments, mut is_in_code) = (Vec::new(), false, false);
    for line in text.lines() {
        is_in_code ^= line.starts_with("```");
        is_in_governments = if line.starts_with("## ") { line.contains("{#governments}") } else { is_in_governments };
        if standard.contains(line) {
            continue;
        }
        if let Some(heading) = line.strip_prefix("### ").filter(|it| is_in_governments && !it.contains("{#G2-R")) {
            let title = heading.split('{').next().unwrap_or_default().trim();
            let is_known = rows.even_removed::<Government>().any(|it| words(title).contains(&words(&it.to_string())));
            doubts.extend((!is_known).then(|| lacks(title, "a government")));
        } else if is_in_code {
            doubts.extend(line.split('"').flat_map(|it| it.split("\\n")).filter_map(|it| unknown_in_order(it, rows)));
        } else {
            let keys = line.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
            let shown_as_typed = |key| format!("{{{{{key}}}}} is not a setting, so the book shows it as it is typed.");
            doubts.extend(keys.filter(|key| key.contains('.')).map(shown_as_typed));
            doubts.extend(line.split('`').skip(1).step_by(2).filter_map(|order| unknown_in_order(order, rows)));
            for set in sets
                .iter()
                .filter(|set| !set.rows.iter().any(|it| it.is_added && words(line).contains(&words(&it.name))))
            {
                doubts.extend(line.split(". ").filter_map(|sentence| unknown_in_prose(sentence, set)));
            }
        }
    }
    let passages: Vec<(&str, String)> = text
        .split("\n#")
        .map(|passage| {
            (passage.trim_start_matches(['#', ' ']).split(['{', '\n']).next().unwrap_or("").trim(), words(passage))
        })
        .collect();
    for row in sets.iter().flat_map(|set| &set.rows).filter(|row| row.is_removed) {
        let name = words(&row.name);
        let titles: Vec<&str> = passages.iter().filter(|(_, said)| said.contains(&name)).map(|it| it.0).collect();
        let named = titles.iter().take(MOST_PASSAGES_NAMED).map(|title| format!("“{title}”"));
        let rest = titles.len().checked_sub(MOST_PASSAGES_NAMED).filter(|more| *more > 0);
        let places = list(named.chain(rest.map(|more| count(more, "more passage"))), "and");
        if !titles.is_empty() {
            doubts.push(format!("“{}” is removed, but the text still names it, in {places}.", row.name));
        }
    }
    let mut seen = HashSet::new();
    doubts.retain(|doubt| seen.insert(doubt.clone()));
    doubts
}
