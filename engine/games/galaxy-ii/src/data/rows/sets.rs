//! An edition's rows as the site lists them, and in words.

use galaxy_engine::kit::{
    fields::Form,
    prose::{capitalized, count, list},
    rows::{self, Cell, Row, RowSet},
};

use super::{
    cells::{Edited, event_cells},
    effects::{Flow, WeeklyEvent},
};
use crate::data::{Government, Improvement, Numbers, PlanetType, Technology, Unique};

fn filled(cells: Vec<Cell>, settings: &Form, key: impl Fn(&str) -> String) -> Vec<Cell> {
    cells
        .into_iter()
        .map(|cell| Cell { value: settings.get(&key(cell.key)).unwrap_or(&cell.value).clone(), ..cell })
        .collect()
}

impl Numbers {
    pub fn row_sets(&self) -> Vec<RowSet> {
        let settings = &self.changes();
        vec![
            self.row_set::<Government>(settings),
            self.row_set::<Improvement>(settings),
            self.technology_set(settings),
            self.row_set::<PlanetType>(settings),
            self.row_set::<Unique>(settings),
            self.event_set(settings),
        ]
    }

    fn row_set<T: Edited>(&self, settings: &Form) -> RowSet {
        let row = |name: T| {
            let standard = name.place().map(|_| name);
            let key = |cell: &str| {
                standard.and_then(|it| it.number_for(cell)).unwrap_or_else(|| rows::key(T::KEY, name.label(), cell))
            };
            let cells = filled(T::cells(standard, self.rows.changes()), settings, key);
            Row {
                name: name.label().to_owned(),
                words: name.words(self),
                is_added: standard.is_none(),
                is_changed: cells.iter().any(|cell| cell.value != cell.standard),
                is_removed: !self.rows.offers(name),
                can_be_removed: name.is_needed().is_none(),
                cells,
            }
        };
        let (rows, blank) = (self.rows.even_removed().map(row).collect(), T::cells(None, self.rows.changes()));
        RowSet {
            key: T::KEY,
            title: T::TITLE,
            one: T::WHAT,
            rule: T::RULE,
            once_removed: "Removed, but whoever has it keeps it",
            rows,
            blank,
        }
    }

    /// A new one starts at a level that is free in both classes.
    fn technology_set(&self, settings: &Form) -> RowSet {
        let mut set = self.row_set::<Technology>(settings);
        let free = self.rows.all().map(Technology::level).max().unwrap_or_default() + 1;
        set.blank.iter_mut().filter(|cell| cell.key == "level").for_each(|cell| cell.value = free.to_string());
        set
    }

    fn event_set(&self, settings: &Form) -> RowSet {
        let row = |event: &WeeklyEvent| Row {
            name: event.name.to_string(),
            words: format!("{} {} in the deck", event.words(&capitalized(event.strikes)), count(event.copies, "copy")),
            cells: filled(event_cells(), settings, |cell| rows::key(WeeklyEvent::KEY, event.name.as_str(), cell)),
            is_added: true,
            is_changed: true,
            is_removed: false,
            can_be_removed: true,
        };
        let (rows, blank) = (self.rows.events().iter().map(row).collect(), event_cells());
        RowSet {
            key: WeeklyEvent::KEY,
            title: "Weekly events",
            one: "an event",
            rule: "G2-10.1",
            once_removed: "Removed",
            rows,
            blank,
        }
    }
}

impl Flow {
    /// What speaks for it, and what against.
    pub fn terms(self) -> [Option<String>; 2] {
        [("yields", self.yields), ("costs", self.upkeep)]
            .map(|(verb, stock)| (stock.total() > 0).then(|| format!("{verb} {stock} a day")))
    }

    pub fn phrases(self) -> impl Iterator<Item = String> {
        self.terms().into_iter().flatten()
    }
}

impl WeeklyEvent {
    /// Its story and what it does. `who` is in the singular.
    pub fn words(&self, who: &str) -> String {
        let way = if self.population > 0 { "gains" } else { "loses" };
        let effects = [
            (self.gain.total() > 0).then(|| format!("gains {}", self.gain)),
            (self.loss.total() > 0).then(|| format!("loses up to {}", self.loss)),
            (self.population != 0)
                .then(|| format!("{way} {} population on its most populous planet", self.population.abs())),
            (self.yield_cut > 0)
                .then(|| format!("gets {} less from each planet for {}", self.yield_cut, count(self.days, "day"))),
        ];
        let effect = match effects.iter().any(Option::is_some) {
            true => format!("{who} {}.", list(effects.iter().flatten(), "and")),
            false => "Nothing comes of it.".to_owned(),
        };
        let stop = if self.story.ends_with(char::is_alphanumeric) { "." } else { "" };
        format!("{}{stop} {effect}", self.story).trim_start().to_owned()
    }
}
