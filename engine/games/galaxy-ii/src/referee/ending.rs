//! Leaving the game, and winning it (G2-10.3, G2-10.4, G2-R22).

use galaxy_engine::kit::{notice::Audience, prose::list, seat::Seat};

use super::Referee;
use crate::{
    event::{Change, Event},
    model::{ForceRef, Known},
    report::{colonized_planets, needed_to_win},
};

impl Referee<'_> {
    /// `how` completes "The empire …".
    pub(super) fn remove_empire(&mut self, seat: Seat, how: &str) {
        let gone = self.empire(seat).clone();
        self.change(seat, Change::Out);
        self.change(seat, Change::HeldTurnDropped);
        self.change(seat, Change::OwedLapsed(gone.owed.len()));
        for force in &gone.forces {
            self.change(seat, Change::ForceLost(force.name.clone()));
            self.record(Event::AttackClosed(ForceRef { owner: seat, name: force.name.clone() }));
        }
        // Planets that it blockaded are havens again, for the fleets that must now leave its own.
        self.review_blockades();
        gone.uncolonized.iter().for_each(|survey| self.change(seat, Change::SurveyGone(survey.name.clone())));
        gone.planets.iter().for_each(|planet| self.remove_planet(&gone.refer_to(planet)));
        self.lapse_offers(|offer| offer.from.seat == seat || offer.to.seat == seat);

        let state = self.state();
        let believed = state.empires.iter().flat_map(|empire| &empire.known).chain(&state.common_knowledge);
        let things: std::collections::BTreeSet<Known> = believed.filter(|thing| thing.owner == seat).cloned().collect();
        self.record(Event::Forgotten { by: Audience::Everyone, things: things.into_iter().collect() });
        self.announce(format!("{} {how}, and is out of the game.", gone.name));
    }

    /// G2-R18
    pub(super) fn remove_landless_empires(&mut self) {
        for seat in self.state().seats_in_play() {
            if self.empire(seat).planets.is_empty() {
                self.remove_empire(seat, "has lost its last planet");
            }
        }
    }

    /// The last empire standing and a unanimous vote both end the game at once.
    pub(super) fn end_if_decided(&mut self) -> bool {
        let state = self.state();
        let standing = state.seats_in_play();
        let motion = state.in_play().next().and_then(|empire| empire.vote.clone());
        let is_unanimous = |winners: &Vec<Seat>| {
            state.in_play().all(|empire| empire.vote.as_ref() == Some(winners))
                && winners.iter().all(|seat| standing.contains(seat))
        };
        if standing.len() < 2 {
            self.end_game(standing, "with no rival left");
        } else if let Some(winners) = motion.filter(is_unanimous) {
            self.end_game(winners, "by unanimous vote");
        }
        self.state().winners.is_some()
    }

    pub(super) fn majority_winner(&self) -> Option<Seat> {
        let state = self.state();
        if state.winners.is_some() || state.calendar.week < state.options.victory_week {
            return None;
        }
        let needed = needed_to_win(colonized_planets(state));
        state.in_play().find(|empire| empire.planets.len() >= needed).map(|empire| empire.seat)
    }

    pub(super) fn judge_majority(&mut self) {
        if let Some(winner) = self.majority_winner() {
            self.end_game(vec![winner], "with more than two thirds of all colonized planets");
        }
    }

    fn end_game(&mut self, winners: Vec<Seat>, how: &str) {
        let names = list(winners.iter().map(|&seat| &self.empire(seat).name), "and");
        self.announce(match winners.len() {
            0 => format!("The game ends in a draw, {how}."),
            1 => format!("{names} wins the game, {how}."),
            _ => format!("{names} win the game, {how}."),
        });
        self.record(Event::Ended { winners });
    }
}
