//! Finding what a player meant: names as people type them, words of a game, and suggestions.

use super::{
    name::{Name, caseless, tidy, unaccented},
    prose::list,
    refusal::Refusal,
};

/// What else may differ between a typed name and the real one.
#[derive(Clone, Copy)]
pub enum Slack {
    None,
    /// "Spartan" finds the Spartans.
    Plural,
    /// "Dominion" finds The Dominion, and the reverse.
    Article,
}

/// The candidates that match `typed` most closely: exactly, else in any case, else loosely.
pub fn matches<T>(typed: &str, candidates: Vec<T>, name: impl Fn(&T) -> &Name, slack: Slack) -> Vec<T> {
    // Names are kept tidy, so the usual case needs no copy of each.
    if candidates.iter().any(|candidate| name(candidate).as_str() == typed) {
        return candidates.into_iter().filter(|candidate| name(candidate).as_str() == typed).collect();
    }
    let loosest = |text: &str| match slack {
        Slack::None => letters(text),
        Slack::Plural => stem(text),
        Slack::Article => letters(caseless(text).strip_prefix("the ").unwrap_or(text)),
    };
    let tiers: [&dyn Fn(&str) -> String; 4] = [&tidy, &caseless, &letters, &loosest];
    for key in tiers {
        let wanted = key(typed);
        let is_match = |candidate: &T| key(name(candidate).as_str()) == wanted;
        if !wanted.is_empty() && candidates.iter().any(is_match) {
            return candidates.into_iter().filter(is_match).collect();
        }
    }
    Vec::new()
}

fn letters(text: &str) -> String {
    unaccented(text).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// A word or phrase of the game without its case, spacing, plural or British spelling.
pub fn stem(text: &str) -> String {
    unaccented(text).split(|letter: char| !letter.is_alphanumeric()).map(singular).collect()
}

/// For the game's own words. Most are told apart by their first letter, which is far cheaper than stemming them.
pub fn has_stem(spelling: &str, wanted: &str) -> bool {
    let initial = spelling.chars().next().filter(char::is_ascii_alphanumeric);
    initial.is_none_or(|initial| wanted.starts_with(initial.to_ascii_lowercase())) && stem(spelling) == wanted
}

fn singular(word: &str) -> String {
    let single = if let Some(start) = word.strip_suffix("ies") {
        format!("{start}y")
    } else if word.ends_with("sses") || word.ends_with("xes") {
        word[..word.len() - 2].to_owned()
    } else if word.len() > 2 && !word.ends_with("ss") {
        word.strip_suffix('s').unwrap_or(word).to_owned()
    } else {
        word.to_owned()
    };
    match single.as_str() {
        "colonise" => "colonize".to_owned(),
        "capitol" => "capital".to_owned(),
        "centre" => "center".to_owned(),
        _ => single,
    }
}

/// The option that `typed` most likely misspells or abbreviates, if one is near enough.
pub fn nearest<'a>(typed: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = letters(typed);
    let length = typed.chars().count();
    let allowed = (length / 3).clamp(1, 4) + usize::from(length == 5);
    options
        .into_iter()
        .filter_map(|option| {
            let key = letters(option);
            let distance = strsim::osa_distance(&typed, &key);
            let part = length >= 3 && key.contains(&typed);
            (distance <= allowed || part).then_some((distance, option))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, option)| option)
}

/// "Did you mean …?" if an option is near, else the options themselves if they are few.
pub fn hint(typed: &str, options: &[&str]) -> String {
    const MOST_LISTED: usize = 13;
    match nearest(typed, options.iter().copied()) {
        Some(option) => format!(" Did you mean “{option}”?"),
        None if (1..=MOST_LISTED).contains(&options.len()) => format!(" Choose from {}.", list(options, "or")),
        None => String::new(),
    }
}

/// A closed set of a game's words, such as its resources.
pub trait Vocabulary: Copy + 'static {
    /// What one of these is called, with its article: "a resource".
    const WHAT: &'static str;
    const ALL: &'static [Self];

    fn label(self) -> &'static str;

    /// Other accepted spellings.
    fn aliases(self) -> &'static [&'static str] {
        &[]
    }

    fn find(typed: &str) -> Option<Self> {
        let wanted = stem(typed);
        let is_wanted = |spelling: &&str| has_stem(spelling, &wanted);
        Self::ALL.iter().copied().find(|word| is_wanted(&word.label()) || word.aliases().iter().any(is_wanted))
    }

    fn read(typed: &str) -> Result<Self, Refusal> {
        Self::find(typed).ok_or_else(|| {
            let labels: Vec<&str> = Self::ALL.iter().map(|word| word.label()).collect();
            Refusal::unreadable(format!("“{typed}” is not {}.{}", Self::WHAT, hint(typed, &labels)))
        })
    }
}

/// Declares a `Vocabulary` enum. It is written as its hyphenated name, and read in any spelling.
#[macro_export]
macro_rules! vocabulary {
    ($(#[$meta:meta])* $name:ident, $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $label:literal $(| $alias:literal)*),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case", try_from = "String")]
        pub enum $name { $($(#[$variant_meta])* $variant),+ }

        impl $crate::kit::lookup::Vocabulary for $name {
            const WHAT: &'static str = $what;
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn label(self) -> &'static str {
                match self { $(Self::$variant => $label),+ }
            }

            fn aliases(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($alias),*]),+ }
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::kit::refusal::Refusal;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                use $crate::kit::lookup::Vocabulary;
                // Stored games use the plain spelling, which is far cheaper to match.
                let plain = |label: &str| label.eq_ignore_ascii_case(&text.replace('-', " "));
                Self::ALL.iter().copied().find(|word| plain(word.label())).map_or_else(|| Self::read(&text), Ok)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::kit::lookup::Vocabulary::label(*self))
            }
        }
    };
}
pub use vocabulary;
