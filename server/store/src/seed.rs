//! A campaign's seed, from which all its dice follow. It is a secret until the game is over.

use std::fmt;

use galaxy_engine::kit::dice::{self, Dice};

use crate::tokens;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seed(pub(crate) dice::Seed);

impl Seed {
    pub fn random() -> Self {
        Self(tokens::random_bytes())
    }

    /// For a demo whose moves are written in advance.
    pub fn given(bytes: dice::Seed) -> Self {
        Self(bytes)
    }

    pub fn commitment(&self) -> String {
        dice::commitment(&self.0)
    }

    /// `script` is the rolls that are given in advance, if any.
    pub fn dice(&self, script: &[u8]) -> Dice {
        Dice::scripted(self.0, script)
    }

    /// A key that nobody can work out, or trace back to `source`, while the seed is secret.
    pub fn key_of(&self, purpose: &str, source: &str) -> String {
        tokens::key_of(purpose, &format!("{} {source}", self.to_hex()))
    }

    pub fn is(&self, hex: &str) -> bool {
        self.to_hex() == hex
    }

    pub(crate) fn to_hex(self) -> String {
        hex::encode(self.0)
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("(a secret seed)")
    }
}
