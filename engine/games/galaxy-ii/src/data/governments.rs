use super::word::listed;

listed!(#[derive(Default)] Government, "a government" {
    #[default]
    PlanetaryCouncil = "Planetary Council" | "council",
    Democracy = "Democracy",
    HiveMind = "Hive Mind" | "hive",
    Bureaucracy = "Bureaucracy",
    WarriorState = "Warrior State" | "warrior",
    Utopia = "Utopia",
});

/// G2-5.2: the roll on which an operation is voted down.
pub const DEMOCRACY_VETO: u8 = 6;
/// G2-5.4: expansion operations from each building.
pub const BUREAUCRACY_OPERATIONS: u32 = 2;
/// G2-5.4: energy for each expansion operation but growth.
pub const BUREAUCRACY_FEE: u32 = 1;
/// G2-5.5: minerals for a reactor, factory or biosphere.
pub const WARRIOR_BUILDING_COST: u32 = 3;

impl Government {
    pub fn rule(self) -> &'static str {
        match self {
            Self::PlanetaryCouncil => "G2-5.1",
            Self::Democracy => "G2-5.2",
            Self::HiveMind => "G2-5.3",
            Self::Bureaucracy => "G2-5.4",
            Self::WarriorState => "G2-5.5",
            Self::Utopia => "G2-5.6",
            Self::Added(_) => "G2-4.8",
        }
    }

    /// G2-5.5, G2-5.6
    pub(super) fn standard_combat_bonus(self) -> i64 {
        match self {
            Self::WarriorState => 3,
            Self::Utopia => -3,
            _ => 0,
        }
    }
}
