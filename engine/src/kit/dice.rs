//! Dice that replay: roll number `n` of a named stream is a pure function of the game's seed.
//!
//! The key is SHA-256 of the seed followed by the stream's name; the nonce is `n`, little-endian,
//! padded with zeros. The first ChaCha20 keystream byte below the largest multiple of the die's
//! sides gives the roll: `byte % sides + 1`.

use std::{collections::VecDeque, num::NonZeroU8};

use chacha20::{
    ChaCha20,
    cipher::{KeyIvInit, StreamCipher},
};
use sha2::{Digest, Sha256};

pub use super::dice_expression::Expression;

pub const D6: NonZeroU8 = NonZeroU8::MIN.saturating_add(5);

pub type Seed = [u8; 32];

#[derive(Clone)]
pub struct Dice {
    seed: Seed,
    script: VecDeque<u8>,
}

pub struct Roll {
    pub value: u8,
    /// Given in advance by a scenario, not drawn from the seed.
    pub scripted: bool,
}

impl Dice {
    pub fn seeded(seed: Seed) -> Self {
        Self { seed, script: VecDeque::new() }
    }

    /// Dice that give these rolls first. Live games never use them.
    pub fn scripted(seed: Seed, rolls: &[u8]) -> Self {
        Self { seed, script: rolls.iter().copied().collect() }
    }

    fn cipher(&self, stream: &str, index: u64) -> ChaCha20 {
        let key = Sha256::new().chain_update(self.seed).chain_update(stream).finalize();
        let mut nonce = [0_u8; 12];
        nonce[..8].copy_from_slice(&index.to_le_bytes());
        ChaCha20::new(&key, &nonce.into())
    }

    /// Fisher and Yates's shuffle, from the last place down. Each swap takes the first little-endian 32-bit word of the
    /// keystream below the largest multiple of the places left, modulo that number. It is never scripted.
    pub fn shuffle<T>(&self, stream: &str, index: u64, items: &mut [T]) {
        let mut cipher = self.cipher(stream, index);
        for last in (1..items.len()).rev() {
            let places = last as u64 + 1;
            let word = std::iter::repeat_with(|| {
                let mut bytes = [0_u8; 4];
                cipher.apply_keystream(&mut bytes);
                u64::from(u32::from_le_bytes(bytes))
            })
            .find(|word| *word < (1 << 32) - (1 << 32) % places);
            items.swap(last, (word.unwrap_or(0) % places) as usize);
        }
    }

    /// A number that says nothing of its stream's name while the seed is secret. It is no roll, and is never scripted.
    pub fn key(&self, stream: &str, index: u64) -> u32 {
        let mut bytes = [0_u8; 4];
        self.cipher(stream, index).apply_keystream(&mut bytes);
        u32::from_le_bytes(bytes)
    }

    pub fn roll(&mut self, stream: &str, index: u64, sides: NonZeroU8) -> Roll {
        if let Some(value) = self.script.pop_front() {
            return Roll { value: value.clamp(1, sides.get()), scripted: true };
        }
        let mut cipher = self.cipher(stream, index);
        let fair_below = 256 - 256 % u16::from(sides.get());
        loop {
            let mut byte = [0_u8];
            cipher.apply_keystream(&mut byte);
            if u16::from(byte[0]) < fair_below {
                return Roll { value: byte[0] % sides + 1, scripted: false };
            }
        }
    }
}

/// What is published before play, so that the seed cannot be swapped afterwards.
pub fn commitment(seed: &Seed) -> String {
    hex(&Sha256::digest(seed))
}

/// Players' own words as a part of a stream's name, so that whoever chose the seed did not choose the rolls.
pub fn mix<'a>(contributions: impl IntoIterator<Item = &'a str>) -> String {
    let hash = contributions.into_iter().fold(Sha256::new(), |hash, words| hash.chain_update(Sha256::digest(words)));
    hex(&hash.finalize())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
