use std::sync::Arc;

use galaxy_engine::{
    game,
    kit::news::{Chart, Lead},
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Report, news};

/// A report is stored under the game's id.
#[derive(Serialize, Deserialize)]
pub(super) enum Stored<T> {
    #[serde(rename = "galaxy-ii")]
    Report(T),
}

impl game::Report for Report {
    fn week(&self) -> u32 {
        self.week
    }

    fn date(&self) -> Date {
        self.date
    }

    fn summary(&self) -> String {
        self.summary()
    }

    fn figures(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(self)
    }

    fn leads(&self, previous: Option<&dyn game::Report>) -> Vec<Lead> {
        self.leads(previous.and_then(|previous| previous.downcast()))
    }

    fn table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        self.table()
    }

    fn charts(&self, history: &[Arc<dyn game::Report>]) -> Vec<Chart> {
        news::charts(&<dyn game::Report>::downcast_all(history))
    }
}
