//! A group's own game, through the game interface.

// A helper that cannot do its job should stop its test.
#![allow(clippy::unwrap_used)]

mod designing;
mod open_orders;
mod playing;
mod secrecy;
mod table;
