//! Choosing a formation blind.
//!
//! Any one formation can be answered, so the advice is a mix. It is found by the double-oracle method: each side in
//! turn adds its best reply to the other's present mix, and the small game between those replies is solved afresh.

use galaxy_engine::kit::chance::Chance;

use super::{Column, Combatant, Formation, Side, fight};
use crate::{
    data::{Experience, ForceKind, Government, Options, Technology},
    model::Force,
};

const ROUNDS: usize = 10;
const CLIMB: usize = 120;
const MOST_OFFERED: usize = 4;
/// Enemies who have not thought about it: an even split, and others at random.
const ARTLESS_ENEMIES: usize = 8;
/// How often the enemy is taken to be one of those.
const ARTLESS_SHARE: f64 = 0.4;
/// Of a clean sweep in casualties, beside winning.
const WORTH_OF_LOSSES: f64 = 0.1;

/// A force before it has formed up.
#[derive(Clone, Debug, PartialEq)]
pub struct Muster {
    pub units: u32,
    pub columns: usize,
    pub upgrades: Vec<Technology>,
    pub experience: Experience,
    pub government: Government,
    pub defences: u32,
    pub population: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub formation: Formation,
    /// How often to choose it. The shares add up to 1.
    pub share: f64,
    /// Of winning.
    pub odds: f64,
    /// Expected, in units.
    pub losses: f64,
    pub enemy_losses: f64,
}

impl Muster {
    pub fn of(force: &Force, government: Government) -> Self {
        let Force { units, experience, .. } = *force;
        Self {
            units,
            columns: force.columns(),
            upgrades: force.upgrades.clone(),
            experience,
            government,
            defences: 0,
            population: 0,
        }
    }

    pub fn behind(combatant: &Combatant) -> Self {
        let Combatant { experience, government, defences, population, .. } = *combatant;
        let columns = combatant.formation.columns();
        let upgrades = columns.iter().filter_map(|column| column.upgrade).collect();
        Self {
            units: combatant.formation.units(),
            columns: columns.len(),
            upgrades,
            experience,
            government,
            defences,
            population,
        }
    }

    pub fn in_formation(&self, formation: Formation) -> Combatant {
        let Self { experience, government, defences, population, .. } = *self;
        Combatant { formation, experience, government, defences, population }
    }

    fn width(&self) -> usize {
        self.columns.min(self.units as usize).clamp(1, super::MAX_COLUMNS)
    }

    pub fn even(&self) -> Formation {
        Formation::shared_out(self.units.max(1), &vec![1; self.width()], self.upgrades.clone())
    }

    /// Weights are squared, so that lopsided ones come up too.
    pub fn at_random(&self, chance: &mut Chance) -> Formation {
        let weights: Vec<u32> = (0..self.width()).map(|_| (1 + chance.below(10)).pow(2)).collect();
        let mut columns = Formation::shared_out(self.units.max(1), &weights, self.upgrades.clone()).columns().to_vec();
        chance.shuffle(&mut columns);
        Formation::unchecked(columns)
    }

    /// Moves some units, swaps two columns, or changes one's upgrade.
    fn near(&self, formation: &Formation, chance: &mut Chance) -> Formation {
        let mut columns: Vec<Column> = formation.columns().to_vec();
        let (from, to) = (chance.index(columns.len()), chance.index(columns.len()));
        match chance.below(6) {
            0 => columns.swap(from, to),
            1 | 2 => {
                let wanted = chance.pick(self.upgrades.iter().copied());
                let held = self.upgrades.iter().filter(|each| Some(**each) == wanted).count();
                let placed: Vec<usize> = (0..columns.len()).filter(|at| columns[*at].upgrade == wanted).collect();
                let displaced = std::mem::replace(&mut columns[to].upgrade, wanted);
                if let Some(&taken) = placed.first().filter(|_| placed.len() >= held && !placed.contains(&to)) {
                    columns[taken].upgrade = displaced;
                }
            }
            step => {
                let spare = columns[from].units - 1;
                let moved = [spare, chance.below(spare + 1), chance.below(spare / 4 + 1) + spare.min(1)]
                    [step as usize - 3]
                    .min(spare);
                columns[from].units -= moved;
                columns[to].units += moved;
            }
        }
        Formation::unchecked(columns)
    }
}

