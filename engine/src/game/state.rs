//! A game in progress, secrets included.

use std::{any::Any, sync::Arc};

use super::{Directive, Status, View};
use crate::{
    draft::{self, Verdict},
    kit::{Moment, dice::Dice, news::Place, notice::Notice, phrase::Line, refusal::Refusal, seat::Seat},
    tabletop::TableView,
};

/// What an event tells people.
#[derive(Clone, Debug, PartialEq)]
pub enum Publication {
    Notice(Notice),
    /// As it is stored. `Rules::read_report` reads it.
    Report(String),
}

/// Why a step was not taken.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing has changed.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The state can no longer be trusted. The message could quote a secret.
    #[error(transparent)]
    Broken(#[from] serde_json::Error),
}

/// The events of one step, and what they tell people.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// A JSON array. It holds secrets.
    pub events: String,
    pub publications: Vec<Publication>,
}

impl Outcome {
    pub fn of<E: serde::Serialize>(
        events: &[E],
        publication: impl Fn(&E) -> Option<serde_json::Result<Publication>>,
    ) -> serde_json::Result<Self> {
        let publications = events.iter().filter_map(publication).collect::<Result<_, _>>()?;
        Ok(Self { events: serde_json::to_string(events)?, publications })
    }

    fn is_empty(&self) -> bool {
        self.events == "[]"
    }
}

/// One accepted order or directive and its outcome: a row of the game's log.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Who gave the order; none for a directive.
    pub seat: Option<Seat>,
    /// The order as typed, less its comment; or the directive as JSON.
    pub input: String,
    /// The events as a JSON array. It holds secrets.
    pub events: String,
    pub publications: Vec<Publication>,
}

/// How much of a faulty draft is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leniency {
    /// Nothing, except orders up to one whose outcome has been seen and so cannot be taken back.
    AllOrNothing,
    /// Every line before the first that is refused.
    AsFarAsLegal,
}

#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub entries: Vec<Entry>,
    /// The first refused line's number in the draft as sent, and why.
    pub refusal: Option<(usize, Refusal)>,
    /// The part of the draft that was not applied.
    pub rest: String,
}

/// It leaves the engine only as a view, or to be stored.
pub trait State: Any + Send + Sync {
    /// Reads, checks and resolves one typed line. Whether it is refused depends only on the seat's view.
    fn play(&mut self, seat: Seat, line: &str, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure>;

    /// A line that `play` has accepted, as the log keeps it.
    fn as_logged(&self, line: &str) -> String {
        Line::new(line).map(|line| line.order().to_owned()).unwrap_or_default()
    }

    /// Carries out what the calendar or the host asks.
    fn obey(&mut self, directive: &Directive, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure>;

    /// Applies one step's stored events. It holds no rules, so that they mean the same in every later revision.
    fn replay(&mut self, events: &str) -> serde_json::Result<Vec<Publication>>;

    /// Applies one step's stored events, and checks their rolls. Returns how many shuffles it made.
    fn audit(&mut self, events: &str, dice: &mut Dice) -> Result<u64, String>;

    /// Whether the events so far add up to a game.
    fn is_sound(&self) -> bool {
        true
    }

    /// The whole state as JSON, to be stored and never shown.
    fn snapshot(&self) -> serde_json::Result<String>;

    fn restore(&mut self, snapshot: &str) -> serde_json::Result<()>;

    fn copy(&self) -> Box<dyn State>;

    fn view(&self, seat: Seat) -> Option<Arc<dyn View>>;

    /// What any reader may know, for a game that has a table to look at.
    fn public_view(&self) -> Option<Arc<dyn TableView>> {
        None
    }

    fn status(&self) -> Status;

    /// The places that everyone knows of, with their owners as last made public.
    fn atlas(&self) -> Vec<Place> {
        Vec::new()
    }

    /// Whether news cannot leave a place. This may be a secret until the site announces it.
    fn is_cut_off(&self, _place: &Place) -> bool {
        false
    }
}

impl dyn State {
    /// For the game's own code.
    pub fn downcast<T: State>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    /// Plays a draft's lines in order.
    pub fn commit(
        &mut self,
        seat: Seat,
        text: &str,
        leniency: Leniency,
        dice: &mut Dice,
        now: Moment,
    ) -> serde_json::Result<Commit> {
        let lines = draft::lines(text);
        let mut commit =
            Commit { refusal: draft::check_size(text).err().map(|refusal| (1, refusal)), ..Commit::default() };
        // A single line cannot be applied in part.
        let mut safe_until = if leniency == Leniency::AllOrNothing && lines.len() > 1 { 0 } else { lines.len() };
        let mut done = 0;
        while done < lines.len() && commit.refusal.is_none() {
            if done == safe_until {
                match self.look_ahead(seat, &lines, done) {
                    Ok(end) => safe_until = end,
                    Err(fault) => commit.refusal = Some(fault),
                }
                continue;
            }
            match self.play(seat, lines[done], dice, now) {
                Ok(outcome) if outcome.is_empty() => done += 1,
                Ok(Outcome { events, publications }) => {
                    let input = self.as_logged(lines[done]);
                    commit.entries.push(Entry { seat: Some(seat), input, events, publications });
                    done += 1;
                }
                Err(Failure::Refused(refusal)) => commit.refusal = Some((done + 1, refusal)),
                Err(Failure::Broken(error)) => return Err(error),
            }
        }
        commit.rest = lines[done..].join("\n");
        Ok(commit)
    }

    pub fn direct(&mut self, directive: &Directive, dice: &mut Dice, now: Moment) -> Result<Entry, Failure> {
        let Outcome { events, publications } = self.obey(directive, dice, now)?;
        Ok(Entry { seat: None, input: serde_json::to_string(directive)?, events, publications })
    }

    /// The first fault that is certain: in the whole draft, or only up to its next final order.
    /// Without one, how many lines may be applied before looking again.
    fn look_ahead(&self, seat: Seat, lines: &[&str], done: usize) -> Result<usize, (usize, Refusal)> {
        let Some(view) = self.view(seat) else { return Ok(lines.len()) };
        let mut safe_until = None;
        for line in draft::preview(view.checker(), &lines[done..], done + 1) {
            match line.verdict {
                Verdict::Refused(refusal) => return Err((line.number, refusal)),
                Verdict::Legal(forecast) if forecast.is_final => {
                    safe_until.get_or_insert(line.number);
                    if done > 0 {
                        break;
                    }
                }
                Verdict::Legal(_) | Verdict::Unsure(_) => {}
            }
        }
        Ok(safe_until.unwrap_or(lines.len()))
    }
}
