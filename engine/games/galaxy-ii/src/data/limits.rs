//! Bounds that no real game nears. They keep arithmetic safe and pages small.

pub const MIN_EMPIRES: usize = 2;
pub const MAX_EMPIRES: usize = 24;
/// Of one resource. Income beyond it is lost.
pub const MAX_STOCK: u32 = 1_000_000_000;
/// Units in a force, and population on a planet.
pub const MAX_SIZE: u32 = galaxy_engine::kit::phrase::MAX_NUMBER;
pub const MAX_UPGRADES: usize = 100;
/// Colonized and uncolonized, in one empire of an opening position.
pub const MAX_OPENING_PLANETS: usize = 1000;
pub const MAX_OPEN_OFFERS: usize = 20;
pub const MAX_ORDERS_A_DAY: u32 = 5000;
