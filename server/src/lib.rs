//! The `galaxy` binary: commands, routes, accounts, the store and the scheduler.
//!
//! This library exists for the binary and its tests; it is not a stable interface.

mod accounts;
mod api;
mod backup;
pub mod campaigns;
mod changes;
pub mod clock;
pub mod commands;
mod damage;
mod delivery;
mod demo;
mod diplomacy;
mod disputes;
#[cfg(test)]
mod fuzz;
mod games;
mod housekeeping;
mod intelligence;
mod limits;
mod metrics;
mod moving;
mod news;
mod notices;
mod play;
mod rules;
mod scheduler;
mod site;
pub mod store;
mod text;
pub mod web;
