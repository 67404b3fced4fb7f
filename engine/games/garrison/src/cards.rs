//! The host's missions and each seat's deck.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, stem, vocabulary},
        name::Name,
        sheet::{COUNT, Column, Fault, ID, Kind, Layout, NAME, Sheet, TEXT, optional, required},
    },
    tabletop::cards::{Id, cards, one},
};
use serde::{Deserialize, Serialize};

use super::{
    MISSIONS,
    affiliation::Affiliation,
    effects::{LANGUAGE, POINTS},
};

vocabulary!(Terrain, "a kind of mission" { Space = "space", Planet = "planet", Both = "both" });
vocabulary!(Pile, "a dilemma pile" { Space = "space", SpacePlanet = "space planet", Planet = "planet" });
vocabulary!(Part, "a part of a deck" { Seed = "seed", Draw = "draw", Tent = "tent" });
vocabulary!(Type, "a type of card" {
    Personnel = "personnel", Ship = "ship", Equipment = "equipment", Doorway = "doorway", Interrupt = "interrupt", Artifact = "artifact",
    Dilemma = "dilemma", Event = "event", Objective = "objective", Incident = "incident", Other = "other",
});
vocabulary!(Reach, "what a card retrieves" { Recycle = "recycle", Both = "both" });

vocabulary!(Skill, "a skill" {
    Navigator = "Navigator", Engineer = "Engineer", Scientist = "Scientist", Medic = "Medic", Envoy = "Envoy", Guard = "Guard",
});

pub const NON_ALIGNED: &str = "non-aligned";

