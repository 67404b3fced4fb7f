//! The numbers that an edition of a ruleset can change, described so that the site can show and check them.

use std::ops::RangeInclusive;

use super::{lookup::stem, prose::list};

#[derive(Clone, Debug)]
pub struct NumericSetting {
    pub key: String,
    pub group: &'static str,
    /// In a group that is a table, the row; otherwise the whole label.
    pub row: String,
    /// Empty unless the group is a table.
    pub column: &'static str,
    pub rule: &'static str,
    pub range: Range,
    pub standard: String,
}

#[derive(Clone, Debug)]
pub enum Range {
    Number(RangeInclusive<i32>),
    Words(&'static [&'static str]),
}

pub(super) fn whole_number(typed: &str, range: &RangeInclusive<i32>) -> Result<i32, String> {
    let number = typed.replace(['−', '–'], "-").trim_end_matches(".0").parse().ok().filter(|it| range.contains(it));
    number.ok_or_else(|| format!("“{typed}” is not a whole number from {} to {}.", range.start(), range.end()))
}

impl NumericSetting {
    pub fn label(&self) -> String {
        if self.column.is_empty() { self.row.clone() } else { format!("{}: {}", self.row, self.column.to_lowercase()) }
    }

    /// The number, or the place of the word; the standard one if nothing was typed.
    pub fn read(&self, typed: &str) -> Result<i32, String> {
        let typed = Some(typed.trim()).filter(|typed| !typed.is_empty()).unwrap_or(&self.standard);
        match &self.range {
            Range::Number(range) => whole_number(typed, range),
            Range::Words(words) => {
                let place = (0..).zip(*words).find(|(_, word)| stem(word) == stem(typed));
                place.map(|(place, _)| place).ok_or_else(|| format!("“{typed}” is not {}.", list(*words, "or")))
            }
        }
    }

    pub fn write(&self, value: i32) -> String {
        match self.range {
            Range::Number(_) => value.to_string(),
            Range::Words(words) => usize::try_from(value)
                .ok()
                .and_then(|place| words.get(place))
                .map(|word| (*word).to_owned())
                .unwrap_or_default(),
        }
    }
}
