//! A tabletop game's status report, which is made from a reader's view.

use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    game,
    kit::{
        news::{Chart, Lead, Series},
        seat::Seat,
    },
};

/// One line's value in the reports' chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    pub seat: Option<Seat>,
    pub value: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// A sentence or two.
    pub summary: String,
    /// Labels and values, for the whole game.
    pub figures: Vec<(String, String)>,
    /// Under the game's `REPORT_HEADINGS`, each with the seat that it is about.
    pub rows: Vec<(Seat, Vec<String>)>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub ruleset: String,
    pub week: u32,
    pub date: Date,
    #[serde(flatten)]
    pub standing: Standing,
    /// The game's, and not stored. The first is "Week", which the rows leave out.
    #[serde(skip)]
    pub headings: &'static [&'static str],
    /// Its key and title, likewise.
    #[serde(skip)]
    pub(super) chart: (&'static str, &'static str),
}

impl game::Report for Report {
    fn week(&self) -> u32 {
        self.week
    }

    fn date(&self) -> Date {
        self.date
    }

    fn summary(&self) -> String {
        self.standing.summary.clone()
    }

    fn figures(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(self)
    }

    fn table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let row = |(_, cells): &(Seat, Vec<String>)| [vec![self.week.to_string()], cells.clone()].concat();
        (self.headings.iter().map(ToString::to_string).collect(), self.standing.rows.iter().map(row).collect())
    }

    fn leads(&self, previous: Option<&dyn game::Report>) -> Vec<Lead> {
        let previous = previous.and_then(|previous| previous.downcast::<Self>());
        let lead = |headline| Lead { headline, dateline: None, facts: self.standing.summary.clone() };
        let moved = self.standing.marks.iter().filter_map(|mark| {
            let before = previous?.standing.marks.iter().find(|earlier| earlier.name == mark.name)?;
            (mark.value != before.value).then_some((mark, before.value))
        });
        let most = moved.max_by_key(|(mark, before)| (mark.value - before).abs()).map(|(mark, before)| {
            let way = if mark.value > before { "rises" } else { "falls" };
            lead(format!("{} {way} from {before} to {}", mark.name, mark.value))
        });
        vec![most.unwrap_or_else(|| lead(format!("How things stand in week {}", self.week)))]
    }

    fn charts(&self, history: &[Arc<dyn game::Report>]) -> Vec<Chart> {
        let reports = <dyn game::Report>::downcast_all::<Self>(history);
        let value =
            |report: &Self, name: &str| Some(report.standing.marks.iter().find(|mark| mark.name == name)?.value);
        let series = self.standing.marks.iter().map(|mark| Series {
            name: mark.name.clone(),
            seat: mark.seat,
            is_mark: false,
            values: reports.iter().map(|report| value(report, &mark.name)).collect(),
        });
        let weeks = reports.iter().map(|report| report.week).collect();
        vec![Chart {
            key: self.chart.0.to_owned(),
            title: self.chart.1.to_owned(),
            period: "Week",
            weeks,
            series: series.collect(),
        }]
    }
}
