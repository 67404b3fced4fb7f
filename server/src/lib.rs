//! The `galaxy` binary: commands, routes, accounts, the store and the scheduler.
//!
//! This library exists for the binary and its tests; it is not a stable interface.

mod accounts;
pub mod campaigns;
pub mod clock;
pub mod commands;
mod demo;
mod diplomacy;
mod disputes;
mod intelligence;
mod limits;
mod moving;
mod news;
mod play;
mod rules;
mod scheduler;
mod site;
pub mod store;
pub mod web;
