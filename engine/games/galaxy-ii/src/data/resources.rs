use std::fmt;

use galaxy_engine::kit::{
    lookup::{Vocabulary, vocabulary},
    prose::list,
};
use serde::{Deserialize, Serialize};

use super::{limits::MAX_STOCK, word::listed};

vocabulary!(Resource, "a resource" {
    Food = "food",
    Energy = "energy",
    Minerals = "minerals",
    Science = "science",
});

listed!(Unique, "a unique resource" {
    AntiMatter = "anti-matter",
    Plutonium = "plutonium",
    Crystals = "crystals",
    Plasma = "plasma",
    Gold = "gold",
    Titanium = "titanium",
    Diamonds = "diamonds",
    Uranium = "uranium",
    Mercury = "mercury",
    Omega = "omega",
});

impl Unique {
    /// G2-4.1: the unique resource of a new planet, by 2d6.
    pub fn rolled(total: u8) -> Option<Self> {
        match total {
            2 => Some(Self::AntiMatter),
            3 => Some(Self::Plutonium),
            4 => Some(Self::Crystals),
            5 => Some(Self::Plasma),
            6 => Some(Self::Gold),
            8 => Some(Self::Titanium),
            9 => Some(Self::Diamonds),
            10 => Some(Self::Uranium),
            11 => Some(Self::Mercury),
            12 => Some(Self::Omega),
            _ => None,
        }
    }
}

/// An amount of each resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stock {
    #[serde(deserialize_with = "galaxy_engine::kit::counts::whole")]
    pub food: u32,
    #[serde(deserialize_with = "galaxy_engine::kit::counts::whole")]
    pub energy: u32,
    #[serde(deserialize_with = "galaxy_engine::kit::counts::whole")]
    pub minerals: u32,
    #[serde(deserialize_with = "galaxy_engine::kit::counts::whole")]
    pub science: u32,
}

impl Stock {
    pub fn from_fn(amount: impl Fn(Resource) -> u32) -> Self {
        Self {
            food: amount(Resource::Food),
            energy: amount(Resource::Energy),
            minerals: amount(Resource::Minerals),
            science: amount(Resource::Science),
        }
    }

    pub fn only(resource: Resource, amount: u32) -> Self {
        Self::from_fn(|each| if each == resource { amount } else { 0 })
    }

    pub fn of(self, resource: Resource) -> u32 {
        match resource {
            Resource::Food => self.food,
            Resource::Energy => self.energy,
            Resource::Minerals => self.minerals,
            Resource::Science => self.science,
        }
    }

    /// The resources of which there is any.
    pub fn amounts(self) -> impl Iterator<Item = (Resource, u32)> {
        Resource::ALL.iter().map(move |&resource| (resource, self.of(resource))).filter(|&(_, amount)| amount > 0)
    }

    pub fn total(self) -> u64 {
        self.amounts().map(|(_, amount)| u64::from(amount)).sum()
    }

    pub fn plus(self, other: Self) -> Self {
        Self::from_fn(|resource| self.of(resource).saturating_add(other.of(resource)).min(MAX_STOCK))
    }

    /// Never below zero.
    pub fn minus(self, other: Self) -> Self {
        Self::from_fn(|resource| self.of(resource).saturating_sub(other.of(resource)))
    }

    /// "3 food", "1 mineral".
    pub fn phrases(self) -> impl Iterator<Item = String> {
        self.amounts().map(|(resource, amount)| match (resource, amount) {
            (Resource::Minerals, 1) => "1 mineral".to_owned(),
            _ => format!("{amount} {resource}"),
        })
    }
}

impl fmt::Display for Stock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&list(self.phrases(), "and"))
    }
}
