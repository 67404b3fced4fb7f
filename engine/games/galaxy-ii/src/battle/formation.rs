use std::fmt;

use galaxy_engine::kit::{
    prose::{count, list, with_article},
    refusal::{Refusal, refuse},
};
use serde::{Deserialize, Serialize};

use crate::{
    data::{ForceKind, Listed, Technology, limits::MAX_SIZE},
    model::Force,
};

pub const MAX_COLUMNS: usize = 5;
/// G2-8.2: the columns' numbers, from left to right.
pub const LINE_OF_BATTLE: [usize; MAX_COLUMNS] = [5, 3, 1, 2, 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    #[serde(deserialize_with = "galaxy_engine::kit::counts::whole")]
    pub units: u32,
    #[serde(default)]
    pub upgrade: Option<Technology>,
}

impl Column {
    /// "9 frigate / 6"
    pub fn typed(columns: &[Self]) -> String {
        let column = |column: &Self| match column.upgrade {
            Some(upgrade) => format!("{} {}", column.units, upgrade.label().to_lowercase()),
            None => column.units.to_string(),
        };
        columns.iter().map(column).collect::<Vec<_>>().join(" / ")
    }
}

/// One to five columns, column 1 first, each with a unit or more and at most one B or D upgrade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Formation(Vec<Column>);

impl Formation {
    /// G2-8.1
    pub fn new(kind: ForceKind, columns: Vec<Column>) -> Result<Self, Refusal> {
        if !(1..=MAX_COLUMNS).contains(&columns.len()) {
            refuse!("G2-R12", "A formation has 1 to {MAX_COLUMNS} columns; this one has {}.", columns.len());
        }
        for (column, number) in columns.iter().zip(1..) {
            if !(1..=MAX_SIZE).contains(&column.units) {
                refuse!(
                    "G2-8.1",
                    "Column {number} has {} units. Each column needs from 1 to {MAX_SIZE}.",
                    column.units
                );
            }
            if let Some(upgrade) = column.upgrade.filter(|upgrade| upgrade.class() != kind.upgrade_class()) {
                let (force, class) = (with_article(kind), kind.upgrade_class());
                refuse!(
                    "G2-8.1",
                    "Column {number} has {upgrade}, but the columns of {force} take class {class:?} upgrades."
                );
            }
        }
        Ok(Self(columns))
    }

    /// G2-R12: every unit is placed, in as many columns as the force has.
    pub fn of(force: &Force, columns: Vec<Column>) -> Result<Self, Refusal> {
        let formation = Self::new(force.kind, columns)?;
        if formation.0.len() != force.columns() || formation.units() != force.units {
            refuse!(
                "G2-R12",
                "{} must place its {} in {}, not {} in {}. For example: formation {}",
                force.name,
                count(force.units, "unit"),
                count(force.columns(), "column"),
                formation.units(),
                formation.0.len(),
                Self::even(force)
            );
        }
        formation.check_upgrades(force)?;
        Ok(formation)
    }

    /// G2-R11: a standing formation is read as proportions, so its total is free.
    pub fn standing(force: &Force, columns: Vec<Column>) -> Result<Self, Refusal> {
        let formation = Self::new(force.kind, columns)?;
        if !(force.columns()..=usize::from(force.class.level())).contains(&formation.0.len()) {
            let columns = count(force.columns(), "column");
            refuse!("G2-R12", "{} fights in {columns}. For example: formation {}", force.name, Self::even(force));
        }
        formation.check_upgrades(force)?;
        Ok(formation)
    }

    fn check_upgrades(&self, force: &Force) -> Result<(), Refusal> {
        for upgrade in self.0.iter().filter_map(|column| column.upgrade) {
            let held = force.upgrades.iter().filter(|&&each| each == upgrade).count();
            let placed = self.0.iter().filter(|column| column.upgrade == Some(upgrade)).count();
            if held == 0 {
                refuse!("G2-8.1", "{} has no {upgrade}. It carries {}.", force.name, list(&force.upgrades, "and"));
            }
            if placed > held {
                refuse!(
                    "G2-R12",
                    "{} has {} of {upgrade}, and each serves one column.",
                    force.name,
                    count(held, "copy")
                );
            }
        }
        Ok(())
    }

    /// G2-R11: an even split, with spare units and the highest upgrades in the lowest columns.
    pub fn even(force: &Force) -> Self {
        Self::shared_out(force.units, &vec![1; force.columns()], force.upgrades.clone())
    }

    pub(super) fn shared_out(units: u32, weights: &[u32], mut upgrades: Vec<Technology>) -> Self {
        upgrades.sort();
        Self(apportion(units, weights).into_iter().map(|units| Column { units, upgrade: upgrades.pop() }).collect())
    }

    /// For columns that are another formation's, rearranged.
    pub(super) fn unchecked(columns: Vec<Column>) -> Self {
        Self(columns)
    }

    /// G2-R11: these proportions for the force as it is now, less the upgrades that are gone.
    pub fn scaled_to(&self, force: &Force) -> Self {
        let planned = |at: usize| self.0.get(at);
        let weights: Vec<u32> = (0..force.columns()).map(|at| planned(at).map_or(0, |column| column.units)).collect();
        let mut held = force.upgrades.clone();
        let columns = apportion(force.units, &weights).into_iter().enumerate().map(|(at, units)| {
            let wanted = planned(at).and_then(|column| column.upgrade);
            let upgrade = held.iter().position(|&each| Some(each) == wanted).map(|found| held.remove(found));
            Column { units, upgrade }
        });
        Self(columns.collect())
    }

    pub fn columns(&self) -> &[Column] {
        &self.0
    }

    pub fn units(&self) -> u32 {
        self.0.iter().map(|column| column.units).sum()
    }
}

/// Shares out `units` by largest remainder, ties to the lowest column, leaving none empty.
fn apportion(units: u32, weights: &[u32]) -> Vec<u32> {
    let total = weights.iter().map(|&weight| u64::from(weight)).sum::<u64>().max(1);
    let exact = |at: usize| u64::from(units) * u64::from(weights[at]);
    let mut shares: Vec<u32> = (0..weights.len()).map(|at| u32::try_from(exact(at) / total).unwrap_or(units)).collect();
    let mut by_remainder: Vec<usize> = (0..weights.len()).collect();
    by_remainder.sort_by_key(|&at| std::cmp::Reverse(exact(at) % total));
    let spare = units - shares.iter().sum::<u32>();
    for (at, _) in by_remainder.into_iter().zip(0..spare) {
        shares[at] += 1;
    }
    for at in 0..shares.len() {
        if shares[at] == 0
            && let Some(largest) = shares.iter_mut().max().filter(|largest| **largest > 1)
        {
            *largest -= 1;
            shares[at] = 1;
        }
    }
    shares
}

/// As it is typed in an order.
impl fmt::Display for Formation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Column::typed(&self.0))
    }
}
