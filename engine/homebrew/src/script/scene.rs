//! What one run of a script is shown, and what it has done.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use galaxy_engine::kit::{dice::Dice, lookup::hint, name::Name};

use super::fault::Excess;
use crate::{
    design::{Design, Field, Kind, Named},
    formula::Evaluator,
    limits::{MAX_DEEDS, MAX_OUTPUT_BYTES, MAX_RECORDS, MAX_STATE_BYTES, short_text},
    orders::Order,
    rows::new_id,
    state::{NextPhase, Readers, Reveal, Roll, Source},
    world::{Record, RecordId, Value, World},
};

pub(super) fn fail<T>(message: impl ToString) -> mlua::Result<T> {
    Err(mlua::Error::runtime(message.to_string()))
}

/// The part of the design that has this key.
pub(super) fn part<'a, T: Named>(parts: &'a [T], key: &str, what: &str) -> mlua::Result<&'a T> {
    crate::design::keyed(parts, key).map_or_else(
        || fail(format!("There is no {what} “{key}”.{}", hint(key, &parts.iter().map(T::key).collect::<Vec<_>>()))),
        Ok,
    )
}

#[derive(Debug)]
pub(crate) enum Deed {
    Roll {
        label: String,
        source: Source,
        faces: Vec<u32>,
        result: String,
    },
    Tell(Readers, String),
    Reveal(Reveal),
    /// By the order's place among the scene's.
    Answer(usize, Option<String>),
    /// Only the referee reads it.
    Note(String),
    GoTo(NextPhase),
}

/// What `setup` and `resolve` have, and the other hooks lack.
pub(crate) struct Powers {
    pub dice: Dice,
    mix: String,
    uses: BTreeMap<String, u64>,
    pub deeds: Vec<Deed>,
    written: usize,
}

impl Powers {
    pub fn new(dice: Dice, mix: &str, uses: &BTreeMap<String, u64>) -> Self {
        Self { dice, mix: mix.to_owned(), uses: uses.clone(), deeds: Vec::new(), written: 0 }
    }

    pub(super) fn add(&mut self, deed: Deed) -> mlua::Result<()> {
        let (text, ids) = match &deed {
            Deed::Roll { label, faces, .. } => (label.as_str(), faces.len()),
            Deed::Tell(Readers::Sides(sides), text) => (text.as_str(), sides.len() * text.len() / 10),
            Deed::Tell(_, text) | Deed::Answer(_, Some(text)) | Deed::Note(text) => (text.as_str(), 0),
            Deed::Reveal(Reveal { records, to: Readers::Sides(sides), .. }) => ("", records.len() * sides.len()),
            Deed::Reveal(reveal) => ("", reveal.records.len()),
            Deed::Answer(..) | Deed::GoTo(_) => ("", 0),
        };
        self.written += text.len() + 10 * ids;
        if self.written > MAX_OUTPUT_BYTES || self.deeds.len() == MAX_DEEDS {
            return Err(Excess::Output.into());
        }
        short_text(text).or_else(fail)?;
        self.deeds.push(deed);
        Ok(())
    }

    /// `count` is how many are taken from a shuffle.
    pub(super) fn faces(&mut self, source: &Source, count: usize) -> Vec<u32> {
        let stream = Roll::stream(None, source);
        let used = self.uses.entry(stream.clone()).or_default();
        let faces = source.faces(&mut self.dice, &format!("{}/{stream}", self.mix), *used, count, Vec::new);
        *used += faces.len() as u64;
        faces
    }
}

pub(crate) struct Scene {
    pub design: Arc<Design>,
    /// The whole truth, or one side's view.
    pub world: Arc<World>,
    pub turn: u32,
    /// Its key.
    pub phase: String,
    /// The sides that have a player.
    pub players: Vec<RecordId>,
    pub orders: Vec<Order>,
    pub powers: Option<Powers>,
    /// Unlike a view, `world` holds no computed field.
    pub is_truth: bool,
    pub(crate) memory: Memory,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// Those that this run has removed, which it can still read.
    gone: HashMap<RecordId, Arc<Record>>,
    renamed: HashSet<RecordId>,
    /// Orders, by their places.
    pub(super) carried_out: HashSet<usize>,
    /// By kind and field, until something changes.
    computed: HashMap<(String, String), HashMap<RecordId, Value>>,
}

impl Scene {
    pub(super) fn record(&self, id: RecordId) -> mlua::Result<&Arc<Record>> {
        self.world.get(id).or(self.memory.gone.get(&id)).map_or_else(|| fail("That record is not to be seen."), Ok)
    }

    pub(super) fn is_known(&self, id: RecordId) -> bool {
        self.world.get(id).is_some() || self.memory.gone.contains_key(&id)
    }

