//! The pages that a game brings of its own.

pub mod galaxy_ii;
