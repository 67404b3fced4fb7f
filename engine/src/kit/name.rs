use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

pub const MAX_NAME_CHARS: usize = 60;

/// A player's name for something: composed Unicode, single spaces, 1 to 60 characters, one line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(Arc<str>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("A name cannot be empty.")]
    Empty,
    #[error("A name can have at most {MAX_NAME_CHARS} characters; this one has {0}.")]
    TooLong(usize),
    #[error("A name cannot hold the invisible character U+{:04X}.", u32::from(*.0))]
    Invisible(char),
}

impl Name {
    pub fn new(text: &str) -> Result<Self, NameError> {
        let tidy = tidy(text);
        if let Some(found) = tidy.chars().find(|&letter| is_deceptive(letter)) {
            return Err(NameError::Invisible(found));
        }
        match tidy.chars().count() {
            _ if caseless(&tidy).trim().is_empty() => Err(NameError::Empty),
            length if length > MAX_NAME_CHARS => Err(NameError::TooLong(length)),
            _ => Ok(Self(tidy.into())),
        }
    }

    /// A name from the engine's own word lists.
    pub fn coined(text: String) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Two names with the same key count as the same name.
    pub fn key(&self) -> String {
        caseless(&self.0)
    }

    /// This name and one more word, shortened where the two would be too long.
    pub fn followed_by(&self, word: &str) -> Self {
        let room = MAX_NAME_CHARS.saturating_sub(word.chars().count() + 1);
        let stem: String = self.0.chars().take(room).collect();
        Self(format!("{} {word}", stem.trim_end()).into())
    }

    /// This name if it is free, else the first free one of "Name 2", "Name 3" and so on.
    pub fn made_unique(&self, is_taken: impl Fn(&Name) -> bool) -> Self {
        let mut candidate = self.clone();
        let mut numeral = 1_u64;
        while is_taken(&candidate) {
            numeral += 1;
            candidate = self.followed_by(&numeral.to_string());
        }
        candidate
    }

    /// The name as it can be typed in any order: in quotes unless it is plain words.
    pub fn typed(&self) -> String {
        const JOINING_WORDS: [&str; 13] = [
            "against",
            "and",
            "as",
            "for",
            "formation",
            "from",
            "of",
            "on",
            "retreat",
            "then",
            "to",
            "with",
            "withdraw",
        ];
        let plain = self.0.chars().all(|c| c.is_alphanumeric() || " '’-".contains(c))
            && !self.key().split(' ').any(|word| JOINING_WORDS.contains(&word));
        if plain { self.to_string() } else { format!("\"{}\"", straight_double_quotes(&self.0).replace('"', "\"\"")) }
    }
}

/// Control characters, and those that reorder or hide text.
fn is_deceptive(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// Joiners, selectors and fillers: emoji and some scripts need them, but they never tell two names apart.
fn is_ignorable(letter: char) -> bool {
    matches!(letter, '\u{AD}' | '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{200C}'..='\u{200F}' | '\u{2060}'..='\u{2064}' | '\u{FE00}'..='\u{FE0F}')
}

pub fn tidy(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    if spaced.is_ascii() { spaced } else { spaced.nfc().collect() }
}

pub fn straight_double_quotes(text: &str) -> String {
    text.replace(['“', '”', '„'], "\"")
}

/// Text without its case, its Unicode form or the curl of its quotes.
pub fn caseless(text: &str) -> String {
    if text.is_ascii() {
        let mut lowered = tidy(text);
        lowered.make_ascii_lowercase();
        return lowered;
    }
    let straight = straight_double_quotes(&tidy(text)).replace(['‘', '’', 'ʼ'], "'");
    straight
        .nfkc()
        .filter(|&letter| !is_ignorable(letter))
        .flat_map(char::to_lowercase)
        .collect::<String>()
        .replace('ς', "σ")
}

/// Lower-case text without accents: "Hôgdig" gives "hogdig".
pub fn unaccented(text: &str) -> String {
    if text.is_ascii() {
        return caseless(text);
    }
    let bare: String = caseless(text).nfd().filter(|&letter| !is_accent(letter)).nfc().collect();
    [('æ', "ae"), ('œ', "oe"), ('ø', "o"), ('ß', "ss"), ('ł', "l")]
        .into_iter()
        .fold(bare, |text, (letter, plain)| text.replace(letter, plain))
}

/// As `unaccented` for Latin letters. Other scripts keep their marks: "Война" gives "война".
pub fn for_addresses(text: &str) -> String {
    let letters = caseless(text);
    let plain = |letter: char| match letter {
        ..'\u{250}' | '\u{1E00}'..='\u{1EFF}' if letter.is_alphabetic() => unaccented(letter.encode_utf8(&mut [0; 4])),
        _ if is_accent(letter) => String::new(),
        _ => letter.to_string(),
    };
    letters.chars().map(plain).collect()
}

/// Only the marks of Latin, Greek and Cyrillic: in other scripts a mark is part of the letter.
fn is_accent(letter: char) -> bool {
    is_combining_mark(letter) && letter < '\u{370}'
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        Self::new(&text)
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
