//! The site from outside: the real binary, real databases, and plain HTTP.

// A helper that cannot do its job should stop its test.
#![allow(clippy::unwrap_used)]

mod accounts;
mod blog;
mod campaigns;
mod clock;
mod commands;
mod crash;
mod demo;
mod diplomacy;
mod harness;
mod intelligence;
mod record;
mod secrets;
mod store;
mod turns;
