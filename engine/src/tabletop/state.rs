//! A tabletop game in progress. The rules work on a copy of the session, and the difference is the event.

use std::{
    num::NonZeroU8,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize, de::Error};
use serde_json::value::{RawValue, to_raw_value};

use super::{
    Report, Session, TableView, Tabletop,
    patch::{self, Patch},
    session::Occasion,
    table_view::question_of,
};
use crate::{
    game::{self, Directive, Failure, Outcome, Publication, SeatStatus, State, Status},
    kit::{Moment, dice::Dice, notice::Notice, phrase::Line, refusal::Refusal, seat::Seat},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Changed(Patch),
    Rolled { purpose: String, sides: u8, value: u8 },
    Told(Notice),
    Reported(Report),
}

impl Event {
    fn publication(&self) -> Option<serde_json::Result<Publication>> {
        match self {
            Self::Told(notice) => Some(Ok(Publication::Notice(notice.clone()))),
            Self::Reported(report) => Some(serde_json::to_string(report).map(Publication::Report)),
            Self::Changed(_) | Self::Rolled { .. } => None,
        }
    }
}

/// A session and the stored patches since. They are folded in when it is next read, so a replay converts it only once.
#[derive(Clone)]
pub(super) struct TableState<G: Tabletop> {
    base: Option<Arc<Session<G>>>,
    /// `base` as its last step wrote it, which the next step is compared with.
    text: Option<Arc<RawValue>>,
    pending: Patch,
    /// None before the start, and if the stored patches do not fit.
    folded: OnceLock<Option<Arc<Session<G>>>>,
}

impl<G: Tabletop> Default for TableState<G> {
    fn default() -> Self {
        Self { base: None, text: None, pending: Patch::new(), folded: OnceLock::new() }
    }
}

fn not_started() -> Refusal {
    Refusal::unknown("The game has not started.")
}

impl<G: Tabletop> TableState<G> {
    fn session(&self) -> Option<&Session<G>> {
        if self.pending.is_empty() {
            return self.base.as_deref();
        }
        let fold = || {
            let mut state = serde_json::to_value(&self.base).ok()?;
            patch::apply(&mut state, &self.pending).ok()?;
            serde_json::from_value(state).ok()
        };
        self.folded.get_or_init(fold).as_deref()
    }

    fn apply(&mut self, events: &[Event]) {
        if let Some(Some(folded)) = self.folded.take() {
            self.base = Some(folded);
            self.pending.clear();
        }
        self.text = None;
        for event in events {
            if let Event::Changed(patch) = event {
                self.pending.extend_from_slice(patch);
            }
        }
    }

