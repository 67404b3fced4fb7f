//! Titles as parts of addresses.

use galaxy_engine::kit::name::unaccented;

use crate::limits::MAX_SLUG_CHARS;

fn slug(title: &str, is_kept: fn(&char) -> bool) -> String {
    let text = unaccented(title).replace('\'', "");
    let words: Vec<&str> = text.split(|letter| !is_kept(&letter)).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(MAX_SLUG_CHARS).collect::<String>().trim_end_matches('-').to_owned()
}

/// May be empty, as may the next.
pub fn any_script(title: &str) -> String {
    slug(title, |letter| letter.is_alphanumeric())
}

pub fn ascii(title: &str) -> String {
    slug(title, char::is_ascii_alphanumeric)
}

/// Never empty.
pub fn of_post(title: &str) -> String {
    Some(any_script(title)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "post".to_owned())
}
