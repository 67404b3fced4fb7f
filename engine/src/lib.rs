//! The rules of Galaxy's games: pure and deterministic, with no I/O, clock or async.
//!
//! The same code referees on the server and checks orders in the page.

pub mod draft;
pub mod galactic_orders;
pub mod galactica;
pub mod galaxy_ii;
pub mod game;
pub mod garrison;
pub mod kit;
pub mod record;
pub mod registry;
pub mod ruleset;
pub mod shown;
pub mod tabletop;
pub mod text_only;
