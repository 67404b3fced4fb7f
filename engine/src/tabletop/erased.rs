//! A tabletop game and a view of one, without their types.

use std::{any::Any, collections::BTreeSet, fmt::Debug, sync::Arc};

use serde_json::Value;

use super::{
    Clock, Company, Hosted, Standing, Tabletop, View, Who,
    cards::Files,
    moves::Move,
    playtest::{self, Playtest},
    scenario::{self, Played, Scenario},
};
use crate::{
    draft::{self, PreviewLine},
    kit::{prose::list, refusal::Refusal, seat::Seat, sheet::Layout},
};

/// What the site needs of a tabletop game beyond its `Registered`.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub id: &'static str,
    pub files: &'static [Layout],
    pub own_file: Option<&'static Layout>,
    pub check_files: fn(&Files) -> Result<(), Refusal>,
    pub play: fn(&Scenario) -> Result<Played, String>,
    /// One game of random legal play, from a seed.
    pub playtest: fn(u64) -> Result<Playtest, String>,
    /// Settings that can change during play.
    pub changeable: &'static [&'static str],
    pub(super) report_headings: &'static [&'static str],
    pub(super) chart: (&'static str, &'static str),
}

impl Kind {
    pub const fn of<G: Tabletop>() -> Self {
        Self {
            id: G::ID,
            files: G::FILES,
            own_file: G::OWN_FILE,
            check_files: G::check_files,
            play: scenario::play::<G>,
            playtest: playtest::game::<G>,
            changeable: G::CHANGEABLE,
            report_headings: G::REPORT_HEADINGS,
            chart: G::CHART,
        }
    }

    pub fn can_change(&self, setting: &str) -> bool {
        setting == super::hosted::CLOCK || self.changeable.contains(&setting)
    }
}

/// What can be asked of any tabletop game's view.
pub trait Seen: Any + Debug + Send + Sync {
    fn who(&self) -> Who;
    fn company(&self) -> &Company;
    fn clocks(&self) -> &[Clock];
    fn winners(&self) -> Option<&[Seat]>;
    fn is_paused(&self) -> bool;
    fn stage(&self) -> String;
    /// The legal ones.
    fn moves(&self) -> Vec<Move>;
    /// The order that the referee would give for the viewer.
    fn fallback(&self) -> Option<String>;
    /// An example of each kind of order.
    fn usages(&self) -> Vec<&'static str>;
    /// The viewer's sides that still want a file of their own.
    fn sides_to_load(&self) -> Vec<String>;
    fn standing(&self) -> Standing;
    fn in_words(&self) -> Vec<String>;
    fn as_json(&self) -> Value;
    fn preview(&self, draft: &str) -> Vec<PreviewLine>;
}

impl<G: Tabletop> Seen for View<G> {
    fn who(&self) -> Who {
        self.who
    }

    fn company(&self) -> &Company {
        &self.company
    }

    fn clocks(&self) -> &[Clock] {
        &self.clocks
    }

    fn winners(&self) -> Option<&[Seat]> {
        self.winners.as_deref()
    }

    fn is_paused(&self) -> bool {
        self.is_paused
    }

    fn stage(&self) -> String {
        G::stage(&self.open)
    }

    fn moves(&self) -> Vec<Move> {
        self.moves()
    }

    fn fallback(&self) -> Option<String> {
        self.is_awaited().then(|| G::fallback(self)).flatten()
    }

    fn usages(&self) -> Vec<&'static str> {
        Self::verbs().map(|verb| verb.usage).collect()
    }

    fn sides_to_load(&self) -> Vec<String> {
        if self.winners.is_some() { Vec::new() } else { G::sides_to_load(self) }
    }

    fn standing(&self) -> Standing {
        G::standing(self)
    }

    fn in_words(&self) -> Vec<String> {
        let Standing { summary, figures, rows, .. } = G::standing(self);
        let row = |(_, cells): (Seat, Vec<String>)| {
            let cells = G::REPORT_HEADINGS[1..].iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
            cells.map(|(heading, cell)| format!("{heading}: {cell}")).collect::<Vec<_>>().join("; ")
        };
        let figures = figures.into_iter().map(|(label, value)| format!("{label}: {value}"));
        let lines = [summary].into_iter().chain(figures).chain(rows.into_iter().map(row));
        lines.chain(G::in_words(self)).chain([self.waiting()]).filter(|line| !line.is_empty()).collect()
    }

    fn as_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn preview(&self, text: &str) -> Vec<PreviewLine> {
        draft::preview::<Hosted<G>>(&mut self.clone(), &draft::lines(text), 1).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Sight(Arc<dyn Seen>);

impl Sight {
    pub fn new<G: Tabletop>(view: View<G>) -> Self {
        Self(Arc::new(view))
    }

    /// The view itself, if it is of this game.
    pub fn of<G: Tabletop>(&self) -> Option<&View<G>> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The first to run out, for someone who holds several sides.
    pub fn own_clock(&self) -> Option<&Clock> {
        self.clocks().iter().filter(|clock| clock.wait.who == self.who()).min_by_key(|clock| clock.deadline)
    }

    /// "waiting for Ann and the host"
    pub fn waiting_for(&self) -> String {
        let awaited: BTreeSet<Who> = self.clocks().iter().map(|clock| clock.wait.who).collect();
        let name = |who: &Who| who.map_or_else(|| "the host".to_owned(), |seat| self.company().name(seat));
        match awaited.len() {
            ..=3 => format!("waiting for {}", list(awaited.iter().map(name), "and")),
            many => format!("waiting for {many} players"),
        }
    }

    /// Names what the viewer is asked now, so that a late button cannot land on the next question.
    pub fn question(&self) -> Option<String> {
        self.own_clock().map(|clock| format!("{}: {} by {}", clock.stage, clock.wait.what, clock.deadline))
    }

    /// The view, with its legal moves.
    pub fn for_programs(&self) -> Value {
        let mut json = self.as_json();
        json["moves"] = serde_json::to_value(self.moves()).unwrap_or_default();
        json["default"] = self.fallback().into();
        json
    }

    /// The viewer's own marks in the reports' chart, or else the whole game's.
    pub fn tally(&self) -> Vec<(String, u64)> {
        let marks = self.standing().marks.into_iter().filter(|mark| mark.seat.is_none() || mark.seat == self.who());
        let label = |name: String| if name == self.company().name(self.who()) { "Points".to_owned() } else { name };
        marks.map(|mark| (label(mark.name), u64::try_from(mark.value).unwrap_or(0))).collect()
    }
}

impl std::ops::Deref for Sight {
    type Target = dyn Seen;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Sight {
    fn eq(&self, other: &Self) -> bool {
        self.as_json() == other.as_json()
    }
}
