//! A draft is typed orders that have not been committed. Previewing one needs only a view.

use serde::{Deserialize, Serialize};

use crate::kit::refusal::Refusal;

pub const MAX_DRAFT_LINES: usize = 1000;
pub const MAX_DRAFT_BYTES: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub struct PreviewLine {
    /// Counted from 1, blank lines included.
    pub number: usize,
    pub text: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Legal(Forecast),
    Refused(Refusal),
    /// Not legal as things stand, but an earlier line's outcome may change that.
    Unsure(Refusal),
}

/// A draft after a button has been pressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub text: String,
    /// So many of its first lines are to be committed now.
    pub commit_lines: Option<usize>,
    /// The part of the screen to show next.
    pub step: Option<String>,
}

/// The lines of a text, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> Vec<&str> {
    text.lines().flat_map(|line| line.split(['\r', '\u{2028}', '\u{85}'])).collect()
}

/// A draft's first `count` lines, and the rest.
pub fn split_after(text: &str, count: usize) -> (String, String) {
    let lines = lines(text);
    let (first, rest) = lines.split_at(count.min(lines.len()));
    (first.join("\n"), rest.join("\n"))
}

/// The lines of `text` without the change from `before` to `after`. Whatever has been typed since stays.
pub fn take_back<'a>(text: &'a str, before: &'a str, after: &str) -> Vec<&'a str> {
    let [mut now, before] = [text, before].map(|text| lines(text.trim_end()));
    let mut added = lines(after.trim_end());
    if added == now {
        return before;
    }
    let mut removed = Vec::new();
    for (place, line) in before.into_iter().enumerate().take(MAX_DRAFT_LINES) {
        match added.iter().position(|each| *each == line) {
            Some(kept) => drop(added.remove(kept)),
            None => removed.push((place, line)),
        }
    }
    for line in added.into_iter().take(MAX_DRAFT_LINES) {
        if let Some(place) = now.iter().position(|each| *each == line) {
            now.remove(place);
        }
    }
    for (place, line) in removed {
        now.insert(place.min(now.len()), line);
    }
    now
}

/// Refuses a draft that is past its limits, before any work is spent on it.
pub fn check_size(text: &str) -> Result<(), Refusal> {
    if text.len() > MAX_DRAFT_BYTES || lines(text).len() > MAX_DRAFT_LINES {
        return Err(Refusal::unreadable(format!(
            "A draft can have at most {MAX_DRAFT_LINES} lines and {} KB.",
            MAX_DRAFT_BYTES / 1000
        )));
    }
    Ok(())
}

/// What a legal order would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub summary: String,
    /// It rolls dice, reveals something or touches another seat, so it can never be taken back.
    pub is_final: bool,
    /// It ends the player's game, so it must be confirmed, and is never committed for them.
    pub needs_confirmation: bool,
}

/// What an adviser suggests for a part of an order's form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Advice {
    /// Of the part that was asked about.
    pub key: String,
    pub assumption: String,
    /// What to expect of the part as the player has it.
    pub as_it_stands: Option<String>,
    pub options: Vec<Suggestion>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    pub title: String,
    /// What to expect of it.
    pub figures: String,
    pub way: Way,
    /// Chance picked it, by the shares in which the options should be mixed.
    pub is_drawn: bool,
}

/// How a suggestion is taken up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Way {
    Link(String),
    Fields(crate::kit::fields::Form),
}

/// Judges each order in turn. `check` gives none for a blank line, and `first_number` is that of the first line given.
pub fn preview<'a>(
    mut check: impl FnMut(&str) -> Result<Option<Forecast>, Refusal> + 'a,
    lines: &'a [&'a str],
    first_number: usize,
) -> impl Iterator<Item = PreviewLine> + 'a {
    let mut past_final = false;
    lines.iter().zip(first_number..).filter_map(move |(text, number)| {
        let verdict = match check(text).transpose()? {
            Ok(forecast) => {
                past_final |= forecast.is_final;
                Verdict::Legal(forecast)
            }
            Err(refusal) if past_final && !refusal.is_certain => Verdict::Unsure(refusal),
            Err(refusal) => Verdict::Refused(refusal),
        };
        Some(PreviewLine { number, text: text.trim().to_owned(), verdict })
    })
}
