//! A game played from a file, with no server: `galaxy play`, and the rule tests.

mod opening;
mod position;
mod run;

use galaxy_engine::{
    game::ExampleLine,
    kit::{
        dice::Seed,
        fields::Form,
        lookup::{Slack, hint, matches},
        name::Name,
        refusal::Refusal,
        seat::Seat,
    },
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use self::{opening::EmpireFile, run::Run};
use super::{
    Report,
    data::{GivenOptions, Options},
    model::Calendar,
    referee::Referee,
    view::View,
};
use crate::Notice;

pub use self::position::Position;

pub const MAX_STEPS: usize = 20_000;
pub const MAX_DAYS: i64 = 3660;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    ruleset: Option<String>,
    #[serde(deserialize_with = "year_first")]
    start: Date,
    #[serde(default)]
    options: GivenOptions,
    empires: Vec<EmpireFile>,
    #[serde(default)]
    steps: Vec<Step>,
    /// For the dice that the steps do not give.
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    seed: u64,
    /// The week of the latest report, for a game in progress.
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    week: u16,
    #[serde(default)]
    cap_closed: bool,
    #[serde(default)]
    loans: Vec<opening::LoanFile>,
}

/// 12/01/2008 could be either of two days, so only the year-first order is read.
fn year_first<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Date, D::Error> {
    let typed = String::deserialize(deserializer)?;
    let date = typed.trim().parse().or_else(|_| typed.trim().replace(['/', '.'], "-").parse());
    date.map_err(|_| {
        serde::de::Error::custom(format!("“{typed}” is not a date. Write it year first, like 2008-12-13."))
    })
}

/// One thing that happens; `dice` may go with any of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    empire: Option<String>,
    orders: Option<Orders>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    days: Option<u32>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    hours: Option<u32>,
    pause: Option<bool>,
    options: Option<GivenOptions>,
    join: Option<Form>,
    expel: Option<String>,
    handicap: Option<serde_json::Map<String, serde_json::Value>>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    dice: Vec<u8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "orders must be a text, or a list of lines")]
enum Orders {
    Text(String),
    Lines(Vec<String>),
}

/// A scenario that cannot be played, as opposed to an order in it that is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct ScenarioError {
    pub place: String,
    pub message: String,
}

fn fault(place: impl Into<String>, message: impl ToString) -> ScenarioError {
    ScenarioError { place: place.into(), message: message.to_string() }
}

#[derive(Clone, Debug, Serialize)]
pub struct Played {
    pub refusals: Vec<RefusedLine>,
    pub empires: Vec<Position>,
    pub reports: Vec<Report>,
    /// The sole winner, if there is one.
    pub winner: Option<Name>,
    pub winners: Vec<Name>,
    pub finished: bool,
    pub date: Date,
    pub attacks: Vec<WaitingAttack>,
    /// Every public notice.
    pub wire: Vec<String>,
    #[serde(skip)]
    pub notices: Vec<Notice>,
    #[serde(skip)]
    pub views: Vec<View>,
    #[serde(skip)]
    pub transcript: Vec<ExampleLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RefusedLine {
    pub step: usize,
    pub line: usize,
    pub rule: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct WaitingAttack {
    pub empire: Name,
    pub force: Name,
    pub planet: Name,
    pub defender: Option<Name>,
}

/// Opens a live game from positions. The date and the settings are the campaign's, whatever the file says.
pub(super) fn move_in(
    referee: &mut Referee<'_>,
    positions: &str,
    today: Calendar,
    options: &Form,
) -> Result<(), Refusal> {
    let mut scenario: Scenario =
        serde_json::from_str(positions).map_err(|error| Refusal::unreadable(error.to_string()))?;
    if !scenario.steps.is_empty() {
        return Err(Refusal::unreadable(
            "The file has steps. Give the positions as they now stand; “galaxy play --json” prints them.",
        ));
    }
    scenario.start = today.date;
    scenario.options = GivenOptions { options: Options::from_form(options)?, form: options.clone() };
    opening::set_up(referee, &scenario, today.paused).map_err(|error| Refusal::unreadable(error.to_string()))
}

impl Scenario {
    pub(super) fn hours(&self) -> i64 {
        self.steps.iter().map(Step::hours).sum()
    }

    pub fn play(&self) -> Result<Played, ScenarioError> {
        if let Some(other) = self.ruleset.as_deref().filter(|&id| id != crate::ID) {
            return Err(fault("ruleset", format!("“{other}” is not a ruleset.{}", hint(other, &[crate::ID]))));
        }
        if self.steps.len() > MAX_STEPS || self.hours() > MAX_DAYS * 24 {
            return Err(fault("steps", format!("A scenario can have at most {MAX_STEPS} steps and {MAX_DAYS} days.")));
        }
        if !(1900..9000).contains(&self.start.year()) {
            return Err(fault("start", "The year must be from 1900 to 8999."));
        }
        let mut seed = Seed::default();
        seed[..8].copy_from_slice(&self.seed.to_le_bytes());
        let mut run = Run::new(seed, self.options.form.clone());
        run.at_table(|table| opening::set_up(table, self, false))?;
        for (step, number) in self.steps.iter().zip(1..) {
            run.step(step, number).map_err(|message| fault(format!("step {number}"), message))?;
        }
        Ok(run.into_played())
    }
}

impl Step {
    fn hours(&self) -> i64 {
        i64::from(self.days.unwrap_or(0)) * 24 + i64::from(self.hours.unwrap_or(0))
    }
}

fn find_empire(typed: &str, empires: Vec<(Seat, &Name)>) -> Result<Seat, String> {
    let names: Vec<&str> = empires.iter().map(|(_, name)| name.as_str()).collect();
    match matches(typed, empires, |(_, name)| name, Slack::Article).as_slice() {
        [(seat, _)] => Ok(*seat),
        _ => Err(format!("No empire is called “{typed}”.{}", hint(typed, &names))),
    }
}
