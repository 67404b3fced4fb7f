//! The numbers and rows in force in a game: the standard ones, or an edition's.

use std::sync::LazyLock;

use galaxy_engine::kit::{
    fields::{FieldError, Form},
    lookup::Vocabulary,
    numeric_settings::{NumericSetting, Range},
    prose::capitalized,
    rows,
};
use jiff::civil::Weekday;
use serde::{Deserialize, Serialize};

use super::*;

/// These three lists are stored by place: add to their ends only.
const FINDS: &[&str] =
    &["void", "black hole", "nebula", "asteroid", "gas giant", "star", "fertile", "jungle", "ash", "ice", "desert"];
const UNIQUES: &[&str] = &[
    "none",
    "anti-matter",
    "plutonium",
    "crystals",
    "plasma",
    "gold",
    "titanium",
    "diamonds",
    "uranium",
    "mercury",
    "omega",
];
const WEEKDAYS: &[&str] = &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Every value is within its dial's range. A game stores all of them, so later standards cannot change it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbers {
    starting_stock: [i32; 4],
    starting_population: i32,
    starting_units: i32,
    growth_food: i32,
    migration_energy: i32,
    revolution_energy: i32,
    unit_minerals: i32,
    flank_bonus: i32,
    defence_bonus: i32,
    experience: [i32; 4],
    combat: [i32; 6],
    democracy_veto: i32,
    bureaucracy_operations: i32,
    bureaucracy_fee: i32,
    warrior_building_minerals: i32,
    planets_per_player: i32,
    report_day: i32,
    offer_days: i32,
    /// For rolls of 2 to 12: the find, its science, and the unique resource.
    rolls: [[i32; 3]; 11],
    /// In the order of `Technology::standard`: science, energy, attack and defence.
    technologies: [[i32; 4]; 32],
    #[serde(default, skip_serializing_if = "Rows::is_standard")]
    pub rows: Rows,
}

fn signed(number: impl TryInto<i32>) -> i32 {
    number.try_into().unwrap_or_default()
}

fn place_of(word: &str, words: &[&str]) -> i32 {
    signed(words.iter().position(|each| *each == word).unwrap_or_default())
}

fn word_at(place: i32, words: &'static [&'static str]) -> &'static str {
    words.get(place.unsigned_abs() as usize).copied().unwrap_or_default()
}

static STANDARD: LazyLock<Numbers> = LazyLock::new(|| {
    let roll = |at: usize| {
        let total = u8::try_from(at + 2).unwrap_or_default();
        let (find, unique) = (Find::rolled(total), Unique::rolled(total));
        let (find, science) = match &find {
            Find::Phenomenon { name, science } => (*name, *science),
            Find::Void => ("void", 0),
            Find::Planet(kind) => (kind.label(), 0),
        };
        [place_of(find, FINDS), signed(science), place_of(unique.as_ref().map_or("none", Listed::label), UNIQUES)]
    };
    let mut technologies = [[0; 4]; 32];
    for (figures, row) in technologies.iter_mut().zip(Technology::standard().map(Technology::standard_row)) {
        *figures = [signed(row.science), signed(row.energy), signed(row.attack), signed(row.defence)];
    }
    let mut combat = Government::standard().map(|each| signed(each.standard_combat_bonus()));
    Numbers {
        starting_stock: [signed(STARTING_STOCK); 4],
        starting_population: signed(STARTING_POPULATION),
        starting_units: signed(STARTING_UNITS),
        growth_food: signed(GROWTH_FOOD),
        migration_energy: signed(MIGRATION_ENERGY),
        revolution_energy: signed(REVOLUTION_ENERGY),
        unit_minerals: signed(UNIT_MINERALS),
        flank_bonus: signed(FLANK_BONUS),
        defence_bonus: signed(DEFENCE_BONUS),
        experience: std::array::from_fn(|at| signed(Experience::ALL[at].bonus())),
        combat: std::array::from_fn(|_| combat.next().unwrap_or_default()),
        democracy_veto: signed(DEMOCRACY_VETO),
        bureaucracy_operations: signed(BUREAUCRACY_OPERATIONS),
        bureaucracy_fee: signed(BUREAUCRACY_FEE),
        warrior_building_minerals: signed(WARRIOR_BUILDING_COST),
        planets_per_player: signed(PLANETS_PER_PLAYER),
        report_day: REPORT_DAY.to_monday_zero_offset().into(),
        offer_days: signed(OFFER_DAYS),
        rolls: std::array::from_fn(roll),
        technologies,
        rows: Rows::default(),
    }
});

