//! An order as read from a line or built by a button. It may still be illegal: see `check`.

use galaxy_engine::kit::{name::Name, seat::Seat};

use super::{
    battle::Column,
    data::{Government, Improvement, Stock, Technology, Unique},
    model::{Goods, Known, Phase, PlanetRef},
};

/// Plain names are the player's own planets and forces. `from` picks the planet whose building is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Collect {
        planet: Name,
        stock: Stock,
    },
    Build {
        planet: Name,
        improvement: Improvement,
        garrison: Garrison,
    },
    Demolish {
        improvement: Improvement,
        which: Which,
    },

    Explore {
        from: Option<Name>,
        name: Option<Name>,
    },
    Rename {
        planet: Name,
        to: Name,
    },
    Colonize {
        planet: Name,
        from: Option<Name>,
    },
    Migrate {
        population: u32,
        from: Name,
        to: Name,
    },
    Grow {
        planet: Name,
    },
    Research {
        technology: Technology,
        from: Option<Name>,
    },
    Recon {
        target: ReconTarget,
        from: Option<Name>,
    },
    Government(Government),

    Reinforce {
        force: Name,
        units: u32,
    },
    Upgrade {
        force: Name,
        technology: Technology,
    },
    /// To a planet or a fleet.
    Move {
        force: Name,
        to: Name,
    },
    Attack(Box<AttackOrder>),
    Blockade {
        fleet: Name,
    },
    Lift {
        fleet: Name,
    },
    Defend {
        force: Name,
        formation: Columns,
        retreat: Option<Name>,
    },
    Withdraw {
        to: Option<Name>,
    },
    /// No formation means "withdraw".
    Standing {
        force: Name,
        formation: Option<Vec<Column>>,
    },
    Disband {
        force: Name,
    },

    Offer {
        to: Seat,
        gives: Goods,
        asks: Goods,
    },
    Reply {
        reply: Reply,
        offer: WhichOffer,
    },
    CallOffLoan {
        unique: Unique,
        partner: Seat,
        is_lent_by_me: bool,
    },

    FileReport,
    Resign,
    /// For these winners, for a draw if there are none, or (with no list) to play on.
    Vote(Option<Vec<Seat>>),
    CatchUp,
    SkipMissedTurns,
    End,
}

/// A formation as typed; without one the force is split evenly.
pub type Columns = Option<Vec<Column>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttackOrder {
    pub target: PlanetRef,
    pub force: Name,
    pub formation: Columns,
    pub against: Option<Seat>,
    pub retreat: Option<Name>,
    pub then_blockade: bool,
    pub then_invade: Option<Columns>,
}

/// Whom a new barracks or starbase is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Garrison {
    Unnamed,
    New(Name),
    Existing(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Which {
    On(Name),
    Of(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReconTarget {
    Thing(Known),
    Empire(Seat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Accept,
    Decline,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichOffer {
    Number(u32),
    NewestWith(Seat),
}

/// When an order may be given (G2-R2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    InPhase(Phase),
    /// It needs an open turn, in any phase.
    InTurn,
    /// It opens nothing and belongs to no phase.
    Free,
    Answer,
}

impl Order {
    pub fn timing(&self) -> Timing {
        match self {
            Self::Collect { .. } | Self::Build { .. } => Timing::InPhase(Phase::Economy),
            Self::Explore { .. }
            | Self::Colonize { .. }
            | Self::Grow { .. }
            | Self::Research { .. }
            | Self::Recon { .. }
            | Self::Government(_) => Timing::InPhase(Phase::Expansion),
            Self::Reinforce { .. }
            | Self::Upgrade { .. }
            | Self::Move { .. }
            | Self::Attack(_)
            | Self::Blockade { .. } => Timing::InPhase(Phase::Military),
            Self::Migrate { .. } | Self::End => Timing::InTurn,
            Self::Defend { .. } | Self::Withdraw { .. } => Timing::Answer,
            Self::Demolish { .. }
            | Self::Rename { .. }
            | Self::Lift { .. }
            | Self::Standing { .. }
            | Self::Disband { .. }
            | Self::Offer { .. }
            | Self::Reply { .. }
            | Self::CallOffLoan { .. }
            | Self::FileReport
            | Self::Resign
            | Self::Vote(_)
            | Self::CatchUp
            | Self::SkipMissedTurns => Timing::Free,
        }
    }
}
