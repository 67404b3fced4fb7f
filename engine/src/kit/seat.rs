use serde::{Deserialize, Serialize};

/// A place in a game, numbered from 0 in order of joining. Seats are public and never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seat(pub u8);

impl Seat {
    /// No player has it. Messages and notices for the game master are addressed to it.
    pub const GAME_MASTER: Self = Self(62);

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}
