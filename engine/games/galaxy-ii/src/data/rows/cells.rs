//! The cells of each kind of row, as its form asks for them.

use std::ops::RangeInclusive;

use galaxy_engine::kit::{
    fields::Form,
    lookup::Vocabulary,
    prose::capitalized,
    rows::{Cell, CellKind},
};

use super::{
    effects::{ALLOWED, FIRST_ADDED_LEVEL, GAINS, Kind, LOSSES, ROLES, Struck, UPKEEP, YIELDS, specials},
    names,
};
use crate::data::{
    DEMOCRACY_VETO, Government, Improvement, Listed, Numbers, PlanetType, Resource, Technology, Unique, tables,
};

/// With the most events that an edition can add, the deck stays within one die's 255 sides.
const MAX_COPIES: i32 = 10;

fn cell(group: &'static str, key: &'static str, label: impl ToString, kind: CellKind, blank: impl ToString) -> Cell {
    Cell { key, group, label: label.to_string(), kind, value: blank.to_string(), standard: blank.to_string() }
}

fn number(group: &'static str, key: &'static str, label: impl ToString, range: RangeInclusive<i32>) -> Cell {
    let blank = 0.max(*range.start());
    cell(group, key, label, CellKind::Number(range), blank)
}

fn flag(group: &'static str, key: &'static str, label: impl ToString) -> Cell {
    cell(group, key, label, CellKind::Flag, "off")
}

fn choice(
    group: &'static str,
    key: &'static str,
    label: &str,
    first: &str,
    more: impl Iterator<Item = String>,
) -> Cell {
    cell(group, key, label, CellKind::Choice([first.to_owned()].into_iter().chain(more).collect()), first)
}

fn amounts(group: &'static str, keys: [&'static str; 4], label: &'static str) -> impl Iterator<Item = Cell> {
    keys.into_iter().zip(Resource::ALL).map(move |(key, each)| number(group, key, format!("{label} {each}"), 0..=1000))
}

fn roll(label: &str) -> Cell {
    choice("Exploring", "roll", label, "none", (2..=12).map(|total| total.to_string()))
}

fn labels<T: Kind>(changes: &Form) -> impl Iterator<Item = String> {
    names::<T>(changes).into_iter().map(|name| name.label().to_owned())
}

/// A kind of row, as the designer meets it.
pub(super) trait Edited: Kind {
    const TITLE: &'static str;
    const RULE: &'static str;
    /// Its names are common nouns.
    const IS_LOWER_CASE: bool;
    /// Over its yields and upkeep.
    const EACH_DAY: &'static str;

    /// `standard` is none for an added row.
    fn own_cells(standard: Option<Self>, changes: &Form) -> Vec<Cell>;

    /// The key of the number that holds this cell of a standard row, if one does.
    fn number_for(self, _cell: &str) -> Option<String> {
        None
    }

    /// Why the game cannot do without it.
    fn is_needed(self) -> Option<&'static str> {
        None
    }

    fn words(self, numbers: &Numbers) -> String;

    /// With the values that it has before an edition changes it.
    fn cells(standard: Option<Self>, changes: &Form) -> Vec<Cell> {
        let flow = amounts(Self::EACH_DAY, YIELDS, "Yields").chain(amounts(Self::EACH_DAY, UPKEEP, "Upkeep in"));
        let mut cells: Vec<Cell> = Self::own_cells(standard, changes).into_iter().chain(flow).collect();
        let Some(name) = standard else { return cells };
        let given = name.standard_cells();
        for cell in &mut cells {
            let number = name.number_for(cell.key).and_then(|key| Numbers::standard_of(&key));
            let value = number.or_else(|| given.iter().find(|(key, _)| *key == cell.key).map(|(_, it)| it.as_str()));
            if let Some(value) = value {
                (cell.standard, cell.value) = (value.to_owned(), value.to_owned());
            }
        }
        cells
    }
}

