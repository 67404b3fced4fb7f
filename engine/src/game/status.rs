//! How a game stands, as far as the site needs to know.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::kit::{Moment, name::Name, seat::Seat};

/// A seat, or none for the host, who sees only what any reader does.
pub type Who = Option<Seat>;

/// What the scheduler needs to know of a game. Only the fields marked so are public.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Public: the day being played, once the game has started.
    pub date: Option<Date>,
    /// Public.
    pub paused: bool,
    /// Public: a report day has passed in a pause, so the next day that is played ends with a report.
    pub is_report_due: bool,
    /// Public: the winners once the game is over; none in a draw.
    pub winners: Option<Vec<Seat>>,
    pub next_deadline: Option<Moment>,
    /// Public: all that a table waits for.
    pub clocks: Vec<Clock>,
    /// Public: each vote to end the game, with the winners that it names.
    pub votes: Vec<(Seat, Vec<Seat>)>,
    pub seats: Vec<SeatStatus>,
    /// Public: in a game that is played in phases, until it is over.
    pub phase: Option<PhaseStatus>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PhaseStatus {
    pub title: String,
    pub closes: Option<Closing>,
    /// Its orders have closed, and it waits for a person.
    pub is_with_referee: bool,
    /// The game's script has failed, and the clock has stopped.
    pub is_halted: bool,
}

/// Orders close when so many days of play have ended, counting none before a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Closing {
    pub not_before: Date,
    pub days: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeatStatus {
    /// Public.
    pub name: Name,
    /// Public.
    pub out: bool,
    /// The seat must answer something before it may do anything else.
    pub must_answer: bool,
    /// Names what the seat is being asked, so that a late answer cannot be taken for the next one.
    pub question: Option<String>,
    pub has_turn_to_take: bool,
    /// Today's turn is begun or, at a table, nothing is due.
    pub has_played: bool,
    pub has_held_turn: bool,
    pub missed_turns: usize,
    pub offers_to_answer: usize,
}

/// Something that the game waits for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    pub who: Who,
    /// It follows "must": "pick a character".
    pub what: String,
}

impl Wait {
    pub fn on(who: impl Into<Who>, what: impl Into<String>) -> Self {
        Self { who: who.into(), what: what.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    #[serde(flatten)]
    pub wait: Wait,
    pub stage: String,
    pub deadline: Moment,
}
