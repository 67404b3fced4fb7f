//! Cuts a typed line into words, and an order into its clauses.
//!
//! A name may hold a keyword ("move Road to Ruin to Axis"), so no grammar can cut a line alone:
//! `Phrase::read` tries each possible cut and keeps the one whose names exist.

use std::ops::Range;

use super::{
    lookup::{has_stem, stem},
    name::{Name, straight_double_quotes},
    refusal::Refusal,
};

pub const MAX_LINE_CHARS: usize = 500;
/// The largest number that an order or a file may hold.
pub const MAX_NUMBER: u32 = 1_000_000;
const MAX_READINGS: usize = 256;
const MAX_KEYWORDS: usize = 12;
const PUNCTUATION: [char; 3] = [',', '/', ':'];

#[derive(Debug)]
struct Token {
    span: Range<usize>,
    /// What stood between quotes, which is never a keyword.
    quoted: Option<String>,
    stem: String,
}

#[derive(Debug)]
pub struct Line {
    source: String,
    tokens: Vec<Token>,
}

impl Line {
    pub fn new(text: &str) -> Result<Self, Refusal> {
        let text = text.trim_start_matches('\u{FEFF}').trim();
        let text = ["- ", "* ", "• "].iter().find_map(|bullet| text.strip_prefix(bullet)).unwrap_or(text);
        let source = straight_double_quotes(text);
        let mut tokens = Vec::new();
        let mut start = 0;
        let mut length = 0;
        while let Some(first) = source[start..].chars().next().filter(|&first| first != '#') {
            let rest = &source[start..];
            let (bytes, quoted) = match first {
                '"' => quotation(rest).map(|(bytes, inner)| (bytes, Some(inner)))?,
                _ if first.is_whitespace() || PUNCTUATION.contains(&first) => (first.len_utf8(), None),
                _ => (rest.find(ends_word).unwrap_or(rest.len()), None),
            };
            if !first.is_whitespace() {
                length += rest[..bytes].chars().count() + 1;
                if length > MAX_LINE_CHARS {
                    return Err(Refusal::unreadable(format!("An order can have at most {MAX_LINE_CHARS} characters.")));
                }
                let stem = if quoted.is_some() { String::new() } else { stem(&rest[..bytes]) };
                tokens.push(Token { span: start..start + bytes, quoted, stem });
            }
            start += bytes;
        }
        Ok(Self { source, tokens })
    }

    /// The line without its comment.
    pub fn order(&self) -> &str {
        self.tokens.last().map_or("", |last| &self.source[..last.span.end])
    }

    pub fn phrase(&self) -> Phrase<'_> {
        Phrase { source: &self.source, tokens: &self.tokens }
    }
}

fn too_many_readings() -> Refusal {
    Refusal::unreadable("This line can be read in too many ways. Put quotes around the names.")
}

fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || letter == '#' || PUNCTUATION.contains(&letter)
}

/// The length in bytes of the quotation that `text` starts with, and what it holds.
fn quotation(text: &str) -> Result<(usize, String), Refusal> {
    let mut inner = String::new();
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        if letter == '"' && letters.next_if(|&(_, next)| next == '"').is_none() {
            return Ok((at + 1, inner));
        }
        inner.push(letter);
    }
    Err(Refusal::unreadable("A quote is opened and never closed. Add the closing quote."))
}

/// A run of words from a line.
#[derive(Clone, Copy, Debug)]
pub struct Phrase<'a> {
    source: &'a str,
    tokens: &'a [Token],
}

impl<'a> Phrase<'a> {
    pub fn is_empty(self) -> bool {
        self.tokens.is_empty()
    }

    pub fn len(self) -> usize {
        self.tokens.len()
    }

