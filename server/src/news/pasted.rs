//! Text from a word processor or a mail, read as the Markdown that its writer meant. The stored text stays as typed.

use std::ops::RangeInclusive;

const BULLETS: [char; 10] = ['•', '·', '▪', '■', '●', '◦', '○', '‣', '\u{F0B7}', '\u{F0A7}'];
const DASHES: [&str; 4] = [" — ", " – ", " -- ", " - "];
/// Mail programs break lines at about this length, in the middle of a sentence.
const WRAPPED: RangeInclusive<usize> = 55..=80;
const LONGEST_DATELINE: usize = 60;

fn is_numbered(line: &str) -> bool {
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (1..=3).contains(&(line.len() - rest.len())) && [". ", ") ", ".\t", ")\t"].iter().any(|mark| rest.starts_with(mark))
}

fn is_list_item(line: &str) -> bool {
    let line = line.trim_start();
    ["- ", "* ", "+ ", "-\t", "*\t"].iter().any(|mark| line.starts_with(mark)) || is_numbered(line)
}

/// A line that Markdown would simply run on from the one before.
fn is_plain(line: &str) -> bool {
    let is_underline = line.trim_end().chars().all(|letter| letter == '-' || letter == '=');
    !is_underline
        && !is_list_item(line)
        && !line.starts_with([' ', '\t', '#', '>'])
        && !line.contains(" | ")
        && !line.starts_with('|')
}

fn is_embed(line: &str) -> bool {
    line.starts_with("{{") && line.trim_end().ends_with("}}")
}

fn ends_a_sentence(line: &str) -> bool {
    line.trim_end_matches(['"', '”', '’', '\'', ')', '*', '_', ' ']).ends_with(['.', '!', '?', '…', '。'])
}

fn with_bullet(line: &str) -> Option<String> {
    let text = line.trim_start_matches([' ', '\t', '\u{A0}']);
    let indent = if text.len() + 1 < line.len() && text.starts_with(['◦', '○']) { "  " } else { "" };
    // Word writes its second level with the letter o.
    let (indent, item) =
        text.strip_prefix(BULLETS).map(|item| (indent, item)).or(text.strip_prefix("o\t").map(|item| ("  ", item)))?;
    Some(format!("{indent}- {}", item.trim_start_matches([' ', '\t', '\u{A0}'])))
}

/// "THAIN — text" as "**THAIN** — text".
fn with_dateline(line: &str) -> Option<String> {
    let (place, text) = DASHES.iter().filter_map(|dash| line.split_once(dash)).min_by_key(|(place, _)| place.len())?;
    let is_allowed = |letter: char| letter.is_uppercase() || letter.is_ascii_digit() || " '’.,()-".contains(letter);
    let is_place = place.starts_with(char::is_uppercase)
        && place.chars().all(is_allowed)
        && place.chars().filter(|letter| letter.is_uppercase()).count() > 2
        && place.chars().count() <= LONGEST_DATELINE;
    is_place.then(|| format!("**{}** — {text}", place.trim_end()))
}

/// What stands between two lines of one block.
fn joint(line: &str, next: &str, is_wrapped: bool) -> &'static str {
    let has_break = line.ends_with("  ") || line.ends_with('\\');
    let is_full = is_wrapped
        && line.chars().count() + next.split(' ').next().unwrap_or_default().chars().count() >= *WRAPPED.start();
    match () {
        () if is_embed(line) || is_embed(next) => "\n\n",
        () if has_break || is_full || !is_plain(next) || next.starts_with(char::is_lowercase) => "\n",
        () if is_list_item(line) => "\n\n",
        () if !is_plain(line) => "\n",
        () if ends_a_sentence(line) => "\n\n",
        () => "  \n",
    }
}

fn push_block(output: &mut String, block: &mut Vec<String>) {
    let lengths = || block.iter().map(|line| line.chars().count());
    let is_wrapped = lengths().all(|length| length <= *WRAPPED.end())
        && block.iter().rev().skip(1).any(|line| WRAPPED.contains(&line.chars().count()) && !ends_a_sentence(line));
    for (at, line) in block.iter().enumerate() {
        let starts_paragraph = output.is_empty() || output.ends_with("\n\n");
        output.push_str(with_dateline(line).filter(|_| starts_paragraph).as_ref().unwrap_or(line));
        output.push_str(block.get(at + 1).map_or("\n", |next| joint(line, next, is_wrapped)));
    }
    block.clear();
}

pub fn as_markdown(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    let mut block = Vec::new();
    let (mut fence, mut is_in_list) = (None, false);
    for line in text.split(['\n', '\u{2028}', '\u{2029}']) {
        let mark = ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark));
        if fence.is_some() || mark.is_some() || line.trim().is_empty() {
            push_block(&mut output, &mut block);
            output.push_str(if fence.is_some() || mark.is_some() { line } else { "" });
            output.push('\n');
            fence = if fence.is_none() { mark } else { fence.filter(|_| fence != mark) };
            continue;
        }
        // A tab before a sentence indents a paragraph; it does not make it code.
        let unindented = line
            .strip_prefix('\t')
            .filter(|rest| !is_in_list && (rest.starts_with(char::is_uppercase) || rest.starts_with(['"', '“'])));
        let line = with_bullet(line).unwrap_or_else(|| unindented.unwrap_or(line).to_owned());
        is_in_list = is_list_item(&line) || (is_in_list && line.starts_with([' ', '\t']));
        block.push(line);
    }
    push_block(&mut output, &mut block);
    output
}
