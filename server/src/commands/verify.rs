//! `galaxy verify`

use std::{
    fmt,
    fs::File,
    io::{BufReader, Read},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use galaxy_engine::{
    kit::prose::count,
    record::{Fault, Record, Step, Verified, Verifier},
};
use galaxy_site::json_input::{Input, MAX_FILE_BYTES};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::demo;

/// Standard input cannot be read twice, so it is held in memory.
const MAX_PIPED_BYTES: u64 = 512 * 1024 * 1024;

/// Hands each step of a record to the verifier as it is read.
struct Steps<'a> {
    verifier: Verifier<'a>,
    fault: Option<Fault>,
}

impl<'de> DeserializeSeed<'de> for &mut Steps<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Steps<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a record, with a list of steps")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "steps" => fields.next_value_seed(&mut *self)?,
                _ => fields.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut steps: A) -> Result<(), A::Error> {
        while let Some(step) = steps.next_element::<Step>()? {
            self.fault = self.verifier.check(&step).err();
            if self.fault.is_some() {
                return Err(A::Error::custom("a step is at fault"));
            }
        }
        Ok(())
    }
}

/// `file` is the whole of the record's file. What is wrong with the game in it is a `Fault`.
pub fn verify(record: &Record, file: impl Read, opening: &[u8]) -> Result<Verified> {
    let mut steps = Steps { verifier: Verifier::new(record, &galaxy_catalog::built_in(), opening)?, fault: None };
    let read = serde_json::Deserializer::from_reader(file).deserialize_map(&mut steps);
    match steps.fault {
        Some(fault) => Err(fault.into()),
        None => Ok(read.map(|()| steps.verifier.finish())??),
    }
}

/// A record's head, and its file from the start. A large file is read twice and never held.
fn open(path: &Path) -> Result<(Record, Box<dyn Read>)> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        let reader = || File::open(path).map(BufReader::new);
        let record = serde_json::from_reader(reader()?).with_context(|| path.display().to_string())?;
        return Ok((record, Box::new(reader()?)));
    }
    let input = Input::read_up_to(path, MAX_PIPED_BYTES)?;
    let record = input.only_value("record")?.parse()?;
    Ok((record, Box::new(std::io::Cursor::new(input.into_text()))))
}

fn in_words(counts: Verified) -> String {
    let (steps, rolls) = (count(counts.steps, "step"), count(counts.seeded_rolls, "roll"));
    if counts.older_steps == 0 {
        return format!(
            "Verified: {steps}, {} and {rolls} follow from the seed and the orders.",
            count(counts.events, "event")
        );
    }
    format!(
        "Verified: {rolls} and {} follow from the seed, and the events of {steps} add up.\nThis version did not \
         replay the rules for {} of those steps, which were played under an older revision.",
        count(counts.shuffles, "shuffle"),
        counts.older_steps
    )
}

/// What to print, and the exit code: 1 for a record that has been tampered with.
pub fn run(file: &Path, commitment: Option<&str>, json: bool) -> Result<(String, ExitCode)> {
    let name = if file == Path::new("-") { "standard input".to_owned() } else { file.display().to_string() };
    galaxy_homebrew::script::be_patient();
    let (record, whole) = open(file)?;
    let verdict = match commitment.map(str::trim) {
        Some(published) if !published.eq_ignore_ascii_case(&record.commitment) => Err(Fault::Tampered(format!(
            "The record's commitment is {}, not the one that you gave.",
            record.commitment
        ))),
        _ => match verify(&record, whole, &demo::dice()?) {
            Ok(counts) => Ok(counts),
            Err(error) => Err(error.downcast().with_context(|| name.clone())?),
        },
    };
    let (output, code) = match (verdict, json) {
        (Err(Fault::Unsupported(why)), _) => bail!("{name}: {why}"),
        (Err(Fault::Tampered(fault)), true) => {
            (serde_json::json!({"verified": false, "fault": fault}).to_string(), ExitCode::FAILURE)
        }
        (Err(Fault::Tampered(fault)), false) => {
            (format!("This record has been tampered with.\n{fault}"), ExitCode::FAILURE)
        }
        (Ok(counts), true) => (
            serde_json::json!({"verified": true, "commitment": record.commitment, "rules_replayed": counts.older_steps == 0, "counts": counts}).to_string(),
            ExitCode::SUCCESS,
        ),
        (Ok(counts), false) => {
            let scripted = (counts.scripted_rolls > 0).then(|| {
                format!(
                    "\nIts first {} were given in advance, and are those of the demo’s script.",
                    count(counts.scripted_rolls, "roll")
                )
            });
            let advice =
                format!("Compare its commitment with the one published at the start:\n  {}", record.commitment);
            (
                format!("{}{}\n{advice}", in_words(counts), scripted.unwrap_or_default()),
                ExitCode::SUCCESS,
            )
        }
    };
    Ok((output + "\n", code))
}
