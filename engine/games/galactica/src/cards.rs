//! The owner's seven card files, and the cards read from them.

use galaxy_engine::tabletop::effects::orders_in;
use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, hint, stem, vocabulary},
        name::Name,
        refusal::Refusal,
        sheet::{COUNT, Column, Fault, ID, Kind, Layout, NAME, Row, Sheet, TEXT, optional, required},
    },
    tabletop::cards::{Files, Id, cards, one},
};
use serde::{Deserialize, Serialize};

use super::{effects::LANGUAGE, settings::KOBOL_DISTANCE};

vocabulary!(Skill, "a skill" {
    Leadership = "leadership", Tactics = "tactics", Politics = "politics", Piloting = "piloting", Engineering = "engineering",
});
vocabulary!(Role, "a type of character" {
    Political = "political", Military = "military", Pilot = "pilot", Support = "support",
});
vocabulary!(Chooser, "a chooser" { Current = "current", Admiral = "admiral", President = "president" });
vocabulary!(Activation, "an activation" {
    Raiders = "raiders", Launch = "launch" | "launch raiders", Heavy = "heavy" | "heavy raiders", Basestars = "basestars",
});
vocabulary!(Ship, "a ship" { Galactica = "galactica", ColonialOne = "colonial one", Cylon = "cylon" });
vocabulary!(Deal, "a deal of loyalty cards" { Start = "start", Sleeper = "sleeper" });

// The locations that the rules name.
pub const BRIG: &str = "Brig";
pub const SICKBAY: &str = "Sickbay";
pub const HANGAR_DECK: &str = "Hangar Deck";
pub const RESURRECTION_SHIP: &str = "Resurrection Ship";
pub const FTL_CONTROL: &str = "FTL Control";
pub const WEAPONS_CONTROL: &str = "Weapons Control";
pub const ARMORY: &str = "Armory";
pub const CAPRICA: &str = "Caprica";
pub const CYLON_FLEET: &str = "Cylon Fleet";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Character {
    pub id: Id,
    pub name: Name,
    #[serde(rename = "type")]
    pub role: Role,
    pub skills: String,
    pub start_location: Name,
    pub president_rank: Option<u32>,
    pub admiral_rank: Option<u32>,
    pub extra_loyalty: Option<Deal>,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_use: String,
}

/// "politics:2;leadership/tactics:1" as one entry for each card, with the skills that it may be.
fn skill_set(text: &str) -> Result<Vec<Vec<Skill>>, String> {
    let mut slots = Vec::new();
    for item in text.split([';', ',']).filter(|item| !item.trim().is_empty()) {
        let (skills, count) = item.split_once(':').unwrap_or((item, "1"));
        let skills = skills.split('/').map(|skill| Skill::read(skill.trim())).collect::<Result<Vec<_>, _>>();
        let count = count.trim().parse().ok().filter(|count| (1..=10).contains(count));
        let count = count
            .ok_or_else(|| format!("“{}” has no count from 1 to 10. Write it like this: politics:2.", item.trim()))?;
        slots.extend(std::iter::repeat_n(skills.map_err(|refusal| refusal.message)?, count));
    }
    if (1..=10).contains(&slots.len()) { Ok(slots) } else { Err("A skill set has 1 to 10 cards.".to_owned()) }
}

impl Character {
    pub fn skill_set(&self) -> Vec<Vec<Skill>> {
        skill_set(&self.skills).unwrap_or_default()
    }