impl Default for Numbers {
    fn default() -> Self {
        STANDARD.clone()
    }
}

macro_rules! counts {
    ($($name:ident),+) => {$(
        pub fn $name(&self) -> u32 {
            self.$name.unsigned_abs()
        }
    )+};
}

impl Numbers {
    counts!(
        starting_population,
        starting_units,
        growth_food,
        migration_energy,
        revolution_energy,
        unit_minerals,
        planets_per_player,
        offer_days
    );

    pub fn is_standard(&self) -> bool {
        *self == *STANDARD
    }

    pub fn starting_stock(&self) -> Stock {
        Stock::from_fn(|resource| self.starting_stock[resource as usize].unsigned_abs())
    }

    pub fn flank_bonus(&self) -> i64 {
        self.flank_bonus.into()
    }

    pub fn defence_bonus(&self) -> i64 {
        self.defence_bonus.into()
    }

    pub fn experience_bonus(&self, level: Experience) -> i64 {
        self.experience[level as usize].into()
    }

    pub fn government(&self, government: Government) -> GovernmentRow {
        let mut row = self.rows.row(government);
        row.combat = government.place().map_or(row.combat, |place| self.combat[place].into());
        match government {
            Government::Democracy => row.veto = u8::try_from(self.democracy_veto).unwrap_or(DEMOCRACY_VETO),
            Government::Bureaucracy => {
                row.operations = self.bureaucracy_operations.unsigned_abs() as usize;
                row.fee = self.bureaucracy_fee.unsigned_abs();
            }
            Government::WarriorState => row.building_minerals = self.warrior_building_minerals.unsigned_abs(),
            _ => {}
        }
        row
    }

    pub fn report_day(&self) -> Weekday {
        Weekday::Monday.wrapping_add(self.report_day)
    }

    fn roll(&self, total: u8) -> [i32; 3] {
        self.rolls.get(usize::from(total).wrapping_sub(2)).copied().unwrap_or_default()
    }

    /// G2-4.1
    pub fn find(&self, total: u8) -> Find {
        if let Some(kind) = self.rows.all().find(|kind| self.rows.planet_type(*kind).roll == Some(total)) {
            return Find::Planet(kind);
        }
        match self.find_in_table(total) {
            Find::Planet(kind) if !self.rows.offers(kind) => Find::Void,
            find => find,
        }
    }

    fn find_in_table(&self, total: u8) -> Find {
        let [find, science, _] = self.roll(total);
        match (word_at(find, FINDS), PlanetType::standard().find(|kind| kind.label() == word_at(find, FINDS))) {
            (_, Some(kind)) => Find::Planet(kind),
            ("void", _) => Find::Void,
            (name, None) => Find::Phenomenon { name, science: science.unsigned_abs() },
        }
    }

    pub fn unique(&self, total: u8) -> Option<Unique> {
        let (all, listed) = (|| self.rows.all::<Unique>(), word_at(self.roll(total)[2], UNIQUES));
        all().find(|it| self.rows.row(*it).roll == Some(total)).or_else(|| all().find(|it| it.label() == listed))
    }

    pub fn technology(&self, technology: Technology) -> TechnologyRow {
        let row = self.rows.row(technology);
        let Some([science, energy, attack, defence]) = technology.place().map(|place| self.technologies[place]) else {
            return row;
        };
        let (science, energy) = (science.unsigned_abs(), energy.unsigned_abs());
        TechnologyRow { science, energy, attack: attack.into(), defence: defence.into(), ..row }
    }

    /// What a technology does, in a line.
    pub fn effect(&self, technology: Technology) -> String {
        let TechnologyRow { attack, defence, special, .. } = self.technology(technology);
        let effect = match technology.class().is_drive() {
            true => format!("Fights in {}", galaxy_engine::kit::prose::count(technology.level(), "column")),
            false => format!("+{attack} in attack, +{defence} in defence. {special}"),
        };
        self.rows.flow(technology).phrases().fold(effect, |all, phrase| format!("{all}. Knowing it {phrase}"))
    }

