//! Each game's own board.

mod galactic_orders;
mod galactica;
mod garrison;

use galaxy_engine::tabletop::Sight;
use leptos::prelude::*;

use super::pieces::panel;
use crate::{frame::Html, html::IntoHtml};

/// Each draws its own game, and gives none for any other.
const BOARDS: &[fn(&Sight) -> Option<Board>] = &[galactica::board, garrison::board, galactic_orders::board];

pub struct Board {
    /// What the next move is about, such as a card that has just been drawn. Everyone sees it.
    pub focus: Html,
    /// The viewer's own cards.
    pub own: Html,
    /// What everyone sees.
    pub common: Html,
}

/// A game with no board of its own is shown in words.
pub fn board(sight: &Sight) -> Board {
    BOARDS.iter().find_map(|draw| draw(sight)).unwrap_or_else(|| {
        let lines = sight.in_words().into_iter().map(|line| view! { <p>{line}</p> });
        Board { focus: ().into_html(), own: ().into_html(), common: panel("The table", lines.collect_view()) }
    })
}
