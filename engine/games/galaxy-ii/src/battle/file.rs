//! A battle on its own, as `galaxy battle` reads and writes it.

use galaxy_engine::kit::refusal::Refusal;
use serde::{Deserialize, Serialize};

use super::{Column, Combatant, Formation, Outcome, Pair, Side, Survivors, fight};
use crate::data::{Experience, ForceKind, GivenOptions, Government, Rows, limits::MAX_SIZE};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleFile {
    kind: ForceKind,
    attacker: SideFile,
    defender: SideFile,
    #[serde(default)]
    options: GivenOptions,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SideFile {
    columns: Vec<Column>,
    experience: Option<Experience>,
    government: Option<Government>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    defences: Option<u32>,
    #[serde(default, deserialize_with = "galaxy_engine::kit::counts::whole")]
    population: Option<u32>,
}

impl BattleFile {
    pub fn work(&self) -> Result<Outcome, Refusal> {
        let side = |file: &SideFile, side| file.combatant(self.kind, side, &self.options.options.numbers.rows);
        let sides = [side(&self.attacker, "attacker")?, side(&self.defender, "defender")?];
        Ok(fight(self.kind, &sides, &self.options.options))
    }
}

impl SideFile {
    fn combatant(&self, kind: ForceKind, side: &str, rows: &Rows) -> Result<Combatant, Refusal> {
        let bounded = |key: &str, value: Option<u32>| match value.unwrap_or(0) {
            value if value <= MAX_SIZE => Ok(value),
            value => Err(Refusal::unreadable(format!("{side}.{key}: {value} is above the limit of {MAX_SIZE}."))),
        };
        let at =
            |key: &'static str| move |fault: Refusal| Refusal { message: format!("{side}.{key}: {fault}"), ..fault };
        let spelt =
            |column: &Column| Ok(Column { upgrade: column.upgrade.map(|it| rows.spelt(it)).transpose()?, ..*column });
        let columns = self.columns.iter().map(spelt).collect::<Result<_, Refusal>>();
        let formation = columns.and_then(|columns| Formation::new(kind, columns)).map_err(at("columns"))?;
        Ok(Combatant {
            formation,
            experience: self.experience.unwrap_or_default(),
            government: rows.spelt(self.government.unwrap_or_default()).map_err(at("government"))?,
            defences: bounded("defences", self.defences)?,
            population: bounded("population", self.population)?,
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct BattleResult {
    winner: Side,
    columns: Vec<ColumnResult>,
    attacker: Survivors,
    defender: Survivors,
}

#[derive(Clone, Debug, Serialize)]
struct ColumnResult {
    column: usize,
    winner: Option<Side>,
    strength: Option<Pair<i64>>,
    left: Pair<Option<u32>>,
}

impl From<&Outcome> for BattleResult {
    fn from(outcome: &Outcome) -> Self {
        let columns = outcome.columns.iter().map(|column| {
            let [attack, defence] = column.sides.each_ref().map(|side| Some(side.as_ref()?.fight?.strength));
            ColumnResult {
                column: column.number,
                winner: column.winner,
                strength: attack.zip(defence).map(Into::into),
                left: column.sides.each_ref().map(|side| side.as_ref().map(|side| side.left)),
            }
        });
        let [attacker, defender] = outcome.survivors.clone();
        Self { winner: outcome.winner, columns: columns.collect(), attacker, defender }
    }
}
