//! The parts that every ruleset shares. Nothing here knows any one game.

pub mod bots;
pub mod chance;
pub mod counts;
pub mod dice;
mod dice_expression;
pub mod fields;
mod lackey;
pub mod lookup;
pub mod name;
pub mod news;
pub mod notice;
pub mod numeric_settings;
pub mod phrase;
pub mod prose;
pub mod rates;
pub mod refusal;
pub mod rows;
pub mod seat;
pub mod sheet;

/// A moment, in seconds since the Unix epoch. The engine is told the time; it never asks.
pub type Moment = i64;

pub const HOUR: Moment = 3600;
