//! A view or a report of any game.
//!
//! Programs take `AnyView` and `AnyReport` apart with patterns that cannot fail, so those two never gain a variant.
//! A new tabletop game adds none here either.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    draft::{self, PreviewLine},
    galaxy_ii,
    kit::{
        Moment,
        news::{Chart, Lead},
        seat::Seat,
    },
    registry::{AnyReport, AnyView},
    tabletop::{self, Sight},
};

/// What one seat may know.
#[derive(Clone, Debug, PartialEq)]
pub enum SeatView {
    Empire(Box<AnyView>),
    Table(Sight),
}

impl<T: Into<AnyView>> From<T> for SeatView {
    fn from(view: T) -> Self {
        Self::Empire(Box::new(view.into()))
    }
}

impl SeatView {
    pub fn empire(self) -> Option<AnyView> {
        if let Self::Empire(view) = self { Some(*view) } else { None }
    }

    pub fn table(self) -> Option<Sight> {
        if let Self::Table(sight) = self { Some(sight) } else { None }
    }

    fn either<T>(&self, empire: impl FnOnce(&AnyView) -> T, table: impl FnOnce(&Sight) -> T) -> T {
        match self {
            Self::Empire(view) => empire(view),
            Self::Table(sight) => table(sight),
        }
    }

    /// How many of a draft's first lines answer a question, and so belong to no turn.
    pub fn leading_answers(&self, draft: &str) -> usize {
        self.either(|view| view.leading_answers(draft), |_| 0)
    }

    /// The number of the first line that must be confirmed before it is committed.
    pub fn grave_line(&self, text: &str) -> Option<usize> {
        self.either(
            |view| view.grave_line(text),
            |_| draft::lines(text).into_iter().position(tabletop::is_resignation).map(|at| at + 1),
        )
    }

    /// Names what the seat is being asked, so that a late answer cannot be taken for the next one.
    pub fn question(&self) -> Option<String> {
        self.either(AnyView::question, Sight::question)
    }

    /// The order that votes to end the game with these winners.
    pub fn vote_for(&self, winners: &[Seat]) -> String {
        self.either(
            |AnyView::GalaxyII(view)| galaxy_ii::order::Order::Vote(Some(winners.to_vec())).line(view),
            |_| "vote draw".to_owned(),
        )
    }

    /// When the seat must have answered or moved by.
    pub fn deadline(&self) -> Option<Moment> {
        self.either(AnyView::deadline, |sight| sight.own_clock().map(|clock| clock.deadline))
    }

    pub fn in_words(&self) -> Vec<String> {
        self.either(AnyView::in_words, |sight| sight.in_words())
    }

    pub fn for_programs(&self) -> serde_json::Value {
        self.either(AnyView::for_programs, Sight::for_programs)
    }

    /// The figures of the seat's own history, by label.
    pub fn tally(&self) -> Vec<(String, u64)> {
        self.either(AnyView::tally, Sight::tally)
    }

    pub fn preview(&self, draft: &str) -> Vec<PreviewLine> {
        self.either(|view| view.preview(draft), |sight| sight.preview(draft))
    }
}

/// A public status report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StatusReport {
    Empires(AnyReport),
    Table(tabletop::Report),
}

impl StatusReport {
    fn either<'a, T>(
        &'a self,
        empires: impl FnOnce(&'a AnyReport) -> T,
        table: impl FnOnce(&'a tabletop::Report) -> T,
    ) -> T {
        match self {
            Self::Empires(report) => empires(report),
            Self::Table(report) => table(report),
        }
    }

    pub fn galaxy_ii(&self) -> Option<&galaxy_ii::Report> {
        self.either(|AnyReport::GalaxyII(report)| Some(report), |_| None)
    }

    pub fn tabletop(&self) -> Option<&tabletop::Report> {
        self.either(|_| None, Some)
    }

    pub fn week(&self) -> u32 {
        self.either(AnyReport::week, |report| report.week)
    }

    /// The day that it closes.
    pub fn date(&self) -> Date {
        self.either(AnyReport::date, |report| report.date)
    }

    /// The report in a sentence or two.
    pub fn summary(&self) -> String {
        self.either(AnyReport::summary, |report| report.standing.summary.clone())
    }

    pub fn figures(&self) -> serde_json::Result<serde_json::Value> {
        self.either(AnyReport::figures, serde_json::to_value)
    }

    /// What is worth a story, set against the report before.
    pub fn leads(&self, previous: Option<&Self>) -> Vec<Lead> {
        let empires = previous.and_then(|previous| previous.either(Some, |_| None));
        self.either(|report| report.leads(empires), |report| report.leads(previous.and_then(Self::tabletop)))
    }

    /// One row to a seat, under the headings, for a spreadsheet.
    pub fn table(&self) -> (&'static [&'static str], Vec<Vec<String>>) {
        self.either(AnyReport::table, tabletop::Report::table)
    }

    /// Figures across the weeks. `reports` are oldest first.
    pub fn charts(reports: &[Self]) -> Vec<Chart> {
        match reports.first() {
            Some(Self::Table(_)) => {
                tabletop::Report::charts(&reports.iter().filter_map(Self::tabletop).collect::<Vec<_>>())
            }
            _ => galaxy_ii::charts(&reports.iter().filter_map(Self::galaxy_ii).collect::<Vec<_>>()),
        }
    }
}
