//! A tabletop game as a `Ruleset`. The rules work on a copy of the state, and the difference is the event.

use std::{marker::PhantomData, num::NonZeroU8, sync::OnceLock};

use jiff::civil::Weekday;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{
    Report, Session, Sight, Tabletop, View,
    patch::{self, Patch},
    scenario,
    session::Occasion,
};
use crate::{
    kit::{
        dice::Dice,
        fields::{self, Field, FieldError, FieldKind, Form},
        notice::Notice,
        phrase::Phrase,
        refusal::Refusal,
        seat::Seat,
    },
    registry::{Editions, FieldGroups, Rows},
    ruleset::{Directive, Forecast, Forms, Publication, Ruleset, SeatStatus, Status, Table},
    shown::SeatView,
};

/// The setting for how long a seat has.
pub(super) const CLOCK: &str = "clock_hours";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Changed(Patch),
    Rolled { purpose: String, sides: u8, value: u8 },
    Told(Notice),
    Reported(Report),
}

/// A session and the patches since. They are folded in when it is next read, so a replay converts it only once.
#[derive(Clone)]
pub struct State<G: Tabletop> {
    base: Option<Session<G>>,
    pending: Patch,
    /// None before the start, and if the stored patches do not fit.
    current: OnceLock<Option<Session<G>>>,
}

impl<G: Tabletop> Default for State<G> {
    fn default() -> Self {
        Self { base: None, pending: Patch::new(), current: OnceLock::new() }
    }
}

impl<G: Tabletop> State<G> {
    fn session(&self) -> Option<&Session<G>> {
        if self.pending.is_empty() {
            return self.base.as_ref();
        }
        let folded = || {
            let mut state = serde_json::to_value(&self.base).ok()?;
            patch::apply(&mut state, &self.pending).ok()?;
            serde_json::from_value(state).ok()
        };
        self.current.get_or_init(folded).as_ref()
    }
}

impl<G: Tabletop> Serialize for State<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.session() {
            None if !self.pending.is_empty() => Err(serde::ser::Error::custom("the game's log does not fit its rules")),
            session => session.serialize(serializer),
        }
    }
}

impl<'de, G: Tabletop> Deserialize<'de> for State<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { base: Option::deserialize(deserializer)?, ..Self::default() })
    }
}

pub(super) fn entry_fields() -> Vec<Field> {
    let name = |key, label, hint, required| Field { key, label, hint, rule: None, kind: FieldKind::Name { required } };
    vec![
        name("name", "Name at the table", "As it will stand on the roster and in the log.", true),
        name(
            "motto",
            "Motto",
            "Optional. Your words are mixed into every shuffle and roll, so that whoever chose the seed did not choose the cards.",
            false,
        ),
    ]
}

pub(super) fn option_fields<G: Tabletop>() -> Vec<Field> {
    let hint = "When they run out, the referee gives a safe default for the seat.";
    [vec![Field::number(CLOCK, "Hours for a move", hint, None, 1..=336, 24)], G::options()].concat()
}

fn changes_in<G: Tabletop>(form: &Form) -> Result<Form, Vec<FieldError>> {
    let fields = option_fields::<G>();
    let mut settings = fields::clean(&fields, form)?;
    settings.retain(|key, value| fields.iter().any(|field| field.key == key && field.default_value() != *value));
    Ok(settings)
}

fn remedies<G: Tabletop>() -> FieldGroups {
    let amount = |key, label| Field::number(key, label, "", None, 0..=1000, 0);
    let counter = Field::choice("counter", "What to correct", "", None, G::COUNTERS);
    vec![
        ("Correction", vec![counter, amount("raise", "Raise it by"), amount("lower", "Lower it by")]),
        ("More time", vec![Field::number("hours", "Hours added to the party’s clock", "", None, 0..=336, 0)]),
    ]
}

/// A line that its view allows.
pub struct Legal(String);

#[derive(Clone, Copy, Debug)]
pub struct Hosted<G>(PhantomData<G>);

impl<G: Tabletop> Hosted<G> {
    /// Records what `act` makes of a copy of the session.
    fn record(
        table: &mut Table<'_, Self>,
        act: impl FnOnce(Option<Session<G>>, &mut Occasion<'_>) -> Result<Session<G>, Refusal>,
    ) -> Result<(), Refusal> {
        let json = |session: Option<&Session<G>>| serde_json::to_value(session).unwrap_or(Value::Null);
        let before = table.state().session().cloned();
        let (old, mut occasion) = (json(before.as_ref()), Occasion::new(table.dice, table.now));
        let new = json(Some(&act(before, &mut occasion)?));
        let Occasion { events, .. } = occasion;
        let patch = patch::between(&old, &new);
        events
            .into_iter()
            .chain((!patch.is_empty()).then_some(Event::Changed(patch)))
            .for_each(|event| table.record(event));
        Ok(())
    }
}

fn not_started() -> Refusal {
    Refusal::unknown("The game has not started.")
}

impl<G: Tabletop> From<View<G>> for SeatView {
    fn from(view: View<G>) -> Self {
        Self::Table(Sight::new(view))
    }
}

impl<G: Tabletop> Ruleset for Hosted<G> {
    const ID: &'static str = G::ID;
    const TITLE: &'static str = G::TITLE;
    const REVISION: u32 = G::REVISION;
    const EDITIONS: Editions = Editions {
        dials: || &[],
        clean: changes_in::<G>,
        table: |name, _| G::table(name),
        example: scenario::example::<G>,
        report_day: |_| Weekday::Friday,
        remedies: remedies::<G>,
        order_words: G::UNSEALABLE,
    };