/// A battle to come, from one side.
#[derive(Clone, Copy)]
pub struct Prospect<'a> {
    pub kind: ForceKind,
    pub side: Side,
    pub own: &'a Muster,
    pub enemy: &'a Muster,
    pub options: &'a Options,
}

/// Formations, and how often each is chosen.
type Mix = Vec<(Formation, f64)>;

impl Prospect<'_> {
    fn reversed(self) -> Self {
        Self { side: self.side.other(), own: self.enemy, enemy: self.own, ..self }
    }

    /// 1 for a win or else 0, own losses, and the enemy's.
    pub fn result(&self, own: &Formation, enemy: &Formation) -> [f64; 3] {
        let mut sides = [self.own.in_formation(own.clone()), self.enemy.in_formation(enemy.clone())];
        sides.rotate_left(self.side.index());
        let outcome = fight(self.kind, &sides, self.options);
        let lost =
            |side: Side| f64::from(sides[side.index()].formation.units() - outcome.survivors[side.index()].units);
        [f64::from(u8::from(outcome.winner == self.side)), lost(self.side), lost(self.side.other())]
    }

    fn expected(&self, own: &Formation, enemies: &Mix) -> [f64; 3] {
        enemies.iter().fold([0.0; 3], |sums, (enemy, share)| {
            let result = self.result(own, enemy);
            [0, 1, 2].map(|at| sums[at] + share * result[at])
        })
    }

    fn worth(&self, [won, lost, killed]: [f64; 3]) -> f64 {
        won + WORTH_OF_LOSSES * (killed - lost) / f64::from(self.own.units.max(self.enemy.units).max(1))
    }

    /// Hill-climbs from the best of a few starts. A sideways step is taken, since the ground is mostly flat.
    fn best_reply(&self, enemies: &Mix, steps: usize, chance: &mut Chance) -> Formation {
        let mut best = self.own.even();
        let mut best_worth = self.worth(self.expected(&best, enemies));
        for step in 0..steps {
            let tried = if step < steps / 6 { self.own.at_random(chance) } else { self.own.near(&best, chance) };
            if tried != best
                && let worth = self.worth(self.expected(&tried, enemies))
                && worth >= best_worth
            {
                (best, best_worth) = (tried, worth);
            }
        }
        best
    }

    fn artless_enemies(&self, number: usize, chance: &mut Chance) -> Mix {
        let others = (1..number).map(|_| (self.enemy.at_random(chance), 0.5 / (number - 1) as f64));
        [(self.enemy.even(), 0.5)].into_iter().chain(others).collect()
    }

    /// One formation, after a short search: for a bot, which fights many battles.
    pub fn quick_choice(&self, chance: &mut Chance) -> Formation {
        let steps = if self.own.width() == 1 { self.own.upgrades.len() - self.own.upgrades.len().min(1) } else { 36 };
        self.best_reply(&self.artless_enemies(3, chance), steps, chance)
    }

    /// A few formations, most often chosen first. The odds are against an enemy who is sometimes artless,
    /// and otherwise knows this mix.
    pub fn advise(&self, chance: &mut Chance) -> Vec<Advice> {
        self.advise_beside(None, chance).0
    }

    /// The advice, and how the player's own choice would do against the same enemy.
    pub fn advise_beside(&self, chosen: Option<Formation>, chance: &mut Chance) -> (Vec<Advice>, Option<Advice>) {
        let artless = self.artless_enemies(ARTLESS_ENEMIES, chance);
        let blended = |cunning: &Mix| -> Mix {
            let scaled = |mix: &Mix, by: f64| {
                mix.iter().map(|(formation, share)| (formation.clone(), share * by)).collect::<Mix>()
            };
            [scaled(&artless, ARTLESS_SHARE), scaled(cunning, 1.0 - ARTLESS_SHARE)].concat()
        };
        let solved = |own: &[Formation], enemies: &[Formation]| {
            let row = |own: &Formation| {
                let base = ARTLESS_SHARE * self.worth(self.expected(own, &artless));
                enemies.iter().map(|enemy| base + (1.0 - ARTLESS_SHARE) * self.worth(self.result(own, enemy))).collect()
            };
            let (rows, columns) = solve(&own.iter().map(row).collect::<Vec<Vec<f64>>>());
            (mix(own, &rows), mix(enemies, &columns))
        };
        let (mut own, mut enemies) = (vec![self.own.even()], vec![self.enemy.even()]);
        for _ in 0..ROUNDS {
            let (own_mix, enemy_mix) = solved(&own, &enemies);
            add_new(&mut own, self.best_reply(&blended(&enemy_mix), CLIMB, chance));
            add_new(&mut enemies, self.reversed().best_reply(&own_mix, CLIMB, chance));
        }
        let few: Vec<Formation> =
            solved(&own, &enemies).0.into_iter().take(MOST_OFFERED).map(|(formation, _)| formation).collect();
        // The enemy gets the last word, so that the odds do not flatter the few that are left.
        let last_word = self.reversed().best_reply(&solved(&few, &enemies).0, CLIMB, chance);
        add_new(&mut enemies, last_word);
        let (own_mix, enemy_mix) = solved(&few, &enemies);
        let advice = |(formation, share): (Formation, f64)| {
            let [odds, losses, enemy_losses] = self.expected(&formation, &blended(&enemy_mix));
            Advice { formation, share, odds, losses, enemy_losses }
        };
        (own_mix.into_iter().map(advice).collect(), chosen.map(|formation| advice((formation, 1.0))))
    }
}

