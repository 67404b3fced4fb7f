//! The game's nouns and numbers. Each standard number stands here once.
//!
//! A game reads its numbers from its own `Numbers`, which an edition may have changed.

mod forces;
mod governments;
pub mod limits;
mod numbers;
mod options;
mod planets;
mod resources;
mod rows;
pub mod tables;
mod technologies;
mod word;

pub use forces::*;
pub use governments::*;
pub use numbers::Numbers;
pub use options::*;
pub use planets::*;
pub use resources::*;
pub use rows::*;
pub use technologies::*;
pub use word::*;

/// G2-1.1
pub const STARTING_STOCK: u32 = 5;
/// G2-1.2
pub const STARTING_POPULATION: u32 = 10;
/// G2-1.3
pub const STARTING_UNITS: u32 = 10;
/// G2-4.2
pub const PLANETS_PER_PLAYER: u32 = 10;
/// G2-4.4: energy for each population moved.
pub const MIGRATION_ENERGY: u32 = 1;
/// G2-4.5
pub const GROWTH_FOOD: u32 = 3;
/// G2-4.8: energy for each colonized planet.
pub const REVOLUTION_ENERGY: u32 = 1;
/// G2-7.5: minerals for each unit.
pub const UNIT_MINERALS: u32 = 1;
/// G2-8.4
pub const FLANK_BONUS: i64 = 5;
/// G2-3.5: for each fortress or set of guns.
pub const DEFENCE_BONUS: i64 = 3;
/// G2-R7
pub const OFFER_DAYS: u32 = 3;
/// G2-10.1
pub const REPORT_DAY: jiff::civil::Weekday = jiff::civil::Weekday::Friday;
