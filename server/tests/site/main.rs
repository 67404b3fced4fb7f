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
mod harness;
mod secrets;
mod store;
mod turns;
