//! The lines that an example is written in. `docs/workshop.md` lists them.

use galaxy_engine::kit::{
    lookup::hint,
    name::{straight_double_quotes, tidy},
    refusal::Refusal,
};

pub(super) const HEADING: &str = "example";
const WORDS: [&str; 9] = [HEADING, "players", "seed", "dice", "set", "remove", "turn", "resolve", "expect"];

/// A record, by its kind's key and its name.
#[derive(Debug)]
pub(super) struct Named(pub String, pub String);

pub(super) type Cells = Vec<(String, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mood {
    Must,
    Cannot,
    Tries,
}

#[derive(Debug)]
pub(super) enum Line {
    /// Their names, or how many.
    Players(Vec<String>),
    Seed(u64),
    Dice(Vec<u8>),
    Set(Named, Cells),
    Remove(Named),
    RemoveEvery(String),
    /// With a phase's key, or none for the first.
    Turn(u32, String),
    Order(String, Mood, String),
    Resolve,
    Expect(Expectation),
}

#[derive(Debug)]
pub(super) enum Expectation {
    Record(Named, Cells),
    NoRecord(Named),
    Phase(String),
    /// None while the game goes on.
    Winners(Option<Vec<String>>),
    News(String),
    Told(String, String),
}

/// As it must be written to be read whole.
pub(super) fn quoted(text: &str) -> String {
    let text = straight_double_quotes(text);
    let first = text.split(' ').next().unwrap_or_default().to_lowercase();
    let is_plain = !text.contains([',', ':', '=', '"', '#']) && !WORDS.contains(&first.as_str());
    if is_plain && !text.ends_with(" cannot") && !text.ends_with(" tries") {
        text
    } else {
        format!("\"{}\"", text.replace('"', "\"\""))
    }
}

fn unquoted(text: &str) -> String {
    let text = text.trim();
    let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.map_or(text.to_owned(), |inner| inner.replace("\"\"", "\""))
}

/// At the first such mark that is not between quotes.
fn cut(text: &str, mark: char) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    text.split_once(|letter| {
        is_quoted ^= letter == '"';
        letter == mark && !is_quoted
    })
}

fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some((part, later)) = cut(rest, ',') {
        parts.push(part);
        rest = later;
    }
    parts.into_iter().chain([rest]).filter(|part| !part.trim().is_empty()).collect()
}

/// The first word in lower case, and the rest.
fn word(text: &str) -> (String, &str) {
    let (first, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    (first.to_lowercase(), rest.trim())
}

fn named(text: &str) -> Result<Named, Refusal> {
    match word(text) {
        (_, "") => reject!("Name a kind and then a record, as in “army Fell Riders”."),
        (kind, name) => Ok(Named(kind, unquoted(name))),
    }
}

fn with_cells(text: &str) -> Result<(Named, Cells), Refusal> {
    let (record, cells) = cut(text, ':').unwrap_or((text, ""));
    let cell = |cell: &str| match cut(cell, '=') {
        Some((key, value)) => Ok((key.trim().to_lowercase(), unquoted(value))),
        None => reject!(
            "Write each field like “strength = 3”, with commas between. Put quotes around a value with a comma."
        ),
    };
    Ok((named(record)?, parts(cells).into_iter().map(cell).collect::<Result<_, _>>()?))
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, Refusal> {
    text.trim().parse().map_err(|_| Refusal::unreadable(format!("“{}” is not a number that fits here.", text.trim())))
}

fn expectation(text: &str) -> Result<Expectation, Refusal> {
    let (first, rest) = word(text);
    Ok(match (first.as_str(), cut(rest, ':')) {
        ("no", _) if rest.eq_ignore_ascii_case("end") => Expectation::Winners(None),
        ("no", _) if rest.eq_ignore_ascii_case("winner") => Expectation::Winners(Some(Vec::new())),
        ("no", _) => Expectation::NoRecord(named(rest)?),
        ("phase", None) => Expectation::Phase(rest.to_lowercase()),
        ("winner" | "winners", None) => Expectation::Winners(Some(parts(rest).into_iter().map(unquoted).collect())),
        ("news:", _) => Expectation::News(rest.to_owned()),
        ("told", Some((name, words))) => Expectation::Told(unquoted(name), words.trim().to_owned()),
        _ => with_cells(text).map(|(record, cells)| Expectation::Record(record, cells))?,
    })
}

/// The title of the example that this line begins, if it does.
pub(super) fn title(line: &str) -> Option<String> {
    let line = tidy(line);
    let (first, rest) = word(&line);
    (first.trim_end_matches(':') == HEADING).then(|| rest.to_owned())
}

/// None for a blank line or a comment.
pub(super) fn read(line: &str) -> Result<Option<Line>, Refusal> {
    let line = straight_double_quotes(&tidy(line));
    let (first, rest) = word(&line);
    Ok(Some(match first.as_str() {
        _ if line.is_empty() || line.starts_with('#') => return Ok(None),
        "players" => Line::Players(parts(rest).into_iter().map(unquoted).collect()),
        "seed" => Line::Seed(number(rest)?),
        "dice" => Line::Dice(rest.split([',', ' ']).filter(|it| !it.is_empty()).map(number).collect::<Result<_, _>>()?),
        "set" => with_cells(rest).map(|(record, cells)| Line::Set(record, cells))?,
        "remove" => match word(rest) {
            (every, kind) if every == "every" => Line::RemoveEvery(kind.to_lowercase()),
            _ => Line::Remove(named(rest)?),
        },
        "turn" => Line::Turn(number(&word(rest).0)?, word(rest).1.to_lowercase()),
        "resolve" if rest.is_empty() => Line::Resolve,
        "expect" => Line::Expect(expectation(rest)?),
        _ => {
            let Some((player, order)) = cut(&line, ':') else {
                reject!("“{first}” begins no line.{} An order is written “Player: order”.", hint(&first, &WORDS));
            };
            let (player, mood) = match player.trim().rsplit_once(' ') {
                Some((player, "cannot")) => (player, Mood::Cannot),
                Some((player, "tries")) => (player, Mood::Tries),
                _ => (player, Mood::Must),
            };
            Line::Order(unquoted(player), mood, order.trim().to_owned())
        }
    }))
}