    /// Each number that can change, with its dial; the dial's standard is the number as it is here.
    fn settings(&mut self) -> Vec<(NumericSetting, &mut i32)> {
        let mut all = Vec::new();
        let mut add =
            |group, key: &str, [row, column]: [&'static str; 2], label: Option<String>, rule, range, value| {
                let mut setting = NumericSetting {
                    key: key.replace([' ', '-'], "_").to_lowercase(),
                    group,
                    row: label.unwrap_or_else(|| row.to_owned()),
                    column,
                    rule,
                    range,
                    standard: String::new(),
                };
                let value: &mut i32 = value;
                setting.standard = setting.write(*value);
                all.push((setting, value));
            };
        let number = Range::Number;
        for (resource, value) in Resource::ALL.iter().zip(&mut self.starting_stock) {
            add(
                "Starting position",
                &format!("starting_{resource}"),
                ["", ""],
                Some(format!("Starting {resource}")),
                "G2-1.1",
                number(0..=10_000),
                value,
            );
        }
        let plain = [
            (
                "Starting position",
                "starting_population",
                "Homeworld population",
                "G2-1.2",
                signed(Improvement::ON_A_HOMEWORLD.len() + 1)..=1000,
                &mut self.starting_population,
            ),
            (
                "Starting position",
                "starting_units",
                "Units in each first force",
                "G2-1.3",
                1..=1000,
                &mut self.starting_units,
            ),
            ("Costs", "growth_food", "Food to grow a planet", "G2-4.5", 1..=1000, &mut self.growth_food),
            (
                "Costs",
                "migration_energy",
                "Energy to move one population",
                "G2-4.4",
                1..=1000,
                &mut self.migration_energy,
            ),
            (
                "Costs",
                "revolution_energy",
                "Energy per planet to change government",
                "G2-4.8",
                1..=1000,
                &mut self.revolution_energy,
            ),
            ("Costs", "unit_minerals", "Minerals for a unit", "G2-7.5", 1..=1000, &mut self.unit_minerals),
            ("Battle bonuses", "flank_bonus", "Flank bonus", "G2-8.4", 0..=100, &mut self.flank_bonus),
            (
                "Battle bonuses",
                "defence_bonus",
                "Each fortress or set of guns",
                "G2-3.5",
                0..=100,
                &mut self.defence_bonus,
            ),
            (
                "Governments",
                "democracy_veto",
                "Lowest roll that loses a Democracy’s vote",
                "G2-5.2",
                2..=6,
                &mut self.democracy_veto,
            ),
            (
                "Governments",
                "bureaucracy_operations",
                "A Bureaucracy’s operations per building",
                "G2-5.4",
                1..=5,
                &mut self.bureaucracy_operations,
            ),
            (
                "Governments",
                "bureaucracy_fee",
                "A Bureaucracy’s fee in energy",
                "G2-5.4",
                0..=100,
                &mut self.bureaucracy_fee,
            ),
            (
                "Governments",
                "warrior_building_minerals",
                "A Warrior State’s building cost in minerals",
                "G2-5.5",
                0..=100,
                &mut self.warrior_building_minerals,
            ),
            (
                "The cap and the week",
                "planets_per_player",
                "Planets allowed per player",
                "G2-4.2",
                1..=200,
                &mut self.planets_per_player,
            ),
            ("The cap and the week", "offer_days", "Days until an offer lapses", "G2-R7", 1..=30, &mut self.offer_days),
        ];
        for (group, key, label, rule, range, value) in plain {
            add(group, key, [label, ""], None, rule, number(range), value);
        }
        add(
            "The cap and the week",
            "report_day",
            ["Report day", ""],
            None,
            "G2-10.1",
            Range::Words(WEEKDAYS),
            &mut self.report_day,
        );
        for (level, value) in Experience::ALL.iter().zip(&mut self.experience).skip(1) {
            add(
                "Battle bonuses",
                &format!("{level}_bonus"),
                ["", ""],
                Some(format!("{} bonus", capitalized(level))),
                "G2-7.10",
                number(0..=100),
                value,
            );
        }
        for (government, value) in Government::standard().zip(&mut self.combat) {
            add(
                "Governments",
                &format!("{government}_combat"),
                ["", ""],
                Some(format!("{government} in combat")),
                government.rule(),
                number(-100..=100),
                value,
            );
        }
        for (total, [find, science, unique]) in (2..).zip(&mut self.rolls) {
            let columns = [
                ("find", "Find", Range::Words(FINDS), find),
                ("science", "Science", number(0..=1000), science),
                ("unique", "Unique resource", Range::Words(UNIQUES), unique),
            ];
            for (key, column, range, value) in columns {
                add(
                    "Exploration",
                    &format!("{key}_{total}"),
                    ["", column],
                    Some(format!("Roll of {total}")),
                    "G2-4.1",
                    range,
                    value,
                );
            }
        }
        for (each, figures) in Technology::standard().zip(&mut self.technologies) {
            let (group, rule) = match each.class() {
                Class::A | Class::C => ("Drives", "G2-7.11"),
                Class::B => ("Army upgrades", "G2-7.12"),
                Class::D => ("Fleet upgrades", "G2-7.12"),
            };
            let is_used = [each.level() > 1, true, !each.class().is_drive(), !each.class().is_drive()];
            for ((column, value), _) in ["Science", "Energy", "Attack", "Defence"]
                .into_iter()
                .zip(figures)
                .zip(is_used)
                .filter(|(_, is_used)| *is_used)
            {
                add(
                    group,
                    &format!("{}_{column}", each.code()),
                    ["", column],
                    Some(each.to_string()),
                    rule,
                    number(0..=1000),
                    value,
                );
            }
        }
        all
    }