impl Edited for Government {
    const TITLE: &'static str = "Governments";
    const RULE: &'static str = "G2-4.8";
    const IS_LOWER_CASE: bool = false;
    const EACH_DAY: &'static str = "Each day, for an empire that has it";

    fn own_cells(_: Option<Self>, _: &Form) -> Vec<Cell> {
        vec![
            flag("Powers", "needs_no_uniques", "Upgrades need no unique resources"),
            flag("Powers", "every_operation", "A force may do one operation of every type each turn"),
            flag("Powers", "builds_and_collects", "A planet may build and collect in one turn"),
            number("Powers", "combat", "Strength in every column", -100..=100),
            number("Powers", "operations", "Expansion operations from each building", 1..=5),
            flag("Burdens", "trades_only_resources", "No trade in unique resources, planets or technology"),
            flag("Burdens", "votes", "Operations are put to a vote"),
            cell("Burdens", "veto", "Lowest roll that loses a vote", CellKind::Number(2..=6), DEMOCRACY_VETO),
            number("Burdens", "fee", "Energy for each expansion operation", 0..=100),
            number("Burdens", "building_minerals", "Minerals for a reactor, factory or biosphere", 0..=100),
        ]
    }

    fn number_for(self, cell: &str) -> Option<String> {
        let is_number = matches!(
            (self, cell),
            (_, "combat")
                | (Self::Democracy, "veto")
                | (Self::Bureaucracy, "operations" | "fee")
                | (Self::WarriorState, "building_minerals")
        );
        let name = if cell == "building_minerals" { "warrior" } else { self.label() };
        is_number.then(|| format!("{name} {cell}").replace(' ', "_").to_lowercase())
    }

    fn is_needed(self) -> Option<&'static str> {
        (self == Self::default()).then_some("every empire begins with it")
    }

    fn words(self, numbers: &Numbers) -> String {
        capitalized(tables::terms(self, numbers))
    }
}

impl Edited for Improvement {
    const TITLE: &'static str = "Improvements";
    const RULE: &'static str = "G2-3.5";
    const IS_LOWER_CASE: bool = true;
    const EACH_DAY: &'static str = "Each day, for each one that is not blockaded";

    fn own_cells(_: Option<Self>, _: &Form) -> Vec<Cell> {
        let roles = ROLES.map(|(role, key)| flag("Does the work of", key, capitalized(role.one())));
        let building = [
            number("Building it", "minerals", "Cost in minerals", 0..=1000),
            number("Building it", "most", "Most on one planet (0 for any number)", 0..=100),
            flag("Building it", "falls", "It is destroyed when its planet is captured"),
        ];
        building.into_iter().chain(roles).collect()
    }

    fn is_needed(self) -> Option<&'static str> {
        matches!(self, Self::Barracks | Self::Starbase).then_some("no other improvement can raise a force")
    }

    fn words(self, numbers: &Numbers) -> String {
        tables::purpose(self, numbers)
    }
}

impl Edited for Technology {
    const TITLE: &'static str = "Technologies";
    const RULE: &'static str = "G2-7.12";
    const IS_LOWER_CASE: bool = false;
    const EACH_DAY: &'static str = "Each day, for an empire that knows it";

    fn own_cells(standard: Option<Self>, changes: &Form) -> Vec<Cell> {
        let mut cells = Vec::new();
        if standard.is_none() {
            cells.push(choice("Research", "fits", "It is an upgrade for", "armies", ["fleets".to_owned()].into_iter()));
            cells.push(number("Research", "level", "Level, above the standard 11", FIRST_ADDED_LEVEL.into()..=99));
        }
        if standard.is_none_or(|each| each.level() > 1) {
            cells.push(number("Research", "science", "Science to research", 0..=1000));
        }
        cells.push(number("Fitting it", "energy", "Energy to fit", 0..=1000));
        cells.push(choice("Fitting it", "needs", "Unique resource needed", "none", labels::<Unique>(changes)));
        if standard.is_none_or(|each| !each.class().is_drive()) {
            let upgrades = names::<Self>(changes).into_iter().filter(|each| !each.class().is_drive());
            let specials = specials(0, None).into_iter().skip(1).map(|(name, _)| name.to_owned());
            cells.extend([
                number("In battle", "attack", "Bonus in attack", 0..=1000),
                number("In battle", "defence", "Bonus in defence", 0..=1000),
                choice("In battle", "special", "Special", "none", specials),
                number("In battle", "amount", "Its casualties or strength", 0..=1000),
                choice("In battle", "target", "What it voids or cancels", "any", upgrades.map(|it| it.label().into())),
            ]);
        }
        cells
    }

