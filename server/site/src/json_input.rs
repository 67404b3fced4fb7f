//! Reads the JSON files that users bring, however their editor saved them.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::text::{self, Text};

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
        let Text { text, legacy } = text::decode(&bytes, None).with_context(|| name.clone())?;
        if let Some(encoding) = legacy {
            eprintln!("{name}: is not Unicode, and is read as {encoding}");
        }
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
        strictly.map_err(|error| {
            let path = error.path().to_string();
            self.fault(error.inner(), if path == "." { "at the top level" } else { &path })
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