    pub(super) fn kind(&self, key: &str) -> mlua::Result<&Kind> {
        part(&self.design.kinds, key, "kind of record")
    }

    pub(super) fn field(&self, kind: &str, key: &str) -> mlua::Result<&Field> {
        let kind = self.kind(kind)?;
        kind.field(key).map_or_else(|| part(&kind.fields, key, &format!("field of {} called", kind.plural)), Ok)
    }

    pub(super) fn powers(&mut self) -> mlua::Result<&mut Powers> {
        self.powers.as_mut().map_or_else(|| fail("Only “setup” and “resolve” can change the game, or roll."), Ok)
    }

    /// For a field that the record does not hold: one that is worked out, or hidden.
    pub(super) fn missing_value(&mut self, id: RecordId, key: &str) -> mlua::Result<Value> {
        let kind = self.record(id)?.kind.clone();
        if !self.field(&kind, key)?.is_computed() || !self.is_truth {
            return Ok(Value::Blank);
        }
        let (design, world) = (&*self.design, &*self.world);
        let values = self.memory.computed.entry((kind, key.to_owned())).or_insert_with_key(|(kind, _)| {
            let truth = Evaluator::of_truth(design, world);
            world.of(kind).map(|record| (record.id, truth.field(record, key))).collect()
        });
        Ok(values.get(&id).cloned().unwrap_or_default())
    }

    pub(super) fn world_mut(&mut self) -> mlua::Result<&mut World> {
        self.powers()?;
        self.memory.computed.clear();
        Ok(Arc::make_mut(&mut self.world))
    }

    pub(super) fn edit(&mut self, id: RecordId) -> mlua::Result<&mut Record> {
        self.world_mut()?.edit(id).map_or_else(|| fail("That record has been removed."), Ok)
    }

    fn check_is_no_side(&self, kind: &str) -> mlua::Result<()> {
        let sides = self.design.sides();
        if kind == sides.key {
            fail(format!("A script cannot add, rename or remove {}.", sides.plural))
        } else {
            Ok(())
        }
    }

    pub(super) fn rename(&mut self, id: RecordId, name: &str) -> mlua::Result<()> {
        self.check_is_no_side(&self.record(id)?.kind)?;
        self.edit(id)?.name = Name::new(name).or_else(fail)?;
        self.memory.renamed.insert(id);
        Ok(())
    }

    pub(super) fn add(&mut self, kind: &str, name: &str) -> mlua::Result<RecordId> {
        self.check_is_no_side(&self.kind(kind)?.key)?;
        if self.design.is_region(kind) {
            return fail("A script cannot add to the map.");
        }
        if self.world.all().len() + self.memory.gone.len() >= MAX_RECORDS {
            return Err(Excess::State.into());
        }
        let gone = self.memory.gone.values().filter(|record| record.kind == kind);
        let taken: HashSet<String> = self.world.of(kind).map(|record| record.name.key()).collect();
        let name = Name::new(name).or_else(fail)?.made_unique(|name| taken.contains(&name.key()));
        let namesakes = gone.map(|record| record.id).collect::<HashSet<_>>();
        let dice = self.powers()?.dice.clone();
        let id = new_id(&dice, |id| self.world.get(id).is_some() || namesakes.contains(&id), kind, &name);
        let mut record = Arc::new(Record::new(id, kind, name));
        record.conform(&self.design);
        self.world_mut()?.put(record);
        Ok(id)
    }

    pub(super) fn remove(&mut self, id: RecordId) -> mlua::Result<()> {
        let record = Arc::clone(self.record(id)?);
        self.check_is_no_side(&record.kind)?;
        self.world_mut()?.remove(&[id].into());
        self.memory.gone.insert(id, record);
        Ok(())
    }

    /// What can only be judged once the run is over, since two records may swap names.
    pub(super) fn check_records(&self) -> mlua::Result<()> {
        let weight = |record: &Arc<Record>| -> usize {
            let value = |value: &Value| if let Value::Text(text) = value { 20 + text.len() } else { 20 };
            record.name.as_str().len() + record.values.values().map(value).sum::<usize>()
        };
        if self.world.all().map(weight).sum::<usize>() > MAX_STATE_BYTES {
            return Err(Excess::State.into());
        }
        let kinds: HashSet<&str> =
            self.memory.renamed.iter().filter_map(|id| self.world.get(*id)).map(|it| it.kind.as_str()).collect();
        let mut names = HashSet::new();
        let mut renamed = self.world.all().filter(|record| kinds.contains(record.kind.as_str()));
        match renamed.find(|record| !names.insert((&record.kind, record.name.key()))) {
            Some(twin) => fail(format!("It leaves two records of one kind called “{}”.", twin.name)),
            None => Ok(()),
        }
    }
}
