//! An order cut into its parts: `side: verb words because reason`.

use crate::kit::{
    lookup::Vocabulary,
    name::{Name, tidy},
    phrase::Phrase,
    refusal::Refusal,
};

/// No counter of a tabletop game goes near this.
pub const MAX_AMOUNT: u32 = 1000;

pub struct ParsedOrder<'a> {
    /// Which of the speaker's sides acts, in a game where one person can hold several.
    pub side: Option<Phrase<'a>>,
    pub verb: Phrase<'a>,
    pub words: Phrase<'a>,
    /// The card or rule that the speaker declares as their warrant.
    pub reason: Option<String>,
    /// The card that is the reason gives the order, and no player has declared it.
    pub is_granted: bool,
}

impl<'a> ParsedOrder<'a> {
    pub(super) fn of(line: Phrase<'a>) -> Result<Self, Refusal> {
        // A declaration's own words may hold anything.
        if let Some(words) = line.after("declare").or(line.after("say")) {
            return Ok(Self { side: None, verb: line.split_at(1).0, words, reason: None, is_granted: false });
        }
        let (order, reason) = split(line, &["because"]);
        let reason = reason.map(|reason| tidy(reason.text()));
        if reason.as_ref().is_some_and(String::is_empty) {
            return Err(Refusal::unreadable("After “because”, name the card or give the reason."));
        }
        let (side, order) = match order.after("as").map(|rest| split(rest, &[":"])) {
            Some((side, Some(order))) => (Some(side), order),
            _ => (None, order),
        };
        let (verb, words) = order.split_at(1);
        Ok(Self { side, verb, words, reason, is_granted: false })
    }

    /// For an order that takes no further words.
    pub fn is_bare(&self, spare: &[&str]) -> Result<(), Refusal> {
        nothing_in(self.words.without(spare))
    }

    /// " (Reason)", or nothing, to end a sentence of the log with.
    pub fn warrant(&self) -> String {
        let by = if self.is_granted { "" } else { "declared: " };
        self.reason.as_ref().map(|reason| format!(" ({by}{reason})")).unwrap_or_default()
    }

    /// The warrant, for an order that must have one.
    pub fn needed_warrant(&self, rule: &'static str) -> Result<String, Refusal> {
        let missing =
            || Refusal::by(rule, "That is declared, so it needs a reason. End it with “because” and the card or rule.");
        self.reason.as_ref().map(|_| self.warrant()).ok_or_else(missing)
    }
}

pub fn nothing_in(rest: Phrase<'_>) -> Result<(), Refusal> {
    if rest.is_empty() {
        Ok(())
    } else {
        Err(Refusal::unreadable(format!("“{}” does not belong here.", rest.text())))
    }
}

/// What stands before the first of these keywords, and after it.
pub fn split<'a>(phrase: Phrase<'a>, keywords: &'a [&'a str]) -> (Phrase<'a>, Option<Phrase<'a>>) {
    phrase.cuts(keywords).next().map_or((phrase, None), |(before, after)| (before, Some(after)))
}

/// The items of a list with commas. "Nothing" and "none" are empty lists.
pub fn items(phrase: Phrase<'_>) -> Vec<Phrase<'_>> {
    let is_none = phrase.len() == 1 && phrase.without(&["nothing", "none"]).is_empty();
    phrase.parts(&[","]).into_iter().filter(|item| !item.is_empty() && !is_none).collect()
}

/// A number by itself.
pub fn number(phrase: Phrase<'_>) -> Result<u32, Refusal> {
    let (number, rest) = phrase.number()?;
    nothing_in(rest)?;
    at_most(number)
}

pub fn optional_number(phrase: Option<Phrase<'_>>) -> Result<Option<u32>, Refusal> {
    phrase.filter(|phrase| !phrase.is_empty()).map(number).transpose()
}

fn at_most(number: u32) -> Result<u32, Refusal> {
    let too_large = || Refusal::unreadable(format!("A number can be at most {MAX_AMOUNT}."));
    Some(number).filter(|number| *number <= MAX_AMOUNT).ok_or_else(too_large)
}

/// "2 raiders", or "raider" for one.
pub fn counted(phrase: Phrase<'_>) -> Result<(u32, Phrase<'_>), Refusal> {
    let (count, rest) =
        if phrase.starts_with_digit() { phrase.number()? } else { (1, phrase.without(&["a", "an", "the"])) };
    Ok((at_most(count)?, rest))
}

/// "2 politics, tactics and piloting", as one word for each.
pub fn several<T: Vocabulary>(phrase: Phrase<'_>) -> Result<Vec<T>, Refusal> {
    let mut found = Vec::new();
    for item in phrase.parts(&[",", "and"]).into_iter().filter(|item| !item.is_empty()) {
        let (count, word) = counted(item)?;
        found.extend(std::iter::repeat_n(T::read(word.text())?, count as usize));
    }
    Ok(found)
}

/// "morale -1" or "morale by +2": what changes, and by how much.
pub fn change(phrase: Phrase<'_>) -> Result<(Phrase<'_>, i32), Refusal> {
    let (what, amount) = phrase.split_at(phrase.len().saturating_sub(1));
    let typed = amount.text().replace(['−', '–'], "-");
    let amount = typed.parse::<i32>().ok().filter(|amount| (1..=MAX_AMOUNT).contains(&amount.unsigned_abs()));
    let unreadable = || Refusal::unreadable(format!("“{typed}” is not a change, such as +1 or -2."));
    Ok((split(what, &["by"]).0, amount.ok_or_else(unreadable)?))
}

/// "+2", "−1"
pub fn signed(change: i32) -> String {
    format!("{change:+}").replace('-', "−")
}

/// Text as one word of an order, whatever it holds.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace(['“', '”', '„'], "\"").replace('"', "\"\""))
}

/// An id or a name as one item of an order: bare only where it cannot be taken for a keyword.
pub fn typed(name: &Name) -> String {
    let text = name.as_str();
    let is_code = text.contains(|letter: char| letter.is_ascii_digit())
        && text.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
    if is_code { text.to_owned() } else { quoted(text) }
}
