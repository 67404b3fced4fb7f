//! The rulebook and the rules Q&A.

pub mod book;
pub mod questions;
