//! A public status report.

use std::{any::Any, fmt::Debug, sync::Arc};

use jiff::civil::Date;

use crate::kit::news::{Chart, Lead};

pub trait Report: Any + Debug + Send + Sync {
    fn week(&self) -> u32;

    /// What it covers.
    fn period(&self) -> String {
        format!("Week {}", self.week())
    }

    /// Of its post.
    fn headline(&self) -> String {
        format!("Status report: week {}", self.week())
    }

    /// What a person wrote for it, as plain text.
    fn paragraphs(&self) -> Vec<String> {
        Vec::new()
    }

    /// The day that it closes.
    fn date(&self) -> Date;

    /// The report in a sentence or two.
    fn summary(&self) -> String;

    /// In the API's form.
    fn figures(&self) -> serde_json::Result<serde_json::Value>;

    /// What is worth a story, set against the report before.
    fn leads(&self, previous: Option<&dyn Report>) -> Vec<Lead>;

    /// Headings, and a row for each seat, for a spreadsheet.
    fn table(&self) -> (Vec<String>, Vec<Vec<String>>);

    /// Figures across the weeks. `history` is oldest first, and ends with this report.
    fn charts(&self, history: &[Arc<dyn Report>]) -> Vec<Chart>;
}

impl dyn Report {
    /// For the game's own code.
    pub fn downcast<T: Report>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    /// Those that are the game's own.
    pub fn downcast_all<T: Report>(reports: &[Arc<Self>]) -> Vec<&T> {
        reports.iter().filter_map(|report| report.downcast()).collect()
    }

    /// `history` is oldest first.
    pub fn charts_of(history: &[Arc<Self>]) -> Vec<Chart> {
        history.last().map(|latest| latest.charts(history)).unwrap_or_default()
    }
}
