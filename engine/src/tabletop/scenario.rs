//! A tabletop game played from a file, for `galaxy play`, the rulebooks' examples and the tests.

use std::collections::BTreeMap;

use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Report, Session, Tabletop, Who,
    game::{REFEREE, option_fields},
    patch,
    session::Occasion,
    state::Event,
};
use crate::{
    draft,
    game::{Directive, Example, ExampleLine, View as _, Worked},
    kit::{
        HOUR, Moment,
        dice::{Dice, Seed},
        fields::Form,
        lookup::hint,
        name::caseless,
        notice::Audience,
        phrase::Line,
        prose::count,
        refusal::Refusal,
        seat::Seat,
        sheet::written,
    },
};

const MAX_STEPS: usize = 10_000;
const MAX_HOURS: u32 = 24 * 366;
const MAX_EXAMPLE_STEPS: usize = 100;
const MAX_EXAMPLE_BYTES: usize = 20_000;
const DAY: Moment = 24 * HOUR;

/// One text, or its lines.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a text, or a list of lines")]
pub enum Text {
    Whole(String),
    Lines(Vec<String>),
}

impl Text {
    pub fn whole(&self) -> String {
        match self {
            Self::Whole(text) => text.clone(),
            Self::Lines(lines) => lines.join("\n"),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a name, or an object with one")]
pub enum Player {
    Named(String),
    Entry { name: String },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default)]
    pub ruleset: String,
    pub start: Option<Date>,
    #[serde(default, deserialize_with = "crate::kit::counts::whole")]
    pub seed: u64,
    #[serde(default)]
    pub options: BTreeMap<String, Value>,
    #[serde(alias = "empires")]
    pub players: Vec<Player>,
    /// The host's files, by name.
    #[serde(default)]
    pub cards: BTreeMap<String, Text>,
    /// The rolls of the set-up.
    #[serde(default, deserialize_with = "crate::kit::counts::whole")]
    pub dice: Vec<u8>,
    #[serde(default)]
    pub steps: Vec<Step>,
    /// In a rulebook, the first step that is shown.
    #[serde(default)]
    pub show_from: usize,
}

/// Its parts are done in the order in which they stand here.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Step {
    /// Puts values straight into the state, by JSON pointer.
    pub set: BTreeMap<String, Value>,
    /// Gives so many safe defaults, each for the first seat that is awaited.
    #[serde(deserialize_with = "crate::kit::counts::whole")]
    pub defaults: u32,
    /// Gives defaults until a wait, or the stage, has these words.
    pub until: Option<String>,
    #[serde(alias = "empire")]
    pub player: Option<String>,
    /// The player's own file, and the side that it is for.
    pub file: Option<Text>,
    pub side: String,
    pub orders: Option<Text>,
    /// The host's orders.
    pub host: Option<Text>,
    #[serde(deserialize_with = "crate::kit::counts::whole")]
    pub hours: u32,
    #[serde(deserialize_with = "crate::kit::counts::whole")]
    pub days: u32,
    #[serde(deserialize_with = "crate::kit::counts::whole")]
    pub dice: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refused {
    pub step: usize,
    pub line: usize,
    pub rule: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Played {
    pub date: Date,
    pub refusals: Vec<Refused>,
    pub wire: Vec<String>,
    pub reports: Vec<Report>,
    /// As any reader sees it.
    pub summary: Vec<String>,
    /// Null until the game is over.
    pub winners: Option<Vec<String>>,
    /// Each player's view.
    pub views: BTreeMap<String, Value>,
    /// Secrets included.
    pub state: Value,
    #[serde(skip)]
    lines: Vec<ExampleLine>,
}

struct Run<G: Tabletop> {
    session: Session<G>,
    dice: Dice,
    now: Moment,
    step: usize,
    events: Vec<Event>,
    refusals: Vec<Refused>,
    lines: Vec<ExampleLine>,
}

/// The seed that a scenario's number stands for.
pub fn seed_of(number: u64) -> Seed {
    let mut seed = Seed::default();
    seed[..8].copy_from_slice(&number.to_le_bytes());
    seed
}

impl Scenario {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.players.iter().map(|(Player::Named(name) | Player::Entry { name })| name.as_str())
    }

    /// Its settings and files, as a game's start takes them.
    fn options<G: Tabletop>(&self) -> Result<Form, String> {
        let (settings, files): (Vec<&str>, Vec<&str>) = (
            option_fields::<G>().iter().map(|field| field.key).collect(),
            G::FILES.iter().map(|file| file.name).collect(),
        );
        let mut form = Form::new();
        for (key, value) in &self.options {
            if !settings.contains(&key.as_str()) {
                return Err(format!("options: there is no setting “{key}”.{}", hint(key, &settings)));
            }
            form.insert(
                key.clone(),
                value.as_bool().map_or_else(|| written(value), |is_on| (if is_on { "on" } else { "off" }).to_owned()),
            );
        }
        // Such a scenario lists every move, and declares what its cards do.
        if self.steps.iter().any(|step| step.orders.is_some() || step.host.is_some()) {
            form.entry(REFEREE.to_owned()).or_insert_with(|| "manual".to_owned());
        }
        for (name, text) in &self.cards {
            let name = name.trim_end_matches(".csv");
            if !files.contains(&name) {
                return Err(format!("cards: there is no file “{name}”.{}", hint(name, &files)));
            }
            form.insert(format!("{name}.csv"), text.whole());
        }
        Ok(form)
    }
}

impl<G: Tabletop> Run<G> {
    /// Returns what everyone, and `who`, was told.
    fn with(
        &mut self,
        who: Who,
        act: impl FnOnce(&mut Session<G>, &mut Occasion<'_>) -> Result<(), Refusal>,
    ) -> Result<Vec<String>, Refusal> {
        let mut at = Occasion::new(&mut self.dice, self.now);
        act(&mut self.session, &mut at)?;
        let told = at.events.iter().filter_map(|event| match event {
            Event::Told(notice)
                if [Some(Audience::Everyone), who.map(Audience::Only)].contains(&Some(notice.audience)) =>
            {
                Some(notice.text.clone())
            }
            _ => None,
        });
        let told = told.collect();
        self.events.extend(at.events);
        Ok(told)
    }

    fn note(&mut self, who: Who, line: usize, input: &str, outcome: Result<Vec<String>, Refusal>) {
        if let Err(refusal) = &outcome {
            self.refusals.push(Refused {
                step: self.step,
                line,
                rule: refusal.rule().map(str::to_owned),
                message: refusal.message.clone(),
            });
        }
        let empire = Some(self.session.company.name(who));
        self.lines.push(ExampleLine { step: self.step, empire, input: input.trim().to_owned(), outcome });
    }

    fn order(&mut self, who: Who, orders: &Text) -> Result<(), String> {
        let text = orders.whole();
        draft::check_size(&text).map_err(|refusal| refusal.message)?;
        for (line, number) in draft::lines(&text).into_iter().zip(1..) {
            if !Line::new(line).is_ok_and(|line| line.phrase().is_empty()) {
                let outcome = self.with(who, |session, at| session.play(who, line, at));
                self.note(who, number, line, outcome);
            }
        }
        Ok(())
    }

    fn give_default(&mut self) -> Result<(), String> {
        let wait = self.session.clocks.first().ok_or("the game is over, so there is no default to give")?.wait.clone();
        let line = self.session.view(wait.who).fallback_for(&wait).ok_or("there is no default to give")?;
        self.order(wait.who, &Text::Whole(line))
    }

    /// Deadlines and day ends, in the order in which they fall. A day is 24 hours.
    fn wait(&mut self, hours: u32) {
        let (until, mut told) = (self.now + Moment::from(hours) * HOUR, Vec::new());
        while self.session.winners.is_none() {
            let day_end = (self.now / DAY + 1) * DAY;
            let (due, directive) = match self.session.clocks.iter().map(|clock| clock.deadline).min() {
                Some(deadline) if deadline < day_end => (deadline.max(self.now), Directive::PassDeadlines),
                _ => (day_end, Directive::EndDay { lost: false, pause_next: false, held: Vec::new() }),
            };
            if due > until {
                break;
            }
            self.now = due;
            told.extend(self.with(None, |session, at| session.direct(&directive, at)).unwrap_or_default());
        }
        self.now = until;
        self.lines.push(ExampleLine {
            step: self.step,
            empire: None,
            input: format!("{} later", count(hours, "hour")),
            outcome: Ok(told),
        });
    }

    fn set(&mut self, values: &BTreeMap<String, Value>) -> Result<(), String> {
        let mut state = serde_json::to_value(&self.session).map_err(|error| error.to_string())?;
        let values: Vec<(String, Value)> = values.clone().into_iter().collect();
        patch::apply(&mut state, &values).map_err(|path| format!("set: the state has no {path}"))?;
        let session: Session<G> = serde_json::from_value(state).map_err(|error| format!("set: {error}"))?;
        let kept = serde_json::to_value(&session).map_err(|error| error.to_string())?;
        if let Some((path, _)) = values.iter().find(|(path, value)| kept.pointer(path).is_none() && !value.is_null()) {
            return Err(format!("set: the state has no {path}"));
        }
        let is_same_company = session.company.names.len() == self.session.company.names.len();
        if !is_same_company || !G::is_sound(&session.open, &session.secret, session.company.names.len()) {
            return Err("set: that names a seat, an area or a pile that the game does not have".to_owned());
        }
        self.session = session;
        self.session.forget_moves();
        let settled = self.with(None, |session, at| {
            session.settle(at);
            Ok(())
        });
        settled.map(drop).map_err(|refusal| refusal.message)
    }

    fn take(&mut self, step: &Step) -> Result<(), String> {
        if !step.set.is_empty() {
            self.set(&step.set)?;
        }
        (0..step.defaults.min(MAX_HOURS)).try_for_each(|_| self.give_default())?;
        if let Some(words) = &step.until {
            let has_come = |session: &Session<G>| {
                session.clocks.iter().any(|clock| clock.wait.what.contains(words) || clock.stage == *words)
            };
            for tries in 0.. {
                match has_come(&self.session) {
                    true => break,
                    false if tries == 1000 => return Err(format!("until: “{words}” never comes")),
                    false => self.give_default()?,
                }
            }
        }
        let named = |name: &String| {
            let found =
                self.session.company.seats().find(|seat| caseless(&self.session.company.name(*seat)) == caseless(name));
            found.ok_or_else(|| format!("no player is called “{name}”"))
        };
        let seat: Option<Seat> = step.player.as_ref().map(named).transpose()?;
        let seat = || seat.ok_or("orders and files need a “player”");
        if let Some(file) = &step.file {
            let load = Directive::Load { seat: seat()?, side: step.side.clone(), text: file.whole() };
            let outcome = self.with(Some(seat()?), |session, at| session.direct(&load, at));
            self.note(Some(seat()?), 0, "(brings a file)", outcome);
        }
        if let Some(orders) = &step.orders {
            self.order(Some(seat()?), orders)?;
        }
        if let Some(orders) = &step.host {
            self.order(None, orders)?;
        }
        match step.days.saturating_mul(24).saturating_add(step.hours) {
            0 => {}
            hours @ ..=MAX_HOURS => self.wait(hours),
            _ => return Err("a step can pass at most 366 days".to_owned()),
        }
        Ok(())
    }
}

pub(super) fn play<G: Tabletop>(scenario: &Scenario) -> Result<Played, String> {
    if scenario.steps.len() > MAX_STEPS {
        return Err(format!("a scenario can have at most {MAX_STEPS} steps"));
    }
    let seed = seed_of(scenario.seed);
    let entries: Vec<Form> = scenario.names().map(|name| [("name".to_owned(), name.to_owned())].into()).collect();
    // Noon, so that a day's deadline falls within the next day.
    let (now, mut dice) = (DAY / 2, Dice::scripted(seed, &scenario.dice));
    let mut at = Occasion::new(&mut dice, now);
    let start = scenario.start.unwrap_or(date(2008, 12, 13));
    let session = Session::<G>::start(start, false, &scenario.options::<G>()?, &entries, &mut at)
        .map_err(|refusal| refusal.cited())?;
    let events = at.events;
    let mut run = Run { session, dice, now, step: 0, events, refusals: Vec::new(), lines: Vec::new() };
    for (step, number) in scenario.steps.iter().zip(1..) {
        (run.step, run.dice) = (number, Dice::scripted(seed, &step.dice));
        run.take(step).map_err(|fault| format!("step {number}: {fault}"))?;
    }
    let Run { session, events, refusals, lines, .. } = run;
    let (mut wire, mut reports) = (Vec::new(), Vec::new());
    for event in events {
        match event {
            Event::Told(notice) if notice.audience == Audience::Everyone => wire.push(notice.text),
            Event::Reported(report) => reports.push(report),
            _ => {}
        }
    }
    let name = |seat: Seat| session.company.name(seat);
    Ok(Played {
        date: session.date,
        summary: session.view(None).in_words(),
        winners: session.winners.as_ref().map(|seats| seats.iter().copied().map(name).collect()),
        views: session
            .company
            .seats()
            .map(|seat| (name(seat), serde_json::to_value(session.view(Some(seat))).unwrap_or_default()))
            .collect(),
        state: serde_json::to_value(&session).map_err(|error| error.to_string())?,
        refusals,
        wire,
        reports,
        lines,
    })
}

/// A fenced block of the kind `play`, under a book's settings.
pub(super) fn example<G: Tabletop>(kind: &str, text: &str, settings: &Form) -> Option<Worked> {
    let worked = || {
        let mut scenario: Scenario = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let weight = |step: &Step| {
            1 + step.defaults as usize / 10
                + step.days as usize
                + step.hours as usize / 24
                + usize::from(step.until.is_some()) * 5
        };
        if text.len() > MAX_EXAMPLE_BYTES || scenario.steps.iter().map(weight).sum::<usize>() > MAX_EXAMPLE_STEPS {
            return Err("This example is too long to be worked in a book.".to_owned());
        }
        for (key, value) in settings.iter().filter(|(key, _)| *key != REFEREE) {
            scenario.options.entry(key.clone()).or_insert_with(|| value.as_str().into());
        }
        let lines = play::<G>(&scenario)?.lines.into_iter().filter(|line| line.step >= scenario.show_from);
        Ok(Example::Play(lines.collect()))
    };
    (kind == "play").then(worked)
}
