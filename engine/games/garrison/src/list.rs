//! The host's list of cards, as LackeyCCG keeps one. It tells the referee what the names in a player's deck are.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    name::caseless,
    sheet::{Kind, Layout, optional, required},
};
use serde::{Deserialize, Serialize};

use super::{
    affiliation::Affiliation,
    cards::{Card, NON_ALIGNED, Part, Pile, Type},
};

pub(super) const LIST_FILE: Layout = Layout {
    name: "list",
    about: "Only for decks that come from LackeyCCG, which give no more than names. Bring the rows of its card list \
            that your group plays with, as it saves them.",
    columns: &[
        required("name", Kind::Text),
        required("type", Kind::Text),
        optional("uniqueness", Kind::Text),
        optional("affil", Kind::Text),
        optional("mission_dilemma_type", Kind::Text),
    ],
    is_optional: true,
    practice: include_str!("../../../../content/cards/galaxy-garrison/list.csv"),
    check: |_| Vec::new(),
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    uniqueness: String,
    affil: String,
    mission_dilemma_type: String,
}

/// Fills in a card whose type is blank, if the list has its name.
pub(super) fn complete(card: &mut Card, list: &[Listed]) {
    let name = card.name.key();
    let Some(listed) = list.iter().find(|listed| card.kind.is_none() && caseless(&listed.name) == name) else { return };
    let kind = Type::find(&listed.kind).unwrap_or(Type::Other);
    (card.kind, card.universal) = (Some(kind), Some(caseless(&listed.uniqueness).starts_with("univ")));
    if card.travels() || kind == Type::Ship {
        let border = caseless(listed.affil.split('/').next().unwrap_or_default().trim());
        card.border = (Affiliation::find(&border).is_some() || border == NON_ALIGNED).then_some(border);
    }
    if kind == Type::Dilemma && card.deck == Part::Seed {
        let terrain = caseless(&listed.mission_dilemma_type);
        card.dilemma_pile = Some(match terrain.trim_matches(['[', ']']) {
            "s" | "space" => Pile::Space,
            "p" | "planet" => Pile::Planet,
            _ => Pile::SpacePlanet,
        });
    }
}
