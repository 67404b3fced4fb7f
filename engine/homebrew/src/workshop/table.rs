//! A game with no site around it, in which every seat is played by one hand.

use std::sync::Arc;

use galaxy_engine::{
    game::Directive,
    kit::{dice::Dice, fields::Form, refusal::Refusal, seat::Seat},
};
use jiff::civil::date;

use crate::{
    NO_GAME_MASTER,
    bots::dice_of,
    design::FOR_A_PLAYER,
    events::Event,
    file::GameFile,
    forms::{Tool, Typed},
    referee::{Act, Referee},
    rows::{self, NAME},
    state::State,
};

const NAMES: [&str; 8] = ["Ash", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Gum", "Holly"];

/// The names of the sides that a file has for players.
fn sides_of(file: &GameFile) -> Vec<String> {
    let is_for_a_player = |row: &rows::Row<'_>| {
        let typed = row.cells.get(FOR_A_PLAYER).map_or("", String::as_str);
        rows::read(&crate::design::Holds::YesNo, typed, |_, _| None).is_ok_and(|value| value.number() == 1)
    };
    let rows = file.rows().unwrap_or_default().into_iter();
    let sides = rows.filter(|row| Some(row.kind) == file.design.kinds.first() && is_for_a_player(row));
    sides.filter_map(|mut row| row.cells.remove(NAME)).collect()
}

/// As many as the file has sides for, or else a middling number.
pub fn usual_players(file: &GameFile) -> usize {
    let (fewest, most) = file.design.seats().into_inner();
    let middling = if file.design.players.is_some() { fewest.midpoint(most).min(fewest + 4) } else { 4 };
    Some(sides_of(file).len()).filter(|sides| *sides > 0).unwrap_or(middling).min(most).max(fewest)
}

pub(super) fn player_names(file: &GameFile, players: usize) -> Vec<String> {
    let spare =
        NAMES.map(str::to_owned).into_iter().chain((NAMES.len() + 1..).map(|number| format!("Player {number}")));
    sides_of(file).into_iter().chain(spare).take(players).collect()
}

/// What a campaign's log would hold.
#[derive(Clone)]
pub(super) enum Input {
    Line(Seat, String),
    Act(Act),
    Directive(Directive),
}

pub(super) struct Table {
    pub state: State,
    pub dice: Dice,
    pub log: Vec<(Input, Vec<Event>)>,
}

impl Table {
    /// The opening is still to be resolved.
    pub fn new(file: &GameFile, names: &[String], seed: u64) -> Result<Self, Refusal> {
        let state = State { is_a_trial: true, ..State::default() };
        let mut table = Self { state, dice: dice_of(seed, &[]), log: Vec::new() };
        table.take(Input::Act(Act::Load(Box::new(file.clone()))))?;
        let options = file.design.referees_itself().then(|| (NO_GAME_MASTER.to_owned(), "yes".to_owned()));
        table.take(Input::Directive(Directive::Start {
            date: date(2001, 1, 1),
            paused: false,
            options: options.into_iter().collect(),
            entries: names.iter().map(|name| [(NAME.to_owned(), name.clone())].into()).collect(),
        }))?;
        Ok(table)
    }

    /// A refusal changes nothing.
    pub fn work(&mut self, act: impl FnOnce(&mut Referee<'_>) -> Result<(), Refusal>) -> Result<Vec<Event>, Refusal> {
        let mut referee = Referee::new(self.state.clone(), &mut self.dice, 0);
        act(&mut referee)?;
        let events;
        (self.state, events) = referee.finish();
        Ok(events)
    }

    pub fn take(&mut self, input: Input) -> Result<(), Refusal> {
        let events = self.work(|referee| match &input {
            Input::Line(seat, line) => referee.play(*seat, line),
            Input::Act(act) => referee.act(act),
            Input::Directive(directive) => referee.obey(directive),
        })?;
        self.log.push((input, events));
        Ok(())
    }

    /// Those who can still give orders.
    pub fn unready(&self) -> Vec<Seat> {
        let acting = self.state.turn.iter().flat_map(|turn| turn.acting()).filter(|_| self.state.winners.is_none());
        acting.copied().filter(|seat| !self.state.players[seat.index()].is_ready).collect()
    }

    /// A seat that has only standing orders lets the deadline pass, since to be ready would waive them.
    fn close(&mut self) -> Result<(), Refusal> {
        while let Some(turn) = self.state.turn.as_ref().filter(|turn| !turn.is_closed) {
            let is_absent = |seat: &Seat| {
                let player = &self.state.players[seat.index()];
                turn.closes.is_some() && !player.standing.is_empty() && self.state.orders_of(player.side).is_empty()
            };
            self.take(match self.unready().into_iter().find(|seat| !is_absent(seat)) {
                Some(seat) => Input::Line(seat, "ready".to_owned()),
                None if turn.closes.is_none() => reject!("This phase has no deadline, and nobody can end it."),
                None => Input::Directive(Directive::EndDay { lost: false, pause_next: false, held: Vec::new() }),
            })?;
        }
        Ok(())
    }

    /// As a game master would who only pressed "Carry out" and "Publish". Returns the orders that were left to them.
    fn finish_by_hand(&mut self) -> Result<Vec<String>, Refusal> {
        let state = &self.state;
        let left: Vec<_> =
            state.orders.iter().filter(|order| !state.is_settled(&order.key())).map(Arc::clone).collect();
        let mut form = Form::new();
        if let Some(winners) = state.work.iter().find_map(|step| step.winners.as_ref()) {
            let ticks = winners.iter().map(|seat| Typed::winner(*seat)).chain([Typed::ENDS.to_owned()]);
            form.extend(ticks.map(|key| (key, "yes".to_owned())));
        }
        for order in &left {
            // One that has no effect, or cannot be paid for, stays unanswered.
            let _ = self.take(Input::Act(Act::Use(Tool::CarryOut, [(Typed::ORDER.to_owned(), order.key())].into())));
        }
        self.take(Input::Act(Act::Use(Tool::Publish, form)))?;
        Ok(left.iter().map(|order| format!("Left for a game master: “{}”.", order.text)).collect())
    }

    /// Closes the phase, and publishes it. Returns what was done, step by step.
    pub fn resolve(&mut self) -> Result<Vec<String>, Refusal> {
        if self.state.winners.is_some() {
            reject!("The game is over.");
        }
        self.close()?;
        let first = self.log.len();
        if self.state.is_script_due() {
            self.take(Input::Act(Act::Resolve))?;
        }
        let left = if self.state.is_unattended() { Vec::new() } else { self.finish_by_hand()? };
        let events = self.log[first..].iter().flat_map(|(_, events)| events);
        let labels = events.filter_map(|event| if let Event::Worked(step) = event { Some(&step.label) } else { None });
        Ok(left.into_iter().chain(labels.map(|label| label.trim_start_matches("Script: ").to_owned())).collect())
    }
}
