//! The game's end, and the second that it needs if a declaration has emptied a dial.

use std::sync::Arc;

use galaxy_engine::{
    kit::{lookup::Vocabulary, notice::Topic, prose::list, refusal::Refusal, seat::Seat},
    tabletop::parsed::ParsedOrder,
};

use super::{
    Judged, Referee, View,
    state::{Ending, Loyalty, Resource, Task},
};
use crate::effect;

impl Referee<'_> {
    /// Ends the game if a resource has run out. If that is only declared, it asks first, and then tries `again`.
    pub(super) fn is_exhausted(&mut self, again: Task) -> bool {
        let empty: Vec<_> = Resource::ALL.iter().filter(|resource| self.open.dial(**resource) == 0).collect();
        self.open.emptied.retain(|(_, resource, _)| empty.contains(&resource));
        let is_declared = |resource: &&Resource| self.open.emptied.iter().any(|(_, each, _)| each == *resource);
        match self.open.emptied.first().filter(|_| empty.iter().all(is_declared)) {
            Some(&(who, resource, _)) => {
                let news = format!("{} has declared the last of the {resource} lost.", self.name(who));
                self.announce(Topic::Campaign, news + " That ends the game, so another player must second it.");
                self.open.first([Task::Doubt(who), again]);
            }
            None if empty.is_empty() => {}
            None => self.finish(false, &format!("The fleet has run out of {}.", list(&empty, "and"))),
        }
        !empty.is_empty()
    }

    pub(super) fn finish(&mut self, humans_win: bool, cause: &str) {
        if self.open.ending.is_some() {
            return;
        }
        let is_cylon = |seat: &Seat| {
            self.open.player(*seat).is_revealed || self.secret.hands[seat.index()].loyalty.contains(&Loyalty::Cylon)
        };
        let cylons: Vec<Seat> = self.company.seats().filter(is_cylon).collect();
        let names = list(cylons.iter().map(|seat| self.name(*seat)), "and");
        let shown = match cylons.len() {
            0 => "No player was a Cylon.".to_owned(),
            1 => format!("The Cylon was {names}."),
            _ => format!("The Cylons were {names}."),
        };
        self.announce(
            Topic::Campaign,
            format!("{cause} The {} win. {shown}", if humans_win { "humans" } else { "Cylons" }),
        );
        self.open.ending = Some(Ending { humans_win, cause: cause.to_owned(), cylons });
    }
}

fn doubter(view: &View, parsed: &ParsedOrder<'_>) -> Result<Seat, Refusal> {
    parsed.is_bare(&[])?;
    match view.open.task() {
        Some(Task::Doubt(_)) => view.me(),
        _ => Err(Refusal::unknown("No declaration is waiting to be seconded.")),
    }
}

pub(super) fn second(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = doubter(view, parsed)?;
    if view.open.task() == Some(&Task::Doubt(Some(me))) {
        return Err(Refusal::unknown("It takes another player to second your declaration."));
    }
    effect(move |referee| {
        referee.open.emptied.clear();
        referee.open.then([]);
        referee.log_of(me, "seconds the declaration");
    })
}

pub(super) fn object(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = doubter(view, parsed)?;
    effect(move |referee| {
        let mut changes = [0; 4];
        let is_doubted = |order: &String| referee.open.emptied.iter().any(|(_, it, _)| order.contains(it.label()));
        let mut precedents = referee.company.ledger.precedents.clone();
        precedents.retain(|(_, orders)| !orders.iter().any(is_doubted));
        Arc::make_mut(referee.company).ledger.precedents = precedents;
        referee.open.emptied.drain(..).for_each(|(_, resource, lost)| changes[resource as usize] += lost);
        let restored = referee.turn_dials(changes);
        referee.announce(
            Topic::Campaign,
            format!("{} objects, so the declaration is set aside: {restored}.", referee.name(me)),
        );
        // The right loss can then be declared.
        referee.open.then([Task::Effects(me)]);
    })
}
