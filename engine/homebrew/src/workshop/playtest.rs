//! One whole game between bots, and the check that it replays.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::Instant,
};

use galaxy_engine::{
    game::{self, Failure},
    kit::{
        chance::Chance,
        refusal::{Cause, Refusal},
        seat::Seat,
    },
};

use super::{
    Problem,
    lab::Study,
    lines::quoted,
    table::{Input, Table, player_names},
};
use crate::{
    bots::{self, Strength, dice_of},
    desk::Access,
    referee::Instruction,
    script::{Hook, Scene},
    state::State,
};

/// A game that referees itself is stuck if no record changes for so many turns.
const MOST_STILL_TURNS: u32 = 20;
/// A replay is stored and loaded again this often, as a server's restart would.
const STEPS_BETWEEN_RESTARTS: usize = 97;

pub(super) struct Game {
    pub table: Table,
    /// By seat, as are the next two.
    pub names: Vec<String>,
    /// Empty if the script names none.
    pub teams: Vec<String>,
    pub strengths: Vec<Strength>,
    /// As an example's lines.
    pub transcript: String,
    chance: Chance,
}

pub(super) enum Stop {
    Problem(Problem),
    OutOfTime,
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        let line = if let Cause::Script(line) = refusal.cause { line } else { 1 };
        Self::Problem(Problem::in_script(line, refusal.cited()))
    }
}

impl Game {
    pub fn new(study: &Study<'_>, seed: u64) -> Result<Self, Stop> {
        let names = player_names(study.file, study.players);
        Ok(Self {
            table: Table::new(study.file, &names, seed)?,
            names,
            teams: Vec::new(),
            strengths: Vec::new(),
            transcript: format!("players {}\nseed {seed}\n", study.players),
            chance: Chance::new(seed),
        })
    }

    fn scene(&self) -> Scene {
        self.table.state.scene(Vec::new())
    }

    fn give_orders(&mut self, seat: Seat) -> Result<(), Refusal> {
        let view = self.table.state.view_of(Some(seat));
        let orders = bots::plan(&view, view.choices()?, self.strengths[seat.index()], &mut self.chance);
        let is_in_order = view.turn.is_some_and(|turn| turn.phase.in_seat_order);
        for order in orders.into_iter().chain(["ready".to_owned()]) {
            if order != "ready" || is_in_order {
                self.transcript += &format!("{}: {order}\n", quoted(&self.names[seat.index()]));
            }
            self.table.take(Input::Line(seat, order))?;
        }
        Ok(())
    }

    /// To its end, or to the study's last turn.
    pub fn play(&mut self, study: &Study<'_>, seed: u64, deadline: Option<Instant>) -> Result<(), Stop> {
        let design = &study.file.design;
        self.table.resolve()?;
        let sides = self.table.state.seated();
        if let Some(script) = design.script_with(Hook::Team) {
            let teams = sides.iter().map(|side| script.team(self.scene(), *side)).collect::<Result<_, _>>();
            self.teams = teams.map_err(|fault| fault.refusal(true))?;
        }
        self.strengths =
            (0..sides.len()).map(|seat| study.lineup.strength(seat, sides.len(), self.teams.get(seat), seed)).collect();
        let mut last_change = (0, Arc::clone(&self.table.state.world));
        while self.table.state.winners.is_none() && self.table.state.turn_number() <= study.most_turns {
            while let Some(seat) = self.table.unready().first() {
                if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    return Err(Stop::OutOfTime);
                }
                self.give_orders(*seat)?;
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(Stop::OutOfTime);
            }
            self.transcript += "resolve\n";
            self.table.resolve()?;
            // A bot passes over a score that fails, since its world may be one that could never be.
            if let Some((script, side)) = design.script_with(Hook::Score).zip(self.chance.pick(&sides)) {
                script.score(self.scene(), *side).map_err(|fault| fault.refusal(true))?;
            }
            let state = &self.table.state;
            if state.world != last_change.1 {
                last_change = (state.turn_number(), Arc::clone(&state.world));
            } else if state.is_unattended() && state.turn_number() > last_change.0 + MOST_STILL_TURNS {
                let line = design.script.as_ref().and_then(|script| script.line_of(Hook::Winners)).unwrap_or(1);
                let message = format!(
                    "The game is stuck: nothing has changed for {MOST_STILL_TURNS} turns, and it does not end."
                );
                return Err(Stop::Problem(Problem::in_script(line, message)));
            }
        }
        Ok(())
    }

    /// Gives every input again as a site would, and also applies the events alone. Returns a digest of those.
    pub fn replay(&self, seed: u64) -> Result<u64, String> {
        let [mut again, mut applied] = [(); 2].map(|()| Box::new(State::default()) as Box<dyn game::State>);
        let (mut dice, mut digest) = (dice_of(seed, &[]), DefaultHasher::new());
        let snapshot = |state: &dyn game::State| state.snapshot().map_err(|error| error.to_string());
        for ((input, events), step) in self.table.log.iter().zip(1..) {
            let mut run = || -> Result<bool, Failure> {
                if step % STEPS_BETWEEN_RESTARTS == 0 {
                    again.restore(&again.snapshot()?)?;
                }
                let outcome = match input.clone() {
                    Input::Line(seat, line) => again.play(seat, &line, &mut dice, 0),
                    Input::Directive(directive) => again.obey(&directive, &mut dice, 0),
                    Input::Act(act) => {
                        again.obey(&Instruction { access: Access::Full, act }.directive()?, &mut dice, 0)
                    }
                }?;
                outcome.events.hash(&mut digest);
                applied.replay(&outcome.events)?;
                Ok(outcome.events == serde_json::to_string(events)?)
            };
            if !run().is_ok_and(|is_same| is_same) {
                return Err(format!("Played again, step {step} of the game comes out differently."));
            }
        }
        if snapshot(&*applied)? != snapshot(&self.table.state)? {
            return Err("The game’s events do not add up to the game.".to_owned());
        }
        Ok(digest.finish())
    }
}
