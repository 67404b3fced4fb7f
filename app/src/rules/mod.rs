//! The rulebook, and the questions that players ask about it.

pub mod book;
pub mod questions;
