//! The backup file: gzipped lines of JSON. A head, each table's name and rows, and a checksum of all that.

use std::{
    fs::File,
    io::{BufRead, BufReader, BufWriter, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};
use galaxy_model::limits::MAX_BACKUP_LINE_BYTES;
use galaxy_store::schema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const FORMAT: u32 = 1;
const LONGEST_HEAD: u64 = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    #[serde(rename = "galaxy-backup")]
    format: u32,
    pub schema: i64,
    pub made: String,
}

impl Head {
    pub fn new(schema: i64, made: String) -> Self {
        Self { format: FORMAT, schema, made }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Line {
    Row(Vec<Value>),
    Table { table: String, columns: Vec<String> },
    End { sha256: String },
}

pub struct Writer {
    output: GzEncoder<BufWriter<File>>,
    hash: Sha256,
}

impl Writer {
    pub fn new(file: File) -> Self {
        // Level 1 uses fixed codes, which make the file far larger.
        Self { output: GzEncoder::new(BufWriter::new(file), Compression::new(2)), hash: Sha256::new() }
    }

    pub fn write(&mut self, line: &impl Serialize) -> Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        self.hash.update(&bytes);
        bytes.push(b'\n');
        Ok(self.output.write_all(&bytes)?)
    }

    /// Returns once the file is on disk.
    pub fn finish(mut self) -> Result<()> {
        self.write(&Line::End { sha256: hex::encode(self.hash.clone().finalize()) })?;
        Ok(self.output.finish()?.into_inner()?.sync_all()?)
    }
}

pub struct Reader {
    input: Box<dyn BufRead + Send>,
    hash: Sha256,
    number: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<(Head, Self)> {
        Self::of(BufReader::new(File::open(path).context("cannot be read")?))
    }

    /// A browser may have unpacked the file as it downloaded it.
    pub fn of(mut input: impl BufRead + Send + 'static) -> Result<(Head, Self)> {
        let start = input.fill_buf().context("cannot be read")?;
        ensure!(!start.is_empty(), "is empty");
        ensure!(
            !start.starts_with(b"SQLite format"),
            "is a SQLite database, not a backup; copy it into a data folder as galaxy.db"
        );
        let input: Box<dyn BufRead + Send> = match start.starts_with(&[0x1f, 0x8b]) {
            true => Box::new(BufReader::new(MultiGzDecoder::new(input))),
            false => Box::new(input),
        };
        let mut reader = Self { input, hash: Sha256::new(), number: 0 };
        let first = reader.bytes(LONGEST_HEAD)?;
        let head: Head = serde_json::from_slice(&first).ok().context("is not a Galaxy backup")?;
        ensure!(
            head.format <= FORMAT && head.schema <= schema::latest(),
            "was made by a newer version of Galaxy (format {}, schema {}); restore it with that version",
            head.format,
            head.schema
        );
        ensure!(head.schema >= 1, "is not a Galaxy backup");
        reader.hash.update(&first);
        Ok((head, reader))
    }

    /// Without its ending, which the checksum leaves out.
    fn bytes(&mut self, most: u64) -> Result<Vec<u8>> {
        self.number += 1;
        let mut bytes = Vec::new();
        let read = self.input.by_ref().take(most).read_until(b'\n', &mut bytes);
        read.with_context(|| format!("is damaged or cut short at line {}", self.number))?;
        Ok(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes).trim_ascii_end().to_vec())
    }

    /// None at the end, once the whole file has proved sound.
    pub fn next_line(&mut self) -> Result<Option<Line>> {
        let bytes = self.bytes(MAX_BACKUP_LINE_BYTES)?;
        ensure!(!bytes.is_empty(), "is cut short at line {}", self.number);
        // Serde's own message could quote a secret.
        match serde_json::from_slice(&bytes) {
            Ok(Line::End { sha256 }) => {
                ensure!(sha256 == hex::encode(self.hash.clone().finalize()), "is damaged: its checksum does not match");
                let mut rest = Vec::new();
                self.input.by_ref().take(LONGEST_HEAD).read_to_end(&mut rest).context("is damaged at its end")?;
                ensure!(rest.trim_ascii().is_empty(), "goes on after its end");
                Ok(None)
            }
            Ok(line) => {
                self.hash.update(&bytes);
                Ok(Some(line))
            }
            Err(_) => bail!("is damaged or cut short at line {}", self.number),
        }
    }
}
