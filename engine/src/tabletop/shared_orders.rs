//! Orders that every tabletop game has.

use std::{marker::PhantomData, sync::Arc};

use super::{Judged, Referee, Tabletop, Verb, View, Who, effect, parsed::ParsedOrder, verbs};
use crate::kit::{name::tidy, notice::Topic, phrase::Line, refusal::Refusal, seat::Seat};

pub(super) struct Shared<G>(PhantomData<G>);

impl<G: Tabletop> Shared<G> {
    pub const VERBS: &'static [Verb<G>] = verbs! {
        "declare", "declare I use the ability on my card", declare;
        "vote", "vote draw", vote;
        "resign", "resign", resign;
    };
    pub const SECONDING: &'static [Verb<G>] = verbs! {
        "second", "second", second;
        "object", "object", object;
    };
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

fn proposer<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Result<Who, Refusal> {
    parsed.is_bare(&[])?;
    let proposer = view.company.proposal.as_ref().map(|(who, _)| *who);
    proposer.ok_or_else(|| Refusal::unknown("No declaration is waiting to be seconded."))
}

/// The session then carries the declaration out.
fn second<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let me = view.me()?;
    if proposer(view, parsed)? == Some(me) {
        return Err(Refusal::unknown("It takes another player to second your declaration."));
    }
    effect(move |referee| {
        Arc::make_mut(referee.company).proposal = None;
        referee.log_of(me, "seconds the declaration");
    })
}

fn object<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let (who, _) = (view.who, proposer(view, parsed)?);
    effect(move |referee| {
        Arc::make_mut(referee.company).proposal = None;
        referee.announce(Topic::Campaign, format!("{} objects, so the declaration is set aside.", referee.name(who)));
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
