//! Reads the JSON files that users bring, however their editor saved them.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

pub const MAX_FILE_BYTES: u64 = 32 * 1024 * 1024;

pub struct Input {
    name: String,
    text: String,
}

/// One JSON value of a file, and the line that it starts on.
pub struct Record<'a> {
    input: &'a Input,
    line: usize,
    text: &'a str,
}

impl Input {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, MAX_FILE_BYTES)
    }

    pub fn read_up_to(path: &Path, limit: u64) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let unreadable = || format!("{name}: cannot be read");
        let source: Box<dyn Read> =
            if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path).with_context(unreadable)?) };
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes).with_context(unreadable)?;
        if bytes.len() as u64 > limit {
            bail!("{name}: is larger than the limit of {} MiB", limit >> 20);
        }
        let text = decode(&bytes).with_context(|| name.clone())?;
        // Ctrl-Z ends files from some Windows tools.
        Ok(Self { name, text: text.trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n") })
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned() }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// For a file that holds one `what`.
    pub fn only_value(&self, what: &str) -> Result<Record<'_>> {
        let mut records = self.records()?.into_iter();
        match (records.next(), records.next()) {
            (Some(only), None) => Ok(only),
            (_, second) => bail!(
                "{}: a file holds one {what}, and a second value starts here",
                second.map(|second| second.place()).unwrap_or_default()
            ),
        }
    }

    /// The JSON values of the file: one, one to a line, or the items of one list.
    pub fn records(&self) -> Result<Vec<Record<'_>>> {
        let whole = Record { input: self, line: 1, text: &self.text };
        let mut values = serde_json::Deserializer::from_str(&self.text).into_iter::<IgnoredAny>();
        let mut texts = Vec::new();
        let mut start = 0;
        while let Some(value) = values.next() {
            value.map_err(|error| {
                whole.fault(&error, "not valid JSON (it allows no comments, and no comma before a closing bracket)")
            })?;
            texts.push(self.text[start..values.byte_offset()].trim_start());
            start = values.byte_offset();
        }
        if let [list] = texts[..]
            && list.starts_with('[')
        {
            let items: Vec<&serde_json::value::RawValue> = serde_json::from_str(list)?;
            texts = items.into_iter().map(serde_json::value::RawValue::get).collect();
        }
        if texts.is_empty() {
            bail!("{}: is empty", self.name);
        }
        let (mut line, mut counted) = (1, 0);
        let located = texts.into_iter().map(|text| {
            let offset = text.as_ptr().addr() - self.text.as_ptr().addr();
            line += self.text[counted..offset].matches('\n').count();
            counted = offset;
            Record { input: self, line, text }
        });
        Ok(located.collect())
    }
}

impl Record<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        if !self.text.starts_with('{') {
            bail!("{}: expected an object, in {{ }}", self.place());
        }
        let strictly = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(self.text));
        strictly.or_else(|error| {
            let mut value: Value = serde_json::from_str(self.text)?;
            if mend_numbers(&mut value, false) {
                return serde_path_to_error::deserialize(value).with_context(|| self.place());
            }
            let path = error.path().to_string();
            Err(self.fault(error.inner(), if path == "." { "at the top level" } else { &path }))
        })
    }

    pub fn place(&self) -> String {
        format!("{}, line {}", self.input.name, self.line)
    }

    fn fault(&self, error: &serde_json::Error, context: &str) -> anyhow::Error {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = cause.replace("expected u32", "expected a whole number, 0 or more");
        let line = self.line + error.line().max(1) - 1;
        anyhow!("{}, line {line}, column {}: {context}: {cause}", self.input.name, error.column())
    }
}

/// Spreadsheets write 30 as `30.0` or `"30"`. Returns whether there was any such count.
pub fn mend_numbers(value: &mut Value, is_count: bool) -> bool {
    const COUNTS: [&str; 14] = [
        "units",
        "population",
        "defences",
        "food",
        "energy",
        "minerals",
        "science",
        "days",
        "hours",
        "dice",
        "week",
        "owed_turns",
        "seed",
        "defaults",
    ];
    let typed = match value {
        Value::Object(fields) => {
            return fields
                .iter_mut()
                .filter_map(|(key, value)| mend_numbers(value, COUNTS.contains(&key.as_str())).then_some(()))
                .count()
                > 0;
        }
        Value::Array(items) => {
            return items.iter_mut().filter_map(|item| mend_numbers(item, is_count).then_some(())).count() > 0;
        }
        Value::Number(number) if is_count && number.is_f64() => number.to_string(),
        Value::String(text) if is_count => text.trim().to_owned(),
        _ => return false,
    };
    typed.strip_suffix(".0").unwrap_or(&typed).parse::<u32>().map(|count| *value = count.into()).is_ok()
}

/// UTF-8 or UTF-16, with or without a byte-order mark; anything else is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = marked.unwrap_or(match bytes {
        [_, 0, ..] => encoding_rs::UTF_16LE,
        [0, _, ..] => encoding_rs::UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    });
    let (text, _, is_damaged) = encoding.decode(bytes);
    if is_damaged || text.contains('\0') {
        bail!("is not a text file, or is damaged; save it as UTF-8");
    }
    Ok(text.into_owned())
}
