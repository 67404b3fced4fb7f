//! Records. The whole truth is a `World`, and so is what any one viewer may know of it.

use std::{collections::BTreeMap, fmt, sync::Arc};

use galaxy_engine::kit::name::Name;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::design::{DISCARDED, Design, OWNER};

/// It comes from the seed and the record's first name, so it does not tell how many others there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RecordId(pub(crate) u32);

impl RecordId {
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    #[default]
    Blank,
    YesNo(bool),
    Number(i64),
    Text(String),
    Link {
        link: RecordId,
    },
}

impl Value {
    pub fn is_blank(&self) -> bool {
        *self == Self::Blank
    }

    pub fn number(&self) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::YesNo(is_yes) => (*is_yes).into(),
            _ => 0,
        }
    }

    pub fn link(&self) -> Option<RecordId> {
        if let Self::Link { link } = self { Some(*link) } else { None }
    }
}

impl From<RecordId> for Value {
    fn from(link: RecordId) -> Self {
        Self::Link { link }
    }
}

pub type Point = (u16, u16);

/// Where a region is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// One point is a pin, and none leaves the region off the map.
    pub outline: Vec<Point>,
    pub borders: Vec<RecordId>,
}

impl Area {
    pub fn centre(&self) -> Option<Point> {
        let middle = |of: fn(&Point) -> u16| {
            let along = self.outline.iter().map(of);
            Some(along.clone().min()?.midpoint(along.max()?))
        };
        middle(|at| at.0).zip(middle(|at| at.1))
    }

    /// "10,20 30,40 50,20"
    pub fn points(&self) -> String {
        self.outline.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub id: RecordId,
    pub kind: String,
    pub name: Name,
    /// By field. In a view, one that is missing is hidden.
    pub values: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Arc<Area>>,
    /// In a view: the turn in which a value was seen, if it is only remembered.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seen: BTreeMap<String, u32>,
    /// Likewise for the record itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_seen: Option<u32>,
}

impl Record {
    pub(crate) fn new(id: RecordId, kind: &str, name: Name) -> Self {
        let kind = kind.to_owned();
        Self { id, kind, name, values: BTreeMap::new(), area: None, seen: BTreeMap::new(), last_seen: None }
    }

    pub fn link(&self, field: &str) -> Option<RecordId> {
        self.values.get(field)?.link()
    }

    /// A side is its own.
    pub fn owner(&self, design: &Design) -> Option<RecordId> {
        if self.kind == design.sides().key { Some(self.id) } else { self.link(OWNER) }
    }

    /// The region that it is, or stands in.
    pub fn place(&self, design: &Design) -> Option<RecordId> {
        if design.is_region(&self.kind) {
            return Some(self.id);
        }
        self.link(&design.place_field(design.kind(&self.kind)?)?.key)
    }

    pub fn borders(&self) -> &[RecordId] {
        self.area.as_ref().map_or(&[], |area| &area.borders)
    }