    /// Records what `act` makes of a copy of the session.
    fn step(
        &mut self,
        mut at: Occasion<'_>,
        act: impl FnOnce(Option<Session<G>>, &mut Occasion<'_>) -> Result<Session<G>, Refusal>,
    ) -> Result<Outcome, Failure> {
        let session = act(self.session().cloned(), &mut at)?;
        let old = self.text.take().map_or_else(|| to_raw_value(&self.session()).map(Arc::from), Ok)?;
        let new = to_raw_value(&session)?;
        let patch = patch::between(&old, &new)?;
        if !patch.is_empty() {
            at.events.push(Event::Changed(patch));
        }
        *self = Self { base: Some(Arc::new(session)), text: Some(new.into()), ..Self::default() };
        Ok(Outcome::of(&at.events, Event::publication)?)
    }
}

impl<G: Tabletop> State for TableState<G> {
    fn play(&mut self, seat: Seat, line: &str, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure> {
        if self.session().is_none_or(|session| seat.index() >= session.company.names.len()) {
            return Err(Refusal::unknown("Nobody has that seat.").into());
        }
        let line = Line::new(line)?;
        if line.phrase().is_empty() {
            return Ok(Outcome::of(&[], Event::publication)?);
        }
        self.step(Occasion::new(dice, now), |session, at| {
            let mut session = session.ok_or_else(not_started)?;
            session.play(Some(seat), line.phrase().text(), at).map(|()| session)
        })
    }

    fn obey(&mut self, directive: &Directive, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure> {
        self.step(Occasion::new(dice, now), |session, at| match (session, directive) {
            (Some(mut session), _) => session.direct(directive, at).map(|()| session),
            (None, Directive::Start { date, paused, options, entries }) => {
                Session::start(*date, *paused, options, entries, at)
            }
            (None, _) => Err(not_started()),
        })
    }

    fn replay(&mut self, events: &str) -> serde_json::Result<Vec<Publication>> {
        let events: Vec<Event> = serde_json::from_str(events)?;
        self.apply(&events);
        events.iter().filter_map(Event::publication).collect()
    }

    fn audit(&mut self, events: &str, dice: &mut Dice) -> Result<u64, String> {
        let events: Vec<Event> = serde_json::from_str(events).map_err(|error| format!("it cannot be read: {error}"))?;
        let mut uses = self.session().map(|session| session.uses.clone()).unwrap_or_default();
        self.apply(&events);
        let session = self.session().ok_or("its events do not add up to a game.")?;
        for event in &events {
            let Event::Rolled { purpose, sides, value } = event else { continue };
            let used = uses.entry(purpose.clone()).or_default();
            let sides = NonZeroU8::new(*sides).unwrap_or(NonZeroU8::MIN);
            let roll = dice.roll(&format!("{}/{purpose}", session.mix), *used, sides);
            if roll.value != *value {
                return Err(format!("it records a roll of {value}, and the seed gives {}.", roll.value));
            }
            *used += 1;
        }
        // Whatever else has drawn on a stream is a shuffle.
        let [after, rolled] =
            [&session.uses, &uses].map(|uses| uses.values().fold(0, |sum, used| u64::saturating_add(sum, *used)));
        after.checked_sub(rolled).ok_or_else(|| "it skips back in the dice.".to_owned())
    }

    fn is_sound(&self) -> bool {
        self.pending.is_empty() || self.session().is_some()
    }

    fn snapshot(&self) -> serde_json::Result<String> {
        if !self.is_sound() {
            return Err(serde_json::Error::custom("the game's log does not fit its rules"));
        }
        serde_json::to_string(&self.session())
    }

    fn restore(&mut self, snapshot: &str) -> serde_json::Result<()> {
        *self = Self { base: serde_json::from_str(snapshot)?, ..Self::default() };
        Ok(())
    }

    fn copy(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn view(&self, seat: Seat) -> Option<Arc<dyn game::View>> {
        let session = self.session().filter(|session| seat.index() < session.company.names.len())?;
        Some(Arc::new(session.view(Some(seat))))
    }

    fn public_view(&self) -> Option<Arc<dyn TableView>> {
        Some(Arc::new(self.session()?.view(None)))
    }

    fn status(&self) -> Status {
        let Some(session) = self.session() else { return Status::default() };
        let running = || session.clocks.iter().filter(|_| !session.is_paused);
        let seats = session.company.seats().zip(&session.company.names).map(|(seat, name)| {
            let is_due = running().any(|clock| clock.wait.who == Some(seat));
            SeatStatus {
                name: name.clone(),
                out: session.company.gone.contains(&seat),
                must_answer: false,
                question: question_of(&session.clocks, Some(seat)).filter(|_| is_due),
                has_turn_to_take: is_due,
                has_played: !is_due,
                has_held_turn: false,
                missed_turns: 0,
                offers_to_answer: 0,
            }
        });
        Status {
            date: Some(session.date),
            paused: session.is_paused,
            is_report_due: session.is_report_due,
            winners: session.winners.clone(),
            next_deadline: running().map(|clock| clock.deadline).min(),
            clocks: session.clocks.clone(),
            votes: session.company.votes.iter().map(|seat| (*seat, Vec::new())).collect(),
            seats: seats.collect(),
            phase: None,
        }
    }
}
