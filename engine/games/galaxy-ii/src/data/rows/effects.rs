//! What each kind of row can do, and the standard rows.

use std::str::FromStr;

use galaxy_engine::kit::{
    fields::Form,
    lookup::{Vocabulary, vocabulary},
    rows::{ON, cells_of},
};

use super::{Entry, Tables, names};
use crate::data::{
    Class, DEMOCRACY_VETO, Government, Improvement, Listed, PlanetType, Resource, Special, Stock, Technology, Unique,
    Word,
};

pub type StandardCells = Vec<(&'static str, String)>;

/// One row's cells: the standard ones, under the edition's.
pub struct Cells(Form);

impl Cells {
    pub(super) fn new(standard: StandardCells, changes: &Form, kind: &str, name: &str) -> Self {
        let standard = standard.into_iter().map(|(key, value)| (key.to_owned(), value));
        Self(standard.chain(cells_of(changes, kind, name).map(|(key, value)| (key.into(), value.into()))).collect())
    }

    fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub(super) fn flag(&self, key: &str) -> bool {
        self.text(key) == ON
    }

    fn maybe<N: FromStr>(&self, key: &str) -> Option<N> {
        self.text(key).parse().ok()
    }

    fn number<N: FromStr + Default>(&self, key: &str) -> N {
        self.maybe(key).unwrap_or_default()
    }

    fn stock(&self, keys: [&str; 4]) -> Stock {
        Stock::from_fn(|resource| self.number(keys[resource as usize]))
    }

    fn named<T: Kind>(&self, key: &str, changes: &Form) -> Option<T> {
        let wanted = self.0.get(key)?;
        let is_wanted = |name: &T| name.label() == wanted;
        T::standard().find(is_wanted).or_else(|| names(changes).into_iter().find(is_wanted))
    }
}

fn flags(keys: impl IntoIterator<Item = &'static str>) -> StandardCells {
    keys.into_iter().map(|key| (key, ON.to_owned())).collect()
}

/// A kind of row, by the type of its names.
pub trait Kind: Listed + Ord {
    type Row: Copy + Default;
    /// How its settings' keys begin.
    const KEY: &'static str;
    /// For a name that is near none of them.
    const ADVICE: &'static str = "";

    fn table(tables: &Tables) -> &[Entry<Self>];

    fn added(word: Word, cells: &Cells) -> Self;

    /// Those that differ from a blank row's, and are not among the `Numbers`.
    fn standard_cells(self) -> StandardCells {
        Vec::new()
    }

    fn row(cells: &Cells, changes: &Form) -> Self::Row;
}

pub(super) const YIELDS: [&str; 4] = ["yields_food", "yields_energy", "yields_minerals", "yields_science"];
pub(super) const UPKEEP: [&str; 4] = ["upkeep_food", "upkeep_energy", "upkeep_minerals", "upkeep_science"];

/// What a thing brings in, and what it costs, as each day ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    pub yields: Stock,
    pub upkeep: Stock,
}

impl Flow {
    pub(super) fn read(cells: &Cells) -> Self {
        Self { yields: cells.stock(YIELDS), upkeep: cells.stock(UPKEEP) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { yields: self.yields.plus(other.yields), upkeep: self.upkeep.plus(other.upkeep) }
    }

    /// With every resource worth the same.
    pub fn gain(self) -> i128 {
        i128::from(self.yields.total()) - i128::from(self.upkeep.total())
    }
}

/// G2-5
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GovernmentRow {
    pub combat: i64,
    /// From each building in a turn.
    pub operations: usize,
    /// Energy for each of those.
    pub fee: u32,
    /// For an improvement that lets its planet yield something.
    pub building_minerals: u32,
    /// Each operation is rolled for, and lost on `veto` or more.
    pub votes: bool,
    pub veto: u8,
    pub needs_no_uniques: bool,
    /// A force may do one operation of every type, and none of them ends its blockade.
    pub every_operation: bool,
    pub trades_only_resources: bool,
    pub builds_and_collects: bool,
}

impl Default for GovernmentRow {
    fn default() -> Self {
        Government::row(&Cells(Form::new()), &Form::new())
    }
}

impl Kind for Government {
    type Row = GovernmentRow;
    const KEY: &'static str = "government";

    fn table(tables: &Tables) -> &[Entry<Self>] {
        &tables.governments
    }

    fn added(word: Word, _: &Cells) -> Self {
        Self::Added(word)
    }

    fn standard_cells(self) -> StandardCells {
        match self {
            Self::Democracy => flags(["votes", "needs_no_uniques"]),
            Self::HiveMind => flags(["every_operation", "trades_only_resources"]),
            Self::Utopia => flags(["builds_and_collects"]),
            _ => Vec::new(),
        }
    }

