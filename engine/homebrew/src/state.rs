//! A campaign's whole state: its design, its records as published and as the referee has left them, and its orders.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use galaxy_engine::{
    game::{self, Closing, Directive, Failure, Outcome, PhaseStatus, Publication, SeatStatus, Status},
    kit::{
        Moment,
        dice::{Dice, Expression},
        name::Name,
        seat::Seat,
    },
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::desk::{Access, Desk};
use crate::{
    design::{Design, Phase},
    events::Event,
    orders::Order,
    referee::Referee,
    report::Report,
    script::{Hook, Script},
    sight::{Sightings, Viewer, project},
    world::{Changes, Record, RecordId, World},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub(crate) design: Arc<Design>,
    /// Its author has chosen what to start from.
    pub(crate) is_designed: bool,
    /// As last published. Every player's view comes from this.
    pub(crate) world: Arc<World>,
    pub(crate) sightings: Arc<Sightings>,
    /// What the referee has done since.
    pub(crate) work: Vec<Arc<Step>>,
    /// `world` after `work`.
    #[serde(skip)]
    pub(crate) draft: Arc<World>,
    /// As the game started, for its file.
    pub(crate) opening: Arc<World>,
    /// Counts the referee's acts.
    pub(crate) edits: u32,
    pub(crate) calendar: Option<Calendar>,
    /// A host referees with open orders, or the script does alone.
    pub(crate) has_no_game_master: bool,
    /// In this phase.
    pub(crate) has_script_run: bool,
    /// Why the script has stopped the clock.
    pub(crate) fault: Option<String>,
    /// The one that the present script replaced.
    pub(crate) former_script: Option<Arc<Script>>,
    /// It is played in the workshop, where nothing is secret and a fault can say all.
    #[serde(skip)]
    pub(crate) is_a_trial: bool,
    /// The players' mottoes, in the name of every stream of dice.
    pub(crate) mix: String,
    pub(crate) players: Vec<Player>,
    pub(crate) turn: Option<Turn>,
    pub(crate) orders: Vec<Arc<Order>>,
    /// The keys of the orders and routines that a correction has published in this phase.
    pub(crate) settled: BTreeSet<String>,
    pub(crate) rolls: Arc<Vec<Roll>>,
    /// Places in `rolls`, in the order in which they became public.
    pub(crate) public_rolls: Arc<Vec<usize>>,
    /// How far each stream of dice has been used.
    pub(crate) uses: BTreeMap<String, u64>,
    pub(crate) latest: Option<Arc<Report>>,
    /// For each turn, the number of its last report.
    pub(crate) last_reports: BTreeMap<u32, u32>,
    pub(crate) winners: Option<Vec<Seat>>,
    /// Views of `world`, each made when it is first asked for.
    #[serde(skip)]
    pub(crate) views: Arc<Mutex<HashMap<Viewer, Arc<World>>>>,
    /// Likewise, until the next event.
    #[serde(skip)]
    pub(crate) desks: Arc<Mutex<HashMap<Access, Arc<Desk>>>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Calendar {
    pub date: Date,
    pub is_paused: bool,
    /// Unknown on the first day.
    pub began_at: Option<Moment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Player {
    pub name: Name,
    pub side: RecordId,
    pub is_out: bool,
    pub is_ready: bool,
    pub rolls_made: usize,
    /// In a row. Those that hide who is ready do not count.
    pub missed_phases: usize,
    pub standing: Arc<Vec<Order>>,
    pub results: Arc<Results>,
}

/// What a player was told when a turn was last published.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub title: String,
    pub lines: Vec<String>,
}

/// The phase in play. All of it is public.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// 0 while the referee sets the game up.
    pub number: u32,
    /// Raised whenever orders open or close.
    pub serial: u32,
    pub title: String,
    pub phase: Phase,
    /// Those who are in play and, in seat order, have not had their go.
    pub awaited: Vec<Seat>,
    pub is_closed: bool,
    pub closes: Option<Closing>,
    pub hides_who_is_ready: bool,
    /// The only seats that the script has called to it, if it has left any out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub called: Option<Vec<Seat>>,
}

/// What a script has asked to come next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NextPhase {
    pub phase: String,
    pub sides: Option<Vec<RecordId>>,
}

