//! The owner's cards and Round figures.

use galaxy_engine::{
    kit::{
        lookup::{stem, vocabulary},
        name::Name,
        refusal::Refusal,
        sheet::{COUNT, Column, Fault, ID, Kind, Layout, NAME, Sheet, TEXT, optional, required},
    },
    tabletop::cards::{Files, Id, cards, one},
};
use serde::{Deserialize, Serialize};

use super::{
    ROUNDS,
    effects::{BONUSES, DISCOUNTS, LANGUAGE, POINTS},
};

vocabulary!(Order, "an Order" {
    Senate = "senate" | "galactic senate", Science = "science" | "science guild", Merchant = "merchant" | "merchant alliance",
    Mining = "mining" | "mining coalition", Knighthood = "knighthood" | "order of knighthood" | "knights", Mystic = "mystic" | "mystic brotherhood",
});
vocabulary!(Type, "a type of card" {
    Unit = "unit", Tactic = "tactic", World = "world", CoreWorld = "core world", Prestige = "prestige", Event = "event", Advancement = "advancement",
});
vocabulary!(Timing, "an Event’s timing" { Immediate = "immediate", Round = "round" });
vocabulary!(Special, "a special card" {
    FirstBlood = "first blood", CapitalCity = "capital city", PhantomShip = "phantom ship",
    ZeroStrength = "zero strength", Replaced = "replaced", Raven = "raven",
});

// What one token gives (GO-4.3 to 4.8).
pub(super) const MOST_AP: u32 = 6;
pub(super) const DISCOUNT: u32 = 3;
pub(super) const MINED_ENERGY: u32 = 2;
pub(super) const KNIGHT_STRENGTH: u32 = 2;
pub(super) const MYSTIC_CARDS: u32 = 3;

