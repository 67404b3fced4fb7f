//! Text that is ready for a page.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// HTML that the server has rendered from Markdown and sanitized. Nothing else is ever put in a page unescaped.
#[derive(Clone, Debug, Default)]
pub struct SafeHtml(pub String);

/// Text as one part of a path.
pub fn segment(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug)]
pub struct Difference(pub Vec<(Edit, String)>);

impl Difference {
    /// With the middle of each long unchanged stretch left out.
    pub fn abridged(self) -> Self {
        const CONTEXT_WORDS: usize = 14;
        let last = self.0.len().saturating_sub(1);
        let abridge = |(place, (edit, text)): (usize, (Edit, String))| {
            let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
            if edit != Edit::Kept || words.len() <= 3 * CONTEXT_WORDS {
                return (edit, text);
            }
            let [head, tail] = [place > 0, place < last].map(|is_kept| if is_kept { CONTEXT_WORDS } else { 0 });
            (edit, format!("{}… {}", words[..head].concat(), words[words.len() - tail..].concat()))
        };
        Self(self.0.into_iter().enumerate().map(abridge).collect())
    }
}

/// Pieces of text, and whether each is a match.
pub struct Snippet(pub Vec<(String, bool)>);