    /// The words as typed, or the inside of a lone quotation.
    pub fn text(self) -> &'a str {
        if let [Token { quoted: Some(inner), .. }] = self.tokens { inner } else { self.as_written() }
    }

    /// Quotes and all.
    pub fn as_written(self) -> &'a str {
        match self.tokens {
            [] => "",
            [first, ..] => &self.source[first.span.start..self.tokens.last().unwrap_or(first).span.end],
        }
    }

    pub fn split_at(self, words: usize) -> (Self, Self) {
        let (before, after) = self.tokens.split_at(words.min(self.len()));
        (Self { tokens: before, ..self }, Self { tokens: after, ..self })
    }

    /// The rest, if the phrase starts with these keywords or this punctuation mark.
    pub fn after(self, keywords: &str) -> Option<Self> {
        keywords.split(' ').try_fold(self, |rest, keyword| {
            let token = rest.tokens.first().filter(|token| token.quoted.is_none())?;
            let same = match token.stem.as_str() {
                "" => &self.source[token.span.clone()] == keyword,
                word => word == keyword || has_stem(keyword, word),
            };
            same.then(|| rest.split_at(1).1)
        })
    }

    /// The phrase without the first of these optional openings that it has.
    pub fn without(self, openings: &[&str]) -> Self {
        openings.iter().find_map(|opening| self.after(opening)).unwrap_or(self)
    }

    /// Every way to cut the phrase in two at one of these separators.
    pub fn cuts(self, separators: &'a [&'a str]) -> impl Iterator<Item = (Self, Self)> {
        (0..self.len()).filter_map(move |at| {
            let (before, rest) = self.split_at(at);
            separators.iter().find_map(|separator| rest.after(separator)).map(|after| (before, after))
        })
    }

    /// The parts between every separator.
    pub fn parts(self, separators: &'a [&'a str]) -> Vec<Self> {
        let mut parts = Vec::new();
        let mut rest = self;
        while let Some((part, after)) = rest.cuts(separators).next() {
            parts.push(part);
            rest = after;
        }
        parts.push(rest);
        parts
    }

    pub fn starts_with_digit(self) -> bool {
        self.text().trim_start_matches(['-', '+']).starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// A leading whole number, 0 included, and the rest.
    pub fn number(self) -> Result<(u32, Self), Refusal> {
        let (first, rest) = self.split_at(1);
        let typed = first.text().trim_end_matches('.');
        match typed.parse::<u32>() {
            Ok(number) if number <= MAX_NUMBER => Ok((number, rest)),
            _ if typed.is_empty() => Err(Refusal::unreadable("A number is missing.")),
            _ => Err(Refusal::unreadable(format!("“{typed}” is not a whole number from 1 to {MAX_NUMBER}."))),
        }
    }

    /// A leading number of at least 1, and the rest.
    pub fn amount(self) -> Result<(u32, Self), Refusal> {
        match self.number()? {
            (0, _) => Err(Refusal::unreadable("An amount must be at least 1.")),
            found => Ok(found),
        }
    }

    /// The phrase as the name of something new.
    pub fn new_name(self) -> Result<Name, Refusal> {
        Name::new(self.text()).map_err(|error| Refusal::unreadable(error.to_string()))
    }

    /// Builds a value from the clauses that `keywords` open, each at most once and in any order.
    /// The cut with the most clauses that `build` accepts wins.
    pub fn read<T: PartialEq>(
        self,
        keywords: &[&'static str],
        build: impl Fn(&Clauses<'a>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let keywords_found =
            (0..self.len()).filter(|&at| keywords.iter().any(|keyword| self.split_at(at).1.after(keyword).is_some()));
        if keywords_found.count() > MAX_KEYWORDS {
            return Err(too_many_readings());
        }
        let mut readings = Vec::new();
        self.collect_readings(keywords, 0, &mut Vec::new(), &mut readings)?;
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.rest.len()));
        let mut accepted: Option<(usize, T)> = None;
        let mut refusals = Vec::new();
        for reading in &readings {
            if accepted.as_ref().is_some_and(|(clauses, _)| *clauses > reading.rest.len()) {
                break;
            }
            match (build(reading), &accepted) {
                (Ok(value), None) => accepted = Some((reading.rest.len(), value)),
                (Ok(value), Some((_, first))) if value != *first => {
                    return Err(Refusal::unknown("This line can be read in two ways. Put quotes around the names."));
                }
                (Ok(_), Some(_)) => {}
                (Err(refusal), _) => refusals.push(refusal),
            }
        }
        accepted.map(|(_, value)| value).ok_or_else(|| {
            // A reading that got as far as a rule has understood the most.
            let best = refusals.into_iter().min_by_key(|refusal| refusal.rule().is_none());
            best.unwrap_or_else(|| Refusal::unreadable("This line cannot be read."))
        })
    }

    fn collect_readings(
        self,
        keywords: &[&'static str],
        from: usize,
        marks: &mut Vec<(&'static str, Range<usize>)>,
        readings: &mut Vec<Clauses<'a>>,
    ) -> Result<(), Refusal> {
        if readings.len() >= MAX_READINGS {
            return Err(too_many_readings());
        }
        readings.push(self.cut_at(marks));
        for at in from..self.len() {
            let rest = self.split_at(at).1;
            let longest = keywords
                .iter()
                .filter_map(|&keyword| Some((keyword, self.len() - rest.after(keyword)?.len())))
                .max_by_key(|&(_, end)| end);
            if let Some((keyword, end)) = longest.filter(|(keyword, _)| marks.iter().all(|(used, _)| used != keyword)) {
                marks.push((keyword, at..end));
                self.collect_readings(keywords, end, marks, readings)?;
                marks.pop();
            }
        }
        Ok(())
    }

    fn cut_at(self, marks: &[(&'static str, Range<usize>)]) -> Clauses<'a> {
        let until = |mark: usize| marks.get(mark).map_or(self.len(), |(_, words)| words.start);
        let slice = |words: Range<usize>| Self { tokens: &self.tokens[words], ..self };
        let rest = marks.iter().enumerate().map(|(at, (keyword, words))| (*keyword, slice(words.end..until(at + 1))));
        Clauses { head: slice(0..until(0)), rest: rest.collect() }
    }
}

/// One way to cut an order: the words before any keyword, then each keyword's words.
pub struct Clauses<'a> {
    pub head: Phrase<'a>,
    rest: Vec<(&'static str, Phrase<'a>)>,
}

impl<'a> Clauses<'a> {
    pub fn get(&self, keyword: &str) -> Option<Phrase<'a>> {
        self.rest.iter().find(|(found, _)| *found == keyword).map(|&(_, phrase)| phrase)
    }
}
