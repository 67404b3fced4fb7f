//! A finished game's record, and the check that every roll and event in it follows from its seed and orders.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    game::{Entry, Game, Leniency},
    kit::{
        Moment,
        dice::{Dice, Seed, commitment},
        seat::Seat,
    },
    registry,
};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub ruleset: String,
    pub title: String,
    /// The SHA-256 of the seed, as published before play.
    pub commitment: String,
    pub seed: String,
    /// The demo's opening has given dice. No other game does.
    pub has_scripted_opening: bool,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub step: i64,
    pub day: String,
    pub at: Moment,
    pub revision: u32,
    /// None for an act of the calendar or the host.
    pub seat: Option<Seat>,
    pub input: String,
    pub events: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Verified {
    pub steps: usize,
    pub events: usize,
    pub seeded_rolls: usize,
    pub scripted_rolls: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// This build cannot judge the record.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Tampered(String),
}

/// Every ruleset records a die as a `rolled` event.
fn count_rolls(events: &[Value]) -> usize {
    events.iter().filter(|event| event.get("rolled").is_some()).count()
}

fn read_seed(hex: &str) -> Option<Seed> {
    let bytes: Option<Vec<u8>> =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect();
    bytes?.try_into().ok()
}

impl Record {
    /// Plays the game again from its orders, and stops at the first thing that differs.
    /// `opening` is the only dice that a record may have been given in advance: the demo's.
    pub fn verify(&self, opening: &[u8]) -> Result<Verified, Fault> {
        if self.format != FORMAT {
            return Err(Fault::Unsupported(format!(
                "the record has format {}, and this version reads format {FORMAT}",
                self.format
            )));
        }
        let ruleset = registry::find(&self.ruleset)
            .ok_or_else(|| Fault::Unsupported(format!("this version has no ruleset “{}”", self.ruleset)))?;
        let seed = read_seed(&self.seed).filter(|seed| commitment(seed) == self.commitment);
        let seed =
            seed.ok_or_else(|| Fault::Tampered("The seed is not the one that the commitment was made to.".to_owned()))?;
        let mut game = (ruleset.new_game)();
        let mut verified = Verified::default();
        for (step, expected) in self.steps.iter().zip(1..) {
            if step.step != expected {
                return Err(Fault::Tampered(format!(
                    "Step {expected} is missing: step {} stands in its place.",
                    step.step
                )));
            }
            if step.revision != ruleset.revision {
                let message = format!(
                    "step {expected} was played under revision {} of the rules, and this version has {}",
                    step.revision, ruleset.revision
                );
                return Err(Fault::Unsupported(message));
            }
            let given = if self.has_scripted_opening { &opening[verified.scripted_rolls..] } else { &[] };
            let script = &given[..count_rolls(&step.events).min(given.len())];
            step.check(&mut *game, &mut Dice::scripted(seed, script))
                .map_err(|fault| Fault::Tampered(format!("{}: {fault}", step.title(&*game))))?;
            verified.steps += 1;
            verified.events += step.events.len();
            verified.scripted_rolls += script.len();
            verified.seeded_rolls += count_rolls(&step.events) - script.len();
        }
        match game.status().winners {
            Some(_) => Ok(verified),
            None => {
                Err(Fault::Tampered(format!("The record stops after step {}, before the game's end.", verified.steps)))
            }
        }
    }
}

impl Step {
    fn title(&self, game: &dyn Game) -> String {
        let actor = self
            .seat
            .and_then(|seat| Some(format!("{}’s “{}”", game.status().seats.get(seat.index())?.name, self.input)));
        format!("Step {} ({}, {})", self.step, self.day, actor.as_deref().unwrap_or("the calendar or the host"))
    }

    fn replay(&self, game: &mut dyn Game, dice: &mut Dice) -> Result<Entry, String> {
        let unreadable = |error: serde_json::Error| format!("it cannot be read: {error}");
        let Some(seat) = self.seat else {
            let directive = serde_json::from_str(&self.input).map_err(unreadable)?;
            return game
                .direct(&directive, dice, self.at)
                .map_err(unreadable)?
                .map_err(|refusal| format!("the rules refuse it. {refusal}"));
        };
        let mut commit = game.commit(seat, &self.input, Leniency::AsFarAsLegal, dice, self.at).map_err(unreadable)?;
        match (commit.refusal, commit.entries.pop()) {
            (Some((_, refusal)), _) => Err(format!("the rules refuse it. {refusal}")),
            (None, Some(entry)) if commit.entries.is_empty() => Ok(entry),
            _ => Err("it is not one order".to_owned()),
        }
    }

    fn check(&self, game: &mut dyn Game, dice: &mut Dice) -> Result<(), String> {
        if let Some(day) = game.status().date.filter(|day| day.to_string() != self.day) {
            return Err(format!("it belongs to {day}."));
        }
        let computed: Vec<Value> =
            serde_json::from_str(&self.replay(game, dice)?.events).map_err(|error| error.to_string())?;
        let Some(at) = (0..computed.len().max(self.events.len())).find(|&at| computed.get(at) != self.events.get(at))
        else {
            return Ok(());
        };
        let shown = |event: Option<&Value>| event.map_or_else(|| "nothing".to_owned(), Value::to_string);
        Err(format!(
            "event {} differs.\n  recorded: {}\n  computed: {}",
            at + 1,
            shown(self.events.get(at)),
            shown(computed.get(at))
        ))
    }
}
