//! Players that are programs. A bot is given only its own view and notices, and keeps nothing between calls.

use super::View;
use crate::kit::{chance::Chance, fields::Form, notice::Notice, seat::Seat};

#[derive(Clone, Debug)]
pub struct BotCharacter {
    /// It is stored with the seat.
    pub key: String,
    pub description: String,
    /// False for one that is only a yardstick, and is not offered.
    pub plays_to_win: bool,
}

pub struct BotCall<'a> {
    pub character: &'a str,
    /// It is minding someone else's seat.
    pub is_caretaker: bool,
    /// A vote to end the game that it is to join.
    pub motion: Option<Vec<Seat>>,
    /// Otherwise it only answers.
    pub takes_turn: bool,
    pub view: &'a dyn View,
    /// The seat's latest notices about rivals, oldest first.
    pub findings: &'a [Notice],
    /// The same all through a game, for choices that a bot must keep to.
    pub leaning: u8,
}

pub struct BotMessage {
    /// It is said once in a game for each occasion.
    pub occasion: String,
    pub text: String,
}

pub trait Bots {
    /// The first minds the seats of absent players.
    fn characters(&self) -> Vec<BotCharacter>;

    /// Weakest first, if a character can be played at several. The middle one is a character's own.
    fn strengths(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// A character at the strength that was chosen. Anything but another of `strengths` leaves it as it is.
    fn at_strength(&self, character: BotCharacter, chosen: &str) -> BotCharacter {
        let strengths = self.strengths();
        match strengths.iter().position(|each| *each == chosen).filter(|at| *at != strengths.len() / 2) {
            Some(_) => BotCharacter { key: format!("{chosen} {}", character.key), ..character },
            None => character,
        }
    }

    /// Entries for new bots, without end. Each name ends in "(bot)", so that every report says what it is.
    fn entries(&self) -> Box<dyn Iterator<Item = Form>>;

    /// Its next orders, each sure to be legal. It is asked again once they are carried out, until there are none.
    fn orders(&self, call: BotCall<'_>, chance: &mut Chance) -> String;

    /// What it would say to another seat now, most pressing first.
    fn messages(&self, _character: &str, _view: &dyn View, _to: Seat) -> Vec<BotMessage> {
        Vec::new()
    }
}
