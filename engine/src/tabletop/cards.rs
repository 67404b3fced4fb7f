//! Cards: their files, finding the one that was named, filling in missing values, and piles.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{moves::Blank, parsed::items};
use crate::kit::{
    chance::Chance,
    fields::Form,
    lookup::{Slack, matches, nearest},
    name::Name,
    phrase::Phrase,
    prose::list,
    refusal::Refusal,
    sheet::{self, Column, Kind, Layout, Sheet},
};

/// A row of a card file. Copies of a card share it, so no copy can be followed from hand to hand.
pub type Id = Name;

pub trait Card {
    fn id(&self) -> &Id;
    fn name(&self) -> &Name;
}

/// Implements `Card` for types with the fields `id` and `name`.
#[macro_export]
macro_rules! cards {
    ($($card:ty),+) => {$(
        impl $crate::tabletop::cards::Card for $card {
            fn id(&self) -> &$crate::tabletop::cards::Id {
                &self.id
            }

            fn name(&self) -> &$crate::kit::name::Name {
                &self.name
            }
        }
    )+};
}
pub use cards;

/// The `count` of a row that gives none.
pub fn one() -> u32 {
    1
}

/// The host's files, by name with `.csv`, as they stand among a game's starting options.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<String, String>);

impl Files {
    pub fn among(options: &Form) -> Self {
        let file = |(key, text): (&String, &String)| Some((key.strip_suffix(".csv")?.to_owned(), text.clone()));
        Self(options.iter().filter_map(file).collect())
    }

    pub fn has(&self, layout: &Layout) -> bool {
        self.0.contains_key(layout.name)
    }

    /// The practice set stands in for a file that was not supplied.
    pub fn sheet(&self, layout: &Layout) -> Result<Sheet, Refusal> {
        static PRACTICE: Mutex<BTreeMap<&str, Sheet>> = Mutex::new(BTreeMap::new());
        let read = |text| layout.read(text).map_err(|faults| in_file(layout, faults));
        if let Some(text) = self.0.get(layout.name) {
            return read(text);
        }
        let mut kept = PRACTICE.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match kept.entry(layout.practice) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(read(layout.practice)?).clone(),
        })
    }

    /// To be shown. A running game's file may be one that could no longer start a game.
    pub fn rows(&self, layout: &Layout) -> Result<Sheet, Refusal> {
        let rows = |text: &String| layout.rows(text).map_err(|faults| in_file(layout, faults));
        self.0.get(layout.name).map_or_else(|| self.sheet(layout), rows)
    }

    pub fn cards<T: DeserializeOwned>(&self, layout: &Layout) -> Result<Vec<T>, Refusal> {
        self.sheet(layout)?.cards().map_err(|fault| in_file(layout, vec![fault]))
    }
}

pub fn in_file(layout: &Layout, faults: Vec<sheet::Fault>) -> Refusal {
    let faults: Vec<String> = faults.iter().map(ToString::to_string).collect();
    Refusal::unreadable(format!("{}.csv: {}", layout.name, faults.join(" ")))
}

pub fn by_id<'a, T: Card>(cards: &'a [T], id: &Id) -> Option<&'a T> {
    cards.iter().find(|card| card.id() == id)
}

pub fn name_of<T: Card>(cards: &[T], id: &Id) -> String {
    by_id(cards, id).map_or(id, Card::name).to_string()
}

pub fn all_of<'a, T: Card>(cards: &'a [T], ids: &'a [Id]) -> impl Iterator<Item = &'a T> {
    ids.iter().filter_map(|id| by_id(cards, id))
}

pub fn names_of<T: Card>(cards: &[T], ids: &[Id]) -> String {
    list(ids.iter().map(|id| name_of(cards, id)), "and")
}

/// By id or by name. `place` follows "There is no …": "in your hand".
pub fn find<'a, T: Card>(
    phrase: Phrase<'_>,
    among: impl IntoIterator<Item = &'a T>,
    place: &str,
) -> Result<&'a T, Refusal> {
    let (typed, among) = (phrase.text(), among.into_iter().collect::<Vec<_>>());
    if typed.is_empty() {
        return Err(Refusal::unreadable("A name is missing."));
    }
    let mut found = matches(typed, among.clone(), |card| card.id(), Slack::None);
    if found.is_empty() {
        found = matches(typed, among.clone(), |card| card.name(), Slack::Article);
    }
    found.sort_by_key(|card| card.id());
    found.dedup_by_key(|card| card.id());
    match found[..] {
        [only] => Ok(only),
        [] => {
            let near = nearest(typed, among.iter().map(|card| card.name().as_str()));
            let near = near.map(|name| format!(" Did you mean “{name}”?")).unwrap_or_default();
            Err(Refusal::unknown(format!("There is no “{typed}” {place}.{near}")))
        }
        _ => {
            let ids = list(found.iter().map(|card| card.id()), "or");
            Err(Refusal::unknown(format!("Several cards are called “{typed}”. Give the id: {ids}.")))
        }
    }
}

/// Each card of a list, taking no more copies than `held` has.
pub fn find_each<T: Card>(phrase: Phrase<'_>, cards: &[T], held: &[Id], place: &str) -> Result<Vec<Id>, Refusal> {
    let (mut left, mut found) = (held.to_vec(), Vec::new());
    for item in items(phrase) {
        let place = if found.is_empty() { place.to_owned() } else { format!("left {place}") };
        let id = find(item, all_of(cards, &left), &place)?.id().clone();
        take(&mut left, &id);
        found.push(id);
    }
    Ok(found)
}

