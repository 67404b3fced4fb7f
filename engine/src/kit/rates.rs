//! What many games between bots add up to.

use std::{collections::BTreeMap, ops::AddAssign};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub wins: u64,
    pub seats: u64,
}

impl Rate {
    pub fn share(self) -> f64 {
        self.wins as f64 / self.seats.max(1) as f64
    }

    /// Wilson's 95% interval.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.96;
        let (seats, share) = (self.seats.max(1) as f64, self.share());
        let spread = Z * (share * (1.0 - share) / seats + Z * Z / (4.0 * seats * seats)).sqrt();
        [-spread, spread]
            .map(|spread| ((share + Z * Z / (2.0 * seats) + spread) / (1.0 + Z * Z / seats)).clamp(0.0, 1.0))
    }
}

impl AddAssign for Rate {
    fn add_assign(&mut self, more: Self) {
        self.wins += more.wins;
        self.seats += more.seats;
    }
}

/// The length that this percentage of the games did not pass. `lengths` counts the games of each length.
pub fn percentile(lengths: &BTreeMap<u32, u64>, percent: u64) -> Option<u32> {
    let (wanted, mut so_far) = ((lengths.values().sum::<u64>() * percent).div_ceil(100), 0);
    let is_reached = |(_, games): &(&u32, &u64)| {
        so_far += **games;
        so_far >= wanted
    };
    lengths.iter().find(is_reached).map(|(length, _)| *length)
}
