//! The limits of a group's own game. `docs/limits.md` lists them for users.

use galaxy_engine::kit::refusal::Refusal;

pub const MAX_SEATS: usize = 50;
pub const MAX_RECORDS: usize = 20_000;
pub const MAX_REGIONS: usize = 2000;
pub const MAX_CORNERS: usize = 200;
pub const MAX_BORDERS: usize = 100;
pub const MAX_COORDINATE: u16 = 10_000;
/// Of each of: kinds, a kind's fields, orders, phases, roll tables and routines.
pub const MAX_PARTS: usize = 40;
/// And again, of an order's effects.
pub const MAX_BLANKS: usize = 6;
pub const MAX_CHOICES: usize = 200;
pub const MAX_NUMBER: i64 = 1_000_000_000_000;
pub const MAX_TEXT_CHARS: usize = 2000;
pub const MAX_FORMULA_CHARS: usize = 300;
/// Of brackets in a formula, and of computed fields that use each other.
pub const MAX_DEPTH: usize = 12;
/// By one side in one phase; and again, standing.
pub const MAX_ORDERS: usize = 100;
/// By one player in one phase.
pub const MAX_ROLLS: usize = 50;
/// Between two publications.
pub const MAX_STEPS: usize = 10_000;

/// Of a script, and again of its examples.
pub const MAX_SCRIPT_BYTES: usize = 200_000;
pub const MAX_EXAMPLE_LINES: usize = 10_000;
/// In one run of a script, as are the next five. Each call and each round of a loop burns one.
pub const MAX_FUEL: u64 = 5_000_000;
pub const MAX_SCRIPT_SECONDS: u64 = 2;
pub const MAX_SCRIPT_MEMORY: usize = 16 << 20;
/// Rolls, answers, results and reveals.
pub const MAX_DEEDS: usize = 5000;
pub const MAX_OUTPUT_BYTES: usize = 500_000;
pub const MAX_OFFERS: usize = 10_000;
/// Of all records, as a script leaves them.
pub const MAX_STATE_BYTES: usize = 8_000_000;

/// `what` is plural.
pub(crate) fn at_most(found: usize, most: usize, what: &str) -> Result<(), Refusal> {
    if found > most {
        reject!("There can be at most {most} {what}, and this makes {found}.");
    }
    Ok(())
}

pub(crate) fn short_text(text: &str) -> Result<String, Refusal> {
    at_most(text.chars().count(), MAX_TEXT_CHARS, "characters in a text")?;
    Ok(text.trim().to_owned())
}
