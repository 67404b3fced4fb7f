//! What everyone is told when a phase is published.

use std::sync::Arc;

use galaxy_engine::{
    game,
    kit::{
        name::Name,
        news::{Chart, Lead, Series},
        prose::list,
        seat::Seat,
    },
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{json, value::RawValue};

use crate::board::Board;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub ruleset: String,
    /// Counted from 1, which is the opening.
    pub number: u32,
    pub turn: u32,
    pub date: Date,
    /// "Turn 3: Night"
    pub title: String,
    pub headline: String,
    /// The referee's own account.
    pub story: String,
    /// The results that were written for everyone.
    pub news: Vec<String>,
    /// Regions that changed hands.
    pub conquests: Vec<String>,
    pub corrections: Vec<String>,
    /// What a side is called.
    pub noun: String,
    pub columns: Vec<Column>,
    /// The leader first.
    pub standings: Vec<Standing>,
    /// Once the game is over.
    pub winners: Option<Vec<Name>>,
    /// Left as text, since a chart reads a hundred reports and no map.
    pub(crate) map: Option<Box<RawValue>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub key: String,
    pub name: String,
    pub is_number: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standing {
    pub seat: Seat,
    pub name: Name,
    pub cells: Vec<String>,
}

impl Report {
    /// It has no shapes.
    pub fn board(&self) -> Option<Board> {
        serde_json::from_str(self.map.as_ref()?.get()).ok()
    }

    pub fn has_map(&self) -> bool {
        self.map.is_some()
    }

    fn figure(&self, seat: Seat, column: &str) -> Option<i64> {
        let at = self.columns.iter().position(|each| each.key == column && each.is_number)?;
        self.standings.iter().find(|row| row.seat == seat)?.cells.get(at)?.parse().ok()
    }

    /// The one side that is ahead in the first column, and by what.
    fn leader(&self) -> Option<(&Name, String)> {
        let (column, first) = (self.columns.first()?, self.standings.first()?);
        let figure = self.figure(first.seat, &column.key)?;
        let is_alone = self.standings.get(1).is_some_and(|second| self.figure(second.seat, &column.key) < Some(figure));
        is_alone.then(|| (&first.name, format!("{} {figure}", column.name.to_lowercase())))
    }

    fn shared_lead(&self) -> Option<String> {
        let column = self.columns.first().filter(|column| column.is_number)?;
        let best = self.figure(self.standings.first()?.seat, &column.key)?;
        let level = self.standings.iter().filter(|row| self.figure(row.seat, &column.key) == Some(best)).count();
        Some(format!("{level} share the lead, with {} {best}.", column.name.to_lowercase())).filter(|_| level > 1)
    }
}

impl game::Report for Report {
    fn week(&self) -> u32 {
        self.number
    }

    fn period(&self) -> String {
        self.title.clone()
    }

    fn headline(&self) -> String {
        if self.headline.is_empty() { self.title.clone() } else { format!("{}: {}", self.title, self.headline) }
    }

    fn date(&self) -> Date {
        self.date
    }

    fn summary(&self) -> String {
        match (&self.winners, self.leader()) {
            (Some(winners), _) if winners.is_empty() => "The game is over, and no player has won.".to_owned(),
            (Some(winners), _) => format!("The game is over, won by {}.", list(winners, "and")),
            (None, Some((name, lead))) => format!("{name} leads, with {lead}."),
            (None, None) if self.turn == 0 => "The game begins.".to_owned(),
            (None, None) => self.shared_lead().unwrap_or_else(|| "The results are in.".to_owned()),
        }
    }

    fn paragraphs(&self) -> Vec<String> {
        let corrections = self.corrections.iter().map(|text| format!("Correction: {text}"));
        let story = self.story.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned);
        corrections.chain(story).chain(self.news.iter().chain(&self.conquests).cloned()).collect()
    }

    fn figures(&self) -> serde_json::Result<serde_json::Value> {
        Ok(json!({"turn": self.turn, "title": self.title, "text": self.paragraphs(), "columns": self.columns,
                  "standings": self.standings, "winners": self.winners, "map": self.map}))
    }

    fn leads(&self, previous: Option<&dyn game::Report>) -> Vec<Lead> {
        const HEADLINE_CHARS: usize = 110;
        let lead = |facts: &String| Lead {
            headline: facts.trim_end_matches('.').chars().take(HEADLINE_CHARS).collect(),
            dateline: None,
            facts: facts.clone(),
        };
        let former = previous.and_then(|previous| previous.downcast::<Self>()?.leader()).map(|(name, _)| name);
        let standing = match self.leader() {
            Some((name, _)) if self.winners.is_none() => Lead {
                headline: format!("{name} {} the lead", if former == Some(name) { "keeps" } else { "takes" }),
                ..lead(&self.summary())
            },
            _ => Lead { headline: self.headline(), ..lead(&self.summary()) },
        };
        [standing].into_iter().chain(self.conquests.iter().chain(&self.news).map(lead)).collect()
    }

    fn table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let headings =
            ["Turn".to_owned(), self.noun.clone()].into_iter().chain(self.columns.iter().map(|it| it.name.clone()));
        let row = |row: &Standing| [vec![self.title.clone(), row.name.to_string()], row.cells.clone()].concat();
        (headings.collect(), self.standings.iter().map(row).collect())
    }

    fn charts(&self, history: &[Arc<dyn game::Report>]) -> Vec<Chart> {
        let all = <dyn game::Report>::downcast_all::<Self>(history);
        let turns: Vec<&Self> = all.chunk_by(|a, b| a.turn == b.turn).filter_map(|turn| turn.last().copied()).collect();
        let chart = |column: &Column| {
            let mut series: Vec<Series> = (self.standings.iter())
                .map(|row| Series {
                    name: row.name.to_string(),
                    seat: Some(row.seat),
                    is_mark: false,
                    values: turns.iter().map(|report| report.figure(row.seat, &column.key)).collect(),
                })
                .collect();
            series.sort_by_key(|each| each.seat);
            let weeks = turns.iter().map(|report| report.turn).collect();
            Chart { key: column.key.clone(), title: column.name.clone(), period: "Turn", weeks, series }
        };
        self.columns.iter().filter(|column| column.is_number).map(chart).collect()
    }
}
