//! Orders that every tabletop game has.

use std::{marker::PhantomData, sync::Arc};

use super::{Judged, Referee, Tabletop, Verb, View, deed, said::Said, verbs};
use crate::kit::{name::tidy, notice::Topic, phrase::Line, refusal::Refusal, seat::Seat};

pub(super) struct Shared<G>(PhantomData<G>);

impl<G: Tabletop> Shared<G> {
    pub const VERBS: &'static [Verb<G>] = verbs! {
        "declare", "declare I use the ability on my card", declare;
        "vote", "vote draw", vote;
        "resign", "resign", resign;
    };
}

fn declare<G: Tabletop>(view: &View<G>, said: &Said<'_>) -> Judged<G> {
    let (who, text) = (view.who, tidy(said.words.text()));
    if text.is_empty() {
        return Err(Refusal::unreadable("Say what you declare."));
    }
    deed(move |referee| referee.log(format!("{} declares: “{text}”", referee.name(who))))
}

fn vote<G: Tabletop>(view: &View<G>, said: &Said<'_>) -> Judged<G> {
    let seat = view.me()?;
    let wants_end = said.words.after("draw").is_some();
    if said.words.len() != 1 || (!wants_end && said.words.after("continue").is_none()) {
        return Err(Refusal::unreadable("Vote “draw” to call the game off, or “continue” to take that back."));
    }
    if wants_end == view.company.votes.contains(&seat) {
        return Err(Refusal::unknown("That is how your vote already stands."));
    }
    deed(move |referee| {
        let votes = &mut Arc::make_mut(referee.company).votes;
        votes.retain(|voter| *voter != seat);
        votes.extend(wants_end.then_some(seat));
        let wish = if wants_end { "call the game off" } else { "play on" };
        referee.announce(Topic::Campaign, format!("{} votes to {wish}.", referee.name(seat)));
    })
}

pub fn is_resignation(line: &str) -> bool {
    Line::new(line).is_ok_and(|line| Said::of(line.phrase()).is_ok_and(|said| said.verb.after("resign").is_some()))
}

fn resign<G: Tabletop>(view: &View<G>, said: &Said<'_>) -> Judged<G> {
    let seat = view.me()?;
    said.is_bare(&[])?;
    deed(move |referee| referee.dismiss(seat, "resigns"))
}

impl<G: Tabletop> Referee<'_, G> {
    pub(super) fn dismiss(&mut self, seat: Seat, how: &str) {
        Arc::make_mut(self.company).gone.push(seat);
        self.announce(
            Topic::Campaign,
            format!("{} {how}. The referee gives the safe default for that seat from now on.", self.name(seat)),
        );
    }
}