impl Order {
    pub fn title(self) -> &'static str {
        match self {
            Self::Senate => "Galactic Senate",
            Self::Science => "Science Guild",
            Self::Merchant => "Merchant Alliance",
            Self::Mining => "Mining Coalition",
            Self::Knighthood => "Order of Knighthood",
            Self::Mystic => "Mystic Brotherhood",
        }
    }

    pub fn power(self) -> String {
        match self {
            Self::Senate => format!("+1 Action Point, up to {MOST_AP}"),
            Self::Science => format!("−{DISCOUNT} on one Draft Cost"),
            Self::Merchant => format!("−{DISCOUNT} on one Deploy Cost"),
            Self::Mining => format!("+{MINED_ENERGY} Energy"),
            Self::Knighthood => format!("+{KNIGHT_STRENGTH} Fleet or Ground in an Invasion"),
            Self::Mystic => format!("{MYSTIC_CARDS} cards drawn"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub id: Id,
    pub name: Name,
    #[serde(default = "one")]
    pub count: u32,
    #[serde(default)]
    pub set: String,
    /// "0" to "5", "start", "home" or "advancement".
    pub deck: String,
    pub faction: Option<Name>,
    pub types: Vec<Type>,
    pub subtype: Option<Name>,
    pub order: Option<Order>,
    pub draft_cost: Option<u32>,
    pub deploy_cost: Option<u32>,
    pub fleet: Option<u32>,
    pub ground: Option<u32>,
    pub energy: Option<u32>,
    pub ep: Option<u32>,
    #[serde(default)]
    pub bonus_ep: bool,
    pub event_timing: Option<Timing>,
    pub special: Option<Special>,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_play: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_conquest: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_invade: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_draft: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_deploy: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_score: String,
}

cards!(Card);

impl Card {
    pub fn is(&self, kind: Type) -> bool {
        let is_phantom = self.special == Some(Special::PhantomShip) && [Type::Unit, Type::Tactic].contains(&kind);
        self.types.contains(&kind) || is_phantom || (kind == Type::World && self.types.contains(&Type::CoreWorld))
    }

    /// Fleet and Ground, after the errata (GO-7.1).
    pub fn strength(&self) -> [u32; 2] {
        let printed = [self.fleet, self.ground].map(Option::unwrap_or_default);
        if self.special == Some(Special::ZeroStrength) { [0, 0] } else { printed }
    }

    fn effects_mut(&mut self) -> [&mut String; 6] {
        [
            &mut self.on_play,
            &mut self.on_conquest,
            &mut self.on_invade,
            &mut self.on_draft,
            &mut self.on_deploy,
            &mut self.on_score,
        ]
    }

    pub fn has_effects(&self) -> bool {
        [&self.on_play, &self.on_conquest, &self.on_invade, &self.on_draft, &self.on_deploy, &self.on_score]
            .iter()
            .any(|it| !it.is_empty())
    }

    pub(super) fn forget_effects(&mut self) {
        self.effects_mut().into_iter().for_each(String::clear);
    }

    pub fn is_of(&self, faction: &Name) -> bool {
        self.faction.as_ref().is_some_and(|own| own.key() == faction.key())
    }

    /// The rules name some cards, so a file need not mark them.
    fn preset(&self) -> Option<Special> {
        let named = [
            ("First Blood", Special::FirstBlood),
            ("Capital City", Special::CapitalCity),
            ("Phantom Ship", Special::PhantomShip),
            ("Coordinated Assault", Special::ZeroStrength),
            ("Tight Formation", Special::ZeroStrength),
            ("Pioneer Spirit", Special::ZeroStrength),
            ("Raven", Special::Raven),
            ("Advanced Drones", Special::Replaced),
            ("Repair Station", Special::Replaced),
        ];
        let own = stem(self.name.as_str());
        let special = named.into_iter().find(|(name, _)| stem(name) == own).map(|(_, special)| special);
        special.filter(|special| *special != Special::Replaced || self.set == "base")
    }
}

/// A Round's figures from the base game.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Figures {
    pub round: u32,
    pub deck: Option<usize>,
    pub action_points: Option<u32>,
    pub hand_size: Option<u32>,
    pub central_total: Option<u32>,
    pub central_min_worlds: Option<u32>,
    pub central_min_other: Option<u32>,
}

impl Figures {
    pub fn is_whole(&self) -> bool {
        self.action_points.is_some() && self.hand_size.is_some() && self.central_total.is_some()
    }
}

const AMOUNT: Kind = Kind::Number(0, 99);

pub(super) const CARD_VALUES: [Column; 7] = [
    optional("order", Kind::Word(&["senate", "science", "merchant", "mining", "knighthood", "mystic"])),
    optional("draft_cost", AMOUNT),
    optional("deploy_cost", AMOUNT),
    optional("fleet", AMOUNT),
    optional("ground", AMOUNT),
    optional("energy", AMOUNT),
    optional("ep", AMOUNT),
];
pub(super) const FIGURE_VALUES: [Column; 5] = [
    optional("action_points", Kind::Number(0, 20)),
    optional("hand_size", Kind::Number(0, 20)),
    optional("central_total", Kind::Number(0, 30)),
    optional("central_min_worlds", Kind::Number(0, 30)),
    optional("central_min_other", Kind::Number(0, 30)),
];

pub(super) const FILES: &[Layout] = &[
    Layout {
        name: "cards",
        about: "Every card of the base game and the expansion. A Tactic’s Energy cost is its deploy cost. A number \
                left blank is typed when it is first needed.",
        columns: &[
            ID,
            NAME,
            COUNT,
            optional("set", Kind::Word(&["base", "orders"])),
            required("deck", Kind::Word(&["0", "1", "2", "3", "4", "5", "start", "home", "advancement"])),
            optional("faction", Kind::Name),
            required(
                "types",
                Kind::Words(&["unit", "tactic", "world", "core-world", "prestige", "event", "advancement"]),
            ),
            optional("subtype", Kind::Name),
            CARD_VALUES[0],
            CARD_VALUES[1],
            CARD_VALUES[2],
            CARD_VALUES[3],
            CARD_VALUES[4],
            CARD_VALUES[5],
            CARD_VALUES[6],
            optional("bonus_ep", Kind::YesNo),
            optional("event_timing", Kind::Word(&["immediate", "round"])),
            optional(
                "special",
                Kind::Word(&["first-blood", "capital-city", "phantom-ship", "zero-strength", "replaced", "raven"]),
            ),
            TEXT,
            optional("on_play", Kind::Effect(|effect| LANGUAGE.in_words(effect))),
            optional("on_conquest", Kind::Effect(|effect| LANGUAGE.in_words(effect))),
            optional("on_invade", Kind::Effect(|effect| BONUSES.in_words(effect))),
            optional("on_draft", Kind::Effect(|effect| DISCOUNTS.in_words(effect))),
            optional("on_deploy", Kind::Effect(|effect| DISCOUNTS.in_words(effect))),
            optional("on_score", Kind::Effect(|effect| POINTS.in_words(effect))),
        ],
        is_optional: false,
        practice: include_str!("../../../../content/cards/galactic-orders/cards.csv"),
        check: check_cards,
    },
    Layout {
        name: "rounds",
        about: "The base game’s figures for each of the ten Rounds. With your own cards and no such file, the host \
                types them as each Round begins.",
        columns: &[
            required("round", Kind::Number(1, ROUNDS as i64)),
            optional("deck", Kind::Number(0, 5)),
            FIGURE_VALUES[0],
            FIGURE_VALUES[1],
            FIGURE_VALUES[2],
            FIGURE_VALUES[3],
            FIGURE_VALUES[4],
        ],
        is_optional: false,
        practice: include_str!("../../../../content/cards/galactic-orders/rounds.csv"),
        check: |_| Vec::new(),
    },
];

/// With the presets, and without the cards that the expansion supersedes (GO-2.4).
fn in_use(mut cards: Vec<Card>) -> Vec<Card> {
    cards.iter_mut().for_each(|card| card.special = card.special.or_else(|| card.preset()));
    let newer: Vec<Name> = cards
        .iter()
        .filter(|card| card.deck == "home" && card.set != "base")
        .filter_map(|card| card.faction.clone())
        .collect();
    let is_old_home =
        |card: &Card| card.deck == "home" && card.set == "base" && newer.iter().any(|faction| card.is_of(faction));
    cards.retain(|card| card.special != Some(Special::Replaced) && !is_old_home(card));
    cards
}

pub fn factions(cards: &[Card]) -> Vec<Name> {
    let mut factions: Vec<Name> = Vec::new();
    for card in cards.iter().filter(|card| card.deck == "start") {
        factions.extend(card.faction.clone().filter(|_| !factions.iter().any(|known| card.is_of(known))));
    }
    factions
}

fn check_cards(sheet: &Sheet) -> Vec<Fault> {
    let unowned = sheet.rows.iter().filter(|row| row.text("deck").len() > 1 && !row.has("faction"));
    let mut faults: Vec<Fault> =
        unowned.map(|row| row.fault("faction", format!("A {} card needs its faction.", row.text("deck")))).collect();
    let cards = in_use(sheet.cards().unwrap_or_default());
    for faction in factions(&cards) {
        for (deck, what) in [("home", "Home World"), ("advancement", "Capital City")] {
            let found = cards.iter().filter(|card| card.deck == deck && card.is_of(&faction)).count();
            faults.extend((found != 1).then(|| {
                Fault::of_file(format!("{faction} needs one {what}, in the deck “{deck}”, and has {found}."))
            }));
        }
    }
    if factions(&cards).len() < 2 {
        faults.push(Fault::of_file("At least two factions need a Starting Deck, in the deck “start”."));
    }
    if cards.iter().all(|card| card.special != Some(Special::FirstBlood)) {
        faults.push(Fault::of_file("The Starting Event is missing. Mark it first-blood in the column “special”."));
    }
    faults
}

/// The practice figures suit only the practice cards.
pub(super) fn read(files: &Files) -> Result<(Vec<Card>, Vec<Figures>), Refusal> {
    let has_figures = files.has(&FILES[1]) || !files.has(&FILES[0]);
    Ok((in_use(files.cards(&FILES[0])?), if has_figures { files.cards(&FILES[1])? } else { Vec::new() }))
}
