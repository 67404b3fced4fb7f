//! What a game gives its campaign's blog: places, certified facts, leads and charts.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{name::Name, seat::Seat};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub name: Name,
    pub owner: Seat,
}

/// Something that one seat knows, in words that do not say who is telling it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub text: String,
    pub dateline: Option<String>,
    /// A battle's working.
    pub detail: Option<Box<Value>>,
    /// Why others could tell who passed it on. It is for the teller alone, and is not stored.
    #[serde(skip)]
    pub giveaway: String,
    /// One of the everyday movements of a war.
    #[serde(skip)]
    pub is_routine: bool,
}

/// The start of a story, from public news.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lead {
    pub headline: String,
    pub dateline: Option<String>,
    pub facts: String,
}

/// A public figure, week by week.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    /// Names it in an embed.
    pub key: String,
    pub title: String,
    /// What `weeks` counts: "Week" or "Turn".
    pub period: &'static str,
    pub weeks: Vec<u32>,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series {
    pub name: String,
    /// None for a figure of the whole game.
    pub seat: Option<Seat>,
    /// A threshold to read the others against.
    pub is_mark: bool,
    /// One for each week; none for a week in which the seat was not in play.
    pub values: Vec<Option<i64>>,
}

/// Where a text names a place in its own right: in "Axis Guard", Axis is only part of a name.
pub fn mentions<'a>(text: &'a str, place: &'a str) -> impl Iterator<Item = usize> {
    text.match_indices(place).map(|(at, _)| at).filter(move |&at| {
        let after = &text[at + place.len()..];
        !text[..at].ends_with(char::is_alphanumeric)
            && !after.starts_with(|letter: char| letter.is_alphanumeric() || letter == '\'' || letter == '’')
            && !after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_uppercase))
    })
}
