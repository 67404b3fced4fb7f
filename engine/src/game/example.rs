//! A rulebook's examples, as the engine worked them.

use std::{any::Any, sync::Arc};

use crate::kit::refusal::Refusal;

#[derive(Clone, Debug)]
pub enum Example {
    Play(Vec<ExampleLine>),
    /// Of a kind that the game's own screens draw.
    Own(Arc<dyn Any + Send + Sync>),
}

/// An example, or why it could not be worked.
pub type Worked = Result<Example, String>;

/// An order or the passing of time, and what came of it.
#[derive(Clone, Debug)]
pub struct ExampleLine {
    pub step: usize,
    /// None for time passing.
    pub empire: Option<String>,
    pub input: String,
    pub outcome: Result<Vec<String>, Refusal>,
}
