//! A player's own pages, and the forms that give orders.
pub mod advice;
pub mod live;
pub mod orders;
pub mod phases;
pub mod practice;
pub mod record;
pub mod script;
pub mod table;
pub mod turn;
