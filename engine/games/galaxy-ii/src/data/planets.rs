use galaxy_engine::kit::prose::with_article;

use super::{Resource, word::listed};

listed!(#[derive(Default)] PlanetType, "a planet type" {
    #[default]
    Fertile = "fertile",
    Jungle = "jungle",
    Ash = "ash",
    Ice = "ice",
    Desert = "desert",
});

listed!(Improvement, "an improvement" {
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

    /// G2-3.5: the one that lets its planet yield this.
    pub fn allowing(resource: Resource) -> Option<Self> {
        match resource {
            Resource::Minerals => Some(Self::Factory),
            Resource::Energy => Some(Self::Reactor),
            Resource::Food => Some(Self::Biosphere),
            Resource::Science => None,
        }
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
