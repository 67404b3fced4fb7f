//! A campaign's business outside its game: votes, editions, and who must act next.
pub mod digest;
pub mod due_work;
pub mod duties;
pub mod edition_change;
pub mod game_master;
pub mod polls;
pub mod script_change;
