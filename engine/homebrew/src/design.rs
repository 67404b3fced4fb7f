//! A game as its author made it. All of it is public.
//!
//! Each part has a key, which is made from its first name and never changes, so that it can be renamed freely.

use std::{ops::RangeInclusive, sync::Arc};

use galaxy_engine::kit::{dice::Expression, lookup::stem, name::Name};
use serde::{Deserialize, Serialize};

use crate::{
    limits::MAX_SEATS,
    script::{Hook, Script},
    world::Value,
};

/// The key of the field that names a record's owner.
pub const OWNER: &str = "owner";
/// Of a side's field that says whether a player may take it.
pub const FOR_A_PLAYER: &str = "for_a_player";
/// Of a card's field that keeps it out of its deck.
pub const DISCARDED: &str = "discarded";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// The first is the sides: one for each seat, and any that the referee runs.
    pub kinds: Vec<Kind>,
    pub phases: Vec<Phase>,
    #[serde(default)]
    pub verbs: Vec<Verb>,
    #[serde(default)]
    pub tables: Vec<Table>,
    #[serde(default)]
    pub routines: Vec<Routine>,
    /// Keys of the sides' fields. The first ranks them.
    #[serde(default)]
    pub standings: Vec<String>,
    /// A side is waited for only while this condition holds, if there is one.
    #[serde(default)]
    pub in_play: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<Map>,
    /// The fewest and the most.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub players: Option<(usize, usize)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Arc<Script>>,
}

/// From the most open to the most secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    #[default]
    Everyone,
    /// Its owner, and those to whom it has been revealed, as they last saw it.
    Revealed,
    Owner,
    GameMaster,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub key: String,
    pub name: String,
    pub plural: String,
    #[serde(default)]
    pub seen_by: Visibility,
    /// Its records are cards. Those that have no owner, and are not discarded, can be drawn.
    #[serde(default)]
    pub is_deck: bool,
    #[serde(default)]
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub key: String,
    pub name: String,
    pub holds: Holds,
    #[serde(default)]
    pub seen_by: Visibility,
    #[serde(default, skip_serializing_if = "Value::is_blank")]
    pub default: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Holds {
    Number,
    Text,
    YesNo,
    Choice(Vec<String>),
    /// To a record of the kind with this key.
    Link(String),
    /// A number, by this formula.
    Computed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The key of the kind whose records have shapes.
    pub regions: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// How many borders beyond its own regions and pieces a side sees. None if it sees only what it is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sight: Option<u8>,
    /// The key of the yes-or-no field by which a region is drawn as water, if there is one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub water: String,
    /// Likewise, with a star.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub starred: String,
}

/// It is `Picture::WIDTH` wide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    pub key: String,
    pub height: u16,
}

