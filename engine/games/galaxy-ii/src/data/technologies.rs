//! The 32 technologies (G2-7.11, G2-7.12).

use std::fmt;

use galaxy_engine::kit::{
    lookup::{hint, stem},
    refusal::Refusal,
};
use serde::{Deserialize, Serialize};

use super::{ForceKind, Unique};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    A,
    B,
    C,
    D,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::A, Self::B, Self::C, Self::D];

    pub fn levels(self) -> u8 {
        if self.is_drive() { 5 } else { 11 }
    }

    /// Classes A and C give columns; B and D arm them.
    pub fn is_drive(self) -> bool {
        matches!(self, Self::A | Self::C)
    }

    pub fn fits(self) -> ForceKind {
        match self {
            Self::A | Self::B => ForceKind::Army,
            Self::C | Self::D => ForceKind::Fleet,
        }
    }

    pub fn first(self) -> Technology {
        Technology { class: self, level: 1 }
    }

    pub fn technologies(self) -> impl Iterator<Item = Technology> {
        (1..=self.levels()).map(move |level| Technology { class: self, level })
    }
}

/// A technology that exists. It is written as its code, such as `B4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Technology {
    class: Class,
    level: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    FewerCasualties(i64),
    MoreCasualties(i64),
    MoreCasualtiesInVictory(i64),
    /// The opposing column loses so many units before the fight.
    FirstStrike(u32),
    /// That opposing upgrade, or any, gives no bonus.
    VoidsBonus(Option<Technology>),
    /// That opposing upgrade's special, or any, is cancelled.
    Cancels(Option<Technology>),
    VoidsFlank,
    /// Strength for every column of its own force.
    Support(i64),
    /// Casualties for every enemy column that fights.
    Barrage(i64),
    /// The opposing upgrade is lost if this force wins the battle.
    Wrecks,
}

/// A B or D technology's figures.
#[derive(Clone, Copy, Debug)]
pub struct Upgrade {
    pub name: &'static str,
    pub attack: i64,
    pub defence: i64,
    pub special: Special,
}

const fn upgrade(name: &'static str, attack: i64, defence: i64, special: Special) -> Upgrade {
    Upgrade { name, attack, defence, special }
}

const fn b(level: u8) -> Option<Technology> {
    Some(Technology { class: Class::B, level })
}

const fn d(level: u8) -> Option<Technology> {
    Some(Technology { class: Class::D, level })
}

const ARMY_UPGRADES: [Upgrade; 11] = [
    upgrade("Medics", 0, 0, Special::FewerCasualties(3)),
    upgrade("Fighters", 2, 2, Special::VoidsBonus(b(3))),
    upgrade("Bombers", 4, 1, Special::Cancels(b(5))),
    upgrade("Tanks", 4, 4, Special::FirstStrike(3)),
    upgrade("Walkers", 5, 3, Special::MoreCasualties(6)),
    upgrade("Drones", 6, 6, Special::Cancels(b(9))),
    upgrade("Phoenix", 7, 8, Special::Cancels(b(11))),
    upgrade("Guardians", 2, 10, Special::VoidsFlank),
    upgrade("Artillery", 4, 3, Special::Support(2)),
    upgrade("Jotuns", 10, 10, Special::Cancels(None)),
    upgrade("Hellfire", 12, 5, Special::VoidsBonus(None)),
];

const FLEET_UPGRADES: [Upgrade; 11] = [
    upgrade("Frigate", 0, 0, Special::MoreCasualtiesInVictory(3)),
    upgrade("Assault Ship", 3, 1, Special::Cancels(d(5))),
    upgrade("Missile Frigate", 1, 4, Special::FirstStrike(3)),
    upgrade("Cruiser", 5, 3, Special::FewerCasualties(6)),
    upgrade("Cloak Ship", 1, 5, Special::VoidsFlank),
    upgrade("Destroyer", 7, 6, Special::Wrecks),
    upgrade("Command Ship", 2, 2, Special::Support(2)),
    upgrade("Carrier", 9, 9, Special::Barrage(3)),
    upgrade("Battlecruiser", 5, 12, Special::Cancels(d(7))),
    upgrade("Dreadnought", 12, 12, Special::Cancels(d(11))),
    upgrade("Mauler", 15, 0, Special::MoreCasualties(10)),
];

/// Energy to fit, unique resource needed and science to research, by level.
const UPGRADE_COSTS: [(u32, Option<Unique>, u32); 11] = [
    (0, None, 0),
    (1, Some(Unique::Titanium), 5),
    (2, Some(Unique::Gold), 6),
    (3, Some(Unique::Diamonds), 8),
    (4, Some(Unique::Plasma), 11),
    (5, Some(Unique::Crystals), 15),
    (6, Some(Unique::Uranium), 20),
    (7, Some(Unique::Mercury), 26),
    (8, Some(Unique::Plutonium), 33),
    (9, Some(Unique::AntiMatter), 41),
    (10, Some(Unique::Omega), 50),
];

