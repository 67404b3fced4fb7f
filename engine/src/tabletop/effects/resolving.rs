//! The referee's part: every step that needs nobody, and the waits for those that do.

use std::sync::Arc;

use super::{
    Resolution,
    language::{Step, run_script, steps},
};
use crate::{
    kit::notice::Topic,
    tabletop::{Referee, Session, Tabletop, Wait, clocks::ANYONE_DECLARES, session::Occasion},
};

/// Each player's first card, with its place.
fn live(cards: &[Resolution]) -> impl Iterator<Item = (usize, &Resolution)> {
    cards.iter().enumerate().filter(|(at, card)| cards[..*at].iter().all(|earlier| earlier.who != card.who))
}

impl<G: Tabletop> Referee<'_, G> {
    pub(super) fn resolutions(&mut self) -> Option<&mut Vec<Resolution>> {
        (G::EFFECTS?.in_hand_mut)(self.open)
    }

    pub(super) fn change_resolution(&mut self, at: usize, change: impl FnOnce(&mut Resolution)) {
        self.resolutions().and_then(|cards| cards.get_mut(at)).map(change);
    }

    pub(super) fn close_resolution(&mut self, at: usize) -> Option<Resolution> {
        self.resolutions().map(|cards| cards.remove(at))
    }

    /// The step is taken off first, since its order may bring cards of its own.
    pub(super) fn take_step(&mut self, at: usize, chosen: Option<(String, String)>) {
        self.change_resolution(at, |card| {
            card.steps.remove(0);
            card.chosen = chosen.or(card.chosen.take());
        });
    }
}

impl<G: Tabletop> Session<G> {
    fn resolutions(&self) -> &[Resolution] {
        G::EFFECTS.map_or(&[], |effects| (effects.in_hand)(&self.open))
    }

    pub(in crate::tabletop) fn asks_for_a_choice(&self, seat: crate::kit::seat::Seat) -> bool {
        self.resolutions().iter().find(|card| card.who == seat).is_some_and(|card| card.owed.is_none())
    }

    /// None while no card is being resolved.
    pub(in crate::tabletop) fn waits_for_cards(&self) -> Option<Vec<Wait>> {
        let waits = live(self.resolutions()).flat_map(|(_, card)| match &card.owed {
            None => vec![Wait::on(card.who, format!("choose for {}", card.source))],
            Some(owed) if owed.asks_everyone => self
                .company
                .seats()
                .filter(|seat| *seat != card.who)
                .map(|seat| Wait::on(seat, ANYONE_DECLARES))
                .collect(),
            Some(_) => vec![Wait::on(card.who, "declare the card’s effects and continue")],
        });
        Some(waits.collect()).filter(|_| !self.resolutions().is_empty())
    }

    /// Takes one step that needs nobody, and returns whether there was one.
    pub(in crate::tabletop) fn resolve_a_step(&mut self, at: &mut Occasion<'_>) -> bool {
        let cards: Vec<_> = live(self.resolutions()).map(|(place, card)| (place, card.clone())).collect();
        cards.iter().any(|(place, card)| card.owed.is_none() && self.resolve(*place, card, at))
    }

    fn resolve(&mut self, place: usize, card: &Resolution, at: &mut Occasion<'_>) -> bool {
        let (Some(step), Some(effects)) = (card.steps.first(), G::EFFECTS) else {
            return self.referee(at).close_resolution(place).is_some();
        };
        let view = self.view(Some(card.who));
        let mut referee = self.referee(at);
        match Step::of(step) {
            Step::Script(source) => {
                let facts =
                    effects.language.facts.iter().map(|it| (it.name, (effects.fact)(&view, &card.side, it.name)));
                let checked = |effect: String| match effects.language.steps_in_words(&effect, false) {
                    Ok(_) => Ok(effect),
                    Err(refusal) => Err(refusal.message),
                };
                match run_script(source, &facts.collect::<Vec<_>>()).and_then(checked) {
                    Ok(effect) => referee.change_resolution(place, |card| card.steps = steps(&effect)),
                    Err(why) => {
                        referee.announce(Topic::Campaign, format!("The script of {} failed. {why}", card.source));
                        referee.change_resolution(place, |it| *it = Resolution::owed(it.who, &it.source, "", ""));
                    }
                }
            }
            Step::Requirement(condition) if view.holds(&card.side, condition) => referee.take_step(place, None),
            Step::Requirement(_) => drop(referee.close_resolution(place)),
            Step::Orders { condition, .. } if !view.holds(&card.side, condition) => referee.take_step(place, None),
            Step::Orders { is_optional, .. } => {
                let Some(question) = view.question_of(card, step).filter(|question| !question.is_secret) else {
                    return false;
                };
                match &question.answers[..] {
                    [] => {
                        referee.take_step(place, None);
                        if !is_optional {
                            let words = effects.language.in_words(step).unwrap_or_else(|_| step.clone());
                            referee.log(format!("This part of {} cannot be done: {words}", card.source));
                        }
                    }
                    [only] if !is_optional => {
                        let Ok(effect) = view.carry_out(place, card, only) else { return false };
                        effect(&mut referee);
                    }
                    _ => return false,
                }
            }
        }
        true
    }

    /// A declaration counts towards whatever is owed, and is remembered so that nobody makes it again.
    pub(in crate::tabletop) fn note_declaration(&mut self, who: super::Who, order: String, mark: Option<String>) {
        let owing = G::EFFECTS.and_then(|effects| (effects.in_hand_mut)(&mut self.open)).into_iter().flatten();
        let mut owing: Vec<_> = owing.filter(|card| card.owed.is_some()).collect();
        owing.sort_by_key(|card| Some(card.who) != who);
        if let Some(owed) = owing.first_mut().and_then(|card| card.owed.as_mut()) {
            owed.declared.push(order);
        }
        if let Some(mark) = mark {
            Arc::make_mut(&mut self.company).ledger.applied.push((Some(who), mark));
        }
    }
}