impl Advice {
    /// One of them, by their shares.
    pub fn draw<'a>(advice: &'a [Self], chance: &mut Chance) -> Option<&'a Self> {
        let mut left = f64::from(chance.below(10_000)) / 10_000.0;
        let is_drawn = |each: &&Self| {
            left -= each.share;
            left < 0.0
        };
        advice.iter().find(is_drawn).or(advice.first())
    }
}

fn add_new(formations: &mut Vec<Formation>, new: Formation) {
    if !formations.contains(&new) {
        formations.push(new);
    }
}

/// Likeliest first, without those too rare to matter.
fn mix(formations: &[Formation], shares: &[f64]) -> Mix {
    const RAREST: f64 = 0.03;
    let mut kept: Mix =
        formations.iter().cloned().zip(shares.iter().copied()).filter(|(_, share)| *share >= RAREST).collect();
    kept.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f64 = kept.iter().map(|(_, share)| share).sum();
    kept.into_iter().map(|(formation, share)| (formation, share / total)).collect()
}

/// The rows' and the columns' shares in a zero-sum game, by regret matching (RM+). `worth` is the rows'.
fn solve(worth: &[Vec<f64>]) -> (Vec<f64>, Vec<f64>) {
    const STEPS: u32 = 300;
    let shares = |weights: &[f64]| {
        let total: f64 = weights.iter().sum();
        weights
            .iter()
            .map(|weight| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 })
            .collect::<Vec<f64>>()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let lengths = [worth.len(), worth[0].len()];
    let (mut regrets, mut sums) = (lengths.map(|length| vec![0.0; length]), lengths.map(|length| vec![0.0; length]));
    for step in 1..=STEPS {
        for player in 0..2 {
            let (own, other) = (shares(&regrets[player]), shares(&regrets[1 - player]));
            let gain = |at: usize| match player {
                0 => dot(&worth[at], &other),
                _ => -worth.iter().zip(&other).map(|(row, share)| row[at] * share).sum::<f64>(),
            };
            let gains: Vec<f64> = (0..lengths[player]).map(gain).collect();
            let expected = dot(&gains, &own);
            for at in 0..lengths[player] {
                regrets[player][at] = f64::max(0.0, regrets[player][at] + gains[at] - expected);
                sums[player][at] += f64::from(step) * own[at];
            }
        }
    }
    (shares(&sums[0]), shares(&sums[1]))
}
