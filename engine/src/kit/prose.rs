//! Small pieces of English for refusals and notices.

use std::fmt::Display;

/// "a, b and c", or with another last word.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, last_word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        None => "nothing".to_owned(),
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} {last_word} {last}", items.join(", ")),
    }
}

/// "1 unit", "3 units".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    match noun.strip_suffix('y') {
        _ if number == "1" => format!("1 {noun}"),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// "an observatory", "a capital".
pub fn with_article(noun: impl Display) -> String {
    let noun = noun.to_string();
    let vowel = noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
    format!("{} {noun}", if vowel { "an" } else { "a" })
}

pub fn capitalized(text: impl Display) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Cuts a text at each rule id, such as `G2-4.5` or `BSG-R3`: plain text, then the id that follows it.
pub fn cut_at_rule_ids(text: &str) -> Vec<(&str, Option<&str>)> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (dash, _) in text.match_indices('-') {
        let Some(before) = text.get(start..dash) else { continue };
        let prefix = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
        let after = &text[dash + 1..];
        let number = after[..after.find(|c: char| !c.is_alphanumeric() && c != '.').unwrap_or(after.len())]
            .trim_end_matches('.');
        if is_rule_prefix(prefix) && is_rule_number(number) {
            let end = dash + 1 + number.len();
            pieces.push((&text[start..dash - prefix.len()], Some(&text[dash - prefix.len()..end])));
            start = end;
        }
    }
    pieces.push((&text[start..], None));
    pieces
}

fn is_rule_prefix(prefix: &str) -> bool {
    (2..=3).contains(&prefix.len())
        && prefix.starts_with(|c: char| c.is_ascii_uppercase())
        && prefix.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
}

fn is_rule_number(number: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit());
    number.strip_prefix('R').is_some_and(digits) || number.split_once('.').is_some_and(|(a, b)| digits(a) && digits(b))
}

/// A day of a campaign, which is the same for every reader: "Friday 19 December".
pub fn day_name(date: jiff::civil::Date) -> String {
    // `strftime` would put a whole formatter into the page's module.
    const MONTHS: [&str; 12] = [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];
    format!("{:?} {} {}", date.weekday(), date.day(), MONTHS[date.month() as usize - 1])
}
