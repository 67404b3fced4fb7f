//! From a typed line to what it will do, by the viewer's view alone.

use super::{
    Effect, Judged, Tabletop, Verb, View, effects::orders::go_on, parsed::ParsedOrder, plans::Plan,
    shared_orders::Shared,
};
use crate::kit::{lookup::hint, phrase::Line, refusal::Refusal};

/// A legal order.
pub enum Accepted<G: Tabletop> {
    Move(Effect<G>),
    /// It changes nothing on the table, so it stands in the way of no undo.
    Remark(Effect<G>),
    Second,
    Plan(Plan),
    /// The advance order in this place, or all.
    Cancel(Option<usize>),
    Undo,
    Agree,
}

/// Orders that the session carries out, with an example of each.
const ERRANDS: [(&str, &str); 4] =
    [("plan", "plan ORDER if CONDITION always"), ("cancel", "cancel 2"), ("undo", "undo"), ("agree", "agree")];
const REMARKS: [&str; 5] = ["say", "back", "vote", "declare", "object"];
const IN_A_PAUSE: [&str; 6] = ["vote", "resign", "say", "back", "plan", "cancel"];

impl<G: Tabletop> View<G> {
    fn verbs() -> impl Iterator<Item = &'static Verb<G>> {
        G::VERBS.iter().chain(Shared::<G>::VERBS)
    }

    pub(super) fn usages() -> Vec<(&'static str, &'static str)> {
        Self::verbs().map(|verb| (verb.word, verb.usage)).chain(ERRANDS).collect()
    }

    fn word_of(parsed: &ParsedOrder<'_>) -> Result<&'static str, Refusal> {
        let words = || Self::verbs().map(|verb| verb.word).chain(ERRANDS.map(|(word, _)| word));
        let typed = parsed.verb.text();
        let found =
            words().find(|word| *word == typed).or_else(|| words().find(|word| parsed.verb.after(word).is_some()));
        found.ok_or_else(|| {
            Refusal::unreadable(format!("“{typed}” is not an order.{}", hint(typed, &words().collect::<Vec<_>>())))
        })
    }

    fn judge_verb(&self, word: &str, parsed: &ParsedOrder<'_>) -> Judged<G> {
        let verb = Self::verbs().find(|verb| verb.word == word);
        let verb = verb.ok_or_else(|| Refusal::unknown("A card cannot give that order."))?;
        (verb.judge)(self, parsed).map_err(|refusal| match refusal.is_certain && refusal.rule().is_none() {
            true => Refusal { message: format!("{refusal} Write it like this: {}", verb.usage), ..refusal },
            false => refusal,
        })
    }

    /// An order that a card gives for the viewer.
    pub(super) fn judge_granted(&self, line: &str, source: &str) -> Judged<G> {
        let line = Line::new(line)?;
        let parsed =
            ParsedOrder { reason: Some(source.to_owned()), is_granted: true, ..ParsedOrder::of(line.phrase())? };
        let word = Self::word_of(&parsed)?;
        if G::VERBS.iter().all(|verb| verb.word != word) {
            return Err(Refusal::unknown("A card cannot give that order."));
        }
        self.judge_verb(word, &parsed)
    }

    pub fn judge(&self, line: &str) -> Result<Accepted<G>, Refusal> {
        let line = Line::new(line)?;
        let parsed = ParsedOrder::of(line.phrase())?;
        let word = Self::word_of(&parsed)?;
        let bar = match self.who {
            _ if self.winners.is_some() => Some("The game is over."),
            Some(seat) if self.company.gone.contains(&seat) => Some("You have left the game."),
            _ if self.is_paused && !IN_A_PAUSE.contains(&word) => Some("The game is paused."),
            _ => None,
        };
        if let Some(bar) = bar {
            return Err(Refusal { is_certain: true, ..Refusal::unknown(bar) });
        }
        let is_asked = |asked: &[_]| self.who.is_some_and(|me| asked.contains(&me));
        match word {
            "plan" => return self.judge_plan(&parsed),
            "cancel" => return self.judge_cancel(&parsed),
            "undo" => return parsed.is_bare(&[]).and_then(|()| self.judge_undo()),
            "agree" if self.company.undo_request.as_ref().is_some_and(|it| is_asked(&it.awaited)) => {
                return parsed.is_bare(&[]).map(|()| Accepted::Agree);
            }
            "agree" => return Err(Refusal::unknown("No undo waits for your word.")),
            "second" if self.company.proposal.is_some() => return self.can_second(&parsed).map(|()| Accepted::Second),
            "object" if self.company.proposal.is_some() || self.company.undo_request.is_some() => {
                return super::shared_orders::object(self, &parsed).map(Accepted::Remark);
            }
            "continue" | "resolve" if let Some(judged) = go_on(self, &parsed) => return judged.map(Accepted::Move),
            _ => {}
        }
        let is_games = G::VERBS.iter().any(|verb| verb.word == word);
        let pending = self.own_resolution().or(self.resolutions().first().filter(|_| parsed.reason.is_none()));
        if let Some(card) = pending.filter(|_| is_games) {
            return Err(Refusal::unknown(format!("{} must be resolved first. {}", card.source, self.waiting())));
        }
        let effect = self.judge_verb(word, &parsed)?;
        self.is_not_applied(&parsed)?;
        Ok(if !is_games && REMARKS.contains(&word) { Accepted::Remark(effect) } else { Accepted::Move(effect) })
    }
}