    fn row(cells: &Cells, _: &Form) -> GovernmentRow {
        GovernmentRow {
            combat: cells.number("combat"),
            operations: cells.maybe("operations").unwrap_or(1),
            fee: cells.number("fee"),
            building_minerals: cells.number("building_minerals"),
            votes: cells.flag("votes"),
            veto: cells.maybe("veto").unwrap_or(DEMOCRACY_VETO),
            needs_no_uniques: cells.flag("needs_no_uniques"),
            every_operation: cells.flag("every_operation"),
            trades_only_resources: cells.flag("trades_only_resources"),
            builds_and_collects: cells.flag("builds_and_collects"),
        }
    }
}

/// The work that any improvement can be given. Raising a force stays with the barracks and the starbase.
pub(super) const ROLES: [(Improvement, &str); 11] = [
    (Improvement::Factory, "as_factory"),
    (Improvement::Reactor, "as_reactor"),
    (Improvement::Biosphere, "as_biosphere"),
    (Improvement::Capital, "as_capital"),
    (Improvement::Observatory, "as_observatory"),
    (Improvement::ColonyCenter, "as_colony_center"),
    (Improvement::BlackOps, "as_black_ops"),
    (Improvement::Laboratory, "as_laboratory"),
    (Improvement::ShieldBattery, "as_shield_battery"),
    (Improvement::PlanetaryFortress, "as_fortress"),
    (Improvement::PlanetaryGuns, "as_guns"),
];

/// G2-3.5
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImprovementRow {
    /// A bit for each standard improvement whose work it does, by its place.
    roles: u16,
    /// G2-8.9
    pub falls_with_its_planet: bool,
    pub minerals: u32,
    /// On one planet.
    pub most: Option<u32>,
}

fn bit(role: Improvement) -> u16 {
    role.place().map_or(0, |place| 1 << place)
}

impl ImprovementRow {
    pub fn works_as(self, role: Improvement) -> bool {
        self.roles & bit(role) != 0
    }

    pub fn roles(self) -> impl Iterator<Item = Improvement> {
        Improvement::standard().filter(move |role| self.works_as(*role))
    }

    /// Whether it lets its planet yield this.
    pub fn allows(self, resource: Resource) -> bool {
        Improvement::allowing(resource).is_some_and(|role| self.works_as(role))
    }
}

impl Kind for Improvement {
    type Row = ImprovementRow;
    const KEY: &'static str = "improvement";

    fn table(tables: &Tables) -> &[Entry<Self>] {
        &tables.improvements
    }

    fn added(word: Word, _: &Cells) -> Self {
        Self::Added(word)
    }

    fn standard_cells(self) -> StandardCells {
        let role = match self {
            Self::Barracks => Some("raises_armies"),
            Self::Starbase => Some("raises_fleets"),
            _ => ROLES.into_iter().find(|(role, _)| *role == self).map(|(_, key)| key),
        };
        flags(
            role.into_iter().chain(matches!(self, Self::Barracks | Self::Starbase | Self::Capital).then_some("falls")),
        )
    }

