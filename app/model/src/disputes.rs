//! How a dispute stands.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    Statements,
    Ruled,
    Appealed,
    Final,
    Withdrawn,
}

impl State {
    pub fn is_being_heard(self) -> bool {
        matches!(self, Self::Open | Self::Statements | Self::Appealed)
    }

    pub fn is_ruled(self) -> bool {
        matches!(self, Self::Ruled | Self::Final)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Statements => "Taking statements",
            Self::Ruled => "Ruled",
            Self::Appealed => "Under appeal",
            Self::Final => "Ruled, and final",
            Self::Withdrawn => "Withdrawn",
        }
    }
}
