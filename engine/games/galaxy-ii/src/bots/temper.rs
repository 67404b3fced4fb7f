//! What sets one bot apart from another: its character, and its strength.

use galaxy_engine::kit::lookup::{Vocabulary, vocabulary};

use crate::data::{Government, Listed, Rows};

vocabulary!(Character, "a bot" {
    Expander = "expander",
    Warlord = "warlord",
    Trader = "trader",
    Random = "random",
});

vocabulary!(#[derive(Default)] Skill, "a strength" {
    Easy = "easy",
    #[default]
    Normal = "normal",
    Hard = "hard",
});

impl Skill {
    /// "hard warlord" or "hard-warlord": the strength if one is given, and the rest.
    pub fn opening(typed: &str) -> (Option<Self>, &str) {
        let split = typed.trim().split_once([' ', '-']).and_then(|(first, rest)| Some((Self::find(first)?, rest)));
        split.map_or((None, typed), |(skill, rest)| (Some(skill), rest))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// In a turn, while there are planets left to find.
    pub explorations: u32,
    pub laboratories: u32,
    /// The day of its first raid.
    pub war_from: u32,
    /// One fleet for so many planets.
    pub planets_per_raider: usize,
    /// More would slow the game down more than they would help.
    pub most_raiders: usize,
    /// Unless an army can board and land in one turn, a second one keeps its fleet busy.
    pub has_spare_armies: bool,
    pub weighs_formations: bool,
    pub gangs_up: bool,
}

impl Character {
    /// Those that play to win. `Random` is a yardstick.
    pub const PLAYING: [Self; 3] = [Self::Expander, Self::Warlord, Self::Trader];

    pub fn description(self) -> &'static str {
        match self {
            Self::Expander => "Settles all that it can, and goes to war late.",
            Self::Warlord => "Builds fleets early, and preys on the weak.",
            Self::Trader => "Researches, lends and bargains, and fights with the best arms.",
            Self::Random => "Gives legal orders at random.",
        }
    }

    /// Its own two, and any that the edition adds.
    pub fn governments(self, rows: &Rows) -> Vec<Government> {
        let own = match self {
            Self::Expander => [Government::Bureaucracy, Government::Utopia],
            Self::Warlord => [Government::WarriorState, Government::HiveMind],
            Self::Trader | Self::Random => [Government::Democracy, Government::PlanetaryCouncil],
        };
        let added = rows.all().filter(|each: &Government| each.place().is_none());
        own.into_iter().filter(|each| rows.offers(*each)).chain(added).collect()
    }

    pub(super) fn temper(self, skill: Skill) -> Temper {
        let (explorations, laboratories, war_from, planets_per_raider) = match self {
            Self::Expander => (5, 1, 14, 3),
            Self::Warlord => (3, 1, 8, 2),
            Self::Trader | Self::Random => (4, 2, 12, 3),
        };
        let normal = Temper {
            explorations,
            laboratories,
            war_from,
            planets_per_raider,
            most_raiders: 8,
            has_spare_armies: false,
            weighs_formations: true,
            gangs_up: true,
        };
        match skill {
            Skill::Easy => Temper {
                explorations: explorations - 2,
                war_from: war_from + 6,
                most_raiders: 2,
                weighs_formations: false,
                gangs_up: false,
                ..normal
            },
            Skill::Normal => normal,
            Skill::Hard => {
                Temper { explorations: explorations + 1, most_raiders: 16, has_spare_armies: true, ..normal }
            }
        }
    }
}
