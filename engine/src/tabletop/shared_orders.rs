//! Orders that every tabletop game has.

use std::{marker::PhantomData, sync::Arc};

use super::{Judged, Referee, Tabletop, Verb, View, effect, effects::orders, parsed::ParsedOrder, verbs};
use crate::kit::{name::tidy, notice::Topic, phrase::Line, refusal::Refusal, seat::Seat};

pub(super) struct Shared<G>(PhantomData<G>);

impl<G: Tabletop> Shared<G> {
    pub const VERBS: &'static [Verb<G>] = verbs! {
        "declare", "declare I use the ability on my card", declare;
        "vote", "vote draw", vote;
        "resign", "resign", resign;
        "say", "say Who played that card?", say;
        "back", "back", back;
        "second", "second", nothing_waits;
        "object", "object", nothing_waits;
        "answer", "answer ORDER", orders::answer;
        "continue", "continue with none", orders::nothing_to_close;
        "repeat", "repeat", orders::repeat;
        "defer", "defer", orders::defer;
        "settle", "settle CARD", orders::settle;
    };
}

fn say<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let (who, text) = (view.who, tidy(parsed.words.text()));
    if text.is_empty() {
        return Err(Refusal::unknown("Write something to say."));
    }
    effect(move |referee| referee.log(format!("{} says: “{text}”", referee.name(who))))
}

/// Any order brings its player back, so this one need do nothing.
fn back<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    parsed.is_bare(&["by bot"])?;
    if view.company.away.contains(&view.me()?) { effect(|_| ()) } else { Err(Refusal::unknown("You are not away.")) }
}

fn declare<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let (who, text) = (view.who, tidy(parsed.words.text()));
    if text.is_empty() {
        return Err(Refusal::unreadable("Say what you declare."));
    }
    effect(move |referee| referee.log(format!("{} declares: “{text}”", referee.name(who))))
}

fn vote<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let seat = view.me()?;
    let wants_end = parsed.words.after("draw").is_some();
    if parsed.words.len() != 1 || (!wants_end && parsed.words.after("continue").is_none()) {
        return Err(Refusal::unreadable("Vote “draw” to call the game off, or “continue” to take that back."));
    }
    if wants_end == view.company.votes.contains(&seat) {
        return Err(Refusal::unknown("That is how your vote already stands."));
    }
    effect(move |referee| {
        let votes = &mut Arc::make_mut(referee.company).votes;
        votes.retain(|voter| *voter != seat);
        votes.extend(wants_end.then_some(seat));
        let wish = if wants_end { "call the game off" } else { "play on" };
        referee.announce(Topic::Campaign, format!("{} votes to {wish}.", referee.name(seat)));
    })
}

fn nothing_waits<G: Tabletop>(_: &View<G>, _: &ParsedOrder<'_>) -> Judged<G> {
    Err(Refusal::unknown("No declaration is waiting to be seconded."))
}

impl<G: Tabletop> View<G> {
    pub(super) fn can_second(&self, parsed: &ParsedOrder<'_>) -> Result<(), Refusal> {
        let (me, proposer) = (self.me()?, self.company.proposal.as_ref().and_then(|(who, _)| *who));
        if [proposer, self.company.proposers_seat].contains(&Some(me)) {
            return Err(Refusal::unknown("It takes another player to second your declaration."));
        }
        parsed.is_bare(&[])
    }
}

pub(super) fn object<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let who = view.who;
    parsed.is_bare(&[])?;
    effect(move |referee| {
        let company = Arc::make_mut(referee.company);
        let result = match company.undo_request.take() {
            Some(_) => "nothing is undone",
            None => {
                company.proposal = None;
                "the declaration is set aside"
            }
        };
        referee.announce(Topic::Campaign, format!("{} objects, so {result}.", referee.name(who)));
    })
}

pub(super) fn with_parts<T>(line: &str, read: impl FnOnce(ParsedOrder<'_>) -> T) -> Option<T> {
    ParsedOrder::of(Line::new(line).ok()?.phrase()).ok().map(read)
}

/// An order's first word, after any "as SIDE:".
pub fn verb_of(line: &str) -> Option<String> {
    with_parts(line, |parsed| parsed.verb.text().to_owned())
}

pub fn is_resignation(line: &str) -> bool {
    with_parts(line, |parsed| parsed.verb.after("resign").is_some()) == Some(true)
}

fn resign<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let seat = view.me()?;
    parsed.is_bare(&[])?;
    effect(move |referee| referee.dismiss(seat, "resigns"))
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