    type State = State<G>;
    type Event = Event;
    type View = View<G>;
    type Order = String;
    type Checked = Legal;

    fn forms() -> Forms {
        Forms {
            options: option_fields::<G>(),
            entry: entry_fields(),
            clean_entry: |form| fields::clean(&entry_fields(), form),
            handicap: Vec::new(),
            min_seats: *G::PLAYERS.start(),
            max_seats: *G::PLAYERS.end(),
        }
    }

    fn rulebook_table(name: &str) -> Option<Rows> {
        G::table(name)
    }

    /// A verb reads its words and judges them in one go, so all of that is left to `check`.
    fn parse(_: &View<G>, line: Phrase<'_>) -> Result<String, Refusal> {
        Ok(line.text().to_owned())
    }

    fn check(view: &View<G>, order: &String) -> Result<Legal, Refusal> {
        view.judge(order).map(|_| Legal(order.clone()))
    }

    /// Every order is seen by the whole table, so each is final.
    fn foresee(_: &mut View<G>, Legal(line): &Legal) -> Forecast {
        let is_grave = super::is_resignation(line);
        Forecast { summary: "It is legal now, and is carried out at once.".to_owned(), is_final: true, is_grave }
    }

    fn resolve(table: &mut Table<'_, Self>, seat: Seat, Legal(line): Legal) {
        // The same view has just allowed it.
        let _allowed = Self::record(table, |session, at| {
            let mut session = session.ok_or_else(not_started)?;
            session.play(Some(seat), &line, at).map(|()| session)
        });
    }

    fn direct(table: &mut Table<'_, Self>, directive: &Directive) -> Result<(), Refusal> {
        Self::record(table, |session, at| match (session, directive) {
            (Some(mut session), _) => session.direct(directive, at).map(|()| session),
            (None, Directive::Start { date, paused, options, entries }) => {
                Session::start(*date, *paused, options, entries, at)
            }
            (None, _) => Err(not_started()),
        })
    }

    fn apply(state: &mut State<G>, event: &Event) {
        let Event::Changed(patch) = event else { return };
        if let Some(Some(current)) = state.current.take() {
            (state.base, state.pending) = (Some(current), Patch::new());
        }
        state.pending.extend_from_slice(patch);
    }

    fn is_sound(state: &State<G>) -> bool {
        state.pending.is_empty() || state.session().is_some()
    }

    fn audit(state: &mut State<G>, events: &[Event], dice: &mut Dice) -> Result<u64, String> {
        let mut uses = state.session().map(|session| session.uses.clone()).unwrap_or_default();
        events.iter().for_each(|event| Self::apply(state, event));
        let session = state.session().ok_or("its events do not add up to a game.")?;
        for event in events {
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

    fn view(state: &State<G>, seat: Seat) -> Option<View<G>> {
        state
            .session()
            .filter(|session| seat.index() < session.company.names.len())
            .map(|session| session.view(Some(seat)))
    }

    fn public_view(state: &State<G>) -> Option<View<G>> {
        state.session().map(|session| session.view(None))
    }

    fn status(state: &State<G>) -> Status {
        let Some(session) = state.session() else { return Status::default() };
        let running = || session.clocks.iter().filter(|_| !session.is_paused);
        let seats = session.company.seats().zip(&session.company.names).map(|(seat, name)| SeatStatus {
            name: name.clone(),
            out: session.company.gone.contains(&seat),
            must_answer: false,
            has_turn_to_take: running().any(|clock| clock.wait.who == Some(seat)),
            has_played: running().all(|clock| clock.wait.who != Some(seat)),
            has_held_turn: false,
            missed_turns: 0,
            offers_to_answer: 0,
        });
        Status {
            date: Some(session.date),
            paused: session.is_paused,
            is_report_due: session.is_report_due,
            winners: session.winners.clone(),
            next_deadline: running().map(|clock| clock.deadline).min(),
            seats: seats.collect(),
        }
    }

    fn publication(event: &Event) -> Option<Publication> {
        match event {
            Event::Told(notice) => Some(Publication::Notice(notice.clone())),
            Event::Reported(report) => Some(Publication::TableReport(report.clone())),
            Event::Changed(_) | Event::Rolled { .. } => None,
        }
    }

    fn votes(state: &State<G>) -> Vec<(Seat, Vec<Seat>)> {
        state.session().iter().flat_map(|session| &session.company.votes).map(|seat| (*seat, Vec::new())).collect()
    }
}
