//! What each game draws for itself. This list is the only place where a page names a game.

mod galactic_orders;
mod galactica;
pub mod galaxy_ii;
mod garrison;

use std::{any::Any, sync::Arc};

use galaxy_engine::{
    game::{Report, View},
    kit::seat::Seat,
    tabletop::TableView,
};
use serde_json::Value;

use crate::{
    diplomacy::Diplomacy,
    frame::Html,
    tabletop::{Board, SharedScreens},
    turn::Turn,
};

const ALL: &[&dyn Screens] = &[
    &galaxy_ii::Screens,
    &galactica::Screens,
    &garrison::Screens,
    &galactic_orders::Screens,
    &SharedScreens,
    &crate::homebrew::Screens,
];

/// The part, from whichever game it belongs to.
pub(crate) fn draw<T>(part: impl Fn(&dyn Screens) -> Option<T>) -> Option<T> {
    ALL.iter().find_map(|screens| part(*screens))
}

/// Each method gives none for another game's view, report or detail, and the page then does without.
#[expect(unused_variables, reason = "the names are for those who implement it")]
pub(crate) trait Screens {
    fn board(&self, view: &dyn TableView) -> Option<Board> {
        None
    }

    fn turn(&self, turn: &Turn) -> Option<Html> {
        None
    }

    fn technology(&self, view: &dyn View, draft: &str, stamp: &[(String, String)]) -> Option<Html> {
        None
    }

    /// `reports` are newest first.
    fn dossier(&self, view: &dyn View, rival: Seat, reports: &[Arc<dyn Report>]) -> Option<Html> {
        None
    }

    /// The offers that wait for an answer; then other offers, loans and the vote to end.
    fn dealings(&self, page: &Diplomacy) -> Option<[Html; 2]> {
        None
    }

    /// The whole map or table, in a game that is over.
    fn overview(&self, views: &[Arc<dyn View>]) -> Option<Html> {
        None
    }

    /// What a seat holds, in the record of a finished game.
    fn position(&self, view: &Arc<dyn View>) -> Option<Html> {
        None
    }

    /// Under its notice. `href` is the battle's own page.
    fn detail(&self, detail: &Value, href: Option<String>) -> Option<Html> {
        None
    }

    fn battle_in_a_post(&self, detail: &Value, href: Option<String>) -> Option<Html> {
        None
    }

    fn battle(&self, detail: &Value) -> Option<Html> {
        None
    }

    fn example(&self, example: &dyn Any) -> Option<Html> {
        None
    }

    fn report_in_brief(&self, report: &dyn Report) -> Option<Html> {
        None
    }

    /// With no styles.
    fn report_in_a_feed(&self, report: &dyn Report) -> Option<Html> {
        None
    }

    /// What stands above the charts, and what below.
    fn report(&self, report: &dyn Report, previous: Option<&dyn Report>) -> Option<[Html; 2]> {
        None
    }

    /// `reports` are oldest first.
    fn side_by_week(&self, reports: &[Arc<dyn Report>], seat: usize) -> Option<Html> {
        None
    }
}
