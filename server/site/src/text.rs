//! The one place where a file's bytes become text.

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Some exports leave one after a text.
const STRAY_NULS: usize = 3;

pub struct Text {
    pub text: String,
    /// The encoding's name, if it is not Unicode. The letters are then worth a look.
    pub legacy: Option<&'static str>,
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// A byte-order mark counts first, then what the file declares, and then what its bytes look like.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<Text> {
    let (text, encoding, is_damaged) = declared.unwrap_or_else(|| detect(bytes)).decode(bytes);
    let is_sound = declared.is_some() || !is_damaged;
    ensure!(
        is_sound && text.chars().take(1024).filter(|letter| *letter == '\0').count() <= STRAY_NULS,
        "is not a text file, or is damaged, or is UTF-16 with no byte-order mark; save it as UTF-8"
    );
    Ok(Text { text: text.into_owned(), legacy: (encoding.output_encoding() != UTF_8).then(|| encoding.name()) })
}

/// Line endings become `\n`, and other control characters go: they would break a feed or a database.
pub fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{B}', '\u{C}'], "\n");
    text.replace(|c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "")
}
