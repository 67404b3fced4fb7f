//! A group's own game, through the game interface.

// A helper that cannot do its job should stop its test.
#![allow(clippy::unwrap_used)]

mod bots;
mod designing;
mod limits;
mod open_orders;
mod playing;
mod scripts;
mod secrecy;
mod table;
mod workshop;
