//! Derives what a viewer may know from the visibility of each kind and field. Nothing else makes a view.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    design::{Design, Kind, Visibility},
    formula::Evaluator,
    world::{Record, RecordId, World},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Viewer {
    GameMaster,
    Side(RecordId),
    Reader,
}

type Memory = BTreeMap<RecordId, Arc<Record>>;

/// What has been revealed, as it then was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sightings {
    public: Memory,
    by_side: BTreeMap<RecordId, Memory>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sighting {
    /// By a side, or by everyone.
    Saw(Option<RecordId>, Record),
    /// The side has seen that the piece is no longer where it was.
    Missed(RecordId, RecordId),
}

fn remember(known: &mut Record, sighting: &Record) {
    known.name = sighting.name.clone();
    known.values.extend(sighting.values.clone());
    known.seen.extend(sighting.seen.clone());
    known.last_seen = known.last_seen.max(sighting.last_seen);
}

impl Sightings {
    pub fn apply(&mut self, sighting: &Sighting) {
        match sighting {
            Sighting::Missed(side, id) => drop(self.by_side.entry(*side).or_default().remove(id)),
            Sighting::Saw(by, record) => {
                let memory = match by {
                    Some(side) => self.by_side.entry(*side).or_default(),
                    None => &mut self.public,
                };
                memory.entry(record.id).or_insert_with(|| Arc::new(record.clone()));
                // A side's own memory counts over the public one, so it must never be the older.
                let sides = match by {
                    Some(side) => self.by_side.range_mut(*side..=*side),
                    None => self.by_side.range_mut(..),
                };
                let memories = sides.map(|(_, memory)| memory).chain(by.is_none().then_some(&mut self.public));
                for known in memories.filter_map(|memory| memory.get_mut(&record.id)) {
                    remember(Arc::make_mut(known), record);
                }
            }
        }
    }

    /// Drops what is no longer a part of the design.
    pub fn conform(&mut self, design: &Design) {
        for memory in self.by_side.values_mut().chain([&mut self.public]) {
            memory.retain(|_, record| {
                let Some(kind) = design.kind(&record.kind) else { return false };
                Arc::make_mut(record).values.retain(|key, _| kind.field(key).is_some());
                true
            });
        }
    }

    fn known_to(&self, viewer: Viewer) -> BTreeMap<RecordId, Record> {
        let own = if let Viewer::Side(side) = viewer { self.by_side.get(&side) } else { None };
        let mut known = BTreeMap::<RecordId, Record>::new();
        for record in self.public.values().chain(own.into_iter().flat_map(Memory::values)) {
            known.entry(record.id).and_modify(|known| remember(known, record)).or_insert_with(|| (**record).clone());
        }
        known
    }
}

/// A record with its fields that are no more secret than `allowed`.
fn part_of(record: &Record, kind: &Kind, allowed: Visibility, truth: &Evaluator<'_>) -> Record {
    let fields = kind.fields.iter().filter(|field| kind.visibility_of(field) <= allowed);
    Record {
        values: fields.map(|field| (field.key.clone(), truth.field(record, &field.key))).collect(),
        area: record.area.clone(),
        ..Record::new(record.id, &record.kind, record.name.clone())
    }
}

