//! Taking moves back. Only a move that rolled nothing, drew nothing and showed nothing is remembered for it.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::value::to_raw_value;

use super::{
    Clock, Session, Tabletop, View, Who,
    effects::Ledger,
    judging::Accepted,
    patch::{self, Patch},
    session::Occasion,
    state::Event,
};
use crate::kit::{
    notice::{Audience, Topic},
    prose::count,
    refusal::Refusal,
    seat::Seat,
};

const MOST_REMEMBERED: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Remembered {
    who: Who,
    /// What the log said of it.
    told: String,
    back: Patch,
    /// Its player's clocks, each with the time that was left for a deadline, so that an undo buys none.
    clocks: Vec<Clock>,
}

/// Oldest first. It is a map so that a move's event holds only its own entry.
pub(super) type History = BTreeMap<u32, Remembered>;

/// How far back the viewer's last move lies. Every reader could work it out from the log.
#[derive(Clone, Debug, Serialize)]
pub struct Undo {
    pub told: String,
    /// Moves of others since, which would be undone with it.
    pub later_moves: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UndoRequest {
    pub by: Who,
    /// Those who have yet to agree.
    pub awaited: Vec<Seat>,
}

/// All that a move can change, and that an undo changes back.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Position<G: Tabletop> {
    open: G::Open,
    pub secret: G::Secret,
    ledger: Ledger,
}

impl<G: Tabletop> View<G> {
    pub(super) fn judge_undo(&self) -> Result<Accepted<G>, Refusal> {
        match (&self.undo, &self.company.undo_request) {
            (_, Some(_)) => Err(Refusal::unknown("The table is already being asked to undo a move.")),
            (Some(_), None) => Ok(Accepted::Undo),
            (None, None) => Err(Refusal::unknown(
                "You have no move to undo. Nothing is undone across a roll, a draw or anything hidden being shown.",
            )),
        }
    }
}

impl<G: Tabletop> Session<G> {
    pub(super) fn position(&self) -> Position<G> {
        Position { open: self.open.clone(), secret: self.secret.clone(), ledger: self.company.ledger.clone() }
    }

    pub(super) fn undo_for(&self, who: Who) -> Option<Undo> {
        let (later_moves, own) = self.history.values().rev().enumerate().find(|(_, each)| each.who == who)?;
        Some(Undo { told: own.told.clone(), later_moves })
    }

    pub(super) fn forget_moves(&mut self) {
        self.history.clear();
        self.drop_undo_request();
    }

    pub(super) fn drop_undo_request(&mut self) {
        if self.company.undo_request.is_some() {
            Arc::make_mut(&mut self.company).undo_request = None;
        }
    }

    /// `events` are the move's own. A notice for one player, or of a loyalty, has shown something.
    pub(super) fn remember_move(&mut self, who: Who, before: &Position<G>, clocks: Vec<Clock>, events: &[Event]) {
        let mut notices = events.iter().filter_map(|event| if let Event::Told(it) = event { Some(it) } else { None });
        let has_shown =
            notices.clone().any(|notice| notice.audience != Audience::Everyone || notice.topic == Topic::Spies);
        let back = || patch::between(&to_raw_value(&self.position())?, &to_raw_value(before)?);
        let Some(back) = (!has_shown).then(back).and_then(Result::ok) else { return self.history.clear() };
        if back.is_empty() {
            return;
        }
        let told = notices.next().map(|notice| notice.text.clone()).unwrap_or_default();
        let number = self.history.last_key_value().map_or(0, |(last, _)| last + 1);
        self.history.insert(number, Remembered { who, told, back, clocks });
        if self.history.len() > MOST_REMEMBERED {
            self.history = self.history.split_off(&(number - MOST_REMEMBERED as u32 / 2));
        }
    }

    /// At once if nobody else has moved since.
    pub(super) fn ask_to_undo(&mut self, who: Who, at: &mut Occasion<'_>) {
        let Some(Undo { told, later_moves }) = self.undo_for(who) else { return };
        let others = self.company.seats().filter(|seat| Some(*seat) != who && !self.company.is_absent(*seat));
        let awaited: Vec<Seat> = others.collect();
        if later_moves == 0 || awaited.is_empty() {
            return self.undo(who, at);
        }
        let news = format!(
            "{} asks to undo “{told}” and {} since. Everyone must agree.",
            self.company.name(who),
            count(later_moves, "move")
        );
        Arc::make_mut(&mut self.company).undo_request = Some(UndoRequest { by: who, awaited });
        self.referee(at).announce(Topic::Campaign, news);
    }

    pub(super) fn agree_to_undo(&mut self, who: Who, at: &mut Occasion<'_>) {
        let Some(request) = &mut Arc::make_mut(&mut self.company).undo_request else { return };
        request.awaited.retain(|seat| Some(*seat) != who);
        let agreed = request.awaited.is_empty().then_some(request.by);
        self.referee(at).log_of(who, "agrees to the undo");
        if let Some(by) = agreed {
            self.drop_undo_request();
            self.undo(by, at);
        }
    }

    fn undo(&mut self, who: Who, at: &mut Occasion<'_>) {
        let Some(Undo { told, later_moves }) = self.undo_for(who) else { return };
        let restored = serde_json::to_value(self.position()).ok().and_then(|mut state| {
            let undone = self.history.values().rev().take(later_moves + 1);
            patch::apply(&mut state, undone.flat_map(|each| &each.back)).ok()?;
            serde_json::from_value::<Position<G>>(state).ok()
        });
        let Some(Position { open, secret, ledger }) = restored else {
            self.forget_moves();
            return self.referee(at).log("That move can no longer be undone.");
        };
        (self.open, self.secret, Arc::make_mut(&mut self.company).ledger) = (open, secret, ledger);
        let clocks = (0..=later_moves).filter_map(|_| self.history.pop_last()).last().map(|(_, own)| own.clocks);
        let clocks = clocks.into_iter().flatten().map(|clock| Clock { deadline: at.now + clock.deadline, ..clock });
        self.set_aside = clocks.collect();
        self.stage = G::stage(&self.open);
        let since =
            if later_moves == 0 { String::new() } else { format!(", with {} since", count(later_moves, "move")) };
        self.referee(at).log_of(who, format!("undoes “{}”{since}", told.trim_end_matches('.')));
    }
}