impl Pile {
    pub fn title(self) -> &'static str {
        ["Space", "Space/Planet", "Planet"][self as usize]
    }

    pub fn suits(self, terrain: Terrain) -> bool {
        !matches!((self, terrain), (Self::Space, Terrain::Planet) | (Self::Planet, Terrain::Space))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mission {
    pub id: Id,
    pub name: Name,
    pub position: Option<u32>,
    pub kind: Option<Terrain>,
    pub points: Option<u32>,
    pub variable: Option<bool>,
    #[serde(default)]
    pub icons: Vec<Affiliation>,
    pub sector: Option<Name>,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub base_needs: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_score: String,
}

impl Mission {
    /// GG-4.6
    pub fn dilemmas(&self) -> u32 {
        self.points.unwrap_or(0).div_ceil(10)
    }

    pub fn is_in_sector_of(&self, affiliation: Affiliation) -> bool {
        self.sector.as_ref().is_some_and(|sector| stem(sector.as_str()).starts_with(&stem(affiliation.label())))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub id: Id,
    pub name: Name,
    #[serde(default = "one")]
    pub count: u32,
    pub deck: Part,
    #[serde(rename = "type")]
    pub kind: Option<Type>,
    pub universal: Option<bool>,
    /// An affiliation, or `NON_ALIGNED`.
    pub border: Option<String>,
    #[serde(default)]
    pub icons: Vec<String>,
    pub tied_to: Option<Affiliation>,
    #[serde(default)]
    pub titles: Vec<Name>,
    pub dilemma_pile: Option<Pile>,
    #[serde(default)]
    pub treaty: Vec<Affiliation>,
    pub retrieves: Option<Reach>,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub base_skills: Vec<Skill>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_cunning: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_range: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_capacity: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_weapons: Option<u32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_play: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_meet: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_complete: String,
}

cards!(Mission, Card);

impl Card {
    /// One that is known by no more than its name.
    pub(super) fn blank(id: Id, name: Name, deck: Part) -> Self {
        Self {
            id,
            name,
            count: 1,
            deck,
            kind: None,
            universal: None,
            border: None,
            icons: Vec::new(),
            tied_to: None,
            titles: Vec::new(),
            dilemma_pile: None,
            treaty: Vec::new(),
            retrieves: None,
            text: String::new(),
            base_skills: Vec::new(),
            base_cunning: None,
            base_range: None,
            base_capacity: None,
            base_weapons: None,
            on_play: String::new(),
            on_meet: String::new(),
            on_complete: String::new(),
        }
    }

    pub(super) fn forget_base_game(&mut self) {
        (self.base_skills, self.base_cunning, self.base_range, self.base_capacity, self.base_weapons) =
            Default::default();
        (self.on_play, self.on_meet, self.on_complete) = Default::default();
    }

    /// Whether it goes aboard a ship.
    pub fn travels(&self) -> bool {
        matches!(self.kind, Some(Type::Personnel | Type::Equipment))
    }

    /// Whether it goes to the Recycle Deck, and not the Unique Pile (GG-5.1, 5.2, R7).
    pub fn recycles(&self) -> bool {
        match self.kind {
            Some(Type::Equipment | Type::Doorway | Type::Interrupt) => true,
            Some(Type::Personnel | Type::Ship | Type::Other) | None => self.universal == Some(true),
            _ => false,
        }
    }

    /// The rules name three cards that retrieve, so a file need not mark them.
    pub fn reach(&self) -> Option<Reach> {
        match stem(self.name.as_str()) {
            name if name.starts_with("palortoff") => Some(Reach::Recycle),
            name if name == stem("Regenerate") || name == stem("Res-Q") => self.retrieves.or(Some(Reach::Both)),
            _ => self.retrieves,
        }
    }

    pub fn is_treaty_of(&self, a: Affiliation, b: Affiliation) -> bool {
        self.treaty == [a, b] || self.treaty == [b, a]
    }

    /// As others may see it: how many copies there are, and where they began, is the deck list's secret.
    pub(super) fn face(&self) -> Self {
        Self { count: 1, deck: Part::Draw, ..self.clone() }
    }
}

const AFFILIATIONS: &[&str] =
    &["federation", "borg", "klingon", "romulan", "ferengi", "bajoran", "dominion", "cardassian"];
const BORDERS: &[&str] =
    &["federation", "borg", "klingon", "romulan", "ferengi", "bajoran", "dominion", "cardassian", NON_ALIGNED];

const EFFECT: Kind = Kind::Effect(|effect| LANGUAGE.in_words(effect));

pub(super) const MISSION_VALUES: [Column; 4] = [
    optional("kind", Kind::Word(&["space", "planet", "both"])),
    optional("points", Kind::Number(0, 200)),
    optional("variable", Kind::YesNo),
    optional("icons", Kind::Words(AFFILIATIONS)),
];
/// What the referee needs of a card that is on trust.
pub(super) const CARD_VALUES: [Column; 5] = [
    NAME,
    optional(
        "type",
        Kind::Word(&[
            "personnel",
            "ship",
            "equipment",
            "doorway",
            "interrupt",
            "artifact",
            "dilemma",
            "event",
            "objective",
            "incident",
            "other",
        ]),
    ),
    optional("universal", Kind::YesNo),
    optional("treaty", Kind::Words(AFFILIATIONS)),
    optional("retrieves", Kind::Word(&["recycle", "both"])),
];

pub(super) const MISSION_FILE: Layout = Layout {
    name: "missions",
    about: "The 54 missions of the spaceline. A variable mission’s points are its highest. A sector is named after \
            its affiliation. A blank kind or points is typed during play.",
    columns: &[
        ID,
        NAME,
        optional("position", Kind::Number(1, MISSIONS as i64)),
        MISSION_VALUES[0],
        MISSION_VALUES[1],
        MISSION_VALUES[2],
        MISSION_VALUES[3],
        optional("sector", Kind::Name),
        TEXT,
        optional("base_needs", Kind::Effect(|needs| LANGUAGE.condition_in_words(needs))),
        optional("on_score", Kind::Effect(|effect| POINTS.in_words(effect))),
    ],
    is_optional: false,
    practice: include_str!("../../../../content/cards/galaxy-garrison/missions.csv"),
    check: check_missions,
};

pub(super) const DECK_FILE: Layout = Layout {
    name: "deck",
    about: "One seat’s seed cards, draw deck and Q’s Tent. Leave the border blank on a neutral card. A deck as LackeyCCG saves it will do too.",
    columns: &[
        ID,
        NAME,
        COUNT,
        required("deck", Kind::Word(&["seed", "draw", "tent"])),
        CARD_VALUES[1],
        CARD_VALUES[2],
        optional("border", Kind::Word(BORDERS)),
        optional("icons", Kind::Words(BORDERS)),
        optional("tied_to", Kind::Word(AFFILIATIONS)),
        optional("titles", Kind::Names),
        optional("dilemma_pile", Kind::Word(&["space", "space-planet", "planet"])),
        CARD_VALUES[3],
        CARD_VALUES[4],
        TEXT,
        optional("base_skills", Kind::Words(&["navigator", "engineer", "scientist", "medic", "envoy", "guard"])),
        optional("base_cunning", Kind::Number(0, 20)),
        optional("base_range", Kind::Number(0, 20)),
        optional("base_capacity", Kind::Number(0, 20)),
        optional("base_weapons", Kind::Number(0, 20)),
        optional("on_play", EFFECT),
        optional("on_meet", EFFECT),
        optional("on_complete", EFFECT),
    ],
    is_optional: false,
    practice: include_str!("../../../../content/cards/galaxy-garrison/deck.csv"),
    check: check_deck,
};

fn check_missions(sheet: &Sheet) -> Vec<Fault> {
    let rows = &sheet.rows;
    let repeated = rows.iter().enumerate().filter(|(at, row)| {
        row.has("position") && rows[..*at].iter().any(|earlier| earlier.number("position") == row.number("position"))
    });
    let length = (rows.len() != MISSIONS).then(|| {
        Fault::of_file(format!("The spaceline has {MISSIONS} missions (GG-4.1), and this file has {}.", rows.len()))
    });
    length
        .into_iter()
        .chain(repeated.map(|(_, row)| row.fault("position", "An earlier mission already stands there.")))
        .collect()
}

fn check_deck(sheet: &Sheet) -> Vec<Fault> {
    let fault = |row: &galaxy_engine::kit::sheet::Row| match (
        row.text("type") == "dilemma",
        row.text("deck") == "seed",
        row.has("dilemma_pile"),
    ) {
        (true, true, false) => Some(row.fault("dilemma_pile", "A seeded dilemma needs its pile.")),
        (false, _, true) => Some(row.fault("dilemma_pile", "Only a dilemma has a pile.")),
        _ if row.text("type") == "personnel" && row.text("icons").contains(';') && !row.has("border") => {
            Some(row.fault("border", "Personnel with two icons need their border, which says whose they are (GG-2.4)."))
        }
        _ => (row.has("treaty") && row.text("treaty").split(';').count() != 2)
            .then(|| row.fault("treaty", "A treaty names two affiliations.")),
    };
    sheet.rows.iter().filter_map(fault).collect()
}
