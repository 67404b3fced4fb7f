//! A finished game's record, and the check that every roll and event in it follows from its seed and orders.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::Directive;
use crate::{
    catalog::Catalog,
    game::{Entry, Failure, Leniency, State},
    kit::{
        Moment,
        dice::{Dice, Seed, commitment},
        seat::Seat,
    },
};

pub const FORMAT: u32 = 1;

/// All of a record's file but its `steps`, which can be too many to hold at once.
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
    /// Steps of an older revision. Their chance was checked, and their rules were not replayed.
    pub older_steps: usize,
    /// Among those steps.
    pub shuffles: u64,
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

/// Takes a record's steps in order, and stops at the first thing that differs.
pub struct Verifier<'a> {
    game: Box<dyn State>,
    seed: Seed,
    revision: u32,
    latest_revision: u32,
    /// The dice that are still to be given in advance.
    script: &'a [u8],
    verified: Verified,
}

impl<'a> Verifier<'a> {
    /// `opening` is the only dice that a record may have been given in advance: the demo's.
    pub fn new(record: &Record, catalog: &Catalog, opening: &'a [u8]) -> Result<Self, Fault> {
        if record.format != FORMAT {
            let message = format!("the record has format {}, and this version reads format {FORMAT}", record.format);
            return Err(Fault::Unsupported(message));
        }
        let ruleset = catalog
            .find(&record.ruleset)
            .ok_or_else(|| Fault::Unsupported(format!("this version has no ruleset “{}”", record.ruleset)))?;
        let seed = read_seed(&record.seed).filter(|seed| commitment(seed) == record.commitment);
        let seed =
            seed.ok_or_else(|| Fault::Tampered("The seed is not the one that the commitment was made to.".to_owned()))?;
        Ok(Self {
            game: ruleset.rules.new_state(),
            seed,
            revision: ruleset.revision,
            latest_revision: 0,
            script: if record.has_scripted_opening { opening } else { &[] },
            verified: Verified::default(),
        })
    }

    pub fn check(&mut self, step: &Step) -> Result<(), Fault> {
        let expected = self.verified.steps + 1;
        if usize::try_from(step.step) != Ok(expected) {
            return Err(Fault::Tampered(format!(
                "Step {expected} is missing: step {} stands in its place.",
                step.step
            )));
        }
        if step.revision > self.revision {
            return Err(Fault::Unsupported(format!(
                "step {expected} was played under revision {} of the rules, and this version has {}",
                step.revision, self.revision
            )));
        }
        if let (None, Ok(Directive::Roll(roll))) = (step.seat, serde_json::from_str(&step.input)) {
            let told = Value::from(roll.announcement(&mut Dice::seeded(self.seed)));
            if roll.step != step.step || !step.events.iter().any(|event| event["told"]["text"] == told) {
                return Err(Fault::Tampered(format!(
                    "Step {expected}: the seed does not give the game master’s roll."
                )));
            }
            self.verified.seeded_rolls += 1;
        }
        let rolls = count_rolls(&step.events);
        let (script, later) = self.script.split_at(rolls.min(self.script.len()));
        let mut dice = Dice::scripted(self.seed, script);
        let outcome = match self.game.status().date.filter(|day| day.to_string() != step.day) {
            Some(day) => Err(format!("it belongs to {day}.")),
            None if step.revision < self.latest_revision => Err("it goes back to older rules.".to_owned()),
            None if step.revision == self.revision => step.check(&mut *self.game, &mut dice).map(|()| 0),
            None => match step.audit(&mut *self.game, &mut dice) {
                Ok(None) => {
                    return Err(Fault::Unsupported(format!(
                        "the shuffle of step {expected} cannot be confirmed: it was altered, or the rules for what \
                         goes into it have changed"
                    )));
                }
                audited => audited.map(Option::unwrap_or_default),
            },
        };
        let shuffles = outcome.map_err(|fault| Fault::Tampered(format!("{}: {fault}", step.title(&*self.game))))?;
        (self.script, self.latest_revision) = (later, step.revision);
        self.verified.steps += 1;
        self.verified.events += step.events.len();
        self.verified.scripted_rolls += script.len();
        self.verified.seeded_rolls += rolls - script.len();
        self.verified.older_steps += usize::from(step.revision < self.revision);
        self.verified.shuffles += shuffles;
        Ok(())
    }

    pub fn finish(self) -> Result<Verified, Fault> {
        let stops = || format!("The record stops after step {}, before the game's end.", self.verified.steps);
        self.game.status().winners.map(|_| self.verified).ok_or_else(|| Fault::Tampered(stops()))
    }
}

/// Every list of cards in a table's hidden state.
fn piles(game: &dyn State) -> Vec<Vec<Value>> {
    fn gather(value: Value, piles: &mut Vec<Vec<Value>>) {
        match value {
            Value::Array(items) if items.iter().all(Value::is_string) => {
                piles.extend((!items.is_empty()).then_some(items))
            }
            Value::Array(items) => items.into_iter().for_each(|item| gather(item, piles)),
            Value::Object(fields) => fields.into_iter().for_each(|(_, field)| gather(field, piles)),
            _ => {}
        }
    }
    let state = game.snapshot().and_then(|state| serde_json::from_str::<Value>(&state));
    let mut piles = Vec::new();
    gather(state.unwrap_or_default().get_mut("secret").map(Value::take).unwrap_or_default(), &mut piles);
    piles
}

impl Step {
    /// For a step of an older revision, whose rules are gone. Returns how many shuffles it made, if they come out the
    /// same.
    fn audit(&self, game: &mut (dyn State + 'static), dice: &mut Dice) -> Result<Option<u64>, String> {
        // An event holds a shuffle's outcome and not what went in, so that much is dealt again.
        let can_shuffle = game.public_view().is_some() || game.status().seats.is_empty();
        let before = can_shuffle.then(|| game.copy());
        let mut same_dice = dice.clone();
        let shuffles = game.audit(&Value::from(self.events.clone()).to_string(), dice)?;
        if let Some(mut again) = before.filter(|_| shuffles > 0)
            && (self.replay(&mut *again, &mut same_dice).is_err() || piles(&*again) != piles(game))
        {
            return Ok(None);
        }
        Ok(Some(shuffles))
    }

    fn title(&self, game: &dyn State) -> String {
        let actor = self
            .seat
            .and_then(|seat| Some(format!("{}’s “{}”", game.status().seats.get(seat.index())?.name, self.input)));
        format!("Step {} ({}, {})", self.step, self.day, actor.as_deref().unwrap_or("the calendar or the host"))
    }

    fn replay(&self, game: &mut (dyn State + 'static), dice: &mut Dice) -> Result<Entry, String> {
        let unreadable = |error: serde_json::Error| format!("it cannot be read: {error}");
        let Some(seat) = self.seat else {
            let directive = serde_json::from_str(&self.input).map_err(unreadable)?;
            return game.direct(&directive, dice, self.at).map_err(|failure| match failure {
                Failure::Refused(refusal) => format!("the rules refuse it. {refusal}"),
                Failure::Broken(error) => unreadable(error),
            });
        };
        let mut commit = game.commit(seat, &self.input, Leniency::AsFarAsLegal, dice, self.at).map_err(unreadable)?;
        match (commit.refusal, commit.entries.pop()) {
            (Some((_, refusal)), _) => Err(format!("the rules refuse it. {refusal}")),
            (None, Some(entry)) if commit.entries.is_empty() => Ok(entry),
            _ => Err("it is not one order".to_owned()),
        }
    }

    fn check(&self, game: &mut (dyn State + 'static), dice: &mut Dice) -> Result<(), String> {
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
