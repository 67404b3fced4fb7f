//! Recorded outcomes. These are stored for ever: add variants and optional fields, never change one.

use std::num::NonZeroU8;

use galaxy_engine::kit::{Moment, name::Name, notice::Audience, seat::Seat};
use serde::{Deserialize, Serialize};

use super::{
    data::{Government, Options, Stock, Technology, Word},
    model::*,
    report::Report,
};
use crate::Notice;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Calendar(Calendar),
    /// The house rules in force, and those that start at the day's end.
    Options {
        current: Box<Options>,
        next: Option<Box<Options>>,
    },
    Joined {
        empire: Box<Empire>,
        mix: String,
    },
    Changed(Seat, Change),
    Rolled {
        seat: Seat,
        purpose: Purpose,
        value: u8,
        scripted: bool,
    },
    /// The week's event, by a roll among the cards that were left.
    Drew {
        name: Word,
        /// The deck had run out, and was made whole first.
        is_fresh: bool,
        sides: NonZeroU8,
        value: u8,
        scripted: bool,
    },

    Revealed {
        to: Audience,
        things: Vec<Known>,
    },
    Forgotten {
        by: Audience,
        things: Vec<Known>,
    },
    /// Everyone now knows exactly these, as after a report.
    Census(Vec<Known>),

    AttackDeclared(Box<Attack>),
    AttackEngaged {
        force: ForceRef,
        defender: Seat,
    },
    AttackClosed(ForceRef),
    ClocksStopped {
        seconds: Moment,
    },
    /// Whatever referred to a planet now refers to it under its new owner and name.
    PlanetPassed {
        from: PlanetRef,
        to: PlanetRef,
    },
    /// No fleet can return to it.
    PlanetVanished(PlanetRef),

    PlanetShown(Showing),
    OfferMade(Box<Offer>),
    /// By its offerer's end.
    OfferClosed(Party),
    Loan(Loan),
    LoanEnded {
        source: PlanetRef,
    },

    Sanctioned(Box<Sanction>),
    SanctionsLifted {
        ruling: u32,
    },
    /// For every attack that waits on this seat.
    AnswerExtended {
        defender: Seat,
        seconds: Moment,
    },
    /// Of the seat's planet or force; without `from`, of the empire itself.
    NameCorrected {
        seat: Seat,
        from: Option<Name>,
        to: Name,
    },

    Told(Notice),
    Reported(Report),
    Ended {
        winners: Vec<Seat>,
    },
}

/// A change to one empire's own record. A whole planet or force is added, or replaces its namesake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Stock(Stock),
    Government(Government),
    Learned(Technology),
    Planet(Planet),
    PlanetLost(Name),
    Surveyed(Survey),
    Renamed {
        from: Name,
        to: Name,
    },
    SurveyGone(Name),
    Force(Force),
    ForceLost(Name),

    OrderCounted,
    TurnOpened {
        day: u32,
    },
    PhaseEntered(Phase),
    Used(Allowance),
    TurnEnded,
    /// The oldest owed turn becomes the one in play.
    CatchUpBegan,
    Owed(MissedDay),
    /// So many of the oldest owed turns are gone.
    OwedLapsed(usize),
    /// So many of the oldest, but for those that a reversal gave back.
    MissedLapsed(usize),
    /// Today's turn, as far as it has got, is put aside to be finished later.
    TurnHeld(MissedDay),
    HeldTurnResumed,
    HeldTurnDropped,
    NewDay,

    Attacked,
    ReportUnfiled(bool),
    /// In place of any other.
    YieldCut(Option<YieldCut>),
    YieldCuts(Vec<YieldCut>),
    LostTurns(Vec<MissedDay>),
    LostDays(Vec<std::ops::Range<u32>>),
    Voted(Option<Vec<Seat>>),
    Out,
}
