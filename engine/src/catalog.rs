//! The games that a site can run.

use std::sync::Arc;

use crate::{game::Game, text_only};

#[derive(Clone, Debug)]
pub struct Catalog {
    games: Arc<[Arc<Game>]>,
    text_only: Arc<Game>,
}

impl Catalog {
    pub fn new(games: impl IntoIterator<Item = Game>) -> Self {
        Self { games: games.into_iter().map(Arc::new).collect(), text_only: Arc::new(text_only::game()) }
    }

    /// Those with a referee.
    pub fn games(&self) -> &[Arc<Game>] {
        &self.games
    }

    pub fn find(&self, id: &str) -> Option<&Arc<Game>> {
        self.games.iter().chain([&self.text_only]).find(|game| game.id == id)
    }

    /// The one that a new campaign is offered.
    pub fn first(&self) -> &Arc<Game> {
        self.games.first().unwrap_or(&self.text_only)
    }

    /// For a rulebook that the site hosts and does not referee.
    pub fn text_only(&self) -> &Arc<Game> {
        &self.text_only
    }
}
