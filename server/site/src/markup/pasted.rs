//! Text from a word processor or a mail, read as the Markdown that its writer meant. The stored text stays as typed.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::markdown::EXTENSIONS;

const BULLETS: [char; 10] = ['•', '·', '▪', '■', '●', '◦', '○', '‣', '\u{F0B7}', '\u{F0A7}'];
const DASHES: [&str; 5] = [" — ", "—", " – ", " -- ", " - "];
const BLANKS: [char; 3] = [' ', '\t', '\u{A0}'];
const TITLES: [&str; 8] = ["Mr.", "Mrs.", "Ms.", "Dr.", "St.", "Gen.", "Adm.", "No."];
/// A line this long that stops in the middle of a sentence was broken by a program, not by its writer.
const SHORTEST_WRAPPED: usize = 55;
const LONGEST_DATELINE: usize = 60;

fn starts_a_sentence(text: &str) -> bool {
    text.starts_with(char::is_uppercase) || text.starts_with(['"', '“'])
}

fn ends_a_sentence(line: &str) -> bool {
    let line = line.trim_end_matches(['"', '”', '’', '\'', ')', '*', '_', ' ']);
    line.ends_with(['.', '!', '?', '…', '。']) && !TITLES.iter().any(|title| line.ends_with(title))
}

/// Code and tables, which stay as they are. A tab before a sentence indents a paragraph, and does not make it code.
fn verbatim(text: &str) -> Vec<Range<usize>> {
    let is_prose = |span: &Range<usize>| {
        text[..span.start].ends_with('\t')
            && (text[span.clone()].starts_with(BULLETS)
                || (starts_a_sentence(&text[span.clone()]) && ends_a_sentence(text[span.clone()].trim_end())))
    };
    let spans = crate::markup::markdown::parse(text, EXTENSIONS).filter_map(|(event, span)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if is_prose(&span) => None,
        Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => Some(span),
        _ => None,
    });
    spans.collect()
}

fn is_list_item(line: &str) -> bool {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let marks: &[char] = if rest.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    rest.strip_prefix(marks).is_some_and(|item| item.starts_with(BLANKS))
}

fn with_bullet(line: &str, is_in_markdown_list: bool) -> Option<String> {
    let text = line.trim_start_matches(BLANKS);
    // Word writes its second level with the letter o.
    let item = text.strip_prefix(BULLETS).or(text.strip_prefix("o\t"))?.trim_start_matches(BLANKS);
    let indent = match text.chars().next()? {
        _ if is_in_markdown_list => &line[..line.len() - text.len()],
        'o' | '◦' | '○' | '\u{F0A7}' => "  ",
        _ => "",
    };
    (!item.starts_with(BULLETS)).then(|| format!("{indent}- {item}"))
}

/// Bullets become list items, and indented paragraphs and embeds stand by themselves.
fn with_blocks(text: &str) -> String {
    let mut verbatim = verbatim(text).into_iter().peekable();
    let mut output = String::with_capacity(text.len());
    let (mut end, mut follows_bullet, mut is_in_list) = (0, false, false);
    for whole in text.split_inclusive('\n') {
        let start = end;
        end += whole.len();
        while verbatim.next_if(|span| span.end <= start).is_some() {}
        let line = whole.trim_end_matches('\n');
        if line.trim().is_empty() || verbatim.peek().is_some_and(|span| span.start < end) {
            output.push_str(whole);
            continue;
        }
        let bullet = with_bullet(line, is_in_list);
        let was_bullet = std::mem::replace(&mut follows_bullet, bullet.is_some());
        is_in_list = is_list_item(line) || (is_in_list && line.starts_with(BLANKS));
        let unindented = line.strip_prefix('\t').filter(|rest| !is_in_list && starts_a_sentence(rest));
        output += &match bullet {
            Some(item) => item + "\n",
            None if line.starts_with("{{") && line.trim_end().ends_with("}}") => format!("\n{line}\n\n"),
            None if unindented.is_some() || (was_bullet && starts_a_sentence(line)) => {
                format!("\n{}\n", unindented.unwrap_or(line))
            }
            None => format!("{line}\n"),
        };
    }
    output
}

