//! The game interface and the kit that games share. It knows no game, and has no I/O, clock or async.
//!
//! The same code referees on the server and checks orders in the page.

pub mod catalog;
pub mod draft;
pub mod game;
pub mod kit;
pub mod record;
pub mod tabletop;
mod text_only;