pub(crate) fn project(design: &Design, world: &World, sightings: &Sightings, viewer: Viewer) -> World {
    let (truth, mut known) = (Evaluator::of_truth(design, world), sightings.known_to(viewer));
    let add_known = |seen: &mut Record, kind: &Kind, known: &Record| {
        let fields = kind.fields.iter().filter(|field| kind.visibility_of(field) <= Visibility::Revealed);
        for (key, value) in fields.filter_map(|field| known.values.get_key_value(&field.key)) {
            if !seen.values.contains_key(key) {
                seen.values.insert(key.clone(), value.clone());
                seen.seen.extend(known.seen.get(key).map(|turn| (key.clone(), *turn)));
            }
        }
    };
    let mut view = World::default();
    for record in world.all() {
        let allowed = match viewer {
            Viewer::GameMaster => Visibility::GameMaster,
            Viewer::Side(side) if record.owner(design) == Some(side) => Visibility::Owner,
            Viewer::Side(_) | Viewer::Reader => Visibility::Everyone,
        };
        let Some(kind) = design.kind(&record.kind).filter(|kind| kind.seen_by <= allowed) else { continue };
        let mut seen = part_of(record, kind, allowed, &truth);
        if let Some(known) = known.remove(&record.id) {
            add_known(&mut seen, kind, &known);
        }
        view.put(seen);
    }
    // These come from memory alone, so their order does not tell whether they still exist.
    for known in known.into_values().filter(|_| viewer != Viewer::GameMaster) {
        let Some(kind) = design.kind(&known.kind).filter(|kind| kind.seen_by == Visibility::Revealed) else { continue };
        let mut seen = Record { last_seen: known.last_seen, ..Record::new(known.id, &known.kind, known.name.clone()) };
        add_known(&mut seen, kind, &known);
        view.put(seen);
    }
    view
}

/// What revealing a record would show, or one field of it. None if it has nothing that can be revealed.
pub(crate) fn glimpse(
    design: &Design,
    truth: &Evaluator<'_>,
    record: &Record,
    only: Option<&str>,
    turn: u32,
) -> Option<Record> {
    let kind = design.kind(&record.kind).filter(|kind| kind.seen_by <= Visibility::Revealed)?;
    let mut seen = part_of(record, kind, Visibility::Revealed, truth);
    let is_secret = |key: &str| kind.field(key).is_some_and(|field| kind.visibility_of(field) == Visibility::Revealed);
    seen.values.retain(|key, _| is_secret(key) && only.is_none_or(|only| only == key));
    seen.seen = seen.values.keys().map(|key| (key.clone(), turn)).collect();
    (kind.seen_by == Visibility::Revealed || !seen.values.is_empty()).then_some(Record {
        area: None,
        last_seen: Some(turn),
        ..seen
    })
}

/// What each side sees from its own regions and pieces.
pub(crate) fn look_around(design: &Design, world: &World, sightings: &Sightings, turn: u32) -> Vec<Sighting> {
    let Some(range) = design.map.as_ref().and_then(|map| map.sight) else { return Vec::new() };
    let truth = Evaluator::of_truth(design, world);
    // A piece whose place is more secret than that stays unseen.
    let can_be_seen = |record: &Record| {
        let place = design.kind(&record.kind).and_then(|kind| Some(kind.visibility_of(design.place_field(kind)?)));
        place.is_none_or(|visibility| visibility <= Visibility::Revealed)
    };
    let (mut posts, mut standing) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (record, place) in world.all().filter_map(|record| Some((record, record.place(design)?))) {
        posts.entry(record.owner(design)).or_default().push(place);
        standing.entry(place).or_default().extend(can_be_seen(record).then_some(record));
    }
    let mut found = Vec::new();
    for side in world.of(&design.sides().key).map(|side| side.id) {
        let in_sight = world.within(posts.remove(&Some(side)).unwrap_or_default(), range.into());
        let remembered = sightings.by_side.get(&side).into_iter().flat_map(Memory::values);
        let watched = remembered.filter(|known| {
            !design.is_region(&known.kind) && known.place(design).is_some_and(|place| in_sight.contains(&place))
        });
        found.extend(watched.map(|known| Sighting::Missed(side, known.id)));
        let present = in_sight.iter().filter_map(|place| standing.get(place)).flatten();
        let others = present.filter(|record| record.owner(design) != Some(side));
        let seen = others.filter_map(|record| glimpse(design, &truth, record, None, turn));
        found.extend(seen.map(|record| Sighting::Saw(Some(side), record)));
    }
    found
}
