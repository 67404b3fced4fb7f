//! Checks the rows among an edition's settings.

use std::collections::BTreeMap;

use galaxy_engine::kit::{
    fields::{FieldError, Form},
    lookup::{Vocabulary, hint, stem},
    prose::capitalized,
    rows::{self, ADDED, Cell, CellKind, NAME, ON, REMOVED},
};

use super::{
    Rows,
    cells::{Edited, event_cells},
    effects::{Kind, WeeklyEvent},
};
use crate::data::{Find, Government, Improvement, Listed, Numbers, PlanetType, Resource, Technology, Unique, Word};

/// Of each kind.
pub const MAX_ADDED_ROWS: usize = 24;
const KINDS: [&str; 6] =
    [Government::KEY, Improvement::KEY, Technology::KEY, PlanetType::KEY, Unique::KEY, WeeklyEvent::KEY];
/// An order would be cut at these, or would drop them from a name's start.
const KEYWORDS: [&str; 12] =
    ["against", "and", "as", "for", "formation", "from", "on", "retreat", "then", "to", "with", "nothing"];
const OPENINGS: [&str; 6] = ["a", "an", "the", "planet", "tech", "technology"];

/// Cells by key.
type Typed<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default)]
struct Cleaner<'a> {
    /// By kind and name, as typed.
    typed: BTreeMap<&'a str, BTreeMap<&'a str, Typed<'a>>>,
    changes: Form,
    /// The cells that are among the numbers, by their keys there.
    numbers: Form,
    faults: Vec<FieldError>,
}

fn is_ticked(cells: &Typed<'_>, key: &'static str) -> Result<bool, String> {
    let off = || "off".to_owned();
    let flag = Cell { key, group: "", label: String::new(), kind: CellKind::Flag, value: off(), standard: off() };
    flag.clean(cells.get(key).unwrap_or(&"")).map(|value| value == ON)
}

fn orderable(word: Word) -> Result<Word, String> {
    let lower = word.as_str().to_lowercase();
    let words: Vec<&str> = lower.split(' ').collect();
    match words.iter().find(|it| KEYWORDS.contains(it)).or(words.first().filter(|it| OPENINGS.contains(it))) {
        Some(keyword) => Err(format!("Orders use the word “{keyword}” themselves. Choose a name without it.")),
        None => Ok(word),
    }
}

impl<'a> Cleaner<'a> {
    fn fault(&mut self, key: &'static str, name: &str, message: impl AsRef<str>) {
        self.faults.push(FieldError { key, message: format!("{}: {}", capitalized(name), message.as_ref()) });
    }

    /// The rows of a kind that are marked as added, or else the others.
    fn marked(&mut self, kind: &str, are_added: bool) -> Vec<(&'a str, Typed<'a>)> {
        let mut rows = Vec::new();
        for (name, cells) in self.typed.get(kind).cloned().unwrap_or_default() {
            match is_ticked(&cells, ADDED) {
                Ok(is_added) => rows.extend((is_added == are_added).then_some((name, cells))),
                Err(message) if are_added => self.fault(NAME, name, message),
                Err(_) => {}
            }
        }
        if are_added && rows.len() > MAX_ADDED_ROWS {
            self.fault(NAME, &kind.replace('_', " "), format!("An edition can add at most {MAX_ADDED_ROWS} of these."));
            rows.clear();
        }
        rows
    }

    /// Takes the added rows' names first, since other rows' cells can name them.
    fn name<T: Edited>(&mut self) -> Vec<(Word, Typed<'a>)> {
        let mut named = Vec::new();
        for (typed, cells) in self.marked(T::KEY, true) {
            let spelt = if T::IS_LOWER_CASE { typed.to_lowercase() } else { typed.to_owned() };
            let so_far = Rows::from(self.changes.clone());
            // A trade's items are told apart by their names alone.
            let is_traded = [Technology::KEY, Unique::KEY].contains(&T::KEY);
            let is_item = so_far.find::<Technology>(typed).is_some()
                || so_far.find::<Unique>(typed).is_some()
                || Resource::find(typed).is_some()
                || Technology::is_like_a_code(typed)
                || ["any", "none"].contains(&stem(typed).as_str());
            match Word::new(&spelt).map_err(|refusal| refusal.message).and_then(orderable) {
                Ok(_) if so_far.find::<T>(typed).is_some() || (is_traded && is_item) => {
                    self.fault(NAME, typed, "The game already has something of that name.");
                }
                Ok(word) => {
                    self.changes.insert(rows::key(T::KEY, word.as_str(), ADDED), ON.to_owned());
                    named.push((word, cells));
                }
                Err(message) => self.fault(NAME, typed, message),
            }
        }
        named
    }

    fn fill(
        &mut self,
        kind: &str,
        name: &str,
        cells: &[Cell],
        typed: &Typed<'_>,
        number: impl Fn(&str) -> Option<String>,
    ) {
        let keys: Vec<&str> = cells.iter().map(|cell| cell.key).collect();
        for (key, value) in typed.iter().filter(|(key, _)| ![ADDED, REMOVED].contains(key)) {
            let Some(cell) = cells.iter().find(|cell| cell.key == *key) else {
                self.fault(NAME, name, format!("“{key}” is not one of its keys.{}", hint(key, &keys)));
                continue;
            };
            match (cell.clean(value), number(key)) {
                (Ok(value), Some(number)) => drop(self.numbers.insert(number, value)),
                (Ok(value), None) if value == cell.standard => {}
                (Ok(value), None) => drop(self.changes.insert(rows::key(kind, name, key), value)),
                (Err(message), _) => self.fault(cell.key, name, message),
            }
        }
    }

