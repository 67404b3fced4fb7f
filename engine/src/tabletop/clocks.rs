//! Who is awaited and until when, and the moves that the referee makes for players.

use std::sync::Arc;

use super::{Clock, Players, Session, Tabletop, View, Wait, Who, game::CLOCK, judging::Accepted, session::Occasion};
use crate::kit::{HOUR, Moment, notice::Topic};

/// No stage of a game takes this many defaults of one seat.
const MOST_DEFAULTS: usize = 200;
/// At one time, so that a game whose only player has nothing left to do does not race to its end.
const MOST_DEFAULTS_WHILE_AWAY: usize = 60;
const MOST_APPLIED_KEPT: usize = 8;
const MOST_STEPS: usize = 20_000;

/// A wait that a game can put to several players, of whom any one answers for all.
pub const ANYONE_SECONDS: &str = "second the declaration that ends the game, or object";
pub(super) const ANYONE_DECLARES: &str = "declare what is owed";
// Play goes on beside these two.
const ANYONE_SECONDS_MEANWHILE: &str = "second the declaration, or object";
const AGREES: &str = "agree to the undo, or object";

pub(super) fn is_aside(wait: &Wait) -> bool {
    [ANYONE_SECONDS_MEANWHILE, AGREES].contains(&&*wait.what)
}

pub(super) fn is_for_anyone(wait: &Wait) -> bool {
    [ANYONE_SECONDS, ANYONE_DECLARES, ANYONE_SECONDS_MEANWHILE].contains(&&*wait.what)
}

impl<G: Tabletop> View<G> {
    /// The order that the referee gives if the viewer's time for this runs out.
    pub(super) fn fallback_for(&self, wait: &Wait) -> Option<String> {
        match self.resolutions() {
            _ if is_aside(wait) => Some("object".to_owned()),
            [] => G::fallback(self),
            _ => self.fallback_for_cards(),
        }
    }
}

impl<G: Tabletop> Session<G> {
    fn waits(&self) -> Vec<Wait> {
        let company = &*self.company;
        let mut waits = self.waits_for_cards().unwrap_or_else(|| G::waits(&self.open));
        if let Some((proposer, _)) = &company.proposal {
            let others = company.seats().filter(|seat| ![*proposer, company.proposers_seat].contains(&Some(*seat)));
            let others = others.filter(|seat| !company.is_absent(*seat));
            waits.extend(others.map(|seat| Wait::on(seat, ANYONE_SECONDS_MEANWHILE)));
        }
        waits.extend(company.undo_request.iter().flat_map(|it| &it.awaited).map(|seat| Wait::on(*seat, AGREES)));
        // A bot or a default would answer before any person could.
        let is_persons = |wait: &Wait| wait.who.is_some_and(|seat| company.is_present_person(seat));
        let asked: Vec<String> =
            waits.iter().filter(|it| is_for_anyone(it) && is_persons(it)).map(|it| it.what.clone()).collect();
        waits.retain(|wait| is_persons(wait) || !asked.contains(&wait.what));
        waits
    }

    /// Gives an order for a seat, even one that has left. Returns whether it was legal.
    fn order_for(&mut self, who: Who, order: impl FnOnce(&View<G>) -> Option<String>, at: &mut Occasion<'_>) -> bool {
        let mut view = View { is_paused: false, ..self.view(who) };
        if !view.company.gone.is_empty() {
            view.company = Arc::new(Players { gone: Vec::new(), ..(*view.company).clone() });
        }
        let Some(Ok(Accepted::Move(effect) | Accepted::Remark(effect))) = order(&view).map(|line| view.judge(&line))
        else {
            return false;
        };
        effect(&mut self.referee(at));
        true
    }

    fn default_for(&mut self, wait: &Wait, at: &mut Occasion<'_>) -> bool {
        self.order_for(wait.who, |view| view.fallback_for(wait), at)
    }

    /// A game finds one from what lies face up, so its speed tells nothing.
    fn make_a_forced_move(&mut self, at: &mut Occasion<'_>) -> bool {
        if !self.company.is_automatic() || self.waits_for_cards().is_some() {
            return false;
        }
        let public = self.view(None);
        let mut awaited =
            public.clocks.iter().filter(|clock| !is_aside(&clock.wait)).filter_map(|clock| clock.wait.who);
        awaited
            .any(|seat| G::forced(&public, seat).is_some_and(|order| self.order_for(Some(seat), |_| Some(order), at)))
    }

    /// One step of a card, a forced move or an advance order. Returns whether there was one.
    fn act_unasked(&mut self, at: &mut Occasion<'_>) -> bool {
        self.resolve_a_step(at) || self.make_a_forced_move(at) || (!self.is_paused && self.follow_a_plan(at))
    }

