//! Dice as people write them: `d6`, `2d6+1`, `d20-d4`, and `4d6kh3`, which keeps the highest three.

use std::{fmt, num::NonZeroU8, ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{dice::Dice, refusal::Refusal};

const MAX_DICE: usize = 100;
const MAX_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Expression {
    text: String,
    pools: Vec<Pool>,
    bonus: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Pool {
    sign: i64,
    dice: usize,
    sides: NonZeroU8,
    kept: usize,
    keeps_lowest: bool,
}

impl Pool {
    fn read(sign: i64, term: &str) -> Option<Self> {
        let (dice, rest) = term.split_once('d')?;
        let dice = if dice.is_empty() { 1 } else { dice.parse().ok()? };
        let (sides, keep) = rest.split_once('k').map_or((rest, None), |(sides, keep)| (sides, Some(keep)));
        let kept = keep.map_or(Some(dice), |keep| keep.strip_prefix(['h', 'l']).unwrap_or(keep).parse().ok())?;
        let sides = sides.replace('%', "100").parse().ok().filter(|sides: &NonZeroU8| sides.get() > 1)?;
        let keeps_lowest = keep.is_some_and(|keep| keep.starts_with('l'));
        (dice <= MAX_DICE && (1..=dice).contains(&kept)).then_some(Self { sign, dice, sides, kept, keeps_lowest })
    }
}

impl Expression {
    fn read(typed: &str) -> Option<Self> {
        // Without the spaces, "d6 2" would be a d62.
        let text: String = typed.replace(['−', '–'], "-").to_lowercase();
        let text = text.replace('-', "+-").split('+').map(|term| term.trim().replace("- ", "-")).collect::<Vec<_>>();
        let (mut pools, mut bonus) = (Vec::new(), 0);
        for term in &text {
            let (sign, term) = term.strip_prefix('-').map_or((1, term.as_str()), |term| (-1, term));
            match term.parse::<u16>() {
                Ok(number) => bonus += sign * i64::from(number),
                Err(_) => pools.push(Pool::read(sign, term)?),
            }
        }
        let dice: usize = pools.iter().map(|pool| pool.dice).sum();
        (1..=MAX_DICE).contains(&dice).then(|| Self { text: text.join("+").replace("+-", "-"), pools, bonus })
    }

    /// Takes one roll of the stream for each die, from `first` on.
    pub fn roll(&self, dice: &mut Dice, stream: &str, first: u64) -> Vec<u32> {
        let sides = self.pools.iter().flat_map(|pool| std::iter::repeat_n(pool.sides, pool.dice));
        sides.zip(first..).map(|(sides, index)| dice.roll(stream, index, sides).value.into()).collect()
    }

    pub fn total(&self, faces: &[u32]) -> i64 {
        let mut faces = faces.iter().copied().map(i64::from);
        let of_pool = |pool: &Pool| {
            let mut own: Vec<i64> = faces.by_ref().take(pool.dice).collect();
            own.sort_by_key(|face| if pool.keeps_lowest { *face } else { -face });
            pool.sign * own.iter().take(pool.kept).sum::<i64>()
        };
        self.bonus + self.pools.iter().map(of_pool).sum::<i64>()
    }

    pub fn range(&self) -> RangeInclusive<i64> {
        let end = |is_high: bool| {
            let face = |pool: &Pool| if is_high == (pool.sign > 0) { pool.sides.get().into() } else { 1 };
            self.total(&self.pools.iter().flat_map(|pool| vec![face(pool); pool.dice]).collect::<Vec<_>>())
        };
        end(false)..=end(true)
    }

    /// "2d6+1 gives 9 (3, 5)"
    pub fn working(&self, faces: &[u32]) -> String {
        let total = self.total(faces);
        match faces {
            [only] if i64::from(*only) == total => format!("{self} gives {total}"),
            _ => format!("{self} gives {total} ({})", faces.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl FromStr for Expression {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        Some(typed).filter(|typed| typed.len() <= MAX_CHARS).and_then(Self::read).ok_or_else(|| {
            Refusal::unreadable(format!(
                "“{typed}” cannot be rolled. Write dice like 2d6+1: at most {MAX_DICE} of them, with 2 to 255 sides."
            ))
        })
    }
}

impl TryFrom<String> for Expression {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> Self {
        expression.text
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
