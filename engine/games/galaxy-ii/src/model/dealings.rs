//! What stands between two empires: offers, loans and attacks.

use std::fmt;

use galaxy_engine::kit::{Moment, name::Name, prose::list, seat::Seat};
use serde::{Deserialize, Serialize};

use super::{ForceRef, PlanetRef, Survey};
use crate::{
    battle::Formation,
    data::{ForceKind, Stock, Technology, Unique},
};

/// One side of a trade (G2-6.1).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goods {
    pub stock: Stock,
    /// In research order.
    pub technologies: Vec<Technology>,
    /// As they were when shown.
    pub planets: Vec<Survey>,
    pub loans: Vec<Unique>,
}

impl Goods {
    pub fn is_only_resources(&self) -> bool {
        self.technologies.is_empty() && self.planets.is_empty() && self.loans.is_empty()
    }
}

impl fmt::Display for Goods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let technologies = self.technologies.iter().map(ToString::to_string);
        let planets =
            self.planets.iter().map(|planet| format!("the planet {} ({})", planet.name, planet.description()));
        let loans = self.loans.iter().map(|unique| format!("a loan of {unique}"));
        f.write_str(&list(self.stock.phrases().chain(technologies).chain(planets).chain(loans), "and"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub from: Party,
    pub to: Party,
    pub gives: Goods,
    pub asks: Goods,
    pub made_on: u32,
}

/// One end of an offer. Each end has its own number for it, so that gaps reveal nothing (G2-R7).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    pub seat: Seat,
    pub number: u32,
}

/// An uncolonized planet whose record was shown in an offer. It follows the planet through renames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Showing {
    pub owner: Seat,
    pub to: Seat,
    pub survey: Survey,
    /// None once it is colonized or given away. Only the owner knows this.
    pub now_called: Option<Name>,
}

/// G2-6.2
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loan {
    /// The lender, and the planet with the deposit.
    pub source: PlanetRef,
    pub borrower: Seat,
    pub unique: Unique,
    pub called_off: bool,
}

/// All that an attacker has ordered. The defender sees none of it before the battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattlePlan {
    pub target: PlanetRef,
    pub formation: Formation,
    pub against: Option<Seat>,
    pub retreat: Option<Name>,
    pub then_blockade: bool,
    pub then_invade: Option<Formation>,
}

/// An attack that has been declared and not yet settled (G2-R11).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attack {
    pub force: ForceRef,
    pub kind: ForceKind,
    pub plan: BattlePlan,
    /// The target as the order named it; the plan follows it if it changes hands.
    pub aimed_at: PlanetRef,
    /// Where a fleet came from, while that planet lasts.
    pub origin: Option<PlanetRef>,
    pub declared_on: u32,
    pub deadline: Moment,
    /// An invasion that follows its fleet's attack keeps that attack's place in the queue.
    pub follows_on: bool,
    /// Known once the attack's turn has come.
    pub defender: Option<Seat>,
}