    fn remove(&mut self, kind: &str, name: &str, typed: &Typed<'_>, is_needed: Option<&str>) {
        match (is_ticked(typed, REMOVED), is_needed) {
            (Ok(false), _) => {}
            (Ok(true), None) => drop(self.changes.insert(rows::key(kind, name, REMOVED), ON.to_owned())),
            (Ok(true), Some(reason)) => self.fault(NAME, name, format!("It cannot be removed, since {reason}.")),
            (Err(message), _) => self.fault(NAME, name, message),
        }
    }

    fn kind<T: Edited>(&mut self, added: Vec<(Word, Typed<'_>)>) {
        for (word, typed) in added {
            self.fill(T::KEY, word.as_str(), &T::cells(None, &self.changes), &typed, |_| None);
            self.remove(T::KEY, word.as_str(), &typed, None);
        }
        for (name, typed) in self.marked(T::KEY, false) {
            match Rows::default().read::<T>(name) {
                Ok(name) => {
                    let cells = T::cells(Some(name), &self.changes);
                    self.fill(T::KEY, name.label(), &cells, &typed, |cell| name.number_for(cell));
                    self.remove(T::KEY, name.label(), &typed, name.is_needed());
                }
                Err(refusal) => self.fault(NAME, name, format!("{refusal} To add it, give it “{ADDED} = true”.")),
            }
        }
    }

    fn events(&mut self) {
        let mut stems = Vec::new();
        for (name, typed) in
            [true, false].into_iter().flat_map(|it| self.marked(WeeklyEvent::KEY, it)).collect::<Vec<_>>()
        {
            match Word::new(name) {
                _ if stems.contains(&stem(name)) => {
                    self.fault(NAME, name, "The deck already has an event of that name.")
                }
                _ if stems.len() == MAX_ADDED_ROWS => {
                    return self.fault(
                        NAME,
                        name,
                        format!("A deck can have at most {MAX_ADDED_ROWS} different events."),
                    );
                }
                Ok(word) => {
                    stems.push(stem(name));
                    self.changes.insert(rows::key(WeeklyEvent::KEY, word.as_str(), ADDED), ON.to_owned());
                    self.fill(WeeklyEvent::KEY, word.as_str(), &event_cells(), &typed, |_| None);
                }
                Err(refusal) => self.fault(NAME, name, refusal.message),
            }
        }
    }
}

/// The rows, and the values that their cells give to numbers; or every fault.
pub fn clean(settings: &Form) -> Result<(Rows, Form), Vec<FieldError>> {
    let mut cleaner = Cleaner::default();
    for ([kind, name, cell], value) in settings.iter().filter_map(|(key, value)| Some((rows::parts(key)?, value))) {
        match KINDS.into_iter().find(|each| stem(each) == stem(kind)) {
            Some(kind) => drop(cleaner.typed.entry(kind).or_default().entry(name).or_default().insert(cell, value)),
            None => cleaner.fault(NAME, name, format!("“{kind}” is not a kind of row.{}", hint(kind, &KINDS))),
        }
    }
    let (uniques, technologies) = (cleaner.name::<Unique>(), cleaner.name::<Technology>());
    let (governments, improvements) = (cleaner.name::<Government>(), cleaner.name::<Improvement>());
    let planet_types = cleaner.name::<PlanetType>();
    cleaner.kind::<Government>(governments);
    cleaner.kind::<Improvement>(improvements);
    cleaner.kind::<Technology>(technologies);
    cleaner.kind::<PlanetType>(planet_types);
    cleaner.kind::<Unique>(uniques);
    cleaner.events();
    if cleaner.faults.is_empty() { Ok((cleaner.changes.into(), cleaner.numbers)) } else { Err(cleaner.faults) }
}

impl Numbers {
    /// Rows that are each well formed, and together make no game.
    pub(in crate::data) fn clashing_rows(&self) -> Vec<FieldError> {
        let (rows, mut faults) = (&self.rows, Cleaner::default());
        for kind in rows.all::<PlanetType>() {
            match rows.row(kind).roll.map(|total| self.find(total)) {
                Some(Find::Planet(other)) if other != kind => {
                    faults.fault("roll", kind.label(), format!("That roll already finds {other} planets."));
                }
                None if kind.place().is_none() => faults.fault("roll", kind.label(), "Choose a roll that finds it."),
                _ => {}
            }
        }
        for unique in rows.all::<Unique>() {
            match rows.row(unique).roll.and_then(|total| self.unique(total)) {
                Some(other) if other != unique => {
                    faults.fault("roll", unique.label(), format!("That roll already finds {other}."));
                }
                None if unique.place().is_none() => {
                    faults.fault("roll", unique.label(), "Choose a roll that finds it.")
                }
                _ => {}
            }
        }
        for technology in rows.all::<Technology>() {
            let (name, row) = (technology.label(), rows.row(technology));
            if let Some(other) = rows.all().find(|it: &Technology| it.code() == technology.code() && *it < technology) {
                faults.fault("level", name, format!("{other} already has that level."));
            }
            if let Some(unique) = row.needs.filter(|unique| !rows.offers(*unique)) {
                faults.fault(
                    "needs",
                    name,
                    format!("It needs {unique}, which is removed. Change what it needs first."),
                );
            }
            if let Some(target) = row.special.target().filter(|target| target.class() != technology.class()) {
                faults.fault("target", name, format!("It never meets {target}, since armies do not fight fleets."));
            }
        }
        faults.faults
    }
}