impl Turn {
    /// Those who can give orders now.
    pub fn acting(&self) -> &[Seat] {
        match (self.is_closed, self.phase.in_seat_order) {
            (true, _) => &[],
            (false, true) => &self.awaited[..self.awaited.len().min(1)],
            (false, false) => &self.awaited,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Readers {
    Everyone,
    Sides(Vec<RecordId>),
}

/// One piece of the referee's work. Nobody else learns of it until it is published.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    pub number: u32,
    pub label: String,
    /// Its label was put on the wire.
    pub is_logged: bool,
    pub changes: Changes,
    pub results: Vec<(Readers, String)>,
    pub reveal: Option<Reveal>,
    /// The key of the order that it stands beside.
    pub beside: Option<String>,
    /// The key of the order that it answers, or of the routine that it runs.
    pub settles: Option<String>,
    /// Its place in `rolls`.
    pub roll: Option<usize>,
    pub reads_secrets: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextPhase>,
    /// Those whom the script names, for a game master to confirm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winners: Option<Vec<Seat>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reveal {
    pub records: Vec<RecordId>,
    pub field: Option<String>,
    pub to: Readers,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Roll {
    /// The title of its phase.
    pub when: String,
    /// None for the referee.
    pub by: Option<Seat>,
    pub label: String,
    pub(crate) source: Source,
    /// The dice, or the ids of the cards.
    pub(crate) faces: Vec<u32>,
    /// In words.
    pub result: String,
    #[serde(default)]
    pub is_discarded: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Source {
    Dice(Expression),
    /// By its kind's key.
    Deck(String),
    /// Of so many things, which its faces name by their places.
    Shuffle(u32),
}

impl Source {
    /// What the seed gives after `used` faces of a stream. `count` is how many are taken from a deck or a shuffle.
    pub fn faces(
        &self,
        dice: &mut Dice,
        stream: &str,
        used: u64,
        count: usize,
        deck: impl FnOnce() -> Vec<RecordId>,
    ) -> Vec<u32> {
        let mut faces: Vec<u32> = match self {
            Self::Dice(expression) => return expression.roll(dice, stream, used),
            Self::Deck(_) => deck().into_iter().map(|card| card.0).collect(),
            Self::Shuffle(size) => (0..*size).collect(),
        };
        dice.shuffle(stream, used, &mut faces);
        faces.truncate(count);
        faces
    }
}

impl Roll {
    pub fn sentence(&self) -> String {
        format!("{}: {}", self.label, self.result)
    }

    pub(crate) fn stream(by: Option<Seat>, source: &Source) -> String {
        match (source, by) {
            (Source::Deck(kind), _) => format!("deck/{kind}"),
            (Source::Shuffle(_), _) => "shuffle".to_owned(),
            (Source::Dice(_), Some(seat)) => format!("seat/{}", seat.0),
            (Source::Dice(_), None) => "referee".to_owned(),
        }
    }
}

impl State {
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Orders are revealed when they close, and the referee sees no more than their own seat.
    pub(crate) fn is_open(&self) -> bool {
        self.has_no_game_master && !self.design.referees_itself()
    }

    /// The script referees, and no person does.
    pub fn is_unattended(&self) -> bool {
        self.has_no_game_master && self.design.referees_itself()
    }

    /// Whether the game waits for `Act::Resolve`.
    pub fn is_script_due(&self) -> bool {
        let hooks: &[Hook] = if self.turn_number() == 0 { &[Hook::Setup] } else { &[Hook::Resolve, Hook::Winners] };
        let has_work = !self.has_script_run && hooks.iter().any(|hook| self.design.script_with(*hook).is_some());
        let is_closed = self.turn.as_ref().is_some_and(|turn| turn.is_closed);
        is_closed && self.winners.is_none() && self.fault.is_none() && (has_work || self.is_unattended())
    }

    /// How many have been published.
    pub fn reports(&self) -> u32 {
        self.latest.as_ref().map_or(0, |latest| latest.number)
    }

    /// The number of a turn's last report.
    pub fn report_of_turn(&self, turn: u32) -> Option<u32> {
        self.last_reports.get(&turn).copied()
    }

    pub(crate) fn turn_number(&self) -> u32 {
        self.turn.as_ref().map_or(0, |turn| turn.number)
    }

    pub(crate) fn seated(&self) -> Vec<RecordId> {
        self.players.iter().map(|player| player.side).collect()
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = (Seat, &Player)> {
        (0..).map(Seat).zip(&self.players)
    }

    pub(crate) fn seat_of(&self, side: RecordId) -> Option<Seat> {
        self.seats().find(|(_, player)| player.side == side).map(|(seat, _)| seat)
    }

    pub(crate) fn orders_of(&self, side: RecordId) -> Vec<Order> {
        self.orders.iter().filter(|order| order.side == side).map(|order| (**order).clone()).collect()
    }

    pub(crate) fn is_settled(&self, key: &str) -> bool {
        self.settled.contains(key) || self.work.iter().any(|step| step.settles.as_deref() == Some(key))
    }

    /// Before the first turn is published, there is nothing to see but who plays.
    pub(crate) fn seen_by(&self, viewer: Viewer) -> Arc<World> {
        let views = || self.views.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(world) = views().get(&viewer) {
            return Arc::clone(world);
        }
        let name_only =
            |player: &Player| Arc::new(Record::new(player.side, &self.design.sides().key, player.name.clone()));
        let world = Arc::new(match self.turn_number() == 0 && viewer != Viewer::GameMaster {
            true => self.players.iter().map(name_only).collect(),
            false => project(&self.design, &self.world, &self.sightings, viewer),
        });
        views().insert(viewer, Arc::clone(&world));
        world
    }

    /// The public rolls, each with its number; or, once the game is over, every roll.
    pub fn rolls(&self) -> Vec<(Option<usize>, Roll)> {
        match self.winners {
            Some(_) => self.all_rolls(),
            None => (1..)
                .zip(&*self.public_rolls)
                .filter_map(|(n, at)| Some((Some(n), self.rolls.get(*at)?.clone())))
                .collect(),
        }
    }

    pub(crate) fn all_rolls(&self) -> Vec<(Option<usize>, Roll)> {
        let numbers: HashMap<usize, usize> = self.public_rolls.iter().copied().zip(1..).collect();
        self.rolls.iter().enumerate().map(|(at, roll)| (numbers.get(&at).copied(), roll.clone())).collect()
    }

    /// Works on a copy, so that a refusal changes nothing.
    fn step(
        &mut self,
        dice: &mut Dice,
        now: Moment,
        act: impl FnOnce(&mut Referee<'_>) -> Result<(), galaxy_engine::kit::refusal::Refusal>,
    ) -> Result<Outcome, Failure> {
        let mut referee = Referee::new(self.clone(), dice, now);
        act(&mut referee)?;
        let events;
        (*self, events) = referee.finish();
        Ok(Outcome::of(&events, Event::publication)?)
    }
}

impl game::State for State {
    fn play(&mut self, seat: Seat, line: &str, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure> {
        self.step(dice, now, |referee| referee.play(seat, line))
    }

    fn obey(&mut self, directive: &Directive, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure> {
        self.step(dice, now, |referee| referee.obey(directive))
    }

    fn as_logged(&self, line: &str) -> String {
        line.trim().to_owned()
    }

    fn replay(&mut self, events: &str) -> serde_json::Result<Vec<Publication>> {
        let events: Vec<Event> = serde_json::from_str(events)?;
        events.iter().for_each(|event| self.apply(event));
        events.iter().filter_map(Event::publication).collect()
    }

    fn audit(&mut self, events: &str, dice: &mut Dice) -> Result<u64, String> {
        let events: Vec<Event> = serde_json::from_str(events).map_err(|error| format!("it cannot be read: {error}"))?;
        for event in &events {
            if let Event::Rolled(roll) = event
                && self.next_faces(dice, roll.by, &roll.source, roll.faces.len()) != roll.faces
            {
                return Err(format!("the seed does not give its roll “{}”.", roll.label));
            }
            self.apply(event);
        }
        Ok(0)
    }

    fn snapshot(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }

    fn restore(&mut self, snapshot: &str) -> serde_json::Result<()> {
        *self = serde_json::from_str(snapshot)?;
        self.rebuild_draft();
        Ok(())
    }

    fn copy(&self) -> Box<dyn game::State> {
        Box::new(self.clone())
    }

    fn view(&self, seat: Seat) -> Option<Arc<dyn game::View>> {
        self.players.get(seat.index())?;
        Some(Arc::new(self.view_of(Some(seat))))
    }

    fn status(&self) -> Status {
        let Some((calendar, turn)) = self.calendar.zip(self.turn.as_ref()) else { return Status::default() };
        let is_running = self.winners.is_none();
        let seats = self.seats().map(|(seat, player)| {
            let is_acting = is_running && turn.acting().contains(&seat);
            SeatStatus {
                name: player.name.clone(),
                out: player.is_out,
                must_answer: false,
                question: is_acting.then(|| turn.serial.to_string()),
                has_turn_to_take: is_acting && !player.is_ready && self.fault.is_none(),
                has_played: !is_acting || player.is_ready,
                has_held_turn: false,
                missed_turns: player.missed_phases,
                offers_to_answer: 0,
            }
        });
        Status {
            date: Some(calendar.date),
            paused: calendar.is_paused,
            winners: self.winners.clone(),
            seats: seats.collect(),
            phase: is_running.then(|| PhaseStatus {
                title: turn.title.clone(),
                closes: turn.closes.filter(|_| self.fault.is_none()),
                is_with_referee: turn.is_closed && !self.is_unattended() && !self.is_script_due(),
                is_halted: self.fault.is_some(),
            }),
            ..Status::default()
        }
    }
}
