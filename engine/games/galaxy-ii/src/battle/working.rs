//! A battle's sums as lines of a table, for the terminal and the page.

use galaxy_engine::kit::prose::{count, list};

use super::{ColumnOutcome, ColumnSide, Fight, Pair, Side, Survivors};
use crate::data::Listed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkingLine {
    pub label: &'static str,
    pub rule: &'static str,
    pub values: Pair<String>,
}

type Term = (&'static str, &'static str, fn(&Fight) -> i64);

const STRENGTH_TERMS: [Term; 7] = [
    ("Upgrade bonus", "G2-7.12", |fight| fight.upgrade),
    ("Flank", "G2-8.4", |fight| fight.flank),
    ("Experience", "G2-7.10", |fight| fight.experience),
    ("Government", "G2-8.3", |fight| fight.government),
    ("Fortresses or guns", "G2-3.5", |fight| fight.defences),
    ("Population", "G2-8.3", |fight| fight.population),
    ("Whole-force specials", "G2-R13", |fight| fight.support),
];

impl ColumnOutcome {
    /// The lines in which either side has something to show.
    pub fn working(&self) -> Vec<WorkingLine> {
        let mut lines = Vec::new();
        let mut line = |label, rule, value: &dyn Fn(&ColumnSide) -> Option<String>| {
            let values = self.sides.each_ref().map(|side| side.as_ref().and_then(value));
            if values.iter().any(Option::is_some) {
                lines.push(WorkingLine {
                    label,
                    rule,
                    values: values.map(|value| value.unwrap_or_else(|| "–".to_owned())),
                });
            }
        };
        let signed = |amount: i64| (amount != 0).then(|| format!("{amount:+}"));
        line("Units", "G2-8.1", &|side| Some(side.units.to_string()));
        line("Upgrade", "G2-7.12", &|side| {
            let note = if side.special_cancelled { ", special cancelled" } else { "" };
            side.upgrade.map(|upgrade| format!("{}{note}", upgrade.label()))
        });
        line("Lost before the fight", "G2-R15", &|side| signed(-i64::from(side.lost_before_the_fight)));
        for (label, rule, term) in STRENGTH_TERMS {
            line(label, rule, &|side| signed(term(&side.fight?)));
        }
        line("Strength", "G2-8.3", &|side| Some(side.fight?.strength.to_string()));
        line("Half the units, with the difference", "G2-8.5", &|side| Some(side.fight?.base_casualties.to_string()));
        line("Specials on casualties", "G2-R16", &|side| signed(side.fight?.special_casualties));
        line("Casualties", "G2-8.5", &|side| Some(side.fight?.casualties.to_string()));
        line("Units left", "G2-8.5", &|side| Some(side.left.to_string()));
        lines
    }

    /// How the column ended, given what to call each side.
    pub fn verdict(&self, names: Pair<&str>) -> String {
        match (self.winner, self.sides.iter().all(Option::is_some)) {
            (Some(side), _) => format!("won by {}", names[Side::index(side)]),
            (None, true) => "both emptied, won by nobody".to_owned(),
            (None, false) => "unopposed".to_owned(),
        }
    }
}

impl Survivors {
    /// "16 units left, veteran; lost Bombers (B3)".
    pub fn summary(&self) -> String {
        let Some(experience) = self.experience else { return "destroyed".to_owned() };
        let left = format!("{} left, {experience}", count(self.units, "unit"));
        if self.upgrades_lost.is_empty() { left } else { format!("{left}; lost {}", list(&self.upgrades_lost, "and")) }
    }
}
