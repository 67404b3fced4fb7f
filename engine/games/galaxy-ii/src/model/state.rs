use std::collections::BTreeSet;

use galaxy_engine::kit::{name::Name, seat::Seat};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Attack, Charted, Empire, Force, ForceRef, Known, Loan, Offer, Planet, PlanetRef, Sanction, Showing};
use crate::data::{ForceKind, Options, Unique, Word};

/// The whole game, every secret included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub calendar: Calendar,
    pub options: Options,
    pub next_options: Option<Options>,
    /// By seat, as is `luck`.
    pub empires: Vec<Empire>,
    pub luck: Vec<Luck>,
    /// By seat.
    pub charted: Vec<Charted>,
    /// What a newcomer would know from the roster, the reports and the wire.
    pub common_knowledge: BTreeSet<Known>,
    /// Fleets in order of arrival at wherever they are (G2-R10).
    pub arrivals: Vec<ForceRef>,
    /// In order of declaration.
    pub attacks: Vec<Attack>,
    pub offers: Vec<Offer>,
    pub showings: Vec<Showing>,
    pub loans: Vec<Loan>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sanctions: Vec<Sanction>,
    #[serde(default, skip_serializing_if = "Deck::is_untouched")]
    pub deck: Deck,
    /// Set when the game is over; empty for a draw.
    pub winners: Option<Vec<Seat>>,
}

/// An edition's weekly events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck {
    /// Since it was last whole.
    pub drawn: Vec<Word>,
    pub draws: u64,
}

impl Deck {
    fn is_untouched(&self) -> bool {
        self.draws == 0
    }
}

/// All of it is public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calendar {
    pub date: Date,
    /// Days played before this one; paused days do not count.
    pub day: u32,
    /// The week of the latest report; 0 before the first.
    pub week: u32,
    pub paused: bool,
    /// A report day has ended and its report is still to come (G2-R1).
    pub report_due: bool,
    /// G2-4.2
    pub cap_closed: bool,
}

/// An empire's dice streams, one for each purpose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Luck {
    /// The players' contributions, mixed.
    pub mix: String,
    /// How many dice each stream has given, by `Purpose`.
    pub rolled: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Exploration,
    Democracy,
}

impl State {
    /// Seats come from the state itself or are checked on the way in.
    pub fn empire(&self, seat: Seat) -> &Empire {
        &self.empires[seat.index()]
    }

    pub fn name_of(&self, seat: Seat) -> Name {
        self.empire(seat).name.clone()
    }

    pub fn in_play(&self) -> impl Iterator<Item = &Empire> {
        self.empires.iter().filter(|empire| !empire.out)
    }

    pub fn seats_in_play(&self) -> Vec<Seat> {
        self.in_play().map(|empire| empire.seat).collect()
    }

    pub fn planet(&self, planet: &PlanetRef) -> Option<&Planet> {
        self.empire(planet.owner).planet(&planet.name)
    }

    pub fn force(&self, force: &ForceRef) -> Option<&Force> {
        self.empire(force.owner).force(&force.name)
    }

    /// Every empire's forces of one kind at a planet, by seat and then age.
    pub fn forces_at<'a>(&'a self, kind: ForceKind, planet: &'a PlanetRef) -> impl Iterator<Item = (Seat, &'a Force)> {
        self.empires.iter().flat_map(move |empire| empire.forces_at(kind, planet).map(|force| (empire.seat, force)))
    }

    /// G2-R10: every other empire's fleet is an enemy.
    pub fn orbit_is_clear_for(&self, seat: Seat, planet: &PlanetRef) -> bool {
        self.forces_at(ForceKind::Fleet, planet).all(|(owner, _)| owner == seat)
    }

    /// G2-6.2: the oldest planet whose deposit an empire could lend.
    pub fn unlent_deposit(&self, seat: Seat, unique: Unique) -> Option<PlanetRef> {
        let lender = self.empire(seat);
        let deposits = lender.planets.iter().filter(|planet| planet.unique == Some(unique));
        deposits
            .map(|planet| lender.refer_to(planet))
            .find(|source| self.loans.iter().all(|loan| loan.source != *source))
    }

    /// The attacks that wait for this empire's answer, oldest first.
    pub fn attacks_on(&self, seat: Seat) -> impl Iterator<Item = &Attack> {
        self.attacks.iter().filter(move |attack| self.winners.is_none() && attack.defender == Some(seat))
    }
}