    pub fn numeric_settings() -> &'static [NumericSetting] {
        static DIALS: LazyLock<Vec<NumericSetting>> =
            LazyLock::new(|| Numbers::default().settings().into_iter().map(|(setting, _)| setting).collect());
        &DIALS
    }

    pub(super) fn standard_of(key: &str) -> Option<&'static str> {
        Self::numeric_settings().iter().find(|setting| setting.key == key).map(|setting| setting.standard.as_str())
    }

    /// Whether a battle, fought again from its report, could need this setting.
    pub fn bears_on_battles(key: &str) -> bool {
        match rows::parts(key) {
            Some([kind, ..]) => ![Improvement::KEY, WeeklyEvent::KEY].contains(&kind),
            None => Self::standard_of(key).is_some(),
        }
    }

    /// Those that differ from the standard ones.
    pub fn changes(&self) -> Form {
        let mut copy = self.clone();
        let settings = copy
            .settings()
            .into_iter()
            .zip(Self::numeric_settings())
            .filter(|((now, _), standard)| now.standard != standard.standard);
        settings.map(|((now, _), _)| (now.key, now.standard)).chain(self.rows.changes().clone()).collect()
    }

    /// A number that the form leaves out is the standard one.
    pub fn from_form(form: &Form) -> Result<Self, Vec<FieldError>> {
        let (rows, in_rows) = super::rows::clean(form)?;
        let form: &Form = &form.clone().into_iter().chain(in_rows).collect();
        let mut numbers = Self { rows, ..Self::default() };
        if numbers.is_standard() && !Self::numeric_settings().iter().any(|setting| form.contains_key(&setting.key)) {
            return Ok(numbers);
        }
        let mut errors = Vec::new();
        for (setting, (_, value)) in Self::numeric_settings().iter().zip(numbers.settings()) {
            match setting.read(form.get(&setting.key).map_or("", String::as_str)) {
                Ok(read) => *value = read,
                Err(message) => errors.push(FieldError { key: &setting.key, message }),
            }
        }
        let unread: Vec<&str> = errors.iter().map(|error| error.key).collect();
        errors.extend(numbers.contradictions(form).into_iter().filter(|error| !unread.contains(&error.key)));
        if errors.is_empty() { Ok(numbers) } else { Err(errors) }
    }

    /// Values that are each in range, and together make no game.
    fn contradictions(&mut self, form: &Form) -> Vec<FieldError> {
        let fault = |key: String, message: String| {
            Self::numeric_settings()
                .iter()
                .find(|setting| setting.key == key)
                .map(|setting| FieldError { key: &setting.key, message })
        };
        let mut faults = self.clashing_rows();
        for pair in
            Experience::ALL.windows(2).filter(|pair| self.experience_bonus(pair[1]) < self.experience_bonus(pair[0]))
        {
            let message = format!(
                "A win cannot make a force weaker: give at least the {} bonus, {}.",
                pair[0],
                self.experience_bonus(pair[0])
            );
            faults.extend(fault(format!("{}_bonus", pair[1]), message));
        }
        for total in 2..=12_u8 {
            let key = format!("science_{total}");
            match (self.find_in_table(total), self.roll(total)[1]) {
                (Find::Phenomenon { .. }, _) | (_, 0) => {}
                (_, _) if form.get(&key).is_none_or(|typed| typed.trim().is_empty()) => {
                    self.rolls[usize::from(total) - 2][1] = 0
                }
                _ => faults.extend(fault(key, "A planet or void gives no science. Make this 0.".to_owned())),
            }
        }
        if !(2..=12).any(|total| matches!(self.find(total), Find::Planet(_))) {
            faults.extend(fault("find_12".to_owned(), "At least one roll must find a planet.".to_owned()));
        }
        faults
    }
}
