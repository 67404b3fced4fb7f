//! The game's numbers: those that its rules fix, and those that an owner checks against their copy.

use galaxy_engine::{
    game::Rows,
    kit::{fields::Field, lookup::Vocabulary},
    tabletop::Players,
};

use super::state::{Area, Resource};

pub const JUMP_END: &str = "jump_end";
pub const BOARDING_END: &str = "boarding_end";
pub const SLEEPER_DISTANCE: u32 = 4;
pub const KOBOL_DISTANCE: u32 = 8;

pub(super) const VIPERS: u32 = 8;
pub(super) const RAPTORS: u32 = 4;
pub(super) const RAIDERS: u32 = 16;
pub(super) const HEAVY_RAIDERS: u32 = 4;
pub(super) const BASESTARS: usize = 2;
pub(super) const CENTURIONS: usize = 4;
pub(super) const PILOTS: usize = 4;
pub(super) const NUKES: u32 = 2;
pub(super) const OPENING_HAND: usize = 3;
pub(super) const FATAL_DAMAGE: usize = 6;

/// Players, Cylon cards, Not a Cylon cards and Sympathizers (BSG-3.1).
pub(super) const LOYALTY: [[usize; 4]; 4] = [[3, 1, 5, 0], [4, 1, 6, 1], [5, 2, 8, 0], [6, 2, 9, 1]];

/// The least roll that hits (BSG-7.1 to 7.7).
pub(super) mod hits {
    pub const RAIDER: u8 = 3;
    pub const HEAVY_RAIDER: u8 = 7;
    pub const VIPER_DAMAGED: u8 = 5;
    pub const VIPER_DESTROYED: u8 = 8;
    pub const GALACTICA_BY_RAIDER: u8 = 8;
    pub const GALACTICA_BY_BASESTAR: u8 = 4;
    pub const BASESTAR_BY_VIPER: u8 = 8;
    pub const BASESTAR_BY_GALACTICA: u8 = 5;
    pub const NUKE_DESTROYS: u8 = 3;
    pub const NUKE_TAKES_RAIDERS: u8 = 7;
}

pub(super) fn fields() -> Vec<Field> {
    let number = |key, label, rule, range, default| Field::number(key, label, "", Some(rule), range, default);
    let pilots_return = Field {
        key: "pilots_return_to",
        label: "Where pilots land in a jump",
        hint: "A Galactica location. Left empty, it is the Hangar Deck.",
        rule: Some("BSG-R9"),
        kind: galaxy_engine::kit::fields::FieldKind::Name { required: false },
    };
    vec![
        number("food", "Food at the start", "BSG-2.1", 1..=30, 8),
        number("fuel", "Fuel at the start", "BSG-2.1", 1..=30, 8),
        number("morale", "Morale at the start", "BSG-2.1", 1..=30, 10),
        number("population", "Population at the start", "BSG-2.1", 1..=30, 12),
        number("dial_top", "Highest value of a dial", "BSG-R3", 1..=30, 15),
        number("launch_area_a", "First launch area", "BSG-R1", 1..=6, 5),
        number("launch_area_b", "Second launch area", "BSG-R1", 1..=6, 6),
        number(JUMP_END, "Space of Auto Jump", "BSG-R2", 3..=12, 5),
        number("ftl_early_loss", "Population at risk two spaces before it", "BSG-R2", 0..=15, 3),
        number("ftl_late_loss", "Population at risk one space before it", "BSG-R2", 0..=15, 1),
        number(BOARDING_END, "Space of Humans Lose", "BSG-R2", 1..=12, 4),
        number("token_loss", "Food or fuel lost to a damage token", "BSG-R4", 0..=5, 1),
        number("hand_limit", "Skill cards kept at a turn’s end", "BSG-R7", 1..=50, 10),
        pilots_return,
        Field::choice(
            "checks",
            "Adding to a skill check",
            "All at once is quicker, but nobody sees first what the others have added.",
            Some("BSG-R17"),
            &[("in_turn", "Each in turn"), ("at_once", "All at once")],
        ),
    ]
}

pub fn is_in_the_red(company: &Players, resource: Resource, value: u32) -> bool {
    value * 2 <= company.number(resource.label())
}

pub fn is_launch_area(company: &Players, area: Area) -> bool {
    ["launch_area_a", "launch_area_b"].iter().any(|key| company.number(key) == u32::from(area))
}

/// The population that FTL Control risks at a space of the track; none where it does not work.
pub fn ftl_loss(company: &Players, space: u32) -> Option<u32> {
    match company.number(JUMP_END).checked_sub(space)? {
        2 => Some(company.number("ftl_early_loss")),
        1 => Some(company.number("ftl_late_loss")),
        _ => None,
    }
}

pub(super) fn table(name: &str) -> Option<Rows> {
    let row = |cells: &[&str]| cells.iter().map(|cell| (*cell).to_owned()).collect::<Vec<_>>();
    let span = |from: u8, to: u8| if from == to { from.to_string() } else { format!("{from} to {to}") };
    let hit = |target, attacker, from, to, result| row(&[target, attacker, &span(from, to), result]);
    match name {
        "loyalty" => {
            let rows = LOYALTY.iter().map(|counts| counts.map(|count| count.to_string()).to_vec());
            Some([row(&["Players", "Cylon", "Not a Cylon", "Sympathizer"])].into_iter().chain(rows).collect())
        }
        "combat" => Some(vec![
            row(&["Target", "Attacker", "Roll", "Result"]),
            hit("Raider", "Any", hits::RAIDER, 8, "Destroyed"),
            hit("Heavy Raider or Centurion", "Any", hits::HEAVY_RAIDER, 8, "Destroyed"),
            hit("Viper", "Any", hits::VIPER_DAMAGED, hits::VIPER_DESTROYED - 1, "Damaged"),
            hit("Viper", "Any", hits::VIPER_DESTROYED, 8, "Destroyed"),
            hit("Galactica", "Raider", hits::GALACTICA_BY_RAIDER, 8, "Damaged"),
            hit("Galactica", "Basestar", hits::GALACTICA_BY_BASESTAR, 8, "Damaged"),
            hit("Basestar", "Viper", hits::BASESTAR_BY_VIPER, 8, "Damaged"),
            hit("Basestar", "Galactica", hits::BASESTAR_BY_GALACTICA, 8, "Damaged"),
            hit("Basestar", "Nuke", 1, hits::NUKE_DESTROYS - 1, "Damaged twice"),
            hit("Basestar", "Nuke", hits::NUKE_DESTROYS, hits::NUKE_TAKES_RAIDERS - 1, "Destroyed"),
            hit("Basestar", "Nuke", hits::NUKE_TAKES_RAIDERS, 8, "Destroyed, with 3 Raiders in its area"),
        ]),
        _ => None,
    }
}