/// A name in capitals, perhaps with more names after a comma: "THAIN, Tharinian Republic".
pub(super) fn is_place(text: &str) -> bool {
    let (first, rest) = text.split_once(", ").unwrap_or((text, ""));
    let is_allowed = |letter: char| letter.is_uppercase() || letter.is_ascii_digit() || " '’.,()-".contains(letter);
    let is_name = |word: &str| !word.starts_with(char::is_lowercase) || ["of", "the", "and"].contains(&word);
    first.starts_with(char::is_uppercase)
        && first.chars().all(is_allowed)
        && first.chars().filter(|letter| letter.is_uppercase()).count() > 2
        && rest.chars().all(|letter| letter.is_alphabetic() || is_allowed(letter))
        && rest.split(' ').all(is_name)
        && text.chars().count() <= LONGEST_DATELINE
}

/// "THAIN — text" as "**THAIN** — text".
fn with_dateline(line: &str) -> Option<String> {
    let (place, text) = DASHES.iter().filter_map(|dash| line.split_once(dash)).min_by_key(|(place, _)| place.len())?;
    let is_story = starts_a_sentence(text) || !line[place.len()..].starts_with(" - ");
    (is_place(place) && is_story).then(|| format!("**{}** — {text}", place.trim_end()))
}

/// `runs` are a paragraph's text, cut at each plain line break that is not inside emphasis, a link or code.
fn push_paragraph(output: &mut String, runs: &[&str]) {
    let width = |text: &str| text.chars().count();
    let lines = || runs.iter().flat_map(|run| run.lines());
    let is_wrapped = lines().rev().skip(1).any(|line| width(line) >= SHORTEST_WRAPPED && !ends_a_sentence(line));
    let longest = lines().map(width).max().unwrap_or(0);
    let mut starts_paragraph = true;
    for (at, run) in runs.iter().enumerate() {
        output.push_str(with_dateline(run).filter(|_| starts_paragraph).as_deref().unwrap_or(run));
        let Some(next) = runs.get(at + 1).map(|next| next.trim_start()) else { break };
        let line = run.lines().last().unwrap_or_default();
        let is_full =
            is_wrapped && width(line) + 1 + next.split(' ').next().map_or(0, width) >= longest.saturating_sub(4);
        let runs_on = is_full
            || next.starts_with(char::is_lowercase)
            || (is_wrapped && !ends_a_sentence(line) && width(line) >= SHORTEST_WRAPPED);
        starts_paragraph = !runs_on && ends_a_sentence(line) && !runs[at + 1].starts_with(BLANKS);
        output.push_str(if starts_paragraph {
            "\n\n"
        } else if runs_on {
            "\n"
        } else {
            "  \n"
        });
    }
}

pub fn as_markdown(text: &str) -> String {
    let text = with_blocks(&text.replace(['\u{2028}', '\u{2029}'], "\n"));
    let mut output = String::with_capacity(text.len());
    let (mut depth, mut done, mut runs) = (0, 0, None);
    for (event, span) in crate::markup::markdown::parse(&text, EXTENSIONS) {
        match (event, &mut runs) {
            (Event::Start(Tag::Paragraph), None) if depth == 0 => {
                output.push_str(&text[std::mem::replace(&mut done, span.start)..span.start]);
                runs = Some(Vec::new());
            }
            (Event::SoftBreak, Some(runs)) if depth == 0 => {
                runs.push(&text[std::mem::replace(&mut done, span.end)..span.start])
            }
            (Event::End(TagEnd::Paragraph), Some(paragraph)) => {
                paragraph.push(&text[std::mem::replace(&mut done, span.end)..span.end]);
                push_paragraph(&mut output, paragraph);
                runs = None;
            }
            (Event::Start(_), _) => depth += 1,
            (Event::End(_), _) => depth -= 1,
            _ => {}
        }
    }
    output + &text[done..]
}
