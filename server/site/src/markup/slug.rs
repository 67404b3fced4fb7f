//! Titles as parts of addresses.

use galaxy_engine::kit::name::for_addresses;
use galaxy_model::limits::MAX_SLUG_CHARS;
use unicode_normalization::char::is_combining_mark;

fn slug(title: &str, is_kept: impl Fn(&char) -> bool) -> String {
    let text = for_addresses(title).replace('\'', "");
    let words: Vec<&str> = text.split(|letter| !is_kept(&letter)).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(MAX_SLUG_CHARS).collect::<String>().trim_end_matches('-').to_owned()
}

/// May be empty, as may the next.
pub fn any_script(title: &str) -> String {
    // A variation selector only chooses how an emoji is drawn.
    let is_mark =
        |letter: char| is_combining_mark(letter) && letter < '\u{20D0}' || ('\u{3099}'..='\u{309A}').contains(&letter);
    slug(title, |letter| letter.is_alphanumeric() || is_mark(*letter))
}

pub fn ascii(title: &str) -> String {
    slug(title, char::is_ascii_alphanumeric)
}

/// Never empty.
pub fn of_post(title: &str) -> String {
    Some(any_script(title)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "post".to_owned())
}
