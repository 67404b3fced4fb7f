//! Formulas: `sum(regions.grain) + 2`, `count(armies where strength > 3)`, `team = Wolves and alive`.
//!
//! A formula is checked against the design when it is read, and can then not fail. So whether one is refused never
//! depends on a record.

mod evaluation;
mod reading;

use std::rc::Rc;

use galaxy_engine::kit::refusal::Refusal;

pub(crate) use self::evaluation::Evaluator;
use crate::{
    design::{Blank, Design, Holds, Kind, Visibility},
    world::Value,
};

#[derive(Debug)]
enum Expression {
    Constant(Value),
    This,
    Blank(usize),
    Field(Box<Self>, String),
    Name(Box<Self>),
    Call(Function, Vec<Self>),
    Total(Box<Total>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    Less,
    Not,
    And,
    Or,
    Min,
    Max,
    If,
}

#[derive(Debug)]
struct Total {
    /// Tells it from every other total, so that it is worked out once.
    key: Rc<str>,
    kind: String,
    /// The field by which its records belong to this one; none for them all.
    link: Option<String>,
    term: Expression,
    filter: Expression,
}

/// What a formula's names refer to.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub design: &'a Design,
    pub kind: &'a Kind,
    /// An order's.
    pub blanks: &'a [Blank],
}

#[derive(Debug)]
pub(crate) struct Formula {
    expression: Expression,
    /// Who can see all that it reads. `Owner` means the owner of the record that it is worked out for.
    pub secrecy: Visibility,
    /// The computed fields that it reads, each with its kind.
    pub uses: Vec<(String, String)>,
}

impl<'a> Scope<'a> {
    pub fn of(design: &'a Design, kind: &'a Kind) -> Self {
        Self { design, kind, blanks: &[] }
    }

    /// A formula for a value that such a field takes.
    pub fn value(self, text: &str, holds: &Holds) -> Result<Formula, Refusal> {
        reading::read(self, text, holds)
            .map_err(|fault| Refusal::unreadable(format!("“{}” cannot be used. {fault}", text.trim())))
    }

    /// An empty one always holds.
    pub fn condition(self, text: &str) -> Result<Formula, Refusal> {
        self.value(if text.trim().is_empty() { "yes" } else { text }, &Holds::YesNo)
    }
}

impl Formula {
    pub fn constant(value: Value) -> Self {
        Self { expression: Expression::Constant(value), secrecy: Visibility::Everyone, uses: Vec::new() }
    }
}