impl Picture {
    pub const WIDTH: u16 = 1000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    pub key: String,
    pub name: String,
    pub deadline: Deadline,
    /// Otherwise its orders are sealed, and given all at once.
    #[serde(default)]
    pub in_seat_order: bool,
    #[serde(default)]
    pub ends_when_ready: bool,
    #[serde(default)]
    pub hides_who_is_ready: bool,
    /// Of all kinds together, free text aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_orders: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Deadline {
    /// Of play: a paused day does not count.
    Days(u8),
    /// Monday is 1.
    Weekday(i8),
    DayOfMonth(i8),
    None,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verb {
    pub key: String,
    pub name: String,
    #[serde(default)]
    pub help: String,
    /// The key of the only phase that it can be given in, if there is one.
    #[serde(default)]
    pub phase: String,
    /// By one side in one phase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most: Option<u32>,
    /// What must hold of the side that gives it.
    #[serde(default)]
    pub only_if: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    #[serde(default)]
    pub blanks: Vec<Blank>,
    /// What the referee's "Carry out" does.
    #[serde(default)]
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    /// The key of a side's field.
    pub field: String,
    pub amount: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blank {
    pub key: String,
    pub name: String,
    /// The word before it, such as "to". Every blank but the first has one.
    #[serde(default)]
    pub after: String,
    pub holds: Holds,
    #[serde(default)]
    pub whose: Whose,
    /// What must hold of the record, as the player sees it.
    #[serde(default)]
    pub only_if: String,
    /// For a number, its greatest value. For a place, its most borders from the order's first place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most: Option<u32>,
    /// A record that fills it can fill no other such blank in the phase.
    #[serde(default)]
    pub once: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Whose {
    #[default]
    Any,
    Own,
    Others,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    #[default]
    Set,
    Add,
    Subtract,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// The key of the blank that names the record to change; empty for the side that gave the order.
    #[serde(default)]
    pub blank: String,
    pub field: String,
    #[serde(default)]
    pub operation: Operation,
    pub value: String,
}

/// One change to many records.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Routine {
    pub key: String,
    pub name: String,
    /// The key of the phase whose publication runs it; empty if it is only run by hand.
    #[serde(default)]
    pub phase: String,
    pub kind: String,
    pub field: String,
    #[serde(default)]
    pub operation: Operation,
    pub value: String,
    #[serde(default)]
    pub only_if: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub key: String,
    pub name: String,
    pub dice: Expression,
    /// The lowest total, the highest, and what they give.
    pub rows: Vec<(i64, i64, String)>,
}

/// A part of a design that has a key and a name.
pub trait Named {
    fn key(&self) -> &str;
    fn name(&self) -> &str;

    /// By either, in any spelling.
    fn is_called(&self, typed: &str) -> bool {
        let typed = stem(typed);
        !typed.is_empty() && (stem(self.key()) == typed || stem(self.name()) == typed)
    }
}

macro_rules! named {
    ($($part:ty),+) => {$(
        impl Named for $part {
            fn key(&self) -> &str {
                &self.key
            }

            fn name(&self) -> &str {
                &self.name
            }
        }
    )+};
}
named!(Kind, Field, Phase, Verb, Blank, Routine, Table);

pub fn keyed<'a, T: Named>(parts: &'a [T], key: &str) -> Option<&'a T> {
    parts.iter().find(|part| part.key() == key)
}

/// A key that none of `parts` has, from a name.
pub(crate) fn new_key<T: Named>(parts: &[T], name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let base = Name::coined(words.collect::<Vec<_>>().join("_").to_lowercase());
    let as_key = |name: &Name| name.as_str().replace(' ', "_");
    as_key(&base.made_unique(|name| parts.iter().any(|part| part.is_called(&as_key(name)))))
}

impl Field {
    pub fn new(key: &str, name: &str, holds: Holds, seen_by: Visibility) -> Self {
        Self { key: key.to_owned(), name: name.to_owned(), holds, seen_by, default: Value::Blank }
    }

    pub fn links_to(&self, kind: &str) -> bool {
        matches!(&self.holds, Holds::Link(target) if target == kind)
    }

    pub fn is_computed(&self) -> bool {
        matches!(self.holds, Holds::Computed(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.holds, Holds::Number | Holds::Computed(_))
    }

    /// What a new record has.
    pub fn first_value(&self) -> Value {
        match (&self.default, &self.holds) {
            (Value::Blank, Holds::Number) => Value::Number(0),
            (Value::Blank, Holds::YesNo) => Value::YesNo(false),
            (value, _) => value.clone(),
        }
    }
}

impl Holds {
    pub fn takes(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Choice(choices), Value::Text(text)) => choices.contains(text),
            (Self::Number, Value::Number(_))
            | (Self::YesNo, Value::YesNo(_))
            | (Self::Text, Value::Text(_))
            | (Self::Link(_), Value::Link { .. })
            | (Self::Text | Self::Choice(_) | Self::Link(_), Value::Blank) => true,
            _ => false,
        }
    }
}

