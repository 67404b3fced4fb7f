//! Messages and declarations.

use galaxy_engine::kit::{Moment, seat::Seat};

/// A public word about another empire. It binds nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Alliance,
    Peace,
    War,
}

impl Stance {
    pub const ALL: [Self; 3] = [Self::Alliance, Self::Peace, Self::War];

    pub fn key(self) -> &'static str {
        match self {
            Self::Alliance => "alliance",
            Self::Peace => "peace",
            Self::War => "war",
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stance| stance.key() == key)
    }

    /// "war on Red"
    pub fn towards(self, empire: &str) -> String {
        format!("{} {} {empire}", self.key(), if self == Self::War { "on" } else { "with" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub from: Seat,
    pub to: Seat,
    pub stance: Stance,
    pub at: Moment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub from: Seat,
    pub at: Moment,
    pub text: String,
}
