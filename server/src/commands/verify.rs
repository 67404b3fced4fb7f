//! `galaxy verify`

use std::{path::Path, process::ExitCode};

use anyhow::{Result, bail};
use galaxy_engine::{
    kit::prose::count,
    record::{Fault, Record},
};

use super::input::Input;
use crate::demo;

const MAX_RECORD_BYTES: u64 = 512 * 1024 * 1024;

/// What to print, and the exit code: 1 for a record that has been tampered with.
pub fn run(file: &Path, commitment: Option<&str>, json: bool) -> Result<(String, ExitCode)> {
    let input = Input::read_up_to(file, MAX_RECORD_BYTES)?;
    let record: Record = input.only_value("record")?.parse()?;
    let verdict = match commitment.map(str::trim) {
        Some(published) if !published.eq_ignore_ascii_case(&record.commitment) => Err(Fault::Tampered(format!(
            "The record's commitment is {}, not the one that you gave.",
            record.commitment
        ))),
        _ => record.verify(&demo::dice()?),
    };
    let (output, code) = match (verdict, json) {
        (Err(Fault::Unsupported(why)), _) => bail!("{}: {why}", input.name()),
        (Err(Fault::Tampered(fault)), true) => {
            (serde_json::json!({"verified": false, "fault": fault}).to_string(), ExitCode::FAILURE)
        }
        (Err(Fault::Tampered(fault)), false) => {
            (format!("This record has been tampered with.\n{fault}"), ExitCode::FAILURE)
        }
        (Ok(counts), true) => (
            serde_json::json!({"verified": true, "commitment": record.commitment, "counts": counts}).to_string(),
            ExitCode::SUCCESS,
        ),
        (Ok(counts), false) => {
            let scripted = (counts.scripted_rolls > 0).then(|| {
                format!(
                    "\nIts first {} were given in advance, and are those of the demo’s script.",
                    count(counts.scripted_rolls, "roll")
                )
            });
            let checked = format!(
                "{}, {} and {}",
                count(counts.steps, "step"),
                count(counts.events, "event"),
                count(counts.seeded_rolls, "roll")
            );
            let advice =
                format!("Compare its commitment with the one published at the start:\n  {}", record.commitment);
            (
                format!(
                    "Verified: {checked} follow from the seed and the orders.{}\n{advice}",
                    scripted.unwrap_or_default()
                ),
                ExitCode::SUCCESS,
            )
        }
    };
    Ok((output + "\n", code))
}