const DRIVE_COSTS: [(u32, Option<Unique>, u32); 5] =
    [(0, None, 0), (5, None, 5), (8, None, 10), (11, None, 15), (15, None, 20)];
const ARMY_DRIVES: [&str; 5] = ["Transports", "Dropships", "Landing Craft", "Shuttles", "Teleporters"];
const FLEET_DRIVES: [&str; 5] = ["Hyper Drive", "Warp Drive", "Flash Drive", "Cyclone Drive", "Dimensional Drive"];

impl Technology {
    pub fn all() -> impl Iterator<Item = Self> {
        Class::ALL.into_iter().flat_map(Class::technologies)
    }

    pub fn class(self) -> Class {
        self.class
    }

    pub fn level(self) -> u8 {
        self.level
    }

    fn row(self) -> usize {
        usize::from(self.level) - 1
    }

    pub fn previous(self) -> Option<Self> {
        (self.level > 1).then(|| Self { level: self.level - 1, ..self })
    }

    pub fn next(self) -> Option<Self> {
        (self.level < self.class.levels()).then(|| Self { level: self.level + 1, ..self })
    }

    pub fn code(self) -> String {
        format!("{:?}{}", self.class, self.level)
    }

    pub fn name(self) -> &'static str {
        match self.class {
            Class::A => ARMY_DRIVES[self.row()],
            Class::B => ARMY_UPGRADES[self.row()].name,
            Class::C => FLEET_DRIVES[self.row()],
            Class::D => FLEET_UPGRADES[self.row()].name,
        }
    }

    pub fn upgrade(self) -> Option<Upgrade> {
        match self.class {
            Class::B => Some(ARMY_UPGRADES[self.row()]),
            Class::D => Some(FLEET_UPGRADES[self.row()]),
            Class::A | Class::C => None,
        }
    }

    /// What it does for a force under the standard numbers, in a line.
    pub fn effect(self) -> String {
        super::Numbers::default().effect(self)
    }

    fn costs(self) -> (u32, Option<Unique>, u32) {
        if self.class.is_drive() { DRIVE_COSTS[self.row()] } else { UPGRADE_COSTS[self.row()] }
    }

    pub fn energy(self) -> u32 {
        self.costs().0
    }

    pub fn needs(self) -> Option<Unique> {
        self.costs().1
    }

    pub fn science(self) -> u32 {
        self.costs().2
    }

    fn from_code(code: &str) -> Option<Self> {
        let (letter, digits) = code.split_at_checked(1)?;
        let class = *Class::ALL.get("ABCD".find(&letter.to_ascii_uppercase())?)?;
        let level = digits.parse().ok().filter(|level| (1..=class.levels()).contains(level))?;
        Some(Self { class, level })
    }

    /// By code or by name; a drive also by its first word.
    pub fn find(typed: &str) -> Option<Self> {
        Self::from_code(typed).or_else(|| {
            let wanted = stem(typed);
            Self::from_code(&wanted).or_else(|| {
                Self::all().find(|technology| {
                    let name = stem(technology.name());
                    name == wanted || name.strip_suffix("drive") == Some(&wanted)
                })
            })
        })
    }

    pub fn read(typed: &str) -> Result<Self, Refusal> {
        Self::find(typed).ok_or_else(|| {
            let names: Vec<&str> = Self::all().map(Self::name).collect();
            let hint = Some(hint(typed, &names)).filter(|hint| !hint.is_empty());
            let advice =
                hint.unwrap_or_else(|| " Give a name, or a code: A1 to A5, B1 to B11, C1 to C5, D1 to D11.".to_owned());
            Refusal::unreadable(format!("“{typed}” is not a technology.{advice}"))
        })
    }
}

impl fmt::Display for Technology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.code())
    }
}

impl From<Technology> for String {
    fn from(technology: Technology) -> Self {
        technology.code()
    }
}

impl TryFrom<String> for Technology {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        Self::read(&text)
    }
}

impl fmt::Display for Special {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FewerCasualties(n) => write!(f, "Its column takes {n} fewer casualties"),
            Self::MoreCasualties(n) => write!(f, "The opposing column takes {n} more casualties"),
            Self::MoreCasualtiesInVictory(n) => {
                write!(f, "If its column wins, the opposing one takes {n} more casualties")
            }
            Self::FirstStrike(n) => write!(f, "The opposing column loses {n} units before the fight"),
            Self::VoidsBonus(Some(other)) => write!(f, "Opposing {} give no bonus", other.name()),
            Self::VoidsBonus(None) => f.write_str("The opposing upgrade gives no bonus"),
            Self::Cancels(Some(other)) => write!(f, "Cancels the special of the opposing {}", other.name()),
            Self::Cancels(None) => f.write_str("Cancels the opposing special, whatever it is"),
            Self::VoidsFlank => f.write_str("The opposing column gets no flank bonus"),
            Self::Support(n) => write!(f, "+{n} strength in every column of its force; copies add up"),
            Self::Barrage(n) => write!(f, "Every enemy column that fights takes {n} more casualties"),
            Self::Wrecks => f.write_str("If its fleet wins the battle, the opposing upgrade is lost"),
        }
    }
}
