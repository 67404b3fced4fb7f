use galaxy_engine::kit::{lookup::vocabulary, prose::with_article};

use super::Resource;

vocabulary!(#[derive(Default)] PlanetType, "a planet type" {
    #[default]
    Fertile = "fertile",
    Jungle = "jungle",
    Ash = "ash",
    Ice = "ice",
    Desert = "desert",
});

impl PlanetType {
    /// G2-3.2
    pub fn allows(self) -> &'static [Resource] {
        match self {
            Self::Fertile => &[Resource::Food, Resource::Energy, Resource::Minerals],
            Self::Jungle => &[Resource::Food],
            Self::Ash => &[Resource::Minerals],
            Self::Ice => &[Resource::Energy],
            Self::Desert => &[],
        }
    }
}

vocabulary!(Improvement, "an improvement" {
    Barracks = "barracks",
    Starbase = "starbase",
    Factory = "factory",
    Reactor = "reactor",
    Biosphere = "biosphere",
    Capital = "capital",
    Observatory = "observatory",
    ColonyCenter = "colony center",
    BlackOps = "black ops",
    Laboratory = "laboratory" | "lab",
    ShieldBattery = "shield battery" | "shield",
    PlanetaryFortress = "planetary fortress" | "fortress",
    PlanetaryGuns = "planetary guns" | "guns",
});

impl Improvement {
    /// G2-1.2
    pub const ON_A_HOMEWORLD: [Self; 5] =
        [Self::Barracks, Self::Starbase, Self::Capital, Self::Observatory, Self::ColonyCenter];

    /// G2-3.5: the resource that it lets its planet yield.
    pub fn allows(self) -> Option<Resource> {
        match self {
            Self::Factory => Some(Resource::Minerals),
            Self::Reactor => Some(Resource::Energy),
            Self::Biosphere => Some(Resource::Food),
            _ => None,
        }
    }

    /// G2-8.9
    pub fn falls_with_its_planet(self) -> bool {
        matches!(self, Self::Barracks | Self::Starbase | Self::Capital)
    }

    /// "an observatory", "planetary guns".
    pub fn one(self) -> String {
        match self {
            Self::PlanetaryGuns | Self::BlackOps => self.to_string(),
            _ => with_article(self),
        }
    }
}

/// What an observatory finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Find {
    Phenomenon { name: &'static str, science: u32 },
    Void,
    Planet(PlanetType),
}

impl Find {
    /// G2-4.1, by 2d6.
    pub fn rolled(total: u8) -> Self {
        let phenomenon = |name, science| Self::Phenomenon { name, science };
        match total {
            2 => phenomenon("black hole", 15),
            3 => phenomenon("nebula", 11),
            4 => phenomenon("asteroid", 8),
            5 => phenomenon("gas giant", 6),
            6 => phenomenon("star", 5),
            8 => Self::Planet(PlanetType::Desert),
            9 => Self::Planet(PlanetType::Ice),
            10 => Self::Planet(PlanetType::Ash),
            11 => Self::Planet(PlanetType::Jungle),
            12 => Self::Planet(PlanetType::Fertile),
            _ => Self::Void,
        }
    }
}
