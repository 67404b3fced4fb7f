//! The 32 standard technologies (G2-7.11, G2-7.12).

use std::fmt;

use galaxy_engine::kit::{lookup::has_stem, refusal::Refusal};
use serde::{Deserialize, Serialize};

use super::{ForceKind, Listed, Rows, TechnologyRow, Unique, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    A,
    B,
    C,
    D,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::A, Self::B, Self::C, Self::D];

    fn levels(self) -> u8 {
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
        Technology::at(self, 1)
    }

    fn standard(self) -> impl Iterator<Item = Technology> {
        (1..=self.levels()).map(move |level| Technology::at(self, level))
    }
}

/// It is written as its code, such as `B4`. One that an edition adds is written with its name too: `B12 Titans`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Technology {
    class: Class,
    level: u8,
    added: Option<Word>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Special {
    #[default]
    None,
    FewerCasualties(i64),
    MoreCasualties(i64),
    MoreCasualtiesInVictory(i64),
    /// The opposing column loses so many units before the fight.
    FirstStrike(i64),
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

impl Special {
    pub(super) fn amount(self) -> i64 {
        match self {
            Self::FewerCasualties(amount)
            | Self::MoreCasualties(amount)
            | Self::MoreCasualtiesInVictory(amount)
            | Self::FirstStrike(amount)
            | Self::Support(amount)
            | Self::Barrage(amount) => amount,
            _ => 0,
        }
    }

    pub(super) fn target(self) -> Option<Technology> {
        if let Self::VoidsBonus(target) | Self::Cancels(target) = self { target } else { None }
    }
}

/// A standard B or D technology's figures.
struct Upgrade {
    name: &'static str,
    attack: i64,
    defence: i64,
    special: Special,
}

const fn upgrade(name: &'static str, attack: i64, defence: i64, special: Special) -> Upgrade {
    Upgrade { name, attack, defence, special }
}

const fn b(level: u8) -> Option<Technology> {
    Some(Technology::at(Class::B, level))
}

const fn d(level: u8) -> Option<Technology> {
    Some(Technology::at(Class::D, level))
}

static ARMY_UPGRADES: [Upgrade; 11] = [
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

static FLEET_UPGRADES: [Upgrade; 11] = [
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
    const fn at(class: Class, level: u8) -> Self {
        Self { class, level, added: None }
    }

    pub(super) fn new(class: Class, level: u8, name: Word) -> Self {
        Self { class, level, added: Some(name) }
    }

    pub fn class(self) -> Class {
        self.class
    }

    pub fn level(self) -> u8 {
        self.level
    }

    /// For a drive: the one that is fitted after it.
    pub fn next_drive(self) -> Option<Self> {
        (self.level < self.class.levels()).then(|| Self::at(self.class, self.level + 1))
    }

    pub fn code(self) -> String {
        format!("{:?}{}", self.class, self.level)
    }

    /// As a button writes it in an order. An added one's code may pass to another in a later edition.
    pub fn typed(self) -> String {
        self.added.map_or_else(|| self.code(), String::from)
    }

    fn upgrade(self) -> Option<&'static Upgrade> {
        match self.class {
            Class::B => ARMY_UPGRADES.get(usize::from(self.level) - 1),
            Class::D => FLEET_UPGRADES.get(usize::from(self.level) - 1),
            Class::A | Class::C => None,
        }
    }

    /// Only for a standard one.
    pub(super) fn standard_row(self) -> TechnologyRow {
        let costs = if self.class.is_drive() { &DRIVE_COSTS[..] } else { &UPGRADE_COSTS };
        let (energy, needs, science) = costs[usize::from(self.level) - 1];
        let (attack, defence, special) =
            self.upgrade().map(|it| (it.attack, it.defence, it.special)).unwrap_or_default();
        TechnologyRow { science, energy, needs, attack, defence, special }
    }

    fn read_code(code: &str) -> Option<(Class, u8)> {
        let (letter, digits) = code.split_at_checked(1)?;
        Some((*Class::ALL.get("ABCD".find(&letter.to_ascii_uppercase())?)?, digits.parse().ok()?))
    }

    pub(super) fn is_like_a_code(typed: &str) -> bool {
        Self::read_code(&galaxy_engine::kit::lookup::stem(typed)).is_some()
    }

    fn stored(text: &str) -> Option<Self> {
        let (code, name) = text.split_once(' ').unwrap_or((text, ""));
        match Self::read_code(code)? {
            (class, level) if name.is_empty() => (1..=class.levels()).contains(&level).then(|| Self::at(class, level)),
            (class, level) if class.is_drive() || level <= class.levels() => None,
            (class, level) => Some(Self::new(class, level, Word::new(name).ok()?)),
        }
    }
}

impl Listed for Technology {
    const WHAT: &'static str = "a technology";

    fn standard() -> impl Iterator<Item = Self> {
        Class::ALL.into_iter().flat_map(Class::standard)
    }

    fn place(self) -> Option<usize> {
        let before: u8 = Class::ALL[..self.class as usize].iter().map(|class| class.levels()).sum();
        self.added.is_none().then(|| usize::from(before + self.level - 1))
    }

    fn label(&self) -> &str {
        match (&self.added, self.class) {
            (Some(name), _) => name.as_str(),
            (_, Class::A) => ARMY_DRIVES[usize::from(self.level) - 1],
            (_, Class::C) => FLEET_DRIVES[usize::from(self.level) - 1],
            _ => self.upgrade().map_or("", |upgrade| upgrade.name),
        }
    }

    /// By code or by name; a drive also by its first word.
    fn answers_to(self, wanted: &str) -> bool {
        let short = self.label().strip_suffix(" Drive").filter(|_| self.class.is_drive());
        Self::read_code(wanted) == Some((self.class, self.level))
            || [self.label()].into_iter().chain(short).any(|name| has_stem(name, wanted))
    }
}

impl fmt::Display for Technology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.label(), self.code())
    }
}

impl From<Technology> for String {
    fn from(technology: Technology) -> Self {
        technology.added.map_or_else(|| technology.code(), |name| format!("{} {name}", technology.code()))
    }
}

impl TryFrom<String> for Technology {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        Self::stored(&text).map_or_else(|| Rows::default().read(&text), Ok)
    }
}

impl fmt::Display for Special {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::None => f.write_str("No special"),
            Self::FewerCasualties(n) => write!(f, "Its column takes {n} fewer casualties"),
            Self::MoreCasualties(n) => write!(f, "The opposing column takes {n} more casualties"),
            Self::MoreCasualtiesInVictory(n) => {
                write!(f, "If its column wins, the opposing one takes {n} more casualties")
            }
            Self::FirstStrike(n) => write!(f, "The opposing column loses {n} units before the fight"),
            Self::VoidsBonus(Some(other)) => write!(f, "Opposing {} give no bonus", other.label()),
            Self::VoidsBonus(None) => f.write_str("The opposing upgrade gives no bonus"),
            Self::Cancels(Some(other)) => write!(f, "Cancels the special of the opposing {}", other.label()),
            Self::Cancels(None) => f.write_str("Cancels the opposing special, whatever it is"),
            Self::VoidsFlank => f.write_str("The opposing column gets no flank bonus"),
            Self::Support(n) => write!(f, "+{n} strength in every column of its force; copies add up"),
            Self::Barrage(n) => write!(f, "Every enemy column that fights takes {n} more casualties"),
            Self::Wrecks => f.write_str("If its fleet wins the battle, the opposing upgrade is lost"),
        }
    }
}