    /// Does all that needs nobody who is here.
    pub(super) fn settle(&mut self, at: &mut Occasion<'_>) {
        let mut defaults_while_away = 0;
        for _ in 0..MOST_STEPS {
            self.step(at);
            if self.winners.is_some() {
                return;
            }
            if self.act_unasked(at) {
                continue;
            }
            let company = Arc::clone(&self.company);
            let is_watched = !self.is_paused
                && defaults_while_away < MOST_DEFAULTS_WHILE_AWAY
                && company.seats().any(|seat| company.is_present_person(seat));
            let is_skipped = |seat| company.gone.contains(&seat) || (is_watched && company.away.contains(&seat));
            let absent = self.clocks.iter().find(|clock| clock.wait.who.is_some_and(is_skipped));
            let Some(wait) = absent.map(|clock| clock.wait.clone()) else { return };
            if !self.default_for(&wait, at) {
                return;
            }
            defaults_while_away += usize::from(wait.who.is_some_and(|seat| !company.gone.contains(&seat)));
        }
        self.step(at);
    }

    /// Lets the game run on, ends it if it is over, and winds the clocks.
    pub(super) fn step(&mut self, at: &mut Occasion<'_>) {
        G::settle(&mut self.referee(at));
        let Players { gone, votes, .. } = &*self.company;
        let is_called_off = self.company.seats().all(|seat| gone.contains(&seat) || votes.contains(&seat));
        self.winners =
            G::winners(&self.open).map(|seats| seats.into_iter().filter(|seat| !gone.contains(seat)).collect());
        if self.winners.is_none() && is_called_off {
            self.winners = Some(Vec::new());
            self.referee(at)
                .announce(Topic::Campaign, "Nobody left in the game wishes to play on, so it ends with no winner.");
        }
        if self.winners.is_some() {
            self.clocks.clear();
            Arc::make_mut(&mut self.company).proposal = None;
            self.forget_moves();
            return self.report(at);
        }
        let stage = G::stage(&self.open);
        if stage != self.stage && !self.company.ledger.applied.is_empty() {
            // A card can end its stage, and must not be declared again just after.
            let applied = &mut Arc::make_mut(&mut self.company).ledger.applied;
            applied.retain(|(by, _)| by.is_none());
            applied.drain(..applied.len().saturating_sub(MOST_APPLIED_KEPT));
        }
        self.stage = stage;
        self.wind_clocks(at);
    }

    /// A wait that its player set aside goes on from where it was, unless someone else's move has brought it back.
    fn wind_clocks(&mut self, at: &Occasion<'_>) {
        let (waits, stage) = (self.waits(), &self.stage);
        let is_called_back = |who: Who| {
            Some(who) != at.actor
                && waits.iter().any(|wait| wait.who == who)
                && self.clocks.iter().all(|clock| clock.wait.who != who)
        };
        self.set_aside.retain(|old| old.stage == *stage && !is_called_back(old.wait.who));
        let fresh = at.now + Moment::from(self.company.number(CLOCK)) * HOUR;
        let wound = |wait: Wait| {
            let deadline_in = |clocks: &[Clock]| {
                clocks.iter().find(|clock| clock.wait == wait && clock.stage == *stage).map(|clock| clock.deadline)
            };
            let resumed =
                deadline_in(&self.set_aside).map(|deadline| if deadline > at.now { deadline } else { at.now + HOUR });
            Clock { deadline: deadline_in(&self.clocks).or(resumed).unwrap_or(fresh), wait, stage: stage.clone() }
        };
        self.clocks = waits.into_iter().map(wound).collect();
        self.set_aside.retain(|old| self.clocks.iter().all(|clock| clock.wait != old.wait));
    }

    /// A late player is away until their next order, so that an absence costs one wait.
    pub(super) fn pass_deadlines(&mut self, at: &mut Occasion<'_>) {
        let is_own = |wait: &Wait| !is_aside(wait) && !is_for_anyone(wait);
        let late = self.clocks.iter().filter(|clock| clock.deadline <= at.now && is_own(&clock.wait));
        for seat in late.filter_map(|clock| clock.wait.who).collect::<Vec<_>>() {
            if !self.company.away.contains(&seat) {
                Arc::make_mut(&mut self.company).away.push(seat);
            }
        }
        while let Some(Clock { wait, stage, .. }) = self.clocks.iter().find(|clock| clock.deadline <= at.now).cloned() {
            let late = self.company.name(wait.who);
            self.referee(at).announce(
                Topic::Campaign,
                format!("{late} did not {} in time, so the referee gives the safe default.", wait.what),
            );
            let mut next = Some(wait.clone());
            for _ in 0..MOST_DEFAULTS {
                if !next.is_some_and(|next| self.default_for(&next, at)) {
                    break;
                }
                self.step(at);
                while self.winners.is_none() && self.act_unasked(at) {
                    self.step(at);
                }
                let is_next = |it: &&Clock| it.wait.who == wait.who && it.stage == stage && is_own(&it.wait);
                next = self.clocks.iter().find(is_next).map(|clock| clock.wait.clone()).filter(|_| is_own(&wait));
            }
            self.clocks.retain(|clock| clock.wait != wait || clock.deadline > at.now);
            self.forget_moves();
            if self.winners.is_none() {
                self.settle(at);
            }
        }
    }
}
