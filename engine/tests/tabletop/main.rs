//! The three tabletop games: their rules as data, their card files, and whole games of random legal play.

mod cases;
mod playtests;
mod sheets;
