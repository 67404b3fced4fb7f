//! The three tabletop games: their rules as data, their card files, and whole games of random legal play.

mod cases;
mod playtests;
mod sheets;
mod silence;

fn game(id: &str) -> std::sync::Arc<galaxy_engine::game::Game> {
    galaxy_catalog::built_in().find(id).expect("a game").clone()
}
