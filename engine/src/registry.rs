//! The one place that lists the rulesets.

use serde::{Deserialize, Serialize};

use crate::{
    draft::{self, PreviewLine},
    galaxy_ii::{self, GalaxyII},
    game::{Game, Running},
    ruleset::{Forms, Ruleset},
};

pub const RULESETS: &[Registered] = &[Registered::of::<GalaxyII>()];

/// A ruleset, without its types.
#[derive(Clone, Copy, Debug)]
pub struct Registered {
    pub id: &'static str,
    pub title: &'static str,
    pub revision: u32,
    pub forms: fn() -> Forms,
    pub rulebook_table: fn(&str) -> Option<Vec<Vec<String>>>,
    /// A game that has not started.
    pub new_game: fn() -> Box<dyn Game>,
}

impl Registered {
    const fn of<R: Ruleset>() -> Self {
        Self {
            id: R::ID,
            title: R::TITLE,
            revision: R::REVISION,
            forms: R::forms,
            rulebook_table: R::rulebook_table,
            new_game: || Box::new(Running::<R>(R::State::default())),
        }
    }
}

pub fn find(id: &str) -> Option<&'static Registered> {
    RULESETS.iter().find(|ruleset| ruleset.id == id)
}

/// What one seat may know.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyView {
    GalaxyII(galaxy_ii::View),
}

impl AnyView {
    pub fn preview(&self, draft: &str) -> Vec<PreviewLine> {
        match self {
            Self::GalaxyII(view) => draft::preview::<GalaxyII>(&mut view.clone(), &draft::lines(draft), 1).collect(),
        }
    }
}

impl From<galaxy_ii::View> for AnyView {
    fn from(view: galaxy_ii::View) -> Self {
        Self::GalaxyII(view)
    }
}

/// A public status report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnyReport {
    #[serde(rename = "galaxy-ii")]
    GalaxyII(galaxy_ii::Report),
}

impl AnyReport {
    pub fn week(&self) -> u32 {
        match self {
            Self::GalaxyII(report) => report.week,
        }
    }

    /// The day that it closes.
    pub fn date(&self) -> jiff::civil::Date {
        match self {
            Self::GalaxyII(report) => report.date,
        }
    }

    /// The report in a sentence or two.
    pub fn summary(&self) -> String {
        match self {
            Self::GalaxyII(report) => report.summary(),
        }
    }
}

/// The working behind a notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    #[serde(rename = "galaxy-ii-battle")]
    GalaxyIIBattle(galaxy_ii::battle::BattleReport),
}
