//! The names of things that an edition can add to. An added thing carries its own name, so a stored game, a report or
//! a battle can be read without its edition.

use std::fmt;

use galaxy_engine::kit::{name::tidy, refusal::Refusal};
use serde::{Deserialize, Serialize};

pub const MAX_WORD_BYTES: usize = 31;

/// Letters, digits, spaces and hyphens, from a letter on. It is held inline, so that what it names can be copied.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Word {
    bytes: [u8; MAX_WORD_BYTES],
    length: u8,
}

impl Word {
    pub fn new(typed: &str) -> Result<Self, Refusal> {
        let text = tidy(typed);
        let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || " -".contains(letter));
        if !is_plain || !text.starts_with(char::is_alphabetic) {
            return Err(Refusal::unreadable("A name starts with a letter, and has only letters, digits and hyphens."));
        }
        let mut word = Self { bytes: [0; MAX_WORD_BYTES], length: u8::try_from(text.len()).unwrap_or_default() };
        let room = word.bytes.get_mut(..text.len()).ok_or_else(|| {
            Refusal::unreadable(format!("A name has at most {MAX_WORD_BYTES} letters, or fewer if some have accents."))
        })?;
        room.copy_from_slice(text.as_bytes());
        Ok(word)
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl From<Word> for String {
    fn from(word: Word) -> Self {
        word.to_string()
    }
}

impl TryFrom<String> for Word {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        Self::new(&text)
    }
}

/// The name of a row of an edition.
pub trait Listed: Copy + Eq + fmt::Display + 'static {
    /// With its article: "a government".
    const WHAT: &'static str;

    fn standard() -> impl Iterator<Item = Self>;

    /// Among the standard ones. None for an added one.
    fn place(self) -> Option<usize>;

    fn label(&self) -> &str;

    /// `wanted` is a stem.
    fn answers_to(self, wanted: &str) -> bool;
}

/// Declares a `Listed` enum. A standard one is written as its hyphenated name, and read in any spelling.
macro_rules! listed {
    ($(#[$meta:meta])* $name:ident, $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $label:literal $(| $alias:literal)*),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case", try_from = "String")]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
            #[serde(untagged)]
            Added($crate::data::Word),
        }

        impl $crate::data::Listed for $name {
            const WHAT: &'static str = $what;

            fn standard() -> impl Iterator<Item = Self> {
                [$(Self::$variant),+].into_iter()
            }

            fn place(self) -> Option<usize> {
                enum Place { $($variant),+ }
                match self { $(Self::$variant => Some(Place::$variant as usize),)+ Self::Added(_) => None }
            }

            fn label(&self) -> &str {
                match self { $(Self::$variant => $label,)+ Self::Added(word) => word.as_str() }
            }

            fn answers_to(self, wanted: &str) -> bool {
                let aliases: &[&str] = match self { $(Self::$variant => &[$($alias),*],)+ Self::Added(_) => &[] };
                aliases.iter().chain([&self.label()]).any(|it| galaxy_engine::kit::lookup::has_stem(it, wanted))
            }
        }

        /// Any well-formed name is read. Whether the edition has it is for `Rows::read` to say.
        impl TryFrom<String> for $name {
            type Error = galaxy_engine::kit::refusal::Refusal;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                use $crate::data::{Listed, Rows, Word};
                // Stored games use the plain spelling, which is far cheaper to match.
                let plain = text.replace('-', " ");
                match Self::standard().find(|word| word.label().eq_ignore_ascii_case(&plain)) {
                    Some(word) => Ok(word),
                    None => Rows::default().read(&text).or_else(|it| Word::new(&text).map(Self::Added).map_err(|_| it)),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::data::Listed::label(self))
            }
        }
    };
}
pub(super) use listed;
