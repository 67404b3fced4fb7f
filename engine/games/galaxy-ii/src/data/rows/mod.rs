//! Governments, improvements, technologies, planet types, unique resources and weekly events, as an edition has them.
//!
//! Each is a row of effects. A game stores the cells that its edition changed, and the tables are drawn up from those.

mod cells;
mod cleaning;
mod effects;
mod sets;

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use galaxy_engine::kit::{
    fields::Form,
    lookup::{hint, stem},
    refusal::Refusal,
    rows::{self, ADDED, ON, REMOVED},
};
use serde::{Deserialize, Serialize};

pub(super) use self::cleaning::clean;
use self::effects::Cells;
pub use self::{
    cleaning::MAX_ADDED_ROWS,
    effects::{Flow, GovernmentRow, ImprovementRow, Kind, PlanetRow, Struck, TechnologyRow, UniqueRow, WeeklyEvent},
};
use super::{Class, Government, Improvement, Listed, PlanetType, Technology, Unique, Word};

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Form", into = "Form")]
pub struct Rows(Arc<Tables>);

pub struct Tables {
    changes: Form,
    governments: Vec<Entry<Government>>,
    improvements: Vec<Entry<Improvement>>,
    technologies: Vec<Entry<Technology>>,
    planet_types: Vec<Entry<PlanetType>>,
    uniques: Vec<Entry<Unique>>,
    events: Vec<WeeklyEvent>,
}

pub struct Entry<T: Kind> {
    name: T,
    row: T::Row,
    flow: Flow,
    /// Nobody can gain it, and it still works for whoever has it.
    is_removed: bool,
}

fn added<'a>(changes: &'a Form, kind: &'a str) -> impl Iterator<Item = Word> + 'a {
    let names = changes.keys().filter_map(|key| rows::parts(key));
    names.filter(move |[each, _, cell]| *each == kind && *cell == ADDED).filter_map(|[_, name, _]| Word::new(name).ok())
}

/// The standard ones first, by their places.
fn names<T: Kind>(changes: &Form) -> Vec<T> {
    let cells = |word: Word| Cells::new(Vec::new(), changes, T::KEY, word.as_str());
    let mut names: Vec<T> = added(changes, T::KEY).map(|word| T::added(word, &cells(word))).collect();
    names.sort();
    T::standard().chain(names).collect()
}

fn table<T: Kind>(changes: &Form) -> Vec<Entry<T>> {
    let entry = |name: T| {
        let cells = Cells::new(name.standard_cells(), changes, T::KEY, name.label());
        Entry { name, row: T::row(&cells, changes), flow: Flow::read(&cells), is_removed: cells.flag(REMOVED) }
    };
    names(changes).into_iter().map(entry).collect()
}

impl Rows {
    /// `changes` have been cleaned.
    fn drawn_up(changes: Form) -> Self {
        let event =
            |name: Word| WeeklyEvent::read(name, &Cells::new(Vec::new(), &changes, WeeklyEvent::KEY, name.as_str()));
        Self(Arc::new(Tables {
            governments: table(&changes),
            improvements: table(&changes),
            technologies: table(&changes),
            planet_types: table(&changes),
            uniques: table(&changes),
            events: added(&changes, WeeklyEvent::KEY).map(event).collect(),
            changes,
        }))
    }

    pub fn changes(&self) -> &Form {
        &self.0.changes
    }

    pub fn is_standard(&self) -> bool {
        self.changes().is_empty()
    }

    /// These rows, for a game that was played with `earlier`. What only those added is kept, as removed.
    pub fn following(&self, earlier: &Self) -> Self {
        let mut changes = self.changes().clone();
        for (key, value) in earlier.changes() {
            let Some([kind, name, _]) = rows::parts(key).filter(|[kind, ..]| *kind != WeeklyEvent::KEY) else {
                continue;
            };
            let mark = rows::key(kind, name, ADDED);
            if earlier.changes().contains_key(&mark) && !self.changes().contains_key(&mark) {
                changes.extend([(key.clone(), value.clone()), (rows::key(kind, name, REMOVED), ON.to_owned())]);
            }
        }
        changes.into()
    }

