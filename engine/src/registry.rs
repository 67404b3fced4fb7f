//! The one place that lists the rulesets.

use jiff::civil::Weekday;
use serde::{Deserialize, Serialize};

use crate::{
    draft::{self, Edit, PreviewLine, Verdict},
    galaxy_ii::{self, GalaxyII},
    game::{Game, Running},
    kit::{
        Moment,
        dials::Dial,
        fields::{Field, FieldError, Form},
        news::{Chart, Fact, Lead},
        notice::Notice,
        refusal::Refusal,
    },
    ruleset::{Forms, Ruleset},
    tabletop::{Hosted, Kind, Tabletop},
    text_only::TEXT_ONLY,
};

macro_rules! tabletops {
    ($($game:ty),+ $(,)?) => {
        pub const RULESETS: &[Registered] = &ALL;
        // Statics, so that each game is compiled once, here, and not again by every crate that reads the list.
        static ALL: [Registered; 1 + [$(<$game>::ID),+].len()] = [Registered::of::<GalaxyII>(), $(Registered::of::<Hosted<$game>>()),+];
        pub static TABLETOPS: &[Kind] = &[$(Kind::of::<$game>()),+];
    };
}

tabletops![crate::galactica::Galactica, crate::garrison::Garrison, crate::galactic_orders::GalacticOrders];

pub fn tabletop(id: &str) -> Option<&'static Kind> {
    TABLETOPS.iter().find(|kind| kind.id == id)
}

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
    pub editions: Editions,
}

/// Rows of cells, the heading first.
pub type Rows = Vec<Vec<String>>;
/// Fields in named groups.
pub type FieldGroups = Vec<(&'static str, Vec<Field>)>;
pub type Worked = Result<Example, String>;

/// How a ruleset can be varied and ruled on. Settings are its house rules and its numbers, in one form.
#[derive(Clone, Copy, Debug)]
pub struct Editions {
    pub dials: fn() -> &'static [Dial],
    /// Only the settings that are not standard, tidied; or every fault.
    pub clean: fn(&Form) -> Result<Form, Vec<FieldError>>,
    /// A rulebook's table, by name, under these settings.
    pub table: fn(&str, &Form) -> Option<Rows>,
    /// Runs a fenced block of a rulebook, by its kind and text; none if it is not an example.
    pub example: fn(&str, &str, &Form) -> Option<Worked>,
    pub report_day: fn(&Form) -> Weekday,
    /// The terms of a remedy.
    pub remedies: fn() -> FieldGroups,
    /// The first word of each kind of order that a dispute can be about.
    pub order_words: &'static [&'static str],
}

impl Editions {
    pub const NONE: Self = Self {
        dials: || &[],
        clean: |_| Ok(Form::new()),
        table: |_, _| None,
        example: |_, _, _| None,
        report_day: |_| Weekday::Friday,
        remedies: Vec::new,
        order_words: &[],
    };
}

/// A rulebook's example, as the engine worked it.
#[derive(Clone, Debug)]
pub enum Example {
    /// With the numbers that are not standard.
    GalaxyIIBattle(galaxy_ii::battle::Outcome, Form),
    Play(Vec<ExampleLine>),
}

/// An order or the passing of time, and what came of it.
#[derive(Clone, Debug)]
pub struct ExampleLine {
    pub step: usize,
    /// None for time passing.
    pub empire: Option<String>,
    pub input: String,
    pub outcome: Result<Vec<String>, Refusal>,
}

impl Registered {
    /// False for a ruleset that is text only.
    pub fn is_refereed(&self) -> bool {
        self.id != TEXT_ONLY.id
    }

    pub fn tabletop(&self) -> Option<&'static Kind> {
        tabletop(self.id)
    }

    /// Bots, the balance lab and moving a game in are Galaxy II's alone.
    pub fn is_galaxy_ii(&self) -> bool {
        self.id == GalaxyII::ID
    }

    const fn of<R: Ruleset>() -> Self {
        Self {
            id: R::ID,
            title: R::TITLE,
            revision: R::REVISION,
            forms: R::forms,
            rulebook_table: R::rulebook_table,
            new_game: || Box::new(Running::<R>(R::State::default())),
            editions: R::EDITIONS,
        }
    }
}

pub fn find(id: &str) -> Option<&'static Registered> {
    RULESETS.iter().chain([&TEXT_ONLY]).find(|ruleset| ruleset.id == id)
}

