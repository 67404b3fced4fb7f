//! The map as one viewer sees it.

use std::sync::Arc;

use galaxy_engine::kit::name::Name;
use serde::{Deserialize, Serialize};

use crate::{
    design::{Design, OWNER, Picture},
    world::{Area, Record, RecordId, Value, World},
};

/// A region or a piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub id: RecordId,
    pub name: Name,
    pub holder: Holder,
    /// The turn that this is remembered from, if it is not known as it is now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Holder {
    Unknown,
    Nobody,
    /// By its place among the board's sides, which is also its colour.
    Side(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub spot: Spot,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Spot>,
    /// A report leaves it out, and is drawn with the shapes of today.
    #[serde(skip)]
    pub area: Arc<Area>,
    #[serde(skip)]
    pub is_water: bool,
    #[serde(skip)]
    pub is_starred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    /// Those with seats come first, by seat.
    pub sides: Vec<Name>,
    pub regions: Vec<Region>,
    #[serde(skip)]
    pub picture: Option<Picture>,
}

impl Board {
    /// `world` is a view. `seated` are the players' sides.
    pub(crate) fn of(design: &Design, world: &World, seated: &[RecordId]) -> Option<Self> {
        let unseated = world.of(&design.sides().key).map(|side| side.id).filter(|id| !seated.contains(id));
        let sides: indexmap::IndexSet<RecordId> = seated.iter().copied().chain(unseated).collect();
        let spot = |record: &Record, telling: &str| {
            let has_owner = design.kind(&record.kind).is_some_and(|kind| kind.field(OWNER).is_some());
            let holder = match record.owner(design).and_then(|owner| sides.get_index_of(&owner)) {
                Some(side) => Holder::Side(side),
                None if has_owner && !record.values.contains_key(OWNER) => Holder::Unknown,
                None => Holder::Nobody,
            };
            Spot { id: record.id, name: record.name.clone(), holder, seen: record.seen.get(telling).copied() }
        };
        let mut regions: indexmap::IndexMap<RecordId, Region> = world
            .of(&design.regions()?.key)
            .map(|record| {
                let (spot, area) = (spot(record, OWNER), Arc::default());
                (record.id, Region { spot, pieces: Vec::new(), area, is_water: false, is_starred: false })
            })
            .collect();
        for (kind, place) in design.kinds.iter().filter_map(|kind| Some((kind, &design.place_field(kind)?.key))) {
            for piece in world.of(&kind.key) {
                let region = piece.link(place).and_then(|region| regions.get_mut(&region));
                region.into_iter().for_each(|region| region.pieces.push(spot(piece, place)));
            }
        }
        let board = Self {
            sides: sides.iter().map(|id| Name::coined(world.name_of(*id).to_owned())).collect(),
            regions: regions.into_values().collect(),
            picture: None,
        };
        Some(board.with_shapes(design, world))
    }

    /// With all that a report leaves out.
    pub(crate) fn with_shapes(mut self, design: &Design, world: &World) -> Self {
        for region in &mut self.regions {
            region.area = world.get(region.spot.id).and_then(|record| record.area.clone()).unwrap_or_default();
            let is_ticked = |field: &str| world.value(region.spot.id, field) == Value::YesNo(true);
            region.is_water = design.map.as_ref().is_some_and(|map| is_ticked(&map.water));
            region.is_starred = design.map.as_ref().is_some_and(|map| is_ticked(&map.starred));
        }
        Self { picture: design.map.as_ref().and_then(|map| map.picture.clone()), ..self }
    }

    pub fn holder_name(&self, holder: Holder) -> &str {
        match holder {
            Holder::Unknown => "unknown",
            Holder::Nobody => "nobody",
            Holder::Side(side) => self.sides.get(side).map_or("", Name::as_str),
        }
    }
}