    /// The rules name two characters who bring a loyalty card, so a file need not say so.
    pub fn extra_loyalty(&self) -> Option<Deal> {
        let is_called = |surname| stem(self.name.as_str()).contains(surname);
        self.extra_loyalty
            .or(is_called("baltar").then_some(Deal::Start))
            .or(is_called("valerii").then_some(Deal::Sleeper))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SkillCard {
    pub id: Id,
    pub name: Name,
    pub skill: Skill,
    pub value: i32,
    #[serde(default = "one")]
    pub count: u32,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_use: String,
}

impl SkillCard {
    /// "Steady Word (leadership 1)"
    pub fn label(&self) -> String {
        format!("{} ({} {})", self.name, self.skill, self.value)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crisis {
    pub id: Id,
    pub name: Name,
    #[serde(default, rename = "super")]
    pub is_super: bool,
    #[serde(default = "one")]
    pub count: u32,
    pub chooser: Option<Chooser>,
    #[serde(default)]
    pub colours: Vec<Skill>,
    pub difficulty: Option<i32>,
    pub partial_at: Option<i32>,
    pub activation: Option<Activation>,
    pub jump: Option<bool>,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_pass: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_partial: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_fail: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_first: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_second: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_draw: String,
}

impl Crisis {
    /// Its values are to be typed when it is drawn.
    pub fn is_blank(&self) -> bool {
        self.chooser.is_none() && self.difficulty.is_none() && self.activation.is_none() && self.jump.is_none()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Destination {
    pub id: Id,
    pub name: Name,
    pub distance: Option<u32>,
    #[serde(default = "one")]
    pub count: u32,
    pub food: Option<i32>,
    pub fuel: Option<i32>,
    pub morale: Option<i32>,
    pub population: Option<i32>,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_arrival: String,
}

impl Destination {
    /// In the order of the dials.
    pub fn changes(&self) -> [i32; 4] {
        [self.food, self.fuel, self.morale, self.population].map(Option::unwrap_or_default)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Civilian {
    pub id: Id,
    pub name: Name,
    #[serde(default = "one")]
    pub count: u32,
    pub food: Option<i32>,
    pub fuel: Option<i32>,
    pub morale: Option<i32>,
    pub population: Option<i32>,
}

impl Civilian {
    /// In the order of the dials. A loss may be written with or without its sign.
    pub fn changes(&self) -> [i32; 4] {
        [self.food, self.fuel, self.morale, self.population].map(|loss| -loss.unwrap_or_default().abs())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    pub id: Id,
    pub name: Name,
    pub ship: Ship,
    #[serde(default)]
    pub damageable: bool,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_use: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_turn: String,
}

fn same_place(a: &str, b: &str) -> bool {
    let plain = |name: &str| stem(&name.to_lowercase().trim_start_matches("the ").replace("armoury", "armory"));
    a == b || plain(a) == plain(b)
}

impl Location {
    pub fn is(&self, name: &str) -> bool {
        same_place(self.name.as_str(), name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quorum {
    pub id: Id,
    pub name: Name,
    #[serde(default = "one")]
    pub count: u32,
    #[serde(default)]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on_use: String,
}

cards!(Character, SkillCard, Crisis, Destination, Civilian, Location, Quorum);

const SKILLS: &[&str] = &["leadership", "tactics", "politics", "piloting", "engineering"];
const CHANGE: Kind = Kind::Number(-15, 15);
const RANK: Kind = Kind::Number(1, 999);

const EFFECT: Kind = Kind::Effect(|effect| LANGUAGE.in_words(effect));
const ON_USE: Column = optional("on_use", EFFECT);

pub(super) const CRISIS_VALUES: [Column; 6] = [
    optional("chooser", Kind::Word(&["current", "admiral", "president"])),
    optional("colours", Kind::Words(SKILLS)),
    optional("difficulty", Kind::Number(0, 99)),
    optional("partial_at", Kind::Number(0, 99)),
    optional("activation", Kind::Word(&["raiders", "launch", "heavy", "basestars"])),
    optional("jump", Kind::YesNo),
];
pub(super) const DESTINATION_VALUES: [Column; 5] = [
    optional("distance", Kind::Number(0, 8)),
    optional("food", CHANGE),
    optional("fuel", CHANGE),
    optional("morale", CHANGE),
    optional("population", CHANGE),
];

macro_rules! practice {
    ($name:literal) => {
        include_str!(concat!("../../../../content/cards/battlestar-galactica/", $name, ".csv"))
    };
}

pub(super) const FILES: &[Layout] = &[
    Layout {
        name: "characters",
        about: "One row for each character. Skills are written like politics:2;leadership/tactics:1. Rank 1 takes a \
                vacant title first.",
        columns: &[
            ID,
            NAME,
            required("type", Kind::Word(&["political", "military", "pilot", "support"])),
            required("skills", Kind::Text),
            required("start_location", Kind::Name),
            optional("president_rank", RANK),
            optional("admiral_rank", RANK),
            optional("extra_loyalty", Kind::Word(&["start", "sleeper"])),
            TEXT,
            ON_USE,
        ],
        is_optional: false,
        practice: practice!("characters"),
        check: check_characters,
    },
    Layout {
        name: "skills",
        about: "The five skill decks. Their values must be loaded before play.",
        columns: &[
            ID,
            NAME,
            required("skill", Kind::Word(SKILLS)),
            required("value", Kind::Number(0, 20)),
            COUNT,
            TEXT,
            ON_USE,
        ],
        is_optional: false,
        practice: practice!("skills"),
        check: check_skills,
    },
    Layout {
        name: "crises",
        about: "Crises and Super Crises. A row with only an id and a name has its values typed when it is drawn.",
        columns: &[
            ID,
            NAME,
            optional("super", Kind::YesNo),
            CRISIS_VALUES[0],
            CRISIS_VALUES[1],
            CRISIS_VALUES[2],
            CRISIS_VALUES[3],
            CRISIS_VALUES[4],
            CRISIS_VALUES[5],
            COUNT,
            TEXT,
            optional("on_pass", EFFECT),
            optional("on_partial", EFFECT),
            optional("on_fail", EFFECT),
            optional("on_first", EFFECT),
            optional("on_second", EFFECT),
            optional("on_draw", EFFECT),
        ],
        is_optional: false,
        practice: practice!("crises"),
        check: check_crises,
    },
    Layout {
        name: "destinations",
        about: "Resources are changes, such as -1. A row with no distance has its values typed when it is kept.",
        columns: &[
            ID,
            NAME,
            DESTINATION_VALUES[0],
            COUNT,
            DESTINATION_VALUES[1],
            DESTINATION_VALUES[2],
            DESTINATION_VALUES[3],
            DESTINATION_VALUES[4],
            TEXT,
            optional("on_arrival", EFFECT),
        ],
        is_optional: false,
        practice: practice!("destinations"),
        check: check_destinations,
    },
    Layout {
        name: "civilians",
        about: "What is lost with each civilian ship. It must be loaded before play.",
        columns: &[
            ID,
            NAME,
            COUNT,
            DESTINATION_VALUES[1],
            DESTINATION_VALUES[2],
            DESTINATION_VALUES[3],
            DESTINATION_VALUES[4],
            TEXT,
        ],
        is_optional: false,
        practice: practice!("civilians"),
        check: check_civilians,
    },
    Layout {
        name: "locations",
        about: "The rules know these by name: Brig, Sickbay, Resurrection Ship, Hangar Deck, FTL Control, Weapons \
                Control, Armory, Caprica and Cylon Fleet.",
        columns: &[
            ID,
            NAME,
            required("ship", Kind::Word(&["galactica", "colonial-one", "cylon"])),
            optional("damageable", Kind::YesNo),
            TEXT,
            ON_USE,
            optional("on_turn", EFFECT),
        ],
        is_optional: false,
        practice: practice!("locations"),
        check: check_locations,
    },
    Layout {
        name: "quorum",
        about: "The President’s cards.",
        columns: &[ID, NAME, COUNT, TEXT, ON_USE],
        is_optional: false,
        practice: practice!("quorum"),
        check: |_| Vec::new(),
    },
];

fn check_characters(sheet: &Sheet) -> Vec<Fault> {
    sheet.rows.iter().filter_map(|row| Some(row.fault("skills", skill_set(&row.text("skills")).err()?))).collect()
}

fn check_skills(sheet: &Sheet) -> Vec<Fault> {
    let missing = SKILLS.iter().filter(|skill| sheet.rows.iter().all(|row| row.text("skill") != **skill));
    missing.map(|skill| Fault::of_file(format!("There is no {skill} card."))).collect()
}

/// The column at fault, and why.
pub(super) fn check_fault(crisis: &Crisis) -> Option<(&'static str, &'static str)> {
    match (crisis.difficulty, crisis.colours.is_empty(), crisis.partial_at) {
        (Some(_), true, _) => Some(("colours", "A check with a difficulty needs its colours.")),
        (None, false, _) | (None, _, Some(_)) => Some(("difficulty", "A check needs its difficulty.")),
        (Some(difficulty), _, Some(partial)) if partial >= difficulty => {
            Some(("partial_at", "A partial pass must be below the difficulty."))
        }
        _ => None,
    }
}

fn check_crises(sheet: &Sheet) -> Vec<Fault> {
    let crises: Vec<Crisis> = sheet.cards().unwrap_or_default();
    let faults = sheet
        .rows
        .iter()
        .zip(&crises)
        .filter_map(|(row, crisis)| check_fault(crisis).map(|(column, why)| row.fault(column, why)));
    let unreachable = sheet.rows.iter().zip(&crises).filter_map(|(row, crisis)| {
        let (has_check, has_choice) = (crisis.difficulty.is_some(), crisis.chooser.is_some());
        let columns = [
            ("on_pass", has_check, "a check"),
            ("on_fail", has_check, "a check"),
            ("on_partial", crisis.partial_at.is_some(), "a partial pass"),
            ("on_first", has_choice && !has_check, "a choice of two options"),
            ("on_second", has_choice, "a choice"),
        ];
        let (column, _, needed) = columns.into_iter().find(|(column, is_met, _)| row.has(column) && !is_met)?;
        (!crisis.is_blank())
            .then(|| row.fault(column, format!("This would never happen: it is for a card with {needed}.")))
    });
    let only_super =
        crises.iter().all(|crisis| crisis.is_super).then(|| Fault::of_file("There is no ordinary Crisis."));
    faults.chain(unreachable).chain(only_super).collect()
}

/// Each is kept once at most. One with no distance could have any.
fn check_destinations(sheet: &Sheet) -> Vec<Fault> {
    let distance =
        |row: &Row| row.number("distance").unwrap_or(KOBOL_DISTANCE.into()) * row.number("count").unwrap_or(1);
    match sheet.rows.iter().map(distance).sum::<i64>() {
        total if total >= KOBOL_DISTANCE.into() => Vec::new(),
        total => vec![Fault::of_file(format!(
            "All these Destinations together go a distance of {total}, and Kobol is at {KOBOL_DISTANCE}. Add cards, or \
             raise a count."
        ))],
    }
}

fn check_civilians(sheet: &Sheet) -> Vec<Fault> {
    let has_losses = sheet.rows.iter().any(|row| DESTINATION_VALUES[1..].iter().any(|column| row.has(column.name)));
    (!has_losses)
        .then(|| Fault::of_file("No ship has a loss. They are face down, so their losses cannot be typed during play."))
        .into_iter()
        .collect()
}

fn check_locations(sheet: &Sheet) -> Vec<Fault> {
    let needed = [(BRIG, "galactica"), (SICKBAY, "galactica"), (RESURRECTION_SHIP, "cylon")];
    let missing = needed.iter().filter(|(name, ship)| {
        !sheet.rows.iter().any(|row| same_place(&row.text("name"), name) && row.text("ship") == *ship)
    });
    let missing = missing
        .map(|(name, ship)| Fault::of_file(format!("The rules need a location called {name}, with the ship {ship}.")));
    let elsewhere = sheet.rows.iter().filter(|row| row.text("damageable") == "yes" && row.text("ship") != "galactica");
    missing.chain(elsewhere.map(|row| row.fault("damageable", "Only Galactica’s locations can be damaged."))).collect()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cards {
    pub characters: Vec<Character>,
    pub skills: Vec<SkillCard>,
    pub crises: Vec<Crisis>,
    pub destinations: Vec<Destination>,
    pub civilians: Vec<Civilian>,
    pub locations: Vec<Location>,
    pub quorum: Vec<Quorum>,
}

impl Cards {
    pub(super) fn read(files: &Files) -> Result<Self, Refusal> {
        let cards = Self {
            characters: files.cards(&FILES[0])?,
            skills: files.cards(&FILES[1])?,
            crises: files.cards(&FILES[2])?,
            destinations: files.cards(&FILES[3])?,
            civilians: files.cards(&FILES[4])?,
            locations: files.cards(&FILES[5])?,
            quorum: files.cards(&FILES[6])?,
        };
        let is_homeless = |each: &&Character| {
            cards.location(each.start_location.as_str()).is_none_or(|place| place.ship == Ship::Cylon)
        };
        if let Some(lost) = cards.characters.iter().find(is_homeless) {
            let names: Vec<&str> = cards
                .locations
                .iter()
                .filter(|place| place.ship != Ship::Cylon)
                .map(|place| place.name.as_str())
                .collect();
            let (start, hint) = (&lost.start_location, hint(lost.start_location.as_str(), &names));
            return Err(Refusal::unknown(format!(
                "{} starts at “{start}”, which is no human location in locations.csv.{hint}",
                lost.name
            )));
        }
        cards.check_places_in_effects(files)?;
        Ok(cards)
    }

    /// A misspelt place would make a penalty cost nothing.
    fn check_places_in_effects(&self, files: &Files) -> Result<(), Refusal> {
        for layout in FILES.iter().filter(|layout| files.has(layout)) {
            let columns = || layout.columns.iter().filter(|column| matches!(column.kind, Kind::Effect(_)));
            for row in &files.rows(layout)?.rows {
                for order in columns().flat_map(|column| orders_in(&row.text(column.name))) {
                    let place = match order.to_lowercase().split_once(' ') {
                        Some(("send", _)) => order.split_once("] to ").map(|(_, place)| place),
                        Some(("repair", what)) if what != "viper" => order.split_once(' ').map(|(_, place)| place),
                        _ => None,
                    };
                    let place = place.map(|place| place.trim_matches('"')).filter(|place| !place.starts_with('['));
                    if let Some(place) = place.filter(|place| self.location(place).is_none()) {
                        let names: Vec<&str> = self.locations.iter().map(|place| place.name.as_str()).collect();
                        let (file, row, hint) = (layout.name, row.number, hint(place, &names));
                        let fault = format!("{file}.csv, row {row}: “{place}” is not in locations.csv.{hint}");
                        return Err(Refusal::unknown(fault));
                    }
                }
            }
        }
        Ok(())
    }

    /// By name or id.
    pub fn location(&self, name: &str) -> Option<&Location> {
        let exact = self.locations.iter().find(|place| place.name.as_str() == name || place.id.as_str() == name);
        exact.or_else(|| self.locations.iter().find(|place| place.is(name)))
    }
}