/// What one seat may know.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyView {
    GalaxyII(galaxy_ii::View),
}

impl AnyView {
    /// What the button that sent `form` does to a draft.
    pub fn edit(&self, draft: &str, form: &Form) -> Result<Edit, Refusal> {
        match self {
            Self::GalaxyII(view) => galaxy_ii::screen::edit(view, draft, form),
        }
    }

    /// How many of a draft's first lines answer a question, and so belong to no turn.
    pub fn leading_answers(&self, draft: &str) -> usize {
        match self {
            Self::GalaxyII(view) => galaxy_ii::screen::leading_answers(view, draft),
        }
    }

    /// The number of the first line that must be confirmed before it is committed.
    pub fn grave_line(&self, draft: &str) -> Option<usize> {
        let is_grave = |line: &PreviewLine| matches!(&line.verdict, Verdict::Legal(forecast) if forecast.is_grave);
        self.preview(draft).into_iter().find(is_grave).map(|line| line.number)
    }

    /// Whether any of an earlier day's orders is worth offering again.
    pub fn has_routine(&self, orders: &[String]) -> bool {
        match self {
            Self::GalaxyII(view) => galaxy_ii::screen::bulk::repeatable(view, orders).next().is_some(),
        }
    }

    /// Names the question that the seat must answer now, so that a late answer cannot land on the next.
    pub fn question(&self) -> Option<String> {
        match self {
            Self::GalaxyII(view) => view.incoming.first().map(galaxy_ii::view::Incoming::key),
        }
    }

    /// When that question is answered for the seat.
    pub fn deadline(&self) -> Option<Moment> {
        match self {
            Self::GalaxyII(view) => view.incoming.first().map(|attack| attack.deadline),
        }
    }

    /// The whole view as lines of text.
    pub fn in_words(&self) -> Vec<String> {
        match self {
            Self::GalaxyII(view) => view.in_words(),
        }
    }

    /// The whole view in the API's form.
    pub fn for_programs(&self) -> serde_json::Value {
        match self {
            Self::GalaxyII(view) => view.for_programs(),
        }
    }

    /// One of the seat's own notices as the referee would certify it to a third party, if it is news.
    pub fn fact(&self, notice: &Notice) -> Option<Fact> {
        match self {
            Self::GalaxyII(view) => galaxy_ii::fact(view, notice),
        }
    }

    /// The figures of the seat's own history, by label.
    pub fn tally(&self) -> Vec<(String, u64)> {
        match self {
            Self::GalaxyII(view) => view.tally(),
        }
    }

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

    /// As JSON, without the ruleset's name around it.
    pub fn figures(&self) -> serde_json::Result<serde_json::Value> {
        match self {
            Self::GalaxyII(report) => serde_json::to_value(report),
        }
    }

    /// What is worth a story, set against the report before.
    pub fn leads(&self, previous: Option<&Self>) -> Vec<Lead> {
        match self {
            Self::GalaxyII(report) => report.leads(previous.map(|Self::GalaxyII(previous)| previous)),
        }
    }

    /// One row to an empire, under the headings, for a spreadsheet.
    pub fn table(&self) -> (&'static [&'static str], Vec<Vec<String>>) {
        match self {
            Self::GalaxyII(report) => report.table(),
        }
    }

    /// Figures across the weeks. `reports` are oldest first.
    pub fn charts(reports: &[Self]) -> Vec<Chart> {
        galaxy_ii::charts(&reports.iter().map(|Self::GalaxyII(report)| report).collect::<Vec<_>>())
    }
}

/// The working behind a notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    #[serde(rename = "galaxy-ii-battle")]
    GalaxyIIBattle(galaxy_ii::battle::BattleReport),
    #[serde(rename = "galaxy-ii-exploration")]
    GalaxyIIExploration(galaxy_ii::intelligence::Exploration),
    #[serde(rename = "galaxy-ii-recon")]
    GalaxyIIRecon(galaxy_ii::intelligence::Recon),
}

impl Detail {
    /// A battle in one sentence with no numbers. Only battles have a page of their own, and can be shared.
    pub fn battle_headline(&self) -> Option<String> {
        match self {
            Self::GalaxyIIBattle(report) => Some(report.headline()),
            Self::GalaxyIIExploration(_) | Self::GalaxyIIRecon(_) => None,
        }
    }
}
