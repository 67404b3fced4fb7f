//! A game as its file holds it: the design, and the records that it starts with. It holds no campaign's secrets.

use std::{collections::BTreeMap, sync::Arc};

use galaxy_engine::kit::{dice::Dice, refusal::Refusal, sheet::written};
use serde::{Deserialize, Serialize};

use crate::{
    design::{DISCARDED, Design, FOR_A_PLAYER, Field, Holds, Kind, Visibility},
    desk::Access,
    rows::{self, Row, Writer},
    state::State,
    world::{Record, World},
};

/// Ids, titles, what each is for, and their files.
pub const TEMPLATES: [(&str, &str, &str, &str); 3] = [
    (
        "map-campaign",
        "A map campaign",
        "Houses hold regions, raise armies and march them, with sealed orders and fog.",
        include_str!("../../../content/templates/map-campaign.md"),
    ),
    (
        "league",
        "A league of factions",
        "Factions spend a secret treasury on influence and intrigue. There is no map.",
        include_str!("../../../content/templates/league.md"),
    ),
    (
        "hidden-roles",
        "Hidden roles",
        "Each villager is dealt a secret role. They vote by day, and some act by night.",
        include_str!("../../../content/templates/hidden-roles.md"),
    ),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameFile {
    pub design: Design,
    /// By kind, each as its cells by field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<String, Vec<BTreeMap<String, serde_json::Value>>>,
}

impl GameFile {
    /// The records that it starts with, if it holds together.
    pub(crate) fn world(&self, dice: &Dice) -> Result<World, Refusal> {
        self.design.check(false)?;
        Writer::write(&self.design, &World::default(), &World::default(), dice, &self.rows()?)
    }

    /// It runs no script.
    pub fn check(&self) -> Result<(), Refusal> {
        self.world(&Dice::seeded([0; 32])).map(drop)
    }

    pub(crate) fn rows(&self) -> Result<Vec<Row<'_>>, Refusal> {
        let mut rows = Vec::new();
        for (key, records) in &self.records {
            let kind = self.design.known_kind(key)?;
            rows.extend(records.iter().zip(1..).map(|(cells, number)| Row {
                kind,
                place: format!("{} {number}", kind.name),
                id: None,
                cells: cells.iter().map(|(key, value)| (key.clone(), written(value))).collect(),
            }));
        }
        Ok(rows)
    }
}

/// What everyone sees, and what is printed on a card.
fn is_in_the_file(kind: &Kind, field: &Field, has_secrets: bool) -> bool {
    let is_printed =
        field.seen_by < Visibility::GameMaster && field.key != DISCARDED && !matches!(field.holds, Holds::Link(_));
    match kind.is_deck {
        _ if field.is_computed() => false,
        true => is_printed,
        false => has_secrets || kind.visibility_of(field) == Visibility::Everyone || field.key == FOR_A_PLAYER,
    }
}

impl State {
    /// The game as it started, with the map and the cards as they are now.
    pub fn file(&self, access: Access) -> GameFile {
        self.file_with(access, false)
    }

    /// With the secret set-up too, which the record of a finished game shows to all.
    pub fn file_for_rematch(&self, access: Access) -> GameFile {
        self.file_with(access, self.winners.is_some())
    }

    fn file_with(&self, access: Access, has_secrets: bool) -> GameFile {
        let design = &*self.design;
        let mut world = World::clone(if self.calendar.is_some() { &self.opening } else { &self.draft });
        let is_equipment = |record: &Record| {
            // A script can add and remove cards in secret, and would add them again to a game made from this.
            let has_cards_of_today = design.script.is_none() || self.calendar.is_none();
            design.is_region(&record.kind)
                || design.kind(&record.kind).is_some_and(|it| it.is_deck && has_cards_of_today)
        };
        world.remove(
            &world.all().filter(|it| is_equipment(it) && self.draft.get(it.id).is_none()).map(|it| it.id).collect(),
        );
        for now in self.draft.all().filter(|record| is_equipment(record)) {
            let mut record = world
                .get(now.id)
                .filter(|_| design.is_region(&now.kind))
                .map_or_else(|| (**now).clone(), |then| Record { values: then.values.clone(), ..(**now).clone() });
            record.values.retain(|_, value| value.link().is_none_or(|id| world.get(id).is_some()));
            world.put(record);
        }
        let is_listed = |kind: &&Kind| {
            let is_deck_known = self.is_unattended() || !self.is_restricted(access);
            has_secrets || kind.seen_by == Visibility::Everyone || (kind.is_deck && is_deck_known)
        };
        let of_kind = |kind: &Kind| {
            let row = |record: &Arc<Record>| {
                let is_kept = |key: &String| {
                    kind.field(key).is_none_or(|it| {
                        is_in_the_file(kind, it, has_secrets) && record.values[key] != it.first_value()
                    })
                };
                let cells = rows::cells(&world, record).into_iter().filter(|(key, _)| is_kept(key));
                cells.map(|(key, text)| (key, text.into())).collect()
            };
            Some((kind.key.clone(), world.of(&kind.key).map(row).collect::<Vec<_>>()))
                .filter(|(_, rows)| !rows.is_empty())
        };
        GameFile {
            design: design.clone(),
            records: design.kinds.iter().filter(is_listed).filter_map(of_kind).collect(),
        }
    }
}
