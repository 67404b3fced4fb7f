//! A group's own game as players and readers see it. `referee` has the pages on which it is made and run.

pub mod inputs;
pub mod map;
pub mod orders;
pub mod play;
pub mod public;
pub mod records;
mod report;
pub mod script;

use std::sync::Arc;

use galaxy_engine::game::{Report, View};
use galaxy_homebrew::view;

use crate::{frame::Html, html::IntoHtml};

pub(crate) struct Screens;

impl crate::games::Screens for Screens {
    fn overview(&self, views: &[Arc<dyn View>]) -> Option<Html> {
        let view: &view::View = views.first()?.downcast()?;
        let board = view.board().filter(|board| !board.regions.is_empty())?;
        Some(map::map(&board, &map::Marks::default(), ()))
    }

    fn position(&self, view: &Arc<dyn View>) -> Option<Html> {
        let map = self.overview(std::slice::from_ref(view));
        let view: &view::View = view.downcast()?;
        Some((map, records::sheet(view), records::holdings(view, None)).into_html())
    }

    fn report_in_brief(&self, report: &dyn Report) -> Option<Html> {
        report.downcast().map(report::in_brief)
    }

    fn report_in_a_feed(&self, report: &dyn Report) -> Option<Html> {
        report.downcast().map(report::for_feed)
    }

    fn report(&self, report: &dyn Report, _: Option<&dyn Report>) -> Option<[Html; 2]> {
        Some([report::whole(report.downcast()?), ().into_html()])
    }

    fn side_by_week(&self, reports: &[Arc<dyn Report>], seat: usize) -> Option<Html> {
        let reports = <dyn Report>::downcast_all(reports);
        (!reports.is_empty()).then(|| report::of_side(&reports, seat))
    }
}

pub(crate) use self::report::whole as whole_report;
