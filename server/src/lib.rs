//! The `galaxy` binary: its command line, its start-up and the demo.
//!
//! This library exists for the binary and its tests; it is not a stable interface.

pub mod commands;
mod demo;
#[cfg(test)]
mod fuzz;
