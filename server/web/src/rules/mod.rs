//! Rulebooks and their editions, and the rules Q&A.

pub mod drafting;
pub mod edition_change;
pub mod history;
pub mod library;
pub mod questions;
mod rows;
