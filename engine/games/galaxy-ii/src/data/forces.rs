use galaxy_engine::kit::lookup::vocabulary;

use super::{Class, Improvement};

vocabulary!(ForceKind, "a kind of force" {
    Army = "army",
    Fleet = "fleet",
});

impl ForceKind {
    /// The improvement that raises and supports one (G2-3.5).
    pub fn building(self) -> Improvement {
        match self {
            Self::Army => Improvement::Barracks,
            Self::Fleet => Improvement::Starbase,
        }
    }

    pub fn raised_by(improvement: Improvement) -> Option<Self> {
        [Self::Army, Self::Fleet].into_iter().find(|kind| kind.building() == improvement)
    }

    /// The improvement that helps one in battle (G2-3.5).
    pub fn defence(self) -> Improvement {
        match self {
            Self::Army => Improvement::PlanetaryFortress,
            Self::Fleet => Improvement::PlanetaryGuns,
        }
    }

    /// The class that gives it columns (G2-7.11).
    pub fn drive_class(self) -> Class {
        match self {
            Self::Army => Class::A,
            Self::Fleet => Class::C,
        }
    }

    /// The class that arms its columns (G2-7.12).
    pub fn upgrade_class(self) -> Class {
        match self {
            Self::Army => Class::B,
            Self::Fleet => Class::D,
        }
    }
}

vocabulary!(#[derive(Default)] Experience, "a level of experience" {
    #[default]
    Green = "green",
    Veteran = "veteran",
    Elite = "elite",
    Legendary = "legendary",
});

impl Experience {
    /// G2-7.10
    pub fn bonus(self) -> i64 {
        match self {
            Self::Green => 0,
            Self::Veteran => 2,
            Self::Elite => 4,
            Self::Legendary => 6,
        }
    }

    pub fn after_a_win(self) -> Self {
        match self {
            Self::Green => Self::Veteran,
            Self::Veteran => Self::Elite,
            Self::Elite | Self::Legendary => Self::Legendary,
        }
    }
}
