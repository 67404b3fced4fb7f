//! Cards and places that can be tapped. Each opens a sheet with the moves that can be made for it.

use std::sync::{Arc, Mutex, PoisonError};

use galaxy_engine::tabletop::moves::Move;
use leptos::prelude::*;

use super::live_key;
use crate::{frame::Html, html::IntoHtml};

pub(super) struct Sheet {
    pub id: String,
    pub title: String,
    pub moves: Vec<Move>,
}

/// The viewer's moves, and the sheets that the board has asked for so far.
#[derive(Clone)]
pub(super) struct Taps(Arc<(Vec<Move>, Mutex<Vec<Sheet>>)>);

impl Taps {
    /// For the board that is drawn next. A declaration is left to its own form.
    pub fn provide(moves: &[Move]) -> Self {
        let is_plain = |offer: &&Move| {
            offer.blanks.iter().take(offer.rare_from.unwrap_or(usize::MAX)).all(|blank| blank.lead != "because")
        };
        let taps = Self(Arc::new((moves.iter().filter(is_plain).cloned().collect(), Mutex::default())));
        provide_context(taps.clone());
        taps
    }

    pub fn into_sheets(self) -> Vec<Sheet> {
        std::mem::take(&mut self.0.1.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A button that covers its parent; nothing if there is no move. `subjects` are as orders name them.
pub fn tap(title: impl ToString, subjects: &[String]) -> Html {
    let Some(Taps(taps)) = use_context() else { return ().into_html() };
    let for_each = |offer| subjects.iter().filter_map(move |subject| Move::for_subject(offer, subject));
    let (title, moves): (String, Vec<Move>) = (title.to_string(), taps.0.iter().flat_map(for_each).collect());
    if moves.is_empty() {
        return ().into_html();
    }
    let (id, label) = (format!("t{}", live_key(subjects)), format!("Act on {title}"));
    let mut sheets = taps.1.lock().unwrap_or_else(PoisonError::into_inner);
    if sheets.iter().all(|sheet| sheet.id != id) {
        sheets.push(Sheet { id: id.clone(), title, moves });
    }
    view! { <button type="button" class="tap" popovertarget=id aria-label=label></button> }.into_html()
}
