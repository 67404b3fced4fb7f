//! Pages that only Galaxy II has.

pub mod lab;
pub mod simulator;
