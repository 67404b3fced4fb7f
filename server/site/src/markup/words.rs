//! Words as search sees them: without case or accents, and the same on both databases.

use std::ops::Range;

use galaxy_engine::kit::name::unaccented;
use galaxy_model::{limits::MAX_SEARCH_TERMS, text::Snippet};
use galaxy_store::search::{Phrase, Word};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::char::is_combining_mark;

const LONGEST_WORD: usize = 40;
/// A shorter stem, taken as a prefix, would match too much.
const SHORTEST_PREFIX: usize = 4;
const SNIPPET_WORDS: Range<usize> = 8..36;

fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || is_combining_mark(letter)
}

/// Thai, kana and ideographs are written without spaces. So each counts as a word, and a query as a phrase.
fn stands_alone(letter: char) -> bool {
    matches!(letter, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}'  | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Each word's place in the text, and its folded form.
fn spans(text: &str) -> Vec<(Range<usize>, String)> {
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (at, letter) in text.char_indices().filter(|&(_, letter)| is_in_a_word(letter)) {
        let end = at + letter.len_utf8();
        match places
            .last_mut()
            .filter(|last| last.end == at && (is_combining_mark(letter) || (is_open && !stands_alone(letter))))
        {
            Some(last) => last.end = end,
            None => {
                places.push(at..end);
                is_open = !stands_alone(letter);
            }
        }
    }
    let fold = |place: Range<usize>| {
        let folded: String = unaccented(&text[place.clone()])
            .chars()
            .filter(|&letter| is_in_a_word(letter))
            .take(LONGEST_WORD)
            .collect();
        (!folded.is_empty()).then_some((place, folded))
    };
    places.into_iter().filter_map(fold).collect()
}

pub fn of(text: &str) -> Vec<String> {
    spans(text).into_iter().map(|(_, word)| word).collect()
}

pub fn exact_phrase(text: &str) -> Phrase {
    of(text).into_iter().map(|text| Word { text, is_prefix: false }).collect()
}

/// The forms that a typed word stands for: "blockades" finds "blockaded".
fn forms_of(word: &str) -> Vec<Word> {
    // Korean joins its particles to the end of a word.
    if word.ends_with(|letter| matches!(letter, '\u{1100}'..='\u{11FF}' | '\u{AC00}'..='\u{D7A3}')) {
        return vec![Word { text: word.to_owned(), is_prefix: true }];
    }
    let stem = Stemmer::create(Algorithm::English).stem(word);
    let shared: String = word.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter).collect();
    if shared.chars().count() >= SHORTEST_PREFIX {
        return vec![Word { text: shared, is_prefix: true }];
    }
    let other_number = match (word.strip_suffix("ies"), word.strip_suffix('y')) {
        (Some(root), _) => format!("{root}y"),
        (_, Some(root)) => format!("{root}ies"),
        _ => format!("{stem}s"),
    };
    [word.to_owned(), stem.into_owned(), other_number].map(|text| Word { text, is_prefix: false }).into()
}

#[easy_ext::ext]
impl Word {
    fn matches(&self, word: &str) -> bool {
        if self.is_prefix { word.starts_with(&self.text) } else { word == self.text }
    }
}

/// What a reader typed. Every term must be found; words in quotes are one exact term.
pub struct Query(pub Vec<Vec<Phrase>>);

impl Query {
    pub fn parse(typed: &str) -> Self {
        let loosely = |chunk: &str| match of(chunk).as_slice() {
            [word] => forms_of(word).into_iter().map(|form| vec![form]).collect(),
            _ => vec![exact_phrase(chunk)],
        };
        let terms = typed.split(['"', '“', '”']).enumerate().flat_map(|(at, part)| match at % 2 {
            0 => part.split_whitespace().map(loosely).collect(),
            _ => vec![vec![exact_phrase(part)]],
        });
        Self(
            terms
                .filter(|term: &Vec<Phrase>| term.iter().all(|phrase| !phrase.is_empty()))
                .take(MAX_SEARCH_TERMS)
                .collect(),
        )
    }

    /// From a sentence: its longer words, less those that every question has.
    pub fn of_telling_words(sentence: &str) -> Self {
        const COMMON: &str = "the and can for may how why you are not does what when with that this have from there \
                              which where should could would more than";
        let mut words = of(sentence);
        words.retain(|word| word.chars().count() > 2 && !COMMON.split(' ').any(|common| common == word));
        Self::parse(&words.join(" "))
    }

    /// Where a term stands among `words`.
    fn hits<'a>(term: &'a [Phrase], words: &'a [String]) -> impl Iterator<Item = Range<usize>> + 'a {
        term.iter().flat_map(move |phrase| {
            let is_here = |window: &[String]| phrase.iter().zip(window).all(|(sought, word)| sought.matches(word));
            words
                .windows(phrase.len())
                .enumerate()
                .filter(move |(_, window)| is_here(window))
                .map(|(at, window)| at..at + window.len())
        })
    }

    /// How many of the terms a text holds. This is for short lists that have no index.
    pub fn terms_in(&self, text: &str) -> usize {
        let words = of(text);
        self.0.iter().filter(|term| Self::hits(term, &words).next().is_some()).count()
    }

    pub fn matches(&self, text: &str) -> bool {
        !self.0.is_empty() && self.terms_in(text) == self.0.len()
    }

    /// The words around the first match, or the opening ones.
    pub fn snippet(&self, text: &str) -> Snippet {
        let (places, words): (Vec<_>, Vec<_>) = spans(text).into_iter().unzip();
        let mut is_hit = vec![false; words.len()];
        for hit in self.0.iter().flat_map(|term| Self::hits(term, &words)) {
            is_hit[hit].fill(true);
        }
        let first = is_hit.iter().position(|&hit| hit).unwrap_or(0).saturating_sub(SNIPPET_WORDS.start);
        let last = words.len().min(first + SNIPPET_WORDS.end);
        let mut pieces = vec![((if first > 0 { "… " } else { "" }).to_owned(), false)];
        let mut done = if first > 0 { places[first].start } else { 0 };
        for at in (first..last).filter(|&at| is_hit[at]) {
            pieces.push((text[done..places[at].start].to_owned(), false));
            pieces.push((text[places[at].clone()].to_owned(), true));
            done = places[at].end;
        }
        pieces.push((
            if last < words.len() {
                format!("{} …", &text[done..places[last - 1].end])
            } else {
                text[done..].to_owned()
            },
            false,
        ));
        pieces.retain(|(piece, _)| !piece.is_empty());
        Snippet(pieces)
    }
}
