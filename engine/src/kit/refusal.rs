use std::borrow::Cow;

use serde::Serialize;

/// Why an order was not accepted. A refused order changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub cause: Cause,
    /// One or two sentences: what is wrong, and what would be allowed.
    pub message: String,
    /// No roll or battle earlier in the same draft could make the order legal.
    pub is_certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The line is not an order, whatever the state of the game.
    Unreadable,
    /// The line names something that the player does not know of.
    UnknownName,
    /// The order breaks the rule with this id.
    Rule(Cow<'static, str>),
    /// The game's own script failed, at this line.
    Script(usize),
}

impl Refusal {
    pub fn by(rule: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self { cause: Cause::Rule(rule.into()), message: message.into(), is_certain: false }
    }

    pub fn unreadable(message: impl Into<String>) -> Self {
        Self { cause: Cause::Unreadable, message: message.into(), is_certain: true }
    }

    pub fn unknown(message: impl Into<String>) -> Self {
        Self { cause: Cause::UnknownName, message: message.into(), is_certain: false }
    }

    /// The message, followed by its rule.
    pub fn cited(&self) -> String {
        self.rule().map_or_else(|| self.to_string(), |rule| format!("{self} ({rule})"))
    }

    pub fn rule(&self) -> Option<&str> {
        match &self.cause {
            Cause::Rule(id) => Some(id),
            Cause::Unreadable | Cause::UnknownName | Cause::Script(_) => None,
        }
    }
}

/// Returns a refusal that cites a rule, with a formatted message.
#[macro_export]
macro_rules! refuse {
    (certainly $rule:expr, $($message:tt)+) => {
        return Err($crate::kit::refusal::Refusal {
            is_certain: true,
            ..$crate::kit::refusal::Refusal::by($rule, format!($($message)+))
        })
    };
    ($rule:expr, $($message:tt)+) => {
        return Err($crate::kit::refusal::Refusal::by($rule, format!($($message)+)))
    };
}
pub use refuse;