impl Kind {
    pub fn new(key: &str, name: &str, plural: &str) -> Self {
        Self {
            key: key.to_owned(),
            name: name.to_owned(),
            plural: plural.to_owned(),
            seen_by: Visibility::Everyone,
            is_deck: false,
            fields: Vec::new(),
        }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        keyed(&self.fields, key)
    }

    /// A field is no more open than its record.
    pub fn visibility_of(&self, field: &Field) -> Visibility {
        self.seen_by.max(field.seen_by)
    }
}

impl Default for Design {
    fn default() -> Self {
        let for_a_player = Field::new(FOR_A_PLAYER, "For a player", Holds::YesNo, Visibility::GameMaster);
        let phase = Phase {
            key: "orders".to_owned(),
            name: "Orders".to_owned(),
            deadline: Deadline::Days(7),
            in_seat_order: false,
            ends_when_ready: true,
            hides_who_is_ready: false,
            most_orders: None,
        };
        Self {
            kinds: vec![Kind { fields: vec![for_a_player], ..Kind::new("side", "Side", "Sides") }],
            phases: vec![phase],
            verbs: Vec::new(),
            tables: Vec::new(),
            routines: Vec::new(),
            standings: Vec::new(),
            in_play: String::new(),
            map: None,
            players: None,
            script: None,
        }
    }
}

impl Design {
    /// A design that has been checked always has them.
    pub fn sides(&self) -> &Kind {
        &self.kinds[0]
    }

    pub fn kind(&self, key: &str) -> Option<&Kind> {
        keyed(&self.kinds, key)
    }

    pub fn seats(&self) -> RangeInclusive<usize> {
        self.players.map_or(1..=MAX_SEATS, |(fewest, most)| fewest..=most)
    }

    pub(crate) fn script_with(&self, hook: Hook) -> Option<&Script> {
        self.script.as_deref().filter(|script| script.has(hook))
    }

    /// Its script leaves nothing that needs a person.
    pub fn referees_itself(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.referees_alone())
    }

    pub fn regions(&self) -> Option<&Kind> {
        self.kind(&self.map.as_ref()?.regions)
    }

    pub fn is_region(&self, kind: &str) -> bool {
        self.map.as_ref().is_some_and(|map| map.regions == kind)
    }

    /// The field that puts a record of this kind on the map, as a piece.
    pub fn place_field<'a>(&self, kind: &'a Kind) -> Option<&'a Field> {
        let regions = &self.map.as_ref()?.regions;
        kind.fields.iter().find(|field| field.links_to(regions) && kind.key != *regions)
    }

    pub fn verbs_in<'a>(&'a self, phase: &'a str) -> impl Iterator<Item = &'a Verb> {
        self.verbs.iter().filter(move |verb| verb.phase.is_empty() || verb.phase == phase)
    }
}

impl Table {
    /// Other dice than the table's own can fall beyond its ends, and get the nearest row.
    pub(crate) fn row(&self, total: i64) -> &str {
        let distance =
            |(low, high, _): &&(i64, i64, String)| low.saturating_sub(total).max(total.saturating_sub(*high)).max(0);
        self.rows.iter().min_by_key(distance).map_or("", |(.., text)| text)
    }

    /// "Omens: Rain closes the roads"
    pub(crate) fn reading(&self, total: i64) -> String {
        format!("{}: {}", self.name, self.row(total).trim_end_matches('.'))
    }
}

impl Verb {
    /// "march ‹army› to ‹destination›"
    pub fn usage(&self) -> String {
        self.spelt(self.blanks.iter().map(|blank| format!("‹{}›", blank.name.to_lowercase())))
    }

    /// With these words in its blanks.
    pub fn spelt(&self, words: impl IntoIterator<Item = String>) -> String {
        let clauses = self.blanks.iter().zip(words).flat_map(|(blank, word)| [blank.after.clone(), word]);
        let all = [self.name.to_lowercase()].into_iter().chain(clauses);
        all.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}
