//! What a step of the log records. An event holds an outcome, so applying it takes no rule.

use std::sync::Arc;

use galaxy_engine::{
    game::Publication,
    kit::{dice::Dice, name::Name, notice::Notice, seat::Seat},
};
use serde::{Deserialize, Serialize};

use crate::{
    design::Design,
    orders::{Order, Origin},
    report::Report,
    sight::Sighting,
    state::{Calendar, Player, Results, Roll, Source, State, Step, Turn},
    world::{Record, RecordId, World},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Event {
    /// Before the start, in place of all that there was.
    Loaded(Arc<Design>, Arc<World>),
    Designed(Arc<Design>),
    Worked(Arc<Step>),
    Undone(u32),
    Started {
        mix: String,
    },
    NoGameMaster(bool),
    ScriptRan,
    /// With the fault, as everyone may read it. None when play goes on.
    Halted(Option<String>),
    Day(Calendar),
    /// The next seat takes this side, under this name.
    Seated(Arc<Record>),
    Renamed(Seat, Name),
    Left(Seat),
    Ordered(Arc<Order>),
    Cancelled(RecordId, Vec<u32>),
    Standing(Seat, Arc<Vec<Order>>),
    Ready(Seat, bool),
    Rolled(Roll),
    /// By its place among the rolls.
    RollShown(usize),
    Published(Vec<Sighting>),
    Results(Seat, Arc<Results>),
    Reported(Arc<Report>),
    PhaseOver,
    Turn(Turn),
    Won(Vec<Seat>),
    Told(Notice),
}

impl Event {
    pub fn publication(&self) -> Option<serde_json::Result<Publication>> {
        match self {
            Self::Told(notice) => Some(Ok(Publication::Notice(notice.clone()))),
            Self::Reported(report) => Some(serde_json::to_string(report).map(Publication::Report)),
            _ => None,
        }
    }
}

impl State {
    pub(crate) fn rebuild_draft(&mut self) {
        let mut draft = World::clone(&self.world);
        self.work.iter().for_each(|step| draft.apply(&step.changes));
        // A step may be older than a player's seat or name.
        for player in &self.players {
            draft.edit(player.side).into_iter().for_each(|side| side.name = player.name.clone());
        }
        self.draft = Arc::new(draft);
        self.views = Arc::default();
    }

    /// What the seed gives next. `cards` is how many are drawn from a deck.
    pub(crate) fn next_faces(&self, dice: &mut Dice, by: Option<Seat>, source: &Source, cards: usize) -> Vec<u32> {
        let stream = Roll::stream(by, source);
        let (used, stream) = (self.uses.get(&stream).copied().unwrap_or(0), format!("{}/{stream}", self.mix));
        let deck = || if let Source::Deck(kind) = source { self.draft.deck(kind) } else { Vec::new() };
        source.faces(dice, &stream, used, cards, deck)
    }

    fn change_player(&mut self, seat: Seat, change: impl FnOnce(&mut Player)) {
        self.players.get_mut(seat.index()).map(change);
    }

    fn redesign(&mut self, design: &Arc<Design>) {
        let stored_alike = self.design.kinds == design.kinds;
        if self.design.script != design.script {
            self.former_script.clone_from(&self.design.script);
        }
        self.design = Arc::clone(design);
        (self.is_designed, self.views) = (true, Arc::default());
        if stored_alike {
            return;
        }
        for world in [&mut self.world, &mut self.opening] {
            Arc::make_mut(world).retain(|record| record.conform(design));
        }
        for step in &mut self.work {
            Arc::make_mut(step).changes.put.retain_mut(|record| record.conform(design));
        }
        Arc::make_mut(&mut self.sightings).conform(design);
        self.rebuild_draft();
    }

    fn count_absences(&mut self) {
        let Some(turn) = self.turn.as_ref().filter(|turn| turn.number > 0 && !turn.hides_who_is_ready) else { return };
        for (seat, player) in (0..).map(Seat).zip(&mut self.players) {
            let has_ordered =
                self.orders.iter().any(|order| order.side == player.side && order.origin != Origin::Standing);
            if player.is_ready || has_ordered {
                player.missed_phases = 0;
            } else if turn.phase.in_seat_order || turn.awaited.contains(&seat) {
                player.missed_phases += 1;
            }
        }
    }

    fn publish(&mut self) {
        self.settled.extend(self.work.drain(..).filter_map(|step| step.settles.clone()));
        (self.world, self.views) = (Arc::clone(&self.draft), Arc::default());
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        self.desks = Arc::default();
        if matches!(
            event,
            Event::Loaded(..) | Event::Designed(_) | Event::Worked(_) | Event::Undone(_) | Event::Published(_)
        ) {
            self.edits += 1;
        }
        match event {
            Event::Loaded(design, world) => {
                let (design, world) = (Arc::clone(design), Arc::clone(world));
                *self = Self {
                    design,
                    draft: Arc::clone(&world),
                    world,
                    is_designed: true,
                    edits: self.edits,
                    is_a_trial: self.is_a_trial,
                    ..Self::default()
                };
            }
            Event::Designed(design) => self.redesign(design),
            Event::Worked(step) => {
                Arc::make_mut(&mut self.draft).apply(&step.changes);
                self.work.push(Arc::clone(step));
            }
            Event::Undone(number) => {
                for at in self.work.extract_if(.., |step| step.number == *number).filter_map(|step| step.roll) {
                    Arc::make_mut(&mut self.rolls).get_mut(at).into_iter().for_each(|roll| roll.is_discarded = true);
                }
                self.rebuild_draft();
            }
            Event::Started { mix } => {
                self.publish();
                (self.mix, self.opening) = (mix.clone(), Arc::clone(&self.world));
            }
            Event::NoGameMaster(has_none) => self.has_no_game_master = *has_none,
            Event::ScriptRan => self.has_script_run = true,
            Event::Halted(fault) => self.fault.clone_from(fault),
            Event::Day(calendar) => self.calendar = Some(*calendar),
            Event::Seated(side) => {
                Arc::make_mut(&mut self.world).put(Arc::clone(side));
                self.players.push(Player {
                    name: side.name.clone(),
                    side: side.id,
                    is_out: false,
                    is_ready: false,
                    rolls_made: 0,
                    missed_phases: 0,
                    standing: Arc::default(),
                    results: Arc::default(),
                });
                self.rebuild_draft();
            }
            Event::Renamed(seat, name) => {
                self.change_player(*seat, |player| player.name = name.clone());
                let side = self.players.get(seat.index()).and_then(|it| Arc::make_mut(&mut self.world).edit(it.side));
                side.into_iter().for_each(|side| side.name = name.clone());
                self.rebuild_draft();
            }
            Event::Left(seat) => self.change_player(*seat, |player| player.is_out = true),
            Event::Ordered(order) => self.orders.push(Arc::clone(order)),
            Event::Cancelled(side, numbers) => {
                self.orders.retain(|order| order.side != *side || !numbers.contains(&order.number));
            }
            Event::Standing(seat, orders) => self.change_player(*seat, |player| player.standing = Arc::clone(orders)),
            Event::Ready(seat, is_ready) => self.change_player(*seat, |player| player.is_ready = *is_ready),
            Event::Rolled(roll) => {
                *self.uses.entry(Roll::stream(roll.by, &roll.source)).or_default() += roll.faces.len() as u64;
                roll.by.into_iter().for_each(|seat| self.change_player(seat, |player| player.rolls_made += 1));
                Arc::make_mut(&mut self.rolls).push(roll.clone());
            }
            Event::RollShown(at) => Arc::make_mut(&mut self.public_rolls).push(*at),
            Event::Published(sightings) => {
                self.publish();
                sightings.iter().for_each(|sighting| Arc::make_mut(&mut self.sightings).apply(sighting));
            }
            Event::Results(seat, results) => self.change_player(*seat, |player| player.results = Arc::clone(results)),
            Event::Reported(report) => {
                self.last_reports.insert(report.turn, report.number);
                self.latest = Some(Arc::clone(report));
            }
            Event::PhaseOver => {
                self.count_absences();
                self.orders.clear();
                self.settled.clear();
                (self.has_script_run, self.fault) = (false, None);
                self.players.iter_mut().for_each(|player| (player.is_ready, player.rolls_made) = (false, 0));
            }
            Event::Turn(turn) => {
                if self.turn_number() == 0 {
                    self.views = Arc::default();
                }
                self.turn = Some(turn.clone());
            }
            Event::Won(winners) => self.winners = Some(winners.clone()),
            Event::Told(_) => {}
        }
    }
}
