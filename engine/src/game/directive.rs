use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::kit::dice::{Dice, Expression};
use crate::kit::{Moment, fields::Form, name::Name, seat::Seat};

/// An act of the calendar or the host, as opposed to a player's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Directive {
    Start {
        date: Date,
        paused: bool,
        options: Form,
        entries: Vec<Form>,
    },
    Join(Form),
    EndDay {
        /// The site was down so long that the day counts as paused.
        lost: bool,
        pause_next: bool,
        /// Seats whose draft is barred for now, and will run later as this day's turn.
        held: Vec<Seat>,
    },
    /// Acts for every seat whose time to answer has run out.
    PassDeadlines,
    /// Moves every deadline later, for a pause or an outage.
    StopClocks {
        seconds: Moment,
    },
    /// Takes effect at the day's end.
    ChangeOptions(Form),
    Handicap(Seat, Form),
    Expel(Seat),
    /// Starts a game that is in progress elsewhere. `positions` is a scenario with no steps.
    MoveIn {
        date: Date,
        paused: bool,
        options: Form,
        positions: String,
    },
    /// `ruling` is any number by which `Reverse` can name it.
    Remedy {
        ruling: u32,
        seat: Seat,
        terms: Form,
    },
    Reverse {
        ruling: u32,
    },
    ExpelByRuling(Seat),
    CorrectName {
        seat: Seat,
        from: String,
        to: Name,
    },
    /// The site's clock ran ahead and has been corrected. Today takes this date, and deadlines come so much sooner.
    TurnBack {
        date: Date,
        seconds: Moment,
    },
    /// The seat's next orders belong to its held turn, until `CloseHeldTurn`.
    OpenHeldTurn(Seat),
    CloseHeldTurn(Seat),
    /// An order that a tabletop game's rules give to the host.
    HostOrder(String),
    /// Likewise, from a host who holds this seat.
    PlayingHostOrder {
        seat: Seat,
        order: String,
    },
    /// An instruction from whoever referees a group's own game, which only that game reads.
    Referee(serde_json::Value),
    /// A game master gives or takes, in the terms of a remedy.
    Grant {
        seat: Seat,
        terms: Form,
    },
    Roll(GameMastersRoll),
    /// A player's own card file, for one of their sides. It is a secret.
    Load {
        seat: Seat,
        side: String,
        text: String,
    },
}

/// A roll in public, in a game that has no dice of the game master's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameMastersRoll {
    /// Its place in the log, which names its stream of dice.
    pub step: i64,
    pub label: String,
    pub dice: Expression,
}

impl GameMastersRoll {
    pub fn announcement(&self, dice: &mut Dice) -> String {
        let faces = self.dice.roll(dice, &format!("game-master/{}", self.step), 0);
        format!("The game master rolls for {}: {}.", self.label, self.dice.working(&faces))
    }
}