    fn row(cells: &Cells, _: &Form) -> ImprovementRow {
        let roles = ROLES.into_iter().chain([(Self::Barracks, "raises_armies"), (Self::Starbase, "raises_fleets")]);
        ImprovementRow {
            roles: roles.filter(|(_, key)| cells.flag(key)).map(|(role, _)| bit(role)).sum(),
            falls_with_its_planet: cells.flag("falls"),
            minerals: cells.number("minerals"),
            most: cells.maybe("most").filter(|most| *most > 0),
        }
    }
}

/// G2-7.11, G2-7.12
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TechnologyRow {
    pub science: u32,
    pub energy: u32,
    pub needs: Option<Unique>,
    pub attack: i64,
    pub defence: i64,
    pub special: Special,
}

/// Each special's name in a cell, and what it is with this amount and target.
pub(super) fn specials(amount: i64, target: Option<Technology>) -> [(&'static str, Special); 11] {
    [
        ("none", Special::None),
        ("fewer casualties", Special::FewerCasualties(amount)),
        ("more casualties", Special::MoreCasualties(amount)),
        ("more casualties in victory", Special::MoreCasualtiesInVictory(amount)),
        ("first strike", Special::FirstStrike(amount)),
        ("support", Special::Support(amount)),
        ("barrage", Special::Barrage(amount)),
        ("voids the bonus", Special::VoidsBonus(target)),
        ("cancels the special", Special::Cancels(target)),
        ("voids the flank", Special::VoidsFlank),
        ("wrecks", Special::Wrecks),
    ]
}

pub(super) const FIRST_ADDED_LEVEL: u8 = 12;

impl Kind for Technology {
    type Row = TechnologyRow;
    const KEY: &'static str = "technology";
    const ADVICE: &'static str = " Give a name, or a code: A1 to A5, B1 to B11, C1 to C5, D1 to D11.";

    fn table(tables: &Tables) -> &[Entry<Self>] {
        &tables.technologies
    }

    fn added(word: Word, cells: &Cells) -> Self {
        let class = if cells.text("fits") == "fleets" { Class::D } else { Class::B };
        Self::new(class, cells.maybe("level").unwrap_or(FIRST_ADDED_LEVEL), word)
    }

    fn standard_cells(self) -> StandardCells {
        let Some(TechnologyRow { needs, special, .. }) = self.place().map(|_| self.standard_row()) else {
            return Vec::new();
        };
        let (amount, target) = (special.amount(), special.target());
        let name = specials(amount, target).into_iter().find(|(_, each)| *each == special).map(|(name, _)| name);
        let cells = [
            ("needs", needs.map(|unique| unique.to_string())),
            ("special", name.map(str::to_owned)),
            ("amount", Some(amount.to_string())),
            ("target", target.map(|target| target.label().to_owned())),
        ];
        cells.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }

    fn row(cells: &Cells, changes: &Form) -> TechnologyRow {
        let mut specials = specials(cells.number("amount"), cells.named("target", changes)).into_iter();
        TechnologyRow {
            science: cells.number("science"),
            energy: cells.number("energy"),
            needs: cells.named("needs", changes),
            attack: cells.number("attack"),
            defence: cells.number("defence"),
            special: specials.find(|(name, _)| *name == cells.text("special")).map_or(Special::None, |(_, it)| it),
        }
    }
}

pub(super) const ALLOWED: [&str; 3] = ["food", "energy", "minerals"];

/// G2-3.2
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlanetRow {
    allowed: [bool; 3],
    /// A roll that finds it, whatever the table of G2-4.1 says.
    pub roll: Option<u8>,
}

impl PlanetRow {
    pub fn allows(self, resource: Resource) -> bool {
        self.allowed.get(resource as usize) == Some(&true)
    }

    pub fn resources(self) -> impl Iterator<Item = Resource> {
        Resource::ALL.iter().copied().filter(move |resource| self.allows(*resource))
    }
}

impl Kind for PlanetType {
    type Row = PlanetRow;
    const KEY: &'static str = "planet_type";

    fn table(tables: &Tables) -> &[Entry<Self>] {
        &tables.planet_types
    }

    fn added(word: Word, _: &Cells) -> Self {
        Self::Added(word)
    }

    fn standard_cells(self) -> StandardCells {
        match self {
            Self::Fertile => flags(ALLOWED),
            Self::Jungle => flags(["food"]),
            Self::Ash => flags(["minerals"]),
            Self::Ice => flags(["energy"]),
            Self::Desert | Self::Added(_) => Vec::new(),
        }
    }

    fn row(cells: &Cells, _: &Form) -> PlanetRow {
        PlanetRow { allowed: ALLOWED.map(|key| cells.flag(key)), roll: cells.maybe("roll") }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UniqueRow {
    /// A second roll that finds it, whatever the table of G2-4.1 says.
    pub roll: Option<u8>,
}

impl Kind for Unique {
    type Row = UniqueRow;
    const KEY: &'static str = "unique";

    fn table(tables: &Tables) -> &[Entry<Self>] {
        &tables.uniques
    }

    fn added(word: Word, _: &Cells) -> Self {
        Self::Added(word)
    }

    fn row(cells: &Cells, _: &Form) -> UniqueRow {
        UniqueRow { roll: cells.maybe("roll") }
    }
}

vocabulary!(
    /// By colonized planets, which the week's report has just made public. Empires that tie are all struck.
    #[derive(Default)] Struck, "whom an event strikes" {
    #[default]
    Everyone = "every empire",
    Largest = "the largest empire",
    Smallest = "the smallest empire",
});

pub(super) const GAINS: [&str; 4] = ["gain_food", "gain_energy", "gain_minerals", "gain_science"];
pub(super) const LOSSES: [&str; 4] = ["lose_food", "lose_energy", "lose_minerals", "lose_science"];

/// A card of the deck from which one is drawn after each report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeeklyEvent {
    pub name: Word,
    pub story: String,
    pub copies: usize,
    pub strikes: Struck,
    pub gain: Stock,
    pub loss: Stock,
    /// On the empire's most populous planet.
    pub population: i64,
    /// From each planet, for `days`.
    pub yield_cut: u32,
    pub days: u32,
}

impl WeeklyEvent {
    pub const KEY: &'static str = "event";

    pub(super) fn read(name: Word, cells: &Cells) -> Self {
        Self {
            name,
            story: cells.text("story").to_owned(),
            copies: cells.maybe("copies").unwrap_or(1),
            strikes: Struck::find(cells.text("strikes")).unwrap_or_default(),
            gain: cells.stock(GAINS),
            loss: cells.stock(LOSSES),
            population: cells.number("population"),
            yield_cut: cells.number("yield_cut"),
            days: cells.maybe("days").unwrap_or(1),
        }
    }
}
