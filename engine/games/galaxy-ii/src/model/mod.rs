//! What a game is made of, and questions about it. Nothing here changes anything.

mod chart;
mod dealings;
mod empire;
mod force;
mod invariants;
mod planet;
mod state;
mod turn;

pub use chart::*;
pub use dealings::*;
pub use empire::*;
pub use force::*;
pub use planet::*;
pub use state::*;
pub use turn::*;