    /// Gives it exactly its kind's stored fields. Returns whether there is such a kind.
    pub(crate) fn conform(self: &mut Arc<Self>, design: &Design) -> bool {
        let Some(kind) = design.kind(&self.kind) else { return false };
        let stored = kind.fields.iter().filter(|field| !field.is_computed());
        let values: BTreeMap<_, _> = stored
            .map(|field| {
                let kept = self.values.get(&field.key).filter(|value| field.holds.takes(value));
                (field.key.clone(), kept.cloned().unwrap_or_else(|| field.first_value()))
            })
            .collect();
        if values != self.values {
            Arc::make_mut(self).values = values;
        }
        true
    }
}

/// In the order of their making.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Arc<Record>>", into = "Vec<Arc<Record>>")]
pub struct World(IndexMap<RecordId, Arc<Record>>);

impl FromIterator<Arc<Record>> for World {
    fn from_iter<T: IntoIterator<Item = Arc<Record>>>(records: T) -> Self {
        Self(records.into_iter().map(|record| (record.id, record)).collect())
    }
}

impl From<Vec<Arc<Record>>> for World {
    fn from(records: Vec<Arc<Record>>) -> Self {
        records.into_iter().collect()
    }
}

impl From<World> for Vec<Arc<Record>> {
    fn from(world: World) -> Self {
        world.0.into_values().collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub put: Vec<Arc<Record>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<RecordId>,
}

impl Changes {
    pub fn ids(&self) -> impl Iterator<Item = RecordId> {
        self.put.iter().map(|record| record.id).chain(self.removed.iter().copied())
    }
}

impl World {
    pub fn get(&self, id: RecordId) -> Option<&Arc<Record>> {
        self.0.get(&id)
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &Arc<Record>> {
        self.0.values()
    }

    pub fn of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Record>> {
        self.all().filter(move |record| record.kind == kind)
    }

    /// In the order of their making.
    pub(crate) fn place_of(&self, id: RecordId) -> Option<usize> {
        self.0.get_index_of(&id)
    }

    /// The cards that can be drawn.
    pub(crate) fn deck(&self, kind: &str) -> Vec<RecordId> {
        let is_in =
            |card: &&Arc<Record>| card.link(OWNER).is_none() && card.values.get(DISCARDED) != Some(&Value::YesNo(true));
        self.of(kind).filter(is_in).map(|card| card.id).collect()
    }

    pub(crate) fn value(&self, id: RecordId, field: &str) -> Value {
        self.get(id).and_then(|record| record.values.get(field).cloned()).unwrap_or_default()
    }

    pub fn name_of(&self, id: RecordId) -> &str {
        self.get(id).map_or("something unseen", |record| record.name.as_str())
    }

    /// A value as it is read and typed.
    pub fn text(&self, value: &Value) -> String {
        match value {
            Value::Blank => String::new(),
            Value::YesNo(is_yes) => (if *is_yes { "yes" } else { "no" }).to_owned(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => text.clone(),
            Value::Link { link } => self.name_of(*link).to_owned(),
        }
    }

    pub(crate) fn put(&mut self, record: impl Into<Arc<Record>>) {
        let record = record.into();
        self.0.insert(record.id, record);
    }

    pub(crate) fn edit(&mut self, id: RecordId) -> Option<&mut Record> {
        self.0.get_mut(&id).map(Arc::make_mut)
    }

    pub(crate) fn set(&mut self, id: RecordId, field: &str, value: Value) {
        if let Some(record) = self.edit(id) {
            record.values.insert(field.to_owned(), value);
        }
    }

    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(&mut Arc<Record>) -> bool) {
        self.0.retain(|_, record| is_kept(record));
    }

    /// Links and borders to them go too.
    pub(crate) fn remove(&mut self, ids: &std::collections::HashSet<RecordId>) {
        let is_lost = |value: &Value| value.link().is_some_and(|id| ids.contains(&id));
        self.retain(|record| {
            if record.values.values().any(is_lost) || record.borders().iter().any(|id| ids.contains(id)) {
                let record = Arc::make_mut(record);
                record.values.values_mut().filter(|value| is_lost(value)).for_each(|value| *value = Value::Blank);
                record.area.iter_mut().for_each(|area| Arc::make_mut(area).borders.retain(|id| !ids.contains(id)));
            }
            !ids.contains(&record.id)
        });
    }

    pub(crate) fn changes_to(&self, new: &Self) -> Changes {
        Changes {
            put: new.all().filter(|record| self.get(record.id) != Some(record)).cloned().collect(),
            removed: self.0.keys().filter(|id| new.get(**id).is_none()).copied().collect(),
        }
    }

    pub(crate) fn apply(&mut self, changes: &Changes) {
        changes.put.iter().for_each(|record| self.put(Arc::clone(record)));
        if !changes.removed.is_empty() {
            let removed: std::collections::HashSet<_> = changes.removed.iter().collect();
            self.retain(|record| !removed.contains(&record.id));
        }
    }

    /// The regions that are at most so many borders from any of these.
    pub(crate) fn within(&self, from: impl IntoIterator<Item = RecordId>, most: u32) -> indexmap::IndexSet<RecordId> {
        let mut reached: indexmap::IndexSet<RecordId> = from.into_iter().collect();
        let mut done = 0;
        for _ in 0..most {
            let edge: Vec<RecordId> = reached.iter().skip(done).copied().collect();
            if edge.is_empty() {
                break;
            }
            done = reached.len();
            reached.extend(edge.into_iter().filter_map(|id| self.get(id)).flat_map(|region| region.borders()));
        }
        reached
    }
}