    fn entry<T: Kind>(&self, name: T) -> Option<&Entry<T>> {
        let table = T::table(&self.0);
        name.place().map_or_else(|| table.iter().find(|entry| entry.name == name), |place| table.get(place))
    }

    /// Without the figures that are among the `Numbers`, which is where to ask for a government or a technology.
    pub(super) fn row<T: Kind>(&self, name: T) -> T::Row {
        self.entry(name).map(|entry| entry.row).unwrap_or_default()
    }

    pub fn improvement(&self, name: Improvement) -> ImprovementRow {
        self.row(name)
    }

    pub fn planet_type(&self, name: PlanetType) -> PlanetRow {
        self.row(name)
    }

    pub fn flow<T: Kind>(&self, name: T) -> Flow {
        self.entry(name).map(|entry| entry.flow).unwrap_or_default()
    }

    /// Whether it can be chosen, built, researched or found.
    pub fn offers<T: Kind>(&self, name: T) -> bool {
        self.entry(name).is_some_and(|entry| !entry.is_removed)
    }

    /// Those on offer.
    pub fn all<T: Kind>(&self) -> impl Iterator<Item = T> {
        T::table(&self.0).iter().filter(|entry| !entry.is_removed).map(|entry| entry.name)
    }

    pub fn even_removed<T: Kind>(&self) -> impl Iterator<Item = T> {
        T::table(&self.0).iter().map(|entry| entry.name)
    }

    pub fn find<T: Kind>(&self, typed: &str) -> Option<T> {
        let wanted = stem(typed);
        self.all().chain(self.even_removed()).find(|name: &T| name.answers_to(&wanted))
    }

    /// A removed one is read too, since somebody may still have it.
    pub fn read<T: Kind>(&self, typed: &str) -> Result<T, Refusal> {
        self.find(typed).ok_or_else(|| {
            let names: Vec<T> = self.all().collect();
            let labels: Vec<&str> = names.iter().map(Listed::label).collect();
            let advice = Some(hint(typed, &labels)).filter(|hint| !hint.is_empty());
            Refusal::unreadable(format!("“{typed}” is not {}.{}", T::WHAT, advice.as_deref().unwrap_or(T::ADVICE)))
        })
    }

    /// A name from a file, as this edition spells it.
    pub fn spelt<T: Kind>(&self, name: T) -> Result<T, Refusal> {
        if name.place().is_some() { Ok(name) } else { self.read(name.label()) }
    }

    /// In the order in which they are researched.
    pub fn technologies(&self, class: Class) -> impl Iterator<Item = Technology> {
        self.all().filter(move |each: &Technology| each.class() == class)
    }

    /// The one that must be known first (G2-4.6).
    pub fn previous(&self, technology: Technology) -> Option<Technology> {
        self.technologies(technology.class()).filter(|each| each.level() < technology.level()).last()
    }

    /// The improvements that can be built to do a standard one's work.
    pub fn serving_as(&self, role: Improvement) -> impl Iterator<Item = Improvement> {
        self.all().filter(move |each| self.improvement(*each).works_as(role))
    }

    pub fn events(&self) -> &[WeeklyEvent] {
        &self.0.events
    }
}

impl Default for Rows {
    fn default() -> Self {
        static STANDARD: LazyLock<Rows> = LazyLock::new(|| Rows::drawn_up(Form::new()));
        STANDARD.clone()
    }
}

impl From<Form> for Rows {
    fn from(changes: Form) -> Self {
        if changes.is_empty() { Self::default() } else { Self::drawn_up(changes) }
    }
}

impl From<Rows> for Form {
    fn from(rows: Rows) -> Self {
        rows.changes().clone()
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.changes() == other.changes()
    }
}

impl Eq for Rows {}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes().fmt(f)
    }
}