/// Puts a card that has been described in the place of its row.
pub fn replace<T: Card>(cards: &mut [T], card: T) {
    if let Some(stored) = cards.iter_mut().find(|each| each.id() == card.id()) {
        *stored = card;
    }
}

/// Removes one copy.
pub fn take(pile: &mut Vec<Id>, id: &Id) -> Option<Id> {
    pile.iter().position(|each| each == id).map(|at| pile.remove(at))
}

pub fn copies(id: &Id, count: u32) -> impl Iterator<Item = Id> + use<> {
    std::iter::repeat_n(id.clone(), count as usize)
}

/// In an order that tells nothing of how they came.
pub fn sorted(ids: &[Id]) -> Vec<Id> {
    let mut ids = ids.to_vec();
    ids.sort();
    ids
}

/// Counts for an inventory, under a prefix.
pub fn tally<'a>(prefix: &str, ids: impl IntoIterator<Item = &'a Id>) -> Vec<(String, i64)> {
    let mut counts = BTreeMap::new();
    ids.into_iter().for_each(|id| *counts.entry(id).or_default() += 1);
    counts.into_iter().map(|(id, count)| (format!("{prefix} {id}"), count)).collect()
}

fn is_unset(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

/// A card with values that its file left blank, from "difficulty 9, colours politics, tactics"; and those values in
/// words.
pub fn describe<T: Serialize + DeserializeOwned>(
    card: &T,
    columns: &[Column],
    phrase: Phrase<'_>,
    rule: &'static str,
) -> Result<(T, String), Refusal> {
    let mut given: Vec<(&Column, String)> = Vec::new();
    for item in items(phrase) {
        let named = [2, 1].into_iter().map(|words| item.split_at(words)).find_map(|(heading, value)| {
            let column = columns.iter().find(|column| column.is_called(heading.text()) && !value.is_empty())?;
            Some((column, value.text().to_owned()))
        });
        match (named, given.last_mut()) {
            (Some(pair), _) => given.push(pair),
            (None, Some((Column { kind: Kind::Words(_) | Kind::Names, .. }, values))) => {
                *values += &format!(";{}", item.text())
            }
            (None, _) => {
                let names = list(columns.iter().map(|column| column.name), "or");
                return Err(Refusal::unreadable(format!(
                    "“{}” is not a value. Give {names}, each with its value.",
                    item.text()
                )));
            }
        }
    }
    if given.is_empty() {
        return Err(Refusal::unreadable("No value is given."));
    }
    let unreadable = |error: serde_json::Error| Refusal::unreadable(error.to_string());
    let (mut cells, mut words) = (serde_json::to_value(card).map_err(unreadable)?, Vec::new());
    for (column, typed) in given {
        let label = column.name.replace('_', " ");
        if column.name != "name" && !is_unset(&cells[column.name]) {
            return Err(Refusal::by(
                rule,
                format!("Its {label} is already known: {}.", sheet::written(&cells[column.name])),
            ));
        }
        cells[column.name] = column.read(&typed).map_err(Refusal::unreadable)?;
        words.push(format!("{label} {}", sheet::written(&cells[column.name]).replace(';', " and ")));
    }
    Ok((serde_json::from_value(cells).map_err(unreadable)?, words.join(", ")))
}

/// A form's fields for the values that `describe` could still fill in.
pub fn blanks_for<T: Serialize>(card: &T, columns: &[Column]) -> Vec<Blank> {
    let cells = serde_json::to_value(card).unwrap_or_default();
    columns
        .iter()
        .filter(|column| column.name == "name" || is_unset(&cells[column.name]))
        .map(Blank::for_column)
        .collect()
}

/// A face-down deck, its top last, and the discards from which it is rebuilt.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck {
    pub cards: Vec<Id>,
    pub discards: Vec<Id>,
}

impl Deck {
    pub fn all(&self) -> impl Iterator<Item = &Id> {
        self.cards.iter().chain(&self.discards)
    }
}

impl super::referee::Luck<'_> {
    /// The top card. An empty deck is first rebuilt from the discards, shuffled.
    pub fn draw(&mut self, purpose: &str, deck: &mut Vec<Id>, discards: &mut Vec<Id>) -> Option<Id> {
        if deck.is_empty() && !discards.is_empty() {
            std::mem::swap(deck, discards);
            self.shuffle(purpose, deck);
        }
        deck.pop()
    }
}

/// Deals the cards of some piles among them afresh, keeping each pile's size.
pub fn redeal<T>(mut piles: Vec<&mut Vec<T>>, chance: &mut Chance) {
    let sizes: Vec<usize> = piles.iter().map(|pile| pile.len()).collect();
    let mut all: Vec<T> = piles.iter_mut().flat_map(|pile| pile.drain(..)).collect();
    chance.shuffle(&mut all);
    piles.into_iter().zip(sizes).for_each(|(pile, size)| pile.extend(all.drain(..size)));
}

/// For `Tabletop::card_name`.
pub fn name_by_id<'a, T: Card + 'a>(cards: impl IntoIterator<Item = &'a T>, id: &str) -> Option<String> {
    cards.into_iter().find(|card| card.id().as_str() == id).map(|card| card.name().to_string())
}
