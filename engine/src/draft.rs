//! A draft is typed orders that have not been committed. Previewing one needs only a view.

use crate::{
    kit::{phrase::Line, refusal::Refusal},
    ruleset::{Forecast, Ruleset},
};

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
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Edit {
    pub text: String,
    /// So many of its first lines are to be committed now.
    pub commit_lines: Option<usize>,
    /// The part of the screen to show next.
    pub step: Option<&'static str>,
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

pub(crate) fn check_line<R: Ruleset>(view: &R::View, text: &str) -> Result<Option<R::Checked>, Refusal> {
    let line = Line::new(text)?;
    if line.phrase().is_empty() {
        return Ok(None);
    }
    R::check(view, &R::parse(view, line.phrase())?).map(Some)
}

/// Checks each order in turn, leaving `view` as the legal ones would leave it.
/// `first_number` is the number of the first line given.
pub fn preview<'a, R: Ruleset>(
    view: &'a mut R::View,
    lines: &'a [&'a str],
    first_number: usize,
) -> impl Iterator<Item = PreviewLine> + 'a {
    let mut past_final = false;
    lines.iter().zip(first_number..).filter_map(move |(text, number)| {
        let verdict = match check_line::<R>(view, text).transpose()? {
            Ok(order) => {
                let forecast = R::foresee(view, &order);
                past_final |= forecast.is_final;
                Verdict::Legal(forecast)
            }
            Err(refusal) if past_final && !refusal.is_certain => Verdict::Unsure(refusal),
            Err(refusal) => Verdict::Refused(refusal),
        };
        Some(PreviewLine { number, text: text.trim().to_owned(), verdict })
    })
}