    fn number_for(self, cell: &str) -> Option<String> {
        Some(format!("{}_{cell}", self.code().to_lowercase())).filter(|key| Numbers::standard_of(key).is_some())
    }

    fn is_needed(self) -> Option<&'static str> {
        match (self.level(), self.class().is_drive()) {
            (1, _) => Some("every force begins with it"),
            (_, true) => Some("each drive gives one more column"),
            _ => None,
        }
    }

    fn words(self, numbers: &Numbers) -> String {
        let row = numbers.technology(self);
        let needs = row.needs.map(|unique| format!(" and {unique}")).unwrap_or_default();
        let costs = format!("{} science to research; {} energy{needs} to fit", row.science, row.energy);
        format!("{}: {costs}. {}", self.code(), numbers.effect(self))
    }
}

impl Edited for PlanetType {
    const TITLE: &'static str = "Planet types";
    const RULE: &'static str = "G2-3.2";
    const IS_LOWER_CASE: bool = true;
    const EACH_DAY: &'static str = "Each day, for each such colony that is not blockaded";

    fn own_cells(_: Option<Self>, _: &Form) -> Vec<Cell> {
        let allowed = ALLOWED.map(|key| flag("Its people can collect", key, capitalized(key)));
        allowed.into_iter().chain([roll("A roll that finds it, in place of what the table has")]).collect()
    }

    fn is_needed(self) -> Option<&'static str> {
        (self == Self::default()).then_some("every homeworld is one")
    }

    fn words(self, numbers: &Numbers) -> String {
        let rolls = (2..=12).filter(|total| numbers.find(*total) == crate::data::Find::Planet(self));
        format!("Can yield {}. {}", tables::output(self, numbers), tables::found_on(rolls))
    }
}

impl Edited for Unique {
    const TITLE: &'static str = "Unique resources";
    const RULE: &'static str = "G2-6.2";
    const IS_LOWER_CASE: bool = true;
    const EACH_DAY: &'static str = "Each day, for each deposit that an empire can use";

    fn own_cells(_: Option<Self>, _: &Form) -> Vec<Cell> {
        vec![roll("A second roll that finds it, in place of what the table has")]
    }

    fn words(self, numbers: &Numbers) -> String {
        let found = tables::found_on((2..=12).filter(|total| numbers.unique(*total) == Some(self)));
        [found].into_iter().chain(numbers.rows.flow(self).phrases()).collect::<Vec<_>>().join("; ")
    }
}

pub(super) fn event_cells() -> Vec<Cell> {
    let others = Struck::ALL[1..].iter().map(ToString::to_string);
    let card = [
        cell("The card", "story", "What the wire says", CellKind::Text, ""),
        number("The card", "copies", "Copies in the deck", 1..=MAX_COPIES),
        choice("The card", "strikes", "It strikes", Struck::default().label(), others),
    ];
    let planets = [
        number("Planets", "population", "Population gained or lost on the most populous", -100..=100),
        number("Planets", "yield_cut", "Less yield from each planet", 0..=1000),
        number("Planets", "days", "Days of less yield", 1..=30),
    ];
    let stock = amounts("Resources", GAINS, "Gain").chain(amounts("Resources", LOSSES, "Lose"));
    card.into_iter().chain(stock).chain(planets).collect()
}
