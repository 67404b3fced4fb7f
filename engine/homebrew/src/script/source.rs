//! What is read from a script's text without running it.

use galaxy_engine::kit::lookup::hint;

use super::{Fault, Hook, api};

/// A word, or one mark.
struct Token<'a> {
    text: &'a str,
    at: usize,
}

/// The length of `[[…]]` or `[==[…]==]`, if the text starts with one.
fn long_bracket(text: &str) -> Option<usize> {
    let level = text.strip_prefix('[')?.bytes().take_while(|byte| *byte == b'=').count();
    text[1 + level..].starts_with('[').then_some(())?;
    Some(text.find(&format!("]{}]", "=".repeat(level))).map_or(text.len(), |end| end + level + 2))
}

/// The length of a string from its opening mark to the first of `ends`.
fn string(text: &str, ends: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = text.as_bytes().get(at) {
        at += match byte {
            b'\\' if text.as_bytes()[at..].starts_with(b"\\u{") => 3,
            b'\\' => 2,
            _ if ends.contains(byte) => return at + 1,
            _ => 1,
        };
    }
    text.len()
}

/// Comments and the words in strings are left out. What a string interpolates stands between braces.
fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (mut tokens, mut at) = (Vec::new(), 0);
    // For each open brace, whether it is in a string.
    let mut braces = Vec::new();
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let mut keep = |text| tokens.push(Token { text, at });
        at += if let Some(comment) = rest.strip_prefix("--") {
            2 + long_bracket(comment).or(comment.find(['\n', '\r'])).unwrap_or(comment.len())
        } else if let Some(length) = long_bracket(rest) {
            length
        } else if first == '"' || first == '\'' {
            string(rest, &[first as u8])
        } else if first == '`' || (first == '}' && braces.pop() == Some(true)) {
            let length = string(rest, b"`{");
            if first == '}' {
                keep("}");
            }
            if rest[..length].ends_with('{') {
                braces.push(true);
                keep("{");
            }
            length
        } else if is_in_word(first) {
            let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
            keep(&rest[..length]);
            length
        } else {
            braces.extend((first == '{').then_some(false));
            if !first.is_whitespace() {
                keep(&rest[..first.len_utf8()]);
            }
            first.len_utf8()
        };
    }
    tokens
}

fn line_at(source: &str, at: usize) -> usize {
    source[..at].matches('\n').count() + 1
}

/// Luau goes through a table in an order that depends on how it was filled, and on addresses. So what each `for … in`
/// goes through is passed to a function of the kit, which sorts it. No line moves.
pub(super) fn with_ordered_loops(source: &str) -> String {
    let (mut written, mut done, mut depth) = (String::new(), 0, 0);
    // The depth of brackets at each `in` that has not met its `do`.
    let mut open = Vec::new();
    for Token { text, at } in tokens(source) {
        let (place, insertion) = match text {
            "in" => {
                open.push(depth);
                (at + text.len(), " __in_order(")
            }
            "do" if open.pop_if(|last| *last == depth).is_some() => (at, ") "),
            _ => {
                depth += i32::from(matches!(text, "(" | "[" | "{")) - i32::from(matches!(text, ")" | "]" | "}"));
                continue;
            }
        };
        written.extend([&source[done..place], insertion]);
        done = place;
    }
    written + &source[done..]
}

/// The functions that are not local, nor part of a table.
fn global_functions<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a Token<'a>> {
    tokens.windows(3).enumerate().filter_map(|(at, three)| {
        let is_local = at > 0 && ["local", "const"].contains(&tokens[at - 1].text);
        let is_named = three[1].text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
        (three[0].text == "function" && is_named && three[2].text == "(" && !is_local).then_some(&three[1])
    })
}

pub(super) fn hooks(source: &str) -> Vec<(Hook, usize)> {
    let tokens = tokens(source);
    let find = |hook: Hook| global_functions(&tokens).find(|name| name.text == hook.name());
    Hook::ALL.into_iter().filter_map(|hook| Some((hook, line_at(source, find(hook)?.at)))).collect()
}

/// Misspelt hooks and parts of the API, which a test may never reach.
pub(super) fn slips(source: &str) -> Vec<Fault> {
    const MOST: usize = 10;
    let (tokens, hooks) = (tokens(source), Hook::ALL.map(Hook::name));
    let strays = global_functions(&tokens).filter(|name| !hooks.contains(&name.text)).map(|name| {
        let advice = "For a function of your own, write “local function”.";
        (name.at, format!("“{}” is not a hook.{} {advice}", name.text, hint(name.text, &hooks)))
    });
    let unknown = tokens.windows(4).filter_map(|four| {
        let is_call = four[0].text != "." && four[1].text == "game" && four[2].text == ".";
        (is_call && !api::NAMES.contains(&four[3].text)).then(|| (four[3].at, api::unknown(four[3].text)))
    });
    let misused = tokens.windows(5).filter_map(|five| {
        let advice = match [0, 1, 2, 3, 4].map(|at| five[at].text) {
            [before, "game", ":", name, "("] if before != "." => format!("Write “game.{name}”, with a full stop."),
            ["in", "game", ".", name, "do"] => format!("Write “game.{name}()”, with its brackets."),
            ["local", "function", name, ..]
                if hooks.contains(&name) && tokens.iter().filter(|it| it.text == name).count() == 1 =>
            {
                format!("“{name}” is local, so it is never run. A hook is written without “local”.")
            }
            _ => return None,
        };
        Some((five[1].at, advice))
    });
    let mut slips: Vec<_> = strays.take(MOST).chain(unknown.take(MOST)).chain(misused.take(MOST)).collect();
    slips.sort();
    slips.into_iter().map(|(at, detail)| Fault::at(line_at(source, at), detail)).collect()
}
